"""The bytes that turn one frame into the next."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby, islice
from operator import ne, or_

from rich.color import Color

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink

CLEAR = "\x1b[0m\x1b[2J"
CHANGED_CELLS = re.compile(rb"\x01+")
FLAGS = {"bold": "1", "dim": "2", "underline": "4", "reverse": "7"}
FLAGS_OFF = {"bold": "22", "dim": "22", "underline": "24", "reverse": "27"}
LONGEST_BY_INK = 2500  # characters; on a slow link, a larger frame would be seen arriving in a jumble
INKS_COMPARED = 16  # in choosing the next; more save no bytes, and a heatmap can have hundreds

type ChangedRun = tuple[int, int, int, str, Ink]  # row, first column, the column after its last, text and ink


def colour_codes(old: Ink, new: Ink) -> list[str]:
    codes: list[str] = []
    for was, colour, foreground in ((old.fore, new.fore, True), (old.back, new.back, False)):
        if was != colour:
            codes += Color.parse(colour or "default").get_ansi_codes(foreground)
    return codes


@lru_cache(maxsize=16_384)
def switch(old: Ink, new: Ink) -> str:
    """The shorter of two ways: resetting first, or changing only what differs."""
    if old == new:
        return ""
    wanted = [name for name in FLAGS if getattr(new, name)]
    ways = [["0", *(FLAGS[name] for name in wanted), *colour_codes(PLAIN, new)]]
    off = dict.fromkeys(code for name, code in FLAGS_OFF.items() if getattr(old, name) and name not in wanted)
    if not off or old.back or new.back:  # a terminal with no colours may know no way to turn one flag off
        on = [FLAGS[name] for name in wanted if not getattr(old, name) or FLAGS_OFF[name] in off]
        ways.append([*off, *on, *colour_codes(old, new)])
    codes = min((";".join(way) for way in ways), key=len)
    return "\x1b[m" if codes == "0" else f"\x1b[{codes}m"


@lru_cache(maxsize=4096)
def on_spaces(ink: Ink) -> Ink:
    """As much of it as shows on a space."""
    return ink if ink.reverse or ink.underline else Ink(back=ink.back)


@lru_cache(maxsize=16_384)
def pen_for_spaces(pen: Ink, ink: Ink) -> Ink:
    """The least change that makes them look right."""
    pens = ink, on_spaces(ink), pen._replace(back=ink.back)
    return min((one for one in pens if on_spaces(one) == on_spaces(ink)), key=lambda one: len(switch(pen, one)))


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


def changed_runs(old: Canvas, new: Canvas, y: int) -> Iterator[ChangedRun]:
    """Spaces that look as they did are left out."""
    for first, end in changed_spans(old, new, y):
        for ink, cells in groupby(new.inks[y][first:end]):
            last = first + len(list(cells))
            text = "".join(new.chars[y][first:last])
            is_blank = not text.strip(" ") and old.chars[y][first:last] == new.chars[y][first:last]
            if not (is_blank and {*map(on_spaces, old.inks[y][first:last])} == {on_spaces(ink)}):
                yield y, first, last, text, ink
            first = last


def cross(new: Canvas, y: int, first: int, last: int, pen: Ink) -> str:
    """Go along a row. A few cells can be cheaper to write again than to jump over."""
    jump = "\x1b[C" if last - first == 1 else f"\x1b[{last - first}C"
    if last - first < len(jump) and all(ink == pen for ink in new.inks[y][first:last]):
        return min("".join(new.chars[y][first:last]), jump, key=lambda text: len(text.encode()))
    return jump


def written(runs: list[ChangedRun], new: Canvas, top: int) -> str:
    pieces, pen, row, at = [], PLAIN, -1, 0
    for y, first, last, text, ink in runs:
        # Terminals disagree on the width of some wide characters, so in their rows each span is placed afresh.
        if y != row or first < at or (first != at and "" in new.chars[y]):
            pieces.append(f"\x1b[{top + y + 1};{first + 1}H")
        elif first != at:
            pieces.append(cross(new, y, at, first, pen))
        next_pen = ink if text.strip(" ") else pen_for_spaces(pen, ink)
        pieces += switch(pen, next_pen), text
        row, at, pen = y, last, next_pen
    return "".join(pieces) + switch(pen, PLAIN)


def parts_that_differ(old: Ink, new: Ink) -> int:
    return sum(map(ne, old, new, strict=True))


def ink_by_ink(runs: list[ChangedRun]) -> list[ChangedRun]:
    """Each ink is followed by the one most like it, so that little has to be switched."""
    by_ink: dict[Ink, list[ChangedRun]] = {}
    for run in runs:
        by_ink.setdefault(run[-1], []).append(run)
    ordered, pen = [], PLAIN
    while by_ink:
        pen = min(islice(by_ink, INKS_COMPARED), key=partial(parts_that_differ, pen))
        ordered += by_ink.pop(pen)
    return ordered


def difference(old: Canvas, new: Canvas, top: int = 0) -> str:
    """For canvases that begin at row `top` of the terminal. It goes row by row, or ink by ink if that is shorter."""
    rows = [y for y in range(new.height) if row_differs(old, new, y)]
    runs = [run for y in rows for run in changed_runs(old, new, y)]
    by_row = written(runs, new, top)
    # Writing on half of a wide character blanks the other half, so there the order matters.
    if len(by_row) > LONGEST_BY_INK or any("" in canvas.chars[y] for y in rows for canvas in (old, new)):
        return by_row
    return min(by_row, written(ink_by_ink(runs), new, top), key=len)
