"""Where the greedy policy goes, taking the first of tied actions."""

from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise, starmap

import numpy as np

from tdtui.solvers.truth import policy_return
from tdtui.worlds.world import Floats, World

PAIRS_KEPT = 10_000
ROUTES_KEPT = 1000  # a thousand runs mostly find the same few


class GreedyRoutes:
    def __init__(self, world: World) -> None:
        self.world = world
        self._starts = np.flatnonzero(world.start).tolist()
        self._first_pair = world.first_pair.tolist()
        self._choices = list(starmap(range, pairwise(self._first_pair)))
        self._first_outcome = world.first_outcome.tolist()
        self._next_state = world.outcomes.next_state.tolist()
        self._ends = world.outcomes.ends.tolist()
        self._leads_to = lru_cache(PAIRS_KEPT)(self._next_states)
        self._return_of = lru_cache(ROUTES_KEPT)(self._solve)

    def pairs(self, value: Callable[[int], float], likeliest: bool = False) -> Iterator[int]:
        """The greedy pair of each state that it can come to, nearest first. `value` gives a pair's Q.

        With `likeliest`, it follows only the likeliest start and outcomes, which makes one path.
        """
        return self._walk(lambda state: max(self._choices[state], key=value), likeliest)

    def _walk(self, greedy_pair: Callable[[int], int], likeliest: bool = False) -> Iterator[int]:
        queue = [int(self.world.start.argmax())] if likeliest else list(self._starts)
        met = set(queue)
        for state in queue:
            pair = greedy_pair(state)
            yield pair
            for next_state in self._leads_to(pair, likeliest):
                if next_state not in met:
                    met.add(next_state)
                    queue.append(next_state)

    def _next_states(self, pair: int, likeliest: bool) -> list[int]:
        outcomes = [self.likeliest_outcome(pair)] if likeliest else self._outcomes(pair)
        return [self._next_state[outcome] for outcome in outcomes if not self._ends[outcome]]

    def _outcomes(self, pair: int) -> range:
        return range(self._first_outcome[pair], self._first_outcome[pair + 1])

    def likeliest_outcome(self, pair: int) -> int:
        return max(self._outcomes(pair), key=self.world.outcomes.probability.item)

    def expected_return(self, q: Floats, gamma: float) -> float | None:
        if count := self.world.actions_in_every_state:  # as on most maps, and quicker
            actions, first_pair = q.reshape(-1, count).argmax(axis=1).tolist(), self._first_pair
            pairs = self._walk(lambda state: first_pair[state] + actions[state])
        else:
            pairs = self.pairs(q.tolist().__getitem__)
        return self._return_of(array("i", pairs).tobytes(), gamma)

    def _solve(self, pairs: bytes, gamma: float) -> float | None:
        policy = np.zeros(len(self.world.pair_action), dtype=bool)
        policy[np.frombuffer(pairs, dtype=np.int32)] = True
        return policy_return(self.world, policy, gamma)


greedy_routes = lru_cache(8)(GreedyRoutes)


def greedy_return(world: World, q: Floats, gamma: float) -> float | None:
    """The exact expected return of the greedy policy; None where it has none."""
    return greedy_routes(world).expected_return(q, gamma)


def route_length(world: World, q: Floats) -> float:
    """The moves of the greedy route from the likeliest start, by the likeliest outcomes. Infinite if it loops."""
    routes = greedy_routes(world)
    pairs = list(routes.pairs(q.item, likeliest=True))
    return len(pairs) if world.outcomes.ends[routes.likeliest_outcome(pairs[-1])] else np.inf
