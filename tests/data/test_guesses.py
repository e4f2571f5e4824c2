"""Nothing is merged or dropped on a guess, and a wild value is named."""

from random import Random

import pandas as pd
import pytest

from puremlp import Classifier, PuremlpError, Regressor, hold_out, read_csv
from puremlp.training.split import folds

from .files import HEADER, as_text, flowers, with_column, write


def read(folder, cells, **options):
    """A table of these cells, five times over, as a feature and as the label."""
    rows = [["value", "label"], *([cell, cell] for cell in cells * 5)]
    X, y = read_csv(write(folder, as_text(rows, ";")), **options)
    return [row[0] for row in X[: len(cells)]], y[: len(cells)], " ".join(X.notes)


@pytest.mark.parametrize(
    "cells",
    [["AA", "Aa", "aa"], ["a", "A", "b", "B"], ["Aa", "aa", "other"], ["AaBbCc", "aabbcc"]],
)
def test_short_codes_stay_apart(tmp_path, cells):
    features, labels, notes = read(tmp_path, cells)
    assert features == labels == cells
    assert "kept these apart" in notes and repr(cells[1]) in notes
    rows = [[cell] for cell in cells]
    assert Classifier(epochs=100).fit(rows, cells).predict(rows) == cells


def test_words_merge(tmp_path):
    features, labels, notes = read(tmp_path, ["Yes", "yes", "No", "NO"])
    assert features == labels == ["Yes", "Yes", "No", "No"]
    assert "took these as one: 'Yes' and 'yes', 'No' and 'NO'" in notes


@pytest.mark.parametrize("cells", [["Mom", "mom", "dad"], ["A.", "A", "B"], ["x²", "x2", "y"]])
def test_no_merge_is_silent(tmp_path, cells):
    features, _, notes = read(tmp_path, cells)
    assert features == [cells[0], cells[0], cells[2]]
    assert f"took these as one: {cells[0]!r} and {cells[1]!r}" in notes


@pytest.mark.parametrize("cells", [["3.9", "3.10", "3.11"], [str(10**17 + n) for n in (1, 2, 3)]])
def test_a_class_loses_no_digit(tmp_path, cells):
    assert read(tmp_path, cells, task="classification", keep="value")[1] == cells


def test_a_leading_zero_that_is_left_off_is_said(tmp_path):
    assert "read 02134 as 2134" in read(tmp_path, ["02134", "501"])[2]


@pytest.mark.parametrize("cells", [["3.1", "3.10"], ["1", "01"], ["01", "02"]])
def test_codes_of_digits_stay_as_written(tmp_path, cells):
    assert read(tmp_path, cells, one_hot="value")[:2] == (cells, cells)


@pytest.mark.parametrize("cells", [["NA", "EU", "AS"], ["Na", "Mg", "K"]])
def test_na_among_codes_is_a_code(tmp_path, cells):
    assert read(tmp_path, cells)[:2] == (cells, cells)
    model = Classifier(epochs=60).fit(*read_csv(tmp_path / "table.csv"))
    assert model.predict(pd.read_csv(tmp_path / "table.csv", sep=";")[:3]).tolist() == cells


@pytest.mark.parametrize("words", [["YES", "NO"], ["M", "F"], ["cat", "dog"]])
def test_na_among_other_labels_is_no_label(tmp_path, words):
    assert "5 rows with no label" in read(tmp_path, [*words, "NA"])[2]


def test_a_gap_among_words_is_a_category_of_its_own():
    model = Classifier(epochs=0).fit([["pave"], ["pave"], ["NA"], ["gravel"]], [0, 0, 1, 0])
    assert model.encoder_.input_names == ["x1 = (missing)", "x1 = gravel", "x1 = pave"]
    assert model.encode([[None], ["?"]]) == [[1, 0, 0]] * 2


