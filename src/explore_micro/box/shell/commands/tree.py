"""tree."""

import posixpath
from collections import Counter
from fnmatch import fnmatchcase

from explore_micro.box.shell.commands.invocation import Invocation
from explore_micro.box.shell.disk import DiskEntry

_ASCII = ("|-- ", "|   "), ("`-- ", "    ")
_LINES = ("├── ", "│\xa0\xa0 "), ("└── ", "    ")


def tree(call: Invocation) -> None:
    options, operands = call.parse("a d f i F n C L= I= P= dirsfirst noreport charset=")
    depth, seen = options.number("L", 1000), Counter[bool]()
    call.failure_code = 2
    inner, last = _ASCII if options.get("charset", "").lower() == "ascii" else _LINES

    def matches(entry: DiskEntry, option: str) -> bool:
        return any(
            fnmatchcase(entry.name, glob) for globs in options.every(option) for glob in globs.split("|")
        )

    def is_shown(entry: DiskEntry) -> bool:
        if matches(entry, "I") or (entry.name.startswith(".") and "a" not in options):
            return False
        return entry.is_folder or ("d" not in options and ("P" not in options or matches(entry, "P")))

    def mark(entry: DiskEntry) -> str:
        if entry.is_link:
            return f" -> {call.disk.link_target(entry.path)}"
        return ("/" if entry.is_folder else "*" if entry.mode & 0o111 else "") * ("F" in options)

    def show(folder: DiskEntry, name: str, indent: str, level: int) -> None:
        children = list(filter(is_shown, call.disk.children(folder.path)))
        if "dirsfirst" in options:
            children.sort(key=lambda child: not child.is_folder)
        for child in children:
            seen[child.is_folder] += 1
            branch, stem = last if child is children[-1] else inner
            path = posixpath.join(name, child.name)
            call.print(
                (indent + branch) * ("i" not in options)
                + (path if "f" in options else child.name)
                + mark(child)
            )
            if child.is_folder and level < depth:
                show(child, path, indent + stem, level + 1)

    for name in operands or ["."]:
        with call.trying(name):
            top = call.disk.entry(call.path(name))
            call.print(name + mark(top))
            before = sum(seen.values())
            if top.is_folder:
                show(top, name, "", 1)
            seen[top.is_folder] += not top.is_folder or sum(seen.values()) > before
    if "noreport" not in options:
        files = f", {seen[False]} file{'s' * (seen[False] != 1)}" * ("d" not in options)
        call.print(f"\n{seen[True]} director{'y' if seen[True] == 1 else 'ies'}{files}")
