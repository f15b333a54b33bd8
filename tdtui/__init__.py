"""A terminal debugger for Monte Carlo and temporal-difference learning. The manual's page `python.md` has examples."""

# Lazy, so that nothing pays for Textual, Numba or even NumPy before it needs them.
lazy from tdtui.agents.agent import Agent
lazy from tdtui.api.inputs import load_world
lazy from tdtui.api.make_env import make_env
lazy from tdtui.api.screen import show
lazy from tdtui.api.solving import SolveResult, solve
lazy from tdtui.api.training import TrainResult, train
lazy from tdtui.checker.api import check
lazy from tdtui.errors import Failure
lazy from tdtui.worlds.world import World

__all__ = [
    "Agent",
    "Failure",
    "SolveResult",
    "TrainResult",
    "World",
    "check",
    "load_world",
    "make_env",
    "show",
    "solve",
    "train",
]
__version__ = "0.2.0"
