"""The build draws each figure where its sliders start. Here they go to their ends."""

from itertools import product

import pytest

from docs.tooling import DOCS, fences, sliders
from docs.tooling.runner import run

PAGES = [path for path in sorted(DOCS.glob("*.md")) if "sliders=" in path.read_text("utf-8")]


@pytest.mark.slow
@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_figure_is_drawn_at_every_end_of_its_sliders(path, tmp_path):
    names = {}
    for block in map(fences.parse, fences.FENCE.finditer(path.read_text("utf-8"))):
        if "sliders" in block.options:
            controls = sliders.parse(block.options["sliders"], pytest.fail)
            for ends in product(*([(s.name, s.lowest), (s.name, s.highest)] for s in controls)):
                settings = "".join(f"{name} = {value}\n" for name, value in ends)
                result = run(settings + block.body, dict(names), folder=tmp_path)
                assert "<svg" in result.rich and "nan" not in result.rich, (ends, result.error)
        elif block.language == "python" and not block.options:
            run(block.body, names, folder=tmp_path)
