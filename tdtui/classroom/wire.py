"""What passes between the classroom's processes: lines of JSON, and never anything that could run as code.

A *frame* is the lecturer's screen at one moment. Whatever is large and lasts from frame to frame, such as the world
or a stretch of the reward curve, is a numbered *part*, and is sent once. A frame lists every part that it needs and
owes nothing to earlier frames, so any number of them can be skipped.
"""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

LONGEST_LINE = 1 << 28


def line_of(message: object) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


class Frame(NamedTuple):
    body: bytes
    parts: dict[int, bytes]

    def lines(self, has: Collection[int]) -> bytes:
        """For a reader whose last frame had those parts."""
        news = (b"part %d %s" % (number, part) for number, part in self.parts.items() if number not in has)
        return b"".join(news) + b"frame %s %s" % (b",".join(b"%d" % number for number in self.parts), self.body)

    def read(self) -> Any:
        return json.loads(self.body)


class Inbox:
    """Puts frames back together, without looking inside them."""

    def __init__(self) -> None:
        self._parts: dict[int, bytes] = {}

    def take(self, line: bytes) -> Frame | None:
        if not line.endswith(b"\n"):  # its sender died in the middle of it
            return None
        kind, numbers, body = line.split(b" ", 2)
        if kind == b"part":
            self._parts[int(numbers)] = body
            return None
        frame = Frame(body, {number: self._parts[number] for number in map(int, numbers.split(b","))})
        self._parts = dict(frame.parts)
        return frame
