"""A bordered box. Its border carries the title and captions, since rows are scarce."""

from collections.abc import Iterable

from tdtui.drawing.canvas import Canvas, Line
from tdtui.drawing.palette import PLAIN

type Wording = str | Line


class Box:
    def __init__(self, canvas: Canvas, titles: Iterable[Wording], focused: bool = False) -> None:
        """The first of `titles` that fits is used."""
        self.canvas, self.palette = canvas, canvas.palette
        self.inner = canvas.part(1, 1, canvas.width - 2, canvas.height - 2)
        ink, rule = self.palette.blue.strong if focused else self.palette.faint, "─" * (canvas.width - 2)
        canvas.put(0, 0, f"╭{rule}╮", ink)
        canvas.put(0, canvas.height - 1, f"╰{rule}╯", ink)
        for x in (0, canvas.width - 1):
            canvas.part(x, 1, 1, canvas.height - 2).fill("│", ink)
        self._free = {y: [2, canvas.width - 2] for y in (0, canvas.height - 1)}
        strong = self.palette.blue.lit if focused else PLAIN.strong
        self.caption([[(title, strong)] if isinstance(title, str) else title for title in titles], top=True, left=True)

    @property
    def padded(self) -> Canvas:
        """The inside, with a margin for text."""
        return self.inner.part(1, 0, self.inner.width - 2)

    def room(self, top: bool = False) -> int:
        """The longest caption that still fits in a border."""
        first, end = self._free[0 if top else self.canvas.height - 1]
        return end - first - 2

    def caption(self, wordings: Iterable[Wording], top: bool = False, left: bool = False) -> bool:
        """Write the first wording that fits in what is left of a border. False if none did."""
        y = 0 if top else self.canvas.height - 1
        free = self._free[y]
        wording = self.canvas.first_fitting(wordings, self.room(top))
        if not wording:
            return False
        line = [(" ", PLAIN), *([(wording, self.palette.muted)] if isinstance(wording, str) else wording), (" ", PLAIN)]
        size = self.canvas.measure(line)
        self.canvas.write(free[0] if left else free[1] - size, y, line)
        if left:
            free[0] += size + 1
        else:
            free[1] -= size + 1
        return True


def paragraphs(canvas: Canvas, *lines: Line, centred: bool = False) -> None:
    """Wrap and write lines, as many whole ones as fit."""
    rows: list[Line] = []
    for line in lines:
        wrapped = canvas.wrap(line)
        if len(rows) + len(wrapped) <= canvas.height or not rows:
            rows += wrapped
    for y, row in enumerate(rows, max(0, canvas.height - len(rows)) // 2 if centred else 0):
        canvas.write(max(0, canvas.width - canvas.measure(row)) // 2 if centred else 0, y, row)
