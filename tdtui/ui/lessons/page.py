"""A lesson's page on the screen: its words, its question, and the room that is left for panels."""

from functools import partial
from typing import cast

from tdtui.drawing.canvas import Canvas, Line, Span
from tdtui.drawing.palette import PLAIN, Palette
from tdtui.drawing.working.notes import Role, ink_of
from tdtui.lessons.slides import Words
from tdtui.ui.box import Box
from tdtui.ui.lessons.layout import rows_needed, scene_panes
from tdtui.ui.lessons.many_seeds import inks_by_label
from tdtui.ui.lessons.player import Player, option_picked
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.panel_sizes import FRAME
from tdtui.ui.state import AppState, Below

WIDEST, MARGINS = 100, 4  # of the words
LEAST_ROWS = 6  # of words, however much room the panels would like
BORROWED_ROWS = 2  # the panels give up this many more if that saves the words from scrolling
PICTURE_ROWS = 16  # a chart or a map gets this many before the words get blank rows between them
LEAST_BODY = 19  # rows that the panels keep while a scene is played with
LONGEST_SHORT_OPTION = 20  # characters
PLAYING = "Every key works as usual. Nothing that you do here changes the lesson."


class OptionLabel(str):
    """The text " [2]", which remembers the option that a click on it picks."""

    option: int

    def __new__(cls, mark: str, option: int) -> OptionLabel:
        label = super().__new__(cls, f"{mark}[{option + 1}]")
        label.option = option
        return label


def lesson_panes(state: AppState, player: Player, body: Rect, below: Below) -> list[Pane]:
    page, slide = player.page, player.slide
    blocks = blocks_of(Canvas(min(WIDEST, body.width - MARGINS), 0, state.display.palette), player)
    if player.playing:  # the ordinary screen, under a reminder of what to try
        rows = joined(blocks)[: max(0, min(3, body.height - LEAST_BODY))]
        reminder, rest = body.rows(len(rows))
        return [Pane("invitation", reminder, lambda canvas: canvas.write_rows(rows, x=1)), *below(rest)]
    if state.selection.zoomed and state.selection.focus:
        return below(body)
    panels = page.rows
    if player.asking and page.asking_rows is not None:
        panels = page.asking_rows
    elif page.shows_chart and not slide.chart:  # until the curves may be seen, the scene itself has their room
        panels = (("values",),) if state.world.picture == "chain" else (("world",),)
    wanted, most = sum(map(len, blocks)) + FRAME, max(LEAST_ROWS + FRAME, body.height - rows_needed(state, panels))
    spaced = wanted + max(0, len(blocks) - 1)
    if spaced > most or ((slide.chart or state.world.grid) and body.height - spaced < PICTURE_ROWS):
        spaced = wanted if wanted <= most + BORROWED_ROWS else most
    words_box, rest = body.rows(spaced if panels else body.height)
    rows = [row for block in blocks for row in (*block, ())][:-1]
    if len(rows) > words_box.height - FRAME:
        rows = [row for row in rows if row]
    state.display.most_scroll = max(0, len(rows) - (words_box.height - FRAME))
    first = min(state.selection.scroll, state.display.most_scroll)
    panes = [Pane("lesson", words_box, partial(draw_words, player, rows[first:]))]
    if player.fault or not (slide.text or slide.has_question):
        return panes
    return panes + scene_panes(state, rest, panels, slide.chart)


def joined(blocks: list[list[Line]]) -> list[Line]:
    return [row for block in blocks for row in block]


def inked(words: Words, palette: Palette) -> Line:
    inks = {"strong": PLAIN.strong, "key": palette.blue.strong, "fact": palette.teal.strong}
    return [(text, inks.get(role) or ink_of(palette, cast(Role, role))) for text, role in words if text]


def indented(words: Words) -> bool:
    return words[0][0].startswith(" ")


def blocks_of(canvas: Canvas, player: Player) -> list[list[Line]]:
    """The page's rows, in groups that a blank row parts where there is room."""
    slide, palette = player.slide, canvas.palette

    def wrapped(paragraphs: list[Words], lead: Line = ()) -> list[list[Line]]:
        blocks: list[list[Line]] = []
        for index, words in enumerate(paragraphs):
            if not (index and indented(words) and indented(paragraphs[index - 1])):
                blocks.append([])
            blocks[-1] += canvas.wrap([*(lead if not index else ()), *inked(words, palette)])
        return blocks

    invitation = wrapped(slide.invitation, [("Try it: ", palette.violet.strong)])
    if player.playing:
        return invitation or wrapped([[[PLAYING, "aside"]]])
    if not slide.has_question:
        return wrapped(slide.text) + invitation
    asked = joined(wrapped(slide.question, [("Predict: ", palette.orange.strong)]))
    asked += [typed_row(player, palette)] if slide.typed else option_rows(canvas, player)
    if slide.right is None:
        return [*wrapped(slide.text), asked]
    verdict = canvas.wrap(verdict_of(player, palette)) + joined(wrapped(slide.working))
    return [asked, verdict, *wrapped(slide.text), *invitation]


