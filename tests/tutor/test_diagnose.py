"""Each failure is provoked in several ways, and then cured as the diagnosis says."""

import math
import re
from copy import deepcopy
from random import Random

import pytest

from docs.assets.live.python.playground import Run
from docs.assets.live.python.problem import Choices
from puremlp import Activation, Classifier, Layer, Loss, PuremlpError, Regressor, datasets, load
from puremlp.cli.main import main
from puremlp.core.network import fan_in_layers
from puremlp.training.split import hold_out
from puremlp.training.trainer import Trainer
from puremlp.tutor.diagnose import diagnose, retraining
from puremlp.tutor.diagnose.findings import CHORES, KNOWN, PAGE
from puremlp.tutor.diagnose.rules import CAUSES, FLAWS, SYMPTOMS

from ..benchmark import advice
from ..wheel import ROOT

pytestmark = pytest.mark.slow

MOONS, CIRCLES, SINE = datasets.moons(80), datasets.circles(80), datasets.sine(60)
CLOUDS, XOR, IRIS = datasets.three_class(60), datasets.xor(), datasets.iris()


def times(c, data):
    return [[c * x for x in row] for row in data[0]], data[1]


def small(kind=Classifier, **settings):
    return kind(**{"hidden": [16], "epochs": 100, "learning_rate": 0.02} | settings)


def cure(model, data, held_out=None):
    model.set_params(**model.diagnose().findings[0].change)
    return model.fit(*data, held_out)


@pytest.mark.parametrize(
    ("kind", "training", "held_out"),
    [
        (Classifier, XOR, None),
        (Classifier, MOONS, datasets.moons(40, seed=1)),
        (Classifier, *hold_out(*IRIS, share=0.6)),
        (Regressor, SINE, datasets.sine(40, seed=1)),
    ],
    ids=["xor", "moons", "iris", "sine"],
)
def test_a_healthy_run_gets_no_finding_at_any_time(kind, training, held_out):
    model = kind(seed=1)
    epochs = model.fit_epochs(*training, held_out)
    assert model.diagnose().ok
    for epoch in epochs:
        if epoch.number <= 5 or epoch.number % 50 == 0:
            assert model.diagnose().names == [], epoch
    assert model.diagnose().names == []


def test_a_run_that_is_still_learning_is_told_to_go_on():
    model = small(epochs=1000)
    next(model.fit_epochs(*datasets.spirals()))
    assert model.diagnose().ok and "more epochs" in str(model.diagnose())


HIGH, LOW, SMALL = "learning-rate-too-high", "learning-rate-too-low", "network-too-small"

FAILURES = [
    (HIGH, CIRCLES, small(learning_rate=5)),
    (HIGH, CIRCLES, small(optimizer="gd", learning_rate=30, activation="tanh", epochs=200)),
    (HIGH, CLOUDS, small(optimizer="momentum", learning_rate=20)),
    (HIGH, SINE, small(Regressor, learning_rate=2, epochs=200)),
    (LOW, CIRCLES, small(learning_rate=1e-5)),
    (LOW, CLOUDS, small(hidden=[4], optimizer="gd", learning_rate=1e-5, epochs=30)),
    (LOW, SINE, small(Regressor, optimizer="momentum", learning_rate=1e-5)),
    (LOW, XOR, small(hidden=[4], activation="sigmoid", optimizer="gd", learning_rate=0.1,
                     epochs=600)),
    ("unscaled-inputs", times(1000, CIRCLES), small(scale=False, activation="tanh")),
    ("unscaled-inputs", times(0.0001, MOONS), small(scale=False)),
    ("unscaled-inputs", datasets.penguins(), small(scale=False, epochs=10)),
    ("unscaled-inputs", (SINE[0], [900 + 50 * t for t in SINE[1]]), small(Regressor, scale=False)),
    ("penalty-too-strong", CIRCLES, small(l2=1)),
    ("penalty-too-strong", SINE, small(Regressor, l2=0.5)),
    ("penalty-too-strong", MOONS, small(l1=0.5)),
    ("dropout-too-high", CIRCLES, small(dropout=0.97)),
    ("too-few-epochs", CIRCLES, small(epochs=2)),
    ("too-few-epochs", SINE, small(Regressor, epochs=0)),
    (SMALL, XOR, small(hidden=[], epochs=300)),
    (SMALL, MOONS, small(hidden=[], learning_rate=0.05)),
    (SMALL, CIRCLES, small(hidden=[1], activation="tanh", epochs=150)),
    (SMALL, CIRCLES, small(activation="identity")),
    (SMALL, CLOUDS, small(hidden=[8, 1], activation="tanh", seed=2, epochs=60, batch_size=8,
                          l2=0.003)),
    (SMALL, SINE, small(Regressor, hidden=[], optimizer="gd", learning_rate=0.1, epochs=150)),
]  # fmt: skip


