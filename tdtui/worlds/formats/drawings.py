"""Read the drawing of a map into rows of tiles: characters, numbers, a table or a Python list."""

import ast
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import dedent

from tdtui.errors import BadInput
from tdtui.worlds.grid import STANDARD_TILES, Tile, cell_name, spare_symbol
from tdtui.worlds.limits import MAX_SIDE
from tdtui.worlds.reading import as_number, at, checked_reward, mistake, quoted

# Other ways to draw the standard tiles. A map's own tiles come first.
OTHER_SYMBOLS = dict.fromkeys("Xx*%█■▓", "#") | dict.fromkeys("_-·□", ".") | dict.fromkeys("Tt", "G")
WORDS = {"": ".", "none": "#", "wall": "#", "start": "S", "goal": "G"}
BORDER = re.compile(r"\s*+(?=[+|┌├└])(?=.*?(?:[-=─]{3}|\+[-=]))[-=+|:─┬┼┴┌├└┐┤┘\s]*+")  # a line across a table
LISTED = re.compile(r"\s*+(?:[\w'\"]+\s*[=:]\s*)?(?:[\w.]+\()?\s*[\[\"']")
BOXED_ROW = re.compile(r"""\s*+(?:\[[^\[\],'"]*+\]\s*+){2,}""")  # [S][ ][+1]
NUMBERED_CELL = re.compile(r"[-+−][0-9]+|.")
MOST_CHARACTERS = 30 * MAX_SIDE * MAX_SIDE

type Lines = list[tuple[int, list[str]]]  # the number of each line, and its cells


@dataclass
class Drawing:
    rows: tuple[str, ...]
    places: list[str]  # "file, line N" of each row
    tiles: dict[str, Tile]  # those that were known, and an exit for each number
    has_numbers: bool = False
    floor_number: float | None = None  # in a grid that is all numbers, the one that most cells hold


def spellings_of(tiles: Mapping[str, Tile]) -> dict[str, str]:
    """The tile that each character stands for."""
    return OTHER_SYMBOLS | {symbol.swapcase(): symbol for symbol in tiles} | {symbol: symbol for symbol in tiles}


def looks_like_a_map(text: str) -> bool:
    """Episodes always have numbers, so only a grid of numbers can be mistaken for them."""
    if not re.search(r"[0-9¼-¾]", text):
        return not re.search(r"[a-z]{2},|,[a-z]{2}", text)
    if len(text) > MOST_CHARACTERS:
        return False
    spellings = spellings_of(STANDARD_TILES)
    cells = [cell for _, row in _cells(text, 1, spellings) for cell in row]
    words = [cell for cell in cells if as_number(cell) is None]
    if any(word not in spellings and word.lower() not in WORDS for word in words):
        return len([word for word in words if word in "._#"]) > len(cells) / 3 and "," not in text
    if len(words) == len(cells) or any(not word.isalpha() or len(word) > 1 for word in words):
        return True
    is_typed = "," in text and _listed_rows(text) is None
    return not is_typed and set(words) <= {*"SsXx"} and (bool(words) or _commonest_number(cells) is not None)


def read_drawing(text: str, tiles: Mapping[str, Tile], file: str, first_line: int) -> Drawing:
    too_large = f"the map is larger than the limit of {MAX_SIDE} rows by {MAX_SIDE} columns"
    if len(text) > MOST_CHARACTERS:
        raise mistake(f"{file}, line {first_line}", too_large)
    spellings = spellings_of(tiles)
    lines = _cells(text, first_line, spellings)
    if not lines:
        raise mistake(f"{file}, line {first_line}", "the map is empty: draw rows of tiles, such as S..G")
    drawing = Drawing((), [f"{file}, line {line}" for line, _ in lines], dict(tiles))
    symbols = _with_numbers(drawing, [cell for _, row in lines for cell in row], spellings)
    width = Counter(len(row) for _, row in lines).most_common(1)[0][0]  # so that the odd row is blamed
    for number, (place, (_, row)) in enumerate(zip(drawing.places, lines, strict=True)):
        if len(row) > MAX_SIDE or number == MAX_SIDE:
            raise mistake(place, too_large)
        for column, cell in enumerate(row):
            if cell not in symbols:
                legend = ", ".join(f"{known} {tile.kind}" for known, tile in list(tiles.items())[:16])
                raise mistake(place, f"unknown tile {quoted(cell)} at {cell_name(number, column)}: use {legend}")
        if len(row) != width:
            raise mistake(place, f"the map is ragged: this row has {len(row)} tiles, so make it {width} like the rest")
    terminals = re.findall(r"\(\s*\d+\s*,\s*\d+\s*\)", text.partition("terminals")[2].partition("]")[0])
    exits = sum(drawing.tiles[symbols[cell]].kind == "exit" for _, row in lines for cell in row)
    if terminals and len(terminals) != exits:
        problem = f"it names {len(terminals)} terminals, but {exits} cells hold numbers that the floor does not"
        raise mistake(drawing.places[0], f"{problem}: write it in TOML, where each tile has a kind and a reward")
    drawing.rows = tuple("".join(symbols[cell] for cell in row) for _, row in lines)
    return drawing


