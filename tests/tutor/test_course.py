"""The marking of the course's file."""
# ruff: noqa: E501

import csv
import doctest
import json
import subprocess
import sys
from functools import cache
from random import Random

import pytest

from puremlp.cli.main import main
from puremlp.tutor.course import parts
from puremlp.tutor.course.exercises import EXERCISES
from puremlp.tutor.course.marking import check_course
from puremlp.tutor.course.trial import difference

from .students import ANSWERS, LOOPS, NUMPY, edited, filled, functions_in

pytestmark = pytest.mark.slow


def not_right(verdict):
    return {name: mark for name, mark in verdict.marks.items() if mark != "right"}


def report(verdict):
    return " ".join(str(verdict).split())


@cache
def names_in(source):
    exec(source, names := {"__name__": "student"})
    return names


def test_the_starter_asks_for_just_the_exercises_and_has_none_written():
    assert [name for names in parts.lessons().values() for name in names] == [*EXERCISES]
    verdict = check_course(parts.starter())
    assert set(verdict.marks.values()) == {"not written yet"}
    assert not verdict.ok and not verdict.unknown


@pytest.mark.parametrize("name", EXERCISES)
def test_the_starters_examples_are_true(name):
    names = dict(names_in(filled(ANSWERS)))
    *setup, last = doctest.DocTestParser().get_examples(names_in(parts.starter())[name].__doc__)
    exec("".join(example.source for example in setup), names)
    assert difference(eval(last.source, names), eval(last.want), within=0.00051) == ""


@pytest.mark.parametrize("solutions", [[ANSWERS], [LOOPS], [ANSWERS, NUMPY]], ids=len)
def test_right_code_is_right_in_any_style(solutions, capsys):
    verdict = check_course(filled(*solutions))
    assert not_right(verdict) == {} and verdict.ok
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("solution", [ANSWERS, LOOPS], ids=["answers", "loops"])
def test_a_right_function_is_never_wrong_for_want_of_the_others(solution):
    for name in EXERCISES:
        marks = check_course(filled(solution, only=[name])).marks
        assert marks[name] in ("right", "waiting"), name


def test_the_styles_can_be_mixed():
    rng, styles = Random(0), [functions_in(ANSWERS), functions_in(LOOPS)]
    for _ in range(3):
        mixed = [rng.choice(styles)[name] for name in EXERCISES if name != "layer"]
        assert not_right(check_course(filled(LOOPS, *mixed))) == {}


