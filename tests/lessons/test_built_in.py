"""Every lesson is played to its end, and what it claims is checked against hand-worked answers and many seeds."""

import itertools
import re
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest

from tdtui.drawing.palette import Palette
from tdtui.lessons import slides
from tdtui.lessons.catalog import built_in_lessons
from tdtui.lessons.scenes import SceneCache
from tdtui.lessons.survey import finish, survey
from tdtui.solvers.routes import greedy_return
from tdtui.ui.frame import draw_frame
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.lessons.many_seeds import inks_of
from tests.lessons.conftest import FinishedJob
from tests.lessons.helpers import MANUAL, begun, lesson_named

# The answers that no seed can change, worked out by hand.
ANSWERS = {
    "returns": {2: "-113", 3: "6", 5: "0.8333", 6: "V(E)", 7: "0.25"},
    "monte-carlo": {2: "5", 3: "3", 4: "2"},
    "td-error": {2: "43", 3: "10", 4: "-5", 6: "17.5"},
    "bias-variance": {4: "0.2"},
    "batch": {2: "0.75", 3: "0", 4: "0.75", 7: "0"},
    "policy-iteration": {2: "-15", 5: "9", 6: "14"},
    "n-step": {2: "23", 3: "V(B)", 4: "3", 7: "14.75"},
    "traces": {2: "1.75", 3: "0.4375", 4: "7.375", 5: "1", 6: "14"},
    "cliff": {2: "-101", 3: "-6", 7: "15 moves"},
    "expected-sarsa": {2: "10", 3: "6", 4: "10"},
    "double-q": {2: "0.9"},
}
SCREENS = [((80, 24), Palette()), ((80, 23), Palette("none", ascii_only=True)), ((140, 42), Palette())]


def test_the_manual_lists_the_lessons_in_order():
    rows = re.findall(r"^\| (\d+) \| `(.*?)` \|", MANUAL, re.MULTILINE)
    assert rows == [(str(number), name) for number, name in enumerate(built_in_lessons(), 1)]


@pytest.mark.parametrize(
    ("word", "lesson"),
    [("Q", "policy-iteration"), ("SARSA", "cliff"), ("Q-learning", "cliff")],
)
def test_no_lesson_shows_a_thing_before_the_one_that_brings_it_in(word, lesson):
    names = list(built_in_lessons())
    for name in names[: names.index(lesson)]:
        assert not re.search(rf"\b{word}\b", " ".join(frames_of(name))), name


@cache
def frames_of(name):
    """On a large screen, which shows the most panels."""
    with patch.object(slides, "Job", FinishedJob):
        return list(autoplay(*begun(name, size=(160, 45))))


@pytest.mark.parametrize(("seed", "screens"), [(1, SCREENS[:1]), (2, SCREENS[1:])])
@pytest.mark.parametrize("name", built_in_lessons())
def test_a_lesson_plays_to_its_end_with_every_word_in_view(name, seed, screens, jobs_at_once):
    state, player = begun(name, seed)
    answers = {}
    for _ in autoplay(state, player):
        slide = player.slide
        for state.display.size, state.display.palette in screens:
            frame = draw_frame(state)
            assert not state.display.most_scroll, f"page {slide.page + 1} at {state.display.size}"
            words = ["".join(text for text, _ in words).split() for words in slide.text + slide.question]
            for word in itertools.chain(*words, *(option.split() for option in slide.options if not slide.typed)):
                assert "".join(frame.cells(word)) in frame.text()
                assert not state.display.palette.ascii_only or "?" not in "".join(frame.cells(word.replace("?", "")))
                assert "**" not in word
        if slide.right is not None:
            assert len(set(slide.options)) == len(slide.options) > 1 or slide.typed
            answers[slide.page + 1] = slide.options[slide.right]
    assert player.slide.page + 1 == len(player.lesson.pages) >= 8
    assert len(answers) >= 3 and any(page.invitation for page in player.lesson.pages)
    assert answers.items() >= ANSWERS.get(name, {}).items()


@pytest.mark.parametrize("name", built_in_lessons())
def test_its_claims_hold_with_its_experiments_at_full_size(name):
    """`python -m tests.benchmarks.lessons` does the same under 100 seeds."""
    assert [found.failures for found in survey(lesson_named(name), 1000, 1, "python") if found.failures] == []


def test_a_learner_keeps_its_colour_through_the_cliff_lesson():
    palette = Palette()
    assert inks_of(palette, ["sarsa", "qlearning"]) == inks_of(palette, ["qlearning", "sarsa"])[::-1]
    assert inks_of(palette, ["qlearning"])[0] not in inks_of(palette, ["sarsa", "sarsa"])


def test_the_route_stays_optimal_once_the_lesson_on_value_iteration_says_that_it_is():
    lesson = lesson_named("policy-iteration")
    run = finish(SceneCache(lesson.worlds, 0).reach(lesson.pages[6].scene)).runs[0]
    for sweeps in range(run.step.count, 60):
        run.advance(sweeps)
        assert greedy_return(run.world, run.values, 1) == pytest.approx(0.7053, abs=1e-4)


def test_each_sweep_stays_under_the_bound_that_the_first_lesson_argues():
    lesson = lesson_named("returns")
    timeline = finish(SceneCache(lesson.worlds, 0).reach(lesson.pages[8].scene))
    tables = np.array([one.values for one in timeline.history.episode_histories[0].snapshots])
    moved = np.abs(np.diff(tables, axis=0)).max(axis=1)
    assert len(moved) == 40 and (moved[1:] <= 0.9 * moved[:-1] + 1e-12).all()


def test_monte_carlos_error_on_the_drive_is_the_sum_of_the_td_errors():
    lesson = lesson_named("td-error")
    td, mc = finish(SceneCache(lesson.worlds, 0).reach(lesson.pages[6].scene)).runs
    first = np.array([30, 35, 15, 10, 3, 0])
    assert (td.values - first).sum() == (mc.values - first)[0] == 13
    assert (td.values - first)[:5].tolist() == [10, -5, 5, 3, 0]  # as the page lists them
