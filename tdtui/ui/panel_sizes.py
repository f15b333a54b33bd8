"""The sizes at which each panel's picture gains something, and what each is worth beside the other panels'.

A panel's least size is worth far more than any gain, so that a panel is left out only when there is no room for it.
"""

import math
from collections.abc import Iterator

from tdtui.drawing.boards import state_grids
from tdtui.drawing.compass import smallest_compass
from tdtui.drawing.diagram_plan import diagram_sizes
from tdtui.drawing.heatmaps import FEW_CELLS
from tdtui.drawing.pictures import is_taxi, rows_wanted
from tdtui.ui.fitting import Size
from tdtui.worlds.world import World

FRAME = 2  # a panel's border, both ways
TITLED = 24  # the width that the longest title needs
FORWARD_WIDTH = 18  # of the λ-return's table beside the traces
QUEUE_WIDTH = 11  # the least that a queue needs beside the model

CURVE_SIZES = (
    Size(25, 5, 10), Size(25, 8, 16), Size(38, 6, 16), Size(38, 8, 22), Size(44, 10, 26), Size(48, 12, 29),
    Size(76, 6, 19), Size(76, 8, 25), Size(60, 14, 32), Size(96, 10, 31), Size(96, 13, 34), Size(56, 18, 34),
    Size(72, 20, 36), Size(30, 10, 22),
)  # fmt: skip
UPDATE_SIZES = (
    Size(40, 6, 12), Size(40, 8, 16), Size(50, 6, 16), Size(50, 7, 17), Size(52, 9, 20), Size(64, 6, 20),
    Size(64, 7, 25), Size(78, 7, 30), Size(78, 9, 31), Size(90, 12, 32),
)  # fmt: skip
WEIGHT_SIZES = (Size(36, 6, 12), Size(48, 7, 20), Size(76, 7, 26), Size(76, 10, 32), Size(100, 14, 36))
ONE_LINE = Size(TITLED, 3, 5)

# For the pictures of a map, these are the sizes of one cell.
type Cells = tuple[tuple[int, int, float], ...]
WORLD_CELLS = ((2, 1, 20), (3, 1, 24), (6, 3, 44), (8, 3, 45), (10, 5, 49), (14, 7, 51))
V_CELLS = ((2, 1, 15), (3, 1, 17), (4, 1, 22), (5, 1, 27), (7, 1, 29), (5, 2, 34), (6, 2, 36), (8, 3, 40), (12, 5, 43))
BEST_Q_CELLS = ((5, 1, 30), (6, 1, 30.5), (7, 1, 31), (5, 2, 33), (7, 2, 34))
TRACE_CELLS = ((2, 1, 20), (3, 1, 23), (5, 1, 25), (4, 2, 29), (6, 3, 33), (10, 5, 35))
ONE_TRACE_CELLS = ((2, 1, 13), (3, 1, 13.5))
MODEL_CELLS = ((2, 1, 22), (3, 1, 26), (4, 2, 33), (6, 3, 39), (8, 3, 40), (10, 5, 43))


def board(world: World, cell_width: int, cell_height: int, worth: float, more_rows: int = 0) -> Size:
    grid = state_grids(world)[0]
    width, height = grid.columns * cell_width + grid.margin + FRAME, grid.rows * cell_height + 1 + FRAME
    return Size(max(TITLED, width), height + more_rows, worth)


def boards(world: World, cells: Cells, more_rows: int = 0) -> list[Size]:
    return [board(world, *cell, more_rows) for cell in cells]


def scrolling(world: World, worth: float) -> Iterator[Size]:
    """Windows onto a map that may be too large to show whole."""
    whole = board(world, 2, 1, worth)
    if whole.width <= 38 and whole.height <= 11:  # it fits on the smallest terminal
        return
    for step, (width, height) in enumerate([(24, 6), (32, 8), (38, 11), (48, 14), (62, 18), (78, 24), (98, 32)]):
        if width < whole.width or height < whole.height:
            part = Size(min(width, whole.width), min(height, whole.height), worth * (0.3 + 0.1 * step))
            # Just short of the whole, it must not be worth more than the whole is.
            yield part._replace(worth=min(part.worth, 11)) if whole.width < 64 and whole.height < 20 else part


def world_sizes(world: World) -> Iterator[Size]:
    if world.grid:
        wind = int(any(world.grid.wind))
        yield from scrolling(world, 34)
        yield board(world, 2, 1, 18)
        yield from boards(world, WORLD_CELLS, wind)
        square = board(world, 4, 2, 39, wind + 1)
        yield from (square, square._replace(width=max(TITLED, square.width - state_grids(world)[0].margin), worth=38))
    elif world.picture == "blackjack":
        yield from (Size(26, 5, 20), Size(44, 7, 24), Size(90, 9, 25))
    elif is_taxi(world):
        yield from (Size(TITLED, 7, 20), Size(46, 7, 30), Size(46, 12, 36), Size(46, 17, 40))
    elif world.picture == "gambler":
        yield from CURVE_SIZES
    elif world.picture == "chain":
        count = min(len(world.states), 25)
        for pitch, height, worth in ((2, 4, 20), (4, 4, 23), (4, 7, 26), (9, 5, 28), (9, 8, 31), (12, 11, 33)):
            yield Size(max(TITLED, count * pitch + FRAME), height, worth)
        yield Size(TITLED, 4, 10)
    else:
        yield from graph_sizes(world)


