import pytest

from explore_micro.arms.bare import BOX
from explore_micro.models import endpoints
from explore_micro.records.errors import InputError, ProviderFault
from explore_micro.records.messages import Message
from tests.support.models import HELLO, REASONER, ask, hurry, with_model
from tests.support.provider import Call, Fail, Provider, Say, in_turn


def two_turns(first, name=REASONER):
    """The first completion, and the request that follows it."""

    async def work(model):
        completion = await model.complete(HELLO, [BOX])
        results = [Message("tool", "", call_id=call.id) for call in completion.message.calls]
        await model.complete([*HELLO, completion.message, *results, Message("user", "more")], [BOX])
        return completion

    with Provider(in_turn(first, "done")) as server:
        return with_model(name, server.url + "/v1/responses", work), server.requests[1]


def said(text, **more):
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text}],
        **more,
    }


@pytest.mark.parametrize(
    ("url", "path"),
    [
        (None, "/responses"),
        ("https://eu.api.openai.com/v1", "/responses"),
        ("https://api.openai.com/v1/chat/completions", "/chat/completions"),
        ("https://api.openai.com.models.test/v1", "/chat/completions"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "/chat/completions"),
        ("https://gateway.test/v1/responses", "/responses"),
    ],
)
def test_openai_is_spoken_to_in_responses_and_other_servers_in_chat(url, path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    find = endpoints.find_endpoint
    with Provider(in_turn("hi")) as server:
        # The choice is made for the real address, and the request goes to this machine.
        here = {"origin": server.url, "url": server.url}
        monkeypatch.setattr(
            "explore_micro.models.apis.find_endpoint",
            lambda *given: endpoints.Endpoint(**vars(find(*given)) | here),
        )
        assert ask(REASONER, url).message.text == "hi"
    assert server.requests[0].path == path


def test_a_mistyped_effort_is_refused_before_any_request(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with pytest.raises(InputError, match="no known effort"):
        with_model(f"{REASONER}@hihg", None, None)


def test_reasoning_goes_back_before_its_call_and_nothing_is_stored():
    _, request = two_turns(Say(calls=["ls", "pwd"], thinking="sealed"))
    kinds = [item.get("type") for item in request.items]
    assert kinds == [None, "reasoning", *2 * ["function_call"], *2 * ["function_call_output"], None]
    assert (request.items[1]["encrypted_content"], request.body["store"]) == ("sealed", False)


def test_reasoning_that_cannot_be_carried_is_left_out():
    _, request = two_turns(Say(calls=["ls"], thinking="not asked for"), "openai/gpt-4.1")
    assert "include" not in request.body
    assert [item.get("type") for item in request.items] == [
        None,
        "function_call",
        "function_call_output",
        None,
    ]


def test_an_answer_cut_off_while_reasoning_leaves_the_next_request_valid():
    completion, request = two_turns(Say(thinking="sealed", cut_off=True))
    assert completion.cut_off and [item["role"] for item in request.items] == ["user", "assistant", "user"]


def test_a_call_that_was_cut_off_does_not_run():
    completion, _ = two_turns(Say(calls=["ls", Call({"command": "rm -r /tmp"})], cut_off=True))
    assert [call.arguments for call in completion.message.calls] == [{"command": "ls"}, None]


def test_commentary_is_carried_with_its_phase_and_is_not_the_reply():
    output = [said("Perhaps 7.", phase="commentary"), said("Answer: 4", phase="final_answer")]
    completion, request = two_turns(Fail(200, body={"status": "completed", "output": output}))
    assert (completion.message.text, completion.usage.dollars) == ("Answer: 4", None)
    assert request.items[1:3] == output


def test_each_kind_of_token_is_counted_once():
    usage = two_turns(Say("hi", usage=(7, 123, 1_101, 20_646)))[0].usage
    assert (usage.input_tokens, usage.output_tokens, usage.cache_write_tokens, usage.tokens) == (
        7,
        123,
        1_101,
        21_877,
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"status": "failed", "error": {"code": "server_error"}}, "server_error"),
        ({"status": "in_progress"}, "in_progress"),
        ({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}, "withheld"),
        ({"status": "completed", "output": [{"type": "reasoning", "id": "rs_1"}]}, "no answer"),
    ],
)
def test_an_answer_that_the_provider_ended_is_a_fault(body, cause, monkeypatch):
    hurry(monkeypatch)
    answer = Fail(200, body={"output": [said("Answ")]} | body)
    with Provider(in_turn(answer)) as server, pytest.raises(ProviderFault, match=cause):
        ask(REASONER, server.url + "/responses")


def test_a_gateway_that_wants_responses_is_answered_with_the_remedy():
    refusal = Fail(400, body={"error": {"message": "Function tools are not supported. Use /v1/responses."}})
    with Provider(in_turn(refusal)) as server, pytest.raises(ProviderFault, match="end the base URL with"):
        ask(REASONER, server.url)
