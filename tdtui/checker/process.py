"""Runs the program in a child process and a scratch copy of its folder, and leaves neither behind."""

import contextlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from tdtui.checker.record import Record, Request
from tdtui.errors import Failure
from tdtui.runs.children import command_for, import_path

# Beside the program itself, this much of its folder is copied: code first, and the nearest first.
MOST_FILES, MOST_MB, LARGEST_MB, DEEPEST = 1000, 50, 10, 3
WAITING_FACTOR = 3  # a program that uses no processor time is given this many times as long
MARK = "TDTUI_CHECK"  # in the environment of every process that the program starts


class Cancelled(Exception):
    pass


class Child:
    def __init__(self, path: Path, request: Request, scratch: Path) -> None:
        self.scratch, self.request = scratch, request
        self.output = scratch / "record"
        folder = scratch / "home" / (Path(request.original_folder).name or "program")
        copy_folder(path, folder)
        (scratch / "request").write_bytes(pickle.dumps(request))
        places = dict.fromkeys(("HOME", "TMPDIR", MARK), str(scratch / "home"))
        fixed = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
        self.process = subprocess.Popen(
            [*command_for("tdtui.checker.child.main"), scratch / "request", self.output],
            cwd=folder,
            env={**os.environ, **import_path(), **places, **fixed},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.deadline = time.monotonic() + WAITING_FACTOR * request.seconds

    def record(self, cancel: threading.Event | None = None) -> Record:
        """Wait for it."""
        if not self.wait(self.deadline, cancel):
            self.process.terminate()  # it then says where it was
            if not self.wait(time.monotonic() + 2, cancel):
                return Record(problem="it ran out of time")
        try:
            record: Record = pickle.loads(self.output.read_bytes())
        except OSError, EOFError, pickle.UnpicklingError:
            code = self.process.returncode
            if code in (-signal.SIGXCPU, -signal.SIGKILL):
                return Record(problem="it was killed for using too much time or memory")
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            return Record(problem=f"it brought Python to a stop ({cause})")
        return record

    def wait(self, deadline: float, cancel: threading.Event | None) -> bool:
        while self.process.poll() is None:
            if cancel and cancel.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
        return True

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        for process in marked_processes(f"{MARK}={self.scratch / 'home'}"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


def marked_processes(mark: str) -> Iterator[int]:
    """Those that the program started in a session of their own, where /proc can tell."""
    for file in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if os.fsencode(mark) in file.read_bytes().split(b"\0"):
                yield int(file.parent.name)


@contextlib.contextmanager
def started(path: Path, request: Request) -> Iterator[Child]:
    if sys.platform == "win32":
        raise Failure("checking a program needs Linux or macOS: on Windows, use WSL")
    with tempfile.TemporaryDirectory(prefix="tdtui-check-", ignore_cleanup_errors=True) as scratch:
        child = Child(path, request, Path(scratch).resolve())
        try:
            yield child
        finally:
            child.kill()


def files_near(folder: Path) -> Iterator[Path]:
    """Nearest first, without hidden folders, virtual environments or links to other folders."""
    level = [folder]
    for _ in range(DEEPEST + 1):
        inner = []
        for parent in level[:MOST_FILES]:
            with contextlib.suppress(OSError):
                for path in sorted(parent.iterdir()):
                    if path.name.startswith((".", "tdtui-check-")) or path.name in ("__pycache__", "node_modules"):
                        continue
                    if path.is_file():
                        yield path
                    elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
                        inner.append(path)
        level = inner


def copy_folder(program: Path, target: Path) -> None:
    target.mkdir(parents=True)
    shutil.copyfile(program, target / program.name)
    near = [path for _, path in zip(range(5 * MOST_FILES), files_near(program.parent), strict=False)]
    near = [path for path in near if path != program and path.suffix != ".ipynb"]
    room = MOST_MB << 20
    for path in sorted(near, key=lambda path: path.suffix != ".py")[:MOST_FILES]:
        with contextlib.suppress(OSError):
            size = path.stat().st_size
            if size <= min(room, LARGEST_MB << 20):
                copy = target / path.relative_to(program.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
                room -= size
