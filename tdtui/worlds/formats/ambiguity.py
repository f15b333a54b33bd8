"""Choose how to read written episodes.

Every usual form is tried. The reading with the fewest oddities is taken, and a tie is refused.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from tdtui.errors import BadInput
from tdtui.worlds.columns import Form, column_named, form_text
from tdtui.worlds.formats.forms import Reading, in_words, is_a_step_a_line, number_in, read_as, rows_of
from tdtui.worlds.formats.lines import COMMA_RULE, Misread, Place
from tdtui.worlds.formats.model_sheets import ModelRows
from tdtui.worlds.formats.phrases import Labelled, Paragraph, Phrase, flattened, read_paragraphs
from tdtui.worlds.options import read_form
from tdtui.worlds.reading import quoted
from tdtui.worlds.recordings import Stop

STRAIGHT = STATES, WITH_ACTIONS = read_form("s,r"), read_form("s,a,r")
REWARD_FIRST = read_form("s,r,a")  # where an arrow has its reward above it and its action below
TRANSITION_FORMS = (
    "s,a,r,s2 s,a,s2,r s,r,s2 s,s2,r s,a,r,s2,a2 s,a,r,s2,done s,a,s2,r,done s,a,r,s2,terminated,truncated"
)
TRANSITIONS = tuple(map(read_form, TRANSITION_FORMS.split()))

type Pieces = Sequence[tuple[str, int]]  # texts, each with the number of its first line


class WrittenText:
    """With `an_episode_a_line`, as on the command line and in TOML, a line never continues the one above."""

    def __init__(self, pieces: Pieces, form: Form | None, an_episode_a_line: bool) -> None:
        self.pieces, self.an_episode_a_line = pieces, an_episode_a_line
        self.header: Form | None = None
        self.wide = self._paragraphs(narrow=False)
        self.form = form or self.header

    def _paragraphs(self, narrow: bool) -> list[Paragraph]:
        """A line that only names columns, as (s, a, s', r) does, gives the form and is left out."""
        paragraphs = [one for text, line in self.pieces for one in read_paragraphs(text, line, narrow)]
        for paragraph in paragraphs:
            words = paragraph.lines[0][0].words
            if len(paragraph.lines[0]) == 1 and len(words) < 9 and (header := _header(words)):
                self.header = header
                del paragraph.lines[0]
        if not (paragraphs := [paragraph for paragraph in paragraphs if paragraph.lines]):
            raise Misread(Place(self.pieces[0][1], 0), "there are no steps: record at least one state and its reward")
        return paragraphs

    def _splittings(self) -> Iterator[list[Paragraph]]:
        """Ways to split the text into phrases, from the one that trusts its punctuation most."""
        for narrow in (False, True):
            yield (paragraphs := self._paragraphs(narrow) if narrow else self.wide)
            if any(phrase.bracketed for phrase in _phrases(paragraphs)):
                yield flattened(paragraphs)

    def model(self, form: Form) -> ModelRows:
        rows = ModelRows()
        is_wide = len(next(_phrases(self.wide)).words) >= len(form)
        for phrase in _phrases(self.wide if is_wide else self._paragraphs(narrow=True)):
            for row in rows_of(form, phrase):
                try:
                    rows.add(row, phrase.place.line)
                except BadInput as error:
                    raise Misread(phrase.place, str(error)) from None
        return rows

    def reading(self) -> tuple[Reading, list[str]]:
        """The one good reading, and a note on each guess that it rests on."""
        mistakes: list[Misread] = []
        fits: list[Reading] = []
        for paragraphs in self._splittings():
            found = self._fitting(paragraphs, mistakes)
            if found and (not fits or len(found[0].oddities) < len(fits[0].oddities)):
                fits, chosen = found, paragraphs
            if fits and not _may_split_further(fits[0], chosen):
                break
        wrapped = [one for one in self.wide if one.joined_at_comma and not one.is_episode]
        if not fits:
            furthest = max(mistakes, key=lambda error: (error.place, error.progress))
            raise Misread(furthest.place, f"{furthest}; {COMMA_RULE}") if wrapped else furthest
        if not self.form:
            self._refuse_if_ambiguous(fits, chosen)
        best = fits[0]
        notes = [COMMA_RULE] if wrapped and "next_state" not in best.form else []
        if len(fits) > 1 and all(map(_is_numbered, best.states | best.actions)):
            notes.append(f"the numbers are read as {in_words(best.form)} (--form gives another order)")
        return best, notes

    def _fitting(self, paragraphs: list[Paragraph], mistakes: list[Misread]) -> list[Reading]:
        """The readings that fit, least odd first."""
        is_plain = self.an_episode_a_line and not any(map(_is_marked, _phrases(paragraphs)))
        # A step a line is one episode if the form says so, or if blank lines show where episodes end.
        width = len(self.form or next(_phrases(paragraphs)).words)
        may_join = not self.an_episode_a_line and (bool(self.form) or len(paragraphs) > 1)
        joins_steps = may_join and all(is_a_step_a_line(paragraph, width) for paragraph in paragraphs)
        fits: list[Reading] = []
        forms = (*STRAIGHT, *TRANSITIONS, *([REWARD_FIRST] if next(_phrases(paragraphs)).has_arrows else []))
        for form in [self.form] if self.form else forms:
            if fits and is_plain and form in TRANSITIONS:
                break
            try:
                fits.append(read_as(form, paragraphs, joins_steps))
            except Misread as error:
                # The rarer forms would make misleading advice.
                if self.form or (form != REWARD_FIRST and (len(form) < 5 or error.progress > 3)):
                    mistakes.append(error.with_traceback(None))  # a traceback would keep the whole text in memory
        for reading in fits:
            reading.oddities |= _oddities_of_layout(reading, fits, paragraphs, is_plain)
        return sorted(fits, key=lambda reading: len(reading.oddities))

    def _refuse_if_ambiguous(self, fits: list[Reading], paragraphs: list[Paragraph]) -> None:
        best, first = fits[0], next(_phrases(paragraphs))
        is_bare = not any(map(_is_marked, _phrases(paragraphs)))
        for other in fits[1:]:
            ties = len(other.oddities) == len(best.oddities)
            # Bare numbers are never taken for actions while they could be states and rewards.
            is_doubtful = ties or (is_bare and best.form == WITH_ACTIONS and other.form == STATES)
            if is_doubtful and best.episodes != other.episodes:
                ways = _both(*sorted((best, other), key=lambda reading: len(reading.form)))
                raise Misread(first.place, f"this can be read in two ways: as {ways}")
        if is_bare and "," in self.pieces[0][0] and _could_have_decimal_commas(best):
            ways = f"as a reward of {first.words[1]}.{first.words[2]} (decimals take a point), or as {_example(best)}"
            raise Misread(first.place, f"this can be read in two ways: {ways}")
        only, lines = paragraphs[0], len(paragraphs[0].lines)
        is_unmarked = not self.an_episode_a_line and len(paragraphs) == 1 and not only.is_episode
        if best.form in STRAIGHT and is_unmarked and lines > 1 and is_a_step_a_line(only, len(best.form)):
            ways = f"as one episode (--form {form_text(best.form)}), or as {lines:,} (end each line with ;)"
            raise Misread(first.place, f"with a step on each line, this can be read in two ways: {ways}")


def _may_split_further(reading: Reading, paragraphs: list[Paragraph]) -> bool:
    """Whether an odd reading has a name that may have swallowed other words. Between bare commas, states are whole."""
    names = reading.actions | reading.states if any(map(_is_marked, _phrases(paragraphs))) else reading.actions
    return bool(reading.oddities) and any(" " in name or "(" in name[1:] for name in names)


def _could_have_decimal_commas(reading: Reading) -> bool:
    """In `A,1,5` the 1 may be an action, or half of the reward 1.5."""
    if reading.form[:3] != WITH_ACTIONS or not reading.has_numbered_actions or any(map(_is_numbered, reading.states)):
        return False
    return all(step.reward >= 0 and step.reward.is_integer() for step in reading.steps())


def _phrases(paragraphs: list[Paragraph]) -> Iterator[Phrase]:
    return (phrase for paragraph in paragraphs for line in paragraph.lines for phrase in line)


def _is_marked(phrase: Phrase) -> bool:
    return phrase.bracketed or phrase.has_arrows or isinstance(phrase.words[-1], Labelled)


def _is_numbered(name: str) -> bool:
    return number_in(name) is not None or name.startswith("(")


def _header(words: list[str]) -> Form | None:
    if len(words) < 2 or not all(map(column_named, words)):
        return None
    try:
        return read_form(",".join(word.replace(" ", "_") for word in words))
    except BadInput:
        return None


def _oddities_of_layout(reading: Reading, fits: list[Reading], paragraphs: list[Paragraph], is_plain: bool) -> set[str]:
    """What is odd about a reading, given how the text is laid out and how else it can be read."""
    form, episodes, oddities = reading.form, reading.episodes, set()
    is_finished = all(episode.stop == Stop.TERMINATED for episode in episodes)
    one_step_each = all(len(episode.rewards) == 1 for episode in episodes)
    if form in STRAIGHT and not is_plain and one_step_each and all(one.stop == Stop.UNSAID for one in episodes):
        oddities.add("every episode is a single transition")
    if form in TRANSITIONS and any(len(phrase.words) > len(form) for phrase in _phrases(paragraphs)):
        oddities.add("nothing parts one transition from the next")
    if form == WITH_ACTIONS and fits[0].form == STATES and not any(one.bracketed for one in _phrases(paragraphs)):
        if one_step_each and is_plain:
            oddities.add("too short to suggest numbered actions")
        if not is_finished and all(episode.stop == Stop.TERMINATED for episode in fits[0].episodes):
            oddities.add("unfinished, where states and rewards would be finished")
    if form == REWARD_FIRST and any(other.form == STATES for other in fits):
        oddities.add("states and rewards fit as well")
    if form == read_form("s,s2,r"):
        moves_on = {step.next_state for step in reading.steps()} & {step.state for step in reading.steps()}
        if not moves_on and not any(phrase.has_arrows for phrase in _phrases(paragraphs)):
            oddities.add("no next state is ever left")
    return oddities


def _both(one: Reading, other: Reading) -> str:
    """Two readings, each shown by the first step at which they differ."""
    steps = enumerate(zip(one.steps(), other.steps(), strict=False))
    index = next((index for index, (ours, theirs) in steps if ours != theirs), 0)
    return f"{_example(one, index)} or as {_example(other, index)}"


def _example(reading: Reading, index: int = 0) -> str:
    step = next(islice(reading.steps(), index, None))
    taking = f" by {quoted(step.action)}" if step.action is not None else ""
    to = f" to {quoted(step.next_state)}" if step.next_state is not None else ""
    last = f", {in_words(reading.form[4:])} last" if reading.form[4:] else ""
    return f"from {quoted(step.state)}{taking}{to} for {step.reward:g}{last} (--form {form_text(reading.form)})"