@pytest.mark.parametrize(("name", "data", "model"), FAILURES, ids=[f[0] for f in FAILURES])
def test_a_cause_is_found_and_its_cure_works(name, data, model):
    before = model.fit(*data).score(*data)
    assert model.diagnose().names[:1] == [name]
    after = cure(model, data).score(*data)
    assert after > max(before, 0.85) and name not in model.diagnose().names


def trained_from(edit, model, data):
    epochs = model.fit_epochs(*data)
    model.network_.layers = [edit(k, W, b) for k, (W, b) in enumerate(model.network_.layers)]
    list(epochs)
    return model


def constant(value):
    return lambda k, W, b: Layer([[value] * len(row) for row in W], [value] * len(b))


def biased(layer, value):
    return lambda k, W, b: Layer(W, [value] * len(b) if k == layer else b)


def magnified(k, W, b):
    return Layer([[500 * w for w in row] for row in W] if k == 0 else W, b)


EDITS = [
    ("identical-units", constant(0.0), small()),
    ("identical-units", constant(0.3), small(activation="tanh")),
    ("identical-units", constant(0.1), small(hidden=[8, 8], activation="sigmoid", epochs=150)),
    ("dead-relus", biased(0, -50.0), small(l2=0)),
    ("dead-relus", biased(1, -50.0), small(hidden=[8, 8], l2=0)),
    ("saturated-units", magnified, small(activation="tanh", l2=0)),
    ("saturated-units", biased(0, 40.0), small(activation="sigmoid", l2=0)),
]


@pytest.mark.parametrize(("name", "edit", "model"), EDITS, ids=[e[0] for e in EDITS])
def test_bad_initial_weights_are_found_and_the_cure_works(name, edit, model):
    assert trained_from(edit, model, CIRCLES).diagnose().names[0] == name
    assert cure(model, CIRCLES).score(*CIRCLES) > 0.95 and model.diagnose().ok


@pytest.mark.parametrize(
    ("symptom", "data", "model"),
    [
        ("dead-relus", CIRCLES, small(learning_rate=5)),
        ("saturated-units", CIRCLES, small(learning_rate=5, activation="tanh")),
        ("saturated-units", times(1000, MOONS), small(activation="sigmoid", scale=False)),
        ("one-class", CIRCLES, small(l2=1)),
        ("one-class", times(0.0001, CLOUDS), small(scale=False)),
    ],
)
def test_a_symptom_follows_its_cause_and_shares_the_cure(symptom, data, model):
    cause, *symptoms = model.fit(*data).diagnose().findings
    assert symptom in [finding.name for finding in symptoms]
    assert all(finding.change == cause.change for finding in symptoms)
    assert symptom not in cure(model, data).diagnose().names


def enlarged(k, W, b):
    return Layer([[50 * w for w in row] for row in W], b)


def test_a_loss_that_began_high_is_not_blamed_on_the_rate():
    model = trained_from(enlarged, small(activation="tanh", epochs=20, l2=0), CIRCLES)
    assert model.history_[0].loss > 3 and model.diagnose().names == ["saturated-units"]


@pytest.mark.parametrize(("kind", "data"), [(Classifier, CIRCLES), (Regressor, SINE)])
def test_weights_fifty_times_too_large_are_named(kind, data):
    model = trained_from(enlarged, small(kind, hidden=[8, 8], epochs=60), data)
    assert model.history_[0].loss > 1000 and model.diagnose().names[0] == "weights-too-large"
    assert model.score(*data) < 0.7 and cure(model, data).score(*data) > 0.75


def test_vanishing_gradients_are_named_with_their_size_by_layer():
    model = small(
        hidden=[4] * 8, activation="sigmoid", optimizer="gd", learning_rate=0.1, epochs=40
    )
    finding = model.fit(*CLOUDS).diagnose().findings[0]
    sizes = [*map(float, re.findall(r"\d\.\de-\d+", finding.evidence))]
    assert finding.name == "vanishing-gradients" and len(sizes) == 9 and sizes[0] < sizes[-1] / 1000
    assert cure(model, CLOUDS).score(*CLOUDS) > 0.85


