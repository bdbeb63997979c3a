"""Commands that pack files or check them."""

import gzip
import hashlib
import io
import posixpath
import re
import tarfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from stat import S_IFDIR, S_IFLNK, S_IFREG, filemode

from explore_micro.box.options import ParsedOptions
from explore_micro.box.shell.commands.files import copy_facts, make_folders
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.disk import DiskEntry, os_errors

SPOOL_IN, SPOOL_OUT = "/dev/.tar-in", "/dev/.tar-out"
NEEDS_INPUT, HAS_OUTPUT = 252, 253
"""Our commands pass only text, so these exit codes ask tar's shim to carry an archive through a file."""
COMPRESSORS = ("gzip", "gunzip", "bzip2", "bunzip2")
_MAX_UNPACKED = 50 * 2**20
_TAR_OPTIONS = """c|create x|extract|get t|list r|append f|file= z|gzip j|bzip2 a|auto-compress v|verbose
p|preserve-permissions m|touch k|keep-old-files O|to-stdout h|dereference C|directory= T|files-from= null
exclude= strip-components= wildcards remove-files no-same-owner overwrite"""


def checksum(call: Invocation) -> None:
    options, names = call.parse("c|check b|binary t|text tag quiet status strict ignore-missing w|warn")
    kind = call.name.removesuffix("sum")

    def digest(name: str) -> str:
        if name == "-" and "\ufffd" in call.stdin:
            raise Refusal("binary input on a pipe is not supported; write it to a file, and name that")
        return hashlib.new(kind, call.read(name)).hexdigest()

    def check(listing: str) -> None:
        lines = [
            line for line in call.read(listing).decode(errors="replace").splitlines() if line[:1] not in "#"
        ]
        size = hashlib.new(kind).digest_size * 2
        rows = [
            row for line in lines if (row := re.fullmatch(rf"\s*([0-9a-fA-F]{{{size}}}) [ *]?(.+)", line))
        ]
        if not rows:
            raise Refusal(f"{listing}: no properly formatted checksum lines found")
        verdicts = []
        for row in rows:
            if "ignore-missing" in options and not call.disk.find(call.path(row[2])):
                continue
            verdict = "FAILED open or read"
            with call.trying(row[2]):
                verdict = "OK" if digest(row[2]) == row[1].lower() else "FAILED"
            verdicts.append(verdict)
            if "status" not in options and not (verdict == "OK" and "quiet" in options):
                call.print(f"{row[2]}: {verdict}")
        skipped = len(lines) - len(rows)
        for count, one, many in (
            (skipped, "line is improperly formatted", "lines are improperly formatted"),
            (
                verdicts.count("FAILED open or read"),
                "listed file could not be read",
                "listed files could not be read",
            ),
            (verdicts.count("FAILED"), "computed checksum did NOT match", "computed checksums did NOT match"),
        ):
            if count and "status" not in options:
                call.stderr.append(f"{call.name}: WARNING: {count} {one if count == 1 else many}\n")
        if not verdicts:
            call.complain(f"{listing}: no file was verified")
        call.exit_code |= "FAILED" in verdicts or bool(skipped and "strict" in options)

    for name in names or ["-"]:
        with call.trying(name):
            if "c" in options:
                check(name)
            elif "tag" in options:
                call.print(f"{kind.upper()} ({name}) = {digest(name)}")
            else:
                call.print(f"{digest(name)} {'*' if 'b' in options else ' '}{name}")


