"""Importing, compiling and reading a large world make many objects that last. Searching them for cycles is wasted."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection(freeze: bool = False) -> Iterator[None]:
    """With `freeze`, later collections pass over all that exists at the end."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if freeze:
            gc.freeze()
        if was_on:
            gc.enable()
