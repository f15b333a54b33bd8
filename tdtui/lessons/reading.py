"""Read a lesson's TOML. Whatever can be found wrong without running it is refused here, with its line."""

from pathlib import Path

from tdtui.drawing.working import Phase
from tdtui.errors import BadInput, printable, unknown
from tdtui.lessons import checking
from tdtui.lessons.entries import (
    LONGEST_LABEL,
    MOST_OPTIONS,
    label,
    one_or_more,
    read_claims,
    read_flags,
    read_moves,
    whole,
)
from tdtui.lessons.lesson import USUAL_ROWS, Computed, FactRef, Lesson, Log, Page, Question, Rows, Scene, SeedsSpec
from tdtui.lessons.prose import read_prose
from tdtui.lessons.questions import QUESTION_KEYS, number_or_fact, read_question
from tdtui.lessons.seeds import MEASURES
from tdtui.settings.setup import split_flags
from tdtui.worlds.catalog import SUFFIXES, load_world
from tdtui.worlds.document import Entry, parse_toml
from tdtui.worlds.reading import mistake
from tdtui.worlds.world import World

type Table = dict[str, Entry]

MOST_CHARACTERS = 200_000
MOST_PAGES = 100
MOST_WORLDS = 20
MOST_RUNS, MOST_EPISODES = 10_000, 100_000

PANELS = ("world", "values", "traces", "reward", "update", "weights", "model", "seeds")
SHOWINGS = {"estimate": "estimate", "exact": "truth", "error": "error"}
SCENE_KEYS = ("world", "settings", "vs", "log")
PICTURE_KEYS = ("phase", "show", "asking", "point", "cell", "light", "values")
PAGE_KEYS = ("title", "text", *SCENE_KEYS, "go", *PICTURE_KEYS, "seeds", "play", "claims")


def read_lesson(source: str, name: str, files: bool = True) -> Lesson:
    """Worlds' files are looked for beside the file `name`. Without `files` they are left unread."""
    if len(source) > MOST_CHARACTERS:
        raise mistake(name, f"the lesson is longer than the limit of {MOST_CHARACTERS:,} characters: split it")
    text = source.removeprefix("\ufeff").replace("\r\n", "\n")
    top = parse_toml(text, name).table(("title", "page"), required=("title", "page"))
    if len(entries := top["page"].items()) > MOST_PAGES:
        raise entries[MOST_PAGES].mistake(f"this is one page more than the limit of {MOST_PAGES}: split the lesson")
    pages: list[Page] = []
    worlds: dict[str, World] = {}
    for entry in entries:
        required = ("title", "text") if pages else ("title", "text", "world")
        table = entry.table((*PAGE_KEYS, *QUESTION_KEYS), required)
        if "world" in table:
            add_world(worlds, table["world"], Path(name).parent, files)
        pages.append(page := read_page(entry, table, pages[-1] if pages else None))
        if page.asking_rows is not None and not page.question:
            raise table["asking"].mistake("'asking' is shown while a question is open: add one, or use 'show'")
        if page.keeps_chart and not (len(pages) > 1 and pages[-2].shows_chart):
            raise table["asking"].mistake("here 'seeds' is the chart of the page before, and that page shows none")
        if page.scene.world in worlds:
            new_moves = read_moves(table.get("go")) + read_moves(table.get("then"))
            checking.check_page(page, table, worlds[page.scene.world], new_moves)
    return Lesson(name, source, label(top["title"]), tuple(pages), worlds)


def add_world(worlds: dict[str, World], entry: Entry, folder: Path, files: bool) -> None:
    """Flags that say how to read a world, such as --form, come after its name."""
    key = entry.text().strip()
    with entry.blamed():
        spec, flags = split_flags(key)
        in_file = spec.strip().lower().endswith(SUFFIXES)
        if spec.lower().startswith("gym:"):  # making a Gymnasium environment can import any module
            raise BadInput("a lesson cannot open Gymnasium: name a built-in world or a file, or type episodes")
        if key not in worlds and (files or not in_file):
            if len(worlds) == MOST_WORLDS:
                raise BadInput(f"this is one world more than the limit of {MOST_WORLDS}: split the lesson")
            worlds[key] = load_world(str(folder / spec.strip()) if in_file else spec, files, (), **flags)


