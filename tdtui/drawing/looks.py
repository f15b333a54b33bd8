"""What decides how a map's cell looks, by state. A large map has thousands of cells, and only a few dozen looks."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdtui.solvers.bellman import state_sums
from tdtui.worlds.world import Flags, Floats, World

type Looks = list[NDArray[Any]]  # cells that agree in all of these are drawn alike


@lru_cache(maxsize=4)
def terrain_looks(world: World) -> Looks:
    """The tile, the chequer's square, the wind, and whether the agent can be there."""
    grid = world.grid
    assert grid
    row, column = np.divmod(np.arange(len(world.states)), grid.width)
    wind = np.array(grid.wind or [0] * grid.width)[column]
    together = np.stack([grid.symbols().view(np.int32), (row + column) % 2, wind - wind.min(), world.reachable])
    return [np.asarray(np.ravel_multi_index(tuple(together), tuple(together.max(axis=1) + 1)))]


def marked_actions(world: World, marked: Flags | None) -> Floats:
    """A number for each state, with a bit for each of its actions that is marked."""
    return state_sums(world, (False if marked is None else marked) * (1 << world.pair_action))


def has_looks(world: World) -> bool:
    """A recording's states are not its map's cells, and may each have other actions."""
    return world.grid is not None and not world.recording
