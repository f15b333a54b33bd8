"""Changing the map under the cursor while learning goes on."""

from functools import partial

from tdtui.drawing.canvas import Line
from tdtui.ui.actions import Action, bindings
from tdtui.ui.commands.files import no_files, save_map
from tdtui.ui.commands.looking import move_cursor
from tdtui.ui.commands.seeking import number_in
from tdtui.ui.commands.tuning import change_world
from tdtui.ui.dialogs.menus import Prompt
from tdtui.ui.state import AppState, Mode
from tdtui.ui.widgets import ModeWidget
from tdtui.worlds.grid import TileKind
from tdtui.worlds.world import NONE, World
lazy from tdtui.worlds.editing import edit_cell

BRUSHES: dict[TileKind, str] = {
    "wall": "w,#",
    "cliff": "c",
    "hole": "h",
    "goal": "g",
    "start": "s",
    "floor": "f,backspace,delete",
}


def edit(state: AppState) -> None:
    if state.selection.cursor == NONE:
        move_cursor(0, 1, state)
    state.open(Editing())
    saving = " Ctrl+S saves the map." if state.rights.files else ""
    state.say(f"Move with the arrows, and press a key to change that cell.{saving}")


def paint(kind: TileKind | None, state: AppState, reward: float | None = None) -> None:
    world = state.world
    assert world.grid
    state.interrupt()
    row, column = divmod(state.selection.cursor, world.grid.width)
    agents = {NONE if run.step.done else run.step.next_state for run in state.timeline.runs}

    def edited() -> World:
        worlds = [edit_cell(world, row, column, kind, reward, agent) for agent in agents]  # any of them may refuse
        return worlds[0]

    change_world(state, edited)


def set_reward(state: AppState) -> None:
    title = f"Reward for entering {state.world.states[state.selection.cursor]}"
    state.ask(Prompt(title, lambda text: paint(None, state, number_in(text)), hint="a number"))


class EditingKeys(ModeWidget):
    BINDINGS = bindings(
        *(
            Action(keys, partial(paint, kind), label=kind, rank=6 if kind == "hole" else 8)
            for kind, keys in BRUSHES.items()
        ),
        Action("r", set_reward, label="reward", rank=8),
        Action("ctrl+s", save_map, label="save the map", unavailable=no_files),
        Action("escape,x", lambda state: state.close(state.mode(Editing)), label="done", rank=9),
    )


class Editing(Mode):
    widget = EditingKeys
    exclusive = True

    def heading(self, state: AppState) -> Line:
        return [(" edit ", state.display.palette.orange.lit)]

    def hides_key(self, name: str) -> bool:
        return True

    def work(self, state: AppState) -> None:
        if state.selection.cursor == NONE:
            state.close(self)
