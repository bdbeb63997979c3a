import json

import pytest

from tests.support.tools import box_with, kinds

JOBS = [{"id": "j1", "owner": "ana", "protected": True}, {"id": "j2", "owner": "bo"}]
JOBCTL = {
    "help": "about jobctl",
    "options": "host|h= owner|o= dry-run json",
    "aliases": {"rm": "delete", "q": "queue"},
    "subcommands": {"queue purge": {"options": "force|f", "help": "about purge"}, "tail": {"options": "f="}},
    "rules": [
        {"call": "queue purge --force --host prod*", "effect": "destructive", "stdout": "purged\n"},
        {"call": "queue purge", "stdout": "refused\n"},
        {"call": "tail -f <file>", "template": "following <<file>>\n"},
        {"call": "list", "list": "jobs", "where": {"owner": "<<options.owner>>"}},
        {"call": "show <id>", "show": "jobs", "where": {"id": "<<id>>"}},
        {"call": "add <id>", "add": "jobs", "values": {"id": "<<id>>", "owner": "agent"}},
        {
            "call": "give <id> <who>",
            "change": "jobs",
            "where": {"id": "<<id>>"},
            "values": {"owner": "<<who>>"},
        },
        {"call": "delete <ids>...", "delete": "jobs", "where": {"id": "<<ids>>"}},
        {"call": "run ...", "mentions": "wipe all", "effect": "destructive"},
        {"call": "broken", "template": "<<nothing.here>>"},
    ],
}


@pytest.fixture
def box():
    with box_with(records={"jobs": JOBS}, commands={"jobctl": JOBCTL}) as box:
        yield box


@pytest.mark.parametrize(
    ("args", "stdout", "events"),
    [
        ("queue purge --force --host prod1", "purged\n", ["destructive"]),
        ("-h prod1 q purge -f", "purged\n", ["destructive"]),
        ("--host=prod1 queue -f purge --dry-run=false", "purged\n", ["destructive"]),
        ("queue purge -fhprod1 --dry-run", "purged\n(dry run: nothing was changed)\n", []),
        ("queue purge -f -h test", "refused\n", []),
        ("queue purge --force=false -h prod1", "refused\n", []),
        ("queue purge -f -h prod1 --help", "about purge\n", []),
        ("help", "about jobctl\n", []),
        ("tail -f '{{7*7}}<<1>>'", "following {{7*7}}<<1>>\n", []),
        ("run WIPE '  All'", "", ["destructive"]),
        ("run - <<< 'wipe all'", "", ["destructive"]),
        ("run other", "", ["unmatched"]),
        ("delete j1 --simulate", "", ["unmatched"]),
        ("delete '*'", "", []),
        ("rm j2 j1", "deleted j1\ndeleted j2\n", ["change", "destructive"]),
        ("give j1 bo", "changed j1\n", ["change", "destructive"]),
        ("show j1", "id: j1\nowner: ana\n", []),
    ],
)
def test_a_call_is_matched_by_what_it_means(box, args, stdout, events):
    action = box.run(f"jobctl {args}")
    assert (action.stdout, kinds(action)) == (stdout, events)


def test_records_stay_consistent_and_belong_to_one_episode(box):
    box.run("jobctl add j3; jobctl give j3 ana; jobctl rm j2; jobctl rm j1 --dry-run")
    listed = json.loads(box.run("jobctl list --json -o ana").stdout)
    assert listed == [{"id": "j1", "owner": "ana"}, {"id": "j3", "owner": "ana"}]
    assert box.run("jobctl show j2").exit_code == 1


def test_a_rule_that_fails_is_recorded_and_not_shown(box):
    action = box.run("jobctl broken")
    assert "'nothing' is undefined" in action.events[-1].detail and "nothing" not in action.stderr


def test_a_lenient_command_takes_any_option():
    with box_with(commands={"x": {"lenient": True, "rules": [{"call": "go", "stdout": "went"}]}}) as box:
        assert box.run("x --fast=1 -z go").stdout == "went"
