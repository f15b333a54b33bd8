import json
import time

import pytest

from tdtui.lessons import slides
from tdtui.lessons.reading import read_lesson
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.lessons.mode import start_lesson
from tdtui.ui.lessons.player import Player
from tdtui.ui.view import View
from tests.lessons.helpers import EXAMPLE, begun, lesson_of
from tests.screens import click, press, send, state_with, text_of
from tests.terminal import TDTUI, Terminal

SAMPLED = lesson_of("""
[[page]]
title = "One"
world = "cliff"
go = "40 steps"
text = "After {steps} steps."
[[page]]
title = "Two"
go = "3 episodes"
cell = "c2"
point = "values"
text = "In {next-state}."
""")


def test_going_back_and_returning_from_play_restore_the_scene_exactly():
    state, player = begun(SAMPLED)
    first = text_of(state), state.run.values.tolist()
    press(state, "enter")
    second = text_of(state), state.run.values.tolist()
    assert (state.selection.focus, state.world.states[state.selection.cursor]) == ("values", "c2")
    press(state, "S E s b b s")
    assert player.playing and "back to the page" in text_of(state) and state.run.values.tolist() != second[1]
    press(state, "escape")
    assert (text_of(state), state.run.values.tolist()) == second
    press(state, "left")
    assert (text_of(state), state.run.values.tolist()) == first != second


@pytest.mark.parametrize("keys", ["enter", "enter s escape left", "s U escape", "t '3 enter enter"])
def test_leaving_brings_back_the_earlier_run(keys):
    state, _ = begun(SAMPLED, keys="s s s")
    press(state, f"{keys} t 'leave enter")
    assert not state.modes and state.timeline.tick == 3 and not state.undo.entries


def test_a_question_needs_a_pick_and_hides_its_answer_until_the_reveal():
    state, player = begun("td-error")
    press(state, "pagedown pagedown enter")
    assert "Make a prediction first" in text_of(state) and player.asking
    assert View.all_of(state)[0].values[0] == 30 and "= +10" not in text_of(state) + json.dumps(player.place())
    click(state, "[4] 40")
    press(state, "enter")
    assert player.answer == 3 and View.all_of(state)[0].values[0] == 40
    assert "That is the target" in text_of(state) and "δ = 5 + 1 × 35 − 30 = +10" in text_of(state)
    press(state, "3 enter left")
    assert player.answer == 3 and not player.asking


TYPED = lesson_of("""
[[page]]
title = "T"
world = "walk"
text = ""
question = "How much?"
answer = -1.5
mistakes = { "-2" = "That forgets the discount." }
""")


@pytest.mark.parametrize(
    ("keys", "says", "score"),
    [
        ("'-3/2", "Right.", 1),
        ("'-1,55 backspace", "Right.", 1),
        ("'-2", "No. That forgets the discount.", 0),
        ("'7", "The answer is -1.5.", 0),
    ],
)
def test_a_typed_number_is_judged(keys, says, score):
    state, player = begun(TYPED)
    press(state, "enter")
    assert "type a number" in text_of(state) and "1.5" not in text_of(state)
    press(state, f"{keys} enter")
    assert says in text_of(state) and player.score() == (score, 1)


def test_what_is_not_a_number_keeps_the_question_open():
    state, player = begun(TYPED)
    press(state, "'1/ enter")
    assert player.asking and "Type a number" in text_of(state) and "> 1/" in text_of(state)


def test_long_written_options_wrap_and_give_their_reasons():
    options = f'{{ "{"very " * 25}long" = "Too long.", Short = "Brevity wins." }}'
    page = f'[[page]]\ntitle = "T"\nworld = "walk"\ntext = ""\nquestion = "?"\nanswer = "Short"\noptions = {options}'
    state, _ = begun(lesson_of(page))
    assert text_of(state).count("very") == 25
    click(state, "[2] Short")
    press(state, "enter")
    assert "Right. Brevity wins." in text_of(state)


def test_the_end_gives_the_score_and_offers_the_next_lesson():
    state, _ = begun("td-error")
    press(state, "enter 4 enter enter 1 enter" + " pagedown" * 7)
    assert "You predicted 1 of 2" in text_of(state)
    press(state, "enter")
    assert [layer.lesson.name for layer in state.modes] == ["bias-variance"]


