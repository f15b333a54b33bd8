"""The state that NumPy's PCG64 starts from, for many seeds at once.

Asking NumPy for each took an eighth of a run on the cliff. A test holds these to its answers.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from tdtui.worlds.world import Ints

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645  # of the generator's 128-bit state
LOW_BITS = 2**128 - 1
BLOCK = 512  # seeds

type Words = NDArray[np.uint32]  # one for each seed; their arithmetic wraps round


def seeded(seed: int) -> Ints:
    """The high and low halves of the state, and then of the increment."""
    row: Ints = seeded_block(seed // BLOCK)[seed % BLOCK]
    return row


@lru_cache(maxsize=16)
def seeded_block(block: int) -> Ints:
    words = scrambled(np.arange(block * BLOCK, (block + 1) * BLOCK))
    rows = []
    for start_high, start_low, stream_high, stream_low in np.stack(words, axis=1).astype("<u4").view("<u8").tolist():
        start, stream = start_high << 64 | start_low, stream_high << 64 | stream_low
        increment = (2 * stream + 1) & LOW_BITS
        state = ((start + increment) * MULTIPLIER + increment) & LOW_BITS
        rows.append(state.to_bytes(16) + increment.to_bytes(16))
    return np.frombuffer(b"".join(rows), ">i8").astype(np.int64).reshape(BLOCK, 4)


def scrambled(seeds: Ints) -> list[Words]:
    """The eight words that NumPy's `SeedSequence` makes of each seed."""
    hash_in, hash_out = new_hash(0x43B0D7E5, 0x931E8875), new_hash(0x8B51F9DD, 0x58F38DED)
    pool = [hash_in(part.astype(np.uint32)) for part in (seeds, seeds >> 32, seeds * 0, seeds * 0)]
    for source, destination in permutations(range(4), 2):
        pool[destination] = folded(pool[destination] * 0xCA01F9DD - hash_in(pool[source]) * 0x4973F715)
    return [hash_out(word) for word in pool + pool]


def new_hash(key: int, multiplier: int) -> Callable[[Words], Words]:
    """Its key changes with each use."""

    def hashed(words: Words) -> Words:
        nonlocal key
        old_key, key = key, key * multiplier % 2**32
        return folded((words ^ old_key) * key)

    return hashed


def folded(words: Words) -> Words:
    return words ^ (words >> np.uint32(16))
