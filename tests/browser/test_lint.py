import subprocess

from docs.tooling import DOCS, npm

from ..programs import require


def test_the_javascript_passes_eslint():
    node = require("node")
    require("npm")
    npm.install()
    eslint = npm.MODULES / "eslint" / "bin" / "eslint.js"
    command = [node, eslint, "--max-warnings=0", "assets", "tooling"]
    done = subprocess.run(command, cwd=DOCS, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
