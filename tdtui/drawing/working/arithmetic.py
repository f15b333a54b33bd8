"""A term's arithmetic as text, with its numbers or with the book's symbols."""

from collections.abc import Callable, Mapping

from tdtui.drawing.numbers import ROUNDING, number
from tdtui.drawing.working.notes import Part, Role
from tdtui.explain.terms import Term, extreme, is_a, leaves, operands

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 3, "^": 4}
DEEPEST = 12  # below this, a term is given by its value
SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "lam": "λ"}
ROLES: dict[str, Role] = {"entry": "entry", "reward": "reward", "trace": "trace", "stored": "reward"}

type Roles = Mapping[int, Role]  # by a term's id: those that have a line of their own, and so are given by their values


def written(term: float, roles: Roles | None = None, tight: bool = False, decimals: int = 4) -> list[Part]:
    """With numbers. `tight` leaves out the spaces around ×, and a γ of 1."""
    roles = roles or {}

    def leaf(one: float, follows: bool) -> Part | None:
        if id(one) not in roles and is_computed(one) and not is_constant(one):
            return None
        text = number(shown_value(one), decimals)
        role = roles.get(id(one)) or role_of(one)
        return f"({text})" if follows and shown_value(one) < 0 else text, role

    return spelled(term, leaf, "×" if tight else " × ", tight)


def symbolic(term: float, name_of: Callable[[Term], str], roles: Roles) -> list[Part]:
    """With symbols. `name_of` names what was read from a table."""

    def leaf(one: float, follows: bool) -> Part | None:
        if is_computed(one):
            return None
        role = roles.get(id(one)) or role_of(one)
        if not isinstance(one, Term):
            return "α" if role == "alpha" else number(one), role
        if one.kind == "entry":
            return f"{extreme(one)} {name_of(one)}".strip(), role
        return SYMBOLS.get(one.name, one.name), role

    return spelled(term, leaf, " ", False)


def spelled(term: float, leaf: Callable[[float, bool], Part | None], times: str, tight: bool) -> list[Part]:
    """`leaf` gives the text of a term that is not to be taken apart, told whether it follows an operator."""

    def parts(one: float, above: int, follows: bool, depth: int) -> list[Part]:
        if (text := leaf(one, follows)) is not None:
            return [text]
        assert isinstance(one, Term)
        if depth > DEEPEST:
            return parts(float(one), above, follows, depth)
        left, right, level = one.operands[0], one.operands[-1], PRECEDENCE[one.operator]
        if tight and one.operator == "*" and is_a(left, "hyperparameter", "gamma") and left == 1:
            return parts(right, max(above, level), follows, depth + 1)
        if one.operator == "+" and right == 0 and is_a_delta(left):
            return parts(left, above, follows, depth + 1)
        if one.operator == "neg":
            return ["(−", *parts(right, level, True, depth + 1), ")"]
        bracketed = level < above
        sign = {"+": " + ", "-": " − ", "*": times, "/": " / ", "^": "^"}[one.operator]
        is_power = one.operator == "^"
        first = parts(left, level + is_power, is_power or (follows and not bracketed), depth + 1)
        inner = [*first, sign, *parts(right, level + 1, True, depth + 1)]
        return ["(", *inner, ")"] if bracketed else inner

    return parts(term, 0, False, 0)


def shown_value(term: float) -> float:
    """A difference that is only rounding is 0, or the line would read 1 − 1 = -2e-16."""
    pair = operands(term, "-")
    return 0.0 if pair and abs(term) < ROUNDING * abs(pair[1]) else float(term)


def is_computed(term: float) -> bool:
    return isinstance(term, Term) and bool(term.operator)


def is_constant(term: float) -> bool:
    """Such as 1 − λ, which reads better as one number."""
    is_sum = bool(operands(term, "+") or operands(term, "-"))
    return is_sum and all(leaf.kind == "hyperparameter" for leaf in leaves(term))


def is_a_delta(term: float) -> bool:
    pair = operands(term, "-")
    return bool(pair) and is_a(pair[1], "entry")


def role_of(term: float) -> Role:
    if is_a(term, "hyperparameter", "alpha"):
        return "alpha"
    if is_a(term, "stored", "W"):  # like a trace, it says how much of an update applies
        return "trace"
    return ROLES.get(term.kind, "") if isinstance(term, Term) else ""
