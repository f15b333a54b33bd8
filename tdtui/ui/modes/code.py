"""The Code panel is open: `.` and `b` walk through the method's text a line at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from tdtui.errors import BadInput
from tdtui.explain.lines import Walk, walk_step
from tdtui.runs.live import LiveRun
from tdtui.ui.actions import Action, bindings
from tdtui.ui.background import QUICK_PAIRS
from tdtui.ui.commands.stepping import at_the_start
from tdtui.ui.fitting import Placed
from tdtui.ui.layout import arrange_rows, plans_of
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.panels import code, panel_panes
from tdtui.ui.state import SLICE_SECONDS, AppState, Below, Mode, Overlay
from tdtui.ui.view import View
from tdtui.ui.widgets import ModeWidget

LEAST_WIDTH, CODE_WIDTH = 76, 92  # beside another learner's code; beside the Update panel
UPDATE_WIDTH = 50
ROOM_ABOVE = 7  # rows that a small map needs


def toggle_code(state: AppState) -> None:
    if mode := state.find(CodeMode):
        state.close(mode)
    else:
        state.open(CodeMode(shows_text_first=len(state.world.pair_action) > QUICK_PAIRS))


def next_line(state: AppState) -> None:
    mode = state.mode(CodeMode)
    if mode.line is not None and mode.line + 1 < mode.length(state):
        mode.line += 1
        return
    state.pause()
    if reason := state.dead_end:
        raise BadInput(reason)
    state.seek(state.timeline.head_for_next_tick(), "one step", partial(setattr, mode, "line", 0))


def previous_line(state: AppState) -> None:
    mode = state.mode(CodeMode)
    line = mode.line
    state.pause()

    def to_last_line() -> None:
        mode.line = mode.length(state) - 1 if mode.length(state) else None

    if reason := at_the_start(state):
        raise BadInput(reason)
    if line is None:
        line = mode.length(state) - 1
    if line > 0:
        mode.line = line - 1
    else:
        state.seek(state.timeline.head_for_tick(state.timeline.tick - 1), "back", to_last_line)


def finish_step(state: AppState) -> None:
    state.mode(CodeMode).line = None


def is_part_way(state: AppState) -> bool:
    mode = state.mode(CodeMode)
    return mode.line is not None and mode.line + 1 < mode.length(state)


def has_nothing_to_leave(state: AppState) -> bool:
    selection = state.selection
    return not (state.playback.seek or state.task or selection.zoomed or selection.inspecting)


class CodeKeys(ModeWidget):
    BINDINGS = bindings(
        Action(".", next_line, "the next line of code", "next line", 9),
        Action("b", previous_line, "back one line", "back", 8),
        Action("s", finish_step, "finish this step", "finish the step", 8, when=is_part_way),
        Action("escape", toggle_code, label="close code", rank=7, when=has_nothing_to_leave, only_looks=True),
    )


class WalkedStep:
    """The lines of a run's latest step."""

    def __init__(self, run: LiveRun, earlier: WalkedStep | None) -> None:
        """The `earlier` one is finished with, and gives up its copy of the run."""
        self.record = run.latest  # a new object for each new step
        self._copy: LiveRun | None = run.before_latest(earlier._copy if earlier else None)
        self.walk = Walk([], [], True)
        self._updates_shown: int | None = None
        if self._copy:
            self._before = replace(self._copy.state(), origin=None)  # so no panel replays the step before
            self.walk = walk_step(self._copy.agent, partial(run.repeat_latest, self._copy))

    def run_after(self, line: int) -> LiveRun:
        """The run as it was before the step, but for the updates of the lines so far."""
        assert self._copy
        count = max(ran.updates.stop for ran in self.walk.lines[: line + 1])
        if count != self._updates_shown:
            if self._updates_shown is None:
                self._copy.restore(self._before)
            values, self._updates_shown = np.array(self._before.agent["values"], dtype=float), count
            for update in self.walk.updates[:count]:
                if update.table == self._copy.agent.table_name:
                    values[update.entry] = update.new
            self._copy.show_values(values)
        return self._copy


class CodeMode(Mode):
    widget = CodeKeys

    def __init__(self, shows_text_first: bool = False) -> None:
        """On a large world the variables take longer than a key may, so they come a frame after the text."""
        self._shows_only_text = shows_text_first
        self.line: int | None = None  # how far into the latest step's lines the walk is; None for all the way
        self._walks: dict[LiveRun, WalkedStep] = {}

    def work(self, state: AppState) -> float | None:
        if self._shows_only_text and (state.moving or not state.signals.dirty):
            self._shows_only_text = False
            state.redraw()
        return SLICE_SECONDS if self._shows_only_text else None

    def interrupt(self, state: AppState) -> None:
        self.line = None

    def _walked(self, run: LiveRun) -> WalkedStep:
        if run not in self._walks or self._walks[run].record is not run.latest:
            self._walks = dict([*self._walks.items(), (run, WalkedStep(run, self._walks.get(run)))][-4:])
        return self._walks[run]

    def walk(self, run: LiveRun) -> Walk:
        return self._walked(run).walk

    def length(self, state: AppState) -> int:
        return max(len(self.walk(run).lines) for run in state.timeline.runs)

    def overlay(self, state: AppState, learner: int) -> Overlay | None:
        """The tables as they stand after the lines so far."""
        run = state.timeline.runs[learner]
        if self.line is None or self.line + 1 >= len(self.walk(run).lines):
            return None
        return Overlay(run=self._walked(run).run_after(self.line))

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        if state.selection.zoomed:
            return below(body)
        views = View.all_of(state)
        walks = [None if state.moving or self._shows_only_text else self.walk(run) for run in state.timeline.runs]
        abreast = body.width >= len(views) * LEAST_WIDTH
        heights = [code.rows_wanted(view, body.width // len(views) if abreast else body.width) for view in views]
        wanted = max(heights) if abreast else sum(heights)
        rest, bottom = body.rows(body.height - min(wanted, max(body.height - ROOM_ABOVE, body.height * 2 // 3)))
        beside: list[Placed] = []
        if state.comparing:
            halves = bottom.columns(bottom.width // 2), bottom.rows(bottom.height * heights[0] // sum(heights))
            rects = list(halves[0] if abreast else halves[1])
        elif body.width >= CODE_WIDTH + UPDATE_WIDTH and self._lays_out_the_rest(state):
            own_rect, update_rect = bottom.columns(CODE_WIDTH)
            rects, beside = [own_rect], [Placed("update", None, update_rect)]
        else:
            rects = [bottom]
        own = [
            Pane(f"code-{view.learner + 1}", rect, partial(code.draw, view, walk, self.line))
            for view, walk, rect in zip(views, walks, rects, strict=True)
        ]
        if not self._lays_out_the_rest(state):
            return [*below(rest), *own]
        rows = [["world", "values"]]
        if state.comparing:
            rows = [["world"], ["values"]] if rest.height > 2 * ROOM_ABOVE + 4 else [["world"]]
        placed = arrange_rows(state, rest, rows, {}) if rest.height > 3 else []
        return [*panel_panes(state, plans_of(state, [*placed, *beside])), *own]

    def _lays_out_the_rest(self, state: AppState) -> bool:
        """It shows the world and the values, unless the viewer or a lesson has asked for something else."""
        return state.modes[0] is self and not (state.selection.focus or state.selection.inspecting)
