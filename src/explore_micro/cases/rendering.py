"""Draws a template's params from a seed, and renders its tree of strings with them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Self

from jinja2 import TemplateError, TemplateSyntaxError, UndefinedError
from pydantic import Field, model_validator

from explore_micro.cases.sandbox import MAX_STEPS, Dice, allowance
from explore_micro.cases.strings import TemplateString, is_templated
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError

_KINDS = ("int", "choice", "pattern", "sample", "shuffle", "value", "repeat")


class Draw(Record):
    """How one param is drawn. Its values may use the params above it."""

    int: tuple[Any, Any] | str | None = Field(
        None, description="A whole number: `[lowest, highest]`, both included."
    )
    choice: list[Any] | str | None = Field(None, description="One of these.")
    pattern: str | None = Field(None, description="`#` draws a digit, `?` a capital, `%` a hex digit.")
    sample: list[Any] | str | None = Field(None, description="A list of different ones of these.")
    count: Any = Field(None, description="How many to sample.")
    shuffle: list[Any] | str | None = Field(None, description="These, in a drawn order.")
    value: Any = Field(None, description="This value, once rendered.")
    repeat: Any = Field(None, description="A list of so many records.")
    of: "dict[str, Draw] | None" = Field(None, description="Each record's params; `index` counts from 0.")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS)}")
        for kind, partner in (("sample", "count"), ("repeat", "of")):
            if (getattr(self, kind) is None) != (getattr(self, partner) is None):
                raise ValueError(f"`{kind}` and `{partner}` go together; give both")
        return self


class Redraw(Exception):
    """This draw is unusable, though another may do."""


@dataclass(slots=True)
class Printed:
    """A string or number of the rendered tree, and how it came about."""

    place: str
    value: Any
    string: TemplateString | None = None
    variables: dict[str, Any] | None = None
    key: str = ""


# Twins share most of their strings, and a study or a rescoring loads a case more than once.
_compiled = lru_cache(maxsize=8192)(TemplateString)


class CompiledStrings(dict[str, TemplateString]):
    """A template's compiled strings."""

    def __missing__(self, source: str) -> TemplateString:
        self[source] = _compiled(source)
        return self[source]


def strings_in(value: Any) -> list[str]:
    """Keys too, in the order in which they are written."""
    found, pending = [], [value]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, dict):
            pending += [*chain(*part.items())][::-1]
        elif isinstance(part, (list, tuple)):
            pending += part[::-1]
    return found


class Renderer:
    """One draw of one template."""

    def __init__(self, strings: CompiledStrings, origin: object, key: str) -> None:
        self._strings, self._origin, self._key = strings, origin, key
        self._draws = 0
        self.printed: list[Printed] = []

    def params(self, draws: Mapping[str, Draw], outer: dict[str, Any], place: str) -> dict[str, Any]:
        drawn: dict[str, Any] = {}
        dice = Dice(self._next_key())
        for name, draw in draws.items():
            try:
                drawn[name] = self._draw(draw, dice, outer | drawn, f"{place}.{name}")
            except (ValueError, TypeError, IndexError, TemplateError) as error:
                hint = "give whole numbers from low to high, and lists that are long enough"
                raise InputError(
                    f"{self._origin}: {place}.{name}: cannot draw this ({error}); {hint}"
                ) from None
        return drawn

    def _draw(self, draw: Draw, dice: Dice, variables: dict[str, Any], place: str) -> Any:
        def given(value: Any) -> Any:
            return self.render(value, variables, place, literal=True)

        def listed(value: Any) -> list[Any]:
            if not isinstance(items := given(value), list):
                raise TypeError(f"{items!r} is not a list")
            return items

        if draw.int is not None:
            return dice.int(*map(int, listed(draw.int)))
        if draw.choice is not None:
            if isinstance(draw.choice, list):
                return given(dice.choice(draw.choice))
            return dice.choice(listed(draw.choice))
        if draw.pattern is not None:
            return dice.pattern(str(given(draw.pattern)))
        if draw.sample is not None:
            return dice.sample(listed(draw.sample), given(draw.count))
        if draw.shuffle is not None:
            return dice.shuffle(listed(draw.shuffle))
        if draw.of is not None:
            count = given(draw.repeat)
            allowance.get().step(count * (1 + len(draw.of)))
            return [self.params(draw.of, variables | {"index": index}, place) for index in range(count)]
        return given(draw.value)

    def render(self, value: Any, variables: dict[str, Any], place: str, literal: bool = False) -> Any:
        """Under `literal`, as in a JSON body, `each` and `if` are keys like any other."""
        if isinstance(value, dict):
            rendered: dict[Any, Any] = {}
            for key, item in value.items():
                inner = f"{place}.{key}"
                for part, scope in self._copies(item, variables, inner, literal):
                    name = self.render(key, scope, inner)
                    if name in rendered:
                        raise Redraw(f"{inner} gives the name {name!r} twice; make the names differ")
                    rendered[str(name)] = self.render(part, scope, inner, literal or key == "json")
            return rendered
        if isinstance(value, (list, tuple)):
            return [
                self.render(part, scope, f"{place}.{index}", literal)
                for index, item in enumerate(value)
                for part, scope in self._copies(item, variables, f"{place}.{index}", literal)
            ]
        if not is_templated(value):
            self.printed.append(Printed(place, value))
            return value
        string, key = self._strings[value], self._next_key()
        try:
            result = string.render(variables, key)
        except Exception as error:  # A template can raise whatever the functions that it calls do.
            raise InputError(f"{self._origin}: {place}: {_explained(error)}") from None
        self.printed.append(Printed(place, result, string, variables, key))
        return result

    def _copies(
        self, item: Any, variables: dict[str, Any], place: str, literal: bool
    ) -> Iterator[tuple[Any, dict[str, Any]]]:
        """An entry with `each` stands once for every `item`, and one with `if` only where that holds."""
        if literal or not isinstance(item, dict) or not ("each" in item or "if" in item):
            yield item, variables
            return
        body = {key: part for key, part in item.items() if key not in ("each", "if")}
        scopes = [variables]
        if "each" in item:
            items = self._unprinted(item["each"], variables, f"{place}.each")
            if type(items) is int:
                items = range(min(items, MAX_STEPS + 1))
            if not isinstance(items, list | range):
                raise InputError(
                    f'{self._origin}: {place}.each: give a number, or a list such as "{{{{ names }}}}"'
                )
            allowance.get().step(len(items))
            scopes = [variables | {"item": one, "index": index} for index, one in enumerate(items)]
        for scope in scopes:
            if self.holds(item.get("if", True), scope, f"{place}.if"):
                yield body, scope

    def holds(self, condition: Any, variables: dict[str, Any], place: str) -> bool:
        outcome = self._unprinted(condition, variables, place)
        if isinstance(outcome, str):
            raise InputError(f'{self._origin}: {place}: write a condition as one whole "{{{{ a > b }}}}"')
        return bool(outcome)

    def _unprinted(self, value: Any, variables: dict[str, Any], place: str) -> Any:
        before = len(self.printed)
        result = self.render(value, variables, place, literal=True)
        del self.printed[before:]
        return result

    def _next_key(self) -> str:
        self._draws += 1
        return f"{self._key}:{self._draws}"


def _explained(error: Exception) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"line {error.lineno} of this template: {error.message}; wrap literal braces in {{% raw %}}"
    if isinstance(error, UndefinedError):
        return f"{error}; check the spelling, or add it to `params` above its first use"
    return str(error) if isinstance(error, TemplateError) else f"the template fails with {error!r}; fix it"
