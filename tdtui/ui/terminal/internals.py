"""The only module that uses Textual's private names, which is why its minor version is pinned.

- `App._display` and `_compositor`: Textual resends every refreshed row, several times the bytes that are needed.
- `Screen._compositor_refresh`: a dialog that is opening would be composed four times, and only the last is sent.
- `Screen._compositor`: Textual passes the screen beneath a dialog through Rich again, which takes four times as long.
- `_dirty_regions`, `_layout_required` and the like: a refresh goes through three queues, a tenth of a key's time.
- `Strip._segments`: turning a panel's cells into segments and back took nearly as long.
- `App._handle_exception`: a crash is reported in a line by the command, not as a screenful of locals.
- `screen.UPDATE_PERIOD`: the app paces its own frames, and a key's answer would wait for the next 60th of a second.
- `_xterm_parser`: it is given one whole sequence at a time (see `tokenizer.py`).
"""

import asyncio
import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

import textual.screen
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.worker import WorkerFailed

from tdtui import start_up
from tdtui.drawing.canvas import Canvas, runs_of
from tdtui.drawing.palette import Ink, Palette, style_of
from tdtui.ui.terminal.colours import ink_of
from tdtui.ui.terminal.link import Link
from tdtui.ui.terminal.painting import CLEAR, difference
from tdtui.ui.terminal.tokenizer import PASTE_END, PASTE_START

textual.screen.UPDATE_PERIOD = 0.0005  # type: ignore[misc]

Input = events.InputEvent | events.Paste

WANTED = (events.Key, events.MouseDown, events.MouseUp, events.MouseScrollUp, events.MouseScrollDown)
LONGEST_SEQUENCE = 24
TIDYING_SECONDS = 5
SWITCH_SECONDS = 0.0005  # the longest that a background thread keeps the interpreter from a key


def messages_in(piece: str) -> list[Input]:
    """The key, click or paste that one of the tokenizer's pieces stands for, if any."""
    if piece == "\x1b":
        return [events.Key("escape", None)]
    if piece.startswith(PASTE_START.decode()):
        return [events.Paste(piece[len(PASTE_START) : -len(PASTE_END)])]
    if len(piece) > LONGEST_SEQUENCE or piece.count("\x1b") > 1:
        return []
    try:
        return [message for message in XTermParser().feed(piece) if isinstance(message, WANTED)]
    except ValueError:  # such as a key code beyond Unicode
        return []


def strips_in(update: LayoutUpdate | ChopsUpdate) -> Iterator[tuple[int, int, Strip]]:
    """Each with its x and y."""
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            x = 0
            for piece in strips:
                yield x, y, piece
                x += piece.cell_length
        return
    for y, first, last in update.spans:
        for (x, strip), end in zip(update.chops[y].items(), update.chop_ends[y], strict=False):
            if strip is not None and x < last and end > first:
                yield max(x, first), y, strip.crop(max(0, first - x), min(end, last) - x)


class CanvasRow(Strip):
    """Its cells go into the frame as they are. Segments are made only when Textual asks, as for a snapshot.

    A plain Strip also ends up in its own caches, so old frames pile up for the garbage collector, which took 100 ms.
    """

    __slots__ = ("chars", "inks")

    def __init__(self, chars: list[str], inks: list[Ink]) -> None:
        super().__init__([], len(chars))
        del self._segments
        self.chars, self.inks = chars, inks

    def __getattr__(self, name: str) -> list[Segment]:
        if name != "_segments":
            raise AttributeError(name)
        self._segments = [Segment(text, style_of(ink)) for text, ink in runs_of(self.chars, self.inks)]
        return self._segments

    @classmethod
    def join(cls, strips: Iterable[Strip | None]) -> Strip:
        strips = list(strips)
        rows = [strip for strip in strips if isinstance(strip, CanvasRow)]
        if len(rows) < len(strips):
            return Strip.join(strips)
        return cls([*chain(*(row.chars for row in rows))], [*chain(*(row.inks for row in rows))])

    def crop(self, start: int, end: int | None = None) -> Strip:
        if (start, end) == (0, self.cell_length):
            return self
        if "" in self.chars:  # the cut may go through a wide character
            return super().crop(start, end)
        return CanvasRow(self.chars[start:end], self.inks[start:end])

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        return [self.crop(start, end) for start, end in pairwise([0, *cuts]) if end <= self.cell_length]

    def crop_extend(self, start: int, end: int, style: Style | None) -> Strip:
        return self if (start, end) == (0, self.cell_length) else super().crop_extend(start, end, style)


def cropped(rows: Sequence[Strip], crop: Region) -> list[Strip]:
    """During a resize the region can reach beyond the rows."""
    return [(rows[y] if y < len(rows) else Strip([])).crop_extend(crop.x, crop.right, Style()) for y in crop.line_range]


class ChangedCells(CompositorUpdate):
    def __init__(self, text: str) -> None:
        self.text = text

    def render_segments(self, console: Console) -> str:
        return self.text


