"""Numbers stay numbers, with the right value, and categories stay categories."""

import pytest

from puremlp import Classifier, PuremlpError, read_csv

from .files import as_text, flowers, strokes, with_column, write


def read_column(folder, cells, **options):
    """The cells, as read from a file whose other columns hold no decimal mark."""
    rows = [[cell, "ab"[n % 2], "yes"] for n, cell in enumerate(cells * 2)]
    path = write(folder, as_text([["value", "group", "label"], *rows], ";"))
    X, _ = read_csv(path, **options)
    return [row[0] for row in X[: len(cells)]], X


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ([".28", "3504.", "1e-3", "+2", "-0.5"], [0.28, 3504, 0.001, 2, -0.5]),
        (["5,1", "4.9", ",5", "−1,5E-2"], [5.1, 4.9, 0.5, -0.015]),
        (["1.234", "5.678"], [1.234, 5.678]),  # a semicolon does not imply decimal commas
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "2,500.75", "12.5"], [1234, 2500.75, 12.5]),
        (["1.234", "2.500,75"], [1234, 2500.75]),
        (["1 234,5", "1'234.5"], [1234.5, 1234.5]),
        (["$5", "-$1,234", "7"], [5, -1234, 7]),
        (["5,50 €", "12 €"], [5.5, 12]),
        (["12%", "7,5 %", "0"], [0.12, 0.075, 0]),
        (["2.5 kg", "3 kg"], [2.5, 3]),
    ],
)
def test_written_numbers_get_their_value(tmp_path, cells, numbers):
    assert read_column(tmp_path, cells)[0] == numbers


@pytest.mark.parametrize(
    ("cells", "point", "comma"),
    [
        (["1,234", "870"], 1234, 1.234),
        (["1.234", "870"], 1.234, 1234),
        (["1,234", "12.5"], 1234, 1.234),
        (["1,234", "5.678"], 1234, 1.234),
    ],
)
def test_a_number_with_two_readings_needs_the_decimal_option(tmp_path, cells, point, comma):
    with pytest.raises(PuremlpError, match=r"line \d, column 1 \('value'\).*decimal='point'"):
        read_column(tmp_path, cells)
    assert read_column(tmp_path, cells, decimal="point")[0][0] == point
    assert read_column(tmp_path, cells, decimal="comma")[0][0] == comma


def test_the_other_columns_show_the_decimal_mark(tmp_path):
    X, _ = read_csv(write(tmp_path, with_column("seeds", ['"1,234"', "870"] * 15)), "kind")
    assert X[0][-1] == 1234
    assert X.notes == ["In 'seeds', read 1,234 as 1234."]


@pytest.mark.parametrize("cells", [["5%", "6%", "7"], ["$5", "$6", "€7"], ["1.5 g", "2 g", "3 kg"]])
def test_a_second_unit_is_refused(tmp_path, cells):
    with pytest.raises(PuremlpError, match=r"line 4, .* is not in the unit of"):
        read_column(tmp_path, cells)


def test_missing_cells_are_counted_and_filled_from_the_training_rows(tmp_path):
    cells, X = read_column(tmp_path, ["1", "3", "", "?", "NA", "n/a", "NaN"])
    assert cells == [1, 3, None, None, None, None, None]
    assert "10 missing cells" in X.notes[0]
    model = Classifier(epochs=0, scale=False).fit(X[:7], [0, 1, 0, 1, 0, 1, 0])
    assert model.encode([[None, "a"], [100, "a"]])[0][0] == 2


def test_a_row_with_no_label_is_left_out_and_counted(tmp_path):
    rows = flowers()
    rows[3][-1], rows[7][-1] = "", "?"
    X, y = read_csv(write(tmp_path, rows), label=4)
    assert len(X) == len(y) == 28
    assert "Left out 2 rows with no label: lines 4, 8." in X.notes


@pytest.mark.parametrize("stray", ["oops", "inf", "-Infinity", "1e999", "5.Jan", "1O", "1_0"])
@pytest.mark.parametrize("numbers", [[n / 7 for n in range(30)], [0, 1] * 15], ids=["many", "few"])
def test_a_stray_cell_is_named_and_never_makes_categories(tmp_path, stray, numbers):
    cells = [*numbers[:5], stray, *numbers[6:]]
    with pytest.raises(PuremlpError, match=rf"line 7, column 5 \('height'\): '{stray}'"):
        read_csv(write(tmp_path, with_column("height", cells)), "kind")


def test_a_frequent_word_among_measurements_is_a_stray_too(tmp_path):
    with pytest.raises(PuremlpError, match="'unknown' stands in a column of numbers"):
        read_column(tmp_path, ["1.5", "2.5", "unknown", "unknown", "unknown"])


def test_a_stray_word_in_the_first_row_does_not_make_it_a_header(tmp_path):
    rows = [["oops", 2.5, 1.5, 0], *([*row[:2], 3.5, 1] for row in flowers())]
    with pytest.raises(PuremlpError, match="line 1, column 1: 'oops'"):
        read_csv(write(tmp_path, rows), label=4)


@pytest.mark.parametrize(
    "cells",
    [["2", "4", "more"], ["0", "1", "2", "3+"], ["1st", "2nd"], ["10-19", "20-29"], ["inf", "sup"]],
)
def test_a_short_scale_is_one_hot_in_any_share_of_its_rows(tmp_path, cells):
    read, X = read_column(tmp_path, cells)
    assert read == cells
    model = Classifier(epochs=0).fit(X[: len(cells)], [0, *[1] * (len(cells) - 1)])
    assert model.encoder_.columns[0].values == sorted(cells)


def test_numbers_are_one_hot_on_request(tmp_path):
    assert read_column(tmp_path, ["1", "2.0", "2"], one_hot="value")[0] == ["1", "2", "2"]


def test_case_spaces_and_composition_make_no_new_value_or_class(tmp_path):
    spellings = ["Crème fine", " crème fine ", "CRE\u0300ME\xa0FINE", "milk", "ｍｉｌｋ."] * 2
    X, y = read_csv(write(tmp_path, [["a", "b"], *([text, text] for text in spellings)]), "b")
    assert set(y) == {row[0] for row in X} == {"Crème fine", "milk"}


def test_pixels_are_bytes_and_share_one_scale(tmp_path):
    images, labels = strokes()
    X, y = read_csv(write(tmp_path, [[k, *image] for image, k in zip(images, labels)]))
    assert (X, y) == ([*map(bytes, images)], labels)
    brightest = max(map(max, images))
    assert Classifier(epochs=0).fit(X, y).encode(X)[0] == [v / brightest for v in images[0]]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [(["5,1", "4,9"], [5.1, 4.9]), (["$5", "$6"], [5, 6]), (["12%", "7%"], [0.12, 0.07])],
)
def test_the_library_reads_written_numbers_as_a_file_does(cells, numbers):
    rows = [[cell] for cell in cells]
    assert Classifier(epochs=0, scale=False).fit(rows, [0, 1]).encode(rows) == [
        [n] for n in numbers
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["870", "1,234", "1,234"], "Row 2, column 1: '1,234' can be 1234 or 1.234"),
        (["2024-03-01", "2024-03-02", "2024-03-01"], "is a date"),
    ],
)
def test_the_library_makes_no_categories_of_doubtful_numbers_or_dates(cells, message):
    with pytest.raises(PuremlpError, match=message):
        Classifier(epochs=0).fit([[cell] for cell in cells], [0, 1, 0])
