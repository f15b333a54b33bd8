"""Q on a map with room to spare: each state is a cell in its best value's shade, with a number on each side."""

from dataclasses import replace

from tdtui.drawing.boards import Board
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import Ink, Palette
from tdtui.drawing.table_view import BEYOND, UNTRIED, TableView
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import NONE, World


def has_diagonals(world: World) -> bool:
    return bool(world.grid and world.grid.kings)


def smallest_compass(world: World) -> tuple[int, int]:
    """The least cell that holds every action's number, with a column to part it from the next."""
    return 16 if has_diagonals(world) else 12, 3


def draw_compasses(board: Board, shown: TableView) -> None:
    board.label_columns()
    # A column keeps the cells apart; so does a row where one can be spared, and an underline where not.
    width, height = board.width - 1 - (board.width > 16), board.height - (board.height > 3)
    padded = height % 2 == 0 and board.canvas.palette.smooth  # half a row above and below leaves a middle row
    height -= padded
    for cell in board.cells():
        box = board.canvas.part(cell.x, cell.y + padded, width, height)
        if cell.state != NONE and shown.world.reachable.item(cell.state):
            draw_compass(box, shown, cell.state, ruled=height == board.height)
            if padded and (colour := cell_ink(box.palette, shown, cell.state).back):
                board.canvas.put(cell.x, cell.y, "▄" * width, Ink(colour))
                board.canvas.put(cell.x, cell.y + height + 1, "▀" * width, Ink(colour))
        else:
            shown.terrain(replace(board, canvas=box, width=width, height=height), cell._replace(x=0, y=0))
        if cell.state == shown.cursor != NONE:
            for x, y, corner in ((0, 0, "┏"), (width - 1, 0, "┓"), (0, height - 1, "┗"), (width - 1, height - 1, "┛")):
                box.put(x, y, corner, box.palette.cursor)


def cell_ink(palette: Palette, shown: TableView, state: int) -> Ink:
    """One that was never tried has the floor's, so that a new table still shows its cells."""
    if palette.rich and shown.by_state.has_value(state):
        return shown.by_state.shade(palette, state)[0].ink
    return palette.board.floor(0, 0)


def draw_compass(box: Canvas, shown: TableView, state: int, ruled: bool) -> None:
    palette, world = box.palette, shown.world
    ink = cell_ink(palette, shown, state)
    quiet = palette.quiet(ink)
    box.fill(" ", ink)
    if ruled or not palette.rich:
        box.put(0, box.height - 1, " " * box.width, quiet._replace(underline=True))
    diagonal = has_diagonals(world)
    all_tie = all(map(shown.is_greedy, world.pairs(state)))
    digits = min(6, (box.width - 2) // 3 if diagonal else max(4, (box.width - 5) // 2))
    inset = 0 if diagonal else max(0, min(2, (box.width - 2 * digits - 3) // 2))
    for pair in world.pairs(state):
        down, right = MOVES.get(world.action_name(pair), (-1, 0))  # an exit has only the one action
        text = number_text(shown, pair, digits)
        best = shown.is_greedy(pair) and shown.has_value(pair)
        text_ink = ink.lit if best and not all_tie else quiet
        if pair in shown.lit:
            text_ink = shown.lit[pair].lit
        x = {-1: inset, 0: (box.width - len(text) + 1) // 2, 1: box.width - inset - len(text)}[right]
        y = {-1: (box.height - 3) // 3, 0: (box.height - 1) // 2, 1: box.height - 1 - (box.height - 2) // 3}[down]
        box.put(x, y, text, text_ink._replace(underline=y == box.height - 1 and (ruled or not palette.rich)))

    arrow = shown.arrows(state, 1) if shown.by_state.has_value(state) else " "
    x, y = box.width // 2, (box.height - 1) // 2
    if state == shown.agent:
        box.put(x - 1, y, f" {arrow} ", palette.agent)
    else:
        differs = shown.differs is not None and shown.differs.item(state)
        box.put(x, y, arrow, ink.strong._replace(underline=differs))


def number_text(shown: TableView, pair: int, digits: int) -> str:
    text = short(shown.table.item(pair), digits) if shown.has_value(pair) else UNTRIED
    return BEYOND if "#" in text else text
