"""Training decides once how a column is read, and names travel with the data."""

import datetime
from collections import namedtuple
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from puremlp import Classifier, PuremlpError, Regressor, datasets, explain, hold_out, load, read_csv
from puremlp.data import cells
from puremlp.training.split import folds

from .files import HEADER, as_text, flowers, write


def saved_model(folder, content, label="kind", **options):
    """A model of the table, after a trip through its file."""
    X, y = read_csv(write(folder, content), label, **options)
    Classifier(epochs=60).fit(X, y).save(folder / "m.json")
    return load(folder / "m.json")


def new_rows(model, folder, text, **options):
    return model.read(write(folder, text, "new.csv"), **options)[0]


PRICES = "size;price;kind\n" + "70,5;2.121;teuer\n41,2;870;billig\n" * 6
WEIGHTS = [["weight", "kind"], *([f"{n} kg", "ab"[n > 70]] for n in range(50, 95))]


@pytest.mark.parametrize("text", ["70;2.300\n", "size;price\n70;2.300\n", "Price,Size\n2.300,70\n"])
def test_the_decimal_mark_is_the_one_of_training(tmp_path, text):
    model = saved_model(tmp_path, PRICES)
    assert new_rows(model, tmp_path, text) == [[70, 2300]]
    assert model.encode([["70", "2.300"]]) == model.encode([[70, 2300]])


def test_a_new_file_with_the_other_mark_leaves_doubt(tmp_path):
    model = saved_model(tmp_path, PRICES)
    assert new_rows(model, tmp_path, "70.5;2300\n") == [[70.5, 2300]]
    with pytest.raises(PuremlpError, match=r"can be 2\.3 or 2300.*decimal='point'"):
        new_rows(model, tmp_path, "70.5;2.300\n")
    assert new_rows(model, tmp_path, "70.5;2.300\n", decimal="point") == [[70.5, 2.3]]


def test_a_new_column_that_proves_the_other_mark_is_read_by_it(tmp_path):
    model = saved_model(tmp_path, [HEADER, *flowers()])
    rows = new_rows(model, tmp_path, "1,5;6,5;clay\n2,125;6;sand\n")
    assert rows.column(0) == [1.5, 2.125]


def test_a_last_column_may_be_empty_in_every_new_row(tmp_path):
    assert new_rows(saved_model(tmp_path, PRICES), tmp_path, "1.250;\n") == [[1250, None]]


def test_rows_that_read_csv_read_in_another_way_are_refused(tmp_path):
    for table, new in [
        (PRICES, "size,price,kind\n70,2.345,a\n"),
        (WEIGHTS, "weight,kind\n1.5 lb,a"),
    ]:
        model = saved_model(tmp_path, table)
        with pytest.raises(PuremlpError, match=r"model\.read"):
            model.predict(read_csv(write(tmp_path, new), "kind")[0])


@pytest.mark.parametrize("cell", ["90 kg", "90kg", "90 KG", "90"])
@pytest.mark.parametrize("header", ["", "weight\n"])
def test_the_unit_is_the_one_of_training(tmp_path, header, cell):
    model = saved_model(tmp_path, WEIGHTS)
    assert model.encoder_.rows([[cell]]) == new_rows(model, tmp_path, header + cell) == [[90]]
    with pytest.raises(PuremlpError, match=r"'150\.5 lb' is not in the unit of this column"):
        new_rows(model, tmp_path, header + "150.5 lb")
    with pytest.raises(PuremlpError, match="not in the unit"):
        model.predict([["150.5 lb"]])


def test_a_percentage_needs_its_sign(tmp_path):
    model = saved_model(tmp_path, "rate,kind\n" + "5%,a\n12%,b\n" * 3)
    assert new_rows(model, tmp_path, "rate\n12%\n0.12\n") == [[0.12], [0.12]]
    with pytest.raises(PuremlpError, match="'12' lacks the %"):
        new_rows(model, tmp_path, "rate\n12\n")


