"""Read recorded transitions from a sheet, one step a row, as `--log` writes them."""

import math
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import TextIO

from tdtui.errors import BadInput
from tdtui.worlds.columns import BEHAVIOUR_COLUMN, ENDING_COLUMNS, LOG_COLUMNS, plain_name
from tdtui.worlds.formats.log_runs import Runs, runs_in
from tdtui.worlds.formats.sheets import Header, Rewards, flag_in, name_in, rows_below
from tdtui.worlds.names import Numbering, Spellings, as_one_value
from tdtui.worlds.options import Options
from tdtui.worlds.reading import as_number, as_probability, at, mistake, quoted
from tdtui.worlds.recordings import Recorder, Stop, stop_of
from tdtui.worlds.world import NONE, World

EPISODE_MARKS = {"episode", "next_state", *ENDING_COLUMNS}  # each can show where an episode ends
STEP_HEADINGS = ("t", "step", "timestep", "time_step")


def read_log(name: str, stream: TextIO, header: Header, file: str, options: Options) -> World:
    with at(f"{file}, line {header.line}"):
        log = _Log(header)
    usual_gap = math.inf if log.marks_episodes else _smallest_gap(rows_below(header, stream, file))
    gap = 0
    for line, row in rows_below(header, stream, file):
        if not row:
            gap += 1
            continue
        try:
            if gap:
                log.pass_gap(parts_episodes=gap > usual_gap)
                gap = 0
            log.read(row, line)
        except BadInput as error:
            raise mistake(f"{file}, line {line}", error) from None
    log.rewards.check(file)
    with at(f"{file}, line {log.line}"):
        log.close_episode()
        log.recorder.readings += log.notes()
        return log.recorder.world(name, options)


def _smallest_gap(rows: Iterable[tuple[int, list[str]]]) -> float:
    """The fewest blank rows between two steps. In a double-spaced file, only a wider gap means anything."""
    smallest = gap = math.inf
    for _, row in rows:
        if row:
            smallest, gap = min(smallest, gap), 0
        else:
            gap += 1
        if not smallest:
            break
    return smallest


class _Remembered[Meaning](dict[object, Meaning]):
    """What each cell's text means. A long log repeats a few texts, so each is worked out once."""

    def __init__(self, meaning: Callable[..., Meaning]) -> None:
        self.meaning = meaning

    def __missing__(self, text: object) -> Meaning:
        meaning = self.meaning(text)
        if len(self) < 30_000:  # noisy rewards never repeat
            self[text] = meaning
        return meaning


def _numbers(numbering: Numbering) -> _Remembered[int]:
    """The number of the name in each cell, or NONE for an empty one."""
    spellings = Spellings()

    def number(cell: str) -> int:
        return numbering[spellings[name]] if (name := name_in(cell)) else NONE

    return _Remembered(number)


def _behaviour(cell: str) -> float:
    if not (chance := as_probability(cell.strip())):
        raise BadInput(
            f"the behaviour's probability is {quoted(cell)}: an action that was taken had one above 0, up to 1"
        )
    return chance


