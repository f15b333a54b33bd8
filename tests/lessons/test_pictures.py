"""What a page points at, and what it holds back while its question is open."""

import re

import pytest

from tdtui.errors import BadInput
from tdtui.lessons.scenes import SceneCache
from tdtui.lessons.survey import finish
from tdtui.solvers import truth
from tdtui.solvers.routes import route_length
from tdtui.ui.frame import draw_frame
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.lessons.mode import start_lesson
from tdtui.ui.view import View
from tests.lessons.helpers import begun, lesson_named, lesson_of
from tests.screens import state_with, wait

TRIP = """[[page]]
title = "Trip"
text = "Look."
world = "A,go,1,B,go,2; A,stop,9"
settings = "--algo mc --alpha 1"
go = "episode"
"""
CONTROL = TRIP.replace("--algo mc", "--algo mc-control").replace('"episode"', '"2 episodes"')
RACE = """[[page]]
title = "Race"
text = "Look."
world = "walk"
settings = "--algo td --alpha 0.1"
show = "seeds"
question = "Who wins?"
answer = "lowest"
{keys}
[page.seeds]
each = {{ timid = "--alpha 0.01", bold = "--alpha 0.3" }}
runs = 2
episodes = {episodes}
measure = "error"
range = [0, 0.3]
"""


def race(episodes=10, keys=""):
    return RACE.format(episodes=episodes, keys=keys)


def lit(state):
    return [[view.run.entry_name(entry) for entry in view.lit] for view in View.all_of(state)]


def reveal(state, player):
    player.pick(0)
    player.go_forward(state)
    wait(state)
    return draw_frame(state)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        (TRIP, [["V(B)"]]),
        (TRIP + 'light = "A"', [["V(A)"]]),
        (TRIP + 'light = ""', [[]]),
        (TRIP + 'light = "A"\nphase = "move"', [["V(A)"]]),
        (TRIP + 'question = "?"\nanswer = "value A"', [["V(A)"]]),
        (CONTROL + 'light = ["A,go", "B"]', [["Q(A,go)", "Q(B,go)"]]),
        (CONTROL + 'light = "A"\nvs = "--algo mc"', [["Q(A,stop)"], ["V(A)"]]),
    ],
)
def test_a_page_lights_what_it_names_or_asks_about(page, names):
    assert lit(begun(lesson_of(page))[0]) == names


def test_playing_lights_the_latest_update_until_the_page_is_back():
    state, player = begun(lesson_of(TRIP + 'light = "A"'))
    player.interrupt(state)
    assert lit(state) == [["V(B)"]]
    player.turn_to(state, 0)
    assert lit(state) == [["V(A)"]]


def test_a_follower_lights_the_same_and_nothing_once_the_lesson_closes():
    leader, player = begun(lesson_of(TRIP + 'light = "A"'))
    state = state_with()
    follower = start_lesson(state, player.lesson, following=True)
    state.timeline = leader.timeline.copy()
    follower.follow(state, player.place())
    assert lit(state) == [["V(A)"]]
    state.close(follower)
    assert lit(state) == [["V(B)"]]


def test_a_panel_can_wait_for_the_reveal():
    keys = 'asking = "world"\nshow = "update"\nquestion = "?"\nanswer = "new"'
    state, player = begun(lesson_of(TRIP + keys))
    asking, revealed = draw_frame(state).text(), reveal(state, player).text()
    assert "World" in asking and "Update" not in asking
    assert "Update" in revealed and "World" not in revealed


def test_a_question_can_keep_the_chart_of_the_page_before(jobs_at_once):
    state, player = begun(lesson_of(race(10) + race(30, 'asking = "seeds"')))
    charts = [player.slide.chart and player.slide.chart["episodes"][-1] for _ in autoplay(state, player)]
    assert charts == [None, 10, 10, 30]


def test_the_top_line_names_no_method_or_setting_over_a_race(jobs_at_once):
    state, player = begun(lesson_of(race()))
    assert draw_frame(state).text().splitlines()[0].split() == ["walk", "many", "seeds", "seed", "1"]
    player.interrupt(state)
    assert re.search("TD.*α 0.10", draw_frame(state).text().splitlines()[0])


def test_an_option_has_the_colour_of_its_curve(jobs_at_once):
    frame = reveal(*begun(lesson_of(race())))
    for label in ("timid", "bold"):
        rows = enumerate(frame.text().splitlines())
        inks = [frame.inks[y][row.index(label)] for y, row in rows if re.search(rf"[\]●▲] {label}", row)]
        assert len(inks) == 2 and inks[0].fore == inks[1].fore
        assert inks[0].reverse == (label == "bold")


def test_a_chart_draws_the_lines_and_marks_that_its_page_names(jobs_at_once):
    guides = 'lines = { truth = "exact A" }\nmarks = { halfway = 5 }'
    text = reveal(*begun(lesson_of(race() + guides))).text()
    assert "truth 0.167" in text and "halfway" in text


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (TRIP + 'light = "Z"', "line 8: .*Z"),
        (CONTROL + 'light = "A,fly"', "line 8: .*fly"),
        (TRIP + 'asking = "world"', "line 8: 'asking' is shown while a question is open"),
        (race(keys='asking = "seeds"'), "the chart of the page before"),
        (race() + 'lines = { best = "exact Z" }', "line 17: .*Z"),
        (race().replace('"error"', '"value"\nof = "C"') + "lines = { best = 1 }", "drawn as a histogram"),
    ],
)
def test_a_mistake_in_them_is_refused_with_its_cause(page, message):
    with pytest.raises(BadInput, match=message):
        lesson_of(page)


def test_a_line_needs_a_fact_that_is_a_number(jobs_at_once):
    _, player = begun(lesson_of(race(keys='go = "step"') + 'lines = { here = "state" }'))
    assert "'here' is drawn at a number" in player.fault


def test_a_maze_keeps_two_rows_a_cell_before_the_words_get_blank_rows():
    page = '[[page]]\ntitle = "Maze"\nworld = "maze"\nshow = "world"\ntext = "a\\n\\nb\\n\\nc\\n\\nd"'
    rows = draw_frame(begun(lesson_of(page), size=(80, 24))[0]).text().splitlines()
    numbered = [y for y, row in enumerate(rows) if re.match(r"│ *[1-6] ", row)]
    assert numbered[-1] - numbered[0] == 10


def test_the_best_route_takes_the_edge_at_half_the_epsilon_that_the_cliff_lesson_asks_about():
    lesson = lesson_named("cliff")
    run = finish(SceneCache(lesson.worlds, 0).reach(lesson.pages[6].last_scene)).runs[0]
    policy, gamma, epsilon = question = run.settings.question
    halved = policy, gamma, epsilon / 2
    assert [route_length(run.world, truth.answer(run.world, one).q) for one in (question, halved)] == [15, 13]
