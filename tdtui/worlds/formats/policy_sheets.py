"""Read a policy from a file, into the text that `--policy` would take."""

import re
from collections.abc import Callable

from tdtui.worlds.columns import column_named, plain_name
from tdtui.worlds.formats.literals import read_json
from tdtui.worlds.formats.small_sheets import Rows, filled_down, heads_states, padded, read_rows
from tdtui.worlds.names import Spellings
from tdtui.worlds.policies import Rules, rules_from_mapping, rules_text
from tdtui.worlds.reading import as_number, as_probability, mistake, quoted
from tdtui.worlds.world import World

ACTION_HEADING = re.compile(r"(best_|greedy_|optimal_)?(policy|action|(π|pi)(_s)?)")  # as `plain_name` spells them
PROBABILITY_HEADING = re.compile(r"(π|pi|p|b|μ|mu)_a_s|weight")
NO_CHOICE = ("", "-", "–", "—", "n/a")  # beside a terminal state


def read_policy_text(text: str, file: str, world: Callable[[], World]) -> str:
    """JSON; a sheet of state, action and perhaps probability; or else anything that `--policy` takes."""
    if not text.strip("{} \n"):
        raise mistake(file, "there is no policy in it: write one such as A=left,B=right")
    if text.lstrip().startswith("{"):
        return rules_text(_from_json(text, file))
    rows, _ = read_rows(text, file)
    heading = rows[0][1] if rows else []
    columns = list(map(column_named, heading))
    if len(rows) < 2 or not (any(map(heads_states, heading)) or columns[:2] == ["state", "action"]):
        if rows and all(len(cells) == 2 and cells[0] in world().index for _, cells in rows) and "=" not in text:
            return rules_text(_listed(["state", "action"], rows, 0, 1, file))  # it has no header
        return ";".join(line.rstrip() for line in text.split("\n") if line.strip())
    state = columns.index("state")
    below = filled_down(padded(rows[1:], len(heading), file), state)
    for position, cell in enumerate(heading):
        if columns[position] == "action" or ACTION_HEADING.fullmatch(plain_name(cell)):
            return rules_text(_listed(heading, below, state, position, file))
    actions = [position for position, cell in enumerate(heading) if position != state and cell]
    return rules_text(
        {
            cells[state]: {heading[at]: _probability(cells[at] or "0", line, file) for at in actions}
            for line, cells in below
        }
    )


def _from_json(text: str, file: str) -> Rules:
    try:
        return rules_from_mapping(read_json(text))
    except ValueError, TypeError, RecursionError:
        raise mistake(file, 'a policy in JSON is {"state": "action", ...}') from None


def _listed(heading: list[str], rows: Rows, state: int, action: int, file: str) -> Rules:
    """A row for each action that the policy takes. Without probabilities, a state's actions are equally likely."""
    others = [at for at, cell in enumerate(heading) if cell and at not in (state, action)]
    chance = next((at for at in others if _heads_probabilities(heading[at])), None)
    rules: Rules = {}
    states = Spellings(any_case=True)
    for line, cells in rows:
        if cells[action] in NO_CHOICE:
            continue
        rule = rules.setdefault(states[cells[state]], {})
        numbers = [heading[at] for at in others if as_number(cells[at]) is not None]
        if rule and chance is None and numbers:
            problem = f"{quoted(cells[state])} has several actions, and {quoted(numbers[0])} is not their probability"
            raise mistake(f"{file}, line {line}", f"{problem}: name a column 'probability', or keep one action")
        rule[cells[action]] = None if chance is None else _probability(cells[chance], line, file)
    return rules


def _heads_probabilities(cell: str) -> bool:
    is_named = column_named(cell) in ("probability", "behaviour_probability")
    return is_named or bool(PROBABILITY_HEADING.fullmatch(plain_name(cell)))


def _probability(cell: str, line: int, file: str) -> float | None:
    if cell and as_probability(cell) is None:
        raise mistake(f"{file}, line {line}", f"{quoted(cell)} is not a probability from 0 to 1")
    return as_probability(cell)
