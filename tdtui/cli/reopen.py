"""`tdtui open`: go on with a saved run."""

from collections.abc import Sequence
from pathlib import Path

from tdtui.cli.arguments import Parser
from tdtui.cli.session import add_screen_flags, desk_for, show
from tdtui.errors import BadInput
from tdtui.runs import saving

EXAMPLES = """\
examples:
  tdtui open                the last live run, even if its connection dropped
  tdtui open lecture.json   a run saved with f, or with `tdtui train --save`"""


def main(arguments: Sequence[str]) -> int:
    parser = Parser("open", "Reopen a run, paused where it was left, with its history and bookmarks.", EXAMPLES)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a saved run (default: the last live run)")
    add_screen_flags(parser)
    parser.add_argument("--paused", action="store_true", help="it opens paused in any case")
    options = parser.read(arguments)
    if options.file is None and not saving.last_run_path().exists():
        raise BadInput("there is no last run yet: name a saved file, or start one with `tdtui`")
    desk = desk_for(saving.load(options.file or saving.last_run_path()), options)
    if bookmarks := desk.timeline.history.bookmarks:
        desk.say(f"j jumps to a bookmark: {', '.join(list(bookmarks)[:5])}")
    return show(desk, options)
