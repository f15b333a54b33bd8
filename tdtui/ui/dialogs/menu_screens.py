"""The screens of a prompt and of a menu."""

import textwrap
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tdtui.errors import printable
from tdtui.ui.dialogs.menus import Choice, Menu, Prompt, TextDialog
from tdtui.ui.dialogs.screen import CANCEL, WIDTH, DialogScreen, ScrollingRows
from tdtui.ui.state import AppState

LONGEST_TEXT = 4000
WIDEST_NAME = 34
COMPLAINT_ROWS, MOST_ROWS = 4, 24


class TextField(Input):
    """Textual's Input keeps only the first line of a paste. Here a long one is kept whole, behind a short label."""

    def __init__(self) -> None:
        super().__init__(max_length=LONGEST_TEXT, select_on_focus=False, compact=True)
        self.cursor_blink = False  # a paused screen sends nothing
        self._keeps_lines = False
        self._pastes: dict[str, str] = {}

    def fill(self, dialog: TextDialog, hint: str) -> None:
        self._keeps_lines, self._pastes = dialog.keeps_lines, {}
        self.value, self.placeholder = "", hint
        self._insert(dialog.text)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self._insert("\n".join(event.text.splitlines()).strip("\n"))

    def _insert(self, text: str) -> None:
        if not self._keeps_lines:
            text = printable(text.replace("\n", "; "))
        if len(self.value + text) > LONGEST_TEXT - 40 or printable(text) != text:
            label = f"[paste {len(self._pastes) + 1}: {len(text):,} characters]"
            self._pastes[label], text = text, label
        self.insert_text_at_cursor(text)

    @property
    def text(self) -> str:
        text = self.value.strip()
        for label, pasted in self._pastes.items():
            text = text.replace(label, pasted)
        return text


class TextScreen(DialogScreen):
    AUTO_FOCUS = "Input"
    dialog: TextDialog

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.field, self.complaint = TextField(), Static(id="complaint")

    def contents(self) -> ComposeResult:
        yield HorizontalGroup(Static("> ", id="caret"), self.field)
        yield self.complaint

    async def fill(self) -> None:
        self.box.border_title = self.plain(self.dialog.title)
        self.field.fill(self.dialog, self.text(self.dialog.hint))
        self.complaint.display = bool(self.dialog.complaint)
        if self.dialog.complaint:
            self.complaint.update(self.plain(self.dialog.complaint.replace("\n", " ")))

    def room(self, width: int, height: int) -> int:
        """The rows that are left for a list."""
        complaint = len(textwrap.wrap(self.dialog.complaint, max(1, min(width, WIDTH) - 4))[:COMPLAINT_ROWS])
        return max(1, height - 5 - complaint)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.field.text != self.dialog.text:
            self.complaint.display = False


class PromptScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "accept", key_display="Enter", priority=True),
        Binding("down", "scroll(1)", show=False),
        Binding("up", "scroll(-1)", show=False),
        CANCEL,
    ]
    dialog: Prompt

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.notes = ScrollingRows(Static(), id="notes")

    def fit(self, width: int, height: int) -> None:
        super().fit(width, height)
        self.notes.styles.height = min(len(self.dialog.notes), self.room(width, height))
        self.box.border_subtitle = self.plain("↓ more" if len(self.dialog.notes) > self.room(width, height) else "")

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield self.notes

    async def fill(self) -> None:
        await super().fill()
        lines = [
            self.plain(f"{name:<16}" if name else "", "ansi_bright_blue")
            + self.plain(f"{value:<14}" if name else "")
            + self.plain(remark, "ansi_white")
            for name, value, remark in self.dialog.notes
        ]
        self.notes.query_one(Static).update(Content("\n").join(lines))
        self.notes.scroll_home(animate=False, immediate=True)

    def action_accept(self) -> None:
        self.dialog.submit(self.state, self.field.text)

    def action_scroll(self, lines: int) -> None:
        self.notes.scroll_relative(y=lines, animate=False, immediate=True)


class ChoiceList(OptionList, can_focus=False):
    """The text field keeps the focus."""

    def on_resize(self) -> None:
        """A new menu's highlight was scrolled to with the height of the menu before."""
        self.scroll_home(animate=False, immediate=True)
        self.scroll_to_highlight()


class MenuScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move('cursor_up')", "move", key_display="↑↓", priority=True),
        Binding("down", "move('cursor_down')", "move", key_display="↑↓", priority=True),
        Binding("pageup", "move('page_up')", show=False),
        Binding("pagedown", "move('page_down')", show=False),
        Binding("enter", "choose", "choose", key_display="Enter", priority=True),
        Binding("tab", "compare", "compare with it", key_display="Tab"),
        CANCEL,
    ]
    dialog: Menu

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.options = ChoiceList(compact=True)
        self.listed: list[Choice] = []
        self._listed_for = ""

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield self.options

    def fit(self, width: int, height: int) -> None:
        super().fit(width, height)
        self.options.styles.height = min(max(1, len(self.dialog.choices)), MOST_ROWS, self.room(width, height))

    async def fill(self) -> None:
        await super().fill()
        self._list()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.field.text != self._listed_for:
            self._list()

    def _list(self) -> None:
        self._listed_for, self.listed = self.field.text, self.dialog.matching(self.field.text)
        names = [self.text(choice.name.partition("\n")[0][:80]) for choice in self.listed]
        column = min(WIDEST_NAME, max(map(cell_len, names), default=0))
        rows = [
            self.plain(f" {set_cell_size(name, column)}  ", "ansi_bright_black" if choice.unavailable else "")
            + self.plain(choice.about, "ansi_bright_black" if choice.unavailable else "ansi_white")
            for name, choice in zip(names, self.listed, strict=True)
        ]
        self.options.set_options(rows or [self.plain(" Nothing matches.", "ansi_bright_black")])
        if rows:
            self.options.highlighted = self.dialog.first_highlight(self.listed, self.field.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "compare" or self.dialog.tab_compares

    async def action_move(self, action: str) -> None:
        if self.listed:
            await self.options.run_action(action)

    def action_choose(self, with_tab: bool = False) -> None:
        if self.listed:
            self.dialog.choose(self.state, self.field.text, self.listed[self.options.highlighted or 0], with_tab)

    def action_compare(self) -> None:
        self.action_choose(with_tab=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose()
