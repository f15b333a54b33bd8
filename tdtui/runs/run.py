"""One agent in one world, put together from the settings and advanced by the loop."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from tdtui.agents import policies
from tdtui.agents.agent import Agent
from tdtui.agents.curves import Curves, QCurves
from tdtui.agents.environments import Environment, ExploringStarts, Replay
from tdtui.agents.episode import Episode
from tdtui.agents.loop import Watch, interact
from tdtui.agents.rng import CountedRng, Rng
from tdtui.agents.step import Step
from tdtui.agents.targets import FixedTarget, GreedyTarget, Target
from tdtui.agents.traces import TRACE_KINDS
from tdtui.runs.custom_agents import Guard
from tdtui.settings.declarations import Settings
from tdtui.settings.initial_values import initial_values
from tdtui.solvers import exact
from tdtui.solvers.truth import graded_entries
from tdtui.worlds.world import Flags, Floats, Ints, World

ENDLESS = 2**62
DIVERGED_AT = 1e9  # times the largest reward or starting value

remembered_policy = lru_cache(16)(exact.named_policy)  # the optimal one takes a solve, and each rewind asks again


def can_compile(settings: Settings) -> bool:
    return settings.agent.compiles


def fixed_policy(world: World, settings: Settings) -> Floats:
    """The probability of each pair under the policy that is being predicted."""
    epsilon = (settings.target_epsilon or 0.0) if settings.has_two_policies else settings.epsilon.constant
    return remembered_policy(world, settings.policy, settings.gamma, epsilon)


def behaviour_policy(world: World, settings: Settings) -> Floats | None:
    """The same under `--behaviour`, if that names a policy."""
    return settings.two_policies(world).behaviour if settings.behaviour else None


def longest_episode(world: World, settings: Settings) -> int:
    if world.recording:
        return int(np.diff(world.recording.ends, prepend=0).max())
    return 0 if settings.method.sweeps else settings.max_steps


def hyperparameters(world: World, settings: Settings, initial: Floats) -> dict[str, Any]:
    """The settings, as the agent's attributes."""
    usual_target_epsilon = 0.0 if settings.has_two_policies else -1.0
    amounts = (world.outcomes.reward, world.outcomes.noise, initial)
    return {
        "alpha": settings.alpha.constant,
        "alpha_power": settings.alpha.power,
        "alpha_decay": settings.alpha_decay,
        "epsilon": settings.epsilon.constant,
        "epsilon_power": settings.epsilon.power,
        "epsilon_decay": settings.epsilon_decay,
        "target_epsilon": usual_target_epsilon if settings.target_epsilon is None else settings.target_epsilon,
        "gamma": settings.gamma,
        "lam": settings.lam,
        "n": settings.n,
        "trace_kind": TRACE_KINDS.index(settings.trace_kind),
        "first_visit": settings.visits == "first",
        "first_tie": settings.ties == "first",
        "chooses_first": settings.chooses_first,
        "delta_limit": DIVERGED_AT * max(1.0, *(float(np.abs(amount).max()) for amount in amounts)),
        **{one.name.replace("-", "_"): settings[one.name] for one in settings.agent.parameters},
    }


