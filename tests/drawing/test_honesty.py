"""A picture must not say what is false, leave things out in silence, or use a mark that has no key."""

import re

import numpy as np
import pytest

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.chart import draw_chart
from tdtui.drawing.histograms import Histogram, draw_histograms
from tdtui.drawing.maps import Episode, draw_map
from tdtui.drawing.palette import PLAIN, Palette
from tdtui.drawing.pictures import draw_values
from tdtui.drawing.scale import Scale
from tdtui.drawing.series import Chart, Series
from tdtui.drawing.table_view import Part, TableView, tie_key
from tdtui.ui.pane import Rect
from tdtui.ui.panels import panel_panes
from tdtui.worlds.catalog import load_world
from tests.drawing.test_pictures import diagram_of
from tests.screens import state_with


def panel(flags, keys, kind, size):
    state = state_with(flags, keys)
    canvas = Canvas(*size, state.display.palette)
    panel_panes(state, [{kind: Rect(0, 0, *size)}])[0].draw(canvas)
    return canvas


def row_of(canvas, text):
    return next(y for y, row in enumerate(canvas.text().split("\n")) if text in row)


@pytest.mark.parametrize(("left", "right"), [("+1", "-1"), ("-1", "+1")])
def test_arrows_that_line_up_through_a_state_are_of_one_episode(left, right):
    canvas = diagram_of(load_world(f"L,0,X,{left};R,0,X,{right}"), (70, 8))
    assert row_of(canvas, left) < row_of(canvas, "L") < row_of(canvas, right)  # L's is the arc


@pytest.mark.parametrize("height", range(6, 12))
def test_large_digits_keep_clear_of_their_name(height):
    rows = diagram_of(load_world("A,0,B,1"), (64, height)).text().split("\n")
    name = next(y for y, row in enumerate(rows) if "A" in row)
    assert "█" in "".join(rows) and not re.search("[█▀]", rows[name + 1])


def test_with_room_rewards_are_large_but_never_in_ascii():
    assert "+1" not in diagram_of(load_world("A,1,B,1"), (120, 20)).text()
    state = state_with("A,1,B,1", "tab z", (120, 24), Palette("256", ascii_only=True))
    panel_panes(state, [{"world": Rect(0, 0, 120, 20)}])[0].draw(canvas := Canvas(120, 20, state.display.palette))
    assert canvas.text().count("+1") == 4 and "#" not in canvas.text()


def test_a_narrow_diagram_keeps_short_actions():
    assert {"left", "right"} < set(re.findall(r"\w+", panel("maxbias", "", "world", (40, 12)).text()))


def test_the_box_just_updated_gives_its_old_value_and_delta():
    assert "was 30, δ +10" in panel("driving --algo td", "s", "world", (160, 14)).text()
    assert "δ" not in panel("driving --algo mc", "S", "world", (160, 14)).text()


def test_a_recording_counts_its_repeats_and_marks_what_is_left_out():
    text = panel("ab", "j '8 enter", "world", (40, 13)).text()
    assert "A (0)→ B (0)→ end;" in text and "B (+1)→ end (6 times);" in text and "..." not in text
    episodes = ";".join(f"A,{reward}" for reward in range(20))
    assert panel(episodes, "j '10 enter", "world", (40, 12)).text().count("...") == 2


def test_the_first_forecast_stands_beside_its_circle():
    assert re.search(r"office +30 +○━+▶·* 40 .* 43 +40", panel("driving --algo td", "S", "values", (90, 12)).text())


def listed(size, values, parts=()):
    canvas = Canvas(*size, Palette())
    draw_values(canvas, TableView(load_world("maxbias"), values, True, Scale(-1, 1), parts=parts))
    return canvas


def test_bars_leave_a_zero_line_in_two_colours_and_each_table_has_its_own():
    values = np.resize([1.0, -1.0], len(load_world("maxbias").pair_state))
    canvas = listed((80, 13), 0 * values, [Part("Q₁", values, {}), Part("Q₂", -values, {})])
    rows = canvas.text().split("\n")
    assert re.search(" │━+╸? +╺?━+│", rows[1]) and re.search("━│ +│━", rows[2])
    zero = rows[1].index("│")
    assert canvas.inks[1][zero + 1] != canvas.inks[2][zero - 1]


@pytest.mark.parametrize("height", range(4, 14))
def test_a_list_shows_every_entry_or_counts_the_rest(height):
    text = listed((30, height), np.full(len(load_world("maxbias").pair_state), 0.5)).text()
    assert text.count("0.500") + sum(map(int, re.findall(r"\+(\d+) more", text))) == 12


