from copy import deepcopy
from random import Random

import pytest

from puremlp import Classifier, Layer, Network, PuremlpError, Regressor, datasets, plots
from puremlp.core.network import uniform_layers
from puremlp.core.optimizers import OPTIMIZERS
from puremlp.plots.style import BLUE, COLOURS

from .reading import axis_reader, elements, encloses, polylines, texts, words

# The best line through these is y = x, and L = ½ (4 (w − 1)² + b²).
LINE = Network([Layer([[1.0]], [0.0])], output="identity")
ROWS = [[-2], [2]], [-2, 2]


def path(picture, colour=BLUE):
    (points,) = polylines(elements(picture, "path", stroke=colour)[-1])
    return [axis_reader(picture)(*point) for point in points]


def test_each_path_is_what_its_optimizer_does():
    picture = plots.loss_surface(LINE, *ROWS, learning_rate=[0.1, 0.05, 0.2], start=[3, 2], steps=9)
    for optimizer, alpha, colour in zip(OPTIMIZERS.values(), [0.1, 0.05, 0.2], COLOURS):
        theta, state, drawn = [3, 2], None, path(picture, colour)
        assert len(drawn) == 10
        for point in drawn:
            assert point == pytest.approx(theta, abs=0.01)
            theta, state = optimizer(theta, [4 * (theta[0] - 1), theta[1]], state, alpha)


def test_the_loss_is_level_along_a_contour_and_higher_in_its_shade():
    picture = plots.loss_surface(LINE, *ROWS, optimizers=[], start=[1, 0])
    read = axis_reader(picture)

    def loss(x, y):
        w, b = read(x, y)
        return (4 * (w - 1) ** 2 + b**2) / 2

    loops = polylines(elements(picture, "path", fill_opacity="0.03")[3])
    ring = [loss(*point) for point in min(loops, key=len)]
    assert max(ring) < 1.1 * min(ring)
    for place in [(x, y) for x in range(90, 400, 20) for y in range(120, 380, 20)]:
        if not min(ring) <= loss(*place) <= max(ring):
            assert encloses(loops, *place) == (loss(*place) > max(ring))


@pytest.mark.parametrize("weights", [[(0, 1, 0), (2, 1)], [(2, 0, 1), (1, 2, 0)]])
def test_a_step_follows_the_models_own_gradient_and_leaves_the_model_alone(weights):
    def pick(layers):
        return [layers[k].W[j][i[0]] if i else layers[k].b[j] for k, j, *i in weights]

    X, y = datasets.moons(30)
    model = Classifier([3, 3], ["tanh", "sigmoid"], epochs=1).fit(X, y)
    before, seen = deepcopy(model.network_.layers), []

    def mine(theta, g, state, alpha):
        seen.append(g)
        return theta, state

    picture = plots.loss_surface(model, X, y, weights, mine, 0.5, steps=1, start=pick(before))
    assert seen == [pytest.approx(pick(model.gradients(X, y)))]
    assert "mine, α = 0.5" in texts(picture)
    assert model.network_.layers == before


@pytest.mark.parametrize("seed", range(3))
def test_by_default_every_optimizer_gets_near_the_bottom(seed):
    X, y = datasets.sine(30)
    model = Regressor([4], "tanh", epochs=60, seed=seed).fit(X, y)
    picture = plots.loss_surface(model, X, y, [(1, 0, 0), (1, 0)])
    W, b = model.network_.layers[1]

    def error(theta):
        W[0][0], b[0] = theta
        return 1 - model.score(X, y)

    low, high = error([W[0][0], b[0]]), error(path(picture)[0])
    for colour in COLOURS[:3]:
        assert error(path(picture, colour)[-1]) < low + 0.1 * (high - low)


def test_a_path_that_runs_away_is_cut_and_named():
    picture = plots.loss_surface(LINE, *ROWS, None, "gd", learning_rate=1, start=[2, 0])
    assert "gd, α = 1, leaves the picture at step 2" in words(picture)
    assert [w for w, _ in path(picture)] == pytest.approx([2, -2], abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [(0, 0, 0)]}, "two different"),
        ({"weights": [(0, 0), (0, 0)]}, "two different"),
        ({"weights": [(0, 0, 1), (0, 0)]}, "input counts from 0"),
        ({"weights": [(1, 0, 0), (0, 0)]}, "layer counts from 0"),
        ({"weights": [0, 1]}, "must be a list"),
        ({"optimizers": ["sgd"]}, "'gd' or 'momentum'"),
        ({"optimizers": lambda theta: theta}, "theta, g, state, alpha"),
        ({"optimizers": lambda theta, g, state, alpha: theta}, "return theta, state"),
        ({"learning_rate": [1, 2]}, "one for each"),
        ({"learning_rate": -1}, "not negative"),
        ({"steps": 10**9}, "Too many steps"),
        ({"start": [1]}, "each of the two"),
        ({"start": [1e200, 0]}, "overflows"),
    ],
)
def test_a_bad_choice_is_refused(options, message):
    with pytest.raises(PuremlpError, match=message):
        plots.loss_surface(LINE, *ROWS, **options)


def test_a_large_network_is_drawn_only_in_its_later_layers():
    network, X = Network(uniform_layers([1000, 61, 2], Random(0))), [[0.1] * 1000, [0.0] * 1000]
    assert "layers[1]" in words(plots.loss_surface(network, X, [0, 1]))
    with pytest.raises(PuremlpError, match="a later layer"):
        plots.loss_surface(network, X, [0, 1], [(0, 0), (0, 1)])
    with pytest.raises(PuremlpError, match="no output for 7"):
        plots.loss_surface(network, X, [0, 7])
