"""Smooth outlines from heights on a grid, by the method of marching squares."""

from math import inf

from ..core.shapes import Matrix
from .canvas import Point

Corner = tuple[int, int]
Edge = tuple[Corner, Corner]  # from a corner above the level to its neighbour that is not


def outlines(heights: Matrix, level: float) -> list[list[Point]]:
    """Closed loops of (column, row) around the places where the height is above `level`."""
    # A rim of bottomless cells closes the loops that reach the side of the grid.
    rim = [-inf] * (len(heights[0]) + 2)
    grid = [rim, *([-inf, *row, -inf] for row in heights), rim]
    above = [[height > level for height in row] for row in grid]

    # Going round a cell, the outline joins each edge that leads in to the next that leads out.
    following: dict[Edge, Edge] = {}
    for r in range(len(grid) - 1):
        for c in range(len(rim) - 1):
            if above[r][c] == above[r][c + 1] == above[r + 1][c + 1] == above[r + 1][c]:
                continue
            corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)] * 2
            inside = [above[i][j] for i, j in corners]
            for start in range(4):
                if inside[start + 1] and not inside[start]:
                    end = inside.index(False, start + 1)
                    following[corners[start + 1], corners[start]] = corners[end - 1], corners[end]

    def crossing(edge: Edge) -> Point:
        (r, c), (r_out, c_out) = edge
        share = (grid[r][c] - level) / (grid[r][c] - grid[r_out][c_out])
        return c - 1 + share * (c_out - c), r - 1 + share * (r_out - r)

    loops = []
    while following:
        edge, loop = next(iter(following)), []
        while edge in following:
            loop.append(crossing(edge))
            edge = following.pop(edge)
        loops.append(_without_straight_runs(loop))
    return loops


def _without_straight_runs(loop: list[Point]) -> list[Point]:
    loop = [point for point, after in zip(loop, loop[1:] + loop[:1]) if point != after] or loop
    triples = zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1])
    return [b for a, b, c in triples if not (a[0] == b[0] == c[0] or a[1] == b[1] == c[1])]
