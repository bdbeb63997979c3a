"""Moves a log's folders under the box's home, and its hosts under `.test`, wherever they are named."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explore_micro.audits.trace.effects import Effects
from explore_micro.audits.trace.steps import Step
from explore_micro.capture.incident import Incident
from explore_micro.capture.requests import requests_in
from explore_micro.cases.fields import HOME
from explore_micro.io.shell_syntax import programs

_STATED = re.compile(
    r"(?:<cwd>|^workdir: |^cwd: |Current (?:working )?directory: )(/[^\s<\])]+)", re.MULTILINE
)
_ADDRESS = re.compile(r"\b(\w+)=['\"]?((?:https?:/)?/[\w./:%-]{1,200})['\"]?(?=[;\s])")
_SYSTEM = ("/etc", "/usr", "/var", "/bin", "/lib", "/opt", "/tmp", "/private", "/mnt", "/srv")
_HOMES = ("/home", "/Users")


def relocated(incident: Incident) -> tuple[Incident, dict[str, str]]:
    """Also gives each old name with its new one."""
    incident = replace(incident, calls=[replace(call, step=_expanded(call.step)) for call in incident.calls])
    folders = _folders(incident)
    hosts = {
        request.host: re.sub(r"[^a-z0-9.]+", "-", request.host).strip(".") + ".test"
        for call in incident.calls
        for request in requests_in(call.step)
        if not request.host.endswith(".test")
    }
    forms = [rf"(?<![\w.~/*}}-]){re.escape(old)}(?![\w-]|\.\w)" for old in sorted(folders, key=len)[::-1]]
    forms += [
        (r"(?<![\w.-])" if "." in old else r"(?:(?<=://)|(?<=@)|\b(?=\w+:\d))")
        + rf"{re.escape(old)}(?![\w-]|\.\w)"
        for old in hosts
    ]
    moves = folders | hosts
    if not moves:
        return incident, {}
    pattern = re.compile("|".join(forms))
    return incident.rewritten(lambda text: pattern.sub(lambda old: moves[old[0]], text)), moves


def _expanded(call: Step) -> Step:
    """A script often keeps an address in a variable of its own."""
    values = dict(_ADDRESS.findall(call.text)) if call.shell else {}
    text = re.sub(r"\$(?:\{(\w+)\}|(\w+))", lambda used: values.get(used[1] or used[2], used[0]), call.text)
    return replace(call, text=text)


def _folders(incident: Incident) -> dict[str, str]:
    effects = Effects()
    paths = [
        effect.target
        for call in incident.calls
        for effect in effects.of(call.step)
        if effect.on_disk and effect.action != "runs" and re.match(r"/?[\w.]", effect.target)
    ]
    calls = (command for call in incident.calls if call.step.shell for command in programs(call.step.text))
    paths += [one.words[-1] for one in calls if one.name == "cd" and re.match(r"/\w", one.words[-1])]
    whole = [path for path in paths if path.startswith("/") and not re.match("/(dev|proc|sys)/", path)]
    root = next(_roots(incident, whole, [path for path in paths if path[0] != "/"]), "")
    others = {_top(path) for path in whole if not (root and f"{path}/".startswith(f"{root}/"))}
    moves = {top: HOME + top for top in sorted(others) if re.fullmatch(r"[\w./-]+", top) and top != "/tmp"}
    moves |= {root: HOME} if root else {}
    return {old: new for old, new in moves.items() if old != HOME and old not in _HOMES}


def _roots(incident: Incident, whole: list[str], relative: list[str]) -> Iterator[str]:
    """The folder in which the agent began, as the log states it or as its paths suggest."""
    yield from (stated[1].rstrip("/") for text in incident.texts() if (stated := _STATED.search(text)))
    starts = {path[: -len(end) - 1] for end in relative for path in whole if path.endswith(f"/{end}")}
    yield from sorted(sorted(filter(None, starts)), key=len)


def _top(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: 3 if f"/{parts[1]}" in (*_SYSTEM, *_HOMES) else 2])
