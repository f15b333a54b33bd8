"""CSV and TSV as spreadsheets save them: finding the header and the separator, and reading decimal commas."""

import csv
import re
from collections.abc import Collection
from functools import partial
from itertools import islice
from typing import NamedTuple, TextIO

from tdtui.errors import BadInput
from tdtui.worlds.limits import MAX_LINE, MAX_ROWS
from tdtui.worlds.reading import as_number, checked_reward, mistake, quoted

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2}(?P<mark>[,. '’\u00a0\u202f])[0-9]{3}(?:(?P=mark)[0-9]{3})*")


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]  # as written
    names: list[str]  # in the form `next_state`


def check_size(stream: TextIO, file: str) -> None:
    """Count the rows first: that takes a fraction of the time of reading them."""
    rows = 0
    for line, text in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
        if len(text) > MAX_LINE:
            raise mistake(f"{file}, line {line}", f"this line is longer than the limit of {MAX_LINE:,} characters")
        rows += text != "\n"
        if rows > MAX_ROWS + MAX_TITLE_LINES or line > 3 * MAX_ROWS:
            raise mistake(file, f"there are more rows than the limit of {MAX_ROWS:,}: keep fewer episodes")
    stream.seek(0)


def find_header(stream: TextIO, columns: Collection[str]) -> Header:
    """The line near the top, and the separator, that show the most known columns. Reading goes on below it."""
    candidates = [Header(1, ",", [], [])]
    for line, text in enumerate(islice(stream, MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            candidates.append(Header(line, separator, cells, [_column_name(cell) for cell in cells]))
    header = max(candidates, key=lambda candidate: len(set(candidate.names) & set(columns)))
    stream.seek(0)
    for _ in range(header.line):
        stream.readline()
    return header


def _column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))).lower()


class Rewards:
    """Reads a column of rewards. Whether 1,250 is a fraction or a thousand is settled by the rest of the column."""

    def __init__(self, separator: str) -> None:
        self.usual_mark = "," if separator == ";" else "."
        self.marks: set[str] = set()  # seen where they can only be decimal marks
        self.doubts: dict[str, tuple[str, int]] = {}  # the first text and line where a mark could be either

    def read(self, text: str, line: int) -> float:
        digits = text = text.strip()
        if grouped := GROUPED.match(text):
            mark, rest = grouped["mark"], text[grouped.end() :]
            if not rest and mark in ",." and text.count(mark) == 1:
                self.doubts.setdefault(mark, (text, line))
                return self._number(text, text)
            if not rest or (rest[0] in ",." and rest[0] != mark):
                digits = grouped[0].replace(mark, "") + rest
        for mark in ",.":
            if mark in digits:
                self.marks.add(mark)
        return self._number(digits, text)

    def check(self, file: str) -> None:
        for mark, (text, line) in self.doubts.items():
            if (self.marks or {self.usual_mark}) != {mark}:
                whole, fraction = text.replace(mark, ""), text + "0"
                problem = f"the reward {quoted(text)} can be read in two ways: write {whole} or {fraction}"
                raise mistake(f"{file}, line {line}", problem)

    @staticmethod
    def _number(digits: str, text: str) -> float:
        reward = as_number(digits.replace(",", "."))
        if reward is None:
            raise BadInput(f"the reward {quoted(text)} is not a number: write one such as 0, -1 or 0.5")
        return checked_reward(reward)
