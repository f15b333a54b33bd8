"""What every reader shares: opening a file, reading a number, and saying where a mistake is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import TextIO
from unicodedata import normalize

from tdtui.errors import BadInput, printable
from tdtui.worlds.limits import MAX_NUMBER, MAX_TEXT_MB

NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
FRACTION_SIGN = re.compile(r"[-+]?[¼-¾⅐-⅞]")
MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")  # as pasted from a book or a word processor


def quoted(text: object) -> str:
    """A user's text, made short and harmless for a message."""
    shown = str(text)
    return f"'{printable(shown[:40])}{'...' if len(shown) > 40 else ''}'"


class PlacedMistake(BadInput):
    """Its message begins with the place in a file."""


def mistake(place: str, message: object) -> BadInput:
    return PlacedMistake(printable(f"{place}: {message}"))


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any mistake found inside."""
    try:
        yield
    except BadInput as error:
        raise mistake(place, error) from None


@contextmanager
def opened(path: Path, megabytes: int) -> Iterator[TextIO]:
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):  # a pipe or a device might never end
            raise mistake(str(path), "this is a folder, a pipe or a device: give an ordinary file")
        if status.st_size > megabytes * 1_000_000:
            raise mistake(str(path), f"the file is larger than the limit of {megabytes} MB")
        with path.open(encoding="utf-8-sig") as stream:
            yield stream
    except OSError as error:
        raise mistake(f"cannot read {path}", error.strerror) from None
    except UnicodeDecodeError:
        raise mistake(str(path), "this is not UTF-8 text: save it again with the UTF-8 encoding") from None


def read_text(path: Path) -> str:
    with opened(path, MAX_TEXT_MB) as stream:
        return stream.read()


def as_number(text: str) -> float | None:
    """Read a number or a fraction such as 1/3, or return None if the text is neither."""
    if NUMBER.fullmatch(text):  # the usual case, kept quick for long logs
        return float(text)
    text = text.translate(MINUS_SIGNS)
    if FRACTION_SIGN.fullmatch(text):
        text = normalize("NFKC", text).replace("⁄", "/")
    top, slash, bottom = (part.strip() for part in text.partition("/"))
    if not NUMBER.fullmatch(top):
        return None
    if not slash:
        return float(top)
    return float(top) / float(bottom) if NUMBER.fullmatch(bottom) and float(bottom) else None


def as_decimal(text: str) -> float | None:
    """As `as_number`, for text in which a comma can only be a decimal mark."""
    return as_number(text.replace(",", "."))


def as_probability(text: str) -> float | None:
    """Read a number, a fraction or a percentage from 0 to 1, or return None."""
    number = as_decimal(text.removesuffix("%").strip())
    if number is not None and text.endswith("%"):
        number /= 100
    return number if number is not None and 0 <= number <= 1 else None


def split_outside_brackets(text: str, separators: str = ",") -> list[str]:
    """Split a list whose items may hold separators inside brackets or "quotes". Empty items are dropped."""
    items, depth, begun = [], 0, 0
    for found in re.finditer(rf'"(?:\\.|[^"\\])*"|[(\[{{)\]}}{re.escape(separators)}]', text):
        if found[0] in ("(", "[", "{"):
            depth += 1
        elif found[0] in (")", "]", "}"):
            depth = max(0, depth - 1)
        elif not depth and len(found[0]) == 1:
            items.append(text[begun : found.start()])
            begun = found.end()
    return [item.strip() for item in (*items, text[begun:]) if item.strip()]


def checked_reward(reward: float) -> float:
    if not abs(reward) <= MAX_NUMBER:  # written so that nan fails too
        raise BadInput(f"the reward {reward:g} is outside the limit of ±{MAX_NUMBER:,.0f}: scale the rewards down")
    return reward
