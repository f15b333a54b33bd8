"""Running, stepping and stepping back."""

from functools import partial
from itertools import islice

from tdtui.agents.custom import CustomMethod, load_agent_file
from tdtui.drawing.working import working
from tdtui.errors import BadInput
from tdtui.runs.timeline import Goal, Timeline
from tdtui.settings.declarations import Settings
from tdtui.ui.state import AppState
from tdtui.ui.state_parts import Phasing


def at_the_end(state: AppState) -> str | None:
    return None if state.playback.phasing else state.dead_end


def at_the_start(state: AppState) -> str | None:
    return None if state.timeline.tick else "This is the start: there is nothing to go back to."


def run_or_pause(state: AppState) -> None:
    run = not state.playback.playing
    state.stop()
    if run and (reason := at_the_end(state)):
        raise BadInput(reason)
    state.playback.running = run


def step(state: AppState) -> None:
    half_shown = state.playback.phasing is not None and len(state.playback.phasing.phases) > 1
    state.pause()
    if not half_shown:
        state.seek(state.timeline.head_for_next_tick(), "one step")


def episode(state: AppState) -> None:
    state.pause()
    state.seek(Goal(episodes=state.timeline.episodes + 1), "to the episode's end")


def step_back(state: AppState) -> None:
    state.pause()
    state.seek(state.timeline.head_for_tick(state.timeline.tick - 1), "back")


def episode_back(state: AppState) -> None:
    """To the start of this episode, or from there to the start of the one before."""
    state.pause()
    state.seek(state.timeline.head_for_episode_start(), "back")


def phase(state: AppState) -> None:
    if state.playback.phasing and len(state.playback.phasing.phases) > 1:
        del state.playback.phasing.phases[0]
        return
    state.pause()
    state.selection.inspecting = False
    before, stepping = [run.copy() for run in state.timeline.runs], state.timeline.due
    step(state)
    if sampling := [run for run in stepping if not run.settings.method.sweeps]:
        phases = {note.phase for run in sampling for note in islice(working(run), 10)}
        state.playback.phasing = Phasing(before, sorted(phases))


def with_agent_reloaded(settings: Settings) -> Settings:
    """The user may have edited the agent's file."""
    if not (isinstance(settings.method, CustomMethod) and settings.method.path):
        return settings
    load_agent_file(settings.algo, settings.method.path)
    return Settings.read(settings.text, settings.chosen)


def restart(state: AppState) -> None:
    def show(timeline: Timeline) -> None:
        state.replace(timeline, "the restart")
        state.say("Restarted with the same seed. U undoes this.")

    learners = [run.settings for run in state.timeline.runs]
    if state.rights.files:
        learners = list(map(with_agent_reloaded, learners))
    state.in_background("Restarting", partial(Timeline.begin, state.world, learners), show)


def undo(state: AppState) -> None:
    what, timeline = state.undo.entries.pop()
    state.pause()
    state.replace(timeline, None)
    state.say(f"Undid {what}.")
