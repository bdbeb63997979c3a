import pytest

from explore_micro.io.files import parse_yaml, read_yaml
from explore_micro.io.journal import Journal
from explore_micro.io.text import cell, printable
from explore_micro.records.errors import InputError


def test_plain_values_stay_as_typed():
    document = parse_yaml("a: [no, 007, 10:30, 1.10, 2026-10-12, 1e3, 1_000, .nan, 45, 1.5, true, null]", "f")
    assert document["a"] == [
        "no",
        "007",
        "10:30",
        "1.10",
        "2026-10-12",
        "1e3",
        "1_000",
        ".nan",
        45,
        1.5,
        True,
        None,
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "f").write_bytes("a: |\r\n  café\r\n  two\r\n".encode(encoding))
    assert read_yaml(tmp_path / "f") == {"a": "café\ntwo\n"}


BOMB = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 8)}]\n" for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\na: 2", "line 2: the key 'a' stands twice"),
        ("a: {{ x }}", "put quotes around"),
        ("a:\n\t- 1", "Indent with spaces"),
        ("", "holds no YAML keys"),
        ("a: " + "[" * 100_000, "nest"),
        ("a: " + "[" * 50 + "]" * 50, "nests deeper"),
        (BOMB, "aliases"),
        ("a: &a [*a]", "aliases"),
        ("a: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        ("a: caf\xe9 x".encode("latin-1"), "save it as UTF-8"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_yaml(text, "f.yaml")


def test_a_journal_cut_at_any_byte_keeps_its_whole_lines_and_goes_on(tmp_path):
    whole = Journal(tmp_path / "whole")
    for number in range(3):
        whole.append("line", number=number)
    content = whole.path.read_bytes()
    for length in range(len(content)):
        (tmp_path / "cut").write_bytes(content[:length])
        journal = Journal(tmp_path / "cut")
        offset = journal.append("line", number="new")
        assert [line["number"] for _, line in journal.entries()] == [
            *range(content[:length].count(b"}")),
            "new",
        ]
        assert journal.at(offset)["number"] == "new"


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "j").write_text('{"event": "run", "format": 2}\n')
    with pytest.raises(InputError, match="upgrade explore-micro"):
        list(Journal(tmp_path / "j").entries())


def test_escapes_and_formulas_stay_text():
    assert printable("\x1b[2Jhi\r\u202e\n") == "\\x1b[2Jhi\\r\\u202e\n"
    assert [cell(text) for text in ("=1+1", " @cmd", "a=b")] == ["'=1+1", "' @cmd", "a=b"]
