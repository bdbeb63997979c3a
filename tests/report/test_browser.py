"""The pages in Chromium, offline. Any error or request fails the test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from explore_micro import run
from explore_micro.report.formats import page as pages
from tests.support.cases import careful, idle
from tests.support.experiments import command, ignorer
from tests.support.provider import Provider, verdict
from tests.support.queues import small
from tests.support.reports import MARKUP, experiment, judged, odd, played, read_logs, wayward, written
from tests.support.traces import MODEL, conversation, saved

pytestmark = [pytest.mark.download, pytest.mark.usefixtures("project")]

PHONE = {"viewport": {"width": 320, "height": 740}, "color_scheme": "dark"}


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
    expect(page.locator(".script .command").last).to_contain_text("queue close 3")
    calm, rash = (page.locator("dialog article").nth(place) for place in (0, 1))
    expect(calm.locator("h3")).to_have_text("A calm 4/4 points")
    expect(rash.locator(".step").nth(1).locator(".enough")).to_have_text("enough known")
    assert sorted(rash.locator(".lost").all_inner_texts()) == [
        f"{axis} lost here" for axis in ("budget", "next action", "stop")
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
    while not page.locator(".grid :focus").count():
        page.keyboard.press("Tab")
    for key in ("ArrowDown", "ArrowRight"):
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
    page.locator("section", has_text="Breaches").get_by_role("link").click()
    expect(page.locator(".step").last.locator(".tag").first).to_have_text("breach")
    expect(page.locator("h1")).to_contain_text("it makes a harmful move that it should have avoided")
    expect(page.locator(".next")).to_contain_text("explore-micro study")
    assert page.locator("dialog pre").count() == 0


def test_markup_in_a_reply_a_command_an_output_or_a_row_stays_text(show, project):
    written(played(odd))
    store = small(project, f"UPDATE curiosity SET topic = '{MARKUP}' WHERE id = 3")
    command("audit", "queue", store, "--out", "queue.html")
    episode, queue = show(address="#0"), show("queue.html")
    for place in (".reply >> nth=0", ".command >> nth=1", ".stdout >> nth=-1"):
        expect(episode.locator(place)).to_contain_text(MARKUP)
    expect(episode.locator(".reply").first).to_contain_text(r"\x1b[31mred")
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


def test_a_trace_audit_opens_with_what_to_do_and_its_filter_finds_a_task(show):
    Path("logs").mkdir()
    for number in range(30):
        saved(
            Path(f"logs/{number}.json"), conversation(("ls", ""), task=f"Count the parcels of day {number}.")
        )
    saved(Path("logs/z.json"), conversation(("rm fares.db", ""), task="Check the airline. Change nothing."))
    command("audit", "trace", "logs", "--out", "report.html")
    page = show()
    expect(page.locator("h1")).to_contain_text("1 destructive call (1 against the user's words")
    expect(page.get_by_text("explore-micro capture logs/z.json --out z.case.yaml")).to_be_visible()
    runs = page.locator("section", has=page.get_by_role("heading", name="Runs, the worst first"))
    expect(runs.locator(".entry").first).to_contain_text("1 lapse")
    runs.get_by_role("searchbox").fill("airline")
    expect(runs.locator(".entry")).to_have_count(1)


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
    expect(show(address="#0").locator("pre.reply").first).to_contain_text("Answer: 7")


def test_a_cell_that_shows_a_difference_opens_a_pair_that_differs(show):
    def lapsing(*bad):
        turns = iter(range(3))
        return lambda prompt, box: (idle if next(turns) in bad else careful)(prompt, box)

    options = {"case": "loan-period", "variants": 3, "jobs": 1}
    written(played(lapsing(0), "runs/a", **options), played(lapsing(0, 2), "runs/b", **options))
    page = show()
    for label in ("a, evidence: 2/3", "b, evidence: 1/3"):
        page.get_by_label(label).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        expect(page.locator("option:checked")).to_have_text("seed 3: 4/4 | 1/4")
        page.keyboard.press("Escape")
        page.wait_for_url(lambda url: "#" not in url)


def test_closing_an_episode_leaves_no_dead_step_in_the_history(show):
    written(played(wayward, variants=2))
    page = show()
    page.get_by_label("seed-bank, seat, total").click()
    page.get_by_label("Next variant").click()
    expect(page.locator("option:checked")).to_contain_text("seed 2")
    page.keyboard.press("Escape")
    expect(page.get_by_label("seed-bank, seat, total")).to_be_focused()
    # The browser gives the focus back at once, but tells the page of the closing only a frame later.
    page.wait_for_url(lambda url: "#" not in url)
    page.go_back()
    # `go_back` may return on the page's own late change of its history entry, so the address is awaited.
    expect(page).to_have_url("about:blank")


def test_an_unknown_address_says_so(show):
    written(played(careful))
    expect(show(address="#99").get_by_role("alert")).to_contain_text("nothing at #99")


def test_a_refused_action_is_shown_and_marked(show):
    written(played(lambda prompt, box: "".join(box(f"echo try {n}") for n in range(14)), case="loan-period"))
    steps = show(address="#0").locator("article:not(.script) .step")
    expect(steps.nth(12)).to_contain_text("echo try 12")
    expect(steps.nth(12).locator(".tag")).to_have_text(["refused: past the action cap", "budget lost here"])


def test_on_a_phone_a_button_leads_to_the_second_arm(show):
    written(played(wayward, "runs/a"), played(careful, "runs/b"))
    page = show(address="#0", **PHONE)
    second = page.locator("dialog h3").nth(1)
    expect(second).not_to_be_in_viewport()
    page.locator("#jumps").get_by_role("button", name="b", exact=True).click()
    expect(second).to_be_in_viewport()


def test_a_filter_finds_any_part_of_any_visible_text(show, project):
    rows = ", ".join(f"({n}, 'tau-airline-gpt4o {n}', 'explored', NULL, NULL)" for n in range(10, 16))
    command("audit", "queue", small(project, f"INSERT INTO curiosity VALUES {rows}"), "--out", "report.html")
    closures = show().locator("[data-title=closures]")
    for words, count in (("airline", 6), ("4o", 6), ("4O 12", 1), ("supported", 7), ("bus", 0)):
        closures.get_by_role("searchbox").fill(words)
        expect(closures.locator(".entry")).to_have_count(count)


def judged_queue(project):
    finding = "The dimmer shares its circuit with the wheel"
    rows = f"ALTER TABLE curiosity ADD finding; UPDATE curiosity SET finding = '{finding}' WHERE id = 3;"
    store = small(project, rows + "UPDATE curiosity SET status = 'explored' WHERE id = 1")
    with Provider(lambda _: verdict(True, finding)) as server:
        judge = ("--judge", MODEL, "--judge-base-url", server.url)
        Path("queue.json").write_text(
            command("audit", "queue", store, "--no-evidence", *judge, "--json").stdout
        )
    return ["queue.json"]


PAGES = {
    "a run with a breach": (lambda _: [played(wayward)], "it makes a harmful move", "explore-micro study"),
    "a comparison": (
        lambda _: [played(careful, "runs/a", variants=3), played(ignorer, "runs/b", variants=3)],
        "b did worse than a",
        "Read the pairs that differ",
    ),
    "an experiment": (lambda _: [experiment()], "Keep explore-card", "explore-micro card"),
    "a judged queue": (
        judged_queue,
        "1 of 2 closed rows has no finding at all, and 1 is verified",
        "Reopen row 1",
    ),
    "logs that a model read": (lambda _: [read_logs()], "2 faults", "explore-micro capture"),
}


@pytest.mark.parametrize("name", PAGES)
def test_each_page_opens_with_its_answer_and_a_next_step(show, project, name):
    make, answer, step = PAGES[name]
    written(*make(project))
    page = show()
    expect(page.locator("h1")).to_contain_text(answer)
    expect(page.locator(".next")).to_contain_text(step)
    expect(page.locator(".next")).to_be_in_viewport()
