"""Reads the files that users write, and says what is wrong with them in their terms."""

import difflib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from explore_micro.io.text import one_line
from explore_micro.records.errors import InputError

MAX_YAML_BYTES = 2_000_000
MAX_YAML_DEPTH = 40
MAX_YAML_NODES = 200_000
"""With every alias expanded."""

Parsed = TypeVar("Parsed", bound=BaseModel)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    if len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes; split or shorten it")
    return content


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A write that fails, as on a full disk, names this file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, error.filename or str(path)) from None


def write_atomically(path: Path, text: str) -> None:
    """A reader, or a crash, sees the old text or the new, never a part. Links and modes are kept."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path), tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)


def write_new(path: Path, text: str) -> None:
    """Fails where the file exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path), path.open("x", encoding="utf-8") as file:
        file.write(text)


class _Loader(yaml.CSafeLoader):
    """Takes a plain value for a number or a truth value only where nothing typed is lost.

    YAML 1.1 would turn `no` into false, `007` into 7, `10:30` into 630 and `1.10` into 1.1.
    """

    def construct_as_typed(self, node: yaml.ScalarNode) -> Any:
        typed = node.value
        if node.tag.endswith(":bool"):
            return {"true": True, "false": False}.get(typed.lower(), typed)
        for kind in (int, float):
            try:
                if str(kind(typed)) == typed:
                    return kind(typed)
            except ValueError:
                continue
        return typed

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="put quotes around {{ ... }}", problem_mark=key.start_mark)
            if key.value in seen:
                problem = f"the key {key.value!r} stands twice; keep one"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_as_typed)


def _check_size(content: bytes | str) -> None:
    """Walks the events, since building a deep or self-multiplying document is the harm."""
    nodes = 0
    sizes: dict[str | None, int] = {}
    unfinished: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, Loader=_Loader):
        if isinstance(event, yaml.AliasEvent):
            inside_itself = any(anchor == event.anchor for anchor, _ in unfinished)
            nodes += MAX_YAML_NODES + 1 if inside_itself else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 50
            nodes += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, nodes))
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unfinished.pop()
            sizes[anchor] = nodes - before
        if len(unfinished) > MAX_YAML_DEPTH:
            raise yaml.YAMLError(f"it nests deeper than the limit of {MAX_YAML_DEPTH} levels; flatten it")
        if nodes > MAX_YAML_NODES:
            raise yaml.YAMLError(
                f"with its aliases it passes the limit of {MAX_YAML_NODES:,} values; shorten it"
            )


def _hint(content: bytes | str, error: yaml.MarkedYAMLError) -> str:
    text = content if isinstance(content, str) else content.decode("utf-8-sig", "replace")
    if text.lstrip().startswith("```"):
        return " Take out the ``` lines around it."
    if re.search(r"^(?:[ \w-]*:| *)\xa0", text, re.MULTILINE):
        return " It holds no-break spaces, as text from a web page does; type plain ones."
    if error.context or "mapping values" in str(error.problem):
        return " Indent with spaces, and put quotes around text that holds `: ` or starts with a symbol."
    return ""


def parse_yaml(content: bytes | str, origin: object) -> dict[str, Any]:
    try:
        _check_size(content)
        document = yaml.load(content, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{origin}{line}: {error.problem}.{_hint(content, error)}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"{origin}: {error.reason} at byte {error.position}; save it as UTF-8 text"
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{origin}: {error}") from None
    if not isinstance(document, dict):
        raise InputError(f"{origin} holds no YAML keys; it should start with `format: 1`")
    return document


def read_yaml(path: Path) -> dict[str, Any]:
    return parse_yaml(read_bytes(path, MAX_YAML_BYTES), path)


def validated(model: type[Parsed], data: Any, origin: object) -> Parsed:
    """An error names the file, the key and the remedy."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error, origin, set(_keys(model.model_json_schema())))) from None


def explain(error: ValidationError, origin: object, known_keys: set[str]) -> str:
    lines: dict[str, str] = {}
    for detail in error.errors():
        # Pydantic also puts the names of a union's members and of validators into the location.
        steps = [str(step) for step in detail["loc"] if not _is_type_name(step)]
        key = ".".join(steps)
        lines.setdefault(key, f"{origin}: {key + ': ' if key else ''}{_remedy(detail, known_keys)}")
    return "\n".join(list(lines.values())[:8])


def _is_type_name(step: int | str) -> bool:
    return isinstance(step, str) and (step.endswith("]") or step in ("str", "bool", "callable", "Regex"))


def _remedy(detail: ErrorDetails, known_keys: set[str]) -> str:
    if detail["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        key = str(detail["loc"][-1])
        close = difflib.get_close_matches(key.lower(), known_keys - {key}, n=1)
        return f"unknown key; did you mean `{close[0]}`?" if close else "unknown key; remove or move it"
    if detail["type"] == "missing":
        return "this key is missing; add it"
    if detail["type"] == "value_error":
        return detail["msg"].removeprefix("Value error, ")
    if detail["loc"] == ("format",):
        newer = isinstance(detail["input"], int) and detail["input"] > 1
        return "it is newer than 1; upgrade explore-micro" if newer else "write `format: 1`, without quotes"
    if detail["input"] is None:
        return "this key has no value; give it one, or remove it"
    wanted = detail["msg"].replace("valid tuple", "list").replace("valid dictionary", "mapping")
    return f"{wanted.split(' or instance of')[0]}, not {one_line(repr(detail['input']), 60)}"


def _keys(schema: Any) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())
