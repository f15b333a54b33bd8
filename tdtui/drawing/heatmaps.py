"""Values on grids: a heatmap of V, of each state's best Q or of each action's Q; or blackjack's chart of actions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from tdtui.drawing.blocks import LARGE_WIDTH, large_number, lowered
from tdtui.drawing.boards import Board, Cell, StateGrid, cell_size, state_grids
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.compass import draw_compasses, smallest_compass
from tdtui.drawing.looks import Looks, terrain_looks
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import Ink, Shade
from tdtui.drawing.strategy import paint_action
from tdtui.drawing.table_view import ARROWS, BEYOND, TIES, TableView, glyph_of
from tdtui.worlds.world import NONE, Ints, World

NUMBERS_FROM = 4  # the cell width that holds a number and a gap
ARROW_AND_NUMBER = 6
LARGE_GAP = 3  # between numbers in large digits, which have a gap of 1 between their own
ALL_TIED = TIES["↑→↓←"]  # never put before a number, where it would read as its sign
FEW_CELLS = 20  # on a larger map, four numbered heatmaps are a wall of numbers
SCROLLING_FROM = 12  # the fewest columns of a larger map that are worth showing for each action


class Detail(Enum):
    """How much of a table there was room for."""

    EVERY_ENTRY = auto()
    BEST_ACTION = auto()  # with its value
    BOTH = auto()  # the best above, and every entry below
    POLICY = auto()  # with no values


class Heatmap(NamedTuple):
    grid: StateGrid
    titles: Sequence[str]  # longest first
    paint: Callable[[Board, Cell], None]
    looks: Callable[[Board], Looks | None] = lambda board: None


class Tiling(NamedTuple):
    """How heatmaps of one shape share a canvas."""

    fits: bool  # without scrolling
    size: tuple[int, int]  # of a cell
    across: int
    room: tuple[int, int]  # for each heatmap


def titles_of(grid: StateGrid, prefix: str = "") -> list[str]:
    brief = "hard" if grid.title.startswith("no") else "soft"
    if not grid.title:
        return [f"{ARROWS[prefix]} {prefix}", prefix, ARROWS[prefix]] if prefix else []
    if prefix:
        return [f"{prefix}, {grid.title}", f"{prefix} {brief}"]
    return [grid.title, grid.title.replace("usable ", "")]


def state_heatmaps(shown: TableView, prefix: str = "", numbers_first: bool = True) -> list[Heatmap]:
    paint = partial(paint_entry, shown=shown.by_state, action=NONE, numbers_first=numbers_first)
    looks = partial(entry_looks, shown=shown.by_state, action=NONE)
    return [Heatmap(grid, titles_of(grid, prefix), paint, looks) for grid in state_grids(shown.world)]


def action_heatmaps(shown: TableView) -> list[Heatmap]:
    return [
        Heatmap(
            grid,
            titles_of(grid, name),
            partial(paint_entry, shown=shown, action=action),
            partial(entry_looks, shown=shown, action=action),
        )
        for grid in state_grids(shown.world)
        for action, name in enumerate(shown.world.actions)
        if name in ARROWS or not shown.world.grid  # an exit's one action is shown in each move's heatmap
    ]


def strategy_charts(shown: TableView) -> list[Heatmap]:
    paint = partial(paint_action, shown=shown.by_state)
    return [Heatmap(grid, titles_of(grid), paint) for grid in state_grids(shown.world)]


def without_policy(shown: TableView) -> TableView:
    return replace(shown.by_state, greedy=None)


def draw_heatmaps(canvas: Canvas, shown: TableView, every_entry: bool) -> Detail:
    """Draw in the most detail that can be taken in; or, with `every_entry`, that fits."""
    if not shown.by_pair:
        draw_tiled(canvas, shown, state_heatmaps(without_policy(shown)))  # its policy is in the World panel
        return Detail.EVERY_ENTRY
    return (draw_map_q if shown.world.grid else draw_blackjack_q)(canvas, shown, every_entry)


def draw_map_q(canvas: Canvas, shown: TableView, every_entry: bool) -> Detail:
    grid, (least_width, least_height) = state_grids(shown.world)[0], smallest_compass(shown.world)
    width, height = cell_size(grid, canvas.width - grid.margin, canvas.height)
    if width >= least_width and height >= least_height:
        draw_compasses(shown.board(canvas, grid, (width, height), grid.margin), shown)
        return Detail.EVERY_ENTRY

    best, each = state_heatmaps(shown), action_heatmaps(shown)
    by_action, by_state = tiling(canvas, each), tiling(canvas, best)
    # With few colours, only numbers tell close values apart.
    numbered = by_state.fits and (width > NUMBERS_FROM or (width == NUMBERS_FROM and not canvas.palette.rich))
    readable = by_action.size[0] > NUMBERS_FROM and (every_entry or grid.rows * grid.columns <= FEW_CELLS)
    if numbered and not (by_action.fits and readable):
        strip = canvas.part(0, max(0, canvas.height - grid.rows - 1))
        if canvas.height < 2 * (grid.rows + 1) or not tiling(strip, each).fits:
            draw_tiled(canvas, shown, best)
            return Detail.BEST_ACTION
        draw_tiled(canvas.part(0, 0, height=canvas.height - strip.height), shown, best)
        draw_tiled(strip, shown, each)
        return Detail.BOTH
    can_scroll = not by_state.fits and len(each) <= 4 and by_action.room[0] >= min(grid.columns, SCROLLING_FROM)
    draw_tiled(canvas, shown, each if by_action.fits or can_scroll else best)
    return Detail.EVERY_ENTRY if by_action.fits or can_scroll else Detail.BEST_ACTION


def draw_blackjack_q(canvas: Canvas, shown: TableView, every_entry: bool) -> Detail:
    """The chart of actions comes first, since it is what control is for."""
    charts, best, each = strategy_charts(shown), state_heatmaps(without_policy(shown), "best Q"), action_heatmaps(shown)
    choices = [(charts + best, Detail.BEST_ACTION), (charts, Detail.POLICY)]
    if shown.scale.ramp == "signed":  # errors have no policy
        choices = [(each, Detail.EVERY_ENTRY), (state_heatmaps(shown), Detail.BEST_ACTION)]
    elif every_entry:
        choices = [(charts + each, Detail.EVERY_ENTRY), (each, Detail.EVERY_ENTRY)]
    roomy = (choice for choice in choices if (found := tiling(canvas, choice[0])).fits and found.size[0] > 1)
    heatmaps, detail = next(roomy, choices[-1])
    draw_tiled(canvas, shown, heatmaps)
    return detail


def tiling(canvas: Canvas, heatmaps: Sequence[Heatmap]) -> Tiling:
    """The arrangement with the largest cells; or, if none fits, one row of heatmaps that scroll."""
    grid, count = heatmaps[0].grid, len(heatmaps)
    headings = int(bool(grid.title))  # blackjack needs both a title and the dealer's card above each table

    def with_columns(across: int) -> Tiling:
        room = (canvas.width - grid.margin + 1) // across - 1, canvas.height // (count // across) - headings
        fits = room[0] >= grid.columns and room[1] > grid.rows
        narrowest = 2 if count == 1 and room[0] < grid.columns else 1
        return Tiling(fits, cell_size(grid, *room, narrowest), across, room)

    fitting = [one for across in range(1, count + 1) if count % across == 0 and (one := with_columns(across)).fits]

    def clarity(one: Tiling) -> tuple[int, int, int]:
        """Width counts only until a cell holds its number."""
        return min(one.size[0], ARROW_AND_NUMBER), one.size[0] * one.size[1], one.across

    return max(fitting, key=clarity, default=with_columns(count))


def draw_tiled(canvas: Canvas, shown: TableView, heatmaps: Sequence[Heatmap]) -> None:
    grid, (_, size, across, room) = heatmaps[0].grid, tiling(canvas, heatmaps)
    width, height = min(room[0], size[0] * grid.columns), min(room[1], 1 + size[1] * grid.rows)
    # A title takes the place of the columns' names, unless there is a row for each.
    headings = int(bool(grid.title) or (bool(heatmaps[0].titles) and height < room[1]))
    height += headings
    gap = max(1, min(3, (canvas.width - grid.margin - across * width) // across))
    area = canvas.centre(grid.margin + across * (width + gap) - gap, height * (len(heatmaps) // across))
    for index, heatmap in enumerate(heatmaps):
        row, column = divmod(index, across)
        margin = 0 if column else grid.margin
        part = area.part(grid.margin - margin + column * (width + gap), row * height, margin + width, height)
        board = shown.board(part.part(0, headings), heatmap.grid, size, margin)
        if headings or not heatmap.titles:
            board.label_columns()
        title = part.part(margin, 0)
        title.write(0, 0, title.first_fitting(heatmap.titles), canvas.palette.muted)
        draw_heatmap(board, shown, heatmap)


def draw_heatmap(board: Board, shown: TableView, heatmap: Heatmap) -> None:
    def draw_cell(cell: Cell) -> None:
        heatmap.paint(board, cell)
        shown.mark_cursor(board, cell)

    lit = {*map(shown.state_of, shown.lit), *shown.lit_values}
    board.draw_cells(draw_cell, heatmap.looks(board), {shown.agent, shown.cursor, *lit})


@lru_cache(maxsize=32)
def entries_of(world: World, action: int) -> Ints:
    """Each state's entry: itself, if there is no action. An exit's one pair stands in for each move."""
    if action == NONE:
        return np.arange(len(world.states))
    entries = world.first_pair[:-1].copy() if world.grid else np.full(len(world.states), NONE)
    pairs = np.flatnonzero(world.pair_action == action)
    entries[world.pair_state[pairs]] = pairs
    return entries


def entry_looks(board: Board, shown: TableView, action: int) -> Looks | None:
    """All that `paint_entry` reads of a cell that is not pointed at."""
    if (looks := shown.policy_looks()) is None:
        return None
    by_entry: Looks = [shown.levels(board.canvas.palette), shown.beyond, shown.table == 0]
    if board.width >= NUMBERS_FROM:
        by_entry = [shown.table]
    if shown.tried is not None:
        by_entry.append(shown.tried)
    entries = entries_of(shown.world, action)
    return [*(looks if action == NONE else terrain_looks(shown.world)), *(look[entries] for look in by_entry)]


def paint_entry(board: Board, cell: Cell, shown: TableView, action: int, numbers_first: bool = True) -> None:
    """With an `action`, that action's Q. With NONE, the state's value and greedy action, or one if both do not fit."""
    if shown.terrain(board, cell) or (entry := entries_of(shown.world, action).item(cell.state)) == NONE:
        return
    palette, known, value = board.canvas.palette, shown.has_value(entry), shown.table.item(entry)
    (fill, ink), text = shown.shade(palette, entry)
    if palette.rich and ink == palette.board.floor(0, 0) and board.width >= NUMBERS_FROM:  # so that zeros stay apart
        ink = palette.board.floor(cell.row, cell.column)
    arrows = shown.arrows(cell.state, 1) if action == NONE and known else ""
    numbered = known and board.width >= NUMBERS_FROM
    number_wins = numbers_first or board.width >= ARROW_AND_NUMBER
    named_in_working = numbered and entry in shown.lit_values
    is_tie = arrows in TIES.values()
    if is_tie and not palette.ascii_only:  # each arrow is plainer than one mark for them all, if there is room
        arrows = shown.arrows(cell.state, board.width - (4 if board.height == 1 else 0))
    if named_in_working:  # so that the number which is lit is the one in the equation
        name, value = shown.lit_values[entry]
        arrows, is_tie = glyph_of(name), False
    if is_tie and not shown.table.item(entry):  # nothing is learned here yet
        ink = palette.quiet(ink)
        arrows = "" if numbered and number_wins else arrows
    if arrows and board.height == 1 and not number_wins:
        numbered = False

    if numbered:
        text = number_text(board, value, arrows if board.height == 1 else "", named_in_working)
        fill, ink = palette.under_a_number(Shade(fill, ink))
    elif arrows:
        text = arrows + text if board.width > 1 else arrows
    if action == NONE and cell.state == shown.agent and not named_in_working:
        fill, text, ink = " ", text if numbered else "●", palette.agent
    elif entry in shown.lit:
        fill, text, ink = " ", text if numbered or arrows else "◆", shown.lit[entry].lit
    if numbered and board.height > 1:
        paint_tall_cell(board, cell, value, arrows, text, ink)
    else:
        board.paint(cell, fill, text, ink)


def number_text(board: Board, value: float, arrows: str, named_in_working: bool) -> str:
    """After its arrows, where there is room for them."""
    beside = arrows if board.width >= ARROW_AND_NUMBER and arrows != ALL_TIED else ""
    if beside and board.width >= ARROW_AND_NUMBER + 2:
        beside += " "
    if arrows == glyph_of("exit") and board.width >= 6 + len(short(value, 6)):
        beside = "exit "
    if named_in_working and board.width > NUMBERS_FROM:
        beside = beside or arrows
    gap = 0 if named_in_working else 2 if board.width > 6 and not beside else 1
    room = min(6, board.width - len(beside) - gap)
    if beside.endswith(" ") and room == 5 and 0 < value < 1:  # or it would be as near to the next cell's arrow
        room = 4
    numbers = (short(value, width) for width in (room, room + 1))  # one that needs the gap beside it takes that too
    return beside + next((number for number in numbers if "#" not in number), BEYOND)


def paint_tall_cell(board: Board, cell: Cell, value: float, arrows: str, text: str, ink: Ink) -> None:
    """The number in large digits if they fit, or else below its arrows."""
    most_characters = 5 if board.width >= LARGE_WIDTH + LARGE_GAP else 4
    if board.width >= LARGE_WIDTH and (rows := large_number(board.inside(cell), value, most_characters)):
        board.paint(cell, " ", "", ink)
        # The small number stays, for its digits can be selected and read aloud.
        small = f"{arrows} {text}" if arrows and arrows != ALL_TIED else text
        for down, row in enumerate([*lowered(rows), small], -1 - (board.height > 4)):
            board.write(cell, row, ink, down)
    elif arrows:
        up = int(board.height > 2)  # the number keeps the middle row, if there is one above it
        board.paint(cell, " ", "", ink)
        board.write(cell, "exit" if arrows == glyph_of("exit") else arrows, ink.strong if ink.back else ink, down=-up)
        board.write(cell, text, ink, down=1 - up)
    else:
        board.paint(cell, " ", text, ink)
