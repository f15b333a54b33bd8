"""The panels, each declared once."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN
from tdtui.ui.box import Box, Wording
from tdtui.ui.layout import Plan, has_lambda_return, has_model
from tdtui.ui.pane import Pane
from tdtui.ui.panels import inspect, model, reward, traces, update, values, weights, world
from tdtui.ui.selection import Kind
from tdtui.ui.state import AppState
from tdtui.ui.view import View

ROOM_TO_INSPECT = (54, 8)


class Panel(NamedTuple):
    title: str
    draw: Callable[[Box, View], None]
    about: str  # for the help
    offered: Callable[[AppState], bool] = lambda state: True  # Tab passes over it otherwise
    own_title: Callable[[View], str] | None = None  # where that depends on what it is showing


PANELS: dict[Kind, Panel] = {
    "world": Panel(
        "World",
        world.draw,
        "The agent ● (◆ after exploring), its lit path, a fall ✕, each state's greedy action, "
        "and the greedy route as a line (↻ where it loops, ? where it stops at a tie). "
        "Where actions tie, the arms of a mark such as ├ point to all of them.",
    ),
    "model": Panel(
        "Model",
        model.draw,
        "When planning: the world as the agent remembers it. ● is the real step, and ○ are those that it imagined, "
        "filled where they moved a value. ! is a stale entry, and □ waits in the queue.",
        offered=has_model,
    ),
    "traces": Panel(
        "Eligibility traces",
        traces.draw,
        "Who gets the credit: each trace as the latest update used it. For methods that wait, "
        "the visits still waiting, and then their returns.",
        offered=lambda state: not all(run.agent.has_model for run in state.timeline.runs),
        own_title=traces.title,
    ),
    "values": Panel(
        "Values",
        values.draw,
        "What has been learned; lighter is higher. · was never tried, and ! is off the scale. "
        "When paused, the entry just updated and those it looked ahead to are lit in their terms' colours.",
        own_title=values.title,
    ),
    "reward": Panel(
        "Reward",
        reward.draw,
        "Each episode's discounted return, its mean, and the error against this method's exact answer. "
        "Click a curve to go to that episode.",
        own_title=reward.title,
    ),
    "weights": Panel(
        "λ-return's weights",
        weights.draw,
        "With λ: the n-step returns from the episode's first state, and the weight that each has in its λ-return.",
        offered=lambda state: has_lambda_return(state.run.settings),
    ),
    "update": Panel("Update", update.draw, "The latest step in the book's notation, with its real numbers."),
}
INSPECT = Panel("Inspect", inspect.draw, "")


def panel_panes(state: AppState, plans: list[Plan], may_inspect: bool = True) -> list[Pane]:
    """Each learner's panels, where its plan puts them."""
    inspected = place_to_inspect(state, plans) if may_inspect else None
    panes = []
    for view, plan in zip(View.all_of(state), plans, strict=True):
        view.beside = plan.keys()
        for kind, rect in plan.items():
            if rect.width >= 8 and rect.height >= 3:
                panel = INSPECT if kind == inspected else PANELS[kind]
                if kind == "model" and not view.run.agent.has_model:  # it is compared with a learner that has one
                    panel = PANELS["traces"]
                panes.append(Pane(f"{kind}-{view.learner + 1}", rect, partial(draw_panel, panel, kind, view)))
    return panes


def draw_panel(panel: Panel, kind: Kind, view: View, canvas: Canvas) -> None:
    selection = view.selection
    focused = selection.focus == kind and not selection.zoomed and view.learner == selection.learner
    canvas.on_click(partial(view.click_panel, kind))
    panel.draw(Box(canvas, titles(panel, kind, view), focused), view)


def place_to_inspect(state: AppState, plans: list[Plan]) -> Kind | None:
    """Inspect borrows the Reward panel's place where that is large enough, so that the working stays in view."""
    if not state.selection.inspecting or state.selection.zoomed:
        return None
    reward = plans[0].get("reward")
    roomy = reward and reward.width >= ROOM_TO_INSPECT[0] and reward.height >= ROOM_TO_INSPECT[1]
    return "reward" if roomy and not state.comparing else "update"


def titles(panel: Panel, kind: Kind, view: View) -> list[Wording]:
    title = panel.own_title(view) if panel.own_title else panel.title
    if panel is INSPECT:
        title = f"{title} {view.world.states[view.selection.cursor][:20]}"
    if not view.comparing or view.shares(kind):
        return [title, title.split()[-1]]
    ink = view.ink
    name = (f"{view.learner + 1} {view.name}", ink.lit if view.learner == view.selection.learner else ink)
    return [[(f"{title} ", PLAIN.strong), name], [(f"{title} ", PLAIN.strong), (str(view.learner + 1), name[1])], title]
