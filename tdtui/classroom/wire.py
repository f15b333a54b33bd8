"""What passes between the classroom's processes: lines of JSON, and never anything that could run as code.

A *message* is one JSON object with a "kind". A *packed scene* is a run and the way it is shown, at one moment.
Whatever is large and lasts from scene to scene, such as the world or a stretch of the reward curve, is a numbered
*part*, and is sent once. A scene lists every part that it needs, so any number of scenes can be skipped.
"""

import json
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

LONGEST_LINE = 1 << 28

type Message = dict[str, Any]


def line_of(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


class PackedScene(NamedTuple):
    body: bytes
    parts: dict[int, bytes]

    @property
    def size(self) -> int:
        return len(self.body) + sum(map(len, self.parts.values()))

    def lines(self, already_sent: Collection[int] = ()) -> bytes:
        parts = [b"part %d %s" % (number, part) for number, part in self.parts.items() if number not in already_sent]
        numbers = b",".join(b"%d" % number for number in self.parts)
        return b"".join(parts) + b"scene %s %s" % (numbers, self.body)

    @classmethod
    def from_lines(cls, lines: bytes) -> PackedScene:
        """Raises ValueError if they are damaged."""
        decoder = Decoder()
        for line in lines.splitlines(keepends=True):
            if isinstance(scene := decoder.take(line), PackedScene):
                return scene
        raise ValueError("the scene is cut short")


class Decoder:
    """Turns lines into messages and scenes, without looking inside a scene."""

    def __init__(self, most_bytes: int = 4 * LONGEST_LINE) -> None:
        self._parts: dict[int, bytes] = {}
        self._most_bytes, self._held_bytes = most_bytes, 0

    def take(self, line: bytes) -> Message | PackedScene | None:
        """Raises ValueError for a line that is not of this protocol."""
        if not line.endswith(b"\n"):  # its sender died in the middle of it
            return None
        if line.startswith(b"{"):
            message: Message = json.loads(line)
            return message
        kind, numbers, body = line.split(b" ", 2)
        if kind == b"part":
            self._parts[int(numbers)] = body
            self._held_bytes += len(body)
            if self._held_bytes > self._most_bytes:
                raise ValueError("the scene is too large")
            return None
        try:
            parts = {number: self._parts[number] for number in map(int, numbers.split(b","))}
        except KeyError as error:
            raise ValueError(f"part {error} was never sent") from None
        self._parts, self._held_bytes = dict(parts), sum(map(len, parts.values()))
        return PackedScene(body, parts)


class Connection:
    """A blocking line to the server, for the lecturer and for screens. Any thread may send; one reads."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket, self._lock = connected, threading.Lock()
        self._lines, self._decoder = connected.makefile("rb"), Decoder()
        self._sent_parts: Collection[int] = ()

    def send(self, kind: str, **fields: object) -> None:
        with self._lock, suppress(OSError):  # the reader learns that the server has gone
            self._socket.sendall(line_of({"kind": kind, **fields}))

    def send_scene(self, scene: PackedScene) -> None:
        with self._lock, suppress(OSError):
            self._socket.sendall(scene.lines(self._sent_parts))
            self._sent_parts = scene.parts

    def __iter__(self) -> Iterator[Message | PackedScene]:
        """Ends when the server has gone. A later loop goes on from where an earlier one stopped."""
        with suppress(OSError):
            while line := self._lines.readline():
                if (received := self._decoder.take(line)) is not None:
                    yield received

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
