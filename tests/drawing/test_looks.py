"""A map's cells are copied where they look alike, so nothing that decides a look may be left out."""

import random
from unittest.mock import patch

import pytest

from tdtui.drawing.boards import Board
from tdtui.drawing.palette import Palette
from tdtui.ui.frame import draw_frame
from tests.screens import press, state_with


@pytest.mark.parametrize("seed", range(12))
def test_cells_that_are_copied_look_as_they_would_if_each_were_drawn(seed, tmp_path):
    rng, path = random.Random(seed), tmp_path / "map.txt"
    width, height = rng.choice([(9, 6), (24, 14), (60, 30)])
    rows = [rng.choices(".#CH", [30, 2, 1, 1], k=width) for _ in range(height)]
    rows[0][:], rows[-1][-1] = "S" + "." * (width - 1), "G"
    for row in rows[:-1]:
        row[-1] = "."
    path.write_text("\n".join(map("".join, rows)))
    world = ["windy", "4x3", "blocking", path, path, f"{path} --move-reward 0 --slip 0.1"][seed % 6]
    method = ["--lambda 0.9", "--algo dyna-q", "--algo value-iteration", "--algo td", "--vs algo=sarsa"][seed % 5]
    state = state_with(f"{world} {method}", "j '3 enter s s s")
    for keys in ("", "up right", "v", "v", "v tab tab z"):
        press(state, keys)
        for state.display.size in [(80, 24), (160, 45)]:
            state.display.palette = Palette(rng.choice(["truecolor", "256", "16", "none"]), rng.random() < 0.2)
            copied = draw_frame(state)
            with patch.object(Board, "draw_cells", lambda board, draw, *_: [draw(cell) for cell in board.cells()]):
                drawn = draw_frame(state)
            assert (copied.text(), copied.inks) == (drawn.text(), drawn.inks)
