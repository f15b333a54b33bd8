"""The world that a program ran in: with its model where the environment has one, and its map where it is one."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tdtui.checker.evidence import ACTION_NAMES, Evidence
from tdtui.checker.record import Environment, Key, Model
from tdtui.errors import BadInput, printable
from tdtui.worlds.graphworld import graph_world
from tdtui.worlds.grid import MOVES, STANDARD_TILES, Grid, Tile, cell_name
from tdtui.worlds.gridworld import grid_world
from tdtui.worlds.limits import MAX_PAIRS, MAX_SIDE
from tdtui.worlds.world import NONE, Outcome, Outcomes, Recording, World

CLIFF = Grid(("." * 12, "." * 12, "." * 12, "S" + "C" * 10 + "G"), STANDARD_TILES)
LAKE_TILES = STANDARD_TILES | {"H": Tile("hole", 0.0), "G": Tile("goal", 1.0)}


class Placed(NamedTuple):
    """A world, and where the program's states and actions are in it."""

    world: World
    states: dict[int, int]  # by the evidence's number
    actions: list[int]

    def pair(self, s: int, a: int) -> int:
        return self.world.pair_for(self.states[s], self.actions[a]) if s in self.states else NONE


def known_grid(environment: Environment) -> tuple[Grid, tuple[str, ...]] | None:
    """The map of one of Gymnasium's worlds, and the move that each action makes."""
    if environment.name.startswith("FrozenLake") and environment.map and set("".join(environment.map)) <= set("SFHG"):
        return Grid(tuple(environment.map), LAKE_TILES, move_reward=0.0), ACTION_NAMES["FrozenLake"]
    if environment.name.startswith("CliffWalking") and not environment.own:
        return CLIFF, ACTION_NAMES["CliffWalking"]
    return None


def modelled(evidence: Evidence) -> Placed | None:
    """None unless every step is one that the environment's model lists."""
    environment, name = evidence.loop.environment, printable(evidence.loop.environment.name)
    model = environment.model
    if not model or not environment.start or not follows(evidence, model):
        return None
    states = {s: int(state[0]) for s, state in evidence.observed.items()}  # type: ignore[call-overload]
    count = len(model[0])
    try:
        if environment.world:
            placed = Placed(replace(environment.world, changes=()), states, list(range(count)))
        elif grid := known_grid(environment):
            placed = Placed(on_grid(name, model, *grid), states, [list(MOVES).index(move) for move in grid[1]])
        else:
            names = [evidence.action_name(a) if evidence.learns_q else str(a) for a in range(count)]
            table = [{names[a]: [Outcome(*one) for one in row[a]] for a in range(count)} for row in model]
            world = graph_world(name, list(map(str, range(len(model)))), table, np.array(environment.start))
            placed = Placed(world, states, list(range(count)))
    except BadInput, IndexError:
        return None
    pairs = {(one.s, one.step.action[0]) for one in evidence.transitions}
    return placed if all(placed.pair(s, a) != NONE for s, a in pairs) else None  # type: ignore[arg-type]


def follows(evidence: Evidence, model: Model) -> bool:
    listed = {
        ((s,), (a,), (to,), reward)
        for s, row in enumerate(model)
        for a, outcomes in enumerate(row)
        for _, to, reward, _ in outcomes
    }
    steps = (one.step for one in evidence.transitions)
    same_actions = not evidence.learns_q or list(evidence.columns) == [(a,) for a in range(len(model[0]))]
    one_row_each = len(set(evidence.observed.values())) >= len({one.step.state for one in evidence.transitions})
    is_listed = all((step.state, step.action, step.next_state, step.reward) in listed for step in steps)
    return is_listed and same_actions and not evidence.layout.columns and (one_row_each or evidence.table.shared_rows)


def on_grid(name: str, model: Model, grid: Grid, moves: tuple[str, ...]) -> World:
    """The map is for drawing. The outcomes are the environment's own."""
    holes = set(grid.cells("hole"))
    rows: list[list[Outcome]] = []
    for s, row in enumerate(model):
        for move in list(MOVES)[:4]:
            cliff = s + 1 if s == 36 else s + grid.width if s < 36 else s  # the cell that a fall from here enters
            outcomes = row[moves.index(move)]
            rows.append(
                [
                    Outcome(chance, to, r, ends, fell_into=to if to in holes else cliff if r == -100 else NONE)
                    for chance, to, r, ends in outcomes
                ]
            )
    outcomes_of_all = Outcomes.of([one for row in rows for one in row])
    return replace(grid_world(name, grid), first_outcome=np.cumsum([0, *map(len, rows)]), outcomes=outcomes_of_all)


