"""Each failure is provoked in several ways, and then cured as the diagnosis says."""

import json
from copy import deepcopy
from random import Random

import pytest

from puremlp import Classifier, Layer, Regressor, datasets, load
from puremlp.cli.main import main
from puremlp.training.split import hold_out
from puremlp.tutor.diagnose.findings import KNOWN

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


def test_a_short_healthy_run_is_told_to_go_on():
    diagnosis = Classifier(epochs=15).fit(*datasets.spirals()).diagnose()
    assert diagnosis.ok and "more epochs" in str(diagnosis)
    assert Classifier(epochs=1).fit(*(part[:300] for part in datasets.digits())).diagnose().ok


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


def test_a_loss_that_began_high_is_not_blamed_on_the_rate():
    def enlarged(k, W, b):
        return Layer([[50 * w for w in row] for row in W], b)

    model = trained_from(enlarged, small(activation="tanh", epochs=20, l2=0), CIRCLES)
    assert model.history_[0].loss > 3 and model.diagnose().names == ["saturated-units"]


def test_a_rare_class_needs_more_epochs():
    X, y = datasets.moons(200)
    rare = [n for n in range(200) if y[n] == 0 or n % 20 == 1]
    data = [X[n] for n in rare], [y[n] for n in rare]
    model = small(activation="sigmoid", epochs=3).fit(*data)
    assert model.diagnose().names == ["one-class"]
    assert len(set(cure(model, data).predict(data[0]))) == 2


def test_noise_is_not_blamed_on_the_network():
    noisy = datasets.moons(200, noise=0.6)
    assert small(hidden=[4]).fit(*noisy).diagnose().ok
    assert small(Regressor, hidden=[4]).fit(*datasets.sine(noise=1.0)).diagnose().ok
    assert small(Regressor, epochs=200).fit(*datasets.sine(15, noise=0.4)).diagnose().ok
    rng = Random(0)
    unrelated = noisy[0], [rng.random() < 0.2 for _ in noisy[0]]
    (finding,) = small(hidden=[], epochs=50).fit(*unrelated).diagnose().findings
    assert finding.name == "one-class" and finding.change == {}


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
    assert load(tmp_path / "model.json").diagnose(*CIRCLES) == model.diagnose()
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
    assert set(model.diagnose().names) <= {"one-class", "dead-relus"}
    model.network_.layers = [constant(1e300)(0, *layer) for layer in model.network_.layers]
    assert "identical-units" in model.diagnose().names


def test_advice_is_spelled_for_python_and_for_the_command_line(tmp_path, capsys):
    diagnosis = small(hidden=[1, 1], activation="tanh", epochs=200).fit(*CIRCLES).diagnose()
    assert "hidden=[32, 32]" in str(diagnosis)
    assert "--hidden 32,32" in diagnosis.text(command_line=True)
    assert json.loads(json.dumps(diagnosis.findings[0]._asdict()))["name"] in KNOWN

    rows = [f"{x_1},{x_2},{'ab'[k]}" for (x_1, x_2), k in zip(*CIRCLES)]
    (path := tmp_path / "rings.csv").write_text("\n".join(["x,y,ring", *rows]))
    main(["train", str(path), "--learning-rate", "1e-6", "--epochs", "10"])
    assert "--learning-rate 0." in " ".join(capsys.readouterr().out.split())


def test_a_label_stays_text():
    labels = ["<i>\x1b[31m"] * 19 + ["other"]
    diagnosis = small(l2=5).fit([[n % 2] for n in range(20)], labels).diagnose()
    assert "one-class" in diagnosis.names and "\x1b" not in str(diagnosis)
    assert "&lt;i&gt;" in diagnosis._repr_html_() and "<i>" not in diagnosis._repr_html_()
