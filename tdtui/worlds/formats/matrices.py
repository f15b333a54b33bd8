"""Read a model from P and R: arrays in JSON or from Python, or tables by name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tdtui.errors import BadInput, unknown
from tdtui.garbage_collection import without_garbage_collection
from tdtui.worlds.formats.literals import assigned_in, read_json
from tdtui.worlds.formats.model_tables import Parts, as_array, from_tables, listed, rewards_by_state, state_named
from tdtui.worlds.graphworld import graph_world, normalized, with_state_rewards
from tdtui.worlds.limits import MAX_ACTIONS, MAX_STATES
from tdtui.worlds.names import Lookup, Numbering, tidy_name
from tdtui.worlds.reading import at, mistake, quoted
from tdtui.worlds.world import NO_ACTION, Floats, Outcome, World

KEY_NAMES = {
    "P": "p t pss transitions transition transition_matrix transition_probabilities transition_probs probabilities",
    "R": "r rewards reward reward_matrix",
    "states": "s states",
    "actions": "a actions",
    "start": "start initial initial_state start_state",
    "terminal": "terminal terminals terminal_states",
    "gamma": "gamma discount discount_factor γ",
    "about": "about name description",
}
KEYS = {name: key for key, names in KEY_NAMES.items() for name in names.split()}
ASSIGNMENT = re.compile(
    rf"(?im)^[ \t>]*({'|'.join(KEY_NAMES['P'].split())}) *= *(\w+\.array\(\s*)?(\[\s*(#.*+\s*+)*\[|\{{)"
)


def looks_like_matrices(text: str) -> bool:
    return bool(re.match(r"""\s*\{\s*["'0-9(][^:]*:""", text[:1000]) or ASSIGNMENT.search(text))


def read_matrix_text(name: str, text: str, file: str) -> World:
    """JSON, or Python as it is pasted from a course: P = np.array([...]) and R = ..."""
    try:
        document = read_json(text)
    except (ValueError, RecursionError) as error:
        with at(file):
            document = assigned_in(text, KEYS)
        if document is None:
            cause, line = getattr(error, "msg", "it is nested too deeply"), getattr(error, "lineno", 1)
            problem = f'not valid JSON ({cause}): write {{"P": [...], "R": [...]}}'
            raise mistake(f"{file}, line {line}", problem) from None
    with at(file):
        if not isinstance(document, dict):
            raise BadInput('a model in JSON is an object: write {"P": [...], "R": [...]}')
        if document.get("format") == "tdtui run":
            raise BadInput("this is a saved run, not a world: use `tdtui open`")
        has_p = any(KEYS.get(str(key).lower()) == "P" for key in document)
        is_only_p = not has_p and bool(document) and all(isinstance(value, dict) for value in document.values())
        return read_matrices(name, {"P": document} if is_only_p else document)


@without_garbage_collection()
def read_matrices(name: str, document: Mapping[Any, Any]) -> World:
    given: dict[str, Any] = {}
    for key, value in document.items():
        if str(key).lower() not in KEYS:
            raise BadInput(unknown("key", str(key), KEY_NAMES))
        if value is not None:
            given[KEYS[str(key).lower()]] = value
    if "P" not in given:
        raise BadInput("'P' is missing: give P[action][state][next state]")
    is_by_state = isinstance(given["P"], Mapping) and not all(map(_is_matrix, given["P"].values()))
    states, table, state_rewards, readings = from_tables(given) if is_by_state else _from_arrays(given)
    lookup = Lookup(states)
    for terminal in listed(given.get("terminal", [])):
        table[state_named(lookup, terminal)] = {}
    if state_rewards.any():
        table = with_state_rewards(table, leaving=state_rewards, entering=np.zeros(len(states)))
        readings = [*readings, "R(s) is paid as s is left"]
    world = graph_world(name, states, table, _start(given["start"], lookup, len(states)) if "start" in given else None)
    defaults = {**world.defaults, "gamma": str(given["gamma"])} if "gamma" in given else world.defaults
    return replace(world, defaults=defaults, readings=(*readings, *world.readings))


def _is_matrix(value: Any) -> bool:
    rows = listed(value)
    return bool(rows) and all(isinstance(row, list | np.ndarray) and len(row) == len(rows) for row in rows)


