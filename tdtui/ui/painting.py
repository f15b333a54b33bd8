"""The bytes that turn one frame into the next.

Textual resends a changed row from its widget's left edge. Sending only the changed cells takes a fraction of that.
"""

from functools import cache

from rich.color import Color

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink

BRIDGE = 5  # unchanged cells that are cheaper to resend than to jump over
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


def changed_spans(old: Canvas, new: Canvas, y: int) -> list[list[int]]:
    chars = new.chars[y]
    spans: list[list[int]] = []
    for x, (was, now, was_ink, ink) in enumerate(zip(old.chars[y], chars, old.inks[y], new.inks[y], strict=True)):
        if was != now or was_ink != ink:
            last = x + 1 + (chars[x + 1 : x + 2] == [""])  # a wide character goes whole
            if spans and x - spans[-1][1] <= BRIDGE:
                spans[-1][1] = last
            else:
                spans.append([x - (not now), last])
    return spans


def difference(old: Canvas, new: Canvas) -> str:
    pieces, pen = [], PLAIN
    for y in range(new.height):
        if old.chars[y] != new.chars[y] or old.inks[y] != new.inks[y]:
            for first, last in changed_spans(old, new, y):
                pieces.append(f"\x1b[{y + 1};{first + 1}H")
                for text, ink in new.runs(y, first, last):
                    pieces += [switch(pen, ink), text]
                    pen = ink
    return "".join(pieces) + switch(pen, PLAIN)
