"""A table of values as a list, for worlds with no map."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tdtui.drawing.bars import draw_signed_bar, zero_column
from tdtui.drawing.blocks import DIGIT_HEIGHT, large_digits, large_number
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.scale import Scale
from tdtui.drawing.table_view import UNTRIED, TableView
from tdtui.solvers.truth import graded_entries

NUMBER_WIDTH = 9
LEAST_BAR = 8


class Columns(NamedTuple):
    """The widths of a row's parts."""

    names: int
    actions: int
    exact: int
    number: int = NUMBER_WIDTH
    thick: int = 0  # the rows of a bar, where blank rows part the entries

    @property
    def numbers_at(self) -> int:
        return 2 + self.names + self.actions


def draw_value_list(canvas: Canvas, shown: TableView) -> None:
    """Each entry by name, with its number; and, as room allows, its exact value and a bar.

    A list too long for the canvas goes on in further columns, and scrolls if it is too long for those.
    """
    world = shown.world
    entries = np.flatnonzero(graded_entries(world, shown.by_pair)).tolist()
    sample = {shown.state_of(entry) for entry in entries[:500]}
    names = min(canvas.width // 3, max(canvas.measure(world.states[state]) for state in sample))
    actions = min(canvas.width // 4, max(map(canvas.measure, world.actions))) + 2 if shown.by_pair else 0
    least = 2 + names + actions + NUMBER_WIDTH * max(1, len(shown.parts))
    headed = int(canvas.height > 1 if shown.parts else canvas.height > 3 and shown.truth is not None)
    count = max(1, min(math.ceil(len(entries) / max(1, canvas.height - headed)), (canvas.width + 1) // (least + 1)))
    width = (canvas.width + 1) // count - 1
    columns = Columns(names, actions, NUMBER_WIDTH if shown.truth is not None and width >= least + NUMBER_WIDTH else 0)
    if not shown.parts:
        headed = int(bool(columns.exact) and (canvas.height > 3 or (canvas.height - 1) * count >= len(entries)))
        columns = columns._replace(exact=columns.exact if headed else 0)  # a column with no heading would puzzle

    rows = min(canvas.height - headed, math.ceil(len(entries) / count))
    footed = int(rows * count < len(entries) and rows > 2)
    rows -= footed
    if 2 * rows + headed <= canvas.height:
        columns = enlarged(columns, canvas, shown, entries) or columns._replace(thick=1)
    pitch = columns.thick + 1
    canvas = canvas.centre(canvas.width, pitch * rows - bool(columns.thick) + headed + footed)
    tables = np.array([table[entries] for table in (shown.table, *(part.table for part in shown.parts))])
    scale = shown.scale | Scale.around(tables)  # a bar has no mark for "off the scale"
    visible = in_view(shown, entries, rows * count)
    for index, entry in enumerate(visible):
        across, down = divmod(index, rows)
        part = canvas.part(across * (width + 1), 0, width)
        if not down:
            draw_zero_lines(part.part(0, 0, height=part.height - footed), shown, columns, scale, headed)
        if headed and not down:
            draw_heading(part, shown, columns)
        row = part.part(0, headed + pitch * down, height=max(1, columns.thick))
        draw_row(row, shown, entry, columns, named=not down)
        draw_bars(row, shown, entry, columns, scale)
    if (hidden := len(entries) - len(visible)) and (footed or headed):
        corner = canvas.part(2, canvas.height - 1) if footed else canvas.part(2, 0, columns.numbers_at - 2)
        corner.write(0, 0, corner.first_fitting([f"+{hidden:,} more", f"+{hidden:,}"]), canvas.palette.muted)


def enlarged(columns: Columns, canvas: Canvas, shown: TableView, entries: list[int]) -> Columns | None:
    """For numbers in large digits, if there is room for them all and for their bars."""
    if shown.parts or (DIGIT_HEIGHT + 1) * len(entries) > canvas.height:
        return None
    numbers = [large_number(canvas, shown.table.item(entry)) for entry in entries]
    large = columns._replace(number=2 + max([11, *(len(rows[0]) for rows in numbers if rows)]), thick=DIGIT_HEIGHT)
    return large if all(numbers) and bar_lanes(canvas, shown, large) else None


def bar_lanes(canvas: Canvas, shown: TableView, columns: Columns) -> list[Canvas]:
    """The room for each table's bars. There is none if they would be too short."""
    count = max(1, len(shown.parts))
    left = columns.numbers_at + count * columns.number + columns.exact
    width = (canvas.width - left + 1) // count
    return [canvas.part(left + index * width, 0, width - 1) for index in range(count) if width > LEAST_BAR]


def draw_zero_lines(canvas: Canvas, shown: TableView, columns: Columns, scale: Scale, headed: int) -> None:
    titles = [part.title for part in shown.parts] or ["0"]
    for lane, title in zip(bar_lanes(canvas, shown, columns), titles, strict=False):
        zero = zero_column(lane.width, scale)
        lane.part(zero, headed, 1).fill("│", canvas.palette.muted)
        if headed:
            lane.write(min(zero, lane.width - lane.measure(title)), 0, title, canvas.palette.muted)


def draw_bars(row: Canvas, shown: TableView, entry: int, columns: Columns, scale: Scale) -> None:
    palette, tables = row.palette, [part.table for part in shown.parts] or [shown.table]
    for lane, table in zip(bar_lanes(row, shown, columns), tables, strict=False):
        value = table.item(entry)
        ink = palette.faint if not shown.has_value(entry) else palette.pink if value < 0 else palette.teal
        draw_signed_bar(lane, value, scale, palette.signed_ink(value) if scale.ramp == "signed" else ink, columns.thick)


def draw_heading(canvas: Canvas, shown: TableView, columns: Columns) -> None:
    titles = [part.title for part in shown.parts] or ["estimate"]
    if columns.exact:
        titles.append("exact")
    for index, title in enumerate(titles):
        right = columns.numbers_at + columns.number + index * NUMBER_WIDTH - 1
        canvas.part(0, 0, right).write_right(0, title, canvas.palette.muted)


def in_view(shown: TableView, entries: list[int], room: int) -> Sequence[int]:
    """It scrolls to the state in focus, and then to the entries that the working names."""
    focus = shown.focus
    wanted = [index for index, entry in enumerate(entries) if shown.state_of(entry) == focus]
    wanted = wanted[-1:] + wanted[:1]
    if focus != shown.cursor:
        wanted += [entries.index(entry) for entry in list(shown.lit)[-2:] if entry in entries]
    window = range(min(room, len(entries)))
    for index in wanted:
        window = shown.viewport.window("list", len(entries), room, index)
    return entries[window.start : window.stop]


def draw_row(row: Canvas, shown: TableView, entry: int, columns: Columns, named: bool) -> None:
    world, palette, state = shown.world, row.palette, shown.state_of(entry)
    line = row.part(0, row.height // 2, height=1)
    shown.pick_on_click(row, state)
    if named or not shown.by_pair or entry == world.first_pair[state]:
        line.put(0, 0, "●" if state == shown.agent else " ", palette.orange)
        name_ink = PLAIN.lit if state == shown.cursor else PLAIN.strong
        line.part(2, 0, columns.names).write(0, 0, world.states[state], name_ink)
    if shown.by_pair:
        mark, ink = ("*", PLAIN) if shown.is_greedy(entry) else (" ", palette.muted)
        label = [(mark, palette.orange), (world.action_name(entry), ink)]
        line.part(3 + columns.names, 0, columns.actions - 1).write(0, 0, label)

    x, known = columns.numbers_at, shown.has_value(entry)
    for table, lit in [(part.table, part.lit) for part in shown.parts] or [(shown.table, shown.lit)]:
        ink = lit[entry].lit if entry in lit else PLAIN if known else palette.muted
        if row.height == 1:
            line.part(x, 0, NUMBER_WIDTH - 1).write_right(0, short(table.item(entry), NUMBER_WIDTH - 2), ink)
        else:
            for y, digits in enumerate(large_digits(table.item(entry))):
                row.part(x, 0, columns.number - 1).write_right(y, digits, ink._replace(reverse=False))
        x += columns.number
    if not known:
        line.put(x - 1, 0, UNTRIED, palette.faint)
    if columns.exact and shown.truth is not None:
        exact = short(shown.truth.item(entry), NUMBER_WIDTH - 2)
        line.part(x, 0, NUMBER_WIDTH - 1).write_right(0, exact, palette.muted)
