"""The λ-return taken apart: its n-step returns, and the weight that λ gives each."""

from typing import NamedTuple

from tdtui.drawing.bars import draw_bar, draw_sparkline
from tdtui.drawing.canvas import Canvas, in_ink
from tdtui.drawing.numbers import number, short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.scale import Scale
from tdtui.runs.forward import blend, forward_view
from tdtui.ui.box import Box
from tdtui.ui.view import View

LABELS_WIDTH, LEAST_PITCH, MOST_PITCH = 7, 7, 12
MOST_BARS_AHEAD = 6  # while the episode's length is unknown


class Bar(NamedTuple):
    name: str
    weight: float
    n_step_return: float | None
    is_many: bool = False  # a sum of small weights, whose height would spoil the shape


def bars_of(view: View, most: int) -> list[Bar]:
    """For the episode's first state. The last bar has all the weight that is left."""
    run, lam = view.run, view.run.stepped_with.lam
    shares = forward_view(run, 0) if run.step.time else []
    if not (shares and run.step.done):
        returns = {share.n: share.n_step_return for share in shares}
        count = min(most - 1, MOST_BARS_AHEAD)
        bars = [Bar(str(n), (1 - lam) * lam ** (n - 1), returns.get(n)) for n in range(1, count + 1)]
        return [*bars, Bar("later", lam**count, None)]
    bars = [Bar(str(share.n), share.weight, share.n_step_return) for share in shares]
    bars[-1] = bars[-1]._replace(name="whole")
    if len(bars) > most:
        rest = bars[most - 2 : -1]
        bars[most - 2 : -1] = [Bar(f"{rest[0].name}-{rest[-1].name}", sum(bar.weight for bar in rest), None, True)]
    return bars


def draw(box: Box, view: View) -> None:
    """The book's Figure 12.2, with this episode's numbers."""
    canvas, palette, run = box.padded, box.palette, view.run
    bars = bars_of(view, max(3, (canvas.width - LABELS_WIDTH - 2) // LEAST_PITCH))
    pitch = max(1, min(MOST_PITCH, (canvas.width - LABELS_WIDTH - 2) // len(bars)))
    canvas = canvas.centre(LABELS_WIDTH + 2 + pitch * len(bars), canvas.height)
    top = max(0, canvas.height - 3)
    for y, label in enumerate(("weight", "n", "G(n)"), top):
        canvas.write(0, y, label, palette.muted)
    scale = Scale(0, max(bar.weight for bar in bars if not bar.is_many) or 1)
    for index, bar in enumerate(bars, 1):
        last = index == len(bars)
        column = canvas.part(LABELS_WIDTH + (index - 1) * pitch + (2 if last else 0), 0, pitch - 1)
        ink = palette.orange if last else palette.blue
        if bar.is_many:
            column.write_centred(top - 1, "· · ·", ink)
        else:
            draw_sparkline(column.part(0, 0, height=top), [bar.weight] * column.width, scale, ink)
        column.write_centred(top, short(bar.weight, 6), ink.strong)
        column.write_centred(top + 1, bar.name, palette.muted)
        if bar.n_step_return is not None:
            column.write_centred(top + 2, short(bar.n_step_return, 6), palette.teal)
    lam = run.stepped_with.lam
    rules = "each weight is λ times the one before; the last takes the rest", "weights fade; the last takes the rest"
    box.caption([*(f"λ = {lam:g}: {rule}" for rule in rules), f"λ {lam:g}"], top=True)
    if run.step.time and run.step.done:
        state, total = view.world.states[run.agent.episode.S[0]][:12], number(blend(forward_view(run, 0)))
        box.caption(in_ink(PLAIN.strong, f"Gλ({state}) = Σ weight × G(n) = {total}", f"Gλ = {total}"))


def draw_table(canvas: Canvas, view: View) -> None:
    """The same as rows, for a recent visit, to stand beside the traces."""
    run, palette = view.run, canvas.palette
    time = max(0, run.step.time - max(1, min(20, canvas.height - 2)))
    shares = forward_view(run, time)
    canvas.part(0, 0, 1).fill("│", palette.faint)
    canvas, digits = canvas.part(1, 0), 3 if canvas.width < 24 else 5
    canvas.write(0, 0, " n  G(n)  weight", palette.muted)
    scale = Scale(0, max(share.weight for share in shares))
    for y, share in enumerate(shares, 1):
        canvas.write(0, y, [(f"{share.n:>2} ", palette.muted), (f"{short(share.n_step_return, 5):>5} ", PLAIN)])
        canvas.write(10, y, short(share.weight, digits), palette.muted)
        draw_bar(canvas.part(11 + digits, y), share.weight, scale, palette.blue)
    total = short(blend(shares), 6)
    state = view.world.states[run.agent.episode.S[time]][:5]
    line = canvas.first_fitting([f"Gλ({state}) = {total}", f"Gλ = {total}", total])
    canvas.write(0, len(shares) + 1, line, palette.blue)
