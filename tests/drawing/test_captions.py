"""A picture that shows only a part, or something other than the usual, says so."""

import re

import numpy as np
import pytest

from tdtui.drawing.axes import bounded_axis
from tdtui.drawing.diagram import abbreviated
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import Palette, learner_inks
from tdtui.drawing.series import Chart, Series
from tdtui.ui.frame import draw_frame
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.lessons.many_seeds import chart_inks
from tests.drawing.test_chart import drawn, row_with
from tests.lessons.conftest import jobs_at_once  # noqa: F401
from tests.lessons.helpers import begun
from tests.screens import state_with, text_of

BLOCKING = "blocking --algo dyna-q --vs bonus=0.001", "j 's1400 enter"


def screen(flags, keys, size=(80, 24)):
    return text_of(state_with(flags, keys, size))


def revealed(name, page):
    """The page's text as it opens and as it ends, and its last slide."""
    state, player = begun(name)
    texts = []
    for _ in autoplay(state, player):
        if player.slide.page + 1 == page:
            texts.append(draw_frame(state).text())
            if not player.asking:
                return texts[0], texts[-1], player.slide
    raise AssertionError(f"{name} has no page {page}")


def test_a_lit_value_that_is_not_its_cells_best_is_named():
    assert "best, except i2←" in screen("maze --algo prioritized-sweeping", "j '1 enter s")
    assert "except Q(b5,right)" in screen("windy --algo sarsa", "j '200 enter s s s", (160, 45))


def test_each_learner_has_its_own_map_and_its_own_mark_for_a_change():
    text = screen(*BLOCKING, size=(160, 45))
    assert "map changed for Dyna-Q" in text and "map changed for Dyna-Q+" not in text
    assert "greedy route 0.63" in text and "R + 0.001√τ" in text
    assert "shortest 16 for Dyna-Q" in text and "best 0.463" not in text


def test_the_shortest_way_is_not_drawn_over_an_earlier_map():
    rows = screen(*BLOCKING, size=(100, 30)).splitlines()
    upright = next(row.index("┊") for row in rows if "┊" in row)
    assert min(row.index("╌") for row in rows if "╌" in row) >= upright


def test_the_model_says_how_many_planned_updates_it_marks():
    text = screen("maze --algo dyna-q --planning 50", "j '2 enter s s", (160, 45))
    assert int(re.search(r"50 planned, (\d+) shown", text)[1]) == len(re.findall("○[↑→↓←]", text)) < 50


def test_tree_backups_chain_has_no_hole_on_a_small_screen():
    text = screen("cliff --algo tree-backup --n 4", "j '20 enter s s s s s s")
    assert "t=5 G = -10.0304; t=4 cut off, G = -10.8291; t=3 G = -11.8291" in text and "1×(-11.8291)" in text


def test_a_name_that_is_cut_within_a_word_ends_in_a_full_stop():
    assert [abbreviated(name, 7) for name in ("side road", "highway exit", "office")] == [
        "side r.",
        "highway",
        "office",
    ]


def test_the_sparklines_of_a_short_run_are_all_as_long():
    lines = re.findall(r"(?:error|starts|change) +\S+ ([▁-▇]+)", screen("corners --algo policy-evaluation", "s s s"))
    assert len(lines) == 3 and len(set(map(len, lines))) == 1


def test_a_list_with_no_row_to_spare_still_counts_what_it_leaves_out():
    assert "+10 more" in screen("maxbias --vs algo=double-q", "j '100 enter", (100, 30))


def test_two_learners_of_a_graph_have_their_diagrams_on_a_small_screen():
    assert screen("maxbias --vs algo=double-q", "j '100 enter").count("  B  ") == 2


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
def test_the_key_for_off_scale_comes_only_with_the_mark(size):
    text = screen("cliff", "j '300 enter", size)
    assert ("! off scale" in text) == ("!" in text.replace("! off scale", "")) == (size == (80, 24))


def test_a_dashed_line_on_a_ticks_row_is_not_read_as_that_tick():
    line = Series("", np.array([1.0, 9.0]), np.array([0.9, 0.5]))
    canvas = drawn(Chart([line], [("least", 0.03)], y_range=(0, 1), bounds=(0, 1)))
    assert row_with(canvas, "least").startswith("0.03┤")


def test_a_tick_does_not_fall_between_two_rows():
    axis = bounded_axis(0, 40, 10, (0, 40))
    assert 20 in axis.ticks and axis.place(20) * 10 % 1 == pytest.approx(0.5)


def test_a_whole_number_with_a_rounding_error_is_whole():
    assert (short(-18.000000000000004, 6), short(-18.001, 6)) == ("-18", "-18.00")


@pytest.mark.usefixtures("jobs_at_once")
class TestLessons:
    def test_a_chart_that_is_kept_says_where_it_is_from(self):
        asking, answered, _ = revealed("expected-sarsa", 7)
        assert "From the page before" in asking and "From the page before" not in answered

    def test_the_scenes_two_learners_keep_their_colours_in_the_chart(self):
        *_, slide = revealed("bias-variance", 7)
        assert chart_inks(Palette(), slide.chart) == learner_inks(Palette(), ["td", "td"])

    def test_the_greedy_agent_never_finds_the_better_way(self):
        _, answered, _ = revealed("mc-control", 3)
        assert "episode 102" in answered and re.search(r"wise +0·", answered)

    def test_a_sweep_back_to_the_start_is_marked_all_the_way(self):
        _, answered, _ = revealed("planning", 6)
        assert len(re.findall("[○●][↑→↓←]", answered)) == 14

    def test_two_curves_are_named_where_no_title_numbers_their_learners(self):
        text, *_ = revealed("bias-variance", 5)
        assert "● TD: 0." in text and "▲ Monte Carlo: 0." in text

    def test_the_model_names_the_slip_that_it_believes_once_that_is_the_answer(self):
        asking, answered, _ = revealed("planning", 10)
        assert "c2↑ always to d2" in answered and "always to" not in asking
