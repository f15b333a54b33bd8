"""What a terminal would show, as an SVG picture."""

import io
import re

from rich.console import Console, RenderableType
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, TerminalTheme

SIXTEEN = [DEFAULT_TERMINAL_THEME.ansi_colors[number] for number in range(16)]
THEME = TerminalTheme((18, 20, 26), (222, 224, 228), list(SIXTEEN[8:]))
FONTS = "DejaVu Sans Mono, Menlo, Consolas"


def screenshot(picture: RenderableType, width: int) -> str:
    console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor", no_color=False)
    console.print(picture)
    svg = console.export_svg(title="tdtui", theme=THEME)
    # Fonts that the viewer already has, so that showing it fetches nothing.
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL).replace("Fira Code", FONTS)