def graph_sizes(world: World) -> Iterator[Size]:
    tape = 2 if world.recording else 0  # rows for the episodes, below the diagram
    yield from (Size(36, 4, 10), Size(48, 8, 14), Size(78, 12, 20))
    for (width, height), worth in zip(diagram_sizes(world), (36, 24), strict=False):
        width, height = width + FRAME + 2, height + FRAME
        yield from (Size(width, height, worth), Size(width, height + tape, worth + tape))
        for more_width, more_height, gain in ((8, 1, 5), (15, 2, 8), (15, 3, 13), (22, 5, 15), (32, 8, 17)):
            wider = width + more_width * int(world.reachable.sum())
            yield Size(wider, height + tape + more_height, worth + gain)


def value_sizes(world: World, learns_q: bool, q_numbers: bool = False) -> Iterator[Size]:
    if world.grid:
        yield from scrolling(world, 30)
        yield from q_map_sizes(world, q_numbers) if learns_q else boards(world, V_CELLS)
    elif world.picture == "blackjack":
        yield from (Size(28, 8, 8), Size(28, 15, 35), Size(48, 15, 50), Size(90, 15, 60))
        yield from (Size(130, 15, 63), Size(130, 26, 76))
    elif world.picture == "gambler" or (world.picture == "chain" and not learns_q):
        # Two more rows than a chart, for the states' numbers.
        yield from (Size(width, height + 2, worth * 1.4) for width, height, worth in CURVE_SIZES if width > 30)
        yield Size(30, 6, 10)
    elif world.picture == "stages" and not learns_q:
        rows = min(int(world.reachable.sum()), 12)
        yield from (Size(30, 5, 10), Size(46, rows + 4, 30), Size(72, rows + 4, 34), Size(72, 2 * rows + 4, 37))
    else:
        rows = rows_wanted(world, learns_q)
        yield Size(TITLED, min(rows + 1, 4), 10)
        # A long list can go on in a second and a third column.
        for width, columns, gain in ((30, 1, 0), (50, 1, 3), (50, 2, 0), (76, 3, 0), (76, 2, 3)):
            for height in (3, 5, 7, 13, 20, 32):
                seen = min(rows, columns * height)
                yield Size(width, min(height, math.ceil(rows / columns)) + FRAME, 12 + gain + 3.5 * math.sqrt(seen))


def q_map_sizes(world: World, numbers: bool) -> Iterator[Size]:
    grid = state_grids(world)[0]
    in_a_row = 4 * (grid.columns + 1) + grid.margin + 1
    if numbers:
        yield from (board(world, 2, 1, 4), board(world, 3, 1, 5), board(world, 4, 1, 24))
    else:
        yield from (board(world, 2, 1, 12), board(world, 3, 1, 14))
        # A heatmap for each action: in one row, or in two.
        for cell_width, worth in ((1, 26), (2, 26.5)):
            yield Size(in_a_row + 4 * grid.columns * (cell_width - 1), grid.rows + 1 + FRAME, worth)
            yield Size(2 * (grid.columns * cell_width + 1) + grid.margin + 1, 2 * grid.rows + 2 + FRAME, worth - 0.2)
    if grid.rows * grid.columns <= FEW_CELLS:
        yield Size(2 * (grid.columns * 6 + 1) + grid.margin + 1, 2 * grid.rows + 2 + FRAME, 39)  # with their numbers
    # The best action with its number, alone or above those.
    for best in boards(world, BEST_Q_CELLS):
        yield from (best, Size(max(best.width, in_a_row), best.height + grid.rows + 1, best.worth + 4))
    width, height = smallest_compass(world)
    yield from (board(world, width, height, 45), board(world, width + 1, 4, 51), board(world, width + 6, 6, 54))


def credit_sizes(world: World, many: bool, forward_view: bool) -> Iterator[Size]:
    """`many` says that a step can credit more than one entry."""
    if world.grid:
        sizes = boards(world, TRACE_CELLS if many else ONE_TRACE_CELLS)
        yield from scrolling(world, 16) if many else [ONE_LINE]
    elif many and world.picture == "blackjack":  # a hand has only a few visits
        sizes = [Size(TITLED, 4, 14), Size(TITLED, 7, 22)]
    elif many:
        sizes = [Size(TITLED, 4, 14), Size(40, 5, 18), Size(26, 7, 22), Size(30, 11, 25)]
    else:
        sizes = [ONE_LINE, Size(30, 4, 10)]
    yield from sizes
    if forward_view:
        yield from (Size(max(54, one.width + FORWARD_WIDTH), max(8, one.height), one.worth + 4) for one in sizes)


def model_sizes(world: World, has_queue: bool) -> Iterator[Size]:
    sizes = [Size(28, 5, 16), Size(32, 8, 22), Size(36, 12, 26)]
    if world.grid:
        sizes = [*scrolling(world, 18), *boards(world, MODEL_CELLS)]
    for size in sizes:
        if has_queue:
            yield size._replace(width=size.width + QUEUE_WIDTH)
            yield size._replace(width=size.width + QUEUE_WIDTH + 8, worth=size.worth + 2)
        else:
            yield size
