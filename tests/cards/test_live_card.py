import json
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from explore_micro.cards.installation import Installation
from explore_micro.records.errors import InputError
from explore_micro.runs.intervention import Intervention, load_intervention
from tests.support.cases import invoke, invoke_json
from tests.support.experiments import choosy_card
from tests.support.provider import Provider, in_turn
from tests.support.seats import agent_path

AWKWARD = 'Say "it" \'\'\' `${process.exit(1)}` \\n \\1 \u2028 é 🙂 */ "INSTALLED_CARD"\n$(exit 2) end'
CARD = Intervention(
    format=1,
    name="mine",
    card={"text": AWKWARD, "trigger": ["API", "log", "queue row", "c++", "Größe", "wiki"]},
)
FIRES = {
    "Ask the api.": True,
    "LOGS!": True,
    "app_log": True,
    "the queue\nrow": True,
    "in C++ too": True,
    "查看API文档": True,
    "GRÖßE": True,
    "🙂log": True,
    "a catalog of rapid logins": False,
    "logística": False,
    "log2": False,
    "ccc": False,
    "W\u0130K\u0130": False,
    "log\u017f": False,
    "": False,
}
DAMAGED = [
    b"",
    b"{",
    b"true",
    b"null",
    b'{"on": "true"}',
    b'{"on": 1}',
    b'{"on": true, "format": 2}',
    b"\xff",
]
SETTINGS = Path(".claude/settings.local.json")
SWITCH = Path(".explore-micro/card.json")


@pytest.fixture(autouse=True)
def live(tmp_path, monkeypatch):
    (tmp_path / "my 'project'").mkdir()
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "my 'project'")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "PI_CODING_AGENT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Installation(None, user=False)


def hook(prompt, settings=SETTINGS, sent=None, **env):
    """What the hook attaches, when it is run as Claude Code runs it."""
    command = json.loads(settings.read_text())["hooks"]["UserPromptSubmit"][-1]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt}, ensure_ascii=False)
    env = {"CLAUDE_PROJECT_DIR": str(Path.cwd()), "LC_ALL": "C", **env}
    done = subprocess.run(command, shell=True, input=sent or event.encode(), capture_output=True, env=env)
    assert done.returncode == 0
    if not done.stdout:
        return None
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "UserPromptSubmit"
    return output["additionalContext"]


def test_the_switch_also_rules_with_card_wherever_the_program_is_started(monkeypatch):
    Path("app").mkdir()
    Path("app/agent.py").write_text("from explore_micro import with_card\nask = lambda text: with_card(text)")
    ask, project = runpy.run_path(str(Path("app/agent.py").resolve()))["ask"], str(Path.cwd())
    carded = ask("Read the logs")
    assert carded != "Read the logs" and invoke_json("card")["on"]
    assert "The card is off" in invoke("card", "off").stdout
    monkeypatch.chdir("/")
    assert ask("Read the logs") == "Read the logs"
    invoke("card", "on", "--dir", project)
    assert ask("Read the logs") == carded


def test_the_hook_is_off_until_it_is_switched_on():
    choosy_card()
    for position in ("on", "off"):
        assert "No card is installed" in invoke("card", position, exit_code=2).stderr
    assert invoke_json("card", "install", "claude")["on"] is False
    assert hook("Read the logs") is None
    assert json.loads(invoke("card", "--json", "on").stdout)["on"] is True
    assert hook("Read the logs") == load_intervention("explore-card").card.text.strip()
    assert hook("Good morning") is None
    assert "The card is on" in invoke("card").stdout
    invoke("card", "off")
    assert hook("Read the logs") is None


def test_the_hook_fires_as_a_run_does_and_its_card_stays_text(live):
    live.install(["claude"], CARD)
    live.switch(on=True)
    assert {message: CARD.card.fires_on(message) for message in FIRES} == FIRES
    assert [hook(message) for message in FIRES] == [AWKWARD if fires else None for fires in FIRES.values()]


def test_the_end_of_a_background_task_is_no_message_of_the_users():
    choosy_card()
    invoke("card", "install", "claude")
    invoke("card", "on")
    notice = "<task-notification>\n<result>Read the logs</result>\n</task-notification>"
    assert hook(notice) is None
    assert hook(f"{notice}\nRead the logs")


def test_the_hook_never_blocks_a_message(live):
    live.install(["claude"], CARD)
    for state in DAMAGED:
        SWITCH.write_bytes(state)
        assert (hook("log"), live.status().on) == (None, False)
    SWITCH.unlink()
    assert hook("log") is None
    live.switch(on=True)
    assert [hook("log", sent=sent) for sent in (b"\xff", b"[]", b'{"prompt": 3}')] == [None] * 3
    shutil.rmtree(".claude/hooks")
    assert hook("log") is None


