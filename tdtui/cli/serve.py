"""`tdtui serve`: teach a class that joins with ssh or a browser."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from urllib.parse import urlsplit

from tdtui.classroom.limits import MOST_SEATS, PORT, SEATS
from tdtui.cli.arguments import Parser
from tdtui.cli.live import add_run_flags, joined_rival
from tdtui.cli.session import add_screen_flags
from tdtui.errors import BadInput
from tdtui.files import path_in
lazy from tdtui.cli import classes

ABOUT = """\
Teach a class. Students join with the ssh command or the address that is shown, give the class code, and follow your
screen. Without a terminal, the code is printed, and each student gets a run or a lesson of their own."""
EXAMPLES = """\
examples:
  tdtui serve --host 0.0.0.0 --paused                  the cliff, for a class on your network
  tdtui serve --host 0.0.0.0 --web 8080 --lesson 1     a lesson with polls, for phones too
  tdtui serve --resume                                 back to the class, after a drop or a crash
  tdtui serve --lesson 3 --record week3 > code.txt     no lecturer: a lesson as homework"""


def read_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser("serve", ABOUT, EXAMPLES, usage="tdtui serve [WORLD] [settings] [options]")
    add_run_flags(parser)
    add_screen_flags(parser)
    parser.add_argument("--paused", action="store_true", help="wait for a key before the first step")
    parser.add_argument("--lesson", metavar="NAME|FILE", help="begin with a lesson")
    parser.add_argument("--host", help="where to listen (default: this machine only)")
    parser.add_argument("--port", type=int, help=f"for ssh; 0 picks a free one (default: {PORT})")
    parser.add_argument("--web", type=int, metavar="PORT", help="serve browsers too, on this port")
    parser.add_argument("--web-url", metavar="URL", help="the page's public address, behind a proxy")
    parser.add_argument("--seats", type=int, metavar="N", help=f"students at once (default: {SEATS})")
    parser.add_argument("--record", metavar="FOLDER", help="keep attendance, answers and scores there, as CSV")
    parser.add_argument("--names", metavar="FILE", type=path_in, help="a class list: only these names get a seat")
    parser.add_argument("--seat-key", metavar="NAME", help="print a student's lost seat key, and do nothing else")
    parser.add_argument("--resume", action="store_true", help="go back to your latest class, or the one on --port")
    options = parser.read(joined_rival(arguments))
    for flag, least, most in (("port", 0, 65535), ("web", 0, 65535), ("seats", 1, MOST_SEATS)):
        if (given := getattr(options, flag)) is not None and not least <= given <= most:
            raise BadInput(f"--{flag} must be from {least} to {most}, not {given}")
    if options.web and options.web == (PORT if options.port is None else options.port):
        raise BadInput(f"--web {options.web} is the port for ssh too: give each a port of its own")
    if options.web_url is not None:
        options.web_url = checked_url(options.web_url)
    return options


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or not url.isprintable() or len(url) > 200:
        raise BadInput(f"--web-url must be an address such as https://class.example.edu/, not '{url[:60]}'")
    return url if url.endswith("/") else f"{url}/"


def main(arguments: Sequence[str]) -> int:
    options = read_options(arguments)
    if sys.platform == "win32":
        raise BadInput("a classroom needs Linux or macOS to serve it (on Windows, use WSL); students can use anything")
    if not find_spec("asyncssh"):
        raise BadInput("a classroom needs asyncssh: install it with `pip install asyncssh`")
    if options.seat_key is not None:
        return classes.print_seat_key(options.seat_key, options.port)
    return classes.serve(options)
