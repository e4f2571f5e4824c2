"""A sound site builds, and each way of parting code, derivation and test stops the build."""

import pytest

from .miniature import Miniature

SOURCE, TEST, PAGE = "puremlp/core/sums.py", "tests/core/test_sums.py", "docs/index.md"

FAULTS = {
    "no derivation": (SOURCE, "Derived in index.md#doubling.", "", "double has no derivation"),
    "no test": (TEST, "test_double(", "test_doubling(", "sums.double has no test"),
    "pointer to nothing": (SOURCE, "#doubling", "#halving", "#halving, which does not exist"),
    "pointer to the wrong section": (
        PAGE,
        "```equation sums",
        "## Elsewhere\n\n```equation sums",
        "#doubling, which does not show it",
    ),
    "function gone": (PAGE, "sums.double\n", "sums.double sums.triple\n", "shows sums.triple"),
    "bad formula": (PAGE, "$x$", r"$\farc{x}{1}$", r"Undefined control sequence: \farc"),
    "broken link": (PAGE, "(api.md#", "(apy.md#", "is not found among documentation files"),
    "broken anchor": (PAGE, "sums.double)", "sums.dbl)", "does not contain an anchor"),
    "failing example": (PAGE, "double(21)", "double()", "TypeError"),
}


@pytest.fixture
def project(tmp_path, node):
    return Miniature(tmp_path)


def test_a_sound_site_builds_from_the_source(project):
    project.change(SOURCE, "2 * x", "x + x + 1000")
    done = project.build()
    assert done.returncode == 0, done.stderr
    page = project.read("site/index.html")
    assert ">1000<" in page  # the quoted source
    assert ">1042<" in page  # the example's output
    assert page.count('href="tests/#test_sums.test_double"') == 2  # the equation and the index
    assert 'href="../#doubling">Twice as much</a>' in project.read("site/api/index.html")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_build(project, fault):
    file, old, new, message = FAULTS[fault]
    project.change(file, old, new)
    done = project.build()
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_without_npm_one_line_says_what_to_install(project, tmp_path):
    done = project.build(PATH=str(tmp_path))
    assert done.returncode != 0
    (line,) = (done.stdout + done.stderr).strip().splitlines()
    assert "install Node.js" in line
