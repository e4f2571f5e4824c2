"""`check`, on the functions in learners.py, which were written without the catalogue."""

import math
import re
from itertools import combinations, cycle
from pathlib import Path

import pytest

from puremlp import Activation, Loss, PuremlpError, check
from puremlp.core import batch
from puremlp.core.activations import ELEMENTWISE
from puremlp.core.matrix import transpose
from puremlp.core.network import OUTPUTS, Layer, Network
from puremlp.tutor.check import check_source, mistakes, starter
from puremlp.tutor.check.trials import entries, trials

from .learners import BATCH_LISTS, BATCH_NUMPY, HARMLESS, SCALAR_LOOPS, STYLES, written
from .submissions import COLUMN_BIASES, ROWS_WITH_TRAINING, SUBMISSIONS, edited

pytestmark = pytest.mark.slow

each_style = pytest.mark.parametrize("style", STYLES.values(), ids=list(STYLES))
each_activation = pytest.mark.parametrize("activation", ELEMENTWISE)


def report_on(style, *edits, activation="tanh"):
    source = written(style, activation, *edits)
    assert source, "an edit found nothing to replace"
    return check_source(source, style.form, activation)


def words(report):
    return " ".join(str(report).split())


def line_of(source, text):
    return next(f"line {n}" for n, line in enumerate(source.split("\n"), 1) if text in line)


def cores_gradients(W1, b1, W2, b2, X, Y):
    network = Network([Layer(W1, b1), Layer(W2, b2)], "relu")
    first, second = batch.backward(network, batch.forward(network, X), Y)
    return *first, *second


def test_the_core_passes():
    report = check(cores_gradients)
    assert report.ok and report and report.mistakes == [] and not report.unknown
    assert report.right == {"dW1": True, "db1": True, "dW2": True, "db2": True}


@each_style
@each_activation
def test_right_code_passes(style, activation):
    for edit in style.right:
        report = report_on(style, edit, activation=activation)
        assert report.ok and not report.mistakes, edit


@pytest.mark.parametrize("slope", ["z >= 0", "np.heaviside(z, 0.5)", "np.sign(g(z))"])
def test_any_slope_at_the_kink_passes(slope):
    source = written(BATCH_NUMPY, "relu").replace("z > 0", slope)
    assert check_source(source, activation="relu").ok


@pytest.mark.parametrize("one_record", [False, True])
def test_trials_have_relus_on_both_sides_of_the_kink_and_none_near_it(one_record):
    for layers, X, _, _ in trials(one_record, False):
        z = entries(batch.forward(Network(layers, "relu"), X)[0].Z)
        assert min(z) < 0 < max(z) and min(map(abs, z)) > 0.01


@each_style
def test_each_mistake_is_named(style):
    activations = cycle(ELEMENTWISE)
    for name, edits in style.mistakes.items():
        for edit in edits:
            touches_g = "derivative" in name
            for activation in ELEMENTWISE if touches_g else [next(activations)]:
                report = report_on(style, edit, activation=activation)
                expected = [] if (name, activation) in HARMLESS else [name]
                assert report.mistakes == expected, (edit, activation)
                assert report.ok == (not expected) and not report.unknown


def test_every_mistake_has_a_submission_that_makes_it_and_a_row_in_the_guide():
    known = [*mistakes.CATALOGUE, *vars(mistakes).values()]
    names = {mistake.name for mistake in known if isinstance(mistake, mistakes.Mistake)}
    assert names == {name for s in [BATCH_NUMPY, *SUBMISSIONS.values()] for name in s.mistakes}
    guide = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
    assert names == set(re.findall(r"^\| `([a-z]+-[a-z-]+)` \|", guide, re.MULTILINE))


each_submission = pytest.mark.parametrize("submission", SUBMISSIONS.values(), ids=list(SUBMISSIONS))


@each_submission
def test_a_right_submission_is_told_which_network_it_is_for(submission):
    report = check_source(submission.source)
    assert report.ok and report.summary == f"Right, for {submission.network}."


@each_submission
def test_a_wrong_submission_has_its_mistake_named(submission):
    for name, edits in submission.mistakes.items():
        for edit in edits:
            report = check_source(edited(submission.source, edit))
            assert report.mistakes == [name] and not report.unknown and not report.ok, edit


def by_the_core(*parts, rows=False):
    def gradients(W1, b1, W2, b2, X, Y):
        turn = transpose if rows else list
        network = Network([Layer(turn(W1), b1), Layer(turn(W2), b2)], *parts)
        first, second = batch.backward(network, batch.forward(network, turn(X)), turn(Y))
        return turn(first.W), first.b, turn(second.W), second.b

    return gradients


