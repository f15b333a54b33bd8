"""What a program may do with the last step of an episode. Each is tried at every ending, until it fails."""

from collections.abc import Callable
from typing import NamedTuple

from tdtui.checker.evidence import LIMITS, Ending
from tdtui.checker.variants.base import Variant


class Move(NamedTuple):
    s: int
    a: int
    r: float
    s2: int
    next_action: int


type Reading = Callable[[Variant, Move], None]


def goes_on(agent: Variant, move: Move) -> None:
    agent.observe(*move, False)


def stops(agent: Variant, move: Move) -> None:
    agent.observe(*move, True)


def bootstraps(agent: Variant, move: Move) -> None:
    agent.observe(*move, False, True)


def skips(agent: Variant, move: Move) -> None:
    if agent.averages_returns and not agent.done:  # the rest of the episode is still learned from
        agent.done = True
        agent.update(*move[:4], True)
    agent.done = True
    if agent.has_traces:
        agent.traces.count = 0


def abandons(agent: Variant, move: Move) -> None:
    """The updates that are still waiting are never made."""
    goes_on(agent, move)
    agent.done = True


def abandons_if_short(agent: Variant, move: Move) -> None:
    time = 0 if agent.done else agent.episode.T
    (abandons if time + 1 < agent.n else stops)(agent, move)


def updates_twice(agent: Variant, move: Move) -> None:
    stops(agent, move)
    agent.update(*move[:4], True)


def assigns(agent: Variant, move: Move) -> None:
    stops(agent, move)
    agent.store(move.s, move.a, move.r)


def readings_of(ending: Ending, agent: Variant) -> list[Reading]:
    """The right one comes first."""
    if ending is Ending.IGNORED:
        return [stops, goes_on]
    is_limit = ending in LIMITS
    if agent.averages_returns:
        return [stops, skips, abandons, bootstraps] if is_limit else [stops, skips]
    found: list[Reading] = [bootstraps, stops, skips] if is_limit else [stops, bootstraps, skips]
    if agent.waits_n_steps:
        return [*found, abandons, abandons_if_short]
    return found if agent.has_traces else [*found, updates_twice, assigns]


class Remark(NamedTuple):
    id: str  # of the mistake; none for a note
    says: str


NOT_AN_ENDING = (
    "It takes a time limit for an ending, and leaves out the next state's value. Only `terminated` does that."
)
REMARKS: dict[tuple[Ending, Reading], Remark] = {
    (Ending.TERMINATED, bootstraps): Remark(
        "terminal-bootstrap", "The episode has terminated, yet it adds a value for what follows. The target is just R."
    ),
    (Ending.TERMINATED, skips): Remark(
        "last-step-skipped",
        "It leaves the loop before learning from the last step. It needs to update, and then leave.",
    ),
    (Ending.TERMINATED, abandons): Remark(
        "last-step-skipped", "It leaves the episode while n − 1 steps still wait. It needs to update those too."
    ),
    (Ending.TERMINATED, abandons_if_short): Remark(
        "last-step-skipped",
        "It learns nothing from an episode of fewer than n steps. It needs to update those steps too.",
    ),
    (Ending.TERMINATED, updates_twice): Remark(
        "double-update", "It makes two updates for an episode's last step. It needs only one."
    ),
    (Ending.TERMINATED, assigns): Remark(
        "overwrites", "At an ending it stores the reward in place of the old value. It needs a step of α towards it."
    ),
    (Ending.TRUNCATED, stops): Remark("truncation-as-terminal", NOT_AN_ENDING),
    (Ending.CUT, stops): Remark("truncation-as-terminal", NOT_AN_ENDING),
    (Ending.TRUNCATED, skips): Remark("", "It does not learn from the step on which time runs out."),
    (Ending.MERGED, stops): Remark(
        "", "It takes a time limit for an ending, since one `done` stands for both. Gymnasium tells them apart."
    ),
    (Ending.INVENTED, bootstraps): Remark(
        "", "It adds the next state's value even after an ending. That is right only while terminal values stay 0."
    ),
}
