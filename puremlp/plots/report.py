"""The pictures that suit a model, and one web page that holds them and needs nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from math import isqrt
from os import PathLike
from typing import Any

from ..core.errors import PuremlpError
from ..data.files import write_atomically
from ..models import Classifier, Model
from ..text import printable
from ..training.inputs import as_python
from ..training.targets import SeveralLabels
from .confusion import confusion_matrix
from .curves import learning_curves
from .diagram import network_diagram
from .fit import regression_fit
from .images import prediction_grids, weight_images
from .model_view import ModelView
from .regions import decision_regions
from .svg import Picture

MOST_TARGETS = 4  # or labels, of a model that predicts several

# Styles stand on their own elements, so that in a notebook they reach nothing else.
ROW = "display:flex;flex-wrap:wrap;gap:12px;margin:0 0 12px"
CARD = "margin:0;border:1px solid #8886;border-radius:10px;overflow-x:auto"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<body style="max-width:1000px;margin:auto;padding:12px;font:16px/1.5 system-ui,sans-serif">
<main>{content}</main>
<footer><small>Made with puremlp.</small></footer>
</body>
</html>
"""


class Pictures(list[Picture]):
    """A list of pictures, which a notebook shows side by side."""

    def _repr_html_(self) -> str:
        style = f"{CARD};flex:1 1 auto;padding:8px 2px;text-align:center;break-inside:avoid"
        figures = "\n".join(f'<div style="{style}">{picture.svg}</div>' for picture in self)
        return f'<div style="{ROW}">{figures}</div>'


def model_pictures(model: Model, X: Any, y: Any) -> list[Picture]:
    """Every picture that suits this model, drawn for the rows X and their labels y.

    Pass held-out rows, to see how the model does on records that it has not learned.
    """
    if not isinstance(model, Model):
        raise PuremlpError(
            f"model_pictures needs a Classifier or a Regressor, not a {type(model).__name__}."
        )
    view = ModelView(model, X, y)
    width = view.network.sizes[0]
    has_images = view.encoder.pixels and isqrt(width) ** 2 == width
    pictures = Pictures([learning_curves(model)] if getattr(model, "history_", None) else [])
    if isinstance(model, Classifier):
        actual, predicted = model.targets_.match(y), as_python(model.predict(X))
        each = [("", model.targets_, actual, predicted)]
        if isinstance(model.targets_, SeveralLabels):
            columns = zip(model.targets_.each[:MOST_TARGETS], zip(*actual), zip(*predicted))
            each = [(f", label {j}", c, [*a], [*p]) for j, (c, a, p) in enumerate(columns)]
        for j, (which, classes, truths, guesses) in enumerate(each):
            title = "Confusion matrix" + which
            pictures.append(confusion_matrix(truths, guesses, classes.labels, title=title))
            if view.features and not has_images:
                title = "Decision regions" + which
                pictures.append(decision_regions(model, X, y, label=j, title=title))
        if has_images:
            pictures += prediction_grids(view.encoder.rows(X), actual, predicted)
    else:
        targets = range(min(view.network.sizes[-1], MOST_TARGETS))
        pictures += [regression_fit(model, X, y, target=k) for k in targets]
    pictures.append(weight_images(model) if has_images else network_diagram(model))
    return pictures


@dataclass(frozen=True)
class Report:
    """A page with a title, a row of named `facts`, the pictures, and any plain `text`."""

    title: str
    pictures: Sequence[Picture]
    facts: Mapping[str, object] = field(default_factory=dict)
    text: str = ""

    @property
    def html(self) -> str:
        """The whole page."""
        return PAGE.format(title=_safe(self.title), content=self._repr_html_())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page as one HTML file."""
        write_atomically(path, self.html)

    def _repr_html_(self) -> str:
        facts = "".join(
            f'<div style="{CARD};flex:1 1 auto;padding:8px 16px"><small>{_safe(name)}</small><br>'
            f'<strong style="font-size:1.25em">{_safe(value)}</strong></div>'
            for name, value in self.facts.items()
        )
        text = "\n".join(map(_safe, self.text.split("\n")))
        return (
            f'<h1 style="overflow-wrap:anywhere;line-height:1.2">{_safe(self.title)}</h1>\n'
            f'<div style="{ROW}">{facts}</div>\n{Pictures(self.pictures)._repr_html_()}\n'
            + (text and f'<pre style="{CARD};padding:16px;font-size:13px">{text}</pre>')
        )


def _safe(value: object) -> str:
    return escape(printable(value))
