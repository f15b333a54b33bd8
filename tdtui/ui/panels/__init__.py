"""The panels, each declared once."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN
from tdtui.ui.box import Box, Wording
from tdtui.ui.desk import Desk, Kind
from tdtui.ui.layout import Plan
from tdtui.ui.panels import inspect, reward, traces, update, values, world
from tdtui.ui.view import View

ROOM_TO_INSPECT = (54, 8)


class Panel(NamedTuple):
    title: str
    draw: Callable[[Box, View], None]
    about: str


PANELS: dict[Kind, Panel] = {
    "world": Panel(
        "World",
        world.draw,
        "The agent ● (◆ after exploring), its lit path, a fall ✕, and each state's greedy action. "
        "Where actions tie, the arms of a mark such as ├ point to all of them.",
    ),
    "traces": Panel(
        "Eligibility traces",
        traces.draw,
        "Who gets the credit: each trace as the latest update used it. For methods that wait, "
        "the visits still waiting, and then their returns.",
    ),
    "values": Panel(
        "Values",
        values.draw,
        "What has been learned; lighter is higher. · was never tried, and ! is off the scale. "
        "When paused, the entry just updated and those it looked ahead to are lit in their terms' colours.",
    ),
    "reward": Panel(
        "Reward",
        reward.draw,
        "Each episode's discounted return, its mean, and the error against this method's exact answer. "
        "Click a curve to go to that episode.",
    ),
    "update": Panel("Update", update.draw, "The latest step in the book's notation, with its real numbers."),
}
INSPECT = Panel("Inspect", inspect.draw, "")


def draw_plans(canvas: Canvas, desk: Desk, plans: list[Plan]) -> None:
    """Draw each learner's panels where its plan says."""
    inspected = place_to_inspect(desk, plans)
    for view, plan in zip(View.all_of(desk), plans, strict=True):
        view.beside = plan.keys()
        for kind, rect in plan.items():
            if rect.width < 8 or rect.height < 3:
                continue
            panel, part = INSPECT if kind == inspected else PANELS[kind], canvas.part(*rect)
            part.on_click(partial(focus_on, view, kind))
            focused = desk.focus == kind and not desk.zoomed and view.learner == desk.learner
            panel.draw(Box(part, titles(panel, kind, view), focused), view)


def place_to_inspect(desk: Desk, plans: list[Plan]) -> Kind | None:
    """Inspect borrows the Reward panel's place where that is large enough, so that the working stays in view."""
    if not desk.inspecting or desk.zoomed:
        return None
    reward = plans[0].get("reward")
    roomy = reward and reward.width >= ROOM_TO_INSPECT[0] and reward.height >= ROOM_TO_INSPECT[1]
    return "reward" if roomy and not desk.comparing else "update"


def titles(panel: Panel, kind: Kind, view: View) -> list[Wording]:
    title = "Q values" if kind == "values" and view.learns_q else panel.title
    if panel is INSPECT:
        title = f"{title} {view.world.states[view.desk.cursor][:20]}"
    if len(view.peers) == 1 or kind == "reward":
        return [title, title.split()[-1]]
    ink = view.desk.palette.series[view.learner]
    name = (f"{view.learner + 1} {view.name}", ink.lit if view.learner == view.desk.learner else ink)
    return [[(f"{title} ", PLAIN.strong), name], [(f"{title} ", PLAIN.strong), (str(view.learner + 1), name[1])], title]


def focus_on(view: View, kind: Kind, x: int, y: int) -> None:
    """A click focuses a panel; another, on its top border, zooms it."""
    desk = view.desk
    if y == 0 and desk.focus == kind:
        desk.zoomed = not desk.zoomed
    desk.focus, desk.learner = kind, view.learner
