"""The World panel for worlds with no map: a chain of states, a recording, or any other graph."""

from itertools import groupby

import numpy as np

from tdtui.drawing import chains
from tdtui.drawing.boards import state_grids
from tdtui.drawing.canvas import Canvas, Span
from tdtui.drawing.diagram import Transition, draw_diagram
from tdtui.drawing.diagram_plan import plan_diagram
from tdtui.drawing.edges import reward_text
from tdtui.drawing.numbers import counted, number
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.working import Phase
from tdtui.ui.box import Box
from tdtui.ui.view import View
from tdtui.worlds.world import NONE, World

MOST_STEPS_SHOWN = 60


def draw_chain(box: Box, view: View) -> None:
    path = view.world.pair_state[view.path(box.inner.height)].tolist()
    chains.draw_chain(box.inner, view.estimate, path)


def latest_transition(view: View) -> Transition:
    step = (view.actor or view.record).step
    if not step.count or view.phase is Phase.CHOOSE or (view.settings.method.sweeps and not view.actor):
        return Transition()
    return Transition(step.pair, step.next_state, step.reward, change_notes(view))


def change_notes(view: View) -> dict[int, list[str]]:
    """For the V that is lit as just updated: what it was, and the TD error that moved it."""
    main = view.record.latest.main if view.lit and view.selection.showing == "estimate" else None
    if view.learns_q or view.run is not view.record or not (main and main.parts and main.entry in view.lit):
        return {}
    was, delta = f"was {number(main.old, 3)}", f"δ {number(main.parts.delta, 3, signed=True)}"
    return {main.entry: [was] if view.settings.waits else [f"{was}, {delta}", delta]}


def draw_graph(box: Box, view: View) -> None:
    if draw_diagram(box.padded, view.shown, latest_transition(view)):
        caption_diagram(box, view, box.padded)
    else:
        draw_edge_list(box.padded, view)


def caption_diagram(box: Box, view: View, canvas: Canvas) -> None:
    if not plan_diagram(view.world, canvas.width, canvas.height):
        box.caption(["arrows from one state only; z may show all", "one state's arrows"], left=True)
    values, showing = "max Q" if view.learns_q and view.state_values is None else "V", view.selection.showing
    names = {"estimate": values, "truth": f"exact {values}", "error": "the error"}
    box.caption([f"boxes show {names['estimate' if view.truth is None else showing]}"], left=True)