@pytest.mark.parametrize(
    "cells",
    [
        ["1Floor", "2Floor", "1.5Loft", "Split"],
        ["1Story", "2Story", "1.5Fin", "1.5Unf", "2.5Fin"],
        ["1.5L", "2.0L", "Electric"],
        [f"{n}{letter}" for n in range(1, 8) for letter in "AB"],
        ["Junior 1", "Market 2", "Decor 3", "2 Marks"],
        ["1:10", "1:20", "1:50"],
        ["01011", "00110"],
    ],
)
def test_words_with_digits_are_categories(tmp_path, cells):
    features, _, notes = read(tmp_path, cells)
    assert features == cells
    assert ("leading zeros" in notes) == cells[0].isdigit()


@pytest.mark.parametrize(
    "cells", [["1.5 MW", "2.5 mW"], ["5 MΩ", "6 mΩ"], ["1.5 MB", "2.5 Mb"], ["5 kg", "6 lb"]]
)
def test_two_units_are_refused(tmp_path, cells):
    with pytest.raises(PuremlpError, match=r"line 3, column 1 .* not in the unit"):
        read(tmp_path, cells)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.50", "(3.25)", "$-", "$ (1,000)", "($2)"], [1234.5, -3.25, 0, -1000, -2]),
        (["Rp. 850.000,-", "Rp 1.250.000", "Rp12.500"], [850000, 1250000, 12500]),
        (["12,- €", "(3,50 €)", "- €"], [12, -3.5, 0]),
        (["Rs. 1,00,000/-", "3.25-"], [100000, -3.25]),
        (["$ 1.250.000", "$ 850.000"], [1250000, 850000]),
        (["IDR 850.000", "IDR 12.500"], [850000, 12500]),
        (["CHF 1'234.50", "–CHF 3.25"], [1234.5, -3.25]),
        (["85 m2", "90 m2"], [85, 90]),
        (["60kg", "90kg"], [60, 90]),
        (["1.5 Kg", "2 kg"], [1.5, 2]),
    ],
)
def test_a_bookkeepers_numbers_get_their_value(tmp_path, cells, numbers):
    assert read(tmp_path, cells)[0] == numbers


@pytest.mark.parametrize("cells", [["1.250", "95", "12.500"], ["1.250", "12.500"]])
def test_thousands_among_semicolons_leave_doubt(tmp_path, cells):
    with pytest.raises(PuremlpError, match=r"line 2, .* can be 1\.25 or 1250"):
        read(tmp_path, cells)


def test_a_count_is_kept_unless_its_name_is_an_ids(tmp_path):
    rows = [["dose", "age", "effect"], *([n, 20 + n % 7, 2.5 * n] for n in range(1, 31))]
    assert read_csv(write(tmp_path, rows), "effect")[0].columns == ["dose", "age"]


@pytest.mark.parametrize(
    ("name", "first", "step"),
    [
        ("patientid", 1000, 3),
        ("userid", 7, 11),
        ("Serial", 1, 1),
        ("empno", 7369, 10),
        ("NIM", 2210511000, 1),
        ("matrikel", 2210511000, 1),
    ],
)
def test_an_id_is_dropped_and_said(tmp_path, name, first, step):
    X, _ = read_csv(
        write(tmp_path, with_column(name, range(first, first + 30 * step, step))), "kind"
    )
    assert "an id" in X.dropped[name]


@pytest.mark.parametrize(
    "copy", [lambda r: r[3].upper(), lambda r: len(r[3]) + (r[3] == "rose") * 3]
)
def test_a_copy_of_the_label_is_named(tmp_path, copy):
    X, _ = read_csv(write(tmp_path, with_column("twin", map(copy, flowers()))), "kind")
    assert [note for note in X.notes if "is the label" in note] == [
        "'twin' is the label 'kind' in another form. If new rows will not have it, leave it out "
        "with drop='twin'."
    ]


def test_a_copy_of_the_second_label_is_named(tmp_path):
    path = write(tmp_path, with_column("twin", [row[3] for row in flowers()]))
    assert "'twin' is the label 'kind'" in read_csv(path, ["soil", "kind"])[0].notes[0]


