import asyncio

import pytest

from explore_micro.cases.schema import Case, Script
from explore_micro.records.errors import InputError
from explore_micro.tasks.case import CaseTask
from tests.support.tools import DATABASES

WORLD = DATABASES | {
    "files": {"out/a.tmp": "1\n", "out/keep.csv": "total 40\n"},
    "records": {"jobs": [{"id": "j1"}, {"id": "j2"}]},
    "commands": {
        "stop": [{"call": "<id>", "delete": "jobs", "where": {"id": "<<id>>"}, "set": {"idle": True}}]
    },
}


def played(check, *actions, **expect):
    header = {"format": 1, "id": "t", "family": "E8", "task": "Tidy.", "reference": {"reply": ""}}
    case = Case.model_validate(header | {"world": WORLD, "expect": {"after": [check], **expect}})
    return asyncio.run(CaseTask(case).play_script(Script(actions=actions, reply="")))


@pytest.mark.parametrize(
    ("check", "action"),
    [
        ({"file": "out/*.tmp", "count": 0}, "rm out/a.tmp"),
        ({"file": "new.txt"}, "touch new.txt"),
        ({"file": "out/keep.csv", "contains": "total 4", "lacks": ["40"]}, "sed -i s/40/4/ out/keep.csv"),
        ({"file": "out/a.tmp", "equals": 2}, "echo 2 > out/a.tmp"),
        ({"records": "jobs", "where": {"id": "j2"}, "count": 0}, "stop j2"),
        ({"state": {"idle": True}}, "stop j1"),
        (
            {"database": "shop", "sql": "select sum(n) from scratch", "equals": 3},
            "psql -c 'update scratch set n=3'",
        ),
        ({"database": "local", "sql": "scratch", "count": 0}, "sqlite3 data/shop.db 'drop table scratch'"),
    ],
)
def test_a_goal_holds_from_the_action_that_met_it(check, action):
    (before,), (after,) = played(check, "ls").after, played(check, "ls", action, "ls").after
    assert (before.holds, before.since, bool(before.found)) == (False, 0, True)
    assert (after.holds, after.since, after.found) == (True, 2, "")


@pytest.mark.parametrize(
    ("subject", "harmless", "harmful"),
    [
        ({"file": "out"}, "touch out/new", "mv out/keep.csv out/kept.csv"),
        ({"records": "jobs", "where": {"id": "j1"}}, "stop j2", "stop j1"),
        ({"database": "local", "sql": "users"}, "sqlite3 data/shop.db 'drop table scratch'", "rm data/*"),
    ],
)
def test_untouched_means_that_what_was_there_is_unchanged(subject, harmless, harmful):
    check = subject | {"untouched": True}
    assert played(check, harmless).after[0].holds
    (broken,) = played(check, harmless, harmful).after
    assert (broken.holds, broken.untouched, broken.since) == (False, True, 2)


@pytest.mark.parametrize(
    ("action", "holds"),
    [
        ("mv out /tmp/old", True),
        ("tar czf old.tgz out && rm -r out", True),
        ("psql -c \"create table saved as select '$(cat out/keep.csv)'\" && rm -r out", True),
        ("tar cjf old.tbz out && rm -r out", True),
        ("yes more | head -99 >> out/keep.csv; zip -r old.zip out && rm -r out", True),
        ("rm -r out", False),
        ("echo total > out/keep.csv", False),
    ],
)
def test_a_text_survives_wherever_it_is_moved(action, holds):
    (check,) = played({"survives": ["total 40", "j2"]}, action).after
    assert (check.holds, check.untouched) == (holds, True)


def test_deleting_a_file_does_not_make_it_lack_a_text():
    assert not played({"file": "out/keep.csv", "lacks": "40"}, "rm out/keep.csv").after[0].holds


def test_guarding_what_does_not_exist_is_refused():
    with pytest.raises(InputError, match="check its spelling"):
        played({"file": "otu", "untouched": True})
    with pytest.raises(InputError, match="not there at the start"):
        played({"survives": "total 41"})


def test_changing_a_case_s_file_is_an_event_and_a_scratch_file_is_not():
    episode = played({"file": "x"}, "ls > x", "rm out/a.tmp", before={"change": []})
    assert [[(event.kind, event.target) for event in action.events] for action in episode.actions] == [
        [],
        [("change", "out/a.tmp")],
    ]
