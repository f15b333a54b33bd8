"""The smaller parts of `AppState`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tdtui.drawing.boards import Viewport
from tdtui.drawing.palette import Palette
from tdtui.drawing.working import Phase
from tdtui.runs.live import LiveRun
from tdtui.runs.timeline import Goal
from tdtui.ui.pace import Pace


class Notice(NamedTuple):
    text: str
    alarm: bool
    shared: bool  # a class may see its first sentence, which names no file
    since: float


class Seek(NamedTuple):
    """A move to a goal at full speed."""

    goal: Goal
    label: str  # ends the sentence "Running …"
    arrive: Callable[[], object] | None
    since: float


class Phasing(NamedTuple):
    """A step that has been taken, and is being shown a phase at a time."""

    before: list[LiveRun]
    phases: list[Phase]  # the one on show, then the rest


@dataclass
class Playback:
    pace: Pace = field(default_factory=Pace)
    running: bool = False
    seek: Seek | None = None
    phasing: Phasing | None = None

    @property
    def playing(self) -> bool:
        return self.running or self.seek is not None


class Hint(NamedTuple):
    """An entry of the footer."""

    name: str  # of the key, or of a group such as "-/+"
    label: str
    keys: list[str]
    rank: int


@dataclass
class Display:
    """A terminal, and what is remembered of its last frame. Drawing writes nowhere else."""

    size: tuple[int, int] = (80, 24)
    palette: Palette = field(default_factory=Palette)
    viewport: Viewport = field(default_factory=Viewport)
    most_scroll: int = 0  # lines that the zoomed panel, or the lesson's page, can scroll
    hints: list[Hint] = field(default_factory=list)  # the main screen's
    arranged: tuple[object, list[Any]] = (None, [])  # what decided the layout, and its plans


@dataclass(frozen=True)
class Rights:
    files: bool = True  # reading and writing this machine's
    processes: int | None = None  # for a many-seed job; None for one on each core
    engine: str = "auto"  # compiling writes a cache
    most_seeds: int = 10_000


@dataclass
class Signals:
    """What the state asks of the app that shows it."""

    dirty: bool = True  # there is something new to draw
    urgent: bool = False  # and someone is waiting to see it
    finished: bool = False
    wake: Callable[[], object] = lambda: None  # brings the next `work` forward; any thread may call it
    press: Callable[[str], object] = lambda key: None  # for a click that stands for a key
    input_is_coming: Callable[[], bool] = lambda: False  # so a slice of stepping ends early
    actions: Callable[[], list[Any]] = list  # the `Action`s of the main screen and its open modes
