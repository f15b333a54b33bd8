"""The latest step's planned updates, replayed one at a time while the agent stands still."""

from functools import partial

from tdtui.drawing.canvas import Line
from tdtui.drawing.working import Phase
from tdtui.explain.record import moves_value
from tdtui.runs.planning import PartOfStep
from tdtui.ui.actions import Action, bindings
from tdtui.ui.commands import stepping
from tdtui.ui.pace import Pace
from tdtui.ui.state import AppState, Mode, Overlay
from tdtui.ui.widgets import ModeWidget

SLOWEST = 2  # updates a second
LONGEST = 10  # seconds: with many updates it goes faster


def cannot_replay(state: AppState) -> str | None:
    if not state.run.agent.has_model:
        return f"{state.run.settings.title} does not plan: m picks dyna-q or prioritized-sweeping."
    return None


def replay(state: AppState, playing: bool = True) -> None:
    state.pause()
    if state.run.latest.planned:
        state.selection.inspecting = False
        state.open(PlanningReplay(state, playing))
    else:
        state.say("The latest step planned nothing, so there is nothing to replay.")


def phase(state: AppState) -> None:
    """The next phase of a step. If planning has moved any value, the update phase goes through those one by one."""
    stepping.phase(state)
    phasing = state.playback.phasing
    if not phasing or phasing.phases[0] is not Phase.UPDATE or cannot_replay(state):
        return
    has_stepped = state.run.step.count > phasing.before[state.selection.learner].step.count  # a second learner may wait
    if has_stepped and any(map(moves_value, state.run.latest.planned)):
        replay(state, playing=False)


def move(by: int, state: AppState) -> None:
    mode = state.mode(PlanningReplay)
    mode.playing = False
    mode.show(mode.count + by)


def next_change(state: AppState) -> None:
    mode = state.mode(PlanningReplay)
    mode.playing = False
    if mode.upcoming is None:
        state.close(mode)
    else:
        mode.show(mode.upcoming)


class PlanningKeys(ModeWidget):
    BINDINGS = bindings(
        Action("left", partial(move, -1), label="update", rank=8, group="←/→"),
        Action("right", partial(move, 1), group="←/→"),
        Action(".", next_change, label="next change", rank=8),
        Action("I", replay, label="again", rank=7),
        Action("escape", lambda state: state.close(state.mode(PlanningReplay)), label="done", rank=9),
    )


class PlanningReplay(Mode):
    widget = PlanningKeys
    exclusive = True

    def __init__(self, state: AppState, playing: bool) -> None:
        record = state.run.latest
        self.learner, self.playing = state.selection.learner, playing
        self.run = PartOfStep(state.run)
        self.real, self.total = len(record.updates) - len(record.planned), len(record.planned)
        # Playing passes over the updates that moved nothing, unless none did.
        changes = [count for count, update in enumerate(record.planned, 1) if moves_value(update)]
        self.stops = changes or list(range(1, self.total + 1))
        self.pace = Pace(max(SLOWEST, len(self.stops) / LONGEST))
        self.show(0)

    def show(self, count: int) -> None:
        """The moment after this many planned updates."""
        self.count = max(0, min(count, self.total))
        self.run.show(self.real + self.count)

    @property
    def upcoming(self) -> int | None:
        return next((stop for stop in self.stops if stop > self.count), None)

    def heading(self, state: AppState) -> Line:
        words = f"planning {self.count:,} of {self.total:,}" if self.count else "the real step"
        return [(f" {words} ", state.display.palette.violet.lit)]

    def hides_key(self, name: str) -> bool:
        return True

    def interrupt(self, state: AppState) -> None:
        state.close(self)

    def overlay(self, state: AppState, learner: int) -> Overlay | None:
        return Overlay(run=self.run, record=self.run) if learner == self.learner else None

    def work(self, state: AppState) -> float | None:
        if not self.playing or self.upcoming is None:
            return None
        if not self.pace.due():
            return self.pace.spend(0)
        self.show(self.upcoming)
        state.redraw()
        return self.pace.spend(1)
