"""A map of tiles: what a gridworld looks like and how it moves."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, count
from string import ascii_uppercase, digits
from typing import Literal

import numpy as np
from numpy.typing import NDArray

TileKind = Literal["floor", "start", "goal", "wall", "cliff", "hole", "exit", "teleport"]
SlipTo = Literal["sides", "others", "any", "back", "stay"]

# (rows down, columns right). The order is the one that `--ties first` follows.
MOVES = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
}


@dataclass(frozen=True)
class Tile:
    kind: TileKind
    # Paid for entering, in place of the grid's move reward. An exit or a teleport pays it for leaving.
    reward: float | None = None
    bonus: float | None = None  # if given, `reward` is the move reward plus this, and follows it
    to: str | None = None  # the cell that a teleport leads to


# What a map's characters mean unless its file says otherwise.
STANDARD_TILES = {
    ".": Tile("floor"),
    "F": Tile("floor"),
    "S": Tile("start"),
    "G": Tile("goal"),
    "#": Tile("wall"),
    "C": Tile("cliff", -100.0),
    "H": Tile("hole", -100.0),
}


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]  # one character a cell, each a key of `tiles`
    tiles: Mapping[str, Tile]
    move_reward: float = -1.0
    wind: tuple[int, ...] = ()  # cells pushed up, by the column being left
    gusts: bool = False  # windy columns push one less, as said or one more, a third each
    slip: float = 0.0  # chance of not going as meant
    kings: bool = False  # diagonal moves too
    slip_to: SlipTo = "sides"  # the ways that share that chance
    bump_reward: float | None = None  # for staying put, in place of the move reward
    changes: tuple[tuple[int, tuple[str, ...]], ...] = ()  # after this many steps, these rows

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def tile(self, row: int, column: int) -> Tile:
        return self.tiles[self.rows[row][column]]

    def with_move_reward(self, reward: float) -> Grid:
        """Tiles that pay a bonus on top of the move reward follow it."""
        tiles = {
            symbol: tile if tile.bonus is None else replace(tile, reward=reward + tile.bonus)
            for symbol, tile in self.tiles.items()
        }
        return replace(self, move_reward=reward, tiles=tiles)

    def symbols(self) -> NDArray[np.str_]:
        """Each cell's character, row by row from the top left."""
        return np.array(self.rows).view("U1")

    def cells(self, kind: TileKind) -> list[int]:
        """The cells of one kind, numbered in that order."""
        of_kind = [symbol for symbol, tile in self.tiles.items() if tile.kind == kind]
        cells: list[int] = np.flatnonzero(np.isin(self.symbols(), of_kind)).tolist() if of_kind else []
        return cells


def spare_symbol(taken: Collection[str]) -> str:
    """A character for a new kind of tile."""
    symbols = chain(digits[1:], ascii_uppercase, filter(str.isalpha, map(chr, count(0xC0))))
    return next(symbol for symbol in symbols if symbol not in taken and symbol not in STANDARD_TILES)


def column_name(column: int) -> str:
    """Name columns as a spreadsheet does: a … z, aa, ab, …"""
    before, letter = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("a") + letter)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


@lru_cache(maxsize=4)
def cell_names(height: int, width: int) -> tuple[str, ...]:
    """Row by row. Each edit of a large map would otherwise make them again."""
    return tuple(cell_name(row, column) for row in range(height) for column in range(width))


def cell_position(name: str) -> tuple[int, int] | None:
    """The row and column that `cell_name` gives this name, or None if it is not a cell's name."""
    found = re.fullmatch(r"([a-z]+)([1-9][0-9]*)", name)
    if not found:
        return None
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("a") + 1
    return int(found[2]) - 1, column - 1
