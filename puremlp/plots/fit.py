"""How near a regression comes to its targets."""

from typing import Any

from ..core.errors import PuremlpError
from ..core.network import Network
from ..core.shapes import Matrix, Vector
from ..models import Classifier, Model, Regressor
from ..training.encoding import Numbers
from ..training.records import outputs_of
from ..training.targets import Quantities
from .axes import Axes, Scale, drawable
from .canvas import Canvas, Picture
from .curves import draw_line
from .given import network_of, sample_of
from .slices import inputs_at
from .style import line_key, point_key


def regression_fit(
    model: Model | Network, X: Any, y: Any, *, target: int = 0, title: str = "The fit"
) -> Picture:
    """With one feature, the model's curve through the rows; with more, predicted against actual.

    Where the model predicts several numbers, `target` picks one, counting from 0.
    """
    network, sample = network_of(model), sample_of(model, X, y)
    if isinstance(model, Classifier):
        raise PuremlpError("A Classifier predicts no numbers. Draw it with decision_regions.")
    outputs = network.sizes[-1]
    if not isinstance(target, int) or target not in range(outputs):
        raise PuremlpError(f"target is a number from 0 to {outputs - 1}, not {target!r}.")
    unscaled = Quantities([Numbers(0.0)] * outputs)
    _, centre, spread = (model.targets_ if isinstance(model, Regressor) else unscaled).scales[
        target
    ]
    name = getattr(model, "label_name_", None) or ("y" if outputs == 1 else f"y{target + 1}")

    def predict(inputs: Matrix) -> Vector:
        return [output[target] * spread + centre for output in outputs_of(network, inputs)]

    actual = [t[target] for t in unscaled.encode(sample.labels)]
    if network.sizes[0] == len(sample.features) == 1:
        xs, ys = sample.features[0].values(sample.inputs), actual
        across = Scale.around(xs, sample.features[0].name)
        line_x = across.steps(200)
        line_y = predict(inputs_at([[x] for x in line_x], sample.features, sample.inputs))
        up = Scale.around(ys + line_y, name)
        note, line = "", line_key("the network", 1)
    else:
        xs, ys = actual, predict(sample.inputs)
        across = Scale.around(xs + ys, f"actual {name}")
        up = across._replace(label=f"predicted {name}")
        line_x = line_y = across.steps(20)
        note = "A point above the line is predicted too high, and one below it too low. "
        line = line_key("a perfect prediction", 1)

    canvas, dots = Canvas(title, note + sample.note), point_key("records", 0)
    canvas.legend([dots, line])
    axes = Axes(canvas, across, up, height=330)
    canvas.marks((axes.place(*point) for point in zip(xs, ys) if drawable(point[1])), dots)
    draw_line(axes, line_x, line_y, line)
    return canvas.finish()
