"""How to start one of this package's modules in a fresh Python."""

import os
import sys
from pathlib import Path


def command_for(module: str) -> list[str]:
    """-P keeps files in the current folder from being imported."""
    return [sys.executable, "-P", "-m", module]


def import_path() -> dict[str, str]:
    """The environment with which it finds the same modules as this one."""
    return {"PYTHONPATH": os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)}
