"""The numbers behind the curves of a live run."""

import math
from bisect import bisect_left
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tdtui.drawing.numbers import round_up, short
from tdtui.runs.episode_history import Mark, Snapshot, by_episodes
from tdtui.runs.timeline import Change, Edit
from tdtui.settings.declarations import SETTINGS
from tdtui.solvers import truth
from tdtui.solvers.exact import Solution
from tdtui.ui.view import View
from tdtui.worlds.world import Floats, World

MOST_CHANGES = 12  # marked on a chart
LOOPS_TEXT = "loops"  # in place of the return of a greedy route that never ends


class Measure(Enum):
    RETURN = auto()
    LENGTH = auto()
    ERROR = auto()


class Curve(NamedTuple):
    episodes: Floats
    values: Floats


@lru_cache(maxsize=4)
def only_prize(world: World) -> float | None:
    """The reward, if every episode ends in the same one and nothing else pays. Then only its length differs."""
    outcomes, live = world.outcomes, world.reachable[world.pair_state[world.outcome_pair]]
    prizes = outcomes.reward[live & outcomes.ends]
    pays_on_the_way = outcomes.reward[live & ~outcomes.ends].any() or outcomes.noise.any()
    if world.recording or pays_on_the_way or not len(prizes) or np.ptp(prizes) or prizes[0] <= 0:
        return None
    return float(prizes[0])


def measures_of(view: View) -> list[Measure]:
    """The most telling first. Prediction, sweeps and a fixed behaviour do not try to earn, so theirs is the error."""
    earned = Measure.LENGTH if only_prize(view.world) and not view.settings.method.sweeps else Measure.RETURN
    if view.truth is None:
        return [earned]
    each = [peer.settings for peer in view.peers]
    predicting = any(settings.predicts or settings.behaviour or settings.method.sweeps for settings in each)
    return [Measure.ERROR, earned] if predicting or view.selection.showing == "error" else [earned, Measure.ERROR]


def latest(view: View, measure: Measure, count: int) -> Curve:
    """The figure of each of the latest episodes, oldest first."""
    ring = view.run.curves.returns if measure is Measure.RETURN else view.run.curves.lengths
    last = view.run.step.episodes
    episodes = range(max(0, last - min(count, len(ring))), last)
    values = [ring[episode % len(ring)] for episode in episodes]
    return Curve(np.array(episodes, dtype=float) + 1, np.array(values, dtype=float))


def latest_changes(view: View, count: int) -> Curve:
    """The largest change that an episode made to any value. Where the table was kept less often, it is shared out."""
    stretches = list(pairwise(view.episode_history.snapshots[-count - 1 :]))
    sizes = [np.abs(new.values - old.values).max() / (new.episodes - old.episodes) for old, new in stretches]
    return Curve(np.array([new.episodes for _, new in stretches], dtype=float), np.array(sizes))


def window(view: View, measure: Measure) -> int:
    """How many episodes a mean is over: about a tenth of the run. Lengths fall so fast that at first each is shown."""
    episodes = view.run.step.episodes
    tenth = int(round_up(max(1, episodes / 12), (1, 2, 5, 10)))
    return tenth if measure is Measure.LENGTH else max(1, min(episodes, 10), tenth)


def total(mark: Mark, measure: Measure) -> float:
    return mark.total_return if measure is Measure.RETURN else mark.steps


def sampled(episodes: int, points: int) -> list[int]:
    """From 0 to the latest episode. The others stay the same as the run goes on, so that the curve holds still."""
    stride = max(1, math.ceil(round_up(episodes) / max(1, points)))
    return [*range(0, episodes, stride), episodes]


