"""One connected student, by SSH or by browser: where their keys go, and which screen they see."""

import asyncio
import re
from collections.abc import Callable
from typing import Protocol

from tdtui.classroom import limits
from tdtui.classroom.displays import Display
from tdtui.classroom.frames import Frame
from tdtui.classroom.keys import BACK_KEY, FOLLOWING, NAME_KEY, OWN_KEY, POLL_FIRST
from tdtui.classroom.server import voting
from tdtui.classroom.server.banner import ENTER, Banner, Prompt, with_banner
from tdtui.classroom.server.personal import PersonalScreen
from tdtui.classroom.server.roster import Student
from tdtui.classroom.server.shared import SharedScreens
from tdtui.classroom.server.sizes import SIZES, is_too_small
from tdtui.classroom.server.state import ClassState
from tdtui.errors import BadInput

NOTICE_SECONDS = 8.0
CTRL_C = "\x03"

# What a follower looks around with: these letters, Tab, a special key such as an arrow, or the left mouse button.
LOOKING = re.compile(r"[vzV12?:\t]|\x1b(\[[\d;]*[A-Z~]|O[A-Z]|\[<0;\d+;\d+M)")

CRASHED = "Your screen stopped, perhaps for lack of memory."
OUT_OF_DATE = "This picture is out of date: the screen that drew it has stopped, and is being started again."


class Client(Protocol):
    """The connection behind a seat."""

    by: str  # "ssh" or "web"

    def refresh(self) -> None:
        """There is something new to show. Take it from the seat whenever the connection has room."""

    def close(self, farewell: str, status: int) -> None: ...


class Seating(Protocol):
    """What a seat needs of the whole class."""

    state: ClassState
    shared: SharedScreens

    def sign_in(self, seat: Seat) -> None: ...

    def vacate(self, seat: Seat) -> None: ...

    def start_screen(self, screen: PersonalScreen) -> None: ...