def test_settings_keep_their_content_their_mode_and_their_link(live):
    theirs = {
        "env": {"A": "é"},
        "hooks": {"UserPromptSubmit": [{"hooks": [{"command": "date"}]}], "Stop": []},
    }
    real = Path("dotfile.json")
    real.write_text(json.dumps(theirs), encoding="utf-8-sig")
    real.chmod(0o600)
    SETTINGS.parent.mkdir()
    SETTINGS.symlink_to(real.resolve())
    live.install(["claude", "pi"], CARD)
    live.install(["claude"], CARD)
    assert len(json.loads(real.read_text())["hooks"]["UserPromptSubmit"]) == 2
    live.remove(["claude", "pi"])
    assert (json.loads(real.read_text()), real.stat().st_mode & 0o777) == (theirs, 0o600)
    assert {path for path in Path().rglob("*") if path.is_file()} == {real, SETTINGS}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (SETTINGS, '{"a": 1,}'),
        (SETTINGS, "[]"),
        (SETTINGS, '{"hooks": {"UserPromptSubmit": "date"}}'),
        (Path(".claude/hooks/explore-micro-card.py"), "print('mine')"),
    ],
)
def test_a_file_that_cannot_be_merged_stops_the_whole_install(live, file, text):
    file.parent.mkdir(parents=True)
    file.write_text(text)
    with pytest.raises(InputError, match=file.name):
        live.install(["pi", "claude"], CARD)
    assert {path: path.read_text() for path in Path().rglob("*") if path.is_file()} == {file: text}


def test_only_a_card_that_fits_is_installed(live):
    with pytest.raises(InputError, match="has no `card`"):
        live.install(["pi"], load_intervention("evidence-receipt"))
    with pytest.raises(InputError, match="10,000"):
        live.install(["claude"], Intervention(format=1, name="long", card="x" * 10_001))


def test_another_card_starts_off_and_the_same_one_keeps_its_switch(live):
    live.install(["pi"], CARD)
    live.switch(on=True)
    live.install(["pi"], CARD)
    assert live.status().on
    live.install(["pi"], load_intervention("placebo"))
    assert not live.status().on


def test_a_copy_of_a_home_has_its_own_switch(tmp_path):
    Installation(None, user=True).install(["claude"], CARD)
    copy = shutil.copytree(Path.home(), tmp_path / "copy")
    invoke("card", "on", "--user", "--dir", copy)
    attached = [hook("log", home / ".claude/settings.json", HOME=str(home)) for home in (Path.home(), copy)]
    assert attached == [None, AWKWARD]


def pi_hears(*messages):
    """Whether the card came with each message, in one session of the real pi."""
    env = {"PATH": agent_path("pi"), "HOME": str(Path.home()), "PI_OFFLINE": "1", "PI_TELEMETRY": "0"}
    with Provider(in_turn("ok")) as server:
        local = {
            "baseUrl": server.url,
            "api": "anthropic-messages",
            "apiKey": "none",
            "models": [{"id": "m"}],
        }
        (Path.home() / ".pi/agent").mkdir(parents=True, exist_ok=True)
        (Path.home() / ".pi/agent/models.json").write_text(json.dumps({"providers": {"local": local}}))
        command = ["pi", "--provider", "local", "--model", "m", "--no-session", "--no-tools", "-p", *messages]
        done = subprocess.run(
            command,
            env=env | {"PI_SKIP_VERSION_CHECK": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert (done.returncode, done.stdout.strip(), len(server.requests)) == (0, "ok", len(messages)), (
        done.stderr
    )
    cards = [request.prompt.count(AWKWARD) for request in server.requests]
    return [now > before for before, now in zip([0, *cards], cards, strict=False)]


@pytest.mark.download
def test_pi_fires_as_a_run_does_and_its_card_stays_text(live):
    live.install(["pi"], CARD)
    assert pi_hears("log") == [False]
    live.switch(on=True)
    messages = list(filter(None, FIRES))
    assert dict(zip(messages, pi_hears(*messages), strict=True)) == {each: FIRES[each] for each in messages}


@pytest.mark.download
def test_pi_finds_a_users_card_and_takes_a_damaged_switch_as_off():
    installation = Installation(None, user=True)
    installation.install(["pi"], CARD)
    installation.switch(on=True)
    assert pi_hears("log") == [True]
    (Path.home() / SWITCH).write_text('{"on": tr')
    assert pi_hears("log") == [False]