@each_activation
def test_every_network_of_the_library_is_worked_out(activation):
    ends = [(output, loss) for loss, outputs in OUTPUTS.items() for output in outputs]
    for (output, loss), form in zip(ends, cycle(["batch", "rows"])):
        function = by_the_core(activation, output, loss, rows=form == "rows")
        left_out, given = check(function), check(function, form, activation, output, loss)
        assert left_out.ok and given.ok and left_out.summary == given.summary


@pytest.mark.parametrize(
    ("asked", "demand"),
    [
        ({"activation": "tanh"}, "tanh units"),
        ({"output": "softmax"}, "softmax outputs"),
        ({"loss": "binary_cross_entropy"}, "binary cross-entropy"),
        ({"form": "batch"}, "the batch form"),
    ],
)
def test_code_that_is_right_for_another_network_is_told_so(asked, demand):
    report = check_source(ROWS_WITH_TRAINING.source, **asked)
    assert not report.ok and not report.mistakes and not report.unknown
    assert report.summary.startswith(f"Right, for {ROWS_WITH_TRAINING.network}")
    assert report.summary.endswith(f"But the check asked for {demand}.")


def test_a_form_that_is_asked_for_fixes_the_layout_of_the_weights():
    report = check_source(SUBMISSIONS["mean_squared_error"].source, "rows")
    assert not report.ok and not report.mistakes and "units × inputs. But" in report.summary


def test_a_loss_that_is_asked_for_is_the_lessons_own():
    report = check_source(SUBMISSIONS["mean_squared_error"].source, loss="squared_error")
    assert not report.ok and not report.mistakes and "mean squared error. But" in report.summary


def softplus(z):
    return math.log1p(math.exp(z))


def quartic(y, t):
    return sum((a - b) ** 4 for a, b in zip(y, t))


SOFTPLUS = Activation(softplus, lambda z: 1 / (1 + math.exp(-z)))
QUARTIC = Loss(quartic, lambda y, t: [4 * (a - b) ** 3 for a, b in zip(y, t)])


def test_parts_of_ones_own_can_be_asked_for():
    function = by_the_core(SOFTPLUS, SOFTPLUS, QUARTIC)
    report = check(function, activation=SOFTPLUS, output=SOFTPLUS, loss=QUARTIC)
    assert (
        report.ok and report.summary == "Right, for softplus units, softplus outputs and quartic."
    )
    assert check(by_the_core("tanh", "softmax", QUARTIC), loss=QUARTIC).ok
    assert check(by_the_core("relu"), activation=ELEMENTWISE["relu"]).ok
    slip = by_the_core(Activation(softplus, softplus))
    assert check(slip, activation=SOFTPLUS).mistakes == ["activation-for-derivative"]


def test_a_wrong_slope_in_ones_own_activation_is_not_taken_on_trust():
    wrong = Activation(softplus, math.tanh)
    assert not check(by_the_core(wrong), activation=wrong).ok


def test_right_code_for_a_network_that_is_not_known_is_not_called_a_mistake():
    report = check(by_the_core(SOFTPLUS))
    assert not report.ok and report.summary.startswith("Not recognised")
    assert "mistake" not in str(report)


def test_an_unshifted_softmax_keeps_its_four_flags():
    report = check_source(edited(COLUMN_BIASES.source, (" - np.max(Z, axis=0, keepdims=True)", "")))
    assert report.mistakes == ["softmax-overflow"] and not report.ok and all(report.right.values())


def test_a_function_that_is_random_does_not_pass():
    dropout = ("np.maximum(Z1, 0)", "np.maximum(Z1, 0) * np.random.rand(*Z1.shape)")
    report = check_source(edited(COLUMN_BIASES.source, dropout))
    assert not report.ok and not report.mistakes and "different each time" in words(report)


def test_a_functions_prints_are_shown_once(capsys):
    check_source(edited(COLUMN_BIASES.source, ("    return dW1", "    print(m)\n    return dW1")))
    assert capsys.readouterr().out == "7\n"


def test_a_crash_is_shown_for_the_arguments_that_the_code_expects():
    report = check_source(edited(COLUMN_BIASES.source, ("dZ1.dot(X.T)", "dZ1.dot(XT)")))
    assert report.summary == "Your function failed: NameError: name 'XT' is not defined"


# One of each of these pairs hides the other, or the two cancel.
OF_G = {"missing-derivative", "activation-for-derivative", "derivative-of-output"}
HIDDEN = [
    {"missing-mean", "double-mean"},
    *map(set, combinations(OF_G, 2)),
    *({"wrong-layer-delta", other} for other in [*OF_G, "missing-transpose", "updated-weights"]),
]


