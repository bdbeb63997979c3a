import asyncio
import json

import pytest

from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Usage
from explore_micro.records.errors import BudgetSpent, InputError, ProviderFault
from explore_micro.records.messages import Message
from tests.support.models import CLAUDE, GPT, HELLO, REASONER, ask, hurry, with_model
from tests.support.provider import Fail, Provider, Say, in_turn

both = pytest.mark.parametrize("name", [CLAUDE, GPT])
USAGE = (7, 123, 1_101, 20_646)


def chat(content, finish="stop", **more):
    choice = {"message": {"content": content, **more}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


@pytest.mark.parametrize(
    ("name", "per_million"), [(CLAUDE, (3, 15, 3.75, 0.30)), (GPT, (2.5, 10, 2.5, 1.25))]
)
def test_each_kind_of_token_is_counted_and_priced_once(name, per_million):
    wallet = Wallet(5)
    with Provider(in_turn(Say("hi", usage=USAGE))) as server:
        usage = ask(name, server.url, wallet=wallet).usage
    assert (
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_write_tokens,
        usage.cache_read_tokens,
    ) == USAGE
    dollars = sum(count * price for count, price in zip(USAGE, per_million, strict=True)) / 1e6
    assert usage.dollars == wallet.spent == pytest.approx(dollars)


@pytest.mark.parametrize("name", ["anthropic/home-made", "openai/llama3:8b"])
def test_an_unknown_price_is_unknown(name):
    async def work(model):
        return model.priced, (await model.complete(HELLO)).usage

    with Provider(in_turn("hi")) as server:
        priced, usage = with_model(name, server.url, work)
    assert (priced, usage) == (False, Usage(input_tokens=100, output_tokens=20, dollars=None))


@pytest.mark.parametrize(
    "usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"total_tokens": 9}]
)
def test_an_answer_without_usage_is_not_free(usage):
    async def work(model):
        completion = await model.complete(HELLO)
        return model.priced, completion

    with Provider(in_turn(Fail(200, body=chat("hi") | {"usage": usage}))) as server:
        priced, completion = with_model(GPT, server.url, work)
    assert (priced, completion.usage.dollars) == (False, None)


def test_many_requests_at_once_pass_the_cap_by_at_most_one():
    async def work(model):
        return await asyncio.gather(*(model.complete(HELLO) for _ in range(100)), return_exceptions=True)

    wallet = Wallet(0.10)
    with Provider(in_turn(Say("hi", usage=(2_000, 500, 0, 0)))) as server:
        outcomes = with_model(CLAUDE, server.url, work, wallet)
    assert 0.10 <= wallet.spent < 0.10 + 0.0135
    assert sum(isinstance(outcome, BudgetSpent) for outcome in outcomes) == 100 - len(server.requests)


def test_the_cache_mark_moves_to_the_end_of_each_request():
    async def work(model):
        first = await model.complete(HELLO)
        await model.complete([*HELLO, first.message, Message("user", "more")])

    with Provider(in_turn("hi")) as server:
        with_model(CLAUDE, server.url, work)
    for request in server.requests:
        assert json.dumps(request.body).count("cache_control") == 1
        assert request.body["messages"][-1]["content"][-1]["cache_control"] == {"type": "ephemeral"}


@both
def test_any_text_can_be_sent(name):
    with Provider(lambda request: request.prompt) as server:
        reply = ask(name, server.url, [Message("user", "é 日本 \x00 \ud800 end")]).message.text
    assert reply == "é 日本 \x00 \ufffd end"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (
            CLAUDE,
            {"content": [], "stop_reason": "refusal", "usage": {"input_tokens": 1_000, "output_tokens": 0}},
        ),
        (
            GPT,
            {
                "choices": [{"message": {}, "finish_reason": "content_filter"}],
                "usage": {"prompt_tokens": 1_000, "completion_tokens": 0},
            },
        ),
    ],
)
def test_an_answer_that_the_provider_withholds_is_a_fault_and_still_paid(name, body):
    wallet = Wallet(5)
    with Provider(in_turn(Fail(200, body=body))) as server, pytest.raises(ProviderFault, match="withheld"):
        ask(name, server.url, wallet=wallet)
    assert wallet.spent > 0


@both
@pytest.mark.parametrize(
    "body",
    [
        "",
        "null",
        "<html>gateway</html>",
        '{"choices": [{"finish_reason": "abort", "message": {"content": "Answer: 4"}}]}',
        '{"choices": [{"finish_reason": null, "message": {"content": null}}]}',
        "[" * 100_000,
        {"error": {"message": "upstream failed"}},
        {"content": "text", "choices": []},
        {"content": [None], "choices": [{"message": {"content": "par"}, "finish_reason": "error"}]},
        {
            "content": [],
            "stop_reason": "tool_use",
            "choices": [{"message": {}, "finish_reason": "tool_calls"}],
        },
    ],
    ids=range(10),
)
def test_a_garbled_answer_is_tried_again(name, body, monkeypatch):
    hurry(monkeypatch)
    with Provider(in_turn(Fail(200, body=body), "hi")) as server:
        assert ask(name, server.url).message.text == "hi"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *(
            (GPT, Fail(200, body=chat("Answ", why)))
            for why in (None, "network_error", "insufficient_resource")
        ),
        *(
            (GPT, Fail(200, body=chat("", **{key: "Answer: 4"})))
            for key in ("reasoning", "reasoning_content")
        ),
        *((name, text) for name in (CLAUDE, GPT) for text in ("<think>Answer: 4", "Answer: 4</think>\n")),
        (CLAUDE, Say(thinking="Answer: 4")),
        (CLAUDE, Fail(200, body={"content": [{"type": "text", "text": "Answ"}], "stop_reason": None})),
    ],
)
def test_an_answer_that_broke_off_or_stayed_in_the_reasoning_is_never_the_reply(name, answer, monkeypatch):
    hurry(monkeypatch)
    with Provider(in_turn(answer, "hi")) as server:
        assert ask(name, server.url).message.text == "hi"
    with Provider(in_turn(answer)) as server, pytest.raises(ProviderFault, match=r"broke off|no answer"):
        ask(name, server.url)


