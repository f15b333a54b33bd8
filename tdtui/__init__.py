"""A terminal debugger for Monte Carlo and temporal-difference learning."""

__version__ = "0.1.0"
