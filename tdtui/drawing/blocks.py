"""Shapes made of block characters: discs, and numbers large enough for the back of a room."""

from functools import cache

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import short, trimmed
from tdtui.drawing.palette import Ink

# Indexed by the sum of a cell's filled quarters: 1 and 2 are the upper left and right, 4 and 8 the lower.
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"

DIGIT_HEIGHT = 3
LARGE_WIDTH = 17  # of a number such as 0.125
# fmt: off
DIGITS = {
    "0": ("█▀█", "█ █", "▀▀▀"), "1": ("▄█ ", " █ ", "▀▀▀"), "2": ("▀▀█", "█▀▀", "▀▀▀"), "3": ("▀▀█", " ▀█", "▀▀▀"),
    "4": ("█ █", "▀▀█", "  ▀"), "5": ("█▀▀", "▀▀█", "▀▀▀"), "6": ("█▀▀", "█▀█", "▀▀▀"), "7": ("▀▀█", "  █", "  ▀"),
    "8": ("█▀█", "█▀█", "▀▀▀"), "9": ("█▀█", "▀▀█", "▀▀▀"), "-": ("  ", "▀▀", "  "), ".": (" ", " ", "▀"),
    "A": ("▄▀▄", "█▀█", "▀ ▀"), "B": ("█▀▄", "█▀▄", "▀▀ "), "C": ("▄▀▀", "█  ", " ▀▀"), "D": ("█▀▄", "█ █", "▀▀ "),
    "E": ("█▀▀", "█▀ ", "▀▀▀"), "+": (" ▄ ", "▀█▀", "   "),
}
# fmt: on


def large_text(text: str) -> list[str]:
    """Its rows in large digits; none if it has some other character."""
    if not all(char in DIGITS for char in text):
        return []
    return [" ".join(DIGITS[char][row] for char in text) for row in range(DIGIT_HEIGHT)]


def large_digits(value: float, most_characters: int = 5) -> list[str]:
    digits = trimmed(short(value, most_characters))
    if digits.lstrip("-").startswith(".") and len(digits) < most_characters:  # trimming has made room for its 0
        digits = digits.replace(".", "0.")
    return large_text(digits)


def large_number(canvas: Canvas, value: float, most_characters: int = 5) -> list[str]:
    """Its rows; none unless the canvas holds them, and a row of text besides."""
    if canvas.height <= DIGIT_HEIGHT or canvas.palette.ascii_only:
        return []
    rows = large_digits(value, most_characters)
    return rows if rows and len(rows[0]) <= canvas.width else []


def half_rows(rows: list[str]) -> list[list[bool]]:
    """Which halves of the cells of large text are filled, from the top."""
    return [[char in filled for char in row] for row in rows for filled in ("▀█", "▄█")]


def lowered(rows: list[str]) -> list[str]:
    """Large text moved down half a row, into the half that it leaves empty."""
    halves = [[False] * len(rows[0]), *half_rows(rows)]
    return [
        "".join(" ▀▄█"[upper + 2 * lower] for upper, lower in zip(halves[y], halves[y + 1], strict=True))
        for y in range(0, 2 * len(rows), 2)
    ]


def doubled(rows: list[str]) -> list[str]:
    """Large text at twice the size."""
    return ["".join("██" if filled else "  " for filled in half) for half in half_rows(rows)[:-1]]


@cache
def disc_rows(width: int, height: int) -> list[str]:
    """The largest disc in a box of cells, which are twice as tall as they are wide."""
    radius = min(width / 2, height)

    def quarters(x: int, y: int) -> int:
        corners = ((x + across, 2 * (y + down)) for down in (0.25, 0.75) for across in (0.25, 0.75))
        inside = ((at_x - width / 2) ** 2 + (at_y - height) ** 2 <= radius**2 for at_x, at_y in corners)
        return sum(1 << index for index, filled in enumerate(inside) if filled)

    return ["".join(QUADRANTS[quarters(x, y)] for x in range(width)) for y in range(height)]


def draw_disc(canvas: Canvas, colour: str | None) -> None:
    """Over whatever background is there."""
    for y, row in enumerate(disc_rows(canvas.width, canvas.height)):
        for x, glyph in enumerate(row):
            if glyph == "█":
                canvas.put(x, y, " ", Ink(back=colour))
            elif glyph != " ":
                canvas.overlay(x, y, glyph, Ink(colour))
