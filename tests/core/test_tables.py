from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.decoding import encoding_notes
from grader.core.errors import InputError
from grader.core.tables import (
    Dialect,
    csv_for_spreadsheets,
    has_heading,
    parse_number,
    parse_table,
    read_table,
)
from tests.support import workbook

PLAIN = "id,Full Name,score\n007,Núñez,87.5\n"
SAVED = {
    "plain": PLAIN.encode(),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": PLAIN.encode("utf-16-be"),
    "windows-1252": PLAIN.encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r").encode(),
    "semicolons": "id;Full Name;score\n007;Núñez;87,5\n".encode(),
    "sep": "sep=;\nid;Full Name;score\n007;Núñez;87,5\n".encode(),
    "title": ('Marks, "spring" term\n\n' + PLAIN).encode(),
    "all quoted": '"id","Full Name","score"\n"007","Núñez","87.5"\n'.encode(),
    "text quoted": '"id","Full Name","score"\n007,"Núñez",87.5\n'.encode(),
    "case and spaces": " ID , full_name ,SCORE\n 007 , Núñez , 87.5\n".encode(),
}


def table_of(content):
    return parse_table(content, Path("t.csv"), has_heading("id"), "`id`")


def written_back(table):
    rows = [table.header, *(row.cells for row in table.rows)]
    return table.style.encode("".join(map(table.style.line, rows)))


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_reads_alike_and_is_written_back_alike(way):
    table = table_of(SAVED[way])
    (row,) = table.rows
    assert (row.text(table.column("id")), row.text(table.column("full name"))) == ("007", "Núñez")
    assert parse_number(row.text(table.column("score")), table.decimal_mark) == 87.5
    above = {"sep": b"sep=;\n", "title": b'Marks, "spring" term\n\n'}.get(way, b"")
    assert above + written_back(table) == SAVED[way]


def test_rows_know_their_lines_past_blank_and_broken_ones():
    table = table_of(b'Title\nid,note\n\na,"two\nlines"\n,\nb\n')
    assert [(row.line, row.cells) for row in table.rows] == [
        (4, ("a", "two\nlines")),
        (7, ("b", "")),
    ]


def test_a_quoted_cell_may_follow_a_space():
    assert table_of(b'id, note\na, "x, y"\n').rows[0].cells == ("a", "x, y")
    assert table_of(b'id,note\n  a,"x, "\n').rows[0].cells == ("  a", "x, ")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04rest", "workbook"),
        (b"\n\n", "is empty"),
        (b"a,b\n1,2\n", "no header row with `id`; it starts with `a,b`"),
        (b'id,x\n1,2\n3,"oops\n4,5\n', "line 3: a quotation mark is never closed"),
        (b"\x89PNG\x00\x00\x00\rIHDR\x00\x00\x01", "not a text file"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        table_of(content)


def test_a_missing_file_and_a_repeated_column_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / "none.csv", has_heading("id"))
    with pytest.raises(InputError, match="two `x` columns"):
        table_of(b"id,x,X\n").column("x")


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("87,5", ".", 87.5),
        ("0,125", "", 0.125),
        ("1,234.5", "", 1234.5),
        ("1.234,5", "", 1234.5),
        ("1\u00a0234", "", 1234),
        ("87,125", ",", 87.125),
        ("87.125", ".", 87.125),
        ("\u22123", "", -3),
        ("8.75E+01", "", 87.5),
    ],
)
def test_numbers(text, mark, value):
    assert parse_number(text, mark) == value


@pytest.mark.parametrize("text", ["1,234", "nan", "inf", "1e999", "9/10", "1_0", "1,2,3"])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"two ways|not a number"):
        parse_number(text, ".")


def test_a_character_that_the_old_encoding_lacks_is_not_lost():
    assert Dialect("cp1252").encode("李").decode("utf-8-sig") == "李"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.text('ab1,;\t"\n é', max_size=5)] * 2), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["minimal", "text", "all"]),
)
def test_whatever_is_written_is_read_back(cells, delimiter, quoting):
    style = Dialect(delimiter=delimiter, quoting=quoting)
    rows = [("k", *pair) for pair in cells]
    content = style.encode("".join(map(style.line, [("id", "x", "y"), *rows])))
    assert [row.cells for row in table_of(content).rows] == rows


def test_a_file_that_is_not_unicode_is_noted_and_its_bytes_are_written_back():
    content = "id,name\r\n1,Ђорђе Ќосе\r\n".encode("cp1251")
    table = table_of(content)
    assert "read as Windows-1252" in encoding_notes.pop(Path("t.csv"))
    assert written_back(table) == content
    assert table.rows[0].text(1).encode()


def test_text_for_a_spreadsheet_holds_no_formula_and_no_escape():
    written = csv_for_spreadsheets([["=1+1", "a\x1b[2Jb"]])
    assert written.decode("utf-8-sig") == "'=1+1,a\\x1b[2Jb\r\n"


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.85, "0%", "85%"),
        (0.07, "0.00%", "7%"),
        (85, '0"%"', "85"),
        (7, "000", "007"),
        (20260001234, "General", "20260001234"),
        (87.5, "0", "87.5"),
        (datetime(2026, 3, 4), "dd/mm/yyyy", "2026-03-04"),
        (datetime(2026, 3, 4), "m/d/yy h:mm", "2026-03-04 00:00:00"),
        (datetime(2026, 3, 4, 17, 30), "m/d/yy", "2026-03-04 17:30:00"),
        ("=1+2", "General", "=1+2"),
    ],
)
def test_a_workbook_s_cell_is_what_its_author_meant(value, number_format, text):
    content = workbook({"Marks": [["Spring"], [], ["id", "x"], ["a", value]]}, B4=number_format)
    (row,) = table_of(content).rows
    assert (row.line, row.text(1)) == (4, text)


def test_a_workbook_is_read_from_the_one_sheet_that_fits():
    notes, marks = [["Ask Sam"]], [["id"], ["a"]]
    assert table_of(workbook({"Notes": notes, "Marks": marks})).rows[0].cells == ("a",)
    with pytest.raises(InputError, match="`Old` and `New`; hide all but one"):
        table_of(workbook({"Old": marks, "New": marks}))
    with pytest.raises(InputError, match="no sheet of"):
        table_of(workbook({"Notes": notes}))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_is_written_back_in_its_own_byte_order(encoding):
    content = "\ufeffid,name\r\n1,Núñez\r\n".encode(encoding)
    table = table_of(content)
    assert table.rows[0].cells == ("1", "Núñez")
    assert written_back(table) == content
