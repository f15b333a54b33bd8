"""A line of working: its words, what each stands for, and the phase of the step that it belongs to."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from tdtui.drawing.canvas import Line
from tdtui.drawing.palette import PLAIN, Ink, Palette
from tdtui.runs.live import LiveRun
from tdtui.settings.declarations import Settings

Role = Literal[
    "", "aside", "alarm", "action", "entry", "reward", "next value", "delta", "alpha", "new", "trace", "planned"
]
type Part = str | tuple[str, Role]


class Phase(IntEnum):
    CHOOSE, MOVE, TARGET, DELTA, UPDATE, DECAY = range(6)

    @property
    def title(self) -> str:
        return ("choose", "move", "target", "δ", "update", "decay")[self]


LIT_IN: dict[Phase | None, tuple[Role, ...]] = {
    None: (),
    Phase.CHOOSE: ("action",),
    Phase.MOVE: ("reward",),
    Phase.TARGET: ("reward", "next value"),
    Phase.DELTA: ("entry", "delta"),
    Phase.UPDATE: ("alpha", "new"),
    Phase.DECAY: ("trace",),
}

# What to keep when there is not room for everything, most needed first.
ESSENTIAL, RULE, DETAIL, EXTRA, SPARE = range(5)

MANY_DECIMALS = re.compile(r"\.\d{3}")
LONG_NUMBER = re.compile(r"(?<![\w.])(?<![QV]\()[1-9]\d*\.\d{3,}(?!\w)")


class Note(NamedTuple):
    phase: Phase
    parts: list[Part]
    need: int = ESSENTIAL
    brief: str = ""  # for a link in a chain of lines: what stands for it when they do not all fit

    @property
    def text(self) -> str:
        return text_of(self.parts)

    def tightened(self) -> Note:
        """For a narrow panel: two decimals on numbers above 1, and no word that can be done without.

        Where a smaller number would keep more decimals, they all do, or the line could not be checked by hand.
        """
        can_round = not MANY_DECIMALS.search(LONG_NUMBER.sub("", self.text))

        def tighten(text: str) -> str:
            text = text.replace(" × ", "×").replace(" (greedy)", "")
            return LONG_NUMBER.sub(lambda found: f"{float(found[0]):.2f}", text) if can_round else text

        return self._replace(parts=[(tighten(text), role) for text, role in with_roles(self.parts)])


def with_roles(parts: list[Part]) -> list[tuple[str, Role]]:
    return [(part, "") if isinstance(part, str) else part for part in parts]


def text_of(parts: list[Part]) -> str:
    return "".join(text for text, _ in with_roles(parts))


def line_of(parts: list[Part], palette: Palette, phase: Phase | None = None) -> Line:
    """The terms that the `phase` is about are lit."""
    inked = ((text, role, ink_of(palette, role)) for text, role in with_roles(parts))
    return [(text, ink.lit if role in LIT_IN[phase] else ink) for text, role, ink in inked]


@lru_cache(maxsize=256)
def ink_of(palette: Palette, role: Role) -> Ink:
    """A term has the same colour in the equation, in the numbers and on the cell that it comes from."""
    inks = {
        "aside": palette.muted,
        "alarm": palette.pink.strong,
        "entry": palette.orange,
        "new": palette.orange.strong,
        "reward": palette.teal,
        "next value": palette.blue._replace(underline=palette.depth == "none"),
        "delta": PLAIN.strong,
        "trace": palette.pink,
        "planned": palette.violet,
    }
    return inks.get(role, PLAIN)


def aside(phase: Phase, text: str, need: int = EXTRA) -> Note:
    return Note(phase, [(text, "aside")], need)


def subscripted(table: str) -> str:
    """Q1 as Q₁."""
    return table.translate(str.maketrans("12", "₁₂"))


def bare_name(run: LiveRun, entry: int) -> str:
    """What stands in the brackets of Q(a1,up) or V(a1)."""
    return run.entry_name(entry)[2:-1]


def noun(settings: Settings) -> str:
    return "pair" if settings.method.learns_q else "state"
