"""A student's own activation, loss, optimizer, schedule and initial weights."""

import json
import math

import pytest

from puremlp import Activation, Classifier, Layer, Loss, PuremlpError, Regressor, datasets, load
from puremlp.core import activations, losses, optimizers
from puremlp.core.network import flatten, uniform_layers

X, y = datasets.three_class(45)
CURVE = datasets.sine(40)


def huber(y, t):
    errors = [abs(y_i - t_i) for y_i, t_i in zip(y, t)]
    return sum(e * e / 2 if e < 1 else e - 0.5 for e in errors)


HUBER = Loss(huber, lambda y, t: [max(-1, min(y_i - t_i, 1)) for y_i, t_i in zip(y, t)])
SOFTPLUS = Activation(lambda z: math.log(1 + math.exp(z)), activations.sigmoid)


def rmsprop(theta, g, state, alpha):
    state = [0.9 * s + 0.1 * g_i**2 for s, g_i in zip(state or [0] * len(g), g)]
    return [w - alpha * g_i / (s**0.5 + 1e-8) for w, g_i, s in zip(theta, g, state)], state


def weights(kind=Classifier, **settings):
    model = kind(**{"hidden": [4], "epochs": 3, "learning_rate": 0.05} | settings)
    return flatten(model.fit(*((X, y) if kind is Classifier else CURVE)).network_.layers)


def disguised(function):
    return lambda *arguments: function(*arguments)


@pytest.mark.parametrize(
    ("setting", "name", "own"),
    [
        ("activation", "tanh", Activation(math.tanh, lambda z: 1 - math.tanh(z) ** 2)),
        ("activation", "relu", [Activation(lambda z: max(z, 0), lambda z: z > 0)]),
        ("loss", "cross_entropy", Loss(*map(disguised, losses.LOSSES["cross_entropy"]))),
        ("optimizer", "adam", disguised(optimizers.adam)),
        ("optimizer", "momentum", optimizers.momentum),
        ("init", "uniform", disguised(uniform_layers)),
        ("learning_rate", 0.05, lambda epoch: 0.05),
    ],
)
def test_an_own_part_takes_the_same_path_as_a_built_in_one(setting, name, own):
    assert weights(**{setting: own}) == pytest.approx(weights(**{setting: name}), abs=1e-7)


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": [6, 6], "activation": [SOFTPLUS, "leaky_relu"]},
        {"optimizer": rmsprop},
        {"output": "sigmoid", "loss": "squared_error"},
        {"loss": "binary_cross_entropy"},
        {"output": "identity", "loss": HUBER},
        {"dropout": 0.3, "l1": 1e-3},
    ],
    ids=lambda settings: ",".join(settings),
)
def test_each_choice_learns(settings):
    model = Classifier(**{"hidden": [8], "epochs": 30, "learning_rate": 0.03} | settings)
    assert model.fit(X, y).score(X, y) > 0.93


def test_a_schedule_is_asked_about_each_epoch_from_1():
    rates = []

    def spy(theta, g, state, alpha):
        rates.append((alpha, state))
        return theta, len(rates)

    Classifier(optimizer=spy, learning_rate=lambda n: 6 / n, epochs=3, batch_size=None).fit(X, y)
    assert rates == [(6, None), (3, 1), (2, 2)]


@pytest.mark.parametrize(
    ("g", "g_prime"),
    [
        (abs, lambda z: 1 if z > 0 else -1),
        (lambda z: min(max(z, 0), 6), lambda z: 0 < z < 6),
        (lambda z: max(-0.5, min(z, 2)), lambda z: -0.5 < z < 2),  # kinks on the points tried
        (lambda z: max(-0.5, min(z, 2)), lambda z: -0.5 <= z <= 2),
        (lambda z: math.sin(30 * z), lambda z: 30 * math.cos(30 * z)),
        (lambda z: z if z > 0 else math.exp(z) - 1, lambda z: 1 if z > 0 else math.exp(z)),
        (lambda z: 1000 + math.tanh(z), activations.tanh_derivative),
        (lambda z: float(z > 0.5), lambda z: 0),
    ],
)
def test_a_right_derivative_raises_no_alarm(g, g_prime):
    assert Classifier(activation=Activation(g, g_prime), epochs=0).fit(X, y).network_


@pytest.mark.parametrize(
    ("g", "g_prime", "message"),
    [
        (math.sin, math.sin, "'sin' at z = 0.5, g_prime gives 0.479426, .* measures 0.877583"),
        (math.tanh, lambda a: 1 - a * a, "a derivative is given z"),
        (lambda z: max(z, 0.01 * z), lambda z: z > 0, "z = -0.5, g_prime gives 0, .* 0.01"),
        (lambda z: min(max(z, 0), 6), lambda z: z > 0, "z = 7, g_prime gives 1, .* measures 0"),
        (math.sqrt, lambda z: 0.5 / math.sqrt(z), "z = -0.5, g raised ValueError"),
        (math.sin, lambda z: None, "g_prime gives None"),
        (math.sin, lambda z, a: 1, r"function of \(z\), but yours takes \(z, a\)"),
    ],
)
def test_a_wrong_derivative_is_refused_with_the_point_and_both_slopes(g, g_prime, message):
    for where in ("activation", "output"):
        with pytest.raises(PuremlpError, match=message):
            Classifier(**{where: Activation(g, g_prime)}).fit(X, y)


