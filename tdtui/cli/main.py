"""Finds the command, runs it, and turns whatever goes wrong into a line of text and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from tdtui import __version__
from tdtui.errors import Failure, printable

# Each command's module has a `main(arguments)`, and is imported only when it is asked for.
COMMANDS = {
    "train": "train",
    "solve": "solve",
    "figure": "figure",
    "lesson": "lesson",
    "open": "reopen",
    "serve": "serve",
    "list": "listing",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if "--version" in words:
        print(f"tdtui {__version__}")
        return 0
    # The tables are small, so a pool of linear-algebra threads would cost start-up time and gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    module = COMMANDS[words.pop(0)] if words and words[0] in COMMANDS else "live"
    try:
        code: int | None = import_module(f"tdtui.cli.{module}").main(words)
        sys.stdout.flush()
    except Failure as error:
        report(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("TDTUI_DEBUG"):
            raise
        report(f"{type(error).__name__}: {str(error).partition(chr(10))[0]} (TDTUI_DEBUG=1 shows where)")
        return 1
    return code or 0


def report(message: str) -> None:
    from tdtui.cli.output import for_stream

    print(for_stream(sys.stderr, "tdtui: " + "\n".join(map(printable, message.split("\n")))), file=sys.stderr)
