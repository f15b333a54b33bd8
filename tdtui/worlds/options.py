"""The flags that shape a world, as opposed to the settings of a learner in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tdtui.errors import BadInput, unknown
from tdtui.worlds.columns import Column, Form, column_named
from tdtui.worlds.limits import MAX_ACTIONS, MAX_NUMBER, MAX_ROWS
from tdtui.worlds.names import checked_name, unquoted, written
from tdtui.worlds.reading import as_decimal, as_probability, quoted, split_outside_brackets
from tdtui.worlds.tables import Table

WORLD_OPTIONS = {
    "slip": "on a map, the chance of not going as meant",
    "move-reward": "on a map, what a move pays",
    "actions": "a recording's actions in each state: all, seen or a,b,c",
    "terminal": "the states where an episode ends: x,y or none",
    "form": "the order of typed words or bare columns: s,a,r,s2",
    "passes": "replay a recording this many times",
}
TABLE_SETTINGS = ("init", "policy", "behaviour")  # a learner's settings that name the world's states

# Where the live screen's keys stop.
SLIP_STOPS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 2 / 3, 0.8, 0.9, 1.0)
MOVE_REWARD_STOPS = (-10.0, -5.0, -2.0, -1.0, -0.5, -0.4, -0.2, -0.1, -0.04, -0.03, -0.02, -0.01, 0.0, 0.01, 0.1, 1.0)


@dataclass(frozen=True)
class Options:
    """Each is None if it was not given."""

    slip: float | None = None
    move_reward: float | None = None
    actions: Literal["all", "seen"] | tuple[str, ...] | None = None
    terminal: tuple[str, ...] | None = None
    form: Form | None = None
    passes: int | None = None
    table: Table = ()  # starting values, which may name states and actions that a recording lacks
    text: Mapping[str, str] = field(default_factory=dict)  # those that were given, as they would be typed

    @classmethod
    def read(cls, given: Mapping[str, object], table: Table = ()) -> Options:
        """Takes text or Python values, under names such as `move-reward` or `move_reward`."""
        text = {name.replace("_", "-"): _as_typed(value) for name, value in given.items() if value is not None}
        for name in text:
            if name not in WORLD_OPTIONS:
                raise BadInput(unknown("option of a world", name, WORLD_OPTIONS))
        return cls(
            _slip(text["slip"]) if "slip" in text else None,
            _move_reward(text["move-reward"]) if "move-reward" in text else None,
            _actions(text["actions"]) if "actions" in text else None,
            _terminal(text["terminal"]) if "terminal" in text else None,
            read_form(text["form"]) if "form" in text else None,
            _passes(text["passes"]) if "passes" in text else None,
            table,
            text,
        )

    def over(self, earlier: Options) -> Options:
        """These options, and the earlier ones that they do not replace."""
        return Options.read({**earlier.text, **self.text}, earlier.table + self.table)


def read_form(text: str) -> Form:
    words = [word for word in re.split(r"[\s,;]+", text.strip("()[]<>⟨⟩ ")) if word]
    form: list[Column] = []
    for word in words:
        column = "ignored" if word == "_" else column_named(word)
        if column is None:
            raise BadInput(
                f"--form cannot have {quoted(word)}: use s, a, r, s2, a2, done, episode, p, or _ to skip one"
            )
        form.append(column)
    if "next_state" not in form and form.count("state") == 2:  # s,a,r,s
        form[len(form) - 1 - form[::-1].index("state")] = "next_state"
    if "next_action" not in form and "next_state" in form and form.count("action") == 2:
        form[len(form) - 1 - form[::-1].index("action")] = "next_action"
    named = [column for column in form if column != "ignored"]
    if "state" not in form or not {"reward", "probability"} & set(form) or len(set(named)) < len(named):
        raise BadInput(f"--form must name s and r, and nothing twice, as s,a,r,s2 does, not {quoted(text)}")
    return tuple(form)


def _as_typed(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(written(str(item)) for item in value)
    return str(value).strip()


def _slip(text: str) -> float:
    if (slip := as_probability(text)) is None:
        raise BadInput(f"--slip must be a number from 0 to 1, not {quoted(text)}")
    return slip


def _move_reward(text: str) -> float:
    reward = as_decimal(text)
    if reward is None or not abs(reward) <= MAX_NUMBER:
        raise BadInput(f"--move-reward must be a number within ±{MAX_NUMBER:,.0f}, not {quoted(text)}")
    return reward + 0.0  # adding 0 turns -0.0 into 0.0


def _names(kind: str, text: str) -> tuple[str, ...]:
    listed = text[1:-1] if text[:1] + text[-1:] in ("{}", "[]") else text
    return tuple(dict.fromkeys(checked_name(kind, unquoted(item)) for item in split_outside_brackets(listed, ",;")))


def _actions(text: str) -> Literal["all", "seen"] | tuple[str, ...]:
    if text.lower() == "all":
        return "all"
    if text.lower() == "seen":
        return "seen"
    if not 0 < len(names := _names("action", text)) <= MAX_ACTIONS:
        raise BadInput(f"--actions must be all, seen, or a list of up to {MAX_ACTIONS} such as left,right")
    return names


def _terminal(text: str) -> tuple[str, ...]:
    return () if text.lower() == "none" else _names("state", text)


def _passes(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,7}", text) or not 1 <= int(text) <= MAX_ROWS:
        raise BadInput(f"--passes must be a whole number from 1 to {MAX_ROWS:,}, not {quoted(text)}")
    return int(text)
