"""The present settings over many seeds, or over a range of one setting, worked out in the background."""

from functools import partial
from typing import Any

from tdtui.errors import BadInput
from tdtui.runs.experiment import Experiment, Results
from tdtui.runs.job import Job
from tdtui.runs.measures import ERROR, LENGTH, RETURN, MeanOver, Measure, MovingAverage
from tdtui.runs.sweep import Sweep, read_sweep
from tdtui.ui.actions import Action, bindings
from tdtui.ui.dialogs.menus import Prompt
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.panels.curves import only_prize
from tdtui.ui.panels.spread import LABELS, SMOOTHING, Spreads, draw_spreads
from tdtui.ui.state import AppState, Below, Mode
from tdtui.ui.view import View
from tdtui.ui.widgets import ModeWidget

SEEDS = (100, 1000, 10_000)
EPISODES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
NEXT_MEASURE = {RETURN: LENGTH, LENGTH: ERROR, ERROR: RETURN}
USUAL_SWEEP = "alpha=0.1:1:0.1"
POLL_SECONDS = 0.01


def many_seeds(state: AppState) -> None:
    if state.world.recording:
        raise BadInput("A recording is the same whatever the seed.")
    if any(run.settings.method.sweeps for run in state.timeline.runs):
        raise BadInput("Sweeps use no randomness, so every seed gives this same run.")
    ManySeeds(state, None).open(state)


def sweep(state: AppState) -> None:
    if state.world.recording:
        raise BadInput("A recording has no returns to improve and no exact answer: c compares two settings on it.")

    def accept(text: str) -> None:
        ManySeeds(state, read_sweep(text or USUAL_SWEEP)).open(state)

    note = ("", "", "A list, as n=1,2,4,8, or a range, as lambda=0:1:0.2.")
    state.ask(Prompt("Sweep a setting", accept, [note], hint=USUAL_SWEEP))


def seeds_panes(state: AppState, spreads: Spreads, body: Rect) -> list[Pane]:
    return [Pane("seeds", body, partial(draw_spreads, spreads=spreads, views=View.all_of(state)))]


class ManySeedsKeys(ModeWidget):
    BINDINGS = bindings(
        Action(
            "v",
            lambda state: state.mode(ManySeeds).show_next_measure(),
            label=lambda state: LABELS[NEXT_MEASURE[state.mode(ManySeeds).measure].name],
        ),
        Action(
            "n",
            lambda state: state.mode(ManySeeds).take_more_seeds(),
            label=lambda state: f"{state.mode(ManySeeds).next_seeds:,} seeds",
        ),
        Action("[", lambda state: state.mode(ManySeeds).stretch(-1), label="episodes", group="[/]"),
        Action("]", lambda state: state.mode(ManySeeds).stretch(1), group="[/]"),
        Action(
            "escape",
            lambda state: state.close(state.mode(ManySeeds)),
            label=lambda state: "back" if state.mode(ManySeeds).results.finished else "cancel",
            rank=9,
        ),
    )


class ManySeeds(Mode):
    widget = ManySeedsKeys
    exclusive = True

    def __init__(self, state: AppState, sweep: Sweep | None) -> None:
        controlling = all(run.settings.method.learns_q for run in state.timeline.runs)
        self.most_seeds = state.rights.most_seeds
        self.sweep, self.seeds = sweep, min(SEEDS[0], self.most_seeds)
        self.measure: Measure = ERROR
        if controlling:
            self.measure = LENGTH if only_prize(state.world) else RETURN
        wanted = 100 if sweep else max(500 if controlling else 100, min(state.timeline.episodes, 1000))
        self.episodes = next(episodes for episodes in EPISODES if episodes >= wanted)
        self.job: Job | None = None
        self.results: Results = Results([])
        self._asked: tuple[Any, ...] = ()

    def open(self, state: AppState) -> None:
        self._start(state)
        state.pause()
        state.open(self)

    def _start(self, state: AppState) -> None:
        """Begin again if anything that the results depend on has changed."""
        learners = [run.settings for run in state.timeline.runs]
        asked = state.world, learners, self.seeds, self.episodes, self.measure
        if asked == self._asked:
            return
        self._asked = asked
        self.closed(state)
        if self.sweep:
            learners = [each for settings in learners for each in self.sweep.over(state.world, settings)]
        view = MeanOver() if self.sweep else MovingAverage(1 if self.measure is ERROR else SMOOTHING)
        measures = [self.measure.seen(self.measure.name, view)]
        experiment = Experiment(state.world, learners, self.seeds, self.episodes, measures, greedy=not self.sweep)
        self.job = Job(experiment, state.rights.processes, state.rights.engine)

    def closed(self, state: AppState) -> None:
        if self.job:
            self.job.cancel()
        self.job, self.results = None, Results([])

    def work(self, state: AppState) -> float | None:
        shown = self.results
        try:
            self._start(state)
        except BadInput as error:
            self.results = Results([], finished=True, error=str(error))
        if self.job:
            self.results = self.job.poll()
        if self.results is not shown:
            state.redraw(urgent=self.results.runs_done > 0 and not shown.runs_done)  # the first band
        return None if self.results.finished else POLL_SECONDS

    @property
    def spreads(self) -> Spreads:
        return Spreads(self.results, self.measure.name, self.seeds, self.episodes, self.sweep)

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        return seeds_panes(state, self.spreads, body)

    def hides_key(self, name: str) -> bool:
        return name not in ("e/E", "a/A")

    def show_next_measure(self) -> None:
        self.measure = NEXT_MEASURE[self.measure]

    @property
    def next_seeds(self) -> int:
        return next((seeds for seeds in SEEDS if self.seeds < seeds <= self.most_seeds), min(SEEDS[0], self.most_seeds))

    def take_more_seeds(self) -> None:
        self.seeds = self.next_seeds

    def stretch(self, by: int) -> None:
        self.episodes = EPISODES[max(0, min(len(EPISODES) - 1, EPISODES.index(self.episodes) + by))]
