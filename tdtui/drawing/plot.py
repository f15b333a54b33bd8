"""The inside of a chart: bands, points, lines and their markers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tdtui.drawing.axes import Axis
from tdtui.drawing.braille import ACROSS, BRAILLE, DOWN, STROKES, dot_at, joined, patterns
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import Ink
from tdtui.drawing.series import Series
from tdtui.worlds.world import Flags, Floats, Ints

MARKER_GAP = 12  # cells between one line's markers


class Plot:
    def __init__(self, canvas: Canvas, x_axis: Axis, y_axis: Axis) -> None:
        self.canvas, self.x_axis, self.y_axis = canvas, x_axis, y_axis
        self.lines = np.zeros((canvas.height, canvas.width), dtype=np.uint8)  # the dots that lines have set
        self.marked: set[tuple[int, int]] = set()
        self.backs: set[str | None] = set()  # the colours of the bands drawn so far

    def row_of(self, value: float) -> int:
        return int(dot_at(1 - self.y_axis.place(value), self.canvas.height))

    def _shown(self, x: Floats, y: Floats) -> tuple[Ints, Floats, Flags]:
        """Each drawable point's column of dots, its depth from 0 to 1, and whether it joins the next."""
        across = self.x_axis.place(x)
        kept = np.flatnonzero((across > -1e-9) & (across < 1 + 1e-9) & ~np.isnan(y))
        return dot_at(across[kept], self.canvas.width * ACROSS), 1 - self.y_axis.place(y[kept]), np.diff(kept) == 1

    def _paint(self, cells: Flags, glyphs: Sequence[str], codes: NDArray[np.uint8], ink: Ink) -> None:
        """Straight into the rows, keeping any band behind: the live screen draws hundreds of these in every frame."""
        canvas, inks = self.canvas, {back: ink._replace(back=back) for back in self.backs}
        rows, columns = np.nonzero(cells)
        places = zip((rows + canvas.top).tolist(), (columns + canvas.left).tolist(), codes[cells].tolist(), strict=True)
        for row, column, code in places:
            canvas.chars[row][column] = glyphs[code]
            canvas.inks[row][column] = ink if ink.back else inks.get(canvas.inks[row][column].back, ink)

    def _put(self, column: int, row: int, glyph: str, ink: Ink) -> None:
        canvas = self.canvas
        canvas.put(column, row, glyph, ink._replace(back=canvas.inks[canvas.top + row][canvas.left + column].back))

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
        if palette.rich:
            back = palette.behind(ink)
            self.backs.add(back)
            self._paint(inside, " ", blank, Ink(back=back))
        else:
            self._paint(inside, "," if palette.ascii_only else "░", blank, ink._replace(dim=True, bold=False))

    def dashes(self, row: int) -> None:
        palette, cells = self.canvas.palette, np.zeros(self.lines.shape, dtype=bool)
        cells[row, :: 2 if palette.ascii_only else 1] = True
        self._paint(cells, "-" if palette.ascii_only else "╌", np.zeros_like(self.lines), palette.muted)

    def curve(self, series: Series, ink: Ink) -> None:
        canvas, dots_down = self.canvas, self.canvas.height * DOWN
        x, depth, linked = self._shown(series.x, series.y)
        if not len(x):
            return
        beyond = np.abs(depth - 0.5) > 0.5 + 1e-9
        y = np.where(beyond, np.floor(depth * dots_down).astype(int), dot_at(depth, dots_down))
        across, down = (x, y) if series.dots else joined(x, y, linked)
        inside = (down >= 0) & (down < dots_down)
        cells = patterns(across[inside], down[inside], canvas.width, canvas.height)
        if not series.dots:
            self.lines |= cells
        if canvas.palette.ascii_only:
            self._paint(cells > 0, "." * 256 if series.dots else STROKES, cells, ink)
        else:
            self._paint(cells > 0, BRAILLE, cells | self.lines, ink)
        for row, arrow, past in ((0, "↑", depth < 0.5), (canvas.height - 1, "↓", depth > 0.5)):
            for column in np.flatnonzero(np.bincount(x[beyond & past] // ACROSS)).tolist():
                self._put(column, row, arrow, ink)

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
            if (cell := (int(columns[point]), int(rows[point]))) not in self.marked:
                self.marked.add(cell)
                self._put(*cell, marker, ink)

    def name_reference(self, label: str, row: int) -> None:
        """Write on the dashed line, where that hides least of the curves; the right end if there is a choice."""
        text = f" {label} "
        size = self.canvas.measure(text)
        if not label or size > self.canvas.width:
            return
        hidden = np.convolve(self.lines[row].astype(int) > 0, np.ones(size), "valid")
        hidden += np.convolve([(x, row) in self.marked for x in range(self.canvas.width)], np.ones(size) * 9, "valid")
        left = len(hidden) - 1 - int(hidden[::-1].argmin())
        self.canvas.write(left, row, text, self.canvas.palette.muted)
        self.marked.update((x, row) for x in range(left, left + size))
