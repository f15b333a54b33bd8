"""A run and the way it is being shown, as values that nothing will change, so that another thread can pack them."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tdtui.lessons.lesson import Lesson
from tdtui.runs.checkpoints import Checkpoint
from tdtui.runs.live import LiveRun
from tdtui.runs.planning import PartOfStep
from tdtui.runs.run import ENDLESS
from tdtui.runs.run_state import RunState
from tdtui.runs.timeline import History
from tdtui.ui.lessons.player import Player
from tdtui.ui.modes.code import CodeMode
from tdtui.ui.modes.seeds import ManySeeds
from tdtui.ui.panels.spread import Spreads
from tdtui.ui.state import AppState
from tdtui.ui.view import View

EXTRA_ROLES = ("before", "run", "record", "actor")  # attributes of a View


@dataclass(frozen=True)
class Scene:
    present: Checkpoint
    history: History
    extras: dict[str, RunState]  # by role and learner: "actor 0"
    ui_state: dict[str, Any]  # plain JSON values
    lesson: Lesson | None
    spreads: Spreads | None  # the many-seed chart on show

    @classmethod
    def of(cls, state: AppState) -> Scene:
        timeline, player, seeds = state.timeline, state.find(Player), state.find(ManySeeds)
        views = View.all_of(state)
        return cls(
            timeline.checkpoint(),
            timeline.history.until(timeline.history.furthest, [ENDLESS] * len(timeline.runs)),
            {role: run.state() for role, run in extra_runs(views).items()},
            ui_state_of(state, views) | {"place": player.place() if player else None},
            player.lesson if player else None,
            seeds.spreads if seeds else None,
        )


def extra_runs(views: list[View]) -> dict[str, LiveRun]:
    """The run before a step's phases, a driven move that waits for the next, or the walker of the greedy route."""
    return {
        f"{role} {view.learner}": extra
        for view in views
        for role in EXTRA_ROLES
        if (extra := getattr(view, role)) not in (None, view.timeline.runs[view.learner])
        and not isinstance(extra, PartOfStep)  # a follower makes its own
    }


def run_version(state: AppState) -> object:
    """Cheap to find, and different whenever the run or the lesson's page is."""
    timeline, player = state.timeline, state.find(Player)
    history = timeline.history
    latest = history.edits.get(timeline.tick), history.driven.get(timeline.tick), dict(history.bookmarks)
    lesson = (player, player.slide, player.playing, dict(player.picks)) if player else None
    return timeline, timeline.tick, history.furthest, latest, lesson


def scene_version(state: AppState) -> object:
    """The same, for the whole scene."""
    views, seeds = View.all_of(state), state.find(ManySeeds)
    extras = [(run, run.step.count) for run in extra_runs(views).values()]
    return run_version(state), extras, seeds.spreads if seeds else None, ui_state_of(state, views)


def ui_state_of(state: AppState, views: list[View]) -> dict[str, Any]:
    player, phasing, notice = state.find(Player), state.playback.phasing, state.notice
    selection, code = asdict(state.selection), state.find(CodeMode)
    mode = "".join(text for mode in state.modes if mode.exclusive for text, _ in mode.heading(state))
    return {
        "selection": {name: held.item() if isinstance(held, np.generic) else held for name, held in selection.items()},
        "code": {"line": code.line, "first": state.modes[0] is code} if code else None,
        "running": state.moving,
        "phases": list(phasing.phases) if phasing else [],
        "phase": [view.phase for view in views],
        "part": [len(view.run.part.updates) if isinstance(view.run, PartOfStep) else None for view in views],
        "mode": mode.strip().partition(";")[0],
        "notice": notice.text.partition(". ")[0] if notice and notice.shared else "",
        "picks": list(player.picks.items()) if player else [],
        "revealed": list(player.revealed.items()) if player else [],
    }
