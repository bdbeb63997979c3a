import asyncio
import sys
from pathlib import Path

import psutil
import pytest

from explore_micro.models import command
from explore_micro.records.errors import ProviderFault
from explore_micro.records.messages import Message
from tests.support.models import HELLO, ask, with_model


def test_the_prompt_goes_in_and_the_reply_comes_out_at_an_unknown_cost():
    completion = ask("command/tr 'a-z' \"A-Z\"", None, [Message("system", "be brief"), *HELLO])
    assert (completion.message.text, completion.usage.dollars) == ("BE BRIEF\n\nHELLO", None)


def test_earlier_turns_are_labelled():
    turns = [*HELLO, Message("assistant", "hi"), Message("user", "again")]
    assert (
        ask("command/cat", None, turns).message.text
        == "[user]\nhello\n\n[assistant]\nhi\n\n[user]\nagain\n\n[assistant]"
    )


def test_a_program_need_not_read_a_long_prompt():
    assert ask("command/echo ok", None, [Message("user", "x" * 1_000_000)]).message.text == "ok"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sh -c 'echo yes; echo not logged in >&2; exit 3'", r"exited with 3 \(not logged in\)"),
        ("true", "printed nothing"),
        ("echo yes </think>", "no answer"),
        ("head -c 3000000 /dev/zero", "more than the limit"),
        ("sh -c 'echo $MY_TOKEN >&2; exit 1'", r"\(\[masked\]\)"),
    ],
)
def test_a_failed_program_is_a_fault(line, cause, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "made-up-value")
    with pytest.raises(ProviderFault, match=cause):
        ask(f"command/{line}", None)


def test_a_program_that_hangs_is_a_fault(monkeypatch):
    monkeypatch.setattr(command, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(ProviderFault, match="no answer"):
        ask("command/sleep 60", None)


def test_cancelling_ends_the_program_and_its_children(tmp_path):
    note = tmp_path / "pid"

    async def work(model):
        asking = asyncio.create_task(model.complete(HELLO))
        while not (note.exists() and note.read_text()):
            await asyncio.sleep(0.01)
        child = psutil.Process(int(note.read_text()))
        asking.cancel()
        await asyncio.wait([asking])
        return child

    child = with_model(f"command/sh -c 'sleep 60 & echo $! > {note}; wait'", None, work)
    _, alive = psutil.wait_procs([child], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_program_starts_in_an_empty_folder_that_is_then_removed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "card.md").touch()
    (folder,) = ask("command/sh -c 'echo $PWD; ls -A; touch left'", None).message.text.split()
    assert not Path(folder).exists() and list(tmp_path.iterdir()) == [tmp_path / "card.md"]


@pytest.mark.parametrize(
    "line",
    [
        "./vote",
        "sh vote",
        "tools/../vote",
        f"{sys.executable} -S judge.py",
        f"{sys.executable} -S -m judge",
        "grep --file=tools/word -h tools/word",
        "sh -c 'cat >/dev/null; ./vote | tail -1'",
        """sh -c 'F=tools/word; cat "$F" <"judge.py"'""",
        "sh -c 'cd tools && cat word'",
        "sh -c 'cd . && cat tools/word'",
        "echo yes",
    ],
)
def test_relative_paths_are_still_found_from_the_working_folder(line, tmp_path, monkeypatch):
    (tmp_path / "my project/tools").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "my project")
    files = {"vote": "#!/bin/sh\necho yes", "judge.py": "print('yes')", "tools/word": "yes", "word": "no"}
    for name, text in (files | {"yes": ""}).items():
        Path(name).write_text(text)
    Path("vote").chmod(0o755)
    assert ask(f"command/{line}", None).message.text == "yes"


def test_a_login_that_a_blinded_agent_refreshes_gets_back_to_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path))
    (tmp_path / "auth.json").write_text('{"refresh": "old"}')
    (tmp_path / "pi").write_text("#!/bin/sh\ncd $PI_CODING_AGENT_DIR; sed -i s/old/new/ auth.json; pwd")
    (tmp_path / "pi").chmod(0o755)
    fork = Path(ask(f"command/{tmp_path}/pi -p", None).message.text)
    assert (tmp_path / "auth.json").read_text() == '{"refresh": "new"}' and not fork.exists()
