"""Reads a script or a notebook as cells of Python, numbered as one text."""

import io
import json
import re
import tokenize
from pathlib import Path
from typing import NamedTuple

PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
MAGIC_LINE = re.compile(r"^(\s*)(?:(?:\w+\s*=\s*)?![\w./]|%[a-zA-Z]|pip3? install |[\w.]+\?\??\s*$).*")
TIMED_LINE = re.compile(r"^(\s*)%time\s+")


class Cell(NamedTuple):
    first_line: int
    code: str


class Source(NamedTuple):
    text: str
    cells: list[Cell]


class NotANotebook(Exception):
    pass


def read_source(path: Path) -> Source:
    if path.suffix.lower() == ".ipynb":
        return read_notebook(path)
    text = decode(path.read_bytes())
    return Source(text, [Cell(1, text)])


def decode(data: bytes) -> str:
    """As Python itself would."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return io.TextIOWrapper(io.BytesIO(data), encoding).read()


def read_notebook(path: Path) -> Source:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]).rstrip() for cell in cells if cell["cell_type"] == "code"]
    except ValueError, LookupError, TypeError:
        raise NotANotebook("it is not a Jupyter notebook: save it again as .ipynb, or export it as .py") from None
    found, line = [], 1
    for text in texts:
        found.append(Cell(line, without_magics(text)))
        line += text.count("\n") + 2
    return Source("\n\n".join(texts) + "\n", found)


def without_magics(text: str) -> str:
    """Shell commands and magics are left out, and every other line keeps its number."""
    if magic := re.match(r"\s*%%(\w+) *(.*)", text):
        body = text[magic.end() :]
        if magic[1] == "writefile":
            return f"open({Path(magic[2].strip()).name!r}, 'w', encoding='utf-8').write({body[1:]!r})"
        if magic[1] not in PYTHON_CELL_MAGICS:
            return ""
        text = "\n" * magic[0].count("\n") + body
    return "\n".join(MAGIC_LINE.sub(r"\1pass", TIMED_LINE.sub(r"\1", line)) for line in text.split("\n"))
