"""What running a user's own agent takes beyond running one of ours, which never fail or keep anything unknown."""

import copy
import math
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from tdtui.agents.agent import Agent
from tdtui.agents.custom import describe_error, taken
from tdtui.agents.loop import Watch
from tdtui.agents.step import Step
from tdtui.errors import BadInput, Failure
from tdtui.worlds.world import Floats

GLOBAL_RANDOMNESS = threading.RLock()
LONGEST_STEP = 3.0  # seconds


class AgentError(Failure):
    """A user's agent raised an exception. The message has its file and line."""

    def __init__(self, message: str, sound_until: int | None = None) -> None:
        super().__init__(message)
        self.sound_until = sound_until  # the last step known to be sound, if the run has gone past it


class OwnState(NamedTuple):
    """What a checkpoint holds of an agent beyond what `Agent.state` knows of."""

    attributes: dict[str, Any]
    randomness: tuple[Any, Any]
    size: int  # roughly, in bytes


def global_randomness() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


def set_global_randomness(state: tuple[Any, Any]) -> None:
    random.setstate(state[0])
    np.random.set_state(state[1])


def not_finite(agent: Agent, sound_until: int) -> AgentError:
    return AgentError(f"{type(agent).__name__} put nan or inf in its table after step {sound_until:,}", sound_until)


@contextmanager
def time_limit(step: Step) -> Iterator[None]:
    """Break out of a step that never ends, which would otherwise freeze the screen. Only processor time counts."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    count = step.count

    def look(*_: object) -> None:
        nonlocal count
        if step.count == count:
            raise TimeoutError(f"one step has taken over {LONGEST_STEP:g} seconds")
        count = step.count

    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_STEP, LONGEST_STEP)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


class Guard:
    """Gives the agent `random` and `numpy.random` states of its own, so that a seed and a rewind repeat exactly."""

    def __init__(self, seed: int) -> None:
        self._randomness = random.Random(seed).getstate(), np.random.RandomState(seed % 2**32).get_state()
        self._inherited: set[str] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        with GLOBAL_RANDOMNESS:
            outer = global_randomness()
            set_global_randomness(self._randomness)
            try:
                with redirect_stdout(sys.stderr):  # its prints must not get into JSON
                    yield
            except Failure:
                raise
            except (Exception, SystemExit) as error:
                raise AgentError(describe_error(error)) from error
            finally:
                self._randomness = global_randomness()
                set_global_randomness(outer)

    def new_agent(
        self, cls: type[Agent], action_counts: Sequence[int], initial: Floats, given: Mapping[str, Any]
    ) -> Agent:
        self._inherited = {"update", *vars(Agent([1])), *given, *cls.saved_attributes().values()}
        with self.running():
            shared = {"episode": given["episode"], "visits": [0] * len(initial)}  # the loop writes to these
            agent = cls(action_counts, initial, **{**given, **shared})
            for name, held in shared.items():
                if getattr(agent, name) is not held:
                    raise taken(name)
            if len(agent.values()) != len(initial):
                raise BadInput(f"{cls.__name__} must keep the shape of the table that it is given, self.Q or self.V")
        if agent.learns_q and isinstance(agent.Q, list):
            for row in agent.Q:
                if len(row) == 0:
                    row.append(0.0)  # the book's Q(terminal, ·) = 0, for a state that has no actions
        return agent

    def advance(self, agent: Agent, step: Step, go_on: Callable[[Watch], bool], watch: Watch | None) -> bool:
        """Call `go_on` with a watch that also stops the run where the entry just left has diverged."""
        first = step.count

        def check() -> object:
            s = step.state
            if not agent.sweeps:
                value = agent.Q[s][step.pair - agent.first_pair[s]] if agent.learns_q else agent.V[s]
                if not math.isfinite(value):
                    raise not_finite(agent, step.count - 1)
                agent.diverged |= abs(value) > agent.delta_limit
            return watch is not None and watch()

        with self.running(), time_limit(step):
            stopped = go_on(check)
            if watch is None and not np.isfinite(agent.values()).all():
                raise not_finite(agent, first)
        return stopped

    def state(self, agent: Agent) -> OwnState:
        memo: dict[int, Any] = {id(agent): agent}
        own = {name: held for name, held in vars(agent).items() if name not in self._inherited}
        try:
            attributes = copy.deepcopy(own, memo)
        except TypeError as error:
            raise AgentError(f"{type(agent).__name__} holds something that a rewind cannot copy: {error}") from None
        return OwnState(attributes, self._randomness, 25_000 + sum(map(sys.getsizeof, memo.values())))

    def restore(self, agent: Agent, state: OwnState) -> None:
        for name in [name for name in vars(agent) if name not in self._inherited]:
            delattr(agent, name)
        vars(agent).update(copy.deepcopy(state.attributes))
        self._randomness = state.randomness
