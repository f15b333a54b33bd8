"""Change one cell of a map, and write a map back as TOML."""

import json
import re
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase, digits

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.grid import STANDARD_TILES, Grid, Tile, TileKind, cell_name
from tdtui.worlds.gridworld import grid_world
from tdtui.worlds.reading import checked_reward
from tdtui.worlds.world import NONE, World, spread


def edit_cell(world: World, row: int, column: int, kind: TileKind | None, reward: float | None, agent: int) -> World:
    """The world with one cell changed, or BadInput with the reason why it cannot be.

    Without `kind` the cell keeps its kind. Without `reward` it pays what the map's other cells of that kind do.
    "start" moves the start. `agent` is the agent's state, or NONE between episodes.
    """
    grid = _map_of(world)
    if not (0 <= row < grid.height and 0 <= column < grid.width):
        raise BadInput("that cell is off the map")
    cell, name, was = row * grid.width + column, cell_name(row, column), grid.tile(row, column).kind
    becomes = kind or was
    if cell == agent and becomes not in ("floor", "start"):
        raise BadInput(f"the agent is on {name}: let it move on before putting a {becomes} there")
    if becomes != was == "start" and len(grid.cells("start")) == 1:
        raise BadInput(f"{name} is the only start: move the start first")
    if becomes != was == "goal" and len(grid.cells("goal")) == 1:
        raise BadInput(f"{name} is the last goal: add another goal first")
    if becomes == "wall" and reward is not None:
        raise BadInput("a wall is never entered, so it cannot pay a reward")

    tile = _usual_tile(grid, becomes) if reward is None else Tile(becomes, checked_reward(float(reward)))
    if kind == "start":
        grid = _painted(grid, grid.cells("start"), _usual_tile(grid, "floor"))
    grid = _painted(grid, [cell], tile)
    try:
        edited = grid_world(world.name, grid)
    except BadInput as error:
        raise BadInput(f"with a {becomes} at {name}, {error}") from None
    if agent != NONE and not _reaches_goal(edited, grid, agent):
        raise BadInput(f"with a {becomes} at {name}, the agent at {world.states[agent]} could never reach a goal")
    return replace(edited, about=world.about, defaults=world.defaults, default_places=world.default_places)


def to_toml(world: World) -> str:
    grid = _map_of(world)
    drawing = "\n".join(_string(row)[1:-1] for row in grid.rows)
    lines = [f"about = {_string(world.about)}", f'map = """\n{drawing}\n"""', f"move_reward = {grid.move_reward!r}"]
    options = {"wind": list(grid.wind), "gusts": grid.gusts, "slip": grid.slip, "kings": grid.kings}
    lines += [f"{key} = {json.dumps(value)}" for key, value in options.items() if value]
    if own := {symbol: tile for symbol, tile in grid.tiles.items() if tile != STANDARD_TILES.get(symbol)}:
        lines += ["", "[tiles]"]
        for symbol, tile in own.items():
            pays = "" if tile.reward is None else f", reward = {tile.reward!r}"
            lines.append(f'{_key(symbol)} = {{ kind = "{tile.kind}"{pays} }}')
    lines += ["", "[defaults]", *(f"{_key(name)} = {_string(text)}" for name, text in world.defaults.items())]
    return "\n".join(lines) + "\n"


def _map_of(world: World) -> Grid:
    if world.grid is None or world.recording:
        raise BadInput(f"{world.name} is {'a recording' if world.recording else 'not a map'}: only maps can be edited")
    return world.grid


def _usual_tile(grid: Grid, kind: TileKind) -> Tile:
    """What a new cell of this kind is. A reward given to single cells does not spread to new ones."""
    drawn = "".join(grid.rows)
    of_kind = [symbol for symbol, tile in grid.tiles.items() if tile.kind == kind]
    if kind in ("floor", "start", "wall") and not any(
        symbol in drawn and symbol in STANDARD_TILES for symbol in of_kind
    ):
        return Tile(kind)
    if not of_kind:
        return next(tile for tile in STANDARD_TILES.values() if tile.kind == kind)
    return grid.tiles[max(of_kind, key=lambda symbol: (symbol in drawn, symbol in STANDARD_TILES, drawn.count(symbol)))]


def _painted(grid: Grid, cells: list[int], tile: Tile) -> Grid:
    drawn, tiles = list("".join(grid.rows)), dict(grid.tiles)
    symbol = next((symbol for symbol, known in tiles.items() if known == tile), None)
    if symbol is None:
        taken = {*drawn, *STANDARD_TILES}
        spare = chain(digits[1:], ascii_uppercase, filter(str.isalpha, map(chr, count(0xC0))))
        symbol = next(symbol for symbol in spare if symbol not in taken)
        tiles[symbol] = tile
    for cell in cells:
        drawn[cell] = symbol
    rows = ("".join(drawn[first : first + grid.width]) for first in range(0, len(drawn), grid.width))
    return replace(grid, rows=tuple(rows), tiles=tiles)


def _reaches_goal(world: World, grid: Grid, state: int) -> bool:
    sources = world.pair_state[world.outcome_pair]
    visited = spread(np.arange(len(world.states)) == state, sources, world.outcomes.next_state)
    return bool(visited[grid.cells("goal")].any())


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are all valid TOML


def _key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else _string(text)
