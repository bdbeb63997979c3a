"""diff."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import zip_longest

from explore_micro.box.shell.commands.dates import full_time
from explore_micro.box.shell.commands.invocation import Invocation, Refusal

_OPTIONS = """u U|unified= q|brief s|report-identical-files r|recursive N|new-file i|ignore-case a|text
w|ignore-all-space b|ignore-space-change Z|ignore-trailing-space B|ignore-blank-lines strip-trailing-cr
x|exclude= label= y|side-by-side W|width= suppress-common-lines"""


@dataclass(frozen=True, slots=True)
class Hunk:
    old: range
    new: range


def changes(old: list[str], new: list[str], check: Callable[[], None]) -> list[Hunk]:
    """A shortest edit, by Myers's algorithm. Each path keeps its runs of equal lines as a linked list."""
    paths: dict[int, tuple[int, _Run | None]] = {1: (0, None)}
    for edits in range(len(old) + len(new) + 1):
        check()
        for diagonal in range(-edits, edits + 1, 2):
            inserts = diagonal == -edits or (
                diagonal != edits and paths[diagonal - 1][0] < paths[diagonal + 1][0]
            )
            start, run = paths[diagonal + 1 if inserts else diagonal - 1]
            end = start = start + (not inserts)
            while end < len(old) and end - diagonal < len(new) and old[end] == new[end - diagonal]:
                end += 1
            run = _Run(start, start - diagonal, end - start, run) if end > start else run
            paths[diagonal] = (end, run)
            if end >= len(old) and end - diagonal >= len(new):
                return _between(_Run(len(old), len(new), 0, run))
    raise AssertionError("an edit always exists")


@dataclass(frozen=True, slots=True)
class _Run:
    old: int
    new: int
    length: int
    before: "_Run | None"


def _between(last: _Run) -> list[Hunk]:
    found: list[Hunk] = []
    run: _Run | None = last
    while run:
        before = run.before or _Run(0, 0, 0, None)
        change = Hunk(range(before.old + before.length, run.old), range(before.new + before.length, run.new))
        found += [change] * bool(change.old or change.new)
        run = run.before
    return found[::-1]


def diff(call: Invocation) -> None:
    call.failure_code = 2
    call.args = [re.sub("^--unified$", "-u", arg) for arg in call.args if not arg.startswith("--color")]
    call.args = [re.sub(r"^-u(\d+)$", r"-U\1", arg) for arg in call.args]
    _Comparison(call).start()


def _marked(mark: str, lines: list[str]) -> str:
    return "".join(mark + line + "\n\\ No newline at end of file\n" * (line[-1] != "\n") for line in lines)


def _span(lines: range) -> str:
    return f"{lines.start + 1},{lines.stop}" if len(lines) > 1 else str(lines.stop)


