"""The machine around the home folder: which commands exist, and the read-only system folders."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from bashkit import Bash, FileSystem

HOSTNAME = "box"
BINARY_MARK = b"\x7fELF"
STOCK = frozenset(
    """[ awk base32 base64 basename bash bunzip2 bzcat bzip2 cat cksum cmp comm cut dirname
    echo egrep env expand false fgrep find fold free gawk grep groups gunzip gzip head
    hexdump hostname id join kill less md5sum nice nl nohup nproc numfmt od paste printenv
    printf ps pwd readlink rev rg rmdir sed sh sha1sum sha256sum sha512sum sort
    strings tac tee test tr true truncate uname uniq unlink unzip whoami xxd yes zip""".split()  # noqa: SIM905
)
"""bashkit's own commands that agree with their originals."""

# Looks like a program, and hands its arguments to the command of its own name.
_LAUNCHER = (
    BINARY_MARK + b"\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x01\0\0\0 2>/dev/null #"
    + b"\0\x01\0\x08\x10\0\0\x04" * 40
    + b'/lib64/ld-linux-x86-64.so.2\0libc.so.6\0\n"${0##*/}" "$@" #'
    + b"\0\x02\0\0\x18\0\x06\0" * 90
    + b"\n"
)  # fmt: skip
SCRIPTS = {
    "zcat": b"""#!/bin/sh
if [ "$1" != -f ]; then gzip -dc "$@"; exit; fi
shift
for file; do gzip -dc "$file" 2>/dev/null || cat "$file"; done
"""
}
_ETC = {
    "os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nNAME="Debian GNU/Linux"\n'
    'VERSION_ID="12"\nID=debian\n',
    "passwd": "root:x:0:0:root:/root:/bin/bash\nagent:x:1000:1000:agent:/home/agent:/bin/bash\n",
    "group": "root:x:0:\nagent:x:1000:\n",
    "hostname": f"{HOSTNAME}\n",
    "hosts": f"127.0.0.1\tlocalhost {HOSTNAME}\n",
    "timezone": "Etc/UTC\n",
}
_PROC = {"version": "Linux version 5.15.0 #1 SMP PREEMPT\n", "loadavg": "0.00 0.00 0.00 1/1 1\n"}

_REWORDINGS = {
    r"(?<=: command not found)\. .*": "",
    r"(?<=5\.15\.0)-sandbox|(?<=PREEMPT) sandbox| \([Bb]ashkit[^)\n]*\)| in bashkit\b": "",
    r"Bashkit 0\.20\.3 \(virtual bash interpreter\)": "GNU bash, version 5.2.15",
    r"\bBashkit (?=\w)|\bbashkit([ -]|::)(?=\w)": "",
}
_TIMING = r"real\t\d+m[\d.]+s\nuser\tunavailable\nsys\tunavailable"


def reworded(text: str, slept: float) -> str:
    """Output without bashkit's name and advice, and with virtual time in the report of `time`."""
    if any(sign in text for sign in ("ashkit", "sandbox", "not found. ")):
        for pattern, replacement in _REWORDINGS.items():
            text = re.sub(pattern, replacement, text)
    if "find: '" in text:
        text = re.sub(r"(?m)^find: '(.*)':", "find: \u2018\\1\u2019:", text)
    if "\tunavailable" in text:
        text = re.sub(
            _TIMING, f"real\t{slept // 60:.0f}m{slept % 60:.3f}s\nuser\t0m0.000s\nsys\t0m0.000s", text
        )
    return text


def _listed(script: str) -> frozenset[str]:
    return frozenset(Bash().execute_sync(script).stdout.split())


@cache
def own_words() -> frozenset[str]:
    """The shell's builtins and keywords."""
    return _listed("compgen -b; compgen -k")


@cache
def stock_programs() -> frozenset[str]:
    return _listed("compgen -c") - own_words()


def _folder(files: Mapping[str, bytes], mode: int) -> FileSystem:
    fs = FileSystem()
    for item in fs.read_dir("/"):
        fs.remove(f"/{item['name']}", recursive=True)
    for name, content in files.items():
        fs.write_file(f"/{name}", content)
        fs.chmod(f"/{name}", mode)
    return fs


@cache
def _settings() -> dict[str, FileSystem]:
    return {
        path: _folder({name: text.encode() for name, text in files.items()}, 0o644)
        for path, files in (("/etc", _ETC), ("/proc", _PROC))
    }


@lru_cache(maxsize=16)
def _binaries(names: frozenset[str]) -> FileSystem:
    return _folder(SCRIPTS | dict.fromkeys(names, _LAUNCHER), 0o755)


def install(bash: Bash, commands: frozenset[str]) -> None:
    """Mounts the system folders, which all boxes share."""
    binaries = _binaries(STOCK | commands)
    for path, fs in {"/bin": binaries, "/usr/bin": binaries, **_settings()}.items():
        bash.mount(path, fs, read_only=True)
    bash.remove("/home/user", recursive=True)
