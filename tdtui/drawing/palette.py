"""The inks of the screen, for each colour depth.

Text keeps the terminal's own background and uses mid-tone colours, so it reads on light and dark themes alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from rich.color import Color, blend_rgb
from rich.style import Style

type Depth = Literal["truecolor", "256", "16", "none"]


class Ink(NamedTuple):
    fore: str | None = None
    back: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False
    underline: bool = False

    @property
    def strong(self) -> Ink:
        return Ink(self.fore, self.back, bold=True, reverse=self.reverse, underline=self.underline)

    @property
    def lit(self) -> Ink:
        """Highlighted in a way that needs no colour."""
        return Ink(self.fore, self.back, bold=True, reverse=True, underline=self.underline)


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
    "values": (("#20205a", "#27508f", "#1f8a9c", "#4fbf9a", "#b5e3a0", "#f2ee7e"),
               (17, 24, 25, 31, 37, 73, 79, 115, 151, 193, 228)),
    "traces": (("#5b2380", "#9a2c9a", "#d84c94", "#f58a6e", "#ffe3a3"), (54, 91, 127, 163, 169, 205, 211, 217, 223)),
    "signed": (("#b34700", "#f0a050", "#e4e4e4", "#6fb0ea", "#1456b8"), (130, 172, 215, 223, 254, 153, 111, 32, 25)),
}
# fmt: on
TRUECOLOR_LEVELS = 25

# Names, with their xterm colour and their colour among the first 16.
HUES = {
    "blue": (33, "bright_blue"),
    "orange": (172, "yellow"),
    "teal": (36, "cyan"),
    "pink": (169, "magenta"),
    "violet": (99, "bright_magenta"),
    "olive": (106, "green"),
}
# Methods that are often compared have different hues. Any other takes the first that is free.
METHOD_HUES = {
    "sarsa": "blue", "qlearning": "orange", "expected-sarsa": "teal", "double-q": "pink", "mc-control": "violet",
    "td": "blue", "mc": "orange", "lambda-return": "teal", "dyna-q": "teal", "prioritized-sweeping": "pink",
}  # fmt: skip


@dataclass(frozen=True)
class BoardInks:
    """A map's inks. With 256 colours or more each brings its own background, so that no theme can hide it."""

    floors: list[tuple[Ink, Ink]]  # a chequer's two squares, for each strength of wind
    trail: list[Ink]  # the agent's path, newest first
    route: Ink
    gain: Ink  # the rewards written on the floor
    loss: Ink
    wall: Shade
    hazard: Ink
    hole: Ink  # its name
    goal: Ink
    teleport: Ink
    destination: Ink  # the mark on the cell that a teleport leads to
    fall: Ink
    loop: Ink  # where a route comes back on itself, or stops at a tie
    planned: Ink
    letter: Ink

    def floor(self, row: int, column: int, wind: int = 0) -> Ink:
        return self.floors[min(abs(wind), len(self.floors) - 1)][(row + column) % 2]


