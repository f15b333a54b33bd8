"""`tdtui.solve`: a world's exact values, from its model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tdtui.api.inputs import WorldLike, world_and_settings
from tdtui.api.tables import by_name, q_array, v_array
from tdtui.errors import BadInput, unknown, value_errors
from tdtui.settings.declarations import SETTINGS, Settings
from tdtui.settings.rules import rules_in_force
from tdtui.settings.validation import resolve
from tdtui.solvers import exact, truth
from tdtui.solvers.exact import Solution
from tdtui.worlds.world import Floats, World
lazy from tdtui.figures.slides import solution_svg

SOLVE_SETTINGS = ("gamma", "policy", "epsilon")


@dataclass(frozen=True, eq=False, repr=False)
class SolveResult:
    world: World
    settings: Settings
    question: truth.Question
    solution: Solution

    @property
    def start_value(self) -> float:
        return self.solution.start_value + 0.0

    @cached_property
    def values(self) -> dict[str, float]:
        """v, by the name of each state that an episode can be in."""
        return by_name(self.world, self.solution.values, False)

    @property
    def v(self) -> Floats:
        return v_array(self.world, self.solution.values)

    @property
    def q(self) -> Floats:
        return q_array(self.world, self.solution.q)

    @property
    def greedy(self) -> dict[str, list[str]]:
        """Each state's best actions under these values."""
        world, best = self.world, exact.optimal_pairs(self.world, self.solution)
        states = np.flatnonzero(world.reachable).tolist()
        return {world.states[s]: [world.action_name(pair) for pair in world.pairs(s) if best[pair]] for s in states}

    @property
    def rules(self) -> list[str]:
        return rules_in_force(self.world, self.settings)

    def as_json(self) -> dict[str, Any]:
        q = by_name(self.world, self.solution.q, True)
        return {"start_value": self.start_value, "values": self.values, "q": q, "rules": self.rules}

    def svg(self) -> str:
        """A slide of the values and the policy."""
        return solution_svg(self.world, self.question, self.solution)

    _repr_svg_ = svg

    def __repr__(self) -> str:
        return f"<the exact values of {self.world.name}: {self.start_value:.6g} at the start>"


def solve(world: WorldLike = "cliff", **settings: object) -> SolveResult:
    """The best policy's values, or those of `policy`. It takes `gamma`, `policy`, `epsilon` and a world's options."""
    with value_errors():
        return solved(*world_and_settings(world, settings))


def solved(world: World, asked: Mapping[str, str]) -> SolveResult:
    """A reward process has no actions, so its one policy is evaluated."""
    for name in asked:
        if name not in SOLVE_SETTINGS:
            raise BadInput(unknown("setting of solve", name, SOLVE_SETTINGS))
    exact.require_model(world)
    if "epsilon" in asked and SETTINGS["epsilon"].read(asked["epsilon"]).power:
        raise BadInput("an exact answer needs a fixed ε: give --epsilon a number from 0 to 1")
    algo = "policy-evaluation" if asked.get("policy") or not world.has_actions else "value-iteration"
    settings = resolve(world, {"algo": algo, "epsilon": "0", "policy": "", **asked})
    question = settings.policy or None, settings.gamma, settings.epsilon.constant
    return SolveResult(world, settings, question, truth.answer(world, question))
