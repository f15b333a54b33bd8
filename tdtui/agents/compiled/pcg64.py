"""The very draws of NumPy's PCG64, made in line: calling out to a Generator costs more than the rest of a step."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tdtui.agents.compiled.seeding import MULTIPLIER, seeded


@intrinsic
def advanced(typing: Any, high: Any, low: Any, increment_high: Any, increment_low: Any) -> Any:
    """The halves of state × multiplier + increment, in 128 bits."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        high, low, increment_high, increment_low = (builder.zext(half, wide) for half in arguments)
        state = builder.or_(builder.shl(high, wide(64)), low)
        increment = builder.or_(builder.shl(increment_high, wide(64)), increment_low)
        state = builder.add(builder.mul(state, wide(MULTIPLIER)), increment)
        halves = builder.trunc(builder.lshr(state, wide(64)), word), builder.trunc(state, word)
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.int64, 2)(*[types.int64] * 4), build


class Pcg64:
    """Only for compiled code. Each number is half of a 128-bit one."""

    def __init__(self, seed: int) -> None:
        self.high, self.low, self.increment_high, self.increment_low = seeded(seed).tolist()
        self.next_draw = -1.0  # none yet

    def prepare(self) -> None:
        if self.next_draw < 0:
            self.random()

    def random(self) -> float:
        """Each draw is made one ahead, so that a choice never waits for the arithmetic."""
        draw = self.next_draw
        self.high, self.low = advanced(self.high, self.low, self.increment_high, self.increment_low)
        mixed, turn = np.uint64(self.high ^ self.low), np.uint64(self.high) >> np.uint64(58)
        bits = (mixed >> turn) | (mixed << ((np.uint64(64) - turn) & np.uint64(63)))
        self.next_draw = np.int64(bits >> np.uint64(11)) * 2.0**-53
        return draw
