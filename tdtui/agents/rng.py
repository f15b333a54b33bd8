"""A run's randomness: one stream of uniform draws, which a seed and a count are enough to resume."""

import math
from collections.abc import Iterator
from itertools import chain
from operator import length_hint
from typing import Protocol

import numpy as np

BLOCK = 512


class Rng(Protocol):
    def random(self) -> float:
        """A draw from 0 up to, but not including, 1."""


def generator(seed: int, drawn: int = 0) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(seed).advance(drawn))


class CountedRng:
    """The generator's own draws, fetched in blocks because one NumPy call for each is slow."""

    __slots__ = ("_block", "_fetched", "random")

    def __init__(self, seed: int, drawn: int = 0) -> None:
        self._fetched = drawn
        self._block: Iterator[float] = iter(())
        self.random = chain.from_iterable(self._blocks(seed)).__next__

    def _blocks(self, seed: int) -> Iterator[Iterator[float]]:
        source = generator(seed, self._fetched)
        while True:
            self._block = iter(source.random(BLOCK).tolist())
            self._fetched += BLOCK
            yield self._block

    @property
    def drawn(self) -> int:
        return self._fetched - length_hint(self._block)


def sample(probability: list[float], first: int, last: int, rng: Rng) -> int:
    """Draw an index from `first` up to `last`. With only one to choose from, no number is drawn."""
    index = first
    if last - first > 1:
        draw = rng.random()
        while index < last - 1 and draw >= probability[index]:
            draw -= probability[index]
            index += 1
    return index


def standard_normal(rng: Rng) -> float:
    """By the Box-Muller transform, which needs only uniform draws."""
    radius = math.sqrt(-2.0 * math.log(1.0 - rng.random()))
    return radius * math.cos(2.0 * math.pi * rng.random())
