"""SVG elements as text. Only plain paths and text are used, because slide programs drop markers and baselines."""

import math
import re
from html import escape
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from tdtui.errors import printable

GREY, FAINT = "#555", "#e6e6e6"
ACCENT = "#d55e00"  # greedy actions and routes
LETTER = 0.56  # a letter's usual width, as a share of the font's size

type Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Box:
        return Box(self.x + left, self.y + top, self.width - left - right, self.height - top - bottom)

    def centred(self, width: float, height: float) -> Box:
        return Box(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)

    def tiles(self, rows: int, columns: int, gap: float = 0) -> list[Box]:
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Box(self.x + column * width, self.y + row * height, width - gap, height - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def split_down(self, top_height: float) -> tuple[Box, Box]:
        return self._replace(height=top_height), self.inset(top=top_height)

    def split_across(self, left_width: float) -> tuple[Box, Box]:
        return self._replace(width=left_width), self.inset(left=left_width)

    def path(self) -> str:
        return f"M{self.x:.2f} {self.y:.2f}H{self.right:.2f}V{self.bottom:.2f}H{self.x:.2f}z"


def text(
    x: float,
    y: float,
    words: str,
    size: float = 15,
    anchor: str = "middle",
    fill: str = GREY,
    turn: int = 0,
    bold: bool = False,
) -> str:
    """`y` is the baseline."""
    place = f'transform="translate({x:.1f} {y:.1f}) rotate({turn})"' if turn else f'x="{x:.1f}" y="{y:.1f}"'
    weight = ' font-weight="bold"' if bold else ""
    style = f'font-size="{round(size, 1):g}" text-anchor="{anchor}" fill="{fill}"{weight}'
    return f"<text {place} {style}>{escape(printable(words))}</text>"


def centred_text(at: Point, words: str, size: float, fill: str = "black", bold: bool = False) -> str:
    return text(at[0], at[1] + 0.35 * size, words, size, fill=fill, bold=bold)


def backed_text(at: Point, words: str, size: float, fill: str = "black") -> str:
    """Centred on a white patch, so that it can be read where a line passes behind it."""
    patch = Box(*at, 0, 0).centred(0.95 * text_width(words, size), size)
    return filled(patch.path(), "white", 'fill-opacity="0.85"') + centred_text(at, words, size, fill)


def text_width(words: str, size: float) -> float:
    return cell_len(words) * LETTER * size


def size_to_fit(words: str, width: float, largest: float) -> float:
    return min(largest, width / max(LETTER, text_width(words, 1)))


def shortened(words: str, letters: int) -> str:
    return words if cell_len(words) <= letters else set_cell_size(words, letters - 1).rstrip() + "…"


def minus(words: str) -> str:
    """With true minus signs. A hyphen before a letter, as in Dyna-Q, stays."""
    return re.sub(r"-(?![^\W\d])", "−", words)


def stroke(path: str, colour: str, width: float = 1, more: str = "") -> str:
    ends = 'stroke-linejoin="round" stroke-linecap="round"'
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.3g}" {ends} {more}/>'


def filled(path: str, colour: str, more: str = "") -> str:
    return f'<path d="{path}" fill="{colour}" {more}/>'


def outline(colour: str, width: float = 1) -> str:
    """Attributes for `filled`."""
    return f'stroke="{colour}" stroke-width="{width:.3g}"'


def circle(at: Point, radius: float) -> str:
    arc = f"a{radius:.1f} {radius:.1f} 0 1 0"
    return f"M{at[0] - radius:.1f} {at[1]:.1f}{arc} {2 * radius:.1f} 0{arc} {-2 * radius:.1f} 0z"


def line(start: Point, end: Point) -> str:
    return f"M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"


def toward(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def arrowhead(tail: Point, tip: Point, length: float) -> str:
    """A triangle at `tip` that points away from `tail`."""
    x, y = toward(tip, tail, length)
    across, down = (tip[1] - y) * 0.62, (x - tip[0]) * 0.62
    return f"{line(tip, (x + across, y + down))}L{x - across:.1f} {y - down:.1f}z"


def arrow(tail: Point, tip: Point, colour: str, width: float) -> str:
    head = 3 * width + 3
    return stroke(line(tail, toward(tip, tail, head)), colour, width) + filled(arrowhead(tail, tip, head), colour)