@pytest.mark.parametrize("style", [BATCH_NUMPY, BATCH_LISTS], ids=["numpy", "lists"])
def test_two_mistakes_together_are_both_named(style):
    for pair in combinations(style.mistakes, 2):
        first, second = (style.mistakes[name][0] for name in pair)
        source = written(style, "tanh", first, second) or written(style, "tanh", second, first)
        if source and set(pair) not in HIDDEN:
            report = check_source(source, activation="tanh")
            assert set(report.mistakes) == set(pair) and not report.unknown, pair


@pytest.mark.parametrize(
    "pair",
    [
        ("missing-transpose", "flipped-sign"),
        ("softmax-diagonal-only", "missing-derivative"),
        ("updated-weights", "derivative-of-output"),
        ("transposed-gradient", "softmax-overflow"),
        ("bias-wrong-sum", "activation-for-derivative"),
    ],
)
def test_two_mistakes_in_the_scalar_form(pair):
    report = report_on(SCALAR_LOOPS, *(SCALAR_LOOPS.mistakes[name][0] for name in pair))
    assert set(report.mistakes) == set(pair) and not report.unknown


@each_style
def test_an_unknown_mistake_gets_no_name(style):
    for edit, activation in zip(style.unknown, cycle(["relu", "tanh", "sigmoid"])):
        report = report_on(style, edit, activation=activation)
        assert report.unknown and not report.ok and report.mistakes == [], edit
        assert "unknown" in report.summary


def test_a_known_mistake_is_named_beside_an_unknown_one():
    report = report_on(BATCH_NUMPY, [(" / m  #", "  #")], [("* dg(Z1)", "+ dg(Z1)")])
    assert report.mistakes == ["missing-mean"] and report.unknown


def test_a_finding_has_its_gradients_equation_and_lesson():
    report = report_on(BATCH_NUMPY, [("W2.T @", "W2 @")])
    (finding,) = report.findings
    assert finding.gradients == ["dW1", "db1"]
    assert finding.equation == "dZ1 = W2ᵀ·dZ2 ⊙ g′(Z1)"
    assert finding.lesson == "batch-backpropagation.md#hidden-delta"
    (finding,) = report_on(SCALAR_LOOPS, [(" * dg(z1[j])", "")]).findings
    assert finding.lesson == "scalar-backpropagation.md#hidden-delta"


@pytest.mark.parametrize(
    ("style", "edit", "place"),
    [
        (BATCH_NUMPY, ("    return", "    dW2[2][1] += 5\n    return"), "[2][1]"),
        (SCALAR_LOOPS, ("    return", "    dw2[2][1] += 5\n    return"), "[2][1]"),
    ],
)
def test_the_worst_entry_is_shown_in_the_learners_layout(style, edit, place):
    report = report_on(style, [edit])
    assert list(report.right.values()) == [True, True, False, True]
    shown = re.search(r"entry, (\S+), is (\S+) and should be (\S+)", words(report))
    assert shown[1] == place and float(shown[2]) - float(shown[3]) == pytest.approx(5, abs=1e-4)


@pytest.mark.parametrize(
    ("edit", "clue"),
    [
        ([("(A2 - Y)", "(A2 - Y) * 3")], "3 times the right answer"),
        ([("(A2 - Y)", "(A2 + Y)")], "look at the forward pass"),
        ([("dg(Z1)", "dg(Z1 + 1)")], "look at the hidden delta"),
        ([("@ A1.T", "@ A1.T**2")], "turns the delta into dW2"),
        ([("return dW1", "return 0 * dW1")], "dW1 is all zeros"),
    ],
)
def test_an_unknown_mistake_comes_with_a_clue(edit, clue):
    assert clue in words(report_on(BATCH_NUMPY, edit))


def test_a_crash_points_at_the_learners_lines():
    source = written(BATCH_LISTS, "relu", [("v / sum(e)", "v / summ(e)")])
    report = check_source(source)
    assert not report.ok and not report.mistakes and not any(report.right.values())
    assert "NameError" in words(report)
    assert f"{line_of(source, 'summ')} return [v / summ(e)" in words(report)
    assert line_of(source, "A2 = ") in words(report)


def test_a_crash_inside_a_library_points_at_the_call():
    def gradients(W1, b1, W2, b2, X, Y):
        return batch.weighted_sum(W1, Y, b1)

    assert "return batch.weighted_sum(W1, Y, b1)" in words(check(gradients))
    assert "matmul" not in words(check(gradients))


