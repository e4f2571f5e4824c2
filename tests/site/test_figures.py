"""The build draws each figure where its sliders start. Here they go to their ends."""

from itertools import product

import pytest

from docs.tooling import DOCS, fences, figures, sliders
from docs.tooling.runner import run
from puremlp.plots.svg import Axes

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


@pytest.mark.parametrize("beta", [0.6, 0.9, 0.95])
def test_the_valley_holds_the_whole_path_and_every_ring(beta, monkeypatch):
    shares, place = [], Axes.place

    def watched(axes, x, y):
        shares.extend([axes.x.share(x), axes.y.share(y)])
        return place(axes, x, y)

    monkeypatch.setattr(Axes, "place", watched)
    figures.valley(0.05, beta)
    assert 0 < min(shares) < max(shares) < 1
