"""`tdtui lesson`: take a guided lesson, or check one."""

import sys
from collections.abc import Sequence

from tdtui.cli.arguments import Parser
from tdtui.cli.output import for_stream
from tdtui.cli.session import add_screen_flags, has_terminal, show, state_for
from tdtui.drawing.numbers import counted
from tdtui.errors import BadInput, printable
from tdtui.lessons.catalog import built_in_lessons, load_lesson
from tdtui.lessons.lesson import Lesson
from tdtui.lessons.moves import count_in
from tdtui.lessons.slides import plain
from tdtui.lessons.survey import MOST_SEEDS, finish, survey
from tdtui.runs.timeline import Timeline
from tdtui.settings.validation import resolve
from tdtui.ui.commands.lessons import pick_lesson
from tdtui.ui.lessons.autoplay import autoplay
from tdtui.ui.lessons.mode import start_lesson
from tdtui.ui.lessons.player import Player
from tdtui.ui.state import AppState
from tdtui.worlds.catalog import load_world
from tdtui.worlds.reading import at

EXAMPLES = """\
examples:
  tdtui lesson                      choose from a menu
  tdtui lesson 1                    begin at the beginning
  tdtui lesson cliff --seed 7       the same numbers every time
  tdtui lesson week3.toml --check   play your own lesson, and print its answers"""


def main(arguments: Sequence[str]) -> int:
    parser = Parser("lesson", "Take a guided lesson: read, predict, and play with each scene.", EXAMPLES)
    parser.add_argument("lesson", nargs="?", metavar="NAME|NUMBER|FILE", help="without one, a menu opens")
    parser.add_argument("--check", action="store_true", help="play every page without a terminal, and report")
    parser.add_argument("--seed", metavar="N", help="the same seed gives the same scenes (default: one is drawn)")
    parser.add_argument("--seeds", metavar="N", help="with --check: test the pages' claims under N seeds")
    add_screen_flags(parser)
    options = parser.read(arguments)
    lesson = None if options.lesson is None else load_lesson(options.lesson)
    if options.check and not lesson:
        raise BadInput("--check needs a lesson to play: tdtui lesson FILE --check")
    if options.seeds is not None and not options.check:
        raise BadInput("--seeds goes with --check; to take a lesson under one seed, use --seed")
    if not options.check and not has_terminal():
        names = ", ".join(built_in_lessons())
        raise BadInput(f"a lesson needs a terminal (over SSH, use `ssh -t`), or --check\nthe lessons are {names}")
    world = load_world("cliff")
    settings = resolve(world, {} if options.seed is None else {"seed": options.seed})
    if lesson and options.seeds is not None:
        with at("--seeds"):
            count = count_in(options.seeds, MOST_SEEDS)
        return check_many(lesson, settings.seed, count)
    state = state_for(Timeline.begin(world, [settings]), options)
    if not lesson:
        pick_lesson(state, seed=settings.seed)
        return show(state, options)
    player = start_lesson(state, lesson, seed=settings.seed)
    return check(state, player) if options.check else show(state, options)


def say(text: str) -> None:
    print(for_stream(sys.stdout, printable(text)))


def check(state: AppState, player: Player) -> int:
    lesson, long_pages = player.lesson, set()
    say(f"{lesson.title} (seed {player.seed})")
    for _ in autoplay(state, player):
        slide = player.slide
        if slide.right is None:
            say(f"{slide.page + 1:>3} {player.page.title}")
        else:
            answer = f"answer: {slide.options[slide.right]}" + (", to be typed" if slide.typed else "")
            wrong = "; ".join(option for index, option in enumerate(slide.options) if index != slide.right)
            say(f"      {plain(slide.question)}")
            say(f"      {answer} (not {wrong})" if wrong else f"      {answer}")
        if hidden_rows := state.display.most_scroll:
            long_pages.add(slide.page)
            say(f"      {player.page.place}: {counted(hidden_rows, 'row')} too long for 80×24, so it will scroll")
    assert player.maker
    untrue = [claim for page in lesson.pages for claim in finish(player.maker.false_claims(page))]
    for claim in untrue:
        say(f"{claim.place}: untrue: {claim.text}")
    fit = f"{len(long_pages)} too long" if long_pages else "all fit 80×24"
    say(f"Played {counted(len(lesson.pages), 'page')}: {fit}.")
    return 1 if untrue else 0


def check_many(lesson: Lesson, first_seed: int, count: int) -> int:
    say(f"{lesson.title} ({counted(count, 'seed')}, from {first_seed})")
    pages = survey(lesson, first_seed, count)
    for number, found in enumerate(pages, 1):
        say(f"{number:>3} {found.page.title}")
        if found.answers:
            commonest = "; ".join(f"{answer} ({times:,})" for answer, times in found.answers.most_common(4))
            say(f"      answers: {commonest}" + ("; ..." if len(found.answers) > 4 else ""))
        for failure, seeds in found.failures.items():
            say(f"      {failure} (under {counted(len(seeds), 'seed')}, such as --seed {seeds[0]})")
    failed = sum(bool(found.failures) for found in pages)
    say(f"{counted(failed, 'page')} went wrong under some seed." if failed else "Every page held under every seed.")
    return 1 if failed else 0
