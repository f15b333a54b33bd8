"""A question put to the class, and how its answers are marked and counted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tdtui.drawing.numbers import number
from tdtui.lessons.options import read_number

MOST_BARS = 6


@dataclass(frozen=True)
class Question:
    """Plain JSON values."""

    id: str
    wording: str
    options: list[str] = field(default_factory=list)  # with none, the answer is typed
    numeric: bool = False  # a typed answer must be a number
    lesson: str = ""  # the title of the lesson that asks it
    topic: str = ""  # what gives its answer away: a lesson's page, whatever the seed, or one step of one run
    given: str = ""  # the numbers that the answer is worked from
    closed: bool = False

    # The solution.
    accepted: list[str] = field(default_factory=list)  # the right answers; none for a matter of opinion
    bounds: list[float] = field(default_factory=list)  # the least and the greatest right number
    reasons: list[str] = field(default_factory=list)  # why each option is wrong
    mistakes: list[list[Any]] = field(default_factory=list)  # of a typed number: the bounds of each, and its reason
    explanation: str = ""

    def as_shown(self) -> Question:
        """Without its solution, until it is closed."""
        return self if self.closed else replace(self, accepted=[], bounds=[], reasons=[], mistakes=[], explanation="")

    def is_right(self, answer: str) -> bool | None:
        """None while it is open, or if it has no right answer."""
        if not (self.closed and self.accepted):
            return None
        if self.bounds:
            return self.bounds[0] <= read_number(answer) <= self.bounds[1]
        return answer in self.accepted

    def reason_against(self, answer: str) -> str:
        """How one comes to a wrong answer, if the lesson knows."""
        if self.numeric:
            return next((why for low, high, why in self.mistakes if low <= read_number(answer) <= high), "")
        return dict(zip(self.options, self.reasons, strict=False)).get(answer, "")


class Bar(NamedTuple):
    label: str
    votes: int
    right: bool


def bars_for(question: Question, answers: Iterable[str]) -> list[Bar]:
    """A bar for each option; or for the commonest typed answers, with the right ones together in one."""
    if question.options:
        votes = Counter(answers)
        return [Bar(option, votes[option], option in question.accepted) for option in question.options]
    right, wrong = 0, Counter[str]()
    for answer in answers:
        if question.is_right(answer):
            right += 1
        else:
            wrong[number(read_number(answer)) if question.numeric else answer.casefold()] += 1
    bars = [Bar(question.accepted[0], right, True)] if question.accepted else []
    bars += [Bar(answer, votes, False) for answer, votes in wrong.most_common()]
    if len(bars) > MOST_BARS:
        rest = bars[MOST_BARS - 1 :]
        bars[MOST_BARS - 1 :] = [Bar("others", sum(bar.votes for bar in rest), False)]
    return bars