class Palette:
    def __init__(self, depth: Depth = "256", ascii_only: bool = False) -> None:
        self.depth, self.ascii_only = depth, ascii_only
        self.rich = depth in ("truecolor", "256")
        self.smooth = self.rich and not ascii_only  # shapes can be made of coloured blocks
        self.blue, self.orange, self.teal, self.pink, self.violet, self.olive = (
            Ink(f"color({number})" if self.rich else name if depth == "16" else None) for number, name in HUES.values()
        )
        self.muted = Ink("color(245)") if self.rich else PLAIN
        self.faint = Ink("color(242)") if self.rich else Ink(dim=True)
        self.series = (self.blue, self.orange, self.teal, self.pink, self.violet, self.olive)
        self.agent = Ink("color(16)", "color(220)", bold=True) if self.rich else self.orange.lit
        self.explorer = Ink("color(16)", "color(213)", bold=True) if self.rich else self.pink.lit
        self.cursor = Ink("color(231)", "color(161)", bold=True) if self.rich else PLAIN.lit  # on a cell of any shade
        self.ramps = {
            "values": self._ramp("values", self.teal),
            "traces": self._ramp("traces", self.pink),
            "signed": self._ramp("signed", PLAIN) if self.rich else self._signed_glyphs(),
        }
        self.board = self._board() if self.rich else self._plain_board()

    def _board(self) -> BoardInks:
        # Numbered colours even in truecolor: a board is most of what a step sends, and they take half the bytes.
        def tile(back: int, fore: int = 252) -> Ink:
            return Ink(f"color({fore})", f"color({back})")

        windy = [(tile(238), tile(239)), (tile(60), tile(61))]
        if self.depth == "truecolor":  # the numbered colours have no dark blue-greys
            backs = [("#26394d", "#30475e"), ("#2f506e", "#3a5f80")]
            windy = [(Ink("color(252)", dark), Ink("color(252)", light)) for dark, light in backs]
        return BoardInks(
            floors=[(tile(235), tile(237)), *windy],
            trail=[tile(136), tile(94), tile(58)],
            route=Ink("color(87)", bold=True),
            gain=Ink("color(117)", bold=True),
            loss=Ink("color(214)", bold=True),
            wall=Shade(" ", tile(245)),
            hazard=tile(18, 69),
            hole=Ink("color(153)", bold=True),
            goal=tile(43, 16).strong,
            teleport=tile(141, 16).strong,
            destination=Ink("color(141)"),
            fall=Ink("color(16)", "color(208)", bold=True),
            loop=tile(231, 16).strong,
            planned=Ink("color(183)", bold=True),
            letter=Ink("color(231)", bold=True),
        )

    def _plain_board(self) -> BoardInks:
        return BoardInks(
            floors=[(PLAIN, PLAIN)],
            trail=[self.orange._replace(underline=True)],
            route=self.teal.strong,
            gain=self.blue.strong,
            loss=self.orange.strong,
            wall=Shade("#" if self.ascii_only else "╳", self.faint),
            hazard=self.blue,
            hole=self.blue.strong,
            goal=self.teal.lit,
            teleport=self.violet.lit,
            destination=self.violet,
            fall=self.orange.lit,
            loop=PLAIN.lit,
            planned=self.violet,
            letter=self.teal.strong,
        )

    def _ramp(self, name: str, hue: Ink) -> list[Shade]:
        stops, cube = RAMPS[name]
        if self.ascii_only and not self.rich:
            return [Shade(fill, hue) for fill in "_,:-~=+*%#@"]
        if self.depth == "16" and name == "values":
            mixes = [("blue", None), ("cyan", "blue"), ("bright_cyan", "cyan"), ("bright_white", "bright_cyan")]
            return [Shade(fill, Ink(*mix)) for mix in mixes for fill in "░▒▓█"]
        if not self.rich:
            return [Shade(fill, hue) for fill in "_▁▂▃▄▅▆▇█"]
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

    def under_a_number(self, shade: Shade) -> Shade:
        """A patterned shade would make a number hard to read."""
        if self.depth == "16" and shade.ink.fore and shade.fill in "░▒▓█":
            back = shade.ink.fore if shade.fill in "▓█" or not shade.ink.back else shade.ink.back
            return Shade(" ", Ink("bright_white" if back == "blue" else "black", back))
        return Shade(" ", shade.ink)

    def quiet(self, ink: Ink) -> Ink:
        """For text that matters less than its neighbours on the same background."""
        return faded(ink.fore, ink.back, self.depth) if self.rich and ink.fore and ink.back else self.faint

    def signed_ink(self, amount: float) -> Ink:
        return self.blue if amount > 0 else self.orange if amount < 0 else PLAIN


def learner_inks(palette: Palette, methods: Sequence[str]) -> list[Ink]:
    """Each method keeps its own hue wherever it is shown, unless an earlier learner has that."""
    hues: list[str] = []
    for method in methods:
        free = [hue for hue in HUES if hue not in hues] or list(HUES)
        if "teal" in hues:  # blue is the hardest to tell from it
            free.sort(key=lambda hue: hue == "blue")
        hues.append(METHOD_HUES[method] if METHOD_HUES.get(method) in free else free[0])
    return [palette.series[list(HUES).index(hue)] for hue in hues]


def lightness(colour: str) -> float:
    red, green, blue = (channel**2.2 for channel in Color.parse(colour).get_truecolor().normalized)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def faded(fore: str, back: str, depth: Depth) -> Ink:
    if depth == "256":
        greys = (239, 235) if lightness(fore) < lightness(back) else (248, 253)
        is_mid_tone = 0.08 < lightness(back) < 0.65  # so the fainter grey would be lost on it
        return Ink(f"color({greys[is_mid_tone]})", back)
    return Ink(blend_rgb(Color.parse(fore).get_truecolor(), Color.parse(back).get_truecolor(), 0.3).hex, back)


def on(back: str) -> Shade:
    """A background, with black or white on it, whichever reads better."""
    return Shade(" ", Ink("color(16)" if lightness(back) > 0.19 else "color(231)", back))


def depth_of(color_system: str | None, no_color: bool) -> Depth:
    """The depth for what a Rich console has detected."""
    if no_color or color_system is None:
        return "none"
    return "truecolor" if color_system == "truecolor" else "256" if color_system == "256" else "16"
