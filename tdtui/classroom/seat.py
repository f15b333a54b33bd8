"""One student's SSH session: keys go to their process, and its screen comes back. It offers nothing else."""

import asyncio
import json
import os
import termios
import tty
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import asyncssh

from tdtui.classroom.limits import KEY_BYTES_A_SECOND
from tdtui.classroom.terminals import capped, looks_of, name_of
from tdtui.classroom.wire import line_of

if TYPE_CHECKING:
    from tdtui.classroom.server import Hall

LONGEST_REPORT = 1024
BURST_SECONDS = 1.0  # of keys that may come at once, as in a paste

# Undoes what the app does to a terminal, for when it could not do so itself.
RESTORE = "\x1b[?1000l\x1b[?1006l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
CRASHED = "Your screen stopped, perhaps for lack of memory. The class goes on: run ssh again to rejoin it."
ENDED = "The class has ended."


class Seat(asyncssh.SSHServerSession[bytes]):
    def __init__(self, hall: "Hall", on_seated: Callable[[], object]) -> None:
        self.hall, self.on_seated, self.loop = hall, on_seated, asyncio.get_running_loop()
        self.name, self.following, self.vote = "", True, ("", 0)
        self.news = asyncio.Event()
        self.task: asyncio.Task[None] | None = None
        self._terminal: int | None = None
        self._resized, self._keys_paid_at = False, 0.0

    # What ssh asks for. A command or a subsystem, such as SFTP, is refused by the base class.

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self.channel = chan

    def shell_requested(self) -> bool:
        return True

    def session_started(self) -> None:
        if self.channel.get_terminal_type() in (None, "dumb"):
            self._leave("tdtui needs a terminal: run ssh in one, with -t.", 1)
        elif len(self.hall.seats) >= self.hall.most_seats:
            self._leave(f"The class is full: all {self.hall.most_seats} seats are taken.", 1)
        else:
            self.name = name_of(self.channel.get_extra_info("username"))
            self.on_seated()
            self.task = self.loop.create_task(self._attend())
            self.hall.seat(self, self.task)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._terminal is not None:
            termios.tcsetwinsize(self._terminal, capped(width, height)[::-1])
            self._resized = True
            self.news.set()

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._terminal is not None:
            with suppress(OSError):  # keys for a process that is not reading them are dropped
                os.write(self._terminal, data)
        now = self.loop.time()
        self._keys_paid_at = max(now, self._keys_paid_at) + len(data) / KEY_BYTES_A_SECOND
        if self._keys_paid_at > now + BURST_SECONDS:
            self.channel.pause_reading()
            self.loop.call_at(self._keys_paid_at, self.channel.resume_reading)

    def eof_received(self) -> bool:
        return True

    def pause_writing(self) -> None:
        if self._terminal is not None:
            self.loop.remove_reader(self._terminal)

    def resume_writing(self) -> None:
        if self._terminal is not None:
            self.loop.add_reader(self._terminal, self._relay, self._terminal)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.task:
            self.task.cancel()

    # The student's process.

    async def _attend(self) -> None:
        tidy = False
        try:
            tidy = await self._run_process()
        except (OSError, ValueError):  # it could not start, or it broke the rules of its reports
            pass
        finally:
            if self._terminal is not None:
                self.loop.remove_reader(self._terminal)
                while self._relay(self._terminal):
                    pass
                os.close(self._terminal)
                self._terminal = None
            farewell = ENDED if self.hall.ended else "" if tidy else CRASHED
            self._leave(farewell if tidy else RESTORE + farewell, int(farewell == CRASHED))

    async def _run_process(self) -> bool:
        """Until it ends. True if it said goodbye, and so has put the terminal back as it was."""
        self._terminal, theirs = os.openpty()
        try:
            tty.setraw(theirs)
            termios.tcsetwinsize(theirs, capped(*self.channel.get_terminal_size()[:2])[::-1])
            feed, lifeline = self.hall.nursery.fork(theirs)
        finally:
            os.close(theirs)
        os.set_blocking(self._terminal, False)
        self.resume_writing()
        with lifeline:
            reader, writer = await asyncio.open_connection(sock=feed, limit=LONGEST_REPORT)
            feeding = self.loop.create_task(self._feed(writer))
            try:
                while line := await reader.readline():
                    if (report := json.loads(line)) == "goodbye":
                        return True
                    self._hear(report)
                return False
            finally:
                feeding.cancel()
                writer.transport.abort()

    def _relay(self, terminal: int) -> bool:
        try:
            if data := os.read(terminal, 1 << 16):
                self.channel.write(data)
                return True
        except BlockingIOError:
            return False
        except OSError:
            pass
        self.loop.remove_reader(terminal)  # one end or the other has closed
        return False

    async def _feed(self, writer: asyncio.StreamWriter) -> None:
        """Frames that come while the last is still being read are skipped."""
        channel, hall = self.channel, self.hall
        user, term = channel.get_extra_info("username"), channel.get_terminal_type() or ""
        depth, ascii_only = looks_of(user, term, channel.get_environment_bytes())
        writer.write(line_of(hall.terms | {"depth": depth, "ascii": ascii_only or hall.terms["ascii"]}))
        sent = None
        with suppress(OSError):
            while not hall.ended:
                self.news.clear()
                if self._resized:
                    self._resized = False
                    writer.write(b"resized\n")
                if hall.frame is not sent:
                    writer.write(hall.frame.lines(sent.parts if sent else ()))
                    sent = hall.frame
                await writer.drain()
                await self.news.wait()
            writer.write_eof()

    def _hear(self, report: Any) -> None:
        """A student's process is not trusted: a report is three plain values, or it is that process's last."""
        match report:
            case [bool(following), str(question), int(answer)]:
                self.following, self.vote = following, (question, answer) if question else self.vote
                self.hall.roll_changed.set()
            case _:
                raise ValueError("not a report")

    def _leave(self, farewell: str, status: int) -> None:
        with suppress(OSError):
            if farewell:
                self.channel.write(f"{farewell}\r\n".encode())
            self.channel.exit(status)