@pytest.mark.parametrize(
    ("gradient", "message"),
    [
        (
            losses.squared_error_gradient,
            r"'huber' at y = \[.*\] and t = .* gives .* measures -?1\.",
        ),
        (lambda y, t: [-g for g in HUBER.gradient(y, t)], r"for y\[0\], but the slope of E"),
        (lambda y, t: y[0] - t[0], "must give a list"),
    ],
)
def test_a_wrong_loss_gradient_is_refused(gradient, message):
    with pytest.raises(PuremlpError, match=message):
        Regressor(loss=Loss(huber, gradient)).fit(*CURVE)


def test_a_loss_with_a_kink_raises_no_alarm():
    absolute = Loss(lambda y, t: abs(y[0] - t[0]), lambda y, t: [1 if y[0] > t[0] else -1])
    model = Regressor(loss=absolute, output="relu", epochs=0)
    assert model.fit([[0], [1]], [0, 0]).network_.loss is absolute


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": optimizers.gradient_descent}, r"function of \(theta, g, state, alpha\)"),
        ({"optimizer": lambda theta, g, state, alpha: theta}, "return theta, state"),
        ({"learning_rate": lambda epoch: 0.1 - 0.06 * epoch}, "rate for epoch 2"),
        ({"init": lambda sizes, rng: uniform_layers(sizes[::-1], rng)}, r"sizes \[2, 4, 3\]"),
        ({"init": lambda sizes, rng: None}, r"list of Layer\(W, b\)"),
        ({"activation": ["relu", "tanh"]}, "one for each: 1, not 2"),
        ({"output": "sigmoid", "loss": "cross_entropy"}, "must be 'softmax'"),
        ({"dropout": 1}, "below 1"),
        ({"dropout": 0.5, "hidden": []}, "has none"),
    ],
)
def test_a_part_that_does_not_fit_is_named(settings, message):
    with pytest.raises(PuremlpError, match=message):
        weights(**settings)


def test_a_bounded_output_takes_its_targets_as_they_are():
    shares = [(1 + math.sin(x)) / 2 for (x,) in CURVE[0]]
    model = Regressor([8], "tanh", output="sigmoid", learning_rate=0.05, epochs=80)
    assert model.fit(CURVE[0], shares).score(CURVE[0], shares) > 0.9
    assert 0 <= model.predict([[1e6]])[0] <= 1
    with pytest.raises(PuremlpError, match="between 0 and 1"):
        model.fit(*CURVE)


def test_l1_leaves_the_weights_of_useless_columns_near_0():
    rows = [[x, math.cos(9 * n)] for n, (x,) in enumerate(CURVE[0])]
    targets = [x + 0.2 * noise for x, noise in rows]
    settings = {"hidden": [], "l2": 0, "epochs": 300, "batch_size": None, "learning_rate": 0.01}
    ((_, free),), _ = Regressor(**settings).fit(rows, targets).network_.layers[0]
    ((kept, penalised),), _ = Regressor(**settings, l1=0.2).fit(rows, targets).network_.layers[0]
    assert abs(penalised) < 0.01 < 0.05 < free and kept > 0.7


def test_dropout_is_seeded_and_is_off_in_prediction():
    assert weights(dropout=0.5) == weights(dropout=0.5) != weights()
    model = Classifier(dropout=0.5, epochs=2).fit(X, y)
    assert model.predict_proba(X) == model.predict_proba(X)


def test_a_model_file_holds_the_names_of_own_parts_and_no_code(tmp_path):
    own = {
        "loss": HUBER,
        "optimizer": rmsprop,
        "learning_rate": lambda epoch: 0.01,
        "init": lambda sizes, rng: [Layer([[0.0]], [0.0])],
    }
    model = Regressor(hidden=[], epochs=2, **own).fit(*CURVE)
    model.save(tmp_path / "m.json")
    assert json.loads((tmp_path / "m.json").read_text())["settings"]["loss"] == {"own": "huber"}
    again = load(tmp_path / "m.json")
    assert again.predict(CURVE[0]) == model.predict(CURVE[0])
    again.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "m.json").read_text()
    with pytest.raises(PuremlpError, match="holds no code"):
        again.partial_fit(*CURVE)
    del own["init"]
    assert len(again.set_params(**own).partial_fit(*CURVE).history_) == 3


def test_a_model_that_needs_an_own_activation_is_not_saved(tmp_path):
    with pytest.raises(PuremlpError, match="holds no code"):
        Classifier(activation=SOFTPLUS, epochs=0).fit(X, y).save(tmp_path / "m.json")
    assert not list(tmp_path.iterdir())
