"""The one thing that each scene should show, and the layout that gives it room."""

import random
import re

import pytest

from tdtui.drawing.ascii import ascii_text
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN, Palette
from tdtui.ui.fitting import EachLearner, Size, Slot, any_of, column, fit, row
from tdtui.ui.layout import arrange, arrange_rows
from tdtui.ui.pane import Rect
from tdtui.ui.panels import panel_panes
from tdtui.ui.terminal.painting import difference
from tdtui.ui.view import View
from tdtui.worlds.catalog import built_in
from tests.lessons.helpers import begun, lesson_of
from tests.screens import frame_of, press, state_with, text_of

PROJECTOR = (100, 30)
FIVE = {"world", "values", "traces", "reward", "update"}


def plans_at(state, size):
    return arrange(state, Rect(0, 0, size[0], size[1] - 2))


def test_the_sizes_of_greatest_worth_are_chosen_and_stretched():
    one = Slot("one", (Size(10, 5, 1), Size(30, 5, 5)), stretch=0)
    two = Slot("two", (Size(10, 5, 1), Size(20, 10, 4)))
    either = any_of(row(one, two), column(one, two))
    assert [placed.rect for placed in fit(either, Rect(0, 0, 45, 10))] == [(0, 0, 30, 10), (30, 0, 15, 10)]
    assert [placed.rect for placed in fit(either, Rect(0, 0, 45, 16))] == [(0, 0, 45, 5), (0, 5, 45, 11)]
    assert [placed.learner for placed in fit(EachLearner(two), Rect(0, 0, 20, 5))] == [0, 1]
    assert fit(either, Rect(0, 0, 9, 9)) == []


@pytest.mark.parametrize("flags", ["cliff", "windy", "maze", "frozenlake8", "blackjack", "walk19", "maxbias", "ab"])
def test_every_panel_is_there_from_80_by_24_and_they_tile_the_screen(flags):
    state = state_with(flags)
    for size in [(40, 16), (45, 30), (64, 20), (80, 24), (100, 30), (133, 37), (160, 45), (250, 70)]:
        (plan,) = plans_at(state, size)
        cells = [(x, y) for r in plan.values() for x in range(r.x, r.x + r.width) for y in range(r.y, r.y + r.height)]
        assert sorted(cells) == [(x, y) for x in range(size[0]) for y in range(size[1] - 2)]
        assert "world" in plan and (size[0] < 80 or set(plan) >= FIVE)


@pytest.mark.parametrize("flags", ["cliff", "cliff --vs algo=sarsa", "blackjack"])
def test_tab_reaches_every_panel_on_the_smallest_terminal(flags):
    state, seen = state_with(flags, "S", (40, 16)), set()
    for _ in FIVE:
        press(state, "tab")
        assert state.selection.focus in plans_at(state, (40, 16))[0] and "too small" not in text_of(state)
        seen.add(state.selection.focus)
    assert seen == FIVE


def test_the_cliff_race_shows_two_routes_and_counts_the_falls():
    state = state_with("cliff --algo sarsa --vs algo=qlearning", "j '500 enter", PROJECTOR)
    rows = text_of(state).split("\n")
    sarsa, qlearning = (
        [y for y, row in enumerate(rows) if "▶━━━" * 5 in row[half]] for half in (slice(50), slice(50, 100))
    )
    edge = next(y for y, row in enumerate(rows) if "≈" in row) - 2
    assert qlearning == [edge] and max(sarsa) < edge
    assert re.findall(r"✕ (\d+) falls", text_of(state)) == [str(run.step.total_falls) for run in state.timeline.runs]
    assert text_of(state).count("]") == 2 and not re.search(r"│ *\] ", text_of(state))


def test_at_the_mazes_first_goal_a_trail_stands_beside_one_cell():
    state = state_with("maze --lambda 0.9 --vs lambda=0", "u 'goal enter", PROJECTOR)
    frame, plans = frame_of(state), plans_at(state, PROJECTOR)
    ramp = {shade.ink.back for shade in state.display.palette.ramps["values"]}
    lit = []
    for rect in (plan["values"] for plan in plans):
        inside = frame.inks[rect.y + 2 : rect.y + rect.height]
        lit.append(sum(ink.back in ramp for row in inside for ink in row[rect.x : rect.x + rect.width]))
    assert lit[0] >= 40 and lit[1] == 0  # its one cell has the colour of the update
    assert "Episode length" in frame.text() and "shortest 14" in frame.text()


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        ("cliff --algo qlearning", ["World", "Eligibility traces", "Q values", "Reward", "Update"]),
        ("cliff --algo value-iteration", ["Changes", "Error"]),
        ("walk --algo mc", ["Visits and returns", "Error"]),
    ],
)
def test_titles_say_what_is_shown(flags, titles):
    assert set(titles) <= set(re.findall(r"╭─ ([\w ]+) ─", text_of(state_with(flags, "S"))))


