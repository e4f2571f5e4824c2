"""However a table was saved, it reads the same, or the message says what is wrong and where."""

import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from puremlp import PuremlpError, limits, read_csv

from .files import HEADER, as_text, flowers, idx, write

BODY = flowers()
TABLE = [HEADER, *BODY]
TEXT = as_text(TABLE)
ROWS = [[float(length), float(width), soil] for length, width, soil, _ in BODY]
KINDS = [row[-1] for row in BODY]
TOTALS = [f"{sum(row[j] for row in ROWS):.2f}" for j in (0, 1)]

SAME_TABLE = {
    "commas": TEXT,
    "semicolons": as_text(TABLE, ";"),
    "bars": as_text(TABLE, "|"),
    "tabs": as_text(TABLE, "\t"),
    "doubled tabs": as_text(TABLE, "\t\t"),
    "one doubled tab": as_text(TABLE, "\t").replace("\trose", "\t\trose", 1),
    "runs of spaces": as_text([["", *row] for row in TABLE], "   "),
    "quotes": as_text([[f'"{cell}"' for cell in row] for row in TABLE]),
    "spaces around cells": as_text(TABLE, " , "),
    "spaces around quotes": as_text([[f' "{cell}" ' for cell in row] for row in TABLE]),
    "Windows line ends": as_text(TABLE, end="\r\n"),
    "old Mac line ends": as_text(TABLE, end="\r"),
    "no last line end": TEXT.rstrip(),
    "byte-order mark": "\ufeff" + TEXT,
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "empty rows": "\n" + as_text(TABLE, end="\n\n"),
    "bare separators": ";;;\n" + as_text(TABLE, ";") + ";;;\n" * 300,
    "trailing separator": as_text(TABLE, end=",\n"),
    "trailing separator in the header alone": TEXT.replace("\n", ",\n", 1),
    "trailing separator in the rows alone": as_text([HEADER]) + as_text(BODY, end=",\n"),
    "title": "Flowers\n\n" + TEXT,
    "padded titles": "Flowers,,,\nMeasured in May,,,\n" + TEXT,
    "comments": "# flowers, 30 of them\n# in cm, cm, words, words\n" + TEXT,
    "commented header": "# " + TEXT,
    "sep line": "sep=;\n" + as_text(TABLE, ";"),
    "units row": as_text([HEADER, ["cm", "cm", "", ""], *BODY]),
    "full units row": as_text([HEADER, ["cm", "cm", "type", "name"], *BODY]),
    "the header again": as_text([HEADER, *BODY[:20], HEADER, *BODY[20:]]),
    "the header again in capitals": as_text([HEADER, *BODY[:9], map(str.upper, HEADER), *BODY[9:]]),
    "totals row with a word": TEXT + as_text([[*TOTALS, "Total", "30"]]),
    "totals row without one": TEXT + as_text([[*TOTALS, "clay", "rose"]]),
    "decimal commas": as_text(TABLE, ";").replace(".", ","),
    "decimal commas and spaces": as_text(TABLE, " ").replace(".", ","),
    "quoted decimal commas": as_text([[f'"{c}"'.replace(".", ",") for c in r] for r in TABLE]),
    "decimal commas among points": as_text(TABLE, ";").replace(".", ",", 21),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table(tmp_path, form):
    X, y = read_csv(write(tmp_path, SAME_TABLE[form]), label="kind")
    assert (X, y) == (ROWS, KINDS)
    assert (X.columns, X.source, X.dropped) == (HEADER[:3], HEADER, {})


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("padded titles", "Skipped line 1 to 2"),
        ("units row", "a second header: line 2"),
        ("totals row without one", "of totals: line 32"),
    ],
)
def test_a_line_that_is_left_out_is_named(tmp_path, form, note):
    X, _ = read_csv(write(tmp_path, SAME_TABLE[form]), label="kind")
    assert note in X.notes[0]


@pytest.mark.parametrize("separator", [",", ";", "\t", "\t\t", "  "])
def test_without_a_header_every_row_is_data(tmp_path, separator):
    X, y = read_csv(write(tmp_path, as_text(BODY, separator)), label=4)
    assert (X, y, y.name) == (ROWS, KINDS, "column 4")


def test_a_table_of_words_has_a_header_if_its_first_row_never_recurs(tmp_path):
    words = [row[2:] for row in BODY]
    assert read_csv(write(tmp_path, words), label=2)[1] == KINDS
    assert read_csv(write(tmp_path, [HEADER[2:], *words]), label=2)[1] == KINDS


@pytest.mark.parametrize("header", ["0,1,2", "1990,2000,2010", "450.5,380.2,class"])
def test_numbers_can_be_a_header(tmp_path, header):
    X, _ = read_csv(write(tmp_path, header + "\n" + as_text([*r[:2], 1] for r in BODY)), label=3)
    assert (len(X), X.source) == (30, header.split(","))


def test_the_header_can_be_stated(tmp_path):
    path = write(tmp_path, [[7, 3, 5], [1, 2, 0], [4, 4, 1]])
    assert len(read_csv(path, label=3)[0]) == 3
    assert read_csv(path, label="5", header=True)[0].columns == ["7", "3"]


