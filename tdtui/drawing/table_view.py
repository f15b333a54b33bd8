"""A table of values as it is to be shown, with whatever is being pointed at."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tdtui.drawing.boards import Board, Cell, StateGrid, Viewport
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.looks import Looks, has_looks, marked_actions, terrain_looks
from tdtui.drawing.palette import Ink, Palette, Shade
from tdtui.drawing.scale import Scale
from tdtui.solvers import bellman
from tdtui.worlds.world import NONE, Flags, Floats, Ints, World

ARROWS = {
    "up": "↑", "right": "→", "down": "↓", "left": "←",
    "up-right": "↗", "down-right": "↘", "down-left": "↙", "up-left": "↖",
}  # fmt: skip
# One glyph whose arms point to every tied direction.
TIES = dict(zip(["↑→", "→↓", "↓←", "↑←", "↑↓", "→←", "↑→↓", "→↓←", "↑↓←", "↑→←", "↑→↓←"], "└┌┐┘↕↔├┬┤┴+", strict=True))
UNTRIED, BEYOND = "·", "!"


def glyph_of(action: str) -> str:
    return "◇" if action == "exit" else ARROWS.get(action, action[:1].upper())


def drawn_text(canvas: Canvas) -> str:
    rows = canvas.chars[canvas.top : canvas.top + canvas.height]
    return " ".join("".join(row[canvas.left : canvas.left + canvas.width]) for row in rows)


def tie_key(canvas: Canvas) -> str:
    """What one of the marks of a tie that are on a map means; nothing if it has none."""
    if canvas.palette.ascii_only:
        return ""
    text = drawn_text(canvas)
    drawn = (f"{glyph} is a tie of {arrows}" for arrows, glyph in TIES.items() if glyph != "+" and glyph in text)
    return next(drawn, "+ all tie" if re.search(r"\+(?![\d.])", text) else "")


class Part(NamedTuple):
    """One of the tables of a method that keeps several, such as Double Q."""

    title: str
    table: Floats
    lit: Mapping[int, Ink]


@dataclass
class TableView:
    world: World
    table: Floats
    by_pair: bool  # Q, not V
    scale: Scale
    tried: Flags | None = None  # by entry; None when every entry has a value
    greedy: Flags | None = None  # by pair; by default, the best of `table` if that is Q
    truth: Floats | None = None
    agent: int = NONE
    cursor: int = NONE
    lit: Mapping[int, Ink] = field(default_factory=dict)  # entries that the working refers to
    differs: Flags | None = None  # states where the other learner's greedy action is another
    viewport: Viewport = field(default_factory=Viewport)
    on_pick: Callable[[int], object] | None = None
    parts: Sequence[Part] = ()
    state_values: Floats | None = None  # where they are not the largest of each state's Q
    lit_values: Mapping[int, tuple[str, float]] = field(default_factory=dict)  # by state: a lit pair's action and Q

    def __post_init__(self) -> None:
        self._levels: dict[Palette, Ints] = {}
        if self.greedy is None and self.by_pair:
            self.greedy = bellman.shown_greedy(self.world, self.table)

    @property
    def focus(self) -> int:
        if self.cursor != NONE:
            return self.cursor
        in_view = self.agent != NONE and (self.world.picture != "list" or self.world.reachable.item(self.agent))
        return self.agent if in_view else int(self.world.start.argmax())

    def state_of(self, entry: int) -> int:
        return self.world.pair_state.item(entry) if self.by_pair else entry

    def is_greedy(self, pair: int) -> bool:
        return self.greedy is not None and self.greedy.item(pair)

    @cached_property
    def by_state(self) -> TableView:
        """Q reduced to each state's largest; or, of signed errors, the one furthest from zero."""
        if not self.by_pair:
            return self
        world = self.world
        best = bellman.state_maxima(world, self.table) if self.state_values is None else self.state_values
        if self.scale.ramp == "signed":
            least = -bellman.state_maxima(world, -self.table)
            best = np.where(best > -least, best, least)
        tried = None if self.tried is None else bellman.state_sums(world, self.tried) > 0
        lit = {int(world.pair_state[pair]): ink for pair, ink in self.lit.items()}
        lit_values = {
            world.pair_state.item(pair): (world.action_name(pair), self.table.item(pair))
            for pair in sorted(self.lit, key=self.table.item)
            if self.lit[pair] == lit[world.pair_state.item(pair)]
        }
        return replace(
            self, table=best, by_pair=False, tried=tried, truth=None, lit=lit, parts=(), lit_values=lit_values
        )

    def has_value(self, entry: int) -> bool:
        return self.tried is None or self.tried.item(entry)

    def shade(self, palette: Palette, entry: int) -> tuple[Shade, str]:
        """An entry's shade, and the mark to put on it where the shade does not tell the whole story."""
        if not self.has_value(entry):
            # Among blackjack's cells a blank one would pass for the ramp's end: the top on white, the foot on black.
            is_grey = palette.rich and self.world.picture == "blackjack"
            return Shade(" ", Ink("color(16)", "color(244)") if is_grey else palette.faint), UNTRIED
        return self.scale.shade_at(palette, self.levels(palette).item(entry)), BEYOND if self.beyond.item(entry) else ""

    def levels(self, palette: Palette) -> Ints:
        if palette not in self._levels:
            self._levels[palette] = self.scale.levels(palette, self.table)
        return self._levels[palette]

    @cached_property
    def beyond(self) -> Flags:
        return self.scale.beyond(self.table)

    def policy_looks(self) -> Looks | None:
        """All that decides a cell's terrain and its arrows."""
        if not has_looks(self.world):
            return None
        flags = [by_state for by_state in (self.by_state.tried, self.differs) if by_state is not None]
        return [*terrain_looks(self.world), marked_actions(self.world, self.greedy), *flags]

    def arrows(self, state: int, room: int, ascii_only: bool = False) -> str:
        """Every greedy action of a state: arrows on a map, initials elsewhere."""
        names = [self.world.action_name(pair) for pair in self.world.pairs(state) if self.is_greedy(pair)]
        glyphs = "".join(map(glyph_of, names))
        # Arrows side by side need a gap from the next cell's. In ASCII every glyph of TIES is a +.
        if len(glyphs) <= max(1, room if ascii_only else room - 2) and len(glyphs) < 4:
            return glyphs
        return TIES.get(glyphs, "*")

    def board(
        self, canvas: Canvas, grid: StateGrid, size: tuple[int, int], margin: int, centred: bool = False
    ) -> Board:
        """One row at the top is left for a heading. `centred` asks for each cell's symbol to be in its very middle."""
        width, height = size
        row, column = grid.places.get(self.focus, (NONE, NONE))
        rows = self.viewport.window("rows", grid.rows, max(0, canvas.height - 1) // height, row)
        columns = self.viewport.window("columns", grid.columns, max(0, canvas.width - margin) // width, column)
        half_rows = centred and height % 2 == 0 and canvas.palette.smooth
        used = canvas.centre(margin + width * len(columns), 1 + height * len(rows) + half_rows)
        board = Board(used, grid, width, height, rows, columns, margin, half_rows)
        board.label_rows()
        if pick := self.on_pick:
            board.canvas.on_click(lambda x, y: pick(board.state_at(x, y)))
        return board

    def pick_on_click(self, canvas: Canvas, state: int) -> None:
        if pick := self.on_pick:
            canvas.on_click(lambda x, y: pick(state))

    def terrain(self, board: Board, cell: Cell) -> bool:
        """Paint a cell that has no value, and say whether this was one."""
        if cell.state != NONE and self.world.reachable.item(cell.state):
            return False
        palette = board.canvas.palette
        kind = self.world.grid.tile(cell.row, cell.column).kind if self.world.grid else "floor"
        fill, text, ink = {
            "wall": (palette.board.wall.fill, "", palette.board.wall.ink),
            "cliff": ("≈", "", palette.faint),
            "hole": (" ", "H" if board.width < 6 else "hole", palette.faint),
            "goal": (" ", "G" if board.width < 6 else "goal", palette.muted),
        }.get(kind, (" ", "", palette.faint))
        board.paint(cell, fill, text, ink)
        return True

    def mark_cursor(self, board: Board, cell: Cell) -> None:
        if cell.state == self.cursor != NONE:
            y, ink = board.middle(cell)[1], board.canvas.palette.cursor
            if board.width < 3:
                ((chars, _),) = board.canvas.patch(cell.x, y, board.width, 1)
                under = "".join(chars)
                board.canvas.put(cell.x, y, under if under.strip(" ░▒▓█") else "□".ljust(board.width), ink)
            else:
                board.canvas.put(cell.x, y, "[", ink)
                board.canvas.put(cell.x + board.width - 1, y, "]", ink)
