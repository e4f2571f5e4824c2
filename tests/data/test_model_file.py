import json
import math
import pickle
from pathlib import Path

import pytest

from puremlp import Classifier, PuremlpError, Regressor, datasets, load

from .files import write

VERSION_1 = Path(__file__).with_name("model-version-1.json")
VERSION_2 = Path(__file__).with_name("model-version-2.json")
# Models that puremlp 0.1.0 saved, each with what it predicted for some rows and for a file.
RELEASED = json.loads(Path(__file__).with_name("saved-by-0.1.0.json").read_text("utf-8"))


def test_a_version_1_file_still_opens():
    # Length 5 on clay is x = (1, 1, 0), so the hidden layer gives (1.5, 0) and z = (−1.5, 1.5).
    model = load(VERSION_1)
    assert model.predict([[5, "clay"]]) == ["rose"]
    assert model.predict_proba([[5, "clay"]])[0][1] == pytest.approx(1 / (1 + math.exp(-3)))


@pytest.mark.parametrize("case", RELEASED, ids=lambda case: case["name"])
def test_a_version_1_file_predicts_what_it_did(tmp_path, case):
    path, table = (
        write(tmp_path, json.dumps(case["model"]), "m.json"),
        write(tmp_path, case["file"]),
    )
    load(path).save(tmp_path / "again.json")
    for model in (load(path), load(tmp_path / "again.json")):
        answer = getattr(model, "predict_proba", model.predict)
        for rows, then in [(case["rows"], "for rows"), (model.read(table)[0], "for file")]:
            assert answer(rows) == [pytest.approx(p, rel=1e-12) for p in case[then]]
        assert (model.label_name_, model.source_columns_) == (
            case["model"]["label"],
            case["model"]["source_columns"],
        )
        assert [epoch._asdict() for epoch in model.history_] == case["model"]["history"]
        assert model.settings_._asdict().items() >= case["model"]["settings"].items()


def test_the_format_has_not_changed_without_a_new_version(tmp_path):
    load(VERSION_2).save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == VERSION_2.read_text()


def test_a_loaded_classifier_is_exactly_the_saved_one(tmp_path):
    X, y = datasets.penguins()
    model = Classifier(hidden=[4, 3], epochs=2).fit(X, y, held_out=(X, y))
    model.save(tmp_path / "m.json")
    again = load(tmp_path / "m.json")
    assert again.predict_proba(X) == model.predict_proba(X)
    assert (again.history_, again.settings_) == (model.history_, model.settings_)


@pytest.mark.parametrize(
    ("kind", "y"),
    [
        (Classifier, [False, True, True, False]),
        (Classifier, [1, "1", "é\n\ud800", 2.5]),
        (Regressor, [0.1, 1e9, -3, 4]),
        (Regressor, [[1, 2], [3, 4], [5, 6], [7, 9]]),
    ],
)
def test_labels_come_back_as_they_were(tmp_path, kind, y):
    X, _ = datasets.xor()
    model = kind(epochs=20).fit(X, y)
    model.save(tmp_path / "m.json")
    again = load(tmp_path / "m.json")
    assert repr((again.targets_, again.predict(X))) == repr((model.targets_, model.predict(X)))


def test_a_model_that_could_not_be_loaded_is_not_saved(tmp_path):
    path = write(tmp_path, "earlier")
    with pytest.raises(PuremlpError, match="word or a number"):
        Classifier(epochs=0).fit([[0], [1]], [(0, 0), (1, 1)]).save(path)
    model = load(VERSION_1)
    model.network_.layers[0].b[0] = math.nan
    with pytest.raises(PuremlpError, match="NaN"):
        model.save(path)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a puremlp model"),
        ("a,b\n1,2\n", "not a puremlp model"),
        ('{"layers": []}', "not a puremlp model"),
        ("[" * 100_000, "not a puremlp model"),
        (pickle.dumps([1, 2]), "not a puremlp model"),
        (VERSION_1.read_text()[:400], "cut off"),
        (VERSION_1.read_text().replace('"version": 1', '"version": 3'), "newer puremlp"),
        (VERSION_1.read_text().replace('"spread": 2.0', '"spread": 0'), "damaged"),
        (VERSION_1.read_text().replace('"spread": 2.0', '"spread": NaN'), "damaged"),
        (VERSION_1.read_text().replace('"clay", "sand"', '"clay"'), "columns do not match"),
        (VERSION_1.read_text().replace('"lily", "rose"', '"lily"'), "classes or targets"),
    ],
    ids=range(11),
)
def test_a_foreign_damaged_or_newer_file_is_refused(tmp_path, content, message):
    with pytest.raises(PuremlpError, match=message):
        load(write(tmp_path, content))


def places(value):
    """Every container in a JSON document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in [*value] if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("junk", [{"a": 1}, [[None]], 10**400], ids=["object", "list", "huge"])
@pytest.mark.parametrize("path", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_junk_in_any_place_is_refused(tmp_path, path, junk):
    document = json.loads(path.read_text())
    for part, key in places(document):
        if junk == 10**400 and isinstance(part[key], int | str):
            continue  # it can be a seed, or a class
        kept, part[key] = part[key], junk
        with pytest.raises(PuremlpError):
            load(write(tmp_path, json.dumps(document)))
        part[key] = kept
