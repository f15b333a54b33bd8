"""Rewrite two ways of setting out a question, LaTeX and a table on its side, as the text that the readers take."""

import re
from itertools import zip_longest

from tdtui.worlds.columns import column_named
from tdtui.worlds.formats.preambles import without_preamble
from tdtui.worlds.formats.sheets import RULE
from tdtui.worlds.reading import as_number

LATEX = re.compile(r"\\(langle|text|mathrm|[dt]?frac|hline|gamma|alpha|begin|left|(long)?rightarrow|to)\b|&.*\\\\")
PLAIN_FOR_LATEX = {
    r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr| ]+\})?|\\(?:hline|(?:top|mid|bottom)rule|left|right)\b|\\[()\[\]]|\$": "",
    r"\\(?:text|mathrm|mathit|texttt|textbf)\{([^{}]*)\}": r"\1",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"\1/\2",
    r"\\(gamma|alpha)\b": r"\1",
    r"\\langle\b": "⟨",
    r"\\rangle\b": "⟩",
    r"\\mid\b": "|",
    r" *\\\\ *\n?": "\n",
    r"\\[,; ]|\\q?quad\b": " ",
    r"(?m)^ *&": "",
    r" *& *=": " =",
    r" *& *": "\t",
}
MOST_COLUMNS = 12


def without_latex(text: str) -> str:
    if LATEX.search(text):
        for pattern, plain in PLAIN_FOR_LATEX.items():
            text = re.sub(pattern, plain, text)
    return text


def upright(text: str) -> str:
    """A table with a row of states above a row of rewards, turned to have a row for each step."""
    body = without_preamble(text).split("\n")
    lines = [line.strip(" |") for line in body if not RULE.fullmatch(line.strip(",;"))]
    if not 1 < len(lines) <= MOST_COLUMNS:
        return text
    separator = next((mark for mark in "\t|;," if all(mark in line for line in lines)), None)
    rows = [[cell.strip(' "') for cell in _cells(line, separator)] for line in lines]
    row_of = {column_named(row[0]): row for row in rows}
    if "state" not in row_of or "reward" not in row_of:
        return text
    label, *rewards = filter(None, row_of["reward"])
    is_a_header = bool(set(map(column_named, row_of["state"])) & {"reward", "next_state", "probability"})
    if len(rewards) < 2 or None in map(as_number, rewards) or (is_a_header and len(label) == 1):  # a state named R
        return text
    preamble = [line for line, kept in zip(text.split("\n"), body, strict=True) if line != kept]
    return "\n".join([*preamble, *map("\t".join, zip_longest(*rows, fillvalue=""))])


def _cells(line: str, separator: str | None) -> list[str]:
    """A label may end in a colon or =, as in `states: A, B`."""
    if labelled := re.fullmatch(r"([^:=,;|\t]+)[:=](.*)", line):
        return [labelled[1], *labelled[2].strip(" []").split(separator)]
    return line.split(separator)
