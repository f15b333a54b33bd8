"""The Eligibility traces panel: who gets the credit, in each method's own terms."""

import math
from itertools import compress, islice
from typing import NamedTuple

from tdtui.drawing.bars import draw_bar
from tdtui.drawing.boards import Cell, cell_size, state_grids
from tdtui.drawing.canvas import Canvas, Line, in_ink
from tdtui.drawing.looks import has_looks, terrain_looks
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN, Shade
from tdtui.drawing.scale import Scale
from tdtui.drawing.table_view import ARROWS
from tdtui.drawing.working import Phase
from tdtui.drawing.working.notes import bare_name, noun
from tdtui.drawing.working.ratios import first_weighed
from tdtui.drawing.working.returns import symbol
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.layout import credits_many, has_lambda_return
from tdtui.ui.panel_sizes import FORWARD_WIDTH
from tdtui.ui.panels import weights
from tdtui.ui.view import View

SCALE = Scale(0, 1, "traces")
MOST_SHOWN = 2000


class Credit(NamedTuple):
    entry: int
    strength: float  # 1 for the full credit
    figure: float | None = None  # the number to show with it
    skipped: bool = False
    cut_off: bool = False  # a ratio of 0 left its return with no weight
    weight: float | None = None  # its product of ratios


def title(view: View) -> str:
    settings = view.settings
    if settings.method.sweeps:
        return "Changes"
    return "Visits and returns" if settings.waits else "Eligibility traces"


def draw(box: Box, view: View) -> None:
    credits, captions = credits_of(view)
    canvas = box.inner
    on_map = view.world.grid is not None and (len(credits) > 1 or is_worth_a_map(canvas, view))
    if forward := room_for_forward_view(canvas, view):
        weights.draw_table(canvas.part(canvas.width - forward, 0), view)
        canvas = canvas.part(0, 0, canvas.width - forward)
        box.caption(["n-step returns, and their blend Gλ", "n-step returns"], top=True)
    if on_map:
        draw_on_map(canvas, view, credits)
        if view.settings.method.sweeps and view.learns_q and credits:
            box.caption(["each cell's Q that moved most", "Q that moved most", "largest"], top=True)
    elif credits:
        draw_as_list(canvas.part(1, 0, canvas.width - 2), view, credits)
        if len(captions) > 2 and canvas.height >= 4:  # the longest wording is worth reading, and there is room
            paragraphs(box.padded.part(0, 2), [(captions.pop(0), box.palette.muted)])
            captions = []
    else:
        swept = view.settings.method.sweeps and view.run.step.count
        nothing = "This sweep moved nothing." if swept else "Nothing to credit yet."
        paragraphs(canvas, [(nothing, box.palette.faint)], centred=True)
    if on_map and (view.settings.uses_traces or (view.settings.method.sweeps and credits)):
        largest = abs(credits[0].figure or 0) if view.settings.method.sweeps else 1
        box.caption([Scale(0, float(f"{largest:.2g}") or 1, SCALE.ramp).legend(box.palette, cells) for cells in (9, 4)])
    if not on_map and len(credits) > canvas.height and canvas.height <= 2:  # the list has no row to say so
        box.caption([f"+{len(credits) - canvas.height:,} more"])
    box.caption(captions, left=True)


def is_worth_a_map(canvas: Canvas, view: View) -> bool:
    """A method that only ever lights one cell is not worth a map that must scroll."""
    return canvas.height > (2 if credits_many(view.settings) else state_grids(view.world)[0].rows)


