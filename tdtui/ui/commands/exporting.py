"""Saving and opening: the run, the screen, the values and the map."""

import csv
import io
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tdtui.drawing.screenshot import screenshot
from tdtui.errors import BadInput
from tdtui.files import path_in, writing
from tdtui.runs import saving
from tdtui.ui.desk import Desk
from tdtui.ui.dialogs.boxes import Choice, Menu, Prompt
from tdtui.ui.view import View
from tdtui.worlds.names import spreadsheet_safe


def no_files(desk: Desk) -> str | None:
    return None if desk.rights.files else "Files cannot be read or written in a classroom."


def not_a_map(desk: Desk) -> str | None:
    return (
        None if desk.world.grid and not desk.world.recording else f"{desk.world.name} is not a map that can be edited."
    )


def ask_where(desk: Desk, what: str, suffix: str, write: Callable[[Path], object]) -> None:
    """Ask for a file's name, and ask again before replacing one that exists."""
    stem = re.sub(r"[^\w-]+", "-", f"{Path(desk.world.name).stem}-{desk.run.settings.algo}")

    def finish(path: Path) -> None:
        write(path)
        desk.say(f"Saved {what} as {path}.")

    def accept(text: str) -> None:
        path = path_in(text or stem)
        path = path if path.suffix or not path.name else path.with_name(path.name + suffix)
        if not os.path.lexists(path):
            finish(path)
            return
        keep = Choice("no", "choose another name", partial(desk.open, prompt))
        desk.open(
            Menu(
                f"Replace {path.name}?",
                [keep, Choice("yes", "replace it", partial(finish, path))],
                hint="it exists already",
            )
        )

    prompt = Prompt(f"Save {what} as", accept, stem + suffix)
    desk.open(prompt)


def write_text(make: Callable[[], str], path: Path) -> None:
    with writing(path) as stream:
        stream.write(make())


def screen_svg(desk: Desk) -> str:
    from tdtui.ui.screen import draw

    return screenshot(draw(desk), desk.size[0])


def values_csv(desk: Desk) -> str:
    text, world = io.StringIO(), desk.world
    table = csv.writer(text)
    table.writerow(["learner", "state", "action", "value", "exact", "visits"])
    for view in View.all_of(desk):
        for entry in view.graded.nonzero()[0].tolist():
            state, action = (world.pair_state[entry], world.action_name(entry)) if view.learns_q else (entry, "")
            endless = view.run.batch and entry in view.run.batch.endless
            numbers = ["" if endless else view.values[entry], "" if view.truth is None else view.truth[entry]]
            names = map(spreadsheet_safe, (view.name, world.states[state], action))
            table.writerow([*names, *numbers, view.run.agent.visits[entry]])
    return text.getvalue()


def save_run(desk: Desk, key: str = "") -> None:
    desk.settle()
    ask_where(desk, "the run", ".json", partial(saving.save, desk.timeline))


def save_map(desk: Desk, key: str = "") -> None:
    from tdtui.worlds.editing import to_toml

    ask_where(desk, "the map", ".toml", partial(write_text, partial(to_toml, desk.world)))


def open_run(desk: Desk) -> None:
    def accept(text: str) -> None:
        if not text:
            raise BadInput("type the name of a saved run")
        timeline = saving.load(path_in(text))
        desk.pause()
        desk.replace(timeline, "the opening")

    desk.open(Prompt("Open a saved run", accept, "a .json file"))


def files(desk: Desk, key: str) -> None:
    def export(what: str, suffix: str, make: Callable[[Desk], str]) -> Callable[[], None]:
        return partial(ask_where, desk, what, suffix, partial(write_text, partial(make, desk)))

    choices = [
        Choice("save the run", "with its history and bookmarks; `tdtui open` replays it", partial(save_run, desk)),
        Choice("open a run", "one saved earlier", partial(open_run, desk)),
        Choice("screen as SVG", "a picture for a slide", export("the screen", ".svg", screen_svg)),
        Choice("values as CSV", "with exact values and visits", export("the values", ".csv", values_csv)),
        Choice("map as TOML", "with your edits, to use as a world", partial(save_map, desk), not_a_map(desk)),
    ]
    desk.open(Menu("Files", choices))
