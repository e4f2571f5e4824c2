"""Fit the plain-text docstrings to the API reference: "Derived in" becomes a link."""

import re
from typing import Any

import griffe

from .sections import section_at

POINTER = re.compile(r"Derived in\s+(\S+)\.")
CODE_OR_INDEXING = re.compile(r"`[^`]*`|>>> .*|(\w+(?:\[\w+\])+)")


class LinkDerivations(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **kwargs: Any) -> None:
        if not obj.docstring:
            return
        text = obj.docstring.value
        if POINTER.search(text):
            equation, _, rest = POINTER.sub(_link, text).partition("\n")
            text = f"{equation}\n{{.docstring-equation}}\n{rest}"
        obj.docstring.value = CODE_OR_INDEXING.sub(_as_code, text)


def _as_code(found: re.Match[str]) -> str:
    """Markdown would take a bare w[i][j] for a link."""
    return f"`{found[1]}`" if found[1] else found[0]


def _link(found: re.Match[str]) -> str:
    section = section_at(found[1])
    return f"\nDerived in [{section.title if section else found[1]}]({found[1]})"
