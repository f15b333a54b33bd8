"""The live screen without a terminal: press keys on a desk, and read its frame."""

import re
import shlex
import time

from tdtui.cli import live
from tdtui.cli.arguments import Parser
from tdtui.drawing.palette import Palette
from tdtui.ui import screen
from tdtui.ui.desk import Desk
from tdtui.ui.keys import KEYS


def desk_with(flags="", keys="", size=(80, 24), palette=None):
    """A paused desk, as `tdtui --seed 1 FLAGS` would start it, after some keys."""
    parser = Parser("", "")
    live.add_run_flags(parser)
    options = parser.read(live.joined_rival(["--seed", "1", *shlex.split(flags)]))
    desk = Desk(live.timeline_for(options), KEYS, palette or Palette(), size=size)
    press(desk, keys)
    return desk


def press(desk, keys):
    """Keys are separated by spaces. One that begins with ' is text to type, with _ for each space."""
    for key in keys.split():
        for each in ["space" if char == "_" else char for char in key[1:]] if key[0] == "'" else [key]:
            desk.press(each)
        wait(desk)


def wait(desk):
    """Do the background work until none is left, unless the desk is running."""
    screen.draw(desk)
    while not desk.running and (delay := desk.work()) is not None:
        time.sleep(delay)
        if desk.dirty and not desk.journey:
            screen.draw(desk)


def text_of(desk):
    return screen.draw(desk).text()


def click(desk, text, offset=0):
    """Click where some text first appears."""
    frame = screen.draw(desk)
    y, row = next((y, row) for y, row in enumerate(frame.text().split("\n")) if text in row)
    desk.click(frame, row.index(text) + offset, y)
    wait(desk)


def counter(text, name):
    """The top line's episode or step."""
    found = re.search(rf"{name} ([\d,]+)", text.split("\n")[0])
    return found and int(found[1].replace(",", ""))
