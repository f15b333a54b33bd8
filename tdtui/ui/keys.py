"""Every key of the main screen. The footer, the help and the command palette are made from this table."""

from collections.abc import Callable
from functools import partial

from tdtui.agents.methods import PARAMETERS
from tdtui.settings.declarations import Setting
from tdtui.ui.actions import ARROW_KEYS, HIDDEN, Action
from tdtui.ui.commands import files, looking, picking, quitting, seeking, stepping, tuning
from tdtui.ui.commands.stepping import at_the_end, at_the_start
from tdtui.ui.dialogs.help import Help
from tdtui.ui.hyperparameters import HYPERPARAMETERS, why_idle
from tdtui.ui.layout import only_sweeps
from tdtui.ui.modes import code, demonstrating, driving, editing, planning
from tdtui.ui.state import AppState
from tdtui.worlds.world import NONE
lazy from tdtui.ui.commands import lessons, palette
lazy from tdtui.ui.modes import seeds

FULL_NAMES = {"epsilon": "exploration ε", "alpha": "step size α", "gamma": "discount γ", "lambda": "trace decay λ"}
NEXT_SHOWING = {"estimate": "exact", "truth": "error", "error": "estimate"}

Look = partial(Action, only_looks=True)


def ranks(running: int, paused: int) -> Callable[[AppState], int]:
    return lambda state: running if state.playback.running else paused


def down_and_up(setting: Setting) -> list[Action]:
    def rank(state: AppState) -> int:
        if why_idle(state.world, state.run.settings, setting.name):
            return HIDDEN
        if setting.name in PARAMETERS:  # what the method is about
            return 8
        return ranks(7, 5)(state) if setting.name == "epsilon" else 1

    down, up = setting.keys[0], setting.keys[1]
    name = FULL_NAMES.get(setting.name, setting.name)
    return [
        Action(down, partial(tuning.adjust, setting, -1), f"{name} down", setting.symbol, rank, group=f"{down}/{up}"),
        Action(up, partial(tuning.adjust, setting, 1), f"{name} up", group=f"{down}/{up}"),
    ]


def speed_rank(state: AppState) -> int:
    return 8 if state.playback.running or not state.playback.pace.automatic else 3


def episode_rank(state: AppState) -> int:
    return HIDDEN if state.playback.running or only_sweeps(state.timeline) else 3


def one_learner(state: AppState) -> str | None:
    return None if state.comparing else "There is one learner: c adds another."


