"""The Textual app. One worker takes turns at handling input, stepping the run and drawing."""

import asyncio
import gc
import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, ClassVar

from textual import constants, events
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.errors import NoWidget
from textual.filter import LineFilter
from textual.screen import Screen

from tdtui.ui.actions import ACTIONS, actions_of
from tdtui.ui.autosave import AUTOSAVE_SECONDS, Autosaver
from tdtui.ui.bursts import answer_unseen_dialog, take_as_paste
from tdtui.ui.commands import quitting
from tdtui.ui.dialogs.help import Help
from tdtui.ui.dialogs.menus import Choice, Menu
from tdtui.ui.main_screen import MainScreen
from tdtui.ui.message_queues import drained, refreshed
from tdtui.ui.pace import FRAME_SECONDS
from tdtui.ui.state import AppState, Dialog
from tdtui.ui.terminal.colours import PaletteFilter
from tdtui.ui.terminal.internals import DiffingApp, Input
from tdtui.ui.widgets import KeyFooter, ModeWidget
lazy from tdtui.ui.dialogs.menu_screens import TextField
lazy from tdtui.ui.dialogs.screen import DialogScreen
lazy from tdtui.ui.terminal.driver import TerminalDriver

YIELD_SECONDS = 0.001  # the least that the worker rests; with none, Textual's own tasks wait behind it
SEEK_TYPEAHEAD = 0.5  # keys this soon after a jump began were meant for where it ends, and wait that long for it
STOP_KEYS = ("escape", "space", "q")  # but these stop it
BURST_SECONDS = 0.1  # keys this soon after another were typed before its effect could be seen
TASK_WAIT = 1.0  # how long those wait for a load or a solve that it began
QUIET_SECONDS, MOST_UNCOLLECTED = 0.25, 100_000  # objects


