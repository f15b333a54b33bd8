"""Policy iteration: evaluate a policy, make it greedy, and repeat (S&B 4.3)."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tdtui.agents.agent import Parameter
from tdtui.agents.sweeping_agent import SweepingAgent
from tdtui.agents.whole_table import Improvement
from tdtui.solvers import bellman
from tdtui.solvers.exact import TIE, chain_values
from tdtui.solvers.free_loops import free_pairs
from tdtui.worlds.world import NONE, Flags, Floats

THRESHOLD = 1e-3  # the policy is improved once a sweep moves nothing further than this,
MOST_SWEEPS = 10  # or after this many, since the values of a policy that never ends would never converge


class PolicyIteration(SweepingAgent):
    algo = "policy-iteration"
    rank = 220
    title = "Policy iteration"
    about = "evaluates a policy, improves it, and repeats"
    rule = "Q(s,a) ← Σ p(s′,r|s,a) [ r + γ Σ π(a′|s′) Q(s′,a′) ]"
    bootstrap = "Σ π(a′|s′) Q(s′,a′)"
    backup = "model, expectation"
    contracts = False
    saved = {"policy": "pi", "evaluation_sweeps": "evaluation_sweeps", "improved_states": "improved_states"}
    takes = ("sweeps", "policy")
    parameters = (
        *SweepingAgent.parameters,
        Parameter("evaluation", "truncated", "policy iteration: truncated or exact", choices=("truncated", "exact")),
    )

    evaluation: str

    @classmethod
    def objection(cls, settings: Mapping[str, Any]) -> str | None:
        if settings["evaluation"] == "exact" and (settings["in-place"] or settings["sweeps"]):
            return "--evaluation exact solves each policy and makes no sweeps: --episodes N stops after N policies"
        return None

    def setup(self) -> None:
        super().setup()
        self.pi = self.policy.copy()
        self.evaluation_sweeps = 0  # spent on the present policy
        self.improved_states = NONE  # how many the latest sweep's improvement changed, if it made one

    def state_values(self) -> Floats:
        return bellman.state_sums(self.world, self.pi * self.Q)

    def weights(self) -> Floats:
        return self.pi

    def sweep(self) -> Floats:
        self.improved_states, self.improvement = NONE, None
        evaluated = self.evaluation_sweeps > 0 and self.largest_change < THRESHOLD
        if evaluated or self.evaluation_sweeps >= MOST_SWEEPS:
            self.improve()
        self.evaluation_sweeps += 1
        V = self.state_values()
        if self.evaluation == "exact":
            V = self.exact_values(V)
        return self.expected_update(V)

    def exact_values(self, V: Floats) -> Floats:
        """v_π, from its linear equations. A policy that has no finite value is swept instead, from V."""
        world = self.world
        swept = bellman.state_sums(world, self.pi * bellman.action_values(world, V, self.gamma))
        is_solved = self.improved_states == 0 and np.allclose(swept[world.reachable], V[world.reachable], 1e-13, 0)
        exact = V if is_solved else chain_values(world, self.pi, self.gamma, world.reachable)
        self.solved = bool(np.isfinite(exact).all())
        if self.solved:
            self.evaluation_sweeps = MOST_SWEEPS  # so the next step improves
        return exact if self.solved else V

    def improve(self) -> None:
        world = self.world
        best = bellman.greedy_pairs(world, self.Q, TIE)
        greedy = bellman.evenly_over(world, best)
        if self.evaluation == "exact":  # as in the book, a policy changes only where it can do better
            greedy = bellman.evenly_over(world, bellman.first_marked(world, best)) if self.first_tie else greedy
            can_do_better = bellman.state_sums(world, (self.pi > 0) & ~best) > 0
            greedy = np.where(can_do_better[world.pair_state], greedy, self.pi)
        Q = self.Q.copy()
        if self.gamma == 1 and np.array_equal(greedy, self.pi):
            greedy, Q = self.with_free_loops()
            self.Q[:] = Q
        changed = world.reachable & (bellman.state_sums(world, greedy != self.pi) > 0)
        self.improvement = Improvement(self.pi, greedy, Q)
        self.pi, self.improved_states, self.evaluation_sweeps = greedy, int(changed.sum()), 0

    def with_free_loops(self) -> tuple[Floats, Floats]:
        """The policy and Q, once each state that is worth less than 0, and could go on for ever at no cost, does so.

        At γ = 1 a free loop's Q is only the value of the state that it leads to, so being greedy never finds it.
        """
        world = self.world
        loops = free_pairs(world) & (self.state_values() < -TIE)[world.pair_state]
        switches = (bellman.state_sums(world, loops) > 0)[world.pair_state]
        return np.where(switches, bellman.evenly_over(world, loops), self.pi), np.where(loops, 0.0, self.Q)

    def greedy(self) -> Flags:
        return np.asarray(self.pi > 0)

    def stage(self) -> tuple[str, bool]:
        count = self.improved_states
        if count != NONE:
            result = f"changes in {count:,} {'state' if count == 1 else 'states'}" if count else "stays as it was"
            return f"Improvement: made greedy, the policy {result}.", True
        if self.evaluation != "exact":
            return f"Evaluation: sweep {self.evaluation_sweeps} on the present policy.", False
        return "" if self.solved else "Evaluation: this policy may never end, so it is swept, not solved.", False

    def has_converged(self) -> bool:
        return super().has_converged() and self.improved_states == 0
