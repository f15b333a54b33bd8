"""Keeps a copy of each table that the program writes, to tell what has changed since the last step."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum
from itertools import islice
from typing import Any

import numpy as np

from tdtui.checker.record import Key, Likelihood, Table

MOST_ENTRIES = 2_000_000
LONGEST_ROW = 10
NUMBERS = (float, int, np.floating, np.integer)
EVERY_ROW = sentinel("EVERY_ROW")

type Difference = tuple[Key, float | None, float]


def key_of(value: Any) -> Key:
    """Plain data that compares as the value does: `((1, 2), 0)` and `array([1, 2, 0])` both give `(1, 2, 0)`."""
    if type(value) in (int, str):
        return (value,)
    if isinstance(value, np.ndarray | np.generic):
        return key_of(value.tolist())
    if isinstance(value, tuple | list):
        return tuple(part for item in value for part in key_of(item))
    if isinstance(value, Enum):
        return key_of(value.value)
    if isinstance(value, int):
        return (int(value),)
    if isinstance(value, float):
        return (int(value) if value.is_integer() else float(value),)
    if isinstance(value, dict):
        return key_of(list(value.values()))
    if getattr(value, "__dict__", None):
        return key_of([part for part in vars(value).values() if isinstance(part, (*NUMBERS, str, tuple))])
    return (str(value),)


def entries_of(value: Any, key: Key = ()) -> Iterator[tuple[Key, float]]:
    """Every number in nested dicts, lists and arrays."""
    if isinstance(value, NUMBERS):
        yield key, float(value)
    elif isinstance(value, np.ndarray):
        yield from entries_of(value.tolist(), key)
    elif isinstance(value, dict):
        for index, inner in value.items():
            yield from entries_of(inner, key + key_of(index))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            if type(inner) is float:
                yield (*key, index), inner
            else:
                yield from entries_of(inner, (*key, index))


class Watched:
    """A table and its copy."""

    table: Table

    def __init__(self, held: Any) -> None:
        self.held = held

    def will_write(self, row: Any) -> None:
        """The program is about to write this row, or `EVERY_ROW`."""

    def differences(self) -> list[Difference]:
        """Since the last call."""
        raise NotImplementedError


class WatchedArray(Watched):
    def __init__(self, held: Any, name: str, likelihood: Likelihood) -> None:
        super().__init__(held)
        self.copy = np.array(held)
        integer = held.dtype.kind != "f"
        precision = 1e-9 if integer else max(1e-9, 16 * float(np.finfo(held.dtype).eps))
        self.table = Table(name, likelihood, self.copy.astype(float), precision=precision, integer=integer)

    def differences(self) -> list[Difference]:
        now = np.asarray(self.held)
        if now.shape != self.copy.shape:
            return []
        where = (now != self.copy).nonzero()
        old, new = self.copy[where].tolist(), now[where].tolist()
        self.copy[where] = new
        keys = zip(*(axis.tolist() for axis in where), strict=True)
        found = zip(keys, old, new, strict=True)
        return [(key, float(old), float(new)) for key, old, new in found if old == old or new == new]  # nan stays nan


class WatchedContainer(Watched):
    """Nested dicts and lists. Only the rows that were written or added are compared."""

    def __init__(self, held: Any, name: str, likelihood: Likelihood) -> None:
        super().__init__(held)
        self.copy = dict(entries_of(self.contents()))
        self.length = len(held)
        self.rows: set[Hashable] = set()
        self.table = Table(name, likelihood, dict(self.copy), default_of(held))
        self.describe_rows()

    def contents(self) -> Any:
        return self.held

    def describe_rows(self) -> None:
        contents = self.contents()
        rows = list(islice(contents.values() if isinstance(contents, dict) else contents, 50))
        if isinstance(contents, defaultdict) and contents.default_factory and self.table.default is not None:
            rows += [contents.default_factory(), contents.default_factory()]
        rows = [row for row in rows if isinstance(row, list | dict | np.ndarray)]
        self.table.shared_rows = len(rows) > 1 and all(row is rows[0] for row in rows)
        if rows and isinstance(rows[0], np.ndarray) and rows[0].dtype.kind in "fiu":
            like = WatchedArray(rows[0], "", self.table.likelihood).table
            self.table.precision, self.table.integer = like.precision, like.integer

    def will_write(self, row: Any) -> None:
        self.rows.add(row if isinstance(row, Hashable) and not self.table.shared_rows else EVERY_ROW)

    def differences(self) -> list[Difference]:
        contents, rows = self.contents(), self.rows
        if isinstance(contents, dict) and EVERY_ROW not in rows:
            rows.update(islice(reversed(contents), max(0, len(contents) - self.length)))
            contents = {row: contents[row] for row in rows if row in contents}
        elif EVERY_ROW not in rows and len(contents) == self.length:
            indices = (int(row) % len(contents) for row in rows if isinstance(row, int | np.integer))
            contents = {index: contents[index] for index in indices}
        self.rows, self.length = set(), len(self.held)
        found = []
        for key, new in entries_of(contents):
            old = self.copy.get(key)
            if old != new and (new == new or old == old):
                found.append((key, old, new))
                self.copy[key] = new
        return found


class WatchedFrame(WatchedContainer):
    """A pandas DataFrame."""

    def contents(self) -> Any:
        return self.held.to_dict("index")


def default_of(held: Any) -> float | None:
    """What a `defaultdict` fills a new row with, if that is always the same."""
    if not isinstance(held, defaultdict) or held.default_factory is None:
        return None
    row = held.default_factory()
    if isinstance(row, defaultdict):
        return default_of(row)
    values = {value for _, value in entries_of(row)}
    if len(values) == 1 and {value for _, value in entries_of(held.default_factory())} == values:
        return values.pop()
    return None


def is_row(held: Any) -> bool:
    if (
        not isinstance(held, list | dict | np.ndarray)
        or getattr(held, "ndim", 1) != 1
        or not 0 < len(held) <= LONGEST_ROW
    ):
        return False
    return all(isinstance(value, NUMBERS) for value in (held.values() if isinstance(held, dict) else held))


def index_in(table: Any, row: Any) -> Any:
    """None if the table does not hold this very object."""
    items = table.items() if isinstance(table, dict) else enumerate(table)
    return next((index for index, held in items if held is row), None)


def whole_table(held: Any, row: Any) -> Any:
    """An array's row stands for the array. In a list of whole tables, each stands for itself."""
    if isinstance(held, list) and isinstance(row, int | np.integer) and 0 <= row < len(held) == 2:
        held = held[row] if getattr(held[row], "ndim", 0) > 1 else held
    base = getattr(held, "base", None) if isinstance(held, np.ndarray) else None
    return base if isinstance(base, np.ndarray) and base.ndim > held.ndim else held


def watch(held: Any, name: str, likelihood: Likelihood) -> Watched | None:
    if isinstance(held, np.ndarray):
        suits = held.dtype.kind in "fiu" and held.ndim > 0 and held.size <= MOST_ENTRIES
        return WatchedArray(held, name, likelihood) if suits else None
    if isinstance(held, dict | list):
        return WatchedContainer(held, name, likelihood) if len(held) <= MOST_ENTRIES else None
    return WatchedFrame(held, name, likelihood) if type(held).__name__ == "DataFrame" else None
