"""Runs a command in this process, as if in a pipe 80 columns wide."""

import io
import os
import shlex
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from tdtui.cli.main import main


def called(command):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
    plain = {"COLUMNS": "80", "LINES": "24", "LC_ALL": "C.UTF-8", "TTY_COMPATIBLE": "0", "TDTUI_DEBUG": "1"}
    with patch.dict(os.environ, plain), redirect_stdout(out), redirect_stderr(err):
        try:
            code = main(shlex.split(command))
        except SystemExit as stop:
            code = stop.code
    out.seek(0)
    err.seek(0)
    return code, out.read(), err.read()


def output(command):
    code, out, err = called(command)
    assert (code, err) == (0, "")
    return out


def refusal(command, exit_code=2):
    code, out, err = called(command)
    assert (code, out) == (exit_code, "") and 1 <= len(err.splitlines()) <= 2
    return err
