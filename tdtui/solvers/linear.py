"""Solves the linear Bellman equations by removing states one at a time.

Row i says: (leak[i] + Σ links[i][j]) · v[i] = reward[i] + Σ links[i][j] · v[j]. The leak is the weight of ending
or of being discounted away. Written so, elimination never subtracts one chance from another (Grassmann, Taksar
and Heyman's trick), and stays exact where a random walk takes 10²⁰ steps to end and a general solver returns noise.
"""

import heapq
import math

import numpy as np

from tdtui.errors import Failure
from tdtui.solvers.pausing import wait_if_paused
from tdtui.worlds.world import Floats

type Links = list[dict[int, float]]

DENSE_FROM = 150  # once removing any state would touch more links than this, arrays are quicker
LARGEST_DENSE = 4000
BLOCK = 32  # states that are removed from an array together


def solve_chain(links: Links, leak: list[float], reward: list[float]) -> list[float]:
    """The value of each state; nan where it may never end. The arguments are used up."""
    sources: list[set[int]] = [set() for _ in links]
    for state, row in enumerate(links):
        wait_if_paused()
        row.pop(state, None)  # staying put weighs the same on both sides
        for target in row:
            sources[target].add(state)

    # Cheapest first, which keeps the rows short.
    queue = [(len(row) * len(sources[state]), state) for state, row in enumerate(links)]
    heapq.heapify(queue)
    removed = []
    while queue and queue[0][0] <= DENSE_FROM:
        wait_if_paused()
        expected, state = heapq.heappop(queue)
        if (cost := len(links[state]) * len(sources[state])) > expected:
            heapq.heappush(queue, (cost, state))
        else:
            remove(state, links, sources, leak, reward)
            removed.append(state)

    if queue:
        solve_dense(sorted(state for _, state in queue), links, leak, reward)
    for state in reversed(removed):
        for target, chance in links[state].items():
            reward[state] += chance * reward[target]
    return reward


def remove(state: int, links: Links, sources: list[set[int]], leak: list[float], reward: list[float]) -> None:
    """Reroute every link into `state` to wherever `state` leads."""
    row = links[state]
    if total := leak[state] + sum(row.values()):
        leak[state] /= total
        reward[state] /= total
    else:
        leak[state], reward[state] = 1.0, math.nan
    for target in row:
        row[target] /= total or 1.0
        sources[target] |= sources[state]
        sources[target] -= {state, target}
    for source in sources[state]:
        rerouted = links[source]
        weight = rerouted.pop(state)
        leak[source] += weight * leak[state]
        reward[source] += weight * reward[state]
        for target, chance in row.items():
            rerouted[target] = rerouted.get(target, 0.0) + weight * chance
        rerouted.pop(source, None)


def solve_dense(states: list[int], links: Links, leak: list[float], reward: list[float]) -> None:
    """The same elimination on an array, for the well-connected states that are left."""
    size = len(states)
    if size > LARGEST_DENSE:
        raise Failure(f"too large to solve exactly: {size:,} states all lead to each other (limit {LARGEST_DENSE:,})")
    place = {state: index for index, state in enumerate(states)}
    table = np.zeros((size, size + 1))  # links, then the leak
    values = np.array([reward[state] for state in states])
    for index, state in enumerate(states):
        table[index, [place[target] for target in links[state]]] = list(links[state].values())
        table[index, size] = leak[state]
    with np.errstate(over="ignore", invalid="ignore"):
        for first in range(0, size, BLOCK):
            remove_block(table, values, first, min(first + BLOCK, size))
        for index in reversed(range(size)):
            onward = index + 1 + np.flatnonzero(table[index, index + 1 : size])
            values[index] += table[index, onward] @ values[onward]
    for state, value in zip(states, values.tolist(), strict=True):
        reward[state] = value


def remove_block(table: Floats, reward: Floats, first: int, end: int) -> None:
    """Remove these states in order. What that does to later states' links among themselves is one matrix product."""
    later = end + np.flatnonzero(table[end:, first:end].any(axis=1))
    into_block = table[later, first:end].T.copy()  # a row for each state of the block
    for offset, index in enumerate(range(first, end)):
        wait_if_paused()
        row = table[index, index + 1 :]
        if total := row.sum():
            row /= total
            reward[index] /= total
        else:
            row[-1], reward[index] = 1.0, math.nan
        table[index + 1 : end, index + 1 :] += table[index + 1 : end, index, None] * row
        into_block[offset + 1 :] += row[: end - index - 1, None] * into_block[offset]
        # A nan must reach only the states that lead here, so weights of 0 are left out.
        sources = np.append(np.arange(index + 1, end), later)
        weights = np.append(table[index + 1 : end, index], into_block[offset])
        reward[sources[weights > 0]] += weights[weights > 0] * reward[index]
    table[later, end:] += into_block.T @ table[first:end, end:]
