"""Ten digits as pen strokes in a square 1 across. The page's model never trained on them."""

import math


def arc(x, y, across, down, start, end):
    """Part of an ellipse. Angles are degrees, clockwise from the right."""
    angles = [math.radians(start + (end - start) * n / 12) for n in range(13)]
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


DIGITS = [
    [arc(0.5, 0.5, 0.33, 0.5, -90, 270)],
    [[(0.55, 0), (0.45, 1)]],
    [[*arc(0.48, 0.27, 0.3, 0.27, 190, 400), (0.15, 1), (0.88, 0.98)]],
    [arc(0.45, 0.24, 0.3, 0.24, 200, 450) + arc(0.45, 0.74, 0.34, 0.26, 270, 520)],
    [[(0.25, 0), (0.15, 0.55), (0.85, 0.55)], [(0.68, 0.05), (0.66, 1)]],
    [[(0.8, 0), (0.28, 0), (0.24, 0.44), *arc(0.45, 0.7, 0.33, 0.3, 250, 510)]],
    [arc(0.65, 0.7, 0.45, 0.7, 275, 180) + arc(0.5, 0.74, 0.3, 0.26, 180, -180)],
    [[(0.15, 0.02), (0.85, 0), (0.4, 1)]],
    [arc(0.5, 0.23, 0.24, 0.23, 90, 450), arc(0.5, 0.73, 0.29, 0.27, -90, 270)],
    [[*arc(0.47, 0.25, 0.27, 0.25, 0, 360), (0.68, 1)]],
]


def placed(strokes, size, left, top):
    return [[(left + size * x, top + size * y) for x, y in stroke] for stroke in strokes]
