"""Bars and sparklines, on a scale that the caller chooses so that they can be compared."""

from collections.abc import Sequence

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import Ink
from tdtui.drawing.scale import Scale

RISING = " ▁▂▃▄▅▆▇█"


def rising_rows(eighths: Sequence[int], height: int) -> list[str]:
    """From the top, the rows of columns whose heights are given in eighths of a row."""
    return ["".join(RISING[max(0, min(8, one - 8 * row))] for one in eighths) for row in reversed(range(height))]


def draw_sparkline(canvas: Canvas, values: Sequence[float], scale: Scale, ink: Ink) -> None:
    """One column for each value, as tall as the canvas. The lowest still shows, so that it differs from none."""
    eighths = [1 + round(scale.share(value) * (8 * canvas.height - 2)) for value in values]  # never touching the next
    for y, row in enumerate(rising_rows(eighths, canvas.height)):
        canvas.put(0, y, row, ink)


def draw_bar(canvas: Canvas, value: float, scale: Scale, ink: Ink, thick: int = 0) -> None:
    """A bar from zero, to the nearest half cell. It is `thick` rows of blocks; or a line, so that rows stay apart."""
    left_end, middle, right_end = "▐█▌" if thick and not canvas.palette.ascii_only else "╺━╸"
    zero, end = round(scale.share(0) * canvas.width), scale.share(value) * canvas.width
    whole, half = divmod(max(1, round(abs(end - zero) * 2)), 2)
    for y in range(max(1, thick)):
        if value < 0:
            bar = (left_end * half + middle * whole)[-max(1, zero) :]
            canvas.put(max(0, zero - len(bar)), y, bar, ink)
        elif value > 0:
            canvas.put(zero, y, middle * whole + right_end * half, ink)


def zero_column(width: int, scale: Scale) -> int:
    """Where the line goes between the bars of `draw_signed_bar`."""
    return round(scale.share(0) * (width - 1))


def draw_signed_bar(canvas: Canvas, value: float, scale: Scale, ink: Ink, thick: int = 0) -> None:
    """The same, with a column left clear for the line at zero."""
    draw_bar(canvas.part(int(value > 0), 0, canvas.width - 1), value, scale, ink, thick)
