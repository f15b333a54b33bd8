"""Where a program's α comes from: a variable, a formula, or a law whose values are solved for as the replay goes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tdtui.checker.evidence import Transition

SLACK = 1.001  # a solved α may pass its bound by rounding
STEEPEST_FALL = 0.2  # from one solved α to the next


@dataclass
class StepSize:
    label: str = ""  # how it is reported, where its first value does not say it all
    formula: Callable[[Transition, int], float | None] | None = None  # of the step and the entry's count of updates
    slot: Callable[[Transition, int], int] | None = None  # for a solved α: steps of one slot share a value
    known: dict[int, float] = field(default_factory=dict)  # by slot
    solving: bool = True
    latest: float = 1.0
    open_slot: int | None = None  # one with no value yet, that the current step has used
    trial: float | None = None

    def fresh(self) -> StepSize:
        return replace(self, known=dict(self.known), latest=next(iter(self.known.values()), 1.0))

    def at(self, transition: Transition, updates: int) -> float:
        if self.formula:
            value = self.formula(transition, updates)
            self.latest = self.latest if value is None else value
            return self.latest
        assert self.slot
        slot = self.slot(transition, updates)
        if slot in self.known:
            return self.known[slot]
        if self.solving:
            self.open_slot = slot
        return self.bound(slot) if self.trial is None else self.trial

    def bound(self, slot: int) -> float:
        """A solved α never grows."""
        return self.known.get(slot - 1, self.latest)

    def allows(self, value: float) -> bool:
        assert self.open_slot is not None
        bound = self.bound(self.open_slot)
        return (STEEPEST_FALL * bound if self.known else 1e-6) < value <= bound * SLACK

    def accept(self) -> None:
        if self.open_slot is not None:
            value = self.bound(self.open_slot) if self.trial is None else self.trial
            self.known[self.open_slot] = self.latest = value


def constant(value: float) -> StepSize:
    return StepSize(formula=lambda transition, updates: value)


def variable(name: str) -> StepSize:
    return StepSize(formula=lambda transition, updates: transition.step.numbers.get(name))


def by_count(power: float = 1.0) -> StepSize:
    return StepSize("1/n" if power == 1 else f"1/n^{power:g}", lambda transition, updates: updates**-power)


def decaying(first: float, factor: float) -> StepSize:
    return StepSize(formula=lambda transition, updates: first * factor**transition.episode)


SOLVED_CONSTANT = StepSize(slot=lambda transition, updates: 0)
SOLVED = (
    SOLVED_CONSTANT,
    StepSize(slot=lambda transition, updates: transition.episode),
    StepSize("by visit", slot=lambda transition, updates: updates),
    StepSize(slot=lambda transition, updates: transition.number),
)
