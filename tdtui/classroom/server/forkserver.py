"""A process with the app loaded, which forks it for each screen. The forks share its memory, and start at once.

It is a fresh Python with an environment built here, so no screen's process ever holds the host key, the class code
or the lecturer's environment. Each fork has a second socket, on which nothing is sent: closing it kills the fork.
"""

import gc
import os
import selectors
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from tdtui.runs.children import command_for, import_path
lazy from tdtui.classroom.screen import process

ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}


class ForkServer:
    """The server's end."""

    def __enter__(self) -> ForkServer:
        self._start()
        return self

    def __exit__(self, *error: object) -> None:
        self._requests.close()
        self._process.wait()

    def _start(self) -> None:
        self._requests, theirs = socket.socketpair()
        self._requests.setblocking(False)
        with theirs:
            self._process = subprocess.Popen(
                command_for(__name__),
                stdin=theirs.fileno(),
                env=ENVIRONMENT | import_path(),
                cwd="/",
                start_new_session=True,  # Linux shares the cores among sessions, so all the students count as one
            )

    def fork(self) -> tuple[socket.socket, socket.socket]:
        """Start a screen's process. Returns the socket to talk to it on, and the one that keeps it alive."""
        if self._process.poll() is not None:
            self._requests.close()
            self._start()
        line, their_line = socket.socketpair()
        keepalive, their_keepalive = socket.socketpair()
        with their_line, their_keepalive:
            try:
                socket.send_fds(self._requests, [b"+"], [their_line.fileno(), their_keepalive.fileno()])
            except OSError:
                line.close()
                keepalive.close()
                raise
        return line, keepalive


def serve_forks(requests: socket.socket, child_main: Callable[[int], object]) -> None:
    killed: set[int] = set()
    with selectors.PollSelector() as selector:  # unlike epoll, it shares nothing with a fork
        selector.register(requests, selectors.EVENT_READ)

        def kill(keepalive: int) -> None:
            if child := selector.unregister(keepalive).data:
                os.kill(child, signal.SIGKILL)  # it has not been waited for, so the number is still its own
                os.close(keepalive)
                killed.add(child)

        while True:
            killed -= {child for child in killed if os.waitpid(child, os.WNOHANG)[0]}
            ready = [key.fd for key, _ in selector.select(0.1 if killed else None)]
            for keepalive in ready:
                if keepalive != requests.fileno():
                    kill(keepalive)
            if requests.fileno() not in ready:
                continue
            _, given, _, _ = socket.recv_fds(requests, 1, 2)
            if not given:
                break
            line, keepalive = given
            try:
                child = os.fork()
            except OSError:  # the machine is full; closing the line tells the server so
                os.close(keepalive)
            else:
                if not child:
                    run_child([keepalive, *(key.fd for key in selector.get_map().values())], child_main, line)
                selector.register(keepalive, selectors.EVENT_READ, child)
            os.close(line)
        for key in list(selector.get_map().values()):
            kill(key.fd)
    for child in killed:
        os.waitpid(child, 0)


def run_child(inherited: list[int], child_main: Callable[[int], object], line: int) -> None:
    try:
        for descriptor in inherited:
            os.close(descriptor)
        child_main(line)
    except Exception:
        sys.excepthook(*sys.exc_info())  # stderr is never a student's terminal
    finally:
        os._exit(0)


def main() -> None:
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # or every fork could ask for more forks
    process.preload()
    gc.freeze()  # or each fork's first collection would touch, and so copy, every shared page
    with suppress(ConnectionError):
        serve_forks(requests, process.main)


if __name__ == "__main__":
    main()
