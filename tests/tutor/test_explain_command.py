"""`puremlp explain`, and the JSON file that a student types."""

import json

import pytest

from puremlp import Classifier, Regressor, explain, read_csv
from puremlp.cli.main import main
from puremlp.tutor.explain import worksheet

TYPED = {
    "layers": [{"W": [[0.1, 0.2], [0.3, 0.4]], "b": [0, 0.5]}, {"W": [[1, -1]], "b": [0]}],
    "hidden": "relu",
    "output": "sigmoid",
    "x": [1, 2],
    "target": 1,
}


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(["explain", *map(str, words)]) == status
        out, err = capsys.readouterr()
        assert bool(out) != bool(err)
        return (out or err).removesuffix("\n")

    return run


@pytest.fixture
def typed(tmp_path):
    def typed(content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "typed.json").write_text(text, encoding=encoding)
        return tmp_path / "typed.json"

    return typed


def test_alone_it_works_the_built_in_example(run):
    assert "0.082167041" in run("--digits", 9) and "Mazur" in run()
    assert run("--format", "latex").startswith(r"\documentclass")
    assert run("--format", "markdown").startswith("# ")
    assert "Layer by layer" in run("--summary") and "δ1" not in run("--follow", "w2,0,1")
    changed = run("--x=-1,2", "--target", 1, "--learning-rate", 0.1)
    assert "x = (-1, 2)" in changed and "t = (0, 1)" in changed and "α = 0.1" in changed
    assert "Mazur" not in changed


def test_a_typed_file_in_either_layout(run, typed):
    text = run(typed(TYPED))
    assert "1 × 0.3 + 2 × 0.4 + 0.5 = 1.6" in " ".join(text.split())
    layers = [{"w": [[0.1, 0.3], [0.2, 0.4]], "b": [0, 0.5]}, {"w": [[1], [-1]], "b": [0]}]
    assert run(typed(TYPED | {"layers": layers})) == text
    assert run(typed(TYPED, "utf-8-sig")) == run(typed(TYPED, "utf-16")) == text
    assert run(typed(TYPED | {"hidden": "ReLU", "loss": "binary cross-entropy"})) == text
    assert "x = (3, 4)" in run(typed(TYPED), "--x", "3,4")


def test_a_worksheet_its_key_and_its_file(run, typed):
    options = ["--seed", 5, "--sizes", "2,3,2", "--hidden", "relu"]
    sheet = worksheet(5, [2, 3, 2], "relu")
    assert run("--worksheet", *options) == str(sheet.questions)
    assert run("--worksheet", "--key", *options) == str(sheet.key)
    from_file = run(typed(run("--format", "json", *options)), "--worksheet", "--key")
    assert (
        from_file.split()
        == " ".join(str(sheet.key).split()).replace("The numbers come from seed 5.", "").split()
    )


def test_a_saved_model(run, tmp_path):
    path, X = tmp_path / "model.json", [[1.0, "red"], [2.0, "blue"], [4.0, "red"]]
    for model, y in [
        (Classifier, [3, 7, 7]),
        (Classifier, ["a,b", "c", "c"]),
        (Regressor, [1, 2, 5]),
    ]:
        trained = model(hidden=[2], epochs=2).fit(X, y)
        trained.save(path)
        assert run(path, "--x", "1,red", "--target", y[0]) == str(explain(trained, X[0], y[0]))
        assert "an average row" in run(path)
    assert "both" in run(path, "--x", "1,red", status=1)


@pytest.mark.parametrize("header", ["width,height,kind\n", ""])
def test_a_saved_models_row_from_a_file(run, tmp_path, header):
    path, data = tmp_path / "model.json", tmp_path / "data.csv"
    data.write_text(header + "".join(f"{n % 3}.5,{n % 4}.25,{n % 2 + 3}\n" for n in range(12)))
    X, y = read_csv(data, label=3)
    model = Classifier(hidden=[2], epochs=2).fit(X, y)
    model.save(path)
    assert run(path, "--data", data, "--row", 2) == str(explain(model, X[1], y[1]))
    assert run(path, "--data", data, "--target", "4.0") == str(explain(model, X[0], 4))
    assert "1 to 12" in run(path, "--data", data, "--row", 0, status=1)
    assert "saved model" in run("--data", data, status=1)
    assert "--data" in run(path, "--row", 2, status=1)


