"""Pictures, as SVG. Each shows itself in a notebook, and `picture.save(path)` writes a file."""

from .confusion import confusion_matrix
from .curves import learning_curves, line_chart
from .diagram import network_diagram
from .fit import regression_fit
from .hidden import hidden_activations
from .images import image_grid, prediction_grid, weight_images
from .regions import decision_regions
from .report import Report, model_pictures
from .surface import loss_surface
from .svg import Picture

__all__ = [
    "Picture",
    "Report",
    "confusion_matrix",
    "decision_regions",
    "hidden_activations",
    "image_grid",
    "learning_curves",
    "line_chart",
    "loss_surface",
    "model_pictures",
    "network_diagram",
    "prediction_grid",
    "regression_fit",
    "weight_images",
]