def means(view: View, measure: Measure, points: int) -> Curve:
    """The moving mean over the whole run, ending at the latest finished episode."""
    step, marks, width = view.run.step, view.episode_history.marks, window(view, measure)
    if marks[-1].episodes < step.episodes:
        marks = [*marks, Mark(step.episodes, step.count - (0 if step.done else step.time), step.total_return)]

    def index_of(episodes: float) -> int:
        return bisect_left(marks, episodes, key=itemgetter(0))

    episodes, values = [], []
    for end in map(index_of, sampled(step.episodes, points)[1:]):
        last = marks[end]
        # Early means are over fewer episodes, or the very first disasters would hide all that came soon after.
        span = min(width, max(10, last.episodes // 3))
        first = marks[min(end - 1, index_of(last.episodes - span))]
        episodes.append(last.episodes)
        values.append((total(last, measure) - total(first, measure)) / (last.episodes - first.episodes))
    return Curve(np.array(episodes, dtype=float), np.array(values))


def singles(view: View, measure: Measure) -> Curve:
    """Every episode's own figure, while the run is short enough for all to be known."""
    marks = view.episode_history.marks
    totals = [total(mark, measure) for mark in marks] if len(marks) > view.run.step.episodes else [0]
    return Curve(np.arange(1.0, len(totals)), np.diff(np.array(totals, dtype=float)))


def changes(view: View) -> list[tuple[str, float]]:
    """What was changed in the run so far, and in which episode. Several changes at one moment are one."""
    timeline = view.timeline
    ticks = sorted(tick for tick in timeline.history.edits if 0 < tick <= timeline.tick)[-MOST_CHANGES:]
    scheduled = [change for peer in view.peers for change in scheduled_changes(peer)]
    if not ticks:
        return scheduled
    if view.comparing:  # a tick is then neither learner's step, but each change has a checkpoint
        moments = [(checkpoint.tick, checkpoint.episodes) for checkpoint in timeline.history.checkpoints.kept]
    else:
        moments = [(mark.steps, mark.episodes) for mark in view.episode_history.marks]
    moments = [*(moment for moment in moments if moment[0] < timeline.tick), (timeline.tick, timeline.episodes)]
    at, episodes = zip(*moments, strict=True)
    made = [(describe(timeline.history.edits[tick]), float(np.interp(tick, at, episodes))) for tick in ticks]
    return scheduled + made


def scheduled_changes(view: View) -> list[tuple[str, float]]:
    """Those that the world makes by itself, after so many of this learner's steps."""
    passed = [at for at, _ in first_world(view).changes if at <= view.run.step.count]
    if not passed:
        return []
    episodes, steps, _ = zip(*view.episode_history.marks, strict=True)
    label = f"map changed for {view.name}" if view.comparing else "map changed"
    return [(label, float(np.interp(at, steps, episodes))) for at in passed]


def first_world(view: View) -> World:
    return view.timeline.history.checkpoints.kept[0].runs[view.learner].world


def references_from(view: View) -> float:
    """The episode from which the dashed lines hold. They are the present map's, and say nothing of an earlier one."""
    if first_world(view).grid == view.world.grid:
        return -math.inf
    return max((episode for _, episode in changes(view)), default=-math.inf)


def describe(edits: tuple[Edit, ...]) -> str:
    latest_values: dict[str, str] = {}
    for edit in edits:
        if isinstance(edit, Change):
            names = (name for name in edit.names if name in SETTINGS)
            latest_values |= {SETTINGS[name].symbol: edit.settings.text.get(name, "") for name in names}
        else:
            latest_values["map"] = "changed"
    return ", ".join(f"{name} {text}".strip() for name, text in list(latest_values.items())[:2])


def shortest_episode(view: View) -> int | None:
    """In a world with one prize and no chance, the best return is that prize discounted over the shortest way."""
    prize, best, gamma = only_prize(view.world), best_return(view), view.settings.gamma
    if not (prize and best and 0 < gamma < 1 and truth.is_certain(view.world)):
        return None
    return 1 + round(math.log(best / prize, gamma))


def errors(view: View, points: int) -> Curve | None:
    """The error of the past values against the present truth: the RMS, or for sweeps the largest."""
    if not isinstance(view.solution, Solution):
        return None
    snapshots, episodes = view.episode_history.snapshots, view.run.step.episodes
    wanted = sampled(episodes, points)[:-1]
    places = {min(len(snapshots) - 1, bisect_left(snapshots, at, key=by_episodes)) for at in wanted}
    past = [snapshots[place] for place in sorted(places)]
    exact = Exact(view.world, view.learns_q, view.solution, view.settings.method.sweeps)
    sizes = [*(past_error(exact, snapshot) for snapshot in past), exact.error(view.values)]
    return Curve(np.array([*(snapshot.episodes for snapshot in past), episodes], dtype=float), np.array(sizes))


class Exact(NamedTuple):
    world: World
    learns_q: bool
    solution: Solution
    takes_largest: bool  # otherwise the root of the mean square

    def error(self, values: Floats) -> float:
        wrong = (values - self.solution.table(self.learns_q))[truth.graded_entries(self.world, self.learns_q)]
        return float(np.abs(wrong).max()) if self.takes_largest else math.sqrt(np.square(wrong).sum() / len(wrong))


PAST_ERRORS: WeakKeyDictionary[Snapshot, tuple[Exact, float]] = WeakKeyDictionary()


def past_error(exact: Exact, snapshot: Snapshot) -> float:
    """Remembered, since a large table's would be most of a frame's time."""
    if snapshot not in PAST_ERRORS or PAST_ERRORS[snapshot][0] != exact:
        PAST_ERRORS[snapshot] = exact, exact.error(snapshot.values)
    return PAST_ERRORS[snapshot][1]


def contraction(view: View, error: Curve) -> Curve | None:
    """γᵏ times the error k sweeps before, counted from the latest change to the world or the settings."""
    if not (view.swept and view.swept.contracts) or view.settings.gamma == 1:
        return None
    timeline = view.timeline
    edited = max((at for at in timeline.history.edits if at <= timeline.tick), default=0)
    first = min(int(np.searchsorted(error.episodes, edited)), len(error.episodes) - 1)
    sweeps = error.episodes[first:]
    return Curve(sweeps, error.values[first] * view.settings.gamma ** (sweeps - sweeps[0]))


def best_return(view: View) -> float | None:
    best = view.solve("best", (None, view.settings.gamma, 0.0))
    return best.start_value if isinstance(best, Solution) else None


def references(view: View) -> list[tuple[str, float]]:
    """The best possible return, and the return to expect once this method has converged."""
    settings, epsilon = view.settings, view.settings.final_epsilon
    if settings["exploring-starts"]:  # its returns are from other starts
        return []
    if settings.predicts:
        name = "target's" if settings.behaviour else "expected"
        return [(name, view.solution.start_value)] if isinstance(view.solution, Solution) else []
    lines = [] if (best := best_return(view)) is None else [("best", best)]
    if epsilon and not (settings.method.sweeps or settings.behaviour) and settings.target_epsilon in (None, 0, epsilon):
        learns_its_own = settings.method.on_policy and settings.target_epsilon != 0
        limit = view.solve("limit", (None if learns_its_own else "optimal", settings.gamma, epsilon))
        lines += [("exploring", limit.start_value)] if isinstance(limit, Solution) else []
    return lines


def named_references(view: View) -> list[tuple[str, float]]:
    """Two learners have only the first in common."""
    lines = references(view)[: 1 if view.comparing else 2]
    return [(f"{name} {short(height, 6)}{whose(view)}", height) for name, height in lines]


def whose(view: View) -> str:
    """Words to end a dashed line's name, while the other learner has another map."""
    return f" for {view.name}" if any(peer.world.grid != view.world.grid for peer in view.peers) else ""


def greedy_text(view: View) -> str:
    """The exact return of the greedy route, or that it loops."""
    world, gamma = view.world, view.settings.gamma
    q = view.values if not view.settings.method.sweeps or view.greedy is None else view.greedy.astype(float)
    policy = truth.greedy_policy(world, q)

    def evaluate() -> str:
        value = truth.policy_return(world, policy, gamma)
        return LOOPS_TEXT if value is None else short(value, 6)

    answer = view.solver.ask(("greedy", view.learner), world, (policy.tobytes(), gamma), evaluate, stale=True)
    return answer if isinstance(answer, str) else "..."
