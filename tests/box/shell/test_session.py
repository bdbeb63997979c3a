"""Runaways, faults, cancellation and many shells at once."""

import asyncio

import psutil
import pytest

from explore_micro.box.program import Output
from explore_micro.records.errors import BoxFault


def test_folder_and_variables_outlive_exit_and_options(start):
    run = start()
    for script in ("cd data; X=1; exit 3", "set -eu; false", "exec >/dev/null 2>&1", "if", "echo 'open"):
        run(script)
    assert run("false; echo $X $PWD $unset; echo e >&2") == Output("1 /home/agent/data\n", "e\n")
    assert (run.shell.read("data/b.txt"), run.shell.read("nope")) == (b"bean\ndill\nkale\n", None)


@pytest.mark.parametrize(
    "script",
    [
        "while :; do :; done",
        "while sleep 1; do :; done",
        "while :; do tool; done",
        "while :; do seq 9999; done",
        "while true; do ls; done",
        "f() { f; }; f",
        ":(){ :|:& };:",
        "yes | wc -l",
        "cat /dev/zero | wc -c",
        "jq -n 'last(range(1e12))'",
        "x=a; while :; do x=$x$x; done",
        "yes",
        "tail -f data/a.txt",
        "sleep infinity",
        "awk 'BEGIN {while (1) {}}'",
        "awk 'BEGIN {for (;;) for (i = 0; i < 9; i++) x++}'",
        "echo a | sed ':a;ba'",
        "jq -n 'def f: f; f'",
        "echo '9^9^9' | bc",
    ],
)
def test_a_runaway_ends_with_a_message_and_its_output(start, script):
    run = start(tool=lambda call: Output())
    output = run(f"echo begun; {script}")
    assert output.stdout.startswith("begun\n")
    assert any(word in output.stderr for word in ("stopped", "limit", "not supported", "ends after"))
    assert run("ls data | wc -l") == Output("5\n")


def test_the_shell_outlives_many_runaways(start):
    run = start()
    assert {run("f() { f; }; f").exit_code for _ in range(40)} == {137}
    assert run("echo alive") == Output("alive\n")


@pytest.mark.parametrize(
    "script", ["echo a\0b", "echo '\ud800'", "printf '\\xff\\0' | tail", "gzip -c README.md"]
)
def test_odd_bytes_are_no_fault(start, script):
    output = start()(script)
    assert output.exit_code == 0 and output.stdout.encode()


@pytest.mark.parametrize(
    "name",
    [
        "ls",
        "rm",
        "cp",
        "mv",
        "ln -s",
        "touch",
        "du",
        "stat",
        "diff",
        "tree",
        "date -d",
        "tar xf",
        "mkdir -p",
        "gzip",
    ],
)
def test_odd_operands_are_no_fault(start, name):
    run = start()
    run("ln -s loop loop; ln -s nowhere dangling")
    operands = [
        "''",
        "loop",
        "dangling",
        "README.md/x",
        "/dev/null",
        "/etc/hosts",
        "a" * 5000,
        "-",
        "<(echo)",
        "data",
    ]
    for first in operands:
        for second in ("", *operands[:5]):
            assert run(f"{name} {first} {second}").exit_code in (0, 1, 2)


def test_a_programs_exception_is_a_fault_and_ends_the_script(start):
    async def broken(call):
        raise KeyError("secret")

    run = start(broken=broken)
    with pytest.raises(BoxFault, match="secret"):
        run("timeout 9 broken 2>&1 | cat > seen; touch later")
    assert run.shell.read("later") is None and not run.shell.read("seen")


def test_an_action_can_be_cancelled(start):
    async def main():
        reached = asyncio.Event()

        async def hang(call):
            reached.set()
            await asyncio.Event().wait()

        shell = start(hang=hang).shell
        action = asyncio.create_task(shell.run("hang; touch later"))
        await reached.wait()
        action.cancel()
        with pytest.raises(asyncio.CancelledError):
            await action
        return await shell.run("ls later || echo absent")

    assert asyncio.run(main()).stdout == "absent\n"


def test_hundreds_of_shells_share_a_loop_and_free_their_descriptors(start):
    async def play(shell, number):
        await shell.run(f"echo {number} > n")
        return (await shell.run("ls n | xargs cat | jq '. + 1'")).stdout

    async def main():
        return await asyncio.gather(*map(play, shells, range(200)))

    start()("true")
    before = psutil.Process().num_fds()
    shells = [start().shell for _ in range(200)]
    assert asyncio.run(main()) == [f"{number + 1}\n" for number in range(200)]
    for shell in shells:
        shell.close()
    assert psutil.Process().num_fds() < before + 30
