"""Read recorded transitions from CSV or TSV, one step a row, as `--log` writes them."""

import csv
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

from tdtui.errors import BadInput
from tdtui.worlds.limits import MAX_STATES, MAX_TABLE_MB
from tdtui.worlds.names import Numbering, from_spreadsheet, tidy_name
from tdtui.worlds.reading import at, mistake, opened, quoted
from tdtui.worlds.recordings import Recorder
from tdtui.worlds.sheets import Header, Rewards, check_size, find_header
from tdtui.worlds.world import NONE, World

COLUMNS = ("episode", "state", "action", "reward", "next_state", "next_action", "done")
OTHER_NAMES = {"terminated": "done", "terminal": "done"}
DONE = dict.fromkeys(("1", "1.0", "true", "yes", "y", "t", "x"), True)
DONE |= dict.fromkeys(("0", "0.0", "false", "no", "n", "f", ""), False)


def read_log(name: str, path: Path) -> World:
    file = str(path)
    with opened(path, MAX_TABLE_MB) as stream:
        check_size(stream, file)
        header = find_header(stream, COLUMNS)
        with at(f"{file}, line {header.line}"):
            log = _Log(header)
        rows = csv.reader(stream, delimiter=header.separator, skipinitialspace=True)
        line = last_step = header.line
        try:
            for row in rows:
                line = header.line + rows.line_num
                if log.read(row, line):
                    last_step = line
            line = last_step
            log.close_episode()
        except BadInput as error:
            raise mistake(f"{file}, line {line}", error) from None
        except csv.Error:
            raise mistake(f"{file}, line {line + 1}", 'a quotation mark (") opens here and never closes') from None
    log.rewards.check(file)
    with at(f"{file}, line {line}"):
        return log.recorder.world(name)


def _positions(header: Header) -> dict[str, int]:
    """Where each known column is. Other columns are passed over, unless one looks like a misspelling."""
    names = [name if OTHER_NAMES.get(name) in header.names else OTHER_NAMES.get(name, name) for name in header.names]
    others = [name[:80] for name in names if name not in COLUMNS]
    needed = {"state", "reward", "next_state", "done" if "done" in names else "episode"}
    for column in COLUMNS:
        if names.count(column) > 1:
            raise BadInput(f"there are two columns named '{column}': remove one")
        if column not in names and (near := get_close_matches(column, others, n=1, cutoff=0.8)):
            raise BadInput(f"the column '{column}' is missing: rename {quoted(near[0])} to that, or remove it")
    if missing := [column for column in COLUMNS if column in needed and column not in names]:
        listed = " or ".join(f"'{column}'" for column in missing)
        raise BadInput(f"the header has no column {listed}: a full header is {','.join(COLUMNS)}")
    return {column: names.index(column) for column in COLUMNS if column in names}


def _numberer(numbering: Numbering) -> Callable[[str], int]:
    @lru_cache(maxsize=2 * MAX_STATES)
    def number(cell: str) -> int:
        name = from_spreadsheet(tidy_name(cell))
        return numbering[name] if name else NONE

    return number


class _Log:
    """Checks that each row carries on from the one before, and hands the steps to a recorder."""

    def __init__(self, header: Header) -> None:
        positions = _positions(header)
        self.header, self.has_done = header.cells, "done" in positions
        self.width = max(position for position, cell in enumerate(header.cells) if cell.strip()) + 1
        self.pick = itemgetter(*(positions.get(column, self.width) for column in COLUMNS))
        self.recorder, self.rewards = Recorder(), Rewards(header.separator)
        self.state_number, self.action_number = _numberer(self.recorder.states), _numberer(self.recorder.actions)
        self.known_rewards: dict[str, float] = {}
        self.unfinished: set[str] = set()  # episodes that were left without `done`
        self.has_actions: bool | None = None  # settled by the first row
        self.episode, self.open = "", False
        self.next_state, self.next_action, self.done = NONE, NONE, False  # from the row before

    def read(self, row: list[str], line: int) -> bool:
        """Take one row, and say whether it held a step."""
        if len(row) != self.width or not row[0] or row[0] == self.header[0] or row[0][0] == "#":
            if not "".join(row).strip() or row == self.header or (row[0].startswith("#") and len(row) < self.width):
                return False
            if any(cell.strip() for cell in row[self.width :]):
                advice = "remove the extra ones, and write decimals with a point"
                raise BadInput(f"this row has more cells than the {self.width} of the header: {advice}")
            row = (row + [""] * self.width)[: self.width]
        row.append("")  # what an absent column reads
        episode, state, action, reward, next_state, next_action, done = self.pick(row)
        source, taken = self.state_number(state), self.action_number(action)
        if source == NONE:
            raise BadInput("the state is empty: fill it in, or remove the row")
        if self.has_actions is None:
            self.has_actions = taken != NONE
        if self.has_actions != (taken != NONE):
            raise BadInput("some rows name an action and some do not: name one in every row, or in none")
        self._carry_on(episode.strip(), source, taken)

        self.next_state = self.state_number(next_state)
        self.next_action = self.action_number(next_action) if self.has_actions else NONE
        ended = DONE.get(done.strip().lower())
        if ended is None:
            raise BadInput(f"done is {quoted(done)}: write 1 where the episode ends, and 0 elsewhere")
        if self.has_done and not ended and self.next_state == NONE:
            raise BadInput("next_state is empty but the episode is not done: name the state, or set done to 1")
        self.done = ended
        self.recorder.step(source, max(taken, 0), self._reward(reward, line), self.next_state)
        return True

    def close_episode(self) -> None:
        if self.open:
            self.recorder.stop(self.done or not self.has_done, self.next_action)
            if not self.done:
                self.unfinished.add(self.episode)

    def _carry_on(self, episode: str, state: int, action: int) -> None:
        # A blank episode cell continues the one above, as merged cells do.
        if not self.open or (episode != self.episode if episode else self.done):
            self.close_episode()
            if episode in self.unfinished:
                raise BadInput(f"episode {quoted(episode)} also has rows further up: keep an episode's rows together")
            self.episode, self.open = episode, True
        elif self.done:
            raise BadInput(f"episode {quoted(episode)} was done in the row before: give this row a new episode")
        elif state != self.next_state:
            states = [*map(quoted, self.recorder.states), "no state"]
            problem = f"this row starts in {states[state]}, but the row before ended in {states[self.next_state]}"
            raise BadInput(f"{problem}: correct one of them, or begin a new episode")
        elif self.next_action not in (NONE, action):
            actions = list(map(quoted, self.recorder.actions))
            problem = (
                f"this row takes {actions[action]}, but the row before has next_action {actions[self.next_action]}"
            )
            raise BadInput(f"{problem}: correct one of them")

    def _reward(self, text: str, line: int) -> float:
        reward = self.known_rewards.get(text)
        if reward is None:
            reward = self.rewards.read(text, line)
            if len(self.known_rewards) < 10_000:  # most logs repeat a few rewards, but noisy ones never do
                self.known_rewards[text] = reward
        return reward