def _with_numbers(drawing: Drawing, cells: list[str], spellings: Mapping[str, str]) -> dict[str, str]:
    """The tile of each cell that can be read. Each number becomes an exit, unless it is what the floor pays."""
    symbols = {cell: spellings.get(cell) or WORDS.get(cell.lower(), "") for cell in cells}
    numbered = [cell for cell in cells if not symbols[cell] and as_number(cell) is not None]
    drawing.has_numbers = bool(numbered)
    if not any(drawing.tiles[symbol].kind == "floor" for symbol in symbols.values() if symbol):
        drawing.floor_number = _commonest_number(numbered)
    exits: dict[float | None, str] = {drawing.floor_number: "."}
    for cell in dict.fromkeys(numbered):
        if (reward := as_number(cell)) not in exits:
            exits[reward] = spare_symbol(drawing.tiles)
            with at(drawing.places[0]):
                drawing.tiles[exits[reward]] = Tile("exit", checked_reward((reward or 0) + 0.0))
        symbols[cell] = exits[reward]
    return {cell: symbol for cell, symbol in symbols.items() if symbol}


def _commonest_number(cells: list[str]) -> float | None:
    """The number in more than half of the cells, if there is one and it is not the only one."""
    counts = Counter(number for cell in cells if (number := as_number(cell)) is not None)
    if len(counts) < 2:
        return None
    ((number, count),) = counts.most_common(1)
    return number if 2 * count > counts.total() else None


def _cells(text: str, first_line: int, spellings: Mapping[str, str]) -> Lines:
    """Split a drawing into cells, by the first of these ways that suits it."""
    text = text.replace("\u00a0", " ")
    lines = [(line, row) for line, row in enumerate(text.split("\n"), first_line) if row.strip()]
    if all(symbol in spellings for _, row in lines for symbol in "".join(row.split())):
        return _characters(lines, spellings)
    if all(BOXED_ROW.fullmatch(row) for _, row in lines):
        return [(line, re.findall(r"\[\s*(.*?)\s*\]", row)) for line, row in lines]
    if (listed := _listed_rows(text)) is not None:
        return [(lines[min(index, len(lines) - 1)][0], row) for index, row in enumerate(listed)]
    lines = [(line, row.replace("│", "|")) for line, row in lines if not BORDER.fullmatch(row)]
    for separator in "|,;\t":
        if lines and all(separator in row.strip(" ") for _, row in lines):
            return _without_margins([(line, _parted(row, separator, spellings)) for line, row in lines])
    is_a_column = all(len(row.strip()) == 1 or as_number(row.strip()) is not None for _, row in lines)
    if (is_a_column or any(len(row.split()) > 1 for _, row in lines)) and re.search(r"[0-9]", text):
        return _without_margins([(line, row.split()) for line, row in lines])
    return [(line, NUMBERED_CELL.findall("".join(row.split()))) for line, row in lines]