class Debugger(DiffingApp, inherit_bindings=False):
    TITLE = "tdtui"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # Textual's own closes in the background, and loses the next key of a burst
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+z", "suspend_process", show=False, priority=True)]

    def __init__(
        self, state: AppState, autosaver: Autosaver | None = None, driver_class: type[Driver] | None = None
    ) -> None:
        """Without an autosaver, nothing is saved unasked."""
        if not (driver_class or constants.DRIVER or sys.platform == "win32"):  # `textual serve` names its own
            driver_class = TerminalDriver
            for name in ("COLUMNS", "LINES"):  # Textual would believe these over the terminal, through every resize
                os.environ.pop(name, None)
        super().__init__(driver_class)
        self.state, self.autosaver = state, autosaver
        self.inputs: deque[Input] = deque()
        self._dialog: Dialog | None = None  # the one whose screen is up
        self._awaited: set[Future[Any]] = set()
        self._wake, self._next_frame_at = asyncio.Event(), 0.0
        self._busy_at = 0.0  # with input, or with preparing a dialog
        self._palette_filter = PaletteFilter(state.display)

    def get_default_screen(self) -> Screen[None]:
        self.main_screen = MainScreen(self.state)
        return self.main_screen

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [self._palette_filter]

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # the app has closed
                loop.call_soon_threadsafe(self._wake.set)

        self.state.signals.wake = wake
        self.state.signals.press = lambda key: self.inputs.appendleft(events.Key(key, None))
        self.state.signals.input_is_coming = lambda: self.input_is_coming
        self.state.signals.actions = lambda: actions_of([*self.main_screen.query(ModeWidget), self.main_screen, self])

    def on_unmount(self) -> None:
        gc.enable()

    def on_ready(self) -> None:
        self.state.redraw()
        self.start_working()

    def start_working(self) -> None:
        self.run_worker(self._work(), name="learning")
        if self.autosaver:
            self.set_interval(AUTOSAVE_SECONDS, self.autosaver.keep)

    def link_cleared(self) -> None:
        super().link_cleared()
        self._wake.set()

    def before_signal_exit(self) -> None:
        if self.autosaver:
            self.autosaver.leave()

    # Actions.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "perform":
            return bool(ACTIONS[str(parameters[0])].when(self.state))
        return action != "suspend_process" or self.state.rights.files

    def action_perform(self, name: str) -> None:
        self.state.attempt(lambda: ACTIONS[name].perform(self.state))

    # Input.

    async def on_event(self, event: events.Event) -> None:
        """Input waits its turn. Textual would pass on a burst before the dialog that its first key opens is there."""
        if not isinstance(event, Input) or event.is_forwarded:
            await super().on_event(event)
        elif not isinstance(event, events.MouseMove):
            self.queue_inputs([event])

    def queue_inputs(self, inputs: Sequence[Input]) -> None:
        self.input_is_coming = False
        for event in inputs:
            if isinstance(event, events.Key) and event.key == "ctrl+c":
                self.inputs.clear()
                quitting.interrupt(self.state)
            else:
                event.time = self._busy_at = time.monotonic()  # on Windows, Textual uses another clock
                self.inputs.append(event.set_sender(self))
        self._wake.set()

    def on_resize(self, event: events.Resize) -> None:
        size = event.size.width, event.size.height
        self.state.redraw(urgent=size != self.state.display.size)
        self.state.display.size = size
        self._wake.set()

    def _typed_ahead(self, event: Input) -> bool:
        seek, task, now = self.state.playback.seek, self.state.task, time.monotonic()
        if seek and now < seek.since + SEEK_TYPEAHEAD:
            return not (isinstance(event, events.Key) and self._may_overtake(event, seek.since))
        return task is not None and event.time < task.since + BURST_SECONDS and now < task.since + TASK_WAIT

    def _may_overtake(self, key: events.Key, since: float) -> bool:
        """A key that stops a long move; or one that only looks, unless it came in the burst that began the move."""
        if key.key in STOP_KEYS:
            return key.time > since
        active = self.active_bindings.get(key.key)
        action = active and ACTIONS.get(active.binding.id)
        return bool(action and action.only_looks) and key.time > since + BURST_SECONDS

    def _next_input(self) -> Input:
        field = self.focused if self._dialog else None
        # Naming TextField imports the menus, which the help does not need.
        is_typing = field is not None and isinstance(field, TextField) and field.selection.is_empty
        return take_as_paste(self.inputs) if is_typing else self.inputs.popleft()

    async def handle_input(self, event: Input) -> None:
        """Pass on one event, and return when it has had its whole effect."""
        target = self.focused or self.screen
        if isinstance(event, events.MouseEvent):
            await refreshed(self.screen_stack)  # so that widgets are where they will be seen
            with suppress(NoWidget):
                target, _ = self.get_widget_at(event.x, event.y)
        nodes = target.ancestors_with_self
        await super().on_event(event)
        await drained(nodes)
        if self.screen.is_modal:
            await drained(nodes)  # for the messages that its binding posted, such as Input.Submitted

    # Taking turns.

    async def _work(self) -> None:
        # Only on a terminal of its own, so not on each of a class's hundreds of screens.
        unprepared: list[Callable[[], Dialog]] = [Help, lambda: Menu("", [Choice("", "", bool)])] if self.link else []
        while not self.state.signals.finished:
            if unprepared and self._is_quiet() and not self.state.dialog:
                await self._prepare(unprepared.pop(0)())
            self._wake.clear()
            gc.disable()
            has_input = bool(self.inputs)
            with self.state.solver.held() if has_input else nullcontext():
                delay = await self.take_turn()
            is_unanswered = not has_input and (self.inputs or self.input_is_coming)  # it came during this turn
            if not is_unanswered:
                self.input_answered.set()
            if self._may_collect():
                gc.enable()
            else:
                delay = min(QUIET_SECONDS, math.inf if delay is None else delay)
            await asyncio.sleep(0)  # `wait_for` gives no other task a turn if the event is already set
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), None if delay is None else max(delay, YIELD_SECONDS))
        self.exit()

    def _is_quiet(self) -> bool:
        return time.monotonic() > self._busy_at + QUIET_SECONDS and not (self.inputs or self.input_is_coming)

    def _may_collect(self) -> bool:
        """Collecting garbage can take longer than a key may, so it waits for a gap in the typing."""
        return self._is_quiet() or gc.get_count()[0] > MOST_UNCOLLECTED

    async def take_turn(self) -> float | None:
        """Returns the seconds until the next turn is due; None if only input or a thread can bring one."""
        state, began, answering = self.state, time.monotonic(), False
        await self._mount_state()
        while self.inputs and not self._typed_ahead(self.inputs[0]) and not state.signals.finished:
            state.prepare_frame()  # the key may hold the run still, as a dialog's does
            await self.handle_input(self._next_input())
            if state.dialog is not self._dialog:
                answer_unseen_dialog(state, self.inputs)
            await self._mount_state()
            self.hurry()
            answering = True
            if time.monotonic() > began + FRAME_SECONDS:
                break  # a held key must still show its effect
        delays = [0.0 if state.signals.finished else state.work(answering), 0.01 if self.inputs else None]
        if state.signals.dirty:
            delays.append(await self._draw())
        self._start_workers()
        return min((delay for delay in delays if delay is not None), default=None)

    async def _mount_state(self) -> None:
        """Give the open modes their widgets, and the open dialog its screen."""
        await self.main_screen.mount_modes()
        if self._dialog is not self.state.dialog:
            self.holding = True
            if self._dialog:
                await self.pop_screen()
            self._dialog = self.state.dialog
            if self._dialog:
                await self._push_dialog(self._dialog)

    async def _push_dialog(self, dialog: Dialog) -> None:
        name = dialog.screen_class.__name__
        if not self.is_screen_installed(name):
            self.install_screen(dialog.screen_class(self.state), name)
        screen = self.get_screen(name, DialogScreen)
        screen.dialog = dialog
        await self.push_screen(screen)
        await drained([screen])  # it fills itself on being resumed

    async def _prepare(self, dialog: Dialog) -> None:
        """Open and close one unseen, since each kind is much slower to open the first time. A key cuts it short."""
        self.holding = True
        await self._push_dialog(dialog)
        if self._is_quiet():
            await refreshed(self.screen_stack)
        if self._is_quiet():
            self.compose_unseen()
        await self.pop_screen()
        self.state.redraw()
        self._busy_at = time.monotonic()
        await asyncio.sleep(YIELD_SECONDS)  # for a key that came meanwhile

    async def _draw(self) -> float:
        """Draw a frame if it is time for one. Returns the seconds until it is worth trying again."""
        signals = self.state.signals
        urgent, began = signals.urgent, time.monotonic()
        if (delay := max(self.frame_delay(urgent), 0 if urgent else self._next_frame_at - began)) > 0:
            return delay

        def gives_way() -> bool:
            return self.input_is_coming and not urgent

        if gives_way():
            return 0.0
        self.state.prepare_frame()
        signals.dirty = signals.urgent = False
        is_answer, self.holding = urgent or self.holding, True
        await self._mount_state()
        with self.state.solver.held():
            await self.main_screen.redraw(gives_way)
        if gives_way():  # the key's own frame will finish this one
            signals.dirty = True
            return 0.0
        if self.screen.is_modal:
            for footer in self.screen.query(KeyFooter):
                footer.redraw()
        # Where frames are slow to draw there are fewer, so that most of the time is left for learning.
        self._next_frame_at = began + max(FRAME_SECONDS, 3 * (time.monotonic() - began))
        await refreshed(self.screen_stack)  # so that the frame goes out whole, and before any more stepping
        self.release(is_answer)
        return 0.0

    def _start_workers(self) -> None:
        """A worker waits on each thread that loads, saves or solves."""
        if self.autosaver:
            self.autosaver.keep_if_replaced()
        futures = {self.state.solver.future, self.state.task and self.state.task.future}
        for future in futures - self._awaited:
            if future:
                self.run_worker(self._wake_after(future), name="background")
        self._awaited = {future for future in futures if future}

    async def _wake_after(self, future: Future[Any]) -> None:
        with suppress(Exception):  # the state reports it
            await asyncio.wrap_future(future)
        self._wake.set()
