"""Answers `import gym` and `import gymnasium`, with worlds that never render and that accept retired versions.

`gymnasium` is the real one where that is installed. `gym` is always ours, in the form that the program's text expects.
"""

import importlib
import importlib.abc
import importlib.util
import re
import sys
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any

from tdtui.checker.child import gym_core as core
from tdtui.checker.child import toy_text
from tdtui.checker.child.instrument import Program
from tdtui.checker.child.stand_ins import StandIn

type Registration = tuple[Any, dict[str, Any], int | None]  # a world's class, arguments and time limit
WORLDS: dict[str, Registration] = {
    "FrozenLake": (toy_text.FrozenLakeEnv, {}, 100),
    "FrozenLake8x8": (toy_text.FrozenLakeEnv, {"map_name": "8x8"}, 200),
    "CliffWalking": (toy_text.CliffWalkingEnv, {}, None),
    "CliffWalkingSlippery": (toy_text.CliffWalkingEnv, {"is_slippery": True}, None),
    "Taxi": (toy_text.TaxiEnv, {}, 200),
    "Blackjack": (toy_text.BlackjackEnv, {"sab": True}, None),
}


class UnknownWorld(Exception):
    pass


def unversioned(identifier: str) -> str:
    return re.sub(r"-v\d+$", "", identifier)


def accepting_deque_size(init: Callable[..., None]) -> Callable[..., None]:
    """Version 1.0 renamed this argument."""

    def renamed(wrapper: Any, *arguments: Any, **keywords: Any) -> None:
        if "deque_size" in keywords:
            keywords["buffer_length"] = keywords.pop("deque_size")
        init(wrapper, *arguments, **keywords)

    return renamed


def old_form(world: type) -> type:
    return type(world.__name__, (core.OldForm, world), {})


