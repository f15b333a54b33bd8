"""Planning on the screen: the model, the queue, the working and the replay."""

import numpy as np
import pytest

from tdtui.agents.agent import Agent
from tdtui.agents.custom import register
from tdtui.drawing.working import working
from tdtui.runs.live import LiveRun
from tdtui.runs.planning import PartOfStep, beliefs_of, queue_of
from tdtui.runs.saving import load, save
from tdtui.runs.timeline import Goal
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.modes.planning import PlanningReplay
from tests.classroom.pairs import Pair, panels
from tests.drawing.test_working import live, sums_in
from tests.lessons.helpers import begun
from tests.screens import press, shown, state_with, text_of
from tests.support import settings_for, world_named

SWEEP = "maze --algo prioritized-sweeping --planning 10 --alpha 1"


def lines_of(run):
    return [note.text for note in working(run, np.inf)]


def stale_names(run):
    return {run.entry_name(pair)[2:-1] for pair in np.flatnonzero(beliefs_of(run).stale(run.world))}


@pytest.mark.parametrize("text", ["dyna-q", "dyna-q bonus=0.01", "dyna-q alpha=1/n", "prioritized-sweeping"])
def test_the_working_replays_every_update_in_order(text):
    run, checked = live("4x3", f"gamma=0.9 algo={text}"), 0
    entries = {run.entry_name(pair): pair for pair in range(len(run.values))}
    for count in range(1, 60):
        values = run.values
        run.advance(count)
        for line in lines_of(run):
            for left, right in sums_in(line):
                assert left == pytest.approx(right, abs=2e-3), line
                checked += 1
            name, _, arithmetic = line.rpartition(": ")[2].partition(" ← ")
            if name in entries:
                assert float(arithmetic.split()[0]) == pytest.approx(values[entries[name]], abs=1e-4), line
                values[entries[name]] = float(arithmetic.split()[-1])
        assert values == pytest.approx(run.values, abs=1e-4)
    assert checked > 200


def test_the_working_names_priorities_and_what_is_queued():
    run = live("A,go,0,B,go,8", "algo=prioritized-sweeping alpha=0.5 gamma=0.5")
    run.advance(2)
    assert lines_of(run)[2:] == [
        "δ = 8 + 0.5 × 0 − 0 = +8",
        "|δ| > θ = 0.0001, so Q(B,go) is queued",
        "2 planned updates; 2 moved a value",
        "planned 1: Q(B,go) ← 0 + 0.5×(8 + 0.5×0 − 0) = 4",
        "  B → go → the end; priority 8; queues A,go (2)",
        "planned 2: Q(A,go) ← 0 + 0.5×(0 + 0.5×4 − 0) = 1",
        "  A → go → B; priority 2; queues nothing",
    ]


def test_the_bonus_names_its_tau():
    run = live("A,go,0,B,go,0,C,go,0,D,go,0,E,go,0", "algo=dyna-q bonus=0.5 planning=30")
    run.advance(5)
    lines = lines_of(run)
    at = lines.index("  A → go → B; bonus κ√τ with τ = 4")
    assert "(0 + 0.5×2 + " in lines[at - 1]


def test_a_users_own_planning_is_told_from_its_real_update():
    class Replayer(Agent):
        def update(self, s, a, r, s2, terminated):
            for reward in (r, 7.0):
                self.Q[s][a] += self.alpha * (reward + self.gamma * max(self.Q[s2]) - self.Q[s][a])

    world = world_named("cliff")
    run = LiveRun(world, settings_for(world).read({"algo": register(Replayer).name}))
    run.advance(1)
    assert "1 planned update; 1 moved a value" in lines_of(run)


@pytest.mark.parametrize("count", range(1, 7))
def test_part_of_a_step_is_the_step_with_less_planning(count):
    run = live("maze", "algo=prioritized-sweeping planning=7 alpha=1")
    shorter = live("maze", f"algo=prioritized-sweeping planning={count} alpha=1")
    for one in (run, shorter):
        one.advance(episodes=1)
    part = PartOfStep(run)
    part.show(0)
    part.show(count)
    assert (part.values.tolist(), queue_of(part)) == (shorter.values.tolist(), queue_of(shorter))