def test_two_predictors_share_one_walk_and_one_chart_of_estimates():
    state = state_with("walk --algo td --vs algo=mc", "j '20 enter", PROJECTOR)
    text = text_of(state)
    assert text.count("World") == text.count("Values") == 1 and "┄ exact" in text
    for marker, run in zip("●▲", state.timeline.runs, strict=True):
        assert re.search(marker + " +" + " +".join(f"{value:.3f}" for value in run.values[1:6]), text)


def test_changes_are_marked_in_the_episodes_where_they_were_made():
    state = state_with(
        "cliff", "j '50 enter p 'epsilon=0.3 enter j '150 enter x up up up left w escape j '200 enter", (160, 45)
    )
    press(state, "escape tab tab tab tab z")
    rows = text_of(state).split("\n")
    axis = next(row for row in rows if re.search(r" 50 +100 +150 ", row))
    for label, episode in (("┊ε 0.3", " 50"), ("┊map changed", "150")):
        assert next(row.index(label) for row in rows if label in row) == pytest.approx(axis.index(episode) + 1, abs=1.5)


def test_a_lit_cell_shows_the_number_that_the_working_changed():
    text = text_of(state_with("cliff --algo qlearning", "s", PROJECTOR))
    assert "Q(a4,left) ← 0 + 0.5 × (-1) = -0.5" in text and "←-.50" in text


@pytest.mark.parametrize("depth", ["16", "none"])
def test_without_shades_the_cliffs_values_are_numbers(depth):
    assert re.search(r"│ *4 +-13 ", text_of(state_with("cliff", "j '500 enter", palette=Palette(depth))))


def test_the_weights_of_a_lambda_return_add_up_by_hand():
    state = state_with("A,0,B,1,C,2,D,4 --algo lambda-return --lambda 0.5", "s shift+tab shift+tab z")
    assert "later" in text_of(state) and "Gλ" not in text_of(state)
    press(state, "S")
    assert re.search(r"0.500 +0.250 +0.125 +0.125", text_of(state)) and re.search(r"G\(n\) +0 +1 +3 +7", text_of(state))
    assert "G(n) = 1.5 " in text_of(state)  # 0.25 × 1 + 0.125 × 3 + 0.125 × 7


def test_policy_iteration_shows_its_own_policys_values():
    state = state_with("corners --algo policy-iteration --policy random", "s", PROJECTOR)
    assert re.search(r"-14\S* +-20\S* +-22", text_of(state)) and "present policy" in text_of(state)  # Figure 4.1


def test_example_4_1_has_four_shades_after_three_sweeps():
    view = View.all_of(state_with("corners", "s s s"))[0]
    assert len({view.scale.shade(view.palette, value) for value in view.values[view.world.reachable]}) == 4


@pytest.mark.parametrize("world", built_in())
def test_every_panel_stays_inside_any_box(world):
    rng = random.Random(world)
    state = state_with(world, "s s s")
    for _ in range(12):
        state.display.palette = Palette(rng.choice(["truecolor", "256", "16", "none"]), rng.random() < 0.3)
        for kind in sorted(FIVE):
            width, height = rng.choice([8, 13, 26, 40, 61, 130]), rng.choice([3, 4, 5, 7, 12, 31])
            canvas = Canvas(width + 2, height + 2, state.display.palette)
            (pane,) = panel_panes(state, [{kind: Rect(0, 0, width, height)}])
            pane.draw(canvas.part(1, 1, width, height))
            assert {*canvas.chars[0], *canvas.chars[-1], *(row[x] for row in canvas.chars for x in (0, -1))} == {" "}
            assert canvas.text().isascii() or not canvas.palette.ascii_only


@pytest.mark.parametrize("size", [(80, 24), PROJECTOR])
def test_q_keeps_its_numbers_beside_the_code(size):
    text = text_of(state_with("cliff --algo qlearning", "j '300 enter V", size))
    assert re.search(r"-12 +-11 +-10", text)  # along the cliff's edge


@pytest.mark.parametrize("size", [(80, 24), PROJECTOR, (160, 45)])
@pytest.mark.parametrize(("flags", "kind"), [("maze --lambda 0.9", "traces"), ("maze --algo dyna-q", "model")])
def test_a_map_beside_the_world_gets_the_same_room(flags, kind, size):
    world, other = arrange_rows(state_with(flags), Rect(0, 0, size[0], size[1] - 8), [["world", kind]], {})
    assert world.rect[2:] == other.rect[2:]


def test_an_accumulating_trace_is_seen_to_grow():
    state = state_with("A,0,A,0,A,0,B,1 --algo td --lambda 0.5 --gamma 1", "tab tab z")
    lengths = []
    for _ in range(3):
        press(state, "s")
        lengths.append(2 * text_of(state).count("█") + text_of(state).count("▌"))
    assert [length / lengths[0] for length in lengths] == pytest.approx([1, 1.5, 1.75], abs=0.05)


def test_a_tie_is_not_drawn_as_a_plus_sign_before_a_number():
    text = text_of(state_with("corners --algo policy-iteration", "s s s", (160, 45)))
    assert "-2.94" in text and not re.search(r"\+ ?-2\.94", text)


