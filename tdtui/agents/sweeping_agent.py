"""What dynamic programming's methods share. With the model known, a step is one sweep (S&B chapter 4).

A sweep works on whole arrays, so Q is flat here, with an entry for each pair. Every entry is updated from the table
as it stood before the sweep, or with `--in-place` from the states already swept. Either way, a sweep shrinks
the error by at least γ.
"""

from typing import Any, ClassVar

import numpy as np

from tdtui.agents.agent import Agent, Parameter
from tdtui.agents.curves import Curves
from tdtui.agents.loop import end_episode
from tdtui.agents.step import Step
from tdtui.agents.whole_table import Improvement, Sweep, SweptPolicy
from tdtui.solvers import bellman
from tdtui.solvers.exact import TIE
from tdtui.solvers.truth import graded_entries
from tdtui.worlds.world import Flags, Floats, World


class SweepingAgent(Agent):
    sweeps = True
    has_step_size = False
    compiles = False
    contracts: ClassVar[bool] = True  # γᵏ bounds its error
    saved = {"largest_change": "largest_change"}
    takes: ClassVar[tuple[str, ...]] = ("sweeps",)
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter("in-place", False, "a sweep uses each new value at once, in the states' order"),
    )

    in_place: bool
    world: World
    policy: Floats  # the probability of each pair under `--policy`
    Q: Any
    V: Any

    def setup(self) -> None:
        setattr(self, self.table_name, self.values())
        self.largest_change = 0.0  # in the latest sweep
        self.looked_up = np.zeros(0)  # the state values that it read
        self.latest_values = np.zeros(0)  # and those that it left
        self.solved = False  # whether it solved its policy's equations, in place of sweeping
        self.improvement: Improvement | None = None  # if it began by changing its policy

    def sweep(self) -> Floats:
        """The new table."""
        raise NotImplementedError

    def state_values(self) -> Floats:
        """V, which the next sweep bootstraps on."""
        raise NotImplementedError

    def weights(self) -> Floats | None:
        """The policy under which a state's action values are averaged. None if their largest is taken."""
        raise NotImplementedError

    def expected_update(self, V: Floats) -> Floats:
        """Σ p(s′,r|s,a) [ r + γ V(s′) ], for every pair."""
        self.looked_up = V.copy()
        if self.in_place:
            return bellman.action_values_in_place(self.world, V, self.gamma, self.weights())
        return bellman.action_values(self.world, V, self.gamma)

    def greedy(self) -> Flags:
        """The pairs to draw as arrows beside the state values."""
        Q = self.Q if self.learns_q else bellman.action_values(self.world, self.V, self.gamma)
        return bellman.greedy_pairs(self.world, Q, TIE)

    def stage(self) -> tuple[str, bool]:
        """What the latest sweep was part of, and whether that is a turning point."""
        return "", False

    def has_converged(self) -> bool:
        return self.largest_change <= 1e-12 * float(np.abs(self.values()).max())

    def swept_policy(self) -> SweptPolicy:
        return SweptPolicy(self.state_values(), self.greedy(), self.weights() is not None, self.contracts)

    def latest_sweep(self) -> Sweep:
        Q = self.values() if self.learns_q else None
        return Sweep(
            self.world, self.gamma, self.in_place, self.weights(), self.looked_up, self.latest_values.copy(), Q,
            self.has_converged(), self.solved, self.improvement, *self.stage(),
        )  # fmt: skip

    def sweep_until(self, sweeps: int, step: Step, curves: Curves) -> None:
        """Each sweep counts as a step, and as an episode that earns the start's value."""
        graded = graded_entries(self.world, self.learns_q)
        table = self.Q if self.learns_q else self.V
        while step.count < sweeps:
            new = np.where(graded, self.sweep(), table)
            self.largest_change = float(np.abs(new - table).max())
            table[:] = new
            step.count += 1
            step.time, step.terminated = 1, True
            self.latest_values = self.state_values()
            step.episode_return = float(self.world.start @ self.latest_values)
            if len(curves.truth):
                squares = np.square(table[graded] - curves.truth)
                curves.errors[step.episodes % len(curves.errors)] = np.sqrt(squares.cumsum()[-1] / len(squares))
            end_episode(self, step, curves)
