"""Numbers as text. One that is not zero never reads as zero: at the least it is ~0."""

import math

ROUNDING = 1e-13  # anything smaller is most likely what is left of a sum that cancels


def exponent(value: float, digits: int) -> str:
    mantissa, _, power = f"{value:.{digits}e}".partition("e")
    return f"{mantissa}e{int(power)}"


def number(value: float, decimals: int = 4, signed: bool = False) -> str:
    """For working that a student will check: about `decimals` places, with no trailing zeros."""
    size = abs(value)
    if value and not 1e-4 <= size < 1e9:
        text = exponent(value, 1 if size < 1 else 3).replace(".0e", "e")
    else:
        text = f"{value + 0.0:.{decimals + (size < 0.01) + (size < 0.001)}f}".rstrip("0").rstrip(".")
    return f"+{text}" if signed and value > 0 else text


def term(value: float, decimals: int = 4) -> str:
    """The same, bracketed if negative, to follow an operator."""
    return f"({number(value, decimals)})" if value < 0 else number(value, decimals)


def short(value: float, width: int, most_decimals: int | None = None) -> str:
    """As many digits as fit in `width` cells; by default, no more than make three or four that matter."""
    if abs(value - (whole := round(value))) <= ROUNDING * abs(whole) and len(text := str(whole)) <= width:
        return text
    for decimals in range(most_decimals or (3 if abs(value) < 1 else 2 if abs(value) < 100 else 1), -1, -1):
        text = f"{value:.{decimals}f}"
        if len(text) > width and decimals and abs(value) < 1:
            text = text.replace("0.", ".", 1)
        if len(text) <= width:
            if float(text) or abs(value) < ROUNDING or len(exponent(value, 0)) > width:
                return text if float(text) else "~0"[-width:]
            break
    thousands = [
        f"{value / size:.0f}{unit}" for size, unit in ((1e3, "k"), (1e6, "M")) if size <= abs(value) < size * 1e3
    ]
    return next((text for text in (*thousands, exponent(value, 0)) if len(text) <= width), "#" * width)


def trimmed(text: str) -> str:
    """Without the zeros that end its decimals."""
    return text.rstrip("0").rstrip(".") if "." in text else text


def signed(value: float, width: int) -> str:
    """The same, with a + where it is due, so that a reward cannot be misread beside a line."""
    text = f"+{short(value, width - 1)}" if value > 0 else short(value, width)
    return trimmed(text)


def rate(value: float) -> str:
    """ε, α, γ or λ: two decimals, and more only where two would mislead."""
    if 0 < value < 0.0001:
        return exponent(value, 0)
    return next((text for places in (2, 3) if abs(float(text := f"{value:.{places}f}") - value) < 1e-9), f"{value:.4f}")


def round_up(amount: float, steps: tuple[float, ...] = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)) -> float:
    """The nearest round number at least as far from zero."""
    if abs(amount) < 1e-300:
        return 0.0
    power = 10.0 ** math.floor(math.log10(abs(amount)))
    size = next(step * power for step in steps if step * power >= abs(amount) * (1 - 1e-9))
    return math.copysign(float(f"{size:.3g}"), amount)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