@pytest.mark.parametrize("rate", [3, 1e200])
def test_an_overflow_is_a_finding(rate):
    model = small(Regressor, optimizer="gd", learning_rate=rate, activation="tanh")
    with pytest.raises(PuremlpError, match="overflowed"):
        list(model.fit_epochs(*SINE))
    finding = model.diagnose().findings[0]
    assert finding.name == HIGH and "overflowed" in finding.evidence
    assert cure(model, SINE).score(*SINE) > 0.9 and model.diagnose().ok


@pytest.mark.parametrize(
    ("kind", "make"), [(Classifier, datasets.moons), (Regressor, datasets.sine)]
)
def test_a_wild_cell_is_not_overfitting(kind, make):
    X, y = make(40, seed=1)
    X[3][0] = 5000.5
    (finding,) = small(kind, epochs=200).fit(*make(80), (X, y)).diagnose().findings
    assert finding.name == "wild-cell" and finding.change == {}
    assert "held-out row, column 1 is 5000.5" in finding.evidence


def test_a_cell_that_counts_as_missing_is_not_brought_up_again(recwarn):
    X, y = datasets.moons(80)
    X[3][0] = 99999
    model = small(learning_rate=1e-5).fit(X, y)
    assert len(recwarn) == 1
    assert "Gain" in str(model.diagnose()) and "wild-cell" not in model.diagnose().names
    assert len(recwarn) == 1


def test_columns_are_matched_by_name():
    training, (X, y) = hold_out(*IRIS)
    shuffled = [dict(reversed([*zip(X.columns, row)])) for row in X]
    model = small(epochs=30).fit(*training, (shuffled, y))
    assert model.diagnose().ok and model.diagnose(shuffled, y).ok


def test_a_wild_target_is_named_and_a_long_tail_is_not():
    X, y = datasets.sine(40, seed=1)
    (finding,) = small(Regressor).fit(*SINE, (X, [-999, *y[1:]])).diagnose().findings
    assert finding.name == "wild-cell" and "the label is -999" in finding.evidence
    rng = Random(0)
    X = [[rng.lognormvariate(0, 1.5), x] for x, _ in MOONS[0] * 5]
    assert "wild-cell" not in small(epochs=1).fit(X, MOONS[1] * 5).diagnose().names


@pytest.mark.parametrize(
    ("kind", "data"),
    [(Classifier, IRIS), (Classifier, datasets.moons()), (Regressor, datasets.sine())],
)
def test_held_out_labels_out_of_step_are_not_overfitting(kind, data):
    training, (X, y) = hold_out(*data, share=0.4, stratify=False)
    model = small(kind, epochs=60).fit(*training, (X, Random(0).sample(y, len(y))))
    assert model.diagnose().names == ["held-out-mismatch"]


@pytest.mark.parametrize("start", [100, 90])
def test_held_out_classes_that_training_never_saw_are_named(start):
    X, y = IRIS
    diagnosis = small(epochs=10).fit(X[:start], y[:start], (X[start:], y[start:])).diagnose()
    assert diagnosis.names == ["unseen-classes"] and "had none" not in str(diagnosis)
    assert f"50 of the {150 - start} held-out rows: 'virginica'" in diagnosis.findings[0].evidence


def test_shuffled_labels_hold_no_pattern_and_nothing_helps():
    training, held_out = hold_out(IRIS[0], Random(1).sample(IRIS[1], 150), share=0.4)
    model = small(hidden=[16, 16], epochs=150, l2=0).fit(*training, held_out)
    assert model.score(*training) > 0.6 and model.score(*held_out) < 0.45
    (finding,) = model.diagnose().findings
    assert finding.name == "no-pattern" and finding.change == {} and "Nothing" in finding.advice


def test_a_rare_class_needs_more_epochs():
    X, y = datasets.moons(200)
    rare = [n for n in range(200) if y[n] == 0 or n % 20 == 1]
    data = [X[n] for n in rare], [y[n] for n in rare]
    model = small(activation="sigmoid", epochs=3).fit(*data)
    assert model.diagnose().names == ["too-few-epochs", "one-class"]
    assert len(set(cure(model, data).predict(data[0]))) == 2


