"""The two kinds of error that a user is told about, and help with wording them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
lazy from difflib import get_close_matches

# Python calls these unprintable, but Persian and emoji need them: the two joiners, and the tags that spell a flag.
JOINERS = frozenset("\u200c\u200d") | frozenset(map(chr, range(0xE0020, 0xE0080)))


class Failure(Exception):
    """Something sensible was asked for and could not be done. The message names the cause."""

    exit_code = 1


class BadInput(Failure):
    """A flag, a key or a file was wrong. The message names the cause, the place and the fix."""

    exit_code = 2


@contextmanager
def value_errors() -> Iterator[None]:
    """For the Python API, whose callers expect a ValueError for a bad argument."""
    try:
        yield
    except BadInput as error:
        raise ValueError(str(error)) from None


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and offer the nearest name or the choices."""
    names = {choice.lower(): choice for choice in known}
    nearest = get_close_matches(name[:80].lower(), names, n=1)
    choices = ", ".join(list(names.values())[:16]) + (", ..." if len(names) > 16 else "")
    advice = f"did you mean '{names[nearest[0]]}'?" if nearest else f"choose from {choices}"
    return f"unknown {kind} '{name[:80]}': {advice}"


def is_printable(text: str) -> bool:
    return text.isprintable() or all(char.isprintable() or char in JOINERS for char in text)


def printable(text: str) -> str:
    """Replace control characters, so that a user's text can never act as a terminal escape."""
    if text.isprintable():
        return text
    return "".join(char if is_printable(char) else "?" for char in text)