class Seat:
    def __init__(self, seating: Seating, client: Client, student: Student, display: Display) -> None:
        self.client, self.student, self.display = client, student, display
        self.personal: PersonalScreen | None = None
        self.prompt: Prompt | None = None  # for a name or a seat key
        self.guest_reason = ""  # why this student is only a guest
        self.admitted = False  # in a full class, someone who claims a seat sees nothing until they prove it
        self.gone = False
        self._seating, self._state, self._shared = seating, seating.state, seating.shared
        self.notice: Banner | None = None
        self._notice_timer: asyncio.TimerHandle | None = None
        self._answer = Prompt("", self.vote, limits.LONGEST_ANSWER)
        self._last_frame = Frame.blank(*display[:2])

    def admit(self) -> None:
        """Show the lecturer's screen, or the student's own run if that is where they were."""
        self.admitted = True
        self.release_screen()
        if self._state.plan.led:
            self._shared.add(self._on_shared_frame, self.display)
        if self._state.open_poll:
            self.student.on_own = False
        if self.student.on_own or not self._state.plan.led:
            self._start_personal()
        self.refresh()

    @property
    def on_own(self) -> bool:
        return bool(self.personal and self.personal.on_own)

    # What is shown.

    def refresh(self) -> None:
        if not self.gone:
            self.client.refresh()

    def _on_shared_frame(self) -> None:
        if not (self.personal and self.personal.frame):
            self.refresh()

    def frame(self) -> Frame:
        """The screen, without the banner. The last one stays up while a process starts."""
        display = self.display
        frame = self.personal.frame if self.personal else None
        if not frame and self.admitted:
            frame = self._shared.frame_for(display)
        frame = frame or self._last_frame
        if is_too_small(display) or frame.width > display.width or len(frame.rows) > display.height:
            frame = Frame.blank(*display[:2])
        self._last_frame = frame
        return frame

    def banner(self) -> Banner | None:
        if is_too_small(self.display):
            return Banner("The terminal is too small: it needs {}×{}. Nothing is lost.".format(*SIZES[0]), "pink")
        if self.prompt:
            return self.prompt.banner
        if self.notice:
            return self.notice
        if self.personal and self.personal.queued:
            return Banner("Your screen is starting. Many others are too, so it may take a few seconds.")
        if not self.personal and self._shared.has_stopped(self.display):
            return Banner(OUT_OF_DATE, "pink")
        if typing := self._typed_answer():
            return typing.banner
        poll = None if self.on_own else self._state.poll
        if poll and (banner := voting.poll_banner(self.student, poll)):
            return banner
        return Banner(self.guest_reason, "orange") if self.student.is_guest else None

    def frame_with_banner(self) -> Frame:
        frame, banner = self.frame(), self.banner()
        return with_banner(frame, banner, self.display) if banner else frame

    def tell(self, text: str, alarm: bool = False, seconds: float = NOTICE_SECONDS) -> None:
        self.clear_notice()
        self.notice = Banner(text, "pink" if alarm else "teal")
        self._notice_timer = asyncio.get_running_loop().call_later(seconds, self.clear_notice)
        self.refresh()

    def clear_notice(self) -> None:
        if self._notice_timer:
            self._notice_timer.cancel()
            self.notice = self._notice_timer = None
            self.refresh()

    def resize(self, width: int, height: int) -> None:
        self.display = self.display.resized(width, height)
        if self.admitted and self._state.plan.led:
            self._shared.add(self._on_shared_frame, self.display)
        if self.personal:
            self.personal.resize(self.display)
        self.refresh()

    # Input.

    def press(self, key: str) -> None:
        """`key` is one character, or one whole escape sequence."""
        if self.gone:
            return
        self.clear_notice()
        poll, prompt = self._state.open_poll, self.prompt or self._typed_answer()
        if key == CTRL_C:
            self.leave("")
        elif prompt and prompt.press(key):
            self.refresh()
        elif self.prompt or not self.admitted:
            pass
        elif key == NAME_KEY:
            self._seating.sign_in(self)
        elif poll and (option := voting.option_for(poll, key, self.frame())):
            self.vote(option)
        elif self.personal:
            self.personal.press(key)
        elif key == "q":
            self.leave("")
        elif poll:  # even looking around could show the answer
            if key.isalpha():
                self.tell(POLL_FIRST)
        elif key in (OWN_KEY, BACK_KEY) or LOOKING.fullmatch(key):
            self._start_personal().press(key)
        elif key.isprintable() or key in ENTER:
            self.tell(FOLLOWING)

    def _typed_answer(self) -> Prompt | None:
        poll = self._state.open_poll
        if not poll or poll.options or not self.student.may_answer(poll):
            return None
        self._answer.label = voting.typing_label(self.student, poll)
        self._answer.allowed = voting.NUMBER_CHARACTERS if poll.numeric else None
        return self._answer

    def vote(self, answer: str) -> None:
        self.attempt(lambda: voting.vote(self._state, self.student, answer))

    def attempt(self, action: Callable[[], object]) -> None:
        self.clear_notice()
        try:
            action()
        except BadInput as error:
            self.tell(str(error), alarm=True)
        self.refresh()

    # The student's own process.

    def _start_personal(self) -> PersonalScreen:
        self.personal = PersonalScreen(self._state, self._shared, self.student, self, self.display)
        self._seating.start_screen(self.personal)
        return self.personal

    def release_screen(self, reason: str = "") -> None:
        """Go back to the shared screen. The process hands over its run first, and then ends."""
        if self.personal:
            self.personal.stop()
            self.personal = None
            self._state.on_change()
        if reason and not self._state.plan.led:
            self.leave(reason, 1)
        elif reason:
            self.tell(reason, alarm=True)
        self.refresh()

    def call_back(self, why: str) -> None:
        was_on_own, self.student.on_own = self.on_own, False
        self._answer.text = ""
        self.clear_notice()
        self.release_screen()
        if was_on_own:
            self.tell(f"{why} Your own run is kept: {BACK_KEY} goes back to it.")

    def screen_crashed(self) -> None:
        self.student.on_own = False
        advice = f"{BACK_KEY} goes back to your run." if self._state.plan.led else "Join again to go on."
        self.release_screen(f"{CRASHED} {advice}")

    def leave(self, farewell: str, status: int = 0) -> None:
        """Also called when the connection has dropped."""
        if not self.gone:
            self.gone = True
            self.clear_notice()
            self.release_screen()
            self._shared.remove(self._on_shared_frame)
            self._seating.vacate(self)
            self.client.close(farewell, status)
