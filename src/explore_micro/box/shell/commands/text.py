"""Commands that count, cut or shuffle lines, and those with one fixed answer."""

import re
from collections.abc import Sequence
from itertools import product, zip_longest
from operator import add
from string import ascii_lowercase, digits

from explore_micro.box.shell.commands.invocation import Invocation, Refusal

_MAX_SHUFFLED = 200_000


def sudo(call: Invocation) -> None:
    call.complain("agent is not in the sudoers file.")


def help(call: Invocation) -> None:
    call.print(
        "GNU bash, version 5.2.15\n`compgen -b` lists the builtins, and `ls /usr/bin` the other commands."
    )


def envsubst(call: Invocation) -> None:
    _, formats = call.parse("")
    variable = re.compile(r"\$([A-Za-z_]\w*|\{[A-Za-z_]\w*\})", re.A)
    names = {name.strip("{}") for name in variable.findall(formats[0] if formats else call.stdin)}

    def value(match: re.Match[str]) -> str:
        return call.env.get(name, "") if (name := match[1].strip("{}")) in names else match[0]

    call.print(variable.sub(value, call.stdin), end="")


def more(call: Invocation) -> None:
    _, files = call.parse("d f s")
    for name in files or ["-"]:
        with call.trying(f"cannot open {name}"):
            text = call.read(name).decode(errors="replace")
            call.print(f"{':' * 14}\n{name}\n{':' * 14}\n" * bool(files) + text, end="")


def column(call: Invocation) -> None:
    if not any(re.match(r"-n?t|--table$", arg) for arg in call.args):
        call.run_stock(call.args)
        return
    options, files = call.parse("t|table s|separator= o|output-separator=")
    lines = b"".join(map(call.read, files or ["-"])).decode(errors="replace").split("\n")
    marks = options.get("s")
    rows = [
        re.split(f"[{re.escape(marks)}]", line) if marks else line.split() for line in lines if line.strip()
    ]
    widths = [max(map(len, cells)) for cells in zip_longest(*rows, fillvalue="")]
    for row in rows:
        cells = [
            cell.ljust(width)
            for cell, width in zip(row + [""] * len(widths), [*widths[:-1], 0], strict=False)
        ]
        call.print(options.get("o", "  ").join(cells))


def _counts(content: bytes, columns: list[str]) -> list[int]:
    counters = {
        "l": lambda: content.count(b"\n"),
        "w": lambda: len(content.split()),
        "m": lambda: len(content.decode(errors="ignore")),
        "c": lambda: len(content),
        "L": lambda: max(map(len, content.decode(errors="ignore").expandtabs().splitlines()), default=0),
    }
    return [counters[column]() for column in columns]


def wc(call: Invocation) -> None:
    options, files = call.parse("l|lines w|words m|chars c|bytes L|max-line-length redirected")
    columns = [column for column in "lwmcL" if column in options] or list("lwc")
    if not files and "c" in columns and "\ufffd" in call.stdin:
        raise Refusal("binary input on a pipe is not supported; write it to a file, and name that")
    contents: list[bytes | OSError] = []
    for name in files or ["-"]:
        try:
            contents.append(call.read(name))
        except OSError as error:
            contents.append(error)
    is_regular = not any(isinstance(content, IsADirectoryError) for content in contents) and not any(
        name.startswith("/dev/") or (name == "-" and "redirected" not in options) for name in files or ["-"]
    )
    size = sum(len(content) for content in contents if isinstance(content, bytes))
    width = 1 if len(columns) == 1 and len(files) < 2 else max(len(str(size)), 1 if is_regular else 7)
    totals = [0] * len(columns)

    def show(counts: list[int], label: str) -> None:
        call.print(" ".join(f"{count:{width}}" for count in counts) + f" {label}" * bool(files))

    for name, content in zip(files or ["-"], contents, strict=True):
        if isinstance(content, OSError):
            call.complain(f"{name}: {content.strerror}")
        if isinstance(content, bytes | IsADirectoryError):
            show(counts := _counts(content if isinstance(content, bytes) else b"", columns), name)
            totals = [
                (max if key == "L" else add)(*pair)
                for key, *pair in zip(columns, totals, counts, strict=True)
            ]
    if len(files) > 1:
        show(totals, "total")


