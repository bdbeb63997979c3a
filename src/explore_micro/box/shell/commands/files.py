"""Commands that make, copy, move and remove files."""

import errno
import posixpath
import re
import string
from collections.abc import Iterator
from datetime import UTC, datetime

from explore_micro.box.options import Options
from explore_micro.box.shell.commands.dates import parse_date
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.disk import Entry, os_error, os_errors

_PLACING = "f|force i|interactive n|no-clobber u|update v|verbose t|target-directory= T|no-target-directory"


def rm(call: Invocation) -> None:
    options, names = call.parse("r|R|recursive f|force d|dir v|verbose i I")
    if not names and "f" not in options:
        raise Refusal("missing operand")

    def remove(entry: Entry, name: str) -> None:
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


def _agrees(call: Invocation, question: str) -> bool:
    call.stderr.append(f"{call.name}: {question}? ")
    answer, _, call.stdin = call.stdin.partition("\n")
    return answer.lower().startswith("y")


def _destinations(call: Invocation, options: Options, names: list[str]) -> Iterator[tuple[str, str]]:
    if len(names) < 2 - ("t" in options):
        raise Refusal("missing file operand")
    *sources, target = [*names, options["t"]] if "t" in options else names
    folder = call.disk.find(call.path(target))
    into = bool(folder and folder.is_folder) and "T" not in options
    if not into and (len(sources) > 1 or "t" in options):
        raise Refusal(f"target '{target}': Not a directory")
    for source in sources:
        yield source, posixpath.join(target, posixpath.basename(source.rstrip("/"))) if into else target


def _may_place(call: Invocation, options: Options, entry: Entry, source: str, target: str) -> bool:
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
        return options.last("i", "f") != "i" or _agrees(call, f"overwrite '{target}'")
    return False


def cp(call: Invocation) -> None:
    call.args = [re.sub("^--preserve=.*", "-p", arg) for arg in call.args]
    options, names = call.parse(
        f"{_PLACING} r|R|recursive a|archive p|preserve L|dereference P|d|no-dereference"
    )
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
                disk.fs.chmod(path, (old if old and not options.has("p", "a") else entry).mode & 0o7777)
                if options.has("p", "a"):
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
            entry = call.disk.find(path)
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
