"""A student's own process, for as long as they look around or are on their own."""

import asyncio
import re
import time
from collections.abc import Callable
from typing import Protocol

from tdtui.classroom.displays import Display
from tdtui.classroom.frames import Frame
from tdtui.classroom.polls import Question
from tdtui.classroom.server.processes import ScreenProcess
from tdtui.classroom.server.roster import Student
from tdtui.classroom.server.shared import SharedScreens
from tdtui.classroom.server.state import ClassState
from tdtui.classroom.wire import Message, PackedScene

STOPPING_SECONDS = 20.0  # to hand over its run, when a whole class does so at once
LONGEST_TURN_SECONDS = 5.0
RUN_ID = re.compile("[0-9a-f]{8}")


class Owner(Protocol):
    """The seat that the process draws for."""

    def refresh(self) -> None: ...

    def leave(self, farewell: str) -> None: ...

    def release_screen(self, reason: str = "") -> None: ...

    def screen_crashed(self) -> None: ...


class PersonalScreen:
    """The process is not trusted: a report that is not one of the few expected ends it."""

    def __init__(
        self, state: ClassState, shared: SharedScreens, student: Student, owner: Owner, display: Display
    ) -> None:
        self.student, self.on_own = student, student.on_own or not state.plan.led
        self.on_own_scene: Callable[[PackedScene], object] = lambda scene: None
        self._state, self._shared, self._display = state, shared, display
        self._owner: Owner | None = owner
        self._process = ScreenProcess(shared.forkserver, self._on_frame)
        self.channel = self._process.channel
        self._sent_scene: PackedScene | None = None
        self._inputs, self._run, self._frame_seconds = 0, "", 0.0
        self.drawn_at = 0.0
        self.on_drawn: Callable[[], object] = lambda: None
        self.queued = False  # behind other students' processes, which are starting
        self._turn: asyncio.Semaphore | None = None  # held until its first frame
        self._task: asyncio.Task[None] | None = None

        plan = state.plan
        start = {"role": "student", "display": display, "led": plan.led, "speed": plan.speed, "on_own": self.on_own}
        self.channel.send("start", **start)
        self.channel.send("status", **shared.status)
        self.resize(display)
        self.catch_up()

    @property
    def frame(self) -> Frame | None:
        return self._process.frame

    def start(self, earlier: asyncio.Task[None] | None, turns: asyncio.Semaphore) -> asyncio.Task[None]:
        """The student's `earlier` process may still be handing over a run that this one needs."""
        self._task = asyncio.create_task(self._run_process(earlier, turns))
        return self._task

    async def _run_process(self, earlier: asyncio.Task[None] | None, turns: asyncio.Semaphore) -> None:
        if earlier:
            await asyncio.wait([earlier])
        self.channel.send("runs", runs=await self._state.kept_runs(self.student))
        self.queued = turns.locked()
        if self._owner and self.queued:
            self._owner.refresh()
        await turns.acquire()
        self._turn = turns
        timer = asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, self._end_turn)
        try:
            if self._owner:
                await self._process.run(self._on_report)
        finally:
            timer.cancel()
            self._end_turn()
        if self._owner:
            self._owner.screen_crashed()

    def stop(self) -> None:
        """Let it hand over its run, and then end it."""
        assert self._task
        self._owner = None
        self.channel.send("stop")
        asyncio.get_running_loop().call_later(STOPPING_SECONDS, self._task.cancel)

    def press(self, key: str) -> None:
        self.catch_up()
        self._inputs += 1
        self.channel.send("input", text=key)

    def resize(self, display: Display) -> None:
        """A student who only looks around keeps the shared screen's size, so that nothing moves."""
        self.channel.send_latest("sizes", own=display[:2], following=self._shared.display_for(display)[:2])

    def set_frame_seconds(self, seconds: float) -> None:
        """The least time between frames of a moving run. The answer to a key is drawn at once."""
        if abs(seconds - self._frame_seconds) > 0.2 * self._frame_seconds:
            self._frame_seconds = seconds
            self.channel.send_latest("pace", frame_seconds=seconds)

    @property
    def is_behind(self) -> bool:
        return self._sent_scene is not self._shared.scene

    def catch_up(self) -> None:
        if self.is_behind:
            self._sent_scene = self._shared.scene
            self.channel.send_scene(self._sent_scene)

    def _end_turn(self) -> None:
        if self._turn:
            self._turn.release()
            self._turn, self.queued = None, False

    def _on_frame(self) -> None:
        self._end_turn()
        self.drawn_at = time.monotonic()
        self.on_drawn()
        if self._owner:
            self._owner.refresh()

    def _on_report(self, report: Message | PackedScene) -> None:
        state, student, owner = self._state, self.student, self._owner
        match report:
            case PackedScene():
                if self._run:
                    state.keep_run(student, self._run, report)
                self.on_own_scene(report)
            case {"kind": "run", "id": str(run)} if not run or RUN_ID.fullmatch(run):
                self._run = run  # of the scenes that follow; with none, they are not worth keeping
            case {"kind": "answered", "question": dict(question), "answer": str() | None as answer}:
                state.answer_alone(student, Question(**question), answer)
            case {"kind": "seen", "topics": list(topics)}:
                state.mark_seen(student, [str(topic) for topic in topics])
            case {"kind": "step", "topic": str(topic)}:
                state.mark_step_seen(student, topic)
            case {"kind": "page", "lesson": str(lesson), "page": int(page)}:
                if lesson == state.plan.set_lesson and page > student.pages:
                    student.pages = page
                    state.changed()
            case _ if owner:
                self._on_seat_report(report, owner)

    def _on_seat_report(self, report: Message, owner: Owner) -> None:
        """These matter only while the process still draws for its seat."""
        match report:
            case {"kind": "mode", "on_own": bool(on_own)}:
                self.on_own = self.student.on_own = on_own
                self._state.changed()
            case {"kind": "idle", "inputs": int(inputs)}:
                if inputs == self._inputs:  # or a key is on its way to it
                    owner.release_screen()
            case {"kind": "refused", "reason": str(reason)}:
                owner.release_screen(reason)
            case {"kind": "quit"}:
                owner.leave("")
            case _:
                raise ValueError("not a report")
