"""Commands that make, copy, move and remove files."""

import errno
import posixpath
import re
import string
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import reduce
from operator import or_
from stat import filemode

from explore_micro.box.options import ParsedOptions
from explore_micro.box.shell.commands.dates import parse_date
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.disk import DiskEntry, os_error, os_errors

_PLACING = """f|force i|interactive n|no-clobber u|update v|verbose t|target-directory= T|no-target-directory
b|backup S|suffix="""
_UMASK = 0o022
_WHOSE = {"u": 0o4700, "g": 0o2070, "o": 0o1007}
_BITS = {"r": 0o444, "w": 0o222, "x": 0o111, "s": 0o6000, "t": 0o1000}


def rm(call: Invocation) -> None:
    options, names = call.parse("r|R|recursive f|force d|dir v|verbose i I")
    if not names and "f" not in options:
        raise Refusal("missing operand")

    def remove(entry: DiskEntry, name: str) -> None:
        for child in call.disk.children(entry.path) if entry.is_folder and "r" in options else ():
            remove(child, posixpath.join(name, child.name))
        with os_errors():
            call.disk.fs.remove(entry.path)
        if "v" in options:
            call.print(f"removed {'directory ' * entry.is_folder}'{name}'")

    for name in names:
        if "f" in options and not (name and call.disk.find(call.path(name), follow=False)):
            continue
        with call.trying(f"cannot remove '{name}'"):
            entry = call.disk.entry(call.path(name), follow=False)
            if entry.is_folder and not options.has("r", "d"):
                raise os_error(errno.EISDIR)
            if entry.path == "/":
                call.complain("it is dangerous to operate recursively on '/'")
            elif posixpath.basename(name.rstrip("/")) in (".", ".."):
                call.complain(f"refusing to remove '.' or '..' directory: skipping '{name}'")
            elif options.last("i", "f") != "i" or _agrees(call, f"remove '{name}'"):
                remove(entry, name)


def copy_facts(call: Invocation, entry: DiskEntry, name: str) -> None:
    """Gives a file the mode and time of another."""
    with os_errors():
        call.disk.fs.chmod(path := call.disk.resolve(call.path(name)), entry.mode & 0o7777)
        call.disk.set_time(path, entry.modified)


def make_folders(call: Invocation, name: str) -> list[str]:
    """As `mkdir -p` does. Gives the names of those that were made."""
    if call.disk.find(call.path(name) + "/"):
        return []
    parent = posixpath.dirname(name.rstrip("/"))
    made = make_folders(call, parent) if parent else []
    if not call.disk.find(call.path(name) + "/"):
        _make_folder(call, name)
    return [*made, name]


def _make_folder(call: Invocation, name: str) -> None:
    path = call.disk.resolve(call.path(name).rstrip("/"), follow=False)
    if call.disk.find(path, follow=False):
        raise os_error(errno.EEXIST)
    call.disk.entry(posixpath.dirname(path) + "/")
    with os_errors():
        call.disk.fs.mkdir(path)


def _changed_mode(text: str, mode: int, *, is_folder: bool) -> int:
    if re.fullmatch("0?[0-7]{1,4}", text):
        return int(text, 8)
    for clause in text.split(","):
        if not (match := re.fullmatch("([ugoa]*)((?:[-+=](?:[ugo]|[rwxXst]*))+)", clause)):
            raise Refusal(f"invalid mode: '{text}'")
        whose = sum(_WHOSE[letter] for letter in set(match[1].replace("a", "ugo")))
        for sign, letters in re.findall("([-+=])([a-zX]*)", match[2]):
            meanings = _BITS | {letter: (mode >> 3 * n & 7) * 0o111 for n, letter in enumerate("ogu")}
            meanings["X"] = 0o111 * bool(is_folder or mode & 0o111)
            bits = reduce(or_, map(meanings.__getitem__, letters), 0) & (whose or ~_UMASK)
            mode = (
                mode & ~bits if sign == "-" else (mode if sign == "+" else mode & ~(whose or 0o7777)) | bits
            )
    return mode


def mkdir(call: Invocation) -> None:
    options, names = call.parse("p|parents v|verbose m|mode=")
    if not names:
        raise Refusal("missing operand")
    for name in names:
        with call.trying(f"cannot create directory '{name}'"):
            if "p" not in options:
                _make_folder(call, name)
            made = make_folders(call, name) if "p" in options else [name]
            if made and "m" in options:
                mode = _changed_mode(options["m"], 0o777, is_folder=True)
                call.disk.fs.chmod(call.disk.resolve(call.path(name)), mode)
            for folder in made if "v" in options else ():
                call.print(f"mkdir: created directory '{folder}'")


