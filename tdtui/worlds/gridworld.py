"""Turn a map into an outcome table. Every cell is a state, so tables keep their shape when the map is edited."""

from collections.abc import Iterator

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.grid import MOVES, Grid, TileKind, column_name
from tdtui.worlds.world import NONE, Flags, Floats, Ints, Outcomes, World, spread

DEFAULTS = {"algo": "qlearning", "alpha": "0.5", "gamma": "1"}


class BadCell(BadInput):
    """A map is wrong at one cell. A reader turns the row into a line of its file."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def grid_world(name: str, grid: Grid) -> World:
    columns = [column_name(column) for column in range(grid.width)]
    states = tuple(f"{column}{row + 1}" for row in range(grid.height) for column in columns)
    actions = tuple(MOVES)[: 8 if grid.kings else 4]
    starts = grid.cells("start")
    if not starts:
        raise BadCell("the map has no start: mark one cell with S", 0)
    if not grid.cells("goal"):
        raise BadCell("the map has no goal: mark a cell with G", 0)
    if len(starts) > 1 and grid.cells("cliff"):
        problem = f"a cliff needs one start to return to, but {states[starts[1]]} is a second: keep one S"
        raise BadCell(problem, starts[1] // grid.width)

    pair, landing, probability = _landings(grid, actions)
    world = World(
        name=name,
        about=f"A map of {grid.height} rows and {grid.width} columns",
        states=states,
        actions=actions,
        first_pair=np.arange(len(states) + 1) * len(actions),
        pair_action=np.tile(np.arange(len(actions)), len(states)),
        first_outcome=np.searchsorted(pair, np.arange(len(states) * len(actions) + 1)),
        outcomes=_outcomes(grid, pair // len(actions), landing, probability),
        start=_marked(grid, "start") / len(starts),
        picture="grid",
        grid=grid,
        defaults=DEFAULTS,
    )
    for goal in _stranded_goals(world, grid):
        raise BadCell(f"the goal at {states[goal]} cannot be reached from the start: open a way", goal // grid.width)
    return world


def _marked(grid: Grid, *kinds: TileKind) -> Flags:
    marked = np.zeros(grid.height * grid.width, dtype=bool)
    for kind in kinds:
        marked[grid.cells(kind)] = True
    return marked


def _headings(grid: Grid, action: str) -> Iterator[tuple[float, int, int]]:
    """The chance of each way that an action really goes: as meant, or slipping to a side."""
    down, right = MOVES[action]
    ways = ((1 - grid.slip, down, right), (grid.slip / 2, right, -down), (grid.slip / 2, -right, down))
    return (way for way in ways if way[0] > 0)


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
    walls, never_left = _marked(grid, "wall"), _marked(grid, "wall", "cliff", "hole", "goal")
    cell = np.arange(len(walls))
    gusts = (-1, 0, 1) if grid.gusts else (0,)
    keys, chances = [], []
    for number, action in enumerate(actions):
        for chance, down, right in _headings(grid, action):
            for gust in gusts:
                landing = np.where(never_left, cell, _move(grid, walls, down, right, gust))
                keys.append((cell * len(actions) + number) * len(cell) + landing)
                chances.append(chance / len(gusts))
    distinct, which = np.unique(np.concatenate(keys), return_inverse=True)  # ways to the same cell are one outcome
    pair, landing = np.divmod(distinct, len(cell))
    probability = np.bincount(which, np.repeat(chances, len(cell)))
    return pair, landing, probability / np.bincount(pair, probability)[pair]


def _outcomes(grid: Grid, source: Ints, landing: Ints, probability: Floats) -> Outcomes:
    pays = {symbol: grid.move_reward if tile.reward is None else tile.reward for symbol, tile in grid.tiles.items()}
    entering = np.array([pays[symbol] for symbol in "".join(grid.rows)], dtype=float)
    cliffs, holes, goals = _marked(grid, "cliff"), _marked(grid, "hole"), _marked(grid, "goal")
    idle = (cliffs | holes | goals | _marked(grid, "wall"))[source]  # the agent never acts from these cells
    return Outcomes(
        probability=probability,
        next_state=np.where(cliffs[landing] & ~idle, grid.cells("start")[0], landing),
        reward=np.where(idle, 0.0, np.where(landing == source, grid.move_reward, entering[landing])),
        ends=idle | (goals | holes)[landing],
        noise=np.zeros(len(landing)),
        fell_into=np.where((cliffs | holes)[landing] & ~idle, landing, NONE),
    )


def _stranded_goals(world: World, grid: Grid) -> list[int]:
    """The goals that no episode arrives at. Goals side by side count as one, so a patch of them needs one way in."""
    goals, arrived = _marked(grid, "goal"), np.zeros(len(world.states), dtype=bool)
    arrived[world.outcomes.next_state[world.reachable[world.pair_state[world.outcome_pair]]]] = True
    if (goals & ~arrived).any():
        beside = np.concatenate([_move(grid, ~goals, *MOVES[action], 0)[goals] for action in world.actions])
        arrived = spread(arrived, np.tile(np.flatnonzero(goals), len(world.actions)), beside)
    return [int(goal) for goal in np.flatnonzero(goals & ~arrived)]