def test_a_comparison_gives_both_returns_and_keeps_the_spaces_between_words():
    state = state_with("cliff --algo mc-control --vs algo=sarsa", "s " * 30, (104, 30))
    one, other = (run.step.episode_return for run in state.timeline.runs)
    assert f"return so far {one:g} | {other:g}" in text_of(state)
    for state.display.size in [(width, 30) for width in range(80, 120, 5)]:
        assert "tothe" not in text_of(state)


@pytest.mark.parametrize("width", [90, 100, 110])
def test_neighbours_large_digits_keep_apart(width):
    state = state_with("gridworld --algo policy-evaluation", "j '40 enter tab tab tab z", (width, 30))
    middles = [line.strip("│ 12345") for line in text_of(state).split("\n") if "▄" in line and "█" in line]
    assert middles and all(len(re.findall(r" {3,}", line)) >= 4 for line in middles)


def test_sweeps_are_counted_as_sweeps():
    text = text_of(state_with("4x3 --algo value-iteration --vs algo=policy-iteration", "s s s b", (160, 45)))
    top_line, *panels, _ = text.split("\n")
    assert "sweep 2 " in top_line and "rewound 1 sweep" in text and "value at the start" in text
    assert not re.search("episode|step", "".join([top_line, *panels]))
    assert "episode 0" in text_of(state_with("4x3 --algo value-iteration --vs algo=qlearning"))


@pytest.mark.parametrize("flags", ["maze --algo dyna-q --vs algo=prioritized-sweeping", "shortcut --vs bonus=0.001"])
def test_two_planners_both_show_their_models(flags):
    assert all("model" in plan for plan in plans_at(state_with(flags), (80, 24)))


def test_beside_a_planners_model_the_other_learner_shows_its_traces():
    text = text_of(state_with("maze --algo dyna-q --vs 'algo=sarsa lambda=0.9'", "s s s", (160, 45)))
    assert "Model 1" in text and "Eligibility traces 2" in text and "Model 2" not in text


@pytest.mark.parametrize("flags", ["maze --algo dyna-q --planning 50", "shortcut --vs bonus=0.001"])
def test_a_step_with_much_planning_sends_under_a_kilobyte(flags):
    state, sizes = state_with(flags, "j '30 enter s"), []
    for _ in range(30):
        before = frame_of(state)
        press(state, "s")
        sizes.append(len(difference(before, frame_of(state)).encode()))
    assert max(sizes) <= 2500 and sum(sizes) / len(sizes) < 1000, sizes


def test_the_backup_diagram_and_the_best_return_stay_put_while_stepping():
    state, routes, places = state_with("cliff --seed 7", "j '30 enter"), set(), set()
    for _ in range(60):
        press(state, "s")
        text = text_of(state)
        routes.add(re.search(r"greedy (loops|-\d+)", text)[1])
        for y, line in enumerate(text.split("\n")):
            places.update((mark, y, line.index(mark)) for mark in ("●─○─┼●", "best -13") if mark in line)
        assert " ╰●" in text
    assert len(routes) > 1 and len(places) == 2, (routes, places)


@pytest.mark.parametrize("method", ["qlearning", "value-iteration"])
def test_gymnasiums_taxi_is_a_map(method):
    pytest.importorskip("gymnasium")
    assert "passenger at" in text_of(state_with(f"gym:Taxi --algo {method}", "s s s"))


def test_with_room_blackjack_shows_the_whole_hand():
    state = state_with("blackjack", "S tab z", (160, 45))
    run = state.run
    actions = [run.world.action_name(pair) for pair in run.episode_pairs(0, run.step.time)]
    assert len(actions) > 1 and re.findall("hit|stick", text_of(state)) == actions
    assert text_of(state).count("you") == len(actions) and run.world.states[run.step.next_state] in text_of(state)


def test_a_lesson_stacks_two_wide_pictures_on_a_tall_screen():
    lesson = lesson_of('[[page]]\ntitle = "Two"\ntext = "Look."\nworld = "cliff"\nvs = "algo=sarsa"\nshow = ["world"]')
    for size, rows in (((160, 45), 2), ((80, 24), 1)):
        state, _ = begun(lesson, size=size)
        assert sum("World" in row for row in text_of(state).split("\n")) == rows


def test_in_16_colours_no_number_is_black_on_the_terminals_own_background():
    frame = frame_of(state_with("maze --algo prioritized-sweeping", "j '2 enter", palette=Palette("16")))
    assert PLAIN._replace(fore="black") not in {ink for row in frame.inks for ink in row}


def test_in_ascii_no_shade_reads_as_a_minus_sign_and_no_symbols_run_together():
    state = state_with("frozenlake --algo value-iteration --gamma 0.9", "s " * 8, palette=Palette("none", True))
    assert "0.004 0.004" in text_of(state) and ascii_text("γλ = κ√τ") == "gamma lam = kappa sqrt tau"


def test_a_narrow_equation_drops_its_remark_and_keeps_its_spaces():
    text = text_of(state_with("4x3 --algo off-policy-mc", "j '200 enter S"))
    assert "Q(S,A) ← Q(S,A) + W/C [ G − Q(S,A) ] " in text and "afterA" not in text
