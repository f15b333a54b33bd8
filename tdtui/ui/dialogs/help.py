"""Help: every key, what the panels mean, and the manual's pages."""

import math
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.content import Content
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from tdtui.ui.actions import Action, bindings
from tdtui.ui.background import in_thread
from tdtui.ui.commands.quitting import ask_to_quit
from tdtui.ui.dialogs.screen import DialogScreen, ScrollingRows
from tdtui.ui.panels import PANELS
from tdtui.ui.state import AppState
lazy from tdtui.ui.dialogs.manual import ManualPage

MANUAL = Path(__file__).parents[2] / "manual"
FIRST_PAGES = ("keys", "panels", "screen", "pictures", "methods", "worlds", "train", "figures", "lessons", "teaching")
PAGES = (*FIRST_PAGES, *sorted(path.stem for path in MANUAL.glob("*.md") if path.stem not in FIRST_PAGES))
KEY_COLUMN, ENTRY_WIDTH = 7, 38
PRELOAD_AFTER = 0.1  # seconds: the other pages need Markdown, whose import would hold up the key that turns to one

# As text, these would need Textual's markup parser, whose import holds up the first key.
KEY_STYLE = Style(foreground=Color.parse("ansi_bright_blue"), bold=True)
OPEN_TAB_STYLE = KEY_STYLE + Style(reverse=True)
TAB_STYLE = Style(foreground=Color.parse("ansi_white"))


@dataclass(eq=False)
class Help:
    page: str = "keys"

    @property
    def screen_class(self) -> type[HelpScreen]:
        return HelpScreen


def key_entries(actions: list[Action]) -> list[tuple[str, str]]:
    """Each key or group, and what it does. "ε down" and "ε up" become "ε down, up"."""
    entries = []
    for name, group in groupby((action for action in actions if action.about), lambda action: action.key_name):
        first, *others = [action.about for action in group]
        shared = first[: first.rfind(" ") + 1]
        entries.append((name, ", ".join([first, *(about.removeprefix(shared) for about in others)])))
    return entries


class HelpScreen(DialogScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,shift+tab", "turn(-1)", "other pages", key_display="←→"),
        Binding("right,tab", "turn(1)", "other pages", key_display="←→"),
        Binding("up", "scroll(-1, 0)", "scroll", key_display="↑↓"),
        Binding("down", "scroll(1, 0)", "scroll", key_display="↑↓"),
        Binding("pageup", "scroll(0, -1)", show=False),
        Binding("pagedown,space", "scroll(0, 1)", show=False),
        Binding("home", "scroll(0, -1000)", show=False),
        Binding("end", "end", show=False),
        Binding("escape,?,f1", "close", "close", key_display="Esc"),
        *bindings(Action("q", ask_to_quit, label="quit", rank=4, only_looks=True)),
    ]
    dialog: Help

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.page, self.keys = "keys", Static(id="keys")
        self.rows = ScrollingRows(self.keys, id="page")
        self.entries: list[tuple[str, str]] = []
        self._fitted_for: object = None

    def contents(self) -> ComposeResult:
        yield self.rows

    async def fill(self) -> None:
        self.entries = key_entries([action for action in self.state.signals.actions() if not action.lock(self.state)])
        await self.action_open(self.dialog.page)
        self.set_timer(PRELOAD_AFTER, partial(self._preload, self.dialog))

    async def on_screen_suspend(self) -> None:
        await self._remove_page()

    def on_mount(self) -> None:
        for name in ("scroll_y", "virtual_size"):
            self.watch(self.rows, name, self._say_if_more)

    def _preload(self, dialog: Help) -> None:
        """Only for a reader who has stayed, since the import slows every key while it lasts."""
        if self.state.dialog is dialog:
            in_thread(partial(import_module, "tdtui.ui.dialogs.manual"))

    def _say_if_more(self) -> None:
        more = self.rows.scroll_y + self.state.display.size[1] - 4 < self.rows.virtual_size.height
        self.box.border_subtitle = self.plain("↓ more" if more else "")

    def fit(self, width: int, height: int) -> None:
        """Textual would draw the same text again, so it is given only what has changed."""
        fitted_for = width, height, self.page, self.entries, self.state.display.palette
        if fitted_for != self._fitted_for:
            self._fitted_for = fitted_for
            self.box.styles.width, self.box.styles.height = width, max(0, height - 2)
            self.box.border_title = self._tabs()
            self.keys.display = self.page == "keys"
            if self.keys.display:
                self.keys.update(self._keys())

    async def action_open(self, page: str, anchor: str = "") -> None:
        self.page = page
        self.rows.anchor(False)
        await self._remove_page()
        self.fit(*self.state.display.size)
        self.rows.scroll_home(animate=False, immediate=True)
        if page != "keys":
            await self.rows.mount(self._page(anchor))

    async def _remove_page(self) -> None:
        if pages := [child for child in self.rows.children if child is not self.keys]:
            await self.rows.remove_children(pages)

    async def action_turn(self, by: int) -> None:
        await self.action_open(PAGES[(PAGES.index(self.page) + by) % len(PAGES)])

    def action_end(self) -> None:
        self.rows.anchor()  # it stays at the end while the rest of the page is mounted

    def action_scroll(self, lines: int, pages: int) -> None:
        self.rows.scroll_relative(y=lines + pages * (self.rows.size.height - 1), animate=False, immediate=True)

    def _tabs(self) -> Content:
        """As many of the pages' names as fit, with the open one among them."""
        first, last, room = 0, PAGES.index(self.page), self.state.display.size[0] - 16
        while first < last and len("  ".join(PAGES[first : last + 1])) > room:
            first += 1
        tabs = [
            Content(f" {page} ")
            .stylize(Style.from_meta({"@click": f"screen.open('{page}')"}))
            .stylize(OPEN_TAB_STYLE if page == self.page else TAB_STYLE)
            for page in PAGES[first:]
        ]
        return Content.assemble(("Help", Style(bold=True)), " ", *tabs)

    def _page(self, anchor: str) -> Widget:
        if self.page == "panels":
            source = "\n\n".join(f"**{panel.title}.** {panel.about}" for panel in PANELS.values())
        else:
            source = (MANUAL / f"{self.page}.md").read_text(encoding="utf-8")
        return ManualPage("\n".join(map(self.text, source.split("\n"))), anchor, self._follow)

    def _follow(self, href: str) -> None:
        """Only to the manual's own pages: a link never opens anything on this machine."""
        path, _, anchor = href.partition("#")
        if (page := path.removesuffix(".md") or self.page) in PAGES:
            self.call_later(self.action_open, page, anchor)

    def _keys(self) -> Content:
        width, height = self.state.display.size
        columns, room = 2 if width >= 2 * ENTRY_WIDTH + 4 else 1, max(1, height - 4)
        cells = [
            self.plain(name.ljust(KEY_COLUMN), KEY_STYLE)
            + self.plain(self.text(about).ljust(ENTRY_WIDTH - KEY_COLUMN if columns > 1 else 0))
            for name, about in self.entries
        ]
        lines = []
        for first in range(0, len(cells), columns * room):  # each screenful is read down its columns
            screenful = cells[first : first + columns * room]
            rows = math.ceil(len(screenful) / columns)
            lines += [Content("").join(screenful[row::rows]) for row in range(rows)]
        return Content("\n").join(lines)
