"""A lesson as it was written: scenes to set and facts to look up, with no result in it yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tdtui.drawing.working import Phase
from tdtui.worlds.options import WORLD_OPTIONS
from tdtui.worlds.world import World

type Flags = tuple[tuple[str, str], ...]  # settings by name, as typed

type Rows = tuple[tuple[str, ...], ...]  # of panels

USUAL_ROWS: Rows = (("world", "values"),)


class FactRef(NamedTuple):
    """A fact, named: `[vs] NAME [ARGUMENT] [with SETTINGS]`."""

    name: str
    argument: str
    learner: int
    instead: Flags  # the scene is played again with these settings
    place: str


class Comparison(NamedTuple):
    left: FactRef
    sign: str
    right: FactRef | float | str


class Condition(NamedTuple):
    text: str  # as it was written
    comparisons: tuple[Comparison, ...]  # all must hold
    place: str


class Move(NamedTuple):
    verb: str
    words: tuple[str, ...]
    place: str  # the file and line, for errors
    until: Condition | None = None  # the step or the episode is repeated until this holds


class Log(NamedTuple):
    """Another learner's run, to be replayed as a recording."""

    settings: Flags
    episodes: int


class Scene(NamedTuple):
    """A moment of a run. With a seed it decides everything, so it can always be set again."""

    world: str
    settings: Flags = ()
    vs: Flags = ()
    log: Log | None = None
    moves: tuple[Move, ...] = ()

    @property
    def learner_settings(self) -> Flags:
        return tuple((name, text) for name, text in self.settings if name not in WORLD_OPTIONS)

    def after(self, moves: tuple[Move, ...]) -> Scene:
        return self._replace(moves=self.moves + moves)

    def for_fact(self, fact_ref: FactRef) -> Scene:
        """The scene from which that fact is read."""
        return self._replace(settings=self.settings + fact_ref.instead)


type Paragraph = tuple[tuple[str, str] | FactRef, ...]  # words with their emphasis, and facts
type Prose = tuple[Paragraph, ...]


class SeedsSpec(NamedTuple):
    """The scene's world, learned many times over under each of a few settings."""

    each: tuple[tuple[str, Flags], ...]  # with a label
    runs: int
    episodes: int
    measure: str
    of: str  # the entry, when the measure is a value
    first: int  # the episode from which the measure is averaged
    limits: tuple[float, float] | None  # of the chart
    label: str  # what the chart calls the measure
    lines: tuple[tuple[str, FactRef | float], ...]  # a label and a height for each dashed line across the chart
    marks: tuple[tuple[str, FactRef | float], ...]  # a label and an episode for each upright one

    @property
    def can_be_drawn(self) -> bool:
        """A value is drawn as a histogram, whose bins must be known before the runs."""
        return not self.of or self.limits is not None


class Written(NamedTuple):
    """The author's own options."""

    options: tuple[tuple[Prose, Prose], ...]  # each with the reason that it is right or wrong
    right: int


class Computed(NamedTuple):
    """An answer that is a fact or a number."""

    value: FactRef | float
    mistakes: tuple[tuple[FactRef | float, str], ...]  # the author's, beside the fact's own
    typed: bool  # not picked from options
    tolerance: float | None
    place: str


@dataclass(frozen=True)
class Question:
    wording: Prose
    answer: Written | Computed
    scene: Scene  # in which the answer is found
    explanation: Prose


@dataclass(frozen=True)
class Page:
    place: str
    title: str
    text: Prose
    scene: Scene
    rows: Rows
    asking_rows: Rows | None  # while its question is open, if they differ
    lit: tuple[str, ...] | None  # the entries that are lit in place of the latest update's
    focus: str
    cell: str
    showing: str
    phase: Phase | None
    seeds: SeedsSpec | None
    question: Question | None
    invitation: Prose
    claims: tuple[Condition, ...]  # what its words take for granted

    @property
    def last_scene(self) -> Scene:
        return self.question.scene if self.question else self.scene

    @property
    def shows_chart(self) -> bool:
        return any("seeds" in row for row in self.rows)

    @property
    def keeps_chart(self) -> bool:
        """Whether the chart of the page before stays up while the question is open."""
        return any("seeds" in row for row in self.asking_rows or ())


@dataclass(frozen=True)
class Lesson:
    name: str  # a built-in lesson's, or the path of a file
    source: str
    title: str
    pages: tuple[Page, ...]
    worlds: dict[str, World] = field(compare=False, repr=False)  # lacks those whose files may not be read
