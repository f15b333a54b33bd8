"""Saving and opening: the run, the screen, the values and the map. Files are read and written in the background."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tdtui import files
from tdtui.drawing.numbers import counted
from tdtui.errors import BadInput
from tdtui.runs import saving
from tdtui.runs.recent import RecentRun, TimelineCopy, open_recent, recent_runs
from tdtui.runs.timeline import Timeline
from tdtui.ui.background import BackgroundSolver
from tdtui.ui.dialogs.menus import Choice, Menu, Prompt
from tdtui.ui.frame import draw_frame
from tdtui.ui.state import AppState
from tdtui.ui.view import View
from tdtui.worlds.names import spreadsheet_safe
lazy from tdtui.drawing.screenshot import screenshot
lazy from tdtui.figures.result import Picture
lazy from tdtui.figures.slides import timeline_svg
lazy from tdtui.worlds.editing import to_toml

type Writer = Callable[[Path], object]  # for another thread, so it holds copies of all that it writes


def no_files(state: AppState) -> str | None:
    return None if state.rights.files else "Files cannot be read or written in a classroom."


def not_a_map(state: AppState) -> str | None:
    if state.world.grid and not state.world.recording:
        return None
    return f"{state.world.name} is not a map that can be edited."


def ask_where(what: str, kind: files.FileKind, make_writer: Callable[[AppState], Writer], state: AppState) -> None:
    """Ask for a file's name, and ask again before replacing one that exists."""
    stem = re.sub(r"[^\w-]+", "-", f"{Path(state.world.name).stem}-{Path(state.run.settings.algo).stem}")

    def write(path: Path) -> None:
        world = state.world

        def finish(result: object) -> None:
            if kind in (files.RUN_FILE, files.MAP_FILE) and state.unsaved_map is world:
                state.unsaved_map = None
            state.say(f"Saved {what} as {path}.")

        state.in_background(f"Saving {path.name}", partial(make_writer(state), path), finish, must_finish=True)

    def accept(text: str) -> None:
        path = files.with_usual_suffix(files.path_in(text or stem), kind)
        if not files.check_destination(path, kind):
            write(path)
            return
        no = Choice("no", "choose another name", lambda: state.ask(replace(prompt, text=text)))
        yes = Choice("yes", "replace it", partial(write, path))
        state.ask(Menu(f"Replace {path.name}?", [no, yes], hint="it exists already"))

    prompt = Prompt(f"Save {what} as", accept, hint=stem + kind.suffixes[0])
    state.ask(prompt)


def screen_writer(state: AppState) -> Writer:
    frame = draw_frame(state)
    return lambda path: files.write_text(path, screenshot(frame, frame.width))


def slide_writer(state: AppState) -> Writer:
    copy = TimelineCopy(state.timeline)
    pictures = [
        Picture(
            view.name, view.world, view.values.copy(), view.learns_q, view.greedy, view.tried,
            exact=None if view.learns_q else view.truth,
        )
        for view in View.all_of(state)
    ]  # fmt: skip
    return lambda path: files.write_text(path, timeline_svg(copy.timeline(), pictures))


def values_writer(state: AppState) -> Writer:
    copy = TimelineCopy(state.timeline)

    def write(path: Path) -> None:
        text = io.StringIO()
        table = csv.writer(text, delimiter=files.separator_for(path))
        table.writerow(["learner", "state", "action", "value", "exact", "visits"])
        for view in View.all_of(AppState(copy.timeline(), solver=BackgroundSolver(waits=True))):
            table.writerows(value_rows(view))
        files.write_text(path, text.getvalue())

    return write


def value_rows(view: View) -> list[list[object]]:
    world, rows = view.world, []
    visits, without_value = view.run.visits.tolist(), set(view.run.agent.without_value())
    for entry in view.graded.nonzero()[0].tolist():
        place, action = (world.pair_state[entry], world.action_name(entry)) if view.learns_q else (entry, "")
        value = "" if entry in without_value else view.values[entry]
        exact = "" if view.truth is None else view.truth[entry]
        names = map(spreadsheet_safe, (view.name, world.states[place], action))
        rows.append([*names, value, exact, visits[entry]])
    return rows


def map_writer(state: AppState) -> Writer:
    world = state.world
    return lambda path: files.write_text(path, to_toml(world))


def save_run(state: AppState) -> None:
    state.interrupt()
    ask_where("the run", files.RUN_FILE, lambda state: TimelineCopy(state.timeline).save, state)


save_map = partial(ask_where, "the map", files.MAP_FILE, map_writer)


def open_timeline(state: AppState, name: str, load: Callable[[], Timeline]) -> None:
    def show(timeline: Timeline) -> None:
        state.pause()
        state.replace(timeline, "the opening")

    state.in_background(f"Opening {name}", load, show)


def open_run(state: AppState) -> None:
    def accept(text: str) -> None:
        if not text:
            raise BadInput("type the name of a saved run")
        open_timeline(state, text, partial(saving.load, files.path_in(text)))

    state.ask(Prompt("Open a saved run", accept, hint="a .json file"))


def file_choices(state: AppState) -> list[Choice]:
    def export(what: str, kind: files.FileKind, make_writer: Callable[[AppState], Writer]) -> Callable[[], None]:
        return partial(ask_where, what, kind, make_writer, state)

    return [
        Choice("save the run", "with its history and bookmarks; `tdtui open` replays it", partial(save_run, state)),
        Choice("open a run", "one saved earlier", partial(open_run, state)),
        Choice("screen as SVG", "a picture of this screen", export("the screen", files.PICTURE_FILE, screen_writer)),
        Choice("slide", "the values, policy and curve, on white", export("a slide", files.PICTURE_FILE, slide_writer)),
        Choice("values as CSV", "with exact values and visits", export("the values", files.TABLE_FILE, values_writer)),
        Choice("map as TOML", "with your edits, to use as a world", partial(save_map, state), not_a_map(state)),
    ]


def pick_file_command(state: AppState) -> None:
    def recent_choice(number: int, run: RecentRun) -> Choice:
        about = f"{run.world}, {run.method}, {counted(run.episodes, 'episode')}, {run.when()}"
        return Choice(f"recent {number}", about, partial(open_timeline, state, run.world, partial(open_recent, run)))

    def show(runs: list[RecentRun]) -> None:
        recent = [recent_choice(number, run) for number, run in enumerate(runs, 1)]
        state.ask(Menu("Files", file_choices(state) + recent))

    state.in_background("Listing the recent runs", recent_runs, show)
