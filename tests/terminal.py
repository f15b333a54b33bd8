"""A program on a real pseudo-terminal, with an emulator at the other end."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

from tests.screens import counter

TDTUI = [sys.executable, "-m", "tdtui"]
PATIENCE = 30  # seconds; only a failing test waits this long


def take_terminal():
    """As a login does, so that the program is told of resizes and hang-ups."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, answers=True, controlling=True, cwd=None):
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.received = bytearray()
        if answers:
            self.screen.write_process_input = self.send
        self.master, self.slave = os.openpty()
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            command,
            preexec_fn=take_terminal if controlling else None,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=os.environ | {"TERM": "xterm-256color"} | (env or {}),
            start_new_session=True,
            cwd=cwd,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
            self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def send(self, data):
        os.write(self.master, data.encode() if isinstance(data, str) else data)

    def read(self, timeout=0.05, most=65536):
        """Take in what has come, and return its size."""
        if self.master is None or not select.select([self.master], [], [], timeout)[0]:
            return 0
        data = os.read(self.master, most)
        self.received += data
        self.stream.feed(data)
        return len(data)

    @property
    def text(self):
        rows, width = self.screen.buffer, self.screen.columns
        return "\n".join("".join(rows[y][x].data for x in range(width)).rstrip() for y in range(self.screen.lines))

    def counter(self, name):
        return counter(self.text, name)

    def wait_for(self, wanted, patience=PATIENCE):
        """Until some text is on the screen, or a function returns true."""
        deadline = time.monotonic() + patience
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"never saw {wanted!r} in:\n{self.text}"
            self.read()

    def exit_code(self):
        self.wait_for(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode
