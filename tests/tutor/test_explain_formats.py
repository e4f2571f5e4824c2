"""Markdown, LaTeX and HTML say what the text says, and real tools accept them."""

import json
import re
import subprocess
from xml.etree import ElementTree

import markdown
import pytest

from docs.tooling import npm
from puremlp import Classifier, PuremlpError, explain
from puremlp.tutor import lessons
from puremlp.tutor.explain import worksheet
from tests.programs import require

from .test_explain import KINDS, random_case
from .test_explain_own_parts import OWN_KINDS

AWKWARD = r"<b>a_b & $5% {#} \input ^~|*[x](y)`"


@pytest.fixture(scope="module")
def labelled():
    model = Classifier(hidden=[12], epochs=1).fit([[0] * 12, [1] * 12], [AWKWARD, "z"])
    return explain(model, [0] * 12, AWKWARD)


@pytest.fixture(scope="module")
def explanations(labelled):
    kinds = KINDS[::3]  # which still holds every activation and every loss
    cases = [random_case([2, 2, 2], *kind, scale) for kind in kinds for scale in (1, 1e10)]
    cases += [random_case([2, 2, 2, 2], *kind) for kind in OWN_KINDS]
    return [labelled, worksheet().questions, *(explain(*case, digits=9) for case in cases)]


def test_every_format_has_the_same_numbers():
    explanation = explain(*random_case([2, 3, 2]))
    numbers = re.compile(r"\d\.\d{6}")
    expected = numbers.findall(str(explanation))
    assert len(expected) > 200
    for other in (explanation.markdown(), explanation._repr_html_()):
        assert numbers.findall(other) == expected
    for on_paper in (explanation.latex, explanation.html):
        assert numbers.findall(on_paper(finite_differences=True)) == expected


@pytest.mark.parametrize(
    "extra, words",
    [
        ("functions", "scalar.weighted"),
        ("lessons", lessons.TITLES["forward-pass.md"]),
        ("finite_differences", "finite difference"),
    ],
)
def test_extras_are_on_for_a_screen_and_off_for_paper(extra, words):
    example = explain(*random_case([2, 2]))
    for write in (example.text, example.markdown):
        assert words in write() and words not in write(**{extra: False})
    for write in (example.latex, example.html):
        assert words not in write() and words in write(**{extra: True})


def test_a_lesson_is_a_link_once_the_site_has_an_address(monkeypatch):
    example, address = explain(*random_case([2, 2])), "https://example.org/c/softmax/#short-form"
    monkeypatch.delenv(lessons.SITE, raising=False)
    assert "href" not in example._repr_html_() + example.latex(lessons=True)
    monkeypatch.setenv(lessons.SITE, "https://example.org/c")
    assert address in example.text() and f"]({address})" in example.markdown()
    assert f'href="{address}"' in example._repr_html_()
    assert r"\href{" + address.replace("#", r"\#") in example.latex(lessons=True)


@pytest.mark.parametrize(
    "name, kind", [("a.txt", "text"), ("a.md", "markdown"), ("a.TEX", "latex"), ("a.html", "html")]
)
def test_save_replaces_only_its_own_files(tmp_path, name, kind):
    path, sheets = tmp_path / name, worksheet(copies=2, forward_only=True)
    for document in (explain(*random_case([2, 2])), *sheets[:2], sheets.answers, worksheet().key):
        document.save(path)
        assert path.read_text(encoding="utf-8") == getattr(document, kind)() + "\n"
    for mine in ("# Worksheet\n", r"\documentclass[a4paper]{article}", "<!DOCTYPE html>"):
        path.write_text(mine)
        with pytest.raises(PuremlpError, match="Cannot write"):
            sheets.key.save(path)
        assert path.read_text() == mine


def test_html_is_well_formed_and_keeps_a_label_as_text(explanations, labelled):
    for explanation in explanations:
        page = ElementTree.fromstring(explanation._repr_html_())
        assert (AWKWARD in "".join(page.itertext())) == (explanation is labelled)


def test_markdown_keeps_a_label_as_text(labelled):
    source = markdown.markdown(
        labelled.markdown(),
        extensions=["tables", "pymdownx.arithmatex"],
        extension_configs={"pymdownx.arithmatex": {"generic": True}},
    )
    page = ElementTree.fromstring(f"<body>{source}</body>")
    assert AWKWARD in "".join(page.itertext())
    assert len(page.findall("table")) == 1


def test_a_label_cannot_command_a_terminal():
    model = Classifier(hidden=[], epochs=1).fit([[0], [1]], ["a\x1b[2J", "b"])
    assert r"a\x1b[2J" in str(explain(model, [0], "a\x1b[2J"))


@pytest.mark.slow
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


@pytest.mark.slow
def test_latex_compiles(explanations, tmp_path, monkeypatch):
    monkeypatch.setenv(lessons.SITE, "https://example.org/~a_b/c d")
    extras = {"functions": True, "lessons": True, "finite_differences": True}
    documents = [re.split(r"\\(?:begin|end){document}", e.latex(**extras)) for e in explanations]
    bodies = "".join(body for _, body, _ in documents)
    source = documents[0][0] + r"\begin{document}" + bodies + r"\end{document}"
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    command = [require("pdflatex"), "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