def test_a_header_may_lack_a_name_for_the_row_names(tmp_path):
    rows = [HEADER, *([n, *row] for n, row in enumerate(BODY, 1))]
    X, y = read_csv(write(tmp_path, as_text(rows, " ")), label="kind")
    assert (X, y, X.columns) == (ROWS, KINDS, HEADER[:3])


def test_an_empty_cell_between_tabs_is_missing_and_not_a_doubled_tab(tmp_path):
    X, _ = read_csv(write(tmp_path, as_text([*TABLE, [1.5, "", "clay", "rose"]], "\t")), "kind")
    assert [*ROWS, [1.5, None, "clay"]] == X


@pytest.mark.parametrize(("separator", "cell"), [(",", "flat 3 bed"), (";", "a,1,2")])
def test_a_mark_inside_every_row_is_not_the_separator(tmp_path, separator, cell):
    text = as_text([["home", "sold"], *[[cell, "yes"], [cell, "no"]] * 20], separator)
    assert read_csv(write(tmp_path, text), "sold")[0][0] == [cell]


def test_a_doubled_tab_far_down_is_still_one_separator(tmp_path):
    text = as_text([HEADER, *BODY * 10], "\t") + "1.5\t\t2.5\tclay\trose\n"
    assert read_csv(write(tmp_path, text), "kind")[0][-1] == [1.5, 2.5, "clay"]


def test_a_quoted_cell_may_hold_separators_and_line_ends(tmp_path):
    X, _ = read_csv(write(tmp_path, TEXT.replace("clay", '"clay,\n""wet"""')), "kind")
    assert {row[2] for row in X} == {'clay,\n"wet"', "sand"}


def test_columns_of_one_name_are_told_apart(tmp_path):
    X, _ = read_csv(write(tmp_path, [["size", "size", "soil", "kind"], *BODY]), "kind")
    assert X.columns == ["size", "size (column 2)", "soil"]


def test_another_encoding_is_read_when_named(tmp_path):
    path = write(tmp_path, TEXT.replace("rose", "rosé").encode("utf-16"))
    assert read_csv(path, "kind", encoding="utf-16")[1][-1] == "rosé"


REFUSED = {
    "empty": ("\n \n", "is empty"),
    "header alone": (as_text([HEADER]), "a header, but no rows"),
    "xlsx": (b"PK\x03\x04\x14\x00", "spreadsheet workbook"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "spreadsheet workbook"),
    "IDX": (idx([2, 2]), "IDX file"),
    "cp1252": (TEXT.replace("rose", "rosé").encode("cp1252"), "encoding='cp1252'"),
    "utf-16": (TEXT.encode("utf-16"), "encoding='cp1252'"),
    "utf-16 with no mark": (TEXT.encode("utf-16-le"), "encoding='cp1252'"),
    "cut-off gzip": (gzip.compress(TEXT.encode())[:-20], "cut off"),
    "short row": (TEXT + "1.5,clay,rose\n", "line 32 has 3 cells"),
    "long row": (TEXT + "1,5,2.5,clay,rose\n", "line 32 has 5 cells"),
    "unquoted decimal commas": (TEXT.replace(".", ","), "line 1 has 4 cells"),
    "ARFF": ("% flowers\n@RELATION f\n@attribute a numeric\n@data\n" + TEXT, "an ARFF file"),
    "web page": ("<!DOCTYPE html>\n<html>", "a web page"),
    "JSON": ('[{"length": 1.5, "kind": "rose"}]', "is JSON"),
    "the header again, turned": (TEXT + as_text([HEADER[::-1], BODY[0][::-1]]), "another order"),
    "PNG": (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
    "JPEG": (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
    "NumPy": (b"\x93NUMPY\x01\x00v\x00", "a binary file"),
    "open quote": (TEXT.replace("lily", '"lily', 1), "line 12: a cell opens a quote"),
    "two open quotes": (TEXT.replace("lily", '"lily', 2), "line 12: a cell opens a quote"),
    "one column": ("kind\nrose\nlily\n", "no column to learn from"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_broken_file_gets_its_cause(tmp_path, form):
    content, message = REFUSED[form]
    with pytest.raises(PuremlpError, match=message):
        read_csv(write(tmp_path, content), label="kind")


def test_a_file_that_cannot_be_opened_gets_its_cause(tmp_path):
    with pytest.raises(PuremlpError, match="No such file"):
        read_csv(tmp_path / "absent.csv")
    with pytest.raises(PuremlpError, match="no encoding 'utf-9'"):
        read_csv(write(tmp_path, TEXT), encoding="utf-9")


@pytest.mark.parametrize("form", ["commas", "gzip"])
@pytest.mark.parametrize(
    ("limit", "value"),
    [("FILE_BYTES", 500), ("LINE_LENGTH", 15), ("ROWS", 20), ("CELLS", 100), ("COLUMNS", 3)],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, form, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(PuremlpError, match="limit"):
        read_csv(write(tmp_path, SAME_TABLE[form]), label="kind")


PIECES = [*',;\t "#\n\n\n', "1", "0", "2.5", "1,234", "a", "id", "label", "?", "%", "$", "Total"]


@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, 1, 2]))
def test_any_text_gives_a_table_or_a_message(tmp_path, pieces, label):
    try:
        X, y = read_csv(write(tmp_path, "".join(pieces)), label)
    except PuremlpError:
        return
    assert len(X) == len(y) > 0
    assert {len(row) for row in X} == {len(X.columns)}
