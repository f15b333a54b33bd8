"""A question that y or n answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static

from tdtui.ui.actions import Action
from tdtui.ui.dialogs.screen import CANCEL, DialogScreen
from tdtui.ui.state import AppState


@dataclass(eq=False)
class Confirm:
    title: str
    reason: str
    yes: str
    no: str
    accept: Callable[[], object]

    def make_screen(self, state: AppState, actions: list[Action]) -> ConfirmScreen:
        return ConfirmScreen(state, self)


class ConfirmScreen(DialogScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y,Y", "accept", "yes"), Binding("n,N", "close", "no"), CANCEL]

    def __init__(self, state: AppState, confirm: Confirm) -> None:
        super().__init__(state, confirm.title)
        self.confirm = confirm

    def contents(self) -> ComposeResult:
        yield Static(self.plain(self.confirm.reason))
        yield OptionList(self.plain(f" no   {self.confirm.no}"), self.plain(f" yes  {self.confirm.yes}"), compact=True)

    def action_accept(self) -> None:
        self.action_close()
        self.state.attempt(self.confirm.accept)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index:
            self.action_accept()
        else:
            self.action_close()
