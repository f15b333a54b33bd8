"""Waiting for Textual, whose widgets each deal with their messages in a task of their own."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from tdtui.ui.terminal.internals import HeldScreen


def finish(future: asyncio.Future[None]) -> None:
    """Textual inspects each callback's signature, which for the built-in `set_result` is slow and never cached."""
    future.set_result(None)


async def drained(nodes: Iterable[DOMNode], only_if_busy: bool = False) -> None:
    """Wait for each in turn to deal with its messages, or to be removed."""
    for node in nodes:
        done = asyncio.get_running_loop().create_future()
        if (node.message_queue_size or not only_if_busy) and node.call_later(finish, done):
            ends = [done, node.task] if isinstance(node, Widget) else [done]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)


async def refreshed(screens: Sequence[Screen[Any]]) -> None:
    """Return once all that has changed on a stack of screens has been laid out."""
    # A dialog gets a second round, for what its widgets change once they know their sizes.
    for screen in [*screens, *screens[1:]]:
        if isinstance(screen, HeldScreen) and screen.is_up_to_date:
            continue
        await drained(screen.walk_children(DOMNode, reverse=True), only_if_busy=True)
        done = asyncio.Event()
        screen.call_after_refresh(done.set)
        await done.wait()