@pytest.mark.parametrize(
    "content, message",
    [
        ('{\n"x": [.5]}', "line 2"),
        ("[" * 100_000, "JSON"),
        ("[1]", "one object"),
        ('{"x": 1, "x": 2}', "'x' appears twice"),
        (TYPED | {"learning rate": 1}, "no key 'learning rate'"),
        (TYPED | {"hidden": "elu"}, "must be 'tanh' or 'relu'"),
        (TYPED | {"layers": {}}, '"layers" must be a list'),
        (TYPED | {"layers": [{"W": [[1, 2]]}]}, "Layer 1 needs two keys"),
        (TYPED | {"layers": [{"W": [1, 2], "b": [0]}]}, "Each row of layer 1"),
        (TYPED | {"layers": [{"W": [[1, 2], [0, 5, 3]], "b": [0, 0]}]}, "rows of 2 and of 3"),
        (TYPED | {"layers": [{"W": [[1], [2]], "b": [0]}]}, "2 rows in W"),
        (TYPED | {"layers": [{"w": [[1, 2]], "b": [0]}]}, '2 columns in "w"'),
        (TYPED | {"layers": [{"W": [[1, 10**400]], "b": [0]}]}, "finite number"),
        (TYPED | {"x": [1]}, "inputs: 2, not 1"),
        ({"layers": TYPED["layers"], "output": "sigmoid"}, 'no "x"'),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_one_clear_message(run, typed, content, message):
    assert message in run(typed(content), status=1)


def test_a_typed_file_with_an_activation_for_each_layer(run, typed):
    content = {"layers": TYPED["layers"][:1] + TYPED["layers"], "x": [1, 2], "target": 1}
    text = run(typed(content | {"hidden": ["Leaky ReLU", "tanh"]}))
    assert "leaky ReLU, then tanh. Output: sigmoid" in text
    assert "ReLU, then tanh" in run("--sizes", "2,2,2,1", "--hidden", "relu,tanh")


def test_a_saved_model_with_several_labels(run, tmp_path):
    model = Classifier(hidden=[2], epochs=1).fit([[0], [1]], [[0, "a"], [1, "b"]])
    model.save(path := tmp_path / "model.json")
    assert run(path, "--x", 1, "--target", "1,b") == str(explain(model, [1], [1, "b"]))
    assert "an average row" in run(path)


def test_a_class_set_from_one_command(run, tmp_path):
    sheets, answers = tmp_path / "sheets.tex", tmp_path / "answers.html"
    words = ["--worksheet", "--sizes", "2,2,1", "--copies", 3, "--forward-only"]
    assert "Wrote" in run(*words, "--save", sheets, "--save-answers", answers, "--lessons")
    expected = worksheet(sizes=[2, 2, 1], copies=3, forward_only=True)
    assert sheets.read_text(encoding="utf-8") == expected.questions.latex(lessons=True) + "\n"
    assert answers.read_text(encoding="utf-8") == expected.answers.html() + "\n"
    assert run(*words, "--answers") == str(expected.answers)


def test_no_other_file_is_replaced(run, typed, tmp_path):
    model, problem, sheet = tmp_path / "model.json", typed(TYPED), tmp_path / "sheet.md"
    Regressor(hidden=[], epochs=1).fit([[0], [1]], [0, 1]).save(model)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "Cannot write" in run("--save", model, status=1)
    assert "Cannot write" in run("--save", problem, status=1)
    assert "Cannot write" in run("--worksheet", "--save", sheet, "--save-answers", sheet, status=1)
    assert "for a PDF" in run("--save", tmp_path / "sheet.pdf", status=1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_options_that_do_not_go_together(run, typed, tmp_path):
    assert "--hidden" in run(typed(TYPED), "--hidden", "tanh", status=1)
    assert "--worksheet" in run("--key", status=1)
    assert "--worksheet" in run("--copies", 2, status=1)
    assert "one problem" in run("--worksheet", "--copies", 2, "--format", "json", status=1)
    assert "Cannot read" in run(tmp_path / "missing.json", status=1)