def _without_margins(lines: Lines) -> Lines:
    """Take off the numbers of the rows and columns, and the empty cells that a spreadsheet saves beyond a map."""
    if any("." in row for _, row in lines):  # otherwise an empty cell is floor
        lines = [(line, row) for line, row in lines if any(row)]
        width = max(column + 1 for _, row in lines for column, cell in enumerate(row) if cell)
        lines = [(line, row[:width]) for line, row in lines]
    for labels, rows in ((lines[0][1], lines[1:]), (lines[-1][1], lines[:-1])):
        has_corner = bool(rows) and len(labels) == len(rows[0][1])
        across = labels[1:] if has_corner else labels
        if not (has_corner and labels[0]) and _counts(across) and _counts(["".join(row[:1]) for _, row in rows]):
            return [(line, row[1:]) for line, row in rows]
    first_column = ["".join(row[:1]) for _, row in lines]
    if len(lines) > 2 and _counts(first_column) and any("." in row for _, row in lines):
        raise BadInput(
            f"the rows begin with {', '.join(first_column[:3])}, which may be their numbers or exits: "
            "take the numbers out, or give each exit its sign, as in +1"
        )
    return lines


def _counts(cells: list[str]) -> bool:
    """Whether the cells count from 0 or 1, either way."""
    from_zero = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and any(order in (from_zero[:-1], from_zero[1:]) for order in (cells, cells[::-1]))


def _parted(row: str, separator: str, spellings: Mapping[str, str]) -> list[str]:
    """The cells of a table's row. An empty one is floor."""
    if separator == "|":
        row = row.strip().removeprefix("|").removesuffix("|")
        if "|" not in row and all(symbol in spellings for symbol in row.replace(" ", "")):  # a frame round a map
            return [symbol.strip() for symbol in row]
    return [cell.strip().strip('"') for cell in row.split(separator)]


def _characters(lines: list[tuple[int, str]], spellings: Mapping[str, str]) -> Lines:
    """A character a cell. Spaces only part the cells, unless they are the map's floor."""
    packed = [(line, list("".join(row.split()))) for line, row in lines]
    rows = dedent("\n".join(row.rstrip() for _, row in lines)).split("\n")
    has_floor = any(spellings[symbol] in ".F" for _, row in packed for symbol in row)
    if not has_floor and all(re.fullmatch(r" *\S? *(\t *\S? *)+", row) for _, row in lines):  # a spreadsheet's cells
        tabbed = [(line, [cell.strip() for cell in row.split("\t")]) for line, row in lines]
        if len({len(row) for _, row in tabbed}) == 1:
            return tabbed
    is_ragged = len({len(row) for _, row in packed}) > 1
    tiles_touch = any(re.search(r"\S\S", row) for row in rows)
    has_gaps = any(" " in (row if is_ragged else row.strip()) for row in rows)
    if not has_gaps or not (tiles_touch or is_ragged):
        return packed
    if has_floor and (not is_ragged or len(set(map(len, rows))) > 1):
        return packed
    width = max(map(len, rows))  # editors take the spaces off the ends of lines
    return [(line, [cell.strip() for cell in row.ljust(width)]) for (line, _), row in zip(lines, rows, strict=True)]


def _listed_rows(text: str) -> list[list[str]] | None:
    """The rows of a Python list of strings or of lists, such as ["SF", "FG"]; None if the text is not one."""
    if not LISTED.match(text):
        return None
    listed = text.partition("terminals")[0]  # the cells that it names are those with other numbers
    listed = listed[listed.index("[") : listed.rfind("]") + 1] if "[" in listed else listed
    listed = re.sub(r"""(?<=["'\]])(?=[ \t]*(?:#[^"'\n]*)?\n\s*["'\[])""", ",", listed)  # a row a line, with no commas
    try:
        rows = ast.literal_eval(f"[{listed.replace('−', '-')}\n]")
    except ValueError, SyntaxError, RecursionError, MemoryError, TypeError:
        return None
    if len(rows) == 1 and isinstance(rows[0], list) and all(isinstance(row, str | list) for row in rows[0]):
        is_one_row = all(isinstance(row, str) and len(row) == 1 for row in rows[0])
        rows = rows if is_one_row else rows[0]
    if not all(isinstance(row, str | list) for row in rows):
        return None
    return [[str(cell).strip() for cell in row] for row in rows]
