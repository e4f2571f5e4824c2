"""The worked example, checked as a student would: by redoing what is printed."""

import json
import math
import re
from random import Random

import pytest

from puremlp import Classifier, Layer, Network, PuremlpError, Regressor, datasets, explain
from puremlp.core import activations, batch, scalar
from puremlp.core.activations import ELEMENTWISE
from puremlp.core.network import OUTPUTS, fan_in_layers, uniform_layers
from puremlp.tutor import lessons
from puremlp.tutor.explain import chain_rule
from puremlp.tutor.explain.outline import Section
from puremlp.tutor.explain.problem import mazur
from puremlp.tutor.explain.recording import TEXT

KINDS = [(h, output, loss) for h in ELEMENTWISE for loss in OUTPUTS for output in OUTPUTS[loss]]
NAME = r"[A-Za-zαδ]\d*(?:\[\d+\])*"
NAMES = re.compile(rf"∂{NAME}/∂{NAME}|\w+′\({NAME}\)|\b{NAME}(?![A-Za-z(′])")
CALCULATOR = {"exp": math.exp, "ln": math.log, "tanh": math.tanh, "ReLU": lambda z: max(z, 0)}
CALCULATOR |= {"ReLU_prime": lambda z: float(z > 0), "g_prime": lambda z: 1}
CALCULATOR |= {"LeakyReLU": lambda z: max(z, z / 100)}
CALCULATOR |= {"LeakyReLU_prime": lambda z: 1 if z > 0 else 0.01}


def calculate(text):
    for written, python in [("×", "*"), ("·", "*"), ("²", "**2"), ("½", "0.5"), ("′", "_prime")]:
        text = text.replace(written, python)
    return eval(text, dict(CALCULATOR))


def printed_steps(explanation):
    """Each step's name and the sides of its equation, read back from the plain text."""
    text = re.sub(r"\n +(?=[=+] )", " ", re.sub(r" +\(finite diff.*", "", str(explanation)))
    equations = [
        line.strip().split(" = ") for line in re.findall(r"(?m)^    (?:new )?\S+ = .*", text)
    ]
    return {name: sides for name, *sides in equations}


def results(explanation):
    return {name: float(sides[-1]) for name, sides in printed_steps(explanation).items()}


def random_case(sizes, hidden="tanh", output="softmax", loss=None, scale=1.0, seed=0):
    rng = Random(seed)
    layers = [
        Layer([[w * scale for w in row] for row in W], b) for W, b in uniform_layers(sizes, rng)
    ]
    x = [rng.uniform(-2, 2) for _ in range(sizes[0])]
    return Network(layers, hidden, output, loss), x, [0.0] * (sizes[-1] - 1) + [1.0]


def test_mazurs_values_to_nine_digits():
    network, x, t, *_ = mazur()
    text = str(explain(network, x, t, learning_rate=0.5, digits=9))
    expected = {
        "a1[0]": "0.593269992", "a1[1]": "0.596884378", "E": "0.298371109",
        "y[0]": "0.751365070", "y[1]": "0.772928465",
        "∂E/∂w2[0][0]": "0.082167041", "∂E/∂w1[0][0]": "0.000438568",
        "new w1[0][0]": "0.149780716", "new w1[1][0]": "0.199561432",
        "new w1[0][1]": "0.249751144", "new w1[1][1]": "0.299502287",
        "new w2[0][0]": "0.358916480", "new w2[1][0]": "0.408666186",
        "new w2[0][1]": "0.511301270", "new w2[1][1]": "0.561370121",
    }  # fmt: skip
    steps = printed_steps(text)
    assert {name: steps[name][-1] for name in expected} == expected
    assert "0.298371109 before the step, and 0.280471447 after it" in text
    assert "0.082167041   (finite difference 0.082167041)" in text


@pytest.mark.parametrize("scale", [1, 60])
@pytest.mark.parametrize("hidden, output, loss", KINDS)
def test_every_printed_line_can_be_redone_from_the_lines_before(hidden, output, loss, scale):
    network, x, t = random_case([2, 3, 2, 3], hidden, output, loss, scale)
    known = {"α": 0.25} | {f"x[{i}]": v for i, v in enumerate(x)}
    known |= {f"t[{j}]": v for j, v in enumerate(t)}
    for k, (W, b) in enumerate(network.layers, 1):
        known |= {f"w{k}[{i}][{j}]": w for j, row in enumerate(W) for i, w in enumerate(row)}
        known |= {f"b{k}[{j}]": b_j for j, b_j in enumerate(b)}

    explanation = explain(network, x, t, learning_rate=0.25, digits=15)
    for name, (*working, result) in printed_steps(explanation).items():
        for side in working:
            redone = calculate(NAMES.sub(lambda found: f"({known[found[0]]})", side))
            assert redone == pytest.approx(float(result), rel=1e-7, abs=1e-7), (name, side)
        known[name] = float(result)

    X, Y = [[v] for v in x], [[v] for v in t]
    signals = batch.forward(network, X)
    assert known["E"] == pytest.approx(batch.loss(network, signals, Y))
    for k, (dW, db) in enumerate(batch.backward(network, signals, Y), 1):
        for j, row in enumerate(dW):
            shown = [known[f"∂E/∂w{k}[{i}][{j}]"] for i in range(len(row))]
            assert [*shown, known[f"∂E/∂b{k}[{j}]"]] == pytest.approx(
                [*row, db[j]], rel=1e-9, abs=1e-9
            )
    text = str(explanation)
    assert text.count("(finite difference") == 26 and "WRONG" not in text
    assert scale > 1 or "unreliable" not in text


