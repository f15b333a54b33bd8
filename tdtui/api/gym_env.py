"""A world as a Gymnasium environment."""

from typing import Any, ClassVar

import numpy as np

from tdtui.agents.environments import Environment
from tdtui.agents.rng import standard_normal
from tdtui.worlds.world import NONE, World

try:
    import gymnasium
except ImportError as error:
    raise ImportError("tdtui.make_env needs Gymnasium: `pip install gymnasium` (the extra `gym`)") from error

type Transition = tuple[float, int, float, bool]  # probability, next state, reward, terminated


class WorldEnv(gymnasium.Env[int, int]):
    """States and actions are numbered as in `world.states` and `world.actions`.

    Where states differ in their actions, `info["action_mask"]` marks those on offer, and any other stays put for 0.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(self, world: World, max_steps: int | None = None, render_mode: str | None = None) -> None:
        self.max_steps, self.render_mode = max_steps, render_mode
        self.observation_space = gymnasium.spaces.Discrete(len(world.states))  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(len(world.actions))  # type: ignore[assignment]
        arguments = {"world": world, "max_steps": max_steps, "render_mode": render_mode}
        self.spec = gymnasium.envs.registration.EnvSpec("tdtui/World-v0", f"{__name__}:WorldEnv", kwargs=arguments)
        self.initial_state_distrib = world.start
        self.s, self._time, self._steps = int(world.start.argmax()), 0, 0
        self._enter(world)

    def _enter(self, world: World) -> None:
        self.world, self._sampler = world, Environment(world, 0, self.np_random)
        self.P = {s: {a: self._transitions(s, a) for a in range(len(world.actions))} for s in range(len(world.states))}

    def _transitions(self, s: int, a: int) -> list[Transition]:
        env, pair = self._sampler, self.world.pair_for(s, a)
        if pair == NONE or not self.world.reachable[s]:
            return [(1.0, s, 0.0, not self.world.reachable[s])]
        outcomes = range(env.first_outcome[pair], env.first_outcome[pair + 1])
        return [(env.probability[i], env.next_state[i], env.reward[i], env.terminated[i]) for i in outcomes]

    def _info(self) -> dict[str, Any]:
        mask = np.zeros(len(self.world.actions), dtype=np.int8)
        mask[self.world.pair_action[self.world.pairs(self.s)]] = 1
        return {"state": self.world.states[self.s], "action_mask": mask}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._sampler.rng = self.np_random
        self.s, self._time = self._sampler.reset(), 0
        return self.s, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action not in range(len(self.world.actions)):
            raise ValueError(f"the action must be from 0 to {len(self.world.actions) - 1}, not {action!r}")
        env, pair, reward = self._sampler, self.world.pair_for(self.s, int(action)), 0.0
        if pair == NONE:
            terminated = not self.world.reachable[self.s]
        else:
            outcome = env.step(pair)
            self.s, reward, terminated = env.next_state[outcome], env.reward[outcome], env.terminated[outcome]
            if env.noise[outcome]:
                reward += env.noise[outcome] * standard_normal(env.rng)
        self._time, self._steps = self._time + 1, self._steps + 1
        if changed := dict(self.world.changes).get(self._steps):
            self._enter(changed)
        return self.s, reward, terminated, self._time == self.max_steps, self._info()

    def render(self) -> Any:
        """A map with the agent as @, or else the state's name."""
        grid = self.world.grid
        if self.render_mode != "ansi":
            return None
        if not grid:
            return self.world.states[self.s]
        cells = [list(row) for row in grid.rows]
        cells[self.s // grid.width][self.s % grid.width] = "@"
        return "\n".join(map("".join, cells))
