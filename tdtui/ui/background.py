"""Loading, saving and solving, off the thread that answers keys."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from tdtui.errors import Failure
from tdtui.solvers import pausing
from tdtui.worlds.world import World

QUICK_PAIRS = 600  # a world this small is solved on the spot
REMEMBERED = 16


def in_thread[Answer](work: Callable[[], Answer], must_finish: bool = False) -> Future[Answer]:
    """Python waits at exit for a pool's threads, Textual's included, so a long solve there would hold up Ctrl+C."""
    future: Future[Answer] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=not must_finish).start()
    return future


@dataclass
class Task:
    """What a key began, and is still going on."""

    label: str  # such as "Opening maze.txt"
    future: Future[Any]
    then: Callable[[Any], object]
    cancellable: bool
    since: float
    refused: Callable[[Failure], object] | None = None  # in place of a notice


class BackgroundSolver:
    """Exact answers for panels. Each topic has one question at a time, so one overtaken by a later key is dropped."""

    def __init__(self, waits: bool = False) -> None:
        """One that `waits` is for code that is in the background already."""
        self._waits = waits
        self._answers: dict[Hashable, Any] = {}
        self._latest: dict[Hashable, Any] = {}
        self._waiting: dict[Hashable, tuple[Hashable, Callable[[], Any]]] = {}
        self.future: Future[None] | None = None  # the question in hand
        self._may_go_on = threading.Event()
        self._may_go_on.set()

    @contextmanager
    def held(self) -> Iterator[None]:
        """A solve would slow a key or a frame, so it waits within this."""
        was_going_on = self._may_go_on.is_set()
        self._may_go_on.clear()
        try:
            yield
        finally:
            if was_going_on:
                self._may_go_on.set()

    def ask[Answer](
        self, topic: Hashable, world: World, question: Hashable, solve: Callable[[], Answer], stale: bool = False
    ) -> Answer | Failure | None:
        """The answer, the reason that there is none, or None for now. `stale` accepts the topic's previous answer."""
        key = world, question
        if key not in self._answers and (self._waits or len(world.pair_action) <= QUICK_PAIRS):
            self._answer(topic, key, solve)
        answer: Answer | Failure | None = self._answers.get(key)
        if answer is None:
            self._waiting[topic] = key, solve
            return self._latest.get((topic, world)) if stale else None
        return answer

    def _answer(self, topic: Hashable, key: Any, solve: Callable[[], Any]) -> None:
        try:
            answer = solve()
        except Failure as error:
            answer = error
        # Replaced whole, never changed in place, because the other thread reads them.
        self._answers = dict([*self._answers.items(), (key, answer)][-REMEMBERED:])
        self._latest = dict([*self._latest.items(), ((topic, key[0]), answer)][-REMEMBERED:])

    def _answer_in_thread(self, topic: Hashable, key: Any, solve: Callable[[], Any]) -> None:
        pausing.may_go_on.set(self._may_go_on)
        self._answer(topic, key, solve)

    def poll(self) -> bool:
        """Start on the next question if none is in hand. True if an answer has come."""
        answered = self.future is not None and self.future.done()
        if self.future and answered:
            self.future.result()
            self.future = None
        while self._waiting and not self.future:
            topic = next(iter(self._waiting))
            key, solve = self._waiting.pop(topic)
            if key not in self._answers:
                self.future = in_thread(partial(self._answer_in_thread, topic, key, solve))
        return answered
