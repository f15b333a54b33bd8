"""A run whose loop Numba has compiled. Importing this needs Numba."""

import numpy as np

from tdtui.agents.compiled.loop import CompiledLoop
from tdtui.agents.compiled.pcg64 import Pcg64
from tdtui.agents.episode import Episode
from tdtui.agents.rng import Rng
from tdtui.runs.run import Run
from tdtui.settings.declarations import Settings
from tdtui.worlds.world import World


class CompiledRun(Run):
    def __init__(self, world: World, settings: Settings, episodes_kept: int = 256, graded: bool = False) -> None:
        super().__init__(world, settings, episodes_kept, graded)
        self._compiled = CompiledLoop(self.agent, self.env, self.policy, self.step, self.curves, world.first_pair)

    def _new_episode(self, longest: int) -> Episode:
        """With arrays of zeros, which take no time or memory until they are used."""
        episode = super()._new_episode(0)
        for name, column in vars(episode).items():
            if isinstance(column, list):
                setattr(episode, name, np.zeros(len(column) + longest, dtype=type(column[0])))
        return episode

    def _new_rng(self, seed: int) -> Rng:
        return Pcg64(seed)

    def start_over(self, seed: int) -> None:
        self.world, self.step.count = self._first_world, 0  # the count says which changes are still to come
        self._compiled.start_over(seed)

    def _enter(self, world: World) -> None:
        super()._enter(world)
        targets = [self._target] if self.agent.has_target else []
        self._compiled.reread(self.env, self.policy, self.curves, *targets)

    def _interact(self, steps: int, episodes: int) -> None:
        self._compiled.advance(steps, episodes)
