"""What a terminal would show, as an SVG picture."""

import io
import re

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, TerminalTheme

SIXTEEN = [DEFAULT_TERMINAL_THEME.ansi_colors[number] for number in range(16)]
THEME = TerminalTheme((18, 20, 26), (222, 224, 228), list(SIXTEEN[8:]))
BRAILLE = re.compile("([\u2800-\u28ff])")
FONTS = "DejaVu Sans Mono, Menlo, Consolas"


def screenshot(picture: RenderableType, width: int) -> str:
    console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor", no_color=False)
    # Braille comes from a font of another width, so each character is given its own place.
    parts = (Segment(part, style) for text, style, _ in console.render(picture) for part in BRAILLE.split(text) if part)
    console.print(Segments(parts))
    svg = console.export_svg(title="tdtui", theme=THEME)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)  # or some viewers drop the spaces before a word
    # Fonts that the viewer already has, so that showing it fetches nothing.
    svg = svg.replace("font-size: 20px", "font-size: 20.26px")  # at which their characters are a cell wide
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL).replace("Fira Code", FONTS)