@pytest.mark.parametrize("sizes", [[1, 1], [3, 2], [1, 1, 1, 1, 1, 1, 2]])
def test_any_depth(sizes):
    text = str(explain(*random_case(sizes, output="sigmoid")))
    checked = re.findall(r"= (\S+) +\(finite difference (\S+)\)", text)
    assert len(checked) == sum((n + 1) * m for n, m in zip(sizes, sizes[1:]))  # noqa: RUF007
    assert all(float(a) == pytest.approx(float(b), abs=2e-6) for a, b in checked)


def test_the_working_is_the_cores_own(monkeypatch):
    monkeypatch.setattr(
        scalar.weight_gradient, "__code__", (lambda x, delta: [[x[0] + delta[0]]]).__code__
    )
    text = str(explain(*random_case([2, 2, 2]), follow="w1[0][1]"))
    assert "= x[0] + δ1[1]" in text and ", WRONG)" in text


def test_neither_the_core_nor_the_network_is_changed():
    network, x, t = random_case([2, 2, 2])
    before = repr(network.layers)
    explanation = explain(network, x, t)
    text = str(explanation)
    assert activations.math is math and repr(network.layers) == before
    network.layers[0].W[0][0] = x[0] = 9.0
    assert str(explanation) == text


@pytest.mark.parametrize("hidden, output, loss", KINDS)
def test_each_group_names_its_function_and_lesson(hidden, output, loss):
    explanation = explain(*random_case([2, 2, 2], hidden, output, loss))
    text = " ".join(str(explanation).split())
    groups = [g for block in explanation.blocks if isinstance(block, Section) for g in block.groups]
    assert len(groups) >= 14
    for group in groups:
        assert group.function.__module__.startswith("puremlp.core.")
        assert f"Derived in {group.lesson}." in group.function.__doc__
        assert f'{group.function.__name__}. Lesson: "{lessons.title(group.lesson)}"' in text
    assert ".md" not in text


def test_the_sigmoid_has_one_formula_wherever_that_cannot_overflow():
    steps = printed_steps(
        explain(Network([Layer([[-30], [2], [-800]], [0] * 3)], output="sigmoid"), [1], 0)
    )
    assert [steps[f"y[{j}]"][0] for j in (0, 1)] == [f"1 / (1 + exp(-z1[{j}]))" for j in (0, 1)]
    assert steps["y[2]"][-1] == "0"


def test_a_kink_is_named_and_is_no_alarm():
    layers = [Layer([[1, -1], [1, 1]], [0, 0]), Layer([[2, 1]], [0])]
    text = str(explain(Network(layers, "relu", "identity"), [1, 1], 5))
    assert re.search(r"∂E/∂b1\[0\] = δ1\[0\] = 0 +\(finite difference -2.9\d+, at a kink\)", text)
    assert text.count(", at a kink)") == 3 and "WRONG" not in text


@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
def test_a_loss_of_800(output):
    network = Network([Layer([[0.0], [-800.0]], [40.0 * (output == "sigmoid"), 0])], output=output)
    assert results(explain(network, [1], [0, 1]))["E"] == (800 if output == "softmax" else 840)


@pytest.mark.parametrize("scale", [1e3, 1e6, 1e20])
def test_huge_weights_raise_no_false_alarm(scale):
    for seed, kind in enumerate(KINDS):
        text = str(explain(*random_case([2, 2, 2], *kind, scale, seed)))
        assert not re.search(r"WRONG|\bnan\b|\binf\b", text)


def test_overflow_and_overshoot_are_said_in_words():
    network = Network([Layer([[1e100]], [0])], output="identity")
    with pytest.raises(PuremlpError, match="overflowed"):
        explain(network, [1e100], 0)
    assert "overflows after it" in " ".join(str(explain(network, [1e50], 0)).split())
    assert "overshot" in str(explain(*random_case([2, 2], output="identity"), learning_rate=50))
    assert "overshot" not in str(explain(*random_case([2, 2]), learning_rate=0.01))


