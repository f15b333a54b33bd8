"""Sharing a rectangle among panels, so that room goes where it shows most.

Each panel lists the sizes at which its picture gains something, and what each is worth. An arrangement is a tree of
rows and columns of panels. The sizes of greatest total worth that fit are chosen, and then stretched to fill.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdtui.ui.pane import Rect
from tdtui.ui.selection import Kind
from tdtui.worlds.world import Floats, Ints


class Size(NamedTuple):
    width: int
    height: int
    worth: float


LEFT_OUT = Size(0, 0, 0)


@dataclass(frozen=True)
class Slot:
    kind: Kind
    sizes: tuple[Size, ...]
    stretch: int = 1  # its share of the room that is left over


@dataclass(frozen=True)
class Split:
    first: Arrangement
    second: Arrangement
    side_by_side: bool


@dataclass(frozen=True)
class EachLearner:
    """The same arrangement twice, side by side."""

    part: Arrangement


@dataclass(frozen=True)
class AnyOf:
    choices: tuple[Arrangement, ...]


type Arrangement = Slot | Split | EachLearner | AnyOf


def row(first: Arrangement, *rest: Arrangement) -> Arrangement:
    return Split(first, row(*rest), side_by_side=True) if rest else first


def column(first: Arrangement, *rest: Arrangement) -> Arrangement:
    return Split(first, column(*rest), side_by_side=False) if rest else first


def any_of(*choices: Arrangement) -> Arrangement:
    return AnyOf(choices)


class Options(NamedTuple):
    """The sizes that an arrangement can take, a column for each field. There can be thousands."""

    width: Ints
    height: Ints
    worth: Floats
    source: Ints  # each one's number among all the candidates, which says how it is made up


class Choice(NamedTuple):
    """An arrangement with a size chosen for each of its panels."""

    width: int
    height: int
    stretch: int
    of: Slot | Split | EachLearner
    parts: tuple[Choice, ...] = ()


class Placed(NamedTuple):
    kind: Kind
    learner: int | None  # None for a panel that is there only once
    rect: Rect


@lru_cache(maxsize=16)
def fit(arrangement: Arrangement, room: Rect) -> list[Placed]:
    """Empty if it cannot fit."""
    worth = options(arrangement, room.width, room.height).worth
    if not len(worth):
        return []
    return list(place(choose(arrangement, int(worth.argmax()), room.width, room.height), room, None))


@lru_cache(maxsize=256)
def options(arrangement: Arrangement, width: int, height: int) -> Options:
    """Those that fit, without any that is both larger than another and worth no more."""
    widths, heights, worths = candidates(arrangement, width, height)
    source = np.flatnonzero((widths <= width) & (heights <= height))
    x, y, worths = widths[source] + 1, heights[source] + 1, worths[source]
    best = np.full((x.max(initial=0) + 1, y.max(initial=0) + 1), -np.inf)
    np.maximum.at(best, (x, y), worths)
    best = np.maximum.accumulate(np.maximum.accumulate(best, axis=0), axis=1)  # within each size
    gains = np.flatnonzero((worths == best[x, y]) & (worths > np.maximum(best[x - 1, y], best[x, y - 1])))
    _, firsts = np.unique(x[gains] * (height + 2) + y[gains], return_index=True)
    kept = gains[np.sort(firsts)]
    return Options(x[kept] - 1, y[kept] - 1, worths[kept], source[kept])


def candidates(arrangement: Arrangement, width: int, height: int) -> tuple[Ints, Ints, Floats]:
    """Widths, heights and worths. The worths are rounded, so that sums which should tie do."""
    match arrangement:
        case Slot(_, sizes):
            widths, heights, worths = np.array(sizes).T
            return widths.astype(np.int64), heights.astype(np.int64), np.rint(10 * worths)
        case AnyOf(choices):
            each = [options(one, width, height) for one in choices]
            widths, heights, worths, _ = map(np.concatenate, zip(*each, strict=True))
            return widths, heights, worths
        case EachLearner(part):
            half = options(part, width // 2, height)
            return 2 * half.width, half.height, half.worth
        case Split(first, second, side_by_side):
            one, other = options(first, width, height), options(second, width, height)
            across, down = (np.add, np.maximum) if side_by_side else (np.maximum, np.add)
            return (
                across.outer(one.width, other.width).ravel(),
                down.outer(one.height, other.height).ravel(),
                np.add.outer(one.worth, other.worth).ravel(),
            )


def choose(arrangement: Arrangement, index: int, width: int, height: int) -> Choice:
    """Take one of an arrangement's options apart."""
    found = options(arrangement, width, height)
    size, source = (found.width.item(index), found.height.item(index)), found.source.item(index)
    match arrangement:
        case Slot():
            return Choice(*size, arrangement.stretch if size[0] else 0, arrangement)
        case AnyOf(choices):
            every = [(one, each) for one in choices for each in range(len(options(one, width, height).worth))]
            return choose(*every[source], width, height)
        case EachLearner(part):
            half = choose(part, source, width // 2, height)
            return Choice(*size, half.stretch, arrangement, (half,))
        case Split(first, second):
            indices = divmod(source, len(options(second, width, height).worth))
            one, other = choose(first, indices[0], width, height), choose(second, indices[1], width, height)
            return Choice(*size, one.stretch + other.stretch, arrangement, (one, other))


def place(choice: Choice, room: Rect, learner: int | None) -> Iterator[Placed]:
    if not choice.width:
        return
    match choice.of:
        case Slot(kind):
            yield Placed(kind, learner, room)
        case EachLearner():
            for index, half in enumerate(room.columns(room.width // 2)):
                yield from place(choice.parts[0], half, index)
        case Split(side_by_side=side_by_side):
            first = choice.parts[0]
            if side_by_side:
                rects = room.columns(first.width + (room.width - choice.width) * first.stretch // choice.stretch)
            else:
                rects = room.rows(first.height + (room.height - choice.height) * first.stretch // choice.stretch)
            for part, rect in zip(choice.parts, rects, strict=True):
                yield from place(part, rect, learner)
