"""Find the world that a user names: built in, in a file, typed out, or Gymnasium's."""

import tomllib
from pathlib import Path

from tdtui.errors import BadInput, printable, unknown
from tdtui.files import path_in
from tdtui.worlds.document import parse_toml
from tdtui.worlds.maps import read_bare_map
from tdtui.worlds.reading import mistake, read_text
from tdtui.worlds.toml_file import described, read_toml
from tdtui.worlds.typed import read_typed
from tdtui.worlds.world import World

SUFFIXES = (".txt", ".toml", ".csv", ".tsv")


def built_in() -> dict[str, str]:
    """The name and description of each built-in world, in teaching order."""
    return {name: tomllib.loads(read_text(path))["about"] for name, path in _built_in_files().items()}


def load_world(spec: str, files: bool = True) -> World:
    """Without `files`, only built-in names and typed episodes are allowed: no user's file is read."""
    name, known = spec.strip().lower(), _built_in_files()
    if name in known:
        return _load_built_in(name, known[name])
    from_gym, from_file = name.startswith("gym:"), name.endswith(SUFFIXES)
    if (from_gym or from_file) and not files:
        raise BadInput("files and Gymnasium cannot be opened here: name a built-in world or type episodes")
    if from_gym:
        from tdtui.worlds.gym import read_gym

        return read_gym(spec.strip()[len("gym:") :])
    if from_file:
        return _load_file(spec.strip())
    if "," in spec:
        return read_typed(spec)
    if files and ("/" in spec or "." in spec):
        raise mistake(spec[:200], f"a world's file must end in one of {', '.join(SUFFIXES)}: save it as one of those")
    raise BadInput(printable(unknown("world", spec, known)))


def _built_in_files() -> dict[str, Path]:
    """Each file is named ORDER-NAME.toml."""
    paths = sorted(Path(__file__).with_name("builtin").glob("*.toml"))
    return {path.stem.partition("-")[2]: path for path in paths}


def _load_built_in(name: str, path: Path) -> World:
    if name == "blackjack":  # its outcomes are worked out from the rules of the game
        from tdtui.worlds.blackjack import blackjack

        return described(blackjack(), parse_toml(read_text(path), name))
    return read_toml(name, read_text(path), name)


def _load_file(file: str) -> World:
    if "\0" in file:
        raise mistake(file, "no file can have this name")
    path = path_in(file)
    name = printable(path.name)
    if file.lower().endswith(".txt"):
        return read_bare_map(name, read_text(path), file)
    if file.lower().endswith(".toml"):
        return read_toml(name, read_text(path), file)
    from tdtui.worlds.logs import read_log

    return read_log(name, path)
