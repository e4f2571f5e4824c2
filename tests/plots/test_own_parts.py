"""The pictures are right for every activation, output and loss, and for several labels."""

import math
from random import Random

import pytest

from puremlp import Activation, Classifier, Loss, PuremlpError, Regressor, datasets, plots
from puremlp.core import losses
from puremlp.plots.style import BLUE, COLOURS, INK, ORANGE

from .reading import axis_reader, centres, elements, encloses, polylines, texts, words


def bump(z):
    return math.exp(-z * z)


BUMP = Activation(bump, lambda z: -2 * z * bump(z))  # a larger z is not a larger output
BELOW_ZERO = Loss(lambda y, t: losses.squared_error(y, t) - 3, losses.squared_error_gradient)
X, Y = datasets.three_class(45)
SEVERAL = [[int(a > 0), "abc"[k]] for (a, _), k in zip(X, Y)]

SETTINGS = [
    {"activation": [BUMP, "leaky_relu"]},
    {"output": BUMP},
    {"output": "relu", "loss": "squared_error"},
    {"output": "sigmoid"},
    {"output": "identity", "loss": BELOW_ZERO},
]


def trained(y, kind=Classifier, **settings):
    return kind([4, 3], **{"activation": "tanh", "epochs": 15, **settings}).fit(X, y)


def check_regions(picture, classes, predict, actual):
    """Away from the borders the ground has the predicted class, and the mistakes are ringed."""
    read, rng, checked = axis_reader(picture), Random(0), 0
    regions = {
        label: polylines(path)
        for label, colour in zip(classes, COLOURS)
        for path in elements(picture, "path", fill=colour, fill_opacity="0.09")
    }
    for x, y in [(rng.uniform(90, 400), rng.uniform(130, 380)) for _ in range(60)]:
        near = set(predict([read(x + a, y + b) for a in (-6, 0, 6) for b in (-6, 0, 6)]))
        if len(near) == 1:
            checked += 1
            assert {label for label, loops in regions.items() if encloses(loops, x, y)} == near
    assert checked > 25
    rings = elements(picture, "path", stroke=INK, fill="none", opacity="0.75")[1:]
    wrong = [v for x, p, t in zip(X, predict(X), actual) if p != t for v in x]
    ringed = [v for path in rings for centre in centres(path) for v in read(*centre)]
    assert ringed == pytest.approx(wrong, abs=0.01)


@pytest.mark.parametrize("settings", SETTINGS)
def test_regions_show_what_the_model_predicts(settings):
    model = trained(Y, **settings)
    check_regions(plots.decision_regions(model, X, Y), [0, 1, 2], model.predict, Y)


@pytest.mark.parametrize("output", ["sigmoid", "tanh"])
@pytest.mark.parametrize(("label", "classes"), [(0, [0, 1]), (1, "abc")])
def test_regions_show_one_of_several_labels(output, label, classes):
    model = trained(SEVERAL, output=output)
    picture = plots.decision_regions(model, X, SEVERAL, label=label)

    def predict(rows):
        return [labels[label] for labels in model.predict(rows)]

    check_regions(picture, classes, predict, [labels[label] for labels in SEVERAL])


@pytest.mark.parametrize(("output", "name"), [("sigmoid", "probability"), (BUMP, "output")])
def test_curves_along_one_feature_are_probabilities_or_else_outputs(output, name):
    rows = [[a] for a, _ in X]
    model = Classifier([3], output=output, epochs=10).fit(rows, Y)
    picture = plots.decision_regions(model, rows, Y)
    (curve,) = polylines(elements(picture, "path", stroke=ORANGE)[-1])
    xs, heights = zip(*(axis_reader(picture)(*point) for point in curve))
    at = [[x] for x in xs]
    expected = model.predict_proba(at) if output == "sigmoid" else model.activations(at)[-1]
    assert heights == pytest.approx([y[1] for y in expected], abs=0.005)
    assert name in texts(picture)


@pytest.mark.parametrize("settings", SETTINGS[:2] + SETTINGS[3:])
@pytest.mark.parametrize(
    ("kind", "y"), [(Classifier, Y), (Classifier, SEVERAL), (Regressor, [k / 2 for k in Y])]
)
def test_the_loss_surface_has_the_models_own_slope(kind, y, settings):
    model, seen = trained(y, kind, epochs=1, **settings), []

    def still(theta, g, state, alpha):
        seen.append(g)
        return theta, state

    start = model.network_.layers[1].W[0][:2]
    plots.loss_surface(model, X[:5], y[:5], [(1, 0, 0), (1, 0, 1)], still, 1, 1, start)
    assert seen == [pytest.approx(model.gradients(X[:5], y[:5])[1].W[0][:2])]


def test_a_loss_below_zero_is_drawn_there():
    picture = plots.learning_curves(trained(Y, loss=BELOW_ZERO))
    (line,) = polylines(elements(picture, "path", stroke=BLUE)[1])
    assert line[-1][1] > line[0][1]
    assert "−2" in texts(picture)


def test_the_diagram_names_each_activation_and_each_output():
    picture = plots.network_diagram(trained(SEVERAL, activation=[BUMP, "leaky_relu"]))
    assert {"bump", "leaky_relu", "label 0 = 1", "label 1 = c"} <= set(texts(picture))


def test_several_labels_get_pictures_for_each_and_a_matrix_of_combinations():
    model = trained(SEVERAL)
    titles = [picture.title for picture in plots.model_pictures(model, X, SEVERAL)]
    assert {"Confusion matrix, label 0", "Decision regions, label 1"} <= set(titles)
    picture = plots.confusion_matrix(SEVERAL, model.predict(X))
    assert f"({model.score(X, SEVERAL):.1%})" in words(picture)
    with pytest.raises(PuremlpError, match="the last is 1"):
        plots.decision_regions(model, X, SEVERAL, label=2)
    with pytest.raises(PuremlpError, match="a list of 2 labels"):
        plots.decision_regions(model, X, Y)


def test_an_activation_that_overflows_is_named_as_an_overflow():
    model = trained(Y, activation=Activation(math.sinh, math.cosh), epochs=0)
    with pytest.raises(PuremlpError, match="overflow"):
        plots.hidden_activations(model, [[1e6, 1e6]])
