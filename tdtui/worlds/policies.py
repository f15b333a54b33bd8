"""A policy as text: `A=right,B=left`, one action for every state, or arrows drawn over a map."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from tdtui.errors import BadInput, unknown
from tdtui.worlds.graphworld import normalized
from tdtui.worlds.grid import Grid, cell_name
from tdtui.worlds.names import Lookup, likeness, unquoted, written
from tdtui.worlds.reading import as_probability, quoted, split_outside_brackets
from tdtui.worlds.world import Floats, World

STANDARD_POLICIES = ("random", "optimal")
EVERY_STATE = "*"
ARROWS = {
    "up": "^↑⬆▲", "right": ">→➡▶►", "down": "vV↓⬇▼", "left": "<←⬅◀◄",
    "up-right": "↗", "down-right": "↘", "down-left": "↙", "up-left": "↖",
}  # fmt: skip
MOVE_OF_ARROW = {arrow: move for move, arrows in ARROWS.items() for arrow in arrows}
MOVE_OF_WORD = {
    word: move
    for move, compass in (("up", "north"), ("right", "east"), ("down", "south"), ("left", "west"))
    for word in (move, move[0], compass, compass[0])
}
FUNCTION = re.compile(r"(?:π|pi|b|μ|mu) ?\((?P<inside>.+)\)", re.IGNORECASE)

# For each state that is named: its actions, each with its chance. None shares what the others leave.
type Rules = dict[str, dict[str, float | None]]


def policy_label(text: str) -> str:
    """A word for a policy in a title, as in "the ... policy"."""
    return text if re.fullmatch(r"[\w -]{1,30}", text) else "given"


@lru_cache(maxsize=8)
def read_policy(world: World, text: str) -> tuple[Floats, tuple[int, ...]]:
    """The chance of each pair, and the states with a choice that the text leaves out. Those act at random."""
    if text in world.policies:
        return world.policies[text], ()
    if "=" in text:
        return policy_from_rules(world, _listed(world, text))
    if _action_named(world, Lookup(world.actions), unquoted(text)) is not None:
        return policy_from_rules(world, {EVERY_STATE: {unquoted(text): 1.0}})
    if world.grid and (re.search(r"[/\n;]", text) or set(text) & set(MOVE_OF_ARROW) - set("vV")):
        return policy_from_rules(world, dict(_drawn(world, world.grid, text)))
    raise BadInput(unknown("policy", text, (*STANDARD_POLICIES, *world.policies)) + " (or write one: A=left,B=right)")


def complete_policy(world: World, text: str) -> Floats:
    """The chance of each pair, from a policy that must say what to do wherever there is a choice."""
    policy, left_out = read_policy(world, text)
    if left_out:
        state, action = world.states[left_out[0]], world.action_name(world.pairs(left_out[0])[0])
        fix = f"add one, such as {written(state)}={action}, or *={action} for all the rest"
        raise BadInput(f"the policy has no action for {quoted(state)}: {fix}")
    return policy


def policy_from_rules(world: World, rules: Rules) -> tuple[Floats, tuple[int, ...]]:
    states, actions = Lookup(world.states), Lookup(world.actions)
    counts = np.diff(world.first_pair)
    policy = 1 / counts[world.pair_state]
    undecided = world.reachable & (counts > 1)
    if EVERY_STATE in rules:
        general = _chances(world, actions, rules[EVERY_STATE], "every state")
        for other in np.flatnonzero(undecided).tolist():
            own = [general.get(action, 0.0) for action in world.pair_action[world.pairs(other)].tolist()]
            if abs(sum(own) - 1) < 1e-9:  # otherwise this state lacks one of the actions
                policy[world.pairs(other)], undecided[other] = own, False
    for name, rule in rules.items():
        if name == EVERY_STATE:
            continue
        if (state := states.find(name)) is None:
            raise BadInput(unknown("state", name, world.states))
        if not counts[state]:
            raise BadInput(f"{quoted(name)} is terminal, so the policy takes no action there")
        chances, own_actions = _chances(world, actions, rule, quoted(name)), world.pair_action[world.pairs(state)]
        if lacking := [action for action, chance in chances.items() if chance and action not in own_actions]:
            offered = [world.actions[action] for action in own_actions]
            raise BadInput(f"in {quoted(name)}, {unknown('action', world.actions[lacking[0]], offered)}")
        policy[world.pairs(state)] = [chances.get(action, 0.0) for action in own_actions.tolist()]
        undecided[state] = False
    return policy, tuple(np.flatnonzero(undecided).tolist())


def policy_text(world: World, policy: Floats) -> str:
    """The text that `read_policy` reads back."""
    rules: Rules = {}
    for pair in np.flatnonzero((policy > 0) & world.reachable[world.pair_state]).tolist():
        rules.setdefault(world.states[world.pair_state[pair]], {})[world.action_name(pair)] = float(policy[pair])
    return rules_text(rules)


def rules_from_mapping(policy: Mapping[Any, Any]) -> Rules:
    """Each state has an action, a list of equally likely ones, or a mapping from actions to probabilities."""

    def rule(actions: Any) -> dict[str, float | None]:
        if isinstance(actions, Mapping):
            return {str(action): float(chance) for action, chance in actions.items()}
        return dict.fromkeys(map(str, actions if isinstance(actions, list | tuple) else [actions]))

    return {str(state): rule(actions) for state, actions in policy.items()}


def rules_text(rules: Rules) -> str:
    def option(action: str, chance: float | None) -> str:
        return written(action) if chance in (None, 1) else f"{written(action)}:{chance!r}"

    return ",".join(
        f"{state if state == EVERY_STATE else written(state)}={'|'.join(option(*one) for one in rule.items())}"
        for state, rule in rules.items()
    )


def _action_named(world: World, actions: Lookup, name: str) -> int | None:
    found = actions.find(name)
    if found is None and (move := MOVE_OF_ARROW.get(name) or MOVE_OF_WORD.get(likeness(name))):
        return actions.find(move)
    return found


def _chances(world: World, actions: Lookup, rule: dict[str, float | None], where: str) -> dict[int, float]:
    """The chance of each action that the rule names, by its number."""
    rest = 1 - sum(chance or 0 for chance in rule.values())
    sharing = sum(chance is None for chance in rule.values())
    chances: dict[int, float] = {}
    for name, chance in rule.items():
        if (action := _action_named(world, actions, name)) is None:
            raise BadInput(unknown("action", name, world.actions))
        chances[action] = chances.get(action, 0.0) + (max(0, rest) / sharing if chance is None else chance)
    return dict(zip(chances, normalized(chances.values(), f"the actions in {where}").tolist(), strict=True))


def _probability(text: str) -> float:
    if (chance := as_probability(text)) is None:
        raise BadInput(f"{quoted(text)} is not a probability: write one from 0 to 1, such as 0.25 or 1/4")
    return chance


def _listed(world: World, text: str) -> Rules:
    """Read `A=left`, `A=left:0.3|right`, `π(A)=left`, `π(left|A)=0.3`, or `left=0.3` for every state."""
    rules: Rules = {}
    states, actions = Lookup(world.states), Lookup(world.actions)
    for item in split_outside_brackets(text, ",;\n"):
        sides = split_outside_brackets(item, "=")
        if len(sides) != 2:
            raise BadInput(f"a policy is a list such as A=left,B=right, and {quoted(item)} is not an item of one")
        key, value = sides
        found = FUNCTION.fullmatch(key)
        inside = split_outside_brackets(found["inside"], "|") if found else []
        *given_action, name = map(unquoted, inside or [key])
        if found and states.find(f"({name})") is not None:  # π(1,2) is π((1,2))
            name = f"({name})"
        if given_action:
            rules.setdefault(name, {})[given_action[0]] = _probability(value)
        elif name != EVERY_STATE and states.find(name) is None and _action_named(world, actions, name) is not None:
            rules.setdefault(EVERY_STATE, {})[name] = _probability(value)
        elif name in rules:
            raise BadInput(f"the policy names {quoted(name)} twice: to mix actions, write {written(name)}=left|right")
        else:
            options = [split_outside_brackets(option, ":") or [""] for option in split_outside_brackets(value, "|")]
            rules[name] = {unquoted(one[0]): _probability(one[1]) if one[1:] else None for one in options}
    return rules


def _drawn(world: World, grid: Grid, text: str) -> Iterator[tuple[str, dict[str, float | None]]]:
    """Read a row of arrows for each row of the map. Anything may stand on a cell that has no choice."""
    rows = [row for row in re.split(r"[/\n;]", text.replace("\ufe0f", "")) if row.strip(" \t|+-")]
    if len(rows) != grid.height:
        raise BadInput(f"the map has {grid.height} rows, but the policy draws {len(rows)}: put / between rows")
    # Among arrows, S marks the start. Among letters, it means south.
    uses_arrows = bool(set(text) & set(MOVE_OF_ARROW))
    for row, drawn in enumerate(rows):
        words = re.findall(r"""[^\s,|\[\]'"]+""", drawn)
        cells = next((cells for cells in (words, "".join(words), drawn) if len(cells) == grid.width), None)
        if cells is None:
            raise BadInput(f"row {row + 1} of the policy needs {grid.width} cells, one for each column of the map")
        for column, cell in enumerate(cells):
            state = world.index.get(cell_name(row, column))
            if state is None or len(world.pairs(state)) < 2 or not world.reachable[state]:
                continue
            if grid.tile(row, column).kind == "teleport":  # every move does the same there
                yield world.states[state], {"up": None}
            elif uses_arrows and (moves := [MOVE_OF_ARROW[arrow] for arrow in cell if arrow in MOVE_OF_ARROW]):
                yield world.states[state], dict.fromkeys(moves)
            elif not uses_arrows and cell.lower() in MOVE_OF_WORD:
                yield world.states[state], {MOVE_OF_WORD[cell.lower()]: None}
