"""A float that remembers how it was computed. Its value is exactly that of the plain float in its place."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Literal

from tdtui.worlds.world import NONE

# What a term with no operands stands for. A "stored" one was computed and put in a list earlier in this step.
type Kind = Literal["", "entry", "reward", "hyperparameter", "trace", "stored", "other"]

NUMBERS = (int, float)  # the union `int | float` would be made afresh at each use


class Term(float):
    """A step can make a hundred thousand, so each subclass has slots for just the fields that it sets."""

    __slots__ = ()
    __array_priority__ = 100  # so that NumPy's scalars leave the arithmetic to this class

    operator = ""
    operands: tuple[float, ...] = ()
    kind: Kind = ""
    name = ""  # of the table, list or attribute that it was read from
    index = NONE  # its entry in that table, or its place in that list
    compared = ""  # the first comparison made with it, which tells a max from a min

    @property
    def row(self) -> tuple[Term, ...]:
        """All its state's action values, if they were read together."""
        return ()

    def __gt__(self, other: float) -> bool:
        mark(">", self, other)
        return float.__gt__(self, other)

    def __lt__(self, other: float) -> bool:
        mark("<", self, other)
        return float.__lt__(self, other)

    def __neg__(self) -> Term:
        return computed(-float(self), "neg", (self,))

    def __deepcopy__(self, memo: Any) -> float:
        return float(self)


class Computed(Term):
    __slots__ = ("operands", "operator")


class Read(Term):
    __slots__ = ("index", "kind", "name")


class Stored(Read):
    """Its one operand is the term that was put there."""

    __slots__ = ("operands",)


class ReadInRow(Read):
    __slots__ = ("compared", "first", "values")
    first: int
    values: tuple[float, ...]  # plain, for terms that held each other would be left to the garbage collector

    @property
    def row(self) -> tuple[Term, ...]:
        return tuple(read_row(self.values, self.kind, self.name, self.first))


def mark(comparison: str, one: float, other: float) -> None:
    if type(one) is ReadInRow and not one.compared:
        one.compared = comparison
    if type(other) is ReadInRow and not other.compared:
        other.compared = comparison


def read(value: float, kind: Kind, name: str, index: int = NONE) -> Term:
    term = Read(value)
    term.kind, term.name, term.index = kind, name, index
    return term


def read_stored(value: float, name: str, index: int, put: float) -> Term:
    term = Stored(value)
    term.kind, term.name, term.index, term.operands = "stored", name, index, (put,)
    return term


def read_row(values: tuple[float, ...], kind: Kind, name: str, first: int) -> list[Term]:
    row: list[Term] = []
    for index, value in enumerate(values, first):
        term = ReadInRow(value)
        term.kind, term.name, term.index = kind, name, index
        term.values, term.first, term.compared = values, first, ""
        row.append(term)
    return row


def computed(value: float, symbol: str, operands: tuple[float, ...]) -> Term:
    term = Computed(value)
    term.operator, term.operands = symbol, operands
    return term


def define(name: str, symbol: str, function: Callable[[Any, Any], Any]) -> None:
    def forward(self: Term, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return function(float(self), other)
        return computed(function(float(self), float(other)), symbol, (self, other))

    def backward(self: Term, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return function(other, float(self))
        return computed(function(float(other), float(self)), symbol, (other, self))

    setattr(Term, f"__{name}__", forward)
    setattr(Term, f"__r{name}__", backward)


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
for symbol, function in OPERATORS.items():
    define(function.__name__, symbol, function)


def operands(term: float, symbol: str) -> tuple[float, ...]:
    """Its two operands, if it was computed by this operator."""
    return term.operands if isinstance(term, Term) and term.operator == symbol else ()


def is_a(term: float | None, kind: Kind, name: str = "") -> bool:
    return isinstance(term, Term) and term.kind == kind and name in ("", term.name)


def factors(term: float) -> list[float]:
    """a × b × c as [a, b, c]."""
    found = []
    while pair := operands(term, "*"):
        term = pair[0]
        found.append(pair[1])
    return [term, *reversed(found)]


def definition(term: float) -> float:
    """What a stored term was computed as."""
    while is_a(term, "stored"):
        term = term.operands[0]  # type: ignore[attr-defined]
    return term


def leaves(term: float) -> Iterator[Term]:
    """The terms that it was computed from, without looking inside stored ones."""
    waiting, seen = [term], set()
    while waiting:
        one = waiting.pop()
        if isinstance(one, Term) and id(one) not in seen:
            seen.add(id(one))
            if one.operator:
                waiting += reversed(one.operands)
            else:
                yield one


def extreme(term: float | None) -> str:
    """Says "max" or "min", if it came out as that of its row."""
    if not isinstance(term, ReadInRow) or not term.compared:
        return ""
    values = term.values
    possible = [name for name, value in (("max", max(values)), ("min", min(values))) if term == value]
    if len(possible) == 2:
        return "max" if term.compared == ">" else "min"
    return "".join(possible)


def weights(term: float, share_ties: bool) -> dict[int, tuple[Term, float]] | None:
    """If it is a weighted sum of entries: each entry's term and weight. A max may be shared among its ties."""
    found: dict[int, tuple[Term, float]] = {}

    def has_entries(one: float) -> bool:
        return any(leaf.kind == "entry" for leaf in leaves(one))

    def add(one: float, weight: float) -> bool:
        if not has_entries(one):
            return one == 0
        assert isinstance(one, Term)
        if not one.operator:
            tied = [each for each in one.row if each == one] if share_ties and extreme(one) else [one]
            for each in tied:
                found[each.index] = each, found.get(each.index, (each, 0.0))[1] + weight / len(tied)
            return True
        left, right = one.operands[0], one.operands[-1]
        if one.operator == "+":
            return add(left, weight) and add(right, weight)
        if one.operator == "*" and not has_entries(left):
            return add(right, weight * float(left))
        if one.operator in "*/" and not has_entries(right):
            return add(left, OPERATORS[one.operator](weight, float(right)))
        return False

    return dict(sorted(found.items())) if add(term, 1.0) and found else None
