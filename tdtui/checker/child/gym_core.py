"""The spaces, base classes and wrappers of `gym`, in both its forms: `step` may give four values or five."""

import random
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np


class Space:
    @cached_property
    def np_random(self) -> np.random.Generator:
        return np.random.default_rng()

    def seed(self, seed: int | None = None) -> None:
        self.np_random = np.random.default_rng(seed)

    def __class_getitem__(cls, item: Any) -> type:
        return cls


class Discrete(Space):
    shape = ()

    def __init__(self, n: int, seed: int | None = None, start: int = 0) -> None:
        self.n, self.start = n, start

    def sample(self, mask: Any = None) -> int:
        if mask is None:
            return self.start + int(self.np_random.random() * self.n)
        return self.start + int(self.np_random.choice(np.flatnonzero(mask)))

    def contains(self, value: Any) -> bool:
        return value in range(self.start, self.start + self.n)

    __contains__ = contains


class TupleSpace(Space):
    def __init__(self, spaces: Any) -> None:
        self.spaces = tuple(spaces)

    def sample(self) -> tuple[Any, ...]:
        return tuple(space.sample() for space in self.spaces)

    def __getitem__(self, index: int) -> Any:
        return self.spaces[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.spaces)

    def __len__(self) -> int:
        return len(self.spaces)


class MultiDiscrete(Space):
    def __init__(self, nvec: Any, **keywords: Any) -> None:
        self.nvec = np.asarray(nvec)
        self.shape = self.nvec.shape

    def sample(self) -> Any:
        return self.np_random.integers(self.nvec)


class Box(Space):
    def __init__(self, low: Any, high: Any, shape: Any = None, dtype: Any = np.float32) -> None:
        self.shape = np.shape(low) if shape is None else shape
        self.low, self.high = np.full(self.shape, low, dtype), np.full(self.shape, high, dtype)


class Env:
    metadata: dict[str, Any] = {"render_modes": [], "render_fps": 4}  # noqa: RUF012 (as in Gymnasium)
    render_mode = None
    spec: Any = None

    @cached_property
    def np_random(self) -> np.random.Generator:
        return np.random.default_rng()

    @property
    def unwrapped(self) -> Any:
        return self

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> list[int | None]:
        self.np_random = np.random.default_rng(seed)
        return [seed]

    def render(self, *arguments: Any, **keywords: Any) -> Any:
        return blank_frame(self)

    def close(self) -> None:
        pass

    def __enter__(self) -> Env:
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def __class_getitem__(cls, item: Any) -> type:
        return cls


def blank_frame(env: Any, *arguments: Any, **keywords: Any) -> Any:
    """In place of rendering."""
    inner = getattr(env, "unwrapped", env)
    return np.zeros((2, 2, 3), dtype=np.uint8) if getattr(inner, "asked_render_mode", None) == "rgb_array" else ""


class Wrapper(Env):
    def __init__(self, env: Any, *arguments: Any, **keywords: Any) -> None:
        self.env = env

    def __getattr__(self, name: str) -> Any:
        if name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def __setattr__(self, name: str, value: Any) -> None:
        """Programs place the agent with `env.s = 328`."""
        object.__setattr__(self.env.unwrapped if name == "s" else self, name, value)

    get_wrapper_attr = __getattr__

    @property
    def spec(self) -> Any:
        return self.env.spec

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    def seed(self, seed: int | None = None) -> Any:
        return self.env.seed(seed)

    def render(self, *arguments: Any, **keywords: Any) -> Any:
        return self.env.render(*arguments, **keywords)

    def reset(self, **keywords: Any) -> Any:
        return self.env.reset(**keywords)

    def step(self, action: Any) -> Any:
        return self.env.step(action)


class ObservationWrapper(Wrapper):
    def reset(self, **keywords: Any) -> Any:
        result = self.env.reset(**keywords)
        if isinstance(result, tuple) and isinstance(result[-1], dict):
            return self.observation(result[0]), result[1]
        return self.observation(result)

    def step(self, action: Any) -> Any:
        state, *rest = self.env.step(action)
        return self.observation(state), *rest


class RewardWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        state, reward, *rest = self.env.step(action)
        return state, self.reward(reward), *rest


class ActionWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        return self.env.step(self.action(action))


class OldApi(Wrapper):
    """Before gym 0.26, `reset` gave only the state, and `step` one `done` unless asked for `new_step_api`."""

    def __init__(self, env: Any, new_step_api: bool = False) -> None:
        super().__init__(env)
        self.new_step_api = new_step_api

    def seed(self, seed: int | None = None) -> Any:
        self.env.reset(seed=seed)
        return [seed]

    def reset(self, return_info: bool = False, **keywords: Any) -> Any:
        result = self.env.reset(**keywords)
        return result if return_info else result[0]

    def step(self, action: Any) -> Any:
        state, reward, terminated, truncated, info = result = self.env.step(action)
        return result if self.new_step_api else (state, reward, terminated or truncated, info)


class OldForm(Env):
    """The same, for a world's class that a program uses without `make`."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.reset()

    def reset(self, return_info: bool = False, **keywords: Any) -> Any:
        result = super().reset(**keywords)
        return result if return_info else result[0]

    def step(self, action: Any) -> Any:
        state, reward, terminated, _, info = super().step(action)  # type: ignore[misc]
        return state, reward, terminated, info


class TimeLimit(Wrapper):
    def __init__(self, env: Any, max_episode_steps: int) -> None:
        super().__init__(env)
        self._max_episode_steps, self._elapsed_steps = max_episode_steps, 0

    def reset(self, **keywords: Any) -> Any:
        self._elapsed_steps = 0
        return self.env.reset(**keywords)

    def step(self, action: Any) -> Any:
        *result, info = self.env.step(action)
        self._elapsed_steps += 1
        if self._elapsed_steps >= self._max_episode_steps:
            if len(result) == 3:
                info = {**info, "TimeLimit.truncated": not result[-1]}
            result[-1] = True
        return *result, info


class RecordEpisodeStatistics(Wrapper):
    def __init__(self, env: Any, buffer_length: int = 100, deque_size: int | None = None) -> None:
        super().__init__(env)
        self.return_queue: deque[float] = deque(maxlen=deque_size or buffer_length)
        self.length_queue: deque[int] = deque(maxlen=deque_size or buffer_length)
        self.rewards: list[float] = []

    def reset(self, **keywords: Any) -> Any:
        self.rewards = []
        return self.env.reset(**keywords)

    def step(self, action: Any) -> Any:
        state, reward, *endings, info = self.env.step(action)
        self.rewards.append(reward)
        if any(endings):
            self.return_queue.append(sum(self.rewards))
            self.length_queue.append(len(self.rewards))
            info = {**info, "episode": {"r": sum(self.rewards), "l": len(self.rewards), "t": 0.0}}
        return state, reward, *endings, info


def np_random(seed: int | None = None) -> tuple[np.random.RandomState, int | None]:
    """Old `gym.utils.seeding.np_random`."""
    return np.random.RandomState(random.getrandbits(32) if seed is None else seed), seed


def categorical_sample(chances: Any, rng: Any) -> int:
    return int(np.argmax(np.cumsum(chances) > rng.random()))
