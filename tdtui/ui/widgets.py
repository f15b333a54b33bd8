"""Widgets that draw on our canvas, and the one that holds a mode's keys."""

from collections.abc import Callable

from textual import events, getters
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tdtui.drawing.canvas import Canvas
from tdtui.ui.actions import ACTIONS, HIDDEN, USUAL
from tdtui.ui.edges import draw_footer
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.state import AppState, Mode
from tdtui.ui.state_parts import Hint
from tdtui.ui.terminal.internals import CanvasRow, DiffingApp, cropped
from tdtui.ui.terminal.painting import row_differs

BLANK = Strip([])


class CanvasWidget(Widget):
    ALLOW_SELECT = False
    app = getters.app(DiffingApp)

    def __init__(self, state: AppState, id: str | None = None) -> None:
        super().__init__(id=id)
        self.state = state
        self.canvas = Canvas(0, 0, state.display.palette)
        self._strips: list[Strip] = []

    def paint(self, rect: Rect, draw: Callable[[Canvas], object]) -> None:
        """Draw afresh, and repaint only the rows that changed."""
        left, top, width, height = rect
        old, new = self.canvas, Canvas(width, height, self.state.display.palette)
        draw(new)
        changed = [y for y in range(height) if y >= old.height or row_differs(old, new, y)]
        self.canvas = new
        old.click_areas.clear()  # they refer back to it, which would leave it for the garbage collector
        self._strips = (self._strips + [BLANK] * height)[:height]
        for y in changed:
            self._strips[y] = CanvasRow(new.chars[y], new.inks[y])
        self.app.repaint(Region(left, top + y, width, 1) for y in changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The rows carry all their own styles, so Textual's pass over them for borders and tints is left out."""
        return cropped(self._strips, crop)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self.state.attempt(lambda: self.canvas.click(event.x, event.y))


class PaneWidget(CanvasWidget):
    """A panel, a lesson's page or a notice, wherever the layout puts it."""

    rect: Rect | None = None

    def show(self, pane: Pane | None) -> None:
        rect = pane.rect if pane else None
        if rect != self.rect:
            # Textual can miss the change, if anything has asked for a widget's size before its next layout.
            self.app.repaint(Region(*area) for area in (self.rect, rect) if area)
            self.rect, self.display = rect, rect is not None
            if rect:
                self.styles.offset, self.styles.width, self.styles.height = (rect.x, rect.y), rect.width, rect.height
        if pane:
            self.set_class(pane.on_top, "-on-top")
            self.paint(pane.rect, pane.draw)


class ModeWidget(Widget, can_focus=True):
    """Each open mode's widget is inside the one before, and the last has the focus, so its BINDINGS come first."""

    def __init__(self, mode: Mode, *inner: Widget) -> None:
        super().__init__(*inner)
        self.mode = mode


class KeyFooter(CanvasWidget):
    """The active bindings that matter most just now. Textual's Footer cannot choose which to leave out for room."""

    _drawn_for: object = None

    def redraw(self) -> None:
        display, modes, hints = self.state.display, self._modes(), self.hints()
        heading = [span for mode in reversed(modes) for span in mode.heading(self.state)]
        if (drawn_for := (heading, hints, display.size, display.palette)) != self._drawn_for:
            self._drawn_for = drawn_for
            last_row = Rect(0, display.size[1] - 1, display.size[0], 1)
            self.paint(last_row, lambda canvas: draw_footer(canvas, self.state, heading, hints))
        if not self.screen.is_modal:
            display.hints = hints

    def _modes(self) -> list[Mode]:
        return [] if self.screen.is_modal else self.state.modes

    def hints(self) -> list[Hint]:
        state, modes = self.state, self._modes()
        hints: dict[str, Hint] = {}
        seen = set()
        for key, (node, binding, enabled, _) in self.screen.active_bindings.items():
            action = ACTIONS.get(binding.id)
            name = action.key_name_now(state) if action else self.app.get_key_display(binding)
            above = modes[modes.index(node.mode) + 1 :] if isinstance(node, ModeWidget) else modes
            hidden = node is not self.app and any(mode.hides_key(name) for mode in above)
            if hidden or (binding.action, binding.description) in seen:  # the latter is another key for the same
                continue
            seen.add((binding.action, binding.description))
            if name in hints:
                hints[name].keys.append(key)
            elif action and action.label and not action.refusal(state):
                hints[name] = Hint(name, action.label_now(state), [key], action.rank_now(state))
            elif not action and binding.show and enabled:
                hints[name] = Hint(name, binding.description, [key], USUAL)
        return [hint for hint in hints.values() if hint.rank != HIDDEN]