def test_noise_is_not_blamed_on_the_network():
    noisy = datasets.moons(200, noise=0.6)
    assert small(hidden=[4]).fit(*noisy).diagnose().ok
    assert small(Regressor, hidden=[4]).fit(*datasets.sine(noise=1.0)).diagnose().ok
    assert small(Regressor, epochs=200).fit(*datasets.sine(15, noise=0.4)).diagnose().ok
    rng = Random(0)
    unrelated = noisy[0], [rng.random() < 0.2 for _ in noisy[0]]
    diagnosis = small(hidden=[], epochs=50).fit(*unrelated).diagnose()
    assert diagnosis.names == ["no-pattern", "one-class"] and diagnosis.findings[0].change == {}


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        (Classifier, lambda n, seed: datasets.moons(n, 0.45, seed)),
        (Classifier, lambda n, seed: datasets.three_class(n, 0.9, seed)),
        (Regressor, lambda n, seed: datasets.sine(n // 3, 0.6, seed)),
    ],
)
def test_overfitting_is_found_and_the_cure_works(kind, make):
    training, held_out = make(24, 1), make(60, 2)
    model = small(kind, hidden=[8, 8], epochs=300, l2=0).fit(*training, held_out)
    before = model.history_[-1].held_out_loss
    assert model.diagnose().names == ["overfitting"]
    assert cure(model, training, held_out).history_[-1].held_out_loss < 0.7 * before
    assert "overfitting" not in model.diagnose().names


def test_overfitting_shows_on_rows_that_are_given():
    training, other = datasets.moons(24, 0.45, 1), datasets.moons(100, 0.45, 2)
    model = small(hidden=[8, 8], epochs=300, l2=0).fit(*training)
    assert model.diagnose().ok and "held-out" in str(model.diagnose())
    assert model.diagnose(*training).ok
    (finding,) = model.diagnose(*other).findings
    assert finding.name == "overfitting"
    assert model.set_params(**finding.change).fit(*training).diagnose(*other).ok


@pytest.mark.parametrize(("name", "rate"), [(HIGH, 5), (LOW, 1e-6)])
def test_a_failure_is_found_while_training_goes_on(name, rate):
    model = small(learning_rate=rate, epochs=10**6)
    epochs = model.fit_epochs(*CIRCLES)
    assert any(name in model.diagnose().names for _ in zip(range(100), epochs))


def test_a_loaded_model_gets_the_same_diagnosis_and_nothing_is_changed(tmp_path):
    model = small(learning_rate=5).fit(*CIRCLES)
    before = deepcopy((model.network_.layers, model.history_))
    model.save(tmp_path / "model.json")
    assert str(load(tmp_path / "model.json").diagnose(*CIRCLES)) == str(model.diagnose())
    assert (model.network_.layers, model.history_) == before


@pytest.mark.parametrize("epochs", [0, 1, 2])
@pytest.mark.parametrize(
    ("kind", "data"),
    [
        (Regressor, ([[1.0]], [2.0])),
        (Regressor, ([[1.0], [2.0]], [[1.0, 5.0], [1.0, 6.0]])),
        (Classifier, ([[0.0], [0.0]], ["a", "b"])),
    ],
)
def test_odd_data_and_huge_weights_get_a_diagnosis(kind, data, epochs):
    model = kind(epochs=epochs, scale=False).fit(*data)
    assert set(model.diagnose().names) <= {"too-few-epochs", "one-class"}
    model.network_.layers = [constant(1e300)(0, *layer) for layer in model.network_.layers]
    assert "identical-units" in model.diagnose().names


def test_advice_is_spelled_for_python_and_for_the_command_line(tmp_path, capsys):
    diagnosis = small(hidden=[1, 1], activation="tanh", epochs=200).fit(*CIRCLES).diagnose()
    assert "hidden=[32, 32]" in str(diagnosis)
    assert "--hidden 32,32" in diagnosis.text(command_line=True)
    unscaled = small(scale=False, activation="tanh").fit(*times(1000, CIRCLES)).diagnose()
    assert "scale=True" in str(unscaled) and "without --no-scale" in unscaled.text(
        command_line=True
    )

    rows = [f"{x_1},{x_2},{'ab'[k]}" for (x_1, x_2), k in zip(*CIRCLES)]
    (path := tmp_path / "rings.csv").write_text("\n".join(["x,y,ring", *rows]))
    main(["train", str(path), "--learning-rate", "1e-6", "--epochs", "10"])
    assert "--learning-rate 0." in " ".join(capsys.readouterr().out.split())


