"""Collects the program's steps and writes into loops, and breaks out of each loop once it has shown enough."""

import time
from collections import Counter
from dataclasses import dataclass, field
from types import FrameType, TracebackType
from typing import Any

import numpy as np

from tdtui.checker.child.instrument import Program
from tdtui.checker.child.tables import EVERY_ROW, NUMBERS, Watched, index_in, is_row, watch, whole_table
from tdtui.checker.child.variables import (
    Variable,
    find_variables,
    owner_of,
    program_frames,
    read_variables,
    words_in_reach,
)
from tdtui.checker.names import REWARD_AFTER_STEP, table_likelihood
from tdtui.checker.record import PROBE_EPSILON, Change, Environment, Key, Likelihood, Loop, Place, Request, Step, Update

LONGEST_WITHOUT_A_TABLE = 8000  # steps; Monte Carlo's first episode can be long
LONGEST_WAIT = 4500  # steps, for a first ending and some changes
EVALUATION_STEPS, EVALUATION_EPISODES = 200, 4  # with no table after both, a loop only evaluates
MOST_TABLES_OF_A_SITE = 3  # a statement that writes more works on temporary arrays
MOST_CONTEXTS = 6  # of one loop, such as one for each method in a list
REPEATS_BEFORE_LEAVING = 3
STATEMENTS_PER_CHANGE = 20

type CallPath = tuple[tuple[str, int], ...]


class Enough(BaseException):
    """Leaves a loop of the program, as `break` would. With no loop, it ends the statement or cell."""

    def __init__(self, loop: RunningLoop | None) -> None:
        self.loop = loop


class RunningLoop:
    """One execution of a `for` or `while`."""

    __slots__ = ("line", "recorder")

    def __init__(self, recorder: Recorder, line: int) -> None:
        self.recorder, self.line = recorder, line

    def __enter__(self) -> None:
        self.recorder.running.append(self)

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> bool:
        recorder = self.recorder
        recorder.running.remove(self)
        if self is recorder.step_loop:  # Monte Carlo may be about to use the reward's variable again
            recorder.read_reward()
        if self is recorder.episode_loop:
            recorder.leave_loop(crashed=error is not None and not isinstance(error, Enough | SystemExit))
        return isinstance(error, Enough) and error.loop is self


@dataclass
class Recording:
    """A loop's record, and what is needed to add to it."""

    loop: Loop
    outermost: RunningLoop | None
    contexts: set[frozenset[str]]  # the words in reach each time that the loop was entered
    episode_loop: RunningLoop | None = None
    entered_at: int = 0  # the step at which `episode_loop` began
    watched: list[Watched] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)  # of the tables, by the object's id
    tables_of_site: Counter[int] = field(default_factory=Counter)
    first_table_at: dict[int, int] = field(default_factory=dict)  # the step, by site
    variables: dict[int, list[Variable]] = field(default_factory=dict)  # by site
    episodes: int = 0
    endings: int = 0
    changes: int = 0
    statements: int = 0  # that wrote, which a loop over the whole table at every step makes slow
    seconds: float = 0.0
    repeats: int = 0
    learns: bool = False
    full: bool = False

    def changes_in(self, table: int) -> list[Change]:
        """Since the last call."""
        return [Change(table, *difference) for difference in self.watched[table].differences()]


def joined(earlier: list[Change], later: list[Change]) -> list[Change]:
    """One change for each entry, from its first value to its last."""
    changes = {change.key: change for change in earlier}
    for change in later:
        changes[change.key] = changes.get(change.key, change)._replace(new=change.new)
    return [change for change in changes.values() if change.old != change.new]


