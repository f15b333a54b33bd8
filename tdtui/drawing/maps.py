"""A map as a board: its tiles, each state's greedy action, the greedy route, and the agent with its recent path."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tdtui.drawing.blocks import draw_disc
from tdtui.drawing.boards import Board, Cell, StateGrid, state_grids
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.lines import direction, draw_head, draw_line
from tdtui.drawing.numbers import signed
from tdtui.drawing.palette import BoardInks, Ink
from tdtui.drawing.routes import Move, draw_route, likely_route
from tdtui.drawing.table_view import UNTRIED, TableView
from tdtui.worlds.grid import MOVES, Grid, Tile
from tdtui.worlds.world import NONE

TALLEST_CELL = 7
LOOPS, UNDECIDED = "↻", "?"


@dataclass(frozen=True)
class Episode:
    """What a map shows of the episode so far."""

    path: Sequence[int] = ()  # states, oldest first
    explored: bool = False  # the latest action was chosen at random
    heading: str = ""  # the arrow of an action that is chosen and not yet taken
    fall: int = NONE  # the cell last fallen into


def map_cell_size(grid: StateGrid, width: int, height: int) -> tuple[int, int]:
    """The largest cells, about square, with which the map fits below a row of column names."""
    across = max(2, width // grid.columns)
    down = max(1, min((height - 1) // grid.rows, (across + 1) // 2, TALLEST_CELL))
    return min(across, 2 * down + 2 + (down < 3)), down


def draw_map(canvas: Canvas, shown: TableView, episode: Episode, learner: Ink | None = None) -> None:
    """Given a `learner`'s ink, its route is a band in that colour, to be compared with another's."""
    world, palette = shown.world, canvas.palette
    assert world.grid
    grid = state_grids(world)[0]
    wind_rows = int(any(world.grid.wind) and canvas.height > grid.rows + 1)
    area = canvas.part(0, 0, height=canvas.height - wind_rows)
    size, margin = map_cell_size(grid, area.width - grid.margin, area.height), grid.margin
    if size[0] < 4 <= (unnumbered := map_cell_size(grid, area.width, area.height))[0] and unnumbered[1] > 1:
        size, margin = unnumbered, 0  # square cells are worth more than row numbers
    board = shown.board(area, grid, size, margin, centred=True)
    board.label_columns()

    inks, route = palette.board, [] if shown.greedy is None else likely_route(world, shown.greedy)
    floors: dict[int, Ink] = {}
    for index, state in enumerate(episode.path, 1):
        age = len(episode.path) - index
        floors[state] = inks.trail[min(len(inks.trail) - 1, age.bit_length() // 2)]
    route_ink = inks.route
    if learner is not None:
        route_ink = Ink(inks.letter.fore, learner.fore, bold=True) if palette.rich else learner.strong
        floors |= {move.state: route_ink for move in route}
    on_route = {move.state for move in route}

    def draw_cell(cell: Cell) -> None:
        floor = paint_tile(board, cell, shown, floors.get(cell.state))
        if floor and cell.state not in on_route:
            draw_greedy_actions(board, cell, shown, floor)

    board.draw_cells(draw_cell, shown.policy_looks(), on_route | floors.keys())
    draw_route(board, world, route, route_ink)
    destinations = {world.index[tile.to] for tile in world.grid.tiles.values() if tile.to and tile.to in world.index}
    for cell in marked_cells(board, world.grid, {*destinations, episode.fall, shown.agent, shown.cursor}):
        label_tile(board, cell, shown)
        if cell.state in destinations:
            board.canvas.overlay(cell.x + board.width - 1, board.middle(cell)[1], "◆", inks.destination)
        if cell.state == episode.fall != NONE:
            board.paint(cell, " ", "✕", palette.board.fall)
        elif cell.state == shown.agent != NONE:
            symbol = ("◆" if episode.explored else "●") + episode.heading
            paint_agent(board, cell, world.grid, symbol, palette.explorer if episode.explored else palette.agent)
        shown.mark_cursor(board, cell)
    if route:
        mark_route_end(board, shown, route)
    if wind_rows:
        below = canvas.part(board.canvas.left - canvas.left, board.canvas.top - canvas.top + board.canvas.height)
        draw_wind(below, board, world.grid)


def mark_route_end(board: Board, shown: TableView, route: list[Move]) -> None:
    """Where it comes back on itself, or stops at a tie. Either would otherwise look like a dead end."""
    last, inks = route[-1], board.canvas.palette.board
    loops = last.landing in {move.state for move in route}
    state = last.state if loops else last.landing
    if not (centre := board.centre_of(state)):
        return
    x, y = centre
    if loops and board.width >= 6 and board.height >= 3:
        board.canvas.put(x - 2, y + 1, f"{LOOPS} loop", inks.loop)
    elif state == shown.agent:
        return
    elif loops:
        board.canvas.put(x + 1, y, LOOPS, inks.loop)
    elif shown.world.reachable.item(state) and sum(map(shown.is_greedy, shown.world.pairs(state))) > 1:
        board.canvas.put(x, y, UNDECIDED, inks.loop)


def paint_agent(board: Board, cell: Cell, grid: Grid, symbol: str, ink: Ink) -> None:
    """The start and the goal keep their letters under it."""
    letter = {"start": "S", "goal": "G"}.get(grid.tile(cell.row, cell.column).kind, "")
    paint_disc(board, cell, letter + symbol if len(letter + symbol) <= board.width else symbol, ink)


def marked_cells(board: Board, grid: Grid, states: Iterable[int]) -> list[Cell]:
    """Of those in view, the ones of these states, and those whose tiles have a label."""
    labelled = {symbol for symbol, tile in grid.tiles.items() if has_label(tile)}
    rows = [row for row in board.rows if not labelled.isdisjoint(grid.rows[row])]
    places = {(row, column) for row in rows for column in board.columns if grid.rows[row][column] in labelled}
    places |= {board.grid.places[state] for state in states if state in board.grid.places}
    return [
        board.cell_at(row, column) for row, column in sorted(places) if row in board.rows and column in board.columns
    ]


def has_label(tile: Tile) -> bool:
    return tile.reward is not None if tile.kind == "floor" else tile.kind not in ("wall", "cliff")


def paint_tile(board: Board, cell: Cell, shown: TableView, special_floor: Ink | None) -> Ink | None:
    """Returns the floor's ink, if the agent can act from there."""
    grid, inks = shown.world.grid, board.canvas.palette.board
    assert grid
    tile = grid.tile(cell.row, cell.column)
    kind = tile.kind
    floor = inks.floor(cell.row, cell.column, grid.wind[cell.column] if grid.wind else 0)
    if kind == "wall":
        board.paint(cell, inks.wall.fill, "", inks.wall.ink)
    elif kind == "cliff":
        board.paint(cell, "≈", "", inks.hazard)
        if tile.reward and board.width >= 6 and board.height >= 3:
            board.write(cell, signed(tile.reward, board.width - 2), inks.hole)
    elif kind == "hole" and tile.reward and board.height < 5:  # its reward would stick out of a disc
        board.paint(cell, " " if board.canvas.palette.rich else "≈", "", inks.hazard)
    elif kind == "hole":
        board.paint(cell, " ", "", floor)
        paint_disc(board, cell, "", inks.hazard, "≈")
    elif kind in ("goal", "exit", "teleport"):
        board.paint(cell, " ", "", special_ink(tile, inks))
    elif cell.state == NONE or not shown.world.reachable.item(cell.state):
        board.paint(cell, " ", "", floor)
    else:
        floor = special_floor or floor
        board.paint(cell, " ", "", floor)
        board.mark_corner(cell)
        return floor
    return None