@pytest.mark.parametrize("height", range(5, 12))
def test_no_curve_is_drawn_above_a_line_that_it_is_below(height):
    x, canvas = np.arange(50.0), Canvas(40, height, Palette())
    series = [Series("", x, np.full(50, -13.5)), Series("", x, np.full(50, -13.0))]
    draw_chart(canvas, Chart(series, [("", -13.1), ("best", -13)], x_range=(0, 100), y_range=(-80, 0)))
    rows = canvas.text().split("\n")
    assert not re.search("[▀▘▝█▌▐▚▞▛▜▙▟]", rows[row_of(canvas, "╌")]) and "▄" in rows[row_of(canvas, "╌")]


def test_what_is_beyond_an_axis_says_so():
    x, canvas = np.arange(50.0), Canvas(60, 12, Palette())
    draw_chart(canvas, Chart([Series("", x, 50 - x)], y_range=(0, 20)))
    assert row_of(canvas, "off scale") == row_of(canvas, "↑") + 1
    draw_histograms(
        canvas := Canvas(60, 12, Palette()), [Histogram("", np.array([0, 0.5, 0.5]), 1, PLAIN)], (0, 2), None
    )
    assert "≥2" in canvas.text() and "≤" not in canvas.text()


def test_a_walk_has_a_direction_and_says_whether_it_is_whole():
    assert re.search("━[▶◀]━", text := panel("walk", "s s", "world", (80, 12)).text()) and "start" in text
    assert "... earlier" in panel("walk19", "s " * 12, "world", (80, 8)).text()


def cliff_with(actions, size, **more):
    """`actions` are the greedy ones, by state. Elsewhere they all tie."""
    world, canvas = load_world("cliff"), Canvas(*size, Palette())
    states = [world.states[state] for state in world.pair_state]
    greedy = [world.action_name(pair) in actions.get(state, world.actions) for pair, state in enumerate(states)]
    draw_map(
        canvas, TableView(world, np.zeros(len(states)), True, Scale(0, 1), greedy=np.array(greedy), **more), Episode()
    )
    return canvas


def test_a_route_shows_where_it_loops_or_meets_a_tie():
    looping = {"a4": ["up"], "a3": ["right"], "b3": ["left"]}
    assert "◀↻" in cliff_with(looping, (38, 5)).text() and "↻ loop" in cliff_with(looping, (100, 14)).text()
    assert "▶━━?" in cliff_with({"a4": ["up"], "a3": ["right"]}, (38, 5)).text()


def test_the_key_to_ties_names_a_mark_that_is_there():
    assert tie_key(cliff_with({"c1": ["right", "down"]}, (38, 5))) == "┌ is a tie of →↓"
    assert tie_key(cliff_with({}, (38, 5))) == "+ all tie"


def test_the_cliff_shows_its_start_under_the_agent_its_rewards_and_a_key_to_the_path():
    assert "S●" in panel("cliff", "", "world", (40, 7)).text()
    text = panel("cliff", "s s", "world", (130, 16)).text()
    assert text.count("≈-100≈") == 10 and "move -1, cliff -100" in text and "recent path" in text


def test_an_untried_hand_has_a_shade_that_is_not_on_the_ramp():
    canvas = panel("blackjack --algo mc", "S", "values", (90, 15))
    y = row_of(canvas, "·")
    back = canvas.inks[y][canvas.chars[y].index("·")].back
    assert back and back not in {shade.ink.back for shade in canvas.palette.ramps["values"]}


def test_three_rows_hold_a_whole_hand():
    assert re.search(
        "17 .*━▶.* 19 .*━▶ +bust", panel("blackjack --algo mc --policy stick20", "S", "world", (80, 5)).text()
    )


def test_with_room_the_backup_diagram_is_large():
    text = panel("walk --algo policy-evaluation", "s", "update", (160, 13)).text()
    assert text.count("╭───╮") == 4 and "○ a state" in text


def test_two_rows_of_visits_say_that_there_are_more():
    assert "+3 more" in panel("driving --algo mc", "S", "traces", (30, 4)).text()


def test_the_cursor_on_a_narrow_cell_hides_nothing_and_has_its_own_colour():
    canvas = cliff_with({}, (26, 5), agent=36, cursor=36)
    y = row_of(canvas, "S●")
    assert canvas.inks[y][canvas.chars[y].index("●")] == canvas.palette.cursor
