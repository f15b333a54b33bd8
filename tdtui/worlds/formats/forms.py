"""Fit written words to a form such as s,a,r,s2, and count what is odd about the result.

A form with a next state makes each phrase a transition. A form without one runs straight through an episode.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from tdtui.worlds.columns import ENDING_COLUMNS, Column, Form
from tdtui.worlds.formats.lines import Misread, Place
from tdtui.worlds.formats.phrases import Labelled, Paragraph, Phrase
from tdtui.worlds.formats.sheets import FLAGS
from tdtui.worlds.names import likeness
from tdtui.worlds.reading import as_number, quoted
from tdtui.worlds.recordings import TERMINAL_NAMES, Stop, stop_of

BLANKS = ("None", "-", "")  # in a transition, for a next state or action that there is not

number_in = lru_cache(maxsize=4096)(as_number)


class Step(NamedTuple):
    state: str | None
    action: str | None
    reward: float
    next_state: str | None


@dataclass(slots=True)
class Episode:
    """Kept as columns: a long file has too many steps to make an object of each."""

    places: list[Place] = field(compare=False)  # of each step
    states: list[str | None]  # one more than the steps; the last is None for an ending with no name
    actions: list[str]  # empty if the form has none
    rewards: list[float]
    stop: Stop
    next_action: str | None = None


@dataclass
class Reading:
    """What the text says, if it is in this form."""

    form: Form
    episodes: list[Episode] = field(default_factory=list)
    oddities: set[str] = field(default_factory=set)  # what a writer who meant this form would seldom do

    def steps(self) -> Iterator[Step]:
        for one in self.episodes:
            actions = one.actions or repeat(None)
            yield from map(Step, one.states, actions, one.rewards, one.states[1:], strict=False)

    @cached_property
    def states(self) -> set[str]:
        names = set(chain.from_iterable(episode.states for episode in self.episodes))
        return {name for name in names if name is not None and likeness(name) not in TERMINAL_NAMES}

    @cached_property
    def actions(self) -> set[str]:
        return set(chain.from_iterable(episode.actions for episode in self.episodes))

    @property
    def has_numbered_actions(self) -> bool:
        return any(number_in(action) is not None for action in self.actions)


def in_words(form: Form) -> str:
    return ", ".join(column.replace("_", " ") for column in form)


def read_as(form: Form, paragraphs: list[Paragraph], joins_steps: bool) -> Reading:
    """Raises Misread if the words do not fit. With `joins_steps`, lines of one step each make one episode."""
    reading = Reading(form)
    if "next_state" in form:
        _read_transitions(reading, paragraphs)
    else:
        for phrase in _episode_phrases(reading, paragraphs, joins_steps):
            reading.episodes.append(_read_straight(form, phrase))
    _judge_names(reading)
    return reading


def rows_of(form: Form, phrase: Phrase) -> Iterator[dict[Column, str]]:
    """The words of each transition in a phrase, by column. Brackets hold exactly one."""
    words, width = phrase.words, len(form)
    if len(words) != width and (phrase.bracketed or len(words) % width):
        problem = f"{quoted(','.join(words))} has {len(words)} words, not {width}: write each as {in_words(form)}"
        raise Misread(phrase.place, problem)
    _check_labels(form, phrase)
    for first in range(0, len(words), width):
        yield dict(zip(form, words[first : first + width], strict=True))


def _check_labels(form: Form, phrase: Phrase) -> None:
    if Labelled not in map(type, phrase.words):  # the usual case, kept quick for long files
        return
    for index, word in enumerate(phrase.words):
        column = form[index % len(form)]
        if isinstance(word, Labelled) and word.column.removeprefix("next_") != column.removeprefix("next_"):
            problem = f"{quoted(word)} is labelled as the {in_words((word.column,))}, but stands where the"
            raise Misread(phrase.place, f"{problem} {in_words((column,))} should: give the order with --form", index)


def _not_a_reward(form: Form, phrase: Phrase, word: str, index: int) -> Misread:
    fix = f"write every step as {in_words(form)}, with a point in decimals, or give another order with --form"
    return Misread(phrase.place, f"{quoted(word)} is where a reward should be: {fix}", index)


def _episode_phrases(reading: Reading, paragraphs: list[Paragraph], joins_steps: bool) -> Iterator[Phrase]:
    """All the words of each episode that is written straight through."""
    width = len(reading.form)
    for paragraph in paragraphs:
        whole = paragraph.is_episode or (joins_steps and is_a_step_a_line(paragraph, width))
        lines = [[phrase for line in paragraph.lines for phrase in line]] if whole else paragraph.lines
        for line in lines:
            *earlier, last = line
            if not earlier and not last.bracketed:
                yield last
            elif all(len(one.words) == width for one in earlier) and (len(last.words) <= width or not last.bracketed):
                yield Phrase([word for phrase in line for word in phrase.words], line[0].place)
            elif whole and not any(phrase.bracketed for phrase in line):  # a long episode, wrapped
                reading.oddities.add("lines that break inside a step")
                yield Phrase([word for phrase in line for word in phrase.words], line[0].place)
            elif all(phrase.bracketed for phrase in line) and not (whole and earlier):
                reading.oddities.add("a whole episode in brackets")
                yield from line
            else:
                odd = next(phrase for phrase in line if len(phrase.words) != width)
                raise Misread(
                    odd.place, f"{quoted(','.join(odd.words))} is not one step: write {in_words(reading.form)}"
                )


def is_a_step_a_line(paragraph: Paragraph, width: int) -> bool:
    """The last line may stop short, at the state that the episode came to."""
    lengths = [sum(len(phrase.words) for phrase in line) for line in paragraph.lines]
    return all(length == width for length in lengths[:-1]) and lengths[-1] <= width


def _read_straight(form: Form, phrase: Phrase) -> Episode:
    words, width = phrase.words, len(form)
    count, left_over = divmod(len(words), width)
    if not count:
        raise Misread(phrase.place, f"{quoted(','.join(words))} has no reward: write {in_words(form)}, ...")
    _check_labels(form, phrase)
    first = form.index("reward")
    rewards = [reward for reward in map(number_in, words[first : count * width : width]) if reward is not None]
    if len(rewards) < count:
        index = next(index for index in range(first, len(words), width) if number_in(words[index]) is None)
        raise _not_a_reward(form, phrase, words[index], index)
    if "reward" in form[:left_over] or (left_over and form[0] != "state"):
        raise Misread(phrase.place, f"the last step stops short: write every step as {in_words(form)}", len(words))
    last_is_number = left_over == 1 and number_in(words[-1]) is not None
    if last_is_number and all(number_in(state) is None for state in words[:-1:width]):
        problem = f"{quoted(words[-1])} is where a state should be: write {in_words(form)}, ..."
        raise Misread(phrase.place, f"{problem} (decimals take a point)", len(words))
    states: list[str | None] = [*words[form.index("state") :: width], None][: count + 1]
    actions = words[form.index("action") :: width] if "action" in form else []
    stop = Stop.UNSAID if left_over else Stop.TERMINATED
    return Episode([phrase.place] * count, states, actions[:count], rewards, stop, *actions[count:])


def _read_transitions(reading: Reading, paragraphs: list[Paragraph]) -> None:
    """A transition that starts where the one before it ended continues that episode."""
    form, episodes = reading.form, reading.episodes
    # If every paragraph is one transition, then what parts them does not part episodes.
    all_alone = all(_is_one_transition(paragraph, form) for paragraph in paragraphs)
    before: dict[Column, str] = {}  # the row before, unless nothing can follow on from it
    for paragraph in paragraphs:
        before = before if all_alone else {}
        for phrase in chain.from_iterable(paragraph.lines):
            for row in rows_of(form, phrase):
                same_episode = bool(before) and row.get("episode") == before.get("episode")
                if not (same_episode and _follows_on(before, row, phrase.place, must=paragraph.is_episode)):
                    episodes.append(Episode([], [row["state"]], [], [], Stop.UNSAID))
                _add_transition(episodes[-1], form, phrase, row, numbered=paragraph.is_episode or "episode" in form)
                is_over = episodes[-1].stop == Stop.TERMINATED or FLAGS.get(row.get("truncated", "").lower())
                before = {} if is_over else row
    if (steps := sum(len(episode.rewards) for episode in episodes)) >= 4:
        links = sum(one.next_state == other.state for one, other in pairwise(reading.steps()))
        if 2 * links < steps - 1:
            reading.oddities.add("most transitions do not follow on")


def _is_one_transition(paragraph: Paragraph, form: Form) -> bool:
    (first, *other_phrases), *other_lines = paragraph.lines
    return len(first.words) == len(form) and not (other_phrases or other_lines or paragraph.is_episode)


def _add_transition(episode: Episode, form: Form, phrase: Phrase, row: dict[Column, str], numbered: bool) -> None:
    episode.places.append(phrase.place)
    if (reward := number_in(row["reward"])) is None:
        raise _not_a_reward(form, phrase, row["reward"], form.index("reward"))
    episode.rewards.append(reward)
    if "action" in row:
        episode.actions.append(row["action"])
    episode.stop = _stop_of(form, phrase, row, numbered)
    if row["next_state"] in BLANKS and episode.stop != Stop.TRUNCATED:
        episode.states.append(None)
        episode.stop = Stop.TERMINATED
    else:
        episode.states.append(row["next_state"])
    episode.next_action = None if row.get("next_action") in BLANKS else row.get("next_action")


def _stop_of(form: Form, phrase: Phrase, row: dict[Column, str], numbered: bool) -> Stop:
    """How the episode stops, should this transition be its last."""
    flags: dict[Column, bool] = {}
    for column in ENDING_COLUMNS:
        if column in row:
            if (flag := FLAGS.get(row[column].lower())) is None or not row[column]:
                problem = f"{quoted(row[column])} is where {column} should be: write True or False"
                problem += ", or for a model give an order such as --form s,a,s2,p,r"
                raise Misread(phrase.place, problem, form.index(column))
            flags[column] = flag
    if not flags:
        return Stop.PROBABLY_TERMINATED if numbered else Stop.UNSAID
    return Stop.TERMINATED if stop_of(flags) == Stop.TERMINATED else Stop.TRUNCATED


def _follows_on(before: dict[Column, str], row: dict[Column, str], place: Place, must: bool) -> bool:
    if before["next_state"] != row["state"]:
        problem = (
            f"this step starts in {quoted(row['state'])}, but the one before ended in {quoted(before['next_state'])}"
        )
    elif before.get("next_action") not in (None, *BLANKS, row.get("action")):
        problem = (
            f"this step takes {quoted(row.get('action'))}, but the one before chose {quoted(before['next_action'])}"
        )
    else:
        return True
    if must:
        raise Misread(place, f"{problem}: correct one of them, or begin a new episode", progress=100)
    return False


def _judge_names(reading: Reading) -> None:
    numbered = {}
    for kind, names in (("states", reading.states), ("actions", reading.actions)):
        numbers = {name for name in names if number_in(name) is not None}
        numbered[kind] = bool(numbers)
        if numbers and numbers != names:
            reading.oddities.add(f"some {kind} are numbers and some are not")
        if not all(name.isdigit() for name in numbers):
            reading.oddities.add(f"{kind} have signs or fractions")
    if numbered["actions"] and not numbered["states"] and not any(name[:1] == "(" for name in reading.states):
        reading.oddities.add("states have names but actions have numbers")
    if any(re.match(r"[-+−]?[0-9.]+ ", action) for action in reading.actions):
        reading.oddities.add("an action begins with what may be a reward")
    if reading.form[-1] == "next_action" and {one.next_action for one in reading.episodes} & {"True", "False"}:
        reading.oddities.add("a next action is True or False")
