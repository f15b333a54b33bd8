"""A run that a person is watching: it can be changed, driven by hand, copied, and asked about its latest step."""

import io
import math
from collections.abc import Callable, Collection
from contextlib import nullcontext, redirect_stderr
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdtui.agents.agent import shrinking
from tdtui.agents.loop import Watch, begin_episode
from tdtui.agents.policies import Driven, EpsilonGreedy
from tdtui.agents.rng import CountedRng
from tdtui.agents.step import DRIVEN
from tdtui.explain.record import StepRecord, record_step
from tdtui.runs.custom_agents import AgentError
from tdtui.runs.run import ENDLESS, Run
from tdtui.runs.run_state import Origin, RunState
from tdtui.settings.declarations import ATTRIBUTES, Settings
from tdtui.worlds.world import NONE, Floats, Ints, World

MOST_UPDATES = 2000  # that are worked out for the screen, of one step
LONG_EPISODE = 5000  # steps; the updates at the end of a shorter one take a few milliseconds


class LiveRun(Run):
    rng: CountedRng

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings, watched=True)
        self.stepped_with = settings  # those of the latest step, which may have been changed since
        self.error = ""  # what a user's agent raised in the step after this one
        self._base: RunState | None = None  # a state since which the run has only stepped
        self._origin: Origin | None = None
        self._record: tuple[int, float, StepRecord] | None = None  # with its step, and its limit on updates
        self._replayer: tuple[RunState | None, LiveRun] | None = None  # a second run, and where it began
        self._flat: tuple[int, dict[str, Any]] = NONE, {}  # copies of its tables, and the step that they are of

    # Stepping.

    def advance(self, steps: int = ENDLESS, episodes: int = ENDLESS, watch: Watch | None = None) -> bool:
        if self.halted or self.step.count >= steps or self.step.episodes >= episodes:
            return False
        base, origin, stepped_with = self._base or self._keep_base(), self._origin, self.stepped_with
        self._origin, self.stepped_with, first = Origin(base), self.settings, self.step.count
        self._flat = NONE, {}
        try:
            return super().advance(steps, episodes, watch)
        except AgentError as error:
            self._go_back_before(error, base, self.step.count if error.sound_until is None else error.sound_until)
            if self.step.count == first:
                self._origin, self.stepped_with = origin, stepped_with
            return False

    def _go_back_before(self, error: AgentError, base: RunState, count: int) -> None:
        """The failed step may have left the tables half changed."""
        self.restore(base)
        self.advance(count)
        self.error = str(error)

    @property
    def awaits_long_update(self) -> bool:
        """Whether a long episode's updates are all still to come."""
        return self.step.time >= LONG_EPISODE and self._is_only_waiting

    def prepare_undo(self) -> Callable[[], None]:
        """A function that returns the run to this step, from later in such an episode. It copies almost nothing."""
        step, base = self.step, self._base
        if base is None or base.step.episodes < step.episodes:
            base = self._keep_base()
        here = replace(
            base,  # nothing has been learned since
            agent=base.agent | {"episode": self.agent.episode},  # its lists only grow, so they need no copy
            step=copy(step),
            drawn=self.rng.drawn,
            world=self.world,
            stepped_with=self.stepped_with,
            origin=self._origin,
        )

        def undo() -> None:
            self.restore(here)
            self.agent.episode.T, self._base = here.step.time, base

        return undo

    def drive(self, action: int, next_action: int) -> None:
        """Take one step with the actions that a person chose. NONE leaves a choice to the policy."""
        before, step, usual = self._keep_base(), self.step, self.policy
        if not step.done and (pair := self.world.pair_for(step.next_state, action)) != NONE:
            step.next_pair, step.next_reason = pair, DRIVEN
        self.policy = Driven(usual, self.world, [action, next_action] if step.done else [next_action])
        try:
            self.advance(step.count + 1)
        finally:
            self.policy = self._new_policy()
        if self.step.count > before.step.count:
            self._base, self._origin = None, Origin(before, (action, next_action))

    @property
    def halted(self) -> str | None:
        return self.error or super().halted

    # The latest step.

    @property
    def can_explain(self) -> bool:
        """False before the first step, and in a long run just opened from an older format."""
        return self._origin is not None

    @property
    def is_explained(self) -> bool:
        """Whether the latest step's working is at hand, with no replay."""
        return self._has_record or self._is_only_waiting

    @property
    def _has_record(self) -> bool:
        return self._record is not None and self._record[0] == self.step.count

    @property
    def latest(self) -> StepRecord:
        return self.explain(MOST_UPDATES)

    def explain(self, most: float = math.inf) -> StepRecord:
        """The latest step, with the arithmetic of up to `most` of its updates."""
        count = self.step.count
        if self._is_only_waiting and not self._has_record:
            self._record = count, math.inf, StepRecord()
        if self._record and self._has_record and (self._record[2].complete or self._record[1] >= most):
            return self._record[2]
        with redirect_stderr(io.StringIO()) if self.guard else nullcontext():  # what it prints, it has printed once
            record = self._replay(self._origin, self._traced_updates(most)) if self._origin else StepRecord()
        self._record = count, most, record
        return record

    @property
    def _is_only_waiting(self) -> bool:
        """No update of this episode has come yet, so there is nothing to replay. A user's agent may differ."""
        agent = self.agent
        return agent.waits and agent.has_step_size and not (self.guard or agent.done or agent.first_waiting())

    def _traced_updates(self, most: float) -> float:
        """Fewer where ratios make each slower to trace, or where they cannot all be shown. An n-step return needs n."""
        if self.agent.has_ratios or (self.settings.waits and self.step.time > most / 2):
            return max(most / 8, self.settings.n + 2)
        return most if self.settings.waits else math.inf

    @property
    def traces_whole_steps(self) -> bool:
        """Otherwise the working may stop part way, which only a copy of the run can afford."""
        return not self.agent.has_step_size or self._traced_updates(MOST_UPDATES) == math.inf

    def _replay(self, origin: Origin, most: float) -> StepRecord:
        began_from, run = self._replayer or (None, LiveRun(self.world, self.settings))
        if began_from is not origin.state or run.step.count >= self.step.count:
            run.restore(origin.state)
        run.advance(self.step.count - 1)
        record = record_step(run.agent, lambda: self.repeat_latest(run), most)
        written = {update.entry: update.new for update in record.updates if update.table == self.agent.table_name}
        repeated = run.step.count == self.step.count and all(self.value(at) == new for at, new in written.items())
        self._replayer = origin.state if repeated else None, run
        if not repeated:  # it stopped at the limit, or a user's agent does not repeat itself
            old = run.values
            for update in reversed(record.updates):
                if update.table == self.agent.table_name:
                    old[update.entry] = update.old
            if record.complete:
                earlier = self.before_latest()
                assert earlier
                old = earlier.values
            changed = np.flatnonzero(old != self.values)
            record = record if not record.complete else StepRecord(complete=False)
            record.before = dict(zip(changed.tolist(), old[changed].tolist(), strict=True))
        return record

    def before_latest(self, spare: LiveRun | None = None) -> LiveRun | None:
        """A copy as it was just before the latest step, if that can be replayed. A `spare` one saves making it."""
        if not self._origin:
            return None
        run = spare or LiveRun(self._origin.state.world, self._origin.state.settings)
        run.restore(self._origin.state)
        run.advance(self.step.count - 1)
        return run

    def repeat_latest(self, earlier: LiveRun) -> None:
        """Make such a copy take that step."""
        if self._origin and self._origin.driven:
            earlier.drive(*self._origin.driven)
        else:
            earlier.advance(self.step.count)

    def take_explained_step(self) -> bool:
        """Take one step, working it out as it goes. That is quicker than replaying each. False if it could not."""
        count = self.step.count + 1
        if self.guard:  # a user's agent may not work on terms, and the replay allows for that
            self.advance(count)
            return self.step.count == count
        self._base = self._base or self._keep_base()
        record = record_step(self.agent, lambda: self.advance(count))
        if self.step.count == count:
            self._record = count, math.inf, record
        return self.step.count == count

    def before(self, entry: int) -> float:
        """An entry's value before the latest step."""
        return self.latest.before.get(entry, self.value(entry))

    # What it holds now.

    def _present(self) -> dict[str, Any]:
        """Flat copies of the agent's tables, kept until it steps. Making them again would be most of a key's time."""
        if self._flat[0] != self.step.count or self.guard:  # a user's tables may be of any kind
            self._flat = self.step.count, {}
        return self._flat[1]

    def _flat_table(self, key: str, read: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        present = self._present()
        if key not in present:
            present[key] = read()
        return np.array(present[key])

    @property
    def values(self) -> Floats:
        return self._flat_table("values", self.agent.values)

    @property
    def visits(self) -> Ints:
        return self._flat_table("visits", self.agent.update_counts)

    def show_values(self, values: Floats) -> None:
        """For a copy that is only to be looked at."""
        self.agent.restore_values(values, self._present().get("values"))
        self._present()["values"] = values.copy()

    def value(self, entry: int) -> float:
        return self.agent.entry_value(entry)

    def action_values(self, state: int) -> list[float]:
        """Empty for a method that learns V."""
        return [self.value(pair) for pair in self.world.pairs(state)] if self.learns_q else []

    def probabilities(self, state: int) -> list[float] | None:
        """π(·|s) of the policy that acts, if that is known. On a recording, the ε-greedy one stands in."""
        policy = EpsilonGreedy() if self.world.recording and self.learns_q else self.policy
        return policy.probabilities(state, self.action_values(state), self.agent.epsilon, self.agent.first_tie)

    @property
    def traces(self) -> dict[int, float]:
        """By entry, as the latest update used them, with the most recently visited first."""
        traces = self.latest.traces if self._origin else self.agent.eligibility()
        pairs = self.episode_pairs(self.step.time - MOST_UPDATES).tolist() if traces else []
        return {entry: traces[entry] for entry in map(self.entry_of, reversed(pairs)) if entry in traces} | traces

    def hyperparameter(self, name: str) -> float:
        """The present value of a setting such as ε or α, after any schedule."""
        return float(getattr(self.agent, ATTRIBUTES.get(name, name.replace("-", "_"))))

    def entry_name(self, entry: int) -> str:
        world = self.world
        if self.learns_q:
            return f"Q({world.states[world.pair_state[entry]]},{world.action_name(entry)})"
        return f"V({world.states[entry]})"

    def entries(self, state: int) -> range:
        return self.world.pairs(state) if self.learns_q else range(state, state + 1)

    @property
    def learns_from_next_action(self) -> bool:
        return self.agent.uses_next_action

    # Changing it.

    def change(self, settings: Settings, names: Collection[str]) -> None:
        """Take new settings. An α or ε that has been decaying goes on from where it is, unless it is named."""
        self._reconfigure(self.world, settings)
        if "alpha" in names:
            self.agent.alpha = settings.alpha.constant
        if "epsilon" in names:
            constant, power = settings.epsilon
            self.agent.epsilon = shrinking(self.step.episodes + 1, power) if power else constant

    def move_to(self, world: World) -> None:
        """Carry on in an edited copy of the world."""
        self._reconfigure(world, self.settings)

    def _reconfigure(self, world: World, settings: Settings) -> None:
        """A new agent takes over from the old, since the settings may call for another variant of the method."""
        old, moved = self.agent, world is not self.world
        custom = self.guard.state(old) if self.guard else None
        self._configure(world, settings)
        if moved:
            self.env = self._new_environment()
        self.policy = self._new_policy()
        self.agent, self._base = self._new_agent(), None
        self.agent.take_over(old, lambda: float(self.latest.next_value or 0.0))
        self.agent.done, self.agent.diverged, self.error = old.done, old.diverged, ""
        if self.guard and custom:
            self.guard.restore(self.agent, custom)

    # Checkpoints.

    def _keep_base(self) -> RunState:
        self._base = RunState(
            self.world,
            self.settings,
            self.stepped_with,
            self.rng.drawn,
            copy(self.step),
            self.agent.state(self._present()),
            self.curves.state(),
            self.diverged,
            custom=self.guard.state(self.agent) if self.guard else None,
        )
        self._know(self._base)
        return self._base

    def _know(self, state: RunState) -> None:
        self._flat = state.step.count, {key: state.agent[key] for key in ("values", "visits")}

    def state(self) -> RunState:
        is_current = self._base is not None and self._base.step.count == self.step.count
        return replace(self._base if self._base and is_current else self._keep_base(), origin=self._origin)

    def restore(self, state: RunState) -> None:
        """Become exactly what this run, or a copy of it, was."""
        self.rng, present = CountedRng(state.settings.seed, state.drawn), self._present()
        if state.world is not self.world or state.settings is not self.settings:
            moved = state.world is not self.world
            self._configure(state.world, state.settings)
            if moved:
                self.env = self._new_environment()
            self.policy = self._new_policy()
            old, self.agent = self.agent, self._new_agent()
            if type(old) is type(self.agent) and old.action_counts == self.agent.action_counts:
                self.agent.take_over(old, lambda: 0.0)  # so that only what differs is written
            else:
                present = {}
        self.step, self.stepped_with = copy(state.step), state.stepped_with
        self.env.rng = self.agent.rng = self.rng
        self.env.seek(self.step.count, 0 if self.step.done else self.step.time)
        self.agent.restore(state.agent, present)
        self._know(state)
        self.agent.done, self.agent.diverged, self.error = self.step.done, state.diverged, ""
        if self.guard and state.custom:
            self.guard.restore(self.agent, state.custom)
        self.curves.restore(state.curves)
        self._base, self._origin, self._record = replace(state, origin=None), state.origin, None

    def at_next_start(self) -> LiveRun:
        """A copy, only to look at, that stands at the start of the next episode."""
        run = self.copy()
        begin_episode(run.agent, run.env, run.policy, run.step)
        step = run.step
        step.count, step.done, step.terminated, step.fell_into = step.count + 1, False, False, NONE
        step.state, step.pair, step.reason = step.next_state, step.next_pair, DRIVEN
        run._base = run._origin = None
        return run

    def copy(self) -> LiveRun:
        run = self.from_state(self.state())
        run._record = self._record
        return run

    @classmethod
    def from_state(cls, state: RunState) -> LiveRun:
        run = cls(state.world, state.settings)
        run.restore(state)
        return run
