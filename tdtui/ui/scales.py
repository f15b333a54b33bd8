"""The range of a heatmap. It comes from the exact answer, so that it holds still while the estimates move."""

from functools import lru_cache

import numpy as np

from tdtui.drawing.numbers import round_up
from tdtui.drawing.scale import Scale
from tdtui.runs.episode_history import EpisodeHistory, Snapshot
from tdtui.solvers import bellman
from tdtui.solvers.exact import Solution
from tdtui.solvers.truth import graded_entries
from tdtui.worlds.world import Floats, World

COARSE = (1, 2, 5, 10)


def by_state(world: World, learns_q: bool, table: Floats) -> Floats:
    """Each state's best, so that the −100s beside a cliff do not flatten everything else."""
    return (bellman.state_maxima(world, table) if learns_q else table)[world.reachable]


def coarsely_around(values: Floats) -> Scale:
    return Scale.around(np.array([round_up(float(end), COARSE) for end in (values.min(), values.max())]))


def value_scale(
    world: World,
    learns_q: bool,
    values: Floats,
    solution: Solution | None,
    history: EpisodeHistory,
    episodes: int,
    best_only: bool,
) -> Scale:
    """Until the estimates reach half way across the answer's range, a narrower one that grows with them."""
    now = by_state(world, learns_q, values)
    if solution is None:
        return coarsely_around(np.concatenate([now, world.ending_rewards[:1000]]))
    doubled = history.snapshot_at(1 << max(0, episodes.bit_length() - 1))
    settled = answer_scale(world, learns_q, solution, history.snapshots[0], doubled, best_only)
    if world.picture in ("chain", "gambler"):  # these show the answer beside the estimates
        return settled
    # With the values at episodes 1, 2, 4 and so on, it cannot narrow again when an estimate falls back.
    past = [history.snapshot_at(1 << power) for power in range(min(12, episodes.bit_length()))]
    seen = np.concatenate([now, *(ends_of(world, learns_q, snapshot) for snapshot in past)])
    so_far = coarsely_around(seen)
    return so_far if seen.any() and 2 * (so_far.high - so_far.low) < settled.high - settled.low else settled


@lru_cache(maxsize=32)
def ends_of(world: World, learns_q: bool, snapshot: Snapshot) -> tuple[float, float]:
    values = by_state(world, learns_q, snapshot.values)
    return values.min(), values.max()


@lru_cache(maxsize=4)
def answer_scale(
    world: World, learns_q: bool, solution: Solution, first: Snapshot, doubled: Snapshot, best_only: bool
) -> Scale:
    """`doubled` is of the latest episode that is a power of 2."""
    expected = np.concatenate([by_state(world, learns_q, table) for table in (solution.table(learns_q), first.values)])
    reach, noise = float(np.abs(expected).max()), float(world.outcomes.noise.max()) / 2
    endings = 0.96 * world.ending_rewards  # so that a reward just over a round number need not widen it
    scale = Scale.around(np.concatenate([expected, endings[np.abs(endings) <= 2 * reach], [-noise, noise]]))

    # Estimates can stay far from the answer. The scale then follows most of them, renewed as the episodes double.
    table = doubled.values
    ordered = np.sort(by_state(world, learns_q, table) if best_only else table[graded_entries(world, learns_q)])
    lately = ordered[[len(ordered) // 5, -1 - len(ordered) // 5]]
    moved = table[table != first.values]
    if reach > 100 and len(moved):  # a large map, where most of the table has hardly begun
        ends = np.sort(moved)[[len(moved) // 50, -1 - len(moved) // 50]]
        if np.abs(ends).max() < reach / 10:
            return Scale.around(ends * 2)
    return scale | Scale.around(lately * 1.3) if scale.beyond(lately).any() else scale


def error_scale(values: Scale) -> Scale:
    reach = round_up((values.high - values.low) / 2)
    return Scale(-reach, reach, "signed")
