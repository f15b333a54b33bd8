"""The World panel for blackjack: the player's hand and the dealer's card."""

from tdtui.drawing.blocks import doubled, large_text
from tdtui.drawing.canvas import Canvas, in_ink
from tdtui.drawing.lines import draw_arrow, draw_border
from tdtui.drawing.palette import PLAIN, Ink
from tdtui.drawing.working import Phase
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.view import View
from tdtui.worlds.world import NONE, World

LARGE_TABLE = (42, 5)
WHOLE_HAND, DOUBLED = (76, 3), (120, 13)  # the room for every total of a hand, and for digits of twice the size
ARROW_WIDTH = 11


def has_room(canvas: Canvas, size: tuple[int, int]) -> bool:
    return canvas.width >= size[0] and canvas.height >= size[1] and not canvas.palette.ascii_only


def read_state(name: str) -> tuple[str, str, str]:
    """The player's total, what kind of hand that is, and the dealer's card."""
    hand, _, dealer = name.rpartition("v")
    if hand == "natural":
        return "21", hand, dealer
    return hand[1:], "soft" if hand[0] == "s" else "hard", dealer


def draw(box: Box, view: View) -> None:
    canvas, world, step = box.inner, view.world, (view.actor or view.record).step
    if step.state == NONE:
        waiting = "No cards are dealt: the odds are known." if view.settings.method.sweeps else "No hand is dealt yet."
        paragraphs(canvas, [(waiting, box.palette.muted)], centred=True)
        return
    moved = view.phase is not Phase.CHOOSE
    state = step.next_state if moved else step.state
    ink = box.palette.signed_ink(step.reward).strong
    if has_room(canvas, WHOLE_HAND):
        draw_whole_hand(canvas, world, view.path(), state, ink)
        return
    total, kind, dealer = read_state(world.states[step.state if step.terminated else state])
    large = has_room(canvas, LARGE_TABLE)
    table = canvas.centre(*(LARGE_TABLE if large else (23, 3)))
    for x, face, words in ((0, total, ("you", kind)), ((table.width + 1) // 2, dealer, ("dealer", "shows"))):
        card = table.part(x, 0, 11 if large else 4)
        draw_card(card, large_text(face) if large else [face.rjust(2)])
        beside = table.part(x + card.width + large, int(large))
        beside.write_rows([[(words[0], box.palette.muted)], [(words[1], PLAIN)]])
    if moved and step.time:
        action = world.action_name(step.pair)
        box.caption(in_ink(ink, f"{action}: {world.states[state]}" if step.terminated else action), left=True)


def draw_whole_hand(canvas: Canvas, world: World, path: list[int], state: int, ending_ink: Ink) -> None:
    """The dealer's card, and then the player's latest totals, each with the action that was taken on it."""
    palette, twice = canvas.palette, has_room(canvas, DOUBLED)
    width, height = (20, 9) if twice else (11, 5) if canvas.height >= 5 else (8, 3)
    pitch, top = width + ARROW_WIDTH, int(canvas.height >= height + 2)  # with no rows to spare, words go in borders
    dealt, path = len(path), path[-((canvas.width - width) // pitch - 1) :]
    states = [*world.pair_state[path].tolist(), state]
    table = canvas.centre(pitch * len(states) + width, height + 2 * top)

    def place(index: int, face: str, above: str, below: str) -> None:
        column, rows = table.part(index * pitch, 0, width), large_text(face)
        draw_card(column.part(0, top, height=height), doubled(rows) if twice else rows if height > 3 else [face])
        column.write_centred(0, above, palette.muted)
        column.write_centred(column.height - 1, below)

    place(0, read_state(world.states[states[0]])[2], "dealer", "shows")
    if len(path) < dealt:
        table.write(pitch - 5, top + height // 2, "...", palette.muted)
    for index, each in enumerate(states, 1):
        if world.reachable.item(each):
            total, kind, _ = read_state(world.states[each])
            place(index, total, "you", kind)
        else:
            table.write(index * pitch, top + height // 2, f" {world.states[each]} ", ending_ink.lit)
    for index, pair in enumerate(path, 1):
        gap = table.part(index * pitch + width + 1, top + height // 2 - 1, ARROW_WIDTH - 2)
        gap.write_centred(0, world.action_name(pair), palette.orange.strong)
        draw_arrow(gap, [(0, 1), (gap.width - 1, 1)], palette.orange, heavy=True)


def draw_card(card: Canvas, rows: list[str]) -> None:
    draw_border(card, card.palette.muted)
    face = card.centre(card.width - 2, len(rows))
    for y, row in enumerate(rows):
        face.write_centred(y, row, PLAIN.strong)
