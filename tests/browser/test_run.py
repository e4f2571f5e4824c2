"""The playground's Python, on the desktop."""

import inspect
import math
import re
import runpy
from random import Random

import pytest

from docs.assets.live.python.calls import Calls
from docs.assets.live.python.playground import Run
from docs.assets.live.python.problem import CONTROLS, GENERATED, MOST_ROWS, READING, Choices
from docs.assets.live.python.scene import GRID, MOST_SHOWN
from docs.tooling import DOCS
from puremlp import PuremlpError, load
from puremlp.core.network import flatten
from puremlp.data import columns, csv_file, roles, sheet
from puremlp.data import table as table_module

DEFAULT = Choices("circles", 0.08, 0.25, [6, 4], "tanh", "adam", 0.01, 32, 0, 0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def trained(epochs, **changes):
    run = Run(DEFAULT._replace(**changes))
    advance(run, epochs)
    return run


def advance(run, epochs):
    for _ in range(epochs):
        run.train(1)


def found(run):
    return [finding["name"] for finding in run.diagnosis()["findings"]]


def table(folder, header, make_row, rows=60, name="it's mine.csv"):
    """Write a file, and return the choices that use it."""
    rng = Random(0)
    lines = [header, *(",".join(map(str, make_row(rng))) for _ in range(rows))]
    (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return {"data": "file", "file": name, "content": (folder / name).read_bytes()}


def mixed_row(rng):
    size = rng.uniform(0, 50)
    return round(size, 2), rng.choice(["red", "blue"]), round(rng.random(), 3), "ab"[size > 25]


def assert_script_repeats(run, folder):
    (folder / "repeat.py").write_text(run.script(), encoding="utf-8")
    names = runpy.run_path("repeat.py")
    model, mean_loss = names["model"], names["mean_loss"]
    assert len(model.history_) == run.now.number
    training, held_out = (names["X"], names["y"]), names.get("held_out")
    assert run.now[1:3] == pytest.approx((mean_loss(*training), model.score(*training)))
    if held_out:
        assert run.now[3:] == pytest.approx((mean_loss(*held_out), model.score(*held_out)))
    assert flatten(model.network_.layers) == flatten(run.model.network_.layers)


@pytest.mark.parametrize("data", [*GENERATED, "blank"])
def test_the_script_repeats_a_run_on_each_set(data, folder):
    assert_script_repeats(trained(3, data=data, seed=7, l1=0.001, l2=0.01, dropout=0.2), folder)


@pytest.mark.parametrize("epochs", [0, 4])
def test_the_script_repeats_placed_points_and_no_held_out_rows(epochs, folder):
    run = trained(epochs, held_out=0, batch_size=None, placed=[[0.1, -0.2, 2], [0.9, 0.9, 1]])
    assert run.model.classes_ == [0, 1, 2]
    assert_script_repeats(run, folder)


def test_the_script_repeats_edited_weights(folder):
    run = trained(0)
    run.edit([0, 2, 1], -3)
    advance(run, 2)
    run.edit([1, 0, None], 9)
    run.edit([1, 0, None], 1.5)
    advance(run, 3)
    run.edit([2, 1, 3], 0.25)
    assert run.model.network_.layers[2].W[1][3] == 0.25
    assert_script_repeats(run, folder)


@pytest.mark.parametrize("label", ["label", "size"])
def test_the_script_repeats_a_run_on_a_sampled_file(label, folder):
    file = table(folder, "size,colour,luck,label", mixed_row, rows=MOST_ROWS + 500)
    run = trained(1, **file, label=label)
    assert len(run.problem.training[0]) + len(run.problem.held_out[0]) == MOST_ROWS
    assert "a random 2,000" in run.look()["notes"][-1]
    assert_script_repeats(run, folder)


def test_the_saved_model_is_the_one_on_screen(folder):
    run = trained(5)
    (folder / "model.json").write_text(run.saved_model(), encoding="utf-8")
    model, (X, _) = load("model.json"), run.problem.training
    assert model.predict_proba(X) == run.model.predict_proba(X)
    assert model.epochs == 5
    assert len(run.train(1)["history"]) == 1


def test_the_regions_are_the_models_predictions_from_the_top_row_down():
    run = trained(10, data="three_class")
    across, up = (axis.samples() for axis in run.scene.axes)
    scores = zip(*run.frame("weights", 0)["outputs"])
    spots = [[x, y] for y in reversed(up) for x in across]
    assert [z.index(max(z)) for z in scores] == run.model.predict(spots)


def test_a_curve_is_in_the_labels_own_units(folder):
    file = table(folder, "x,price", lambda rng: (x := rng.random(), 1000 + 500 * x))
    run = trained(2, **file, label="price")
    (curve,) = run.frame("weights", 0)["outputs"]
    assert run.look()["curve"]
    assert list(curve) == pytest.approx(
        run.model.predict([[x] for x in run.scene.axes[0].samples()])
    )


def test_the_edges_gradients_agree_with_the_chain_rule():
    run, weight = trained(2), [1, 3, 5]

    def on_edge(edges, point):
        return run.frame(edges, point)["onEdges"][1]["W"][3][5]

    each = [run.follow(weight, n)["gradient"] for n in range(run.scene.trained_on)]
    assert on_edge("point", 17) == pytest.approx(each[17])
    assert on_edge("gradients", 0) == pytest.approx(sum(each) / len(each))
    assert on_edge("weights", 0) == run.model.network_.layers[1].W[3][5]


def test_a_table_of_categories_alone_is_drawn_along_its_one_hot_inputs(folder):
    def row(rng):
        return *(cells := [rng.choice("pqr") for _ in range(4)]), "ab"[cells[3] == "p"]

    run = trained(1, **table(folder, "a,b,c,d,label", row))
    assert "d = p" in [axis["name"] for axis in run.look()["axes"]]
    scene = run.look(["a = p", "d = r"])
    assert [axis["name"] for axis in scene["axes"]] == ["a = p", "d = r"]
    assert len(scene["inputs"]) == MOST_SHOWN and "d = r" in scene["inputs"]
    assert len(run.frame("weights", 0)["outputs"][0]) == GRID * GRID


@pytest.mark.parametrize("data", ["circles", "sine"])
@pytest.mark.parametrize("batch_size", [32, None])
def test_an_overflow_halts_the_run_and_is_diagnosed(data, batch_size):
    wild = {"activation": "identity", "optimizer": "gd", "learning_rate": 10}
    run = trained(0, data=data, batch_size=batch_size, **wild)
    while not (halted := run.train(1)["halted"]):
        assert math.isfinite(run.now.loss)
    assert "overflowed" in halted and run.train(1) == {"history": [], "halted": halted}
    assert found(run)[0] == "learning-rate-too-high"


@pytest.mark.slow
def test_a_finding_that_wavers_stays_up_and_says_when_it_was_seen():
    run = trained(150, data="moons", noise=0.4, held_out=0.8, hidden=[8, 8], learning_rate=0.03)
    ages = []
    for _ in range(150):
        run.train(1)
        findings = run.diagnosis()["findings"]
        if findings or ages:
            assert [finding["name"] for finding in findings] == ["overfitting"]
            ages.append(run.now.number - findings[0]["epoch"])
    assert min(ages) == 0 < max(ages)


def test_the_default_run_learns_with_no_finding_on_the_way():
    run = trained(0)
    for _ in range(40):
        assert found(run) == []
        run.train(1)
    assert run.model.score(*run.problem.held_out) > 0.95


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 1e9])
def test_a_wild_weight_is_refused(value):
    with pytest.raises(PuremlpError, match="between"):
        trained(0).edit([0, 0, 0], value)


