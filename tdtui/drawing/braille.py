"""Lines and points on a grid of dots, two across and four down in each character cell."""

import numpy as np
from numpy.typing import NDArray

from tdtui.worlds.world import Flags, Floats, Ints

ACROSS, DOWN = 2, 4
BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], dtype=np.uint8)  # Unicode's number for each dot of a cell
ROW_BITS: list[int] = BITS.sum(axis=1).tolist()
BRAILLE = [chr(0x2800 + pattern) for pattern in range(256)]


def ascii_stroke(pattern: int) -> str:
    """The character that sits at about the height of a cell's dots."""
    rows = [row for row in range(DOWN) if pattern & ROW_BITS[row]] or [0]
    return "|" if len(rows) == DOWN else ":" if rows[-1] - rows[0] > 1 else "''---._"[rows[0] + rows[-1]]


STROKES = [ascii_stroke(pattern) for pattern in range(256)]


def dot_at(place: Floats, dots: int) -> Ints:
    """The dot for each place from 0 to 1. A place beyond either end takes the last dot."""
    return np.asarray(np.clip(place * dots, 0, dots - 1).astype(np.int64))


def joined(x: Ints, y: Ints, linked: Flags) -> tuple[Ints, Ints]:
    """The dots of a line through the points. `linked[i]` says whether point i is joined to the next."""
    # However many points share a column of dots, its first, lowest, highest and last draw the same line.
    firsts = np.flatnonzero(np.concatenate([[True], (x[1:] != x[:-1]) | ~linked]))
    if len(firsts) * 4 < len(x):
        lasts = np.append(firsts[1:], len(x)) - 1
        heights = y[firsts], np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts), y[lasts]
        onward = np.ones(4 * len(firsts) - 1, dtype=bool)
        onward[3::4] = linked[lasts[:-1]]
        x, y, linked = np.repeat(x[firsts], 4), np.stack(heights, axis=1).ravel(), onward
    right, down = np.append(np.diff(x) * linked, 0), np.append(np.diff(y) * linked, 0)
    lengths = np.maximum(np.maximum(abs(right), abs(down)), 1)
    point = np.repeat(np.arange(len(x)), lengths)
    along = (np.arange(len(point)) - (np.cumsum(lengths) - lengths)[point]) / lengths[point]
    return x[point] + np.rint(along * right[point]).astype(int), y[point] + np.rint(along * down[point]).astype(int)


def patterns(x: Ints, y: Ints, width: int, height: int) -> NDArray[np.uint8]:
    """Each cell's dots, as an index into BRAILLE."""
    dots = np.zeros((DOWN, ACROSS, height, width), dtype=np.uint8)
    dots[y % DOWN, x % ACROSS, y // DOWN, x // ACROSS] = BITS[y % DOWN, x % ACROSS]
    return np.asarray(dots.reshape(-1, height, width).sum(axis=0, dtype=np.uint8))


def quarters(x: Ints, y: Ints, width: int, height: int) -> NDArray[np.uint8]:
    """The same dots, as an index into QUADRANTS for each cell."""
    cells = np.zeros((height, width), dtype=np.uint8)
    np.bitwise_or.at(cells, (y // DOWN, x // ACROSS), (1 << (x % ACROSS + y % DOWN // 2 * 2)).astype(np.uint8))
    return cells
