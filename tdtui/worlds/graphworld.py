"""Turn each state's actions and their outcomes into an outcome table."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.limits import MAX_ACTIONS, MAX_PAIRS
from tdtui.worlds.names import misspelling_of
from tdtui.worlds.reading import quoted
from tdtui.worlds.world import EXIT, NO_ACTION, Floats, Outcome, Outcomes, World

type Choices = Mapping[str, Sequence[Outcome]]  # one state's actions, by name
MOST_COMPARED = 100  # names, since each is compared with every other


def normalized(chances: Iterable[float], what: str) -> Floats:
    """Check that probabilities sum to 1, and take out their rounding error."""
    given: Floats = np.array(list(chances), dtype=float)
    total = float(given.sum())
    if not abs(total - 1) <= 1e-6 or (given < 0).any():
        raise BadInput(f'the probabilities of {what} sum to {total:.7g}: make them sum to 1 (a third is "1/3")')
    return given / total


def check_sum(state: str, action: str, outcomes: Sequence[Outcome]) -> None:
    move = f"{quoted(action)} from" if action else "leaving"
    normalized((outcome.probability for outcome in outcomes), f"{move} {quoted(state)}")


def check_spelling(states: Sequence[str], table: Sequence[Choices]) -> None:
    """A name that is mistyped as a next state makes a terminal state, and leaves the real one with no way in."""
    entered = {outcome.next_state for choices in table for outcomes in choices.values() for outcome in outcomes}
    never_entered = [name for state, name in enumerate(states) if state and table[state] and state not in entered]
    never_left = [name for state, name in enumerate(states) if not table[state]]
    for name in never_left[:MOST_COMPARED]:
        if meant := misspelling_of(name, never_entered[:MOST_COMPARED]):
            problem = f"nothing leaves {quoted(name)} and nothing enters {quoted(meant)}, so they look like one state"
            raise BadInput(f"{problem}: spell them alike, or rename one")


def graph_world(name: str, states: Sequence[str], table: Sequence[Choices], start: Floats | None) -> World:
    """`table[s]` holds the choices of state `s`. Arriving where there are none ends the episode.

    Without `start`, an episode starts in any state that can be left.
    """
    table = [{} if _absorbs(state, choices) else choices for state, choices in enumerate(table)]
    readings = []
    if start is None:
        can_leave = np.array([bool(choices) for choices in table])
        if not can_leave.any():
            raise BadInput("every state is terminal: add a transition that leaves a state, or that pays a reward")
        start = can_leave / can_leave.sum()
        readings.append("no start is given, so an episode starts in any state")
    for state, choices in enumerate(table):
        if len(choices) > MAX_ACTIONS:
            raise BadInput(f"state {quoted(states[state])} has more actions than the limit of {MAX_ACTIONS}")
        if start[state] and not choices:
            raise BadInput(f"the start {quoted(states[state])} is terminal: start in a state that can be left")
    pairs = [pair for choices in table for pair in choices.items()]
    if len(pairs) > MAX_PAIRS:
        raise BadInput(f"there are more state-action pairs than the limit of {MAX_PAIRS:,}")
    actions = {action: number for number, action in enumerate(dict.fromkeys(action for action, _ in pairs))}
    merged = [_merged(outcomes) for _, outcomes in pairs]
    outcomes = Outcomes.of([outcome for outcomes in merged for outcome in outcomes])
    first_pair = np.cumsum([0, *map(len, table)])
    outcomes.ends[np.diff(first_pair)[outcomes.next_state] == 0] = True
    has_choice = any(len(choices) > 1 for choices in table)
    return World(
        name=name,
        about=f"{len(states):,} states and {len(pairs):,} state-action pairs",
        states=tuple(states),
        actions=tuple(actions),
        first_pair=first_pair,
        pair_action=np.array([actions[action] for action, _ in pairs]),
        first_outcome=np.cumsum([0, *map(len, merged)]),
        outcomes=outcomes,
        start=start,
        defaults={"algo": "qlearning" if has_choice else "td", "alpha": "0.1", "gamma": "0.99"},
        readings=tuple(readings),
    )


def choices_of(world: World) -> list[dict[str, list[Outcome]]]:
    """The table that `graph_world` would make this world from."""
    columns = (getattr(world.outcomes, name).tolist() for name in Outcome._fields)
    outcomes = [Outcome(*row) for row in zip(*columns, strict=True)]
    first = world.first_outcome.tolist()
    return [
        {world.action_name(pair): outcomes[first[pair] : first[pair + 1]] for pair in world.pairs(state)}
        for state in range(len(world.states))
    ]


def with_state_rewards(table: Sequence[Choices], leaving: Floats, entering: Floats) -> list[Choices]:
    """Add rewards that belong to states. A terminal state that pays for leaving gets one action, to leave by."""
    has_actions = any(NO_ACTION not in choices for choices in table if choices)
    paid: list[Choices] = []
    for state, choices in enumerate(table):
        if not choices and leaving[state]:
            paid.append({EXIT if has_actions else NO_ACTION: [Outcome(1.0, state, leaving[state], ends=True)]})
        elif _absorbs(state, choices) and not leaving[state]:
            paid.append({})
        else:
            paid.append({action: _paid(outcomes, leaving[state], entering) for action, outcomes in choices.items()})
    return paid


def _paid(outcomes: Sequence[Outcome], leaving: float, entering: Floats) -> list[Outcome]:
    return [one._replace(reward=one.reward + leaving + entering[one.next_state]) for one in outcomes]


def _absorbs(state: int, choices: Choices) -> bool:
    """Many books write a terminal state as one that only returns to itself and pays nothing."""
    possible = (outcome for outcomes in choices.values() for outcome in outcomes if outcome.probability)
    return all((outcome.next_state, outcome.reward, outcome.noise) == (state, 0, 0) for outcome in possible)


def _merged(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Add up outcomes that differ only in probability, and drop those that cannot happen."""
    chances: dict[tuple[int, float, bool, float, int], float] = {}
    for outcome in outcomes:
        chances[outcome[1:]] = chances.get(outcome[1:], 0.0) + outcome.probability
    total = sum(chances.values())
    return [Outcome(chance / total, *rest) for rest, chance in chances.items() if chance]
