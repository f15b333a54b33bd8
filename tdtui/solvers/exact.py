"""Exact answers from the world's model: a policy's values, and the best policy's."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdtui.errors import BadInput, Failure
from tdtui.solvers import bellman
from tdtui.solvers.free_loops import free_states, with_stopping
from tdtui.solvers.linear import Links, solve_chain
from tdtui.solvers.pausing import wait_if_paused
from tdtui.worlds.policies import read_policy
from tdtui.worlds.world import Flags, Floats, World, reachable_from

TIE = 1e-11  # exact values closer than this, relative to their size, differ only by rounding
WARM_UP_SWEEPS, CHECK_EVERY = 400, 8  # checking whether they have settled costs half a sweep


class NoFiniteValue(Failure):
    pass


@dataclass(frozen=True, eq=False)
class Solution:
    values: Floats
    q: Floats
    start_value: float

    @classmethod
    def of(cls, world: World, values: Floats, gamma: float) -> Solution:
        return cls(values, bellman.action_values(world, values, gamma), float(world.start @ values))

    def table(self, by_pair: bool) -> Floats:
        return self.q if by_pair else self.values


def chain_values(world: World, policy: Floats, gamma: float, states: Flags) -> Floats:
    """Solve v = r + γPv over `states`, which the policy must never leave. Elsewhere 0.

    At γ = 1 it is nan where the policy may go on for ever, unless nothing more is paid from then on.
    """
    outcomes, size = world.outcomes, int(states.sum())
    source = world.pair_state[world.outcome_pair]
    chance = policy[world.outcome_pair] * outcomes.probability
    used = states[source] & (chance > 0)
    place = np.cumsum(states) - 1
    rows, chance, ends = place[source[used]], chance[used], outcomes.ends[used]
    leak = np.bincount(rows, chance * np.where(ends, 1.0, 1 - gamma), size)
    reward = np.bincount(rows, chance * outcomes.reward[used], size)
    links: Links = [{} for _ in range(size)]
    columns = place[outcomes.next_state[used][~ends]]
    for row, column, weight in zip(
        rows[~ends].tolist(), columns.tolist(), (gamma * chance[~ends]).tolist(), strict=True
    ):
        links[row][column] = links[row].get(column, 0.0) + weight
    if gamma == 1:
        will_be_paid = reachable_from(reward != 0, columns, rows[~ends])
        for row in np.flatnonzero(~will_be_paid).tolist():
            links[row], leak[row] = {}, 1.0
    values = np.zeros(len(world.states))
    values[states] = solve_chain(links, leak.tolist(), reward.tolist())
    return values


def evaluate(world: World, policy: Floats, gamma: float, whose: str = "this policy") -> Solution:
    """v_π and q_π."""
    require_model(world)
    values = chain_values(world, policy, gamma, world.reachable)
    if len(endless := np.flatnonzero(~np.isfinite(values))):
        raise NoFiniteValue(
            f"{whose} may never end from {world.states[endless[0]]}, so at γ = 1 it has no finite value: try γ below 1"
        )
    return Solution.of(world, values, gamma)


@lru_cache(maxsize=8)
def best(world: World, gamma: float, epsilon: float = 0.0) -> Solution:
    """v* and q*; with ε above 0, those of the best policy that must explore that often."""
    require_model(world)
    if gamma < 1:
        return _best_that_ends(world, gamma, epsilon)
    solution = None
    if can_end(world, np.ones(len(world.pair_action), dtype=bool))[world.reachable].all():
        solution = _best_that_ends(world, gamma, epsilon)
        if solution.values.min() >= 0:
            return solution
    # Going on for ever at no cost is worth 0, which is what stopping would be worth.
    free = free_states(world, every_action=epsilon > 0)
    if solution and not (solution.values[free] < 0).any():
        return solution
    return Solution.of(world, _best_that_ends(with_stopping(world, free), gamma, epsilon).values, gamma)


def _best_that_ends(world: World, gamma: float, epsilon: float) -> Solution:
    """Cheap sweeps of value iteration find a good policy, and policy iteration makes it exact."""
    uniform = bellman.random_policy(world)
    q = np.zeros(len(uniform))
    for sweep in range(1, min(WARM_UP_SWEEPS, len(world.states)) + 1):  # by then a reward has reached every state
        wait_if_paused()
        values = (1 - epsilon) * bellman.state_maxima(world, q) + epsilon * bellman.state_sums(world, uniform * q)
        q, before = bellman.action_values(world, values * world.reachable, gamma), q
        if sweep % CHECK_EVERY == 0 and np.allclose(q, before, rtol=1e-6, atol=0):
            break
    chosen = bellman.first_marked(world, bellman.greedy_pairs(world, q))
    if gamma == 1:
        chosen = with_a_way_to_end(world, chosen)
    while True:
        solution = evaluate(world, bellman.softened(world, chosen, epsilon), gamma, "the best policy")
        good = optimal_pairs(world, solution)
        # Changing only the actions that are really worse ends the search, and keeps a policy that ends ending.
        improvable = (world.reachable & (bellman.state_sums(world, chosen & good) == 0))[world.pair_state]
        if not improvable.any():
            return solution
        chosen = np.where(improvable, bellman.first_marked(world, good), chosen)


def optimal_pairs(world: World, solution: Solution) -> Flags:
    """The pairs that tie for best, allowing for rounding in the terms that were summed to get them."""
    outcomes = world.outcomes
    terms = np.abs(outcomes.reward) + np.abs(solution.values[outcomes.next_state])
    slack = TIE * np.add.reduceat(outcomes.probability * terms, world.first_outcome[:-1])
    return np.asarray(solution.q + slack >= bellman.state_maxima(world, solution.q - slack)[world.pair_state])


def can_end(world: World, pairs: Flags) -> Flags:
    """The states from which taking only these pairs has some chance of ending."""
    used, ends = pairs[world.outcome_pair], world.outcomes.ends
    source = world.pair_state[world.outcome_pair]
    exits = np.bincount(source[used & ends], minlength=len(world.states)) > 0
    return reachable_from(exits, world.outcomes.next_state[used & ~ends], source[used & ~ends])


def with_a_way_to_end(world: World, chosen: Flags) -> Flags:
    """Point the states where a policy is stuck toward those where it is not."""
    may_end = can_end(world, chosen)
    while (stuck := world.reachable & ~may_end).any():
        leads_on = np.logical_or.reduceat(
            world.outcomes.ends | may_end[world.outcomes.next_state], world.first_outcome[:-1]
        )
        leads_on &= stuck[world.pair_state]
        if not leads_on.any():
            name = world.states[int(stuck.argmax())]
            raise NoFiniteValue(f"no policy ever ends from {name}, so at γ = 1 it has no finite value: try γ below 1")
        redirected = bellman.state_sums(world, leads_on) > 0
        chosen = np.where(redirected[world.pair_state], bellman.first_marked(world, leads_on), chosen)
        may_end |= redirected
    return chosen


def named_policy(world: World, name: str, gamma: float, epsilon: float) -> Floats:
    """The chance of each pair under any form of `--policy`, with ε of exploring on top."""
    if name in ("", "random"):
        return bellman.random_policy(world)
    if name == "optimal":
        return bellman.softened(world, bellman.evenly_over(world, optimal_pairs(world, best(world, gamma))), epsilon)
    return bellman.softened(world, read_policy(world, name)[0], epsilon)


def require_model(world: World) -> None:
    if world.recording:
        estimate = "train --algo td --batch gives its best estimate"
        raise BadInput(f"a recording has no model, so no exact answer: {estimate}. A model's rows need a probability")
