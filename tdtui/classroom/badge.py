"""A layer whose heading leads the footer, whatever mode or lesson is open."""

from tdtui.ui.actions import Layer
from tdtui.ui.desk import Desk


class Badge(Layer):
    hides_keys = False

    def rise(self, desk: Desk) -> None:
        """Go above every layer but the dialogs, which stay on top even when a lesson opens for a follower."""
        layers = sorted(desk.layers, key=lambda layer: (layer.modal, layer is self))
        if layers != desk.layers:
            desk.layers[:], desk.dirty = layers, True
