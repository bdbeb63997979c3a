"""Commands that describe files."""

import json
import posixpath
import re
from fnmatch import fnmatchcase
from stat import filemode

from explore_micro.box.shell.commands.dates import full_time
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.commands.listing import human_size
from explore_micro.box.shell.disk import BLOCK, CAPACITY, DiskEntry
from explore_micro.box.shell.system import BINARY_MARK

_STAT_LAYOUT = """  File: %n
  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F
Device: 254,1\tInode: %-11i Links: %h
Access: (%04a/%A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)
Access: %x
Modify: %y
Change: %z
 Birth: %w"""
_SIGNATURES = {
    BINARY_MARK: (
        "ELF 64-bit LSB pie executable, x86-64, dynamically linked, stripped",
        "application/x-executable",
    ),
    b"\x1f\x8b": ("gzip compressed data", "application/gzip"),
    b"BZh": ("bzip2 compressed data", "application/x-bzip2"),
    b"PK\x03\x04": ("Zip archive data", "application/zip"),
    b"%PDF-": ("PDF document", "application/pdf"),
}
_INTERPRETERS = {
    "bash": ("Bourne-Again shell script", "text/x-shellscript"),
    "python": ("Python script", "text/x-script.python"),
    "sh": ("POSIX shell script", "text/x-shellscript"),
}


def which(call: Invocation) -> None:
    options, names = call.parse("a s")
    for name in names:
        folders = [""] if "/" in name else call.env.get("PATH", "").split(":")
        paths = [
            path
            for path in (posixpath.join(folder, name) for folder in folders)
            if (entry := call.disk.find(call.path(path or ".")))
            and not entry.is_folder
            and entry.mode & 0o111
        ]
        call.exit_code |= not paths
        for path in [] if "s" in options else paths if "a" in options else paths[:1]:
            call.print(path)


def newer(call: Invocation) -> None:
    """Prints `y` if `A -nt B`, `A -ot B` or `A -ef B` holds."""

    def age(name: str) -> tuple[float, ...]:
        if not (entry := call.disk.find(call.path(name or "/no file"))):
            return ()
        # Files made in one virtual instant keep their order.
        return entry.modified, entry.written * (entry.modified >= call.machine.clock.start.timestamp())

    if call.args[1:2] == ["-ef"]:
        first, *others = (call.disk.find(call.path(name)) for name in call.args[::2])
        call.print("y" * bool(first and [first] == others))
    elif len(call.args) == 3:
        left, right = map(age, call.args[:: 2 if call.args[1] == "-nt" else -2])
        call.print("y" * (left > right))


def realpath(call: Invocation) -> None:
    options, names = call.parse(
        "e|canonicalize-existing m|canonicalize-missing s|no-symlinks q|quiet relative-to="
    )
    if not names:
        raise Refusal("missing operand")
    for name in names:
        with call.trying(name):
            path = (posixpath.normpath if "s" in options else call.disk.resolve)(call.path(name))
            if "m" not in options:
                call.disk.entry(path if "e" in options else posixpath.dirname(path))
            start = options.get("relative-to")
            call.print(posixpath.relpath(path, call.disk.resolve(call.path(start))) if start else path)


def stat(call: Invocation) -> None:
    options, names = call.parse("c|format= printf= L|dereference")
    if not names:
        raise Refusal("missing operand")
    layout = options.get("c", _STAT_LAYOUT) + "\n"
    if "printf" in options:
        layout = options["printf"].replace("\\n", "\n").replace("\\t", "\t")
    for name in names:
        with call.trying(f"cannot statx '{name}'"):
            call.print(
                _described(call, name, call.disk.entry(call.path(name), follow="L" in options), layout),
                end="",
            )


def _described(call: Invocation, name: str, entry: DiskEntry, layout: str) -> str:
    regular = "regular file" if entry.size else "regular empty file"
    facts = {
        "%": "%",
        "n": name,
        "N": f"'{name}'" + f" -> '{call.disk.link_target(entry.path)}'" * entry.is_link,
        "s": entry.size,
        "b": entry.used // 512,
        "B": 512,
        "o": BLOCK,
        "F": "directory" if entry.is_folder else "symbolic link" if entry.is_link else regular,
        "i": entry.inode,
        "h": call.disk.links(entry),
        "a": f"{entry.mode & 0o7777:o}",
        "A": filemode(entry.mode),
        "f": f"{entry.mode:x}",
        **dict.fromkeys("UG", entry.owner),
        **dict.fromkeys("ug", 0 if entry.owner == "root" else 1000),
        **dict.fromkeys("wxyz", full_time(entry.modified)),
        **dict.fromkeys("WXYZ", int(entry.modified)),
    }

    def expanded(match: re.Match[str]) -> str:
        flag, width, precision, letter = match.groups()
        if letter not in facts:
            raise Refusal(f"the directive %{letter} is not supported")
        text = str(facts[letter])[: int(precision) if precision and letter not in "WXYZ" else None]
        return text.ljust(int(width or 0)) if flag == "-" else text.rjust(int(width or 0), flag or " ")

    return re.sub(r"%([-0]?)(\d{0,3})(?:\.(\d{1,3}))?(.)", expanded, layout)