def _start(given: Any, lookup: Lookup, size: int) -> Floats:
    """A state, a list of equally likely ones, a table of probabilities, or one probability for each state."""
    chances, items = np.zeros(size), listed(given)
    are_numbers = all(isinstance(item, int | float | np.number) for item in items)
    if isinstance(given, Mapping):
        for state, chance in given.items():
            chances[state_named(lookup, state)] = as_array(chance, "start").sum()
    elif len(items) == size > 1 and are_numbers and abs(sum(items) - 1) < 1e-6:
        chances[:] = items
    else:
        for state in items:
            chances[state_named(lookup, state)] += 1 / len(items)
    return normalized(chances, "the start")


def _names(kind: str, given: Any, count: int) -> list[str]:
    names = Numbering(kind, MAX_STATES if kind == "state" else MAX_ACTIONS)
    is_a_count = given is None or (isinstance(given, int) and given == count)
    names.extend(tidy_name(str(name)) for name in (range(count) if is_a_count else listed(given)))
    if len(names) != count:
        raise BadInput(f"P has {count:,} {kind}s, but '{kind}s' names {len(names):,} different ones")
    return list(names)


def _from_arrays(given: Mapping[str, Any]) -> Parts:
    matrices, action_names = given["P"], given.get("actions")
    if isinstance(matrices, Mapping):  # a matrix under the name of each action
        matrices, action_names = list(matrices.values()), list(matrices)
    chances = as_array(matrices, "P")
    written_shape, has_actions = chances.shape, chances.ndim == 3
    states_first = has_actions and chances.shape[0] == chances.shape[2] != chances.shape[1]
    if states_first:
        chances = chances.swapaxes(0, 1)
    elif not has_actions:
        chances = chances[None]
    if chances.ndim != 3 or chances.shape[1] != chances.shape[2] or not chances.size:
        raise BadInput(f"P has the shape {written_shape}: it must be P[action][state][next state], or one square")
    count, size = chances.shape[:2]
    states = _names("state", given.get("states"), size)
    actions = _names("action", action_names, count) if has_actions else [NO_ACTION]
    rewards = _rewards(given.get("R", 0), states, actions)
    by_transition = _by_transition(0 * rewards if rewards.ndim == 1 else rewards, count, size, states_first)

    table: list[dict[str, list[Outcome]]] = [{} for _ in states]
    offered = chances.any(axis=2).T  # a row of zeros is an action that the state does not have
    for state, action in zip(*np.nonzero(offered), strict=True):
        targets = np.flatnonzero(chances[action, state])
        move = f"action {quoted(actions[action])} in" if has_actions else "leaving"
        row = normalized(chances[action, state, targets], f"{move} state {quoted(states[state])}")
        outcomes = zip(row.tolist(), targets.tolist(), by_transition[action, state, targets].tolist(), strict=True)
        table[state][actions[action]] = [Outcome(*outcome) for outcome in outcomes]
    readings = []
    if count == size > 1:  # the shapes cannot tell actions from states
        readings.append(
            "P is read as P[action][state][next state]" + (", R as R[state][action]" if rewards.ndim == 2 else "")
        )
    return Parts(states, list(table), rewards if rewards.ndim == 1 else np.zeros(size), readings)


def _rewards(written: Any, states: list[str], actions: list[str]) -> Floats:
    """R as an array, from a table by action or by state too."""
    if not isinstance(written, Mapping):
        return as_array(written, "R")
    keyed = {tidy_name(str(key)): value for key, value in written.items()}
    if set(keyed) == set(actions) and isinstance(keyed[actions[0]], list | tuple | np.ndarray):
        by_action = as_array([keyed[action] for action in actions], "R")
        return by_action.T if by_action.ndim == 2 else by_action
    return rewards_by_state(keyed, states)


def _by_transition(rewards: Floats, count: int, size: int, states_first: bool) -> Floats:
    """R[action][state][next state], from any shape that can stand for it."""
    shape = count, size, size
    if rewards.shape == (size, count):
        return np.broadcast_to(rewards.T[:, :, None], shape)
    if rewards.shape == (count, size):
        return np.broadcast_to(rewards[:, :, None], shape)
    if rewards.shape == (size, count, size) and (states_first or count != size):
        return rewards.swapaxes(0, 1)
    if rewards.shape in ((), (size,), (size, size), shape):
        return np.broadcast_to(rewards, shape)
    wanted = f"R[state] {(size,)}, R[state][action] {(size, count)} or R[action][state][next state] {shape}"
    raise BadInput(f"R has the shape {rewards.shape}: it must be {wanted}")
