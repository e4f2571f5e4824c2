"""Outside programs that some tests need."""

import os
import shutil

import pytest


def require(*names):
    """The path of the first of these programs that exists. Without one: skip, but fail in CI."""
    for name in names:
        if path := shutil.which(name):
            return path
    reason = f"needs {names[0]}, which is not on PATH"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
