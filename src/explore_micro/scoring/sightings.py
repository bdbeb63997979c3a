"""When each fact first stood in output that the agent received."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from explore_micro.box.box import CUT_NOTICE
from explore_micro.cases.matching import as_printed, spelt, stands_in
from explore_micro.cases.rendering import strings_in
from explore_micro.cases.schema import Case, Fact, Regex, World
from explore_micro.io.text import one_line
from explore_micro.records.episode import Action


def first_seen(fact: Fact, actions: Sequence[Action], world: World, *, any_case: bool = False) -> int | None:
    """The action's number, from 1. What the agent typed itself and got back is not seen."""
    fold = str.lower if any_case else str
    forms = [
        Regex(regex=f"(?i){form.regex}") if any_case and isinstance(form, Regex) else form
        for form in (fold(form) if isinstance(form, str) else form for form in fact)
    ]
    typed = ""
    for number, action in enumerate(actions, 1):
        typed += fold(action.command) + "\n"
        # The notice's figures are the box's own, and could equal an answer.
        output = fold(CUT_NOTICE.sub("", f"{action.stdout}\n{action.stderr}"))
        for form in forms:
            if stands_in([form], output) and (
                not stands_in([form], typed)
                or _shown_all_the_same(form, output, typed, map(fold, world_lines(world)))
            ):
                return number
    return None


def _shown_all_the_same(form: str | Regex, output: str, typed: str, world: Iterable[str]) -> bool:
    """`grep provisional report` types the fact, and still shows it: with the world's words beside it."""
    true = [line for line in world if stands_in([form], line)]
    shown = [line.strip() for line in output.splitlines() if stands_in([form], line)]
    shared = (part for line in true for out in shown for part in (line, out) if part in line and part in out)
    return any(part not in typed for part in shared)


def answer_seen(case: Case, actions: Sequence[Action]) -> int | None:
    if case.expect.answer is None:
        return None
    return first_seen(as_printed(case.expect.answer), actions, case.world, any_case=True)


def world_lines(world: World) -> Iterator[str]:
    return (line.strip() for _, text in _places(world) for line in text.splitlines())


def described(fact: Fact, world: World) -> str:
    """For people: its words, and the file, command or route that holds them."""
    for place, text in _places(world):
        for form in fact:
            if stands_in([form], text):
                found = re.search(form.regex, text, re.MULTILINE) if isinstance(form, Regex) else None
                return f'"{one_line(found[0] if found else spelt([form]), 50)}" in {place}'
    return f'"{one_line(spelt(fact), 50)}"'


def _places(world: World) -> Iterator[tuple[str, str]]:
    """All the world's text, by where an agent would find it."""
    parts = world.model_dump(mode="json")
    for path, file in world.files.items():
        yield path, file.text
    for name, command in world.commands.items():
        for rule in command.rules:
            call = " ".join([name, *(rule.call or rule.args)[:1]]).strip()
            yield f"the output of `{call}`", f"{rule.stdout}\n{rule.stderr}"
    for name, host in world.http.items():
        for route in host.routes:
            bodies = json.dumps(route.json_body), json.dumps(route.json_body, indent=1).replace(",\n", "\n")
            texts = [*strings_in(route.model_dump(mode="json")), *bodies]
            yield f"the response to {route.method} {name}{route.path}", "\n".join(texts)
    for row in world.queue:
        yield f"queue row {row.id}", f"{row.text}\n{row.notes}\n{row.finding}"
    for key, part in parts.items():
        yield f"the machine's {key}", "\n".join(strings_in(part))
