"""The Update panel: as much of the working as fits, most needed first."""

import re
from itertools import islice

from tdtui.drawing import backups
from tdtui.drawing.canvas import Canvas, Line, in_ink
from tdtui.drawing.numbers import counted
from tdtui.drawing.working import Note, Phase, choice, equation, working
from tdtui.drawing.working.moves import transition
from tdtui.drawing.working.notes import DETAIL, ESSENTIAL, RULE, SPARE, Part, aside, line_of, text_of, with_roles
from tdtui.settings.declarations import Settings
from tdtui.ui.box import Box
from tdtui.ui.layout import only_sweeps
from tdtui.ui.view import View

NARROW = 52
LEAST_BESIDE_DIAGRAM = 40  # columns
MOST_LINKS = 3  # of a chain of lines that is put in one
LARGE_DIAGRAM_FROM = 90  # columns kept for the working, so that the diagram seldom changes size
SPARE_SPACES = [
    re.compile(r"(?<=\[) | (?=\])"),  # inside brackets
    re.compile(r" (?=[+−\[])|(?<=[+−]) "),  # around signs
    re.compile(r"(?<![a-z,]) | (?![a-z])"),  # all but those between words
]


def draw(box: Box, view: View) -> None:
    narrow_panel, selection = box.inner.width < NARROW, view.selection
    canvas = box.inner if narrow_panel else box.padded
    if selection.zoomed:
        notes = notes_of(view, selection.scroll + 2 * canvas.height)
        first = view.scrolled(most=len(notes) - canvas.height // 2)
        notes = [note._replace(need=ESSENTIAL) for note in notes[first:]]
    else:
        notes = notes_of(view, canvas.height + 8)
    notes = [note.tightened() for note in notes] if narrow_panel else notes
    rows, missing = fitted(canvas, notes, view.phase)
    draw_diagram(canvas, [canvas.measure(row) for row in rows], view.settings)
    canvas.write_rows(rows)
    draw_captions(box, view, missing)


def draw_diagram(canvas: Canvas, lengths: list[int], settings: Settings) -> None:
    """Beside rows of text of these lengths, or below them, wherever that is clear."""
    spare = canvas.part(max([LARGE_DIAGRAM_FROM, *lengths]) + 1, 0)
    if spare.width >= backups.LARGE[0] and spare.height >= backups.LARGE[1] and canvas.palette.smooth:
        backups.draw_large_backup(canvas.part(canvas.width - backups.LARGE[0], 0), settings)
        return
    small = Canvas(backups.WIDTH, backups.HEIGHT, canvas.palette)
    backups.draw_backup(small, settings)
    # A long row may reach into the diagram's margin, or the diagram would come and go with the numbers' lengths.
    left = canvas.width - small.width
    limits = [canvas.width - len("".join(row).lstrip()) for row in small.chars]

    def is_clear(top: int) -> bool:
        return all(length < limit for length, limit in zip(lengths[top:], limits, strict=False))

    tops = [top for top in range(canvas.height - backups.HEIGHT + 1) if is_clear(top)]
    if tops and left > LEAST_BESIDE_DIAGRAM:
        canvas.paste(left, tops[0], small.patch(0, 0, small.width, small.height))
    elif canvas.height - len(lengths) >= backups.HEIGHT:
        backups.draw_backup(canvas.part(0, len(lengths)), settings)


def notes_of(view: View, most: int) -> list[Note]:
    run, phase = view.record, view.phase
    if not run.step.count:
        unit = "sweep" if view.settings.method.sweeps else "step"
        hint = "" if view.locked else f": s takes one {unit}, and space runs"
        return [equation(run), aside(Phase.MOVE, f"Nothing has happened yet{hint}.")]
    if phase is None:
        return list(islice(working(run), most))
    if view.before is None:  # being driven
        waiting = aside(Phase.MOVE, "The update needs A′: choose the next action.", ESSENTIAL)
        return [transition(run, with_next=False), equation(run), waiting]
    notes = [choice(view.before, run), *islice(working(run), most)]
    notes = [transition(run, with_next=phase > Phase.MOVE) if note.phase is Phase.MOVE else note for note in notes]
    first = next((note for note in notes if note.phase is phase), None)
    # The present phase comes first, and the chances give way once the choice is made.
    ranked = []
    for note in notes:
        if note is first:
            ranked.append(note._replace(need=ESSENTIAL - 1))
        elif note.phase is phase:
            ranked.append(note._replace(need=min(note.need, DETAIL)))
        elif note.phase < phase:
            ranked.append(note._replace(need=SPARE + 1) if note is notes[0] else note)
    return ranked


def without_long_remark(canvas: Canvas, parts: list[Part]) -> list[Part]:
    """An equation gives up the remark that follows it before it gives up the spaces around its signs."""
    is_too_long = canvas.measure(SPARE_SPACES[0].sub("", text_of(parts))) > canvas.width
    has_remark = len(parts) > 1 and with_roles(parts)[-1][1] == "aside"
    return parts[:-1] if is_too_long and has_remark else parts


def wrapped(canvas: Canvas, line: Line, is_equation: bool) -> list[Line]:
    """An equation gives up its spaces before it takes a second row. A closing bracket never has a row to itself."""
    squeezed = line
    for spaces in SPARE_SPACES if is_equation else SPARE_SPACES[:1]:
        if canvas.measure(squeezed) > canvas.width:
            squeezed = [(spaces.sub("", text), ink) for text, ink in squeezed]
    if canvas.measure(squeezed) <= canvas.width:
        return [squeezed]
    return canvas.wrap([(SPARE_SPACES[0].sub("", text), ink) for text, ink in line])


def fitted(canvas: Canvas, notes: list[Note], phase: Phase | None) -> tuple[list[Line], int]:
    """The rows to show, and how many lines that matter were left out."""
    kept = kept_rows(canvas, notes, phase)
    missing = sum(note.need <= DETAIL for index, note in enumerate(notes) if index not in kept)
    chain = [index for index, note in enumerate(notes) if note.brief and note.need == DETAIL]
    if any(index not in kept for index in chain):  # with a link gone, the next one's number would come from nowhere
        briefs = ["..."] * (len(chain) > MOST_LINKS) + [notes[index].brief for index in chain[-MOST_LINKS:]]
        summary = aside(notes[chain[0]].phase, "; ".join(briefs), DETAIL)
        kept = kept_rows(canvas, [*notes[: chain[0]], summary, *notes[chain[-1] + 1 :]], phase)
    return [row for index in sorted(kept) for row in kept[index]], missing


def kept_rows(canvas: Canvas, notes: list[Note], phase: Phase | None) -> dict[int, list[Line]]:
    """By its index, the rows of each note that there is room for."""
    kept: dict[int, list[Line]] = {}
    room, full = canvas.height, set()
    for index in sorted(range(len(notes)), key=lambda index: (notes[index].need, notes[index].phase is Phase.MOVE)):
        note = notes[index]
        if room and (note.need, note.phase) not in full:
            parts = without_long_remark(canvas, note.parts) if note.need == RULE else note.parts
            rows = wrapped(canvas, line_of(parts, canvas.palette, phase), is_equation=note.need == RULE)
            if len(rows) <= room or not kept:
                kept[index] = rows[:room]
                room -= len(kept[index])
            else:
                full.add((note.need, note.phase))  # a list may stop short, but must not have holes
    return kept


def draw_captions(box: Box, view: View, missing: int) -> None:
    selection, palette, timeline = view.selection, box.palette, view.timeline
    if view.phase is not None and view.before:
        trail = [(f" {phase.title} ", palette.orange.lit if phase is view.phase else palette.faint) for phase in Phase]
        box.caption([trail, [(view.phase.title, palette.orange.lit)]], top=True)
    elif timeline.rewound:
        behind = counted(timeline.history.furthest - timeline.tick, "sweep" if only_sweeps(timeline) else "step")
        box.caption(in_ink(palette.violet.strong, f"rewound {behind}", "rewound"), top=True)
    if cut := view.run.step.cut_episodes:
        box.caption(in_ink(palette.orange, f"{counted(cut, 'episode')} cut short", f"{cut:,} cut"), left=True)
    if view.phase is None and view.record.step.episodes > timeline.episodes:
        box.caption(["waiting for the other learner", "waiting"], left=True)
    if missing and view.can_look:
        box.caption(["↑ ↓ scroll"] if selection.zoomed else ["more: Tab here, then z"])
