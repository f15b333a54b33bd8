"""A run's state at one moment, which checkpoints and saved runs hold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tdtui.agents.step import Step
from tdtui.runs.custom_agents import OwnState
from tdtui.settings.declarations import Settings
from tdtui.worlds.world import World


class Origin(NamedTuple):
    """An earlier state from which stepping alone leads to the latest step. That step's working is replayed from it."""

    state: RunState
    driven: tuple[int, int] | None = None  # A and A′, if the one step since was driven


@dataclass(frozen=True, eq=False)
class RunState:
    """A run's whole state, as data that nothing will change."""

    world: World
    settings: Settings
    stepped_with: Settings
    drawn: int  # random numbers
    step: Step
    agent: dict[str, Any]
    curves: dict[str, Any]
    diverged: bool = False
    origin: Origin | None = None
    custom: OwnState | None = None

    @cached_property
    def size(self) -> int:
        own = 5000 + sum(array.nbytes for array in arrays_in(self.agent)) + (self.custom.size if self.custom else 0)
        return own + (self.origin.state.size if self.origin else 0)


def arrays_in(state: Mapping[str, Any]) -> Iterator[np.ndarray[Any, Any]]:
    for held in state.values():
        if isinstance(held, dict):
            yield from arrays_in(held)
        elif isinstance(held, np.ndarray):
            yield held