def draw_recording(box: Box, view: View) -> None:
    """The diagram, over as many rows of the recording as it can spare; or the recording alone."""
    world, canvas = view.world, box.padded
    assert world.recording
    box.caption([f"{view.run.step.episodes:,} of {counted(world.recording.episodes, 'episode')} replayed"])
    flow, now = recorded_steps(view)
    wanted = min(len(canvas.pack(flow)), max(1, canvas.height // 4))
    parts = [canvas.part(0, 0, height=canvas.height - rows) for rows in range(wanted + (canvas.height > 8), -1, -1)]
    diagram = next((part for part in parts if plan_diagram(world, part.width, part.height)), None)
    if diagram:
        draw_diagram(diagram, view.shown, latest_transition(view))
        caption_diagram(box, view, diagram)
        canvas = canvas.part(0, max(diagram.height, canvas.height - wanted))
    draw_steps(canvas, flow, now)


def draw_steps(canvas: Canvas, flow: list[list[Span]], now: int) -> None:
    """The rows around the present step, with dots wherever more are left out."""
    more = ("...", canvas.palette.muted)
    room = canvas if len(canvas.pack(flow)) <= canvas.height else canvas.part(4 if canvas.height > 1 else 8, 0)
    lines = room.pack(flow)
    first = max(0, min(len(room.pack(flow[:now])) - (canvas.height + 1) // 2, len(lines) - canvas.height))
    for y, line in enumerate(lines[first : first + canvas.height], max(0, canvas.height - len(lines)) // 2):
        if first and y == 0:
            line = [more, (" ", PLAIN), *line]
        if first + canvas.height < len(lines) and y == canvas.height - 1:
            line = [*line, (" ", PLAIN), more]
        canvas.write(max(0, canvas.width - canvas.measure(line)) // 2 if len(lines) == 1 else 0, y, line)


def episode_rows(world: World, steps_taken: int) -> range:
    """The rows of the recorded episode that the latest step belongs to."""
    assert world.recording
    ends = world.recording.ends
    episode = int(np.searchsorted(ends, max(1, steps_taken)))
    return range(int(ends[episode - 1]) if episode else 0, int(ends[episode]))


def recorded_steps(view: View) -> tuple[list[list[Span]], int]:
    """The steps on either side of the present one, and how many of those lead up to it."""
    world, palette, recording = view.world, view.palette, view.world.recording
    assert recording
    taken = view.record.step.count - (view.phase is Phase.CHOOSE)
    between_episodes = taken > 0 and view.record.step.done and view.phase is not Phase.CHOOSE
    rows = range(max(0, taken - MOST_STEPS_SHOWN), min(len(recording.pair), taken + MOST_STEPS_SHOWN))
    episodes: list[list[list[Span]]] = [[]]
    for row in rows:
        pair = recording.pair.item(row)
        name, arrow, reward = (PLAIN, palette.muted, palette.teal) if row < taken else [palette.faint] * 3
        here = row == taken and not between_episodes
        piece = [(world.states[world.pair_state[pair]], palette.agent if here else name)]
        piece.append((f" {world.action_name(pair)}(" if world.has_actions else " (", arrow))
        piece += [(reward_text(world.outcomes.reward.item(row)), reward), (")→", arrow)]
        if recording.last.item(row):
            here = row == taken - 1 and between_episodes
            end = (world.states[world.outcomes.next_state[row]], palette.agent if here else arrow)
            piece += [(" ", PLAIN), end, ("; " if row + 1 < len(recording.pair) else "", arrow)]
        episodes[-1].append(piece)
        if recording.last.item(row):
            episodes.append([])
    more = [[("...", palette.muted)]]
    flow = more * (rows.start > 0) + without_repeats(episodes) + more * (rows.stop < len(recording.pair))
    present = (count for count, piece in enumerate(flow, 1) if any(ink is palette.agent for _, ink in piece))
    return flow, next(present, len(flow))


def without_repeats(episodes: list[list[list[Span]]]) -> list[list[Span]]:
    """Their steps in order. Three or more episodes in a row that are the same are written once, with their count."""
    flow: list[list[Span]] = []
    for steps, same in groupby(episodes):
        if (count := len(list(same))) < 3:
            flow += steps * count
        else:
            *last_step, (semicolon, ink) = steps[-1]
            flow += [*steps[:-1], [*last_step, (f" ({count} times){semicolon}", ink)]]
    return flow


def draw_edge_list(canvas: Canvas, view: View) -> None:
    """A line for each state: where its actions lead. Actions that all do the same are counted, not listed."""
    world, palette, cursor = view.world, view.palette, view.selection.cursor
    step, grid = (view.actor or view.record).step, state_grids(world)[0]
    here = view.agent if view.agent in grid.places else step.state
    focus = grid.places.get(here if cursor == NONE else cursor, (0, 0))[0]
    window = view.viewport.window("graph", grid.rows, canvas.height, focus)
    for y, row in enumerate(window, (canvas.height - len(window)) // 2):
        state = grid.states[row][0]
        alike: dict[str, list[int]] = {}
        for pair in world.pairs(state):
            alike.setdefault(outcome_text(world, pair), []).append(pair)
        head: Span = (world.states[state], palette.agent if state == view.agent else PLAIN.strong)
        arrows: list[Span] = []
        for leads, pairs in alike.items():
            action = world.action_name(pairs[0]) if len(pairs) == 1 else f"{len(pairs)} actions"
            arrow = (f"  {action} → {leads}", palette.orange if step.pair in pairs else palette.muted)
            arrows.insert(0 if step.pair in pairs and len(alike) > 2 else len(arrows), arrow)
        shorter = (
            [head, *arrows[:count], (f"  +{len(arrows) - count} more", palette.faint)]
            for count in reversed(range(len(arrows)))
        )
        canvas.write(0, y, canvas.first_fitting([[head, *arrows], *shorter]) or [head])
        view.estimate.pick_on_click(canvas.part(0, y, height=1), state)


def outcome_text(world: World, pair: int) -> str:
    outcomes, first, last = world.outcomes, world.first_outcome[pair], world.first_outcome[pair + 1]
    if last - first > 1:
        names = list(dict.fromkeys(world.states[state] for state in outcomes.next_state[first:last]))
        return " or ".join(names) if len(names) <= 2 else f"one of {len(names)}"
    name, reward, noise = world.states[outcomes.next_state[first]], outcomes.reward[first], outcomes.noise[first]
    return f"{name} ({reward_text(reward, noise)})" if reward or noise else name
