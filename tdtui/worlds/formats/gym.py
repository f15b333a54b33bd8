"""Read the `P` table of a Gymnasium environment. States and actions are named by their index."""

import ast
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from tdtui.errors import BadInput, printable, unknown
from tdtui.worlds.graphworld import graph_world, normalized
from tdtui.worlds.limits import MAX_STATES
from tdtui.worlds.reading import NUMBER, as_number, at, checked_reward, quoted, split_outside_brackets
from tdtui.worlds.world import Floats, Outcome, World

NO_TABLE = "it has no table of transitions (P): try FrozenLake, CliffWalking or Taxi"
STEPS_TRIED = 2000  # to see whether an environment does what its table says


def read_gym(spec: str) -> World:
    """`spec` is an ID, and then any arguments: `FrozenLake-v1,is_slippery=false`."""
    identifier, *arguments = split_outside_brackets(spec) or [""]
    with at(f"gym:{spec[:80]}"), _make(identifier, dict(map(_argument, arguments))) as environment:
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
        except LookupError, TypeError, ValueError:
            raise BadInput("P[state][action] must list (probability, next state, reward, terminated)") from None
        _check_follows_table(environment, table)
        name = printable(",".join([f"gym:{environment.spec.id}", *arguments]))
        world = graph_world(name, [str(state) for state in range(len(model))], table, start)
        world = replace(world, about=f"Gymnasium's {environment.spec.id}: {world.about}")
        if limit := environment.spec.max_episode_steps:
            reading = f"Gymnasium's time limit of {limit:,} steps is the default --max-steps; exact values ignore it"
            defaults = {**world.defaults, "max-steps": str(limit)}
            world = replace(world, defaults=defaults, readings=(*world.readings, reading))
        return world


def _argument(text: str) -> tuple[str, object]:
    """A value is read as Python would read it, or as true, false or a fraction; failing those, as text."""
    key, has_value, value = (part.strip() for part in text.partition("="))
    if not has_value or not key.isidentifier() or key == "render_mode":
        raise BadInput(f"{quoted(text)} cannot be passed on: write arguments such as is_slippery=false,map_name=8x8")
    if value.lower() in ("true", "false"):
        return key, value.lower() == "true"
    if not NUMBER.fullmatch(value) and (fraction := as_number(value)) is not None:
        return key, fraction
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return key, ast.literal_eval(value)
    if value.startswith("[") and value.endswith("]"):  # the shell has taken the quotes off desc=["SF","FG"]
        return key, split_outside_brackets(value[1:-1])
    return key, value


def _make(identifier: str, arguments: dict[str, Any]) -> Any:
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
            return gymnasium.make(identifier, **{"disable_env_checker": True, **arguments})
    except (gymnasium.error.Error, ImportError, TypeError, ValueError, LookupError, AssertionError) as error:
        cause = " ".join(str(error).partition(" was raised from")[0].split())[:200]
        raise BadInput(f"Gymnasium cannot make it: {type(error).__name__}: {cause}") from None


def _check_follows_table(environment: Any, table: list[dict[str, list[Outcome]]]) -> None:
    """Refuse an environment whose `step` does things that its table does not list."""
    consequence = "so values worked out from the table would be wrong"
    if getattr(environment.unwrapped, "fickle_passenger", False):  # too rare for a short trial to be sure to meet
        raise BadInput(f"a fickle passenger's change of mind is not in its table (P), {consequence}: leave that out")
    state = None
    with suppress(NotImplementedError):  # some environments are only a table
        for trial, draw in enumerate(np.random.default_rng(0).random(STEPS_TRIED).tolist()):
            if state is None:
                state, _ = environment.reset(seed=trial)
            if not isinstance(state, int | np.integer) or not 0 <= state < len(table):
                raise BadInput(f"its observation {quoted(state)} is not a state of its table (P), {consequence}")
            if not table[state]:
                return
            action = int(draw * len(table[state]))
            next_state, reward, terminated, truncated, _ = environment.step(action)
            possible = [one[1:4] for one in table[state][str(action)] if one.probability]
            if np.ndim(next_state) or (next_state, reward, terminated) not in possible:
                seen = f"action {action} in state {state} led to {quoted(next_state)} and paid {reward}"
                raise BadInput(f"{seen}, which is not in its table (P), {consequence}")
            state = None if terminated or truncated else next_state


def _outcomes(model: Any, state: int, action: int) -> list[Outcome]:
    outcomes = [
        Outcome(float(chance), range(len(model)).index(int(to)), checked_reward(float(reward)), bool(terminated))
        for chance, to, reward, terminated in model[state][action]
    ]
    normalized((outcome.probability for outcome in outcomes), f"action {action} in state {state}")
    return outcomes


def _start(environment: Any, states: int) -> Floats | None:
    chances = getattr(environment.unwrapped, "initial_state_distrib", getattr(environment.unwrapped, "isd", None))
    return None if chances is None else normalized(np.reshape(chances, states), "initial_state_distrib")
