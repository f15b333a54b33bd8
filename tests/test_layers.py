"""Imports point one way, and each heavy library is known to one place."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tdtui.agents.agent import Agent
from tdtui.agents.methods import AGENTS

PACKAGE = Path(__file__).parents[1] / "tdtui"
LAYERS = [
    "errors",
    "garbage_collection",
    "files",
    "worlds",
    "solvers",
    "agents",
    "explain",
    "settings",
    "runs",
    "drawing",
    "figures",
    "lessons",
    "checker",
    "ui",
    "classroom",
    "api",
    "cli",
]
HOMES = {
    "textual": ("ui/", "classroom/"),
    "aiohttp": "classroom/",
    "segno": "classroom/",
    "numba": "agents/compiled/",
    "asyncssh": "classroom/",
    "gymnasium": ("worlds/formats/gym.py", "api/gym_env.py"),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert paths
    for path in paths:
        place = path.relative_to(PACKAGE).as_posix()
        for top, *inside in imports_of(path):
            assert place.startswith(HOMES.get(top, "")), f"{place} imports {top}"
            if top == "tdtui" and inside:
                assert LAYERS.index(inside[0]) <= LAYERS.index(layer), f"{place} imports {inside[0]}"


@pytest.mark.parametrize(("module", "spared"), [("live", "numba asyncssh gymnasium"), ("train", "numba textual")])
def test_commands_start_without_what_they_do_not_need(module, spared):
    code = f"import sys, tdtui.cli.{module}; print(*(name for name in {spared.split()} if name in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_only_agents_test_an_agents_class():
    """The rest read what a method declares. The checker's variants are agents themselves."""
    classes = {ancestor.__name__ for agent in AGENTS for ancestor in agent.__mro__ if issubclass(ancestor, Agent)}
    for path in PACKAGE.glob("**/*.py"):
        if path.relative_to(PACKAGE).as_posix().startswith(("agents/", "checker/variants/")):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
                named = {name.id for name in ast.walk(node.args[1]) if isinstance(name, ast.Name)}
                assert not named & classes, f"{path.name}, line {node.lineno}"
