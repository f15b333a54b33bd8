"""The greedy route, walked by a copy of the agent that learns nothing, so that the run is left as it was."""

from tdtui.drawing.canvas import Line
from tdtui.drawing.numbers import counted, number
from tdtui.runs.live import LiveRun
from tdtui.settings.declarations import Settings
from tdtui.ui.actions import Action, bindings
from tdtui.ui.pace import Pace
from tdtui.ui.state import AppState, Mode, Overlay
from tdtui.ui.widgets import ModeWidget

SPEED = 8
LONGEST = 500


def cannot_demonstrate(state: AppState) -> str | None:
    if state.world.recording:
        return "A recording has no model to walk in."
    return None if any(run.settings.method.learns_q for run in state.timeline.runs) else "Predicting V learns no route."


def demonstrate(state: AppState) -> None:
    state.pause()
    state.open(Demonstration(state))


def greedy_copy(run: LiveRun) -> LiveRun:
    text = {
        "alpha": "0",
        "epsilon": "0",
        "ties": "first",
        "gamma": run.settings.text["gamma"],
        "max-steps": str(LONGEST),
    }
    walker = LiveRun(run.world, Settings.read(text | {"seed": str(run.step.count)}))
    walker.show_values(run.values)
    return walker


class DemonstrationKeys(ModeWidget):
    BINDINGS = bindings(
        Action("escape,D", lambda state: state.close(state.mode(Demonstration)), label="back to the run", rank=9)
    )


class Demonstration(Mode):
    widget = DemonstrationKeys
    exclusive = True

    def __init__(self, state: AppState) -> None:
        self.walkers = {
            index: greedy_copy(run) for index, run in enumerate(state.timeline.runs) if run.settings.method.learns_q
        }
        self.pace = Pace(SPEED)

    def heading(self, state: AppState) -> Line:
        return [(" greedy route; nothing is learned ", state.display.palette.orange.lit)]

    def hides_key(self, name: str) -> bool:
        return True

    def interrupt(self, state: AppState) -> None:
        state.close(self)

    def overlay(self, state: AppState, learner: int) -> Overlay:
        return Overlay(actor=self.walkers.get(learner))

    def _verdict(self, walker: LiveRun) -> str | None:
        step = walker.step
        if step.terminated:
            return f"ends after {counted(step.time, 'step')}, with return {number(step.episode_return)}"
        if walker.world.deterministic and step.next_pair in walker.episode_pairs():
            return f"loops at {walker.world.states[step.next_state]}, and never arrives"
        return f"has not ended after {LONGEST} steps" if step.episodes else None

    def work(self, state: AppState) -> float | None:
        walking = [walker for walker in self.walkers.values() if not self._verdict(walker)]
        if not walking:
            return None
        if not self.pace.due():
            return self.pace.spend(0)
        for walker in walking:
            walker.advance(walker.step.count + 1)
        state.redraw()
        if all(verdicts := [self._verdict(walker) for walker in self.walkers.values()]):
            state.say(f"The greedy route {'; the other '.join(map(str, verdicts))}.", shared=True)
        return self.pace.spend(1)
