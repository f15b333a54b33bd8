"""Read a map: bare, or from TOML with its own tiles, rewards, wind and slip."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from tdtui.worlds.document import Entry
from tdtui.worlds.grid import STANDARD_TILES, Grid, Tile, TileKind, cell_name
from tdtui.worlds.gridworld import BadCell, grid_world
from tdtui.worlds.limits import MAX_SIDE
from tdtui.worlds.reading import mistake, quoted
from tdtui.worlds.world import World

KEYS = ("map", "tiles", "move_reward", "wind", "gusts", "slip", "kings")


def read_bare_map(name: str, text: str, file: str) -> World:
    rows, places = _rows(text, STANDARD_TILES, file, first_line=1)
    return _world(name, Grid(rows, STANDARD_TILES), places)


def read_map(name: str, entries: Mapping[str, Entry]) -> World:
    tiles, drawing = dict(STANDARD_TILES), entries["map"]
    if "tiles" in entries:
        tiles |= {symbol: _tile(symbol, entry) for symbol, entry in entries["tiles"].table().items()}
    listed = isinstance(drawing.value, list)
    lines = drawing.items() if listed else [drawing]
    rows, places = _rows("\n".join(line.text() for line in lines), tiles, drawing.source.name, lines[0].line)
    grid = Grid(rows, tiles)
    if "move_reward" in entries:
        grid = replace(grid, move_reward=entries["move_reward"].number())
    if "wind" in entries:
        grid = replace(grid, wind=_wind(entries["wind"], grid.width))
    if "gusts" in entries:
        grid = replace(grid, gusts=entries["gusts"].flag())
    if "slip" in entries:
        grid = replace(grid, slip=entries["slip"].number(0, 1))
    if "kings" in entries:
        grid = replace(grid, kings=entries["kings"].flag())
    return _world(name, grid, places)


def _world(name: str, grid: Grid, places: list[str]) -> World:
    try:
        return grid_world(name, grid)
    except BadCell as error:
        raise mistake(places[error.row], error) from None


def _tile(symbol: str, entry: Entry) -> Tile:
    if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
        raise entry.mistake(f"a tile is named by one visible character, not {quoted(symbol)}")
    fields = entry.table(("kind", "reward"))
    usual = STANDARD_TILES.get(symbol, Tile("floor"))
    kind: TileKind = fields["kind"].choice("kind of tile", get_args(TileKind)) if "kind" in fields else usual.kind
    if "reward" in fields:
        return Tile(kind, fields["reward"].number())
    return next(tile for tile in STANDARD_TILES.values() if tile.kind == kind)


def _wind(entry: Entry, width: int) -> tuple[int, ...]:
    pushes = [item.number(-MAX_SIDE, MAX_SIDE) for item in entry.items()]
    if len(pushes) != width or not all(push.is_integer() for push in pushes):
        raise entry.mistake(f"'wind' needs {width} whole numbers, one for each column of the map")
    return tuple(map(int, pushes))


def _rows(text: str, tiles: Mapping[str, Tile], file: str, first_line: int) -> tuple[tuple[str, ...], list[str]]:
    """The map's rows, and the place of each. Blank lines, and spaces around and between tiles, mean nothing."""
    spellings = {symbol.swapcase(): symbol for symbol in tiles} | {symbol: symbol for symbol in tiles}
    rows: list[str] = []
    places: list[str] = []
    for line, written in enumerate(text.split("\n"), first_line):
        if not written.strip():
            continue
        symbols, place = "".join(written.split(maxsplit=MAX_SIDE)), f"{file}, line {line}"
        if len(symbols) > MAX_SIDE or len(rows) == MAX_SIDE:
            raise mistake(place, f"the map is larger than the limit of {MAX_SIDE} rows by {MAX_SIDE} columns")
        for column, symbol in enumerate(symbols):
            if symbol not in spellings:
                legend = ", ".join(f"{known} {tile.kind}" for known, tile in list(tiles.items())[:16])
                raise mistake(place, f"unknown tile {quoted(symbol)} at {cell_name(len(rows), column)}: use {legend}")
        rows.append("".join(spellings[symbol] for symbol in symbols))
        places.append(place)
    if not rows:
        raise mistake(f"{file}, line {first_line}", "the map is empty: draw rows of tiles, such as S..G")
    width = Counter(map(len, rows)).most_common(1)[0][0]  # so that the odd row is blamed, even if it is the first
    for row, place in zip(rows, places, strict=True):
        if len(row) != width:
            raise mistake(place, f"the map is ragged: this row has {len(row)} tiles, so make it {width} like the rest")
    return tuple(rows), places
