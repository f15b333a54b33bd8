"""Results as JSON and CSV."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tdtui.worlds.names import spreadsheet_safe
from tdtui.worlds.world import Floats, Ints, World


def listed(numbers: Floats | Ints | Sequence[str]) -> list[Any]:
    """As plain values, with None for a number that does not exist."""
    if not isinstance(numbers, np.ndarray):
        return list(numbers)
    values: list[float] = (numbers + 0).tolist()  # adding 0 turns -0.0 into 0.0
    return values if np.isfinite(numbers).all() else [value if math.isfinite(value) else None for value in values]


def by_name(world: World, table: Floats, by_pair: bool) -> dict[str, Any]:
    """{state: V} or {state: {action: Q}}, for the states that an episode can be in."""
    values = listed(table)
    return {
        world.states[state]: {world.action_name(p): values[p] for p in world.pairs(state)} if by_pair else values[state]
        for state in np.flatnonzero(world.reachable).tolist()
    }


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, allow_nan=False))


def print_csv(rows: Iterable[Iterable[object]]) -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    safe = ([spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(sys.stdout, lineterminator="\n").writerows(safe)