def test_a_wall_drawn_in_mid_run_makes_the_entries_that_enter_it_stale():
    state = state_with("maze --algo dyna-q --epsilon 1", "j '5 enter")
    assert not stale_names(state.run) and "stale" not in text_of(state)
    state.selection.inspect(state.world.index["e4"])
    press(state, "x w escape escape")
    assert stale_names(state.run) == {"d4,right", "e3,down", "f4,left", "e5,up"}
    assert "! 4 stale" in text_of(state)
    press(state, "j '20 enter")
    assert not stale_names(state.run)


def test_a_slip_is_not_stale_but_the_model_is_called_wrong():
    state = state_with("4x3 --algo dyna-q", "j '20 enter")
    assert not stale_names(state.run)
    assert "wrong" in text_of(state) and "wrong" not in text_of(state_with("maze --algo dyna-q"))


def test_keys_change_the_planning_steps():
    state = state_with("maze --algo dyna-q", "Y Y s")
    assert len(state.run.latest.planned) == 20 and "plan 20" in text_of(state)
    press(state, "y y y y y s")
    assert not state.run.latest.planned and state.timeline.tick == 2
    state = state_with("maze --algo prioritized-sweeping --planning 1", "y")
    assert "learns only by planning" in state.notice.text


def test_the_replay_spreads_value_while_the_agent_stands_still():
    state = state_with(SWEEP, "S b . . . .")
    tick, final, mode = state.timeline.tick, state.run.values, state.mode(PlanningReplay)
    for count in range(1, 11):
        press(state, ".")
        assert np.count_nonzero(mode.run.values) == count and f"planning {count} of 10" in text_of(state)
    assert np.array_equal(mode.run.values, final)
    press(state, "left left")
    assert "planned 8 of 10" in text_of(state)
    press(state, "escape")
    assert not state.modes and state.timeline.tick == tick and np.array_equal(state.run.values, final)


def test_the_replay_plays_by_itself_and_any_move_ends_it(monkeypatch):
    monkeypatch.setattr("tdtui.ui.modes.planning.SLOWEST", 1000)
    state = state_with(SWEEP, "S I")
    assert "planning 10 of 10" in text_of(state)
    press(state, "s")
    assert not state.modes


def test_there_may_be_nothing_to_replay():
    assert "does not plan" in state_with("maze", "s I").notice.text
    assert "planned nothing" in state_with(SWEEP, "s I").notice.text


@pytest.mark.parametrize(
    ("flags", "keys", "size"),
    [
        ("blocking", "j 'step_1003 enter", (80, 24)),
        (SWEEP, "S b . . . . . . . . .", (100, 30)),
        ("maxbias --algo prioritized-sweeping --planning 1", "j '30 enter s", (80, 24)),
    ],
    ids=["stale", "replay", "list"],
)
def test_picture(snap_compare, flags, keys, size):
    assert snap_compare(shown(state_with(flags, keys, size)), terminal_size=size)


def test_the_lessons_hand_worked_answers_and_its_invitation_to_replay(monkeypatch):
    monkeypatch.setattr("tdtui.ui.modes.planning.SLOWEST", 1000)
    state, player = begun("planning")
    answers = {}
    for _ in autoplay(state, player):
        if player.slide.right is not None:
            answers[player.slide.page + 1] = player.slide.options[player.slide.right]
        if 6 in answers:
            break
    assert (answers[3], answers[6]) == ("7", "14")
    press(state, "I")
    assert "planning 14 of 14" in text_of(state)


def test_a_saved_run_goes_on_as_the_original_does(tmp_path):
    state = state_with("blocking --algo prioritized-sweeping --vs 'algo=dyna-q bonus=0.01' --planning 2", "Y")
    state.timeline.advance(Goal(tick=900))
    save(state.timeline, tmp_path / "run.json")
    opened = load(tmp_path / "run.json")
    for line in (state.timeline, opened):
        line.advance(Goal(tick=2500))
    for mine, theirs in zip(state.timeline.runs, opened.runs, strict=True):
        assert mine.values.any() and np.array_equal(mine.values, theirs.values)
        assert (lines_of(mine), queue_of(mine)) == (lines_of(theirs), queue_of(theirs))


def test_a_class_sees_the_lecturers_replay(monkeypatch):
    monkeypatch.setattr("tdtui.ui.modes.planning.SLOWEST", 1000)
    pair = Pair(SWEEP)
    for keys in ("S I", "left left left", "right", "escape"):
        pair.lecture(keys)
        assert panels(pair.student) == panels(pair.lecturer), keys
