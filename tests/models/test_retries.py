import asyncio
import threading
import time
from email.utils import formatdate

import pytest

from explore_micro.models import served
from explore_micro.models.anthropic_messages import MESSAGES
from explore_micro.models.endpoints import find_endpoint
from explore_micro.models.prices import free
from explore_micro.models.retries import Patience, Throttle
from explore_micro.models.spending import Wallet
from explore_micro.models.transport import retry_after
from explore_micro.records.errors import ProviderFault
from tests.support.models import CLAUDE, GPT, HELLO, ask, hurry, with_model
from tests.support.provider import FAULTS, Fail, Provider, Say, in_turn

both = pytest.mark.parametrize("name", [CLAUDE, GPT])


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    hurry(monkeypatch)


def many(model, count):
    return asyncio.gather(*(model.complete(HELLO) for _ in range(count)), return_exceptions=True)


@both
def test_every_passing_fault_is_tried_again(name):
    faults = (*FAULTS, Fail(408), Fail(502, body="<html>"), Fail(400, {"x-should-retry": "true"}))
    with Provider(in_turn(*faults, "hi")) as server:
        assert ask(name, server.url).message.text == "hi"
    assert len(server.requests) == len(faults) + 1


@both
@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        (Fail(401), "put this server's key in"),
        (Fail(403), "key"),
        (Fail(404), "check the model's name"),
        (Fail(402), "add credit"),
        (Fail(429, body={"error": {"code": "insufficient_quota", "message": "no"}}), "add credit"),
        (
            Fail(429, body={"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}),
            "spending limit",
        ),
        (Fail(307, {"location": "/elsewhere"}), "redirect"),
    ],
)
def test_what_no_retry_can_mend_ends_at_once_with_its_remedy(name, failure, remedy):
    with Provider(in_turn(failure)) as server, pytest.raises(ProviderFault, match=remedy) as caught:
        ask(name, server.url)
    assert caught.value.lasting
    assert f"answered {failure.status}" in str(caught.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize("failure", [Fail(400), Fail(500, {"x-should-retry": "false"})])
def test_a_refused_request_fails_alone(failure):
    with Provider(in_turn(failure)) as server, pytest.raises(ProviderFault, match="scripted") as caught:
        ask(CLAUDE, server.url)
    assert (caught.value.lasting, len(server.requests)) == (False, 1)


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after": "3"}) == 3
    assert retry_after({"retry-after": "3", "retry-after-ms": "2500"}) == 2.5
    assert retry_after({"retry-after": formatdate(time.time() + 100, usegmt=True)}) == pytest.approx(
        100, abs=10
    )
    assert {retry_after({"retry-after": junk}) for junk in ("soon", "-1", "nan", "inf", "")} == {0}


def test_a_wait_of_an_hour_is_reported_and_not_sat_out():
    failure = Fail(429, {"retry-after": "3600"})
    with Provider(in_turn(failure)) as server, pytest.raises(ProviderFault, match="wait of 3600 s") as caught:
        ask(CLAUDE, server.url)
    assert caught.value.lasting


def test_the_waits_of_one_request_fit_in_a_minute():
    patience = Patience()
    assert 20 < sum(map(patience.wait, range(1, patience.tries))) < 60


def test_an_outage_is_waited_out_once_and_ends_with_the_first_success():
    async def work(model):
        faults = [fault for _ in range(5) for fault in await many(model, 2)]
        tries = len(server.requests)
        server.script = in_turn("back", Fail(529), "still here")
        return faults, tries, [(await model.complete(HELLO)).message.text for _ in range(2)]

    with Provider(in_turn(Fail(529))) as server:
        faults, tries, replies = with_model(CLAUDE, server.url, work)
    assert all(fault.lasting for fault in faults)
    assert len({str(fault) for fault in faults}) == 1
    assert tries <= 2 * Patience().tries + 8
    assert replies == ["back", "still here"]


def test_a_server_that_is_not_there_is_named():
    with Provider(in_turn("hi")) as server:
        pass
    with pytest.raises(ProviderFault, match=f"{server.url} could not be reached"):
        ask(GPT, server.url)


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(served, "PATIENCE", Patience(outage=0.1))

    async def main():
        model = served.ServedModel(
            CLAUDE, MESSAGES, find_endpoint("anthropic", server.url), free, Wallet(0), timeout=0.2
        )
        (fault,) = await many(model, 1)
        await model.close()
        return fault

    with Provider(in_turn(Say("late", delay=5))) as server:
        fault = asyncio.run(main())
    assert fault.lasting and "gave no answer in 0.2 s" in str(fault)


def test_a_limit_on_requests_at_once_loses_none_and_the_width_comes_back():
    room = threading.Semaphore(4)
    together = threading.Barrier(30)

    def limited(_):
        if not room.acquire(blocking=False):
            return Fail(429)
        time.sleep(0.01)
        room.release()
        return "hi"

    def all_at_once(_):
        together.wait(30)
        return "hi"

    async def work(model):
        crowded = await many(model, 150)
        tries = len(server.requests)
        server.script = in_turn("hi")
        await many(model, 30)
        server.script = all_at_once
        return crowded + await many(model, 30), tries

    with Provider(limited) as server:
        answers, tries = with_model(GPT, server.url, work)
    assert {answer.message.text for answer in answers} == {"hi"}
    assert tries < 150 * 3


def test_a_burst_of_429s_halves_the_width_once_and_cancelled_requests_free_their_places():
    async def main():
        gate = Throttle(8, lambda: 100)
        inside = []

        async def hold():
            async with gate.entered():
                inside.append(time.monotonic())
                await asyncio.Future()

        async def crowd():
            inside.clear()
            holders = [asyncio.create_task(hold()) for _ in range(20)]
            await asyncio.sleep(0)
            admitted = len(inside)
            for sent_at in inside:
                gate.narrow(sent_at)
            for holder in holders:
                holder.cancel()
            await asyncio.wait(holders)
            return admitted

        return [await crowd() for _ in range(5)]

    assert asyncio.run(main()) == [8, 4, 2, 1, 1]