def test_equal_steps_under_an_unknown_name_are_kept_and_named(tmp_path):
    X, _ = read_csv(write(tmp_path, with_column("Zeile", range(1000, 1090, 3))), "kind")
    assert "Zeile" in X.columns and "'Zeile' goes up like a row number" in X.notes[0]


def test_a_label_in_another_unit_is_named(tmp_path):
    inches = [f"{float(row[0]) / 2.54:.3f}" for row in flowers()]
    X, _ = read_csv(write(tmp_path, with_column("inches", inches)), "length")
    assert "'inches' is the label" in X.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *flowers(), ["3.40", "4.60", "clay", "average"]],
        [HEADER, *flowers(), ["3.40", "4.60", "clay", "total"]],
        [[*"abc", "kind"], [1, 0, 0, 0], [0, 1, 0, 0], *[[0, 0, 1, 0]] * 4, [1, 1, 0, 1]],
    ],
)
def test_a_last_row_is_totals_only_on_proof(tmp_path, rows):
    assert len(read_csv(write(tmp_path, rows), "kind")[0]) == len(rows) - 1


def test_a_row_of_true_averages_is_left_out(tmp_path):
    means = [f"{sum(float(row[j]) for row in flowers()) / 30:.2f}" for j in (0, 1)]
    sums = [f"{sum(float(row[j]) for row in flowers()):.2f}" for j in (0, 1)]
    for below in ([[*means, "", "Average"]], [[*sums, "", "Total"], [*means, "", "Mean"]]):
        assert len(read_csv(write(tmp_path, [HEADER, *flowers(), *below]), "kind")[1]) == 30


@pytest.mark.parametrize(("columns", "most"), [(30, 5000), (35, 5000), (40, 200)])
def test_amounts_beside_a_flag_are_no_pixels(columns, most):
    rng, y = Random(0), [0, 1] * 100
    X = [[*(rng.choice([0, rng.randint(1, most)]) for _ in range(columns)), k] for k in y]
    training, held_out = hold_out(X, y)
    model = Classifier(epochs=20).fit(*training)
    assert not model.encoder_.pixels and model.score(*held_out) > 0.95


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (["smoker", "sex", "risk"], [["smoker", "m", "hi"], ["never", "f", "lo"]] * 10),
        (
            ["400", "450", "kind"],
            [[0.46 + n / 100, 0.58 - n / 100, "ab"[n % 2]] for n in range(20)],
        ),
        (["401.5", "453.2", "y"], [[n / 20, 1 - n / 30, n / 7] for n in range(20)]),
        (["400 nm", "450 nm", "kind"], [[0.46 + n / 9, 0.58, "ab"[n % 2]] for n in range(20)]),
    ],
)
def test_a_header_never_becomes_a_class(tmp_path, header, rows):
    X, _ = read_csv(write(tmp_path, [header, *rows]), label=3)
    assert (X.source, len(X)) == (header, 20)


def test_a_first_row_that_could_be_either_leaves_doubt(tmp_path):
    path = write(tmp_path, [[1, 2, "kind"], *([n % 4, n % 5, "ab"[n % 2]] for n in range(20))])
    with pytest.raises(PuremlpError, match=r"line 1 could be a header .* header=True"):
        read_csv(path, label=3)


def test_copies_of_a_first_row_of_words_are_not_dropped_on_a_guess(tmp_path):
    path = write(tmp_path, [["red", "apple"], ["yellow", "banana"]] * 10)
    with pytest.raises(PuremlpError, match="a header that comes again or a row of data"):
        read_csv(path, label=2)
    assert len(read_csv(path, label=2, header=False)[1]) == 20


def test_of_two_headers_the_fuller_names_the_columns(tmp_path):
    X, _ = read_csv(write(tmp_path, [["size", "size", "", ""], HEADER, *flowers()]), "kind")
    assert (X.source, X.notes) == (HEADER, ["Left out 1 row with a second header: line 1."])


