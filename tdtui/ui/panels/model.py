"""The Model panel: what a method that plans believes, what it has just imagined, and what waits in its queue."""

from dataclasses import replace

import numpy as np

from tdtui.agents.planning_agent import outcomes_vary
from tdtui.drawing.bars import draw_bar
from tdtui.drawing.boards import state_grids
from tdtui.drawing.canvas import Canvas, Line, in_ink
from tdtui.drawing.maps import map_cell_size
from tdtui.drawing.model_map import Mark, aimed_at, believed_cells, draw_model_map
from tdtui.drawing.numbers import number, short
from tdtui.drawing.palette import PLAIN, Ink, Palette
from tdtui.drawing.scale import Scale
from tdtui.drawing.table_view import drawn_text, glyph_of
from tdtui.drawing.working.notes import bare_name
from tdtui.explain.record import StepRecord, moves_value
from tdtui.runs.planning import beliefs_of, queue_of
from tdtui.solvers.truth import graded_entries
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.panel_sizes import QUEUE_WIDTH
from tdtui.ui.view import View

REAL, PLANNED, QUEUED, STALE = "●", "○", "□", "!"
MOST_QUEUED = 10  # that are marked on the map
# More marks than these could not be followed, or sent in a kilobyte a step. Those that moved a value come first.
# They are the latest, since the largest would make random planning look prioritized.
MOST_PLANNED, MOST_PLANNED_EACH = 10, 5
MOST_SWEPT = 15  # those from a queue lie next to each other, and are cheaper to send
PRIORITY_SCALE = Scale(0, 1, "traces")


def filled(palette: Palette, colour: int, text: int, plain: Ink) -> Ink:
    return Ink(f"color({text})", f"color({colour})", bold=True) if palette.rich else plain.lit


def moved_ink(palette: Palette, share: float = 1.0) -> Ink:
    """Brighter for a larger share of the step's largest change."""
    colour = 93 if share >= 0.1 else 55 if share >= 0.001 else 53
    return filled(palette, colour, 231, palette.violet)


def stale_ink(palette: Palette) -> Ink:
    return filled(palette, 202, 16, Ink("bright_red") if palette.depth == "16" else PLAIN)


class ModelView:
    """One learner's model, for one frame."""

    def __init__(self, view: View) -> None:
        run = view.run
        self.view, self.world, self.beliefs, self.queue = view, run.world, beliefs_of(run), queue_of(run)
        self.stale = self.beliefs.stale(self.world)
        self.has_stepped = run is view.record and run.step.count > 0 and not view.actor
        self.record = run.latest if self.has_stepped else StepRecord()

    def marks(self) -> list[Mark]:
        """Each is more important than those before it."""
        palette, planned = self.view.palette, self.record.planned
        marks = [Mark(QUEUED, palette.pink.strong, pair) for pair, _ in reversed((self.queue or [])[:MOST_QUEUED])]
        alone = MOST_PLANNED if self.queue is None else MOST_SWEPT
        most = MOST_PLANNED_EACH if self.view.comparing else alone
        changes = [(abs(update.new - update.old), update.entry) for update in planned if moves_value(update)]
        changes = sorted(changes[-most:])
        idle = [update.entry for update in reversed(planned) if not moves_value(update)][: most - len(changes)]
        marks += [Mark(PLANNED, palette.violet, pair) for pair in reversed(idle)]
        marks += [Mark(PLANNED, moved_ink(palette, size / changes[-1][0]), pair) for size, pair in changes]
        marks += [Mark(STALE, stale_ink(palette), pair) for pair in np.flatnonzero(self.stale).tolist()]
        if self.has_stepped:
            marks.append(Mark(REAL, palette.agent, self.view.run.step.pair))
        if self.record.whole and planned:  # the one that a replay has come to
            ink = filled(palette, 183, 16, palette.violet._replace(underline=True))
            marks.append(Mark(PLANNED, ink, planned[-1].entry))
        return marks


def draw(box: Box, view: View) -> None:
    model, canvas = ModelView(view), box.inner
    if model.queue is not None:
        width = queue_width(canvas, view)
        draw_queue(canvas.part(canvas.width - width, 0), model)
        canvas = canvas.part(0, 0, canvas.width - width)
    if model.world.grid:
        draw_as_map(canvas, model)
    else:
        draw_as_list(canvas.part(1, 0, canvas.width - 2), model)
    draw_captions(box, model)
    draw_legend(box, model, drawn_text(canvas).count(PLANNED))


