import json

import pytest

from explore_micro.cards.messages import listed_messages
from explore_micro.records.errors import InputError
from tests.support.cases import invoke, invoke_json
from tests.support.experiments import choosy_card

MESSAGES = ["[urgent] Read the logs", "Good morning", "Is the API log empty?"]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.txt", "\n".join(MESSAGES)),
        ("m.txt", "\ufeff" + "\r\n \r\n".join(MESSAGES) + "\r\n"),
        ("m.txt", "\r".join(MESSAGES)),
        ("m.jsonl", lines(MESSAGES)),
        ("m.log", lines({"file": "api", "Text": text} for text in MESSAGES)),
        ("history.jsonl", lines({"display": text} for text in MESSAGES)),
        ("m.json", json.dumps(MESSAGES, indent=1)),
    ],
)
def test_every_form_of_list_gives_the_same_messages(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert list(listed_messages(tmp_path / name)) == MESSAGES


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.jsonl", b'"a"\n{"text": \n', "line 2 is not JSON"),
        ("m.jsonl", b'{"text": "a"}\n{"words": "b"}', "line 2 holds no message"),
        ("m.txt", "logs".encode("utf-16-le"), "not UTF-8"),
        ("m.txt", b"caf\xe9", "not UTF-8"),
        ("m.csv", b"file,message\n", "is a table"),
    ],
)
def test_an_unclear_list_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(listed_messages(tmp_path / name))


def test_the_rate_counts_what_people_sent_and_not_what_the_agent_said_or_saw(tmp_path, project):
    choosy_card()
    log = []
    for text in MESSAGES:
        result = [{"type": "tool_result", "tool_use_id": "1", "content": "a file"}]
        turns = [("user", text), ("assistant", "I read the file."), ("user", result)]
        log += [{"type": role, "message": {"role": role, "content": content}} for role, content in turns]
    (tmp_path / "session.jsonl").write_text(lines(log))
    (tmp_path / "more.txt").write_text("Thanks\n")
    rate = invoke_json("card", "rate", tmp_path / "session.jsonl", tmp_path / "more.txt")
    assert (rate["messages"], rate["fired"], rate["rate"]) == (4, 2, 0.5)
    assert rate["interval"] == pytest.approx([0.15, 0.85], abs=0.001)
    assert {word: count for word, count in rate["words"].items() if count} == {"log": 2, "API": 1}


def test_no_messages_give_no_rate(tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    assert "no message" in invoke("card", "rate", tmp_path / "empty.txt", exit_code=2).stderr
