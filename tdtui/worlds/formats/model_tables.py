"""Read a model whose P and R are tables by name, and the arrays and names that either kind of model holds."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tdtui.errors import BadInput, unknown
from tdtui.worlds.formats.equations import Equations, Key
from tdtui.worlds.graphworld import Choices, normalized
from tdtui.worlds.limits import MAX_NUMBER, MAX_PAIRS, MAX_STATES
from tdtui.worlds.names import Lookup, Numbering, tidy_name
from tdtui.worlds.reading import as_number, at, quoted
from tdtui.worlds.world import NO_ACTION, Floats, Outcome


class Parts(NamedTuple):
    states: list[str]
    table: list[Choices]
    state_rewards: Floats  # paid for leaving each state, and not in `table` yet
    readings: list[str]


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set | range | np.ndarray) else [value]


def as_array(value: Any, key: str) -> Floats:
    """Fractions may be written as "1/3", and a list may hold SciPy's sparse matrices."""
    if isinstance(value, list | tuple):
        value = [one.toarray() if hasattr(one, "toarray") else one for one in value]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "UO":
            numbers = [as_number(str(cell)) for cell in array.ravel().tolist()]
            array = np.reshape([np.nan if number is None else number for number in numbers], array.shape)
        array = array.astype(float)
    except ValueError, TypeError, OverflowError:
        raise BadInput(f"the rows of {key} differ in length: give each the same number of entries") from None
    if not (np.abs(array) <= MAX_NUMBER).all():  # written so that nan fails too
        raise BadInput(f"{key} must hold only numbers, none beyond ±{MAX_NUMBER:,.0f}")
    return array


def state_named(lookup: Lookup, name: Any) -> int:
    """A state is given by its name, or by its number."""
    number = lookup.find(_name(name))
    if number is None and isinstance(name, int | np.integer) and 0 <= name < len(lookup.exact):
        return int(name)
    if number is None:
        raise BadInput(unknown("state", str(name), lookup.exact))
    return number


def rewards_by_state(values: Mapping[Any, Any], states: list[str]) -> Floats:
    lookup, rewards = Lookup(states), np.zeros(len(states))
    for state, value in values.items():
        rewards[state_named(lookup, state)] = _number(value, "R")
    return rewards


def from_tables(given: Mapping[str, Any]) -> Parts:
    """P and R by state, action and next state: nested, or under keys such as ("A", "go", "B") or "A-go-B"."""
    rewards = given.get("R", {})
    if not isinstance(rewards, Mapping):
        raise BadInput("where P is a table by state, R must be one too")
    chances = _flat(given["P"], "P")
    if any(isinstance(held, list | tuple) for held in chances.values()):
        if rewards:
            raise BadInput("P lists its outcomes with their rewards, so leave R out")
        return _from_outcomes(chances, listed(given.get("states", [])))
    equations = Equations()
    equations.states.extend(map(_name, listed(given.get("states", []))))
    for key, held in chances.items():
        equations.add_probability(key, _number(held, "P"))
    for key, held in _flat(rewards, "R", whole=set(equations.states)).items():
        equations.add_reward(key, _number(held, "R"))
    return Parts(list(equations.states), list(equations.table()), np.array(equations.state_rewards()), [])


def _name(key: Any) -> str:
    return f"({','.join(map(_name, key))})" if isinstance(key, tuple) else tidy_name(str(key))


def _number(value: Any, key: str) -> float:
    if (array := as_array(value, key)).ndim:
        raise BadInput(f"{key} has a list where a number should be: {quoted(value)}")
    return float(array)


def _flat(table: Mapping[Any, Any], what: str, whole: set[str] | None = None) -> dict[Key, Any]:
    """Each value under all the names that lead to it. A key in `whole` is one name, whatever it has in it."""

    def inside(held: Any, path: Key) -> list[tuple[Key, Any]]:
        if not isinstance(held, Mapping):
            return [(path, held)]
        if len(path) > 2:
            raise BadInput(f"{what} goes deeper than state, action and next state, at {quoted(', '.join(path))}")
        return [leaf for key, value in held.items() for leaf in inside(value, (*path, _name(key)))]

    found: dict[Key, Any] = {}
    for key, held in table.items():
        # A key such as (1, 2) is a cell, if the table below it still has actions in it.
        has_actions = isinstance(held, Mapping) and any(isinstance(one, Mapping | list) for one in held.values())
        is_cell = isinstance(key, tuple) and isinstance(held, Mapping) and _name(key) in map(_name, held)
        if has_actions or is_cell or _name(key) in (whole or ()):
            parts = [key]
        elif isinstance(key, str) and not isinstance(held, Mapping):
            parts = re.split(r" *, *" if "," in key else r"(?<=\S)-", key.strip("()"))
        else:
            parts = list(key) if isinstance(key, tuple) else [key]
        found.update(inside(held, tuple(map(_name, parts))))
    return found


def _from_outcomes(chances: Mapping[Key, Any], names: list[Any]) -> Parts:
    """As in Gymnasium, each action has a list of (probability, next state, reward, terminated)."""
    states, actions = Numbering("state", MAX_STATES), Numbering("action", MAX_PAIRS)
    states.extend([*map(_name, names), *(key[0] for key in chances)])
    table: dict[int, dict[str, list[Outcome]]] = {}
    for key, rows in chances.items():
        with at(f"P at {quoted(', '.join(key))}"):
            if len(key) > 2 or not all(isinstance(row, list | tuple) and 2 < len(row) < 5 for row in listed(rows)):
                raise BadInput("each outcome must be (probability, next state, reward, terminated)")
            outcomes = [
                Outcome(_number(chance, "P"), states[_name(to)], _number(reward, "R"), ends == [True])
                for chance, to, reward, *ends in rows
            ]
            actions.extend(key[1:])
            if outcomes:
                normalized((outcome.probability for outcome in outcomes), "its outcomes")
                table.setdefault(states[key[0]], {})[key[1] if key[1:] else NO_ACTION] = outcomes
    return Parts(list(states), [table.get(state, {}) for state in range(len(states))], np.zeros(len(states)), [])
