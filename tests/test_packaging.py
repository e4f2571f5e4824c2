import os
import re
import sys
from zipfile import ZipFile

import pytest

import puremlp

from .wheel import build_wheel, output_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("dist"))


def test_the_wheel_is_pure_and_typed_and_holds_the_data_with_its_credit(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with ZipFile(wheel) as archive:
        names = set(archive.namelist())
        metadata = archive.read(next(n for n in names if n.endswith("/METADATA"))).decode()
    bundle = ["iris.csv", "penguins.csv", "digits.csv", "CREDITS.md"]
    assert {"puremlp/py.typed", *(f"puremlp/data/bundle/{name}" for name in bundle)} <= names
    needs = [line for line in metadata.splitlines() if line.startswith("Requires-Dist")]
    assert needs and all("extra ==" in line for line in needs)
    assert "License-Expression: MIT AND CC-BY-4.0 AND CC0-1.0" in metadata
    assert "backpropagation is one small function" in metadata
    assert not re.search(r"\]\((?!https:)|src=", metadata)  # a relative link breaks on an index


def test_the_installed_command_runs_outside_the_checkout(wheel, tmp_path):
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    output_of(sys.executable, "-m", "venv", tmp_path / "venv")
    output_of(scripts / "python", "-m", "pip", "install", "--no-index", wheel)
    printed = output_of(scripts / "puremlp", "demo", "digits", "--iterations", "2", cwd=tmp_path)
    assert "held-out" in printed.lower()


def test_dir_lists_every_public_name():
    assert set(puremlp.__all__) <= set(dir(puremlp))


def test_the_package_works_from_inside_its_wheel(wheel, tmp_path):
    program = "import puremlp; print(puremlp.__file__, len(puremlp.datasets.iris()[1]))"
    environment = os.environ | {"PYTHONPATH": str(wheel)}
    printed = output_of(sys.executable, "-S", "-c", program, env=environment, cwd=tmp_path)
    assert printed.split() == [str(wheel / "puremlp" / "__init__.py"), "150"]
