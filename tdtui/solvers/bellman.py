"""The Bellman equations over a whole world at once. Sweeping and exact solving are both built from these."""

from functools import lru_cache, reduce
from itertools import pairwise

import numpy as np

from tdtui.worlds.world import Flags, Floats, World


def action_values(world: World, values: Floats, gamma: float) -> Floats:
    """q(s,a) = Σ p(s′,r|s,a) [r + γ v(s′)]."""
    outcomes = world.outcomes
    next_value = np.where(outcomes.ends, 0.0, values[outcomes.next_state])
    return np.add.reduceat(outcomes.probability * (outcomes.reward + gamma * next_value), world.first_outcome[:-1])


def action_values_in_place(world: World, values: Floats, gamma: float, policy: Floats | None) -> Floats:
    """The same, a state at a time, with each state's new value used by those after it.

    That value is the mean of its action values under `policy`, or without one their largest.
    """
    v = [*values.tolist(), 0.0]  # the last stands for an ending
    q, weights = [0.0] * len(world.pair_action), [] if policy is None else policy.tolist()
    for state, first, last, pairs in _backups(world):
        mean = 0.0  # `sum` rounds differently from one Python to another, and saved runs must replay
        for pair, outcomes in enumerate(pairs, first):
            total = 0.0
            for probability, reward, next_state in outcomes:
                total += probability * (reward + gamma * v[next_state])
            q[pair] = total
            if weights:
                mean += weights[pair] * total
        v[state] = mean if weights else max(q[first:last])
    return np.array(q)


@lru_cache(maxsize=2)
def _backups(world: World) -> list[tuple[int, int, int, list[list[tuple[float, float, int]]]]]:
    """Each reachable state, the range of its pairs, and their outcomes, as lists that Python reads quickly."""
    table, first_outcome, first_pair = world.outcomes, world.first_outcome.tolist(), world.first_pair.tolist()
    next_states = np.where(table.ends, len(world.states), table.next_state)
    outcomes = list(zip(table.probability.tolist(), table.reward.tolist(), next_states.tolist(), strict=True))
    by_pair = [outcomes[first:last] for first, last in pairwise(first_outcome)]
    return [
        (state, first_pair[state], first_pair[state + 1], by_pair[first_pair[state] : first_pair[state + 1]])
        for state in np.flatnonzero(world.reachable).tolist()
    ]


def state_sums(world: World, by_pair: Floats | Flags) -> Floats:
    return np.bincount(world.pair_state, by_pair, len(world.states)).astype(float, copy=False)


def state_maxima(world: World, q: Floats) -> Floats:
    """max q(s,a) for each state; 0 for one that has no actions."""
    if count := world.actions_in_every_state:  # as on most maps, and several times quicker
        return np.array(reduce(np.maximum, q.reshape(-1, count).T), dtype=float)
    acts = world.first_pair[1:] > world.first_pair[:-1]
    best = np.zeros(len(world.states))
    best[acts] = np.maximum.reduceat(q, world.first_pair[:-1][acts])
    return best


def greedy_pairs(world: World, q: Floats, tolerance: float = 0.0) -> Flags:
    """Every pair that ties for best in its state, to within a relative `tolerance`."""
    best = state_maxima(world, q)[world.pair_state]
    return np.asarray(q >= best - tolerance * np.abs(best))


def shown_greedy(world: World, q: Floats, tolerance: float = 0.0) -> Flags:
    """The pairs for a picture to mark: the best of each state, leaving out the actions that a recording invented."""
    if not world.invented.any():
        return greedy_pairs(world, q, tolerance)
    return greedy_pairs(world, np.where(world.invented, q.min() - 1, q), tolerance) & ~world.invented


def first_marked(world: World, marked: Flags) -> Flags:
    """Keep only each state's first marked pair."""
    pairs = np.flatnonzero(marked)
    first = np.zeros_like(marked)
    states = world.pair_state[pairs]
    begins_a_state = np.ones(len(pairs), dtype=bool)
    begins_a_state[1:] = states[1:] != states[:-1]
    first[pairs[begins_a_state]] = True
    return first


def evenly_over(world: World, marked: Flags) -> Floats:
    """The policy that picks among each state's marked pairs at random."""
    return marked / np.maximum(state_sums(world, marked), 1)[world.pair_state]


def random_policy(world: World) -> Floats:
    return evenly_over(world, np.ones(len(world.pair_action), dtype=bool))


def softened(world: World, policy: Floats | Flags, epsilon: float) -> Floats:
    """The policy, but acting at random with chance ε."""
    return (1 - epsilon) * policy + epsilon * random_policy(world)
