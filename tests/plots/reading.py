"""Reading a picture back, as a person would: by its ticks, its text and its marks."""

import re
from xml.etree import ElementTree

NUMBER = r"-?\d+(?:\.\d+)?"


def elements(picture, tag, **attributes):
    found = ElementTree.fromstring(picture.svg).iter("{http://www.w3.org/2000/svg}" + tag)
    wanted = {name.replace("_", "-"): value for name, value in attributes.items()}
    return [element for element in found if wanted.items() <= element.attrib.items()]


def texts(picture):
    return [element.text for element in elements(picture, "text") if element.text]


def words(picture):
    return " ".join(texts(picture))


def polylines(path):
    """The lists of (x, y) in a path of straight lines."""
    runs = (list(map(float, re.findall(NUMBER, run))) for run in path.get("d").split("M")[1:])
    return [list(zip(run[::2], run[1::2])) for run in runs]


def centres(path):
    """Where a path's marks stand."""
    return [(float(x), float(y)) for x, y in re.findall(f"M({NUMBER}) ({NUMBER})", path.get("d"))]


def axis_reader(picture):
    """A function from a place in the picture to the numbers that its linear axes show there."""

    def value(text):
        return float(text.replace("−", "-").replace(",", "").replace("%", "e-2"))

    def ticks(anchor, coordinate, shift):
        labels = elements(picture, "text", text_anchor=anchor, opacity="0.75")
        return [(float(t.get(coordinate)) - shift, value(t.text)) for t in labels]

    def read(place, marks):
        (p_0, v_0), (p_1, v_1) = marks[0], marks[-1]
        return v_0 + (place - p_0) * (v_1 - v_0) / (p_1 - p_0)

    across, up = ticks("middle", "x", 0), ticks("end", "y", 4.9)
    return lambda x, y: (read(x, across), read(y, up))


def encloses(loops, x, y):
    """Whether a ray from (x, y) crosses the loops an odd number of times."""
    sides = [side for loop in loops for side in zip(loop, loop[1:] + loop[:1])]
    crossings = [
        x < x_0 + (y - y_0) * (x_1 - x_0) / (y_1 - y_0)
        for (x_0, y_0), (x_1, y_1) in sides
        if (y_0 > y) != (y_1 > y)
    ]
    return sum(crossings) % 2 == 1