def compress(call: Invocation) -> None:
    """gzip and its kin, on files: the new file takes the time and mode of the old."""
    call.name = call.name.removeprefix("_")
    options, names = call.parse(
        "d|decompress t|test k|keep f|force r|recursive v|verbose q|quiet n|no-name "
        "1|fast 2 3 4 5 6 7 8 9|best"
    )
    suffix = ".bz2" if call.name.startswith("b") else ".gz"
    unpacks = options.has("d", "t") or "unzip" in call.name

    def convert(name: str) -> None:
        if unpacks and not name.endswith((suffix, ".tgz")) and call.disk.find(call.path(name + suffix)):
            name += suffix
        entry = call.disk.entry(call.path(name), follow="f" in options)
        target = re.sub(r"\.tgz$", ".tar", name.removesuffix(suffix)) if unpacks else name + suffix
        if entry.is_folder and "r" in options:
            for child in call.disk.children(entry.path):
                if child.is_folder or child.name.endswith(suffix) == unpacks:
                    convert(posixpath.join(name, child.name))
        elif entry.is_link:
            call.complain(f"{name}: Too many levels of symbolic links")
        elif entry.is_folder or (target == name and "t" not in options):
            call.complain(f"{name}: {'is a directory' if entry.is_folder else 'unknown suffix'} -- ignored")
            call.exit_code = 2
        elif name.endswith(suffix) and not unpacks and "f" not in options:
            call.stderr.append(f"{call.name}: {name} already has {suffix} suffix -- unchanged\n")
        elif call.disk.find(call.path(target)) and not options.has("f", "t"):
            call.complain(f"{target} already exists; not overwritten")
            call.exit_code = 2
        else:
            spool = "/dev/.packed"
            call.disk.write(spool, call.disk.read(entry.path))
            tool = "bzip2" if suffix == ".bz2" else "gzip"
            done = call.machine.execute(
                call.child(), f"{tool} {'-dc' if unpacks else '-c'} {spool} > {spool}-out"
            )
            if done.exit_code:
                call.complain(f"{name}: not in {tool} format")
            elif "t" not in options:
                call.disk.write(call.path(target), call.disk.read(f"{spool}-out"))
                copy_facts(call, entry, target)
                if "k" not in options:
                    with os_errors():
                        call.disk.fs.remove(call.disk.resolve(call.path(name), follow=False))

    for name in names:
        with call.trying(name):
            convert(name)


def tar(call: Invocation) -> None:
    call.failure_code = 2
    if call.args and not call.args[0].startswith("-"):
        letters, *rest = call.args
        call.args = []
        for letter in letters:
            call.args += [f"-{letter}", *([rest.pop(0)] if letter in "fCT" and rest else [])]
        call.args += rest
    options, _ = call.parse(_TAR_OPTIONS, operand="member")
    name, spool = options.get("f", "-"), call.env.get("_SPOOL")
    if sum(map(options.has, "cxtr")) != 1:
        raise Refusal("You must specify one of the '-crtx' options")
    if name == "-" and not spool:
        raise Refusal("an archive on a pipe is not supported here; give -f FILE")
    if name == "-" and "c" not in options and spool != "full":
        call.exit_code = NEEDS_INPUT
        return
    try:
        with call.trying(f"{name}: Cannot open"):
            (_pack if options.has("c", "r") else _unpack)(call, options, name)
    except (tarfile.TarError, EOFError, zlib.error):
        raise Refusal("This does not look like a tar archive") from None


def _members(call: Invocation, options: ParsedOptions) -> Iterator[tuple[str, str]]:
    """Each name, after the folder that -C has set for it. The last pair has no name."""
    folder = call.cwd
    for option, value in options.given:
        if option == "C":
            folder = posixpath.join(folder, value)
            if not call.disk.find(f"{folder}/"):
                raise Refusal(f"{value}: Cannot open: No such file or directory")
        elif option == "T":
            names = call.read(value).decode(errors="replace").split("\0" if "null" in options else "\n")
            yield from ((folder, name) for name in names if name)
        elif option == "member" and value:
            yield folder, value
    yield folder, ""


def _is_excluded(options: ParsedOptions, name: str) -> bool:
    globs = (f"{a}{glob}{b}" for glob in options.every("exclude") for a in ("", "*/") for b in ("", "/*"))
    return any(fnmatchcase(name, glob) for glob in globs)


def _listed(member: tarfile.TarInfo, detail: int) -> str:
    name = member.name + "/" * member.isdir()
    if detail < 2:
        return name
    mode = filemode(member.mode | (S_IFDIR if member.isdir() else S_IFLNK if member.issym() else S_IFREG))
    owner, moment = f"{member.uname}/{member.gname}", datetime.fromtimestamp(member.mtime, UTC)
    link = f" -> {member.linkname}" * member.issym()
    return f"{mode} {owner} {member.size:{max(18 - len(owner), 1)}} {moment:%F %R} {name}{link}"


