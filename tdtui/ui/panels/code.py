"""The Code panel: a method's own source, the line that has just run, and its variables."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path

from tdtui.drawing.canvas import Canvas, Line
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.source import Listing, draw_source, rows_of
from tdtui.drawing.working.moves import transition
from tdtui.drawing.working.notes import ink_of, line_of
from tdtui.drawing.working.variables import ROLES, outcome, variable_parts
from tdtui.explain.lines import RanLine, Source, Walk, main_code, source_of
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.panel_sizes import FRAME
from tdtui.ui.view import View

ROWS_BELOW = 4  # a rule, what the line did, and the variables


def rows_wanted(view: View, width: int) -> int:
    source = source_of(main_code(view.settings.agent))
    return len(rows_of(Listing(source.lines), Canvas(width - FRAME, 0, view.palette))) + ROWS_BELOW + FRAME


def differing_lines(source: Source, other: Source) -> set[int]:
    own, others = ([line.strip() for line in one.lines] for one in (source, other))
    matcher = SequenceMatcher(None, own, others, autojunk=False)
    changed = (range(first, last) for tag, first, last, _, _ in matcher.get_opcodes() if tag != "equal")
    return {source.first + index for indices in changed for index in indices}


def draw(view: View, walk: Walk | None, position: int | None, canvas: Canvas) -> None:
    """`walk` is None while the run is moving. `position` is None once the whole step has run."""
    ran = walk.lines[: None if position is None else position + 1] if walk else []
    main = main_code(view.settings.agent)
    code = ran[-1].code if ran and position is not None else main
    source, palette = source_of(code), view.palette
    box = Box(canvas, titles(view, source))
    if not source.lines:
        paragraphs(box.padded, [("Its source cannot be found: put the agent in a file.", palette.muted)], centred=True)
        return
    latest = {line.number: line for line in ran if line.code is code}
    other = main_code(view.peers[-1 - view.learner].settings.agent)
    listing = Listing(
        source.lines,
        source.first,
        ran[-1].number if ran and position is not None else None,
        differing_lines(source, source_of(other)) if view.comparing and code is main else (),
        view.ink,
        {number: result_of(view, walk, line) for number, line in latest.items() if walk},
        {name: ink_of(palette, role) for name, role in ROLES.items()},
    )
    inner = box.inner
    wanted = len(rows_of(listing, inner))
    below = inner.height - wanted if inner.height >= wanted + 2 else ROWS_BELOW - 1 if inner.height >= 9 else 0
    draw_source(inner.part(0, 0, height=inner.height - below), listing)
    if not (walk and ran):
        hint = ". runs its first line." if walk else "Pause to see its variables." if view.moving else ""
        box.caption(["" if view.locked else hint], left=True)
        return
    line = ran[-1] if position is not None else next((one for one in reversed(ran) if one.code is main), ran[-1])
    if below:
        draw_below(box.padded.part(0, inner.height - below), view, walk, line, position is not None)
    else:
        box.caption([line_of(outcome(view.record, walk, line), palette)], left=True)
    count = f"{len(walk.lines):,}" if walk.complete else f"the first {len(walk.lines):,}"
    if position is not None:
        box.caption([f"line {len(ran):,} of {count}"])
    elif not view.locked:
        box.caption(["b walks back through it"])
    box.caption([line_of(transition(view.record, with_next=False).parts, palette)], top=True)


def titles(view: View, source: Source) -> list[Line]:
    title, file = ("Code ", PLAIN.strong), (f" {Path(source.path).name}", view.palette.muted)
    name = (f"{view.learner + 1} {view.name}" if view.comparing else view.name, view.ink)
    return [[title, name, file], [title, name], [title]]


def result_of(view: View, walk: Walk, line: RanLine) -> Line:
    """Just the number that a line gave, to go beside it."""
    parts = outcome(view.record, walk, line)
    is_one_number = len(line.assigned) <= 1 or line.updates
    return line_of([("→ ", "aside"), parts[-1]], view.palette) if parts and is_one_number else []


def draw_below(canvas: Canvas, view: View, walk: Walk, line: RanLine, is_walking: bool) -> None:
    """What the line did, then its variables."""
    did = outcome(view.record, walk, line)
    if not is_walking and walk.updates:
        did = outcome(view.record, walk, next(one for one in reversed(walk.lines) if one.updates))

    def rows_with(names: Iterable[str]) -> list[Line]:
        pieces = (line_of(variable_parts(view.record, name, line.variables), view.palette) for name in names)
        return [*canvas.wrap(line_of(did, view.palette)), *canvas.pack(pieces, gap=3)]

    rows = rows_with(line.variables)
    if len(rows) > canvas.height:  # those that this line uses come first
        source = source_of(line.code)
        used = re.findall(r"(?:self\.)?\w+", source.lines[line.number - source.first])
        rows = rows_with(sorted(line.variables, key=lambda name: name not in used))
    if canvas.height > len(rows):
        canvas.put(0, 0, "─" * canvas.width, view.palette.faint)
        canvas = canvas.part(0, 1)
    canvas.write_rows(rows)
