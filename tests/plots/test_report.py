import re
from xml.etree import ElementTree

import numpy
import pandas
import pytest

from puremlp import Classifier, PuremlpError, Regressor, datasets, load, plots
from puremlp.data.table import Rows

from .reading import words

HOSTILE = '</text><script>"&\x00\x1b[31m\ud800'
CURVES, CONFUSION, WEIGHTS = "Learning curves", "Confusion matrix", "The network's weights"


def titles(model, X, y):
    return [picture.title for picture in plots.model_pictures(model.fit(X, y), X, y)]


@pytest.fixture(scope="module")
def hostile_pictures():
    X, y = datasets.three_class(30)
    X, y = Rows(X, [HOSTILE, "x" * 100_000]), [HOSTILE * (k + 1) for k in y]
    return [
        *plots.model_pictures(Classifier(epochs=2).fit(X, y), X, y),
        plots.line_chart({HOSTILE: [1, 2]}, title=HOSTILE, x_label=HOSTILE),
        plots.prediction_grid([[0, 1, 1, 0]], [HOSTILE], ["b"]),
    ]


def test_each_kind_of_data_gets_its_own_pictures():
    table = [CURVES, CONFUSION, "Decision regions", WEIGHTS]
    assert titles(Classifier(epochs=1), *datasets.penguins()) == table
    assert titles(Classifier(epochs=1), [[1], [2]], ["a", "b"]) == table
    assert titles(Classifier(epochs=0), [["red"], ["blue"]], [0, 1]) == [CONFUSION, WEIGHTS]
    assert titles(Regressor(epochs=1), [["red"], ["blue"]], [1, 5]) == [CURVES, "The fit", WEIGHTS]
    X, y = datasets.digits()
    images = [CURVES, CONFUSION, "Predictions", "Mistakes", "First-layer weights"]
    assert titles(Classifier(hidden=[2], epochs=1), X[:60], y[:60]) == images


def test_arrays_frames_and_loaded_models_give_the_same_pictures(tmp_path):
    X, y = datasets.moons(40)
    model = Classifier(hidden=[3], epochs=2).fit(X, y)
    expected = plots.model_pictures(model, X, y)
    assert plots.model_pictures(model, numpy.array(X), numpy.array(y)) == expected
    assert plots.model_pictures(model, pandas.DataFrame(X), pandas.DataFrame(y)) == expected
    model.save(tmp_path / "model.json")
    assert plots.model_pictures(load(tmp_path / "model.json"), X, y)[-3:] == expected[-3:]


def test_labels_stay_text_and_stay_short(hostile_pictures):
    for picture in hostile_pictures:
        tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(picture.svg).iter()}
        assert tags <= {"svg", "style", "title", "text", "path", "rect", "circle", "g"}
        assert len(picture.svg.encode()) < 50_000
    assert '</text><script>"&\\x00' in words(hostile_pictures[-2])


def test_a_picture_leaves_its_host_page_alone(hostile_pictures):
    for picture in hostile_pictures:
        root = ElementTree.fromstring(picture.svg)
        assert not any({"id", "class"} & element.attrib.keys() for element in root.iter())
        selectors = re.findall(r"([^{}]+)\{[^{}]*\}", root[0].text)
        assert set(selectors) == {"svg:root"}


def test_a_picture_shows_in_a_notebook_and_saves(hostile_pictures, tmp_path):
    picture = hostile_pictures[0]
    picture.save(tmp_path / "curves.svg")
    assert (tmp_path / "curves.svg").read_text("utf-8").strip() == picture._repr_svg_()
    with pytest.raises(PuremlpError, match="no folder"):
        picture.save(tmp_path / "missing" / "curves.svg")


def test_a_report_holds_everything_and_fetches_nothing(hostile_pictures, tmp_path):
    report = plots.Report(HOSTILE, hostile_pictures, {HOSTILE: "97%"}, f"one\n{HOSTILE}")
    report.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(picture.svg in page for picture in hostile_pictures)
    assert ">97%<" in page
    assert ">one\n&lt;/text&gt;" in page
    assert not re.search(r'<script|\x1b|src=|url\(|@import|href="(?!data:)', page)


def test_pictures_and_reports_show_in_a_notebook_and_leave_its_page_alone():
    X, y = datasets.xor()
    pictures = plots.model_pictures(Classifier(epochs=1).fit(X, y), X, y)
    for shown in (pictures, plots.Report("XOR", pictures, {"Rows": 4}, "text")):
        markup = shown._repr_html_()
        for picture in pictures:
            assert picture.svg in markup
            markup = markup.replace(picture.svg, "")
        assert not re.search("<(style|html|body|meta)", markup)


def test_no_text_shrinks_below_11_pixels_on_a_phone(hostile_pictures):
    deep = Classifier([3] * 9, epochs=0).fit(*datasets.xor())
    wide = [plots.network_diagram(deep), plots.confusion_matrix(range(30), range(30))]
    for picture in [*hostile_pictures, *wide]:
        root = ElementTree.fromstring(picture.svg)
        least = re.search(r"min-width:(\d+)", root.get("style"))
        scale = max(340, int(least[1]) if least else 0) / int(root.get("viewBox").split()[2])
        sizes = [float(e.get("font-size")) for e in root.iter() if "font-size" in e.attrib]
        assert round(scale * min(sizes), 1) >= 11
