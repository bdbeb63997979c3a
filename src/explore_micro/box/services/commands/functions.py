"""Pure functions for a fake command's templates: on mappings, texts and documents."""

import difflib
import glob
import hashlib
import json
import math
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Any

import yaml

from explore_micro.box.services.records import select
from explore_micro.box.services.rules import fits
from explore_micro.cases.fields import covers
from explore_micro.io.files import parse_yaml
from explore_micro.records.errors import InputError

_LONGEST_DIFF = 5_000
"""Lines. Past it, a text counts as replaced whole, since comparing is quadratic."""
_SECONDS = {"mo": 2_592_000, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}


def changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))


def overlay(
    base: Mapping[str, Any], source: Mapping[str, Any], keys: Iterable[str] | None = None
) -> dict[str, Any]:
    """`base`, with these keys as they are in `source`. One that it lacks, or that is none there, goes."""
    both = {**base, **{key: source.get(key) for key in (source if keys is None else keys)}}
    return {key: value for key, value in both.items() if value is not None}


def frozen(texts: Mapping[str, Any]) -> Mapping[str, str]:
    """Counts as one value against a template's limits, however many rows share it."""
    if not all(isinstance(text, str | int | float) for text in texts.values()):
        raise TypeError("give each file as text")
    return MappingProxyType({name: str(text) for name, text in texts.items()})


def under(names: Iterable[str], globs: Sequence[str]) -> list[str]:
    return [name for name in names if any(covers(glob, name) for glob in globs)]


def starting(rows: Iterable[Mapping[str, Any]], column: str, prefix: str) -> list[Mapping[str, Any]]:
    return [row for row in rows if str(row[column]).startswith(prefix)]


def terms(text: str) -> list[str]:
    """Split at the commas that stand outside brackets."""
    return [term for term in re.findall(r"(?:[^,(]|\([^()]*\))+", text) if term.strip()]


def search(patterns: Sequence[str], text: str, any_case: bool, fixed: bool) -> list[tuple[int, str]]:
    """The numbered lines that hold a pattern. Only `|`, `.`, `.*`, `[]`, `^` and `$` are special in one."""
    fold = str.lower if any_case else str
    globs = [f"*{glob.escape(pattern)}*" for pattern in patterns]
    if not fixed:
        marks = {
            ".*": "*",
            ".+": "?*",
            ".": "?",
            "\\.": ".",
            "\\(": "(",
            "\\)": ")",
            "\\b": "",
            "*^": "",
            "$*": "",
        }
        globs = [fill(f"*{one}*", marks) for pattern in patterns for one in re.split(r"\\?\|", pattern)]
    lines = enumerate(text.splitlines(), 1)
    return [(number, line) for number, line in lines if any(fits(fold(line), fold(one)) for one in globs)]


def digest(*parts: Any) -> str:
    return hashlib.sha1(
        json.dumps(parts, sort_keys=True, default=dict).encode(), usedforsecurity=False
    ).hexdigest()


def md5(text: str) -> str:
    return hashlib.md5(text.encode(errors="surrogateescape"), usedforsecurity=False).hexdigest()


def size(text: str) -> int:
    return len(text.encode(errors="surrogateescape"))


def seconds(earlier: str, later: str) -> int:
    start, end = (datetime.fromisoformat(moment).replace(tzinfo=None) for moment in (earlier, later))
    return int((end - start).total_seconds())


def ago(text: str, now: str) -> str | None:
    """The moment meant by a date, or by a span such as `3d4h` or `2 weeks ago`."""
    if re.match(r"\d{4}-\d\d-\d\d", text := str(text)):
        return text.replace(" ", "T", 1)
    spans = re.findall(rf"(\d{{1,4}})[ .]*({'|'.join(_SECONDS)})", text.replace("yesterday", "1d"))
    moment = datetime.fromisoformat(now) - timedelta(
        seconds=sum(int(n) * _SECONDS[unit] for n, unit in spans)
    )
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if spans else now[:10] if text in ("today", "midnight") else None


def fill(text: str, values: Mapping[str, Any]) -> str:
    """Replaces each key by its value, in one pass."""
    keys = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.sub(keys, lambda key: str(values[key[0]]), text)


def diff(old: str | None, new: str | None, context: int = 3) -> list[str]:
    """The lines of a unified diff's hunks."""
    before, after = (text.splitlines(keepends=True) if text else [] for text in (old, new))
    if len(before) + len(after) > _LONGEST_DIFF:
        lines = [
            f"@@ -1,{len(before)} +1,{len(after)} @@\n",
            *("-" + x for x in before),
            *("+" + x for x in after),
        ]
    else:
        lines = list(difflib.unified_diff(before, after, n=context))[2:]
    return [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines]