class Gyms(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, program: Program, watch_class: Callable[[type], type]) -> None:
        self.program, self.watch_class = program, watch_class
        self.has_gymnasium = PathFinder.find_spec("gymnasium") is not None and "gymnasium" not in sys.modules
        self.importing = False
        self.registered = dict(WORLDS)
        self.watch_instances(core.Env)

    def watch_instances(self, base: Any) -> None:
        def new(cls: type, *arguments: Any, **keywords: Any) -> Any:
            return object.__new__(self.watch_class(cls))

        base.__new__ = new

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in ("gym", "gymnasium") and not self.importing else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        del sys.modules[name]
        sys.modules[name] = self.real_gymnasium() if name == "gymnasium" and self.has_gymnasium else self.stand_in(name)

    def real_gymnasium(self) -> ModuleType:
        self.importing = True
        gymnasium: Any = importlib.import_module("gymnasium")
        self.importing = False
        self.watch_instances(gymnasium.Env)
        real_make = gymnasium.make

        def make(id: Any, *arguments: Any, render_mode: str | None = None, **keywords: Any) -> Any:
            if (
                isinstance(id, str)
                and id not in gymnasium.registry
                and unversioned(id) in map(unversioned, gymnasium.registry)
            ):
                id = unversioned(id)  # which gives the latest version
            env = real_make(id, *arguments, **keywords | {"disable_env_checker": True})
            env.unwrapped.asked_render_mode = render_mode
            env.unwrapped.render = partial(core.blank_frame, env.unwrapped)
            return env

        def inner_attribute(wrapper: Any, name: str) -> Any:
            if name.startswith("_") or name == "env":
                raise AttributeError(name)
            return getattr(wrapper.env, name)

        gymnasium.make = gymnasium.envs.make = gymnasium.envs.registration.make = make
        gymnasium.Wrapper.__getattr__ = inner_attribute  # as before version 1.0, for `env.P` and `env.nrow`
        gymnasium.wrappers.RecordEpisodeStatistics.__init__ = accepting_deque_size(
            gymnasium.wrappers.RecordEpisodeStatistics.__init__
        )
        gymnasium.wrappers.RecordVideo = gymnasium.wrappers.HumanRendering = lambda env, *more, **keywords: env
        module: ModuleType = gymnasium
        return module

    def uses_old_api(self, package: str) -> bool:
        lengths = self.program.step_lengths
        return package == "gym" and (4 in lengths or (5 not in lengths and not self.program.unpacks_reset))

    def register(self, id: str, entry_point: Any = None, **more: Any) -> None:
        self.registered[id] = (
            entry_point,
            more.get("kwargs") or {},
            more.get("max_episode_steps") or more.get("timestep_limit"),
        )

    def look_up(self, id: str) -> Registration | None:
        return self.registered.get(id) or self.registered.get(unversioned(id))

    def spec(self, id: str) -> Any:
        if not (known := self.look_up(id)):
            raise UnknownWorld(f"there is no world {id}")
        return SimpleNamespace(id=id, max_episode_steps=known[2])

    def make(self, package: str, id: str, max_episode_steps: int | None = None, **keywords: Any) -> Any:
        render_mode, new_step_api = keywords.pop("render_mode", None), keywords.pop("new_step_api", False)
        keywords.pop("disable_env_checker", None)
        if known := self.look_up(id):
            maker, arguments, limit = known
            if isinstance(maker, str):
                module, _, name = maker.partition(":")
                maker = getattr(importlib.import_module(module), name)
            is_ours = maker in (world for world, _, _ in WORLDS.values())
            if is_ours and self.uses_old_api(package) and not new_step_api:
                maker = old_form(maker)
            env = maker(**arguments | keywords)
            env.spec = SimpleNamespace(id=id, max_episode_steps=limit, timestep_limit=limit, reward_threshold=None)
            env.asked_render_mode = render_mode
        elif self.has_gymnasium:
            env = importlib.import_module("gymnasium").make(id, **keywords).unwrapped
            limit = sys.modules["gymnasium"].spec(env.spec.id).max_episode_steps
        else:
            raise UnknownWorld(f"{id} is not one of the worlds that run without Gymnasium: `pip install gymnasium`")
        is_as_wanted = hasattr(type(env), "__tdtui_program__") or isinstance(env, core.OldForm)
        if not is_as_wanted and (new_step_api or self.uses_old_api(package)):
            env = core.OldApi(env, new_step_api)
        # Programs take off the outermost wrapper with `.env`, and sometimes the next.
        env, limit = core.Wrapper(env), max_episode_steps or limit
        return core.TimeLimit(env, limit) if limit else core.Wrapper(env)

    def stand_in(self, package: str) -> ModuleType:
        make = partial(self.make, package)
        classes = ("Env", "Space", "Wrapper", "ObservationWrapper", "RewardWrapper", "ActionWrapper")
        bases = {name: getattr(core, name) for name in classes}
        spaces = {name: getattr(core, name) for name in ("Space", "Discrete", "MultiDiscrete", "Box")}
        wrappers = {"TimeLimit": core.TimeLimit, "RecordEpisodeStatistics": core.RecordEpisodeStatistics}
        registry = {"make": make, "register": self.register, "spec": self.spec, "registry": self.registered}
        worlds = {maker.__name__: maker for maker, _, _ in WORLDS.values()}
        if self.uses_old_api(package):
            worlds = {name: old_form(maker) for name, maker in worlds.items()}
        lake = {**worlds, "generate_random_map": toy_text.generate_random_map}
        cards = {**worlds, "sum_hand": toy_text.points, "usable_ace": lambda hand: toy_text.points(hand) != sum(hand)}
        modules: dict[str, dict[str, Any]] = {
            "": {**registry, **bases},
            ".core": bases,
            ".spaces": {**spaces, "Tuple": core.TupleSpace},
            **{f".spaces.{name}": spaces for name in ("space", "discrete", "box")},
            ".wrappers": {**wrappers, "Monitor": core.Wrapper, "RecordVideo": core.Wrapper},
            ".wrappers.time_limit": wrappers,
            ".utils": {},
            ".utils.seeding": {"np_random": core.np_random},
            ".envs": registry,
            ".envs.registration": registry,
            ".envs.toy_text": worlds,
            ".envs.toy_text.utils": {"categorical_sample": core.categorical_sample},
            ".envs.toy_text.discrete": {"DiscreteEnv": DiscreteEnv},
            ".envs.toy_text.frozen_lake": {**lake, "MAPS": toy_text.LAKES, "LEFT": 0, "DOWN": 1, "RIGHT": 2, "UP": 3},
            ".envs.toy_text.blackjack": cards,
            **{f".envs.toy_text.{name}": worlds for name in ("taxi", "cliffwalking")},
        }
        for suffix, members in modules.items():
            module = sys.modules[package + suffix] = StandIn(package + suffix, **members)
            parent, _, name = module.__name__.rpartition(".")
            if parent:
                setattr(sys.modules[parent], name, module)
        return sys.modules[package]


class DiscreteEnv(core.OldForm, toy_text.TableEnv):
    """Old gym's base class for a world given as `P`."""
