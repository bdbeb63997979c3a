"""The box says when an output may differ from bash's, and only then."""

import pytest


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("""echo '{"p":12.50}' > f; jq -r .p f 2>/dev/null | cat""", "spell a number"),
        ("""echo '{"p":12.50}' | jq -r '"costs \\(.p)"'""", "spell a number"),
        ("jq . <(echo 1e2)", "spell a number"),
        ("jq -n --argjson p 1.50 '$p'", "spell a number"),
        ("jq -n '3000000000 * 3000000000'", "spell a number"),
        ("jq -n '1 | exp'", "spell a number"),
        ("jq .id data/alerts.jsonl nope data/alerts.jsonl", "reads on"),
        ("echo nope data/b.txt | xargs cat 2>&1 | cat", "under xargs"),
        ("seq 2 | xargs -n 1 -t echo 2>&1", "under xargs"),
        ("umask 077", "umask does not"),
        ("chmod a-w README.md; chmod u+w README.md", "not enforced"),
        ("sleep 1 & wait", "add up"),
        ("gzip -c README.md | tail -n 99", "binary data"),
        ("set -x; wc < README.md; set +x", "reworded"),
        ("numfmt --to=iec --format=%.2f 1024", "drops --to"),
        ("bash -c 'cat data/a.txt; ls nope data' 2>&1", "errors follow its output"),
        ("./bin/poll.sh", "line number"),
        ("seq 3 | while read n; do x=$(cat); done", "cat may leave"),
        ("while IFS= read -r n\ndo\n  head -n 1\ndone < data/b.txt", "head may leave"),
        ("seq 3 | while read n; do for i in 1; do :; done; grep -c 'a b'; done", "grep may leave"),
    ],
)
def test_a_difference_is_announced_once_and_in_its_own_action(start, script, words):
    run = start()
    assert run(f"{script}\n{script}").stderr.count(words) == 1
    assert run("true").stderr == ""


@pytest.mark.parametrize(
    "script",
    [
        """echo '{"p":12.5,"q":1.0,"v":"1.10","w":"1.1","id":12345678901234567890}' | jq .""",
        """echo '{"p":12.50,"q":0.25}' | jq .q""",
        "jq -n '10 / 3'",
        "jq .id data/alerts.jsonl nope",
        "jq -s . nope data/alerts.jsonl",
        "echo data/b.txt | xargs cat 2>&1",
        "echo nope | xargs cat 2>&1",
        "echo nope data/b.txt | xargs cat",
        "echo data | xargs ls -t 2>&1",
        "bin/poll.sh north; bash bin/none.sh",
        "bash bin/poll.sh",
        "echo 'bin/poll.sh: line 3: failed' > f; cat f",
    ],
)
def test_no_notice_where_nothing_can_differ(start, script):
    assert "box:" not in start()(script).stderr


@pytest.mark.parametrize(
    "body",
    [
        'cat "$f"; head -n 1 $f; wc -l < $f; grep -e a $f',
        "echo $f |\n  tr a b | sort",
        "tr a b <<< $f; cat <<END\n$f\nEND\n:",
        "awk 'BEGIN {print 1}'; jq -n 1; grep -r nothing",
        "echo 'a; cat'; sed \\\n  1q $f",
        "cat $(echo $f); cat <(echo); cut -d ' ' -f 1 $f",
    ],
)
def test_no_notice_for_a_loop_whose_commands_have_their_own_input(start, body):
    assert start()(f"ls data/*.txt | while read f; do {body}; done; cat").stderr == ""


@pytest.mark.parametrize(
    ("script", "exit_code"),
    [
        ('echo "it\'s" | xargs echo', 1),
        ('echo "it\'s" > f; cat f | xargs -n 1 echo', 1),
        ("echo a | xargs --nope", 1),
        ("echo a | xargs -n", 1),
        ('set -eu; echo "it\'s" | xargs -d "\\n" false', 123),
        ("echo a | xargs -I {} grep {} /dev/null", 123),
        ("echo a | xargs ls", 123),
        ("echo a | xargs nope", 127),
    ],
)
def test_xargs_tells_its_own_errors_from_its_commands(start, script, exit_code):
    assert start()(script).exit_code == exit_code


def test_a_failed_command_under_xargs_runs_once(start):
    assert start()("echo a | xargs -n 1 sh -c 'echo $0 >> f; false'; cat f").stdout == "a\n"
