"""Loads, saves and solves leave the keys free, and runs are kept unasked."""

import gc
import threading
from functools import partial

import pytest
from textual.strip import Strip

from tdtui.runs import saving
from tdtui.runs.live import LiveRun
from tdtui.runs.recent import open_recent, recent_runs
from tdtui.runs.timeline import Goal
from tdtui.solvers import exact
from tdtui.solvers.bellman import random_policy
from tdtui.ui.autosave import Autosaver
from tdtui.ui.background import BackgroundSolver
from tdtui.ui.commands import picking, tuning
from tdtui.ui.frame import draw_frame
from tdtui.ui.pace import MAX
from tdtui.ui.state_parts import Seek
from tests.screens import driven, press, send, state_with, text_of, wait
from tests.support import world_named


@pytest.fixture
def stall(monkeypatch):
    """Makes a function wait until the event that is returned is set."""
    release = threading.Event()
    monkeypatch.setattr("tdtui.ui.app.BURST_SECONDS", 0)

    def stalled(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **more: release.wait(30) and real(*given, **more))
        return release

    yield stalled
    release.set()


def answer(state, keys):
    press(state, keys)
    send(state, "enter")


@pytest.mark.parametrize(
    ("module", "name", "keys"),
    [
        (picking, "read_typed", "w 'walk"),
        (tuning, "solve_policies", "p 'gamma=0.5"),
        (saving, "load", "f 'open enter 'a.json"),
    ],
)
def test_keys_work_during_a_load_or_a_solve_and_escape_cancels_it(stall, module, name, keys):
    state = state_with("--algo td --policy optimal", "s")
    timeline, release = state.timeline, stall(module, name)
    answer(state, keys)
    assert "Esc cancels" in text_of(state)
    send(state, "s")
    send(state, "escape")
    release.set()
    wait(state)
    assert (state.timeline, timeline.tick, state.run.settings.gamma, state.dialog) == (timeline, 2, 1, None)


def test_a_slow_load_ends_in_the_new_world_or_back_in_its_dialog(stall):
    release = stall(picking, "read_typed")
    good, bad = state_with(), state_with()
    answer(good, "w 'walk")
    answer(bad, "w 'missing.txt")
    release.set()
    wait(good)
    wait(bad)
    assert good.world.name == "walk"
    assert "> missing.txt" in text_of(bad) and "missing.txt" in bad.dialog.complaint


def test_keys_typed_ahead_of_a_load_act_on_the_new_world(stall, monkeypatch):
    monkeypatch.setattr("tdtui.ui.app.TASK_WAIT", 60)
    state, release = state_with(keys="w 'walk"), stall(picking, "read_typed")
    send(state, "enter", "s", "s")
    release.set()
    wait(state)
    assert (state.world.name, state.timeline.tick) == ("walk", 2)


