"""Students who join with a browser: the page's few files, and a websocket that carries a seat."""

import asyncio
import json
import socket
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from aiohttp import WSMsgType, web
from rich.color import Color

from tdtui.classroom.displays import Display
from tdtui.classroom.frames import Frame, Row
from tdtui.classroom.server import voting
from tdtui.classroom.server.auth import MOST_WAITING, WaitingConnections
from tdtui.classroom.server.classroom import Classroom
from tdtui.classroom.server.input import KeyReader
from tdtui.classroom.server.roster import NOT_LISTED, clean_name
from tdtui.classroom.server.seat import Seat
from tdtui.classroom.wire import Message
from tdtui.errors import BadInput

PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/painter.js": ("painter.js", "text/javascript"),
    "/keyboard.js": ("keyboard.js", "text/javascript"),
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "tdtui",
}
LONGEST_MESSAGE = 8192  # bytes
JOINING_SECONDS = 60.0  # that a connection may stay open without a seat
HEARTBEAT_SECONDS = 20.0
MOST_UNPAINTED = 2  # updates that a page has not confirmed; frames are skipped until it does
LEAST_CHARGE = 20  # bytes that each message counts for, so that empty ones are limited too


class SeatKeyNeeded(BadInput):
    """The name is taken, so the page should ask for its key."""


class WebServer:
    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._waiting = classroom, WaitingConnections()

    async def listen(self, listener: socket.socket) -> asyncio.Server:
        app = web.Application(client_max_size=LONGEST_MESSAGE)
        app.add_routes([web.get("/seat", self._serve_seat), *(web.get(path, serve_file) for path in PAGE_FILES)])
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await runner.setup()
        loop = asyncio.get_running_loop()

        def accept() -> asyncio.BaseProtocol:
            assert runner.server
            handler = runner.server()
            self._waiting.add(handler, handler.force_close)
            loop.call_later(JOINING_SECONDS, self._waiting.close, handler)
            return handler

        return await loop.create_server(accept, sock=listener, backlog=MOST_WAITING)

    def _is_our_page(self, request: web.Request) -> bool:
        """Any site's page may try to open a websocket. The browser says which site it was."""
        origin, public = request.headers.get("Origin", "").lower(), self._classroom.state.plan.web_url
        allowed = [f"{scheme}://{request.host}" for scheme in ("http", "https")]
        if public:
            allowed.append("{0.scheme}://{0.netloc}".format(urlsplit(public)))
        return origin in map(str.lower, allowed)

    async def _serve_seat(self, request: web.Request) -> web.StreamResponse:
        if not self._is_our_page(request):
            raise web.HTTPForbidden(text="Only the class's own page may connect.", headers=HEADERS)
        websocket = web.WebSocketResponse(heartbeat=HEARTBEAT_SECONDS, max_msg_size=LONGEST_MESSAGE, compress=False)
        await websocket.prepare(request)
        client = WebClient(self._classroom, websocket)
        try:
            async for message in websocket:
                if message.type != WSMsgType.TEXT:
                    break
                await client.receive(json.loads(message.data))
                if client.seat:
                    self._waiting.discard(request.protocol)
                await asyncio.sleep(client.keys.charge(max(LEAST_CHARGE, len(message.data))))
        except BadInput as error:
            with suppress(ConnectionError):
                await websocket.send_json({"refused": str(error), "needsKey": isinstance(error, SeatKeyNeeded)})
        except ValueError, RecursionError, ConnectionError:  # it is not our page that is speaking, or it has gone
            pass
        finally:
            client.disconnected()
        return websocket


async def serve_file(request: web.Request) -> web.Response:
    name, content_type = PAGE_FILES[request.path]
    return web.Response(body=page_file(name), content_type=content_type, charset="utf-8", headers=HEADERS)


@cache
def page_file(name: str) -> bytes:
    return (files("tdtui.classroom") / "page" / name).read_bytes()


@cache
def css_colour(name: str | None) -> str | None:
    return Color.parse(name).get_truecolor().hex if name else None


@lru_cache(maxsize=2048)
def row_json(row: Row) -> str:
    """Remembered, because every follower of a shared screen needs the same text."""
    runs = []
    for cells, ink in row.runs():
        flags = "".join(name[0] for name in ("bold", "dim", "reverse", "underline") if getattr(ink, name))
        runs.append([cells, css_colour(ink.fore), css_colour(ink.back), flags])
    return json.dumps(runs, ensure_ascii=False, separators=(",", ":"))


