"""`explain`, `chain_rule` and `worksheet`, with a student's own parts and every kind of model."""

import json
import math
import re

import pytest

from puremlp import (
    Activation,
    Classifier,
    Layer,
    Loss,
    Network,
    PuremlpError,
    Regressor,
    explain,
    load,
)
from puremlp.tutor.explain import chain_rule, worksheet
from puremlp.tutor.finite_differences import numerical_gradients

from .test_explain import printed_steps, random_case, results


def soft_plus(z):
    return math.log1p(math.exp(z))


def add(z):  # the name of a recorded operation
    return math.sin(z)


def log_cosh(y, t):
    return sum(math.log(math.cosh(y_j - t_j)) for y_j, t_j in zip(y, t))


SOFT_PLUS = Activation(soft_plus, lambda z: 1 / (1 + math.exp(-z)))
SINE = Activation(add, math.cos)
SQUASH = Activation(lambda z: 0.5 + math.atan(z) / math.pi, lambda z: 1 / math.pi / (1 + z * z))
LOG_COSH = Loss(log_cosh, lambda y, t: [math.tanh(y_j - t_j) for y_j, t_j in zip(y, t)])
OWN_KINDS = [
    (SOFT_PLUS, "softmax", None),
    ([SINE, "leaky_relu"], "softmax", LOG_COSH),
    (["sigmoid", SQUASH], SINE, LOG_COSH),
    ("tanh", "identity", LOG_COSH),
    ("relu", SQUASH, "binary_cross_entropy"),
    (["relu", "tanh"], SOFT_PLUS, "squared_error"),
]
X = [[0.0, 1.0], [1.0, 0.0], [2.0, 2.0], [3.0, 1.0]]


def said(explanation):
    return " ".join(str(explanation).split())


@pytest.mark.parametrize("kind", OWN_KINDS)
def test_the_gradients_shown_are_the_measured_ones(kind):
    network, x, t = random_case([2, 3, 2, 2], *kind)
    explanation = explain(network, x, t, digits=12)
    shown, measured = (
        results(explanation),
        numerical_gradients(network, [[v] for v in x], [[v] for v in t]),
    )
    for k, (dW, db) in enumerate(measured):
        assert shown[f"∂E/∂w{k + 1}[1][0]"] == pytest.approx(dW[0][1], abs=1e-8)
        bias = json.loads(json.dumps(chain_rule(network, x, t, k, 1, None)))
        assert (bias["gradient"], bias["verdict"]) == (pytest.approx(db[1], abs=1e-8), "agrees")
    assert not re.search(
        r"WRONG|kink|\bnan\b", f"{explanation} {explain(network, x, t, summary=True)}"
    )
    assert results(worksheet(1, [2, 2, 2, 2], *kind).answers)["E"] > 0


def test_own_parts_go_by_their_names():
    explanation = explain(*random_case([2, 2, 2, 2], [SINE, SQUASH], SOFT_PLUS, LOG_COSH))
    formulas = [printed_steps(explanation)[name][0] for name in ("a1[0]", "a2[0]", "y[0]", "E")]
    assert formulas == ["add(z1[0])", "g(z2[0])", "soft_plus(z3[0])", "log_cosh(y, t)"]
    assert "Hidden units: your own add, then your own g." in said(explanation)


def test_a_wrong_derivative_is_marked_even_on_paper_and_makes_no_worksheet():
    wrong = Activation(math.sin, math.sin)
    explanation = explain(*random_case([2, 2, 2], wrong))
    assert str(explanation).count(", WRONG") == explanation.latex().count(", WRONG") == 6
    with pytest.raises(PuremlpError, match="slope of g measures"):
        worksheet(hidden=wrong)


def test_a_kink_in_a_loss_is_no_alarm_but_a_wrong_gradient_is():
    def verdict(gradient, target):
        loss = Loss(lambda y, t: abs(y[0] - t[0]), lambda y, t: [gradient])
        network = Network([Layer([[1]], [0])], output="identity", loss=loss)
        return chain_rule(network, [1], target, 0, 0, 0)["verdict"]

    assert [verdict(1, 1), verdict(1, 0), verdict(-1, 0)] == ["kink", "agrees", "differs"]


@pytest.mark.parametrize(
    "hidden, loss, scale, message",
    [
        (Activation(lambda z: None, math.cos), None, 1, "gives None"),
        ("tanh", Loss(log_cosh, lambda y, t: 0.0), 1, "must give a list"),
        (SOFT_PLUS, None, 1e6, "overflowed"),
    ],
)
def test_a_part_that_fails_gets_a_clear_message(hidden, loss, scale, message):
    with pytest.raises(PuremlpError, match=message):
        explain(*random_case([2, 3, 2], hidden, loss=loss, scale=scale))


def test_several_labels():
    model = Classifier(hidden=[2], epochs=1).fit(X, [[0, "a"], [1, "b"], [1, "c"], [0, "a"]])
    assert "t = (1, 0, 0, 1)" in said(explain(model, X[2], [1, "c"]))
    with pytest.raises(PuremlpError, match="no class 'd'"):
        explain(model, X[2], [1, "d"])
    with pytest.raises(PuremlpError, match="2 labels"):
        explain(model, X[2], 1)


def test_it_says_what_the_step_leaves_out():
    def halving(theta, g, state, alpha):
        return [w - alpha * g_i / 2 for w, g_i in zip(theta, g)], state

    model = Regressor([2], optimizer=halving, epochs=1, l1=0.01, l2=0, dropout=0.2).fit(
        X, [1, 2, 3, 4]
    )
    left_out = "adds: the optimizer halving, the mean over a batch, the L1 penalty, dropout."
    assert left_out in said(explain(model, X[0], 1))


def test_where_it_leaves_nothing_out_it_is_trainings_own_step():
    model = Classifier([2], optimizer="gd", batch_size=1, l2=0, epochs=1).fit(
        X, ["a", "b", "a", "b"]
    )
    explanation = explain(model, X[0], "a", digits=12)
    b = model.partial_fit(X[:1], ["a"]).network_.layers[1].b
    assert "leaves out" not in said(explanation)
    assert results(explanation)["new b2[0]"] == pytest.approx(b[0])


def test_a_schedule_gives_its_last_rate_while_the_model_has_it(tmp_path):
    model = Regressor([2], learning_rate=lambda epoch: 0.1 / epoch, epochs=4).fit(X, [1, 2, 3, 4])
    assert "α = 0.025" in said(explain(model, X[0], 1))
    model.save(tmp_path / "model.json")
    text = said(explain(load(tmp_path / "model.json"), X[0], 1))
    assert "α = 0.5" in text and "only an example" in text