def _pack(call: Invocation, options: ParsedOptions, file: str) -> None:
    path = SPOOL_OUT if file == "-" else call.disk.resolve(call.path(file))
    *members, _ = _members(call, options)
    if not members and "T" not in options:
        raise Refusal("Cowardly refusing to create an empty archive")
    old = call.disk.content(path) if "r" in options else None
    buffer, packed = io.BytesIO(old or b""), list[DiskEntry]()

    def add(folder: str, name: str) -> None:
        entry = call.disk.entry(posixpath.join(folder, name), follow="h" in options)
        if entry.path == path or _is_excluded(options, name):
            return
        member = tarfile.TarInfo(re.sub(r"^(/|\.\./)+", "", name).rstrip("/") or ".")
        content = b"" if entry.is_folder or entry.is_link else call.disk.read(entry.path)
        member.type = (
            tarfile.DIRTYPE if entry.is_folder else tarfile.SYMTYPE if entry.is_link else tarfile.REGTYPE
        )
        member.linkname = call.disk.link_target(entry.path) or ""
        member.mode, member.mtime, member.size = entry.mode & 0o7777, int(entry.modified), len(content)
        member.uname = member.gname = entry.owner
        archive.addfile(member, io.BytesIO(content))
        packed.append(entry)
        call.machine.budget.check()
        if "v" in options:
            (call.stderr if file == "-" else call.stdout).append(
                _listed(member, len(options.every("v"))) + "\n"
            )
        for child in call.disk.children(entry.path) if entry.is_folder else ():
            add(folder, posixpath.join(name, child.name))

    with tarfile.open(fileobj=buffer, mode="a" if old else "w", format=tarfile.GNU_FORMAT) as archive:
        for folder, name in members:
            with call.trying(f"{name}: Cannot stat"):
                add(folder, name)
    content, ending = buffer.getvalue(), file[-2:] * ("a" in options)
    if "z" in options or ending == "gz":
        content = gzip.compress(content, 6, mtime=0)
    elif "j" in options or ending == "z2":
        import bz2  # Some builds of Python lack it.

        content = bz2.compress(content)
    elif ending == "xz":
        raise Refusal("xz is not supported")
    call.disk.write(path, content)
    for entry in packed[::-1] if "remove-files" in options else ():
        with call.trying(f"{entry.name}: Cannot rmdir"), os_errors():
            call.disk.fs.remove(entry.path)
    if file == "-":
        call.exit_code = HAS_OUTPUT + bool(call.exit_code)


def _unpack(call: Invocation, options: ParsedOptions, file: str) -> None:
    *pairs, (folder, _) = _members(call, options)
    wanted = {name.rstrip("/"): place for place, name in pairs}
    unmet, size, written = set(wanted), 0, []

    def selects(glob: str, name: str) -> bool:
        is_match = "wildcards" in options and (fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*"))
        return is_match or f"{name}/".startswith(f"{glob}/")

    with tarfile.open(fileobj=io.BytesIO(call.read(SPOOL_IN if file == "-" else file))) as archive:
        for member in archive:
            if (size := size + member.size + 512) > _MAX_UNPACKED:
                raise Refusal("the archive is too large")
            globs = [glob for glob in wanted if selects(glob, member.name)]
            unmet -= set(globs)
            if (wanted and not globs) or _is_excluded(options, member.name):
                continue
            if detail := len(options.every("v")) + ("t" in options):
                call.print(_listed(member, detail))
            parts = member.name.lstrip("/").split("/")[options.number("strip-components", 0) :]
            if "t" in options or not parts:
                continue
            source = archive.extractfile(member) if member.isfile() else None
            content = source.read() if source else b""
            if "O" in options:
                call.print(content.decode(errors="replace"), end="")
                continue
            with call.trying(f"{member.name}: Cannot open"), os_errors():
                path = call.disk.resolve(
                    posixpath.join(wanted[globs[0]] if globs else folder, *parts), follow=False
                )
                make_folders(call, path if member.isdir() else posixpath.dirname(path))
                if not member.isdir() and call.disk.find(path, follow=False):
                    if "k" in options:
                        raise FileExistsError(17, "File exists")
                    call.disk.fs.remove(path)
                if member.issym():
                    call.disk.fs.symlink(member.linkname, path)
                    continue
                if not member.isdir():
                    call.disk.write(path, content)
                call.disk.fs.chmod(path, member.mode)
                written.append((path, member.mtime))
    for path, moment in () if "m" in options else written:
        if call.disk.find(path):
            call.disk.set_time(path, moment)
    for name in sorted(unmet):
        call.complain(f"{name}: Not found in archive")
