"""Pictures, as SVG. Each shows itself in a notebook, and `picture.save(path)` writes a file."""

from .canvas import Picture
from .confusion import confusion_matrix
from .curves import learning_curves, line_chart
from .diagram import network_diagram
from .fit import regression_fit
from .gallery import model_pictures
from .images import image_grid, prediction_grid, weight_images
from .regions import decision_regions
from .report import Report

__all__ = [
    "Picture",
    "Report",
    "confusion_matrix",
    "decision_regions",
    "image_grid",
    "learning_curves",
    "line_chart",
    "model_pictures",
    "network_diagram",
    "prediction_grid",
    "regression_fit",
    "weight_images",
]
