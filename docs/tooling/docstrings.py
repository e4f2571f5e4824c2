"""Fit the plain-text docstrings to the API reference: "Derived in" becomes a link."""

import re
from typing import Any

import griffe

from .sections import section_at

POINTER = re.compile(r"Derived in\s+(\S+)\.")
CODE_OR_INDEXING = re.compile(r"`[^`]*`|(\w+(?:\[\w+\])+)")


class LinkDerivations(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **kwargs: Any) -> None:
        if not obj.docstring:
            return
        text = obj.docstring.value
        if POINTER.search(text):
            equation, _, rest = POINTER.sub(_link, text).partition("\n")
            text = f"{equation}\n{{.docstring-equation}}\n{rest}"
        if obj.path.startswith("puremlp.core"):  # Markdown would take w[i][j] for a link
            text = CODE_OR_INDEXING.sub(
                lambda found: f"`{found[1]}`" if found[1] else found[0], text
            )
        obj.docstring.value = text


def _link(found: re.Match[str]) -> str:
    section = section_at(found[1])
    return f"\nDerived in [{section.title if section else found[1]}]({found[1]})"
