"""The cells of a sheet that is small enough to read whole, such as a table of values or a policy."""

import csv
import re

from tdtui.worlds.columns import column_named
from tdtui.worlds.formats.sheets import RULE, SEPARATORS, cells_in, name_in, with_brackets_whole
from tdtui.worlds.reading import as_number, mistake

type Rows = list[tuple[int, list[str]]]  # the number of each line, and its cells

REMARK = re.compile(r"# .*[a-z]{2}|sep=")


def heads_states(cell: str) -> bool:
    """A lone S is more often a state's name than a heading."""
    return column_named(cell) == "state" and cell != "S"


def read_rows(text: str, file: str) -> tuple[Rows, str]:
    """The rows below any title, and the separator of their cells."""
    numbered = enumerate(text.split("\n"), 1)
    lines = [(line, row) for line, row in numbered if not RULE.fullmatch(row.strip(",;")) and not REMARK.match(row)]

    def evenness(separator: str) -> int:
        """How many of the first lines it parts into one number of cells, which is more than one."""
        counts = [len(cells_in(row.strip(" "), separator)) for _, row in lines[:20]]
        return max((counts.count(count) for count in counts if count > 1), default=0)

    separator = max(SEPARATORS, key=evenness)
    reader = csv.reader(
        (row.strip(" ").strip("|") + "\n" for _, row in lines), delimiter=separator, skipinitialspace=True
    )
    try:
        found = [(lines[reader.line_num - 1][0], with_brackets_whole(cells, separator)) for cells in reader]
    except csv.Error:
        raise mistake(file, 'a quotation mark (") opens and never closes') from None
    rows = _below_title([(line, [name_in(cell).removesuffix(":") for cell in cells]) for line, cells in found if cells])
    if separator == " " and len(rows) > 1 and len(rows[0][1]) == len(rows[1][1]) - 1:
        rows[0][1].insert(0, "")  # the blank corner of a printed table
    return rows, separator


def padded(rows: Rows, width: int, file: str) -> Rows:
    """The rows, each with this many cells."""
    for line, cells in rows:
        if any(cells[width:]):
            advice = "remove the extra ones, and write decimals with a point"
            raise mistake(f"{file}, line {line}", f"this row has more cells than the {width} of the first: {advice}")
    return [(line, (cells + [""] * width)[:width]) for line, cells in rows]


def filled_down(rows: Rows, column: int) -> Rows:
    """A blank cell in this column repeats the one above, as merged cells do."""
    above, filled = "", []
    for line, cells in rows:
        above = cells[column] or above
        filled.append((line, [*cells[:column], above, *cells[column + 1 :]]))
    return filled


def _below_title(rows: Rows) -> Rows:
    for index, (_, cells) in enumerate(rows[:-1][:10]):
        has_numbers = any(as_number(cell) is not None for cell in cells)
        if "state" in map(str.lower, cells) and sum(map(bool, cells)) > 1 and not has_numbers:
            return rows[index:]
    while len(rows) > 2 and sum(map(bool, rows[0][1])) == 1 < sum(map(bool, rows[1][1])):
        if not rows[0][1][0] or as_number(rows[0][1][0]) is not None:
            break
        rows = rows[1:]
    return rows
