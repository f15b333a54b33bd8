"""Read a model written as lecture notes give it: T(A, go, B) = 0.5, P(B | A, go) = 0.5 and R(A, go) = 1."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tdtui.errors import BadInput, unknown
from tdtui.worlds.graphworld import check_spelling, check_sum, graph_world, with_state_rewards
from tdtui.worlds.limits import MAX_PAIRS, MAX_STATES
from tdtui.worlds.names import Numbering, unquoted
from tdtui.worlds.reading import as_number, as_probability, at, checked_reward, mistake, quoted, split_outside_brackets
from tdtui.worlds.world import NO_ACTION, Outcome, World

TERM = re.compile(r"(?<!\w)(?P<letter>Pr|[TPRpr]|[Rr]eward) ?[(\[](?P<inside>(?:[^()\[\]\n]|\]\[|\([^()\n]*\))+)[)\]]")
EQUATION = re.compile(
    rf"(?P<terms>(?:{TERM.pattern}\s*(?:=|:(?= ?[-+−–]?[0-9.]))\s*)+)"  # R(A) = R(B) = 1 has two
    # Any arithmetic or decimal comma is taken with the number, so that it is refused and not cut off.
    r"(?P<amount>[-+−–]? ?[^\s,;$]+(?:(?:,(?=[0-9])| ?[-+−*×·/^] ?(?=[0-9(]))[^\s,;$]+)*)"
)
# It gives a number to what may be a reward or a probability, so it cannot be passed over as prose is.
NEAR_MISS = re.compile(rf"(?:{TERM.pattern}|(?<!\w)[TPRr][_^][^\s=]+) *(?:[=≈→]|-+>|is) *[-+−–]?[0-9.]*[0-9]")
COMMENT = re.compile(r"^\s*(#|//|%).*")

type Key = tuple[str, ...]  # a state; then perhaps an action; then perhaps a next state


class Equations:
    """Probabilities by (state, action, next state), and rewards by as much of that as their author gave."""

    def __init__(self) -> None:
        self.states, self.actions = Numbering("state", MAX_STATES), Numbering("action", MAX_PAIRS)
        self.probabilities: dict[tuple[Key, float], float] = {}  # with the reward in p(s′, r | s, a), or 0
        self.rewards: dict[Key, float] = {}

    def add_probability(self, key: Key, probability: float, reward: float = 0.0) -> None:
        first, _ = next(iter(self.probabilities), (key, reward))
        if len(key) not in (2, 3) or len(key) != len(first):
            raise BadInput("every probability needs a state, an action and a next state, or in a chain two states")
        if (key, reward) in self.probabilities:
            raise BadInput(f"the probability of ({', '.join(key)}) is given twice: remove one")
        self.states.extend([key[0], key[-1]])
        self.actions.extend(key[1:-1])
        self.probabilities[key, checked_reward(reward)] = probability

    def add_reward(self, key: Key, reward: float) -> None:
        """Call it after all the probabilities, so that a mistyped name can be told from a new one."""
        if key in self.rewards:
            raise BadInput(f"the reward of ({', '.join(key)}) is given twice: remove one")
        kinds = (self.states, self.actions, self.states) if self.actions else (self.states, self.states)
        if not 0 < len(key) <= len(kinds):
            raise BadInput(f"the reward of ({', '.join(key)}) has more names than a probability has")
        for name, known in zip(key, kinds, strict=False):
            if name not in known:
                raise BadInput(unknown(known.kind, name, known))
        self.rewards[key] = checked_reward(reward)

    def table(self) -> list[dict[str, list[Outcome]]]:
        """Without the rewards by state alone."""
        table: list[dict[str, list[Outcome]]] = [{} for _ in self.states]
        for (key, own_reward), probability in self.probabilities.items():
            reward = self.rewards.get(key, 0.0) + (self.rewards.get(key[:2], 0.0) if self.actions else 0.0)
            outcome = Outcome(probability, self.states[key[-1]], own_reward + reward)
            table[self.states[key[0]]].setdefault(key[1] if self.actions else NO_ACTION, []).append(outcome)
        for state, choices in zip(self.states, table, strict=True):
            for action, outcomes in choices.items():
                check_sum(state, action, outcomes)
        return table

    def state_rewards(self) -> list[float]:
        return [self.rewards.get((state,), 0.0) for state in self.states]


def _is_reward(term: re.Match[str]) -> bool:
    return term["letter"][0] in "Rr"


def looks_like_equations(text: str) -> bool:
    return any(not _is_reward(found) for found in EQUATION.finditer(text[:100_000]))


def read_equations(name: str, text: str, file: str) -> World:
    """Any words around the equations are passed over."""
    equations = Equations()
    rows = [COMMENT.sub("", row) for row in text.split("\n")]
    found = []
    for line, row in enumerate(rows, 1):
        if missed := NEAR_MISS.search(EQUATION.sub("", row)):
            problem = f"{quoted(missed[0])} cannot be read: write it as R(A) = 1 or T(A, go, B) = 0.5, or remove it"
            raise mistake(f"{file}, line {line}", problem)
        found += [(line, term, one) for one in EQUATION.finditer(row) for term in TERM.finditer(one["terms"])]
    for line, term, equation in sorted(found, key=lambda item: _is_reward(item[1])):
        with at(f"{file}, line {line}"):
            _add(equations, term, equation)
    with at(file):
        leaving = np.array(equations.state_rewards())
        check_spelling(list(equations.states), unpaid := equations.table())
        table = with_state_rewards(unpaid, leaving, np.zeros(len(leaving)))
        world = graph_world(name, list(equations.states), table, start=None)
    return replace(world, readings=("R(s) is paid as s is left", *world.readings)) if leaving.any() else world


def _add(equations: Equations, term: re.Match[str], equation: re.Match[str]) -> None:
    written, key = equation["amount"].replace(" ", "").removesuffix("."), _key(term["inside"])
    amount = as_number(written) if _is_reward(term) else as_probability(written)
    if amount is None:
        raise BadInput(f"{quoted(equation[0])} needs one number, such as 0.5 or 1/2; a probability is from 0 to 1")
    has_two_outcomes = "|" in term["inside"] and len(split_outside_brackets(term["inside"].partition("|")[0])) == 2
    if _is_reward(term):
        equations.add_reward(key, amount)
    elif has_two_outcomes and (reward := as_number(key[-1])) is not None:  # the book's p(s′, r | s, a)
        equations.add_probability(key[:-1], amount, reward)
    else:
        equations.add_probability(key, amount)


def _key(inside: str) -> Key:
    """`B | A, go` and `A][go][B` are (A, go, B)."""
    outcome, bar, given = inside.replace("][", ",").partition("|")
    return tuple(_names([given, outcome] if bar else [outcome]))


def _names(parts: list[str]) -> Iterable[str]:
    for part in parts:
        for name in split_outside_brackets(part):
            yield unquoted(name.rpartition("=")[2]).replace(", ", ",")
