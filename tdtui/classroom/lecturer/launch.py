"""Starting a class's server, or finding the one that is running."""

import errno
import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path

from tdtui.classroom.store import ClassFolder, Plan
from tdtui.errors import BadInput, Failure
from tdtui.runs.children import command_for, import_path


def listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 comes first
        return socket.create_server(address, family=family, dualstack_ipv6=address[0] == "::")
    except socket.gaierror, ValueError:
        raise BadInput(f"--host '{host[:60]}' is not an address or a known name: 0.0.0.0 means every network") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(port_in_use(port, flag)) from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise BadInput(f"--host {host} is not an address of this machine: 0.0.0.0 means every network") from None
        hint = f": choose a {flag} above 1023" if error.errno == errno.EACCES else ""
        raise Failure(f"cannot listen on {host}, port {port} ({os.strerror(error.errno or 0)}){hint}") from None


def port_in_use(port: int, flag: str) -> str:
    plans = [folder.read_plan() for folder in ClassFolder.all() if folder.is_open()]
    if any(port in (plan.port, plan.web_port) for plan in plans):
        return f"port {port} is already in use by a class of yours: `tdtui serve --resume` goes back to it"
    return f"port {port} is already in use: choose another with {flag}, or {flag} 0 for any"


def start_server(folder: ClassFolder, plan: Plan, lock: int) -> tuple[socket.socket, subprocess.Popen[bytes]]:
    """Returns the lecturer's connection to it. The plan is given the ports that were opened, and saved.

    The server inherits the folder's `lock`, so the class counts as open for exactly as long as it runs.
    """
    with ExitStack() as stack:
        stack.callback(os.close, lock)
        listeners = {"ssh": stack.enter_context(listen(plan.host, plan.port, "--port"))}
        plan.address, plan.port = listeners["ssh"].getsockname()[:2]
        if plan.web_port is not None:
            listeners["web"] = stack.enter_context(listen(plan.host, plan.web_port, "--web"))
            plan.web_port = listeners["web"].getsockname()[1]

        # A socket's path must be short, which the class's folder need not be.
        remove_stale_socket(plan)
        plan.socket = str(Path(tempfile.mkdtemp(prefix="tdtui-")) / "class")
        listeners["lecturer"] = stack.enter_context(socket.create_server(plan.socket, family=socket.AF_UNIX))
        folder.write_plan(plan)
        connection = connect(plan)
        descriptors = {name: listener.fileno() for name, listener in listeners.items()}
        process = subprocess.Popen(
            [*command_for("tdtui.classroom.server"), str(folder.path), json.dumps(descriptors)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=None if os.environ.get("TDTUI_DEBUG") else subprocess.DEVNULL,
            pass_fds=[lock, *descriptors.values()],
            env=os.environ | import_path(),
            start_new_session=True,  # away from the terminal and its signals
        )
    return connection, process


def remove_stale_socket(plan: Plan) -> None:
    """A server that was killed leaves its socket behind."""
    if plan.socket and Path(plan.socket).is_socket():
        with suppress(OSError):
            Path(plan.socket).unlink()
            Path(plan.socket).parent.rmdir()


def connect(plan: Plan) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(plan.socket)
    except OSError as error:
        connection.close()
        raise Failure(f"the class on port {plan.port} is open, but does not answer ({error.strerror})") from None
    return connection


def loopback_warning(plan: Plan) -> str | None:
    if not ip_address(plan.address).is_loopback:
        return None
    return f"Only this machine can join{' by ssh' if plan.web_url else ''}: --host 0.0.0.0 lets others in."


def public_host(plan: Plan) -> str:
    if not ip_address(plan.address).is_unspecified:
        return plan.host
    # Where the lecturer's own ssh arrived is known to be reachable; the machine's name may not be.
    arrival = os.environ.get("SSH_CONNECTION", "").split()
    return arrival[2] if len(arrival) == 4 else socket.gethostname()


def join_command(plan: Plan) -> str:
    return f"ssh -p {plan.port} name@{public_host(plan)}"


def page_address(plan: Plan) -> str | None:
    """It never holds the class code, which would end up in histories and logs."""
    if plan.web_port is None:
        return None
    host = public_host(plan)
    return plan.web_url or f"http://{f'[{host}]' if ':' in host else host}:{plan.web_port}/"