def test_a_mark_for_missing_is_remembered(tmp_path):
    table = [HEADER, [-200, "unknown", "unknown", "rose"], *flowers()]
    model = saved_model(tmp_path, table, missing=[-200, "Unknown"])
    assert new_rows(model, tmp_path, "-200,0;UNKNOWN;unknown\n") == [[None] * 3]
    assert model.encode([[-200.0, "unknown", "unknown"]]) == model.encode([[None] * 3])


@pytest.mark.parametrize("words", [("False", "True"), ("FALSE", "TRUE"), ("false", "true")])
@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_true_and_false_are_the_same_in_a_file_and_a_frame(tmp_path, words, read):
    table = [["flag", "kind"], *([words[n % 2], words[1 - n % 2]] for n in range(20))]
    model, frame = saved_model(tmp_path, table), read(tmp_path / "table.csv")
    assert model.score(frame[["flag"]], frame["kind"]) == 1
    from_frame = Classifier(epochs=60).fit(frame[["flag"]], frame["kind"])
    assert from_frame.score(*from_frame.read(tmp_path / "table.csv")) == 1


def test_a_label_in_another_case_has_one_answer():
    model = Classifier(epochs=60).fit([[0], [1]], ["A", "B"])
    assert model.targets_.match(["a", "b", "c"]) == ["A", "B", "c"]
    assert model.score([[0], [1]], ["a", "b"]) == 1


@pytest.mark.parametrize(
    "X_as", [lambda X: X, pd.DataFrame.to_numpy, lambda X: pl.DataFrame(X.to_dict("list"))]
)
def test_a_split_keeps_each_label_with_its_row(X_as):
    rows, labels = datasets.iris()
    frame = (
        pd.DataFrame(rows, columns=rows.columns).assign(kind=labels).sample(frac=1, random_state=0)
    )
    X, y = X_as(frame[rows.columns]), frame["kind"]
    truth = dict(zip(map(tuple, rows), labels))
    for split in (hold_out(X, y), *folds(X, y, 3)):
        for X_side, y_side in split:
            assert [truth[tuple(row)] for row in X_side] == y_side
            assert X_side.columns == list(getattr(X, "columns", []))


def test_two_orders_of_one_index_leave_doubt():
    frame = pd.DataFrame({"x": range(10), "y": range(10)})
    with pytest.raises(PuremlpError, match=r"y\.loc\[X\.index\]"):
        Regressor().fit(frame[["x"]], frame["y"][::-1])


