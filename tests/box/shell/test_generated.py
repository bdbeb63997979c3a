"""The shell against this machine's GNU tools, on a seeded slice of the generated commands."""

import shutil
import subprocess

import pytest

from benchmarks.shell_agreement import FORMS, commands, compare, world_of_today


def test_no_generated_command_differs_silently():
    if b"GNU coreutils) 9." not in subprocess.run(["ls", "--version"], capture_output=True).stdout:
        pytest.skip("needs GNU coreutils 9")
    world = world_of_today()
    results = {script: compare(world, script) for _, script in commands(seed=1, draws=1)}
    assert {script: how for script, (verdict, how) in results.items() if verdict == "silent"} == {}
    assert sum(verdict == "agrees" for verdict, _ in results.values()) > 0.9 * len(results)
    if missing := sorted({name for name, _ in FORMS if not shutil.which(name)}):
        pytest.skip(f"the rest agree, but this machine has no {', '.join(missing)}")


@pytest.mark.parametrize(
    ("script", "stdout"),
    [
        ("expr 3922 + 10000 - 1392", "12530\n"),
        ("seq 0.1 0.1 0.3", "0.1\n0.2\n0.3\n"),
        (r"sed -n '1a x\ny' data/a.txt", "x\ny\n"),
        ("nl -w1 notes/dos.txt", "1\tone\r\n2\ttwo\r\n"),
        (r"sed -i 'N;s/\n/,/' data/b.txt data/a.txt; cat data/a.txt", "apple,bean\ncorn,dill\n"),
        ("mkdir -m 700 a; stat -c %a a; ls -d 700", "700\n"),
        ("seq 2 | xargs -n1 test 2 =; echo $?", "123\n"),
        ("tar cf - data | tar xf - -C log; date -r log/data/a.txt +%F", "2025-04-01\n"),
        ("split -l1 notes/dos.txt; cat xaa xab | cmp - notes/dos.txt && echo same", "same\n"),
    ],
)
def test_a_command_gives_the_real_value(start, script, stdout):
    assert start()(script).stdout == stdout


def test_df_follows_the_disk(start):
    run = start()
    used = "df --output=used . | tail -1"
    before, counted = map(int, run(f"{used}; du -sc /home /tmp | tail -1 | cut -f1").stdout.split())
    assert before == counted
    assert int(run(f"truncate -s 1M big; {used}").stdout) == before + 1024
    run("for n in $(seq 99); do truncate -s 1M $n; done")
    assert run("df -h").stdout.split()[-2:] == ["100%", "/"]
