"""The menu of lessons."""

from functools import partial

from tdtui.lessons.catalog import built_in_lessons, load_lesson
from tdtui.ui.desk import Desk
from tdtui.ui.dialogs.boxes import Choice, Menu
from tdtui.ui.lessons.player import player_on, start_lesson


def pick_lesson(desk: Desk, key: str) -> None:
    open_menu(desk, finished=False)


def open_menu(desk: Desk, finished: bool, seed: int | None = None) -> None:
    """After a lesson that is `finished`, the next one is selected."""
    player = player_on(desk)
    titles = built_in_lessons()

    def start(name: str) -> None:
        start_lesson(desk, load_lesson(name, desk.rights.files), seed=seed)

    choices = [Choice(f"{n} {name}", titles[name], partial(start, name)) for n, name in enumerate(titles, 1)]
    title, selected = "Lessons", 0
    if player:
        choices.append(Choice("leave", "back to the run that you had before", partial(desk.close, player)))
        selected = [*titles, player.lesson.name].index(player.lesson.name) + finished
        if finished and (answered := [page for page in player.revealed if page in player.picks]):
            right = sum(player.picks[page] == player.revealed[page] for page in answered)
            title = f"You predicted {right} of {len(answered)}. What next?"

    def typed(text: str) -> Choice:
        return Choice(text, "open this lesson", partial(start, text))

    hint = "type a name or a number" + ", or a lesson's file" * desk.rights.files
    desk.open(Menu(title, choices, choices[min(selected, len(choices) - 1)].name, typed, hint))
