"""Find the world that a user names: built in, in a file, typed or pasted, or Gymnasium's."""

import io
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from tdtui.errors import BadInput, printable, unknown
from tdtui.garbage_collection import without_garbage_collection
from tdtui.worlds.document import parse_toml
from tdtui.worlds.formats.toml_file import described, read_toml
from tdtui.worlds.options import Options
from tdtui.worlds.reading import mistake, read_text
from tdtui.worlds.shaping import shaped
from tdtui.worlds.tables import Table
from tdtui.worlds.world import World
lazy from tdtui.worlds.blackjack import blackjack
lazy from tdtui.worlds.formats import any_text
lazy from tdtui.worlds.formats.gym import read_gym
lazy from tdtui.worlds.gambler import gambler

SUFFIXES = (".txt", ".toml", ".csv", ".tsv", ".json")


@cache
def built_in() -> dict[str, str]:
    """The name and description of each built-in world, in teaching order."""
    return {name: tomllib.loads(read_text(path))["about"] for name, path in _built_in_files().items()}


def is_built_in(name: str) -> bool:
    return name in _built_in_files()


def load_world(spec: str, files: bool = True, table: Table = (), **options: object) -> World:
    """`options` are the flags that shape a world. A recording also gains the states and actions that `table` names.

    Without `files`, only built-in names and text are allowed: no user's file is read.
    """
    read = Options.read(options, table)
    with without_garbage_collection():
        return shaped(_read(spec, files, read), read)


def _read(spec: str, files: bool, options: Options) -> World:
    line, known = spec.strip(), _built_in_files()
    name = line.lower()
    if name in known:
        return replace(_read_built_in(name, known[name], options), default_places={})  # no user wrote its defaults
    if len(line.splitlines()) > 1:
        stream = io.StringIO(spec.removeprefix("\ufeff"), newline=None)
        return any_text.read_any("pasted", stream, "pasted text", options)
    from_gym, from_file = name.startswith("gym:"), name.endswith(SUFFIXES)
    if (from_gym or from_file) and not files:
        raise BadInput("files and Gymnasium cannot be opened here: name a built-in world, or type or paste one")
    if from_gym:
        return read_gym(line[len("gym:") :])
    if from_file:
        return any_text.read_file(line, options)
    if world := any_text.read_line(line, options):
        return world
    if files and ("/" in spec or "." in spec):
        raise mistake(spec[:200], f"a world's file must end in one of {', '.join(SUFFIXES)}: save it as one of those")
    raise BadInput(printable(unknown("world", spec, known)))


def _built_in_files() -> dict[str, Path]:
    """Each file is named ORDER-NAME.toml."""
    paths = sorted(Path(__file__).with_name("builtin").glob("*.toml"))
    return {path.stem.partition("-")[2]: path for path in paths}


def _read_built_in(name: str, path: Path, options: Options) -> World:
    """The outcomes of the two games are worked out from their rules."""
    if name == "blackjack":
        return described(blackjack(), parse_toml(read_text(path), name))
    if name == "gambler":
        return described(gambler(), parse_toml(read_text(path), name))
    return read_toml(name, read_text(path), name, options)
