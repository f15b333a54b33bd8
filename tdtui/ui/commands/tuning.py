"""Changing the settings of the learners and of the world."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from tdtui.agents.custom import with_agent_loaded
from tdtui.agents.environments import outcome_lists
from tdtui.drawing.boards import state_grids
from tdtui.errors import BadInput
from tdtui.runs.live import LiveRun
from tdtui.runs.run import fixed_policy
from tdtui.runs.timeline import Change, Edit, Timeline
from tdtui.settings.declarations import SETTINGS, Setting, Settings
from tdtui.settings.rules import rules_in_force
from tdtui.settings.setup import prepare
from tdtui.settings.validation import amend, resolve, typed_settings
from tdtui.solvers.routes import greedy_routes
from tdtui.ui.dialogs.menus import Prompt
from tdtui.ui.hyperparameters import has_setting, why_idle
from tdtui.ui.state import AppState
from tdtui.worlds.catalog import is_built_in
from tdtui.worlds.options import MOVE_REWARD_STOPS, SLIP_STOPS, WORLD_OPTIONS
from tdtui.worlds.shaping import reshaped
from tdtui.worlds.world import World


def affected(state: AppState, name: str) -> list[int]:
    """A setting that two learners share changes for both; one that tells them apart, for the chosen one."""
    runs = state.timeline.runs
    sharing = [index for index, run in enumerate(runs) if run.settings[name] == state.run.settings[name]]
    using = [index for index in sharing if not why_idle(state.world, runs[index].settings, name)]
    return [state.selection.learner] if name == "algo" else using or [state.selection.learner]


def needs_restart(run: LiveRun, name: str) -> bool:
    return not SETTINGS[name].live or run.agent.restarts_for(name)


def adjust(setting: Setting, direction: int, state: AppState) -> None:
    learners = affected(state, setting.name)
    run = state.timeline.runs[learners[0]]
    if reason := why_idle(state.world, run.settings, setting.name):
        raise BadInput(f"{setting.symbol} makes no difference here: {reason}.")
    if any(needs_restart(state.timeline.runs[learner], setting.name) for learner in learners):
        raise BadInput(f"{setting.symbol} is already in this batch's returns: p sets it and restarts.")
    now = run.hyperparameter(setting.name)
    if setting.name == "alpha" and run.settings.alpha.power:
        latest = run.latest.main
        now = float(latest.parts.step_size) if latest and latest.parts else 1.0
    change(state, {setting.name: f"{next_stop(setting.symbol, setting.stops, now, direction):g}"})


def next_stop(name: str, stops: Sequence[float], now: float, direction: int) -> float:
    beyond = [stop for stop in stops if (stop - now) * direction > 1e-9]
    if not beyond:
        raise BadInput(f"{name} is at its limit, {now:.4g}.")
    return min(beyond) if direction > 0 else max(beyond)


def adjust_slip(direction: int, state: AppState) -> None:
    assert state.world.grid
    slip = next_stop("Slip", SLIP_STOPS, state.world.grid.slip, direction)
    change_world(state, partial(reshaped, state.world, slip=slip), f"Slip is now {slip:.3g}.")


def adjust_move_reward(direction: int, state: AppState) -> None:
    assert state.world.grid
    reward = next_stop("The move reward", MOVE_REWARD_STOPS, state.world.grid.move_reward, direction)
    change_world(state, partial(reshaped, state.world, move_reward=reward), f"A move now pays {reward:g}.")


def read_typed(world: World | str, asked: dict[str, str], files: bool) -> tuple[World, dict[str, str]]:
    """Only what this machine's own user has typed may name a file, or an agent's code."""
    return prepare(world, with_agent_loaded(asked) if files else asked, files)


def change_as_typed(state: AppState, asked: dict[str, str]) -> None:
    read = partial(read_typed, state.world, asked, state.rights.files)
    state.in_background("Reading the settings", read, lambda found: change(state, found[1], found[0]))


def change(state: AppState, changes: Mapping[str, str], new_world: World | None = None) -> None:
    """Go on with new settings where that makes sense, and otherwise restart with them."""
    timeline, world = state.timeline, new_world or state.world
    runs, olds = timeline.runs, [run.settings for run in timeline.runs]
    shares = [
        {name: text for name, text in changes.items() if index in affected(state, name)} for index in range(len(runs))
    ]
    states_may_differ = world is not state.world and not world.grid
    if states_may_differ or any(
        needs_restart(run, name) for run, own in zip(runs, shares, strict=True) for name in own
    ):

        def begin() -> Timeline:
            learners = [resolve(world, own, old.choices) if own else old for old, own in zip(olds, shares, strict=True)]
            return Timeline.begin(world, learners)

        start_anew(state, begin, "the change of method" if "algo" in changes else "the restart", "algo" in changes)
        return
    amended = [amend(world, old, own) for old, own in zip(olds, shares, strict=True)]  # refusals come before changes
    edits: list[Edit] = [] if world is state.world else [world]
    edits += [Change(learner, amended[learner], tuple(own)) for learner, own in enumerate(shares) if own]

    def apply(solved: object) -> None:
        if state.timeline is timeline:
            for edit in edits:
                state.edit(edit)

    if any(settings.policy == "optimal" for settings in amended):
        state.in_background("Solving for the policy", partial(solve_policies, world, amended), apply)
    else:
        apply(None)


def solve_policies(world: World, learners: list[Settings]) -> None:
    """An edit needs each learner's fixed policy. The optimal one can take long to find, and is then remembered."""
    for settings in learners:
        fixed_policy(world, settings)


