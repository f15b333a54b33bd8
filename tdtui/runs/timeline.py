"""One or two learners on one clock, with a history that can be replayed exactly.

A run is decided by its seed and by what people did to it. So the history is a log of those edits, and any moment
is an earlier checkpoint played forward. A *tick* is one step of each learner; the one whose episode is shorter
waits for the other, which keeps them level.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tdtui.agents.loop import Watch
from tdtui.runs.checkpoints import Checkpoint, Checkpoints, by_tick
from tdtui.runs.episode_history import EpisodeHistory
from tdtui.runs.interruption import advance_or_give_way
from tdtui.runs.live import LiveRun
from tdtui.runs.run import ENDLESS, behaviour_policy, fixed_policy
from tdtui.settings.declarations import Settings
from tdtui.worlds.world import World

CHECKPOINT_EVERY = 0.010  # seconds of stepping, which bounds the wait for a step back whatever the method
EXPLAINING_SLOWDOWN = 10  # a step that is worked out takes about this many times as long as its replay will
CHUNK_SECONDS = 0.001  # how often a long advance looks at the clock


class Change(NamedTuple):
    learner: int
    settings: Settings
    names: tuple[str, ...]


type Edit = Change | World


@dataclass(frozen=True)
class Goal:
    """Where to stop going forward: at whichever of these comes first."""

    tick: int = ENDLESS
    episodes: int = ENDLESS
    watches: Sequence[Watch] = ()  # one for each learner
    explained: bool = False  # the step to `tick` will be looked at, so it is worked out as it is taken
    last_steps: Sequence[int] = ()  # so is each learner's step of this count, after which it may wait for the other


@dataclass
class History:
    checkpoints: Checkpoints
    episode_histories: list[EpisodeHistory]
    edits: dict[int, tuple[Edit, ...]] = field(default_factory=dict)  # made on arriving at a tick
    driven: dict[int, tuple[int, int]] = field(default_factory=dict)  # A and A′ of the step that led to a tick
    bookmarks: dict[str, int] = field(default_factory=dict)
    furthest: int = 0

    def until(self, tick: int, episodes: Sequence[int]) -> History:
        return History(
            self.checkpoints.until(tick),
            [
                episode_history.until(count)
                for episode_history, count in zip(self.episode_histories, episodes, strict=True)
            ],
            {at: edits for at, edits in self.edits.items() if at <= tick},
            {at: actions for at, actions in self.driven.items() if at <= tick},
            {name: at for name, at in self.bookmarks.items() if at <= tick},
            tick,
        )


class Timeline:
    def __init__(self, runs: list[LiveRun], tick: int = 0, history: History | None = None) -> None:
        self.runs, self.tick = runs, tick
        self.history = history or History(Checkpoints([self.checkpoint()]), [EpisodeHistory.begun(run) for run in runs])
        self.stopped_by: int | None = None  # the learner whose watch ended the latest advance
        self._chunk, self._unsaved, self._checkpoint_seconds = 1, 0.0, 0.0

    @classmethod
    def begin(cls, world: World, learners: Sequence[Settings]) -> Timeline:
        return cls([LiveRun(world, settings) for settings in learners])

    @classmethod
    def resume(cls, present: Checkpoint, history: History) -> Timeline:
        return cls([LiveRun.from_state(state) for state in present.runs], present.tick, history)

    @property
    def world(self) -> World:
        return self.runs[0].world

    @property
    def episodes(self) -> int:
        return min(run.step.episodes for run in self.runs)

    @property
    def rewound(self) -> bool:
        return self.tick < self.history.furthest

    @property
    def due(self) -> list[LiveRun]:
        """The learners that step in the next tick."""
        level = self.episodes
        return [run for run in self.runs if run.step.episodes == level and not run.halted]

    @property
    def halted(self) -> str | None:
        return None if self.due else next(run.halted for run in self.runs if run.halted)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.tick, tuple(run.state() for run in self.runs))

    def copy(self) -> Timeline:
        """An independent copy, future included."""
        history = self.history.until(self.history.furthest, [ENDLESS] * len(self.runs))
        return Timeline.resume(self.checkpoint(), history)

    # Going forward.

    def advance(
        self, goal: Goal, seconds: float = float("inf"), hurried: bool = False, gives_way: Callable[[], bool] = bool
    ) -> bool:
        """Go toward the goal for about `seconds`, or until it `gives_way`. True once there, or once nothing can move.

        If `hurried` or giving way, a checkpoint that is slow to make is left for a later call of `keep_checkpoint`.
        """
        self.stopped_by = None
        deadline = (now := time.perf_counter()) + seconds
        while not self.has_reached(goal) and self.due:
            if now >= deadline or gives_way():
                return False
            began, first = now, self.tick
            self._play(min(goal.tick, first + self._chunk), goal, gives_way)
            spent = (now := time.perf_counter()) - began
            if self.tick - first == self._chunk or spent > CHUNK_SECONDS:
                self._chunk = max(1, int((self.tick - first) * min(2, CHUNK_SECONDS / (spent or 1e-9))))
            is_explained = goal.explained and self.tick == goal.tick
            self._unsaved += spent / EXPLAINING_SLOWDOWN if is_explained else spent
            # One just before a step that will be looked at makes stepping back from there quick.
            is_near = goal.explained and self._chunk < goal.tick - self.tick <= 2 * self._chunk
            is_due = self.needs_checkpoint or (is_near and self._unsaved > 2 * CHUNK_SECONDS)
            if is_due and not ((hurried or gives_way()) and self._checkpoint_seconds > CHUNK_SECONDS):
                self.keep_checkpoint()
        return True

    @property
    def needs_checkpoint(self) -> bool:
        """A state that is slow to copy is copied less often."""
        return self._unsaved > CHECKPOINT_EVERY + 4 * self._checkpoint_seconds

    def keep_checkpoint(self) -> None:
        began = time.perf_counter()
        self.history.checkpoints.add(self.checkpoint())
        self._unsaved, self._checkpoint_seconds = 0.0, time.perf_counter() - began

    def has_reached(self, goal: Goal) -> bool:
        return self.tick >= goal.tick or self.episodes >= goal.episodes or self.stopped_by is not None

    def _play(self, last: int, goal: Goal, gives_way: Callable[[], bool]) -> None:
        """Play up to tick `last`, stopping early wherever the log or the curves need a turn."""
        history, due, alone = self.history, self.due, len(self.runs) == 1
        if self.rewound:
            turns = [*history.edits, *history.driven, *(at - 1 for at in history.driven), history.furthest]
            last = min(last, *(at for at in turns if at > self.tick))
        if goal.explained and self.tick + 1 < last == goal.tick:
            last -= 1
        if goal.watches and not alone:
            last = self.tick + 1  # or one learner could overshoot the step at which the other is stopped
        episodes = min(goal.episodes, history.episode_histories[0].due()) if alone else self.episodes + 1
        actions, taken = history.driven.get(self.tick + 1), 0
        firsts = [run.step.count for run in due]
        if not (actions or goal.watches or goal.explained):
            # These go first, so that nothing else need be undone. Below, they take only the steps that are left.
            waiting = [run for run in due if run.awaits_long_update]
            if waiting and not advance_or_give_way(waiting, last - self.tick, gives_way):
                return
        for run, first in zip(due, firsts, strict=True):
            learner = self.runs.index(run)
            watch = goal.watches[learner] if goal.watches else None
            if actions:
                run.drive(*actions)
                stopped = bool(watch and watch())
            elif goal.explained and last == goal.tick and run.traces_whole_steps:
                run.take_explained_step()
                stopped = bool(watch and watch())
            else:
                end = first + last - self.tick
                if goal.last_steps and first < goal.last_steps[learner] <= end and run.traces_whole_steps:
                    run.advance(goal.last_steps[learner] - 1, episodes)
                    if run.step.episodes < episodes:
                        run.take_explained_step()
                stopped = run.advance(end, episodes, watch)
            if stopped:
                self.stopped_by = learner
            taken = max(taken, run.step.count - first)
            history.episode_histories[learner].write(run)
        self.tick += taken
        history.furthest = max(history.furthest, self.tick)
        for edit in history.edits.get(self.tick, ()):
            self._apply(edit)

    # Going anywhere.

    def head_for_tick(self, tick: int) -> Goal:
        """Take up the best place from which to reach a tick, and return the goal that gets there."""
        counts = [run.step.count for run in self.runs]  # a learner that is waiting now may be waiting then too
        nearest = self.history.checkpoints.last_before(by_tick, tick + 1)
        if not nearest.explains:
            nearest = self.history.checkpoints.last_before(by_tick, tick)
        self._restore(nearest, passed=self.tick > tick)
        return Goal(tick=tick, explained=True, last_steps=counts)

    def head_for_next_tick(self) -> Goal:
        return Goal(tick=self.tick + 1, explained=True)

    def head_for_episode(self, episodes: int) -> Goal:
        """The same, for the moment when that many episodes have just finished."""
        nearest = self.history.checkpoints.last_before(lambda checkpoint: checkpoint.episodes, episodes)
        self._restore(nearest, passed=self.episodes >= episodes)
        return Goal(episodes=episodes)

    def head_for_episode_start(self) -> Goal:
        """The same, for when the latest episode began. Knowing its tick spares a replay for the working."""
        begun = [run for run in self.runs if not run.step.done or run.step.episodes > self.episodes]
        begun = begun or self.runs  # between episodes, the latest is the one that all have just finished
        times = [run.step.time if run in begun else 0 for run in self.runs]
        counts = [run.step.count - taken for run, taken in zip(self.runs, times, strict=True)]
        return replace(self.head_for_tick(self.tick - max(times)), last_steps=counts)

    def head_for_step(self, learner: int, count: int) -> Goal:
        """The same, for one learner's own step count."""
        nearest = self.history.checkpoints.last_before(lambda checkpoint: checkpoint.runs[learner].step.count, count)
        run = self.runs[learner]
        self._restore(nearest, passed=run.step.count >= count)
        return Goal(watches=[lambda: run.step.count >= count] * len(self.runs))

    def _restore(self, checkpoint: Checkpoint, passed: bool) -> None:
        if passed or checkpoint.tick > self.tick:
            self.show(checkpoint)

    def show(self, checkpoint: Checkpoint) -> None:
        self.tick, self._unsaved = checkpoint.tick, 0.0
        for run, state in zip(self.runs, checkpoint.runs, strict=True):
            run.restore(state)

    # Changing the course of things. Each of these drops the old future.

    def edit(self, edit: Edit) -> None:
        if isinstance(edit, World):
            for run in self.runs:
                fixed_policy(edit, run.settings)  # if a learner's policy has no answer there, fail before any change
                behaviour_policy(edit, run.settings)
        self._apply(edit)
        self._drop_future()
        self.history.edits[self.tick] = (*self.history.edits.get(self.tick, ()), edit)
        self.history.checkpoints.add(self.checkpoint())

    def drive(self, action: int, next_action: int) -> None:
        if self.due:
            self._drop_future()
            self.history.driven[self.tick + 1] = action, next_action
            self.advance(Goal(tick=self.tick + 1))

    def _drop_future(self) -> None:
        if self.rewound:
            self.history = self.history.until(self.tick, [run.step.episodes for run in self.runs])

    def _apply(self, edit: Edit) -> None:
        if isinstance(edit, Change):
            self.runs[edit.learner].change(edit.settings, edit.names)
        else:
            for run in self.runs:
                run.move_to(edit)
