"""Mends for faults of bashkit's interpreter and of its busiest commands.

Each costs time, so it is fitted only once an action, or a script in the world, could meet its fault.
"""

import re

from bashkit import Bash

from explore_micro.box.shell.commands import archives, dialects, wrapped
from explore_micro.box.shell.commands.invocation import Invocation, command
from explore_micro.box.shell.machine import Machine
from explore_micro.box.shell.shims import ALIASES, shims
from explore_micro.box.shell.workarounds import RANDOM_DEVICE, Context, has_huge_braces, mended
from explore_micro.cases.schema import World

_AWK_SIGN = rf"systime|strftime|srand|{dialects.FIELD_AGAINST_ZERO}"
_WRAPPERS = {
    "find": (r"-[acm](time|min)\b|-[ac]?newer|-printf|\s-(ls|size|executable)\b", wrapped.find),
    "awk": (_AWK_SIGN, wrapped.awk),
    "gawk": (_AWK_SIGN, wrapped.awk),
    "sed": (
        rf"{wrapped.NEXT_LINE}|--follow-symlinks|"
        r"\s-[a-zA-Z]*i[^\s']|--in-place=|"
        r"[aic][ \\].{0,500}\\[nt]|[*+]\?|\b(\w{1,20})\\?\|[\w |\\]{0,80}\1",
        wrapped.sed,
    ),
    "nl": (r"\bnl\b", wrapped.nl),
    "sort": (r"\bsort\b.*\s(-\w*R|--random)", wrapped.sort),
    **{
        f"{kind}sum": (r"sum\s+(-[-cb]|\S+ +-[-c])", archives.checksum)
        for kind in ("md5", "sha1", "sha256", "sha512")
    },
}
_DEFINITION = re.compile(r"\b(\w+) *\(\)|\b(?:function|alias) +(\w+)")
_RANDOM_BYTES = 2**16


def _fill_random_device(machine: Machine, code: str) -> None:
    if RANDOM_DEVICE in code:
        machine.disk.write(RANDOM_DEVICE, machine.random.randbytes(_RANDOM_BYTES))
        machine.notices.append(f"/dev/urandom ends after {_RANDOM_BYTES:,} bytes")


def _mended_file(call: Invocation) -> None:
    """Prints the mended text of the script that these words would run, or fails if it needs no mending."""
    is_named = call.args[0] in ("sh", "bash")
    entry = call.disk.find(call.path(call.args[is_named] or "."))
    script = code = ""
    if entry and not entry.is_folder and (is_named or entry.mode & 0o111):
        script = code = call.disk.read(entry.path).decode(errors="replace")
    if "\0" not in script and "BASH_SOURCE" not in script and re.match(r"(?!#!)|#!.*\b(ba)?sh\s*\n", script):
        code = mended(script, Context(call.machine.programs.keys(), has_shims=False))
        if re.search(r"\btar\s.{0,200}(f -\s|\|)|\| *tar\s", code):
            code = f"tar() {{ {shims()['tar'].body}\n}}; {code}"
    _fill_random_device(call.machine, code)
    call.print(code)
    call.exit_code = int(code == script and "LINENO" not in code)


class Repairs:
    def __init__(self, world: World, seed: int) -> None:
        self._setup = f"RANDOM={seed % 2**31}; unset EPOCHSECONDS EPOCHREALTIME; exec 61>&1 62>&2\n"
        self._unread = "\n".join(
            f.text for name, f in world.files.items() if f.executable or name.endswith(".sh")
        )
        if re.search(r"\|\s*while\s", self._unread):
            self._setup += ALIASES
        self._taken: set[str] = set()
        self._fitted: set[str] = set()
        self._seconds_zero = 0.0
        self._redirects = False

    def before(self, bash: Bash, machine: Machine, script: str) -> str:
        """Readies the interpreter for a script, and gives the text to run."""
        text, setup = f"{self._unread}\n{script}", self._setup
        self._unread = self._setup = ""
        for name, (sign, wrapper) in _WRAPPERS.items():
            is_due = name in text and name not in self._fitted and name not in machine.programs
            if is_due and re.search(sign, text):
                self._fitted.add(name)
                machine.add_command(bash, name, command(wrapper))
        self._taken.update(map("".join, _DEFINITION.findall(script)), machine.programs)
        context = Context(
            self._taken,
            merges_errors=any(sign in script for sign in ("2>&1", "&>", "|&")),
            has_exports="_export_functions" in self._fitted or "export -f" in script,
        )
        code = mended(script, context)
        setup += self._new_functions(machine, f"{text}\n{code}")
        if "_script " in code and "_mended" not in machine.commands:
            machine.add_command(bash, "_mended", command(_mended_file))
        if "sleep" in self._fitted:
            setup += f"SECONDS={int(machine.clock.slept - self._seconds_zero)} "
            setup += f"EPOCHSECONDS={int(machine.now)} EPOCHREALTIME={machine.now:.6f}\n"
        if setup:
            bash.execute_sync(setup)
        if re.search(r"\bzip\s", script):
            wrapped.stamp_times(machine)
        _fill_random_device(machine, code)
        if code != script and re.search(r"\bset -\w*x|\b(declare|typeset) -f", script):
            machine.notices.append("traces and listed functions show some commands as the box reworded them")
        if has_huge_braces(code):
            machine.budget.stop("a brace expansion is too large")
        self._redirects = self._redirects or bool(re.search(r"(?<!-)\bexec\b", script))
        return code

    def after(self, bash: Bash, machine: Machine) -> None:
        bash.clear_cancel()
        machine.unsaid.clear()
        if self._redirects:
            bash.execute_sync("exec 1>&61 2>&62")
        if (
            "sleep" in self._fitted
            and (seconds := bash.execute_sync("echo $SECONDS").stdout.strip()).isdigit()
        ):
            self._seconds_zero = machine.clock.slept - int(seconds)

    def _new_functions(self, machine: Machine, text: str) -> str:
        setup = ""
        for name, shim in shims().items():
            is_due = shim.word in text and name not in self._fitted and name not in machine.programs
            if is_due and re.search(shim.sign, text):
                self._fitted.add(name)
                setup += f"{name}() {{ {shim.body}\n}}; export -f {name}\n"
        return setup
