"""What every dialog's screen has. Each kind is installed once and then reused, since mounting it is slow."""

from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.style import Style

from tdtui.drawing.ascii import ascii_text
from tdtui.errors import printable
from tdtui.ui.state import AppState, Dialog
from tdtui.ui.terminal.internals import HeldScreen
from tdtui.ui.widgets import KeyFooter

WIDTH = 80
CANCEL = Binding("escape", "close", "cancel", key_display="Esc")


class ScrollingRows(VerticalScroll, can_focus=False):
    """Its screen's bindings scroll it. It has no scrollbar, which would be slow to mount."""

    @property
    def allow_vertical_scroll(self) -> bool:
        return True


class DialogScreen(ModalScreen[None], HeldScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = []
    dialog: Dialog  # set before each push

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.box = VerticalGroup(id="dialog")

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
        yield KeyFooter(self.state)

    def contents(self) -> ComposeResult:
        yield from ()

    @on(events.ScreenResume)
    async def _open(self) -> None:
        await self.fill()
        self.fit(*self.state.display.size)

    async def fill(self) -> None:
        """Show `dialog`, leaving nothing of the one before."""

    def fit(self, width: int, height: int) -> None:
        """A strip of panel beside it would be too thin to read, so on a narrow terminal it takes the whole width."""
        self.box.styles.width = width if width < WIDTH + 8 else WIDTH
        self.box.styles.max_height = max(0, height - 2)

    def on_resize(self, event: events.Resize) -> None:
        self.fit(*event.size)

    def text(self, text: str) -> str:
        """As this terminal can show it."""
        return ascii_text(printable(text)) if self.state.display.palette.ascii_only else printable(text)

    def plain(self, text: str, style: str | Style = "") -> Content:
        """Never read as markup."""
        return Content.styled(self.text(text), style) if style else Content(self.text(text))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Its own lines are the main screen showing through."""
        return self.lines_beneath(crop)

    def action_close(self) -> None:
        self.state.ask(None)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.get_widget_at(event.screen_x, event.screen_y)[0] is self:
            self.action_close()