def special_ink(tile: Tile, inks: BoardInks) -> Ink:
    if tile.kind == "exit" and (tile.reward or 0) < 0:
        return inks.fall
    return {"hole": inks.hole, "teleport": inks.teleport}.get(tile.kind, inks.goal)


def draw_greedy_actions(board: Board, cell: Cell, shown: TableView, floor: Ink) -> None:
    palette = board.canvas.palette
    arrows, ink = shown.arrows(cell.state, board.width, palette.ascii_only), floor
    if not arrows or (shown.by_pair and not shown.by_state.has_value(cell.state)):
        board.write(cell, UNTRIED, palette.quiet(floor))
        return
    pairs = shown.world.pairs(cell.state)
    moves = [MOVES[shown.world.action_name(pair)] for pair in pairs if shown.is_greedy(pair)]
    if len(moves) == len(pairs) or shown.differs is not None:  # in a comparison, the routes come first
        ink = palette.quiet(floor)
    if shown.differs is not None:
        board.write(cell, arrows, ink._replace(underline=shown.differs.item(cell.state)))
    elif board.height >= 3 and board.width >= 5 and len(moves) < len(pairs) == 4:
        draw_large_arrows(board, cell, moves, ink)
    else:
        board.write(cell, arrows, ink)


def draw_large_arrows(board: Board, cell: Cell, moves: list[tuple[int, int]], ink: Ink) -> None:
    """One arrow crosses the cell's middle; several leave from it."""
    (x, y), reach = board.middle(cell), 1 + (board.width > 8)
    heads = [(x + reach * right, y + down) for down, right in moves]
    corners = [point for head in heads for point in ((x, y), head)]
    if len(moves) == 1:
        corners[0] = 2 * x - heads[0][0], 2 * y - heads[0][1]
        if moves[0][0] and board.height < 5:  # or the arrows of a column would touch
            heads[0] = corners[1] = x, y
    draw_line(board.canvas, corners, ink, heavy=True)
    for head, (down, right) in zip(heads, moves, strict=True):
        draw_head(board.canvas, head, direction((0, 0), (right, down)), ink)


