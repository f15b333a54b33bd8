"""The Textual app: it hands keys to the desk, steps it in a worker, and shows its frames."""

import asyncio
import gc
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tdtui.drawing.canvas import Canvas
from tdtui.ui import screen
from tdtui.ui.desk import Desk
from tdtui.ui.link import Link
from tdtui.ui.pace import FRAME_SECONDS
from tdtui.ui.painting import difference

POSIX = sys.platform != "win32"
if POSIX:
    from tdtui.ui.terminal import SteadyDriver

BREATH = 0.001  # the least that the worker sleeps; with none, keys wait behind it


class Picture(Widget):
    """Shows the latest frame whenever Textual paints it whole: at the start, on a resize, in a screenshot."""

    ALLOW_SELECT = False

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.frame = desk, Canvas(0, 0, desk.palette)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != (self.frame.width, self.frame.height):
            self.desk.size = (self.size.width, self.size.height)
            self.frame = screen.draw(self.desk)
            self.desk.wake()  # drawing may have left questions for the worker
        return [Strip(self.frame.segments(y), self.frame.width).crop(crop.x, crop.right) for y in crop.line_range]


class Debugger(App[None], inherit_bindings=False):
    CSS = "Screen { overflow: hidden } Picture { width: 100%; height: 100% }"
    ENABLE_COMMAND_PALETTE = False
    TITLE = "tdtui"

    def __init__(self, desk: Desk, on_ending: Callable[[], object] = lambda: None) -> None:
        super().__init__(driver_class=SteadyDriver if POSIX else None, ansi_color=True)
        self.desk, self.picture, self.on_ending = desk, Picture(desk), on_ending
        self.crash: BaseException | None = None
        self._wake = asyncio.Event()
        self._painted_at = 0.0

    def compose(self) -> ComposeResult:
        yield self.picture

    def on_mount(self) -> None:
        loop, driver = asyncio.get_running_loop(), self._driver
        self.desk.wake = lambda: loop.call_soon_threadsafe(self._wake.set)
        if POSIX and isinstance(driver, SteadyDriver):
            driver.on_answer = self.desk.wake
            driver.on_hang_up = lambda: loop.call_soon_threadsafe(self._end, signal.SIGHUP)
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                loop.add_signal_handler(number, self._end, number)
            gc.freeze()  # or collecting all that start-up made would now and then delay a key
            sys.setswitchinterval(BREATH)
        self.run_worker(self._work(), name="learning")

    def _end(self, number: int) -> None:
        self.on_ending()
        signal.alarm(5)  # in case a terminal that has stopped reading blocks the tidying up
        self.exit(return_code=128 + number)

    def _handle_exception(self, error: Exception) -> None:
        """Keep the error for the command line to report in a line, in place of Textual's traceback."""
        self.crash = self.crash or getattr(error, "error", error)  # a worker wraps its error
        super()._handle_exception(Exception() if not self.is_headless else error)

    def _fatal_error(self) -> None:
        self._close_messages_no_wait()

    async def on_event(self, event: events.Event) -> None:
        """Input is handled here and now, so that a burst of keys from a slow link acts in order."""
        desk = self.desk
        if isinstance(event, events.Key):
            desk.press(
                event.character if event.is_printable and event.character and event.key != "space" else event.key
            )
        elif isinstance(event, events.MouseDown) and event.button == 1:
            desk.click(self.picture.frame, event.x, event.y)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            desk.press("wheel-up" if isinstance(event, events.MouseScrollUp) else "wheel-down")
        elif isinstance(event, events.Paste):
            desk.paste(event.text)
        elif not isinstance(event, events.InputEvent):
            await super().on_event(event)
        if desk.urgent:
            self._wake.set()
            if self.is_headless:
                self._paint()  # a test's next line may take a screenshot

    async def _work(self) -> None:
        while not self.desk.finished:
            self._wake.clear()
            if self.desk.urgent:
                self._paint()
            delay = self.desk.work()
            if self.desk.dirty:
                delay = min(self._paint(), 60.0 if delay is None else delay)
            await asyncio.sleep(BREATH)
            if delay is None or delay > BREATH:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), delay)
        self.exit()

    def _paint(self) -> float:
        """Send a frame if it is time for one. Returns the seconds until it is worth trying again."""
        driver: Any = self._driver
        old, steady = self.picture.frame, POSIX and isinstance(driver, SteadyDriver)
        link = driver.link if steady else Link()
        prompt = self.desk.urgent
        wait = max(link.wait(prompt), 0 if prompt else self._painted_at + FRAME_SECONDS - time.monotonic())
        if wait > 0 or not old.width or (steady and driver.jammed):
            return wait or FRAME_SECONDS
        self.desk.urgent, self._painted_at = False, time.monotonic()
        self.picture.frame = screen.draw(self.desk)
        if not steady:
            self.picture.refresh()
        elif text := difference(old, self.picture.frame):
            driver.write(text + link.send(len(text.encode())))
        return 0.0
