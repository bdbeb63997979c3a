"""Keeps text from agents, cases and stores as text, wherever it is shown."""

import re

# Controls but for tab and newline, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_SURROGATES = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """For a terminal or XML: control characters are spelt out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), storable(text))


def storable(text: str) -> str:
    """Without lone surrogates, which JSON and argv can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def one_line(text: str, width: int = 80) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"


def cell(text: str) -> str:
    """For a CSV: a spreadsheet will not take it for a formula."""
    safe = printable(text)
    return "'" + safe if safe.lstrip().startswith(("=", "+", "-", "@")) or safe.startswith("\t") else safe


def prose(text: str) -> str:
    """For Markdown: on one line, with nothing that it would take for a link, a tag or a table's edge."""
    return re.sub(r"[\\`*\[\]<>|~&]|(?<![^\W_])_", r"\\\g<0>", printable(" ".join(text.split())))


def in_dollars(amount: float) -> str:
    """Small change gets four places, so that it does not read as nothing."""
    return f"${amount:,.{4 if 0 < amount < 0.1 else 2}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
