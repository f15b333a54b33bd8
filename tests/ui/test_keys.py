"""What the keys do, read back from the screen."""

import math
import re

import pytest

from tdtui.agents.step import EXPLORED
from tdtui.solvers.routes import greedy_return
from tdtui.ui.dialogs.help import key_entries
from tdtui.ui.keys import KEYS
from tdtui.ui.layout import SMALLEST
from tdtui.ui.view import View
from tests.screens import click, click_at, counter, frame_of, press, send, state_with, text_of, wait
from tests.support import trained

ROUTE = "right up " + "right " * 11 + "down"


def cells_of(state):
    frame = frame_of(state)
    return frame.chars, frame.inks


def test_no_key_has_two_meanings():
    keys = [key for action in KEYS for key in action.keys.split(",")]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("size", [(80, 24), (40, 16)])
def test_help_lists_every_key(size):
    state = state_with(keys="?", size=size)
    text = text_of(state)
    for _ in range(len(KEYS) // (size[1] - 5)):
        press(state, "pagedown")
        text += text_of(state)
    assert [about for _, about in key_entries(KEYS) if about[:25] not in text] == []


def test_every_help_page_opens():
    state, seen = state_with(keys="?"), set()
    while (text := text_of(state)) not in seen:
        seen.add(text)
        press(state, "right")
    assert len(seen) >= 8


def test_steps_and_episodes_are_those_of_train():
    state = state_with(keys="s s s")
    assert (counter(text_of(state), "step"), counter(text_of(state), "episode")) == (3, 0)
    press(state, "S S")
    assert state.run.values.tolist() == trained("cliff", "seed=1", episodes=2).values.tolist()


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("E", "ε 0.15"),
        ("e", "ε 0.05"),
        ("e e", "ε 0.02"),
        ("e e e e e e", "ε 0.00"),
        ("a", "α 0.45"),
        ("g", "γ 0.99"),
        ("L", "λ 0.10"),
    ],
)
def test_dials(keys, shown):
    assert shown in text_of(state_with(keys=keys)).split("\n")[0]


@pytest.mark.parametrize(
    ("flags", "keys", "reason"),
    [
        ("--algo double-q", "L", "no λ"),
        ("--algo sarsa --n 3", "L", "two ways to reach back"),
        ("--alpha 1/n", "L", "traces move many at once"),
        ("walk", "E", "makes no difference"),
        ("ab", "d", "already chosen"),
        ("walk", "x", "not a map"),
        ("", "b", "nothing to go back to"),
        ("", "p 'alpha=7 enter", "from 0 to 1"),
        ("", "p 'alpah=1 enter", "did you mean 'alpha'"),
        ("", "w 'missing.txt enter", "missing.txt"),
        ("ab", "m 'sarsa enter", "names no actions"),
        ("driving", "S s", "recording is over"),
        ("walk19 --alpha 1 --lambda 1", "j '500 enter", "diverged"),
    ],
)
def test_refusals_say_why(flags, keys, reason):
    assert reason in " ".join(text_of(state_with(flags, keys)).replace("│", "").split())


def test_typed_settings_apply_without_a_restart_where_they_can():
    state = state_with(keys="S p '--alpha_0.3_ε=1/k enter")
    assert (state.timeline.episodes, state.run.agent.alpha, state.run.agent.epsilon) == (1, 0.3, 0.5)
    press(state, "p 'init=5 enter")
    assert (state.timeline.tick, state.run.values.tolist()[0], state.run.agent.alpha) == (0, 5, 0.3)


def test_the_working_keeps_the_settings_that_its_step_used():
    state = state_with(keys="S s")
    before = re.search(r"δ = .*", text_of(state))[0]
    press(state, "g g a")
    assert before in text_of(state)


@pytest.mark.parametrize(
    "flags", ["", "maze", "blackjack", "walk19 --n 4", "--vs algo=sarsa", "4x3 --algo policy-iteration"]
)
def test_going_back_and_forward_shows_the_same_screens(flags):
    state = state_with(flags, "S S")
    frames = []
    for _ in range(12):
        press(state, "s")
        frames.append(text_of(state))
    last = cells_of(state)
    for earlier in frames[-2::-1]:
        press(state, "b")
        unmarked = re.sub(r" rewound( \d+ (step|sweep)s?)? ", lambda found: "─" * len(found[0]), text_of(state))
        assert unmarked == earlier
    press(state, "s " * 11)
    assert cells_of(state) == last


