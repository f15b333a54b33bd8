"""A prompt for a line of text, and a menu that typing narrows. `menu_screens.py` shows them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from tdtui.errors import BadInput, Failure
from tdtui.ui.state import AppState
from tdtui.ui.terminal.tokenizer import LONGEST_PASTE
lazy from tdtui.ui.dialogs.menu_screens import MenuScreen, PromptScreen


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

    @property
    def screen_class(self) -> type[Any]:
        raise NotImplementedError

    def submit(self, state: AppState, text: str) -> bool:
        """Do what typing this text and then Enter does. False if that leaves the dialog as it is."""
        raise NotImplementedError

    def answer(self, state: AppState, text: str, command: Callable[[], object]) -> None:
        """Close and do it. If it is refused, now or in the background, come back with the reason and the text."""
        earlier_task = state.task

        def come_back(error: Failure) -> None:
            state.ask(replace(self, text=text, complaint=str(error)))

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


@dataclass(eq=False)
class Prompt(TextDialog):
    accept: Callable[[str], object]
    notes: Sequence[tuple[str, str, str]] = ()  # rows of a name, a value and a remark

    @property
    def screen_class(self) -> type[PromptScreen]:
        return PromptScreen

    def submit(self, state: AppState, text: str) -> bool:
        self.answer(state, text, partial(self.accept, text))
        return True


@dataclass(eq=False)
class Menu(TextDialog):
    choices: Sequence[Choice]
    selected: str = ""
    typed: Callable[[str], Choice] | None = None  # makes a choice of text that matches nothing in the list
    tab_compares: bool = False
    searches_about: bool = False

    @property
    def screen_class(self) -> type[MenuScreen]:
        return MenuScreen

    def submit(self, state: AppState, text: str) -> bool:
        if listed := self.matching(text):
            self.choose(state, text, listed[self.first_highlight(listed, text)])
        return bool(listed)

    def choose(self, state: AppState, text: str, choice: Choice, with_tab: bool = False) -> None:
        def command() -> None:
            if choice.unavailable:
                raise BadInput(choice.unavailable)
            (choice.on_tab if with_tab and choice.on_tab else choice.choose)()

        replace(self, selected=choice.name).answer(state, text, command)

    def first_highlight(self, listed: list[Choice], text: str) -> int:
        """On the selected choice, until something is typed."""
        return next((at for at, choice in enumerate(listed) if choice.name == self.selected and text == self.text), 0)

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
