"""A recorded trip's forecasts, and where TD and Monte Carlo would move them."""

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.table_view import TableView
from tdtui.worlds.world import Floats, World


def draw_forecasts(canvas: Canvas, shown: TableView, rows: range, first: Floats, gamma: float) -> None:
    """Each stage's forecast of the whole trip, and where TD and Monte Carlo would move the forecast it began with."""
    world, palette = shown.world, canvas.palette
    states, so_far, by_td, by_mc = corrections(world, rows, first, gamma)
    began, now = so_far + first[states], so_far + shown.table[states]
    totals = np.concatenate([began, by_td, by_mc])
    low, span = float(totals.min()), float(np.ptp(totals)) or 1
    names = min(canvas.width // 3, max(canvas.measure(world.states[state]) for state in states)) + 1
    left = names + (6 if canvas.width - names >= 44 else 0)  # with room, the first forecast is a number too
    lane = (canvas.width - left - 6) // 2
    pitch = max(1, min(3, (canvas.height - 2) // len(states)))
    canvas = canvas.centre(canvas.width, 2 + pitch * len(states))
    canvas.part(0, 0, left - 1).write_right(0, "first" if left > names else "", palette.muted)
    canvas.write_right(0, "now", palette.muted)
    for index, (title, brief) in enumerate([("TD: to the next forecast", "TD"), ("MC: to the outcome", "MC")]):
        heading = canvas.part(left + index * lane, 0, lane - 1)
        heading.write_centred(0, heading.first_fitting([title, f"{brief} correction", brief]), palette.series[index])
    focus = states.index(shown.focus) if shown.focus in states else 0
    for y, stage in enumerate(shown.viewport.window("stages", len(states), (canvas.height - 2) // pitch, focus)):
        state, line = states[stage], canvas.part(0, 1 + y * pitch + pitch // 2, height=1)
        line.part(0, 0, names - 1).write(0, 0, world.states[state], PLAIN.lit if state == shown.cursor else PLAIN)
        total_ink = shown.lit[state].lit if state in shown.lit else PLAIN
        line.part(names, 0, left - names - 1).write_right(0, short(began[stage], 5))
        line.write_right(0, short(now[stage], 5), total_ink)
        for index, target in enumerate((by_td[stage], by_mc[stage])):
            track, ink = line.part(left + 1 + index * lane, 0, lane - 6), palette.series[index]
            start, end = (round((total - low) / span * (track.width - 1)) for total in (began[stage], target))
            track.fill("·", palette.faint)
            track.put(min(start, end), 0, "━" * abs(end - start), ink)
            track.put(end, 0, "▶" if end > start else "◀", ink)
            track.put(start, 0, "○", PLAIN)
            line.write(left - 4 + (index + 1) * lane, 0, short(target, 4), ink)
        shown.pick_on_click(line, state)
    legend = ["a forecast is the reward so far + V   ○ the first", "so far + V   ○ first forecast"]
    canvas.write_centred(canvas.height - 1, canvas.first_fitting(legend), palette.muted)


def corrections(world: World, rows: range, values: Floats, gamma: float) -> tuple[list[int], Floats, Floats, Floats]:
    """For one recorded episode: its states, the reward so far at each, and the total that TD and MC aim at."""
    assert world.recording
    outcomes, span = world.outcomes, slice(rows.start, rows.stop)
    rewards = outcomes.reward[span]
    next_values = np.where(outcomes.ends[span], 0.0, values[outcomes.next_state[span]])
    so_far, returns, onward = np.cumsum(rewards) - rewards, np.zeros(len(rows)), next_values[-1]
    for time in reversed(range(len(rows))):
        onward = returns[time] = rewards[time] + gamma * onward
    states = world.pair_state[world.recording.pair[span]].tolist()
    return states, so_far, so_far + rewards + gamma * next_values, so_far + returns
