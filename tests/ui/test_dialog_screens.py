"""A dialog's screen is reused, and a burst may need none. Neither may show."""

import pytest

from tdtui.ui.state import Mode
from tests.screens import driven, frame_of, paste, press, send, state_with, text_of, wait


class Unsaved(Mode):
    quit_question = "Something would be lost."


def cells(state):
    frame = frame_of(state)
    return frame.chars, frame.inks


@pytest.mark.parametrize("size", [(80, 24), (60, 18)], ids=str)
@pytest.mark.parametrize(
    ("earlier", "key"),  # each leaves its screen typed in, scrolled, complaining or on another page
    [
        (": pagedown pagedown 'e pagedown", "j"),
        ("j '9x enter", "m"),
        ("p down down down", "p"),
        (f"p '{'x' * 120} enter", "k"),
        ("? right right pagedown", "?"),
        ("? end", "?"),
    ],
    ids=lambda keys: keys[:20],
)
def test_a_dialog_keeps_nothing_of_the_one_before(earlier, key, size):
    used = state_with("4x3 --algo lambda-return", f"{earlier} escape")
    used.display.size = size
    press(used, key)
    assert cells(used) == cells(state_with("4x3 --algo lambda-return", key, size))


def test_a_paste_is_not_carried_into_the_next_dialog():
    state, label = state_with(keys="k"), "[paste 1: 5,000 characters]"
    paste(state, "x" * 5000)
    assert label in text_of(state)
    press(state, "escape k")
    paste(state, label)
    press(state, "enter")
    assert list(state.timeline.history.bookmarks) == [label]


def test_a_question_always_opens_on_no():
    state = state_with()
    state.open(Unsaved())
    press(state, "q down escape q enter")
    assert not (state.signals.finished or state.dialog)


@pytest.mark.parametrize(
    "burst",
    ["j3⏎", "js 12 ⏎b", "ssj⏎", "m⏎", "msarsa⏎s", "mnothing⏎", "palpha=9⏎", "uthe rew⏎-100⏎", "kone⏎sjone⏎", ":help⏎"],
)
def test_a_burst_does_what_its_keys_do_one_at_a_time(burst):
    keys = [{"⏎": "enter", " ": "space"}.get(char, char) for char in burst]
    state = state_with("--algo double-q")
    send(state, *keys)
    wait(state)
    assert cells(state) == cells(state_with("--algo double-q", " ".join(keys)))


def test_a_burst_that_answers_its_dialog_mounts_no_screen():
    state = state_with()
    send(state, "j", "s", "7", "enter")
    assert state.timeline.tick == 7
    assert not driven(state).app.is_screen_installed("MenuScreen")
    send(state, "j")
    assert driven(state).app.is_screen_installed("MenuScreen")