class _Log:
    """Checks that each row carries on from the one before, and hands the steps to a recorder."""

    def __init__(self, header: Header) -> None:
        self.positions = positions = header.positions(needed=("state", "reward"))
        absent = header.width  # `read` adds an empty cell there
        self.pick = itemgetter(*(positions.get(column, absent) for column in LOG_COLUMNS[:-1]))
        self.pick_endings = itemgetter(*(positions.get(column, absent) for column in ENDING_COLUMNS))
        self.has_next_state, self.behaviour_at = "next_state" in positions, positions.get(BEHAVIOUR_COLUMN)
        self.says_endings = "done" in positions or "terminated" in positions
        # Without next_state, only the steps' numbers can show that a row does not follow on.
        numbered = [position for position, cell in enumerate(header.cells) if plain_name(cell) in STEP_HEADINGS]
        self.step_at = numbered[0] if numbered and not self.has_next_state else None
        self.marks_episodes = self.step_at is not None or bool(header.known & EPISODE_MARKS)
        self.runs = runs_in(header, positions.get("episode"))
        self.run: tuple[str, ...] = ()
        self.first_step: float | None = None
        self.step = -math.inf
        self.recorder, self.rewards = Recorder(), Rewards(header.separator)
        self.states, self.actions = _numbers(self.recorder.states), _numbers(self.recorder.actions)
        self.amounts = _Remembered(lambda cell: self.rewards.read(cell, self.line))
        self.stops, self.chances = _Remembered(self._stop), _Remembered(_behaviour)
        self.unfinished: set[tuple[str, ...]] = set()  # the run and number of episodes that were left without `done`
        self.has_actions: bool | None = None  # as the first row has it
        self.episode, self.is_open, self.line = "", False, header.line
        self.breaks = self.gaps = 0  # episodes that ended at a row that does not follow on, and at a blank one
        # From the row before. `stop` is None if that row did not close its episode.
        self.next_state, self.next_action = NONE, NONE
        self.stop: Stop | None = None

    def read(self, row: list[str], line: int) -> None:
        row.append("")
        episode, state, action, reward, next_state, next_action = self.pick(row)
        source, taken, self.line = self.states[state], self.actions[action], line
        if source == NONE:
            raise BadInput("the state is empty: fill it in, or remove the row")
        if self.runs and self.runs.changes_at(row):
            self._enter_run(self.runs, follows_on=source == self.next_state and episode.strip() == self.episode)
        if not self.has_next_state:
            episode = as_one_value(episode.strip())
            if self.step_at is not None:
                self._check_order(as_number(row[self.step_at].strip()), episode)
            if self._arrives(source, episode, reward):
                return
        if self.has_actions != (taken != NONE):
            if self.has_actions is not None:
                raise BadInput("some rows name an action and some do not: name one in every row, or in none")
            self.has_actions = taken != NONE
        carries_on = source == self.next_state and episode == self.episode and self.stop is None
        if not carries_on or self.next_action not in (NONE, taken):
            self._begin_or_refuse(episode.strip(), source, taken)

        self.next_state = self.states[next_state]
        self.next_action = self.actions[next_action] if self.has_actions else NONE
        self.stop = self.stops[self.pick_endings(row)]
        if self.next_state == NONE and self.has_next_state:
            if self.says_endings and self.stop != Stop.TERMINATED:
                raise BadInput("next_state is empty but the episode is not done: name the state, or set done to 1")
            self.stop = Stop.TERMINATED
        self.recorder.step(source, taken if self.has_actions else 0, self.amounts[reward], self.next_state)
        if self.behaviour_at is not None:
            self.recorder.behaviour.append(self.chances[row[self.behaviour_at]])

    def pass_gap(self, parts_episodes: bool) -> None:
        if parts_episodes and self.is_open:
            self.gaps += 1
            self.close_episode()

    def notes(self) -> list[str]:
        notes = []
        if self.gaps:
            notes.append(f"no column says where episodes end, so a blank row ends one ({self.gaps:,} in all)")
        elif not self.marks_episodes:
            notes.append("no column says where episodes end, so each row leads on to the next")
        if self.breaks:
            cut = "an episode is cut wherever a row does not follow on from the one above"
            notes.append(f"{cut} ({self.breaks:,} in all)")
        if self.runs and len(self.runs.seen) > 1 and "episode" in self.positions:
            notes.append(f"the log holds {len(self.runs.seen):,} runs, and one learner replays them all in order")
        return notes

    def _enter_run(self, runs: Runs, follows_on: bool) -> None:
        if follows_on and self.stop is None and len(runs.seen) > self.recorder.step_count:
            self.runs = None  # the column has changed at every step, so it does not name runs
            return
        self.close_episode()
        self.run, self.episode = runs.current, ""

    def close_episode(self) -> None:
        if not self.is_open:
            return
        stop = self.stop
        if stop is None and self.says_endings:
            stop = Stop.TRUNCATED
        elif stop is None and self.next_state == NONE:
            stop = Stop.TERMINATED
        elif stop is None:
            stop = Stop.PROBABLY_TERMINATED if "episode" in self.positions else Stop.UNSAID
        if stop == Stop.TRUNCATED and self.next_state == NONE:
            raise BadInput("an episode stops unfinished, so the state that it came to is needed: add next_state")
        self.recorder.stop(stop, self.next_action)
        if self.episode and self.stop is None:
            self.unfinished.add((*self.run, self.episode))
        self.is_open, self.next_state = False, NONE

    def _stop(self, cells: tuple[str, str, str]) -> Stop | None:
        flags = zip(ENDING_COLUMNS, map(flag_in, cells), strict=True)
        return stop_of({column: flag for column, flag in flags if column in self.positions})

    def _check_order(self, step: float | None, episode: str) -> None:
        """With no episode column, an episode begins where the steps' numbers begin again."""
        if step is None:
            return
        if self.first_step is None:
            self.first_step = step
        if step <= self.step and self.is_open and self.stop is None and episode in ("", self.episode):
            if "episode" in self.positions or step != self.first_step:
                raise BadInput(f"step {step:g} is below step {self.step:g}: sort each episode's rows by step")
            self.close_episode()
        self.step = step

    def _arrives(self, state: int, episode: str, reward: str) -> bool:
        """With no next_state column, a step leads to the next row's state. True if the row says no more than that."""
        if not self.is_open or episode not in ("", self.episode):
            return False
        is_last = not reward.strip()
        if is_last or self.stop is None:
            self.recorder.lead_to(state)
            self.next_state = state
        if is_last:
            self.close_episode()
        return is_last

    def _begin_or_refuse(self, episode: str, state: int, action: int) -> None:
        # A blank episode cell continues the one above, as merged cells do.
        if not self.is_open or (episode != self.episode if episode else self.stop is not None):
            self.close_episode()
            if (*self.run, episode) in self.unfinished:
                problem = f"episode {quoted(episode)} also has rows further up"
                raise BadInput(f"{problem}: keep an episode's rows together, or tell runs apart in a column 'run'")
            self.episode, self.is_open = episode, True
        elif self.stop is not None:
            raise BadInput(f"episode {quoted(episode)} was done in the row before: give this row a new episode")
        elif state == self.next_state and self.next_action in (NONE, action):
            return
        elif "episode" not in self.positions:
            self.close_episode()
            self.is_open, self.breaks = True, self.breaks + 1
        elif state != self.next_state:
            states = list(map(quoted, self.recorder.states))
            problem = f"this row starts in {states[state]}, but the row before ended in {states[self.next_state]}"
            raise BadInput(f"{problem}: correct one of them, or begin a new episode")
        else:
            actions = list(map(quoted, self.recorder.actions))
            chosen = actions[self.next_action]
            raise BadInput(
                f"this row takes {actions[action]}, but the row before has next_action {chosen}: correct one"
            )
