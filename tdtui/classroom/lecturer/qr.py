"""A QR code in character cells."""

from functools import cache

lazy import segno

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink, Palette

QUIET_ZONE = 2  # modules; the standard asks for four, but phones read two, and rows are scarce
HALF_BLOCKS = " ▄▀█"  # by whether the upper and the lower half are light


@cache
def qr_rows(text: str) -> list[str]:
    """Each cell is two modules, one above the other. It is the light ones that are drawn."""
    dark = [list(row) for row in segno.make_qr(text, error="L").matrix_iter(border=QUIET_ZONE)]
    dark.append([0] * len(dark))  # the count of rows is odd
    return [
        "".join(HALF_BLOCKS[2 * (not upper) + (not lower)] for upper, lower in zip(above, below, strict=True))
        for above, below in zip(dark[::2], dark[1::2], strict=True)
    ]


def white_on_black(palette: Palette) -> Ink:
    """Whatever the terminal's theme, since not every phone reads a code whose colours are swapped."""
    if palette.rich:
        return Ink("color(231)", "color(16)")
    return Ink("bright_white", "black") if palette.depth == "16" else PLAIN


def draw_qr(canvas: Canvas, text: str) -> None:
    for y, row in enumerate(qr_rows(text)):
        canvas.put(0, y, row, white_on_black(canvas.palette))
