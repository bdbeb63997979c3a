"""ls."""

import posixpath
import re
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import lru_cache
from math import ceil
from stat import filemode
from typing import Any

from explore_micro.box.shell.commands.dates import format_date
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.disk import DAY, DiskEntry

_OPTIONS = """a|all A|almost-all l g o n|numeric-uid-gid G|no-group 1 C x m R|recursive r|reverse
t S X U v c u k d|directory h|human-readable p F|classify i|inode s|size L|dereference H Q|quote-name
N|literal b|escape q B|ignore-backups I|ignore|hide= w|width= sort=
time= time-style= full-time group-directories-first"""
_SORTS = {"time": "t", "size": "S", "extension": "X", "none": "U", "version": "v", "name": "name"}
_TIME_STYLES = {
    "full-iso": ("%F %T.%N %z",) * 2,
    "long-iso": ("%F %R",) * 2,
    "iso": ("%F ", "%m-%d %R"),
    "locale": ("%b %e  %Y", "%b %e %R"),
}
_HALF_YEAR = 182.62 * DAY

Named = tuple[str, DiskEntry]


def human_size(size: float) -> str:
    if size < 1024:
        return str(size)
    for unit in "KMG":  # noqa: B007
        size /= 1024
        if ceil(size) < 1024:
            break
    return f"{ceil(size * 10) / 10:.1f}{unit}" if ceil(size * 10) < 100 else f"{ceil(size)}{unit}"


@lru_cache(maxsize=1024)
def _shown_time(moment: float, layout: str) -> str:
    return format_date(datetime.fromtimestamp(moment, UTC), layout)


def ls(call: Invocation) -> None:
    call.failure_code = 2
    call.args = [arg for arg in call.args if not re.fullmatch(r"--colou?r(=\w+)?", arg)]
    _Listing(call).show()


