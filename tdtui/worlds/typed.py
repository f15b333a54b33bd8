"""Read episodes written as in the book: `A,0,B,0; B,1`, or with actions, `A,right,0,B,left,1`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from tdtui.errors import BadInput
from tdtui.worlds.document import Entry
from tdtui.worlds.names import tidy_name
from tdtui.worlds.reading import as_number, at, checked_reward, mistake, quoted
from tdtui.worlds.recordings import Recorder
from tdtui.worlds.world import NONE, Picture, World

KEYS = ("episodes", "picture")
PICTURES: tuple[Picture, ...] = ("list", "stages")


def read_typed(text: str) -> World:
    recorder = Recorder()
    for number, (_, words) in enumerate(_episodes(text), 1):
        with at(f"episode {number}"):
            _record(words, recorder, first=number == 1)
    with at("typed episodes"):
        return recorder.world("episodes")


def read_episodes(name: str, entries: Mapping[str, Entry]) -> World:
    recorder, written = Recorder(), entries["episodes"]
    for item in written.items() if isinstance(written.value, list) else [written]:
        for lines_down, words in _episodes(item.text()):
            try:
                _record(words, recorder, first=not recorder.states)
            except BadInput as error:
                raise mistake(f"{item.source.name}, line {item.line + lines_down}", error) from None
    with written.blamed():
        world = recorder.world(name)
    return replace(world, picture=entries["picture"].choice("picture", PICTURES)) if "picture" in entries else world


def _episodes(text: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each episode, and how many lines down it is."""
    for lines_down, line in enumerate(text.split("\n")):
        for episode in line.split(";"):
            if tidy := tidy_name(episode).strip(", "):
                yield lines_down, [word.strip() for word in tidy.split(",")]


def _record(words: list[str], recorder: Recorder, first: bool) -> None:
    # The first episode sets the form for all: what follows its first state is a reward or an action.
    has_actions = len(words) > 1 and as_number(words[1]) is None if first else bool(recorder.actions)
    stride, form = (3, "state, action, reward, ...") if has_actions else (2, "state, reward, state, reward, ...")
    steps, left_over = divmod(len(words), stride)
    if not steps:
        raise BadInput(f"{quoted(','.join(words))} has no reward: write {form}")
    rewards = []
    for word in words[stride - 1 :: stride]:
        reward = as_number(word)
        if reward is None:
            hint = "" if has_actions else " (decimals take a point, and actions need names that are not numbers)"
            raise BadInput(f"{quoted(word)} is where a reward should be: write every episode as {form}{hint}")
        rewards.append(checked_reward(reward))
    if left_over == 1 and as_number(words[-1]) is not None and all(as_number(s) is None for s in words[:-1:stride]):
        raise BadInput(f"{quoted(words[-1])} is where a state should be: write {form} (decimals take a point)")

    states = [recorder.states[word] for word in words[::stride]] + [NONE]
    actions = [recorder.actions[word] for word in words[1::stride]] if has_actions else [0] * steps
    for step, reward in enumerate(rewards):
        recorder.step(states[step], actions[step], reward, states[step + 1])
    recorder.stop(ended=not left_over, next_action=actions[-1] if left_over == 2 else NONE)