def _extent(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{start + (stop > start)},{stop - start}"


class _Comparison:
    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.options, self.names = call.parse(_OPTIONS)

    def start(self) -> None:
        if len(self.names) != 2:
            raise Refusal("give two files or folders")
        left, right = self.names
        if self._is_folder(left) and self._is_folder(right):
            self._folders(left, right)
        else:
            self._files(
                posixpath.join(left, posixpath.basename(right)) if self._is_folder(left) else left,
                posixpath.join(right, posixpath.basename(left)) if self._is_folder(right) else right,
            )

    def _is_folder(self, name: str) -> bool:
        entry = self.call.disk.find(self.call.path(name))
        return bool(entry and entry.is_folder)

    def _differ(self, text: str) -> None:
        self.call.print(text, end="")
        self.call.exit_code = self.call.exit_code or 1

    def _listed(self, name: str) -> set[str]:
        disk = self.call.disk
        children = disk.children(disk.resolve(self.call.path(name))) if self._is_folder(name) else []
        return {c.name for c in children if not any(fnmatchcase(c.name, x) for x in self.options.every("x"))}

    def _folders(self, left: str, right: str) -> None:
        lefts, rights = self._listed(left), self._listed(right)
        flags = "".join(f"{arg} " for arg in self.call.args if arg not in self.names)
        for name in sorted(lefts | rights):
            pair = posixpath.join(left, name), posixpath.join(right, name)
            if name not in lefts & rights and "N" not in self.options:
                self._differ(f"Only in {left if name in lefts else right}: {name}\n")
            elif not any(map(self._is_folder, pair)):
                self._files(*pair, heading=f"diff {flags}{pair[0]} {pair[1]}\n")
            elif name in lefts & rights and not all(map(self._is_folder, pair)):
                self._differ(
                    f"One of {pair[0]} and {pair[1]} is a directory while the other is a regular file\n"
                )
            elif "r" in self.options:
                self._folders(*pair)
            else:
                self.call.print(f"Common subdirectories: {pair[0]} and {pair[1]}")

    def _key(self, line: str) -> str:
        line = line.replace("\r\n", "\n") if "strip-trailing-cr" in self.options else line
        line = line.rstrip() if self.options.has("Z", "b", "w") else line
        if self.options.has("b", "w"):
            line = re.sub(r"\s+", "" if "w" in self.options else " ", line)
        return line.lower() if "i" in self.options else line

    def _files(self, left: str, right: str, heading: str = "") -> None:
        contents = []
        for name in (left, right):
            with self.call.trying(name):
                is_new = "N" in self.options and name != "-" and not self.call.disk.find(self.call.path(name))
                contents.append(b"" if is_new else self.call.read(name))
        if len(contents) < 2:
            return
        if contents[0] != contents[1] and b"\0" in b"".join(contents) and "a" not in self.options:
            self._differ(f"Binary files {left} and {right} differ\n")
            return
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", c.decode(errors="surrogateescape")) for c in contents)
        found = changes([*map(self._key, old)], [*map(self._key, new)], self.call.machine.budget.check)
        if "B" in self.options:
            found = [
                c for c in found if any(old[n] != "\n" for n in c.old) or any(new[n] != "\n" for n in c.new)
            ]
        if "y" in self.options and "q" not in self.options:
            self.call.print("".join(self._side_by_side(old, new, found)), end="")
            self.call.exit_code = self.call.exit_code or int(bool(found))
        elif not found:
            self.call.print(f"Files {left} and {right} are identical\n" * ("s" in self.options), end="")
        elif "q" in self.options:
            self._differ(f"Files {left} and {right} differ\n")
        elif self.options.has("u", "U"):
            labels = [*self.options.every("label"), None, None]
            heading += f"--- {labels[0] or self._label(left)}\n+++ {labels[1] or self._label(right)}\n"
            self._differ(heading + "".join(_unified(old, new, found, self.options.number("U", 3))))
        else:
            self._differ(heading + "".join(_normal(old, new, found)))

    def _label(self, name: str) -> str:
        entry = self.call.disk.find(self.call.path(name))
        return f"{name}\t{full_time(entry.modified if entry else self.call.machine.now * (name == '-'))}"

    def _side_by_side(self, old: list[str], new: list[str], found: list[Hunk]) -> Iterator[str]:
        width = min(self.options.number("W", 130), 1000)
        offset = (width + 11) // 16 * 8
        half = max(0, min(offset - 3, width - offset))

        def padded(text: str, column: int) -> str:
            at = len(text.expandtabs())
            tabs = column // 8 - at // 8
            return text + ("\t" * tabs + " " * (column % 8) if tabs > 0 else " " * (column - at))

        def row(left: str | None, mark: str, right: str | None) -> str:
            text, other = ((side or "").rstrip("\n").expandtabs()[:half] for side in (left, right))
            text = padded(text, (half + offset - 1) // 2) + mark if mark else text
            return (padded(text, offset) + other if other else text) + "\n"

        at = Hunk(range(0), range(0))
        for change in [*found, Hunk(range(len(old), len(old)), range(len(new), len(new)))]:
            if "suppress-common-lines" not in self.options:
                common = zip(old[at.old.stop : change.old.start], new[at.new.stop :], strict=False)
                yield from (row(left, "", right) for left, right in common)
            for left, right in zip_longest((old[n] for n in change.old), (new[n] for n in change.new)):
                yield row(left, ">" if left is None else "<" if right is None else "|", right)
            at = change


def _normal(old: list[str], new: list[str], found: list[Hunk]) -> Iterator[str]:
    for change in found:
        verb = "a" if not change.old else "d" if not change.new else "c"
        yield f"{_span(change.old)}{verb}{_span(change.new)}\n"
        yield _marked("< ", [old[n] for n in change.old]) + "---\n" * (verb == "c")
        yield _marked("> ", [new[n] for n in change.new])


def _unified(old: list[str], new: list[str], found: list[Hunk], context: int) -> Iterator[str]:
    hunks = [[found[0]]]
    for change in found[1:]:
        if change.old.start - hunks[-1][-1].old.stop > 2 * context:
            hunks.append([])
        hunks[-1].append(change)
    for hunk in hunks:
        first, last = hunk[0], hunk[-1]
        lead, trail = min(context, first.old.start), min(context, len(old) - last.old.stop)
        at, end = first.old.start - lead, last.old.stop + trail
        yield f"@@ -{_extent(at, end)} +{_extent(first.new.start - lead, last.new.stop + trail)} @@\n"
        for change in hunk:
            yield _marked(" ", old[at : change.old.start]) + _marked("-", [old[n] for n in change.old])
            yield _marked("+", [new[n] for n in change.new])
            at = change.old.stop
        yield _marked(" ", old[at:end])
