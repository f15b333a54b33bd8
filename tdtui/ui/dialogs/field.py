"""One line of text being typed."""

from dataclasses import dataclass

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.palette import PLAIN
from tdtui.errors import printable

LONGEST = 4000


@dataclass
class Field:
    before: str = ""  # the caret
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def insert(self, text: str) -> None:
        self.before += printable(text.strip("\r\n").replace("\r", "; ").replace("\n", "; "))[: LONGEST - len(self.text)]

    def press(self, key: str) -> bool:
        """True if the key edits text."""
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
            return True
        before, after = self.before, self.after
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "end": (before + after, ""),
            "ctrl+u": ("", after),
            "ctrl+w": (before.rstrip()[: before.rstrip().rfind(" ") + 1], after),
        }
        self.before, self.after = edits.get(key, (before, after))
        return key in edits

    def draw(self, canvas: Canvas, hint: str = "") -> None:
        before = self.before[-canvas.width :]
        while before and canvas.measure(before) > canvas.width - 4:
            before = before[1:]
        x = canvas.write(
            0, 0, [("> ", canvas.palette.blue.strong), (before, PLAIN), (self.after[:1] or " ", PLAIN.lit)]
        )
        canvas.write(x, 0, *((self.after[1:], PLAIN) if self.text else (hint, canvas.palette.faint)))
