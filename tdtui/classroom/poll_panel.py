"""The poll on a screen: its question and how many have answered, and once it closes, its bars."""

from functools import partial
from typing import NamedTuple

from tdtui.classroom.polls import Bar, Question
from tdtui.classroom.wire import Message
from tdtui.drawing.bars import draw_bar
from tdtui.drawing.canvas import Canvas, Line, Span
from tdtui.drawing.palette import PLAIN, Palette
from tdtui.drawing.scale import Scale
from tdtui.ui.box import Box
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.panel_sizes import FRAME
from tdtui.ui.state import AppState, Below

MARGINS = 4  # a box's borders and padding
LEAST_BODY = 8  # rows, in which the layout still fits a panel or two
ROOMY_LESSON = 26  # rows, with which a page loses nothing by making room for the bars
SPARE_ROWS = 1  # at the bottom, where a student's banner can take two rows
WIDEST_BAR = 60


class PollView(NamedTuple):
    question: Question
    answered: int
    voters: int
    bars: list[Bar]

    @classmethod
    def of(cls, status: Message) -> PollView | None:
        if not (poll := status["poll"]):
            return None
        return cls(Question(**poll["question"]), poll["answered"], poll["voters"], [Bar(*bar) for bar in poll["bars"]])

    @property
    def turnout(self) -> str:
        return f"{self.answered} of {self.voters} answered"

    @property
    def has_panel(self) -> bool:
        """A lesson's page shows its own question, so it needs only the bars."""
        return not self.question.lesson or (self.question.closed and self.answered > 0)


def poll_heading(poll: PollView | None, palette: Palette) -> Line:
    """For the footer, when there is no panel to give the count."""
    if not poll or poll.question.closed or poll.has_panel:
        return []
    return [(" ", PLAIN), (f" {poll.turnout} ", palette.orange.lit)]


def panes_with_poll(state: AppState, poll: PollView | None, body: Rect, below: Below) -> list[Pane]:
    if not poll or not poll.has_panel:
        return below(body)
    words = poll_words(Canvas(body.width - MARGINS, 0, state.display.palette), poll)
    draw = partial(draw_poll, poll, words)
    rest, place = body.rows(-(len(words) + len(poll.bars) + SPARE_ROWS + FRAME))
    if rest.height >= (ROOMY_LESSON if poll.question.lesson else LEAST_BODY):
        return [*below(rest), Pane("poll", place, draw)]
    return covering(below(body), Pane("poll", place, draw, on_top=True))


def covering(panes: list[Pane], cover: Pane) -> list[Pane]:
    """The cover grows to the top of any pane that it would leave less than half of."""
    rect = cover.rect
    cut = [pane.rect for pane in panes if pane.rect.y < rect.y < pane.rect.y + pane.rect.height]
    top = min((other.y for other in cut if rect.y - other.y <= other.height // 2), default=rect.y)
    rect = rect._replace(y=top, height=rect.y + rect.height - top)
    return [*(pane for pane in panes if pane.rect.y < top), cover._replace(rect=rect)]


def poll_words(canvas: Canvas, poll: PollView) -> list[Line]:
    question, palette = poll.question, canvas.palette
    if question.lesson:
        return []
    rows = canvas.wrap([(question.wording, PLAIN.strong)])
    if question.closed:
        return rows + (canvas.wrap([(question.explanation, palette.teal)]) if question.explanation else [])
    if question.given:
        rows += canvas.wrap([(question.given, palette.teal)])
    line: list[Span] = []
    for number, option in enumerate(question.options, 1):
        labelled: list[Span] = [(f"[{number}]", palette.blue.strong), (f" {option}   ", PLAIN)]
        if line and canvas.measure([*line, *labelled]) > canvas.width:
            rows.append(line)
            line = []
        line += labelled
    return [*rows, line] if line else rows


def draw_poll(poll: PollView, words: list[Line], canvas: Canvas) -> None:
    palette, closed = canvas.palette, poll.question.closed
    box = Box(canvas, ["The class's answers" if closed else "Poll"], focused=True)
    box.caption([[(poll.turnout, PLAIN.strong if closed else palette.orange.strong)]], top=True)
    inside = box.padded.centre(box.padded.width, len(words) + len(poll.bars) + SPARE_ROWS)
    for y, row in enumerate(words):
        inside.write(0, y, row)
    if poll.bars:
        draw_bars(inside.part(0, len(words)), poll)


def draw_bars(canvas: Canvas, poll: PollView) -> None:
    """Each count is after its bar and beside its share, so that it cannot be read as part of the answer."""
    palette = canvas.palette
    labels = min(canvas.width // 2, max(canvas.measure(bar.label) for bar in poll.bars))
    counts = len("200 votes, 100%  (right)")
    length = max(1, min(WIDEST_BAR, canvas.width - labels - counts - 5))
    scale = Scale(0, max(1, *(bar.votes for bar in poll.bars)))
    for y, (label, votes, right) in enumerate(poll.bars):
        ink = palette.teal.strong if right else PLAIN
        canvas.put(0, y, "●" if right else " ", ink)
        canvas.part(2, y, labels, 1).write(0, 0, label, ink)
        draw_bar(canvas.part(labels + 4, y, length, 1), votes, scale, palette.teal if right else palette.orange)
        share = f", {votes / poll.answered:.0%}" if votes else ""
        x = canvas.write(labels + length + 5, y, f"{votes:>3} {'vote' if votes == 1 else 'votes'}{share}", ink)
        if right:
            canvas.write(x, y, "  (right)", ink)