def recorded(evidence: Evidence) -> Placed:
    """With no model. Its steps are filled in by `with_steps`."""
    actions = sorted({one.step.action for one in evidence.transitions}, key=str)
    names = [evidence.action_name(a) for a in range(len(evidence.columns))]
    if not evidence.learns_q:
        names = [",".join(map(str, action)) for action in actions]
    states = {s: s for s in range(len(evidence.rows))}
    state_names = [printable(evidence.state_name(s)) for s in states]
    grid, order = None, list(range(len(names)))
    if found := as_map(evidence, len(names)):
        grid, cells, moves = found
        states = {s: row * grid.width + column for s, (row, column) in cells.items()}
        state_names = [cell_name(row, column) for row in range(grid.height) for column in range(grid.width)]
        names = list(MOVES)[:4]
        order = [names.index(move) for move in moves]
    if len(state_names) * len(names) > MAX_PAIRS:
        raise BadInput(f"its table has more entries than the screen's limit of {MAX_PAIRS:,}")
    pairs = len(state_names) * len(names)
    world = World(
        name=printable(evidence.loop.environment.name),
        about="A program's own steps",
        states=tuple(state_names),
        actions=tuple(map(printable, names)),
        first_pair=np.arange(0, pairs + 1, len(names)),
        pair_action=np.arange(pairs) % len(names),
        first_outcome=np.zeros(pairs + 1, dtype=np.int64),
        outcomes=Outcomes.of([]),
        start=np.eye(1, len(state_names), states[evidence.transitions[0].s])[0],
        picture="grid" if grid else "list",
        grid=grid,
    )
    return Placed(world, states, order)


def action_numbers(evidence: Evidence, has_model: bool) -> list[int]:
    """Of each step. For V the evidence has only one action, so they are numbered here."""
    if evidence.learns_q:
        return [one.a for one in evidence.transitions]
    actions = [one.step.action for one in evidence.transitions]
    if has_model:
        return [int(action[0]) for action in actions]  # type: ignore[call-overload]
    order = {action: a for a, action in enumerate(sorted(set(actions), key=str))}
    return [order[action] for action in actions]


def as_map(evidence: Evidence, count: int) -> tuple[Grid, dict[int, tuple[int, int]], list[str]] | None:
    """The grid, each state's cell and each action's move, if four actions usually move a cell in four directions."""
    states: dict[int, Any] = evidence.observed
    if count != 4 or not all(isinstance(part, int) and part >= 0 for state in states.values() for part in state):
        return None
    lengths = set(map(len, states.values()))
    if lengths not in ({1}, {2}):
        return None
    if known := known_grid(evidence.loop.environment):
        return (
            known[0],
            {s: divmod(state[0], known[0].width) for s, state in states.items()},
            [*known[1]],
        )
    shifts: defaultdict[int, Counter[Key]] = defaultdict(Counter)
    for one, a in zip(evidence.transitions, action_numbers(evidence, False), strict=True):
        if one.s != one.s2 and not one.step.terminated:
            shifts[a][tuple(np.subtract(states[one.s2], states[one.s]).tolist())] += 1
    if len(shifts) != 4:
        return None
    usual = np.array([shifts[a].most_common(1)[0][0] for a in range(4)])
    cells = np.array(list(states.values()))
    if lengths == {1}:
        width = int(np.abs(usual).max())
        usual = np.array([(shift // width, 0) if abs(shift) == width else (0, shift) for shift in usual.ravel()])
        cells = np.column_stack(np.divmod(cells.ravel(), width))
    directions = {shift: move for move, shift in list(MOVES.items())[:4]}
    moves = [directions.get(tuple(shift), "") for shift in usual.tolist()]
    if set(moves) != set(directions.values()) or cells.max() >= MAX_SIDE:
        return None
    places = dict(zip(states, map(tuple, cells.tolist()), strict=True))
    goals = {places[one.s2] for one in evidence.transitions if one.step.terminated and not one.step.invented_ending}
    height, width = cells.max(axis=0) + 1
    rows = ("".join("G" if (row, column) in goals else "." for column in range(width)) for row in range(height))
    return Grid(tuple(rows), STANDARD_TILES), places, moves


def with_steps(placed: Placed, evidence: Evidence, rewards: list[float], has_model: bool) -> World:
    """The same states and pairs, as a recording of the program's steps."""
    world, steps = placed.world, evidence.transitions
    actions = action_numbers(evidence, has_model)
    pairs = np.array([placed.pair(one.s, a) for one, a in zip(steps, actions, strict=True)])
    last = np.array([one.episode for one in steps]) != np.array([*(one.episode for one in steps[1:]), NONE])
    model = world.outcomes
    entered = zip(world.outcome_pair.tolist(), model.next_state.tolist(), model.reward.tolist(), strict=True)
    falls = dict(zip(entered, model.fell_into.tolist(), strict=True))
    outcomes = []
    for one, pair, reward, ends in zip(steps, pairs.tolist(), rewards, last.tolist(), strict=True):
        to = placed.states[one.s2]
        outcomes.append(
            Outcome(1.0, to, reward, ends and one.step.terminated, 0.0, falls.get((pair, to, reward), NONE))
        )
    recording = Recording(pairs, np.where(last, NONE, np.roll(pairs, -1)), last)
    return replace(world, outcomes=Outcomes.of(outcomes), recording=recording)
