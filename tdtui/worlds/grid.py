"""A map of tiles: what a gridworld looks like and how it moves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

TileKind = Literal["floor", "start", "goal", "wall", "cliff", "hole"]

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
    reward: float | None = None  # paid for entering, in place of the grid's move reward


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]  # one character a cell, each a key of `tiles`
    tiles: Mapping[str, Tile]
    move_reward: float = -1.0
    wind: tuple[int, ...] = ()  # cells pushed up, by the column being left
    gusts: bool = False  # windy columns push one less, as said or one more, a third each
    slip: float = 0.0  # chance of going to a side instead, split between the two
    kings: bool = False  # diagonal moves too

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def tile(self, row: int, column: int) -> Tile:
        return self.tiles[self.rows[row][column]]


def column_name(column: int) -> str:
    """Name columns as a spreadsheet does: a … z, aa, ab, …"""
    before, letter = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("a") + letter)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"
