"""A TOML file whose values know their lines, so that every mistake can name its place."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from tdtui.errors import BadInput, unknown
from tdtui.worlds.limits import MAX_NUMBER
from tdtui.worlds.names import tidy_name
from tdtui.worlds.reading import as_number, mistake, quoted
from tdtui.worlds.toml_lines import KeyPath, value_lines


@dataclass
class Source:
    name: str
    text: str

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        return value_lines(self.text)


@dataclass(frozen=True)
class Entry:
    """One value in the file. Each method returns it as one type, or says what is wrong with it."""

    value: object
    source: Source
    path: KeyPath = ()

    @property
    def line(self) -> int:
        return self.source.lines.get(self.path, 1)

    @property
    def place(self) -> str:
        return f"{self.source.name}, line {self.line}"

    def mistake(self, message: object) -> BadInput:
        return mistake(self.place, message)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this place to any mistake found inside."""
        try:
            yield
        except BadInput as error:
            raise self.mistake(error) from None

    def must_be(self, wanted: str) -> BadInput:
        key = next((key for key in reversed(self.path) if isinstance(key, str)), "the file")
        subject = f"each item of {quoted(key)}" if self.path and isinstance(self.path[-1], int) else quoted(key)
        return self.mistake(f"{subject} must be {wanted}, not {quoted(self.value)}")

    def table(self, known: Collection[str] | None = None, required: Collection[str] = ()) -> dict[str, Entry]:
        if not isinstance(self.value, dict):
            raise self.must_be("a table, such as { key = value }")
        entries = {key: Entry(value, self.source, (*self.path, key)) for key, value in self.value.items()}
        for key, entry in entries.items():
            if known is not None and key not in known:
                raise entry.mistake(unknown("key", key, known))
        for key in required:
            if key not in entries:
                raise self.mistake(f"'{key}' is missing: add {key} = ...")
        return entries

    def items(self) -> list[Entry]:
        if not isinstance(self.value, list) or not self.value:
            raise self.must_be("a list with something in it, such as [a, b]")
        return [Entry(value, self.source, (*self.path, index)) for index, value in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.must_be('text in "quotes"')
        return self.value

    def name(self) -> str:
        return str(self.value) if type(self.value) is int else tidy_name(self.text())

    def choice[Choice: str](self, kind: str, known: Collection[Choice]) -> Choice:
        for choice in known:
            if choice == self.text().strip().lower():
                return choice
        raise self.mistake(unknown(kind, self.text(), known))

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.must_be("true or false, without quotes")
        return self.value

    def number(self, low: float = -MAX_NUMBER, high: float = MAX_NUMBER) -> float:
        number = as_number(self.value) if isinstance(self.value, str) else self.value
        if isinstance(number, bool) or not isinstance(number, int | float) or not low <= number <= high:
            raise self.must_be(f"a number from {low:,.0f} to {high:,.0f}")
        return float(number)


def parse_toml(text: str, file: str) -> Entry:
    # A minus or a no-break space pasted from a book is not TOML, but what it means is plain.
    text = re.sub(r"(?<=[=\[,])(\s*)[−–](?=[0-9])", r"\1-", text.replace("\u00a0", " "))
    try:
        return Entry(tomllib.loads(text), Source(file, text))
    except (ValueError, RecursionError) as error:
        cause, _, position = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", position)
        line = found[1] if found else text.rstrip().count("\n") + 1
        advice = 'Write key = value, with text in straight "quotes" and decimals as 0.5'
        raise mistake(f"{file}, line {line}", f"not valid TOML ({cause[:80]}). {advice}") from None
