"""The names of states and actions: checking them, numbering them, and keeping them text in a spreadsheet."""

from unicodedata import normalize

from tdtui.errors import BadInput
from tdtui.worlds.limits import MAX_NAME
from tdtui.worlds.reading import NUMBER, quoted

FORMULA_STARTS = ("=", "+", "-", "@")


def tidy_name(text: str) -> str:
    """Take out the differences that cannot be seen: spare spaces, and the two ways to encode an accent."""
    return normalize("NFC", " ".join(text.split()))


def likeness(name: str) -> str:
    """What names share if one is probably a slip for the other, as `Left.` is for `left`."""
    return normalize("NFKC", name).casefold().rstrip(".")


def checked_name(kind: str, name: str) -> str:
    if not name:
        raise BadInput(f"the {kind} is empty: give it a name")
    if len(name) > MAX_NAME or not name.isprintable():
        raise BadInput(f"the {kind} {quoted(name)} needs a name of at most {MAX_NAME} printable characters")
    return name


class Numbering(dict[str, int]):
    """Looking up a new name checks it and gives it the next number."""

    def __init__(self, kind: str, limit: int) -> None:
        self.kind, self.limit = kind, limit
        self.spellings: dict[str, str] = {}  # each name, by its likeness

    def __missing__(self, name: str) -> int:
        if len(self) >= self.limit:
            raise BadInput(f"{quoted(name)} is one {self.kind} more than the limit of {self.limit:,}")
        earlier = self.spellings.setdefault(likeness(checked_name(self.kind, name)), name)
        if earlier != name:
            problem = f"the {self.kind}s {quoted(earlier)} and {quoted(name)} look like one"
            raise BadInput(f"{problem}: spell them alike, or rename one")
        self[name] = number = len(self)
        return number


def spreadsheet_safe(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run as a formula."""
    # Looking past apostrophes keeps a name that already begins with one apart from an escaped name.
    risky = name.lstrip("'").startswith(FORMULA_STARTS) and not NUMBER.fullmatch(name)
    return f"'{name}" if risky else name


def from_spreadsheet(text: str) -> str:
    """Undo `spreadsheet_safe`."""
    return text.removeprefix("'") if text.lstrip("'").startswith(FORMULA_STARTS) else text
