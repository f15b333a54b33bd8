"""What a terminal would show, as an SVG picture or animation.

Rich's own export sets blocks and lines in a font, which leaves gaps between rows, and repeats every cell of a frame.
Here they are shapes, and a frame of an animation holds only the cells that changed.
"""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple
from xml.sax.saxutils import escape

from rich.color import Color, blend_rgb
from rich.console import Console, RenderableType
from rich.style import Style
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, TerminalTheme

from tdtui.drawing.blocks import QUADRANTS
from tdtui.drawing.braille import BITS
from tdtui.drawing.canvas import cells_of
from tdtui.drawing.lines import DOWN, HEAVY, LEFT, LIGHT, RIGHT, UP

SIXTEEN = [DEFAULT_TERMINAL_THEME.ansi_colors[number] for number in range(16)]
THEME = TerminalTheme((18, 20, 26), (222, 224, 228), list(SIXTEEN[:8]), list(SIXTEEN[8:]))
BACKGROUND = THEME.background_color.hex
FONTS = "DejaVu Sans Mono, Menlo, Consolas, monospace"  # the viewer's own, so that showing it fetches nothing
WIDTH, HEIGHT, MARGIN = 10, 20, 10  # pixels
TINTS = {"░": 0.25, "▒": 0.5, "▓": 0.75}

type Box = tuple[float, float, float, float]  # left, top, width and height


class CellStyle(NamedTuple):
    fore: str
    back: str
    bold: bool
    underline: bool


class Cell(NamedTuple):
    text: str  # empty after a wide character
    look: CellStyle


type Frame = list[list[Cell]]


def line_boxes(directions: int, thickness: int) -> list[Box]:
    left, top = (WIDTH - thickness) / 2, (HEIGHT - thickness) / 2
    arms = {
        UP: (left, 0, thickness, top + thickness),
        DOWN: (left, top, thickness, top + thickness),
        LEFT: (0, top, left + thickness, thickness),
        RIGHT: (left, top, left + thickness, thickness),
        UP | DOWN: (left, 0, thickness, HEIGHT),
        LEFT | RIGHT: (0, top, WIDTH, thickness),
    }
    if directions in (UP | DOWN, LEFT | RIGHT):
        return [arms[directions]]
    return [arms[way] for way in (UP, DOWN, LEFT, RIGHT) if way & directions]


