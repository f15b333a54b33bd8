"""What a student's ssh says about them, reduced to a few known values. None of their own text goes further."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tdtui.classroom.limits import LARGEST_TERMINAL, LONGEST_NAME
from tdtui.drawing.palette import Depth
from tdtui.errors import printable

LOCALE = ("LC_ALL", "LC_CTYPE", "LANG")
HEARD = ("COLORTERM", "NO_COLOR", *LOCALE)
ASKS_FOR_ASCII = "+ascii"  # at the end of the user name

# ssh seldom sends COLORTERM, so terminals with a name of their own are known by it.
TRUECOLOR = re.compile("direct|truecolor|kitty|ghostty|alacritty|wezterm|foot")
ANCIENT = re.compile(r"vt\d+")

# The environment that makes Rich, and so Textual, choose each depth.
ENVIRONMENTS: dict[Depth, dict[str, str]] = {
    "truecolor": {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
    "256": {"TERM": "xterm-256color"},
    "16": {"TERM": "xterm"},
    "none": {"TERM": "xterm"},
}


class Looks(NamedTuple):
    depth: Depth
    ascii_only: bool


def looks_of(user: str, term: str, sent: Mapping[bytes, bytes]) -> Looks:
    said = {name: sent.get(name.encode(), b"").decode("ascii", "replace").lower() for name in HEARD}
    locale = next((said[name] for name in LOCALE if said[name]), "")
    ancient, not_utf8 = bool(ANCIENT.match(term)), locale in ("c", "posix") or ("." in locale and "utf" not in locale)
    depth: Depth = "256" if "256" in term else "16"
    if said["NO_COLOR"] or ancient:
        depth = "none"
    elif said["COLORTERM"] in ("truecolor", "24bit") or TRUECOLOR.search(term):
        depth = "truecolor"
    return Looks(depth, user.endswith(ASKS_FOR_ASCII) or ancient or not_utf8)


def name_of(user: str) -> str:
    return printable(user.removesuffix(ASKS_FOR_ASCII))[:LONGEST_NAME].strip() or "?"


def capped(width: int, height: int) -> tuple[int, int]:
    return min(width, LARGEST_TERMINAL[0]), min(height, LARGEST_TERMINAL[1])