def chmod(call: Invocation) -> None:
    # `-x` is a mode.
    call.args = [re.sub("^-(?=[rwxXst]+(,|$))", "\0", arg) for arg in call.args]
    options, names = call.parse("R|recursive v|verbose c|changes reference=")
    if len(names) < 2 - ("reference" in options):
        raise Refusal("missing operand")
    if "reference" in options:
        names.insert(0, f"{call.disk.entry(call.path(options['reference'])).mode & 0o7777:o}")

    def change(entry: DiskEntry, name: str) -> None:
        old = entry.mode & 0o7777
        new = _changed_mode(names[0].replace("\0", "-"), old, is_folder=entry.is_folder)
        with os_errors():
            call.disk.fs.chmod(entry.path, new)
        if old & ~new & 0o600:
            call.machine.notices.append("read and write permissions are shown here, but not enforced")
        before, after = (f"{mode:04o} ({filemode(mode)[1:]})" for mode in (old, new))
        if "v" in options or ("c" in options and old != new):
            what = f"retained as {before}" if old == new else f"changed from {before} to {after}"
            call.print(f"mode of '{name}' {what}")
        for child in call.disk.children(entry.path) if entry.is_folder and "R" in options else ():
            if not child.is_link:
                change(child, posixpath.join(name, child.name))

    for name in names[1:]:
        with call.trying(f"cannot access '{name}'"):
            change(call.disk.entry(call.path(name)), name)


def _agrees(call: Invocation, question: str) -> bool:
    call.stderr.append(f"{call.name}: {question}? ")
    answer, _, call.stdin = call.stdin.partition("\n")
    return answer.lower().startswith("y")


def _destinations(call: Invocation, options: ParsedOptions, names: list[str]) -> Iterator[tuple[str, str]]:
    if len(names) < 2 - ("t" in options):
        raise Refusal("missing file operand")
    *sources, target = [*names, options["t"]] if "t" in options else names
    folder = call.disk.find(call.path(target))
    into = bool(folder and folder.is_folder) and "T" not in options
    if not into and (len(sources) > 1 or options.has("t", "parents")):
        raise Refusal(f"target '{target}': Not a directory")
    for source in sources:
        if "parents" in options and into and call.disk.find(call.path(source)):
            make_folders(call, posixpath.dirname(f"{target}/{source}".rstrip("/")))
            yield source, posixpath.join(target, source.lstrip("/"))
            continue
        yield source, posixpath.join(target, posixpath.basename(source.rstrip("/"))) if into else target


def _may_place(call: Invocation, options: ParsedOptions, entry: DiskEntry, source: str, target: str) -> bool:
    path = call.disk.resolve(call.path(target), follow=call.name == "cp")
    old = call.disk.find(path, follow=False)
    if path == entry.path:
        call.complain(f"'{source}' and '{target}' are the same file")
    elif path.startswith(entry.path.rstrip("/") + "/"):
        call.complain(f"cannot put '{source}' into itself, '{target}'")
    elif old and old.is_folder != entry.is_folder:
        call.complain(
            f"cannot overwrite {'' if old.is_folder else 'non-'}directory '{target}' with '{source}'"
        )
    elif not old:
        call.disk.entry(posixpath.dirname(path) + "/")
        if target.endswith("/") and not entry.is_folder:
            raise os_error(errno.ENOTDIR)
        return True
    elif old.is_folder and call.name == "cp":
        return True
    elif "n" not in options and ("u" not in options or entry.modified > old.modified):
        if options.last("i", "f") == "i" and not _agrees(call, f"overwrite '{target}'"):
            return False
        if options.has("b", "S"):
            with os_errors():
                call.disk.fs.rename(path, backup := path + options.get("S", "~"))
                call.disk.set_time(backup, old.modified)
        return True
    return False


def cp(call: Invocation) -> None:
    if unsupported := [arg for arg in call.args if arg.startswith("--no-preserve")]:
        raise Refusal(f"option {unsupported[0]} is not supported")
    options, names = call.parse(
        f"{_PLACING} r|R|recursive a|archive p preserve? parents L|dereference P|d|no-dereference"
    )
    kept = "all" if options.has("p", "a") else options.get("preserve", "none") or "all"
    disk, is_deep = call.disk, options.has("r", "a")

    def copy(source: str, target: str) -> None:
        entry = disk.entry(call.path(source), follow="L" in options or not (is_deep or "P" in options))
        if entry.is_folder and not is_deep:
            call.complain(f"-r not specified; omitting directory '{source}'")
        elif _may_place(call, options, entry, source, target):
            path = disk.resolve(call.path(target))
            old = disk.find(path)
            if "v" in options and not (old and old.is_folder):
                call.print(f"'{source}' -> '{target}'")
            with os_errors():
                if link := disk.link_target(entry.path):
                    disk.fs.symlink(link, path)
                    return
                if entry.is_folder:
                    disk.fs.mkdir(path, recursive=True)
                    for child in disk.children(entry.path):
                        copy(posixpath.join(source, child.name), posixpath.join(target, child.name))
                else:
                    disk.write(path, disk.read(entry.path))
                disk.fs.chmod(path, (old if old and not re.search("all|mode", kept) else entry).mode & 0o7777)
                if re.search("all|timestamps", kept):
                    disk.set_time(path, entry.modified)

    for source, target in _destinations(call, options, names):
        with call.trying(f"cannot stat '{source}'"):
            disk.entry(call.path(source), follow=False)
            with call.trying(f"cannot create '{target}'"):
                copy(source, target)


