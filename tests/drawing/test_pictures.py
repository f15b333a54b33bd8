"""What each picture must show, read back from its cells."""

import re
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.diagram import Transition, draw_diagram
from tdtui.drawing.diagram_plan import diagram_sizes, plan_diagram
from tdtui.drawing.edges import graph_of
from tdtui.drawing.maps import Episode, draw_map
from tdtui.drawing.palette import PLAIN, Palette, learner_inks, lightness
from tdtui.drawing.pictures import draw_policy
from tdtui.drawing.routes import likely_route
from tdtui.drawing.scale import Scale
from tdtui.drawing.screenshot import animation, capture, screenshot
from tdtui.drawing.table_view import TableView
from tdtui.solvers import exact
from tdtui.worlds.catalog import load_world
from tdtui.worlds.graphworld import graph_world
from tdtui.worlds.world import Outcome

SVG = "{http://www.w3.org/2000/svg}"


def solved(name, gamma=1.0):
    world = load_world(name)
    solution = exact.best(world, gamma)
    return TableView(
        world, solution.q, True, Scale.around(solution.values), greedy=exact.optimal_pairs(world, solution)
    )


def route_names(shown):
    return [shown.world.states[move.landing] for move in likely_route(shown.world, shown.greedy)]


def test_the_best_route_runs_along_the_cliff_as_one_line():
    shown, canvas = solved("cliff"), Canvas(50, 10, Palette())
    assert route_names(shown) == [*(f"{column}3" for column in "abcdefghijkl"), "l4"]
    draw_map(canvas, shown, Episode())
    assert re.search(r"3 +(▶━━━){11}▼", canvas.text())


def test_the_wind_bends_the_route_of_the_book():
    assert route_names(solved("windy"))[2:7] == ["d4", "e3", "f2", "g1", "h1"]
    assert len(route_names(solved("windy"))) == 15


def test_no_route_is_drawn_on_ice_or_before_anything_is_learned():
    assert route_names(solved("frozenlake", 0.9)) == []
    world = load_world("cliff")
    assert likely_route(world, np.ones(len(world.pair_action), dtype=bool)) == []


def test_a_recording_made_on_a_map_has_a_route_too():
    recording = replace(load_world("a4,up,-1,a3,right,-1,b3,down,-100,a4,up,-1,a3"), grid=load_world("cliff").grid)
    shown = TableView(recording, np.zeros(len(recording.pair_action)), True, Scale(0, 1), greedy=~recording.invented)
    assert route_names(shown) == ["a3", "b3"]
    draw_map(canvas := Canvas(50, 10, Palette()), shown, Episode())
    assert "✕" not in canvas.text() and "▶━━━" in canvas.text()


def test_neighbouring_cells_differ_and_holes_are_named():
    canvas = Canvas(44, 21, Palette())
    draw_map(canvas, solved("frozenlake", 0.9), Episode())
    assert canvas.text().count("hole") == 4 and "goal" in canvas.text() and "+1" in canvas.text()
    backs = [ink.back for _, ink in canvas.runs(1) if ink.back]
    assert len([back for back, after in pairwise([*backs, None]) if back != after]) == 4


def test_the_chart_of_the_best_blackjack_policy_is_figure_5_2():
    canvas = Canvas(46, 13, Palette())
    draw_policy(canvas, solved("blackjack"))
    rows = {row.split()[0]: "".join(row.split()[1:]) for row in canvas.text().splitlines()[2:]}
    assert rows["18"] == "HSSSSSSSHH" + "SSSSSSSSSS"  # with a usable ace, and without
    assert rows["16"] == "HHHHHHHHHH" + "HSSSSSHHHH"
    assert rows["12"] == "HHHHHHHHHH" + "HHHSSSHHHH"


def diagram_of(world, size, latest=None):
    canvas = Canvas(*size, Palette())
    shown = TableView(world, np.full(len(world.states), 0.75), False, Scale(0, 1))
    return canvas if draw_diagram(canvas, shown, latest or Transition()) else None