# fmt: off
KEYS = (
    Action("space", stepping.run_or_pause, "run or pause",
           lambda state: "pause" if state.playback.playing else "run", 10),
    Action("s", stepping.step, "one step", lambda state: "sweep" if only_sweeps(state.timeline) else "step", 8,
           at_the_end),
    Action("S", stepping.episode, "to the episode's end", "episode", episode_rank, at_the_end),
    Action(".", planning.phase, "one phase of a step", "phase", ranks(HIDDEN, 7), at_the_end),
    Action("b", stepping.step_back, "back one step", "back", ranks(HIDDEN, 7), at_the_start),
    Action("B", stepping.episode_back, "back one episode", unavailable=at_the_start),
    Action("u", seeking.until, "run until something happens", "until", ranks(2, 6), at_the_end),
    Action("j", seeking.jump, "jump to an episode or a step", "jump", ranks(HIDDEN, 2)),
    Action("k", seeking.bookmark, "bookmark this step"),
    Action("-,_", lambda state: state.playback.pace.shift(faster=False), "slower",
           lambda state: state.playback.pace.label, speed_rank, group="-/+"),
    Action("+,=", lambda state: state.playback.pace.shift(faster=True), "faster", group="-/+"),
    *(action for setting in HYPERPARAMETERS for action in down_and_up(setting)),
    Action("(", partial(tuning.adjust_slip, -1), "a map's slip down", unavailable=files.not_a_map, group="(/)"),
    Action(")", partial(tuning.adjust_slip, 1), "a map's slip up", unavailable=files.not_a_map, group="(/)"),
    Action("{", partial(tuning.adjust_move_reward, -1), "move reward down", unavailable=files.not_a_map, group="{/}"),
    Action("}", partial(tuning.adjust_move_reward, 1), "move reward up", unavailable=files.not_a_map, group="{/}"),
    Action("p", tuning.exact_settings, "type exact settings", "settings", 1),
    Action("m", picking.pick_method, "pick the method", "method", ranks(7, 5)),
    Action("w", picking.pick_world, "pick the world", "world", ranks(6, 3)),
    Action("r", stepping.restart, "restart", "restart", lambda state: 8 if state.timeline.halted else 1),
    Action("U", stepping.undo, "undo a restart or new future", "undo", 2,
           lambda state: None if state.undo.entries else "There is nothing to undo. b goes back a step."),
    Look("up", partial(looking.move_cursor, -1, 0), "inspect a state (or click it)", "inspect",
         lambda state: 4 if state.selection.cursor == NONE else HIDDEN, group="arrows"),
    *(Look(key, partial(looking.move_cursor, *ARROW_KEYS[key]), group="arrows") for key in ("right", "down", "left")),
    Action("enter", seeking.last_change, "go to that state's last change", "last change", 8,
           lambda state: "Pick a state with the arrows first." if state.selection.cursor == NONE else None),
    Look("v", lambda state: state.selection.show_next(), "estimate, exact or error",
         lambda state: NEXT_SHOWING[state.selection.showing],
         lambda state: 2 if state.selection.showing == "estimate" else 8,
         lambda state: "A recording has no model, so no exact answer." if state.world.recording else None),
    Look("tab", partial(looking.move_focus, 1), "focus the next panel", "panel", looking.focus_rank),
    Look("shift+tab", partial(looking.move_focus, -1)),
    Look("z", lambda state: state.selection.toggle_zoom(), "zoom the focused panel",
         lambda state: "unzoom" if state.selection.zoomed else "zoom",
         lambda state: 8 if state.selection.focus else 4),
    Look("pagedown", partial(looking.scroll_page, 1)),
    Look("pageup", partial(looking.scroll_page, -1)),
    Look("V", code.toggle_code, "view the method's code", "code", 4),
    Action("d", driving.drive, "drive the agent yourself", "drive", 1, driving.cannot_drive),
    Action("D", demonstrating.demonstrate, "watch the greedy route", unavailable=demonstrating.cannot_demonstrate),
    Action("I", planning.replay, "replay the planning", "replay", ranks(HIDDEN, 6), planning.cannot_replay),
    Action("x", editing.edit, "edit the map", "edit", 1, files.not_a_map),
    Action("c", picking.pick_rival, "compare two learners", "compare", 3),
    Look("1", partial(looking.choose_learner, 0), "choose learner 1", "learner", 7, one_learner, group="1/2"),
    Look("2", partial(looking.choose_learner, 1), "choose learner 2", unavailable=one_learner, group="1/2"),
    Action("n", lambda state: seeds.many_seeds(state), "the same run over many seeds", "seeds", 2),
    Action("N", lambda state: seeds.sweep(state), "sweep a setting over a range"),
    Action("t", lambda state: lessons.pick_lesson(state), "guided lessons", "lessons", 1),
    Look("f", files.pick_file_command, "save, open, export", "files", 1, files.no_files),
    Look("ctrl+s", files.save_run, unavailable=files.no_files),
    Look("escape", looking.go_back, "close or go back", "back", looking.back_rank),
    Look(":,ctrl+p", lambda state: palette.open_palette(state), "find any command (Ctrl+P too)", "find", 8),
    Look("?,f1", lambda state: state.ask(Help()), "this help", "help", 10),
    Look("q", quitting.ask_to_quit, "quit (Ctrl+C too)", "quit", 9),
)
# fmt: on
