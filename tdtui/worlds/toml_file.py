"""Read a `.toml` world: a map, a list of transitions or recorded episodes, with its description and defaults."""

from dataclasses import replace

from tdtui.errors import printable
from tdtui.worlds import graphs, maps, typed
from tdtui.worlds.document import Entry, parse_toml
from tdtui.worlds.world import World

# The key that marks each kind of world, its reader, and the other keys that it takes.
KINDS = {
    "map": (maps.read_map, maps.KEYS),
    "transitions": (graphs.read_graph, graphs.KEYS),
    "episodes": (typed.read_episodes, typed.KEYS),
}
COMMON_KEYS = ("about", "defaults")
ALL_KEYS = dict.fromkeys((*maps.KEYS, *graphs.KEYS, *typed.KEYS, *COMMON_KEYS))


def read_toml(name: str, text: str, file: str) -> World:
    document = parse_toml(text, file)
    entries = document.table(ALL_KEYS)
    for table in ("tiles", "defaults"):
        for key, entry in entries[table].table().items() if table in entries else ():
            if key in ALL_KEYS:
                raise entry.mistake(f"'{key}' has fallen inside [{table}]: move it above every [table]")
    kinds = [key for key in entries if key in KINDS]
    if len(kinds) != 1:
        blamed = entries[kinds[1]] if kinds else document
        raise blamed.mistake("a world needs exactly one of 'map', 'transitions' and 'episodes', above any [table]")
    reader, keys = KINDS[kinds[0]]
    for key, entry in entries.items():
        if key not in (*keys, *COMMON_KEYS):
            raise entry.mistake(f"'{key}' has no meaning in a world with '{kinds[0]}': remove it")
    return described(reader(name, entries), document)


def described(world: World, document: Entry) -> World:
    """Give a world the description and the defaults that its file holds."""
    entries = document.table()
    given = entries["defaults"].table() if "defaults" in entries else {}
    settings = {printable(key).replace("_", "-"): entry for key, entry in given.items()}
    return replace(
        world,
        about=printable(" ".join(entries["about"].text().split())) if "about" in entries else world.about,
        defaults={**world.defaults, **{key: printable(_as_typed(entry)) for key, entry in settings.items()}},
        default_places={key: printable(entry.place) for key, entry in settings.items()},
    )


def _as_typed(entry: Entry) -> str:
    if isinstance(entry.value, dict):
        return ",".join(f"{state}={value.number()!r}".removesuffix(".0") for state, value in entry.table().items())
    if isinstance(entry.value, bool):
        return str(entry.value).lower()
    if not isinstance(entry.value, str | int | float):
        raise entry.must_be("what you would type after its flag")
    return str(entry.value)