@pytest.mark.parametrize(
    "y", [datasets.sine()[1], [n // 2 for n in range(100)], [[n, -n] for n in range(100)]]
)
def test_amounts_are_split_without_being_asked(y):
    X, _ = datasets.sine()
    assert hold_out(X, y) == hold_out(X, y, stratify=False)
    assert len(hold_out(X, y).held_out[1]) == 20


NAMED_ROWS = {
    "dicts": lambda frame: frame.to_dict("records"),
    "Series": lambda frame: [row for _, row in frame.iterrows()],
    "named tuples": lambda frame: list(frame.itertuples()),
    "record array": lambda frame: frame.to_records(),
    "records": lambda frame: list(frame.to_records(index=False)),
    "polars": lambda frame: pl.DataFrame(frame.to_dict("list")),
}


@pytest.mark.parametrize("form", NAMED_ROWS)
def test_whatever_has_names_is_matched_by_name(form):
    X, y = datasets.iris()
    model = Classifier(epochs=1).fit(X, y)
    rows = NAMED_ROWS[form](pd.DataFrame(X[:3], columns=X.columns)[X.columns[::-1]])
    assert model.encode(rows) == model.encode([*X[:3]])
    if form != "polars":
        assert explain(model, rows[0], y[0]).text() == explain(model, X[0], y[0]).text()


def test_several_labels_are_matched_by_name():
    X, y = [[0], [1], [2]], pd.DataFrame({"p": [1.0, 2.0, 3.0], "q": [30.0, 20.0, 10.0]})
    model = Regressor(epochs=1).fit(X, y, held_out=(X, y[["q", "p"]]))
    assert model.score(X, y[["q", "p"]]) == model.score(X, y)
    assert model.history_[0].held_out_loss == pytest.approx(
        Regressor(epochs=1).fit(X, y, held_out=(X, y)).history_[0].held_out_loss
    )


def test_no_cell_of_a_dict_is_lost():
    with pytest.raises(PuremlpError, match="Row 2 has 2 cells, but row 1 has 1"):
        Classifier().fit([{"a": 1}, {"a": 2, "b": 3}], [0, 1])


def test_pandas_own_gap_among_words_is_a_gap():
    frame = pd.DataFrame({"soil": pd.array(["clay", None], dtype="string")})
    model = Classifier(epochs=0).fit(frame, [0, 1])
    assert model.encoder_.input_names == ["soil = (missing)", "soil = clay"]


def test_each_row_is_matched_by_its_own_names():
    AB, BA = namedtuple("AB", "a b"), namedtuple("BA", "b a")
    model = Classifier(epochs=0, scale=False).fit([{"a": 1, "b": 2}, {"b": 4, "a": 3}], [0, 1])
    assert model.encode([BA(2, 1), AB(1, 2), {"B": 2, "A": 1}]) == [[1, 2]] * 3


@pytest.mark.parametrize("names", [["size", 2022], [2021, 2022], [0, 1], [1, 0]])
def test_a_number_can_name_a_column(names):
    frame = pd.DataFrame([[1, 2], [3, 4]], columns=names)
    model = Classifier(epochs=0, scale=False).fit(frame, [0, 1])
    assert model.encode(frame[names[::-1]]) == [[1, 2], [3, 4]]


def test_the_rows_of_a_file_keep_their_names_when_picked(tmp_path):
    model = saved_model(tmp_path, [HEADER, *flowers()])
    X, _ = read_csv(tmp_path / "table.csv", "kind")
    turned, _ = read_csv(write(tmp_path, [row[::-1] for row in [HEADER, *flowers()]]), "kind")
    for rows in (turned[:2], [turned[0], turned[1]], X[:1] + turned[1:2]):
        assert model.encode(rows) == model.encode(X)[:2]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"zip": pd.Categorical([10115, 20095, 80331])}),
        pl.DataFrame({"zip": pl.Series(["10115", "20095", "80331"], dtype=pl.Categorical)}),
        pl.DataFrame({"zip": pl.Series(["1", "2", "3"], dtype=pl.Enum(["1", "2", "3"]))}),
        pd.DataFrame({"age": pd.cut([5, 15, 25], [0, 10, 20, 30])}),
    ],
)
def test_a_categorical_is_categories(frame):
    assert sorted(Classifier(epochs=0).fit(frame, [0, 1, 0]).encode(frame)) == [
        [0, 0, 1],
        [0, 1, 0],
        [1, 0, 0],
    ]


DAYS = [datetime.date(2024, 3, day) for day in (1, 2)]


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"day": pd.to_datetime(DAYS)}),
        pl.DataFrame({"day": DAYS, "x": [1.5, 2.5]}),
        np.array([DAYS], dtype="datetime64[ns]").T,
    ],
)
def test_a_date_never_becomes_a_number(X):
    with pytest.raises(PuremlpError, match=r"Row 1, column .*a date or a time"):
        Classifier(epochs=0).fit(X, [0, 1])


def test_a_sparse_matrix_is_its_rows():
    X = sparse.csr_matrix([[0, 2], [3, 0]])
    assert Classifier(epochs=0, scale=False).fit(X, [0, 1]).encode(X) == [[0, 2], [3, 0]]


@pytest.mark.parametrize("gap", ['""', ""])
def test_an_empty_row_is_a_row_unless_it_ends_the_file(tmp_path, gap):
    model = saved_model(tmp_path, [["hours", "kind"], [1, "a"], [9, "b"]])
    assert new_rows(model, tmp_path, f"hours\n1\n{gap}\n9\n{gap}\n") == [[1], [None], [9]]
    model = saved_model(tmp_path, [HEADER, *flowers()])
    rows = new_rows(model, tmp_path, "length,width,soil\n,,\n1,6,clay\n,,\n\n5,2,sand\n,,\n")
    assert rows == [[None] * 3, [1, 6, "clay"], [None] * 3, [5, 2, "sand"]]