def test_a_large_network_gets_a_summary_and_any_weight_can_be_followed():
    rng = Random(0)
    network, x = Network(fan_in_layers([784, 30, 10], rng)), [rng.random() for _ in range(784)]
    gradients = scalar.backward(network, scalar.forward(network, x), [0.0] * 9 + [1.0])
    summary = str(explain(network, x, 9))
    assert "Layer by layer" in summary and len(summary.splitlines()) < 220
    for dW, _ in gradients:
        assert f"{max((g for row in dW for g in row), key=abs):.6f}" in summary

    followed = explain(network, x, 9, follow="w1[400][17]", digits=12)
    assert results(followed)["∂E/∂w1[400][17]"] == pytest.approx(gradients[0].W[17][400])
    assert "… + x[400] · w1[400][17] + …" in printed_steps(followed)["z1[17]"][0]
    assert results(explain(network, x, 9, follow="b2,3", digits=12))["∂E/∂b2[3]"] == pytest.approx(
        gradients[1].b[3]
    )
    with pytest.raises(PuremlpError, match="Follow one weight"):
        explain(network, x, 9, summary=False)


def test_a_followed_weight_has_the_same_steps_as_the_whole():
    case = random_case([2, 3, 3, 2], loss="squared_error")
    whole, part = printed_steps(explain(*case)), printed_steps(explain(*case, follow="w2[1][2]"))
    assert part.items() < whole.items()
    assert {"z2[2]", "δ3[0]", "δ2[2]", "new w2[1][2]"} <= part.keys() and "δ2[1]" not in part


def test_chain_rule_is_plain_data():
    network, x, t, *_ = mazur()
    data = chain_rule(network, x, t, 1, 0, 1)
    assert json.loads(json.dumps(data)) == data
    assert (data["weight"], data["verdict"]) == ("w2[1][0]", "agrees")
    assert [data["gradient"], data["measured"]] == pytest.approx([0.082667628] * 2)
    step = data["steps"][-2]
    assert (step["formula"], step["numbers"]) == ("a1[1] · δ2[0]", "0.5969 × 0.1385")
    assert step["latex"]["formula"] == r"a^{[1]}_{1} \cdot \delta^{[2]}_{0}"
    assert step["lesson"] == "scalar-backpropagation.md#weight-gradient"
    bias = chain_rule(network, x, t, 0, 1, None)
    assert (bias["weight"], bias["gradient"]) == ("b1[1]", pytest.approx(0.009954255))
    with pytest.raises(PuremlpError, match="source must be a whole number"):
        chain_rule(network, x, t, 0, 1, "")


def test_a_model_takes_a_raw_row_and_its_label():
    X, y = datasets.penguins()
    model = Classifier(hidden=[2], epochs=1, learning_rate=0.02).fit(X, y)
    explanation = explain(model, X[0], y[0], digits=12)
    probability = model.predict_proba([X[0]])[0][model.classes_.index(y[0])]
    assert results(explanation)["E"] == pytest.approx(-math.log(probability))
    assert "α = 0.02" in str(explanation) and "island = Biscoe" in str(explanation)
    with pytest.raises(PuremlpError, match="no class 'Emperor'"):
        explain(model, X[0], "Emperor")
    with pytest.raises(PuremlpError, match="not been trained"):
        explain(Classifier(), X[0], y[0])


def test_a_models_label_is_not_a_class_index():
    model = Classifier(hidden=[], epochs=1).fit([[0], [1], [2]], [1, 2, 3])
    assert "t = (1, 0, 0)" in str(explain(model, [0], 1))
    assert "t = (0, 1, 0)" in str(explain(model.network_, [0], 1))


def test_a_regressors_target_is_scaled():
    model = Regressor(hidden=[2], epochs=1).fit([[0], [1]], [100, 300])
    assert "t = (1)" in str(explain(model, [1], 300))


@pytest.mark.parametrize(
    "change, message",
    [
        ({"network": [[1]]}, "not a list"),
        ({"x": [1, 2, 3]}, "inputs: 2, not 3"),
        ({"x": [1, math.nan]}, "finite number"),
        ({"x": [[1, 2]]}, "finite number"),
        ({"target": 2}, "0 to 1, not 2"),
        ({"target": [1]}, "outputs: 2, not 1"),
        ({"target": [1, 1]}, "adds up to 1"),
        ({"target": [2, -1]}, "between 0 and 1"),
        ({"learning_rate": 0}, "above 0"),
        ({"learning_rate": "fast"}, "finite number"),
        ({"digits": 16}, "1 to 15"),
        ({"follow": "W1[0][0]"}, "small w"),
        ({"follow": "w1[0]"}, "names no weight"),
        ({"follow": "w0[0][0]"}, "no layer 0"),
        ({"follow": "w1[2][0]"}, "no input 2"),
        ({"follow": "b1[3]"}, "no unit 3"),
        ({"follow": "b1[0]", "summary": True}, "one thing"),
    ],
)
def test_bad_arguments(change, message):
    arguments = dict(zip(["network", "x", "target"], random_case([2, 3, 2])))
    with pytest.raises(PuremlpError, match=message):
        explain(**arguments | change)


@pytest.mark.parametrize(
    "value, written",
    [(0.125, "0.13"), (-1.005, "-1.01"), (100.0, "100"), (0.999, "1.00"), (0.004, "4e-3")],
)
def test_numbers_are_rounded_as_by_hand(value, written):
    assert TEXT.value(value, 2) == written
