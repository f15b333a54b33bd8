"""Turn a map into an outcome table. Every cell is a state, so tables keep their shape when the map is edited."""

from dataclasses import replace

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.grid import MOVES, Grid, TileKind, cell_names, cell_position
from tdtui.worlds.world import EXIT, NONE, Flags, Floats, Ints, Outcomes, World, reachable_from

DEFAULTS = {"algo": "qlearning", "alpha": "0.5", "gamma": "1"}
ENDLESS_GAMMA = "0.9"  # at γ = 1, a map that has no way to end has no finite values


class BadCell(BadInput):
    """A map is wrong at one cell. A reader turns the row into a line of its file."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def grid_world(name: str, grid: Grid) -> World:
    states = cell_names(grid.height, grid.width)
    moves = tuple(MOVES)[: 8 if grid.kings else 4]
    start = _start(grid, states)

    # An exit keeps only the first of its moves, which becomes the action `exit`.
    exits = _marked(grid, "exit")
    pair_state, pair_move = np.divmod(np.arange(len(states) * len(moves)), len(moves))
    kept = ~exits[pair_state] | (pair_move == 0)
    pair, landing, probability = _landings(grid, moves)
    pair, landing, probability = pair[kept[pair]], landing[kept[pair]], probability[kept[pair]]
    has_ending = _marked(grid, "goal", "exit").any()
    world = World(
        name=name,
        about=f"A map of {grid.height} rows and {grid.width} columns",
        states=states,
        actions=(*moves, EXIT) if exits.any() else moves,
        first_pair=np.searchsorted(pair_state[kept], np.arange(len(states) + 1)),
        pair_action=np.where(exits[pair_state], len(moves), pair_move)[kept],
        first_outcome=np.append(np.searchsorted(pair, np.flatnonzero(kept)), len(pair)),
        outcomes=_outcomes(grid, pair // len(moves), landing, probability),
        start=start,
        picture="grid",
        grid=grid,
        defaults=DEFAULTS if has_ending else DEFAULTS | {"gamma": ENDLESS_GAMMA},
    )
    # A slip that is certain may cut a goal off, which is no fault of the map's.
    if grid.slip < 1 and (goals := _unreachable_goals(world, grid)):
        problem = f"the goal at {states[goals[0]]} cannot be reached from the start: open a way"
        raise BadCell(problem, goals[0] // grid.width)
    return world


def with_grid(world: World, grid: Grid) -> World:
    """The same world on another map that has the same states and pairs."""
    table = grid_world(world.name, grid)
    return with_changes(
        replace(world, grid=grid, first_outcome=table.first_outcome, outcomes=table.outcomes, start=table.start)
    )


def with_changes(world: World) -> World:
    """Fill in `world.changes` from the later maps that its grid declares."""
    if not (grid := world.grid) or not grid.changes:
        return replace(world, changes=()) if world.changes else world
    later: tuple[tuple[int, World], ...] = ()
    for index, (step, rows) in reversed(list(enumerate(grid.changes))):  # each knows of those still to come
        changed = with_grid(world, replace(grid, rows=rows, changes=()))
        assert changed.grid
        changed = replace(changed, grid=replace(changed.grid, changes=grid.changes[index + 1 :]), changes=later)
        later = ((step, changed), *later)
    return replace(world, changes=later)


def _start(grid: Grid, states: tuple[str, ...]) -> Floats:
    """Any of the cells marked as a start; or if there is none, any cell that can be walked from."""
    starts, cliffs = grid.cells("start"), grid.cells("cliff")
    if cliffs and not starts:
        raise BadCell("a cliff needs a start to return to: mark one cell with S", cliffs[0] // grid.width)
    if cliffs and len(starts) > 1:
        problem = f"a cliff needs one start to return to, but {states[starts[1]]} is a second: keep one S"
        raise BadCell(problem, starts[1] // grid.width)
    marked = _marked(grid, "start") if starts else _marked(grid, "floor", "teleport")
    if not marked.any():
        raise BadCell("the map has nowhere to start: draw a floor cell, or mark a start with S", 0)
    return np.asarray(marked / marked.sum())


def _destinations(grid: Grid) -> Ints:
    """Where each teleport leads. Every other cell leads to itself."""
    destinations = np.arange(grid.height * grid.width)
    for cell in grid.cells("teleport"):
        name = grid.tile(*divmod(cell, grid.width)).to or ""
        row, column = cell_position(name) or (grid.height, grid.width)
        if row >= grid.height or column >= grid.width or grid.tile(row, column).kind == "wall":
            raise BadCell(f"a teleport leads to '{name}', which is a wall or is off the map", cell // grid.width)
        destinations[cell] = row * grid.width + column
    return destinations


def _marked(grid: Grid, *kinds: TileKind) -> Flags:
    marked = np.zeros(grid.height * grid.width, dtype=bool)
    for kind in kinds:
        marked[grid.cells(kind)] = True
    return marked


def _headings(grid: Grid, action: str, moves: tuple[str, ...]) -> list[tuple[float, int, int]]:
    """The chance of each way that an action really goes: as meant, or slipping."""
    down, right = MOVES[action]
    slips = {
        "sides": [(right, -down), (-right, down)],
        "others": [MOVES[move] for move in moves if move != action],
        "any": [MOVES[move] for move in moves],
        "back": [(-down, -right)],
        "stay": [(0, 0)],
    }[grid.slip_to]
    ways = [(1 - grid.slip, down, right), *((grid.slip / len(slips), *way) for way in slips)]
    return [way for way in ways if way[0] > 0]


def _move(grid: Grid, walls: Flags, down: int, right: int, gust: int) -> Ints:
    """Where one move lands, from every cell at once."""
    cell = np.arange(len(walls))
    row, column = np.divmod(cell, grid.width)
    landing: Ints = (row + down).clip(0, grid.height - 1) * grid.width + (column + right).clip(0, grid.width - 1)
    blocked = walls[landing]
    landing[blocked] = cell[blocked]
    if any(grid.wind):
        # As in the book's Example 6.5, the move and the wind are added before the edge holds the agent back.
        wind = np.array(grid.wind)[column]
        blown_to = (row + down * ~blocked - wind - gust * (wind != 0)).clip(0, grid.height - 1)
        for _ in range(max(map(abs, grid.wind)) + 1):
            onward = landing + np.sign(blown_to - landing // grid.width) * grid.width
            landing = np.where(walls[onward], landing, onward)
    return landing


def _landings(grid: Grid, actions: tuple[str, ...]) -> tuple[Ints, Ints, Floats]:
    """Each pair, a cell that it can land on, and the chance of that; in order of pair."""
    # A wall's own cell can be left, because a map that changes may put a wall on the agent.
    walls, never_walked = _marked(grid, "wall"), _marked(grid, "cliff", "hole", "goal", "exit", "teleport")
    destinations = _destinations(grid)
    cell = np.arange(len(walls))
    gusts = (-1, 0, 1) if grid.gusts else (0,)
    keys, chances = [], []
    for number, action in enumerate(actions):
        for chance, down, right in _headings(grid, action, actions):
            for gust in gusts:
                landing = np.where(never_walked, destinations, _move(grid, walls, down, right, gust))
                keys.append((cell * len(actions) + number) * len(cell) + landing)
                chances.append(chance / len(gusts))
    distinct, which = np.unique(np.concatenate(keys), return_inverse=True)  # ways to the same cell are one outcome
    pair, landing = np.divmod(distinct, len(cell))
    probability = np.bincount(which, np.repeat(chances, len(cell)))
    return pair, landing, probability / np.bincount(pair, probability)[pair]


def _outcomes(grid: Grid, source: Ints, landing: Ints, probability: Floats) -> Outcomes:
    pays = {symbol: grid.move_reward if tile.reward is None else tile.reward for symbol, tile in grid.tiles.items()}
    cell_reward = np.array([pays[symbol] for symbol in "".join(grid.rows)], dtype=float)
    exits, pays_on_leaving = _marked(grid, "exit"), _marked(grid, "exit", "teleport")
    cliffs, holes, goals = _marked(grid, "cliff"), _marked(grid, "hole"), _marked(grid, "goal")
    idle = (cliffs | holes | goals)[source]  # the agent never acts from these cells

    reward = np.where(pays_on_leaving, grid.move_reward, cell_reward)[landing]
    reward[landing == source] = grid.move_reward if grid.bump_reward is None else grid.bump_reward
    reward = np.where(pays_on_leaving[source], cell_reward[source], reward)
    reward[idle] = 0.0
    start = next(iter(grid.cells("start")), NONE)
    return Outcomes(
        probability=probability,
        next_state=np.where(cliffs[landing] & ~idle, start, landing),
        reward=reward,
        ends=idle | exits[source] | (goals | holes)[landing],
        noise=np.zeros(len(landing)),
        fell_into=np.where((cliffs | holes)[landing] & ~idle, landing, NONE),
    )


def _unreachable_goals(world: World, grid: Grid) -> list[int]:
    """The goals that no episode arrives at. Goals side by side count as one, so a patch of them needs one way in."""
    goals, arrived = _marked(grid, "goal"), np.zeros(len(world.states), dtype=bool)
    arrived[world.outcomes.next_state[world.reachable[world.pair_state[world.outcome_pair]]]] = True
    if (goals & ~arrived).any():
        moves = [MOVES[action] for action in world.actions if action != EXIT]
        beside = np.concatenate([_move(grid, ~goals, *move, 0)[goals] for move in moves])
        arrived = reachable_from(arrived, np.tile(np.flatnonzero(goals), len(moves)), beside)
    return [int(goal) for goal in np.flatnonzero(goals & ~arrived)]
