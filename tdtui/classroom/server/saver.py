"""Writes the class's files soon after they change, in a thread, so that a slow disk holds up no screen."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from tdtui.classroom.store import PRIVATE
from tdtui.errors import Failure
from tdtui.files import make_private_folder, write_text

LEAST_SECONDS = 0.25  # between rounds of writing
RETRY_SECONDS = 5.0
RESTING_SHARE = 10  # a round is followed by this many times the processor time that it took

type Contents = Callable[[], dict[Path, str | None]]  # None deletes the file


class Saver:
    def __init__(self, on_problem: Callable[[], object]) -> None:
        self.problem = ""  # why the last round failed
        self._on_problem = on_problem
        self._changed: dict[object, Contents] = {}
        self._unwritten: dict[Path, str | None] = {}
        self._wanted, self._writing = asyncio.Event(), asyncio.Lock()

    def save(self, subject: object, contents: Contents) -> None:
        """Only the latest request for each subject is carried out."""
        self._changed[subject] = contents
        self._wanted.set()

    async def keep_saving(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            began = time.thread_time()
            self._gather()
            rest = RESTING_SHARE * (time.thread_time() - began)
            await self.flush()
            if self.problem:
                self._wanted.set()
            await asyncio.sleep(RETRY_SECONDS if self.problem else max(LEAST_SECONDS, rest))

    async def flush(self) -> None:
        async with self._writing:
            self._gather()
            files, self._unwritten = self._unwritten, {}
            failures = await asyncio.to_thread(write_all, files)
            self._unwritten = {path: files[path] for path in failures} | self._unwritten
        problem = next(iter(failures.values()), "")
        if problem != self.problem:
            self.problem = problem
            self._on_problem()

    async def read(self, path: Path) -> str | None:
        """A file's latest text, written yet or not."""
        async with self._writing:
            self._gather()
            if path in self._unwritten:
                return self._unwritten[path]
            try:
                return await asyncio.to_thread(path.read_text, "utf-8")
            except OSError, ValueError:
                return None

    def _gather(self) -> None:
        changed, self._changed = self._changed, {}
        for contents in changed.values():
            self._unwritten |= contents()


def write_all(files: dict[Path, str | None]) -> dict[Path, str]:
    """Returns why each file that failed did so."""
    failures = {}
    for path, text in files.items():
        try:
            if text is None:
                path.unlink(missing_ok=True)
            else:
                make_private_folder(path.parent)
                write_text(path, text, PRIVATE)
        except (Failure, OSError) as error:
            failures[path] = str(error)
    return failures
