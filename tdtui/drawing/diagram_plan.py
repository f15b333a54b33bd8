"""Where a state diagram's boxes and arrows go.

The states stand in a row. Neighbours are joined by straight arrows; every other edge is an arc, above the row if it
points right or back to its own state, and below if it points left.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from tdtui.drawing.blocks import LARGE_WIDTH, large_text
from tdtui.drawing.edges import Edge, graph_of
from tdtui.worlds.world import NONE, World

LOWEST_BOX, TALLEST_BOX = 3, 11
VALUE_WIDTH = 5
LARGE_BOX = LARGE_WIDTH + 4, 9  # the least beside which rewards may be in large digits too
SHORT_ACTION = 5


class Labels(IntEnum):
    """How much the edges say, from least to most."""

    REWARDS = 0
    SHORT_ACTIONS = 1
    EVERYTHING = 2
    IN_WORDS = 3  # a count is spelled out, since ×2 can be read as a factor
    LARGE = 4


# Each with the most of a state's name, from the best to the least that is worth drawing.
BREVITIES = (
    (Labels.LARGE, 20), (Labels.IN_WORDS, 20), (Labels.EVERYTHING, 20), (Labels.EVERYTHING, 9),
    (Labels.SHORT_ACTIONS, 9), *((Labels.REWARDS, longest) for longest in (9, 7, 6, 5)),
)  # fmt: skip


class Arc(NamedTuple):
    edge: Edge
    above: bool
    start: int  # the columns at which it leaves and arrives
    end: int
    lane: int  # counted outward from the boxes
    label_at: int
    label_lane: int


class DiagramPlan(NamedTuple):
    boxes: dict[int, range]  # each state's columns
    top: int
    box_height: int
    straight: list[Edge]
    arcs: list[Arc]
    lane_pitch: int
    labels: Labels
    longest_name: int


def label_parts(edge: Edge, labels: Labels) -> tuple[str, str, str]:
    """The action, the reward, and the chance or the count."""
    if labels < Labels.EVERYTHING:
        is_kept = labels is Labels.SHORT_ACTIONS and cell_len(edge.action) <= SHORT_ACTION
        return edge.action if is_kept else "", edge.reward, ""
    spelled = labels >= Labels.IN_WORDS and edge.chance.startswith("×")
    return edge.action, edge.reward, f"({edge.chance[1:]} times)" if spelled else edge.chance


def label_width(edge: Edge, labels: Labels) -> int:
    action, reward, chance = label_parts(edge, labels)
    return cell_len(
        " ".join(filter(None, (action, large_text(reward)[0] if labels is Labels.LARGE else reward, chance)))
    )


def split_edges(states: Sequence[int], edges: Sequence[Edge]) -> tuple[list[Edge], list[Edge]]:
    """Those drawn straight, at most one each way between neighbours, and the rest."""
    straight: dict[tuple[int, int], Edge] = {}
    for edge in edges:
        if abs(states.index(edge.source) - states.index(edge.target)) == 1:
            straight.setdefault((edge.source, edge.target), edge)
    return list(straight.values()), [edge for edge in edges if edge not in straight.values()]


def gap_needed(states: Sequence[int], index: int, straight: Sequence[Edge], labels: Labels) -> int:
    """After the box at `index`. A lone arrow has its action above it and its reward below."""
    between = [edge for edge in straight if {edge.source, edge.target} == set(states[index : index + 2])]
    if len(between) == 1:
        action = label_parts(between[0], labels)[0]
        above = cell_len(action) + bool(action) - 2 * (labels is Labels.SHORT_ACTIONS)  # which may touch the boxes
        return 2 + max(2, above, label_width(between[0]._replace(action=""), labels))
    return 2 + max((label_width(edge, labels) + 1 for edge in between), default=0)


def ports(states: Sequence[int], arcs: Sequence[Edge]) -> dict[tuple[int, bool], list[tuple[Edge, bool]]]:
    """The arcs' ends on the top and the bottom of each box, left to right, each with whether the arc leaves there.

    Shorter arcs are nearer to the side that they go to, so that nested arcs do not cross.
    """
    found: dict[tuple[int, bool], list[tuple[tuple[int, int, int], Edge, bool]]] = defaultdict(list)
    for rank, edge in enumerate(arcs):
        span = states.index(edge.target) - states.index(edge.source)
        for state, toward, leaves in ((edge.source, span, True), (edge.target, -span, False)):
            side = (toward > 0) - (toward < 0)
            order = (side, -toward, -side * rank) if span else (0, 0, -rank - 1 if leaves else rank + 1)
            found[state, span >= 0].append((order, edge, leaves))
    return {key: [end[1:] for end in sorted(ends, key=lambda end: end[0])] for key, ends in found.items()}


def least_widths(world: World, states: Sequence[int], arcs: Sequence[Edge], longest_name: int) -> list[int]:
    ends, widths = ports(states, arcs), []
    for state in states:
        name = cell_len(world.states[state][:longest_name]) + 1  # and the agent's mark
        arrows = max(len(ends.get((state, above), ())) for above in (True, False))
        widths.append(2 + max(name, VALUE_WIDTH if world.reachable.item(state) else 0, 2 * arrows - 1))
    return widths


def placed_arcs(boxes: dict[int, range], edges: Sequence[Edge], labels: Labels, width: int) -> list[Arc]:
    """Each takes the innermost lane in which it and its label are clear of the others."""
    states, columns = list(boxes), {}
    above = {edge: states.index(edge.target) >= states.index(edge.source) for edge in edges}
    for (state, _), ends in ports(states, edges).items():
        inside = boxes[state][1:-1]
        for index, port in enumerate(ends):
            columns[port] = inside[(2 * index + 1) * len(inside) // (2 * len(ends))]
    arcs: list[Arc] = []
    taken: list[tuple[bool, int, int, int]] = []  # the side, the lane, and the first and last columns
    for edge in sorted(edges, key=lambda edge: abs(columns[edge, True] - columns[edge, False])):
        start, end, size = columns[edge, True], columns[edge, False], label_width(edge, labels) + 3
        left, right = sorted((start, end))
        others = [x for (other, _), x in columns.items() if other != edge and above[other] == above[edge]]
        label_at, raised = place_label(left, right, size, others, width)
        left, right = min(left, label_at), max(right, label_at + size - 1)
        inner = (lane for side, lane, first, last in taken if side == above[edge] and first <= right and left <= last)
        lane = max(inner, default=-1) + 1
        taken.append((above[edge], lane + raised, left, right))
        arcs.append(Arc(edge, above[edge], start, end, lane, label_at, lane + raised))
    return arcs


def place_label(left: int, right: int, size: int, others: Sequence[int], width: int) -> tuple[int, bool]:
    """Its column, and whether it needs the next lane out. An arc too short to carry it has it beside or beyond."""
    centred = (left + right - size + 1) // 2
    if size < right - left:
        return centred, False
    for beside in (right + 1, left - size):
        if 0 <= beside <= width - size and not any(beside <= x < beside + size for x in others):
            return beside, False
    return max(0, min(centred, width - size)), True


def lane_counts(arcs: Sequence[Arc]) -> list[int]:
    """Above and below."""
    return [max((arc.label_lane + 1 for arc in arcs if arc.above == above), default=0) for above in (True, False)]


def attempt(world: World, width: int, height: int, only_from: int, labels: Labels, longest: int) -> DiagramPlan | None:
    graph = graph_of(world)
    assert graph
    states, (straight, arcs) = graph.states, split_edges(*graph)
    both_ways, large = len({frozenset(edge[:2]) for edge in straight}) < len(straight), labels is Labels.LARGE
    if large and (both_ways or not all(large_text(edge.reward) for edge in graph.edges)):
        return None
    gaps = [gap_needed(states, index, straight, labels) for index in range(len(states) - 1)]
    if only_from != NONE:
        straight, arcs = ([edge for edge in edges if edge.source == only_from] for edges in (straight, arcs))
    widths = least_widths(world, states, arcs, longest)
    spare = width - sum(widths) - sum(gaps)
    if spare < 0:
        return None
    # Boxes grow toward one size, and then the gaps take what is left.
    for size in range(1, min(31, 3 * height) + 1):
        grown = [
            max(box, size) if world.reachable.item(state) else box for box, state in zip(widths, states, strict=True)
        ]
        if width - sum(grown) - sum(gaps) >= spare // 6:
            widths = grown
    extra = min(16, (width - sum(widths) - sum(gaps)) // max(1, len(gaps)))
    steps = [box + gap + extra for box, gap in zip(widths, gaps, strict=False)]
    lefts = accumulate(steps, initial=(width - sum(steps) - widths[-1]) // 2)
    boxes = {state: range(left, left + size) for state, left, size in zip(states, lefts, widths, strict=True)}

    placed = placed_arcs(boxes, arcs, labels, width)
    lanes = lane_counts(placed)
    pitch = 4 if large else 2 if height >= 2 * sum(lanes) + 9 else 1
    above, below = (2 + 2 * large + pitch * (count - 1) if count else 0 for count in lanes)
    box_height = min(height - above - below, TALLEST_BOX, max(7 if max(widths) >= 11 else 5, max(widths) // 2))
    if box_height < LOWEST_BOX + both_ways or (large and (max(widths) < LARGE_BOX[0] or box_height < LARGE_BOX[1])):
        return None
    top = above + (height - above - below - box_height) // 2
    return DiagramPlan(boxes, top, box_height, straight, placed, pitch, labels, longest)


@lru_cache(maxsize=64)
def plan_diagram(
    world: World, width: int, height: int, only_from: int = NONE, blocks: bool = True
) -> DiagramPlan | None:
    """With every edge, or with those of one state. None if it does not fit. Large digits need `blocks`."""
    if not graph_of(world):
        return None
    plans = (attempt(world, width, height, only_from, *brevity) for brevity in BREVITIES[0 if blocks else 1 :])
    return next(filter(None, plans), None)


@lru_cache(maxsize=4)
def diagram_sizes(world: World) -> list[tuple[int, int]]:
    """The least room for the whole diagram: with all of its labels, and with the fewest. Empty if it has none."""

    def sizes() -> Iterator[tuple[int, int]]:
        if graph := graph_of(world):
            straight, arcs = split_edges(*graph)
            for labels, longest in ((Labels.EVERYTHING, 20), BREVITIES[-1]):
                gaps = (gap_needed(graph.states, index, straight, labels) for index in range(len(graph.states) - 1))
                width = max(24, sum(least_widths(world, graph.states, arcs, longest)) + sum(gaps))
                plan = attempt(world, width, 1000, NONE, labels, longest)
                assert plan
                yield width, LOWEST_BOX + 1 + sum(count + 1 for count in lane_counts(plan.arcs) if count)

    return list(sizes())
