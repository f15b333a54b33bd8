"""From Python's values to the text that the command line would be given, so that both are checked in one way."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from tdtui.agents.custom import register, with_agent_loaded
from tdtui.errors import BadInput, unknown, value_errors
from tdtui.settings.setup import prepare
from tdtui.settings.validation import setting_named
from tdtui.worlds.options import WORLD_OPTIONS
from tdtui.worlds.policies import rules_from_mapping, rules_text
from tdtui.worlds.tables import table_from_mapping, table_text
from tdtui.worlds.world import World

type WorldLike = str | os.PathLike[str] | World


def load_world(world: WorldLike, **options: object) -> World:
    """A world from any form that the command line takes. `options` are the flags that shape one, such as `slip`."""
    with value_errors():
        for name in options:
            if setting_named(name) not in WORLD_OPTIONS:
                raise BadInput(unknown("option of a world", name, WORLD_OPTIONS))
        return world_and_settings(world, options)[0]


def world_and_settings(world: WorldLike, given: Mapping[str, object]) -> tuple[World, dict[str, str]]:
    spec = os.fspath(world) if isinstance(world, os.PathLike) else world
    if not isinstance(spec, str | World):
        raise BadInput(f"a world is a name, a file, text or a tdtui.World, not {world!r:.60}")
    named = by_setting(given)
    if isinstance(init := named.get("init"), np.ndarray | list):
        shaping = {name: as_typed(name, value) for name, value in named.items() if name in WORLD_OPTIONS}
        named["init"] = by_names(prepare(spec, shaping)[0], np.asarray(init, dtype=float))
    return prepare(spec, with_agent_loaded({name: as_typed(name, value) for name, value in named.items()}))


def by_setting(given: Mapping[str, object]) -> dict[str, object]:
    """From keywords such as `lambda_` and `max_steps`. One that is None was not given."""
    return {setting_named(name.rstrip("_")): value for name, value in given.items() if value is not None}


def as_typed(name: str, value: object) -> str:
    if name == "algo" and not isinstance(value, str | os.PathLike):
        return register(value).name  # type: ignore[arg-type]
    if isinstance(value, Mapping):
        try:
            return table_text(table_from_mapping(value)) if name == "init" else rules_text(rules_from_mapping(value))
        except (ValueError, TypeError) as error:
            raise BadInput(f"--{name}: {error}") from None
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # so that 1e4 serves for a count
    return str(value)


def by_names(world: World, table: np.ndarray[Any, Any]) -> dict[str, Any]:
    """From an array in the shape of a result's `v` or `q`."""
    states = np.flatnonzero(world.reachable).tolist()
    shapes = [(len(world.states),), (len(world.states), len(world.actions))]
    if table.shape not in shapes:
        raise BadInput(f"--init must have the shape {shapes[0]} or {shapes[1]} in this world, not {table.shape}")
    if table.ndim == 1:
        return {world.states[s]: table[s] for s in states}
    return {
        world.states[s]: {world.action_name(pair): table[s, world.pair_action[pair]] for pair in world.pairs(s)}
        for s in states
    }