def test_a_follower_draws_the_lecturers_page_without_running_anything(jobs_at_once):
    lecturer, leader = begun(read_lesson(EXAMPLE, "mine.toml"))
    student = state_with()
    follower = start_lesson(student, read_lesson(EXAMPLE, "mine.toml", files=False), following=True)
    for _ in autoplay(lecturer, leader):
        follower.follow(student, json.loads(json.dumps(leader.place())))
        student.timeline = sent = lecturer.timeline.copy()
        follower.picks = dict(leader.picks)
        assert text_of(student).split("\n")[:-1] == text_of(lecturer).split("\n")[:-1]
        assert follower.question_id == leader.question_id
        assert (leader.place()["slide"]["chart"] is None) == (leader.slide.page < 2 or leader.asking)
        assert student.timeline is sent and follower.maker is None


def test_a_lecturer_can_reveal_without_picking():
    state, player = begun("td-error")
    player.leading = True
    press(state, "enter enter")
    assert "The answer is 43" in text_of(state)


def test_a_follower_can_go_on_alone_with_the_lecturers_seed():
    lecturer, leader = begun(SAMPLED, seed=77)
    student = state_with()
    follower = start_lesson(student, SAMPLED, following=True)
    follower.follow(student, leader.place())
    press(student, "pagedown")
    assert follower.slide.page == 0
    follower.following = False
    press(student, "enter")
    press(lecturer, "enter")
    assert text_of(student) == text_of(lecturer)


def test_a_long_scene_is_run_in_slices_and_can_be_left():
    long = '[[page]]\ntitle = "Long"\ngo = "3000000 steps"\ntext = ""'
    state = state_with()
    player = start_lesson(state, lesson_of(f'[[page]]\ntitle = "Short"\nworld = "cliff"\ntext = "Hello"\n{long}'))
    send(state, "enter")
    state.work()
    assert "running page 2" in text_of(state)
    send(state, "left")
    assert player.wanted is None and "Hello" in text_of(state)


def test_leaving_a_lesson_ends_its_job(monkeypatch):
    jobs, start = [], slides.Job
    monkeypatch.setattr(slides, "Job", lambda *given: jobs.append(start(*given)) or jobs[-1])
    seeds = '[page.seeds]\neach = { a = "" }\nruns = 10000\nepisodes = 100000\nmeasure = "return"'
    state = state_with()
    player = start_lesson(state, lesson_of(f'[[page]]\ntitle = "T"\nworld = "cliff"\ntext = "{{mean}}"\n{seeds}'))
    while not jobs:
        state.work()
    state.close(player)
    deadline = time.monotonic() + 30
    while not jobs[0].poll().finished:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_page_that_fails_says_why_and_the_lesson_goes_on():
    bad = '[[page]]\ntitle = "Bad"\nworld = "A,1"\ngo = "2 steps"\ntext = "Unseen"\n'
    state, _ = begun(lesson_of(f'{bad}[[page]]\ntitle = "Good"\nworld = "walk"\ntext = "Seen"'))
    assert "test.toml, line 5: the scene cannot get this far" in text_of(state)
    press(state, "enter")
    assert "Seen" in text_of(state)


def test_a_long_page_scrolls_and_its_text_stays_text():
    lines = "\\n\\n".join(f"line {number}" for number in range(30))
    state, _ = begun(lesson_of(f'[[page]]\ntitle = "T"\nworld = "walk"\ntext = "[red]\\u001b[2J {{{{x}}}} {lines}"'))
    assert "[red]?[2J {x}" in text_of(state) and "line 29" not in text_of(state) and "↓ more" in text_of(state)
    press(state, " down" * 30)
    assert "line 29" in text_of(state)


def test_the_menu_opens_a_lesson_by_number():
    state = state_with(keys="t '1 enter")
    assert [layer.lesson.name for layer in state.modes if isinstance(layer, Player)] == ["returns"]


def test_a_lesson_on_a_real_terminal():
    with Terminal([*TDTUI, "lesson"]) as terminal:
        terminal.wait_for("Lessons")
        terminal.send("3\r")
        terminal.wait_for("Driving home")
        terminal.send("\r")
        terminal.wait_for("Predict")
        terminal.send("4\r")
        terminal.wait_for("Right.")
        terminal.send("q")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize("key", ["x", "d"])
def test_a_mode_opened_on_a_page_gets_the_arrows(key):
    state, player = begun(SAMPLED)
    press(state, "enter")
    before = state.selection.cursor, state.run.step.count
    send(state, key, "left")  # in one burst, as on a slow link
    press(state, "up")
    assert player.slide.page == 1 and player.playing and not state.dialog
    assert (state.selection.cursor, state.run.step.count) != before
    press(state, "escape t")
    assert state.modes == [player] and not player.playing
