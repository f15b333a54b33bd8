"""Chunks shared among processes that cannot outlive this one."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, cast

from tdtui.errors import Failure
from tdtui.runs.chunks import do_chunk
from tdtui.runs.experiment import Chunk, Experiment, Tally

BETWEEN_REPORTS = 0.1  # seconds between a worker's reports
LOOK_AHEAD = 8  # chunks for each worker that may wait for a slow earlier one

# A fork starts at once and inherits the compiled loop, but is only dependable on Linux.
CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def run_in_workers(
    experiment: Experiment,
    chunks: Sequence[Chunk],
    engine: str,
    processes: int,
    take: Callable[[Chunk, Tally], object],
    progress: Callable[[int], object],
) -> None:
    """`take` gets each chunk's tally, in order. `progress` is told how many episodes are done but not yet taken."""
    with workers(experiment, engine, processes) as idle:
        busy: dict[Connection, int] = {}
        episodes_done: dict[int, int] = {}
        ready: dict[int, Tally] = {}
        sent = taken = 0
        while taken < len(chunks):
            while idle and sent < min(len(chunks), taken + LOOK_AHEAD * processes):
                with suppress(OSError):  # the worker has gone, which `receive` reports
                    idle[-1].send(chunks[sent])
                busy[idle.pop()] = sent
                sent += 1
            if taken in ready:
                del episodes_done[taken]
                take(chunks[taken], ready.pop(taken))
                taken += 1
                continue
            progress(sum(episodes_done.values()))
            for pipe in cast(list[Connection], wait(list(busy))):
                message = receive(pipe)
                if isinstance(message, Tally):
                    episodes_done[busy[pipe]] = message.runs * experiment.episodes
                    ready[busy.pop(pipe)] = message
                    idle.append(pipe)
                else:
                    episodes_done[busy[pipe]] = message


def receive(pipe: Connection) -> Tally | int:
    try:
        message: Tally | int | Exception = pipe.recv()
    except EOFError, OSError:
        raise Failure("a worker process was ended from outside, perhaps for lack of memory") from None
    if isinstance(message, Exception):
        raise message
    return message


@contextmanager
def workers(experiment: Experiment, engine: str, count: int) -> Iterator[list[Connection]]:
    started = []
    try:
        for _ in range(count):
            ours, theirs = CONTEXT.Pipe()
            process = CONTEXT.Process(target=work, args=(experiment, engine, theirs), daemon=True)
            with interrupts_held():
                process.start()
                started.append((process, ours))
            theirs.close()
        yield [pipe for _, pipe in started]
    finally:
        for process, _ in started:
            process.kill()
        for process, pipe in started:
            process.join()
            pipe.close()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl+C must not reach a worker in the moment before it starts to ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def exit_after(event: Callable[[], object]) -> None:
    """End this process as soon as `event` returns, whatever else it is doing."""

    def watch() -> None:
        event()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def work(experiment: Experiment, engine: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_after(CONTEXT.parent_process().join)
    due = time.monotonic() + BETWEEN_REPORTS

    def progress(episodes: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            pipe.send(episodes)
            due = time.monotonic() + BETWEEN_REPORTS

    try:
        while True:
            chunk = pipe.recv()
            try:
                pipe.send(do_chunk(experiment, chunk, engine, progress))
            except Exception as error:
                pipe.send(error)
    except EOFError, OSError:  # the parent has gone
        return
