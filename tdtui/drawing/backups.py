"""Backup diagrams, on their side: ○ is a state, ● an action, ■ the episode's end."""

from tdtui.drawing.blocks import draw_disc
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.lines import DOWN, LEFT, LIGHT, RIGHT, UP, draw_border
from tdtui.drawing.palette import Ink
from tdtui.settings.declarations import Settings

WIDTH, HEIGHT = 12, 4
NODE = 5, 3  # in a large diagram, the room that each character of the small one takes
LARGE = 11 * NODE[0], 3 * NODE[1] + 1

type Diagram = tuple[tuple[str, str, str], str]  # three rows, and a few words on how the leaves are combined

# By an agent's `backup`: those that look at every next action, and those that sweep the model.
FANS = {"max": "the max", "expectation": "mean by π", "double": "other's pick"}
SWEEPS: dict[str, Diagram] = {
    "model of V": (("  ╭●─┬○", "○─┤  ╰○", "  ╰●──○"), "every branch"),
    "model, max": (("  ╭○─┬●", "●─┤  ╰●", "  ╰○──●"), "p, then max"),
    "model, expectation": (("  ╭○─┬●", "●─┤  ╰●", "  ╰○──●"), "mean by π"),
}


def diagram(settings: Settings) -> Diagram:
    backup, learns_q, n = settings.agent.backup, settings.method.learns_q, settings.n
    step = "●─○─" if learns_q else "○─●─"
    if backup in SWEEPS:
        return SWEEPS[backup]
    if backup == "tree":
        return ("   ╭●   ╭●", "●─○┼●┄┄○┼●", "   ╰●   ╰●"), "leaves by π"
    if backup == "return":
        return ("", f"{step}{step[0]}┄┄■", ""), "to the end"
    if backup == "lambda" and settings.lam:
        return (step + step[0], step * 2 + step[0], f"{step * 2}┄┄■"), "blend by λ"
    trunk = step if n == 1 else f"{step}┄┄{step[2:] if learns_q else ''}"
    if backup in FANS:
        return (" " * len(trunk) + "╭●", trunk + "┼●", " " * len(trunk) + "╰●"), FANS[backup]
    if not backup:
        return ("", "", ""), ""
    return ("", trunk + step[0], ""), f"{n} steps" if n > 1 else "one sample"


def draw_backup(canvas: Canvas, settings: Settings) -> None:
    """The root, which learns, and the leaves, which it learns from, have their colours from the equation."""
    palette, (rows, caption) = canvas.palette, diagram(settings)
    area = canvas.centre(max(map(len, rows)), HEIGHT)
    for y, row in enumerate(rows):
        area.put(0, y, row, palette.muted)
        if row:
            area.put(len(row) - 1, y, row[-1], palette.blue)
            if row[0] != " ":
                area.put(0, y, row[0], palette.orange)
    canvas.centre(canvas.width, HEIGHT).write_centred(HEIGHT - 1, caption, palette.faint)


def draw_large_backup(canvas: Canvas, settings: Settings) -> None:
    """The same diagram, with each character drawn large."""
    palette, (rows, caption) = canvas.palette, diagram(settings)
    (width, height), rows_drawn = NODE, [row for row in rows if row]
    area = canvas.centre(width * max(map(len, rows)), height * len(rows_drawn) + 1)
    for y, row in enumerate(rows_drawn):
        for x, glyph in enumerate(row):
            ink = palette.blue if x == len(row) - 1 else palette.muted if x else palette.orange
            draw_enlarged(area.part(x * width, y * height, width, height), glyph, ink)
    key = "○ a state, ● an action"
    canvas.centre(canvas.width, area.height).write_centred(
        area.height - 1, caption and f"{caption}; {key}", palette.muted
    )


def draw_enlarged(cell: Canvas, glyph: str, ink: Ink) -> None:
    if glyph == "○":
        draw_border(cell, ink)
    elif glyph == "■":
        cell.fill(" ", ink.lit)
        cell.write_centred(1, "end", ink.lit)
    elif glyph == "●":
        draw_disc(cell, ink.fore)
    elif glyph == "┄":
        cell.put(0, 1, glyph * cell.width, ink)
    else:
        arms = LIGHT.rindex(glyph)
        cell.put(2, 1, glyph, ink)
        for arm, x, y, line in ((UP, 2, 0, "│"), (DOWN, 2, 2, "│"), (LEFT, 0, 1, "──"), (RIGHT, 3, 1, "──")):
            cell.put(x, y, line if arms & arm else "", ink)
