"""The loop, compiled for one agent, environment and policy."""

import inspect
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

import tdtui.agents.methods
from tdtui.agents.agent import Agent
from tdtui.agents.compiled.objects import Layout, ObjectType, digest
from tdtui.agents.compiled.rows import OPTIONS, WORD
from tdtui.agents.compiled.seeding import seeded
from tdtui.agents.curves import Curves
from tdtui.agents.environments import Environment
from tdtui.agents.loop import interact
from tdtui.agents.policies import Policy
from tdtui.agents.step import Step
from tdtui.agents.tables import Rows
from tdtui.worlds.world import Ints

# Numba's cache watches only the file of the outermost function, so the rest go into that function's name.
VERSION = digest("".join(path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].rglob("*.py"))))

# By number, since Numba can cache a function that closes over a number, and not one that closes over a type.
SHAPES: dict[int, tuple[tuple[ObjectType, ...], int]] = {}

for name, module in list(sys.modules.items()):
    if name.startswith(f"{tdtui.agents.__name__}.") and not name.startswith(f"{__package__}."):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == name:
                register_jitable(**OPTIONS)(function)


def copy_words(builder: Any, source: Any, destination: Any, count: int) -> None:
    for index in map(WORD, range(count)):
        builder.store(builder.load(builder.gep(source, [index])), builder.gep(destination, [index]))


@intrinsic(prefer_literal=True)
def load_objects(typing: Any, words: Any, shape: Any) -> Any:
    """The objects, in a copy of the words on the stack. The compiler can keep those in registers."""
    kinds, count = SHAPES[shape.literal_value]

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        local = builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(WORD, count)), WORD.as_pointer())
        copy_words(builder, context.make_array(words)(context, builder, arguments[0]).data, local, count)
        return context.make_tuple(builder, signature.return_type, [builder.bitcast(local, cgutils.voidptr_t)] * 5)

    return types.Tuple(kinds)(words, shape), build


@intrinsic(prefer_literal=True)
def store_objects(typing: Any, words: Any, shape: Any, any_object: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(words)(context, builder, arguments[0])
        local = builder.bitcast(arguments[2], WORD.as_pointer())
        copy_words(builder, local, array.data, SHAPES[shape.literal_value][1])

    return types.none(words, shape, any_object), build


@cache
def compile_loop(shape: int) -> Any:
    def loop(words: Any, steps: int, episodes: int) -> None:
        agent, env, policy, step, curves = load_objects(words, shape)
        agent.rng.prepare()
        interact(agent, env, policy, step, curves, steps, episodes)
        store_objects(words, shape, agent)

    loop.__qualname__ = f"loop_{shape:x}"
    signature, options = "void(int64[::1], int64, int64)", {"nogil": True, "_nrt": False, "error_model": "numpy"}
    try:
        cached = numba.njit(cache=True, **options)(loop)
        try:
            cached.compile(signature)
        except numba.NumbaError:
            raise
        except Exception:  # a damaged cache, which this replaces
            cached.recompile()
            cached.compile(signature)
    except RuntimeError, OSError:  # there is no place, or no room, for a cache
        return numba.njit(signature, **options)(loop)
    return cached


class CompiledLoop:
    """Takes these objects over: from now on only it may change their numbers."""

    def __init__(
        self, agent: Agent, env: Environment, policy: Policy, step: Step, curves: Curves, first_pair: Ints
    ) -> None:
        self._layout = layout = Layout((agent, env, policy, step, curves), first_pair, VERSION)
        shape = int(digest(repr(layout.types)), 16)
        SHAPES[shape] = layout.types, len(layout.words)
        self._loop = compile_loop(shape)
        self._rng = next(number.word for number in layout.numbers if number.owner is agent.rng)
        self._later_arrays: list[np.ndarray[Any, Any]] = []  # the words hold only their addresses
        self._beginning = [(table, table.copy()) for table in (layout.words, *learned_tables(agent))]

    def start_over(self, seed: int) -> None:
        """Go back to how the objects were at first, but for the seed."""
        for table, at_first in self._beginning:
            table[:] = at_first
        self._layout.words[self._rng : self._rng + 4] = seeded(seed)

    def reread(self, *owners: object) -> None:
        """Take up the new lists that these objects have been given."""
        self._later_arrays = [array for owner in owners for array in self._layout.reread_lists(owner)]

    def advance(self, steps: int, episodes: int) -> None:
        self._loop(self._layout.words, steps, episodes)
        self._layout.copy_out()


def learned_tables(owner: object) -> list[np.ndarray[Any, Any]]:
    """The arrays of an agent and of its helpers, except the episode's, which are written before they are read."""
    tables = []
    for name, held in vars(owner).items():
        if isinstance(held, Rows | np.ndarray):
            tables.append(held.flat if isinstance(held, Rows) else held)
        elif name != "episode" and type(held).__module__.startswith(tdtui.agents.__name__):
            tables += learned_tables(held)
    return tables
