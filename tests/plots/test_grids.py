"""The network diagram, the confusion matrix and the grids of images."""

from random import Random

import pytest

from puremlp import Layer, Network, PuremlpError, plots
from puremlp.core.network import uniform_layers
from puremlp.plots.style import BLUE, INK, ORANGE, VERMILION

from .reading import elements, polylines, texts, words

NETWORK = Network([Layer([[0.5, -2.0], [0.0, 0.0]], [0, 0])])


def test_a_weight_joins_its_own_input_and_unit_with_its_sign_and_size():
    picture = plots.network_diagram(NETWORK)
    x_1, x_2, y_1, _ = (float(unit.get("cy")) for unit in elements(picture, "circle"))
    positive, negative = (elements(picture, "path", stroke=c)[-1] for c in (BLUE, ORANGE))
    assert [y for _, y in polylines(positive)[0]] == [x_1, y_1]
    assert [y for _, y in polylines(negative)[0]] == [x_2, y_1]
    assert float(negative.get("stroke-width")) > 2 * float(positive.get("stroke-width"))


def test_gradients_replace_the_weights_and_must_match_them():
    picture = plots.network_diagram(NETWORK, [Layer([[0.25, 0], [0, -7]], [0, 0])])
    assert "−7" in texts(picture)
    assert "−2" not in texts(picture)
    with pytest.raises(PuremlpError, match=r"layers of \[1, 1\]"):
        plots.network_diagram(NETWORK, [Layer([[1]], [1])])


def test_a_wide_layer_shows_its_ends():
    picture = plots.network_diagram(Network(uniform_layers([784, 32, 10], Random(0))))
    assert {"x1", "x784", "784 inputs", "32 units"} <= set(texts(picture))
    assert len(picture.svg) < 30_000


def test_a_network_of_zeros_has_no_coloured_line():
    picture = plots.network_diagram(Network([Layer([[0, 0]], [0])], output="sigmoid"))
    assert len(elements(picture, "path", stroke=INK)) == 1


def test_confusion_has_actual_rows_and_predicted_columns():
    picture = plots.confusion_matrix(list("aaab"), list("abbb"), classes=list("ba"))
    cells = {cell[0].text: cell for cell in elements(picture, "rect")}
    right, wrong = cells["b predicted as b: 1"], cells["a predicted as b: 2"]
    assert len(cells) == 3
    assert (right.get("fill"), wrong.get("fill")) == (BLUE, ORANGE)
    assert wrong.get("x") == right.get("x")
    assert float(wrong.get("y")) > float(right.get("y"))
    assert "2 of 4 records right" in words(picture)
    assert {"33%", "100%"} <= set(texts(picture))


def test_of_many_classes_the_confused_ones_are_kept():
    picture = plots.confusion_matrix(range(1000), [*range(999), 500])
    assert {"500", "999"} <= set(texts(picture))
    assert "30 of 1,000 classes" in words(picture)


def test_pixels_land_row_after_row():
    picture = plots.image_grid([[0, 8, 8, 4, None, "?"]], ["mine"], width=3)
    strokes = {path.get("opacity"): path.get("d") for path in elements(picture, "path")}
    assert strokes == {"1": "M1 0h2", "0.5": "M0 1h1"}
    assert "mine" in texts(picture)


def test_weights_are_coloured_by_sign():
    picture = plots.weight_images(Network([Layer([[1, 0, 0, -1]], [0])], output="sigmoid"))
    strokes = {path.get("stroke"): path.get("d") for path in elements(picture, "g")[0]}
    assert strokes == {BLUE: "M0 0h1", ORANGE: "M1 1h1"}


def test_mistakes_are_framed_and_can_be_shown_alone():
    arguments = [[1, 0, 0, 1]] * 3, [1, 2, 3], [1, 7, 3]
    assert len(elements(plots.prediction_grid(*arguments), "rect", stroke=VERMILION)) == 1
    mistakes = plots.prediction_grid(*arguments, only_wrong=True)
    assert texts(mistakes)[-2:] == ["7", "actual 2"]
    assert len(elements(mistakes, "g")) == 1
    assert "0 of 1 image wrong" in words(plots.prediction_grid([[1]], [1], [1], only_wrong=True))


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (plots.image_grid, ([[1, 2, 3]],), "do not make a square"),
        (plots.image_grid, ([[1, 2, 3]], None, 2), "rows of 2"),
        (plots.image_grid, ([[1]], ["a", "b"]), "2 captions"),
        (plots.prediction_grid, ([[1]], [1, 2], [1, 2]), "2 labels"),
        (plots.confusion_matrix, ([1, 2], [1]), "2 actual labels and 1 predicted"),
        (plots.confusion_matrix, ([1], [[0.2, 0.8]]), "not a list of outputs"),
    ],
)
def test_parts_that_do_not_match_are_refused(draw, arguments, message):
    with pytest.raises(PuremlpError, match=message):
        draw(*arguments)