def test_a_recording_is_a_diagram_with_signed_rewards_counts_and_the_step_lit():
    world = load_world("ab")
    canvas = diagram_of(world, (50, 7), Transition(world.first_pair[world.index["B"]], world.index["end"], 1.0))
    text = canvas.text()
    assert "+1 (6 times)" in text and "0 (2 times)" in text and text.count("0.750") == 2
    assert "+1 ×6" in diagram_of(world, (34, 7)).text()
    assert text.count("━▶") == 1 and text.index("━▶") > text.index("─▶")  # the second of the two straight arrows


@st.composite
def graphs(draw):
    count = draw(st.integers(1, 5))
    outcome = st.tuples(st.integers(0, count), st.sampled_from([-2.0, 1.0, 12.5])).map(lambda to: Outcome(1.0, *to))
    choices = st.dictionaries(st.sampled_from(["go", "wait", "turn"]), st.tuples(outcome), min_size=1)
    table = [*(draw(choices) for _ in range(count)), {}]
    return graph_world("g", [f"s{state}" for state in range(count + 1)], table, np.eye(count + 1)[0])


@given(graphs())
@settings(deadline=None, derandomize=True, max_examples=60)
def test_any_small_graph_shows_every_state_and_arrow_in_the_room_that_it_asks_for(world):
    graph, size = graph_of(world), diagram_sizes(world)[0]
    assert plan_diagram(world, *size)
    text = diagram_of(world, size).text()
    assert all(world.states[state] in text for state in graph.states)
    assert len(re.findall("[▲▶▼◀]", text)) == len(graph.edges)
    for reward in {edge.reward for edge in graph.edges}:
        assert text.count(reward) >= sum(edge.reward == reward for edge in graph.edges)


@pytest.mark.parametrize("depth", ["truecolor", "256"])
def test_lightness_rises_steadily_and_the_least_news_is_far_from_none(depth):
    palette, scale = Palette(depth), Scale(0, 1)
    light = [lightness(scale.shade(palette, value).ink.back) for value in (0, 1e-9, *np.linspace(0.05, 1, 20))]
    assert light == sorted(light) and light[1] > 4 * light[0]


@pytest.mark.parametrize(
    "palette", [Palette("16"), Palette("none"), Palette("none", True)], ids=["16", "none", "ascii"]
)
def test_few_colours_tell_the_cliffs_two_routes_apart(palette):
    for scale in (Scale(-20, 0), Scale(-30, 0)):
        assert scale.shade(palette, -13) != scale.shade(palette, -17)


def test_a_method_keeps_its_colour_unless_the_other_learner_has_it():
    palette = Palette()
    sarsa, qlearning = learner_inks(palette, ["sarsa", "qlearning"])
    assert learner_inks(palette, ["qlearning", "sarsa"]) == [qlearning, sarsa] and sarsa != qlearning
    assert len(set(learner_inks(palette, ["sarsa", "sarsa", "mine.py"]))) == 3


def test_a_screenshot_puts_each_character_in_its_cell():
    canvas = Canvas(20, 1, Palette())
    canvas.write(2, 0, "<b>   状x ━━ y")
    (text,) = ElementTree.fromstring(screenshot(canvas, 20)).iter(SVG + "text")
    placed = {char: int(x) // 10 for char, x in zip(text.text, text.get("x").split(), strict=True) if char != " "}
    assert placed == {"<": 2, "b": 3, ">": 4, "状": 8, "x": 10, "y": 15}


def test_a_frame_of_an_animation_holds_only_what_changed():
    frames = []
    for count, seconds in (("step 1", 1), ("step 2", 3)):
        canvas = Canvas(8, 1, Palette())
        canvas.write(0, 0, count, PLAIN)
        frames.append((capture(canvas, 8), seconds))
    root = ElementTree.fromstring(animation(frames))
    assert [text.text for text in root.iter(SVG + "text")] == ["step 1", "2"]
    assert next(root.iter(SVG + "animate")).get("keyTimes") == "0;0.2500"


@pytest.mark.parametrize("ramp", ["values", "signed"])
def test_in_256_colours_quiet_numbers_can_be_read_on_every_shade(ramp):
    palette = Palette("256")
    for shade in palette.ramps[ramp]:
        ink = palette.quiet(shade.ink)
        darker, lighter = sorted(lightness(colour) + 0.05 for colour in (ink.fore, ink.back))
        assert lighter / darker >= 3, ink  # WCAG's least contrast for large text
