"""A learned model as a map: the part of the world that it knows, as it believes that to be."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tdtui.drawing.boards import Board, Cell, state_grids
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.looks import has_looks, terrain_looks
from tdtui.drawing.maps import label_tile, map_cell_size, paint_tile
from tdtui.drawing.palette import Ink
from tdtui.drawing.table_view import UNTRIED, TableView, glyph_of
from tdtui.runs.planning import Beliefs
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import NONE, Flags, Ints, World


class Mark(NamedTuple):
    """What is drawn on a pair's state. Without a background of its own, it keeps the floor's."""

    symbol: str
    ink: Ink
    pair: int = NONE  # for its arrow


class Cells(NamedTuple):
    """Flags by state."""

    seen: Flags
    wrongly_open: Flags  # the model walks into it, and the world no longer does
    wrongly_blocked: Flags


def aimed_at(world: World) -> Ints:
    """The cell next to each pair's state, in its action's direction. At an edge it is that state."""
    assert world.grid
    down, right = np.array([MOVES.get(action, (0, 0)) for action in world.actions])[world.pair_action].T
    row, column = np.divmod(world.pair_state, world.grid.width)
    return np.asarray(np.ravel_multi_index((row + down, column + right), (world.grid.height, world.grid.width), "clip"))


def believed_cells(world: World, beliefs: Beliefs, stale: Flags) -> Cells:
    def flags(states: Ints) -> Flags:
        return np.bincount(states, minlength=len(world.states)) > 0

    target, stays = aimed_at(world), beliefs.next_state == world.pair_state
    entered = flags(world.pair_state[beliefs.known]) | flags(beliefs.next_state[beliefs.known])
    met = flags(target[beliefs.known]) & ~world.reachable  # walls and cliffs
    blocked = flags(target[stale & stays & (target != world.pair_state)])
    opened = flags(beliefs.next_state[stale & ~stays & ~beliefs.terminated]) & ~world.reachable
    return Cells(entered | met | blocked, opened, blocked & world.reachable)


def draw_model_map(canvas: Canvas, shown: TableView, cells: Cells, marks: Mapping[int, Mark]) -> None:
    """`marks` are by state."""
    grid, palette = state_grids(shown.world)[0], canvas.palette
    size = map_cell_size(grid, canvas.width - grid.margin, canvas.height)
    board = shown.board(canvas, grid, size, grid.margin, centred=True)
    board.label_columns()

    def draw_cell(cell: Cell) -> None:
        if cells.wrongly_blocked.item(cell.state):
            board.paint(cell, palette.board.wall.fill, "", palette.board.wall.ink)
        elif cells.wrongly_open.item(cell.state):
            board.paint(cell, " ", "", palette.board.floor(cell.row, cell.column))
        elif cells.seen.item(cell.state):
            paint_tile(board, cell, shown, None)
            label_tile(board, cell, shown)
        else:
            board.write(cell, UNTRIED, palette.faint)
        if mark := marks.get(cell.state):
            draw_mark(board, cell, shown.world, mark)
        shown.mark_cursor(board, cell)

    looks = [*terrain_looks(shown.world), *cells] if has_looks(shown.world) else None
    board.draw_cells(draw_cell, looks, {*marks, shown.cursor})


def draw_mark(board: Board, cell: Cell, world: World, mark: Mark) -> None:
    text = mark.symbol if mark.pair == NONE else mark.symbol + glyph_of(world.action_name(mark.pair))
    if mark.ink.back or mark.ink.reverse:
        board.paint(cell, " ", text, mark.ink)
    else:
        board.write(cell, text, mark.ink)