def shapes() -> dict[str, list[Box]]:
    """The characters that are drawn, and not set in a font."""
    found: dict[str, list[Box]] = {}
    for glyphs, thickness in ((LIGHT, 2), (HEAVY, 4)):  # one pixel would vanish on a page that shrinks the picture
        found |= {glyph: line_boxes(code, thickness) for code, glyph in enumerate(glyphs) if code.bit_count() > 1}
    found |= {square: found[round_one] for square, round_one in zip("┌┐└┘", "╭╮╰╯", strict=True)}
    for code, glyph in enumerate(QUADRANTS):
        found[glyph] = [(bit % 2 * 5, bit // 2 * 10, 5, 10) for bit in range(4) if code >> bit & 1]
    for eighths, glyph in enumerate("▁▂▃▄▅▆▇█", 1):
        found[glyph] = [(0, HEIGHT - 2.5 * eighths, WIDTH, 2.5 * eighths)]
    found["▀"] = [(0, 0, WIDTH, HEIGHT / 2)]
    for code in range(256):
        dots = [(x, y) for y, row in enumerate(BITS.tolist()) for x, bit in enumerate(row) if code & bit]
        found[chr(0x2800 + code)] = [(1 + 5 * x, 1 + 5 * y, 3, 3) for x, y in dots]
    return found


SHAPES = shapes()


def resolved(style: Style) -> CellStyle:
    fore = style.color.get_truecolor(THEME) if style.color else THEME.foreground_color
    back = style.bgcolor.get_truecolor(THEME, foreground=False) if style.bgcolor else THEME.background_color
    if style.dim:
        fore = blend_rgb(fore, back, 0.4)
    if style.reverse:
        fore, back = back, fore
    return CellStyle(fore.hex, back.hex, bool(style.bold), bool(style.underline))


def cell_of(text: str, look: CellStyle) -> Cell:
    """A pattern of dots becomes the even tint that it stands for."""
    if text in TINTS:
        back, fore = (Color.parse(colour).get_truecolor() for colour in (look.back, look.fore))
        return Cell(" ", look._replace(back=blend_rgb(back, fore, TINTS[text]).hex))
    return Cell(text, look)


def capture(picture: RenderableType, width: int) -> Frame:
    console = Console(file=io.StringIO(), width=width, color_system="truecolor", no_color=False)
    frame = []
    for line in console.render_lines(picture):
        runs = [(cells_of(text, False), resolved(style or Style())) for text, style, _ in line]
        frame.append([cell_of(text, look) for texts, look in runs for text in texts])
    return frame


def stretches(frame: Frame, before: Frame | None) -> Iterator[tuple[int, int, CellStyle, list[str]]]:
    """The cells that differ from those `before`, in stretches of one style: x, y, the style and the characters."""
    for y, row in enumerate(frame):
        kept = [None if before and before[y][x] == cell else cell.look for x, cell in enumerate(row)]
        for look, group in groupby(range(len(row)), kept.__getitem__):
            columns = list(group)
            if look:
                yield columns[0], y, look, [row[x].text for x in columns]


def paths(boxes_by_colour: dict[str, list[Box]]) -> Iterator[str]:
    for colour, boxes in boxes_by_colour.items():
        merged: list[Box] = []
        for left, top, width, height in boxes:
            if merged and merged[-1][1::2] == (top, height) and merged[-1][0] + merged[-1][2] == left:
                left, width = merged[-1][0], merged.pop()[2] + width
            merged.append((left, top, width, height))
        if merged:
            outline = "".join(f"M{x:g} {y:g}h{width:g}v{height:g}h-{width:g}z" for x, y, width, height in merged)
            yield f'<path fill="{colour}" d="{outline}"/>'


def text_element(x: int, y: int, look: CellStyle, characters: list[str]) -> Iterator[str]:
    """Each character is given its place, since symbols come from fonts of other widths."""
    places, text = [], ""
    for index, character in enumerate(characters):
        # Viewers drop spaces at the ends and run others together, so only single ones between words are kept.
        blank = character in SHAPES
        if character and not (blank and (not text or text.endswith(" "))):
            places.append(str((x + index) * WIDTH))
            text += " " if blank else character
    if text.endswith(" "):
        places, text = places[:-1], text[:-1]
    if text:
        weight = ' font-weight="bold"' if look.bold else ""
        yield f'<text x="{" ".join(places)}" y="{y * HEIGHT + 15}" fill="{look.fore}"{weight}>{escape(text)}</text>'


def elements(frame: Frame, before: Frame | None = None) -> str:
    backs: dict[str, list[Box]] = defaultdict(list)
    fores: dict[str, list[Box]] = defaultdict(list)
    texts: list[str] = []
    for x, y, look, characters in stretches(frame, before):
        left, top, width = x * WIDTH, y * HEIGHT, len(characters) * WIDTH
        if before or look.back != BACKGROUND:
            backs[look.back].append((left, top, width, HEIGHT))
        for index, character in enumerate(characters):
            boxes = SHAPES.get(character, ())
            fores[look.fore] += [(left + index * WIDTH + box[0], top + box[1], *box[2:]) for box in boxes]
        if look.underline:
            fores[look.fore].append((left, top + 17, width, 1))
        texts += text_element(x, y, look, characters)
    return "\n".join([*paths(backs), *paths(fores), *texts])


def document(frame: Frame, body: str) -> str:
    width, height = len(frame[0]) * WIDTH + 2 * MARGIN, len(frame) * HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'font-family="{FONTS}" font-size="16.5" shape-rendering="crispEdges">\n'
        f'<title>tdtui</title>\n<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">\n{body}\n</g>\n</svg>\n'
    )


def screenshot(picture: RenderableType, width: int) -> str:
    frame = capture(picture, width)
    return document(frame, elements(frame))


def animation(frames: Sequence[tuple[Frame, float]]) -> str:
    """Frames of one size, each with its seconds, for ever. A viewer that cannot animate shows the first."""
    total, elapsed = sum(seconds for _, seconds in frames), 0.0
    groups = [elements(frames[0][0])]
    for (before, seconds), (frame, _) in pairwise(frames):
        elapsed += seconds
        appear = (
            f'<animate attributeName="visibility" values="hidden;visible" keyTimes="0;{elapsed / total:.4f}" '
            f'calcMode="discrete" dur="{total:g}s" repeatCount="indefinite"/>'
        )
        groups.append(f'<g visibility="hidden">{appear}\n{elements(frame, before)}\n</g>')
    return document(frames[0][0], "\n".join(groups))