def test_too_many_classes_are_refused(folder):
    file = table(folder, "x,label", lambda rng: (rng.random(), f"c{rng.randrange(40)}"), rows=900)
    with pytest.raises(PuremlpError, match="40 different values in 900 rows"):
        trained(0, **file)


def test_a_file_is_refused_at_once_only_if_no_control_could_help():
    def answer(content):
        return Calls().answer("columns_of", ["mine.csv", content, {}], print)

    assert "binary file" in answer(b"\x00\x01")["error"]
    assert answer("größe,label\n1,a\n2,b".encode("cp1252")) == {"result": []}
    assert answer(b"a;label\n1,234;x\n2,345;y") == {"result": ["a", "label"]}


def test_every_remedy_that_the_reader_names_is_a_control_on_the_page():
    asked = {
        name
        for module in (columns, csv_file, roles, sheet, table_module)
        for name in re.findall(r"option\(.(\w+)", inspect.getsource(module))
    }
    assert "decimal" in asked and asked <= READING.keys()
    form = (DOCS / "assets/live/playground/form.html").read_text(encoding="utf-8")
    for name in CONTROLS.keys() - {"hidden"}:  # its control is the buttons over the network
        assert re.search(rf'(for|data-list)="{name}">(<summary>)?{CONTROLS[name]} ?<', form)
