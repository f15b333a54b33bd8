"""The usual app with no terminal: the server sends it whole keys, and takes its frames as cells."""

import time

from textual import events
from textual.driver import Driver
from textual.geometry import Size

from tdtui.classroom.screen.output import FrameSender
from tdtui.classroom.screen.student import StudentMode
from tdtui.drawing.canvas import Canvas
from tdtui.ui.app import Debugger
from tdtui.ui.state import AppState
from tdtui.ui.terminal.internals import messages_in

MOST_WAITING_INPUTS = 4000
LONGEST_REST_SECONDS = 0.2  # any longer, and the pace would drop the steps that had come due


class NoTerminalDriver(Driver):
    """Whatever Textual would write, such as a request to set the clipboard, goes nowhere. Nor does a link."""

    def write(self, data: str) -> None:
        pass

    def open_url(self, url: str, new_tab: bool = True) -> None:
        pass

    def start_application_mode(self) -> None:
        size = Size(*self._size or (80, 24))
        self.send_message(events.Resize(size, size))

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass


class StudentApp(Debugger):
    def __init__(self, state: AppState, student: StudentMode, frames: FrameSender) -> None:
        super().__init__(state, driver_class=NoTerminalDriver)
        self._student, self._frames, self._shown_at = student, frames, 0.0
        student.on_input, student.on_resize = self._queue_input, self._resize_to
        student.has_input_waiting = lambda: bool(self.inputs)

    def _queue_input(self, text: str) -> None:
        for event in messages_in(text):
            if len(self.inputs) < MOST_WAITING_INPUTS:
                event.set_sender(self)
                self.inputs.append(event)
                self.state.signals.wake()

    def _resize_to(self, size: tuple[int, int]) -> None:
        if size != self.state.display.size:
            self.post_message(events.Resize(Size(*size), Size(*size)))

    async def take_turn(self) -> float | None:
        """When frames are few, a running run takes its steps in fewer, larger turns."""
        delay, playback = await super().take_turn(), self.state.playback
        if delay and playback.running and not (playback.seek or self.inputs):
            return max(delay, min(self._student.frame_seconds, LONGEST_REST_SECONDS))
        return delay

    def frame_delay(self, urgent: bool) -> float:
        return 0.0 if urgent else max(0.0, self._shown_at + self._student.frame_seconds - time.monotonic())

    def show(self, frame: Canvas) -> None:
        self._shown_at = time.monotonic()
        self._frames.send(frame, self.state.display.hints)