def typed_row(player: Player, palette: Palette) -> Line:
    slide, typed = player.slide, str(player.answer or "")
    if slide.right is None:
        return [(" > ", palette.blue.strong), (typed, PLAIN.strong), (" ", palette.blue.lit)]
    right = [(f"● {slide.options[slide.right]} ", palette.teal.lit)]
    if not typed or option_picked(slide, typed) == slide.right:
        return right
    return [(f"✕ {typed} ", palette.orange.lit), ("  ", PLAIN), *right]


def option_spans(player: Player, index: int, palette: Palette) -> list[Span]:
    slide, mark, ink = player.slide, " ", PLAIN
    if index == slide.right:
        mark, ink = "●", palette.teal.lit
    elif index == player.answer:
        mark, ink = ("▶", palette.blue.lit) if slide.right is None else ("✕", palette.orange.lit)
    # An option that names a curve has its colour, or the right one's teal could point to a loser.
    if slide.chart and (curve := inks_by_label(palette, slide.chart).get(slide.options[index])):
        ink = curve.lit if index == slide.right else curve if mark != "▶" else ink
    label = OptionLabel(mark, index), palette.blue.strong if ink is PLAIN else ink
    return [label, (f" {slide.options[index]} ", ink)]


def option_rows(canvas: Canvas, player: Player) -> list[Line]:
    """Short options share rows. Sentences that cannot all share one have a row each, or more."""
    slide = player.slide
    options = [option_spans(player, index, canvas.palette) for index in range(len(slide.options))]
    one_row = sum(canvas.measure(option) + 1 for option in options) <= canvas.width
    if not one_row and max(map(len, slide.options)) > LONGEST_SHORT_OPTION:
        rows: list[Line] = []
        for label, *words in options:
            first, *others = canvas.wrap(words, canvas.width - 5)
            rows += [[label, *first], *([("     ", PLAIN), *row] for row in others)]
        return rows
    shared: list[list[Span]] = [[]]
    gap = 2 if sum(canvas.measure(option) + 2 for option in options) <= canvas.width else 1
    for option in options:
        if shared[-1] and canvas.measure([*shared[-1], *option]) > canvas.width:
            shared.append([])
        shared[-1] += option
        shared[-1].append((" " * min(gap, canvas.width - canvas.measure(shared[-1])), PLAIN))
    return list(shared)


def verdict_of(player: Player, palette: Palette) -> Line:
    slide = player.slide
    assert slide.right is not None
    pick, why_right = option_picked(slide, player.answer), (f" {slide.reasons[slide.right]}".rstrip(), palette.teal)
    if pick == slide.right:
        return [("Right.", palette.teal.strong), why_right]
    if pick is not None and slide.reasons[pick]:
        return [("No. ", palette.orange.strong), (slide.reasons[pick], palette.orange)]
    if slide.reasons[slide.right]:  # a written option is marked already, and may be a whole sentence
        return [(f"The answer is [{slide.right + 1}].", palette.orange.strong), why_right]
    return [(f"The answer is {slide.options[slide.right]}.", palette.orange.strong)]


def pick_on_click(canvas: Canvas, player: Player, rows: list[Line]) -> None:
    """An option's area reaches to the next option in its row."""

    def pick(option: int, x: int, y: int) -> None:
        player.pick(option)

    for y, row in enumerate(rows[: canvas.height]):
        for index, (text, _) in enumerate(row):
            if isinstance(text, OptionLabel):
                canvas.part(canvas.measure(row[:index]), y, height=1).on_click(partial(pick, text.option))


def draw_words(player: Player, rows: list[Line], canvas: Canvas) -> None:
    lesson, page, palette = player.lesson, player.page, canvas.palette
    box = Box(canvas, [[(page.title[: canvas.width - 16], palette.violet.strong)]])
    count = f"{player.slide.page + 1}/{len(lesson.pages)}"
    box.caption([f"{lesson.title} · {count}", count], top=True)
    inside = box.padded
    inside.write_rows(rows)
    if player.asking and not player.following:
        pick_on_click(inside, player, rows)
    if len(rows) > inside.height:
        box.caption([[("↓ more", palette.orange.strong)]])
    if player.wanted is not None:
        progress = f": {player.maker.progress:.0%}" if player.maker and player.maker.progress else "..."
        box.caption([[(f"running page {player.wanted + 1}{progress}", palette.orange.lit)]], left=True)
