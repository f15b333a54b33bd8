"""`tdtui list`: the names that the other commands take."""

from collections.abc import Mapping, Sequence

from tdtui.agents.methods import METHODS
from tdtui.cli.arguments import Parser
from tdtui.cli.page import page_of
from tdtui.drawing.palette import PLAIN
from tdtui.figures.book import FIGURES
from tdtui.lessons.catalog import built_in_lessons
from tdtui.worlds.catalog import built_in

type Section = tuple[str, str, Mapping[str, str]]  # a heading, how its names are used, and what each name is

EXAMPLES = """examples:
  tdtui list
  tdtui list --ascii | grep walk"""


def figures() -> Section:
    return "Figures", "tdtui figure NAME", {name: figure.about for name, figure in FIGURES.items()}


def main(arguments: Sequence[str]) -> None:
    parser = Parser("list", "List the names that the other commands take.", EXAMPLES)
    parser.add_argument("--ascii", action="store_true", help="print ASCII only")
    options = parser.read(arguments)
    methods = {name: method.about for name, method in METHODS.items()}
    sections = [("Worlds", "tdtui NAME", built_in()), ("Methods", "--algo NAME", methods), figures()]
    sections.append(("Lessons", "tdtui lesson NAME", built_in_lessons()))
    print_sections(sections, options.ascii)


def print_sections(sections: Sequence[Section], ascii_only: bool) -> None:
    with page_of(ascii_only) as page:
        for index, (heading, usage, entries) in enumerate(sections):
            if index:
                page.say("")
            page.say([(heading, PLAIN.strong), (f"  {usage}", page.palette.muted)])
            page.table([[f"  {name}", about] for name, about in entries.items()], headed=False)
