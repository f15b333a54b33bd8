"""The inside of a chart: bands, points, lines and their markers."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tdtui.drawing.axes import Axis
from tdtui.drawing.blocks import QUADRANTS
from tdtui.drawing.braille import ACROSS, BRAILLE, DOWN, STROKES, dot_at, joined, patterns, quarters
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import Ink
from tdtui.drawing.series import Series
from tdtui.worlds.world import Flags, Floats, Ints

OFF_SCALE = "off scale"
MARKER_GAP = 12  # cells between one line's markers
# For each set of quarters, how many more of them are in the upper half of the cell than in the lower.
HEIGHTS = [(code & 3).bit_count() - (code >> 2).bit_count() for code in range(16)]


class Plot:
    def __init__(self, canvas: Canvas, x_axis: Axis, y_axis: Axis) -> None:
        self.canvas, self.x_axis, self.y_axis = canvas, x_axis, y_axis
        self.lines = np.zeros((canvas.height, canvas.width), dtype=np.uint8)  # the dots that lines have set
        self.solid = np.zeros_like(self.lines)  # the quarters that solid lines have filled
        self.split = np.zeros(self.lines.shape, dtype=bool)  # the cells that two of those share
        self.banded = np.zeros(self.lines.shape, dtype=bool)
        self.marked: set[tuple[int, int]] = set()
        self.references: list[float] = []  # the heights of the dashed lines
        self.off_scale: dict[int, set[int]] = {}  # for the top and bottom rows, the columns that have arrows

    def row_of(self, value: float) -> int:
        return int(dot_at(1 - self.y_axis.place(value), self.canvas.height))

    def _shown(self, x: Floats, y: Floats) -> tuple[Ints, Floats, Flags]:
        """Each drawable point's column of dots, its depth from 0 to 1, and whether it joins the next."""
        across = self.x_axis.place(x)
        kept = np.flatnonzero((across > -1e-9) & (across < 1 + 1e-9) & ~np.isnan(y))
        return dot_at(across[kept], self.canvas.width * ACROSS), 1 - self.y_axis.place(y[kept]), np.diff(kept) == 1

    def _paint(self, cells: Flags, glyphs: Sequence[str], codes: NDArray[np.uint8], ink: Ink) -> None:
        """Straight into the rows: the live screen draws hundreds of these in every frame."""
        canvas = self.canvas
        rows, columns = np.nonzero(cells)
        places = zip((rows + canvas.top).tolist(), (columns + canvas.left).tolist(), codes[cells].tolist(), strict=True)
        for row, column, code in places:
            canvas.chars[row][column], canvas.inks[row][column] = glyphs[code], ink

    def band(self, x: Floats, low: Floats, high: Floats, ink: Ink) -> None:
        """Shade the cells whose middles lie inside it, except where it is too thin to show as more than specks."""
        palette, width, height = self.canvas.palette, self.canvas.width, self.canvas.height
        if not len(x):
            return
        middles, across = (np.arange(width) + 0.5) / width, self.x_axis.place(x)
        bottom, top = (np.interp(middles, across, self.y_axis.place(edge), np.nan, np.nan) for edge in (low, high))
        heights = 1 - (np.arange(height)[:, None] + 0.5) / height
        inside = (heights >= bottom) & (heights <= top) & ((top - bottom) * height >= 1)
        blank = np.zeros_like(self.lines)
        # A pattern lets the terminal's own background through, so it is pale on a light theme and dim on a dark one.
        glyph = "," if palette.ascii_only else "░"
        self._paint(inside, glyph, blank, ink._replace(dim=not palette.rich, bold=False))
        self._paint(inside & self.banded, glyph, blank, palette.muted)
        self.banded |= inside

    def dashes(self, height: float, start: float) -> None:
        palette, cells = self.canvas.palette, np.zeros(self.lines.shape, dtype=bool)
        if self.row_of(height) not in map(self.row_of, self.references):  # a row can stand for only one
            self.references.append(height)
        first = int(dot_at(self.x_axis.place(start), self.canvas.width))
        cells[self.row_of(height), first :: 2 if palette.ascii_only else 1] = True
        self._paint(cells, "-" if palette.ascii_only else "╌", np.zeros_like(self.lines), palette.muted)

    def curve(self, series: Series, ink: Ink, solid: bool = False, turn: tuple[int, int] = (1, 2)) -> None:
        """In braille dots; or `solid`, in blocks, which are coarser and can be seen from further away.

        Dotted lines that run together take turns: `turn` is this one's number, and how many there are.
        """
        canvas, dots_down = self.canvas, self.canvas.height * DOWN
        x, depth, linked = self._shown(series.x, series.y)
        if not len(x):
            return
        beyond = np.abs(depth - 0.5) > 0.5 + 1e-9
        y = np.where(beyond, np.floor(depth * dots_down).astype(int), dot_at(depth, dots_down))
        y = self._on_true_sides(y, depth)
        across, down = (x, y) if series.dots else joined(x, y, linked)
        inside = (down >= 0) & (down < dots_down)
        cells = patterns(across[inside], down[inside], canvas.width, canvas.height)
        shown = cells > 0
        if not series.dots:
            columns = np.arange(canvas.width)
            its_turn = columns % 3 == 0 if series.thin else columns // 2 % turn[1] == turn[0]
            shown &= (self.lines == 0) | its_turn
            self.lines |= cells
        if canvas.palette.ascii_only:
            self._paint(shown, "." * 256 if series.dots else STROKES, cells, ink)
        elif solid:
            self._fill(quarters(across[inside], down[inside], canvas.width, canvas.height), ink, turn)
        else:
            self._paint(shown, BRAILLE, cells if series.thin else cells | self.lines, ink)
        for row, arrow, past in ((0, "↑", depth < 0.5), (canvas.height - 1, "↓", depth > 0.5)):
            for column in np.flatnonzero(np.bincount(x[beyond & past] // ACROSS)).tolist():
                self.canvas.put(column, row, arrow, ink)
                if not series.dots:
                    self.off_scale.setdefault(row, set()).add(column)

    def _on_true_sides(self, y: Ints, depth: Floats) -> Ints:
        """Dashes are drawn mid-row, whatever their height within it. Each point must still be on its own side."""
        for height in self.references:
            past = depth - (1 - self.y_axis.place(height))
            below = np.where(np.abs(past) < 1e-9, past.sum() >= 0, past > 0)  # one on the line goes with the rest
            middle = self.row_of(height) * DOWN + DOWN // 2
            y = np.where(below, np.maximum(y, middle), np.minimum(y, middle - 1))
        return y

    def name_off_scale(self) -> None:
        """Next to a stretch of arrows that is long enough to puzzle."""
        for row, columns in self.off_scale.items():
            if len(columns) >= len(OFF_SCALE):
                places = [(left, row - 1 if row else 1) for left in sorted(columns)]
                self._write_clear(places, OFF_SCALE, self.canvas.palette.muted)

    def _fill(self, cells: NDArray[np.uint8], ink: Ink, turn: tuple[int, int]) -> None:
        """A cell that two solid lines share is split between them, with the higher on top. A third takes turns.

        So do two on one side of a dashed line, since one half of their cell is on the other side.
        """
        canvas, shared = self.canvas, (cells > 0) & (self.solid > 0)
        dashed = set(map(self.row_of, self.references))
        for row, column in np.argwhere(shared).tolist():
            other = canvas.inks[canvas.top + row][canvas.left + column].fore
            higher = HEIGHTS[cells[row, column]] > HEIGHTS[self.solid[row, column]]
            its_turn, both = column // 2 % turn[1] == turn[0], cells[row, column] | self.solid[row, column]
            if row in dashed and not (both & 3 and both >> 2):
                canvas.put(column, row, QUADRANTS[both], ink if its_turn else Ink(other))
            elif its_turn or not self.split[row, column]:
                canvas.put(column, row, "▀", Ink(ink.fore, other) if higher else Ink(other, ink.fore))
        self._paint((cells > 0) & ~shared, QUADRANTS, cells, ink)
        self.solid |= cells
        self.split |= shared

    def mark(self, label: str, x: float) -> None:
        """A dotted upright behind the curves, named at the top or the foot, whichever hides none of them."""
        canvas, ink = self.canvas, self.canvas.palette.violet
        column = int(dot_at(self.x_axis.place(x), canvas.width))
        for row in np.flatnonzero(self.lines[:, column] == 0).tolist():
            if (column, row) not in self.marked:
                self.canvas.put(column, row, "┊", ink)
        size = canvas.measure(label)
        rows = (canvas.height - 1, 0, *range(canvas.height - 2, 0, -1))
        self._write_clear([(left, row) for row in rows for left in (column + 1, column - size)], label, ink.strong)

    def _write_clear(self, places: Iterable[tuple[int, int]], text: str, ink: Ink) -> bool:
        """Write at the first place where that hides no curve and no other words. False if there is none."""
        size = self.canvas.measure(text)
        for left, row in places:
            if 0 <= left <= self.canvas.width - size and 0 <= row < self.canvas.height:
                cells = {(x, row) for x in range(left, left + size)}
                if not self.lines[row, left : left + size].any() and not cells & self.marked:
                    self.canvas.write(left, row, text, ink)
                    self.marked |= cells
                    return True
        return False

    def markers(self, series: Series, marker: str, ink: Ink, offset: float) -> None:
        """On some of its own points. Each line has another `offset`, from 0 to 1, so that they take turns."""
        x, depth, _ = self._shown(series.x, series.y)
        inside = np.abs(depth - 0.5) <= 0.5 + 1e-9
        columns, rows = x[inside] // ACROSS, dot_at(depth[inside], self.canvas.height)
        if not len(columns):
            return
        gap = max(MARKER_GAP, self.canvas.width // 6)
        wanted = np.arange(columns.min() + offset * min(gap, int(np.ptp(columns))), columns.max() + 1, gap)
        few = len(columns) * 6 <= self.canvas.width
        for point in range(len(columns)) if few else np.searchsorted(columns, wanted).clip(0, len(columns) - 1):
            cell = int(columns[point]), int(rows[point])
            if few and cell in self.marked:  # another line's point is just there
                cell = cell[0] + 1, cell[1]
            if cell not in self.marked:
                self.marked.add(cell)
                self.canvas.put(*cell, marker, ink)

    def name_reference(self, label: str, row: int, rows: range) -> None:
        """As far right as is clear: on the dashed line, next to it, or further off with an arrow toward it.

        It stays within `rows`, so that it cannot be taken for another line's name.
        """
        for near in sorted(rows, key=lambda near: abs(near - row)) if label else ():
            text = f" {label} " if abs(near - row) < 2 else f"{'↑' if near > row else '↓'} {label}"
            lefts = range(self.canvas.width - self.canvas.measure(text), -1, -2)
            if self._write_clear(((left, near) for left in lefts), text, self.canvas.palette.muted):
                return
