import pytest

from tdtui.agents.methods import METHODS
from tdtui.errors import Failure
from tdtui.ui.view import View
from tests.screens import driven, press, send, shown, state_with, text_of, wait


def current_line(state):
    (row,) = [row for row in text_of(state).split("\n") if row.startswith("│▶")]
    return row.strip("│▶≠ ").partition("  ")[0]


def test_a_step_is_walked_a_line_at_a_time_with_its_variables():
    state = state_with("--epsilon 0 --ties first", "V .")
    assert (state.timeline.tick, current_line(state)) == (1, "Q = self.Q")
    press(state, ". .")
    assert current_line(state) == "delta = r + self.gamma * next_value - Q[s][a]"
    for text in ("delta = -1 + 1 × 0 − 0 = -1", "s = 36 (a4)", "a = 0 (up)", "s2 = 24 (a3)", "alpha = 0.5"):
        assert text in text_of(state)
    assert not View.all_of(state)[0].values.any()  # the line that writes has not run yet
    press(state, ".")
    assert "Q(a4,up) ← 0 + 0.5 × (-1) = -0.5" in text_of(state)
    assert View.all_of(state)[0].values.min() == -0.5


def test_b_goes_back_through_the_same_lines_and_steps():
    state, seen = state_with("--algo sarsa --lambda 0.5", "s V"), []
    for _ in range(25):
        press(state, ".")
        seen.append((state.timeline.tick, current_line(state), View.all_of(state)[0].values.tolist()))
    for expected in reversed(seen[:-1]):
        press(state, "b")
        assert (state.timeline.tick, current_line(state), View.all_of(state)[0].values.tolist()) == expected


def test_s_finishes_the_step_before_it_takes_another():
    state = state_with("", "V . s")
    assert state.timeline.tick == 1
    press(state, "s")
    assert state.timeline.tick == 2


def test_sarsa_and_q_learning_are_one_line_apart():
    rows = [row for row in text_of(state_with("--algo sarsa --vs algo=qlearning", "V")).split("\n") if "≠" in row]
    assert [row.strip("│≠ ") for row in rows] == [
        "next_value = 0.0 if terminated else Q[s2][self.next_action]",
        "next_value = 0.0 if terminated else max(Q[s2])",
    ]


@pytest.mark.parametrize("algo", METHODS)
def test_every_method_can_be_walked(algo):
    try:
        state = state_with(f"4x3 --algo {algo}", "S V b")
    except Failure:
        state = state_with(f"blackjack --algo {algo}", "S V b")
    assert current_line(state)


def test_a_users_file_is_shown_and_r_reloads_it(tmp_path):
    text = "import tdtui\nclass Mine(tdtui.Agent):\n    def update(self, s, a, r, s2, terminated):\n        {}\n"
    (tmp_path / "mine.py").write_text(text.format("self.Q[s][a] = 1 / 0"))
    state = state_with(f"--algo {tmp_path}/mine.py", "s")
    assert "mine.py:4: ZeroDivisionError" in text_of(state)
    (tmp_path / "mine.py").write_text(text.format("self.Q[s][a] = 7 * r"))
    press(state, "r V .")
    assert current_line(state) == "self.Q[s][a] = 7 * r"
    assert state.run.values.any()


@pytest.mark.parametrize(
    ("flags", "size"), [("", (80, 24)), ("--algo sarsa --vs algo=qlearning", (160, 45))], ids=["one", "two"]
)
def test_picture(snap_compare, flags, size):
    assert snap_compare(shown(state_with(flags, "S S V . . .", size)), terminal_size=size)


def test_on_a_large_world_the_text_comes_first_and_then_the_variables():
    state = state_with("gambler", "s", (100, 30))
    send(state, "V")
    first = driven(state).app.frame.text()
    assert "def " in first and "b walks back" not in first and "Pause to see" not in first
    wait(state)
    assert "b walks back" in text_of(state)
