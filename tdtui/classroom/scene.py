"""What the lecturer is showing, as values that nothing will change, so that another thread can pack them."""

from dataclasses import dataclass
from typing import Any

from tdtui.lessons.lesson import Lesson
from tdtui.runs.checkpoints import Checkpoint
from tdtui.runs.live import Frozen, LiveRun
from tdtui.runs.timeline import History
from tdtui.ui.desk import Desk
from tdtui.ui.lessons.player import player_on
from tdtui.ui.view import View

# The desk's fields that say where the lecturer is looking. A follower may look elsewhere until one of them changes.
LOOK = ("learner", "cursor", "inspecting", "focus", "zoomed", "scroll", "showing")

# Other notices can name the lecturer's files.
SHARED_NOTICES = ("Stopped:", "Paused:", "The greedy route", "The values have settled")


@dataclass(frozen=True)
class Scene:
    present: Checkpoint
    history: History  # up to the present
    extras: dict[str, Frozen]  # by role and learner: "actor 0"
    manner: dict[str, Any]
    lesson: Lesson | None

    @classmethod
    def of(cls, desk: Desk) -> "Scene":
        timeline, player = desk.timeline, player_on(desk)
        history = timeline.history.until(timeline.tick, [run.step.episodes for run in timeline.runs])
        extras = {role: run.freeze() for role, run in extras_of(desk).items()}
        manner = manner_of(desk) | {"place": player and player.place()}
        return cls(timeline.checkpoint(), history, extras, manner, player.lesson if player else None)


def extras_of(desk: Desk) -> dict[str, LiveRun]:
    """The run before a step's phases, a driven move that waits for the next, or the walker of the greedy route."""
    return {
        f"{role} {view.learner}": extra
        for view in View.all_of(desk)
        for role in ("before", "record", "actor")
        if (extra := getattr(view, role)) not in (None, desk.timeline.runs[view.learner])
    }


def telltales(desk: Desk) -> object:
    """Cheap to find, and different whenever the scene is."""
    timeline, player = desk.timeline, player_on(desk)
    extras = [(run, run.step.count) for run in extras_of(desk).values()]
    latest = timeline.history.edits.get(timeline.tick), timeline.history.driven.get(timeline.tick)
    return timeline, timeline.tick, latest, extras, player and (player, player.slide, player.playing), manner_of(desk)


def manner_of(desk: Desk) -> dict[str, Any]:
    """Everything but the run and the lesson, as plain JSON values."""
    notice = desk.notice.text if desk.notice else ""
    modes = [layer for layer in desk.layers if layer.exclusive]
    return {
        "look": {name: int(desk.cursor) if name == "cursor" else getattr(desk, name) for name in LOOK},
        "running": desk.moving,
        "furthest": desk.timeline.history.furthest,
        "phases": list(desk.phasing.phases) if desk.phasing else [],
        "phase": [view.phase for view in View.all_of(desk)],
        "mode": "".join(text for mode in modes for text, _ in mode.heading(desk)).strip().partition(";")[0],
        "notice": notice.partition(". ")[0] if notice.startswith(SHARED_NOTICES) else "",
    }
