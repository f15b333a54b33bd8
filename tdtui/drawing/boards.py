"""Where each state is drawn. A map is one grid, blackjack is two, a chain is a row and the rest a column."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from tdtui.drawing.canvas import Canvas, Patch
from tdtui.drawing.looks import Looks
from tdtui.drawing.palette import Ink
from tdtui.worlds.grid import cell_names, column_name
from tdtui.worlds.world import NONE, World

DEALER = ("A", *map(str, range(2, 11)))


@dataclass(frozen=True, eq=False)
class StateGrid:
    title: str
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    states: list[list[int]]  # NONE where there is no state
    places: dict[int, tuple[int, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.places.update({state: (y, x) for y, row in enumerate(self.states) for x, state in enumerate(row)})
        self.places.pop(NONE, None)

    @property
    def rows(self) -> int:
        return len(self.row_names)

    @property
    def columns(self) -> int:
        return len(self.column_names)

    @property
    def margin(self) -> int:
        """The room that the row names take."""
        widest = max(map(len, self.row_names))
        return widest + 1 if widest else 0


@lru_cache(maxsize=4)
def map_grid(states: tuple[str, ...], height: int, width: int) -> StateGrid:
    """Edits to a map leave this as it is."""
    index = {name: state for state, name in enumerate(states)}
    cells = [index.get(name, NONE) for name in cell_names(height, width)]
    rows = [cells[first : first + width] for first in range(0, len(cells), width)]
    return StateGrid("", tuple(str(row + 1) for row in range(height)), tuple(map(column_name, range(width))), rows)


@lru_cache(maxsize=4)
def state_grids(world: World) -> tuple[StateGrid, ...]:
    def numbered(names: list[list[str]]) -> list[list[int]]:
        return [[world.index.get(name, NONE) for name in row] for row in names]

    if world.grid:
        return (map_grid(world.states, world.grid.height, world.grid.width),)
    if world.picture == "blackjack":
        totals = tuple(map(str, range(21, 11, -1)))

        def table(title: str, first: str, kind: str) -> StateGrid:
            hands = [first, *(kind + total for total in totals)]
            states = numbered([[f"{hand}v{card}" for card in DEALER] for hand in hands])
            return StateGrid(title, ("BJ", *totals), DEALER, states)

        return table("usable ace", "natural", "s"), table("no usable ace", "", "h")
    if world.picture == "chain":
        return (StateGrid("", ("",), world.states, [list(range(len(world.states)))]),)
    states = [state for state, reached in enumerate(world.reachable.tolist()) if reached]
    return (StateGrid("", tuple(world.states[state] for state in states), ("",), [[state] for state in states]),)


def neighbour(world: World, state: int, down: int, right: int) -> int:
    """The next state in a direction, from one grid to the next too; the same one at an edge."""
    grids = state_grids(world)
    wide = [[cell for grid in grids for cell in grid.states[row]] for row in range(grids[0].rows)]
    if len(wide) == 1 or len(wide[0]) == 1:  # along a row or a column, either pair of arrows will do
        down, right = (0, down + right) if len(wide) == 1 else (down + right, 0)
    found = [(y, row.index(state)) for y, row in enumerate(wide) if state in row]
    if not found:
        return int(world.reachable.argmax())
    y, x = found[0]
    while 0 <= (y := y + down) < len(wide) and 0 <= (x := x + right) < len(wide[0]):
        if wide[y][x] != NONE:
            return wide[y][x]
    return state


@dataclass
class Viewport:
    """Remembers how far each picture has scrolled, so that it moves only when its focus nears an edge."""

    firsts: dict[tuple[str, int, int], int] = field(default_factory=dict)

    def window(self, axis: str, total: int, room: int, focus: int) -> range:
        if total <= room:
            return range(total)
        first, edge = self.firsts.get((axis, total, room), 0), int(room > 4)
        if focus != NONE and not first + edge <= focus < first + room - edge:
            margin = room // 2 if axis in ("rows", "columns") else edge  # a map jumps, so as to scroll less often
            first = focus - margin if focus < first + edge else focus + margin + 1 - room
            first = self.firsts[axis, total, room] = max(0, min(total - room, first))
        return range(first, first + room)


class Cell(NamedTuple):
    state: int
    row: int
    column: int
    x: int
    y: int


@dataclass
class Board:
    """The part of a grid that fits on a canvas, with its cells sized and centred."""

    canvas: Canvas
    grid: StateGrid
    width: int  # of one cell
    height: int
    rows: range
    columns: range
    margin: int
    half_rows: bool = False  # cells begin and end mid-row, so that one of even height has a row in its middle

    def cells(self) -> list[Cell]:
        return [self.cell_at(row, column) for row in self.rows for column in self.columns]

    def cell_at(self, row: int, column: int) -> Cell:
        x, y = self.margin + (column - self.columns.start) * self.width, 1 + (row - self.rows.start) * self.height
        return Cell(self.grid.states[row][column], row, column, x, y)

    def draw_cells(self, draw: Callable[[Cell], object], looks: Looks | None, special: Collection[int]) -> None:
        """Call `draw` on each cell, or copy one that has the same `looks`. The `special` states are always drawn."""
        if looks is None or self.half_rows:  # such cells share a row with their neighbours
            for cell in self.cells():
                draw(cell)
            return
        drawn: dict[tuple[Any, ...], Patch] = {}
        for y, row in enumerate(self.rows):
            states = self.grid.states[row][self.columns.start : self.columns.stop]
            in_view = slice(states[0], states[-1] + 1) if states else slice(0)
            for x, look in enumerate(zip(*[by_state[in_view].tolist() for by_state in looks], strict=True)):
                left, top = self.margin + x * self.width, 1 + y * self.height
                if states[x] in special:
                    draw(self.cell_at(row, self.columns[x]))
                elif look in drawn:
                    self.canvas.paste(left, top, drawn[look])
                else:
                    draw(self.cell_at(row, self.columns[x]))
                    drawn[look] = self.canvas.patch(left, top, self.width, self.height)

    def middle(self, cell: Cell) -> tuple[int, int]:
        return cell.x + (self.width - 1) // 2, cell.y + (self.height - 1) // 2 + self.half_rows

    def centre_of(self, state: int) -> tuple[int, int] | None:
        """None if the state is out of view."""
        row, column = self.grid.places[state]
        if row not in self.rows or column not in self.columns:
            return None
        return self.middle(self.cell_at(row, column))

    def inside(self, cell: Cell) -> Canvas:
        """The whole rows of a cell."""
        return self.canvas.part(cell.x, cell.y + self.half_rows, self.width, self.height - self.half_rows)

    def state_at(self, x: int, y: int) -> int:
        if x < self.margin or not 1 <= y <= self.height * len(self.rows):
            return NONE
        return self.grid.states[self.rows[(y - 1) // self.height]][self.columns[(x - self.margin) // self.width]]

    def label_rows(self) -> None:
        if self.margin:
            for index, row in enumerate(self.rows):
                y = 1 + index * self.height + (self.height - 1) // 2 + self.half_rows
                self.canvas.write(0, y, self.grid.row_names[row].rjust(self.margin - 1), self.canvas.palette.faint)

    def label_columns(self) -> None:
        free = 0
        for index, column in enumerate(self.columns):
            name = self.grid.column_names[column]
            if name == "10" and self.grid.title and self.width < 3:
                name = "T"  # as card players write it
            x = self.margin + index * self.width + max(0, self.width - len(name)) // 2
            if x >= free and x + len(name) <= self.canvas.width:
                free = self.canvas.write(x, 0, name, self.canvas.palette.faint) + (self.grid.columns > 26)

    def paint(self, cell: Cell, fill: str, text: str, ink: Ink) -> None:
        """Fill a cell, with a symbol or a number in its middle."""
        blank, before = fill * self.width, (self.width - len(text)) // 2
        marked = (blank[:before] + text + blank if before > 0 else text + blank)[: self.width]
        if self.height > 1:  # an underline marks the symbol, not every row of the cell
            self.inside(cell).fill(fill, ink._replace(underline=False))
        if self.half_rows and ink.back:
            self.canvas.paint_half(cell.x, cell.y, self.width, ink.back, lower=True)
            self.canvas.paint_half(cell.x, cell.y + self.height, self.width, ink.back, lower=False)
        self.canvas.put(cell.x, cell.y + (self.height - 1) // 2 + self.half_rows, marked, ink)

    def write(self, cell: Cell, text: str, ink: Ink, down: int = 0) -> None:
        """Text in the middle of a cell that is already painted, or some rows below that."""
        text = text[: self.width]
        self.canvas.overlay(cell.x + (self.width - len(text)) // 2, self.middle(cell)[1] + down, text, ink)

    def mark_corner(self, cell: Cell) -> None:
        """Where there are no backgrounds to tell large cells apart."""
        if self.height > 2 and not self.canvas.palette.rich:
            corner = "`" if self.canvas.palette.ascii_only else "╭"  # a + or a ┌ would read as a tie
            self.canvas.put(cell.x, cell.y, corner, self.canvas.palette.faint)


def cell_size(grid: StateGrid, width: int, height: int, narrowest: int = 1) -> tuple[int, int]:
    """The largest cells with which the grid fits, kept from growing much taller than wide or the reverse."""
    across = max(narrowest, width // grid.columns)
    down = max(1, min((height - 1) // grid.rows, (across + 1) // 2))
    return min(across, 4 * down + 4), down
