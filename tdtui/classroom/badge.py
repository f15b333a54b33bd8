"""A layer whose heading leads the footer, whatever mode or lesson is open."""

from tdtui.ui.actions import Layer
from tdtui.ui.desk import Desk


class Badge(Layer):
    hides_keys = False

    def rise(self, desk: Desk) -> None:
        """Go above every layer but the dialogs."""
        others = [layer for layer in desk.layers if layer is not self]
        place = next((index for index, layer in enumerate(others) if layer.modal), len(others))
        layers = [*others[:place], self, *others[place:]]
        if layers != desk.layers:
            desk.layers[:], desk.dirty = layers, True
