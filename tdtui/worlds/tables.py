"""A table of starting values as text: `0.5`, `A=0,B=10`, `V(A)=2` or `Q(A,left)=1`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tdtui.errors import BadInput
from tdtui.worlds.limits import MAX_NUMBER
from tdtui.worlds.names import likeness, unquoted, written
from tdtui.worlds.reading import as_number, quoted, split_outside_brackets

WANTED = "a number, or a list like A=0,B=10 or Q(A,left)=1, or a .csv file, with no value beyond ±1e9"
FUNCTION = re.compile(  # the letter may have marks, as in V^π(A) or Q_{old}(A,left)
    r"(?P<letter>[QVUqvu])(?:[0-9₀-₉π*\u0302]|[_^](?:\{[^{}]*\}|[\\\w*]+))* ?[(\[](?P<inside>.+)[)\]]"
)
VALUE_THEN_KEY = re.compile(r"(?P<value>[-+−]?[0-9./]+) +(?:and +)?(?P<key>[^\s/].*)")  # in A=1 B=3
EVERY_ACTION = ("*", "·", ":")  # as in Q(A,*)


class TableEntry(NamedTuple):
    state: str  # empty for every state
    value: float
    action: str = ""  # empty for every action


type Table = tuple[TableEntry, ...]


@lru_cache(maxsize=16)  # settings are read again for each combination that is tried
def read_table(text: str) -> Table:
    """Raises ValueError with what would have been accepted."""
    entries = []
    for index, (*keys, number) in enumerate(_equations(text)):
        value = as_number(number)
        if value is None or not abs(value) <= MAX_NUMBER or (index and not keys):
            raise ValueError(WANTED)
        for key in keys or [""]:  # V(A)=V(B)=0 has two
            state, action = state_and_action(key)
            entries.append(TableEntry(state, value + 0.0, action))  # adding 0 turns -0.0 into 0.0
    if not entries:
        raise ValueError(WANTED)
    return tuple(entries)


def _equations(text: str) -> Iterator[list[str]]:
    """The sides of each equation. A colon may stand for =, and a space for the comma between two."""
    is_braced = text.startswith("{") and text.endswith("}")
    for item in split_outside_brackets(text[1:-1] if is_braced else text, ",;\n"):
        sides: list[str] = []
        for side in split_outside_brackets(item, "=" if "=" in item else ":") or [""]:
            if sides and (both := VALUE_THEN_KEY.fullmatch(side)):
                yield [*sides, both["value"]]
                sides = [both["key"]]
            else:
                sides.append(side)
        yield sides


def check_no_repeats(table: Table) -> None:
    """The later value would win, though one of the two names is likely a slip."""
    values: dict[tuple[str, str], float] = {}
    for state, value, action in table:
        if values.setdefault((likeness(state), likeness(action)), value) != value:
            raise BadInput(f"--init: {quoted(f'{state} {action}'.strip())} is given twice, with different values")


def state_and_action(key: str) -> tuple[str, str]:
    """From `A`, `V(A)` or `Q(A,left)`."""
    found = FUNCTION.fullmatch(key)
    if not found:
        return unquoted(key), ""
    parts = split_outside_brackets(found["inside"].replace("][", ","))
    if not parts:
        raise ValueError(WANTED)
    is_every_action = parts[-1] in EVERY_ACTION
    action = unquoted(parts.pop()) if found["letter"] in "Qq" and len(parts) > 1 else ""
    state = unquoted(parts[0]) if len(parts) == 1 else f"({','.join(parts)})"  # V(1,2) is V((1,2))
    return state, "" if is_every_action else action


def table_text(entries: Iterable[TableEntry]) -> str:
    """The text that `read_table` reads back."""

    def item(state: str, value: float, action: str) -> str:
        number = repr(value).removesuffix(".0")
        if action:
            return f"Q({written(state)},{written(action)})={number}"
        return f"{written(state)}={number}" if state else number

    return ",".join(item(*entry) for entry in entries)


def table_from_mapping(values: Mapping[Any, Any]) -> Table:
    """From {state: value}, {state: {action: value}} or {(state, action): value}. A value of None is left out."""
    entries = []
    for key, held in values.items():
        if isinstance(held, Mapping):
            cells = [(key, action, value) for action, value in held.items()]
        elif isinstance(key, tuple) and len(key) == 2 and isinstance(key[1], str):
            cells = [(key[0], key[1], held)]
        else:
            cells = [(key, "", held)]
        for state, action, value in cells:
            if value is None:
                continue
            if (number := as_number(str(value))) is None:
                raise ValueError(f"the value of {quoted(state)} is {quoted(value)}, which is not a number")
            entries.append(TableEntry(unquoted(str(state)), number, unquoted(str(action))))
    return tuple(entries)
