"""From a world's name and all the flags that were given, to the world and the settings of a learner in it."""

import re
from collections.abc import Mapping
from functools import cache, partial

from tdtui.errors import BadInput
from tdtui.files import path_in
from tdtui.settings.declarations import SETTINGS
from tdtui.settings.validation import typed_settings
from tdtui.worlds.catalog import load_world
from tdtui.worlds.options import TABLE_SETTINGS, WORLD_OPTIONS
from tdtui.worlds.reading import read_text
from tdtui.worlds.shaping import reshaped
from tdtui.worlds.tables import Table, check_no_repeats
from tdtui.worlds.world import World
lazy from tdtui.worlds.formats.policy_sheets import read_policy_text
lazy from tdtui.worlds.formats.value_sheets import check_matches_recording, read_table_text

SUFFIXES = (".csv", ".tsv", ".txt", ".json")


def prepare(world: str | World, asked: Mapping[str, str], files: bool = True) -> tuple[World, dict[str, str]]:
    """The world as the flags shape it, and the settings that are left for `resolve`.

    A table or a policy in a file is read into text here, so that a saved run holds it whole.
    """
    options = {name: text for name, text in asked.items() if name in WORLD_OPTIONS}
    left = {name: text for name, text in asked.items() if name not in WORLD_OPTIONS}

    @cache
    def with_table(table: Table) -> World:
        if isinstance(world, World):
            return reshaped(world, table, **options)
        return load_world(world, files, table, **options)

    texts = {name: found for name in TABLE_SETTINGS if (found := _text_of(name, left.get(name, ""), files))}
    for name, (text, file) in texts.items():
        read = read_table_text if name == "init" else read_policy_text
        left[name] = read(text, file, partial(with_table, ()))
    table = SETTINGS["init"].read(left["init"]) if "init" in left else ()
    check_no_repeats(table)
    if "init" in texts:
        check_matches_recording(with_table(table), table, file=texts["init"][1])
    return with_table(table), left


def _text_of(name: str, given: str, files: bool) -> tuple[str, str] | None:
    """The file that a flag names, or the rows that were pasted after it, and what a message calls that text."""
    if name == "init" and "\n" in given.strip() and "=" not in given:
        return given.replace("\r", ""), "--init"
    if not given.strip().lower().endswith(SUFFIXES):
        return None
    if not files or "\0" in given:
        raise BadInput(f"--{name} cannot open a file here: type its contents")
    path = path_in(given.strip())
    return read_text(path), str(path)


def split_flags(text: str) -> tuple[str, dict[str, str]]:
    """`cliff --slip 0.2` as a world and its flags. Pasted text may have flags after its last line."""
    names = "|".join((*SETTINGS, *WORLD_OPTIONS))
    if found := re.search(rf"\s--(no-)?({names})([ =][^\n]*)?\s*\Z", text):
        return text[: found.start()], typed_settings(found[0])
    return text, {}
