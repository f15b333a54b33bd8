"""What Textual's POSIX driver needs on a real link, each change with its reason."""

import os
import re
import select
import signal
import sys
import threading
import time
from asyncio import get_running_loop
from contextlib import suppress
from queue import Queue
from typing import Any

from textual.drivers.linux_driver import LinuxDriver

from tdtui.ui.terminal.internals import DiffingApp, messages_in
from tdtui.ui.terminal.link import CURSOR_REPORT, Link
from tdtui.ui.terminal.tokenizer import InputTokenizer

# Requests whose replies could outlive the app and land in the shell; reports of focus and of every mouse movement,
# which would crowd a slow link; and kitty's keys and pointer shapes, which nothing here needs.
UNWANTED_REQUESTS = re.compile(r"\x1b\[(\?\d+\$p|\?(1003|1004|1015)h|[<>]\d*u)|\x1b\]22;[\w-]*\x07")
MOST_QUEUED = 20

BUSY_SECONDS = 0.08
BUSY_NOTICE = "\x1b7\x1b[999;1H\x1b[0;7m Busy: your key will follow. \x1b[0m\x1b[K\x1b8"  # in place of the last row


class TerminalDriver(LinuxDriver):
    def __init__(self, app: DiffingApp, **options: Any) -> None:
        super().__init__(app, **options)
        self.app, self.loop, self.link = app, get_running_loop(), Link()
        self.reading = False
        self.output: Queue[bytes] = Queue()
        self.descriptor, self.encoding = sys.stdout.fileno(), sys.stdout.encoding
        threading.Thread(target=self._write_forever, daemon=True).start()
        self.input_read = threading.Event()
        threading.Thread(target=self._say_when_busy, daemon=True).start()
        self.link.jammed = lambda: self.output.qsize() > MOST_QUEUED
        app.link, app.suspend_to_shell = self.link, self.suspend_to_shell
        # Signals go through the loop. Textual's own handlers can cut into a write, and deadlock on its queue.
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            self.loop.add_signal_handler(number, app.exit_on_signal, number)
        self.loop.add_signal_handler(signal.SIGTSTP, self._stop, os.getpid(), signal.SIGSTOP)
        self.loop.add_signal_handler(signal.SIGCONT, app.send_whole_frame)

    def write(self, data: str) -> None:
        """Textual draws on stderr, which may be redirected; and its writer dies, jamming the app, after a hang-up."""
        if not UNWANTED_REQUESTS.fullmatch(data):
            self.output.put(data.encode(self.encoding, "replace"))

    def _write_forever(self) -> None:
        while True:
            data = self.output.get()
            with suppress(OSError):
                while data:
                    data = data[os.write(self.descriptor, data) :]
            self.output.task_done()

    def run_input_thread(self) -> None:
        tokenizer, self.reading = InputTokenizer(), True
        while not self.exit_event.is_set():
            if not select.select([self.fileno], [], [], tokenizer.timeout or 0.1)[0]:
                pieces = tokenizer.give_up() if tokenizer.timeout else []
            elif data := self._read():
                pieces = tokenizer.feed(data)
            else:  # under nohup no signal says that the terminal has gone, and the stock driver spins
                self.loop.call_soon_threadsafe(self.app.exit_on_signal, signal.SIGHUP)
                break
            self._take(pieces)
        self.reading = False

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 1 << 16)
        except OSError:
            return b""

    def _take(self, pieces: list[str]) -> None:
        """Textual would pass on a burst a key at a time, and the app would begin on it before it had seen the rest."""
        inputs = []
        for piece in pieces:
            if report := CURSOR_REPORT.fullmatch(piece):
                self.link.hear(int(report[1]))
                self.loop.call_soon_threadsafe(self.app.link_cleared)
            else:
                inputs += messages_in(piece)
        if inputs:
            self.app.input_is_coming = True
            self.app.input_answered.clear()
            self.loop.call_soon_threadsafe(self.app.queue_inputs, inputs)
            self.input_read.set()

    def _say_when_busy(self) -> None:
        """A step cannot be interrupted, and some take a second. Only another thread can say so meanwhile."""
        while self.input_read.wait():
            self.input_read.clear()
            if not self.app.input_answered.wait(BUSY_SECONDS) and self.reading and not self.exit_event.is_set():
                self.write(BUSY_NOTICE)
                self.app.input_answered.wait()
                with suppress(RuntimeError):  # the app has closed
                    self.loop.call_soon_threadsafe(self.app.send_last_row)

    def stop_application_mode(self) -> None:
        while self.link.expects_an_answer and self.reading:
            time.sleep(0.005)
        super().stop_application_mode()
        self.output.join()

    def suspend_to_shell(self) -> None:
        """As the terminal's own Ctrl+Z: it stops the whole job, and nothing if there is no shell to come back from."""
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        self._stop(0, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)

    def _stop(self, process: int, number: int) -> None:
        self.suspend_application_mode()
        os.kill(process, number)
        with suppress(OSError):
            while os.tcgetpgrp(self.fileno) != os.getpgrp():  # continued by `bg`, with no terminal to draw on
                os.kill(process, signal.SIGSTOP)
        self.resume_application_mode()
        self.app.send_whole_frame()