class Recorder:
    def __init__(self, request: Request, program: Program) -> None:
        self.request, self.program = request, program
        self.files = program.record.sources
        self.running: list[RunningLoop] = []
        self.running_at_reset: list[RunningLoop] = []
        self.episode_loop: RunningLoop | None = None
        self.step_loop: RunningLoop | None = None
        self.recordings: dict[CallPath, Recording] = {}
        self.current: Recording | None = None
        self.step: Step | None = None  # the latest, while its writes are still being collected
        self.caller: FrameType | None = None  # of that step, until its reward variable has been read
        self.rebinding: int | None = None
        self.written_arrays: dict[int, Any] = {}  # since the latest step, by site
        self.statements = 0  # that have written since then
        self.updated: dict[int, Place] = {}  # by table: its first update since then
        self.epsilon_lowered = False  # since then
        self.owners: dict[int, tuple[str, Any] | None] = {}  # by site: the table whose rows it writes, and its name
        self.state: Key = ()
        self.time = 0  # steps since the reset
        self.has_cut = False
        self.clock = time.process_time()  # of the latest recorded step

    # Called by the program's statements.

    def loop(self, line: int) -> RunningLoop:
        return RunningLoop(self, line)

    def epsilon(self, value: Any) -> Any:
        """The ε that a random number is about to be compared with."""
        if self.request.probe and isinstance(value, NUMBERS) and 0.5 < value <= 1:
            self.epsilon_lowered = True
            return PROBE_EPSILON
        return value

    def writing(self, site_number: int, held: Any, row: Any = EVERY_ROW) -> None:
        self.statements += 1
        if self.written_arrays.get(site_number) is held:  # as in a loop over every entry
            return
        site, step, recording = self.program.sites[site_number], self.step, self.current
        site.reached, self.rebinding = True, None
        if step is None or recording is None or isinstance(held, NUMBERS):
            return
        if isinstance(held, np.ndarray) and not site.rebinds:
            self.written_arrays[site_number] = held
        held, row, name = self.table_of(site_number, whole_table(held, row), row)
        number = recording.numbers.get(id(held))
        if number is None:
            if not site.computes or recording.tables_of_site[site_number] >= MOST_TABLES_OF_A_SITE:
                return
            if recording.first_table_at.get(site_number, recording.entered_at) < recording.entered_at:
                recording = self.split(recording)
            if (number := self.add_table(recording, site_number, name, held)) is None:
                return
        if site.updates and number not in self.updated:
            self.updated[number] = site.place
            self.written_arrays.pop(site_number, None)  # so that its second write is noticed
        elif site.updates and number not in step.first_updates:
            step.first_updates[number] = Update(self.updated[number], recording.changes_in(number))
        recording.watched[number].will_write(row)
        self.rebinding = number
        if site.computes and step.writes.get(number) is not site.place:
            step.writes[number] = site.place
            if recording.loop.tables[number].likelihood is not Likelihood.UNLIKELY or not step.numbers:
                frames = program_frames(self.files)
                if site_number not in recording.variables:
                    recording.variables[site_number] = find_variables(frames)
                step.numbers.update(read_variables(recording.variables[site_number], frames))
        elif number not in step.writes:
            step.writes[number] = site.place

    def passing(self, site_number: int, held: Any) -> Any:
        self.writing(site_number, held)
        return held

    def table_of(self, site_number: int, held: Any, row: Any) -> tuple[Any, Any, str]:
        """A statement may be given just one state's row. Returns the table, the row's index and the table's name."""
        site = self.program.sites[site_number]
        if site_number not in self.owners:
            found = owner_of(held, program_frames(self.files)) if site.computes and is_row(held) else None
            self.owners[site_number] = found
        if owner := self.owners[site_number]:
            if (index := index_in(owner[1], held)) is not None:
                return owner[1], index, owner[0]
            del self.owners[site_number]
        return held, row, site.name

    def rebound(self, site_number: int, held: Any) -> None:
        """After `Q = Q + ...`, the new array is the same table."""
        if self.rebinding is not None and self.current:
            watched = self.current.watched[self.rebinding]
            del self.current.numbers[id(watched.held)]
            watched.held, self.current.numbers[id(held)] = held, self.rebinding

    def add_table(self, recording: Recording, site_number: int, name: str, held: Any) -> int | None:
        site = self.program.sites[site_number]
        recording.tables_of_site[site_number] += 1
        recording.first_table_at.setdefault(site_number, len(recording.loop.steps) - 1)
        watched = watch(held, name, table_likelihood(name))
        if watched is None:
            return None
        recording.numbers[id(held)] = len(recording.watched)
        recording.watched.append(watched)
        recording.loop.tables.append(watched.table)
        recording.learns |= site.multiplies or watched.table.likelihood is not Likelihood.UNLIKELY
        return len(recording.watched) - 1

    def split(self, recording: Recording) -> Recording:
        """The loop has been entered again with a new table, so its latest steps begin a new record."""
        old = recording.loop
        new = self.begin(old.path, old.environment, recording.contexts)
        new.episode_loop, new.loop.steps = recording.episode_loop, old.steps[recording.entered_at :]
        del old.steps[recording.entered_at :]
        for step in new.loop.steps:
            step.changes, step.writes, step.first_updates = [], {}, {}
        self.updated.clear()
        # Only the first few of many short runs are recorded.
        new.changes, new.seconds = recording.changes + self.request.changes // 3, recording.seconds
        self.current = new
        return new

    # Called by the environment.

    def reset(self, state: Key) -> None:
        self.read_reward()
        self.state, self.time, self.running_at_reset = state, 0, list(self.running)

    def before_step(self, environment: Environment) -> None:
        self.close_step()
        if self.time == 0 or self.current is None:
            self.current = self.recording_for_episode(environment)
        recording = self.current
        recording.full = recording.full or self.has_enough(recording)
        if recording.full and (recording.learns or not self.inside_training() or self.time > LONGEST_WITHOUT_A_TABLE):
            self.has_cut = True
            raise Enough(self.loop_to_leave(recording))

    def after_step(self, action: Key, reward: float, next_state: Key, terminated: bool, truncated: bool) -> Step | None:
        recording, state, first = self.current, self.state, self.time == 0
        self.state, self.time = next_state, self.time + 1
        lowered, self.epsilon_lowered = self.epsilon_lowered, False
        if recording is None or recording.full:
            return None
        self.caller = next(iter(program_frames(self.files)), None)
        self.step_loop = next(reversed(self.running), None)
        self.step = Step(state, action, reward, next_state, terminated, truncated, first, recording.loop.place)
        self.step.epsilon_lowered = lowered
        recording.loop.steps.append(self.step)
        self.written_arrays.clear()
        self.updated.clear()
        recording.episodes += first
        recording.endings += terminated
        now = time.process_time()
        recording.seconds += 0 if first and recording.episodes == 1 else now - self.clock
        self.clock = now
        return self.step

    def read_reward(self) -> None:
        if self.caller and self.step:
            name = self.program.reward_names.get((self.step.place.file, self.step.place.line))
            if name and isinstance(value := self.caller.f_locals.get(name), NUMBERS):
                self.step.numbers[REWARD_AFTER_STEP] = float(value)
        self.caller = None

    def close_step(self) -> None:
        self.read_reward()
        if self.step and self.current:
            for number in self.step.writes:
                changes = self.current.changes_in(number)
                if first := self.step.first_updates.get(number):
                    changes = joined(first.changes, changes)
                self.step.changes += changes
                self.current.changes += len(changes)
            self.current.statements += self.statements
        self.step, self.statements = None, 0

    def leave_loop(self, crashed: bool) -> None:
        self.close_step()
        if self.current and crashed and not self.current.full:
            self.current.loop.interrupted = True
        self.current = self.episode_loop = None

    # Which loop a step belongs to, and when to leave it.

    def recording_for_episode(self, environment: Environment) -> Recording:
        """The episode loop is the innermost one that holds both the reset and the step."""
        shared = [loop for loop in self.running if loop in self.running_at_reset]
        self.episode_loop = shared[-1] if shared else None
        frames = program_frames(self.files)
        path = tuple((frame.f_code.co_filename, frame.f_lineno) for frame in frames[1:])
        path = (("loop", self.running[-1].line if self.running else 0), *path)
        recording = self.recordings.get(path)
        if recording is None:
            recording = self.begin(path, environment, {words_in_reach(frames)})
        elif recording.episode_loop is not self.episode_loop:
            context = words_in_reach(frames)
            if recording.full and context not in recording.contexts and len(recording.contexts) < MOST_CONTEXTS:
                recording = self.begin(path, environment, recording.contexts | {context})
            recording.contexts.add(context)
            recording.entered_at = len(recording.loop.steps)
        recording.episode_loop = self.episode_loop
        return recording

    def begin(self, path: CallPath, environment: Environment, contexts: set[frozenset[str]]) -> Recording:
        frames = program_frames(self.files)
        earlier = self.recordings.get(path)
        place = earlier.loop.place if earlier else self.program.place(frames[0].f_code.co_filename, frames[0].f_lineno)
        recording = Recording(Loop(path, place, environment), next(iter(self.running), None), contexts)
        self.recordings[path] = recording
        self.program.record.loops.append(recording.loop)
        return recording

    def has_enough(self, recording: Recording) -> bool:
        steps, request = len(recording.loop.steps), self.request
        if not recording.learns:
            evaluates = steps >= EVALUATION_STEPS and recording.episodes > EVALUATION_EPISODES
            return evaluates or steps >= LONGEST_WITHOUT_A_TABLE
        if recording.changes >= request.changes or recording.statements >= STATEMENTS_PER_CHANGE * request.changes:
            return True
        if recording.seconds > request.seconds / 4:
            return True
        # Where rewards are rare, a little longer may show the mistake in the program's own run.
        informative = recording.endings > 0 and recording.changes > steps / 20
        return steps >= (request.steps if informative or request.probe else max(request.steps, LONGEST_WAIT))

    def inside_training(self) -> bool:
        """Cutting short an evaluation between training episodes could crash the training."""
        return any(one.learns and not one.full and one.outermost in self.running for one in self.recordings.values())

    def loop_to_leave(self, recording: Recording) -> RunningLoop | None:
        loop = self.episode_loop or next(reversed(self.running), None)
        recording.repeats += 1
        if loop in self.running and recording.learns and recording.repeats % REPEATS_BEFORE_LEAVING == 0:
            return self.running[max(0, self.running.index(loop) - 1)]  # the loop over runs or seeds
        return loop if loop in self.running else next(reversed(self.running), None)

    def unreached_updates(self) -> list[Place]:
        """The statements that look like updates, and have not run yet."""
        sites = (site for site in self.program.sites if site.computes and site.multiplies and not site.reached)
        return [site.place for site in sites if table_likelihood(site.name) is Likelihood.LIKELY]
