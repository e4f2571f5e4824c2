"""Markdown, LaTeX and HTML say what the text says, and real tools accept them."""

import json
import re
import subprocess
from xml.etree import ElementTree

import markdown
import pytest

from docs.tooling import npm
from puremlp import Classifier, explain
from puremlp.tutor.explain import worksheet
from tests.programs import require

from .test_explain import KINDS, random_case

AWKWARD = r"<b>a_b & $5% {#} \input ^~|*[x](y)`"


@pytest.fixture(scope="module")
def labelled():
    model = Classifier(hidden=[12], epochs=1).fit([[0] * 12, [1] * 12], [AWKWARD, "z"])
    return explain(model, [0] * 12, AWKWARD)


@pytest.fixture(scope="module")
def explanations(labelled):
    kinds = KINDS[::3]  # which still holds every activation and every loss
    cases = [random_case([2, 2, 2], *kind, scale) for kind in kinds for scale in (1, 1e10)]
    return [labelled, worksheet().questions, *(explain(*case, digits=9) for case in cases)]


def test_every_format_has_the_same_numbers():
    explanation = explain(*random_case([2, 3, 2]))
    numbers = re.compile(r"\d\.\d{6}")
    expected = numbers.findall(str(explanation))
    assert len(expected) > 200
    for other in (explanation.markdown(), explanation.latex(), explanation._repr_html_()):
        assert numbers.findall(other) == expected


def test_html_is_well_formed_and_keeps_a_label_as_text(explanations, labelled):
    for explanation in explanations:
        source = explanation._repr_html_().replace("<br>", "<br/>").replace("&emsp;", " ")
        page = ElementTree.fromstring(source)
        assert (AWKWARD in "".join(page.itertext())) == (explanation is labelled)


def test_markdown_keeps_a_label_as_text(labelled):
    source = markdown.markdown(labelled.markdown(), extensions=["tables", "pymdownx.arithmatex"])
    page = ElementTree.fromstring(f"<body>{source}</body>")
    assert AWKWARD in "".join(page.itertext())
    assert len(page.findall("table")) == 2


def test_a_label_cannot_command_a_terminal():
    model = Classifier(hidden=[], epochs=1).fit([[0], [1]], ["a\x1b[2J", "b"])
    assert r"a\x1b[2J" in str(explain(model, [0], "a\x1b[2J"))


def test_katex_accepts_all_the_mathematics(explanations):
    node = require("node")
    require("npm")
    npm.install()
    katex = npm.MODULES / "katex"
    source = "\n".join(explanation.markdown() for explanation in explanations)
    formulas = sorted({found[1] for found in re.findall(r"(\$\$?)([^$]+)\1", source)})
    script = """
        const katex = require(process.argv[1]);
        const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(formulas.map((f) => katex.renderToString(f, { strict: "error" })).length);
    """
    done = subprocess.run(
        [node, "-e", script, str(katex)], input=json.dumps(formulas), capture_output=True, text=True
    )
    assert done.stdout.strip() == str(len(formulas)), done.stderr
    assert len(formulas) > 100


def test_latex_compiles(explanations, tmp_path):
    documents = [re.split(r"\\(?:begin|end){document}", e.latex()) for e in explanations]
    bodies = "".join(body for _, body, _ in documents)
    source = documents[0][0] + r"\begin{document}" + bodies + r"\end{document}"
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    command = [require("pdflatex"), "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
