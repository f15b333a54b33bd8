"""The server's end of a line to another of the classroom's processes. Sending never waits for that process."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from contextlib import suppress

from tdtui.classroom.wire import Decoder, Message, PackedScene, line_of

MOST_QUEUED = 10_000  # messages; a process that is this far behind is not reading


class Channel:
    """It can be sent to before it is connected."""

    def __init__(self) -> None:
        self._queue: list[Message | PackedScene] = []
        self._queued = asyncio.Event()

    def send(self, kind: str, **fields: object) -> None:
        if len(self._queue) < MOST_QUEUED:
            self._queue.append({"kind": kind, **fields})
            self._queued.set()

    def send_latest(self, kind: str, **fields: object) -> None:
        """Send a message in place of any of its kind that is still waiting."""
        self._queue = [item for item in self._queue if isinstance(item, PackedScene) or item["kind"] != kind]
        self.send(kind, **fields)

    def send_scene(self, scene: PackedScene) -> None:
        """Send a scene in place of any that is still waiting."""
        for index, item in enumerate(self._queue):
            if isinstance(item, PackedScene):
                self._queue[index] = scene
                return
        self._queue.append(scene)
        self._queued.set()

    async def exchange(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, decoder: Decoder
    ) -> AsyncGenerator[Message | PackedScene]:
        """Send what is queued, and yield what arrives, until the other end closes."""
        sending = asyncio.create_task(self._send_queued(writer))
        try:
            while line := await reader.readline():
                if (received := decoder.take(line)) is not None:
                    yield received
        finally:
            sending.cancel()
            writer.transport.abort()

    async def _send_queued(self, writer: asyncio.StreamWriter) -> None:
        sent_parts: Collection[int] = ()
        with suppress(OSError):
            while await self._queued.wait():
                self._queued.clear()
                items, self._queue, lines = self._queue, [], []
                for item in items:
                    if isinstance(item, PackedScene):
                        lines.append(item.lines(sent_parts))
                        sent_parts = item.parts
                    else:
                        lines.append(line_of(item))
                writer.write(b"".join(lines))
                await writer.drain()
