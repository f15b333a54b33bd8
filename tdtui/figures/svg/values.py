"""A picture's numbers, made ready to draw: each state's value, its greedy actions, and its colour."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tdtui.drawing.numbers import short
from tdtui.drawing.palette import Palette, lightness
from tdtui.figures.result import Picture
from tdtui.figures.svg.shapes import GREY, Box, filled, minus, outline, text, text_width
from tdtui.solvers import bellman
from tdtui.worlds.world import Flags, Floats

UNTRIED = "#ffffff"
UNTRIED_INK = "#888"


@cache
def ramp() -> list[str]:
    return [str(shade.ink.back) for shade in Palette("truecolor").ramps["values"]]


@cache
def ink_on(colour: str) -> str:
    if colour == UNTRIED:
        return UNTRIED_INK
    return "black" if lightness(colour) > 0.19 else "white"


class Values:
    def __init__(self, picture: Picture) -> None:
        self.picture, self.world = picture, picture.world
        world, table = picture.world, picture.table
        self.tried: Flags = picture.has_value
        self.of_state: Floats = bellman.state_maxima(world, table) if picture.by_pair else table
        state_tried = bellman.state_sums(world, self.tried) > 0 if picture.by_pair else self.tried
        self.known: Flags = world.reachable & state_tried & np.isfinite(self.of_state)

    @cached_property
    def greedy(self) -> Flags | None:
        """By pair; None if the picture has no policy. A state that was never tried has no greedy action."""
        greedy = self.picture.greedy
        if greedy is None and self.picture.by_pair:
            greedy = bellman.shown_greedy(self.world, self.picture.table)
        if greedy is None or len(self.world.actions) == 1:
            return None
        return greedy & self.known[self.world.pair_state]

    def greedy_actions(self, state: int) -> list[str]:
        if self.greedy is None:
            return []
        return [self.world.action_name(pair) for pair in self.world.pairs(state) if self.greedy[pair]]


@dataclass(frozen=True)
class Scale:
    """The colours and the digits of all the values on one slide."""

    low: float
    high: float
    decimals: int

    @classmethod
    def of(cls, every: Sequence[Values]) -> Scale:
        shown = np.concatenate([values.of_state[values.known] for values in every])
        if not len(shown):
            return cls(0, 0, 2)
        largest = float(np.abs(shown).max())
        decimals = 2 if largest < 10 else 1 if largest < 1000 else 0
        if largest < 1:
            decimals = 3
        if np.allclose(shown, np.rint(shown), rtol=1e-9, atol=0):
            decimals = 0
        return cls(float(shown.min()), float(shown.max()), decimals)

    def colour(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return ramp()[round(min(1.0, max(0.0, share)) * (len(ramp()) - 1))]

    def state_colour(self, values: Values, state: int) -> str:
        return self.colour(values.of_state.item(state)) if values.known[state] else UNTRIED

    def label(self, value: float, most_decimals: int = 3) -> str:
        """A value that is not zero never reads as zero."""
        if not math.isfinite(value):
            return "–"
        if value == 0:
            return "0"
        digits = f"{value:.{min(self.decimals, most_decimals)}f}"
        if len(digits) > 9:
            digits = short(value, 7)
        return minus(digits) if float(digits.rstrip("kM")) else "~0"

    def legend(self, box: Box, any_untried: bool) -> Iterator[str]:
        """At the right of `box`."""
        high, baseline = self.label(self.high), box.bottom - 2
        x = box.right - text_width(high, 14) - 6 - 150
        for colour, tile in zip(ramp(), Box(x, box.y, 150, box.height).tiles(1, len(ramp())), strict=True):
            yield filled(tile.inset(right=-0.5).path(), colour)
        yield text(x - 6, baseline, self.label(self.low), 14, "end")
        yield text(x + 156, baseline, high, 14, "start")
        if any_untried:
            x -= text_width(self.label(self.low), 14) + 120
            yield filled(Box(x, box.y, box.height, box.height).path(), UNTRIED, outline(GREY))
            yield text(x + box.height + 6, baseline, "never tried", 14, "start")
