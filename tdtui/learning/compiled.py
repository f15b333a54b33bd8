"""Compiles the step loop with Numba. Nothing else in the project knows of Numba."""

import hashlib
import inspect
from collections import namedtuple
from dataclasses import astuple, fields
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.extending import register_jitable

from tdtui.learning import credit, loop, policy, returns, sources, state, targets, traces
from tdtui.learning.assembly import Arrays
from tdtui.learning.engine import Engine, Tables
from tdtui.learning.loop import Loop, Pieces, make_loop
from tdtui.learning.luck import generator
from tdtui.learning.state import Agent, Luck, Model, Step

MODULES = (credit, loop, policy, returns, sources, state, targets, traces)

# The loop allocates nothing, so it can go without reference counts, which would cost more than the learning.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

ModelArrays = namedtuple("ModelArrays", [field.name for field in fields(Model)])  # type: ignore[misc]
AgentArrays = namedtuple("AgentArrays", [field.name for field in fields(Agent)])  # type: ignore[misc]
STEP = np.dtype((np.record, np.dtype([(field.name, field.type) for field in fields(Step)], align=True)))

for module in MODULES:
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(forceinline=True, **OPTIONS)(function)


@cache
def compile_loop(pieces: Pieces) -> Loop:
    # Numba names its cache after the function and watches only that function's file. It names machine code the same
    # way, so two cached loops of one name would run each other's code once loaded together.
    source = b"".join(Path(inspect.getfile(module)).read_bytes() for module in MODULES)
    names = repr([getattr(piece, "__name__", piece) for piece in pieces]).encode()
    inner: Any = make_loop(pieces)
    inner.__qualname__ = "loop_" + hashlib.sha256(source + names).hexdigest()[:16]
    register_jitable(**OPTIONS)(inner)

    def outer(world: Any, agent: Any, step: Any, luck: Any, steps: int, episodes: int, watch: None) -> Any:
        return inner(world, agent, step, luck, steps, episodes, watch)

    outer.__qualname__ = "cached_" + inner.__qualname__
    try:
        return cast(Loop, numba.njit(cache=True, nogil=True)(outer))
    except RuntimeError:  # there is nowhere to write a cache, so it is compiled each time
        return cast(Loop, numba.njit(nogil=True)(outer))


class CompiledEngine(Engine):
    name = "numba"

    def tables(self, kind: type[Tables], arrays: Arrays) -> Tables:
        holder = ModelArrays if kind is Model else AgentArrays
        return cast(Tables, holder(**{name: np.ascontiguousarray(array) for name, array in arrays.items()}))

    def record(self, step: Step) -> Step:
        return cast(Step, np.array([astuple(step)], dtype=STEP)[0])

    def luck(self, seed: int) -> Luck:
        return generator(seed)

    def loop(self, pieces: Pieces) -> Loop:
        return compile_loop(pieces)


COMPILED = CompiledEngine()