def change_world(state: AppState, make: Callable[[], World], news: str = "") -> None:
    """Go on learning in a changed copy of the map. With no `news` to say, it is an edit that is worth saving."""
    timeline, tick, learners = state.timeline, state.timeline.tick, [run.settings for run in state.timeline.runs]

    def solved() -> World:
        world = make()
        solve_policies(world, learners)
        # These are remembered too, and slow on a large map.
        for work_out in (state_grids, outcome_lists, greedy_routes, attrgetter("reachable")):
            work_out(world)
        return world

    def apply(world: World) -> None:
        if state.timeline is not timeline or timeline.tick != tick:
            raise BadInput("The run moved while that change was being worked out, so it was not made.")
        if not news or state.unsaved_map is state.world:
            state.unsaved_map = world
        if news:
            state.say(news, shared=True)
        state.edit(world)

    state.in_background("Changing the world", solved, apply)


def introduce(state: AppState, *news: str, with_rules: bool = True) -> None:
    """Say why a method will do badly here, if it will, and how a world that a user has supplied was read."""
    world = state.world
    caveats = dict.fromkeys(run.settings.caveat(world) for run in state.timeline.runs)
    rules = rules_in_force(world, state.run.settings) if with_rules and not is_built_in(world.name) else []
    sentences = [*news, *filter(None, caveats)]
    if rules:
        sentences.append(f"Rules: {'; '.join(rules)}.")
    if sentences:
        state.say(" ".join(sentences))


def start_anew(state: AppState, begin: Callable[[], Timeline], what: str, new_method: bool = False) -> None:
    def show(timeline: Timeline) -> None:
        before, old_world = state.run.settings, state.world
        state.replace(timeline, what)
        dropped = [name for name in before.chosen if name not in state.run.settings.chosen and name != "algo"]
        without = f", without {', '.join(dropped)}" if dropped and new_method else ""
        titles = " and ".join(run.settings.title for run in timeline.runs)
        started = f"Started {titles} on {state.world.name}{without}. U undoes this."
        introduce(state, started, with_rules=state.world is not old_world)

    state.in_background("Starting the new run", begin, show)


def exact_settings(state: AppState, text: str = "") -> None:
    settings = state.run.settings
    notes = [
        (name, settings.text[name][:13] or "-", setting.meaning)
        for name, setting in SETTINGS.items()
        if has_setting(settings, name)
    ]
    if grid := state.world.grid:
        notes.append(("slip", f"{grid.slip:.4g}", WORLD_OPTIONS["slip"]))
        notes.append(("move-reward", f"{grid.move_reward:g}", WORLD_OPTIONS["move-reward"]))
    title = f"Settings of learner {state.selection.learner + 1}" if state.comparing else "Settings"
    hint = "alpha=0.3 epsilon=1/k"
    state.ask(Prompt(title, lambda text: change_as_typed(state, typed_settings(text)), notes, hint=hint, text=text))
