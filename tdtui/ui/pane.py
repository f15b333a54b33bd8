"""A part of the screen: where it goes, and the function that draws it. Each is shown by a widget of its own."""

from collections.abc import Callable
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def rows(self, first: int) -> tuple[Rect, Rect]:
        """Split across. A negative number is the height of the second part."""
        first = min(first, self.height) if first >= 0 else max(0, self.height + first)
        return self._replace(height=first), self._replace(y=self.y + first, height=self.height - first)

    def columns(self, first: int) -> tuple[Rect, Rect]:
        first = min(first, self.width) if first >= 0 else max(0, self.width + first)
        return self._replace(width=first), self._replace(x=self.x + first, width=self.width - first)


class Pane(NamedTuple):
    name: str  # its widget's id
    rect: Rect
    draw: Callable[[Canvas], object]  # given a blank canvas of the rectangle's size
    on_top: bool = False  # it lies over other panes
