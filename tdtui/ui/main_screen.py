"""The screen that is always there: a widget for each pane and for each open mode, and the footer."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region
from textual.strip import Strip

from tdtui.drawing.palette import PLAIN
from tdtui.ui.actions import bindings
from tdtui.ui.commands import looking
from tdtui.ui.frame import panes_of
from tdtui.ui.keys import KEYS
from tdtui.ui.state import AppState, Dialog, Mode
from tdtui.ui.state_parts import Seek
from tdtui.ui.terminal.internals import CanvasRow, HeldScreen
from tdtui.ui.widgets import KeyFooter, ModeWidget, PaneWidget

WHEEL_LINES = 3
EDGE_PANES = ("top-line", "notice")


class MainScreen(HeldScreen, inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = bindings(*KEYS)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.footer = KeyFooter(state)
        self._pane_widgets: dict[str, PaneWidget] = {}
        self._modes: list[Mode] = []
        self._begun: Seek | Dialog | None = None  # as of the last frame

    def compose(self) -> ComposeResult:
        yield self.footer

    def render_lines(self, crop: Region) -> list[Strip]:
        """Its own lines are blank, with no styles for Textual to go over."""
        return [CanvasRow([" "] * crop.width, [PLAIN] * crop.width)] * crop.height

    async def on_mount(self) -> None:
        self.state.display.size = self.app.size.width, self.app.size.height
        await self.mount_modes()
        await self.redraw()

    async def mount_modes(self) -> None:
        if self._modes != self.state.modes:
            self._modes = list(self.state.modes)
            await self.remove_children(ModeWidget)
            widgets: list[ModeWidget] = []
            for mode in reversed(self._modes):
                widgets.append((mode.widget or ModeWidget)(mode, *widgets[-1:]))
            await self.mount_all(widgets[-1:])
            self.set_focus(widgets[0] if widgets else None, scroll_visible=False)

    async def redraw(self, gives_way: Callable[[], bool] = lambda: False) -> None:
        """Panels are left for the next frame if a key has just opened a dialog over them.

        So are those that have not moved, if a key has just begun a long move, and as soon as this frame `gives_way`.
        """
        begun = self.state.playback.seek if self.state.moving else self.state.dialog
        just_begun, self._begun = begun is not None and begun is not self._begun, begun
        is_behind = just_begun and begun is self.state.dialog
        panes = {pane.name: pane for pane in panes_of(self.state)}
        new = {name: PaneWidget(self.state, name) for name in panes if name not in self._pane_widgets}
        self._pane_widgets |= new
        for name, widget in self._pane_widgets.items():
            pane = panes.get(name)
            can_wait = name not in (*EDGE_PANES, *new) and (is_behind or (pane and pane.rect == widget.rect))
            if can_wait and (just_begun or gives_way()):
                self.state.redraw()
            else:
                widget.show(pane)
        if not self.state.dialog:  # which has its own
            self.footer.redraw()
        if new:
            await self.mount_all(new.values())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.state.attempt(lambda: looking.scroll(WHEEL_LINES, self.state))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.state.attempt(lambda: looking.scroll(-WHEEL_LINES, self.state))