NAMED = [
    ("sigmoid", "-z", "z", "exponent-sign"),
    ("weighted_sum", " + b", "", "missing-bias"),
    ("weighted_sum", "w_i for", "w_i + b for", None),
    ("weighted_sum", "w_i for x_i, w_i in zip(x, w)) + b", "v + b for x_i, v in zip(x, w))", "repeated-bias"),
    ("neuron", "sigmoid(", "(", "missing-activation"),
    ("layer", "weighted_sum(", "neuron(", "early-activation"),
    ("layer", "W[j]", "[row[j] for row in W]", "extra-transpose"),
    ("sigmoids", "[sigmoid(z_j) for z_j in z]", "map(sigmoid, z)", None),
    ("forward", "g(z_j)", "sigmoid(z_j)", "wrong-activation"),
    ("forward", "output(z)", "output([g(v) for v in z])", "wrong-activation"),
    ("forward", "x = a", "x = z", None),
    ("forward", "x = a", "pass", "same-input"),
    ("squared_error", " / 2", "", None),
    ("binary_cross_entropy", "-=", "+=", None),
    ("binary_cross_entropy", "return total", "return total / len(y)", None),
    ("mean_loss", "E(y, t)", "squared_error(y, t)", None),
    ("sigmoid_derivative", "sigmoid(z) * (1 - sigmoid(z))", "z * (1 - z)", "derivative-formula"),
    ("tanh_derivative", "math.tanh(z)", "math.tanh(math.tanh(z))", "derivative-of-output"),
    ("relu", "z if z > 0", "min(z, 6) if z > 0", None),
    ("relu_derivative", "1.0", "z", "activation-for-derivative"),
    ("output_delta", "y_j - t_j", "t_j - y_j", "flipped-sign"),
    ("hidden_delta", " * g_prime(z[i])", "", "missing-derivative"),
    ("hidden_delta", "row[i] * d for row, d in zip(W_next,", "w * d for w, d in zip(W_next[i],", "missing-transpose"),
    ("hidden_delta", "g_prime(z", "tanh_derivative(z", "other-derivative"),
    ("layer_gradients", "x_i in x] for delta_j in delta", "delta_j in delta] for x_i in x", "transposed-gradient"),
    ("backward", "insert(0, ", "append(", "wrong-order"),
    ("backward", "signals[k - 1][1]", "signals[k - 1][2]", "derivative-of-output"),
    ("backward", "signals[k - 1][1]", "signals[k][1]", "wrong-layers-z"),
    ("backward", "layers[k][0]", "layers[k - 1][0]", "wrong-layers-weights"),
    ("backward", "if k > 0", "if k == len(layers) - 1 > 0", None),
    ("softmax", "= max(z)", "= 0", "softmax-overflow"),
    ("softmax", "= max(z)", "= z[0]", "softmax-overflow"),
    ("one_hot", "k == label", "k + 1 == label", None),
    ("cross_entropy", "log(", "log10(", None),
    ("central_difference", "f(x - h)) / (2 * h)", "f(x)) / h", "one-sided-difference"),
    ("central_difference", "(2 * h)", "2 * h", None),
    ("relative_error", "abs(a), abs(b)", "a, b", None),
    ("relative_error", ", 0.001", "", None),
    ("numerical_gradients", "numbers[i] = old\n", "pass\n", "changed-argument"),
    ("numerical_gradients", "central_difference(loss_with, old)", "(loss_with(old + 1e-5) - loss(layers)) / 1e-5", None),
    ("random_layers", "rng.", "Random().", "not-repeatable"),
    ("random_layers", "-0.5, 0.5", "0, 0.5", None),
    ("random_layers", "-0.5, 0.5", "-1, 1", None),
    ("random_layers", " for _ in range(sizes[k])]", "] * sizes[k]", "shared-rows"),
    ("step", "n - alpha", "n + alpha", "uphill-step"),
    ("step", "moved(b, db)", "b", None),
    ("mean_gradients", " / len(X)", "", "missing-mean"),
    ("train", "rng.shuffle(order)", "pass", None),
    ("train", "rng.shuffle(order)", "rng.shuffle(X)", "changed-argument"),
    ("train", "len(X), batch_size", "len(X) - batch_size + 1, batch_size", None),
    ("train", "[T[n] for n in batch]", "T[start : start + batch_size]", None),
    ("train", "layers = step(", "step(", None),
    ("predict", "list(y).index(max(y))", "max(y)", None),
    ("predict", "max(y)", "min(y)", None),
    ("transpose", "[list(column) for column in zip(*A)]", "zip(*A)", None),
    ("matmul", "list(transpose(B))", "B", None),
    ("batch_forward", "transpose([output(z) for z in transpose(Z)])", "[output(z) for z in Z]", "output-on-rows"),
    ("batch_forward", "A_prev = A", "pass", "same-input"),
    ("batch_backward", "signals[k - 1][1]", "signals[k][1]", "wrong-layers-z"),
    ("batch_backward", "layers[k][0]", "layers[k - 1][0]", "wrong-layers-weights"),
    ("batch_backward", "len(Y[0])", "len(Y)", "wrong-batch-size"),
    ("batch_backward", "sum(row) / m", "sum(row)", "missing-mean"),
    ("batch_backward", " * g_prime(z)", "", "missing-derivative"),
    ("batch_gradients", "transpose(T)", "T", None),
    ("accuracy", "/ len(X)", "/ len(X) * 100", None),
    ("accuracy", "a == b", "a != b", None),
    ("early_stopping", "return best", "return layers", None),
    ("early_stopping", "== patience", "> patience", None),
    ("early_stopping", "== patience", "== patience - 1", None),
    ("early_stopping", "layers, loss, 0", "layers, loss, waited - 1", None),
    ("early_stopping", "range(most_epochs)", "range(most_epochs + 1)", None),
    ("early_stopping", "loss < lowest", "loss <= lowest", None),
    ("early_stopping", "validation_loss(layers), 0", "100, 0", None),
    ("momentum_step", "velocity = step(gradients, velocity, -beta) if velocity else gradients", "return (step(layers, velocity, alpha), step(gradients, velocity, -beta)) if velocity else (layers, gradients)", "old-velocity"),
    ("momentum_step", "-beta", "-0.9", None),
    ("momentum_step", "step(layers, velocity", "step(layers, gradients", None),
    ("value_sigmoid", "sigmoid_derivative(v.data)", "sigmoid_derivative(sigmoid(v.data))", None),
    ("value_relu", "[(v, slope)]", "(v, slope)", None),
    ("value_relu", "(v, slope)", "(Value(v.data), slope)", None),
]  # fmt: skip


