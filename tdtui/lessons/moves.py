"""The moves that take a scene to its moment: steps, episodes, a condition, driving, or a change of settings."""

import shlex
from collections.abc import Callable, Generator
from functools import partial

from tdtui.agents.loop import Watch
from tdtui.errors import BadInput, unknown
from tdtui.lessons.lesson import Move
from tdtui.runs import conditions
from tdtui.runs.live import LiveRun
from tdtui.runs.timeline import Change, Goal, Timeline
from tdtui.settings import parsing
from tdtui.settings.declarations import SETTINGS, Settings
from tdtui.settings.validation import amend, typed_settings
from tdtui.worlds.reading import as_number, at, quoted
from tdtui.worlds.world import NONE, World

MOST_STEPS = 3_000_000  # in a scene
MOST_DRIVEN = 200  # in a move
SLICE_SECONDS = 0.004

type Watcher = Callable[[LiveRun], Watch]

# Each event's condition, and what it must be told.
EVENTS: dict[str, tuple[Callable[..., Watch], str]] = {
    "fall": (conditions.falls, ""),
    "goal": (conditions.arrives, ""),
    "explore": (conditions.explores, ""),
    "optimal": (conditions.routes_optimally, ""),
    "visit": (conditions.visits, "state"),
    "reward": (conditions.is_paid, "reward"),
    "surprise": (conditions.has_larger_delta, "bound"),
}
VERBS = ("step", "episode", "until", "drive", "set")


def read_move(text: str, place: str) -> Move:
    """`3 steps` is the same as `step 3`."""
    try:
        verb, *words = shlex.split(text)
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a move: write one such as '3 steps' or 'until fall'") from None
    if verb[:1].isdigit() and len(words) == 1:
        verb, words = words[0], [verb]
    if (name := verb.lower().removesuffix("s")) not in VERBS:
        raise BadInput(unknown("move", verb, VERBS))
    return Move(name, tuple(words), place)


def count_in(text: str, most: int) -> int:
    try:
        return parsing.whole(1, most)(text)
    except ValueError as error:
        raise BadInput(f"{quoted(text)} must be {error}") from None


def count_of(move: Move) -> int:
    """Of steps or episodes."""
    return count_in(" ".join(move.words) or "1", MOST_STEPS)


def state_named(world: World, name: str) -> int:
    if name not in world.index:
        raise BadInput(unknown("state", name, world.states))
    return world.index[name]


def watcher(move: Move, world: World, settings: Settings) -> Watcher:
    event, told = "".join(move.words[:1]).lower(), " ".join(move.words[1:])
    if event not in EVENTS:
        raise BadInput(unknown("event", event, EVENTS))
    condition, needs = EVENTS[event]
    if settings.method.sweeps and event not in ("optimal", "surprise"):
        raise BadInput("sweeps take no steps in the world: go by a number of steps")
    if event == "optimal" and (world.recording or not settings.method.learns_q):
        raise BadInput("'until optimal' needs a method that learns Q, in a world with a model")
    if not needs:
        if told:
            raise BadInput(f"'until {event}' takes nothing more")
        return condition
    value = state_named(world, told) if needs == "state" else as_number(told)
    if value is None:
        raise BadInput(f"'until {event}' takes a number")
    return partial(condition, **{needs: value})


def driven_actions(move: Move, world: World, settings: Settings) -> list[int]:
    """`right*3` is three of them."""
    if world.recording or settings.method.sweeps:
        raise BadInput("a recording or a sweep has no agent to drive")
    actions: list[int] = []
    for name, _, times in (word.strip(",").partition("*") for word in move.words):
        if name not in world.actions:
            raise BadInput(unknown("action", name, world.actions))
        actions += [world.actions.index(name)] * count_in(times or "1", MOST_DRIVEN)
    if not 1 <= len(actions) <= MOST_DRIVEN:
        raise BadInput(f"'drive' takes 1 to {MOST_DRIVEN} actions, such as 'drive up right*3'")
    return actions


def changes(move: Move, world: World, learners: list[Settings]) -> list[Change]:
    asked = typed_settings(shlex.join(move.words))
    if not asked or not all(SETTINGS[name].live for name in asked):
        live = ", ".join(name for name, setting in SETTINGS.items() if setting.live)
        raise BadInput(f"'set' changes one of {live}: for any other, start a new scene with 'settings'")
    return [Change(index, amend(world, settings, asked), tuple(asked)) for index, settings in enumerate(learners)]


def check(move: Move, world: World, learners: list[Settings]) -> None:
    """Refuse a move that cannot be made in this scene, without running anything."""
    with at(move.place):
        if move.verb == "set":
            changes(move, world, learners)
        elif move.verb in ("step", "episode"):
            count_of(move)
        elif move.verb == "drive":
            for settings in learners:
                driven_actions(move, world, settings)
        else:
            for settings in learners:
                watcher(move, world, settings)


def make(move: Move, timeline: Timeline) -> Generator[float]:
    """Make the move, a few milliseconds at a time."""
    world, runs = timeline.world, timeline.runs
    with at(move.place):
        if move.verb == "set":
            for change in changes(move, world, [run.settings for run in runs]):
                timeline.edit(change)
        elif move.verb == "drive":
            actions = driven_actions(move, world, runs[0].settings)
            for action, following in zip(actions, [*actions[1:], NONE], strict=True):
                timeline.drive(action, following)
                yield 0.0
        else:
            goal = goal_of(move, timeline)
            while not timeline.advance(goal, SLICE_SECONDS):
                if timeline.tick > MOST_STEPS:
                    raise BadInput(f"this has not happened within the limit of {MOST_STEPS:,} steps: stop sooner")
                yield 0.0
            if not timeline.has_reached(goal):
                raise BadInput(f"the scene cannot get this far: {timeline.halted}")


def goal_of(move: Move, timeline: Timeline) -> Goal:
    if move.verb == "until":
        return Goal(watches=[watcher(move, run.world, run.settings)(run) for run in timeline.runs])
    count = count_of(move)
    return Goal(tick=timeline.tick + count) if move.verb == "step" else Goal(episodes=timeline.episodes + count)
