"""Worlds with no map: a chain of states, or the episode written out as it happens."""

import numpy as np

from tdtui.drawing.canvas import Span
from tdtui.drawing.numbers import number, short
from tdtui.drawing.palette import PLAIN
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.view import View
from tdtui.worlds.world import NONE, World

MOST_STEPS_SHOWN = 60


def draw_chain(box: Box, view: View) -> None:
    """The states in a row; below them the walk, newest at the top."""
    world, palette, canvas = view.world, box.palette, box.inner
    pitch = max(2, min(12, canvas.width // len(world.states)))
    window = view.desk.viewport.window("links", len(world.states), canvas.width // pitch, view.estimate.focus)
    canvas = canvas.centre(pitch * len(window), canvas.height)
    path = [view.run.model.state_of[pair] for pair in view.path(max(1, canvas.height - 2))]
    canvas.put(pitch // 2, 1, "─" * (pitch * (len(window) - 1)), palette.faint)
    free = 0
    for index, state in enumerate(window):
        x, name, ink, glyph = index * pitch + pitch // 2, world.states[state][: max(2, pitch - 1)], palette.muted, "○"
        if not world.reachable[state]:
            paid = world.outcomes.reward[world.outcomes.ends & (world.outcomes.next_state == state)]
            name, ink, glyph = short(float(paid[0]), 4) if len(paid) else "", palette.teal, "■"
        left = min(x - len(name) // 2, canvas.width - len(name))
        if left >= free or glyph == "■":
            canvas.put(left - 1, 0, " ")
            free = canvas.write(left, 0, name, PLAIN.lit if state == view.desk.cursor else ink) + 1
        canvas.put(x, 1, *(("●", palette.agent) if state == view.agent else (glyph, ink)))
        for age, visited in enumerate(reversed(path)):
            if visited == state:
                canvas.put(x, 2 + age, "•", palette.orange if age < 2 else palette.faint)
        canvas.part(index * pitch, 0, pitch).on_click(lambda x, y, state=state: view.inspect(state))  # type: ignore[misc]


def episode_rows(world: World, steps_taken: int) -> range:
    """The rows of the recorded episode that the latest step belongs to."""
    assert world.recording
    ends = world.recording.ends
    episode = int(np.searchsorted(ends, max(1, steps_taken)))
    return range(int(ends[episode - 1]) if episode else 0, int(ends[episode]))


def draw_episode(box: Box, view: View) -> None:
    world, palette, canvas, run = view.world, box.palette, box.padded, view.actor or view.record
    if view.agent == NONE and view.settings.method.sweeps:
        paragraphs(canvas, [("No agent moves: each sweep works from the known model.", palette.muted)], centred=True)
        return

    def move(pair: int, reward: float, done: bool) -> list[Span]:
        action = f"{world.action_name(pair)}," * world.has_actions
        state = world.states[run.model.state_of[pair]]
        return [
            (state, PLAIN if done else palette.faint),
            (f" ─{action}{number(reward, 2)}→ ", palette.muted if done else palette.faint),
        ]

    path = view.path(MOST_STEPS_SHOWN)
    first = max(0, min(run.step.time, len(run.agent.pairs)) - (view.agent != run.step.next_state) - len(path))
    flow = [span for time, pair in enumerate(path, first) for span in move(pair, run.agent.rewards[time], True)]
    flow += (
        [("A new episode begins with the next step.", palette.muted)]
        if view.agent == NONE
        else [(world.states[view.agent], palette.agent)]
    )
    now = len(canvas.wrap(flow))
    if world.recording:
        rows = episode_rows(world, run.step.count)
        ahead = range(rows.start + first + len(path), rows.stop)[:MOST_STEPS_SHOWN]
        future = [span for row in ahead for span in move(run.model.recorded_pair[row], run.model.reward[row], False)]
        flow += [*future[1:], (world.states[run.model.next_state[ahead[-1]]], palette.faint)] if ahead else []
        box.caption([f"{run.step.episodes:,} of {world.recording.episodes:,} episodes replayed"])
    lines = canvas.wrap(flow)
    lines = lines[max(0, now - canvas.height) :][: canvas.height]
    for y, line in enumerate(lines, (canvas.height - len(lines)) // 2):
        canvas.write(0, y, line)