@pytest.mark.parametrize(("name", "old", "new", "mistake"), NAMED)
def test_a_slip_makes_only_its_own_function_wrong(name, old, new, mistake):
    verdict = check_course(filled(ANSWERS, edited(name, old, new)))
    assert [n for n, mark in not_right(verdict).items() if mark != "waiting"] == [name]
    assert verdict.marks[name] == "wrong" and "Given" in report(verdict)
    assert verdict.mistakes == ([mistake] if mistake else [])
    assert verdict.unknown == (not mistake)


def test_a_report_has_the_input_both_answers_and_what_was_printed():
    mine = "def squared_error(y, t):\n    print('<b>', y)\n    return (y[0] - t[0]) ** 2"
    verdict = check_course(filled(ANSWERS, mine))
    assert "Given y = [0.8] t = [0] Expected 0.32 Yours 0.64 Printed <b> [0.8]" in report(verdict)
    assert "2 times the right answer" in report(verdict) and "<b>" not in verdict.html()


SHARED_TOTALS = """
def mean_gradients(layers, X, T, g, g_prime, output):
    totals = [([[0] * len(W[0])] * len(W), [0] * len(b)) for W, b in layers]
    for x, t in zip(X, T):
        gradients = backward(layers, forward(layers, x, g, output), t, g_prime)
        for (W, b), (dW, db) in zip(totals, gradients):
            for j in range(len(b)):
                b[j] += db[j] / len(X)
                for i in range(len(W[j])):
                    W[j][i] += dW[j][i] / len(X)
    return """


def test_rows_that_are_one_list_are_named_and_never_taken_for_clipping():
    assert check_course(filled(ANSWERS, SHARED_TOTALS + "totals")).mistakes == ["shared-rows"]
    copied = SHARED_TOTALS + "[([list(row) for row in W], b) for W, b in totals]"
    verdict = check_course(filled(ANSWERS, copied))
    assert verdict.mistakes == [] and "[row] * n" in report(verdict)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("backward", "[k - 1][1]", "[k][1]", "the first layer's dW[0][0] is"),
        ("backward", "[k - 1][1]", "[k][1]", "The last layer is right."),
        ("backward", "layer_gradients(signals[k][0], delta)", "0", "should be the pair (dW, db)"),
        ("forward", "x = a", "pass", "the second layer's x[0] is"),
        ("momentum_step", "alpha), velocity", "alpha), gradients", "new_velocity, the first layer"),
        ("early_stopping", "return best", "return layers", "9, 7, 5, 6, 8, and there training should stop. You kept epoch 4, and should keep epoch 2."),
        ("relu", "(z):", f"(z):  {parts.BORROWED}", "delete its note"),
        ("relu", "(z):", "(z)", "Python cannot read your code"),
    ],
)  # fmt: skip
def test_a_report_speaks_in_the_exercises_words(name, old, new, words):
    source = filled(ANSWERS)
    start = source.index(f"def {name}(")
    said = report(check_course(source[:start] + source[start:].replace(old, new, 1)))
    assert words in said and "times the right answer" not in said


def test_half_finished_work_tells_a_right_function_from_a_wrong_one():
    half = ["output_delta", "backward"]
    right = check_course(filled(ANSWERS, only=half))
    assert [right.marks[name] for name in half] == ["right", "waiting"]
    assert "backward: waiting for hidden_delta, layer_gradients" in report(right)
    wrong = check_course(filled(ANSWERS, edited("backward", "[-1][2]", "[-1][1]"), only=half))
    assert [wrong.marks[name] for name in half] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while z:\n        z += 1", "a loop that never ends"),
        ("while True: print('again')", "Printed again"),
        ("return relu(z)", "RecursionError"),
        ("max(z, 0)", "`return` missing"),
        ("return None\n    return max(z, 0)", "still there"),
        ("raise SystemExit", "SystemExit"),
        ("return float('nan')", "is nan"),
        ("return 10 ** 9999", "is infinite"),
        ("return 'z'", "is a str"),
        ("a = []; a.append(a); return a", "is a list of 1"),
        ("return z / 0", "return z / 0"),
    ],
)
def test_whatever_one_function_does_the_rest_are_marked(body, words):
    verdict = check_course(filled(ANSWERS, f"def relu(z):\n    {body}"))
    assert not_right(verdict) == {"relu": "wrong", "value_relu": "waiting"}
    assert words in report(verdict)


