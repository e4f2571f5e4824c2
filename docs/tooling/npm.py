"""Fetch the packages that docs/package-lock.json pins."""

import shutil
import subprocess

from mkdocs.exceptions import Abort

from . import DOCS

MODULES = DOCS / "node_modules"


def install() -> None:
    """Run `npm ci`, unless it has been run since the lock last changed."""
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        raise Abort("The site needs npm: install Node.js 20 or newer, which includes it.")
    stamp, lock = MODULES / ".package-lock.json", DOCS / "package-lock.json"
    if stamp.exists() and stamp.stat().st_mtime >= lock.stat().st_mtime:
        return
    if subprocess.run([npm, "ci", "--loglevel=error"], cwd=DOCS).returncode:
        raise Abort("`npm ci` could not fetch the site's packages: its reason is above.")