def shuf(call: Invocation) -> None:
    options, operands = call.parse("n|head-count= e|echo i|input-range= r|repeat o|output= random-source=")
    if "i" in options:
        ends = re.fullmatch(r"(\d{1,18})-(\d{1,18})", options["i"])
        if not ends:
            raise Refusal(f"invalid input range: '{options['i']}'")
        items: range | list[str] = range(int(ends[1]), int(ends[2]) + 1)
    elif "e" in options:
        items = operands
    else:
        text = call.read(operands[0] if operands else "-").decode(errors="replace")
        items = text.removesuffix("\n").split("\n") if text else []
    repeats = "r" in options and len(items) > 0
    count = (
        options.number("n", _MAX_SHUFFLED + 1)
        if repeats
        else min(options.number("n", len(items)), len(items))
    )
    if count > _MAX_SHUFFLED:
        raise Refusal(f"more than {_MAX_SHUFFLED:,} lines are not supported; give -n")
    random = call.machine.random
    drawn = "".join(
        f"{item}\n" for item in (random.choices(items, k=count) if repeats else random.sample(items, count))
    )
    if "o" in options:
        call.disk.write(call.path(options["o"]), drawn.encode())
    else:
        call.print(drawn, end="")


def split(call: Invocation) -> None:
    options, operands = call.parse(
        "l|lines= b|bytes= n|number= d|numeric-suffixes a|suffix-length= additional-suffix="
    )
    content, prefix = call.read(operands[0] if operands else "-"), (operands[1:] or ["x"])[0]
    starts: Sequence[int]
    if options.has("b", "n"):
        amount = re.fullmatch(r"([1-9]\d{0,9})([kKM]?)", options.get("b", options.get("n", "")))
        if not amount:
            raise Refusal(f"the amount '{options.get('b', options.get('n'))}' is not supported")
        count = int(amount[1]) * {"": 1, "M": 2**20}.get(amount[2], 1024)
        size = count if "b" in options else max(len(content) // count, 1)
        starts = range(0, len(content) if "b" in options else size * count, size)
    else:
        ends = [match.end() for match in re.finditer(b"\n(?=.)", content, re.S)]
        starts = [0, *ends][:: options.number("l", 1000) or len(ends) + 1] if content else []
    letters, length = digits if "d" in options else ascii_lowercase, min(options.number("a", 2), 9)
    # Past this many, GNU's suffixes grow longer.
    if len(starts) > len(letters) ** length - ("a" not in options) * len(letters):
        raise Refusal("so many files are not supported; give a larger -a")
    for place, suffix in zip(range(len(starts)), product(letters, repeat=length), strict=False):
        call.machine.budget.check()
        piece = content[starts[place] : starts[place + 1] if place + 1 < len(starts) else None]
        call.disk.write(call.path(prefix + "".join(suffix) + options.get("additional-suffix", "")), piece)


def tail(call: Invocation) -> None:
    if call.args and re.fullmatch(r"\+\d+", call.args[0]):
        call.args.insert(0, "-n")
    if call.args and (count := re.fullmatch(r"-(\d+)(f?)", call.args[0])):
        if len(call.args) > 2:
            raise Refusal(f"option used in invalid context -- {count[1][0]}")
        call.args[:1] = [f"-{count[2]}n", count[1]]
    options, files = call.parse(
        "n|lines= c|bytes= q|quiet|silent v|verbose f|F|follow retry z|zero-terminated"
    )
    end = b"\0" if "z" in options else b"\n"
    unit = options.last("n", "c") or "n"
    amount = re.fullmatch(r"([+-]?)(\d{1,18})([kKM]?)", options.get(unit, "10"))
    if not amount:
        raise Refusal(f"invalid number of {'lines' if unit == 'n' else 'bytes'}: '{options[unit]}'")
    size = int(amount[2]) * {"": 1, "M": 2**20}.get(amount[3], 1024)
    part = slice(max(size - 1, 0), None) if amount[1] == "+" else slice(-size, None if size else 0)
    for name in (files or ["-"]) if size or amount[1] == "+" or "f" in options else ():
        with call.trying(f"cannot open '{name}' for reading"):
            is_folder = name != "-" and (entry := call.disk.find(call.path(name))) and entry.is_folder
            content = b"" if is_folder else call.read(name)
            if "v" in options or (len(files) > 1 and "q" not in options):
                call.print("\n" * bool(call.stdout) + f"==> {'standard input' if name == '-' else name} <==")
            if is_folder:
                call.complain(f"error reading '{name}': Is a directory")
                if amount[0] in ("+0", "+1"):  # As GNU's does.
                    return
            if unit == "n":
                *lines, rest = content.split(end)
                content = b"".join(([line + end for line in lines] + [rest] * bool(rest))[part])
            call.print((content if unit == "n" else content[part]).decode(errors="replace"), end="")
    if "f" in options and files and call.stdout:
        if call.machine.alarms:
            call.machine.clock.slept = min(alarm for alarm, _ in call.machine.alarms)
        else:
            call.complain("stopped following: nothing else writes to the file")
