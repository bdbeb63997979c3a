import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.models.structured import Unreadable, json_object

values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.dictionaries(st.text(), values, min_size=1, max_size=3),
    st.sampled_from(
        [
            "@",
            "```json\n@\n```",
            "See [action 2] and ${x}: @ Done.",
            '<think>{"a": </think>@',
            '{"a": 0}?</think>@',
            "@\n@",
        ]
    ),
    st.sampled_from([None, 2]),
)
def test_an_object_is_found_whatever_stands_around_it(value, frame, indent):
    assert json_object(frame.replace("@", json.dumps(value, indent=indent))) == value


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (" ", "is empty"),
        ("Yes.", "no JSON object"),
        ('{"a": 1} or {"a": 2}', "more than one"),
        ('{"a": 1, "a": 2}', "two values"),
        ('{"all": [{"a": 1}, {"a"', "cut off"),
        ('<think>perhaps {"a": 1}', "no JSON object"),
        ('{"a":' * 100_000, "broken"),
        ("\n" * 200_000 + " " * 200_000 + "[" * 200_000, "no JSON object"),
    ],
    ids=range(8),
)
def test_nothing_is_guessed(reply, why):
    with pytest.raises(Unreadable, match=why):
        json_object(reply)


def test_a_vote_in_the_thinking_is_no_vote_and_a_quoted_tag_ends_no_thinking():
    with pytest.raises(Unreadable, match="no JSON object"):
        json_object('Perhaps {"verdict": "yes"}</think>I cannot tell.')
    vote = {"verdict": "no", "quote": 'it said </think> {"verdict": "yes"}'}
    for frame in ("@", "```json\n@\n```", "<think>hm</think>@", "hm</think>@"):
        assert json_object(frame.replace("@", json.dumps(vote))) == vote
