"""A question that y or n answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static

from tdtui.ui.dialogs.screen import CANCEL, DialogScreen


@dataclass(eq=False)
class Confirm:
    title: str
    reason: str
    yes: str
    no: str
    accept: Callable[[], object]

    @property
    def screen_class(self) -> type[ConfirmScreen]:
        return ConfirmScreen


class ConfirmScreen(DialogScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y,Y", "accept", "yes"), Binding("n,N", "close", "no"), CANCEL]
    dialog: Confirm

    def contents(self) -> ComposeResult:
        yield Static(id="reason")
        yield OptionList(compact=True)

    async def fill(self) -> None:
        confirm, options = self.dialog, self.query_one(OptionList)
        self.box.border_title = self.plain(confirm.title)
        self.query_one("#reason", Static).update(self.plain(confirm.reason))
        options.set_options([self.plain(f" no   {confirm.no}"), self.plain(f" yes  {confirm.yes}")])
        options.highlighted = 0

    def action_accept(self) -> None:
        self.action_close()
        self.state.attempt(self.dialog.accept)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index:
            self.action_accept()
        else:
            self.action_close()
