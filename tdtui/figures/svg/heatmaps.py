"""Boards as coloured cells, with as much in each as there is room for: its value, its greedy actions, its terrain."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from tdtui.drawing.numbers import number
from tdtui.figures.svg import shapes
from tdtui.figures.svg.boards import Board
from tdtui.figures.svg.shapes import ACCENT, GREY, Box, centred_text, filled, minus, size_to_fit, stroke, text
from tdtui.figures.svg.values import UNTRIED, Scale, Values, ink_on
from tdtui.solvers import bellman, truth
from tdtui.worlds.world import NONE

LARGEST_CELL = 130
SMALLEST_NUMBER = 8  # the size of the font
SMALLEST_CELL = 12  # that has a border, and something drawn in it
TERRAIN = {"wall": "#4a4a4a", "cliff": "#c9c9c9", "hole": "#c9c9c9", "goal": "#ffd24d"}
UNREACHABLE = "#f0f0f0"
ACTION_COLOURS = ("#f5c389", "#9ccbee")
TELEPORT = "#a3327f"
GAP = 12


class Arrangement(NamedTuple):
    cell: float  # the height of a cell
    stretch: float  # its width over its height
    columns: int  # of boards


def margins(board: Board) -> tuple[float, float]:
    """The room at the left of the cells, and that above and below them together."""
    return (26 if board.row_names else 0), 20 * (bool(board.title) + bool(board.column_names)) + 26 * bool(board.wind)


def arrange(boards: Sequence[Board], box: Box) -> Arrangement:
    """The number of boards to a row that gives the largest cells. Only tables of numbers may have wide cells."""
    board, (left, labels) = boards[0], margins(boards[0])
    widest = 1.9 if board.title and board.row_names else 1.0
    choices = []
    for columns in range(1, len(boards) + 1):
        if len(boards) > 4 or len(boards) % columns == 0:
            tile = box.tiles(ceil(len(boards) / columns), columns, GAP)[0]
            width = (tile.width - left) / board.columns
            height = min(LARGEST_CELL, width, (tile.height - labels) / board.rows)
            choices.append(Arrangement(height, min(widest, width / height), columns))
    return max(choices, key=lambda choice: choice.cell * choice.cell * choice.stretch if choice.cell > 0 else 0)


def draw_boards(boards: Sequence[Board], values: Values, scale: Scale, box: Box) -> Iterator[str]:
    cell, stretch, columns = arrange(boards, box)
    (left, labels), rows = margins(boards[0]), ceil(len(boards) / columns)
    width, height = cell * stretch * boards[0].columns, cell * boards[0].rows
    used = box.centred(columns * (left + width + GAP) - GAP, rows * (labels + height + GAP) - GAP)
    for board, tile in zip(boards, used.tiles(rows, columns, GAP), strict=False):
        top = 20 * (bool(board.title) + bool(board.column_names))
        yield from Heatmap(board, values, scale, Box(tile.x + left, tile.y + top, width, height)).parts()


def arrow_stride(cell: float) -> int:
    """Where cells are too small for an arrow each, only those this many apart have one."""
    return 1 if cell >= SMALLEST_CELL else ceil(1.5 * SMALLEST_CELL / cell)


def has_route(values: Values) -> bool:
    return values.greedy is not None and truth.is_certain(values.world)


class Heatmap:
    def __init__(self, board: Board, values: Values, scale: Scale, box: Box) -> None:
        self.board, self.values, self.scale, self.box = board, values, scale, box
        self.width, self.height = box.width / board.columns, box.height / board.rows
        self.places = {state: (y, x) for y, row in enumerate(board.states) for x, state in enumerate(row)}
        self.places.pop(NONE, None)
        self.has_arrows = values.greedy is not None and any(map(board.move, values.world.actions))
        self.decimals = 3 if self.width >= 60 else 2
        longest = max((scale.label(end, self.decimals) for end in (scale.low, scale.high)), key=len)
        room = self.width * (0.64 if self.has_arrows else 0.9)
        self.font = size_to_fit(longest, room, min(24, self.height * (0.3 if self.has_arrows else 0.62)))

    @cached_property
    def route(self) -> dict[int, int]:
        """Where each state on the greedy route leads, taking the first of tied actions."""
        world, greedy = self.values.world, self.values.greedy
        if greedy is None or not (self.has_arrows and has_route(self.values)):
            return {}
        policy = bellman.first_marked(world, greedy)
        pairs = np.flatnonzero(policy & truth.states_met(world, policy)[world.pair_state])
        fell_into = world.outcomes.fell_into[pairs]  # each pair has one outcome, so their numbers agree
        landings = np.where(fell_into == NONE, world.outcomes.next_state[pairs], fell_into)
        return dict(zip(world.pair_state[pairs].tolist(), landings.tolist(), strict=True))

    def cell(self, row: int, column: int) -> Box:
        return Box(self.box.x + column * self.width, self.box.y + row * self.height, self.width, self.height)

    def colour(self, state: int) -> str:
        if state == NONE:
            return UNTRIED
        if not self.values.world.reachable[state]:
            tile = self.board.tiles.get(state)
            return TERRAIN.get(tile.kind, UNREACHABLE) if tile else UNREACHABLE
        if self.board.shows_policy:
            actions = self.values.greedy_actions(state)
            return ACTION_COLOURS[self.values.world.actions.index(actions[0])] if len(actions) == 1 else UNTRIED
        return self.scale.state_colour(self.values, state)

    def parts(self) -> Iterator[str]:
        yield from self.backgrounds()
        yield from self.names()
        if self.height >= SMALLEST_CELL:
            for state, place in self.places.items():
                yield from self.contents(state, self.cell(*place))
        elif self.has_arrows:
            yield from self.sampled_arrows()
        yield from self.route_parts()
        for state, tile in self.board.tiles.items():
            if tile.kind == "teleport" and tile.to and self.values.world.reachable[state]:
                yield from self.teleport(state, self.values.world.index[tile.to], tile.reward or 0)
            elif tile.kind == "start":
                yield self.start_mark(self.cell(*self.places[state]))

    def backgrounds(self) -> Iterator[str]:
        """One path for each colour, with neighbours merged, which keeps a huge map's file small."""
        board, box = self.board, self.box
        paths: dict[str, list[str]] = defaultdict(list)
        for row, states in enumerate(board.states):
            column = 0
            for colour, run in groupby(map(self.colour, states)):
                length = len(list(run))
                paths[colour].append(self.cell(row, column)._replace(width=length * self.width).path())
                column += length
        yield from (filled("".join(path), colour, 'shape-rendering="crispEdges"') for colour, path in paths.items())
        if self.height >= SMALLEST_CELL:
            lines = [f"M{box.x:.1f} {self.cell(row, 0).y:.1f}H{box.right:.1f}" for row in range(1, board.rows)]
            lines += [f"M{self.cell(0, x).x:.1f} {box.y:.1f}V{box.bottom:.1f}" for x in range(1, board.columns)]
            yield stroke("".join(lines), "#ddd", min(1.5, self.height / 30))
        yield stroke(box.path(), GREY)
        for cell in (self.cell(*place) for place in board.walls):
            yield stroke(f"M{cell.x:.1f} {cell.y:.1f}V{cell.bottom:.1f}", "black", 3)

    def names(self) -> Iterator[str]:
        board, box = self.board, self.box
        if board.title:
            top = box.y - (25 if board.column_names else 6)
            yield text(box.centre[0], top, board.title, 15, fill="black")
        size = max(10.0, min(14, self.height * 0.7))
        for row in range(0, len(board.row_names), ceil(size / self.height)):
            yield text(box.x - 5, self.cell(row, 0).centre[1] + size / 3, board.row_names[row], size, "end")
        widest = max((shapes.text_width(name, size) for name in board.column_names), default=0)
        for column in range(0, len(board.column_names), ceil((widest + 3) / self.width)):
            yield text(self.cell(0, column).centre[0], box.y - 6, board.column_names[column], size)
        if board.wind and self.width >= 14:
            yield text(box.x - 3, box.bottom + 19, "wind", 12, "end")
            for column, strength in enumerate(board.wind):
                words = f"{'↑' if strength > 0 else '↓'}{abs(strength)}" if strength else "0"
                yield text(self.cell(0, column).centre[0], box.bottom + 19, words, min(15, self.width * 0.6))

    def contents(self, state: int, cell: Box) -> Iterator[str]:
        if not self.values.world.reachable[state]:
            yield from self.terrain(state, cell)
            return
        ink, actions = ink_on(self.colour(state)), self.values.greedy_actions(state)
        numbered = self.font >= SMALLEST_NUMBER and not self.board.shows_policy
        if numbered:
            yield centred_text(
                cell.centre, self.scale.label(self.values.of_state[state], self.decimals), self.font, ink
            )
        if state in self.board.tiles and self.board.tiles[state].kind == "exit":
            yield stroke(cell.centred(0.86 * cell.width, 0.86 * cell.height).path(), ink, self.height / 40)
            return
        if self.has_arrows:
            yield from self.arrows(state, cell, numbered)
        if self.has_arrows or self.board.shows_policy:
            letters = "".join(self.board.letter(action) for action in actions if not self.board.move(action))
            if letters and not numbered:
                yield centred_text(cell.centre, letters, size_to_fit(letters, cell.width, self.height * 0.7), ink)

    def sampled_arrows(self) -> Iterator[str]:
        stride = arrow_stride(self.height)
        for state, (row, column) in self.places.items():
            if row % stride == column % stride == stride // 2:
                enlarged = self.cell(row, column).centred(stride * self.width, stride * self.height)
                yield from self.arrows(state, enlarged, numbered=False)

    def arrows(self, state: int, cell: Box, numbered: bool) -> Iterator[str]:
        """Beside a number, a triangle at the edge for each greedy move. Without one, arrows from the middle."""
        (x, y), (row, column), ink = cell.centre, self.places[state], ink_on(self.colour(state))
        moves = [move for action in self.values.greedy_actions(state) if (move := self.board.move(action))]
        next_on_route = self.places.get(self.route.get(state, NONE))
        for down, right in moves:
            if not numbered:
                back, head = (0.3, 0.3 * cell.height) if len(moves) == 1 else (0, 0.2 * cell.height)
                tail = x - right * cell.width * back, y - down * cell.height * back
                tip = x + right * cell.width * 0.38, y + down * cell.height * 0.38
                yield stroke(shapes.line(tail, shapes.toward(tip, tail, head)), ink, cell.height / 14)
                yield filled(shapes.arrowhead(tail, tip, head), ink)
            elif (row + down, column + right) != next_on_route:  # else the route shows it
                tip = x + right * cell.width * 0.46, y + down * cell.height * 0.46
                yield filled(shapes.arrowhead(cell.centre, tip, cell.height * 0.13), ink)

    def terrain(self, state: int, cell: Box) -> Iterator[str]:
        tile = self.board.tiles.get(state)
        if not tile or tile.kind == "wall" or tile.kind not in TERRAIN:
            return
        if self.height < 34:
            yield centred_text(cell.centre, tile.kind[0].upper(), self.height * 0.6)
            return
        (x, y), size = cell.centre, min(22, self.height * 0.28)
        if tile.reward is None:
            yield centred_text((x, y), tile.kind, size)
        else:
            reward = minus(number(tile.reward, signed=True))
            yield centred_text((x, y - 0.6 * size), tile.kind, size)
            yield centred_text((x, y + 0.6 * size), reward, size_to_fit(reward, 0.9 * self.width, size))

    def teleport(self, state: int, target: int, reward: float) -> Iterator[str]:
        """It runs along the cells' right edges, clear of their numbers."""
        (x, y), (to_x, to_y) = (self.cell(*self.places[one]).centre for one in (state, target))
        aside, drop = 0.4 * self.width, 0.3 * self.height * (1 if to_y >= y else -1)
        tail, tip = (x + aside, y + drop), (to_x + aside, to_y - drop)
        yield shapes.arrow(tail, tip, "white", self.height / 24 + 1.2) + shapes.arrow(
            tail, tip, TELEPORT, self.height / 24
        )
        if self.height >= 30:
            yield shapes.backed_text(tail, minus(number(reward, signed=True)), self.height / 5, TELEPORT)

    def start_mark(self, cell: Box) -> str:
        size = max(5, min(11, self.height * 0.16))
        at = (cell.x + size + 2, cell.y + size + 2) if self.height >= 20 else cell.centre
        disc = filled(shapes.circle(at, size), "white", shapes.outline("black"))
        return disc + centred_text(at, "S", 1.4 * size, bold=True)

    def route_parts(self) -> Iterator[str]:
        steps = [
            (self.cell(*self.places[state]).centre, self.cell(*self.places[landing]).centre)
            for state, landing in self.route.items()
            if landing != state
        ]
        if steps and self.font < SMALLEST_NUMBER:
            path, width = "".join(shapes.line(*step) for step in steps), max(1.5, self.height / 6)
            yield stroke(path, "white", width + 1.5) + stroke(path, ACCENT, width)
            return
        for start, end in steps:  # each stops short of the numbers at its ends
            tail, tip = shapes.toward(start, end, self.height * 0.33), shapes.toward(end, start, self.height * 0.33)
            head = self.height * 0.2
            yield stroke(shapes.line(tail, shapes.toward(tip, tail, head * 0.8)), ACCENT, self.height * 0.1)
            yield filled(shapes.arrowhead(tail, tip, head), ACCENT)
