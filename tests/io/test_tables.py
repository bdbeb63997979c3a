import pytest

from explore_micro.io.tables import parse_number, read_table
from explore_micro.records.errors import InputError


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_table(path, wanted_columns=["exit_code", ("model", "agent")]))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("model,exit_code\nnorth,0\n", 2),
        ("\ufeffmodel,exit_code\r\nnorth,0\r\n", 2),
        ("model,exit_code\rnorth,0", 2),
        ("sep=;\nmodel;exit_code\nnorth;0\n;\n", 3),
        ("model\texit_code\n\nnorth\t0\n", 3),
        ('Results, "March\n\n Model , Exit Code ,\n north , "0",\n', 4),
        ("```csv\nmodel,exit_code\nnorth,0\n```\n", 3),
        ("model,exitCode\nnorth,0\nmodel,exitCode\n", 2),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, line):
    [row] = read(tmp_path, content)
    assert (row.line, row.cells) == (line, {"model": "north", "exit_code": "0"})


def test_rows_keep_their_first_line_past_long_and_multiline_fields(tmp_path):
    rows = read(tmp_path, f'model,exit_code\n"a\n{"b" * 200_000}",1\nsouth\n')
    assert [(row.line, row.number("exit_code")) for row in rows] == [(2, 1), (4, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("title\nmodel,code\n", "no column named exit_code .it has: model, code"),
        ("model,Model,exit_code\n", "model stands twice"),
        ("model,exit_code\na,0,5\n", "line 2 has 3 cells"),
        ('model,exit_code\na,0\n"b,1\nc,2\n', "line 3: .*double quotes"),
        ("model,exit_code\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.5", 0.5),
        ("0,125", 0.125),
        ("1.234", 1.234),
        ("50 %", 0.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1\u00a0234", 1234),
        ("\u22122e-1", -0.2),
    ],
)
def test_numbers_are_read_as_people_write_them(text, number):
    assert parse_number(text, "here") == number


@pytest.mark.parametrize("text", ["1,234", "nan", "1e999", "1_000", "1,2,3", ""])
def test_what_is_no_single_number_is_refused(text):
    with pytest.raises(InputError, match=r"^here: .*; write"):
        parse_number(text, "here")


def test_a_point_is_ambiguous_between_semicolons(tmp_path):
    [row] = read(tmp_path, "model;exit_code\na;1.234\n")
    with pytest.raises(InputError, match=r"line 2, exit_code: '1\.234' could be 1\.234 or 1234"):
        row.number("exit_code")
