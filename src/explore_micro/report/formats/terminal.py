"""A document as plain text."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from tabulate import tabulate

from explore_micro.io.text import one_line, printable
from explore_micro.report.document import Code, Document, Facts, Listing, Section, Sentences, Table, Tiles

MOST_ENTRIES, MOST_LINES = 12, 30
_NOTE_WIDTH = 100


def terminal(document: Document) -> str:
    chapters = (f"== {chapter.title} ==\n{terminal(chapter)}" for chapter in document.chapters)
    return printable("\n\n".join([_own_text(document), *chapters]))


def _own_text(document: Document) -> str:
    opening = [
        document.answer,
        *(f"FAILED: {failure}" for failure in document.failures),
        *(f"Note: {notice}" for notice in document.notices),
        *document.lead,
    ]
    blocks = ["\n".join(opening)]
    blocks += [
        "\n".join(filter(None, [step.advice, step.command and f"  {step.command}"]))
        for step in document.next_steps
    ]
    blocks += ["\n".join(filter(None, _lines(each))) for each in document.sections if not each.page_only]
    return "\n\n".join(filter(None, blocks))


def _lines(section: Section) -> Iterator[str]:
    yield section.title
    match section:
        case Table():
            yield _table([[str(cell) for cell in row] for row in section.rows], section.headings)
        case Tiles():
            yield ", ".join(f"{tile.text} {tile.note}" for tile in section.figures)
        case Facts():
            yield _table([[f"{name}:", value] for name, value in section.pairs if value])
        case Sentences():
            yield from section.lines
        case Code():
            lines = section.text.splitlines()
            yield from lines[:MOST_LINES]
            yield _more(len(lines) - MOST_LINES)
        case Listing():
            for entry in section.entries[:MOST_ENTRIES]:
                yield "  " + one_line(": ".join(filter(None, [entry.value, entry.label])), 200)
                yield entry.note and f"    {one_line(entry.note, 300)}"
                yield from (f"    {one_line(f'{one.source}: {one.text}', 200)}" for one in entry.quotes[:2])
            yield _more(len(section.entries) - MOST_ENTRIES)
    yield fill(section.note, _NOTE_WIDTH, break_on_hyphens=False, break_long_words=False)


def _more(count: int) -> str:
    return f"  and {count:,} more, which the HTML report and --json list" if count > 0 else ""


def _table(rows: Sequence[Sequence[str]], headings: Sequence[str] = ()) -> str:
    shown = [[printable(text) for text in row] for row in rows]
    table = tabulate(shown, list(map(printable, headings)), "plain", disable_numparse=True) if rows else ""
    return "\n".join(line.rstrip() for line in table.splitlines())
