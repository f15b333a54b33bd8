"""The bytes in both directions: cutting input into keys, and turning one frame into the next."""

import random
from itertools import product

import pyte
import pytest

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Ink, Palette
from tdtui.ui.terminal.depth import depth_for
from tdtui.ui.terminal.link import Link
from tdtui.ui.terminal.painting import difference
from tdtui.ui.terminal.tokenizer import InputTokenizer

PIECES = ["s", "ε", "\x1b[A", "\x1bOP", "\x1b[<0;10;5M", "\x1b[1;7R", "\x1b[200~a\x1b[Ab\x1b[201~", "\x1b]11;x\x07"]


@pytest.mark.parametrize("seed", range(20))
def test_input_is_the_same_however_the_link_splits_it(seed):
    rng, tokenizer = random.Random(seed), InputTokenizer()
    pieces = rng.choices(PIECES, k=30)
    data, found = "".join(pieces).encode(), []
    while data:
        size = rng.randint(1, 6)
        found += tokenizer.feed(data[:size])
        data = data[size:]
    assert found == pieces


def test_escape_alone_before_a_key_and_split_from_its_sequence():
    tokenizer = InputTokenizer()
    assert tokenizer.feed(b"\x1bq\x1b") == ["\x1bq"]  # Alt+q
    assert tokenizer.give_up() == ["\x1b"]
    assert tokenizer.feed(b"[A") == ["\x1b[A"]  # not the key that raises α


def test_frames_wait_for_the_terminal_and_keys_wait_less():
    link = Link()
    link.send(3000)
    link.hear(2)
    assert link.wait(for_a_key=False) == 0
    link.send(3000)
    link.send(3000)
    assert link.wait(for_a_key=False) > 1
    assert link.wait(for_a_key=True) == 0
    link.hear(4)  # the answer before this one was lost
    assert link.wait(for_a_key=False) == 0
    assert not link.expects_an_answer


@pytest.mark.parametrize("seed", range(10))
def test_differences_rebuild_each_frame_wide_characters_included(seed):
    rng, palette = random.Random(seed), Palette()
    emulator, shown = pyte.Screen(20, 3), Canvas(20, 3, palette)
    stream = pyte.Stream(emulator)
    for _ in range(30):
        frame = Canvas(20, 3, palette)
        for _ in range(8):
            frame.write(
                rng.randrange(20),
                rng.randrange(3),
                rng.choice(["ab", "状態", "→", "\x1b[2J"]),
                rng.choice([PLAIN, palette.agent]),
            )
        stream.feed(difference(shown, frame))
        assert [[emulator.buffer[y][x].data for x in range(20)] for y in range(3)] == frame.chars
        shown = frame


@pytest.mark.parametrize("seed", range(10))
def test_differences_leave_each_cell_looking_as_its_ink_says(seed):
    rng, palette = random.Random(seed), Palette()
    emulator, shown = pyte.Screen(20, 3), Canvas(20, 3, palette)
    stream, colours = pyte.Stream(emulator), [None, "red", "blue"]
    for _ in range(60):
        frame = Canvas(20, 3, palette)
        frame.paste(0, 0, shown.patch(0, 0, 20, 3))
        for _ in range(6):
            bold, reverse, underline = (rng.random() < 0.3 for _ in range(3))
            ink = Ink(rng.choice(colours), rng.choice(colours), bold, False, reverse, underline)
            frame.put(rng.randrange(20), rng.randrange(3), rng.choice(["a", " ", "    ", "a b", "→→"]), ink)
        stream.feed(difference(shown, frame))
        for y, x in product(range(3), range(20)):
            cell, ink = emulator.buffer[y][x], frame.inks[y][x]
            assert (cell.data, cell.bg) == (frame.chars[y][x], ink.back or "default")
            assert (cell.reverse, cell.underscore) == (ink.reverse, ink.underline)
            if cell.data != " " or ink.reverse or ink.underline:
                assert (cell.fg, cell.bold) == (ink.fore or "default", ink.bold)
        shown = frame


@pytest.mark.parametrize(
    ("term", "environment", "depth"),
    [
        *((term, {}, "truecolor") for term in ("alacritty", "xterm-ghostty", "foot", "xterm-direct", "xterm-kitty")),
        ("xterm-256color", {}, "256"),
        ("xterm-256color", {"COLORTERM": "24bit"}, "truecolor"),
        ("dumb", {"TEXTUAL_COLOR_SYSTEM": "truecolor"}, "truecolor"),
        ("xterm", {}, "16"),
        ("vt100", {"COLORTERM": "truecolor"}, "none"),
        ("foot", {"NO_COLOR": "1"}, "none"),
    ],
)
def test_colour_depth(term, environment, depth):
    assert depth_for(term, environment) == depth
