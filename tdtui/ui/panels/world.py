"""The World panel: where the agent is, where it has been, and what it would do."""

from tdtui.ui.box import Box
from tdtui.ui.panels import cards, gridworld, trails
from tdtui.ui.view import View

PICTURES = {"grid": gridworld.draw, "blackjack": cards.draw, "chain": trails.draw_chain}


def draw(box: Box, view: View) -> None:
    PICTURES.get(view.world.picture, trails.draw_recording if view.world.recording else trails.draw_graph)(box, view)
    name, seed = view.world.name, f"seed {view.settings.seed}"
    box.caption([name] if view.world.recording else [f"{name} · {seed}", seed], top=True)
