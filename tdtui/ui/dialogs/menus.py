"""A prompt for a line of text, and a menu that typing narrows."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tdtui.errors import BadInput, Failure, printable
from tdtui.ui.actions import Action
from tdtui.ui.dialogs.screen import CANCEL, WIDTH, DialogScreen, ScrollingRows
from tdtui.ui.state import AppState
from tdtui.ui.terminal.tokenizer import LONGEST_PASTE

LONGEST_TEXT = 4000
WIDEST_NAME = 34
COMPLAINT_ROWS, MOST_ROWS = 4, 24


class Choice(NamedTuple):
    name: str
    about: str
    choose: Callable[[], object]
    unavailable: str | None = None
    on_tab: Callable[[], object] | None = None


@dataclass(eq=False)
class TextDialog:
    title: str
    _: KW_ONLY
    hint: str = "type to narrow the list"
    text: str = ""
    complaint: str = ""  # why the last answer was refused
    keeps_lines: bool = False  # of a paste; otherwise they are joined with semicolons


@dataclass(eq=False)
class Prompt(TextDialog):
    accept: Callable[[str], object]
    notes: Sequence[tuple[str, str, str]] = ()  # rows of a name, a value and a remark

    def make_screen(self, state: AppState, actions: list[Action]) -> PromptScreen:
        return PromptScreen(state, self)


@dataclass(eq=False)
class Menu(TextDialog):
    choices: Sequence[Choice]
    selected: str = ""
    typed: Callable[[str], Choice] | None = None  # makes a choice of text that matches nothing in the list
    tab_compares: bool = False
    searches_about: bool = False

    def make_screen(self, state: AppState, actions: list[Action]) -> MenuScreen:
        return MenuScreen(state, self)

    def matching(self, text: str) -> list[Choice]:
        """The best first: the whole name, its start, any part of it, and last its words anywhere."""
        wanted = text.lower()

        def closeness(choice: Choice) -> tuple[bool, ...]:
            name = choice.name.lower()
            words = f" {name} {choice.about.lower()}"
            anywhere = self.searches_about and all(f" {word}" in words for word in wanted.split())
            return name == wanted, name.startswith(wanted), wanted in name, anywhere

        found = sorted((choice for choice in self.choices if any(closeness(choice))), key=closeness, reverse=True)
        if self.typed and text and (not found or text[0].isdigit()):
            found.append(self.typed(text))
        return found


class TextField(Input):
    """Textual's Input keeps only the first line of a paste. Here a long one is kept whole, behind a short label."""

    def __init__(self, dialog: TextDialog, hint: str) -> None:
        super().__init__(placeholder=hint, max_length=LONGEST_TEXT, select_on_focus=False, compact=True)
        self.cursor_blink = False  # a paused screen sends nothing
        self._keeps_lines = dialog.keeps_lines
        self._pastes: dict[str, str] = {}
        self._first_text = dialog.text

    def on_mount(self) -> None:
        self._insert(self._first_text)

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

    def __init__(self, state: AppState, dialog: Prompt | Menu) -> None:
        super().__init__(state, dialog.title)
        self.dialog = dialog
        self.field = TextField(dialog, self.text(dialog.hint))
        self.complaint = Static(self.plain(dialog.complaint.replace("\n", " ")), id="complaint")
        self.complaint.display = bool(dialog.complaint)

    def contents(self) -> ComposeResult:
        yield HorizontalGroup(Static("> ", id="caret"), self.field)
        yield self.complaint

    def room(self, width: int, height: int) -> int:
        """The rows that are left for a list."""
        complaint = len(textwrap.wrap(self.dialog.complaint, max(1, min(width, WIDTH) - 4))[:COMPLAINT_ROWS])
        return max(1, height - 5 - complaint)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.field.text != self.dialog.text:
            self.complaint.display = False

    def answer(self, command: Callable[[], object], dialog: Prompt | Menu) -> None:
        """Close and do it. If it is refused, now or in the background, come back with the reason and the text."""
        state, text, earlier_task = self.state, self.field.text, self.state.task

        def come_back(error: Failure) -> None:
            state.ask(replace(dialog, text=text, complaint=str(error)))

        state.ask(None)
        state.notice = None
        try:
            if len(text.encode()) >= LONGEST_PASTE:
                raise BadInput(f"a paste can be up to {LONGEST_PASTE // 1000} KB: put this in a file")
            command()
        except Failure as error:
            come_back(error)
        if state.task and state.task is not earlier_task:
            state.task.refused = come_back


class PromptScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "accept", key_display="Enter", priority=True),
        Binding("down", "scroll(1)", show=False),
        Binding("up", "scroll(-1)", show=False),
        CANCEL,
    ]
    dialog: Prompt

    def __init__(self, state: AppState, prompt: Prompt) -> None:
        super().__init__(state, prompt)
        self.notes = ScrollingRows(id="notes")

    def fit(self, width: int, height: int) -> None:
        super().fit(width, height)
        self.notes.styles.height = min(len(self.dialog.notes), self.room(width, height))
        self.box.border_subtitle = self.plain("↓ more" if len(self.dialog.notes) > self.room(width, height) else "")

    def contents(self) -> ComposeResult:
        yield from super().contents()
        lines = [
            self.plain(f"{name:<16}" if name else "", "ansi_bright_blue")
            + self.plain(f"{value:<14}" if name else "")
            + self.plain(remark, "ansi_white")
            for name, value, remark in self.dialog.notes
        ]
        with self.notes:
            yield Static(Content("\n").join(lines))

    def action_accept(self) -> None:
        self.answer(partial(self.dialog.accept, self.field.text), self.dialog)

    def action_scroll(self, lines: int) -> None:
        self.notes.scroll_relative(y=lines, animate=False, immediate=True)


class ChoiceList(OptionList, can_focus=False):
    """The text field keeps the focus."""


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

    def __init__(self, state: AppState, menu: Menu) -> None:
        super().__init__(state, menu)
        self.options = ChoiceList(compact=True)
        self._listed_for = menu.text
        self.listed = menu.matching(menu.text)

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield self.options

    def fit(self, width: int, height: int) -> None:
        super().fit(width, height)
        self.options.styles.height = min(max(1, len(self.dialog.choices)), MOST_ROWS, self.room(width, height))

    def on_mount(self) -> None:
        self._list(self.dialog.selected)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.field.text != self._listed_for:
            self._listed_for, self.listed = self.field.text, self.dialog.matching(self.field.text)
            self._list()

    def _list(self, selected: str = "") -> None:
        names = [self.text(choice.name.partition("\n")[0][:80]) for choice in self.listed]
        column = min(WIDEST_NAME, max(map(cell_len, names), default=0))
        rows = [
            self.plain(f" {set_cell_size(name, column)}  ", "ansi_bright_black" if choice.unavailable else "")
            + self.plain(choice.about, "ansi_bright_black" if choice.unavailable else "ansi_white")
            for name, choice in zip(names, self.listed, strict=True)
        ]
        self.options.set_options(rows or [self.plain(" Nothing matches.", "ansi_bright_black")])
        if rows:
            self.options.highlighted = next((at for at, choice in enumerate(self.listed) if choice.name == selected), 0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "compare" or self.dialog.tab_compares

    async def action_move(self, action: str) -> None:
        if self.listed:
            await self.options.run_action(action)

    def action_choose(self, with_tab: bool = False) -> None:
        if self.listed:
            choice = self.listed[self.options.highlighted or 0]

            def command() -> None:
                if choice.unavailable:
                    raise BadInput(choice.unavailable)
                (choice.on_tab if with_tab and choice.on_tab else choice.choose)()

            self.answer(command, replace(self.dialog, selected=choice.name))

    def action_compare(self) -> None:
        self.action_choose(with_tab=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose()
