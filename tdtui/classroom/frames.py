"""A drawn screen as rows of cells. A row that does not change is the same object in the next frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from tdtui.classroom.wire import Message
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink, Palette

ANY_PALETTE = Palette()  # for a canvas whose cells are inked already


@dataclass(frozen=True, eq=False)
class Row:
    """Compared by identity, which makes it a quick key for whatever is worked out from it."""

    chars: Sequence[str]  # a wide character is followed by ""
    inks: Sequence[Ink]

    def runs(self) -> list[tuple[str | Sequence[str], Ink]]:
        """Stretches of one ink. Each is a string if every cell holds one character, and otherwise its cells."""
        runs: list[tuple[str | Sequence[str], Ink]] = []
        start = 0
        for ink, group in groupby(self.inks):
            end = start + len(list(group))
            cells = self.chars[start:end]
            text = "".join(cells)
            runs.append((text if len(text) == len(cells) and "" not in cells else list(cells), ink))
            start = end
        return runs

    def canvas(self) -> Canvas:
        canvas = Canvas(len(self.chars), 1, ANY_PALETTE)
        canvas.chars[0], canvas.inks[0] = list(self.chars), list(self.inks)
        return canvas

    @classmethod
    def from_runs(cls, runs: list[Any]) -> Row:
        chars: list[str] = []
        inks: list[Ink] = []
        for cells, ink in runs:
            chars += cells
            inks += [ink_from(*ink)] * len(cells)
        return cls(chars, inks)


class Frame(NamedTuple):
    width: int
    rows: tuple[Row, ...]
    keys: Sequence[Sequence[str]] = ()  # the footer's: each one's input, name and label

    @classmethod
    def blank(cls, width: int, height: int) -> Frame:
        return cls(width, (blank_row(width),) * height)

    @classmethod
    def of(cls, canvas: Canvas) -> Frame:
        return cls(canvas.width, tuple(map(Row, canvas.chars, canvas.inks, strict=True)))

    @property
    def size(self) -> tuple[int, int]:
        return self.width, len(self.rows)

    def changes_from(self, old: Frame | None) -> list[tuple[int, Row]]:
        if not old or old.size != self.size:
            return list(enumerate(self.rows))
        return [(y, row) for y, row in enumerate(self.rows) if row is not old.rows[y]]

    def text(self) -> str:
        return "\n".join("".join(row.chars).rstrip() for row in self.rows)


@lru_cache(maxsize=4096)
def ink_from(*fields: Any) -> Ink:
    return Ink(*fields)


@cache
def blank_row(width: int) -> Row:
    return Row([" "] * width, [PLAIN] * width)


def pack_frame(frame: Frame, old: Frame | None) -> Message:
    """For a reader that has the old frame."""
    return {"size": frame.size, "rows": [[y, row.runs()] for y, row in frame.changes_from(old)], "keys": frame.keys}


def unpack_frame(message: Message, old: Frame | None) -> Frame:
    width, height = message["size"]
    if not old or old.size != (width, height):
        old = Frame.blank(width, height)
    rows = list(old.rows)
    for y, runs in message["rows"]:
        rows[y] = Row.from_runs(runs)
        if len(rows[y].chars) != width:
            raise ValueError("a row is not as wide as its frame")
    return Frame(width, tuple(rows), message["keys"])
