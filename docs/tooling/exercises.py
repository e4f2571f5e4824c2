"""The "write it yourself" box, which holds the starter that `puremlp check` itself offers."""

from puremlp.tutor.check import starter

from .fences import Fence
from .highlight import highlight


def render(fence: Fence) -> str:
    form = fence.options["form"]
    code = highlight(starter(form), "python")
    return f'<div class="example" data-exercise="{form}" data-search-exclude>{code}</div>'
