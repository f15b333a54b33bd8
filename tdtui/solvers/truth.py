"""The exact answer that each method converges to, and how a learned table measures up."""

from functools import lru_cache

import numpy as np

from tdtui.solvers import bellman, exact
from tdtui.solvers.exact import Solution
from tdtui.worlds.policies import policy_label
from tdtui.worlds.world import Flags, Floats, World, reachable_from

type Question = tuple[str | None, float, float]  # the policy to evaluate, or None for the best; then γ and ε


@lru_cache(maxsize=8)
def answer(world: World, asked: Question) -> Solution:
    policy, gamma, epsilon = asked
    if policy is None:
        return exact.best(world, gamma, epsilon)
    chances = exact.named_policy(world, policy, gamma, epsilon)
    return exact.evaluate(world, chances, gamma, f"the {policy_label(policy)} policy")


@lru_cache(maxsize=8)
def graded_entries(world: World, learns_q: bool) -> Flags:
    """The entries of reachable non-terminal states."""
    return world.reachable[world.pair_state] if learns_q else world.reachable


def is_certain(world: World) -> bool:
    """Whether nothing in the world is left to chance: one start, one outcome for each action, and no noise."""
    return world.deterministic and np.count_nonzero(world.start) == 1 and not world.outcomes.noise.any()


def greedy_policy(world: World, q: Floats) -> Flags:
    return bellman.first_marked(world, bellman.greedy_pairs(world, q))


def states_met(world: World, policy: Flags) -> Flags:
    goes_on = policy[world.outcome_pair] & ~world.outcomes.ends
    return reachable_from(
        world.start > 0, world.pair_state[world.outcome_pair[goes_on]], world.outcomes.next_state[goes_on]
    )


def policy_return(world: World, policy: Flags, gamma: float) -> float | None:
    """The exact expected return of always taking the marked pairs; None if it is not finite."""
    met = states_met(world, policy)
    value = float(world.start @ exact.chain_values(world, policy.astype(float), gamma, met))
    return value if np.isfinite(value) else None
