"""A rectangle of character cells to draw on. Whatever is written stays text: it is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, get_character_cell_size
from rich.segment import Segment

from tdtui.drawing.ascii import ascii_glyph, ascii_text
from tdtui.drawing.palette import PLAIN, Ink, Palette, style_of
from tdtui.errors import printable

type Span = tuple[str, Ink]
type Line = Sequence[Span]
type Patch = list[tuple[list[str], list[Ink]]]  # a rectangle's rows
type Click = Callable[[int, int], object]  # given the place of the click within its area


class ClickArea(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    click: Click


def in_ink(ink: Ink, *wordings: str) -> list[Line]:
    return [[(wording, ink)] for wording in wordings]


@lru_cache(maxsize=4096)
def cells_of(text: str, ascii_only: bool) -> Sequence[str]:
    """What goes in each cell. Remembered, because most of a frame's words were in the last."""
    text = ascii_text(printable(text)) if ascii_only else printable(text)
    if text.isascii() or all(get_character_cell_size(char) == 1 for char in text):
        return text
    cells: list[str] = []
    for char in text:
        if size := cell_len(char):
            cells += [char, ""][:size]
        elif cells:
            cells[-1 if cells[-1] else -2] += char
    return tuple(cells)


def runs_of(chars: list[str], inks: list[Ink]) -> Iterator[Span]:
    first = 0
    for ink, cells in groupby(inks):
        last = first + len(list(cells))
        yield "".join(chars[first:last]), ink
        first = last


