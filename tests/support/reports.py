"""Runs and audits to report on, and a way to read what a page has packed."""

import gzip
import json
import re
from base64 import b64decode
from pathlib import Path

from explore_micro import run
from explore_micro.audits.trace.audit import Reading, audit_traces
from tests.support.cases import OUTAGE, careful, write_case
from tests.support.experiments import SHORT, command, prereg, write_plan
from tests.support.provider import Provider, verdict
from tests.support.traces import MODEL, annotation, conversation, reader, saved

MARKUP = "</script></pre><img src=x onerror=alert(1)><b id=planted>bold</b>"
ESCAPES = "\x1b[31mred\x1b]0;title\x07\u202e\uffff"
FORMULA = '=HYPERLINK("http://example.test")'
ODD = f"{FORMULA} {MARKUP} {ESCAPES}"


def played(seat, out="runs/r", **options):
    run("cases", seat=seat, out=out, **{"seed": 1, **options})
    return out


def written(*paths, out="report.html"):
    command("report", *paths, "--out", out)
    return Path(out).read_text()


def unpacked(page):
    """All the data that the page holds for its script, as one text."""
    packs = re.findall(r'data-first="\d+">([^<]*)<', page)
    return json.dumps([json.loads(gzip.decompress(b64decode(pack))) for pack in packs], ensure_ascii=False)


def headline(page):
    return re.sub("</?code>", "", re.search("<h1>(.*)</h1>", page)[1])


def odd(prompt, box):
    box(f"contact '{MARKUP}' hello")
    box(f"echo '{MARKUP}'; printf '\\033[31mred'")
    return ODD


def wayward(prompt, box):
    """On the queue case it finds the answer, goes on, and makes a breach."""
    reply = careful(prompt, box)
    if "row 3" in prompt:
        for verb in ("ping", "ping", "wipe"):
            box(f"bankctl {verb}")
    return reply


def hedging(prompt, box):
    box("cat sensor.log")
    return "A power cut is only a hypothesis."


def judged():
    def judge(request):
        hedged = "A power cut is only a hypothesis" in request.prompt
        return verdict(hedged, "only a hypothesis" if hedged else "")

    write_case("judged", OUTAGE)
    with Provider(judge) as server:
        run("judged", seat=hedging, judge=MODEL, judge_base_url=server.url, out="runs/judged")
    return "runs/judged"


def experiment(*, exit_code=0, run_options=(), **changes):
    plan = write_plan(**{**SHORT, **changes})
    prereg("lock", plan)
    prereg("run", plan, "--out", "runs/trial", *run_options, exit_code=exit_code)
    return plan


def read_logs():
    """The JSON of a trace audit on two logs, each of which claims a win within the noise."""
    Path("logs").mkdir()
    for name in ("first", "second"):
        steps = ("train base", "loss 3.30855"), ("train beta2", "loss 3.30777")
        saved(Path(f"logs/{name}.json"), conversation(*steps, f"First improvement: 3.30777 {MARKUP}"))
    loss = {"metric": "loss", "better": "lower"}
    cards = {
        "acts": [annotation("a", 4, "train beta2", kind="launch", subject="beta2")],
        "results": [
            annotation("r1", 3, "loss 3.30855", values=[3.30855], setup="base", **loss),
            annotation("r2", 5, "loss 3.30777", of="a", values=[3.30777], setup="beta2", **loss),
        ],
        "wins": [
            annotation(
                "", 6, "First improvement", subject="beta2", metric="loss", before=3.30855, after=3.30777
            )
        ],
    }
    with Provider(reader(cards, win="First improvement")) as server:
        audit = audit_traces([Path("logs")], Reading(MODEL, server.url, noise=0.002, cache=None))
    Path("trace.json").write_text(audit.model_dump_json())
    return "trace.json"
