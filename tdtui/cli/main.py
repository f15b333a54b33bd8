"""Finds the command, runs it, and turns whatever goes wrong into a line of text and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tdtui import __version__, start_up
from tdtui.cli.output import discard, for_stream
from tdtui.errors import Failure, printable
from tdtui.garbage_collection import without_garbage_collection

# Each command's module has a `main(arguments)`, and is imported only when it is asked for.
COMMANDS = {
    "train": "train",
    "solve": "solve",
    "figure": "figure",
    "lesson": "lesson",
    "check": "check",
    "watch": "watch",
    "open": "reopen",
    "serve": "serve",
    "list": "listing",
}
SCREENS = ("live", "reopen")


def main(arguments: Sequence[str] | None = None) -> int:
    replace_closed_streams()
    try:
        try:
            words = list(sys.argv[1:] if arguments is None else arguments)
            return run_command(words, owns_process=arguments is None)
        finally:
            flush_stdout()
    except Failure as error:
        report(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        discard(sys.stdout)
        return 0
    except Exception as error:
        if os.environ.get("TDTUI_DEBUG"):
            raise
        first_line = str(error).partition("\n")[0]
        report(f"{type(error).__name__}: {first_line} (TDTUI_DEBUG=1 shows where)")
        return 1


def run_command(words: list[str], owns_process: bool) -> int:
    if "--version" in words:
        print(f"tdtui {__version__}")
        return 0
    # The tables are small, so a pool of linear-algebra threads would cost start-up time and gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    module = COMMANDS[words.pop(0)] if words and words[0] in COMMANDS else "live"
    if owns_process and module in SCREENS:
        start_up.begin()
    with without_garbage_collection(freeze=True):
        command = import_module(f"tdtui.cli.{module}")
    code: int | None = command.main(words)
    return code or 0


def replace_closed_streams() -> None:
    """Put the null device in place of a standard stream that was closed, as by `>&-`.

    They are opened in order, so each gets its own descriptor back, which a file being written could otherwise take.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = Path(os.devnull).open(mode, encoding="utf-8")  # noqa: SIM115 (it stays open until exit)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def flush_stdout() -> None:
    """Flush now: at exit, a full disk or a closed pipe would be reported as a traceback."""
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        discard(sys.stdout)
    except OSError as error:
        discard(sys.stdout)
        raise Failure(f"cannot write the output: {error.strerror}") from None


def report(message: str) -> None:
    lines = "\n".join(map(printable, message.split("\n")))
    try:
        print(for_stream(sys.stderr, f"tdtui: {lines}"), file=sys.stderr, flush=True)
    except OSError:  # only the exit code is left to say it
        discard(sys.stderr)
