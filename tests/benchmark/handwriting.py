"""How well "Draw a digit" reads MNIST's test images: python -m tests.benchmark.handwriting IMAGES

The redrawing uses SciPy, which comes with scikit-learn, and none of the code that it measures.
"""

import argparse
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from scipy import ndimage

from docs.assets.live.python.draw import PAD, Reader
from docs.tooling.digit_model import MODEL
from puremlp import read_idx
from puremlp.data.handwriting import prepare_digit

from ..browser.drawing import answer, draw, visit
from ..browsing import build_site, chromium, served

HEIGHTS = (40, 130)  # of a digit, on a pad that is 140 across
MNIST_HEIGHT = 20
CORRECTIONS = 20


def redrawn(image, rng, pen_change):
    """The image at a random size and place. Its strokes widen by `pen_change` of its height."""
    height = rng.uniform(*HEIGHTS)
    ink = ndimage.zoom(np.pad(image, 2), height / MNIST_HEIGHT, order=1) > 127
    if pen_change > 0:
        ink = ndimage.distance_transform_edt(~ink) <= pen_change * height / 2
    elif pen_change < 0:  # a stroke that is thin already keeps its middle
        depth = ndimage.distance_transform_edt(ink)
        ink &= depth >= np.minimum(-pen_change * height / 2, ndimage.maximum_filter(depth, 5) - 0.5)
    ink = ink[ndimage.find_objects(ink.astype(int))[0]]
    margins = [(before := rng.randint(2, 150 - side), 152 - side - before) for side in ink.shape]
    return np.where(np.pad(ink, margins), 0, 255).tolist()


def traced(image, rng):
    """Strokes along the middle of the ink, at a random size and place on the pad."""
    ink = ndimage.zoom(image, 3, order=1) > 110
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(ink), 1)
    stops = []  # the deepest points of the ink that are not close to a deeper one
    for y, x in sorted(np.argwhere(ink).tolist(), key=lambda place: -depth[tuple(place)]):
        if all(abs(x + y * 1j - stop) > reach for stop, reach in stops):
            stops.append((complex(x, y), max(5, 1.8 * depth[y, x])))
    points = [stop for stop, _ in stops]

    def are_joined(a, b):
        is_direct = all(max(abs(a - c), abs(b - c)) >= abs(a - b) for c in points)
        between = np.linspace(a, b, 9).round()
        return is_direct and ink[between.imag.astype(int), between.real.astype(int)].mean() > 0.8

    strokes = []
    for a, b in [(a, b) for n, a in enumerate(points) for b in points[:n] if are_joined(a, b)]:
        for start, end in (a, b), (b, a):
            if stroke := next((stroke for stroke in strokes if stroke[-1] == start), None):
                stroke.append(end)
                break
        else:
            strokes.append([a, b])
    corner = complex(min(p.real for p in points), min(p.imag for p in points))
    far = complex(max(p.real for p in points), max(p.imag for p in points)) - corner
    zoom = rng.uniform(*HEIGHTS) / max(far.real, far.imag, 1)
    left, top = (rng.uniform(3, PAD - 3 - zoom * side) for side in (far.real, far.imag))
    return [
        [(left + zoom * (p - corner).real, top + zoom * (p - corner).imag) for p in stroke]
        for stroke in strokes or [points]
    ]


def read_by(reader, strokes, pen=5):
    return int(np.argmax(reader.read(strokes, pen)["probabilities"]))


def report(name, answers, labels):
    right = [answer == label for answer, label in zip(answers, labels)]
    print(f"| {name} | {len(right):,} | {np.mean(right):.1%} |", flush=True)


def in_chromium(drawings, site):
    with TemporaryDirectory() as folder, served(site or build_site(folder)) as url:  # noqa: SIM117
        with chromium() as browser:
            page = browser.new_page(base_url=url, viewport={"width": 1280, "height": 800})
            visit(page)
            for strokes in drawings:
                draw(page, strokes)
                yield int(answer(page))


def main(path, count, in_browser, site):
    X, y = read_idx(path)
    images = np.array([list(image) for image in X], dtype=float).reshape(-1, 28, 28)
    reader, rng = Reader(MODEL.read_text(encoding="utf-8")), Random(0)

    def read(images):
        return reader.model.predict([prepare_digit(image) for image in images])

    print("| MNIST's test images | Images | Read rightly |\n|---|--:|--:|")
    report("As they are", read(image.tolist() for image in images), y)
    # Every so many: the first half of the file is by other writers than the second.
    images, y = images[:: len(y) // count], y[:: len(y) // count]
    for name, change in [("same pen", 0), ("finer pen", -0.05), ("broader pen", 0.05)]:
        answers = read(redrawn(image, rng, change) for image in images)
        report(f"Resized and moved, {name}", answers, y)
    drawings = [traced(image, rng) for image in images]
    answers = [read_by(reader, strokes, pen=2) for strokes in drawings]
    report("Traced as thin strokes", answers, y)

    wrong = [n for n, label in enumerate(y) if answers[n] != label][:CORRECTIONS]
    for n in wrong:
        any(reader.learn(drawings[n], 2, y[n])["learned"] for _ in range(40))
    others = [n for n in range(len(y)) if n not in wrong]
    after = [read_by(reader, drawings[n], pen=2) for n in others]
    labels = [y[n] for n in others]
    report(f"The same, less {len(wrong)} that it got wrong", [answers[n] for n in others], labels)
    report("Those, after it is corrected on the ones left out", after, labels)

    if in_browser:
        step = len(y) // in_browser
        answers = list(in_chromium(drawings[::step], site))
        report("Traced with the mouse, in Chromium", answers, y[::step])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmark.handwriting")
    parser.add_argument("images", help="MNIST's t10k-images-idx3-ubyte.gz, beside its labels")
    parser.add_argument("--count", type=int, default=2000, help="how many to redraw in each way")
    parser.add_argument("--browser", type=int, default=200, help="how many of those to draw there")
    parser.add_argument("--site", help="a site that is built already")
    main(*vars(parser.parse_args()).values())