def mv(call: Invocation) -> None:
    options, names = call.parse(_PLACING)
    disk = call.disk
    for source, target in _destinations(call, options, names):
        with call.trying(f"cannot stat '{source}'"):
            entry = disk.entry(call.path(source), follow=False)
            with call.trying(f"cannot move '{source}' to '{target}'"), os_errors():
                if not _may_place(call, options, entry, source, target):
                    continue
                path = disk.resolve(call.path(target), follow=False)
                if entry.is_folder and disk.find(path) and disk.children(path):
                    raise os_error(errno.ENOTEMPTY)
                moved = [item for item in disk.walk(entry) if not item.is_link]
                disk.fs.rename(entry.path, path)
                for item in moved:
                    disk.set_time(path + item.path.removeprefix(entry.path), item.modified)
                if "v" in options:
                    call.print(f"renamed '{source}' -> '{target}'")


def ln(call: Invocation) -> None:
    options, names = call.parse("s|symbolic f|force n|no-dereference v|verbose T|no-target-directory")
    if "s" not in options:
        raise Refusal("hard links are not supported; use -s")
    if "n" in options and names and call.disk.link_target(call.path(names[-1])):
        options["T"] = ""
    for source, target in _destinations(call, options, [*names, "."] if len(names) == 1 else names):
        with call.trying(f"failed to create symbolic link '{target}'"), os_errors():
            if target.endswith("/"):
                raise os_error(errno.ENOENT)
            path = call.disk.resolve(call.path(target), follow=False)
            if old := call.disk.find(path, follow=False):
                if "f" not in options or old.is_folder:
                    raise os_error(errno.EEXIST)
                call.disk.fs.remove(path)
            call.disk.fs.symlink(source, path)
            if "v" in options:
                call.print(f"'{target}' -> '{source}'")


def touch(call: Invocation) -> None:
    options, names = call.parse("a m c|no-create d|date= r|reference= t=")
    if not names:
        raise Refusal("missing file operand")
    now = call.machine.clock.now
    if "r" in options:
        now = datetime.fromtimestamp(call.disk.entry(call.path(options["r"])).modified, UTC)
    text = options.get("d", "now")
    if "t" in options:
        stamp = re.fullmatch(r"(\d\d(?=\d{10}))?(\d\d)?(\d\d)(\d\d)(\d\d)(\d\d)(?:\.(\d\d))?", options["t"])
        if not stamp:
            raise Refusal(f"invalid date format '{options['t']}'")
        century, year, month, day, hour, minute, second = stamp.groups()
        text = f"{century or 20}{year or f'{now:%y}'}-{month}-{day} {hour}:{minute}:{second or '00'}"
    moment = parse_date(text, now).timestamp()
    for name in names:
        with call.trying(f"cannot touch '{name}'"):
            path = call.disk.resolve(call.path(name))
            entry = call.disk.entry(call.path(name)) if name.endswith("/") else call.disk.find(path)
            if (entry and "a" in options and "m" not in options) or (not entry and "c" in options):
                continue
            if not entry:
                call.disk.write(path, b"")
            if entry or options.has("d", "r", "t"):
                # bashkit's own stamp is what `[ a -nt b ]` reads.
                stamp_args = ["-d", f"@{int(moment)}"] if options.has("d", "r", "t") else []
                if call.run(call.child(), ["touch", *stamp_args, path]).exit_code:
                    raise os_error(errno.EACCES)
            call.disk.set_time(path, moment)


def mktemp(call: Invocation) -> None:
    call.args = [re.sub("^--tmpdir$", "-t", arg) for arg in call.args]
    options, names = call.parse("d|directory u|dry-run q|quiet t p|tmpdir= suffix=")
    template = re.fullmatch(r"(.*?)(X{3,})([^X/]*)", names[0] if names else "tmp.XXXXXXXXXX")
    if not template:
        raise Refusal(f"too few X's in template '{names[0]}'")
    folder = options.get("p", call.env.get("TMPDIR", "/tmp") if "t" in options or not names else "")
    letters = "".join(call.machine.random.choices(string.ascii_letters + string.digits, k=len(template[2])))
    name = posixpath.join(folder, template[1] + letters + template[3] + options.get("suffix", ""))
    with call.trying(f"failed to create '{name}'"), os_errors():
        path = call.disk.resolve(call.path(name))
        if "u" not in options:
            if "d" in options:
                call.disk.fs.mkdir(path)
            else:
                call.disk.write(path, b"")
            call.disk.fs.chmod(path, 0o700 if "d" in options else 0o600)
        call.print(name)
