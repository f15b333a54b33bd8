"""Regenerates screenshots/ from the real app: `python -m tests.screenshots`."""

import os
import subprocess
from pathlib import Path

from rich.text import Text

from tdtui.drawing.palette import Palette
from tdtui.drawing.screenshot import animation, capture, screenshot
from tdtui.lessons.catalog import load_lesson
from tdtui.ui.lessons.mode import start_lesson
from tests.screens import close_apps, frame_of, press, state_with, wait
from tests.terminal import TDTUI

FOLDER = Path(__file__).parents[1] / "screenshots"
PROJECTOR, LARGE = (100, 30), (160, 45)
COMPARISON = "cliff --algo sarsa --vs algo=qlearning"
SCREENS = {
    "cliff": ("cliff --algo sarsa --lambda 0.9", "j '30 enter" + " s" * 8, (80, 24)),
    "cliff-large": ("cliff --algo qlearning", "j '200 enter" + " s" * 6, LARGE),
    "compare": (COMPARISON, "j '500 enter", PROJECTOR),
    "seeds": (COMPARISON, "j '500 enter n", PROJECTOR),
    "blackjack": ("blackjack --algo mc-control", "j '500000 enter", (140, 42)),
    "diagram": ("maxbias", "j '20 enter s", PROJECTOR),
}


def jumps(*episodes):
    return [(f"j '{episode} enter", 0.5) for episode in episodes]


# Each scene of the animation: its flags, then keys and how many seconds the screen after them stays.
TOUR = [
    (COMPARISON, [("j '500 enter", 4)]),  # the last comes first, for viewers that show only one frame
    (
        "cliff --algo qlearning",
        [("s", 1.2), *[("s", 0.5)] * 3, *jumps(2, 5, 10, 20, 50, 100, 200), *[("s", 0.25)] * 12],
    ),
    (COMPARISON, jumps(25, 100, 200, 300)),
]


def tour_svg():
    frames = []
    for flags, moves in TOUR:
        state = state_with(flags, "", PROJECTOR, Palette("truecolor"))
        for keys, seconds in moves:
            press(state, keys)
            frames.append((capture(frame_of(state), PROJECTOR[0]), seconds))
    return animation(frames)


def figure_svg(name, width=100):
    env = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": str(width), "LINES": "36"}
    printed = subprocess.check_output(
        [*TDTUI, "figure", name, "--seed", "1"], env=env, text=True, stderr=subprocess.DEVNULL
    )
    return screenshot(Text.from_ansi(printed), width)


def main():
    FOLDER.mkdir(exist_ok=True)
    for name, (flags, keys, size) in SCREENS.items():
        state = state_with(flags, keys, size, Palette("truecolor"))
        (FOLDER / f"{name}.svg").write_text(screenshot(frame_of(state), state.display.size[0]), encoding="utf-8")
    (FOLDER / "tour.svg").write_text(tour_svg(), encoding="utf-8")
    state = state_with(palette=Palette("truecolor"))
    start_lesson(state, load_lesson("cliff"), seed=1)
    wait(state)
    press(state, "enter 1 enter")
    (FOLDER / "lesson.svg").write_text(screenshot(frame_of(state), state.display.size[0]), encoding="utf-8")
    (FOLDER / "figure.svg").write_text(figure_svg("n-step"), encoding="utf-8")
    close_apps()


if __name__ == "__main__":
    main()
