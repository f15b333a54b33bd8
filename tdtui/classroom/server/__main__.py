"""The server's process. It is given its class's folder and its listening sockets, and outlives whoever started it."""

import asyncio
import json
import resource
import signal
import socket
import sys
from pathlib import Path

from tdtui.classroom import limits
from tdtui.classroom.server.auth import MOST_WAITING
from tdtui.classroom.server.classroom import Classroom
from tdtui.classroom.server.forkserver import ForkServer
from tdtui.classroom.server.lecturer import LecturerLink
from tdtui.classroom.server.ssh import LAST_ANSWER_SECONDS, host_key, listen_for_ssh
from tdtui.classroom.server.state import ClassState
from tdtui.classroom.store import ClassFolder
from tdtui.classroom.wire import LONGEST_LINE, line_of
from tdtui.errors import Failure
lazy from tdtui.classroom.server.web import WebServer

FILES_A_SEAT = 6  # its connection, and two sockets each for a process that is ending and one that is starting
FAREWELL_SECONDS = 0.2


async def serve(folder: ClassFolder, listeners: dict[str, socket.socket], forkserver: ForkServer) -> None:
    state, key = ClassState(folder), host_key()
    allow_open_files(FILES_A_SEAT * (state.plan.seats + limits.SPARE_SEATS) + 3 * MOST_WAITING)
    classroom = Classroom(state, forkserver)
    lecturer = LecturerLink(classroom, {"fingerprint": key.get_fingerprint()})
    servers = [await listen_for_ssh(classroom, listeners["ssh"], key)]
    if "web" in listeners:
        servers.append(await WebServer(classroom).listen(listeners["web"]))  # type: ignore[arg-type]
    await asyncio.start_unix_server(lecturer.attend, sock=listeners["lecturer"], limit=LONGEST_LINE)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, lecturer.finished.set)
    classroom.in_background(state.saver.keep_saving())
    classroom.in_background(lecturer.end_when_abandoned())
    state.changed()

    await lecturer.finished.wait()
    for server in servers:
        server.close()
    had_students = bool(classroom.seats)
    await classroom.end()
    if had_students:
        await asyncio.sleep(LAST_ANSWER_SECONDS + FAREWELL_SECONDS)


def allow_open_files(wanted: int) -> None:
    """Some systems start a process with room for only 256."""
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= now < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if most < 0 else min(wanted, most), most))


def main() -> None:
    folder = ClassFolder(Path(sys.argv[1]))
    listeners = {name: socket.socket(fileno=descriptor) for name, descriptor in json.loads(sys.argv[2]).items()}
    address = Path(listeners["lecturer"].getsockname())
    try:
        with ForkServer() as forkserver:
            asyncio.run(serve(folder, listeners, forkserver))
    except Failure as error:
        connection, _ = listeners["lecturer"].accept()
        connection.sendall(line_of({"kind": "error", "text": str(error)}))
    finally:
        address.unlink(missing_ok=True)
        address.parent.rmdir()


if __name__ == "__main__":
    main()
