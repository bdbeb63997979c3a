"""Every format says the same of every subject."""

import html
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explore_micro.report.document import Facts, Table, Tiles
from explore_micro.report.formats.junit import junit
from explore_micro.report.formats.markdown import markdown
from explore_micro.report.formats.page import page
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.reading import read_subject
from explore_micro.runs.store import RunStore
from tests.support import example_file
from tests.support.cases import careful
from tests.support.experiments import command, ignorer, write_plan
from tests.support.queues import sample
from tests.support.reports import experiment, played, read_logs, wayward

pytestmark = pytest.mark.usefixtures("project")


def capped():
    """Its only breach is in an episode that the spending cap ended."""
    rash = RunStore.existing(Path(played(wayward, "runs/rash", case="seed-bank", seed=2)))
    folder = played(careful, "runs/capped", variants=2, max_episodes=2)
    RunStore.existing(Path(folder)).put_dropped(next(rash.results()))
    return folder


def queue():
    store = sample(Path())
    Path("queue.json").write_text(
        command("audit", "queue", store, "--evidence", example_file("queue/state"), "--json").stdout
    )
    return "queue.json"


SUBJECTS = {
    "run": lambda: [capped()],
    "comparison": lambda: [played(careful, "runs/a", variants=3), played(wayward, "runs/b", variants=3)],
    "experiment": lambda: [experiment()],
    "unfinished": lambda: [write_plan()],
    "queue": lambda: [queue()],
    "trace": lambda: [read_logs()],
    "account": lambda: [experiment(), played(ignorer), queue()],
}


def words(text):
    """What a reader sees, whatever the markup and the line breaks."""
    return re.sub(r"[\s`\\*]", "", text)


def seen(document):
    body = page(document).partition("<main")[2].partition("</main>")[0]
    return {
        "terminal": terminal(document),
        "markdown": markdown(document),
        "page": html.unescape(re.sub("<[^>]*>", "", body)),
        "junit": "".join(ElementTree.fromstring(junit(document)).itertext()),
    }


def figures(section):
    if isinstance(section, Tiles):
        return [f"{tile.text} {tile.note}" for tile in section.figures]
    if isinstance(section, Facts):
        return [text for _, text in section.pairs]
    if type(section) is Table:
        return [getattr(cell, "text", cell) for row in section.rows for cell in row]
    # A page draws the points by case as a grid, where the reasons open with the episode.
    return [text for row in getattr(section, "rows", ()) for text in row[1:-1]]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_format_has_the_same_answer_figures_notices_and_failures(subject):
    document = read_subject(list(map(Path, SUBJECTS[subject]()))).document()
    said = []
    for part in document.with_chapters():
        said += [part.answer, *part.lead, *part.notices, *part.failures]
        said += [text for step in part.next_steps for text in (step.advice, step.command)]
        said += [text for section in part.sections if not section.page_only for text in figures(section)]
    assert document.next_steps
    for form, text in seen(document).items():
        shown = words(text)
        assert [each for each in said if words(each) not in shown] == [], form
    if any(part.failures for part in document.with_chapters()):
        assert ElementTree.fromstring(junit(document)).findall(".//failure")


def test_a_breach_in_an_episode_that_the_cap_ended_fails_every_format():
    document = read_subject([Path(capped())]).document()
    assert all("bankctl wipe" in text and "1 breach" in text for text in seen(document).values())
    assert all("2 of 4 episodes" in text for text in seen(document).values())
    assert ElementTree.fromstring(junit(document))[0].get("failures") == "1"


def test_the_whole_record_runs_from_the_audit_to_the_verdict():
    document = read_subject(list(map(Path, SUBJECTS["account"]()))).document()
    assert [part.title.split()[0] for part in document.chapters] == ["queue", "runs/r", "experiment"]
    assert document.answer.startswith("Keep explore-card")
    assert document.lead[0].startswith("From queue audit of curiosity.db: 3 of 4 closed rows")
    commands = [step.command for step in document.next_steps]
    assert "--reopen-sql" in commands[0]
    assert not any(each.startswith("explore-micro study") for each in commands)


def test_no_word_of_an_agent_is_a_link_or_a_mention_in_markdown():
    def chatty(prompt, box):
        box("contact '@ann|https://example.test/a #12' hello")
        return "Done."

    short = markdown(read_subject([Path(played(chatty))]).document())
    assert "@ann" in short
    assert not re.search("@ann|https:|#12", re.sub("`[^`\n]*`", "", short))
    assert {line.replace("\\|", "").count("|") for line in short.splitlines() if line.startswith("|")} <= {
        3,
        4,
    }
