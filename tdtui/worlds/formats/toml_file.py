"""Read a `.toml` world: a map, a list of transitions or recorded episodes, with its description and defaults."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from tdtui.errors import printable
from tdtui.worlds.document import Entry, parse_toml
from tdtui.worlds.formats import graphs, maps
from tdtui.worlds.formats.toml_policies import policy_rule
from tdtui.worlds.gridworld import with_changes
from tdtui.worlds.options import TABLE_SETTINGS, Options
from tdtui.worlds.policies import rules_text
from tdtui.worlds.tables import Table, read_table, table_from_mapping, table_text
from tdtui.worlds.world import World
lazy from tdtui.worlds.formats.episodes import read_toml_episodes

EPISODE_OPTIONS = ("actions", "terminal", "form", "passes")
EPISODE_KEYS = ("episodes", "picture", *EPISODE_OPTIONS)
# The key that marks each kind of world, and the keys that it takes.
KINDS = {"map": maps.KEYS, "transitions": graphs.KEYS, "episodes": EPISODE_KEYS}
COMMON_KEYS = ("about", "defaults")
ALL_KEYS = dict.fromkeys((*maps.KEYS, *graphs.KEYS, *EPISODE_KEYS, *COMMON_KEYS))


def read_toml(name: str, text: str, file: str, options: Options) -> World:
    document = parse_toml(text, file)
    entries = document.table(ALL_KEYS)
    for table in ("tiles", "defaults"):
        for key, entry in entries[table].table().items() if table in entries else ():
            is_a_count = (table, key) == ("defaults", "episodes") and str(entry.value).isdigit()
            if key in ALL_KEYS and not is_a_count:
                raise entry.mistake(f"'{key}' has fallen inside [{table}]: move it above every [table]")
    kinds = [key for key in entries if key in KINDS]
    if len(kinds) != 1:
        blamed = entries[kinds[1]] if kinds else document
        raise blamed.mistake("a world needs exactly one of 'map', 'transitions' and 'episodes', above any [table]")
    for key, entry in entries.items():
        if key not in (*KINDS[kinds[0]], *COMMON_KEYS):
            raise entry.mistake(f"'{key}' has no meaning in a world with '{kinds[0]}': remove it")
    return with_changes(described(_read_kind(name, entries, options), document))


def _read_kind(name: str, entries: Mapping[str, Entry], options: Options) -> World:
    if "map" in entries:
        return maps.read_map(name, entries)
    if "transitions" in entries:
        return graphs.read_graph(name, entries)
    return read_toml_episodes(name, entries, options.over(_own_options(entries)))


def _own_options(entries: Mapping[str, Entry]) -> Options:
    """What a file of episodes declares about them, and the starting table in its defaults."""
    declared: dict[str, object] = {key: entries[key].value for key in EPISODE_OPTIONS if key in entries}
    for key, value in declared.items():
        with entries[key].blamed():
            Options.read({key: value})
    table: Table = ()
    if "defaults" in entries and (init := entries["defaults"].table().get("init")):
        with suppress(ValueError):  # it is reported with the other defaults
            table = read_table(_as_typed(init))
    return Options.read(declared, table)


def described(world: World, document: Entry) -> World:
    """Give a world the description and the defaults that its file holds."""
    entries = document.table()
    given = entries["defaults"].table() if "defaults" in entries else {}
    settings = {printable(key).replace("_", "-"): entry for key, entry in given.items()}
    groups = [key for key, entry in settings.items() if isinstance(entry.value, dict) and key not in TABLE_SETTINGS]
    for group in groups:
        for key, entry in settings.pop(group).table().items():  # one method's defaults
            settings[f"{group}.{printable(key).replace('_', '-')}"] = entry
    return replace(
        world,
        about=printable(" ".join(entries["about"].text().split())) if "about" in entries else world.about,
        defaults={**world.defaults, **{key: printable(_as_typed(entry)) for key, entry in settings.items()}},
        default_places={key: printable(entry.place) for key, entry in settings.items()},
    )


def _numbers(entry: Entry) -> float | dict[str, float]:
    if isinstance(entry.value, dict):
        return {action: value.number() for action, value in entry.table().items()}
    return entry.number()


def _as_typed(entry: Entry) -> str:
    if isinstance(entry.value, dict):
        rows = entry.table().items()
        if entry.path[-1] != "init":  # a policy
            return rules_text({state: policy_rule(rule) for state, rule in rows})
        return table_text(table_from_mapping({state: _numbers(row) for state, row in rows}))
    if isinstance(entry.value, bool):
        return str(entry.value).lower()
    if not isinstance(entry.value, str | int | float):
        raise entry.must_be("what you would type after its flag")
    return str(entry.value).strip().replace("\n", ";")