def merged(base: str | None, ours: str | None, theirs: str | None) -> str | bool | None:
    """Both sides' changes, or false where they conflict."""
    if base == ours or theirs in (base, ours):
        return theirs if base == ours else ours
    if base is None or ours is None or theirs is None or base.count("\n") > _LONGEST_DIFF:
        return False
    lines = base.splitlines(keepends=True)
    edits = {
        (start, end, "".join(side[first:last]))
        for side in (ours.splitlines(keepends=True), theirs.splitlines(keepends=True))
        for tag, start, end, first, last in difflib.SequenceMatcher(None, lines, side).get_opcodes()
        if tag != "equal"
    }
    edge = len(lines) + 1
    for start, end, text in sorted(edits, reverse=True):
        if end >= edge:
            return False
        lines[start:end], edge = [text], start
    return "".join(lines)


def patched(files: Mapping[str, str], patch: str, reverse: bool = False) -> dict[str, str] | None:
    """The files after a unified diff, or none if it does not apply."""
    result = dict(files)
    parts = re.split(r"(?m)^--- (?:a/)?(\S+).*\n\+\+\+ (?:b/)?(\S+).*\n", patch)[1:]
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = old if new == "/dev/null" else new
        text = "\n" + result.get(name, "")
        hunks = re.split(r"(?m)^@@(.*)\n", re.sub(r"\n\\ No newline.*\n?", "\0\n", body))[1:]
        for heading, hunk in zip(hunks[::2], hunks[1::2], strict=True):
            lines = [line.replace("\0\n", "") for line in hunk.splitlines(keepends=True)]
            before, after = (
                "\n" + "".join(line[1:] or "\n" for line in lines if line[0] in f"\n {mark}")
                for mark in ("+-" if reverse else "-+")
            )
            start = re.search(r"-(\d{1,9})" if reverse else r"\+(\d{1,9})", heading)
            near = len("\n".join(text.split("\n")[: int(start[1]) if start else 0]))
            places = {text.find(before, near), text.rfind(before, 0, near + len(before))} - {-1}
            if not places:
                return None
            place = min(sorted(places), key=lambda found: abs(found - near))
            text = text[:place] + after + text[place + len(before) :]
        result[name] = text[1:]
        if (old if reverse else new) == "/dev/null":
            del result[name]
    return result if parts else None


def documents(text: str) -> list[dict[str, Any]] | None:
    """The mappings in JSON or YAML, or none if it is neither."""
    try:
        return [parse_yaml(part, "") for part in re.split(r"(?m)^---\s*$", text) if part.strip()]
    except InputError:
        return None


def query(expression: str, document: Any) -> Any:
    """By JMESPath."""
    import jmespath

    # Each list in a query can multiply the size of its result.
    if math.prod(part.count(",") + 1 for part in re.split(r"[\[{(]", expression)) > 1000:
        raise ValueError("the query has too many parts")
    return jmespath.search(expression, document)


def jsonpath(template: str, document: Any) -> str:
    """kubectl's kind, with `{range}`."""
    return "".join(_walk(iter(re.split(r"\{(.*?)\}", template, flags=re.DOTALL)), document))


def _walk(pieces: Iterator[str], document: Any) -> Iterator[str]:
    for text in pieces:
        yield text
        step = next(pieces, "").strip()
        if step.startswith("range "):
            body, depth = [], 1
            for piece in pieces:
                if not (depth := depth + piece.startswith("range ") - (piece == "end")):
                    break
                body.append(piece)
            for item in _found(step[6:], document):
                yield from _walk(iter(body), item)
        elif step.startswith(("'", '"')):
            yield step[1:-1].replace("\\n", "\n").replace("\\t", "\t")
        elif step:
            found = _found(step, document)
            yield " ".join(
                one if isinstance(one, str) else json.dumps(one, separators=(",", ":")) for one in found
            )


def _descendants(value: Any) -> Iterator[Any]:
    yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _descendants(part)


def _found(path: str, document: Any) -> list[Any]:
    start, anywhere, rest = path.partition("..")
    if anywhere:
        holders = [part for part in _descendants(_found(start, document)) if isinstance(part, dict)]
        return [found for holder in holders for found in _found("." + rest.replace("..", "."), holder)]
    expression = re.sub(
        r"\?\(@\.(.*?)\)", lambda test: "?" + test[1].replace('"', "'"), path.strip().lstrip("$")
    )
    expression = re.sub(r"\['(.*?)'\]", r".\1", expression).replace("[*]", "[]")
    expression = re.sub(
        r"\.((?:[\w/-]|\\\.)+)", lambda key: "." + json.dumps(key[1].replace("\\", "")), expression
    )
    found = query(expression.lstrip(".") or "@", document)
    return [] if found is None else found if re.search(r"\[[]?]", expression) else [found]


def to_json(value: Any, indent: int | None = 4) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)


def to_yaml(value: Any) -> str:
    return yaml.safe_dump(json.loads(json.dumps(value)), sort_keys=False, allow_unicode=True)


def base64(text: str) -> str:
    return b64encode(str(text).encode(errors="surrogateescape")).decode()


FUNCTIONS = {
    function.__name__: function
    for function in (
        *(select, fits, changed, overlay, under, digest, md5, size, seconds, fill, diff, merged, patched),
        *(ago, frozen, starting, terms, search, documents, query, jsonpath, to_json, to_yaml, base64),
    )
}
