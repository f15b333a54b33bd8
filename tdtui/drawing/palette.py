"""The inks of the screen, for each colour depth.

Text keeps the terminal's own background and uses mid-tone colours, so it reads on light and dark themes alike.
"""

from functools import cache
from typing import Literal, NamedTuple

from rich.color import Color, blend_rgb
from rich.style import Style

Depth = Literal["truecolor", "256", "16", "none"]


class Ink(NamedTuple):
    fore: str | None = None
    back: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False
    underline: bool = False

    @property
    def strong(self) -> "Ink":
        return self._replace(bold=True, dim=False)

    @property
    def lit(self) -> "Ink":
        """Highlighted in a way that needs no colour."""
        return self._replace(bold=True, dim=False, reverse=True)


PLAIN = Ink()


class Shade(NamedTuple):
    """One level of a ramp. Where colours are few, the fill carries the level."""

    fill: str
    ink: Ink


@cache
def style_of(ink: Ink) -> Style:
    flags = {name: True for name in ("bold", "dim", "reverse", "underline") if getattr(ink, name)}
    return Style(color=ink.fore or "default", bgcolor=ink.back or "default", **flags)  # type: ignore[arg-type]


# Each ramp as truecolor stops, and as colours picked from the xterm cube: reducing the stops would scramble them.
# fmt: off
RAMPS = {
    "values": (("#20205a", "#27508f", "#1f8a9c", "#4fbf9a", "#b5e3a0", "#f7f5c6"),
               (17, 24, 25, 31, 37, 73, 79, 115, 151, 193, 230)),
    "traces": (("#3d1a56", "#82268a", "#c8468c", "#f58a6e", "#ffe3a3"), (53, 90, 127, 163, 169, 205, 211, 217, 223)),
    "signed": (("#b34700", "#f0a050", "#e4e4e4", "#6fb0ea", "#1456b8"), (130, 172, 215, 223, 254, 153, 111, 32, 25)),
}
# fmt: on
TRUECOLOR_LEVELS = 25

# Names, with their xterm colour and their colour among the first 16.
HUES = {
    "orange": (172, "yellow"),
    "blue": (33, "bright_blue"),
    "teal": (37, "cyan"),
    "pink": (169, "magenta"),
    "violet": (99, "bright_magenta"),
    "olive": (106, "green"),
}


class Palette:
    def __init__(self, depth: Depth = "256", ascii_only: bool = False) -> None:
        self.depth, self.ascii_only = depth, ascii_only
        self.rich = depth in ("truecolor", "256")
        self.orange, self.blue, self.teal, self.pink, self.violet, self.olive = (
            Ink(f"color({number})" if self.rich else name if depth == "16" else None) for number, name in HUES.values()
        )
        self.muted = Ink("color(245)") if self.rich else PLAIN
        self.faint = Ink("color(242)") if self.rich else Ink(dim=True)
        self.series = (self.blue, self.orange, self.teal, self.pink, self.violet, self.olive)
        self.agent = Ink("color(16)", "color(220)", bold=True) if self.rich else self.orange.lit
        self.explorer = Ink("color(16)", "color(213)", bold=True) if self.rich else self.pink.lit
        self.ramps = {
            "values": self._ramp("values", self.teal),
            "traces": self._ramp("traces", self.pink),
            "signed": self._ramp("signed", PLAIN) if self.rich else self._signed_glyphs(),
        }
        # The agent's path, newest first.
        self.trail = (
            [on(f"color({n})").ink for n in (136, 94, 238)] if self.rich else [self.orange._replace(underline=True)]
        )

    def _ramp(self, name: str, hue: Ink) -> list[Shade]:
        stops, cube = RAMPS[name]
        if not self.rich:
            return [Shade(fill, hue) for fill in (":-=+*%#" if self.ascii_only else "_░▒▓█")]
        if self.depth == "256":
            return [on(f"color({number})") for number in cube]
        colours = [Color.parse(stop).get_truecolor() for stop in stops]
        places = (divmod(level * (len(stops) - 1), TRUECOLOR_LEVELS - 1) for level in range(TRUECOLOR_LEVELS))
        return [
            on(blend_rgb(colours[stop], colours[stop + bool(past)], past / (TRUECOLOR_LEVELS - 1)).hex)
            for stop, past in places
        ]

    def _signed_glyphs(self) -> list[Shade]:
        return (
            [Shade(fill, self.orange) for fill in "=-"]
            + [Shade("0", self.faint)]
            + [Shade(fill, self.blue) for fill in "+#"]
        )

    def behind(self, line: Ink) -> str:
        """The colour of a line's band: dark enough for every line to show on it."""
        if self.depth == "truecolor" and line.fore:
            return blend_rgb(Color.parse("#16181e").get_truecolor(), Color.parse(line.fore).get_truecolor(), 0.24).hex
        return "color(17)" if line.fore == self.blue.fore else "color(236)"

    def signed_ink(self, amount: float) -> Ink:
        return self.blue if amount > 0 else self.orange if amount < 0 else PLAIN


def lightness(colour: str) -> float:
    red, green, blue = (channel**2.2 for channel in Color.parse(colour).get_truecolor().normalized)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def on(back: str) -> Shade:
    """A background, with black or white on it, whichever reads better."""
    return Shade(" ", Ink("color(16)" if lightness(back) > 0.19 else "color(231)", back))


def depth_of(color_system: str | None, no_color: bool) -> Depth:
    """The depth for what a Rich console has detected."""
    if no_color or color_system is None:
        return "none"
    return "truecolor" if color_system == "truecolor" else "256" if color_system == "256" else "16"
