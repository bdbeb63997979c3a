"""bashkit's own commands, run in a second interpreter with their arguments put right."""

import gzip
import re
import shlex
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, groupby

from explore_micro.box.program import Output
from explore_micro.box.shell.budget import CPU_SECONDS
from explore_micro.box.shell.commands import dialects, jq_numbers
from explore_micro.box.shell.commands.dates import parse_date
from explore_micro.box.shell.commands.files import copy_facts
from explore_micro.box.shell.commands.invocation import Invocation, Refusal
from explore_micro.box.shell.disk import BLOCK, DAY
from explore_micro.box.shell.machine import TIMED_OUT, Machine
from explore_micro.cases.schema import HOME

NEXT_LINE = r"(?<![\w\\-])[nN]\s*[;}\n]"
_JQ_VALUES = {"--indent": 1, "-L": 1} | dict.fromkeys(("--arg", "--argjson", "--slurpfile", "--rawfile"), 2)


def _stamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M:%S.%f")


def stamp_times(machine: Machine) -> None:
    """Writes the virtual times onto the files, for bashkit's commands to read."""
    disk = machine.disk
    tops = filter(None, map(disk.find, (HOME, "/tmp")))
    entries = [entry for top in tops for entry in disk.walk(top) if not entry.is_link]
    entries.sort(key=lambda entry: (entry.modified, entry.written))
    lines = []
    for moment, together in groupby(entries, key=lambda entry: entry.modified):
        for rank, entry in enumerate(together):
            # Files made in one virtual instant keep their order, a microsecond apart.
            stamp = moment + rank * 1e-6 * (moment >= machine.clock.start.timestamp())
            if abs(entry.written - stamp) > 5e-7:
                lines.append(shlex.join(["touch", "-d", _stamp(stamp), entry.path]))
    if lines:
        machine.execute(machine.child("/", {}), "\n".join(lines))
        for entry in entries:
            disk.set_time(entry.path, entry.modified)


def _age_test(test: str, amount: str, now: float) -> list[str]:
    """`-mtime` or `-mmin` as tests against fixed moments."""
    match = re.fullmatch(r"([+-]?)(\d{1,5}(?:\.\d+)?)", amount)
    if not match:
        raise Refusal(f"invalid argument `{amount}' to `{test}'")
    sign, count = match[1], float(match[2])
    unit, oldest = (DAY, count + 1) if test.endswith("time") else (60, count)

    def younger(units: float) -> list[str]:
        return ["-newermt", _stamp(now - units * unit)]

    if sign:
        return younger(count) if sign == "-" else ["(", "!", *younger(oldest), ")"]
    return ["(", *younger(oldest), "!", *younger(oldest - 1 - 0.5 / unit), ")"]


