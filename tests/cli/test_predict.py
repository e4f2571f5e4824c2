import csv

import pytest

from puremlp import Classifier, Regressor, read_csv, read_idx

from ..data.files import HEADER, as_text, flowers, strokes, with_column, write, write_idx_pair

TABLE = with_column("id", range(1, 31), first=True)  # id, length, width, soil, kind


@pytest.fixture(autouse=True)
def expected(tmp_path):
    """Saves a model from the library, and gives the rows that `predict` should write."""
    X, y = read_csv(write(tmp_path, TABLE), "kind")
    model = Classifier(epochs=10).fit(X, y)
    model.save(tmp_path / "m.json")
    return [[label, *map(str, p)] for label, p in zip(model.predict(X), model.predict_proba(X))]


@pytest.fixture
def predict(puremlp, tmp_path):
    def run(content, options=""):
        write(tmp_path, content, "new.csv")
        status, out, err = puremlp(f"predict m.json new.csv {options}")
        return [*csv.reader(out.splitlines())] if status == 0 else None, err

    return run


def columns(*places):
    return [[row[j] for j in places] for row in TABLE]


FORMS = {
    "as in training": TABLE,
    "no label": columns(0, 1, 2, 3),
    "features alone": columns(1, 2, 3),
    "another order": columns(3, 4, 2, 0, 1),
    "another case": [[str(cell).upper() for cell in row] for row in TABLE],
    "an extra column": [[*row, "spare"] for row in TABLE],
    "an empty label": [TABLE[0], *([*row[:4], ""] for row in TABLE[1:])],
    "no header": TABLE[1:],
    "no header or label": columns(0, 1, 2, 3)[1:],
    "no header or id": columns(1, 2, 3, 4)[1:],
    "no header, features alone": columns(1, 2, 3)[1:],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rows", [30, 1])
def test_every_form_gives_the_same_predictions(predict, expected, form, rows):
    table = FORMS[form][: len(FORMS[form]) - 30 + rows]
    for written in (table, as_text(table, ";", ";\r\n").replace(".", ",")):
        header, *found = predict(written, "--probabilities")[0]
        assert header == ["prediction", "p(aster)", "p(lily)", "p(rose)"]
        for (label, *shares), (right, *wanted) in zip(found, expected[:rows], strict=True):
            # A product for one row adds up in another order, which can change the last digit.
            assert label == right
            assert [*map(float, shares)] == pytest.approx([*map(float, wanted)], rel=1e-12)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (columns(1, 3), "lacks the column 'width'"),
        (columns(1, 3)[1:], "2 columns, but the model takes 3 features: length, width, soil"),
        ([HEADER[:3], ["long", 2, "clay"]], "line 2, column 1 ('length'): 'long'"),
        ([HEADER], "no rows"),
    ],
)
def test_a_file_that_does_not_fit_gets_its_cause(predict, table, message):
    rows, err = predict(table)
    assert rows is None
    assert message in err


def test_a_new_category_or_a_gap_gets_a_prediction_and_a_note(predict):
    rows, err = predict([HEADER[:3], [1.5, 6.5, "peat"], [5.5, "?", "7"]])
    assert len(rows) == 3
    assert "In 'soil', training never saw 'peat', '7'" in err
    assert "1 missing cell" in err


def test_a_value_in_another_unit_gets_a_note(predict):
    assert predict(TABLE)[1] == ""
    assert "line 2, column 1 ('length'): 150 is far" in predict([HEADER[:3], [150, 6.5, "clay"]])[1]


def test_columns_can_be_copied(predict, expected):
    assert predict(TABLE, "--copy ID")[0][:2] == [["id", "prediction"], ["1", expected[0][0]]]


def test_no_label_becomes_a_formula_or_a_second_line(predict, tmp_path):
    labels = ["=1+1", "@cmd", "two\nlines\x1b", "-", "-5"]
    Classifier(epochs=300).fit([[n] for n in range(5)], labels).save(tmp_path / "m.json")
    rows, _ = predict([[n] for n in range(5)])
    assert rows[1:] == [["'=1+1"], ["'@cmd"], ["two\\nlines\\x1b"], ["-"], ["-5"]]


def test_a_regression_of_one_column_with_decimal_commas(predict, tmp_path):
    X, y = read_csv(write(tmp_path, [["stem length", "y"], *(row[:2] for row in flowers())]))
    model = Regressor(epochs=2).fit(X, y)
    model.save(tmp_path / "m.json")
    assert predict("Stem length\n1,5\n")[0][1:] == [[str(*model.predict([[1.5]]))]]
    assert "no probabilities" in predict("1.5\n", "--probabilities")[1]


def test_a_model_of_idx_images_predicts_images_and_tables(puremlp, predict, tmp_path):
    path = write_idx_pair(tmp_path)
    Classifier(epochs=10).fit(*read_idx(path)).save("m.json")
    images, labels = strokes()
    answers = [["prediction"], *([str(label)] for label in labels)]
    assert puremlp(f"predict m.json {path.name}").out == as_text(answers)
    labelled = [[k, *image] for image, k in zip(images, labels)]
    assert predict(images)[0] == predict(labelled, "--label 1")[0] == answers
    assert predict([["label", *(f"pixel{j}" for j in range(64))], *labelled])[0] == answers
    assert "name it with --label" in predict(labelled)[1]


def test_an_id_is_never_taken_for_an_unnamed_feature(puremlp, tmp_path):
    (tmp_path / "xor.csv").write_text("0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    (tmp_path / "new.csv").write_text("Id,a,b\n1,1,0\n2,1,1\n")
    puremlp("train xor.csv --label 3 --save xor.json")
    refused = puremlp("predict xor.json new.csv")
    assert refused.status == 1 and "'Id' would be taken" in refused.err
    mended = puremlp("predict xor.json new.csv --label Id")
    assert mended.out.split() == ["prediction", "1", "0"] and "took a, b" in mended.err