def test_a_label_stays_text():
    labels = ["<i>\x1b[31m"] * 19 + ["other"]
    diagnosis = small(l2=5).fit([[n % 2] for n in range(20)], labels).diagnose()
    assert "one-class" in diagnosis.names and "\x1b" not in str(diagnosis)
    assert "&lt;i&gt;" in diagnosis._repr_html_() and "<i>" not in diagnosis._repr_html_()


def test_every_finding_has_its_words_its_section_and_something_to_do():
    names = {*dict(CAUSES), *SYMPTOMS, *FLAWS}
    sections = re.findall(r"{#([\w-]+)}", (ROOT / "docs" / PAGE).read_text(encoding="utf-8"))
    assert names == set(KNOWN) == {*retraining.SUGGESTIONS, *CHORES} and names <= set(sections)


# Trying


@pytest.fixture
def steps(monkeypatch):
    """An entry for each step of training that is taken from now on."""
    taken, epoch = [], Trainer.epoch

    def counting(self, number, network, records, settings, held_out=None, watch_batch=None):
        def watch(done, total):
            taken.append(done)
            return watch_batch and watch_batch(done, total)

        return epoch(self, number, network, records, settings, held_out, watch)

    monkeypatch.setattr(Trainer, "epoch", counting)
    return taken


def test_looking_trains_nothing_and_trying_happens_once(steps):
    model = small(learning_rate=5).fit(*CIRCLES)
    steps.clear()
    diagnosis = model.diagnose()
    assert not diagnosis.ok and diagnosis.names and repr(diagnosis.findings) and not steps
    assert diagnosis.findings[0].change and steps
    steps.clear()
    assert "Gain" in str(diagnosis) and diagnosis.findings[-1].advice and not steps


def test_the_gain_is_what_following_the_advice_brings():
    training, held_out = CIRCLES, datasets.circles(40, seed=1)
    model = small(learning_rate=1e-5).fit(*training, held_out)
    finding, before = model.diagnose().findings[0], model.score(*held_out)
    model.set_params(learning_rate=0.7, hidden=[1]).fit(*MOONS)  # too late to change the diagnosis
    after = small(**finding.change).fit(*training).score(*held_out)
    assert f"held-out rows went from {before:.0%} to {after:.0%}" in finding.gain


@pytest.mark.parametrize("epochs", [100, None])
def test_trying_keeps_to_its_budget_and_repeats(epochs, steps, monkeypatch):
    model = small(hidden=[1], epochs=epochs).fit(*datasets.spirals())
    step = retraining._step_work(retraining.Evidence(model), {})
    monkeypatch.setattr(retraining, "WORK", 40 * step)
    monkeypatch.setattr(retraining, "TOTAL_WORK", 120 * step)
    steps.clear()
    text = str(model.diagnose())
    assert 40 < len(steps) <= 120 + 4 * 40 and text == str(model.diagnose())


def test_a_network_too_large_to_try_gets_no_untried_change(monkeypatch):
    monkeypatch.setattr(retraining, "WORK", 1000)
    finding = small(learning_rate=5).fit(*CIRCLES).diagnose().findings[0]
    assert finding.change == {} and "too large" in finding.advice


def test_only_changes_that_the_caller_can_make_are_tried():
    model = small(hidden=[], epochs=300).fit(*XOR)
    finding = diagnose(model, adapt=lambda change: change | {"hidden": []}).findings[0]
    assert finding.change == {} and "Nothing" in finding.advice


def test_plain_descent_on_spirals_does_not_swing_between_rates():
    split = hold_out(*datasets.spirals(), share=0.25)
    model = Classifier([16], optimizer="gd", learning_rate=0.1, epochs=150)
    assert advice.train(model, split) < 0.7
    course = advice.follow(model, split, goal=0.85)
    assert course.cured and not course.cycled


def test_a_slice_of_the_sweep():
    results = list(advice.sweep({"sine": advice.TUNING["sine"]}, seeds=[1]))
    courses = [course for _, fault, course in results if fault]
    assert len(courses) >= 10 and not any(course.cycled for course in courses)
    assert sum(course.cured for course in courses) >= 0.9 * len(courses)
    assert [names for _, fault, names in results if not fault and names] == []


# A student's own parts


def softsign(z):
    return z / (1 + abs(z))