def test_back_an_episode():
    state = state_with(keys="S")
    first = state.timeline.tick
    press(state, "S s B B")
    assert state.timeline.tick == first
    press(state, "B")
    assert state.timeline.tick == 0


def test_a_change_while_rewound_starts_a_new_future_and_can_be_undone():
    state = state_with(keys="S S S")
    furthest, values = state.timeline.tick, state.run.values.tolist()
    press(state, "B B E")
    assert not state.timeline.rewound
    press(state, "U j 'latest enter")
    assert (state.timeline.tick, state.run.values.tolist(), state.run.agent.epsilon) == (furthest, values, 0.1)


@pytest.mark.parametrize("keys", ["r", "m 'sarsa enter", "w 'walk enter", "c 'sarsa enter", "m down tab"])
def test_starting_again_can_be_undone(keys):
    state = state_with(keys="S S")
    timeline = state.timeline
    press(state, keys)
    assert state.timeline.tick == 0
    press(state, "U")
    assert (state.timeline, state.timeline.episodes) == (timeline, 2)


def test_stray_restarts_do_not_push_real_work_off_the_undo_list():
    state = state_with(keys="S " + "r " * 15 + "U " * 15)
    assert state.timeline.episodes == 1


def test_jumping_by_number_bookmark_and_click():
    state = state_with(keys="j '40 enter k 'forty enter j 's_1,234 enter", size=(140, 42))
    assert state.timeline.tick == 1234
    press(state, "j 'forty enter")
    assert state.timeline.episodes == 40
    rows = text_of(state).split("\n")
    y = next(y for y, row in enumerate(rows) if re.search(r" 0 +10 +20 +30 ", row))
    click_at(state, rows[y].rindex("20") + 1, y - 3)
    assert state.timeline.episodes == 20