class HeldScreen(Screen[None], inherit_bindings=False):
    """While the app is `holding`, the regions that change add up, and nothing is composed."""

    def _compositor_refresh(self) -> None:
        if isinstance(self.app, DiffingApp) and self.app.holding and self.is_active:
            self._dirty_widgets.clear()
        else:
            super()._compositor_refresh()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # they never change with the screen, and applying them again is slow

    @property
    def is_up_to_date(self) -> bool:
        """Whether Textual has nothing left to lay out or to refresh here."""
        is_due = self._layout_required or self._scroll_required or self._repaint_required or self._dirty_widgets
        return not (is_due or any(node.message_queue_size for node in self.walk_children(with_self=True)))

    def lines_beneath(self, crop: Region) -> list[Strip]:
        """Of the main screen."""
        compositor = self.app.screen_stack[0]._compositor
        rows = compositor._render_chops(compositor.size.region, lambda y: True)
        return cropped([CanvasRow.join(row.values()) for row in rows], crop)


class DiffingApp(App[None], inherit_bindings=False):
    """Gathers what the compositor makes into `frame`, and sends the cells that changed when the link has room."""

    def __init__(self, driver_class: type[Driver] | None) -> None:
        super().__init__(driver_class, ansi_color=True)
        self.animation_level = "none"
        self.crash: BaseException | None = None
        self.link: Link | None = None  # set by a driver that can tell what has arrived
        self.suspend_to_shell: Callable[[], object] = lambda: None  # set by a driver that can
        self.holding = False  # a frame is half made, and must not be sent
        self.input_is_coming = False  # the driver's thread has read some, which the app has not yet been given
        self.input_answered = threading.Event()
        self.frame = Canvas(0, 0, Palette())
        self._sent: Canvas | None = None  # what is on the terminal, if that is known
        self._unsent = self._urgent = False
        self._usual_switch_seconds = sys.getswitchinterval()
        self._usual_thresholds = gc.get_threshold()
        self._retry: asyncio.TimerHandle | None = None

    def on_ready(self) -> None:
        if not self.is_headless:
            gc.freeze()  # or collecting all that start-up made would now and then delay a key
            gc.set_threshold(20_000, 5, 5)  # or copying a large table's rows would set off several collections
            sys.setswitchinterval(SWITCH_SECONDS)
            messages_in(" ")  # or the first key would wait for its parser to be imported
            start_up.end()

    def on_unmount(self) -> None:
        if not self.is_headless:  # a program that called `tdtui.show` goes on
            gc.unfreeze()
            gc.set_threshold(*self._usual_thresholds)
            sys.setswitchinterval(self._usual_switch_seconds)

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if not isinstance(renderable, LayoutUpdate | ChopsUpdate):
            return
        if (self.frame.width, self.frame.height) != screen.outer_size:
            self.frame, self._sent = Canvas(*screen.outer_size, self.frame.palette), None
        for x, y, strip in strips_in(renderable):
            if isinstance(strip, CanvasRow):
                self.frame.put_cells(x, y, strip.chars, strip.inks)
            else:
                self.frame.write_cells(x, y, [(segment.text, ink_of(segment.style)) for segment in strip])
        self._unsent = True
        self.send_frame()

    def repaint(self, regions: Iterable[Region]) -> None:
        """Have these parts of the screen composed again at the next `release`."""
        self.screen._compositor._dirty_regions.update(regions)

    def compose_unseen(self) -> None:
        """So that the screen's widgets have their lines ready."""
        self.screen._compositor.render_full_update()

    def frame_delay(self, urgent: bool) -> float:
        """Seconds until the link has room. The answer to a key, which is `urgent`, waits less."""
        return self.link.wait(urgent) if self.link else 0.0

    def hurry(self) -> None:
        """The next frame answers a key."""
        self._urgent = True
        self.send_frame()

    def release(self, urgent: bool) -> None:
        """Stop holding, and send the whole of what has changed."""
        self.holding = False
        self._urgent |= urgent
        self.screen._compositor_refresh()
        self.send_frame()

    def send_frame(self) -> None:
        if self._retry:
            self._retry.cancel()
        if self.holding or not self._unsent:
            return
        if delay := self.frame_delay(self._urgent):
            self._retry = asyncio.get_running_loop().call_later(delay, self.send_frame)
        else:
            self._unsent = self._urgent = False
            self.show(self.frame)

    def show(self, frame: Canvas) -> None:
        if self.is_headless:
            return
        blank = Canvas(frame.width, frame.height, frame.palette)
        if text := difference(self._sent, frame) if self._sent else CLEAR + difference(blank, frame):
            question = self.link.send(len(text.encode())) if self.link else ""
            super()._display(self.screen, ChangedCells(text + question))  # type: ignore[arg-type]
        blank.chars, blank.inks = [row.copy() for row in frame.chars], [row.copy() for row in frame.inks]
        self._sent = blank

    def send_whole_frame(self) -> None:
        """For when something else has written on the terminal."""
        self._sent, self._unsent = None, True
        self.hurry()

    def send_last_row(self) -> None:
        """For when the driver has written there."""
        if self._sent:
            self._sent.chars[-1] = ["\0"] * self._sent.width
        self._unsent = True
        self.hurry()

    def link_cleared(self) -> None:
        """The terminal has said that a frame arrived."""
        self.send_frame()

    def queue_inputs(self, inputs: Sequence[Input]) -> None:
        """All that the driver read at once."""

    def before_signal_exit(self) -> None:
        """The last chance to save: the tidying up may block on a terminal that has gone."""

    def exit_on_signal(self, number: int) -> None:
        self.before_signal_exit()
        signal.alarm(TIDYING_SECONDS)
        self.exit(return_code=128 + number)

    def action_suspend_process(self) -> None:
        self.suspend_to_shell()

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or (error.error if isinstance(error, WorkerFailed) else error)
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.exit(return_code=1)