def sign_descent(theta, g, state, alpha):
    return [theta_i - alpha * ((g_i > 0) - (g_i < 0)) for theta_i, g_i in zip(theta, g)], None


def hinge(y, t):
    return sum(max(0, 1 - (2 * t_k - 1) * y_k) for y_k, t_k in zip(y, t))


def hinge_gradient(y, t):
    return [(1 - 2 * t_k) * ((2 * t_k - 1) * y_k < 1) for y_k, t_k in zip(y, t)]


def halved(sizes, rng):
    return [Layer([[w / 2 for w in row] for row in W], b) for W, b in fan_in_layers(sizes, rng)]


SOFTSIGN = Activation(softsign, lambda z: 1 / (1 + abs(z)) ** 2)
FLAGS = CIRCLES[0], [[k, int(x_1 > 0)] for (x_1, _), k in zip(*CIRCLES)]
PARTS = {
    "activation": (CIRCLES, {"activation": SOFTSIGN}),
    "each layer": (CIRCLES, {"hidden": [8, 8], "activation": ["leaky_relu", SOFTSIGN]}),
    "optimizer": (CIRCLES, {"optimizer": sign_descent}),
    "loss": (CIRCLES, {"output": "identity", "loss": Loss(hinge, hinge_gradient)}),
    "output": (CIRCLES, {"output": "sigmoid", "loss": "squared_error"}),
    "init": (CIRCLES, {"init": halved}),
    "regularized": (CIRCLES, {"l1": 1e-4, "dropout": 0.1}),
    "several labels": (FLAGS, {}),
}


@pytest.mark.parametrize(("data", "parts"), PARTS.values(), ids=PARTS)
def test_any_part_is_diagnosed_and_kept_in_the_cure(data, parts):
    assert small(**parts).fit(*data).diagnose().ok
    model = small(**parts, learning_rate=lambda epoch: 1e-5 / math.sqrt(epoch)).fit(*data)
    finding = model.diagnose().findings[0]
    assert finding.name == LOW and list(finding.change) == ["learning_rate"]
    assert cure(model, data).score(*data) > 0.9


def test_an_optimizer_that_climbs_is_replaced():
    def uphill(theta, g, state, alpha):
        return [theta_i + alpha * g_i for theta_i, g_i in zip(theta, g)], None

    model = small(optimizer=uphill, activation="tanh", epochs=40).fit(*CIRCLES)
    assert cure(model, CIRCLES).optimizer == "adam" and model.score(*CIRCLES) > 0.9


def test_partial_fit_is_judged_once_it_has_had_time():
    healthy, slow = small(), small(learning_rate=1e-6)
    for _ in range(80):
        assert healthy.partial_fit(*CIRCLES).diagnose().ok
        slow.partial_fit(*CIRCLES)
    assert slow.diagnose().names[0] == LOW and slow.diagnose().findings[0].change


@pytest.mark.parametrize(
    "parts",
    [PARTS[name][1] for name in ("optimizer", "loss", "init")]
    + [{"learning_rate": lambda epoch: 0.02}],
)
def test_a_loaded_model_asks_for_its_own_parts_before_it_tries(parts, tmp_path):
    small(**parts, hidden=[8, 8], epochs=0).fit(*CIRCLES).save(tmp_path / "model.json")
    model, name = load(tmp_path / "model.json"), [*parts][-1]
    finding = model.diagnose(*CIRCLES).findings[0]
    assert finding.change == {} and f"set_params({name}=" in finding.advice
    assert model.set_params(**parts).diagnose(*CIRCLES).findings[0].change


def test_a_loaded_model_is_overfitted_on_its_record(tmp_path):
    training, other = datasets.moons(24, 0.45, 1), datasets.moons(60, 0.45, 2)
    small(hidden=[8, 8], epochs=300, l2=0).fit(*training, other).save(tmp_path / "model.json")
    for rows in (training, other):
        (finding,) = load(tmp_path / "model.json").diagnose(*rows).findings
        assert finding.name == "overfitting" and finding.change["epochs"] < 100


def test_the_playground_tries_only_what_its_controls_can_set():
    run = Run(Choices("xor", 0, 0.25, [], "tanh", "adam", 0.01, 32, 0, 0))
    while len(run.model.history_) < 300:
        run.train(50)
    assert [finding["name"] for finding in run.diagnosis()["findings"]] == [SMALL]
    assert run.cure(SMALL)["change"] == {"hidden": [8]}
