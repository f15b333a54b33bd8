"""Read the `P` table of a Gymnasium environment. States and actions are named by their index."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from tdtui.errors import BadInput, unknown
from tdtui.worlds.graphworld import graph_world, shares
from tdtui.worlds.limits import MAX_STATES
from tdtui.worlds.reading import at, checked_reward
from tdtui.worlds.world import Floats, Outcome, World

NO_TABLE = "it has no table of transitions (P): try FrozenLake, CliffWalking or Taxi"


def read_gym(identifier: str) -> World:
    with at(f"gym:{identifier[:80]}"), _make(identifier.strip()) as environment:
        model = getattr(environment.unwrapped, "P", None)
        if not isinstance(model, dict | list):
            raise BadInput(NO_TABLE)
        if len(model) > MAX_STATES:
            raise BadInput(f"it has more states than the limit of {MAX_STATES:,}")
        try:
            table = [
                {str(action): _outcomes(model, state, action) for action in range(len(model[state]))}
                for state in range(len(model))
            ]
            start = _start(environment, len(model))
        except (LookupError, TypeError, ValueError):
            raise BadInput("P[state][action] must list (probability, next state, reward, terminated)") from None
        world = graph_world(f"gym:{environment.spec.id}", [str(state) for state in range(len(model))], table, start)
        return replace(world, about=f"Gymnasium's {environment.spec.id}: {world.about}")


def _make(identifier: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise BadInput("this needs the gym extra: install it with `pip install gymnasium`") from None
    # "module:ID" registers a user's own environment, so only a plain ID can be looked up beforehand.
    known = {*gymnasium.registry, *(spec.name for spec in gymnasium.registry.values() if not spec.namespace)}
    if ":" not in identifier and identifier not in known:
        raise BadInput(unknown("environment", identifier, gymnasium.registry))
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(identifier, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise BadInput(f"Gymnasium cannot make it: {' '.join(str(error).split())[:200]}") from None


def _outcomes(model: Any, state: int, action: int) -> list[Outcome]:
    outcomes = [
        Outcome(float(chance), range(len(model)).index(int(to)), checked_reward(float(reward)), bool(terminated))
        for chance, to, reward, terminated in model[state][action]
    ]
    shares((outcome.probability for outcome in outcomes), f"action {action} in state {state}")
    return outcomes


def _start(environment: Any, states: int) -> Floats:
    chances = getattr(environment.unwrapped, "initial_state_distrib", None)
    if chances is None:
        raise BadInput("it does not say where episodes start: give it an initial_state_distrib, as FrozenLake has")
    return shares(np.reshape(chances, states), "initial_state_distrib")
