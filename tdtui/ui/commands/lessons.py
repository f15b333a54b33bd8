"""The menu of lessons. It lists them without importing what plays one, which is slow."""

from collections.abc import Callable
from functools import partial

from tdtui.lessons.catalog import built_in_lessons, load_lesson
from tdtui.ui.dialogs.menus import Choice, Menu
from tdtui.ui.state import AppState
lazy from tdtui.ui.lessons.mode import start_lesson


def open_lesson(state: AppState, name: str, seed: int | None) -> None:
    def load() -> Callable[[], object]:
        return partial(start_lesson, state, load_lesson(name, state.rights.files), seed=seed)

    state.in_background(f"Opening {name}", load, lambda start: start())


def lesson_choices(state: AppState, seed: int | None = None) -> list[Choice]:
    return [
        Choice(f"{number} {name}", title, partial(open_lesson, state, name, seed))
        for number, (name, title) in enumerate(built_in_lessons().items(), 1)
    ]


def lesson_menu(state: AppState, seed: int | None = None) -> Menu:
    def typed(text: str) -> Choice:
        return Choice(text, "open this lesson", partial(open_lesson, state, text, seed))

    hint = "type a name or a number, or a lesson's file" if state.rights.files else "type a name or a number"
    return Menu("Lessons", lesson_choices(state, seed), typed=typed, hint=hint)


def pick_lesson(state: AppState, seed: int | None = None) -> None:
    state.ask(lesson_menu(state, seed))