def queue_width(canvas: Canvas, view: View) -> int:
    """The queue also takes whatever the map leaves."""
    if not view.world.grid:
        return max(QUEUE_WIDTH, canvas.width * 2 // 5)
    grid = state_grids(view.world)[0]
    cell_width, _ = map_cell_size(grid, canvas.width - QUEUE_WIDTH - grid.margin, canvas.height)
    return max(QUEUE_WIDTH, min(2 * QUEUE_WIDTH, canvas.width - grid.margin - cell_width * grid.columns - 1))


def draw_as_map(canvas: Canvas, model: ModelView) -> None:
    world, palette = model.world, canvas.palette
    # An update that moved nothing needs no arrow, and a map full of them would hide the rest.
    idle = Mark(PLANNED, palette.board.planned)
    marks = {
        world.pair_state.item(mark.pair): idle if mark[:2] == (PLANNED, palette.violet) else mark
        for mark in model.marks()
    }
    shown = replace(model.view.estimate, world=world)
    if model.record.whole and model.record.main:  # a large map scrolls to follow the planning
        shown = replace(shown, agent=world.pair_state.item(model.record.main.entry))
    draw_model_map(canvas, shown, believed_cells(world, model.beliefs, model.stale), marks)


def draw_as_list(canvas: Canvas, model: ModelView) -> None:
    """The marked entries, most important first, and then the others."""
    world, beliefs, palette = model.world, model.beliefs, canvas.palette
    marked = model.marks()
    marks = {mark.pair: mark for mark in marked}
    pairs = dict.fromkeys(mark.pair for mark in reversed(marked))
    pairs |= dict.fromkeys(np.flatnonzero(beliefs.known)[: canvas.height].tolist())
    if not pairs:
        paragraphs(canvas, [("It knows nothing yet.", palette.faint)], centred=True)
    rows = list(pairs)[: canvas.height]
    steps = [f"{bare_name(model.view.run, pair)} → {world.states[beliefs.next_state[pair]]}" for pair in rows]
    column = 3 + max(map(canvas.measure, steps), default=0)
    words = "reward " if canvas.width - column >= 13 else ""
    for y, (pair, step) in enumerate(zip(rows, steps, strict=True)):
        if pair in marks:
            canvas.write(0, y, marks[pair].symbol, marks[pair].ink)
        canvas.write(2, y, step)
        canvas.write(column, y, words + number(beliefs.reward.item(pair), 2), palette.teal)


def draw_queue(canvas: Canvas, model: ModelView) -> None:
    queue, world, palette = model.queue or [], model.world, canvas.palette
    canvas.part(0, 0, 1).fill("│", palette.faint)
    canvas = canvas.part(1, 0)
    count = (f" {len(queue):,}", PLAIN)
    headings: list[Line] = [[(words, palette.pink.strong), count] for words in (f"{QUEUED} queue", "queue", QUEUED)]
    canvas.write(0, 0, canvas.first_fitting(headings))
    if not queue:
        canvas.write(2, 1, "empty", palette.faint)
        return
    rows = queue[: canvas.height - 1]
    names = [
        world.states[world.pair_state[pair]] + glyph_of(world.action_name(pair))
        if world.grid
        else bare_name(model.view.run, pair)
        for pair, _ in rows
    ]
    column = min(canvas.width - 6, max(map(canvas.measure, names), default=0))
    for y, (name, (_, priority)) in enumerate(zip(names, rows, strict=True), 1):
        canvas.part(0, y, column).write(0, 0, name)
        canvas.part(column + 1, y, 5).write_right(0, short(priority, 5, 4), palette.muted)
        draw_bar(canvas.part(column + 7, y, height=1), priority / queue[0][1], PRIORITY_SCALE, palette.pink)


def draw_captions(box: Box, model: ModelView) -> None:
    palette, world, settings = box.palette, model.world, model.view.settings
    if stale := int(model.stale.sum()):
        box.caption(in_ink(stale_ink(palette), f"{STALE} {stale:,} stale", STALE), top=True)
    if outcomes_vary(world):
        wordings = ("wrong: it keeps only the last outcome", "wrong: outcomes vary", "wrong here")
        box.caption(in_ink(palette.orange, *slip_captions(model), *wordings), top=True)
    if "bonus" in settings.method.options and (kappa := settings["bonus"]):
        box.caption(in_ink(palette.violet, f"plans with R + {kappa:g}√τ", f"R + {kappa:g}√τ", "R+κ√τ"), top=True)
    pairs = graded_entries(world, True)
    known = f"{int((model.beliefs.known & pairs).sum()):,} of {int(pairs.sum()):,}"
    box.caption([f"knows {known} pairs", f"knows {known}"], top=True)


def slip_captions(model: ModelView) -> list[str]:
    """What the model now believes of the latest real move, if that slipped."""
    world, pair = model.world, model.view.run.step.pair
    if not (model.has_stepped and world.grid):
        return []
    state, believed = world.pair_state[pair], model.beliefs.next_state[pair]
    if believed in (state, aimed_at(world)[pair]):
        return []
    name, action, landing = world.states[state], world.action_name(pair), world.states[believed]
    return [f"believes {action} from {name} always leads to {landing}", f"{name}{glyph_of(action)} always to {landing}"]


def draw_legend(box: Box, model: ModelView, marked: int) -> None:
    """`marked` is how many planned updates are drawn: only so many are, and one to a cell."""
    palette, planned = box.palette, model.record.planned
    total, count = f"{len(planned):,} planned", sum(map(moves_value, planned))
    in_full = in_brief = total
    if marked < len(planned):
        in_full, in_brief = f"{total}, {marked} shown", f"{marked} of {len(planned):,} shown"
    wordings = [
        ("last real move", in_full, f"{count:,} moved a value"),
        ("real", in_full, f"{count:,} moved a value"),
        ("real", in_full, f"{count:,} moved"),
        ("real", in_brief, f"{count:,} moved"),
        ("real", "planned", "moved"),
        ("real", "", "moved"),
    ]
    keys = (REAL, palette.agent), (PLANNED, palette.violet), (PLANNED, moved_ink(palette))
    legends: list[Line] = []
    for wording in wordings:
        entries = [
            [(" ", PLAIN), key, (f" {words}", palette.muted)] for key, words in zip(keys, wording, strict=True) if words
        ]
        legends.append([span for entry in entries for span in entry][1:])
    box.caption(legends, left=True)
    if count and not (model.record.whole or model.view.moving or model.view.locked):
        box.caption(["I replays them", "I replays"])
