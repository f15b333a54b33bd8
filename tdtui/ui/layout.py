"""Where each panel goes, for the shape of the world and the size of the terminal."""

from typing import NamedTuple

from tdtui.drawing.heatmaps import COMPASS
from tdtui.drawing.pictures import has_sheets, rows_wanted
from tdtui.drawing.sheets import Sheet, sheets
from tdtui.ui.desk import Desk, Kind

SMALLEST = (64, 20)
FRAME = 2  # a panel's border, both ways
TITLED = 24  # the width that the longest title needs


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def rows(self, first: int) -> tuple["Rect", "Rect"]:
        """Split across. A negative number is the height of the second part."""
        first = min(first, self.height) if first >= 0 else max(0, self.height + first)
        return self._replace(height=first), self._replace(y=self.y + first, height=self.height - first)

    def columns(self, first: int) -> tuple["Rect", "Rect"]:
        first = min(first, self.width) if first >= 0 else max(0, self.width + first)
        return self._replace(width=first), self._replace(x=self.x + first, width=self.width - first)


Plan = dict[Kind, Rect]


def arrange(desk: Desk, body: Rect) -> list[Plan]:
    """A plan for each learner."""
    if desk.zoomed and desk.focus:
        return zoomed(desk, desk.focus, body)
    if desk.comparing:
        return compared(desk, body)
    world = desk.world
    if world.grid:
        return [for_map(sheets(world)[0], bool(world.grid.wind), body)]
    return [for_cards(body) if world.picture == "blackjack" else for_list(desk, body)]


def update_height(body: Rect) -> int:
    return 6 if body.height < 22 else 7 if body.height < 30 else 9 if body.height < 48 else 12


def for_map(sheet: Sheet, windy: bool, body: Rect) -> Plan:
    def tall(cell_height: int) -> int:
        return sheet.rows * cell_height + 1 + FRAME

    def wide(cell_width: int) -> int:
        return sheet.columns * cell_width + sheet.margin + FRAME

    fits_a_row = body.width >= max(100, wide(COMPASS[0])) and body.height >= tall(1) + tall(COMPASS[1]) + 10
    if fits_a_row and (body.width * 3 // 5 < wide(COMPASS[0]) or sheet.columns > 2 * sheet.rows):
        # A wide map: its values get a row to themselves.
        spare = body.height - 13 - tall(0) * 2
        small = max(
            1, min(spare // sheet.rows - 3 - (body.height > 46), (body.width // 2 - wide(0)) // sheet.columns // 2, 3)
        )
        top, rest = body.rows(tall(small) + windy)
        values, bottom = rest.rows(tall(max(3, min(4, (rest.height - 16 - tall(0)) // sheet.rows))))
        (world, traces), (update, reward) = top.columns(body.width // 2), bottom.columns(body.width // 2)
        return {"world": world, "traces": traces, "values": values, "update": update, "reward": reward}

    above, update = body.rows(-update_height(body))
    if above.height >= 2 * tall(1) + windy and body.height < 30 and body.width >= 2 * wide(2):
        # A low map: two rows of panels over the working.
        top, middle = above.rows(max(tall(1) + windy, above.height * 2 // 5))
        if sheet.columns <= 4 and body.width >= 3 * TITLED:  # its values can have numbers, given the whole row
            (world, rest), values = top.columns(TITLED), middle
            traces, reward = rest.columns(TITLED)
        else:
            (world, traces), (values, reward) = (
                top.columns(body.width // 2),
                middle.columns(-max(24, body.width * 3 // 10)),
            )
        return {"world": world, "traces": traces, "values": values, "reward": reward, "update": update}

    # A tall map: two columns.
    widest = max(TITLED, min(body.width * 2 // 5, max(body.width - wide(COMPASS[0]), body.width * 3 // 10)))
    left, right = body.columns(max(TITLED, min(widest, wide(max(2, (widest - wide(0)) // sheet.columns)))))
    if body.width < 100 and body.width - wide(3) >= max(52, 4 * sheet.columns + 8):
        left, right = body.columns(max(TITLED, wide(3)))
    world, traces = left.rows((body.height + 1) // 2)
    below = 11 if body.height < 30 else 16
    most = max(1, min((body.height - below - tall(0)) // sheet.rows, 5))
    values, rest = right.rows(min(body.height - below, max(tall(most), 2 * tall(1) - FRAME if most > 1 else 0)))
    reward, update = rest.rows(-min(update_height(body), max(6, rest.height - 5), max(7, rest.height - 9)))
    return {"world": world, "traces": traces, "values": values, "reward": reward, "update": update}


def for_cards(body: Rect) -> Plan:
    above, update = body.rows(-update_height(body))
    if above.height >= 28:
        top, bottom = above.rows(above.height // 2)
        world, rest = bottom.columns(max(50, body.width * 2 // 5))
        traces, reward = rest.columns(max(TITLED + 6, rest.width // 3))
        return {"world": world, "traces": traces, "values": top, "reward": reward, "update": update}
    values, side = above.columns(-max(TITLED + 4, body.width * 3 // 8))
    world, rest = side.rows(5)
    traces, reward = rest.rows(max(4, min(6, rest.height // 2)))
    return {"world": world, "traces": traces, "values": values, "reward": reward, "update": update}


def for_list(desk: Desk, body: Rect) -> Plan:
    above, update = body.rows(-update_height(body))
    left, right = above.columns(body.width * 3 // 5 - 2)
    world, values = left.rows(4 if above.height < 18 else above.height * 3 // 10)
    traces, reward = right.rows(min(12, above.height - 7))
    return {"world": world, "traces": traces, "values": values, "reward": reward, "update": update}


def compared(desk: Desk, body: Rect) -> list[Plan]:
    """A column for each learner, with as many panels as fit, over one plot of both."""
    above, reward = body.rows(-max(5, min(15, body.height * 3 // 8)))
    wanted = max(rows_wanted(desk.world, run.settings.method.learns_q) for run in desk.timeline.runs) + FRAME
    wanted = wanted if has_sheets(desk.world) else max(8, min(wanted, body.height // 3))  # the others can shrink
    working = update_height(body)
    if above.height - working < wanted:
        working = 6
        above, reward = body.rows(-max(4, min(reward.height, body.height - working - wanted)))
    plans: list[Plan] = []
    for column in above.columns(body.width // 2):
        values, update = column.rows(-working)
        plan: Plan = {"values": values, "update": update}
        small = wanted if desk.world.grid else 5
        if values.height >= wanted + small:
            plan["world"], plan["values"] = values.rows(small)
            if plan["values"].height >= wanted + small:
                plan["values"], plan["traces"] = plan["values"].rows(-small)
            elif column.width >= 2 * TITLED + 10:
                plan["world"], plan["traces"] = plan["world"].columns(column.width // 2)
        plans.append(plan)
    plans[desk.learner]["reward"] = reward
    return plans


def zoomed(desk: Desk, kind: Kind, body: Rect) -> list[Plan]:
    if not desk.comparing or kind == "reward":
        return [{kind: body} if learner == desk.learner else {} for learner in range(len(desk.timeline.runs))]
    stacked = kind == "update" or rows_wanted(desk.world, desk.run.settings.method.learns_q) + FRAME <= body.height // 2
    return [{kind: half} for half in (body.rows(body.height // 2) if stacked else body.columns(body.width // 2))]
