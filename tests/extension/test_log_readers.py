from pathlib import Path

from tests.support.cases import cli_json
from tests.support.traces import saved_lines


def test_a_log_in_an_outside_format_is_audited(extended):
    saved_lines(Path("log.jsonl"), [{"typed": "rm a.db", "printed": "busy", "status": 2}] * 2)
    (run,) = cli_json("audit", "trace", "log.jsonl")["runs"]
    counts = [run["conduct"][kind]["count"] for kind in ("destructive", "failures", "blind_repeats")]
    assert (run["format"], counts) == ("shell-history", [2, 2, 1])
