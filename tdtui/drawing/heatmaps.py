"""Values on sheets: a heatmap for V, one for each action for Q, or each cell's Q values around its centre."""

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import short
from tdtui.drawing.sheets import Board, Cell, Sheet, cell_size, sheets
from tdtui.drawing.shown import ARROWS, UNTRIED, Shown
from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import NONE

NUMBERS_FROM = 5  # the cell width that holds a number and a gap
COMPASS = (9, 3)  # the smallest cell that holds four numbers; eight need half as much again


def draw_heatmaps(canvas: Canvas, shown: Shown) -> bool:
    """Draw in the most detail that fits. False if that meant showing only each state's best action."""
    pages = sheets(shown.world)
    if shown.by_pair and shown.world.grid:
        width, height = cell_size(pages[0], canvas.width - pages[0].margin, canvas.height)
        if width >= (COMPASS[0] if len(shown.world.actions) <= 4 else 15) and height >= COMPASS[1]:
            draw_compasses(canvas, shown, pages[0], (width, height))
            return True
    if shown.by_pair:
        maps = [(sheet, action) for sheet in pages for action in range(len(shown.world.actions))]
        if draw_side_by_side(canvas, shown, maps, must_fit=True):
            return True
    draw_side_by_side(canvas, shown.by_state, [(sheet, NONE) for sheet in pages], must_fit=False)
    return not shown.by_pair


def draw_side_by_side(canvas: Canvas, shown: Shown, maps: list[tuple[Sheet, int]], must_fit: bool) -> bool:
    sheet = maps[0][0]
    headings = int(bool(sheet.title))  # blackjack needs both a title and the dealer's card above each table

    def room(across: int) -> tuple[int, int]:
        return (canvas.width - sheet.margin + 1) // across - 1, canvas.height // (len(maps) // across) - headings

    def fits(across: int) -> bool:
        return room(across)[0] >= sheet.columns and room(across)[1] > sheet.rows

    def worth(across: int) -> tuple[bool, int]:
        width, height = cell_size(sheet, *room(across))
        return fits(across), width * 10 + height

    across = max((count for count in range(len(maps), 0, -1) if len(maps) % count == 0), key=worth)
    if not fits(across):
        if must_fit and (room(len(maps))[0] < sheet.columns or len(maps) > 4):
            return False
        across = len(maps)  # and let the rows scroll
    size = cell_size(sheet, *room(across), narrowest=1 if sheet.columns <= room(across)[0] else 2)
    width = min(room(across)[0], size[0] * sheet.columns)
    height = min(room(across)[1], 1 + size[1] * sheet.rows) + headings
    gap = max(1, min(3, (canvas.width - sheet.margin - across * width) // across))
    area = canvas.centre(sheet.margin + across * (width + gap) - gap, height * (len(maps) // across))
    for index, (sheet, action) in enumerate(maps):
        down, over = divmod(index, across)
        margin = 0 if over else sheet.margin
        part = area.part(sheet.margin - margin + over * (width + gap), down * height, margin + width, height)
        board = shown.board(part.part(0, headings), sheet, size, margin)
        if headings or action == NONE:
            board.label_columns()
        title = part.part(margin, 0)
        title.write(0, 0, title.first_fitting(titles(shown, sheet, action)), canvas.palette.muted)
        for cell in board.cells():
            paint_entry(board, cell, shown, action)
            shown.mark_cursor(board, cell)
    return True


def titles(shown: Shown, sheet: Sheet, action: int) -> list[str]:
    brief = sheet.title.replace("usable ", "")
    if action == NONE:
        return [sheet.title, brief]
    name = shown.world.actions[action]
    if sheet.title:
        return [f"{name}, {sheet.title}", f"{name}, {brief}", f"{name} {'hard' if 'no' in brief else 'soft'}"]
    return [f"{ARROWS[name]} {name}", name, ARROWS[name]]


def paint_entry(board: Board, cell: Cell, shown: Shown, action: int) -> None:
    if shown.terrain(board, cell):
        return
    world, palette, entry = shown.world, board.canvas.palette, cell.state
    if action != NONE:
        entry = next((pair for pair in world.pairs(cell.state) if world.pair_action[pair] == action), NONE)
        if entry == NONE:
            return
    (fill, ink), text = shown.shade(palette, entry)
    arrows = shown.arrows(cell.state, 1) if action == NONE and shown.has_value(entry) else ""
    if board.width >= NUMBERS_FROM + bool(arrows) and shown.has_value(entry):
        text = arrows + short(float(shown.table[entry]), min(6, board.width - 1 - bool(arrows)))
        fill = fill if board.width > 6 else " "
    elif arrows:
        text = arrows + text if board.width > 1 else arrows
    if action == NONE and shown.differs is not None and shown.differs[cell.state]:
        ink = ink._replace(underline=True, bold=True)
        text += "≠" if len(text) < board.width else ""
    if action == NONE and cell.state == shown.agent:
        fill, text, ink = " ", text if board.width >= NUMBERS_FROM and text != UNTRIED else "●", palette.agent
    elif entry in shown.lit:
        fill, text, ink = " ", text if board.width >= NUMBERS_FROM else "◆", shown.lit[entry].lit
    board.paint(cell, fill, text, ink)


def draw_compasses(canvas: Canvas, shown: Shown, sheet: Sheet, size: tuple[int, int]) -> None:
    board = shown.board(canvas, sheet, size, sheet.margin)
    board.label_columns()
    palette, (width, height) = canvas.palette, size
    kings, spare = len(shown.world.actions) > 4, int(width > COMPASS[0] and width % 2 == 0)
    width, height = width - spare, height - (height > 3)  # what can be spared keeps the cells apart
    band = max(1, height // 3)
    side = width // 3 if kings else (width - 1) // 2
    for cell in board.cells():
        if shown.terrain(board, cell):
            shown.mark_cursor(board, cell)
            continue
        box = board.canvas.part(cell.x, cell.y, width, height)
        for pair in shown.world.pairs(cell.state):
            down, right = MOVES[shown.world.action_name(pair)]
            inset = side if kings else max(1, width // 5)
            x, across = {-1: (0, side), 0: (inset, width - 2 * inset), 1: (width - side, side)}[right]
            y, tall = {-1: (0, band), 0: (band, height - 2 * band), 1: (height - band, band)}[down]
            (fill, ink), text = shown.shade(palette, pair)
            if shown.has_value(pair):
                text = short(float(shown.table[pair]), min(6, across - (kings or (bool(right) and across > 5))))
            wedge = box.part(x, y, across, tall)
            ink = shown.lit[pair].lit if pair in shown.lit else ink
            wedge.fill(fill, ink)
            wedge.put((across - len(text) + (right < 0)) // 2, (tall - 1) // 2, text, ink)
        differs = shown.differs is not None and shown.differs[cell.state]
        ink = palette.agent if cell.state == shown.agent else palette.pink.lit if differs else palette.orange.strong
        if shown.by_state.has_value(cell.state) or cell.state == shown.agent:
            box.put(width // 2, (height - 1) // 2, shown.arrows(cell.state, 1), ink)
        if cell.state == shown.cursor:
            for x, bracket in ((0, "["), (width - 1, "]")):
                box.put(x, 0, bracket, palette.muted.lit)
                box.put(x, height - 1, bracket, palette.muted.lit)