def test_a_second_header_of_words_is_named(tmp_path):
    path = write(tmp_path, [["q1", "q2"], ["Smoker?", "Risk"], *[["yes", "hi"], ["no", "lo"]] * 9])
    with pytest.raises(PuremlpError, match="line 2 looks like a second header"):
        read_csv(path, label=2)


def ages(wild=None):
    rng = Random(0)
    rows = [[age := rng.randint(18, 80), 2 * age + rng.random()] for _ in range(300)]
    rows[40][0] = wild or rows[40][0]
    return rows


def worst_fold(X, y):
    return min(Regressor([], epochs=30).fit(*a).score(*b) for a, b in folds(X, y, 3))


@pytest.mark.parametrize("wild", [99999, 999, -12345])
def test_one_wild_cell_is_named_and_hardly_moves_the_score(tmp_path, wild):
    path = write(tmp_path, [["age", "y"], *ages(wild)])
    X, y = read_csv(path)
    assert f"line 42, column 1 ('age'): {wild} is far" in X.notes[0]
    assert worst_fold(X, y) > 0.95
    assert read_csv(path, keep="age")[0][40] == [wild]


def test_many_different_wild_cells_are_missing(tmp_path):
    rows = ages()
    for n in range(0, 300, 25):
        rows[n][0] = 9000 + n
    assert read_csv(write(tmp_path, [["age", "y"], *rows]))[0].column(0).count(None) == 12


def test_a_cell_that_may_be_real_is_used_and_named(tmp_path):
    X, _ = read_csv(write(tmp_path, [["age", "y"], *ages(500)]))
    assert X[40] == [500] and "line 42, column 1 ('age'): 500 is far" in X.notes[0]


def test_nines_among_a_few_values_are_missing(tmp_path):
    X, _ = read_csv(write(tmp_path, with_column("flag", [9999, 0, *[0, 1] * 14])), "kind")
    assert X[0][-1] is None


def test_a_class_that_may_be_a_mark_is_kept_and_named(tmp_path):
    X, y = read_csv(write(tmp_path, with_column("label", [1, 2, 3, 2, -200] * 6)))
    assert y.count(-200) == 6 and "missing='-200'" in X.notes[0]


def test_the_library_warns_of_a_wild_cell():
    with pytest.warns(UserWarning, match="column 1: 99999 is far"):
        assert worst_fold([row[:1] for row in ages(99999)], [y for _, y in ages()]) > 0.95


def test_a_mark_for_no_reading_is_missing_in_features_and_label(tmp_path):
    rows = ages()
    for n in range(0, 300, 30):
        rows[n][0] = rows[n + 1][1] = 9999
    X, y = read_csv(write(tmp_path, [["age", "y"], *rows]))
    assert (X.column(0).count(None), len(y), max(y) < 200) == (10, 290, True)


def test_a_value_that_may_be_a_mark_is_named_with_its_remedy(tmp_path):
    rows = ages()
    for n in range(0, 300, 30):
        rows[n][0] = rows[n + 1][1] = -200
    path = write(tmp_path, [["age", "y"], *rows])
    notes = read_csv(path)[0].notes
    assert [("-200" in note, "missing='-200'" in note) for note in notes] == [(True, True)] * 2
    X, y = read_csv(path, missing=-200)
    assert (X.column(0).count(None), len(y)) == (10, 290)


@pytest.mark.parametrize(
    "cells",
    [
        [0] * 27 + [3, 5000, 8],
        [0, 1, 2, 3, 100] * 6,
        [2**n for n in range(30)],
        [0, *range(1990, 2019)],
    ],
    ids=["sparse", "doses", "doubling", "zero"],
)
def test_a_wide_spread_is_not_wild(tmp_path, cells):
    assert read_csv(write(tmp_path, with_column("amount", cells)), "kind")[0].column(3) == cells
