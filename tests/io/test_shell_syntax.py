import pytest

from explore_micro.io.shell_syntax import MAX_PIPES, commands, programs


def test_words_lose_their_quotes_and_keep_their_variables():
    (command,) = commands("""X=1 /bin/rm "$D/x" 'a b' c\\ d --e="f g" # rm h""")
    assert (command.name, command.words[1:]) == ("rm", ("$D/x", "a b", "c d", "--e=f g"))


def test_redirections_and_pipes_belong_to_their_command():
    found = commands("cd é && make 2>&1 | tail > out; cat >> log <<END\nrm x\nEND\n> empty")
    assert [(one.name, one.piped, one.overwrites, one.appends, one.stdin) for one in found] == [
        ("cd", False, (), (), ""),
        ("make", True, (), (), ""),
        ("tail", False, ("out",), (), ""),
        ("cat", False, (), ("log",), "rm x\n"),
        ("", False, ("empty",), (), ""),
    ]
    assert found[1].start == len("cd é && ")


@pytest.mark.parametrize(
    "script",
    [
        "sudo -u pg timeout 5 rm x",
        "for f in a; do bash -lc 'rm x'; done",
        "echo $(rm x)",
        "ssh -p 22 db 'rm x'",
        "kubectl -n a exec p -- sh -c 'rm x'",
        "docker exec -it db rm x",
    ],
)
def test_a_command_is_found_inside_another(script):
    assert ("rm", "x") in [command.words for command in programs(script)]


def test_a_script_is_read_up_to_the_limit_on_pipes():
    assert len(commands("a | b\n" * 10_000)) == 2 * MAX_PIPES + 1


def test_deep_nesting_is_read_without_recursion():
    assert commands("( " * 3000 + "ls" + " )" * 3000)[0].words == ("ls",)