class _Listing:
    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.disk = call.disk
        self.options, self.operands = call.parse(_OPTIONS)
        self.is_long = self.options.has("l", "g", "o", "n", "full-time")
        style = self.options.get("time-style", "full-iso" if "full-time" in self.options else "locale")
        order = self.options.last("t", "S", "X", "U", "v", "sort")
        if style not in _TIME_STYLES and not style.startswith("+"):
            raise Refusal(f"invalid argument '{style}' for 'time style'")
        if order == "sort" and self.options["sort"] not in _SORTS:
            raise Refusal(f"invalid argument '{self.options['sort']}' for '--sort'")
        self.time_layouts = _TIME_STYLES.get(style, (style[1:],) * 2)
        self.order = _SORTS[self.options["sort"]] if order == "sort" else order

    def show(self) -> None:
        named = []
        follows = "L" in self.options or not (self.is_long or self.options.has("d", "F"))
        for name in self.operands or ["."]:
            with self.call.trying(f"cannot access '{name}'"):
                path = self.call.path(name)
                named.append(
                    (name, (follows and self.disk.find(path)) or self.disk.entry(path, follow=False))
                )
        folders = [pair for pair in named if pair[1].is_folder and "d" not in self.options]
        self._print(self._sorted([pair for pair in named if pair not in folders]), folders)
        for name, folder in self._sorted(folders):
            self._show_folder(name, folder)

    def _show_folder(self, name: str, folder: DiskEntry) -> None:
        if len(self.operands) > 1 or "R" in self.options:
            self.call.print("\n" * bool(self.call.stdout) + f"{name}:")
        named = [(child.name, child) for child in self.disk.children(folder.path)]
        if "L" in self.options:
            named = [(label, self.disk.find(child.path) or child) for label, child in named]
        hidden = self.options.every("I") + ["*~"] * ("B" in self.options)
        if self.options.last("a", "A") == "a":
            named += [(".", folder), ("..", self.disk.entry(posixpath.dirname(folder.path)))]
        elif "A" not in self.options:
            hidden.append(".*")
        named = self._sorted(
            [pair for pair in named if not any(fnmatchcase(pair[0], glob) for glob in hidden)]
        )
        if self.is_long or "s" in self.options:
            self.call.print(f"total {self._blocks(sum(entry.used for _, entry in named))}")
        self._print(named, [])
        for label, entry in named if "R" in self.options else ():
            if entry.is_folder and entry.path == posixpath.join(folder.path, label):
                self._show_folder(posixpath.join(name, label), entry)

    def _sorted(self, named: list[Named]) -> list[Named]:
        named = sorted(named, key=lambda pair: (self._rank(*pair), pair[0]), reverse="r" in self.options)
        if "group-directories-first" in self.options:
            named.sort(key=lambda pair: not pair[1].is_folder)
        return named

    def _rank(self, name: str, entry: DiskEntry) -> Any:
        match self.order:
            case "t":
                is_new = entry.modified >= self.call.machine.clock.start.timestamp()
                return -entry.modified, -entry.written * is_new
            case "S":
                return -entry.size
            case "X":
                return name[name.rindex(".") :] if "." in name else ""
            case "v":
                return re.sub(r"\d+", lambda digits: digits[0].zfill(30), name)
        return 0

    def _blocks(self, used: int) -> str:
        return human_size(used) if "h" in self.options else str(used // 1024)

    def _print(self, named: list[Named], also_measured: list[Named]) -> None:
        rows = [self._cells(entry) for _, entry in named + also_measured]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "".join(
                (cell.ljust(width) if cell.isalpha() else cell.rjust(width)) + " "
                for cell, width in zip(row, widths, strict=True)
            )
            + self._label(*pair)
            for row, pair in zip(rows, named, strict=False)
        ]
        layout = None if self.is_long else self.options.last("1", "C", "x", "m")
        width = self.options.number("w", 80) or 10**6
        if lines and layout == "m":
            lines = _with_commas(lines, width)
        elif lines and layout in ("C", "x"):
            lines = _in_columns(lines, width, across=layout == "x")
        for line in lines:
            self.call.print(line)

    def _cells(self, entry: DiskEntry) -> list[str]:
        cells = [str(entry.inode)] if "i" in self.options else []
        cells += [self._blocks(entry.used)] * ("s" in self.options)
        if self.is_long:
            owner = entry.owner if "n" not in self.options else "0" if entry.owner == "root" else "1000"
            is_recent = 0 <= self.call.machine.now - entry.modified < _HALF_YEAR
            cells += [filemode(entry.mode), str(self.disk.links(entry))]
            cells += [owner] * (("g" not in self.options) + (not self.options.has("o", "G")))
            cells.append(human_size(entry.size) if "h" in self.options else str(entry.size))
            cells.append(_shown_time(entry.modified, self.time_layouts[is_recent]))
        return cells

    def _label(self, name: str, entry: DiskEntry) -> str:
        name = (
            f'"{name}"' if "Q" in self.options else name.replace(" ", "\\ ") if "b" in self.options else name
        )
        if entry.is_link and self.is_long:
            name += f" -> {self.disk.link_target(entry.path)}"
            if "F" not in self.options or not (target := self.disk.find(entry.path)):
                return name
            entry = target
        if entry.is_folder:
            return name + "/" * self.options.has("p", "F")
        return name + ("@" if entry.is_link else "*" if entry.mode & 0o111 else "") * ("F" in self.options)


def _with_commas(names: list[str], width: int) -> list[str]:
    lines = names[:1]
    for name in names[1:]:
        if len(lines[-1]) + len(name) + 2 < width:
            lines[-1] += f", {name}"
        else:
            lines[-1] += ","
            lines.append(name)
    return lines


def _in_columns(names: list[str], width: int, *, across: bool) -> list[str]:
    for count in range(min(len(names), width // 3 + 1, 100), 0, -1):
        height = ceil(len(names) / count)
        rows = [
            names[row * count : (row + 1) * count] if across else names[row::height] for row in range(height)
        ]
        widths = [max(len(row[n]) for row in rows if n < len(row)) + 2 for n in range(len(rows[0]))]
        if sum(widths) - 2 < width:
            break
    return ["".join(map(str.ljust, row, widths)).rstrip() for row in rows]