def test_a_first_row_with_gaps_is_no_title(tmp_path):
    model = saved_model(
        tmp_path, [["soil", "width", "kind"], *([r[2], r[1], r[3]] for r in flowers())]
    )
    assert new_rows(model, tmp_path, "clay,\nsand,5\n") == [["clay", None], ["sand", 5]]


def test_a_word_is_tidied_once_and_not_in_every_row(monkeypatch):
    model, seen = Classifier(epochs=0).fit([["red"], ["blue"]], [0, 1]), []
    monkeypatch.setattr(cells, "tidied", lambda text: seen.append(text) or text)
    assert model.encode([["RED"]]) == [[0, 1]]
    once = len(seen)
    model.encode([["RED"]] * 100)
    assert len(seen) == 2 * once > 0


def random_table(rng):
    """A header and rows of plain values. The last column is the label."""
    kinds = [
        lambda: rng.randint(-300, 300) / 8,
        lambda: rng.randint(0, 4000),
        lambda: rng.choice(["red", "light blue", "green"]),
        lambda: rng.choice(["AA", "Aa", "aa"]),
        lambda: rng.random() < 0.5,
    ]
    chosen = rng.choices(kinds, k=rng.randint(1, 4))
    rows = [
        [
            *(None if n > 5 and rng.random() < 0.1 else kind() for kind in chosen),
            n + 0.5,
            ["no", "yes"][n % 2],
        ]
        for n in range(rng.randint(12, 19))
    ]
    return [*"abcd"[: len(chosen)], "size", "kind"], rows


def spelled(header, rows, rng):
    """The table as one of the files that people save."""
    separator, comma = rng.choice(",;\t|"), rng.random() < 0.5
    grouped, quoted, gap = rng.random() < 0.5, rng.random() < 0.3, rng.choice(["", "?", "n/a"])
    units = [rng.choice(["{}", "{}", "{} €", "{} kg"]) for _ in header]

    def cell(value, unit):
        if value is None:
            return gap
        if isinstance(value, str | bool):
            return (
                rng.choice([str.upper, str.title, str])(str(value))
                if len(str(value)) > 2
                else value
            )
        text = f"{value:,}" if grouped else str(value)
        return unit.format(text.translate(str.maketrans(".,", ",.")) if comma else text)

    lines = [header, *([*map(cell, row[:-1], units), row[-1]] for row in rows)]
    lines = [
        [f'"{text}"' if quoted or separator in text else text for text in line] for line in lines
    ]
    return separator, rng.choice(["\n", "\r\n"]), lines


@pytest.mark.parametrize("seed", range(40))
def test_any_spelling_gives_the_same_model_and_any_way_in_the_same_answers(tmp_path, seed):
    rng = Random(seed)
    header, rows = random_table(rng)
    separator, end, lines = spelled(header, rows, rng)
    plain = [header, *(["" if value is None else value for value in row] for row in rows)]
    expected = Classifier(epochs=2).fit(*read_csv(write(tmp_path, plain), "kind"))
    text = rng.choice(["", "\ufeff", "A title" + end]) + as_text(lines, separator, end)
    Classifier(epochs=2).fit(*read_csv(write(tmp_path, text), "kind")).save(tmp_path / "m.json")
    model = load(tmp_path / "m.json")
    assert model.network_.layers == expected.network_.layers

    together = model.encode(new_rows(model, tmp_path, text))
    frame = pd.DataFrame(rows, columns=header)[header[::-1]]
    assert model.encode(frame) == together
    for n, x in enumerate(together):
        line = as_text([lines[n + 1]], separator, end)
        ways = [
            new_rows(model, tmp_path, as_text([lines[0]], separator, end) + line),
            frame[n : n + 1],
            [rows[n][:-1]],
            [[text.strip('"') for text in lines[n + 1][:-1]]],
        ]
        assert [model.encode(way) for way in ways] == [[x]] * len(ways)
    one_by_one = [model.predict_proba([row[:-1]])[0] for row in rows]
    assert model.predict_proba(frame).tolist() == [pytest.approx(p) for p in one_by_one]
