"""Where the viewer is looking. Nothing here affects the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tdtui.worlds.world import NONE

Kind = str  # a key of `panels.PANELS`
Showing = Literal["estimate", "truth", "error"]


@dataclass
class Selection:
    learner: int = 0  # the one that is inspected, and whose own settings the keys change
    cursor: int = NONE  # a state of the world
    inspecting: bool = False  # the Inspect panel is open on the cursor's state
    focus: Kind | None = None
    zoomed: bool = False
    scroll: int = 0  # lines, in a zoomed panel
    showing: Showing = "estimate"
    lit: list[list[int]] | None = None  # each learner's entries that a lesson's page lights, in place of the update's
    many_runs: bool = False  # a lesson's page is about many runs, so this one's method and settings would mislead

    def inspect(self, cursor: int) -> None:
        self.cursor, self.inspecting = cursor, cursor != NONE

    def leave_page(self) -> None:
        self.lit, self.many_runs = None, False

    def click_panel(self, kind: Kind, learner: int, on_title: bool) -> None:
        """A click focuses a panel; another, on its top border, zooms it."""
        if on_title and self.focus == kind:
            self.zoomed = not self.zoomed
        self.focus, self.learner = kind, learner

    def move_focus(self, kinds: Sequence[Kind], by: int) -> None:
        index = kinds.index(self.focus) + by if self.focus in kinds else min(0, by)
        self.focus, self.scroll = kinds[index % len(kinds)], 0

    def toggle_zoom(self) -> None:
        self.focus, self.zoomed, self.scroll = self.focus or "values", not self.zoomed, 0

    def show_next(self) -> None:
        showings = get_args(Showing)
        self.showing = showings[(showings.index(self.showing) + 1) % len(showings)]
