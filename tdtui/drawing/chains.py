"""A chain of states: the walk along it, and estimates against the exact line."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tdtui.drawing.axes import Axis, bounded_axis
from tdtui.drawing.blocks import large_text, lowered
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.chart import MARKERS, draw_y_axis, row_labels
from tdtui.drawing.lines import direction, draw_head, draw_line
from tdtui.drawing.numbers import short, signed
from tdtui.drawing.palette import PLAIN, Ink
from tdtui.drawing.plot import Plot
from tdtui.drawing.series import Series
from tdtui.drawing.table_view import TableView
from tdtui.worlds.world import World

AXIS_WIDTH = 6
LARGE_TILE = 5  # rows, from which a state's name is in large letters
WALK_ROWS = 2  # below the states, before any go above them


class Estimate(NamedTuple):
    shown: TableView
    ink: Ink


def draw_chain(canvas: Canvas, shown: TableView, path: Sequence[int]) -> None:
    """The states in a row, and below them the walk so far, newest at the top. `path` is oldest first."""
    world, palette = shown.world, canvas.palette
    pitch = max(2, min(22, canvas.width // len(world.states)))
    window = shown.viewport.window("links", len(world.states), canvas.width // pitch, shown.focus)
    canvas = canvas.centre(pitch * len(window), canvas.height)
    size = max(1, min(pitch - 1, pitch * 2 // 3) - 1) | 1 if pitch > 3 else 1
    tall = 3 if size >= 5 and canvas.height >= 3 and canvas.height != 4 else 1
    if size >= 7 and canvas.height >= 12:
        tall = 7 if size >= 11 and canvas.height >= 16 else LARGE_TILE
    top = int(size < 3)  # the names go above states that are too narrow to hold them
    # In a tall panel the states move down a little, and then stay put while the walk grows.
    canvas = canvas.part(0, max(0, canvas.height - top - tall - WALK_ROWS) // 3)
    left = (pitch - size) // 2
    canvas.put(left, top + tall // 2, "─" * (pitch * (len(window) - 1)), palette.muted)
    free = 0
    for index, state in enumerate(window):
        name = world.states[state][: max(2, size)] if world.reachable.item(state) else exit_reward(world, state)
        draw_tile(canvas.part(index * pitch + left, top, size, tall), shown, state, name)
        shown.pick_on_click(canvas.part(index * pitch, 0, pitch), state)
        x = min(index * pitch + left, canvas.width - len(name))
        if top and x >= free and (state == window[-1] or x + len(name) < (len(window) - 1) * pitch + left):
            free = canvas.write(x, 0, name, palette.muted) + 1

    if path and shown.agent in window:
        walk = [shown.agent, *reversed(path)]
        columns = [(state - window.start) * pitch + left + size // 2 for state in walk]
        draw_walk(canvas.part(0, top + tall), columns, most_rows=3 if tall >= LARGE_TILE else 1)


def draw_tile(tile: Canvas, shown: TableView, state: int, name: str) -> None:
    """One too narrow for its name has a symbol."""
    palette, is_exit, narrow = tile.palette, not shown.world.reachable.item(state), tile.width < 3
    ink = palette.board.goal if is_exit else palette.muted if narrow else palette.board.floor(0, 1).strong
    ink = palette.agent if state == shown.agent else PLAIN.lit if state == shown.cursor else ink
    tile.fill(" ", ink)
    large = large_text(name) if tile.height >= LARGE_TILE and palette.smooth else []
    if narrow:
        tile.write_centred(0, "●" if state == shown.agent else "■" if is_exit else "○", ink)
    elif large and len(large[0]) <= tile.width:
        for y, row in enumerate(lowered(large), (tile.height - len(large)) // 2):
            tile.write_centred(y, row, ink)
    else:
        words = tile.first_fitting([f"● {name}", "●"]) if state == shown.agent else name
        tile.write_centred(tile.height // 2, words, ink)


def draw_walk(canvas: Canvas, columns: list[int], most_rows: int) -> None:
    """Going back in time, with up to `most_rows` for each step. Its far end says whether it began there."""
    ink, is_whole = canvas.palette.orange, len(columns) <= canvas.height + 1
    columns = columns[: canvas.height + 1]
    rows = max(1, min(most_rows, canvas.height // len(columns)))
    corners = [(columns[0], -1)]
    for step, (later, earlier) in enumerate(pairwise(columns), 1):
        corners += [(later, rows * step - 1), (earlier, rows * step - 1)]
    draw_line(canvas, corners, ink, heavy=True)
    steps = list(zip(corners[2::2], corners[1::2], strict=True))
    for start, end in steps:
        if abs(end[0] - start[0]) > 3:
            draw_head(canvas, ((start[0] + end[0]) // 2, end[1]), direction(start, end), ink)
    if steps:
        ((x, y), end), words = steps[-1], "start" if is_whole else "... earlier"
        canvas.write(x + 2 if x > end[0] else max(0, x - 1 - canvas.measure(words)), y, words, canvas.palette.muted)


def exit_reward(world: World, state: int) -> str:
    paid = world.outcomes.reward[world.outcomes.ends & (world.outcomes.next_state == state)]
    return signed(paid.item(0), 3) if len(paid) else ""


def draw_chain_values(canvas: Canvas, estimates: Sequence[Estimate]) -> None:
    """One or two learners' values over the states, with their numbers below where there is room."""
    shown, palette = estimates[0].shown, canvas.palette
    states = np.flatnonzero(shown.world.reachable).tolist()
    pitch = max(1, (canvas.width - AXIS_WIDTH) // len(states))
    focus = min(range(len(states)), key=lambda index: abs(states[index] - shown.focus))
    window = shown.viewport.window("chain", len(states), (canvas.width - AXIS_WIDTH) // pitch, focus)
    states = states[window.start : window.stop]
    number_rows = len(estimates) if pitch >= 5 else 0
    canvas = canvas.centre(AXIS_WIDTH + pitch * len(states), canvas.height)
    area = canvas.part(AXIS_WIDTH, 0, None, canvas.height - 1 - number_rows)
    ends = shown.scale.low, shown.scale.high
    plot = Plot(area, Axis(0, area.width, ()), bounded_axis(*ends, area.height, ends))
    draw_y_axis(canvas.part(0, 0, AXIS_WIDTH, area.height), row_labels(plot.y_axis, area.height))

    x = np.arange(pitch // 2 + 0.5, area.width, pitch, dtype=np.float64)
    for index, (one, ink) in enumerate(estimates):
        plot.curve(Series("", x, one.table[states]), ink, solid=area.height >= 6 and (palette.rich or not index))
    if shown.truth is not None:
        plot.curve(Series("", x, shown.truth[states], thin=True), PLAIN.strong)
    for index, (one, ink) in enumerate(estimates):
        marker = MARKERS[index]
        if number_rows:
            canvas.put(AXIS_WIDTH - 2, area.height + 1 + index, marker, ink)
        for place, state in enumerate(states):
            column, value = canvas.part(AXIS_WIDTH + place * pitch, 0, pitch), one.table.item(state)
            if state in one.lit or (len(estimates) > 1 and pitch >= 5):
                lit = one.lit[state].lit if state in one.lit and len(estimates) == 1 else ink
                column.put(pitch // 2, plot.row_of(value), marker, lit)
            if number_rows:
                number_ink = ink if one.has_value(state) else palette.faint
                if state in one.lit:
                    number_ink = (ink if len(estimates) > 1 else one.lit[state]).lit
                column.write_centred(area.height + 1 + index, short(value, min(6, pitch - 1)), number_ink)

    free = 0
    for place, state in enumerate(states):
        name = shown.world.states[state][: max(2, pitch - 1)]
        left = AXIS_WIDTH + place * pitch + max(0, pitch // 2 - len(name) // 2)
        if free <= left <= canvas.width - len(name):
            free = canvas.write(left, area.height, name, PLAIN.lit if state == shown.cursor else PLAIN) + 1
        shown.pick_on_click(canvas.part(AXIS_WIDTH + place * pitch, 0, pitch), state)
