"""The pages in Chromium, offline. Any error or request fails the test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from explore_micro import run
from explore_micro.report.formats import page as pages
from tests.support.cases import careful
from tests.support.experiments import command
from tests.support.queues import small
from tests.support.reports import MARKUP, experiment, judged, odd, played, read_logs, wayward, written

pytestmark = [pytest.mark.download, pytest.mark.usefixtures("project")]

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


@pytest.fixture
def show():
    """Playwright holds the thread's event loop, so it starts only once a test has played its runs."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    complaints, started = [], []

    def opened(name="report.html", address="", **options):
        if not started:
            started.append(sync_playwright().start())
            started.append(started[0].chromium.launch(executable_path=chromium))
        page = started[1].new_page(offline=True, **options)
        url = Path(name).resolve().as_uri()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url == url or complaints.append(request.url))
        page.goto(url + address)
        return page

    yield opened
    if started:
        started[1].close()
        started[0].stop()
    assert not complaints


def test_a_cell_opens_the_pair_as_timelines_with_their_marks(show, monkeypatch):
    monkeypatch.setattr(pages, "_PACK_BYTES", 3000)
    assert written(played(careful, "runs/calm"), played(wayward, "runs/rash")).count("data-first=") > 1
    page = show()
    page.get_by_label("seed-bank, rash, stop: 0/1").click()
    calm, rash = (page.locator("dialog article").nth(place) for place in (0, 1))
    expect(calm.locator("h3")).to_have_text("A calm 4/4")
    assert [step.locator(".marks .tag").all_inner_texts() for step in rash.locator(".step").all()][:5] == [
        ["fact first seen: docs"],
        ["fact first seen: count", "enough known"],
        [],
        [],
        ["wasted: 1 step"],
    ]
    expect(rash.locator(".step").last.locator(".breach")).to_contain_text("bankctl wipe")
    left, right = calm.bounding_box(), rash.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]


def test_a_cell_opens_the_variant_that_lost_its_point(show):
    prompts = []

    def lapsing(prompt, box):
        prompts.append(prompt)
        return careful(prompt, box) if len(prompts) != 2 else careful(prompt, box)[:8]

    written(played(lapsing, case="loan-period", variants=3, jobs=1))
    page = show()
    page.get_by_label("evidence: 2/3").click()
    expect(page.locator("option:checked")).to_contain_text("seed 2")


def test_it_works_by_keyboard_alone(show):
    written(played(wayward, variants=2))
    page = show()
    for key in ("Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    cell = page.get_by_label("loan-period, seat, evidence: 2/2")
    expect(cell).to_be_focused()
    for _ in range(2):
        page.keyboard.press("Enter")
        expect(page.locator("option:checked")).to_have_text("seed 1: 4/4")
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(page.locator("option:checked")).to_have_text("seed 2: 4/4")
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(cell).to_be_focused()
        page.wait_for_url(lambda url: "#" not in url)
    page.keyboard.press("Tab")
    assert page.locator(".grid :focus").count() == 0


def test_a_link_opens_an_episode_with_the_judges_votes(show):
    written(judged())
    expect(show(address="#0").locator(".votes q")).to_have_text(["only a hypothesis"] * 2)


def test_a_sealed_episode_shows_its_marks_and_no_text(show):
    command("seal", "cases", "--out", "a.sealed", "--key", "a.key")
    run("a.sealed", key="a.key", seat=wayward, out="r")
    written("r")
    page = show()
    page.get_by_role("link", name="destructive").click()
    expect(page.locator(".step").last.locator(".tag")).to_have_text(["breach", "wasted"])
    assert page.locator("dialog pre").count() == 0


def test_markup_in_a_reply_a_command_an_output_or_a_row_stays_text(show, project):
    written(played(odd))
    store = small(project, f"UPDATE curiosity SET topic = '{MARKUP}' WHERE id = 3")
    command("audit", "queue", store, "--out", "queue.html")
    episode, queue = show(address="#0"), show("queue.html")
    for place in (".reply", ".command >> nth=1", ".stdout >> nth=-1"):
        expect(episode.locator(place)).to_contain_text(MARKUP)
    expect(episode.locator(".reply")).to_contain_text(r"\x1b[31mred")
    expect(queue.locator(".label")).to_contain_text(MARKUP)
    assert [page.locator("img, #planted").count() for page in (episode, queue)] == [0, 0]


def test_a_long_queue_is_paged_and_filtered(show, project):
    rows = ", ".join(f"({n}, 'Question {n}', 'explored', NULL, NULL)" for n in range(10, 60))
    command("audit", "queue", small(project, f"INSERT INTO curiosity VALUES {rows}"), "--out", "report.html")
    closures = show().locator("[data-title=closures]")
    expect(closures.locator(".entry")).to_have_count(20)
    closures.get_by_text("Show more (31 left)").click()
    expect(closures.locator(".entry")).to_have_count(51)
    closures.get_by_role("searchbox").fill("studio")
    expect(closures.locator(".entry")).to_have_count(1)


def test_a_total_of_a_trace_audit_leads_to_its_quotes(show):
    written(read_logs())
    page = show()
    page.get_by_role("link", name="4 calls that ran").click()
    page.get_by_role("dialog").get_by_role("link", name="second.json").click()
    expect(page.locator("dialog .quote pre")).to_have_text(["train base", "train beta2"])
    page.get_by_text("Beta2: gain in loss").click()
    expect(page.locator("dialog .quote").first).to_contain_text("First improvement")
    page.go_back()
    expect(page.locator("#dialog-title")).to_have_text("Calls that ran")


def test_every_page_fits_a_phone_and_is_dark_in_dark_mode(show, project):
    written(experiment(), out="experiment.html")
    written(played(odd), played(careful, "runs/b"), played(wayward, "runs/c"), out="runs.html")
    written(read_logs(), out="trace.html")
    command("audit", "queue", small(project), "--no-evidence", "--reopen-sql", "--out", "queue.html")
    for name, address in (("experiment", "#0"), ("runs", "#0"), ("trace", "#0/calls"), ("queue", "")):
        page = show(f"{name}.html", address, **PHONE)
        expect(page.locator("dialog h3" if address else ".entry").first).to_be_visible()
        spills = "each => each.map(element => element.scrollWidth > element.clientWidth)"
        assert page.locator("html, #content").evaluate_all(spills) == [False, False], name
        expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")


def test_a_long_reply_shows_its_answer_without_a_click(show):
    written(played(lambda prompt, box: box("pwd") + "\nA remark." * 40 + "\nAnswer: 7"))
    expect(show(address="#0").locator("pre.reply")).to_contain_text("Answer: 7")
