"""The top line, the footer, and the notice that appears just above it."""

from typing import NamedTuple

from tdtui.drawing.canvas import Canvas, Line
from tdtui.drawing.palette import PLAIN
from tdtui.settings.validation import idle_reason
from tdtui.ui.hyperparameters import HYPERPARAMETERS, has_setting, value_text
from tdtui.ui.layout import only_sweeps
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.state import AppState
from tdtui.ui.state_parts import Hint

ALWAYS = 99  # as a rank


class Item(NamedTuple):
    rank: int  # the lowest is given up first for room
    line: Line
    key: str  # what a click on it presses


def top_items(state: AppState) -> tuple[list[Item], list[Item]]:
    """Those on the left, and those on the right."""
    palette, timeline, settings = state.display.palette, state.timeline, state.run.settings
    status = (" running ", palette.teal.lit) if state.moving else (" paused ", palette.orange.lit)
    titles = " vs ".join(dict.fromkeys(run.settings.title for run in timeline.runs))
    counts = {"episode": timeline.episodes, "step": timeline.tick}
    if only_sweeps(timeline):
        counts = {"sweep": timeline.tick}
    world = Item(3, [(state.world.name[:24], palette.muted)], "w")
    seed = Item(1, [(f"seed {settings.seed}", palette.faint)], "p")
    if state.selection.many_runs:
        return [world, Item(ALWAYS, [("many seeds", PLAIN.strong)], "n")], [seed]
    left = [
        world,
        Item(6, [(titles, PLAIN.strong)], "m"),
        Item(ALWAYS, [status], "space"),
        *(Item(ALWAYS, [(f"{unit} ", palette.muted), (f"{count:,}", PLAIN)], "j") for unit, count in counts.items()),
    ]
    ranks = {"epsilon": 7, "alpha": 5, "gamma": 4, "lambda": 5 if settings.lam else 2}
    right = []
    for setting in HYPERPARAMETERS:
        runs = [run for run in timeline.runs if has_setting(run.settings, setting.name)]
        if not runs:
            continue
        rank, inks = ranks.get(setting.name, 6), (palette.muted, PLAIN)
        if all(idle_reason(state.world, run.settings, setting.name) for run in runs):
            rank, inks = rank if setting.name == "epsilon" else 1, (palette.faint, palette.faint)
        values = "|".join(dict.fromkeys(value_text(run, setting.name) for run in runs))
        right.append(Item(rank, [(f"{setting.symbol} ", inks[0]), (values, inks[1])], "p"))
    return left, [*right, seed]


def draw_top_line(state: AppState, canvas: Canvas) -> None:
    left, right = top_items(state)
    # Room is kept for longer counters and for "running", so that nothing comes and goes as they grow.
    growth = max(0, 5 - len(f"{state.timeline.tick:,}")) + max(0, 2 - len(str(state.timeline.episodes)))
    room = canvas.width - 1 - growth - (0 if state.moving else 1)

    def width(items: list[Item], gap: int) -> int:
        return sum(canvas.measure(item.line) + gap for item in items) - gap

    while width(left + right, 1) > room:
        least = min(reversed(left + right), key=lambda item: item.rank)
        if least.rank == ALWAYS:
            break
        (left if least in left else right).remove(least)
    gap, x = 2 if width(left + right, 2) <= room else 1, 1
    for item in left + right:
        if item in right[:1]:
            x = max(x, canvas.width - 1 - width(right, gap))
        press_on_click(canvas.part(x, 0, canvas.measure(item.line)), state, item.key)
        x = canvas.write(x, 0, item.line) + gap


def press_on_click(canvas: Canvas, state: AppState, key: str) -> None:
    canvas.on_click(lambda x, y: state.signals.press(key))


def draw_footer(canvas: Canvas, state: AppState, heading: Line, hints: list[Hint]) -> None:
    """As many hints as fit, chosen by rank and shown in their own order."""

    def line(hint: Hint) -> Line:
        return [(hint.name, canvas.palette.blue.strong), (f" {hint.label}", canvas.palette.muted)]

    x = canvas.write(1, 0, heading) + 2 if heading else 1
    room, kept = canvas.width - x + 1, []
    for hint in sorted(hints, key=lambda hint: -hint.rank):
        if (size := canvas.measure(line(hint)) + 2) <= room:
            kept.append(hint)
            room -= size
    for hint in sorted(kept, key=hints.index):
        area = canvas.part(x, 0, canvas.measure(line(hint)))
        press_on_click(area, state, hint.keys[0])
        if len(hint.keys) == 2:  # as in "-/+ 5/s": the second key and the label press the second
            press_on_click(area.part(canvas.measure(hint.name) - 1, 0), state, hint.keys[1])
        x = canvas.write(x, 0, line(hint)) + 2


def notice_panes(state: AppState, body: Rect) -> list[Pane]:
    palette, ink = state.display.palette, state.display.palette.teal.lit
    if state.notice:
        text, ink = state.notice.text, palette.pink.lit if state.notice.alarm else ink
    elif state.task:
        text = f"{state.task.label}. Esc cancels." if state.task.cancellable else f"{state.task.label}."
    elif state.playback.seek:
        text = f"Running {state.playback.seek.label}. Esc stops."
    else:
        return []
    rows = Canvas(body.width - 2, 0, palette).wrap([(text.replace("\n", " "), ink)])[: body.height // 2]

    def draw(canvas: Canvas) -> None:
        canvas.fill(" ", ink)
        canvas.write_rows(rows, x=1)

    return [Pane("notice", body.rows(-len(rows))[1], draw, on_top=True)]
