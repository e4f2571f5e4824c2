"""A neural network in pure Python, written to be read. Start in `puremlp.core`."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("puremlp needs Python 3.10 or newer, and this is " + sys.version.split()[0] + ".")

from .core.activations import Activation
from .core.errors import PuremlpError
from .core.losses import Loss
from .core.network import Layer, Network
from .data import datasets
from .models import Classifier, Regressor, load
from .training.split import hold_out

if TYPE_CHECKING:
    from .data.csv_file import read_csv
    from .data.idx_file import read_idx
    from .tutor.check import check, check_gradients
    from .tutor.explain import explain

__version__ = "0.2.0"

__all__ = [
    "Activation",
    "Classifier",
    "Layer",
    "Loss",
    "Network",
    "PuremlpError",
    "Regressor",
    "check",
    "check_gradients",
    "datasets",
    "explain",
    "hold_out",
    "load",
    "read_csv",
    "read_idx",
]

# Imported on first use, which keeps `import puremlp` quick, above all in a browser.
_HOMES = {
    "check": ".tutor.check",
    "check_gradients": ".tutor.check",
    "explain": ".tutor.explain",
    "read_csv": ".data.csv_file",
    "read_idx": ".data.idx_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'puremlp' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
