"""Find the lesson that a user names: built in, by name or number, or in a file."""

import tomllib
from pathlib import Path

from tdtui.errors import BadInput, printable, unknown
from tdtui.files import path_in
from tdtui.worlds.reading import mistake, opened, read_text
lazy from tdtui.lessons.lesson import Lesson
lazy from tdtui.lessons.reading import read_lesson

MOST_MEGABYTES = 1


def built_in_lessons() -> dict[str, str]:
    """The name and title of each, in teaching order."""
    heads = {name: read_text(path).partition("[[page]]")[0] for name, path in _built_in_files().items()}
    return {name: tomllib.loads(head)["title"] for name, head in heads.items()}


def load_lesson(name_or_path: str, files: bool = True) -> Lesson:
    """Without `files`, only built-in lessons are allowed."""
    spec, known = name_or_path.strip(), _built_in_files()
    numbered = {str(number): name for number, name in enumerate(known, 1)}
    if (name := numbered.get(spec.lstrip("0"), spec.lower())) in known:
        return read_lesson(read_text(known[name]), name, files)
    if spec.isdigit():
        raise BadInput(f"there is no lesson {spec[:20]}: they are numbered 1 to {len(known)}")
    if "." not in spec and "/" not in spec:
        raise BadInput(printable(unknown("lesson", spec, known)))
    if not files:
        raise BadInput("files cannot be opened here: name a built-in lesson")
    if "\0" in spec:
        raise mistake(spec, "no file can have this name")
    with opened(path_in(spec), MOST_MEGABYTES) as stream:
        source = stream.read()
    return read_lesson(source, str(path_in(spec)) if spec.startswith("~") else spec)


def _built_in_files() -> dict[str, Path]:
    """Each file is named ORDER-NAME.toml."""
    paths = sorted(Path(__file__).with_name("builtin").glob("*.toml"))
    return {path.stem.partition("-")[2]: path for path in paths}
