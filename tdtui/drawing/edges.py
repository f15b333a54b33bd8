"""A small world as states in an order and labelled edges between them, ready for a diagram."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tdtui.drawing.numbers import number
from tdtui.worlds.world import World

MOST_STATES = 16
MOST_OUTCOMES = 5000
MOST_PARALLEL = 3  # more edges than this between two states are drawn as one


class Edge(NamedTuple):
    source: int
    target: int
    pairs: frozenset[int]
    rewards: frozenset[float]  # empty if it may pay anything
    action: str
    reward: str  # always signed, so that it cannot be misread beside a line
    chance: str  # empty if it is certain; for a recording, how often it happened, if more than once

    def was_taken(self, pair: int, next_state: int, reward: float) -> bool:
        return pair in self.pairs and next_state == self.target and (not self.rewards or reward in self.rewards)


class Graph(NamedTuple):
    states: tuple[int, ...]
    edges: tuple[Edge, ...]


def reward_text(reward: float, noise: float = 0.0) -> str:
    return number(reward, 2, signed=True) + (f"±{number(noise, 2)}" if noise else "")


@lru_cache(maxsize=4)
def graph_of(world: World) -> Graph | None:
    """None if the world is too large to take in as a diagram."""
    if world.reachable.sum() > MOST_STATES or len(world.outcomes.reward) > MOST_OUTCOMES:
        return None
    outcomes = world.outcomes
    # For each source and target, the weight of each pair, reward and noise.
    links: dict[tuple[int, int], dict[tuple[int, float, float], float]] = defaultdict(lambda: defaultdict(float))
    for index, pair in enumerate(world.outcome_pair.tolist()):
        if world.reachable.item(source := world.pair_state.item(pair)):
            kind = pair, outcomes.reward.item(index), outcomes.noise.item(index)
            weight = 1 if world.recording else outcomes.probability.item(index)
            links[source, outcomes.next_state.item(index)][kind] += weight
    edges = tuple(edge for ends, weights in links.items() for edge in edges_between(world, *ends, weights))
    states = in_order(world, edges)
    return Graph(states, straight_on_first(world, states, edges)) if len(states) <= MOST_STATES else None


def straight_on_first(world: World, states: tuple[int, ...], edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
    """The eye follows a straight line through a state that has several ways in, so it should be one that happened."""
    if not world.recording:
        return edges
    pairs, outcomes = world.recording.pair.tolist(), world.outcomes
    neighbours = set(pairwise(states))
    straight_on = Counter(
        (pair, outcomes.next_state.item(row), outcomes.reward.item(row))
        for row, (before, pair) in enumerate(pairwise(pairs), 1)
        if not world.recording.last[row - 1] and (world.pair_state[before], world.pair_state[pair]) in neighbours
    )

    def times(edge: Edge) -> int:
        ways_in = {other.source for other in edges if other.target == edge.source}
        return sum(count for step, count in straight_on.items() if edge.was_taken(*step)) if len(ways_in) > 1 else 0

    return tuple(sorted(edges, key=times, reverse=True))


def edges_between(world: World, source: int, target: int, weights: dict[tuple[int, float, float], float]) -> list[Edge]:
    """Actions that all do the same share an edge. The likeliest edge comes first."""
    alike: dict[tuple[float, float, float], list[int]] = defaultdict(list)
    for (pair, reward, noise), weight in sorted(weights.items(), key=lambda item: -item[1]):
        alike[reward, noise, weight].append(pair)
    if len(alike) > MOST_PARALLEL:
        pairs, rewards = sorted({pair for pair, _, _ in weights}), sorted({reward for _, reward, _ in weights})
        span = " to ".join(map(reward_text, dict.fromkeys((rewards[0], rewards[-1]))))
        return [Edge(source, target, frozenset(pairs), frozenset(), action_text(world, pairs), span, "")]
    edges = []
    for (reward, noise, weight), pairs in alike.items():
        chance = "" if weight == 1 else f"×{weight:,.0f}" if world.recording else f"p={number(weight, 2)}"
        paid = frozenset(() if noise else [reward])
        action = action_text(world, pairs)
        edges.append(Edge(source, target, frozenset(pairs), paid, action, reward_text(reward, noise), chance))
    return edges


def action_text(world: World, pairs: list[int]) -> str:
    if len(world.actions) == 1:
        return ""
    return "/".join(world.action_name(pair)[:12] for pair in pairs) if len(pairs) <= 2 else f"{len(pairs)} actions"


def in_order(world: World, edges: tuple[Edge, ...]) -> tuple[int, ...]:
    """Reverse postorder of a depth-first search, so that most edges point right. Terminal states come last."""
    finished: list[int] = []
    seen: set[int] = set()

    def visit(state: int) -> None:
        if state not in seen:
            seen.add(state)
            for edge in reversed(edges):
                if edge.source == state:
                    visit(edge.target)
            finished.append(state)

    for start in reversed(world.start.nonzero()[0].tolist()):
        visit(start)
    finished.reverse()
    return tuple(sorted(finished, key=lambda state: not world.reachable.item(state)))
