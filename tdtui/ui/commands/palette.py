"""The command palette: every action, method, world, lesson and setting, by name."""

from functools import partial

from tdtui.settings.declarations import SETTINGS
from tdtui.ui.actions import Action
from tdtui.ui.commands import files, picking, seeking, tuning
from tdtui.ui.commands.lessons import lesson_choices
from tdtui.ui.dialogs.help import PAGES, Help
from tdtui.ui.dialogs.menus import Choice, Menu
from tdtui.ui.state import AppState
from tdtui.worlds.options import WORLD_OPTIONS


def open_palette(state: AppState) -> None:
    choices = action_choices(state, state.signals.actions()) + named_choices(state)
    state.ask(Menu("Find", choices, hint="an action, method, world, lesson or setting", searches_about=True))


def action_choices(state: AppState, actions: list[Action]) -> list[Choice]:
    """Each shows its key, so that the palette teaches them."""
    return [
        Choice(name, f"key {action.first_key}", partial(action.perform, state), action.refusal(state))
        for action in actions
        if action.when(state) and not action.lock(state) and (name := action.about or action.label_now(state))
    ]


def named_choices(state: AppState) -> list[Choice]:
    def of_kind(kind: str, choices: list[Choice]) -> list[Choice]:
        return [choice._replace(about=f"{kind}: {choice.about}" if choice.about else kind) for choice in choices]

    help_pages = [Choice(f"help: {page}", "", partial(state.ask, Help(page))) for page in PAGES]
    if any(mode.locked for mode in state.modes):
        return help_pages
    meanings = {name: setting.meaning for name, setting in SETTINGS.items()} | WORLD_OPTIONS
    settings = [
        Choice(name, meaning, partial(tuning.exact_settings, state, f"{name}=")) for name, meaning in meanings.items()
    ]
    return [
        *of_kind("method", picking.method_choices(state, comparing=False)),
        *of_kind("world", picking.world_choices(state)),
        *of_kind("lesson", lesson_choices(state)),
        *of_kind("setting", settings),
        *of_kind("run until", seeking.until_choices(state)),
        *of_kind("file", files.file_choices(state) if state.rights.files else []),
        *help_pages,
    ]
