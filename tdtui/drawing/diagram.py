"""A small world as a diagram: a box for each state with its value, and an arrow for each edge with its reward."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tdtui.drawing.blocks import LARGE_WIDTH, large_number, large_text, lowered
from tdtui.drawing.canvas import Canvas, Line, Span
from tdtui.drawing.diagram_plan import VALUE_WIDTH, Arc, DiagramPlan, Labels, label_parts, plan_diagram
from tdtui.drawing.edges import Edge
from tdtui.drawing.lines import draw_arrow, draw_border
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN, Ink, Palette
from tdtui.drawing.table_view import TableView
from tdtui.worlds.world import NONE


class Transition(NamedTuple):
    pair: int = NONE
    next_state: int = NONE
    reward: float = 0.0
    notes: Mapping[int, Sequence[str]] = {}  # by state: what the step did to its value, in fewer and fewer words


class EdgeStyle(NamedTuple):
    ink: Ink
    taken: bool
    action: Line
    outcome: Line
    large: Sequence[str] = ()  # the reward's rows, for which `outcome` begins with a gap

    @property
    def label(self) -> Line:
        return [*self.action, (" ", PLAIN), *self.outcome] if self.action else self.outcome


def draw_diagram(canvas: Canvas, shown: TableView, latest: Transition) -> bool:
    """If every edge will not fit, those of the state in focus. False if even they will not, with nothing drawn."""
    world, blocks = shown.world, not canvas.palette.ascii_only
    plan = plan_diagram(world, canvas.width, canvas.height, NONE, blocks)
    if plan is None:
        left = world.pair_state.item(latest.pair) if latest.pair != NONE and shown.cursor == NONE else shown.focus
        plan = plan_diagram(world, canvas.width, canvas.height, left, blocks)
    if plan is None:
        return False
    styles = {
        edge: style_of_edge(canvas.palette, shown, edge, latest, plan.labels)
        for edge in (*plan.straight, *(arc.edge for arc in plan.arcs))
    }
    for arc in sorted(plan.arcs, key=lambda arc: styles[arc.edge].taken):
        draw_arc(canvas, plan, arc, styles[arc.edge])
    for arc in plan.arcs:
        style, y = styles[arc.edge], label_row(plan, arc)
        end = canvas.write(arc.label_at, y, [(" ", PLAIN), *style.label, (" ", PLAIN)])
        draw_large_reward(canvas, end - 1 - canvas.measure(style.outcome), y - 1, style)
    for edge in plan.straight:
        draw_straight(canvas, plan, edge, styles[edge])
    boxes = {state: canvas.part(span.start, plan.top, len(span), plan.box_height) for state, span in plan.boxes.items()}
    values = value_rows(boxes, shown)
    for state, box in boxes.items():
        draw_state(box, shown, state, values.get(state, []), plan.longest_name)
        if note := box.first_fitting([f" {note} " for note in latest.notes.get(state, ())], box.width - 2):
            box.write_centred(box.height - 1, note, PLAIN.strong)
    return True


def draw_large_reward(canvas: Canvas, x: int, top: int, style: EdgeStyle) -> None:
    for y, row in enumerate(style.large, top):
        canvas.put(x, y, row, canvas.palette.teal)


def value_rows(boxes: dict[int, Canvas], shown: TableView) -> dict[int, list[str]]:
    """In large digits where a box holds most numbers, or where every box holds its own."""
    value = shown.by_state.table.item
    insides = {state: inside_of(box) for state, box in boxes.items() if shown.world.reachable.item(state)}
    large = {state: large_number(inside.part(2, 0), value(state)) for state, inside in insides.items()}
    rows = {}
    for state, inside in insides.items():
        is_large = large[state] and (inside.width >= LARGE_WIDTH + 2 or all(large.values()))
        rows[state] = large[state] if is_large else [short(value(state), max(VALUE_WIDTH, min(7, inside.width - 2)))]
    return rows


def inside_of(box: Canvas) -> Canvas:
    return box.part(1, 1, box.width - 2, box.height - 2)


def style_of_edge(palette: Palette, shown: TableView, edge: Edge, latest: Transition, labels: Labels) -> EdgeStyle:
    taken = edge.was_taken(latest.pair, latest.next_state, latest.reward)
    has_choice = len(shown.world.pairs(edge.source)) > len(edge.pairs)
    greedy = has_choice and any(map(shown.is_greedy, edge.pairs))
    ink = palette.orange.strong if taken else PLAIN if greedy else palette.muted
    action, reward, chance = label_parts(edge, labels)
    outcome: list[Span] = [(reward, palette.teal.lit if taken else palette.teal.strong)]
    if large := large_text(reward) if labels is Labels.LARGE else []:
        outcome = [(" " * len(large[0]), PLAIN)]
    if chance:
        outcome.append((f" {chance}", palette.muted))
    return EdgeStyle(ink, taken, [(f"*{action}" if greedy else action, ink)] if action else [], outcome, large)


def lane_row(plan: DiagramPlan, arc: Arc) -> int:
    away = 2 + (plan.labels is Labels.LARGE) + plan.lane_pitch * arc.lane
    return plan.top - away if arc.above else plan.top + plan.box_height - 1 + away


def label_row(plan: DiagramPlan, arc: Arc) -> int:
    outward = arc.label_lane - arc.lane
    return lane_row(plan, arc) + (-outward if arc.above else outward)


def draw_arc(canvas: Canvas, plan: DiagramPlan, arc: Arc, style: EdgeStyle) -> None:
    near, far = plan.top - 1 if arc.above else plan.top + plan.box_height, lane_row(plan, arc)
    draw_arrow(canvas, [(arc.start, near), (arc.start, far), (arc.end, far), (arc.end, near)], style.ink, style.taken)


def draw_straight(canvas: Canvas, plan: DiagramPlan, edge: Edge, style: EdgeStyle) -> None:
    source, target = plan.boxes[edge.source], plan.boxes[edge.target]
    forward = source.start < target.start
    first, last = (source.stop, target.start) if forward else (target.stop, source.start)
    gap, y = canvas.part(first, plan.top, last - first, plan.box_height), (plan.box_height - 1) // 2
    if not any(other[:2] == (edge.target, edge.source) for other in plan.straight):
        gap.write_centred(y - 1, style.action)
        gap.write_centred(y + 1 + bool(style.large), style.outcome)
        draw_large_reward(gap, (gap.width - gap.measure(style.outcome)) // 2, y + 1, style)
    else:
        y = plan.box_height // 2 - 1 if forward else (plan.box_height + 1) // 2
        gap.write_centred(y - 1 if forward else y + 1, style.label)
    ends = [(0, y), (gap.width - 1, y)]
    draw_arrow(gap, ends if forward else ends[::-1], style.ink, style.taken)


def abbreviated(name: str, longest: int) -> str:
    """A word that is cut ends in a full stop."""
    if len(name) <= longest or " " in name[longest - 1 : longest + 1]:
        return name[:longest].rstrip()
    return name[: longest - 1].rstrip() + "."


def draw_state(box: Canvas, shown: TableView, state: int, rows: list[str], longest_name: int) -> None:
    """It is shaded once it has learned a value. The working lights its value, or its border if the digits are large."""
    palette, values = box.palette, shown.by_state
    inside, has_value = inside_of(box), bool(rows)
    lit = values.lit.get(state) if has_value and not shown.by_pair else None  # a lit Q is not the value shown here
    border = PLAIN.strong if state == shown.cursor else lit if lit and len(rows) > 1 else None
    draw_border(box, border or palette.muted, heavy=bool(border))
    shown.pick_on_click(box, state)

    ink = PLAIN if has_value else palette.muted
    if has_value and palette.rich and values.has_value(state) and values.levels(palette).item(state) != NONE:
        ink = values.shade(palette, state)[0].ink
    inside.fill(" ", ink)
    value_ink = lit.lit if lit and len(rows) == 1 else ink
    # Bold on a shade would send the shade's colour twice more whenever the box changes.
    name, name_ink = abbreviated(shown.world.states[state], longest_name), ink if ink.back else ink.strong
    if state == shown.agent:
        name, name_ink = str(inside.first_fitting([f" ● {name} ", f"● {name}", f"●{name}"])), palette.agent
    if rows and inside.height <= len(rows) + (len(rows) > 1):  # the name goes in the border
        box.part(1, 0, inside.width).write_centred(0, name, name_ink if state == shown.agent else PLAIN.strong)
        for y, row in enumerate(lowered(rows) if len(rows) > 1 else rows):
            inside.write_centred(y, row, value_ink)
        return
    spacing = int(inside.height > len(rows) + 3 > 4)
    if len(rows) > 1 and not spacing:
        rows = lowered(rows)  # so that the digits do not touch the name
    top = (inside.height - len(rows) - 1) // 2
    inside.write_centred(top, name, name_ink)
    for y, row in enumerate(rows, top + 1 + spacing):
        inside.write_centred(y, row, value_ink)
