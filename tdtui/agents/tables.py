"""Tables as agents hold them, and as flat arrays.

An agent's table by pair is a list of rows, `Q[s][a]`, where `a` counts that state's own actions from 0. Flat, it is
in the order of the world's pairs. An *entry* is a place in the flat table: a state for V, and a pair for Q.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

LONG = 300_000  # longer arrays, such as a big recording's, are read in place instead of copied


class Rows(list[Any]):
    """Rows that are views of one array, as the compiled loop needs them."""

    def __init__(self, flat: NDArray[Any], first: NDArray[np.int64]) -> None:
        super().__init__(np.split(flat, first[1:-1]))
        self.flat, self.first = flat, first


def as_list(array: NDArray[Any]) -> Any:
    """Python indexes a list several times faster than an array."""
    return array.tolist() if 0 < len(array) < LONG else np.ascontiguousarray(array).data  # an empty list has no type


def has_rows(table: Any) -> bool:
    return isinstance(table[0], list | np.ndarray)


def as_rows(flat: NDArray[Any], action_counts: Sequence[int]) -> list[list[Any]]:
    if flat.size and len(set(action_counts)) == 1:  # as on most maps
        return list(flat.reshape(len(action_counts), -1).tolist())
    rows, values, first = [], flat.tolist(), 0
    for count in action_counts:
        rows.append(values[first : first + count])
        first += count
    return rows


def as_array(items: Any, kind: type | None = None) -> NDArray[Any]:
    """A copy. Where the `kind` of number is known, NumPy is spared a pass to find it out."""
    if kind is None and len(items) and isinstance(items[0], float):
        kind = float
    return np.fromiter(items, kind, len(items)) if kind and isinstance(items, list) else np.array(items, kind)


def flatten(table: Any, action_counts: Sequence[int], kind: type | None = None) -> NDArray[Any]:
    """A copy of a table by state or by pair."""
    if isinstance(table, Rows):
        return table.flat.copy()
    if not len(table) or not has_rows(table):
        return as_array(table, kind)
    items: list[Any] = []
    for row in compress(table, action_counts):
        items.extend(row)
    return as_array(items, kind)


def fill(table: Any, flat: NDArray[Any], action_counts: Sequence[int]) -> None:
    """The reverse of `flatten`, in place."""
    if not len(table) or not has_rows(table):
        table[:] = flat.tolist() if isinstance(table, list) else flat
        return
    for row, values in zip(table, as_rows(flat, action_counts), strict=True):
        row[: len(values)] = values


def place_of(table: Any, entry: int, first_pair: list[int]) -> tuple[Any, int]:
    """The list that holds an entry, and its index there."""
    if not has_rows(table):
        return table, entry
    s = bisect_right(first_pair, entry) - 1
    return table[s], entry - first_pair[s]


def changed_entries(old: NDArray[Any], new: NDArray[Any]) -> list[int] | None:
    """None if there are so many that filling the whole table is quicker. Bits are compared, so 0.0 is not -0.0."""
    entries = np.flatnonzero(old.view(np.int64) != new.view(np.int64))
    return entries.tolist() if len(entries) <= len(new) // 20 else None