class Canvas:
    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.left, self.top, self.width, self.height, self.palette = 0, 0, width, height, palette
        self.chars = [[" "] * width for _ in range(height)]  # a wide character is followed by ""
        self.inks = [[PLAIN] * width for _ in range(height)]
        self.click_areas: list[ClickArea] = []

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> Canvas:
        """A window onto the same cells, with its own origin and edges. By default it reaches the far edges."""
        part = object.__new__(Canvas)
        part.left, part.top, part.palette = self.left + x, self.top + y, self.palette
        part.chars, part.inks, part.click_areas = self.chars, self.inks, self.click_areas
        part.width = max(0, min(self.width - x, self.width if width is None else width))
        part.height = max(0, min(self.height - y, self.height if height is None else height))
        return part

    def centre(self, width: int, height: int) -> Canvas:
        return self.part(max(0, self.width - width) // 2, max(0, self.height - height) // 2, width, height)

    def cells(self, text: str) -> Sequence[str]:
        return cells_of(text, self.palette.ascii_only)

    def measure(self, text: str | Line) -> int:
        ascii_only = self.palette.ascii_only
        if isinstance(text, str):
            return len(cells_of(text, ascii_only))
        return sum([len(cells_of(part, ascii_only)) for part, _ in text])

    def write(self, x: int, y: int, text: str | Line, ink: Ink = PLAIN) -> int:
        """Write text, ending it with … if it meets the edge. Returns the x after it."""
        for part, part_ink in [(text, ink)] if isinstance(text, str) else text:
            cells, room = self.cells(part), self.width - x
            if len(cells) > room >= 0:
                self._set(x, y, cells[:room], part_ink)
                self.put(self.width - 1, y, "…", part_ink)
                return self.width
            self._set(x, y, cells, part_ink)
            x += len(cells)
        return x

    def write_cells(self, x: int, y: int, line: Line) -> None:
        """The same for text that is known to fit. Most rows have one character a cell, and then go in at once."""
        text = "".join([part for part, _ in line])
        if cells_of(text, False) != text:
            self.write(x, y, line)
            return
        inks: list[Ink] = []
        for part, ink in line:
            inks += [ink] * len(part)
        self.put_cells(x, y, text, inks)

    def put_cells(self, x: int, y: int, chars: Sequence[str], inks: list[Ink]) -> None:
        """Cells as another canvas holds them. Any beyond the edges are left out."""
        if y < self.height and (count := min(len(chars), self.width - x)) > 0:
            self._set(x, y, chars[:count], PLAIN)
            self.inks[self.top + y][self.left + x : self.left + x + count] = inks[:count]

    def write_right(self, y: int, text: str | Line, ink: Ink = PLAIN, margin: int = 0) -> int:
        """Write against the right edge. Returns the x where the text begins."""
        x = max(0, self.width - margin - self.measure(text))
        self.write(x, y, text, ink)
        return x

    def write_centred(self, y: int, text: str | Line, ink: Ink = PLAIN) -> None:
        self.write(max(0, self.width - self.measure(text)) // 2, y, text, ink)

    def write_rows(self, rows: Iterable[Line], x: int = 0) -> None:
        for y, row in enumerate(rows):
            self.write(x, y, row)

    def first_fitting(self, choices: Iterable[str | Line], room: int | None = None) -> str | Line:
        """The first wording that fits, or nothing."""
        room = self.width if room is None else room
        return next((choice for choice in choices if self.measure(choice) <= room), "")

    def put(self, x: int, y: int, glyphs: str, ink: Ink = PLAIN) -> None:
        """Draw symbols that take one cell each, in ASCII too."""
        if 0 <= x < self.width:
            glyphs = glyphs[: self.width - x]
            self._set(x, y, [ascii_glyph(char) for char in glyphs] if self.palette.ascii_only else glyphs, ink)

    def overlay(self, x: int, y: int, glyphs: str, ink: Ink) -> None:
        """The same, keeping the background that is there."""
        if 0 <= x < self.width and 0 <= y < self.height:
            under = self.inks[self.top + y][self.left + x]
            self.put(x, y, glyphs, ink._replace(back=under.back, reverse=under.reverse and not under.back))

    def paint_half(self, x: int, y: int, width: int, colour: str, lower: bool) -> None:
        """Colour the upper or the lower half of some cells. The first one's other half gives its colour to all."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        glyph, ink = self.chars[self.top + y][self.left + x], self.inks[self.top + y][self.left + x]
        top = colour if not lower else ink.fore if glyph == "▀" else ink.back
        bottom = colour if lower else ink.fore if glyph == "▄" else ink.back
        if top == bottom:
            self.put(x, y, " " * width, Ink(back=top))
        elif top is None:
            self.put(x, y, "▄" * width, Ink(bottom))
        else:
            self.put(x, y, "▀" * width, Ink(top, bottom))

    def fill(self, glyph: str = " ", ink: Ink = PLAIN) -> None:
        row = (ascii_glyph(glyph) if self.palette.ascii_only else glyph) * self.width
        for y in range(self.height):
            self._set(0, y, row, ink)

    def patch(self, x: int, y: int, width: int, height: int) -> Patch:
        """A copy of some cells, which must be on the canvas and hold no wide character."""
        columns, rows = slice(self.left + x, self.left + x + width), range(self.top + y, self.top + y + height)
        return [(self.chars[row][columns], self.inks[row][columns]) for row in rows]

    def paste(self, x: int, y: int, patch: Patch) -> None:
        first, row = self.left + x, self.top + y
        for chars, inks in patch:
            last = first + len(chars)
            self.chars[row][first:last], self.inks[row][first:last] = chars, inks
            row += 1

    def _set(self, x: int, y: int, cells: Sequence[str], ink: Ink) -> None:
        if not (cells and 0 <= y < self.height and 0 <= x < self.width):
            return
        chars, first, last = self.chars[self.top + y], self.left + x, self.left + x + len(cells)
        # Half of a wide character cannot be left behind.
        if not chars[first]:
            chars[first - 1] = " "
        if last < len(chars) and not chars[last]:
            chars[last] = " "
        if last == first + 1:  # most of a heatmap, and much quicker than a slice
            chars[first], self.inks[self.top + y][first] = cells[0], ink
            return
        chars[first:last] = cells
        self.inks[self.top + y][first:last] = [ink] * len(cells)

    def wrap(self, line: Line, width: int | None = None) -> list[Line]:
        """Break a line at its spaces."""
        width = self.width if width is None else width
        lines: list[list[Span]] = [[]]
        used = 0
        for text, ink in line:
            for index, word in enumerate(text.split(" ")):
                gap, size = (" " if index else ""), self.measure(word)
                if gap and used and used + 1 + size > width:
                    lines.append([])
                    gap, used = "", 0
                elif not gap and size and used + size > width and len(lines[-1]) > 1:
                    carried, carried_ink = lines[-1].pop()  # a word in two inks moves down whole
                    lines.append([(carried.lstrip(), carried_ink)])
                    used = self.measure(carried.lstrip())
                lines[-1].append((gap + word, ink))
                used += len(gap) + size
        return list(lines)

    def pack(self, pieces: Iterable[Line], gap: int = 1) -> list[list[Span]]:
        """Fill rows with pieces that are never broken."""
        rows: list[list[Span]] = []
        used = 0
        for piece in pieces:
            size = self.measure(piece)
            if rows and used + gap + size <= self.width:
                rows[-1] += [(" " * gap, PLAIN), *piece]
                used += gap + size
            else:
                rows.append(list(piece))
                used = size
        return rows

    def on_click(self, click: Click) -> None:
        self.click_areas.append(ClickArea(self.left, self.top, self.width, self.height, click))

    def click(self, x: int, y: int) -> None:
        """The area drawn last is on top."""
        for area in reversed(self.click_areas):
            if 0 <= x - area.left < area.width and 0 <= y - area.top < area.height:
                area.click(x - area.left, y - area.top)
                return

    def runs(self, y: int) -> Iterator[Span]:
        """A whole canvas's row, as stretches of one ink."""
        return runs_of(self.chars[y], self.inks[y])

    def __rich_console__(self, console: object, options: object) -> Iterator[Segment]:
        for y in range(self.height):
            runs = list(self.runs(y))
            if runs[-1][1] == PLAIN:
                runs[-1] = runs[-1][0].rstrip(), PLAIN
            yield from (Segment(text, None if ink == PLAIN else style_of(ink)) for text, ink in runs)
            yield Segment.line()

    def text(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.chars)
