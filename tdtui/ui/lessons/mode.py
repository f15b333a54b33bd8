"""A lesson on the main screen: its keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tdtui.drawing.canvas import Line
from tdtui.lessons.catalog import built_in_lessons
from tdtui.lessons.lesson import Lesson
from tdtui.settings.validation import drawn_seed
from tdtui.ui.actions import HIDDEN, Action, bindings
from tdtui.ui.commands.lessons import lesson_menu
from tdtui.ui.commands.looking import scroll
from tdtui.ui.dialogs.menus import Choice
from tdtui.ui.lessons.page import lesson_panes
from tdtui.ui.lessons.player import Player
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.state import AppState, Below
from tdtui.ui.widgets import ModeWidget

MOST_OPTIONS = 9


def start_lesson(state: AppState, lesson: Lesson, following: bool = False, seed: int | None = None) -> Player:
    """Without a seed one is drawn: what a lesson says must hold for any."""
    if earlier := state.find(Player):
        state.close(earlier)
    player = LessonMode(lesson, following, drawn_seed() if seed is None else seed)
    state.open(player)
    if not following:
        player.turn_to(state, 0)
    return player


def pick_another(state: AppState, finished: bool = False) -> None:
    """After a lesson that is `finished`, the next one is selected."""
    menu, player = lesson_menu(state), state.mode(Player)
    choices = [*menu.choices, Choice("leave", "back to the run that you had before", partial(state.close, player))]
    selected = [*built_in_lessons(), player.lesson.name].index(player.lesson.name) + finished
    right, answered = player.score()
    title = f"You predicted {right} of {answered}. What next?" if finished and answered else menu.title
    state.ask(replace(menu, title=title, choices=choices, selected=choices[min(selected, len(choices) - 1)].name))


def has_other_mode(state: AppState) -> bool:
    """Such as the map's editor, which needs the arrows that would turn the page."""
    return any(mode.exclusive for mode in state.modes)


def reading(state: AppState) -> bool:
    return not (state.mode(Player).playing or has_other_mode(state))


def turning(state: AppState) -> bool:
    return reading(state) and not state.mode(Player).following


def playing(state: AppState) -> bool:
    return not reading(state) and not state.mode(Player).following


def escape_returns(state: AppState) -> bool:
    """Not while it has something nearer to close."""
    return playing(state) and not (state.playback.seek or state.selection.zoomed or state.selection.inspecting)


def scrolls(state: AppState) -> bool:
    return reading(state) and state.display.most_scroll > 0


def forward(state: AppState, skipping: bool = False) -> None:
    if not state.mode(Player).go_forward(state, skipping):
        pick_another(state, finished=True)


def forward_label(state: AppState) -> str:
    player = state.mode(Player)
    if player.asking:
        return "reveal"
    return "next" if player.slide.page + 1 < len(player.lesson.pages) else "finish"


def back_rank(state: AppState) -> int:
    return 9 if state.mode(Player).slide.page else HIDDEN


def pick_action(option: int) -> Action:
    def can_pick(state: AppState) -> bool:
        return turning(state) and state.mode(Player).asking and option < len(state.mode(Player).slide.options)

    return Action(
        str(option + 1),
        lambda state: state.mode(Player).pick(option),
        label="pick",
        rank=11,
        when=can_pick,
        group=lambda state: f"1-{len(state.mode(Player).slide.options)}",
        only_looks=True,
    )


def typing(state: AppState) -> bool:
    player = state.mode(Player)
    return turning(state) and player.asking and player.slide.typed


def type_action(char: str) -> Action:
    """A number is typed on the page itself, because a dialog would cover the question."""
    key = "comma" if char == "," else char
    label = "type a number" if char == "0" else ""
    return Action(key, lambda state: state.mode(Player).type(char), label=label, rank=11, when=typing, group="0-9")


def on_page(keys: str, run: Callable[[AppState], object], label: str = "", rank: int = HIDDEN) -> Action:
    return Action(keys, run, label=label, rank=rank, when=turning)


def back_to_the_page(state: AppState) -> None:
    state.mode(Player).turn_to(state, state.mode(Player).slide.page)


class LessonKeys(ModeWidget):
    BINDINGS = bindings(
        Action("escape", back_to_the_page, label="back to the page", rank=11, when=escape_returns),
        Action("t", back_to_the_page, label="back to the page", when=playing,
               rank=lambda state: HIDDEN if escape_returns(state) and len(state.modes) == 1 else 11),
        *map(pick_action, range(MOST_OPTIONS)),
        *map(type_action, "0123456789-+.,/"),
        Action("backspace", lambda state: state.mode(Player).erase(), when=typing),
        Action("up", partial(scroll, -1), label="more", rank=10, when=scrolls, group="↑↓", only_looks=True),
        Action("down", partial(scroll, 1), when=scrolls, group="↑↓", only_looks=True),
        on_page("up", lambda state: state.mode(Player).move_pick(-1)),
        on_page("down", lambda state: state.mode(Player).move_pick(1)),
        Action("enter,right", forward, label=forward_label, rank=10, when=turning),
        on_page("pagedown", partial(forward, skipping=True)),
        Action("left,pageup,backspace", lambda state: state.mode(Player).go_back(state),
               label="back", rank=back_rank, when=turning, group="←"),
        on_page("i", lambda state: state.mode(Player).interrupt(state), "try it", 8),
        Action("escape", lambda state: state.selection.toggle_zoom(), label="back", rank=7,
               when=lambda state: turning(state) and state.selection.zoomed),
        on_page("escape,t", pick_another, "lessons", 7),
    )  # fmt: skip


class LessonMode(Player):
    widget = LessonKeys

    def work(self, state: AppState) -> float | None:
        if has_other_mode(state) and not (self.playing or self.following):
            self.interrupt(state)  # the page may not show the panel that the mode works on
            state.redraw(urgent=True)
        return super().work(state)

    def heading(self, state: AppState) -> Line:
        return [(" playing ", state.display.palette.violet.lit)] if self.playing else ()

    def hides_key(self, name: str) -> bool:
        return not (self.playing or self.following or name in ("z", "?", "q"))

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        return lesson_panes(state, self, body, below)