def test_clicking_either_kind_of_sparkline():
    state = state_with(keys="j '100 enter")
    rows = text_of(state).split("\n")
    y = next(y for y, row in enumerate(rows) if "return" in row) + 1
    click_at(state, 75, y)  # the latest episodes, a column each, end at column 77
    assert state.timeline.episodes == 98
    click_at(state, 67, y + 2)  # halfway along the whole run
    assert 45 <= state.timeline.episodes <= 55


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (120, 30), (120, 36), (140, 42), (200, 55)])
def test_a_comparison_always_shows_both_agents_and_where_they_differ(size):
    state = state_with("--vs algo=sarsa", "j '100 enter s s", size)
    assert "differs" in text_of(state)
    agents = (state.display.palette.agent, state.display.palette.explorer)
    columns = {x for row in cells_of(state)[1] for x, ink in enumerate(row) if ink in agents}
    assert {x < size[0] // 2 for x in columns} == {True, False}


def test_tab_brings_up_what_a_small_comparison_has_no_room_for():
    assert text_of(state_with("--vs algo=sarsa", "s tab")).count("World") == 2


def test_six_phases_make_one_step():
    state = state_with("--algo sarsa --lambda 0.9", "S s s")
    old, seen = state.run.values.tolist(), []
    for _ in range(6):
        press(state, ".")
        seen.append((text_of(state), View.all_of(state)[0].values.tolist() == old))
    for (text, unchanged), words, expected in zip(
        seen, ["π is up", "reward -", "target = ", "δ = -", ") ← -", "γλ = 0.9"], [True] * 4 + [False] * 2, strict=True
    ):
        assert words in text
        assert unchanged == expected
    assert state.run.values.tolist() == state_with("--algo sarsa --lambda 0.9", "S s s s").run.values.tolist()


def test_the_forward_view_stands_beside_the_traces_on_a_small_screen():
    assert re.search(r"G\(n\) +weight", text_of(state_with("walk --lambda 0.7", "S s")))


@pytest.mark.parametrize(
    ("order", "chances"),
    [
        ("before", "up 0.25, right 0.25, down 0.25, left 0.25"),
        ("after", "up 0.3167, right 0.3167, down 0.3167, left 0.05"),
    ],
)
def test_the_chances_shown_are_those_at_the_time_of_choosing(order, chances):
    """Bumping into a wall lowers that action's value, which a choice made before the update cannot know."""
    assert f"π is {chances}" in text_of(state_with(f"--epsilon 0.2 --next-action {order}", "d left d ."))


@pytest.mark.parametrize(
    ("flags", "keys", "holds"),
    [
        ("", "u 'falls enter", lambda run: run.step.reward == -100),
        ("", "u 'goal enter", lambda run: run.step.terminated),
        ("", "u 'episode_ends enter", lambda run: run.step.done),
        ("", "u 'explores enter", lambda run: run.step.reason == EXPLORED),
        ("", "u 'above enter '50 enter", lambda run: abs(run.latest.main.parts.delta) > 50),
        ("walk", "u 'reward enter '1 enter", lambda run: run.step.reward == 1),
        ("", "up up up up right u 'visited enter", lambda run: run.step.next_state == run.world.index["b1"]),
        ("", "up up u 'changes enter", lambda run: any(run.values.tolist()[24 * 4 : 25 * 4])),
        ("", "u 'optimal enter", lambda run: greedy_return(run.world, run.values, 1.0) == -13),
    ],
)
def test_run_until_stops_on_the_first_step_that_fits(flags, keys, holds):
    state, slow = state_with(flags, keys), state_with(flags).run
    assert "Stopped" in text_of(state)
    slow.advance(1)
    while not holds(slow):
        slow.advance(slow.step.count + 1)
    assert state.timeline.tick == slow.step.count


def test_keys_typed_ahead_of_a_slow_move_act_where_it_ends(monkeypatch):
    monkeypatch.setattr("tdtui.ui.state.KEY_SECONDS", 0)
    monkeypatch.setattr("tdtui.ui.app.SEEK_TYPEAHEAD", 60)
    state = state_with()
    send(state, *"SSSsbbE")
    wait(state)
    assert text_of(state) == text_of(state_with(keys="S S S s b b E"))


@pytest.mark.parametrize(("burst_seconds", "showing"), [(0, "truth"), (60, "estimate")])
def test_a_key_that_only_looks_waits_for_a_slow_move_only_in_its_burst(burst_seconds, showing, monkeypatch):
    monkeypatch.setattr("tdtui.ui.app.SEEK_TYPEAHEAD", 60)
    monkeypatch.setattr("tdtui.ui.app.BURST_SECONDS", burst_seconds)
    state = state_with(keys="u 'above enter '1e9")
    send(state, "enter")
    send(state, "v")
    assert state.playback.seek and state.selection.showing == showing


@pytest.mark.parametrize("flags", ["--lambda 0.9", "--algo dyna-q", "--algo sarsa --n 4", "--vs algo=double-q"])
def test_a_pause_at_full_speed_shows_what_a_jump_to_that_step_does(flags):
    state = state_with(flags)
    state.playback.pace.speed = math.inf
    press(state, "space space")
    jumped = state_with(flags, f"j 's{state.timeline.tick} enter")
    assert state.timeline.tick > 1 and text_of(state).split("\n")[1:-1] == text_of(jumped).split("\n")[1:-1]


def test_run_until_can_be_cancelled():
    state = state_with(keys="u 'above enter '1e9")
    send(state, "enter")
    assert "running" in text_of(state)
    press(state, "escape")
    assert "paused" in text_of(state)


def test_run_until_says_which_learner():
    state = state_with("--vs epsilon=0.9 --epsilon 0", "u 'explores enter")
    assert "for learner 2" in text_of(state)
    assert state.timeline.runs[1].step.reason == EXPLORED


def test_inspecting_and_finding_the_last_change():
    state = state_with(keys="S S S")
    press(state, "up")
    state.selection.cursor = cell = state.world.index["a3"]
    assert re.search(r"right +-[\d.]+ +-12 ", text_of(state))  # beside the estimate, q*(a3, right)
    pairs, changes, slow = slice(4 * cell, 4 * cell + 4), [], state_with().run
    for count in range(1, state.timeline.tick + 1):
        before = slow.values.tolist()[pairs]
        slow.advance(count)
        changes += [count] * (slow.values.tolist()[pairs] != before)
    for count in changes[:-4:-1]:
        press(state, "enter")
        assert state.timeline.tick == count


def test_the_mouse_picks_cells_and_presses_footer_keys():
    state = state_with()
    click(state, "│2 ", offset=10)
    assert "Inspect c2" in text_of(state)
    click(state, "s step")
    assert state.timeline.tick == 1


@pytest.mark.parametrize("flags", ["", "--algo sarsa", "--lambda 0.5", "--algo mc-control", "--vs algo=sarsa"])
def test_driving_off_the_cliff_and_home(flags):
    state = state_with(flags, "d " + ROUTE)
    assert [(run.step.episodes, run.step.count, run.step.total_return) for run in state.timeline.runs] == [
        (1, 14, -113)
    ] * len(state.timeline.runs)


def test_sarsa_learns_from_the_action_that_the_driver_takes_next():
    state = state_with("--algo sarsa --alpha 1", "d right left right")
    left = state.world.pairs(state.world.index["a4"])[3]
    assert state.run.values.tolist()[left] == -101


def test_the_driver_sees_each_new_hand_before_choosing():
    state = state_with("blackjack --algo sarsa", "d")
    for _ in range(10):
        shown = state.world.states[View.all_of(state)[0].agent]
        press(state, "1" if shown.startswith("natural") else "2")
        assert f"{shown} → stick (your choice)" in text_of(state)


def test_a_demonstration_changes_nothing():
    state = state_with(keys="j '300 enter")
    before = cells_of(state)
    send(state, "D")
    state.modes[0].pace.speed = 10_000
    wait(state)
    assert "ends after 13 steps, with return -13" in text_of(state)
    press(state, "escape")
    assert cells_of(state) == before


def test_editing_moves_the_truth_and_saves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = state_with(keys="j '5 enter s x")
    state.selection.cursor = state.world.index["f3"]
    press(state, "w up w")
    assert "best -17" in text_of(state)
    press(state, "up w")
    assert state.notice.alarm
    assert state.world.grid.tile(0, 5).kind == "floor"
    press(state, "r '-5 enter ctrl+s 'walled enter")
    assert "best -21" in text_of(state_with("walled.toml", "S"))


def test_a_shared_setting_changes_for_both_and_a_differing_one_for_the_chosen():
    state = state_with("--vs alpha=0.2", "E 2 A")
    assert [(run.agent.epsilon, run.agent.alpha) for run in state.timeline.runs] == [(0.15, 0.5), (0.15, 0.25)]


@pytest.mark.parametrize(
    ("flags", "words"), [("walk --vs algo=mc", "same transitions"), ("--vs algo=sarsa", "level by episode")]
)
def test_a_comparison_says_what_is_shared(flags, words):
    assert words in text_of(state_with(flags, "S"))


def test_a_large_map_scrolls_with_the_agent_and_solves_in_the_background(tmp_path):
    (tmp_path / "big.txt").write_text("\n".join(["G" + "." * 49, *["." * 50] * 48, "." * 49 + "S"]))
    state = state_with(str(tmp_path / "big.txt"))
    assert "best" not in text_of(state).replace("best action", "")
    press(state, "d " + "up " * 30 + "left " * 30 + "d")
    assert "best -98" in text_of(state)
    assert re.search(r"│20 .*●", text_of(state))


def test_too_small_and_back():
    state = state_with(keys="S")
    before, state.display.size = cells_of(state), (SMALLEST[0] - 1, 10)
    assert "too small" in text_of(state)
    state.display.size = (80, 24)
    assert cells_of(state) == before


def test_many_seeds_and_a_sweep():
    state = state_with("maxbias", "n [")
    assert "seeds 1 to 100" in text_of(state)
    results = state.modes[0].results
    press(state, "E")
    assert state.modes[0].job.experiment.settings[0].epsilon.constant == 0.15
    assert state.modes[0].results is not results
    press(state, "escape N 'epsilon=0,1 enter")
    assert re.search(r"│ 1 +-0\.0[3-6]", text_of(state))  # a random agent goes left half the time, for -0.1
