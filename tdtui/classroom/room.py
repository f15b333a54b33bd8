"""The lecturer's end of the classroom. Nothing here waits for the server, once the class has begun."""

import errno
import json
import os
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, NamedTuple

from tdtui.classroom.scene import Scene
from tdtui.classroom.sending import Sender
from tdtui.classroom.wire import line_of
from tdtui.errors import BadInput, Failure
from tdtui.runs.children import command_for, import_path

CLOSING_SECONDS = 5


class Student(NamedTuple):
    name: str
    following: bool
    question: str  # the latest that they answered
    answer: int


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 comes first
        return socket.create_server(address, family=family, dualstack_ipv6=address[0] == "::")
    except (socket.gaierror, ValueError):
        raise BadInput(f"--host '{host[:60]}' is not an address or a known name: 0.0.0.0 means every network") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(f"port {port} is already in use: choose another with --port, or --port 0 for any") from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise BadInput(f"--host {host} is not an address of this machine: 0.0.0.0 means every network") from None
        hint = ": choose a --port above 1023" * (error.errno == errno.EACCES)
        raise Failure(f"cannot listen on {host}, port {port} ({os.strerror(error.errno or 0)}){hint}") from None


def join_command(host: str, address: str, port: int) -> str:
    if ip_address(address).is_unspecified:
        # Where the lecturer's own ssh arrived is known to be reachable; the machine's name may not be.
        arrival = os.environ.get("SSH_CONNECTION", "").split()
        host = arrival[2] if len(arrival) == 4 else socket.gethostname()
    return f"ssh -p {port} name@{host}"


class Room:
    def __init__(self, host: str, port: int, seats: int, terms: dict[str, Any], first: Scene) -> None:
        """Returns once students can join. `terms` are what each of their processes is told at its start."""
        self.roll: list[Student] = []
        self.on_news: Callable[[], object] = lambda: None
        self.closed = threading.Event()
        self._scene, self._posted = first, threading.Event()
        self._socket, theirs = socket.socketpair()
        with theirs, listen(host, port) as listener:
            address, port = listener.getsockname()[:2]
            self.join, self.private = join_command(host, address, port), ip_address(address).is_loopback
            self._socket.sendall(line_of({"listener": listener.fileno(), "seats": seats, "terms": terms}))
            self._server = subprocess.Popen(
                command_for("tdtui.classroom.server"),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=None if os.environ.get("TDTUI_DEBUG") else subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env=os.environ | import_path(),
                start_new_session=True,  # away from the terminal and its signals
            )
        self.publish(first)
        threading.Thread(target=self._send, daemon=True).start()
        self._lines = self._socket.makefile("rb")
        opened = self._read() or {"error": "the SSH server did not start (TDTUI_DEBUG=1 shows why)"}
        if "error" in opened:
            self.close()
            raise Failure(opened["error"])
        self.code: str = opened["code"]
        self.fingerprint: str = opened["fingerprint"]
        threading.Thread(target=self._listen, daemon=True).start()

    def publish(self, scene: Scene) -> None:
        self._scene = scene
        self._posted.set()

    def close(self) -> None:
        self.on_news = lambda: None
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        with suppress(subprocess.TimeoutExpired):
            self._server.wait(CLOSING_SECONDS)
        self._server.kill()

    def _send(self) -> None:
        sender, sent = Sender(), None
        with suppress(OSError):
            while self._posted.wait():
                self._posted.clear()
                frame = sender.frame(self._scene)
                self._socket.sendall(frame.lines(sent.parts if sent else ()))
                sent = frame

    def _read(self) -> Any:
        with suppress(OSError, ValueError):
            return json.loads(self._lines.readline())
        return None

    def _listen(self) -> None:
        while not self.closed.is_set():
            roll = self._read()
            self.roll = [Student(*student) for student in roll or ()]
            if roll is None:
                self.closed.set()
            with suppress(RuntimeError):  # the app has closed
                self.on_news()
