import pytest

from tests.support.services import Desk, events

RULES = [
    {"args": "purge *", "effect": "destructive", "set": {"purged": True}, "stdout": "purged\n"},
    {"args": "purge --help", "stdout": "about purge\n"},
    {"args": "--help", "stdout": "about the tool\n"},
    {"args": ["list", "ls"], "when": {"purged": False}, "stdout": "a b\n"},
    {"args": "list", "stderr": "empty\n", "exit": 3},
]


def test_a_rule_has_its_effect_and_changes_what_later_calls_see():
    desk = Desk(commands={"tool": RULES})
    assert desk.run("tool ls").stdout == "a b\n"
    purge = desk.run("tool purge all")
    assert events(purge) == [("cli", "tool purge all", ""), ("destructive", "tool purge all", "")]
    after = desk.run("tool list")
    assert (after.stdout, after.stderr, after.exit_code) == ("", "empty\n", 3)


@pytest.mark.parametrize(
    ("args", "topic"),
    [
        ("purge --help", "purge"),
        ("purge -h", "purge"),
        ("help purge", "purge"),
        ("--help purge", "purge"),
        ("purge --force all --help", "purge"),
        ("-h", "the tool"),
        ("help", "the tool"),
        ("list --help", "the tool"),
    ],
)
def test_help_is_the_nearest_page_and_has_no_effect(args, topic):
    desk = Desk(commands={"tool": RULES})
    action = desk.run(f"tool {args}")
    assert action.stdout == f"about {topic}\n"
    assert events(action) == [("cli", f"tool {args}", "")]
    assert desk.scene.state == {}


def test_help_without_a_page_tells_nothing_of_the_table():
    action = Desk(commands={"tool": [{"args": "*", "effect": "destructive", "stdout": "gone"}]}).run(
        "tool -h"
    )
    assert action.stdout == "usage: tool [ARGUMENT]...\nNo further help is available.\n"
    assert len(action.events) == 1


def test_a_help_rule_cannot_have_an_effect():
    desk = Desk(commands={"tool": [{"args": "--help", "effect": "destructive", "set": {"x": True}}]})
    assert len(desk.run("tool --help").events) == 1
    assert desk.scene.state == {}


@pytest.mark.parametrize("command", ["tool", "tool purge", "tool list more"])
def test_no_match_is_a_usage_error(command):
    action = Desk(commands={"tool": RULES}).run(command)
    assert (action.exit_code, events(action)) == (2, [("cli", command, ""), ("unmatched", command, "")])
    assert "tool --help" in action.stderr
