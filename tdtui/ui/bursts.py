"""Keys that arrive together, as they do from a slow link."""

from collections import deque
from itertools import islice, takewhile

from textual import events

from tdtui.ui.state import AppState
from tdtui.ui.terminal.internals import Input
lazy from tdtui.ui.dialogs.menus import TextDialog


def character_of(event: Input) -> str:
    """Empty unless it is a key that types one."""
    if isinstance(event, events.Key) and event.is_printable:
        return event.character or ""
    return ""


def leading_text(inputs: deque[Input]) -> str:
    return "".join(takewhile(bool, map(character_of, inputs)))


def take_as_paste(inputs: deque[Input]) -> Input:
    """The next input. Several characters become one paste, so that a text field is drawn once."""
    text = leading_text(inputs)
    if len(text) < 2:
        return inputs.popleft()
    for _ in text:
        inputs.popleft()
    return events.Paste(text)


def answer_unseen_dialog(state: AppState, inputs: deque[Input]) -> None:
    """A burst such as `j20⏎` both opens a dialog and answers it, so it needs no screen."""
    dialog = state.dialog
    if not inputs:  # checked first, since naming TextDialog imports the menus
        return
    if not isinstance(dialog, TextDialog) or dialog.text or state.task:
        return
    text = leading_text(inputs)
    burst = list(islice(inputs, len(text) + 1))
    ends_in_enter = burst and isinstance(burst[-1], events.Key) and burst[-1].key == "enter"
    if ends_in_enter and dialog.submit(state, text.strip()):
        for event in burst:
            inputs.remove(event)