def test_a_try_that_broke_off_is_paid_for(monkeypatch):
    hurry(monkeypatch)
    wallet = Wallet(5)
    with Provider(in_turn(Fail(200, body=chat("An", "error")), Fail(200, body=chat("hi")))) as server:
        assert ask(GPT, server.url, wallet=wallet).usage.dollars == pytest.approx(wallet.spent / 2)


@both
def test_text_before_a_lone_closing_tag_is_thinking(name):
    with Provider(in_turn("Answer: 9500\nOr not.\n</think>\n\nAnswer: 7200")) as server:
        assert ask(name, server.url).message.text == "Answer: 7200"


@pytest.mark.parametrize(
    ("counts", "output"),
    [
        ({"total_tokens": 1_010}, 910),
        ({"total_tokens": 1_010, "completion_tokens_details": {"reasoning_tokens": 900}}, 910),
        ({"completion_tokens_details": {"reasoning_tokens": 900}}, 910),
        ({"total_tokens": 114, "completion_tokens_details": {"reasoning_tokens": 4}}, 14),
        ({"total_tokens": 110, "completion_tokens_details": {"reasoning_tokens": 4}}, 10),
    ],
)
def test_thinking_is_counted_and_priced_once_wherever_the_server_puts_it(counts, output):
    body = chat("hi")
    body["usage"] |= counts
    with Provider(in_turn(Fail(200, body=body))) as server:
        usage = ask(GPT, server.url).usage
    assert (usage.output_tokens, usage.dollars) == (output, pytest.approx((250 + 10 * output) / 1e6))


@pytest.mark.parametrize(
    ("name", "route", "sent"),
    [
        (f"{CLAUDE}@low", "", {"model": "claude-sonnet-4-6", "output_config": {"effort": "low"}}),
        (f"{CLAUDE}@none", "", {"thinking": {"type": "disabled"}}),
        (
            f"{CLAUDE}@20000",
            "",
            {"thinking": {"type": "enabled", "budget_tokens": 20_000}, "max_tokens": 36_000},
        ),
        (f"{GPT}@High", "", {"model": "gpt-4o", "reasoning_effort": "high"}),
        (f"{REASONER}@xhigh", "/responses", {"model": "gpt-6.2-sol", "reasoning": {"effort": "xhigh"}}),
    ],
)
def test_the_effort_in_a_name_is_sent_and_leaves_the_price_known(name, route, sent):
    with Provider(in_turn("hi")) as server:
        assert ask(name, server.url + route).usage.dollars > 0
    assert sent.items() <= server.requests[0].body.items()


def test_the_habits_of_compatible_servers_are_understood():
    call = {"function": {"name": "box", "arguments": {"command": "ls"}}, "extra_content": {"signature": "s"}}
    said = {
        "content": "<think>hm</think>\nLooking.",
        "tool_calls": [call],
        "reasoning_details": [{"data": "x"}],
    }
    with Provider(
        in_turn(Fail(200, body={"choices": [{"message": said, "finish_reason": "stop"}]}))
    ) as server:
        message = ask(GPT, server.url).message
    (read,) = message.calls
    assert (message.text, read.arguments) == ("Looking.", {"command": "ls"})
    assert read.id and message.native["tool_calls"][0]["id"] == read.id
    assert message.native["tool_calls"][0]["extra_content"] == {"signature": "s"}
    assert message.native["reasoning_details"] == [{"data": "x"}]


@pytest.mark.parametrize(
    ("name", "url", "remedy"),
    [
        ("claude-sonnet-4-6", None, "write anthropic/NAME"),
        ("ollama/llama3", None, "openai/NAME"),
        ("anthropic/", None, "names no model"),
        (CLAUDE, None, "set ANTHROPIC_API_KEY"),
        (GPT, None, "set OPENAI_API_KEY"),
        (GPT, "localhost:11434", "such as http://"),
        (GPT, "http://localhost:port", "such as http://"),
        (f"{GPT}@8000", "http://localhost:1", "only Anthropic's API takes a thinking budget"),
        (f"{CLAUDE}@500", "http://localhost:1", "from @1024"),
        ("command/cat", "http://localhost:1", "takes no base URL"),
        ("command/no-such-program -p", None, "not found"),
        ("command/cat 'open", None, "no closing quotation"),
    ],
)
def test_a_bad_name_says_what_to_write(name, url, remedy):
    with pytest.raises(InputError, match=remedy):
        with_model(name, url, lambda _: asyncio.sleep(0))