def test_a_crash_on_one_shape_fails_a_function_that_is_otherwise_right():
    report = report_on(BATCH_NUMPY, [("    Z1 =", "    assert m > 2\n    Z1 =")])
    assert not report.ok and not report.mistakes and "3-4-5 network" in words(report)


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("db1[:-1]", "wrong shape: a list of 4, where a list of 5 is needed"),
        ("[[1.0], [1.0, 2.0]]", "not a list of numbers"),
        ("['0.5'] * len(b1)", "not a list of numbers"),
        ("[]", "not a list of numbers"),
        ("{'a': 1}", "not a list of numbers"),
        ("[[[0.0]]] * len(b1)", "not a list of numbers"),
        ("[1j] * len(b1)", "not a list of numbers"),
        ("[math.nan] * len(b1)", "infinity or NaN"),
    ],
)
def test_a_misshapen_gradient_points_at_its_line(value, complaint):
    source = written(
        BATCH_LISTS, "relu", [("    return dW1", f"    db1 = {value}\n    return dW1")]
    )
    report = check_source(source)
    assert report.right == {"dW1": True, "db1": False, "dW2": True, "db2": True}
    assert complaint in words(report) and not report.mistakes
    assert f"{line_of(source, f'db1 = {value}')} db1 = {value}" in words(report)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("x = 1\ndef gradients(:\n", "SyntaxError: invalid syntax line 2"),
        ("import no_such_module", "ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("def gradient(): pass", "no function named gradients"),
        ("def gradients(X, Y): pass", "called as gradients(W1, b1, W2, b2, X, Y)"),
        ("def gradients(*a): raise SystemExit(0)", "SystemExit"),
        ("def gradients(*a): return gradients()", "RecursionError"),
        ("def gradients(*a): pass", "It returned nothing, and must return four"),
        ("def gradients(*a):\n    return a[:2]", "2 values, and must return four"),
        ("def gradients(*a): return [[[1e308] * len(r) for r in a[0]], *a[1:4]]", "unknown"),
    ],
)
def test_code_that_gives_no_gradients_is_reported(source, complaint):
    report = check_source(source)
    assert not report.ok and not report.mistakes and complaint in words(report)


@pytest.mark.parametrize(
    "arguments",
    [
        ([1, 2],),
        (print, "matrix"),
        (print, ["batch"]),
        (print, ""),
        (print, "batch", "gelu"),
        (print, "batch", math.tanh),
        (print, "batch", "tanh", "tanh", "cross_entropy"),
        (print, None, None, None, "hinge"),
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(PuremlpError):
        check(*arguments)


ANSWERS = {
    "batch": [
        "subtract(A2, Y)",
        "scale(1 / m, matmul(dZ2, transpose(A1)))",
        "[total / m for total in row_sums(dZ2)]",
        "hadamard(matmul(transpose(W2), dZ2), apply(G_derivative, Z1))",
        "scale(1 / m, matmul(dZ1, transpose(X)))",
        "[total / m for total in row_sums(dZ1)]",
    ],
    "rows": [
        "subtract(A2, Y)",
        "scale(1 / m, matmul(transpose(A1), dZ2))",
        "[total / m for total in row_sums(transpose(dZ2))]",
        "hadamard(matmul(dZ2, transpose(W2)), apply(G_derivative, Z1))",
        "scale(1 / m, matmul(transpose(X), dZ1))",
        "[total / m for total in row_sums(transpose(dZ1))]",
    ],
    "scalar": [
        "[y[j] - t[j] for j in outputs]",
        "[[a_1[i] * delta_2[j] for j in outputs] for i in hidden]",
        "delta_2",
        "[sum(delta_2[j] * w_2[i][j] for j in outputs) * G_derivative(z_1[i]) for i in hidden]",
        "[[x[i] * delta_1[j] for j in hidden] for i in inputs]",
        "delta_1",
    ],
}


@pytest.mark.parametrize("form", ANSWERS)
@each_activation
def test_a_starter_can_be_finished_one_line_at_a_time(form, activation):
    source, progress = starter(form, activation), []
    for answer in ANSWERS[form]:
        report = check_source(source, form, activation)
        assert "not written yet" in words(report) and not report.unknown and not report.mistakes
        progress.append(sum(report.right.values()))
        source = source.replace("= None", "= " + answer.replace("G_", activation + "_"), 1)
    assert progress == [0, 0, 1, 2, 2, 3] and check_source(source, form, activation).ok


def test_the_learners_text_stays_text():
    report = check_source("def gradients(*a): raise ValueError('<b>\\x1b[31m') # <script>")
    assert "\x1b" not in str(report) + report._repr_html_()
    assert "&lt;b&gt;" in report._repr_html_() and "<script>" not in report._repr_html_()


def test_html_links_each_lesson():
    report = report_on(BATCH_NUMPY, [(" * dg(Z1)", "")])
    assert 'href="/batch-backpropagation.md#hidden-delta"' in report.html(lambda to: "/" + to)
