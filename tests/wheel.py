"""The built wheel, and Pyodide under Node to run it in."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_wheel(folder):
    """By way of the source distribution, so that both are known to be whole."""
    output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (wheel,) = Path(folder).glob("*.whl")
    return wheel


def in_pyodide(wheel, program, *folders):
    """What `program` prints. Each of the folders is at /mnt/<its name>."""
    from docs.tooling import npm

    npm.install()
    return output_of("node", ROOT / "tests" / "pyodide" / "run.mjs", wheel, program, *folders)
