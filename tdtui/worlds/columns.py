"""The parts of a transition, and the names that people give them in headers, labels and `--form`."""

import re
from functools import lru_cache
from typing import Literal

type Column = Literal[
    "episode", "state", "action", "reward", "next_state", "next_action",
    "done", "terminated", "truncated", "probability", "behaviour_probability", "ignored",
]  # fmt: skip
type Form = tuple[Column, ...]

LOG_COLUMNS: Form = ("episode", "state", "action", "reward", "next_state", "next_action", "done")  # as `--log` writes
BEHAVIOUR_COLUMN: Column = "behaviour_probability"
ENDING_COLUMNS: Form = ("done", "terminated", "truncated")

NAMES: dict[Column, str] = {
    "episode": "episode ep episode_id episode_number episode_num episode_no episode_index eps_id trajectory traj trial",
    "state": "state s st obs observation current_state cur_state from_state state_from from source old_state",
    "action": "action a at act",
    "reward": "reward r rt r1 rew rwd",
    "next_state": "sp s2 ns state2 obs2 to to_state state_to successor snext nextstate nextobs sprime destination",
    "next_action": "ap a2 action2 nextaction aprime",
    "done": "done is_done ended finished game_over episode_done",
    "terminated": "terminated terminal is_terminal",
    "truncated": "truncated timeout time_limit_truncated",
    "probability": "probability prob p pr transition_probability transition_prob chance",
    "behaviour_probability": "behaviour_probability behaviour_prob behaviour b mu b_prob action_probability "
    "action_prob propensity pscore",
}
COLUMN_OF = {name: column for column, names in NAMES.items() for name in names.split()}
NEXT: dict[Column | None, Column] = {"state": "next_state", "action": "next_action", "reward": "reward"}
NEXT_MARKS = ("next", "new", "prime")
FUNCTIONS: dict[str, Column] = {"t": "probability", "p": "probability", "r": "reward", "b": "behaviour_probability"}
SHORT: dict[Column, str] = {
    "state": "s", "action": "a", "reward": "r", "next_state": "s2", "next_action": "a2",
    "probability": "p", "behaviour_probability": "b", "ignored": "_",
}  # fmt: skip


def plain_name(cell: str) -> str:
    """`Next State`, `nextState` and `next.state` are all `next_state`; `s'` and `S_{t+1}` are `s_prime`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell.strip())
    if not spaced.startswith("'"):
        spaced = re.sub(r"['′’]|[tₜ] ?[+₊] ?[1₁]", " prime", spaced)
    return "_".join(re.findall(r"[^\W_]+", spaced)).lower()


@lru_cache(maxsize=256)
def column_named(cell: str) -> Column | None:
    if function := re.fullmatch(r"(\w) ?\([sa]\b.*\)", cell.strip(), re.IGNORECASE):  # T(s,a,s′) or R(s)
        return FUNCTIONS.get(function[1].lower())
    words = plain_name(cell).replace("behavior", "behaviour").split("_")
    stem = "_".join(word for word in words if word not in (*NEXT_MARKS, "t"))
    column = COLUMN_OF.get(stem) or (COLUMN_OF.get(stem.removesuffix("s")) if len(stem) > 4 else None)
    return NEXT.get(column) if set(words) & set(NEXT_MARKS) else column


def form_text(form: Form) -> str:
    """As `--form` takes it."""
    return ",".join(SHORT.get(column, column) for column in form)
