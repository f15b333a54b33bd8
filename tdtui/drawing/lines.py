"""Lines of box-drawing characters that join where they meet."""

from collections.abc import Sequence
from itertools import pairwise

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import Ink

type Point = tuple[int, int]  # x, y

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
# Indexed by the sum of the directions in which a cell's line leaves it.
LIGHT = " │─╰││╭├─╯─┴╮┤┬┼"
HEAVY = " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"
HEADS = {UP: "▲", RIGHT: "▶", DOWN: "▼", LEFT: "◀"}
ASCII_HEADS = {UP: "^", RIGHT: ">", DOWN: "v", LEFT: "<"}  # elsewhere ▲ is a curve's marker, and becomes A
STEPS = {UP: (0, -1), RIGHT: (1, 0), DOWN: (0, 1), LEFT: (-1, 0)}
OPPOSITE = {UP: DOWN, RIGHT: LEFT, DOWN: UP, LEFT: RIGHT}


def direction(start: Point, end: Point) -> int:
    """From one point to another in the same row or column."""
    if start[0] != end[0]:
        return RIGHT if end[0] > start[0] else LEFT
    return DOWN if end[1] > start[1] else UP


def cells_along(corners: Sequence[Point]) -> dict[Point, int]:
    """The cells of a line through the corners, each with the directions in which the line leaves it."""
    cells: dict[Point, int] = {}
    for point, end in pairwise(corners):
        heading = direction(point, end)
        while point != end:
            cells[point] = cells.get(point, 0) | heading
            point = point[0] + STEPS[heading][0], point[1] + STEPS[heading][1]
            cells[point] = cells.get(point, 0) | OPPOSITE[heading]
    return cells


def draw_line(canvas: Canvas, corners: Sequence[Point], ink: Ink, heavy: bool = False) -> None:
    glyphs = HEAVY if heavy else LIGHT
    for (x, y), directions in cells_along(corners).items():
        canvas.overlay(x, y, glyphs[directions], ink)


def draw_border(canvas: Canvas, ink: Ink, heavy: bool = False) -> None:
    right, bottom = canvas.width - 1, canvas.height - 1
    draw_line(canvas, [(0, 0), (right, 0), (right, bottom), (0, bottom), (0, 0)], ink, heavy)


def draw_head(canvas: Canvas, point: Point, heading: int, ink: Ink) -> None:
    heads = ASCII_HEADS if canvas.palette.ascii_only else HEADS
    canvas.overlay(*point, heads[heading], ink)


def draw_arrow(canvas: Canvas, corners: Sequence[Point], ink: Ink, heavy: bool = False) -> None:
    draw_line(canvas, corners, ink, heavy)
    draw_head(canvas, corners[-1], direction(corners[-2], corners[-1]), ink)
