"""A case file: a template from which each seed draws one variant."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any

from jinja2 import TemplateError
from pydantic import ConfigDict, Field

from explore_micro.cases.matching import as_printed, spelt, stands_in
from explore_micro.cases.rendering import CompiledStrings, Draw, Printed, Redraw, Renderer, strings_in
from explore_micro.cases.sandbox import Allowance, Dice, allowance
from explore_micro.cases.schema import Case, Fact, Header, World
from explore_micro.cases.strings import is_templated
from explore_micro.io.files import MAX_YAML_BYTES, parse_yaml, read_bytes, validated
from explore_micro.records.base import digest
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import SourceInfo

MAX_DRAWS = 100
_SHOWN_TO_AGENTS = ("task", "world")
_USUAL_NOW = World.model_fields["now"].default


class Outline(Header):
    """What can be checked before a seed is drawn."""

    model_config = ConfigDict(extra="ignore")

    params: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], Draw] = Field(
        {}, description="What each seed draws, in order."
    )
    require: tuple[str, ...] = Field((), description="Conditions that a draw must meet.")


class Template:
    def __init__(self, document: Mapping[str, Any], origin: object) -> None:
        self.document, self.origin = document, origin
        self._outline = outline = validated(Outline, document, origin)
        self._body = {key: value for key, value in document.items() if key not in Outline.model_fields}
        if "seed" in self._body:
            raise InputError(f"{origin}: seed: unknown key; remove it, and pass --seed instead")
        expect = self._body.get("expect")
        self._expect: dict[str, Any] = expect if isinstance(expect, dict) else {}
        world = self._body.get("world")
        self._now = world.get("now", _USUAL_NOW) if isinstance(world, dict) else _USUAL_NOW
        self._header = outline.model_dump(include=set(Header.model_fields))
        self._strings = CompiledStrings()
        self.draw = lru_cache(maxsize=2)(self._draw)
        """Both arms of a pair get the one rendering."""
        self.info = SourceInfo(
            **outline.model_dump(include={"id", "family", "title", "tier", "twin_of"}),
            needs_judge="rubric" in self._expect,
            hash=digest(document),
        )

    def _draw(self, seed: int) -> Case:
        return self.draw_with_params(seed)[0]

    def draw_with_params(self, seed: int) -> tuple[Case, dict[str, Any]]:
        for attempt in range(MAX_DRAWS):
            token = allowance.set(Allowance())
            try:
                return self._attempt(seed, attempt)
            except Redraw as error:
                reason = error
            except TemplateError as error:
                raise InputError(f"{self.origin}: {error}") from None
            finally:
                allowance.reset(token)
        raise InputError(f"{self.origin}: no usable variant in {MAX_DRAWS} draws: {reason}")

    def _attempt(self, seed: int, attempt: int) -> tuple[Case, dict[str, Any]]:
        draw = f"{self.info.id}:{seed}:{attempt}"
        renderer = Renderer(self._strings, self.origin, draw)
        clock = {} if is_templated(self._now) else {"now": self._fixed_moment}
        params = renderer.params(self._outline.params, clock, "params")
        if not clock:
            # A renderer of its own, so that the other strings draw as they would without it.
            apart = Renderer(self._strings, self.origin, f"{draw}:now")
            from_params = "rand" not in self.names_in(self._now)
            clock = {"now": self._moment(apart.render(self._now, params, "world.now"))} if from_params else {}
        variables = clock | params
        for index, condition in enumerate(self._outline.require):
            if not renderer.holds(condition, variables, f"require.{index}"):
                raise Redraw(f"require.{index} does not hold; loosen it, or change the params")
        body, shown = {}, []
        for key, value in self._body.items():
            renderer.printed.clear()
            if key == "task" and isinstance(value, list) and value:
                value = Dice(f"{draw}:task").choice(value)
            body[key] = renderer.render(value, variables, str(key))
            shown += renderer.printed if key in _SHOWN_TO_AGENTS else []
        case = validated(Case, {**self._header, **body, "seed": seed}, self.origin)
        self._check_collisions(case, shown)
        return case, params

    @cached_property
    def _fixed_moment(self) -> str:
        return self._moment(self._now)

    def _moment(self, written: Any) -> str:
        return f"{validated(World, {'now': written}, f'{self.origin}: world').now:%Y-%m-%dT%H:%M:%SZ}"

    def _check_collisions(self, case: Case, shown: list[Printed]) -> None:
        """A drawn answer or decoy may stand only where the template put it on purpose."""
        answer, decoys = case.expect.answer or (), case.expect.decoys
        for decoy in decoys:
            if any(isinstance(form, str) and stands_in(decoy, form) for form in answer):
                raise Redraw(f"expect.decoys: {spelt(decoy)!r} is also the answer; make them differ")
        drawn = [answer] if self.names_in(self._expect.get("answer")) else []
        written = self._expect.get("decoys", ())
        fixed = set(strings_in(written)) | _numbers(written) if decoys else set()
        drawn += [decoy for decoy in decoys if spelt(decoy) not in fixed]
        if not drawn:
            return
        # Only an answer's main form counts: its alternatives are often plain words.
        forms: Fact = as_printed([fact[0] for fact in drawn])
        sizes = " ".join(str(len(file.text.encode())) for file in case.world.files.values())
        for printed in (*shown, Printed("a file's size", sizes)):
            if stands_in(forms, str(printed.value)) and stands_in(forms, text := self._other_text(printed)):
                found = next(form for form in forms if stands_in([form], text))
                raise Redraw(
                    f"the answer or decoy {spelt([found])!r} also stands in {printed.place}; "
                    "draw it from a wider range, or print it there from the same param"
                )

    def _other_text(self, printed: Printed) -> str:
        if printed.string is None or printed.variables is None:
            return str(printed.value)
        return printed.string.render_without(self._answer_names, printed.variables, printed.key)

    @cached_property
    def _answer_names(self) -> frozenset[str]:
        """The params behind the answer and the decoys, and all that are made from those."""
        uses = {name: self.names_in(self.document["params"][name]) for name in self._outline.params}
        names = self.names_in([self._expect.get("answer"), self._expect.get("decoys")]) & uses.keys()
        for name in reversed(uses):
            names |= uses[name] & uses.keys() if name in names else set()
        for name, used in uses.items():
            names |= {name} if used & names else set()
        return frozenset(names | {"item"})

    def names_in(self, value: Any) -> set[str]:
        return {
            name for text in strings_in(value) if is_templated(text) for name in self._strings[text].names
        }


def _numbers(written: Any) -> set[str]:
    return {str(decoy) for decoy in written if isinstance(decoy, int | float)}


def load_case(path: str | Path, seed: int = 0) -> Case:
    """One variant of the case in this file."""
    return _template_of(read_bytes(Path(path), MAX_YAML_BYTES), Path(path)).draw(seed)


@lru_cache(maxsize=64)
def _template_of(content: bytes, path: Path) -> Template:
    """Compiling costs ten draws. The file's bytes are the key, so an edit is never missed."""
    return Template(parse_yaml(content, path), path)
