"""The Inspect panel: everything about the state under the cursor."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tdtui.drawing.bars import draw_sparkline
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.scale import Scale
from tdtui.drawing.table_view import ARROWS
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.view import View


class Column(NamedTuple):
    title: str
    width: int
    cells: dict[int, str]  # by entry


def draw(box: Box, view: View) -> None:
    state, world, palette, canvas = view.selection.cursor, view.world, box.palette, box.padded
    if not world.reachable[state]:
        nothing = "No episode goes on from here, so there is nothing to learn."
        paragraphs(canvas, [(nothing, palette.muted)], centred=True)
        return
    entries = view.run.entries(state)
    columns = columns_of(view, entries, canvas.width)
    headed = int(canvas.height > len(entries) or len(entries) > 4)
    heading = "".join(column.title.rjust(column.width) for column in columns)
    history = canvas.part(len(heading) + 2, 0)
    if history.width >= 8:
        heading += "  history"
    if headed:
        canvas.write(0, 0, heading, palette.faint)
    else:
        words = heading.lstrip()
        box.canvas.write(1 + len(heading) - len(words), box.canvas.height - 1, f" {words} ", palette.muted)

    room = canvas.height - headed
    shown = entries if len(entries) <= room else sorted(sorted(entries, key=lambda entry: -view.values[entry])[:room])
    snapshots = view.episode_history.snapshots
    moments = np.searchsorted(
        [snapshot.episodes for snapshot in snapshots],
        np.linspace(0, snapshots[-1].episodes, min(len(snapshots), max(0, history.width - 1))),
    )
    past = np.array([*(snapshots[moment].values[shown] for moment in moments), view.values[shown]])
    inside = past.clip(view.scale.low, view.scale.high)
    scale = Scale(float(inside.min()), float(inside.max())) if np.ptp(inside) else view.scale
    tall = max(1, room // len(shown))
    for index, entry in enumerate(shown):
        y = headed + index * tall
        ink = PLAIN.strong if view.learns_q and view.estimate.is_greedy(entry) else PLAIN
        canvas.write(0, y, "".join(column.cells[entry].rjust(column.width) for column in columns), ink)
        if history.width >= 8:
            draw_sparkline(history.part(0, y, height=tall), past[:, index].tolist(), scale, palette.teal)

    if len(shown) < len(entries):
        box.caption([f"the best {len(shown)} of {len(entries)}"], left=True)
    if not (view.tried[entries].any() and view.run.step.count):
        box.caption(["never changed"], top=True)
    elif not view.locked:
        box.caption(["Enter goes to its last change", "Enter: last change"], top=True)


def columns_of(view: View, entries: range, width: int) -> list[Column]:
    """As many as fit, from the left."""
    run, settings, wide = view.run, view.settings, width >= 60
    digits = 8 if wide else 6

    def numbers(title: str, digits: int, values: Iterable[float], decimals: int | None = None) -> Column:
        texts = (short(value, digits, decimals) for value in values)
        return Column(title, digits + 1, dict(zip(entries, texts, strict=True)))

    columns = []
    if view.learns_q:
        names = {entry: action_label(view, entry, wide) for entry in entries}
        columns.append(Column("", max(map(len, names.values())), names))
    columns.append(numbers(run.agent.table_name, digits, view.values[entries], 4))
    if view.truth is not None:
        columns.append(numbers("exact", digits, view.truth[entries], 4))
    if not settings.method.sweeps:
        if view.learns_q and (odds := run.probabilities(run.state_of(entries[0]))):
            columns.append(numbers("p" if view.palette.ascii_only else "π", 5, odds))
        traces, visits = run.traces, run.visits
        if not (traces or settings.waits) and run.latest.main:
            traces = {run.latest.main.entry: 1.0}
        columns.append(numbers("visits", 6, (visits[entry] for entry in entries)))
        columns.append(numbers("trace", 5, (traces.get(entry, 0) for entry in entries)))
    if width >= 70:
        columns += [numbers(name, 7, table[entries]) for name, table in run.agent.other_tables().items()]
    while sum(column.width for column in columns) > width:
        columns.pop()
    return columns


def action_label(view: View, pair: int, wide: bool) -> str:
    name = view.world.action_name(pair)
    if wide:
        return name[:12]
    return name[:2] if view.palette.ascii_only else ARROWS.get(name, name[:5])
