"""How near a regression comes to its targets."""

from typing import Any

from ..core.errors import PuremlpError
from ..core.network import Network
from ..core.shapes import Matrix, Vector
from ..models import Classifier, Model, Regressor
from ..training.encoding import Numbers
from ..training.targets import Quantities
from .model_view import ModelView, index, inputs_at, layer_values, output_names
from .style import line_key, point_key
from .svg import Axes, Canvas, Picture, Scale


def regression_fit(
    model: Model | Network, X: Any, y: Any, *, target: int = 0, title: str = "The fit"
) -> Picture:
    """With one feature, the model's curve through the rows; with more, predicted against actual.

    Where the model predicts several numbers, `target` picks one, counting from 0.
    """
    if isinstance(model, Classifier):
        raise PuremlpError("A Classifier predicts no numbers. Draw it with decision_regions.")
    view, names = ModelView(model, X, y), output_names(model)
    name = names[index("target", target, len(names))]
    unscaled = Quantities([Numbers(0.0)] * len(names))
    targets = model.targets_ if isinstance(model, Regressor) else unscaled
    _, centre, spread = targets.scales[target]

    def predict(inputs: Matrix) -> Vector:
        return [a[target] * spread + centre for a in layer_values(view.network, inputs)]

    actual = [t[target] for t in unscaled.encode(view.labels)]
    if view.network.sizes[0] == len(view.features) == 1:
        xs, ys = view.features[0].values(view.inputs), actual
        across = Scale.around(xs, view.features[0].name)
        line_x = across.steps(200)
        line_y = predict(inputs_at([[x] for x in line_x], view.features, view.inputs))
        up = Scale.around(ys + line_y, name)
        note, line = "", line_key("the network", 1)
    else:
        xs, ys = actual, predict(view.inputs)
        across = Scale.around(xs + ys, f"actual {name}")
        up = across._replace(label=f"predicted {name}")
        line_x = line_y = across.steps(20)
        note = "A point above the line is predicted too high. "
        line = line_key("a perfect prediction", 1)

    canvas, dots = Canvas(title, note + view.note), point_key("records", 0)
    canvas.legend([dots, line])
    axes = Axes(canvas, across, up, height=290)
    axes.marks(zip(xs, ys), dots)
    axes.curve(line_x, line_y, line)
    return canvas.finish()