def room_for_forward_view(canvas: Canvas, view: View) -> int:
    """Its width, or 0."""
    if not (view.run.step.time and has_lambda_return(view.run.stepped_with)):
        return 0
    if view.world.grid:
        beside_the_map = state_grids(view.world)[0].columns * 2 + 3 + FORWARD_WIDTH
        return FORWARD_WIDTH if canvas.width >= max(50, beside_the_map) else 0
    spare = canvas.width - 16 - longest_name(view)  # after the traces' numbers and bars
    return max(FORWARD_WIDTH, min(spare, canvas.width // 2)) if spare >= FORWARD_WIDTH else 0


def longest_name(view: View) -> int:
    world = view.world
    longest = max(map(len, compress(world.states, world.reachable)))
    return longest + 1 + max(map(len, world.actions)) if view.learns_q else longest


def credits_of(view: View) -> tuple[list[Credit], list[str]]:
    """The credits, newest first, and captions that say what they are."""
    run, settings = view.run, view.settings
    step, latest = run.step, run.latest
    if settings.method.sweeps:
        moved = [(entry, run.value(entry) - latest.before[entry]) for entry in latest.changed[:MOST_SHOWN]]
        moved.sort(key=lambda one: -abs(one[1]))
        credits = [Credit(entry, abs(change / moved[0][1]), change) for entry, change in moved]
        return credits, ["how far this sweep moved each", "moved this sweep"]
    if settings.waits:
        return waiting_credits(view)
    if traces := run.traces:
        fade = (latest.decay or 0.0) if view.phase is Phase.DECAY else 1.0
        lit = [(entry, trace * fade) for entry, trace in islice(traces.items(), MOST_SHOWN)]
        captions = [f"λ {settings.lam:g}, {settings.trace_kind}", f"λ {settings.lam:g}"]
        if latest.decay == 0 and not step.done and "traces cut" in settings.agent.wording:
            captions = ["cut by a non-greedy A′", "cut"]
        return [Credit(entry, trace, trace) for entry, trace in lit if trace], captions
    updated = dict.fromkeys(update.entry for update in latest.updates) if view.phase is not Phase.DECAY else {}
    credits = [Credit(entry, 1.0, 1.0) for entry in updated]
    if len(credits) > 1:
        return credits, [f"{len(credits):,} {noun(settings)}s learned in this step", f"{len(credits):,} learned"]
    if settings.uses_traces:
        return credits, [f"λ {settings.lam:g}"]
    if "lambda" not in settings.method.options:
        return credits, [f"one {noun(settings)} learns: it has no λ", "it has no λ"]
    hint, brief = ("", "") if view.locked else ("; L raises λ", "; L raises")
    only = f"λ = 0: only the last {noun(settings)} learns"
    return credits, [only + hint, "λ = 0 lights one entry" + hint, "λ=0: one" + brief]


def waiting_credits(view: View) -> tuple[list[Credit], list[str]]:
    run, step, n, latest = view.run, view.run.step, view.settings.n, view.run.latest
    first_waiting, solved = run.agent.first_waiting(), not run.agent.has_step_size
    first = max(latest.times.start if latest.times else first_waiting, step.time - MOST_SHOWN)
    credits = []
    for time, pair in reversed(list(enumerate(run.episode_pairs(first).tolist(), first))):
        if time in latest.cut_off:
            credits.append(Credit(run.entry_of(pair), 0.15, cut_off=True))
        elif time in latest.times:
            is_return = not solved or run.agent.backup == "return"
            figure = latest.returns[time - latest.times.start] if is_return else None
            weight = latest.stored.get(("W", first_weighed(run, time))) if run.agent.has_ratios else None
            credits.append(Credit(run.entry_of(pair), 1.0, figure, time in latest.skipped, weight=weight))
        else:
            credits.append(Credit(run.entry_of(pair), 0.35))
    if step.done and solved:
        return credits, ["added to the batch"]
    if latest.cut_off:
        return credits, ["✕ cut off by a ratio of 0", "✕ cut off"]
    if step.done and step.count:
        if any(credit.skipped for credit in credits):
            return credits, ["returns; ✕ repeat skipped", "✕ skipped"]
        return credits, ["updated, with their returns", "returns"]
    if n > 1:
        return credits, [f"a window of {n} steps: the oldest learns", f"window of {n} steps"]
    return credits, ["waiting for the episode's return", "waiting"]


def draw_on_map(canvas: Canvas, view: View, credits: list[Credit]) -> None:
    grid, shown, palette = state_grids(view.world)[0], view.estimate, canvas.palette
    narrowest = 1 if grid.margin + grid.columns <= canvas.width else 2  # a map that must scroll anyway keeps its shape
    size = cell_size(grid, canvas.width - grid.margin, canvas.height, narrowest)
    size = min(size[0], 2 * size[1] + 4), size[1]  # wide enough for a number, and no wider
    board = shown.board(canvas, grid, size, grid.margin, centred=True)
    board.label_columns()
    strongest: dict[int, Credit] = {}
    repeated = set()
    for credit in credits:
        state = view.run.state_of(credit.entry)
        if credit.skipped:
            repeated.add(state)
        elif state not in strongest or credit.strength >= strongest[state].strength:
            strongest[state] = credit
    strongest = {state: credit for state, credit in strongest.items() if credit.strength >= 0.005}
    shades = dict(zip(strongest, SCALE.shades(palette, [one.strength for one in strongest.values()]), strict=True))

    def draw_cell(cell: Cell) -> None:
        if credit := strongest.get(cell.state):
            fill, ink = shades[cell.state]
            text = ARROWS.get(view.world.action_name(credit.entry), "") if view.learns_q else ""
            if view.settings.method.sweeps and board.width in range(4, 7):  # the number alone, so that it has a gap
                text = ""
            if cell.state in repeated or credit.cut_off:
                text += "✕"
            if credit.figure is not None and board.width - len(text) >= 4:
                text += " " if text and board.width > 6 else ""
                text += short(credit.figure, min(6, board.width - len(text) - 1))
                fill, ink = palette.under_a_number(Shade(fill, ink))
            board.paint(cell, fill, text, ink)
        elif not shown.terrain(board, cell):
            floor = palette.board.floor(cell.row, cell.column)
            board.paint(cell, " ", "" if palette.rich else "·", floor if palette.rich else palette.faint)
        shown.mark_cursor(board, cell)

    looks = terrain_looks(view.world) if has_looks(view.world) else None
    board.draw_cells(draw_cell, looks, {*strongest, shown.cursor})


def draw_as_list(canvas: Canvas, view: View, credits: list[Credit]) -> None:
    palette = canvas.palette
    if view.settings.waits and view.run.step.done:
        credits = credits[::-1]  # the order in which they learn
    rows = credits[: canvas.height - 1 if len(credits) > canvas.height > 2 else canvas.height]
    # Accumulating traces pass 1. The scale leaves room for that, or the longest bar would never be seen to grow.
    least = 2 if view.settings.lam and view.settings.trace_kind == "accumulating" else 1
    bars = Scale(0, max(least, math.ceil(max(credit.strength for credit in credits))))
    entries = int(view.graded.sum())
    spaced = bool(view.settings.lam) and not view.settings.waits and 2 * entries < canvas.height
    tall = spaced and 6 * entries < canvas.height  # each bar has the whole width, below its name and number
    names = [bare_name(view.run, credit.entry) for credit in rows]
    column = min(canvas.width - 7, max(map(canvas.measure, names))) + 1
    for index, (credit, name) in enumerate(zip(rows, names, strict=True)):
        y = 6 * index + 1 if tall else 2 * index + 1 if spaced else index
        canvas.part(0, y, column - 1).write(0, 0, name, palette.faint if credit.skipped else PLAIN)
        line = canvas.part(column, y, height=1)
        if view.settings.waits:
            line.write(0, 0, line.first_fitting(fates_of(credit, view)))
        else:
            line.part(0, 0, 5).write_right(0, short(credit.figure or 0, 5), PLAIN if spaced else palette.muted)
            bar = canvas.part(0, y + 1) if tall else line.part(6, 0)
            draw_bar(bar, credit.strength, bars, palette.pink, thick=4 if tall else spaced)
    if len(rows) < min(len(credits), canvas.height + 1) and len(rows) < canvas.height:
        canvas.write(0, len(rows), f"+{len(credits) - len(rows):,} more", palette.faint)


def fates_of(credit: Credit, view: View) -> list[Line]:
    """What has become of a visit under a method that waits, in fewer and fewer words."""
    palette = view.palette
    if credit.skipped:
        return in_ink(palette.orange, "✕ a repeat", "✕")
    if credit.cut_off:
        return in_ink(palette.orange, "✕ cut off: W = 0", "✕ cut off", "✕")
    if credit.figure is None:
        return in_ink(palette.pink, "● waiting", "wait") if credit.strength < 1 else in_ink(palette.pink, "added")
    figure = (short(credit.figure, 5), palette.teal.strong)
    fates: list[Line] = [[(words, palette.muted), figure] for words in (f"{symbol(view.settings)} = ", "")]
    if credit.weight is not None:
        fates.insert(0, [*fates[0], ("  W = ", palette.muted), (short(float(credit.weight), 5), palette.pink)])
    return fates