def test_a_syntax_error_spoils_only_its_lesson_and_has_the_files_line():
    source = filled(ANSWERS).replace("def one_hot(label, classes):", "def one_hot(label, classes)")
    verdict = check_course(source)
    assert not_right(verdict) == dict.fromkeys(parts.lessons()["Lesson 6"], "does not run")
    line = source.split("\n").index("def one_hot(label, classes)") + 1
    assert f"line {line} def one_hot" in report(verdict)


@pytest.mark.parametrize(
    "mine",
    [
        f"def softmax(z):  {parts.BORROWED}\n    return mine(z)",
        "from puremlp.core.activations import softmax",
        "from puremlp.core import activations as a\ndef softmax(z): return a.softmax(z)",
        "def helper(z):\n    from puremlp.core.activations import softmax\n    return softmax(z)\n"
        "def softmax(z): return helper(z)",
    ],
)
def test_a_borrowed_function_works_but_is_not_the_students(mine):
    verdict = check_course(f"{filled(ANSWERS)}\nmine = softmax\n{mine}")
    assert not_right(verdict) == {"softmax": "borrowed"} and not verdict.ok


@pytest.mark.parametrize("solution", [ANSWERS, LOOPS], ids=["answers", "loops"])
def test_the_finished_file_learns_on_a_desktop(solution, tmp_path):
    (path := tmp_path / "my_network.py").write_text(filled(solution), "utf-8")
    printed = subprocess.check_output([sys.executable, path], text=True)
    xor, three, digits = (float(line.split()[-1][:-1]) for line in printed.splitlines()[-3:])
    assert xor == 100 and three > 95 and digits > 90


def run(capsys, *words):
    return main(["check", *map(str, words)]), *capsys.readouterr()


def test_the_command_writes_the_starter_and_marks_a_file_or_a_notebook(tmp_path, capsys):
    path = tmp_path / "my_network.py"
    assert run(capsys, path, "--starter", "--course")[0] == 0
    assert path.read_text("utf-8") == parts.starter()
    status, out, _ = run(capsys, path)
    assert status == 1 and out.startswith(f"0 of {len(EXERCISES)} functions right")
    assert "--loss is for a gradients function" in run(capsys, path, "--loss", "squared_error")[2]

    cells = [{"cell_type": "code", "source": s} for s in parts.split(filled(LOOPS)).values()]
    (notebook := tmp_path / "mine.ipynb").write_text(json.dumps({"cells": cells}))
    status, out, _ = run(capsys, notebook, "--json")
    assert status == 0 and json.loads(out)["marks"] == dict.fromkeys(EXERCISES, "right")


def test_a_folder_has_a_column_for_each_function(tmp_path, capsys):
    lent = edited("relu", "(z):", f"(z):  {parts.BORROWED}")
    files = {
        "a.py": filled(LOOPS),
        "b.py": filled(ANSWERS, lent, edited("output_delta", "y_j - t_j", "t_j - y_j")),
        "c.ipynb": "not a notebook",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    status, out, _ = run(capsys, tmp_path)
    a, b, c = csv.DictReader(out.splitlines())
    assert status == 1 and "dW1" not in a
    assert (a["ok"], a["right"], a["backward"]) == ("True", str(len(EXERCISES)), "right")
    assert (b["ok"], b["mistakes"], b["borrowed"]) == ("False", "flipped-sign", "relu")
    assert (b["output_delta"], b["backward"]) == ("wrong", "waiting")
    assert c["right"] == "" and c["summary"].startswith("Not marked")

    assert run(capsys, tmp_path / "d.py", "--starter")[0] == 0
    a, *_, d = csv.DictReader(run(capsys, tmp_path)[1].splitlines())
    assert (a["dW1"], a["relu"], d["dW1"], d["relu"]) == ("", "right", "False", "")
