"""What a student's terminal or browser can show, reduced to a few known values."""

from collections.abc import Mapping
from typing import NamedTuple

from tdtui.classroom.limits import LARGEST_TERMINAL
from tdtui.drawing.palette import Depth, Palette
from tdtui.ui.terminal.depth import depth_for, is_monochrome

LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")
ACCEPTED_VARIABLES = ("COLORTERM", "NO_COLOR", *LOCALE_VARIABLES)
ASCII_SUFFIX = "+ascii"  # at the end of the user name


class Display(NamedTuple):
    width: int = 80
    height: int = 24
    depth: Depth = "truecolor"
    ascii_only: bool = False

    def palette(self) -> Palette:
        return Palette(self.depth, self.ascii_only)

    def resized(self, width: int, height: int) -> Display:
        if width <= 0 or height <= 0:  # ssh says 0 when it does not know
            width, height = Display()[:2]
        return self._replace(width=min(width, LARGEST_TERMINAL[0]), height=min(height, LARGEST_TERMINAL[1]))


def terminal_display(user: str, term: str, environment: Mapping[bytes, bytes]) -> Display:
    said = {name: environment.get(name.encode(), b"").decode("ascii", "replace").lower() for name in ACCEPTED_VARIABLES}
    locale = next((said[name] for name in LOCALE_VARIABLES if said[name]), "")
    not_utf8 = locale in ("c", "posix") or ("." in locale and "utf" not in locale)
    ascii_only = user.endswith(ASCII_SUFFIX) or is_monochrome(term) or not_utf8
    return Display(depth=depth_for(term, said), ascii_only=ascii_only)
