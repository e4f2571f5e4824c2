"""The built wheel, in Python compiled to WebAssembly."""

import ast
import re
import sys

import pytest

from puremlp import Classifier, datasets

from ..wheel import ROOT, build_wheel, in_pyodide, output_of

PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory, node):
    return build_wheel(tmp_path_factory.mktemp("dist"))


def test_the_cores_tests_pass(wheel, tmp_path):
    tools = tmp_path / "tools"
    pip = [sys.executable, "-m", "pip", "install", "--only-binary", ":all:", "--no-compile"]
    output_of(*pip, *PLATFORM, "--target", tools, "pytest", "hypothesis")
    program = """
import sys
sys.path.append("/mnt/tools")
import pytest, puremlp
assert "site-packages" in puremlp.__file__
options = "-q --capture=sys -p no:cacheprovider -p no:faulthandler".split()
assert pytest.main(["/mnt/tests/core", *options]) == 0
"""
    printed = in_pyodide(wheel, program, tools, ROOT / "tests")
    assert int(re.search(r"(\d+) passed", printed)[1]) > 150


@pytest.mark.parametrize("demo", ["xor", "three-class", "digits --iterations 30"])
def test_each_demo_prints_what_it_prints_on_the_desktop(wheel, demo):
    arguments = ["demo", *demo.split()]
    program = f"from puremlp.cli.main import main; assert main({arguments}) == 0"
    on_the_desktop = output_of(sys.executable, "-m", "puremlp", *arguments, cwd=ROOT)
    assert "loss" in on_the_desktop
    assert in_pyodide(wheel, program).split() == on_the_desktop.split()


def test_a_seed_gives_the_same_model_as_on_the_desktop(wheel):
    program = """
from puremlp import Classifier, datasets, load
X, y = datasets.penguins()
Classifier(epochs=3).fit(X, y).save("model.json")
print(load("model.json").predict_proba(X[:1])[0])
"""
    X, y = datasets.penguins()
    (expected,) = Classifier(epochs=3).fit(X, y).predict_proba(X[:1])
    assert ast.literal_eval(in_pyodide(wheel, program)) == pytest.approx(expected, abs=1e-9)
