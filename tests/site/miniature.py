"""A project with the real tooling and settings, but one function, one test and a few pages."""

import os
import shutil
import subprocess
import sys

from ..wheel import ROOT

COPIED = ["docs/tooling", "docs/package-lock.json", "docs/package.json", "puremlp/tutor/lessons.py"]

FILES = {
    "puremlp/__init__.py": "",
    "puremlp/tutor/__init__.py": "",
    "puremlp/tutor/finite_differences.py": "",
    "puremlp/core/__init__.py": "",
    "puremlp/core/sums.py": '''\
def double(x):
    """y = 2x

    Derived in index.md#doubling.
    """
    return 2 * x
''',
    "tests/core/test_sums.py": "def test_double():\n    assert double(2) == 4\n",
    "docs/index.md": r"""# Sums

## Twice as much {#doubling}

Adding $x$ to itself [doubles](api.md#puremlp.core.sums.double) it.

```equation sums.double
y = 2 \cdot x
```

```python
from puremlp.core.sums import double

double(21)
```

```equation_index
```
""",
    "docs/api.md": "# API\n\n::: puremlp.core.sums\n",
    "docs/tests.md": "# Tests\n\n```test_listings\n```\n",
    # The browser's Python and its exercises play no part here, and take seconds to add.
    "puremlp/tutor/course.py": "parts = None\n",
    "docs/tooling/runtime.py": "WHEEL = ''\ndef files(config):\n    return []\n",
    "mkdocs.yml": "INHERIT: real.yml\nnav: [index.md, api.md, tests.md]\n",
}


class Miniature:
    def __init__(self, folder):
        self.folder = folder
        for name in COPIED:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy2
            copy(ROOT / name, folder / name)
        shutil.copy(ROOT / "mkdocs.yml", folder / "real.yml")
        for name in ["katex", ".package-lock.json"]:
            source, target = (root / "docs/node_modules" / name for root in (ROOT, folder))
            (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def change(self, name, old, new):
        assert old in self.read(name)
        (self.folder / name).write_text(self.read(name).replace(old, new), encoding="utf-8")

    def build(self, **environment):
        return subprocess.run(
            [sys.executable, "-m", "mkdocs", "build", "--strict"],
            cwd=self.folder,
            env={**os.environ, "NO_MKDOCS_2_WARNING": "1", **environment},
            capture_output=True,
            encoding="utf-8",
        )
