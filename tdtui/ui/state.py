"""Everything that the screen shows and the keys change. It knows nothing of Textual or of terminals."""

import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Protocol

from tdtui.drawing.canvas import Line
from tdtui.drawing.working import Phase
from tdtui.errors import BadInput, Failure
from tdtui.runs.live import LiveRun
from tdtui.runs.run import ENDLESS
from tdtui.runs.timeline import Edit, Goal, Timeline
from tdtui.ui.background import BackgroundSolver, Task, in_thread
from tdtui.ui.pace import MAX
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.selection import Selection
from tdtui.ui.state_parts import Display, Notice, Playback, Rights, Seek, Signals
from tdtui.ui.undo import UndoStack
from tdtui.worlds.world import NONE, World

SLICE_SECONDS = 0.005  # of stepping, between looks at the keyboard
KEY_SECONDS = 0.025  # a key may work for this long before the rest is left to the background
NOTICE_SECONDS, READING_SPEED = 4.0, 12  # while running, a notice stays this long, plus its characters at this speed

type Below = Callable[[Rect], list[Pane]]


class Overlay(NamedTuple):
    """Runs that the panels show in place of a learner's own. `View` says what each is for."""

    run: LiveRun | None = None
    record: LiveRun | None = None
    actor: LiveRun | None = None
    phase: Phase | None = None


class Mode:
    """A way of using the main screen, such as driving or a lesson. Its widget holds its keys."""

    widget: ClassVar[type[Any] | None] = None  # a `ModeWidget`
    exclusive = False  # it closes when another such mode opens, or the run is replaced
    on_top = False  # it stays above modes that open later
    borrows_run = False  # the run on show is not the user's own, so it is not autosaved
    locked: str | None = None  # why every key that could change the run is refused
    locks_looking = False  # keys that only look are refused too, so panels name none
    quit_question: str | None = None

    def heading(self, state: AppState) -> Line:
        """What goes at the front of the footer."""
        return ()

    def hides_key(self, name: str) -> bool:
        """Whether the footer leaves out a key from below this mode."""
        return False

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        """`below` lays out what would be there without this mode, in all of the body or a part of it."""
        return below(body)

    def overlay(self, state: AppState, learner: int) -> Overlay | None:
        return None

    def work(self, state: AppState) -> float | None:
        """Do a few milliseconds of background work, and say in how many seconds to come back, if at all."""
        return None

    def interrupt(self, state: AppState) -> None:
        """The run is about to move or change."""

    def closed(self, state: AppState) -> None:
        """It has just left the screen."""


class Dialog(Protocol):
    """It takes every key, and holds the run still."""

    @property
    def screen_class(self) -> type[Any]:
        """A `DialogScreen`, which ends by calling `state.ask(None)`."""