class WebClient:
    by = "web"

    def __init__(self, classroom: Classroom, websocket: web.WebSocketResponse) -> None:
        self.seat: Seat | None = None
        self.keys = KeyReader(self._on_key)
        self._classroom, self._websocket = classroom, websocket
        self._stale, self._unpainted = asyncio.Event(), 0
        self._sending: asyncio.Task[None] | None = None
        self._farewell: str | None = None

    async def receive(self, message: Any) -> None:
        """Raises BadInput to refuse a seat, and ValueError for a message that the page would not send."""
        seat = self.seat
        match message:
            case {"name": str(name), "code": str(code), "key": str(key), "size": [int(width), int(height)]} if not seat:
                await self._join(name, code, key, Display().resized(width, height))
            case {"keys": str(keys)} if seat:
                self.keys.feed(keys.encode())
                self.keys.flush()
            case {"answer": str(answer), "poll": str(poll)} if seat:
                if self._classroom.state.poll and poll == self._classroom.state.poll.id:  # not a tap on an earlier one
                    seat.vote(answer)
            case {"size": [int(width), int(height)]} if seat:
                seat.resize(width, height)
            case {"painted": True} if seat:
                self._unpainted = max(0, self._unpainted - 1)
                self._stale.set()
            case {"ping": True} if seat:
                await self._websocket.send_json({"pong": True})
            case _:
                raise ValueError("not a message from the page")

    async def _join(self, typed_name: str, code: str, key: str, display: Display) -> None:
        classroom = self._classroom
        if not await classroom.limiter.matches(code, classroom.state.plan.code):
            raise BadInput("That is not the class code.")
        if not (name := clean_name(typed_name)):
            raise BadInput("Type your name.")
        owner = classroom.state.roster.named(name)
        if not owner and classroom.state.roster.has_list:
            raise BadInput(NOT_LISTED)
        if owner and owner.needs_key:
            taken = f"The name {owner.name} has a seat already. Type its seat key, or else another name."
            if not key or not await classroom.limiter.matches(key, owner.key):
                raise SeatKeyNeeded(f"That is not the seat key. {taken}" if key else taken)
        self.seat = classroom.join(self, name, display, owner)
        self._sending = asyncio.create_task(self._send_updates(self.seat))

    def _on_key(self, key: str) -> None:
        if self.seat:
            self.seat.press(key)

    def disconnected(self) -> None:
        if self.seat:
            self.seat.leave("")
        if self._sending:
            self._sending.cancel()

    def refresh(self) -> None:
        self._stale.set()

    def close(self, farewell: str, status: int) -> None:
        self._farewell = farewell
        self._stale.set()

    async def _send_updates(self, seat: Seat) -> None:
        shown: Frame | None = None
        shown_controls: Message | None = None
        with suppress(ConnectionError):
            while await self._stale.wait() and self._farewell is None:
                self._stale.clear()
                if self._unpainted >= MOST_UNPAINTED:
                    continue
                frame = seat.frame()
                rows = ",".join([f"[{y},{row_json(row)}]" for y, row in frame.changes_from(shown)])
                controls = self._controls(seat, frame)
                if rows or controls != shown_controls:
                    news = json.dumps(controls if controls != shown_controls else None)
                    shown, shown_controls, self._unpainted = frame, controls, self._unpainted + 1
                    await self._websocket.send_str(f'{{"size":{list(frame.size)},"rows":[{rows}],"controls":{news}}}')
            await self._websocket.send_json({"farewell": self._farewell})
            await self._websocket.close()

    def _controls(self, seat: Seat, frame: Frame) -> Message:
        """What the page shows as text and buttons of its own, at a size that suits a finger."""
        student, poll, banner = seat.student, self._classroom.state.open_poll, seat.notice
        controls: Message = {"name": student.name, "key": student.key, "keys": frame.keys, "poll": None}
        if poll and not voting.why_barred(student, poll):
            answer = student.answers.get(poll.id)
            controls["poll"] = {
                "id": poll.id,
                "wording": poll.wording,
                "given": poll.given,
                "options": poll.options,
                "numeric": poll.numeric,
                "answer": answer.text if answer else None,
            }
        else:
            banner = seat.banner()
        return controls | {"banner": banner, "recorded": bool(self._classroom.state.plan.record)}