def label_tile(board: Board, cell: Cell, shown: TableView) -> None:
    """The letters and rewards that must show through the route."""
    grid, palette = shown.world.grid, board.canvas.palette
    assert grid
    tile = grid.tile(cell.row, cell.column)
    if tile.kind == "start":
        board.canvas.overlay(cell.x + (board.width > 6), board.middle(cell)[1], "S", palette.board.letter)
    elif tile.kind in ("goal", "hole", "exit", "teleport"):
        write_name_and_reward(board, cell, tile, special_ink(tile, palette.board))
    elif tile.kind == "floor" and tile.reward is not None:
        ink = palette.board.gain if tile.reward > grid.move_reward else palette.board.loss
        if board.height >= 3:
            board.write(cell, signed(tile.reward, board.width), ink, down=1)
        else:
            sign = "+" if tile.reward > grid.move_reward else "-"
            board.canvas.overlay(cell.x + board.width - 1, board.middle(cell)[1], sign, ink)


def write_name_and_reward(board: Board, cell: Cell, tile: Tile, ink: Ink) -> None:
    name = tile.kind if board.width >= 8 else tile.kind[0].upper()
    if tile.kind == "teleport":
        name = f"→{tile.to}"
    reward = signed(tile.reward, board.width) if tile.reward else ""
    if reward and board.height >= 3:
        board.write(cell, name, ink)
        board.write(cell, reward, ink, down=1)
    elif tile.kind in ("exit", "teleport"):  # known by their numbers
        board.write(cell, reward if reward and "#" not in reward else name, ink)
    else:
        board.write(cell, f"{name}{reward}" if len(name + reward) < board.width else name, ink)


def paint_disc(board: Board, cell: Cell, symbol: str, ink: Ink, fill: str = " ") -> None:
    """A disc where the cell is large enough, and otherwise the whole cell."""
    palette = board.canvas.palette
    if board.height >= 3 and palette.smooth:
        draw_disc(board.inside(cell), ink.back)
        board.write(cell, symbol, ink)
    else:
        board.paint(cell, " " if palette.rich else fill, symbol, ink)


def draw_wind(canvas: Canvas, board: Board, grid: Grid) -> None:
    """Below each column, an arrow for each cell that its wind pushes; or one arrow and the number."""
    for index, column in enumerate(board.columns):
        strength = grid.wind[column]
        arrow = "↑" if strength > 0 else "↓"
        text = arrow * abs(strength) if abs(strength) < min(4, board.width) else f"{arrow}{abs(strength)}"
        if board.width < 3:
            text = str(strength or "")
        left = board.margin + index * board.width + max(0, board.width - len(text)) // 2
        canvas.put(left, 0, text, canvas.palette.blue.strong)