@dataclass(eq=False)
class AppState:
    timeline: Timeline
    display: Display = field(default_factory=Display)
    playback: Playback = field(default_factory=Playback)
    rights: Rights = field(default_factory=Rights)
    selection: Selection = field(default_factory=Selection)
    undo: UndoStack = field(default_factory=UndoStack)
    solver: BackgroundSolver = field(default_factory=BackgroundSolver)
    signals: Signals = field(default_factory=Signals)
    modes: list[Mode] = field(default_factory=list)  # the last is on top
    dialog: Dialog | None = None
    task: Task | None = None
    notice: Notice | None = None
    unsaved_map: World | None = None

    def __post_init__(self) -> None:
        self.playback.pace.suit(self.world, self.run.settings)

    @property
    def world(self) -> World:
        return self.timeline.world

    @property
    def run(self) -> LiveRun:
        return self.timeline.runs[self.selection.learner]

    @property
    def comparing(self) -> bool:
        return len(self.timeline.runs) > 1

    @property
    def moving(self) -> bool:
        return self.playback.playing and not self.dialog and not (self.task and self.task.cancellable)

    @property
    def dead_end(self) -> str | None:
        """Why the run can go no further, and the ways out."""
        reason = self.timeline.halted
        return reason and f"Paused: {reason}. b steps back; r restarts."

    # Notices, dialogs and modes.

    def redraw(self, urgent: bool = False) -> None:
        self.signals.dirty = True
        self.signals.urgent |= urgent

    def quit(self) -> None:
        self.signals.finished = True

    def attempt(self, command: Callable[[], object]) -> None:
        """Whatever is refused or fails is said on the screen, and the run goes on."""
        self.notice = None
        self.redraw(urgent=True)
        try:
            command()
        except Failure as error:
            self.say(str(error), alarm=True)

    def say(self, text: str, alarm: bool = False, shared: bool = False) -> None:
        self.notice = Notice(text, alarm, shared, time.monotonic())
        self.redraw()

    def ask(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        self.redraw(urgent=True)

    def find[SomeMode: Mode](self, kind: type[SomeMode]) -> SomeMode | None:
        return next((mode for mode in self.modes if isinstance(mode, kind)), None)

    def mode[SomeMode: Mode](self, kind: type[SomeMode]) -> SomeMode:
        """The open mode of a kind, for its own keys."""
        return next(mode for mode in self.modes if isinstance(mode, kind))

    def open(self, mode: Mode) -> None:
        if mode.exclusive:
            self._close_exclusive_modes()
        self.modes = sorted([*self.modes, mode], key=lambda each: each.on_top)
        self.redraw()

    def close(self, mode: Mode) -> None:
        if mode in self.modes:
            self.modes = [each for each in self.modes if each is not mode]
            self.redraw()
            mode.closed(self)

    def _close_exclusive_modes(self) -> None:
        for mode in self.modes:
            if mode.exclusive:
                self.close(mode)

    # Moving and changing the run.

    def interrupt(self) -> None:
        """Finish whatever is half shown, before the run moves or changes."""
        self.playback.phasing, self.selection.scroll = None, 0
        for mode in self.modes:
            mode.interrupt(self)

    def pause(self) -> None:
        self.playback.running, self.playback.seek = False, None
        self.interrupt()

    def stop(self) -> None:
        """Pause, on a step that has been worked out."""
        self.prepare_frame()
        self.pause()

    def prepare_frame(self) -> None:
        """At full speed any step will do, so it takes one more, which is quicker to explain than the last."""
        seek, timeline = self.playback.seek, self.timeline
        is_at_full_speed = self.moving and (seek or self.playback.pace.speed == MAX)
        if not is_at_full_speed or all(run.is_explained for run in timeline.due):
            return
        goal = seek.goal if seek else self._running_goal(ENDLESS)
        timeline.advance(replace(goal, tick=min(goal.tick, timeline.tick + 1), explained=True), hurried=True)
        if not seek:
            self._stop_if_over()
        elif timeline.has_reached(goal):
            self._end_seek(seek)

    def seek(self, goal: Goal, label: str, arrive: Callable[[], object] | None = None) -> None:
        """Go to a goal at full speed, and stop there. The run must be paused."""
        self.playback.seek = Seek(goal, label, arrive, time.monotonic())
        seconds = KEY_SECONDS if goal.explained else KEY_SECONDS / 2  # or it is all played again, for the working
        self._continue_seek(self.playback.seek, seconds, hurried=True)

    def go_to_episode(self, episodes: int) -> None:
        self.pause()
        self.seek(self.timeline.head_for_episode(episodes), f"to episode {episodes:,}")

    def edit(self, edit: Edit) -> None:
        self.interrupt()
        self.change_history(lambda: self.timeline.edit(edit))

    def change_history(self, change: Callable[[], object]) -> None:
        """A change made while rewound starts a new future. The old one goes on the undo stack."""
        old = self.timeline.copy() if self.timeline.rewound else None
        change()
        if old:
            self.undo.push("the new future", old)
            self.say("This starts a new future. U brings back the old one.")

    def replace(self, timeline: Timeline, undoable_as: str | None) -> None:
        self.playback.seek = None
        self.interrupt()
        self._close_exclusive_modes()
        if undoable_as:
            self.undo.push(undoable_as, self.timeline)
        if timeline.world.states != self.world.states:
            self.selection.inspect(NONE)
        if timeline.world.recording:
            self.selection.showing = "estimate"
        self.timeline, self.selection.learner = timeline, min(self.selection.learner, len(timeline.runs) - 1)
        self.playback.pace.suit(self.world, self.run.settings)

    # Background work.

    def in_background[Answer](
        self, label: str, work: Callable[[], Answer], then: Callable[[Answer], object], must_finish: bool = False
    ) -> None:
        """Run `work`, which must not touch this state, in a thread. `then` gets its result, at once if it is quick."""
        if self.task:
            raise BadInput(f"{self.task.label} comes first.")
        future = in_thread(work, must_finish)
        if futures.wait([future], KEY_SECONDS).done:
            then(future.result())
        else:
            self.task = Task(label, future, then, not must_finish, time.monotonic())

    def work(self, answering: bool = False) -> float | None:
        """Do one slice, and return the seconds until the next is due; None if nothing is.

        While `answering` a key, stepping waits for its frame.
        """
        if self.task and self.task.future.done():
            self.attempt(self._finish_task)
        delays = [mode.work(self) for mode in self.modes]
        if self.solver.poll():
            self.redraw()
        if self.moving and answering:
            delays.append(0.0)
        elif self.moving and self.playback.seek:
            self._continue_seek(self.playback.seek, SLICE_SECONDS)
            self.redraw(urgent=not self.playback.seek)
            delays.append(0.0)
        elif self.moving:
            delays.append(self._keep_pace())
        else:
            self.playback.pace.rest()
            if self.timeline.needs_checkpoint and not self.signals.dirty:  # so a key's frame has gone out
                self.timeline.keep_checkpoint()
            delays.append(SLICE_SECONDS if self.timeline.needs_checkpoint else None)
        return min((delay for delay in delays if delay is not None), default=None)

    def _finish_task(self) -> None:
        task, self.task = self.task, None
        assert task
        try:
            task.then(task.future.result())
        except Failure as error:
            if not task.refused or self.dialog:
                raise
            task.refused(error)

    def _continue_seek(self, seek: Seek, seconds: float, hurried: bool = False) -> None:
        if self.timeline.advance(seek.goal, seconds, hurried, self.signals.input_is_coming):
            self._end_seek(seek)

    def _end_seek(self, seek: Seek) -> None:
        self.playback.seek = None
        reached = self.timeline.has_reached(seek.goal)
        if reached and seek.arrive:
            seek.arrive()
        if not reached or self._failed:
            self._stop_at_dead_end()

    def _running_goal(self, tick: int) -> Goal:
        runs = self.timeline.runs
        sweeping = all(run.settings.method.sweeps for run in runs)
        return Goal(tick, watches=[lambda: all(run.converged for run in runs)] * len(runs) if sweeping else [])

    def _keep_pace(self) -> float:
        timeline, pace, first = self.timeline, self.playback.pace, self.timeline.tick
        goal = self._running_goal(int(min(first + pace.due(), ENDLESS)))
        timeline.advance(goal, SLICE_SECONDS, gives_way=self.signals.input_is_coming)
        if timeline.tick != first:
            self.redraw()
        notice = self.notice
        if notice and time.monotonic() > notice.since + NOTICE_SECONDS + len(notice.text) / READING_SPEED:
            self.notice = None
        self._stop_if_over()
        return pace.spend(timeline.tick - first)

    def _stop_if_over(self) -> None:
        if self.timeline.stopped_by is not None:
            self.playback.running = False
            self.say("The values have settled: another sweep would change nothing.", shared=True)
        self._stop_at_dead_end()

    @property
    def _failed(self) -> bool:
        return any(run.diverged or run.error for run in self.timeline.runs)

    def _stop_at_dead_end(self) -> None:
        if reason := self.dead_end:
            self.playback.running = False
            self.say(reason, alarm=self._failed, shared=True)
