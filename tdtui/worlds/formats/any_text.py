"""Tell which form a file or a text is in, and hand it to that form's reader."""

import io
import re
from itertools import islice
from typing import TextIO

from tdtui.errors import printable
from tdtui.files import path_in
from tdtui.worlds.formats.drawings import looks_like_a_map
from tdtui.worlds.formats.episodes import read_episodes
from tdtui.worlds.formats.equations import looks_like_equations, read_equations
from tdtui.worlds.formats.logs import read_log
from tdtui.worlds.formats.maps import read_bare_map
from tdtui.worlds.formats.matrices import looks_like_matrices, read_matrix_text
from tdtui.worlds.formats.model_sheets import read_model_sheet
from tdtui.worlds.formats.phrases import has_episode_headings
from tdtui.worlds.formats.preambles import with_stated_settings, without_preamble
from tdtui.worlds.formats.rewriting import upright, without_latex
from tdtui.worlds.formats.sheets import Header, check_size, find_header, header_for
from tdtui.worlds.formats.toml_file import read_toml
from tdtui.worlds.limits import MAX_LINE, MAX_TABLE_MB, MAX_TEXT_MB
from tdtui.worlds.options import Options
from tdtui.worlds.reading import mistake, opened, read_text
from tdtui.worlds.world import World

FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)  # around text that was copied from Markdown
ROW_OF_TILES = re.compile(r"(?=.*[SG])[SGFHCTX.#_*]+")
FILE_NAME = re.compile(r"\.[a-z]{2,5}$|^[~.]*/|^[a-z]+/", re.IGNORECASE)
SEVERAL_WORDS = re.compile(r"[,\[]|^(?=.*[0-9]).*[\s→>+]")
TOML = re.compile(
    r"""^[ \t]*+(map\s*=|episodes\s*=\s*(\[\s*)?["']|transitions\s*=\s*\[\s*\{|\[\[transitions)""", re.MULTILINE
)


def read_file(file: str, options: Options) -> World:
    if "\0" in file:
        raise mistake(file, "no file can have this name")
    path = path_in(file)
    name, suffix = printable(path.name), file.lower().rpartition(".")[2]
    if suffix == "toml":
        return read_toml(name, read_text(path), file, options)
    if suffix == "json":
        return read_matrix_text(name, read_text(path), file)
    with opened(path, MAX_TABLE_MB) as stream:
        return read_any(name, stream, file, options, is_sheet=suffix != "txt")


def read_line(line: str, options: Options) -> World | None:
    """A world that is typed on one line. None if the line is more like the name of one, or of a file."""
    if TOML.match(line):
        return read_toml("typed", line, "typed text", options)
    line = without_latex(line)
    if looks_like_equations(line):
        return with_stated_settings(read_equations("model", line, "typed model"), line, "typed model")
    if looks_like_matrices(line):
        return read_matrix_text("model", line, "typed model")
    if len(line) > 1 and ROW_OF_TILES.fullmatch(line.replace(" ", "")):
        return read_bare_map("map", line, "typed map")
    if ("," not in line and FILE_NAME.search(line)) or not SEVERAL_WORDS.search(line):
        return None
    if not options.form and "," not in line.partition("[")[0] and looks_like_a_map(line):
        return read_bare_map("map", line, "typed map")
    return read_episodes("episodes", line, None, options)


def read_any(name: str, stream: TextIO, file: str, options: Options, is_sheet: bool = False) -> World:
    """`is_sheet` is for a file whose name says so: its header need not be as complete to be taken for one."""
    if is_sheet:
        check_size(stream, file)
    stream = _plainly_set_out(stream, is_sheet)
    if header := _header(stream, options, is_sheet):
        world = _read_sheet(name, stream, header, file, options)
        stream.seek(0)
        return world if is_sheet else with_stated_settings(world, "".join(islice(stream, header.line)), file)
    stream.seek(0)
    text = stream.read(MAX_TEXT_MB * 1_000_000 + 1)
    if len(text) > MAX_TEXT_MB * 1_000_000:
        raise mistake(file, f"the file is larger than the limit of {MAX_TEXT_MB} MB, for one that has no header")
    text = FENCE.sub("", text)
    if not text.strip():
        raise mistake(f"{file}, line 1", "it is empty: draw a map such as S..G, or write episodes such as A,0,B,1")
    if TOML.search(text):
        return read_toml(name, text, file, options)
    if looks_like_equations(text):
        return with_stated_settings(read_equations(name, text, file), text, file)
    if looks_like_matrices(text):
        return read_matrix_text(name, text, file)
    body = without_preamble(text)
    is_a_map = not options.form and looks_like_a_map(body)
    world = read_bare_map(name, body, file) if is_a_map else read_episodes(name, body, file, options)
    return with_stated_settings(world, text, file)


def _plainly_set_out(stream: TextIO, is_sheet: bool) -> TextIO:
    """Only a short text is rewritten: a long one was made by a program."""
    text = stream.read(MAX_LINE)
    stream.seek(0)
    if len(text) == MAX_LINE or TOML.search(text):
        return stream
    return io.StringIO(upright(text if is_sheet else without_latex(text)))


def _header(stream: TextIO, options: Options, is_sheet: bool) -> Header | None:
    top = stream.read(MAX_LINE)
    is_written_out = has_episode_headings(top) or bool(re.match(r"\s*[\[{<⟨]|\s*\([^()]*[a-zA-Z]", top))
    if is_written_out or TOML.search(top) or looks_like_equations(top) or looks_like_matrices(top):
        return None
    form = options.form
    runs_straight = set(form or ()) <= {"state", "action", "reward"}
    if form and not runs_straight and not top.lstrip().startswith("(") and (header := header_for(form, stream)):
        return header
    header = find_header(stream)
    # In typed episodes, a line that has states named s, a or r also has numbers.
    if any(re.fullmatch(r"\s*[-+−]?[0-9.]+\s*", cell) for cell in header.cells):
        return None
    is_complete = "state" in header.known and bool(header.known & {"reward", "probability"})
    return header if is_complete or len(header.known) > (1 if is_sheet else 2) else None


def _read_sheet(name: str, stream: TextIO, header: Header, file: str, options: Options) -> World:
    if "probability" in header.known and "episode" not in header.known:
        return read_model_sheet(name, stream, header, file)
    return read_log(name, stream, header, file, options)
