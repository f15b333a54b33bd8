"""What `tdtui.check` returns, and how it reads as text and as JSON."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from tdtui.checker.record import Place
from tdtui.errors import printable

type Verdict = Literal["right", "wrong", "unexplained", "cannot-check"]
EXIT_CODES: dict[Verdict, int] = {"right": 0, "wrong": 1, "unexplained": 1, "cannot-check": 2}
UNEXPLAINED = "unexplained"
LONGEST_LINE = 200  # of the program, as quoted
IN_THE_PROBE = "Its own run hid this so far. It showed in a second run, with varied rewards and endings."


@dataclass(frozen=True)
class Mistake:
    id: str
    place: Place
    step: int
    expected: float | None
    got: float | None
    says: str
    numbers: str = ""  # the sentence with both
    in_probe: bool = False  # the step is one of the second run's

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def explanation(self) -> str:
        return f"{self.says} {self.numbers}".strip()

    def as_json(self) -> dict[str, Any]:
        numbers = {"expected": finite(self.expected), "got": finite(self.got)}
        more = {"file": self.place.file, "code": self.place.text, "run": "probe" if self.in_probe else "own"}
        return {"id": self.id, "line": self.line, "step": self.step, **numbers, "says": self.explanation, **more}


@dataclass
class LoopReport:
    place: Place  # of the call of `step`
    table: str
    update: Place  # the statement that usually writes the table
    algo: str | None = None
    title: str = "No method"
    alpha: float | str | None = None
    gamma: float | None = None
    more: dict[str, Any] = field(default_factory=dict)  # such as n or λ, by their keys in the JSON
    updates: int = 0
    mistakes: list[Mistake] = field(default_factory=list)
    difference: Mistake | None = None  # the first step that differs, where nothing explains it
    warnings: list[str] = field(default_factory=list)  # usually a mistake, although it may be meant
    notes: list[str] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def faults(self) -> list[Mistake]:
        """Its mistakes, and then the difference that nothing explains."""
        return [*self.mistakes, self.difference] if self.difference else self.mistakes

    def as_json(self) -> dict[str, Any]:
        found = {"line": self.line, "table": self.table, "algo": self.algo, "alpha": self.alpha, "gamma": self.gamma}
        found |= self.more | {"updates": self.updates, "mistakes": [one.as_json() for one in self.mistakes]}
        found["unexplained"] = self.difference and self.difference.as_json()
        return found | {"warnings": self.warnings, "notes": self.notes}

    def heading(self) -> str:
        symbols = {"α": self.alpha, "γ": self.gamma, "λ": self.more.get("lambda")}
        given = [f"{symbol} {number(value)}" for symbol, value in symbols.items() if value is not None]
        return ", ".join([self.title, *given])


@dataclass
class Report:
    file: str
    loops: list[LoopReport] = field(default_factory=list)
    reason: str = ""  # why it cannot be checked, or not to the end
    notes: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # the other files that it imports, from its own folder
    cells: dict[str, list[int]] = field(default_factory=dict)  # a notebook's: the first line of each

    @property
    def mistakes(self) -> list[Mistake]:
        return [mistake for loop in self.loops for mistake in loop.mistakes]

    @property
    def warnings(self) -> list[str]:
        return [warning for loop in self.loops for warning in loop.warnings]

    @property
    def verdict(self) -> Verdict:
        if self.mistakes:
            return "wrong"
        if any(loop.difference for loop in self.loops):
            return "unexplained"
        return "cannot-check" if self.reason else "right"

    def as_json(self) -> dict[str, Any]:
        loops = [loop.as_json() for loop in self.loops]
        return {
            "file": self.file,
            "verdict": self.verdict,
            "loops": loops,
            "reason": self.reason or None,
            "notes": self.notes,
        }

    def where(self, place: Place) -> str:
        """As an editor can open it: a sibling module is in the file's own folder."""
        folder, slash, _ = self.file.rpartition("/")
        if place.file in self.cells:
            return f"{folder}{slash}{place.file}, {self.within(place)}"
        return f"{folder}{slash}{place.file}:{place.line}"

    def within(self, place: Place) -> str:
        """For beside the file's own name."""
        if starts := self.cells.get(place.file):
            cell = sum(start <= place.line for start in starts)
            return f"code cell {cell}, line {place.line - starts[cell - 1] + 1}"
        return f"{place.file}:{place.line}" if place.file in self.modules else f"line {place.line}"

    def lines(self) -> list[str]:
        lines = []
        for loop in self.loops:
            for mistake in loop.faults:
                verdict = UNEXPLAINED if mistake is loop.difference else "wrong"
                lines.append(f"{self.where(mistake.place)}  {loop.heading()}: {verdict} from step {mistake.step:,}")
                parts = mistake.place.text[:LONGEST_LINE], mistake.says, mistake.numbers
                lines += [f"  {part}" for part in (*parts, IN_THE_PROBE if mistake.in_probe else "") if part]
            if not loop.faults:
                lines.append(
                    f"{self.where(loop.update)}  {loop.heading()}: right in all {loop.updates:,} updates checked"
                )
            lines += [f"  Warning: {warning}" for warning in loop.warnings]
            lines += [f"  Note: {note}" for note in loop.notes]
        if self.reason:
            lines.append(f"{self.file}  cannot check{' the rest' if self.loops else ''}: {self.reason}")
        lines += [f"  Note: {note}" for note in self.notes]
        return [printable(line) for line in lines]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__  # so that a failed `assert` shows the mistake


def finite(value: float | None) -> float | None:
    return value + 0.0 if value is not None and math.isfinite(value) else None


def number(value: float | str, digits: int = 3) -> str:
    """A formula, such as α's "1/n", is left as it is."""
    if isinstance(value, str):
        return value
    text = f"{value + 0.0:.{digits}g}" if abs(value) < 1 else f"{value:.{digits}f}".rstrip("0").rstrip(".")
    return (text if abs(value) < 1e12 else f"{value:.{digits}g}").replace("-", "−")


def two_numbers(first: float, second: float) -> tuple[str, str]:
    """With enough digits to differ."""
    digits = next((digits for digits in range(3, 12) if number(first, digits) != number(second, digits)), 12)
    return number(first, digits), number(second, digits)