def read_page(entry: Entry, table: Table, previous: Page | None) -> Page:
    scene = read_scene(table, previous).after(read_moves(table.get("go")))
    rows = read_rows(table["show"]) if "show" in table else previous.rows if previous else USUAL_ROWS
    if "show" not in table and "seeds" not in table and any("seeds" in row for row in rows):
        rows = USUAL_ROWS
    panels = [panel for row in rows for panel in row]
    phases = {phase.name.lower(): phase for phase in Phase}
    question = read_question(entry, scene) if any(key in table for key in QUESTION_KEYS) else None
    return Page(
        place=entry.place,
        title=label(table["title"]),
        text=read_prose(table["text"]),
        scene=scene,
        rows=rows,
        asking_rows=read_rows(table["asking"]) if "asking" in table else None,
        lit=read_lit(table["light"]) if "light" in table else asked_about(question),
        focus=table["point"].choice("panel on this page", panels) if "point" in table else "",
        cell=table["cell"].name() if "cell" in table else "",
        showing=SHOWINGS[table["values"].choice("kind of values", SHOWINGS)] if "values" in table else "estimate",
        phase=phases[table["phase"].choice("phase", phases)] if "phase" in table else None,
        seeds=read_seeds(table["seeds"]) if "seeds" in table else None,
        question=question,
        invitation=read_prose(table.get("play")),
        claims=read_claims(table.get("claims")),
    )


def read_lit(entry: Entry) -> tuple[str, ...]:
    return tuple(one.name() for one in one_or_more(entry) if one.value != "")


def asked_about(question: Question | None) -> tuple[str, ...] | None:
    """The entry whose value is the answer, if there is one."""
    answer = question.answer.value if question and isinstance(question.answer, Computed) else None
    if isinstance(answer, FactRef) and answer.name == "value":
        return (answer.argument,)
    return None


def read_scene(table: Table, previous: Page | None) -> Scene:
    """A page that sets no scene goes on from where the one before it ended."""
    if previous and not any(key in table for key in SCENE_KEYS):
        return previous.last_scene
    log = None
    if "log" in table:
        about = table["log"].table(("settings", "episodes"), required=("episodes",))
        log = Log(read_flags(about.get("settings")), whole(about["episodes"], MOST_EPISODES))
    world = previous.scene.world if previous and "world" not in table else table["world"].text().strip()
    return Scene(world, read_flags(table.get("settings")), read_flags(table.get("vs")), log)


def read_seeds(entry: Entry) -> SeedsSpec:
    required = ("each", "runs", "episodes", "measure")
    table = entry.table((*required, "of", "from", "range", "label", "lines", "marks"), required)
    each = tuple((printable(name[:LONGEST_LABEL]), read_flags(flags)) for name, flags in table["each"].table().items())
    if not 1 <= len(each) <= MOST_OPTIONS:
        raise table["each"].mistake(f'list 1 to {MOST_OPTIONS} settings, such as {{ SARSA = "--algo sarsa" }}')
    measure, episodes = table["measure"].choice("measure", MEASURES), whole(table["episodes"], MOST_EPISODES)
    if (measure == "value") != ("of" in table):
        raise table["measure"].mistake('measure = "value" and of = "a state" go together')
    if measure == "value" and (guide := table.get("lines") or table.get("marks")):
        raise guide.mistake("'lines' and 'marks' are drawn on curves, and a value is drawn as a histogram")
    limits = [limit.number() for limit in table["range"].items()] if "range" in table else []
    if limits and (len(limits) != 2 or limits[0] >= limits[1]):
        raise table["range"].must_be("[lowest, highest]")
    return SeedsSpec(
        each,
        whole(table["runs"], MOST_RUNS),
        episodes,
        measure,
        table["of"].name() if "of" in table else "",
        whole(table["from"], episodes) if "from" in table else 1,
        (limits[0], limits[1]) if limits else None,
        label(table["label"]) if "label" in table else {"error": "RMS error"}.get(measure, measure),
        read_guides(table.get("lines")),
        read_guides(table.get("marks")),
    )


def read_guides(entry: Entry | None) -> tuple[tuple[str, FactRef | float], ...]:
    """Labels, each with a number or a fact."""
    guides = []
    for name, given in (entry.table() if entry else {}).items():
        place = number_or_fact(given.value, given.place) if isinstance(given.value, str) else given.number()
        guides.append((printable(name[:LONGEST_LABEL]), place))
    return tuple(guides)


def read_rows(entry: Entry) -> Rows:
    rows = [tuple(row.text().lower().replace(",", " ").split()) for row in one_or_more(entry)]
    panels = [panel for row in rows for panel in row]
    for panel in panels:
        if panel not in PANELS:
            raise entry.mistake(unknown("panel", panel, PANELS))
        if panels.count(panel) > 1:
            raise entry.mistake(f"'{panel}' is shown twice: name each panel once")
    return tuple(filter(None, rows))
