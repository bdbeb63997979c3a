"""Each edit of a script's text is needed, is enough, and leaves quoted text alone."""

import pytest

from explore_micro.box.shell import workarounds

LOOP = "seq 3 | while read n; do cat log/empty.log; echo data; done"
EXAMPLES = {
    "commands in a piped loop swallow its input": (LOOP, "data\n" * 3),
    "[[ -x ]] and [[ -L ]] hold for any file": ("[[ -x README.md || -L README.md ]]; echo $?", "1\n"),
    "-nt reads the host's times": ("cp -p data/a.txt n; [ ! n -nt data/b.txt ] && echo old", "old\n"),
    "=~ takes the first choice, not the longest": ("[[ 9ms =~ (m|ms) ]]; echo ${BASH_REMATCH[0]}", "ms\n"),
    "wc cannot tell a file from a pipe": ("wc < data/a.txt", " 4  4 21\n"),
    "find LINK/ does not enter the folder": ("ln -s data d; find d/ -name a.txt", "d/a.txt\n"),
    "a long range loses words": ("echo {1..20000} | wc -w", "20000\n"),
    "bash -c gets no functions": ("f() { echo hi; }; export -f f; bash -c 'f'", "hi\n"),
    "a file is read before > empties it": ('f=data/a.txt; sort "$f" > "$f"; wc -c $f', "0 data/a.txt\n"),
    "/dev/urandom is the host's": ("head -c 3 /dev/urandom | xxd -p", "f5b165\n"),
    "$SRANDOM is the host's": ('RANDOM=1; a=$SRANDOM; RANDOM=1; [ $a = "$SRANDOM" ] && echo y', "y\n"),
    "errors follow all the output, or end it": (
        "cat nope data/b.txt 2>&1",
        "cat: nope: No such file or directory\nbean\ndill\nkale\n",
    ),
    "gzip forgets a file's time and mode": ("gzip data/a.txt; date -r data/a.txt.gz +%F", "2025-04-01\n"),
    "a quoted script has them all": (
        f"bash -c '{LOOP}'; sh -c \"{LOOP}\"; bash <<'E'\n{LOOP}\nE",
        "data\n" * 9,
    ),
    "a script file has them all": (
        f"cat > s <<'E'\n#!/bin/bash\necho $0 $1 $V; {LOOP}\nE\nchmod +x s; V=v ./s a; bash s b",
        "./s a v\n" + "data\n" * 3 + "s b\n" + "data\n" * 3,
    ),
}


@pytest.mark.parametrize("workaround", workarounds.WORKAROUNDS, ids=lambda workaround: workaround.fault)
def test_a_workaround_is_enough_and_still_needed(start, monkeypatch, workaround):
    script, right = EXAMPLES[workaround.fault]
    assert start()(script).stdout == right
    others = tuple(other for other in workarounds.WORKAROUNDS if other is not workaround)
    monkeypatch.setattr(workarounds, "WORKAROUNDS", others)
    assert start()(script).stdout != right, "bashkit is mended, so this workaround can go"


@pytest.mark.parametrize(
    "text", ["see /dev/urandom", "/dev/urandom", *(pair[0] for pair in EXAMPLES.values())]
)
def test_text_stays_as_it_was_typed(start, text):
    quoted = text.replace("'", "'\\''")
    output = start()(f"echo '{quoted}' # {text.splitlines()[0]}\ncat 2>&1 <<'END'\n#!/bin/sh\n{text}\nEND")
    assert (output.stdout, output.stderr) == (f"{text}\n#!/bin/sh\n{text}\n", "")


def test_a_plain_action_is_not_parsed(start, monkeypatch):
    monkeypatch.delattr(workarounds, "syntax_tree")
    assert start()("grep -rn bean data/b.txt 2>/dev/null | head -5").stdout.endswith("1:bean\n")
