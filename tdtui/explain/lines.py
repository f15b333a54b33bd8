"""The lines of a method's text that one step runs, each with the variables that it leaves."""

import inspect
import linecache
import sys
import textwrap
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from tdtui.agents.agent import Agent
from tdtui.agents.episode import Episode
from tdtui.explain.terms import NUMBERS
from tdtui.explain.tracing import TooLong, Tracer, owners, tracing
from tdtui.explain.updates import Update

# Of one step. Following more would take longer than a key may.
MOST_LINES, MOST_READS = 500, 1500
LONGEST_LIST = 6  # a longer one is given only by its length, to fit in 80 columns

SINGLE_VALUES = (*NUMBERS, str, range, np.generic)
SEQUENCES = (list, tuple, np.ndarray)


class Source(NamedTuple):
    path: str
    first: int  # the number of its first line
    lines: list[str]  # empty if the text cannot be found


class Sized(NamedTuple):
    """In place of a value that is too long to show."""

    length: int


class RanLine(NamedTuple):
    code: CodeType
    number: int
    variables: dict[str, Any]  # locals, and the numbers that the function reads from `self`
    assigned: list[str]  # those that this line changed
    updates: range  # of the walk's, those that this line made
    stored: tuple[tuple[str, int], float] | None  # what it wrote to another list, such as the traces


class Walk(NamedTuple):
    lines: list[RanLine]
    updates: list[Update]
    complete: bool  # otherwise the step ran more lines than these


def main_code(agent: type[Agent]) -> CodeType:
    """Of the function that is the method's box."""
    code: CodeType = inspect.unwrap(getattr(agent, "sweep", agent.update)).__code__
    return code


@lru_cache(maxsize=32)
def source_of(code: CodeType) -> Source:
    """`inspect.getsource` would first search every loaded module, which takes longer than the rest of the key."""
    path, first = code.co_filename, code.co_firstlineno
    lines = inspect.getblock(linecache.getlines(path)[first - 1 :])  # none, if it was typed at a prompt
    return Source(path, first, textwrap.dedent("".join(lines).expandtabs(4)).splitlines())


def kept(value: Any) -> Any:
    """A copy that later lines cannot change; None for a table or a helper, which have no one value to show."""
    if isinstance(value, SINGLE_VALUES):
        return value
    if isinstance(value, np.ndarray) and value.size > LONGEST_LIST:
        return Sized(value.size)
    if not isinstance(value, SEQUENCES):
        return None
    if not all(isinstance(item, int | float | np.generic) for item in value[:LONGEST_LIST]):
        return None
    return tuple(value) if len(value) <= LONGEST_LIST else Sized(len(value))


def variables_of(frame: FrameType, tables: set[int]) -> dict[str, Any]:
    """`tables` has the ids of the agent's own lists, which are left out."""
    local, found = frame.f_locals, {}
    for name, value in local.items():
        if isinstance(value, NUMBERS) or (id(value) not in tables and (value := kept(value)) is not None):
            found[name] = value
    own = getattr(local.get("self"), "__dict__", {})
    for name in frame.f_code.co_names:
        if name in own and isinstance(own[name], NUMBERS):
            found["self." + name] = own[name]
    return found


class LineRecorder:
    """A trace function. It follows the functions of the method's own file, and the summing of returns."""

    def __init__(self, agent: Agent, tracer: Tracer) -> None:
        self.path, self.tracer = main_code(type(agent)).co_filename, tracer
        self.tables = {id(held) for owner in owners(agent) for held in vars(owner).values() if isinstance(held, list)}
        self.lines: list[RanLine] = []

    def _latest_stored(self) -> tuple[tuple[str, int], float] | None:
        return next(reversed(self.tracer.stored.items()), None)

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code is not Episode.returns.__code__ and (code.co_filename != self.path or code.co_name.startswith("<")):
            return None
        number, before, updates, stored = 0, variables_of(frame, self.tables), 0, self._latest_stored()

        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            """Each event comes when the line before has finished."""
            nonlocal number, before, updates, stored
            if number and event != "exception":
                after = variables_of(frame, self.tables)
                assigned = [name for name, value in after.items() if is_new(value, before.get(name))]
                made, latest = range(updates, len(self.tracer.updates)), self._latest_stored()
                is_written = latest and (not stored or latest[1] is not stored[1])
                self.lines.append(RanLine(code, number, after, assigned, made, latest if is_written else None))
                before = after
                if len(self.lines) >= MOST_LINES or self.tracer.reads >= MOST_READS:
                    raise TooLong
            number, updates, stored = frame.f_lineno, len(self.tracer.updates), self._latest_stored()
            return follow

        return follow


def is_new(value: Any, old: Any) -> bool:
    return value is not old if isinstance(value, float) else bool(value != old)


def walk_step(agent: Agent, take: Callable[[], object]) -> Walk:
    """Record the one step that `take` makes the agent take. The agent may be left unusable."""
    tracer = Tracer(MOST_LINES)
    recorder, outer, complete = LineRecorder(agent, tracer), sys.gettrace(), True
    sys.settrace(recorder)
    try:
        if agent.has_step_size:
            with tracing(agent, tracer):
                take()
        else:
            take()
    except TooLong:
        complete = False
    finally:
        sys.settrace(outer)
    return Walk(recorder.lines, tracer.updates, complete)