class Run:
    """Interpreted. `CompiledRun` gives the same numbers."""

    def __init__(
        self, world: World, settings: Settings, episodes_kept: int = 256, graded: bool = False, watched: bool = False
    ) -> None:
        """A `graded` run measures its error after each episode. A `watched` one never lets its values lag."""
        self.watched = watched or graded
        self.initial = initial_values(world, settings)
        self._configure(world, settings)
        self._episode = self._new_episode(longest_episode(world, settings))
        self._first_world = world
        entries, truth = self._exact_entries() if graded else (np.zeros(0, dtype=np.int64), np.zeros(0))
        self.curves = (QCurves if self.learns_q else Curves)(episodes_kept, world, entries, truth)
        self.rng = self._new_rng(settings.seed)
        self.env = self._new_environment()
        self.policy = self._new_policy()
        self._begin(settings.seed)

    def _configure(self, world: World, settings: Settings) -> None:
        self.policy_table = fixed_policy(world, settings)  # first, because solving for the optimal one can fail
        self.behaviour_table = behaviour_policy(world, settings)
        self.world, self.settings = world, settings
        self._target = self._new_target()
        self._hyperparameters = hyperparameters(world, settings, self.initial)
        self._action_counts = np.diff(world.first_pair).tolist()

    def _new_episode(self, longest: int) -> Episode:
        return self.settings.agent.episode_type(longest)

    def _new_rng(self, seed: int) -> Rng:
        return CountedRng(seed)

    def _new_environment(self) -> Environment:
        if self.world.recording:
            return Replay(self.world, self.rng)
        kind = ExploringStarts if self.settings["exploring-starts"] else Environment
        return kind(self.world, self.settings.max_steps, self.rng)

    def _new_policy(self) -> policies.Policy:
        """The one that acts."""
        if isinstance(self.env, Replay):
            recorded = policies.Recorded(self.env)
            if self.world.recording and self.settings.behaviour:
                recorded = policies.RecordedBehaviour(self.env, self.world.recording, self.behaviour_table)
            return policies.RecordedOrGreedy(recorded) if self.learns_q else recorded
        if self.behaviour_table is not None:
            return policies.FixedPolicy(self.world, self.behaviour_table)
        if self.settings["exploring-starts"]:
            return policies.ExploringFirst()
        if hasattr(self.settings.agent, "choose"):
            return policies.AgentsOwn()
        return policies.EpsilonGreedy() if self.learns_q else policies.FixedPolicy(self.world, self.policy_table)

    def _new_target(self) -> Target:
        """The policy that an off-policy method learns about."""
        if self.settings.agent.has_target and (self.settings.policy or not self.learns_q):
            return FixedTarget(self.world, self.policy_table)
        return GreedyTarget()

    def _new_agent(self) -> Agent:
        given = self._hyperparameters | {"rng": self.rng, "episode": self._episode, "watched": self.watched}
        if self.settings.method.sweeps:
            given |= {"world": self.world, "policy": self.policy_table}
        if self.settings.agent.has_target:
            given["target"] = self._target
        if self.settings.agent.has_ratios:
            given["behaviour"] = self.policy
        if self.guard:
            return self.guard.new_agent(self.settings.agent, self._action_counts, self.initial, given)
        return self.settings.agent(self._action_counts, self.initial, **given)

    def _begin(self, seed: int) -> None:
        self.guard = None if self.settings.method.built_in else Guard(seed)
        self._episode.T, self.step = 0, Step()
        self.env.seek(0, 0)
        self.agent = self._new_agent()

    def start_over(self, seed: int) -> None:
        """Become the run that `seed` gives. It costs much less than making a new one."""
        self.rng = self.env.rng = self._new_rng(seed)
        if self.world is not self._first_world:
            self._enter(self._first_world)
        self._begin(seed)

    def advance(self, steps: int = ENDLESS, episodes: int = ENDLESS, watch: Watch | None = None) -> bool:
        """Go on until the run's totals reach `steps` or `episodes`. True if `watch` stopped it."""
        if self.world.recording:
            episodes = min(episodes, self.world.recording.episodes)
        episodes = min(episodes, self.settings.sweeps or ENDLESS)
        if self.guard:
            return self.guard.advance(self.agent, self.step, partial(self._advance, steps, episodes), watch)
        return self._advance(steps, episodes, watch)

    def _advance(self, steps: int, episodes: int, watch: Watch | None) -> bool:
        if watch is None:
            self._loop(steps, episodes)
            self.agent.catch_up()
            return False
        step = self.step
        while step.count < steps and step.episodes < episodes and not self.agent.diverged:
            self._loop(step.count + 1, episodes)
            if watch():
                return True
        return False

    def _loop(self, steps: int, episodes: int) -> None:
        if self.agent.sweeps:
            self.agent.sweep_until(min(steps, episodes), self.step, self.curves)
        else:
            self._interact_through_changes(steps, episodes)

    def _interact_through_changes(self, steps: int, episodes: int) -> None:
        for at, changed in self.world.changes:
            if self.step.count < at <= steps:
                self._interact(at, episodes)
                if self.step.count == at:
                    self._enter(changed)
        self._interact(steps, episodes)

    def _interact(self, steps: int, episodes: int) -> None:
        interact(self.agent, self.env, self.policy, self.step, self.curves, steps, episodes)

    def _enter(self, world: World) -> None:
        """Go on in a world that has changed by itself. The environment and the policy stay the same objects."""
        self.world, self.policy_table = world, fixed_policy(world, self.settings)
        self.behaviour_table = behaviour_policy(world, self.settings)
        vars(self.env).update(vars(self._new_environment()))
        vars(self._target).update(vars(self._new_target()))
        for policy in (self.policy, getattr(self.agent, "behaviour", None)):
            if isinstance(policy, policies.FixedPolicy):
                vars(policy).update(vars(self._new_policy()))
        if len(self.curves.truth):
            self.curves.grade(world, *self._exact_entries())

    def _exact_entries(self) -> tuple[Ints, Floats]:
        entries = np.flatnonzero(graded_entries(self.world, self.learns_q))
        return entries, self.settings.exact_table(self.world)[entries]

    @property
    def learns_q(self) -> bool:
        return self.settings.method.learns_q

    @property
    def values(self) -> Floats:
        return self.agent.values()

    @property
    def visits(self) -> Ints:
        """Each entry's updates."""
        return self.agent.update_counts()

    @property
    def tried(self) -> Flags:
        """The entries that have a learned value."""
        if self.settings.method.sweeps:
            return np.ones(len(self.initial), dtype=bool)
        tried = self.visits > 0
        tried |= self.values != self.initial  # some methods update entries that they have not visited
        tried[self.agent.without_value()] = False
        return tried

    @property
    def diverged(self) -> bool:
        return self.agent.diverged

    @property
    def converged(self) -> bool:
        """Whether sweeping has nothing left to do."""
        return self.agent.has_converged()

    @property
    def halted(self) -> str | None:
        """Why the run can go no further, if it cannot."""
        if self.diverged:
            return f"the values diverged at step {self.step.count:,}: {self.agent.divergence_cause}"
        if self.world.recording and self.step.episodes >= self.world.recording.episodes:
            return "the recording is over"
        if self.step.count >= (self.settings.sweeps or ENDLESS):
            return f"--sweeps stops it after {self.settings.sweeps:,}"
        return None

    def entry_of(self, pair: int) -> int:
        """The entry that taking this pair teaches."""
        return pair if self.learns_q else self.world.pair_state.item(pair)

    def state_of(self, entry: int) -> int:
        return self.world.pair_state.item(entry) if self.learns_q else entry

    def episode_pairs(self, first: int = 0, last: int = ENDLESS) -> Ints:
        """The pairs taken at these time steps of the latest episode."""
        episode = self.agent.episode
        times = slice(max(0, first), max(0, min(last, episode.T)))
        states, actions = (np.array(column[times], dtype=np.int64) for column in (episode.S, episode.A))
        return self.world.first_pair[states] + actions

    def episode_rewards(self, first: int = 0, last: int = ENDLESS) -> list[float]:
        """The rewards that followed them."""
        episode = self.agent.episode
        return list(episode.R[max(0, first) + 1 : min(last, episode.T) + 1])
