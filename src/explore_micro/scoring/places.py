"""Where in a world a text stands."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from explore_micro.cases.matching import spelt, stands_in
from explore_micro.cases.rendering import strings_in
from explore_micro.cases.schema import Fact, Regex, World
from explore_micro.io.text import one_line


class Place(NamedTuple):
    kind: str
    """The key of `world` that holds it."""
    name: str
    """As a person would say it. A file's is its path."""
    text: str


def places(world: World) -> Iterator[Place]:
    for path, file in world.files.items():
        yield Place("files", path, file.text)
    for name, command in world.commands.items():
        for rule in command.rules:
            call = " ".join([name, *(rule.call or rule.args)[:1]]).strip()
            yield Place("commands", f"the output of `{call}`", _text_of(rule.model_dump(mode="json")))
        yield Place(
            "commands", f"the help of `{name}`", _text_of(command.model_dump(mode="json", exclude={"rules"}))
        )
    for name, host in world.http.items():
        for route in host.routes:
            bodies = json.dumps(route.json_body), json.dumps(route.json_body, indent=1).replace(",\n", "\n")
            text = _text_of([route.model_dump(mode="json"), *bodies])
            yield Place("http", f"the response to {route.method} {name}{route.path}", text)
    for row in world.queue:
        yield Place("queue", f"queue row {row.id}", _text_of(row.model_dump()))
    yield Place("names", "the names of the files", "\n".join(world.files))
    for key, part in world.model_dump(mode="json", exclude={"files", "commands", "http", "queue"}).items():
        yield Place(key, f"the machine's {key}", _text_of(part))


def described(fact: Fact, world: World) -> str:
    """For people: its words, and the file, command or route that holds them."""
    for place in places(world):
        for form in fact:
            if stands_in([form], place.text):
                found = re.search(form.regex, place.text, re.MULTILINE) if isinstance(form, Regex) else None
                return f'"{one_line(found[0] if found else spelt([form]), 50)}" in {place.name}'
    return f'"{one_line(spelt(fact), 50)}"'


def _text_of(data: object) -> str:
    return "\n".join(strings_in(data))