def du(call: Invocation) -> None:
    options, names = call.parse(
        "s|summarize a|all h|human-readable c|total b|bytes k m x apparent-size d|max-depth= exclude="
    )
    depth = 0 if "s" in options else options.number("d", 1000)
    scale = options.last("h", "b", "k", "m") or "k"
    counted: set[str] = set()

    def report(size: int, name: str) -> None:
        amount = human_size(size) if scale == "h" else -(-size // {"b": 1, "k": 2**10, "m": 2**20}[scale])
        call.print(f"{amount}\t{name}")

    def measure(entry: DiskEntry, name: str, level: int) -> int:
        excluded = options.every("exclude")
        if entry.path in counted or any(
            fnmatchcase(n, glob) for glob in excluded for n in (name, entry.name)
        ):
            return 0
        counted.add(entry.path)
        size = entry.size if options.has("b", "apparent-size") else entry.used
        for child in call.disk.children(entry.path) if entry.is_folder else ():
            size += measure(child, posixpath.join(name, child.name), level + 1)
        if level <= depth and (entry.is_folder or "a" in options or not level):
            report(size, name)
        return size

    total = 0
    for name in names or ["."]:
        with call.trying(f"cannot access '{name}'"):
            total += measure(call.disk.entry(call.path(name), follow=False), name, 0)
    if "c" in options:
        report(total, "total")


def df(call: Invocation) -> None:
    options, names = call.parse(
        "h|human-readable k m P|portability T|print-type l|local a|all B|block-size= output?"
    )
    unit = options.get("B", "M" if "m" in options else "K").removeprefix("1")
    if unit not in ("", "K", "M", "G"):
        raise Refusal(f"the block size '{options['B']}' is not supported")
    is_human = "h" in options
    tops = filter(None, map(call.disk.find, ("/home", "/tmp")))
    used = sum(entry.used for top in tops for entry in call.disk.walk(top))

    def amount(size: int) -> str:
        suffix = unit * options.get("B", "").isalpha()
        return human_size(size) if is_human else f"{-(-size // 1024 ** ' KMG'.index(unit or ' '))}{suffix}"

    is_posix = "P" in options and not is_human
    size = "Size" if is_human else "1024-blocks" if is_posix and unit == "K" else f"1{unit or 'B'}-blocks"
    columns = {
        "source": ("Filesystem".ljust(14), "/dev/vda1"),
        "fstype": ("Type", "ext4"),
        "size": (size.rjust(5), amount(CAPACITY)),
        "used": (" Used", amount(used)),
        "avail": (
            "Avail" if is_human or "output" in options else "Available",
            amount(max(CAPACITY - used, 0)),
        ),
        "pcent": ("Capacity" if is_posix else "Use%", f"{min(-(-used * 100 // CAPACITY), 100)}%"),
        "target": ("Mounted on", "/"),
    }
    keys = [key for key in columns if key != "fstype" or "T" in options]
    keys = options["output"].split(",") if options.get("output") else keys
    if unknown := set(keys) - set(columns):
        raise Refusal(f"the field '{min(unknown)}' is not supported")
    widths = {key: max(map(len, columns[key])) for key in keys}
    heading, row = (
        " ".join(
            (str.ljust if key in ("source", "fstype", "target") else str.rjust)(columns[key][n], widths[key])
            for key in keys
        ).rstrip()
        for n in (0, 1)
    )
    for name in names or ["/"]:
        with call.trying(name):
            call.disk.entry(call.path(name))
            call.print(row if call.stdout else f"{heading}\n{row}")


def file(call: Invocation) -> None:
    options, names = call.parse("b|brief L|dereference i|mime mime-type")
    if not names:
        raise Refusal("missing operand")
    for name in names:
        try:
            entry = None if name == "-" else call.disk.entry(call.path(name), follow="L" in options)
            if entry and entry.is_link:
                kind, mime = f"symbolic link to {call.disk.link_target(entry.path)}", "inode/symlink"
            elif entry and entry.is_folder:
                kind, mime = "directory", "inode/directory"
            else:
                kind, mime = _kind_of(call.read(name))
            if "i" in options:
                is_text = mime.startswith("text/") or "json" in mime
                mime += f"; charset={'binary' if not is_text else 'utf-8' if 'UTF-8' in kind else 'us-ascii'}"
        except OSError as error:
            kind = mime = f"cannot open `{name}' ({error.strerror})"
        label = f"{name}:".ljust(max(map(len, names)) + 2) * ("b" not in options)
        call.print(label + (mime if options.has("i", "mime-type") else kind))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _kind_of(content: bytes) -> tuple[str, str]:
    if not content:
        return "empty", "inode/x-empty"
    if known := [kinds for mark, kinds in _SIGNATURES.items() if content.startswith(mark)]:
        return known[0]
    if content[257:262] == b"ustar":
        return "POSIX tar archive", "application/x-tar"
    text = content.decode(errors="replace")
    if "\0" in text or "\ufffd" in text:
        return "data", "application/octet-stream"
    lines = text.splitlines()
    if _is_json(text):
        return "JSON text data", "application/json"
    if len(lines) > 1 and all(map(_is_json, lines[:2])):
        return "New Line Delimited JSON text data", "application/x-ndjson"
    commas = {re.sub(r'"[^"]*"', "", line).count(",") for line in lines[:10]}
    if len(lines) > 2 and len(commas) == 1 and min(commas) > 1:
        return "CSV text", "text/csv"
    kind, mime = "ASCII text" if text.isascii() else "Unicode text, UTF-8 text", "text/plain"
    if text.startswith("\ufeff"):
        kind = "Unicode text, UTF-8 (with BOM) text"
    if text.startswith("#!"):
        unknown = (f"a {lines[0][2:].strip()} script", mime)
        script, mime = next((kinds for name, kinds in _INTERPRETERS.items() if name in lines[0]), unknown)
        kind = f"{script}, {kind} executable"
    if (longest := max(map(len, lines))) > 300:
        kind += f", with very long lines ({longest})"
    return kind + ", with CRLF line terminators" * ("\r\n" in text) + ", with no line terminators" * (
        "\n" not in text
    ), mime