def test_a_slow_save_holds_the_run_as_it_was_asked_for(stall, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state, release = state_with(keys="s s ctrl+s"), stall(saving, "save")
    answer(state, "'a.json")
    send(state, "s")
    assert state.timeline.tick == 3
    release.set()
    wait(state)
    assert saving.load(tmp_path / "a.json").tick == 2


def test_undone_runs_are_kept_and_the_file_menu_reopens_them():
    state = state_with(keys="S S S")
    autosaver = driven(state).app.autosaver = Autosaver(state)
    press(state, "r s w 'walk enter S t '1 enter")
    autosaver.keep()
    assert autosaver.leave() is None
    assert [(run.world, run.episodes) for run in recent_runs()] == [("walk", 1), ("cliff", 0), ("cliff", 3)]
    other = state_with("maze", "f")
    assert "cliff, Q-learning, 3 episodes" in text_of(other)
    press(other, "'recent_3 enter")
    assert other.timeline.tick == open_recent(recent_runs()[2]).tick > 0


def test_the_run_that_an_undo_drops_is_kept():
    state = state_with(keys="S")
    autosaver = driven(state).app.autosaver = Autosaver(state)
    press(state, "r S S U")
    autosaver.leave()
    assert [run.episodes for run in recent_runs()] == [1, 2]


def test_a_run_that_cannot_be_kept_is_said_once(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    state = state_with(keys="s")
    autosaver = Autosaver(state)
    while not state.notice:
        autosaver.keep()
    assert "not being kept" in state.notice.text and autosaver.leave()


def test_drawing_changes_no_state_and_starts_nothing(tmp_path):
    (tmp_path / "big.txt").write_text("\n".join(["G" + "." * 29, *["." * 30] * 28, "." * 29 + "S"]))
    state, threads = state_with(str(tmp_path / "big.txt")), threading.active_count()
    state.selection.focus, state.selection.zoomed, state.selection.scroll = "update", True, 500
    before = repr(state.selection), repr(state.playback), repr(state.signals)
    draw_frame(state)
    assert (repr(state.selection), repr(state.playback), repr(state.signals)) == before
    assert threading.active_count() <= threads and state.solver.future is None


def test_a_solve_in_the_background_waits_while_it_is_paused(monkeypatch):
    monkeypatch.setattr("tdtui.ui.background.QUICK_PAIRS", 0)
    world, solver, is_waiting = world_named("walk"), BackgroundSolver(), threading.Event()
    wait_to_go_on = solver._may_go_on.wait
    solver._may_go_on.wait = lambda: (is_waiting.set(), wait_to_go_on())
    ask = partial(solver.ask, "truth", world, "random", lambda: exact.evaluate(world, random_policy(world), 1.0))
    with solver.held():
        with solver.held():  # as for a frame within a key's turn
            ask()
        solver.poll()
        assert is_waiting.wait(30) and ask() is None
    solver.future.result()
    assert ask().start_value == pytest.approx(0.5)


def test_a_frame_gives_way_to_a_key_and_is_sent_only_when_it_is_whole(monkeypatch):
    state = state_with(keys="s")
    app = driven(state).app
    before = text_of(state)
    state.timeline.advance(Goal(tick=50))
    state.redraw()
    app._next_frame_at = 0.0
    monkeypatch.setattr("tdtui.ui.panels.gridworld.draw_map", lambda *arguments: setattr(app, "input_is_coming", True))
    monkeypatch.setattr("tdtui.ui.panels.update.notes_of", None)  # so drawing that panel would fail
    driven(state).turn()
    assert app.frame.text() == before and state.signals.dirty
    monkeypatch.undo()
    send(state, "s")
    assert app.frame.text() == text_of(state_with(keys="j 's51 enter"))


def test_at_full_speed_a_frame_shows_a_step_that_needs_no_replay(monkeypatch):
    state = state_with()
    state.playback.pace.speed, state.playback.running = MAX, True
    state.timeline.advance(Goal(tick=20))
    state.prepare_frame()
    monkeypatch.setattr(LiveRun, "_replay", None)
    assert state.timeline.tick == 21 and state.run.latest.main


def test_the_step_before_a_frame_can_end_a_long_move():
    state, arrivals = state_with(), []
    goal = Goal(watches=[lambda: state.run.step.count == 1])
    state.playback.seek = Seek(goal, "until then", lambda: arrivals.append(state.timeline.tick), 0.0)
    state.prepare_frame()
    assert arrivals == [1] and not state.moving


def test_old_frames_leave_no_rows_for_the_garbage_collector():
    state = state_with(keys="s")
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        press(state, "S S S")
        gc.collect()
        assert not [row for row in gc.garbage if isinstance(row, Strip)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_a_slice_of_stepping_ends_when_a_key_comes():
    timeline = state_with().timeline
    assert not timeline.advance(Goal(tick=100_000), gives_way=lambda: timeline.tick > 0)
    assert timeline.tick == 1


def test_each_jumps_notice_goes_when_it_arrives(monkeypatch):
    state = state_with("cliff --algo sarsa --vs algo=qlearning", "", (100, 30))
    for episodes in (20, 30):  # the first mounts the notice's widget, and the second shows it again
        with monkeypatch.context() as stalled:
            stalled.setattr(state.timeline, "advance", lambda *arguments, **options: False)
            state.go_to_episode(episodes)
            assert f"Running to episode {episodes}." in text_of(state)
        wait(state)
        assert state.timeline.episodes == episodes and "Running" not in text_of(state)
