"""The panels that a page names, in the room that its words leave."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from tdtui.drawing.diagram_plan import diagram_sizes
from tdtui.drawing.pictures import has_grids, rows_wanted
from tdtui.ui.fitting import Slot
from tdtui.ui.layout import arrange_rows, plans_of
from tdtui.ui.lessons.many_seeds import draw_seeds
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.panel_sizes import CURVE_SIZES, FRAME
from tdtui.ui.panels import panel_panes
from tdtui.ui.state import AppState

type Rows = Sequence[Sequence[str]]

LEAST_HEIGHTS = {"world": 5, "traces": 5, "reward": 8, "update": 5, "seeds": 9, "weights": 7}
TALLEST_LIST = 9
ROOM_TO_STACK = 28  # rows
SEEDS = Slot("seeds", CURVE_SIZES, 6)


def height_needed(state: AppState, panel: str) -> int:
    """What the page's words should leave for it."""
    world = state.world
    table = rows_wanted(world, state.run.settings.method.learns_q) + FRAME
    if panel == "values":
        return table if has_grids(world) else min(table, TALLEST_LIST)
    if panel == "world" and world.picture in ("list", "stages") and diagram_sizes(world):
        return min(diagram_sizes(world)[0][1] + FRAME, TALLEST_LIST)
    return table if world.grid and panel in ("world", "traces", "model") else LEAST_HEIGHTS.get(panel, TALLEST_LIST)


def rows_needed(state: AppState, rows: Rows) -> int:
    return sum(max(height_needed(state, panel) for panel in row) for row in rows)


def is_wide(state: AppState, panel: str) -> bool:
    """Whether two learners' pictures are larger one above the other than side by side."""
    world = state.world
    if panel not in ("world", "values"):
        return False
    return world.grid.width >= 2 * world.grid.height if world.grid else bool(diagram_sizes(world))


def scene_panes(state: AppState, room: Rect, rows: Rows, chart: dict[str, Any] | None) -> list[Pane]:
    placed = arrange_rows(state, room, rows, {SEEDS.kind: SEEDS})
    if len(placed) == 2 and placed[0].learner == 0 and room.height >= ROOM_TO_STACK and is_wide(state, placed[0].kind):
        halves = room.rows(room.height // 2)
        placed = [one._replace(rect=half) for one, half in zip(placed, halves, strict=True)]
    panes = panel_panes(state, plans_of(state, (one for one in placed if one.kind != SEEDS.kind)))
    if chart:
        panes += [Pane(kind, rect, partial(draw_seeds, chart=chart)) for kind, _, rect in placed if kind == SEEDS.kind]
    return panes
