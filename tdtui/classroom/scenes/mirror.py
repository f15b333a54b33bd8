"""Putting a scene on a state: to follow it, or to go on from it."""

from typing import Any

from tdtui.classroom.keys import FOLLOWING
from tdtui.classroom.scenes.scene import Scene
from tdtui.drawing.working import Phase
from tdtui.errors import BadInput
from tdtui.runs.live import LiveRun
from tdtui.runs.planning import PartOfStep
from tdtui.runs.run_state import RunState
from tdtui.runs.timeline import Timeline
from tdtui.ui.lessons.mode import start_lesson
from tdtui.ui.lessons.player import Player
from tdtui.ui.modes.code import CodeMode
from tdtui.ui.modes.seeds import seeds_panes
from tdtui.ui.pace import Pace
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.state import AppState, Below, Mode, Overlay
from tdtui.ui.state_parts import Phasing


class NoSteps(Pace):
    """A follower's run is moved by scenes, so no step is ever due."""

    def due(self) -> float:
        return 0

    def spend(self, steps: int) -> float:
        return 1.0


def run_from(saved: RunState, run: LiveRun | None) -> LiveRun:
    """Restoring a run that is already there is much quicker than building one."""
    if not run or run.world is not saved.world or run.settings != saved.settings:
        return LiveRun.from_state(saved)
    run.restore(saved)
    return run


class Mirror(Mode):
    """While it is open, the state shows someone else's scene, and nothing can move the run."""

    on_top = True
    locked = FOLLOWING
    scene: Scene

    def __init__(self, state: AppState, scene: Scene) -> None:
        self._own_pace, state.playback.pace = state.playback.pace, NoSteps()
        self._extras: dict[str, LiveRun] = {}
        self._parts: dict[int, PartOfStep] = {}  # by learner, while its planning is being replayed
        self._copied: dict[str, Any] = {}  # the last of each thing that is copied only when it changes
        self._showing = False
        state.open(self)
        self.show(state, scene, reusing_runs=False)

    def show(self, state: AppState, scene: Scene, reusing_runs: bool = True) -> None:
        self.scene, self._showing = scene, True
        ui_state, old = scene.ui_state, dict(enumerate(state.timeline.runs)) if reusing_runs else {}
        if scene.present.runs[0].world.states != state.world.states or len(scene.present.runs) != len(old):
            self._copied = {}
        runs = [run_from(saved, old.get(learner)) for learner, saved in enumerate(scene.present.runs)]
        state.timeline = Timeline(runs, scene.present.tick, scene.history)
        self._extras = {role: run_from(saved, self._extras.get(role)) for role, saved in scene.extras.items()}
        self._parts = {}
        for learner, count in enumerate(ui_state["part"]):
            if count is not None:
                self._parts[learner] = PartOfStep(runs[learner])
                self._parts[learner].show(count)
        before = [self._extras.get(f"before {learner}", run) for learner, run in enumerate(runs)]
        phases = [Phase(phase) for phase in ui_state["phases"]]
        state.playback.phasing = Phasing(before, phases) if phases else None
        if self._show_lesson(state):
            self._copied = {}

        # A follower may look elsewhere until the lecturer points at something new.
        for name, value in ui_state["selection"].items():
            if self._has_changed(name, value):
                setattr(state.selection, name, value)
        self._show_code(state)
        if state.world.recording:
            state.selection.showing = "estimate"
        if self._has_changed("notice", (ui_state["notice"], ui_state["running"] or scene.present.tick)):
            state.notice = None
            if ui_state["notice"]:
                state.say(ui_state["notice"].rstrip(".") + ".")
        state.playback.running, self._showing = ui_state["running"], False
        state.redraw(urgent=not state.playback.running)

    def _has_changed(self, name: str, value: object) -> bool:
        changed = name not in self._copied or self._copied[name] != value
        self._copied[name] = value
        return changed

    def _show_lesson(self, state: AppState) -> bool:
        """True if the page has been turned."""
        player, lesson = state.find(Player), self.scene.lesson
        if player:
            player.following = True  # before any closing, or it would bring back the run that it began on
            if player.lesson is not lesson:
                state.close(player)
        if not lesson:
            return False
        player = state.find(Player) or start_lesson(state, lesson, following=True)
        before = player.slide
        player.picks = {}
        player.follow(state, self.scene.ui_state["place"])
        return player.slide is not before

    def _show_code(self, state: AppState) -> None:
        theirs, code = self.scene.ui_state["code"], state.find(CodeMode)
        if self._has_changed("code", theirs and theirs["first"]):
            if code:
                state.close(code)
            code = CodeMode() if theirs else None
            if code:
                state.open(code)
                if theirs["first"]:  # below a lesson's page, as it is for the lecturer
                    state.modes = sorted(state.modes, key=lambda mode: mode is not code)
        if code:
            code.line = theirs["line"] if theirs else None

    def looks_elsewhere(self, state: AppState) -> bool:
        if bool(state.find(CodeMode)) != bool(self.scene.ui_state["code"]):
            return True
        return any(getattr(state.selection, name) != held for name, held in self.scene.ui_state["selection"].items())

    def interrupt(self, state: AppState) -> None:
        """Whatever else would move the run, such as a click on a curve, is stopped here."""
        if not self._showing:
            self.show(state, self.scene)
            raise BadInput(FOLLOWING)

    def overlay(self, state: AppState, learner: int) -> Overlay:
        if part := self._parts.get(learner):
            return Overlay(run=part, record=part)
        run, record, actor = (self._extras.get(f"{role} {learner}") for role in ("run", "record", "actor"))
        phase = self.scene.ui_state["phase"][learner]
        return Overlay(run, record, actor, None if phase is None else Phase(phase))

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        return seeds_panes(state, self.scene.spreads, body) if self.scene.spreads else below(body)

    def hides_key(self, name: str) -> bool:
        return self.scene.spreads is not None and name not in ("?", "q")

    def take_over(self, state: AppState, keep_future: bool) -> None:
        """Close, leaving the run on show as the state's own, paused."""
        state.close(self)
        timeline = state.timeline
        if not keep_future:
            timeline.history = timeline.history.until(timeline.tick, [run.step.episodes for run in timeline.runs])
        timeline.history.checkpoints.add(self.scene.present)
        state.playback.running, state.playback.pace = False, self._own_pace
        state.playback.pace.suit(state.world, state.run.settings)
        if player := state.find(Player):
            player.following = False


def restore(state: AppState, scene: Scene) -> None:
    """Go on from a scene that was one's own, with its future and its lesson's answers."""
    Mirror(state, scene).take_over(state, keep_future=True)
    if player := state.find(Player):
        player.picks, player.revealed = dict(scene.ui_state["picks"]), dict(scene.ui_state["revealed"])
