"""The class as a whole: who has which seat, and what they are all shown."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from tdtui.classroom.displays import Display
from tdtui.classroom.polls import Question
from tdtui.classroom.server.auth import RateLimiter
from tdtui.classroom.server.forkserver import ForkServer
from tdtui.classroom.server.personal import PersonalScreen
from tdtui.classroom.server.roster import Student, clean_name
from tdtui.classroom.server.seat import Client, Seat
from tdtui.classroom.server.shared import SharedScreens
from tdtui.classroom.server.sign_in import SignIn
from tdtui.classroom.server.state import ClassState
from tdtui.classroom.server.throttle import Throttle
from tdtui.classroom.wire import Message, PackedScene
from tdtui.errors import BadInput

STATUS_SECONDS = 0.2  # between updates of the counts, however fast students change their minds
PERSONAL_FRAME_SECONDS = 0.02  # all students' own processes together draw a moving run no more often than this
USUAL_CELLS = 3000  # of a screen that costs that much; a larger one costs more
MOVING_SECONDS = 2.0  # a run that has drawn nothing for this long takes no share
PACING_SECONDS = 0.5
STARTING_AT_ONCE = 6  # personal screens, so that of a whole class the first are not kept waiting for the last
CLOSING_SECONDS = 3.0  # for students' processes to hand over their runs when the class ends

ENDED = "The class has ended."


class Classroom:
    def __init__(self, state: ClassState, forkserver: ForkServer) -> None:
        self.state, self.limiter = state, RateLimiter()
        self.seats: list[Seat] = []
        self._sign_in = SignIn(state, self.seats, self.limiter, self.in_background)
        self.shown: Student | None = None  # whose run the class sees, in place of the lecturer's
        self.watched: Student | None = None  # whose run the lecturer is looking at
        self.lecturer_here, self.ended = True, False
        self.on_status: Callable[[], object] = lambda: None
        self.on_screen_started: Callable[[PersonalScreen], object] = lambda screen: None
        self.shared = SharedScreens(forkserver, state.scene, self.status())
        self._screen_tasks: dict[Student, asyncio.Task[None]] = {}  # the latest of each
        self._tasks: set[asyncio.Task[None]] = set()
        self._next_looker, self._starting = 0, asyncio.Semaphore(STARTING_AT_ONCE)
        self._feeding = Throttle(self._feed_a_looker, PERSONAL_FRAME_SECONDS)
        self._frame_seconds, self._pacing = 0.0, Throttle(self._share_out_frames, PACING_SECONDS)
        state.on_change = Throttle(self._send_status, STATUS_SECONDS).request

    def seat_of(self, student: Student) -> Seat | None:
        return next((seat for seat in self.seats if seat.student is student), None)

    def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    # Joining.

    def join(self, client: Client, typed_name: str, display: Display, proven: Student | None = None) -> Seat:
        """Seat someone who has given the class code. `proven` is the student whose seat key they gave too."""
        if self.ended:
            raise BadInput(ENDED)
        seat = Seat(self, client, Student(0, "no name"), display)
        self._sign_in.place(seat, clean_name(typed_name), proven)
        self.seats.append(seat)
        self.state.on_change()
        return seat

    def sign_in(self, seat: Seat) -> None:
        self._sign_in.begin(seat)

    def vacate(self, seat: Seat) -> None:
        if seat in self.seats:
            self.seats.remove(seat)
        self.state.depart(seat.student)

    def start_screen(self, screen: PersonalScreen) -> None:
        def forget(task: asyncio.Task[None]) -> None:
            if self._screen_tasks.get(student) is task:
                del self._screen_tasks[student]

        student, screen.on_drawn = screen.student, self._pacing.request
        self._screen_tasks[student] = screen.start(self._screen_tasks.get(student), self._starting)
        self._screen_tasks[student].add_done_callback(forget)
        self.on_screen_started(screen)

    # What everyone is shown.

    def show(self, scene: PackedScene) -> None:
        self.shared.show(scene)
        self._feeding.request()

    def _feed_a_looker(self) -> None:
        """Those who look around take turns at the latest scene, so that together they cost a bounded amount."""
        lookers = [seat.personal for seat in self.seats if seat.personal and not seat.on_own]
        for _ in lookers:
            self._next_looker = (self._next_looker + 1) % len(lookers)
            if (looker := lookers[self._next_looker]).is_behind:
                looker.catch_up()
                self._feeding.request()
                return

    def set_poll(self, question: Question | None) -> None:
        """Opening one calls everyone back, since a run of one's own could show the answer."""
        before = self.state.open_poll
        self.state.set_poll(question)
        if (poll := self.state.open_poll) and poll != before:
            self.call_back("A poll is open, so everyone follows.")
        self._send_status()
        for seat in self.seats:
            if before and not poll:
                seat.clear_notice()
            seat.refresh()

    def call_back(self, why: str) -> None:
        for student in self.state.roster.students:
            student.on_own = False
        for seat in self.seats:
            seat.call_back(why)
        self.state.changed()

    def status(self) -> Message:
        """What every screen shows of the class."""
        return {
            "recorded": bool(self.state.plan.record),
            "lecturer_here": self.lecturer_here,
            "shown": self.shown.name if self.shown else None,
            "poll": self.state.poll_status(),
        }

    def _send_status(self) -> None:
        status = self.status()
        if status != self.shared.status:
            self.shared.set_status(status)
            for seat in self.seats:
                if seat.personal:
                    seat.personal.channel.send_latest("status", **status)
        self.on_status()

    def _share_out_frames(self) -> None:
        """The more students' runs are moving, and the larger their screens, the fewer frames each gets."""
        on_own = [seat for seat in self.seats if seat.personal and seat.on_own]
        now, seconds = time.monotonic(), 0.0
        for seat in on_own:
            if seat.personal and now - seat.personal.drawn_at < MOVING_SECONDS + 2 * self._frame_seconds:
                seconds += PERSONAL_FRAME_SECONDS * max(1, seat.display.width * seat.display.height / USUAL_CELLS)
        self._frame_seconds = seconds
        for seat in on_own:
            if seat.personal:
                seat.personal.set_frame_seconds(seconds)

    async def end(self) -> None:
        self.ended = True
        for seat in self.seats.copy():
            seat.leave(ENDED)
        if self._screen_tasks:
            await asyncio.wait(self._screen_tasks.values(), timeout=CLOSING_SECONDS)
        await self.state.flush()
