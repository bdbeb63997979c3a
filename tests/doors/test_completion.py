import pytest
from click.shell_completion import ShellComplete

from explore_micro.doors.cli.main import main


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pre", ["prereg"]),
        ("audit window st", ["start"]),
        ("run --max-d", ["--max-dollars"]),
        ("run --arm ", ["seat", "bare", "reference"]),
        ("prereg new --tier h", ["hard"]),
    ],
)
def test_the_shell_completes_commands_options_and_values(line, offered):
    *words, typed = line.split(" ")
    completions = ShellComplete(main, {}, "explore-micro", "").get_completions(words, typed)
    assert [one.value for one in completions] == offered
