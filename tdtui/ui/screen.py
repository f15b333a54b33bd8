"""One whole frame: the top line, the panels, whatever is laid over them, and the footer."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN
from tdtui.ui.box import paragraphs
from tdtui.ui.desk import Desk
from tdtui.ui.edges import draw_footer, draw_notice, draw_top_line
from tdtui.ui.layout import SMALLEST, Rect, arrange
from tdtui.ui.panels import draw_plans


def draw(desk: Desk) -> Canvas:
    (width, height), desk.dirty = desk.size, False
    canvas = Canvas(width, height, desk.palette)
    if width < SMALLEST[0] or height < SMALLEST[1]:
        need = f"{width}×{height}; it needs {SMALLEST[0]}×{SMALLEST[1]}. Nothing is lost."
        paragraphs(canvas, [("The terminal is too small", PLAIN.strong)], [(need, desk.palette.muted)], centred=True)
        return canvas
    draw_top_line(canvas.part(0, 0, height=1), desk)
    body = canvas.part(0, 1, height=height - 2)
    lowest = max((index for index, layer in enumerate(desk.layers) if layer.covers_body), default=None)
    if lowest is None:
        draw_plans(body, desk, arrange(desk, Rect(0, 0, body.width, body.height)))
    for layer in desk.layers[lowest:]:
        if layer.modal:
            canvas.spots.clear()  # what lies beneath it cannot be clicked
        layer.draw(body, desk)
    draw_notice(body, desk)
    draw_footer(canvas.part(0, height - 1), desk)
    return canvas