def _size_test(amount: str) -> list[str]:
    """To bashkit, a folder has no size."""
    if not (match := re.fullmatch(r"([+-]?)(\d{1,18})([bckMG]?)", amount)):
        raise Refusal(f"invalid argument `{amount}' to `-size'")
    units, count = -(-BLOCK // {"c": 1, "k": 2**10, "M": 2**20, "G": 2**30}.get(match[3], 512)), int(match[2])
    folders = ["-o", "-type", "d"] * {"+": units > count, "-": units < count, "": units == count}[match[1]]
    return ["(", "!", "-type", "d", "-size", amount, *folders, ")"]


def find(call: Invocation) -> None:
    words, args, now = iter(call.args), [], call.machine.now
    for word in words:
        if re.fullmatch("-[acm](time|min)", word):
            args += _age_test(word, next(words, ""), now)
        elif re.fullmatch("-newer[acm]t", word):
            args += ["-newermt", _stamp(parse_date(next(words, ""), call.machine.clock.now).timestamp())]
        elif word == "-daystart":
            now += DAY - now % DAY
        elif word == "-size":
            args += _size_test(next(words, ""))
        elif word == "-executable":
            args += ["(", word, "(", "!", "-type", "l", "-o", "-xtype", "d", ")", ")"]
        elif word == "-ls":
            args += ["-exec", "ls", "-dils", "{}", ";"]
        else:
            args.append(word)
    stamp_times(call.machine)
    call.run_stock(args, equipped=True)


def awk(call: Invocation) -> None:
    now = int(call.machine.now)

    def timeless(arg: str) -> str:
        arg = re.sub(r"\bsystime\(\s*\)", f"({now})", arg)
        arg = re.sub(r"\bstrftime\(\s*\)", 'strftime("%a %b %e %H:%M:%S %Z %Y")', arg)
        arg = re.sub(r'\b(strftime\(\s*(?:"[^"]*"|\w+))\s*\)', rf"\1, {now})", arg)
        return re.sub(r"\bsrand\(\s*\)", f"srand({call.machine.random.getrandbits(30)})", arg)

    call.run_stock([dialects.gawk(timeless(arg)) for arg in call.args], equipped=True)


def sed(call: Invocation) -> None:
    options, files = call.parse(
        "n|quiet|silent e|expression= f|file= E|r|regexp-extended i|in-place? s|separate z|null-data "
        "u|unbuffered follow-symlinks"
    )
    scripts = options.every("e") if options.has("e", "f") or not files else [files.pop(0)]
    words = [f"-{name}{options[name]}" for name in "nEisz" if name in options]
    for script in scripts:
        words += ["-e", dialects.posix_sed(script, extended="E" in options)]
    words += chain(*(("-f", name) for name in options.every("f")))
    if "follow-symlinks" in options:
        files = [call.disk.resolve(call.path(name)) for name in files]
    originals = {name + options["i"]: call.disk.find(call.path(name)) for name in files if options.get("i")}
    # At the end of one file, bashkit's `n` and `N` give up on all the others.
    is_apart = options.has("i", "s") and files and re.search(NEXT_LINE, "\n".join(scripts))
    codes = []
    for some in [[name] for name in files] if is_apart else [files]:
        call.run_stock([*words, "--", *some])
        codes.append(call.exit_code)
    call.exit_code = max(codes)
    for backup, entry in originals.items():
        if entry and call.disk.find(call.path(backup)):
            copy_facts(call, entry, backup)


def nl(call: Invocation) -> None:
    """bashkit's drops the carriage return at a line's end, so another character stands in for it."""
    options, files = call.parse(
        "b|body-numbering= i|line-increment= n|number-format= s|number-separator= v|starting-line-number= "
        "w|number-width="
    )
    texts = []
    for name in files or ["-"]:
        with call.trying(name):
            text = call.read(name).decode(errors="replace").replace("\r", "\ue000")
            texts.append(text + "\n" * (text[-1:] not in "\n"))
    call.stdin = "".join(texts)
    output = call.run(call.child(), ["nl", *chain(*((f"-{name}", value) for name, value in options.items()))])
    call.relay(
        Output(output.stdout.replace("\ue000", "\r"), output.stderr, output.exit_code or call.exit_code)
    )


def printf(call: Invocation) -> None:
    call.name = "printf"
    call.run_stock([*call.args[:1], *dialects.printf("".join(call.args[:1]), call.args[1:])])


def sort(call: Invocation) -> None:
    args = [re.sub(r"^--random-sort$|^-R$", "-s", arg) for arg in call.args]
    args = [arg.replace("R", "") if re.fullmatch(r"-[a-jl-nA-Z]+", arg) else arg for arg in args]
    call.run_stock(args)
    if args != call.args:
        groups = ["".join(same) for _, same in groupby("".join(call.stdout).splitlines(keepends=True))]
        call.machine.random.shuffle(groups)
        call.stdout = groups


def _ran_out(output: Output) -> bool:
    return output.exit_code == TIMED_OUT or output.stderr.endswith("jq: execution timed out\n")


def _jq_input(call: Invocation) -> str:
    texts = [call.stdin]
    for operand in call.args:
        with suppress(OSError):  # Not every operand is a file.
            texts.append(call.read(operand).decode(errors="replace"))
    return "\n".join(texts)


def _announce_jq(call: Invocation, output: Output) -> None:
    if jq_numbers.may_differ(output.stdout, " ".join(call.args), lambda: _jq_input(call)):
        call.machine.notices.append(
            "jq may spell a number otherwise here: its zeros, exponent or last digits"
        )
    missing = output.stderr and re.search(r"Could not open file (.*): ", output.stderr)
    if missing and output.stdout.count("\n") > 1 and missing[1] in call.args:
        later = call.args[call.args.index(missing[1]) + 1 :]
        slurps = any(re.fullmatch(r"-[a-zA-Z]*s[a-zA-Z]*|--slurp", arg) for arg in call.args)
        if not slurps and any(name and call.disk.find(call.path(name)) for name in later):
            call.machine.notices.append("jq reads on after a missing file here; the real jq may stop early")


def jq(call: Invocation) -> None:
    args = call.args.copy()
    place = 0
    while place < len(args) and re.match(r"--|-[a-zA-Z]+$", args[place]):
        place += 1 + _JQ_VALUES.get(args[place], 0)
    if place < len(args) and not any(re.fullmatch(r"-[a-zA-Z]*f|--from-file", arg) for arg in args):
        args[place] = dialects.jq(args[place], call.machine.now)
    # A loop in jq heeds only the wall clock. If that ran out because the host was busy, go again.
    seconds = CPU_SECONDS + 0.1
    while _ran_out(output := call.run(call.child(), ["jq", *args], seconds)):
        call.machine.budget.audit()
        call.machine.budget.check()
        seconds *= 1.5
    _announce_jq(call, output)
    call.relay(output)


def _xargs_words(line: str) -> list[str]:
    word = r"""(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'\\])+"""
    if re.search("[\"']", re.sub(word, "", line)):
        raise Refusal("unmatched quote; by default quotes are special to xargs unless you use the -0 option")
    return [_unquoted(found) for found in re.findall(word, line)]


def _unquoted(text: str) -> str:
    return re.sub(r""""([^"]*)"|'([^']*)'|\\(.)""", lambda match: match[match.lastindex or 0], text)


def xargs(call: Invocation) -> None:
    options, words = call.parse(
        "0|null d|delimiter= a|arg-file= n|max-args= L|max-lines= I= i|replace? r|no-run-if-empty t|verbose "
        "P|max-procs= x",
        in_order=True,
    )
    text, call.stdin, words = call.read(options.get("a", "-")).decode(errors="replace"), "", words or ["echo"]
    mark = options.get("I", options.get("i")) or "{}" * ("i" in options)
    if options.has("0", "d"):
        end = options.get("d", "\0")
        end = {"\\n": "\n", "\\t": "\t", "\\0": "\0"}.get(end, end) or "\0"
        lines = [[item] for item in text.removesuffix(end).split(end)] if text else []
    else:
        found = ((line, _xargs_words(line)) for line in text.split("\n"))
        lines = [[_unquoted(line.lstrip())] if mark else items for line, items in found if items]
    if "n" in options and not mark:
        lines = [[item] for line in lines for item in line]
    size = 1 if mark else options.number("n", options.number("L", len(lines))) or 1
    batches = [list(chain(*lines[at : at + size])) for at in range(0, len(lines), size)]
    child, exit_code = call.child(), 0
    call.machine.equip(child)
    for batch in batches or [[]] * (not mark and "r" not in options):
        call.machine.budget.check()
        argv = [word.replace(mark, batch[0]) for word in words] if mark else words + batch
        call.stderr += [f"{shlex.join(argv)}\n"] * ("t" in options)
        call.relay(call.run(child, argv))
        if call.exit_code == 255 or (call.exit_code == 127 and "command not found" in call.stderr[-1]):
            call.exit_code = 124 if call.exit_code == 255 else 127
            return
        exit_code = 123 if call.exit_code else exit_code
    call.exit_code = exit_code


def zgrep(call: Invocation) -> None:
    first_file = len(call.args)
    while first_file > 1 and call.disk.find(call.path(call.args[first_file - 1] or ".missing")):
        first_file -= 1
    args, files = call.args[:first_file], call.args[first_file:]
    call.failure_code, codes = 2, []
    for name in files or ["-"]:
        content = call.read(name)
        try:
            content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        except (OSError, EOFError, zlib.error):
            raise Refusal(f"{name}: invalid compressed data") from None
        call.stdin = content.decode(errors="replace")
        call.relay(call.run(call.child(), ["grep", f"--label={name}", *["-H"] * (len(files) > 1), *args]))
        codes.append(call.exit_code)
    call.exit_code = 2 if 2 in codes else min(codes)
