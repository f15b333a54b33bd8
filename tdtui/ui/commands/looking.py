"""Keys that change what is shown, and never the run."""

from tdtui.drawing.boards import neighbour
from tdtui.ui.actions import HIDDEN
from tdtui.ui.panels import PANELS
from tdtui.ui.state import AppState
from tdtui.ui.view import View
from tdtui.worlds.world import NONE

NARROW = 64  # columns, below which Tab is the only way to the other panels


def move_cursor(rows: int, columns: int, state: AppState) -> None:
    selection = state.selection
    if selection.zoomed and selection.focus == "update":
        scroll(rows, state)
    elif selection.cursor == NONE:
        selection.inspect(View.all_of(state)[selection.learner].estimate.focus)
    else:
        selection.inspect(neighbour(state.world, selection.cursor, rows, columns))


def scroll(lines: int, state: AppState) -> None:
    """A zoomed panel, or a lesson's page."""
    most = state.display.most_scroll
    state.selection.scroll = max(0, min(most, min(most, state.selection.scroll) + lines))


def scroll_page(pages: int, state: AppState) -> None:
    scroll(pages * (state.display.size[1] - 6), state)


def move_focus(by: int, state: AppState) -> None:
    state.selection.move_focus([kind for kind, panel in PANELS.items() if panel.offered(state)], by)


def focus_rank(state: AppState) -> int:
    if state.display.size[0] < NARROW:
        return 9
    return 8 if state.selection.focus else HIDDEN


def choose_learner(learner: int, state: AppState) -> None:
    state.selection.learner = learner


def back_rank(state: AppState) -> int:
    return 8 if state.playback.seek or state.selection.zoomed or state.selection.cursor != NONE else HIDDEN


def go_back(state: AppState) -> None:
    """Undo the nearest bit of looking. It never quits, and never loses anything."""
    selection = state.selection
    if state.task and state.task.cancellable:
        state.task = None
        state.say("Cancelled.")
    elif state.playback.seek:
        state.stop()
        state.say("Stopped.")
    elif selection.zoomed:
        selection.zoomed = False
    elif state.playback.phasing:
        state.interrupt()
    elif selection.cursor != NONE:
        selection.inspect(NONE)
    else:
        selection.focus, selection.showing = None, "estimate"
