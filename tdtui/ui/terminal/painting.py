"""The bytes that turn one frame into the next."""

import re
from functools import cache
from operator import ne, or_

from rich.color import Color

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink

CLEAR = "\x1b[0m\x1b[2J"
CHANGED_CELLS = re.compile(rb"\x01+(?:\x00{1,3}\x01+)*")  # three unchanged ones are cheaper to resend than to jump over
FLAGS = {"bold": "1", "dim": "2", "underline": "4", "reverse": "7"}


@cache
def switch(old: Ink, new: Ink) -> str:
    if old == new:
        return ""
    codes = []
    if new == PLAIN or old[2:] != new[2:]:
        codes, old = ["0", *(code for name, code in FLAGS.items() if getattr(new, name))], PLAIN
    for was, colour, foreground in ((old.fore, new.fore, True), (old.back, new.back, False)):
        if was != colour:
            codes += Color.parse(colour or "default").get_ansi_codes(foreground)
    return f"\x1b[{';'.join(codes)}m"


def row_differs(old: Canvas, new: Canvas, y: int) -> bool:
    return old.chars[y] != new.chars[y] or old.inks[y] != new.inks[y]


def changed_spans(old: Canvas, new: Canvas, y: int) -> list[list[int]]:
    chars = new.chars[y]
    chars_differ, inks_differ = (
        map(ne, old.chars[y], chars, strict=True),
        map(ne, old.inks[y], new.inks[y], strict=True),
    )
    changed = bytes(map(or_, chars_differ, inks_differ, strict=True))
    spans = []
    for found in CHANGED_CELLS.finditer(changed):
        first, last = found.span()
        # A wide character goes whole: its second cell is "".
        spans.append([first if chars[first] else first - 1, last + 1 if chars[last : last + 1] == [""] else last])
    return spans


def shows_on_spaces(ink: Ink) -> bool:
    return bool(ink.back or ink.reverse or ink.underline)


def difference(old: Canvas, new: Canvas, top: int = 0) -> str:
    """For canvases that begin at row `top` of the terminal."""
    pieces, pen = [], PLAIN
    for y in range(new.height):
        if row_differs(old, new, y):
            # Terminals disagree on the width of some wide characters, so in their rows each span is placed afresh.
            at, has_wide = None, "" in new.chars[y]
            for first, last in changed_spans(old, new, y):
                pieces.append(f"\x1b[{top + y + 1};{first + 1}H" if at is None or has_wide else f"\x1b[{first - at}C")
                at = last
                for text, ink in new.runs(y, first, last):
                    if text.strip(" ") or shows_on_spaces(ink) or shows_on_spaces(pen):
                        pieces.append(switch(pen, ink))
                        pen = ink
                    pieces.append(text)
    return "".join(pieces) + switch(pen, PLAIN)
