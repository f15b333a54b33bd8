"""Where each panel goes, for the world, the learners and the size of the terminal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tdtui.drawing.pictures import is_taxi, rows_wanted
from tdtui.runs.timeline import Timeline
from tdtui.settings.declarations import Settings
from tdtui.ui import panel_sizes
from tdtui.ui.fitting import LEFT_OUT, Arrangement, EachLearner, Placed, Size, Slot, any_of, column, fit, row
from tdtui.ui.pairing import same_transitions
from tdtui.ui.pane import Rect
from tdtui.ui.panel_sizes import FRAME
from tdtui.ui.selection import Kind
from tdtui.ui.state import AppState

SMALLEST = (40, 16)
ROOM_FOR_TWO = 56  # columns; with fewer, one of two learners is shown at a time
BEING_THERE = {"world": 150, "update": 100, "values": 50}  # what it is worth that a panel is on the screen at all
WORLD_STRETCH = {"grid": 3, "chain": 4, "blackjack": 1}  # a diagram grows with any room, and these less

type Plan = dict[Kind, Rect]
type Slots = dict[Kind, Slot]


def arrange(state: AppState, body: Rect) -> list[Plan]:
    """A plan for each learner. It is remembered with all that decides it, which seldom changes between frames."""
    selection, learners = state.selection, [run.settings for run in state.timeline.runs]
    key = state.world, learners, body, selection.learner, selection.focus, selection.zoomed, selection.inspecting
    if key != state.display.arranged[0]:
        state.display.arranged = key, arrange_afresh(state, body)
    return state.display.arranged[1]


def arrange_afresh(state: AppState, body: Rect) -> list[Plan]:
    """Tab brings in a panel that there was no room for."""
    selection = state.selection
    if selection.zoomed and selection.focus:
        return zoomed(state, selection.focus, body)
    two_columns = state.comparing and body.width >= ROOM_FOR_TWO
    weights = weights_for(state)
    slots = {kind: optional(slot, weights.get(kind, 1), two_columns) for kind, slot in slots_for(state).items()}
    if selection.focus == "weights":  # it has a place only while it has the focus
        slots["traces"] = slots["weights"]
    template: Callable[[Slots], Arrangement] = for_one
    if has_model(state) and selection.focus not in ("traces", "weights"):
        slots["traces"], template = slots["model"], for_planning
    if two_columns:
        template = partial(for_two, shared=shared_kinds(state))
    placed = fit(template(slots), body)
    wanted = [kind for kind in (selection.focus, "update" if selection.inspecting else None) if kind in slots]
    if missing := set(wanted) - {one.kind for one in placed}:
        slots = {place: reweighed(slot, 1, 1000) if slot.kind in wanted else slot for place, slot in slots.items()}
        placed = fit(template(slots), body)
    if not placed or (missing and selection.focus in missing - {one.kind for one in placed}):
        placed = [Placed(selection.focus or "world", None, body)]
    return plans_of(state, placed)


def plans_of(state: AppState, placed: Iterable[Placed]) -> list[Plan]:
    plans: list[Plan] = [{} for _ in state.timeline.runs]
    for kind, learner, rect in placed:
        plans[state.selection.learner if learner is None else learner][kind] = rect
    return plans


def has_lambda_return(settings: Settings) -> bool:
    """Only methods that bootstrap on the entries that they visit have n-step returns for λ to blend."""
    follows_its_own_path = not settings.method.learns_q or (
        settings.agent.uses_next_action and settings.agent.on_policy
    )
    return bool(settings.lam) and follows_its_own_path


def has_model(state: AppState) -> bool:
    return any(run.agent.has_model for run in state.timeline.runs)


def only_sweeps(timeline: Timeline) -> bool:
    """Then time is counted in sweeps, and not in episodes and steps."""
    return all(run.settings.method.sweeps for run in timeline.runs)


def credits_many(settings: Settings) -> bool:
    """Whether one step can update more entries than its own."""
    return bool(settings.lam or settings.waits or settings.method.sweeps)


def planned_updates(settings: Settings) -> int:
    return int(settings["planning"]) if "planning" in settings.method.options else 0


def credit_of(settings: Settings) -> tuple[object, ...]:
    """What decides how many earlier entries one step updates."""
    return settings.lam, settings.n, settings.waits, settings.method.sweeps, planned_updates(settings)


def slots_for(state: AppState, q_numbers: bool = False) -> Slots:
    """With `q_numbers`, a map of Q is worth little unless it has them."""
    world, learners = state.world, [run.settings for run in state.timeline.runs]
    learns_q = any(settings.method.learns_q for settings in learners)
    many = any(map(credits_many, learners))
    forward_view = any(map(has_lambda_return, learners))
    has_queue = any(settings.agent.has_queue for settings in learners)
    if world.grid and (state.comparing or learners[0].method.sweeps or has_model(state)):
        learns_q = False  # only each state's best is shown, which takes the room that V does
    sizes_and_stretch: dict[Kind, tuple[Iterable[Size], int]] = {
        "world": (panel_sizes.world_sizes(world), WORLD_STRETCH.get(world.picture, 6)),
        "values": (panel_sizes.value_sizes(world, learns_q, q_numbers), 9 if world.picture == "chain" else 3),
        "traces": (panel_sizes.credit_sizes(world, many, forward_view), 3 if many and world.grid else 1),
        "reward": (panel_sizes.CURVE_SIZES[:5], 1) if world.recording else (panel_sizes.CURVE_SIZES, 6),
        "weights": (panel_sizes.WEIGHT_SIZES, 3),
        "model": (panel_sizes.model_sizes(world, has_queue), 3),
        "update": (panel_sizes.UPDATE_SIZES, 1),
    }
    return {kind: Slot(kind, tuple(sizes), stretch) for kind, (sizes, stretch) in sizes_and_stretch.items()}


def weights_for(state: AppState) -> dict[Kind, float]:
    """How much more or less than usual some panels have to say."""
    world, learners = state.world, [run.settings for run in state.timeline.runs]
    weights: dict[Kind, float] = {}
    if state.comparing and not world.grid:
        weights = {"values": 1.2, "traces": 0.2, "reward": 1.3}
        if world.picture == "list" and not world.recording:  # or a small screen has no room for the diagrams
            weights["update"] = 0.45
    elif state.comparing and all(map(planned_updates, learners)):  # they differ in what they imagine
        weights = {"world": 0.8, "model": 1.7, "values": 1, "reward": 1}
    elif state.comparing and credit_of(learners[0]) == credit_of(learners[1]):  # they differ in where they go
        weights = {"world": 1.5, "values": 0.6, "traces": 0.2, "reward": 1.3}
    elif state.comparing:  # they differ in how fast what they learn spreads
        weights = {"world": 0.6, "values": 1.8, "traces": 0.3, "reward": 0.7}
    elif learners[0].method.sweeps:
        weights = {"world": 1, "values": 1.6, "traces": 0.6, "reward": 0.7}
    elif has_model(state):
        weights = {"world": 0.7, "model": 1.1, "values": 1.2, "reward": 0.7, "update": 1.3}
    if world.picture == "gambler":
        weights = {"world": 1.8, "values": 1, "reward": 0.4, "traces": 0.3}
    if is_taxi(world):  # its 3,000 action values would take any room there is
        weights |= {"world": 1.5, "values": 0.5}
    if world.recording:  # its returns are given, so their curve says little
        weights |= {"reward": 0.3, "world": 1.6}
    return weights


def reweighed(slot: Slot, factor: float, bonus: float = 0) -> Slot:
    sizes = (Size(width, height, worth * factor + bonus if width else 0) for width, height, worth in slot.sizes)
    return replace(slot, sizes=tuple(sizes))


def optional(slot: Slot, weight: float, comparing: bool) -> Slot:
    """Two learners' panels seldom all fit, and a few large ones say more than many small."""
    slot = reweighed(slot, weight, BEING_THERE.get(slot.kind, 40) if not comparing or slot.kind == "update" else 0)
    return replace(slot, sizes=(*slot.sizes, LEFT_OUT))


def shared_kinds(state: AppState) -> set[Kind]:
    """The panels that show two learners at once."""
    learners, shared = [run.settings for run in state.timeline.runs], {"reward"}
    if state.comparing and state.world.picture == "chain" and not any(one.method.learns_q for one in learners):
        shared |= {"values", "world"} if same_transitions(state.world, *learners) else {"values"}
    return shared


def for_one(slots: Slots) -> Arrangement:
    world, values, traces, reward, update = (slots[kind] for kind in ("world", "values", "traces", "reward", "update"))
    above_the_update = any_of(
        column(row(world, traces), row(values, reward)),
        column(row(world, reward), row(values, traces)),
        column(row(world, values), row(traces, reward)),
        column(row(world, traces, reward), values),
        column(world, row(values, column(traces, reward))),
        row(column(world, traces), column(values, reward)),
        row(column(world, values), column(traces, reward)),
        row(values, column(world, traces, reward)),
        column(world, values, traces, reward),
    )
    return any_of(
        column(above_the_update, update),
        column(row(world, traces), values, row(update, reward)),
        column(row(world, reward), values, row(update, traces)),
        column(row(world, values), row(column(traces, update), reward)),
        row(column(world, traces), column(values, reward, update)),
    )


def for_planning(slots: Slots) -> Arrangement:
    """The model is always next to the world, to be compared with it."""
    world, model, values, reward, update = (slots[kind] for kind in ("world", "model", "values", "reward", "update"))
    return any_of(
        column(row(world, model), row(values, reward), update),
        column(row(world, model), values, row(update, reward)),
        column(row(world, model), row(values, column(reward, update))),
        column(row(world, model, values), any_of(row(update, reward), column(reward, update))),
        row(column(world, model), column(values, reward, update)),
        column(world, model, values, reward, update),
    )


def for_two(slots: Slots, shared: set[Kind]) -> Arrangement:
    world, values, traces, reward, update = (slots[kind] for kind in ("world", "values", "traces", "reward", "update"))
    if "values" in shared:
        top = world if "world" in shared else EachLearner(world)
        charts = any_of(row(values, reward), column(values, reward))
        return column(top, charts, EachLearner(traces), EachLearner(update))
    pictures = any_of(
        column(world, values, traces),
        column(row(world, traces), values),
        column(world, row(values, traces)),
        column(row(world, values), traces),
    )
    return column(EachLearner(pictures), reward, EachLearner(update))


def zoomed(state: AppState, kind: Kind, body: Rect) -> list[Plan]:
    if not state.comparing or kind in shared_kinds(state) or body.width < ROOM_FOR_TWO:
        return plans_of(state, [Placed(kind, None, body)])
    rows = rows_wanted(state.world, state.run.settings.method.learns_q) + FRAME
    stacked = kind == "update" or rows <= body.height // 2
    return [{kind: half} for half in (body.rows(body.height // 2) if stacked else body.columns(body.width // 2))]


def arrange_rows(state: AppState, room: Rect, rows: Sequence[Sequence[Kind]], more: Slots) -> list[Placed]:
    """Just the named panels, in the given rows or stacked.

    `more` has the slots of any that are not a learner's.
    """
    slots, shared = slots_for(state, q_numbers=True) | more, shared_kinds(state) | set(more)
    # At any size a panel that was asked for is better than none.
    slots = {kind: replace(slot, sizes=(*slot.sizes, Size(12, 3, -50))) for kind, slot in slots.items()}

    def in_a_row(kinds: Sequence[Kind]) -> Arrangement:
        own = [slots[kind] for kind in kinds if kind not in shared]
        if state.comparing and own:
            return row(EachLearner(row(*own)), *(slots[kind] for kind in kinds if kind in shared))
        return any_of(row(*(slots[kind] for kind in kinds)), column(*(slots[kind] for kind in kinds)))

    placed = fit(column(*map(in_a_row, rows)), room) if rows else []
    return with_equal_maps(state, placed)


def with_equal_maps(state: AppState, placed: list[Placed]) -> list[Placed]:
    """The world and its traces or model are compared cell by cell, so side by side they get the same room."""
    has_queue = state.run.agent.has_queue
    if not state.world.grid or state.comparing or has_queue:
        return placed
    evened = list(placed)
    for index, (left, right) in enumerate(pairwise(placed)):
        if left.kind == "world" and right.kind in ("traces", "model") and left.rect.y == right.rect.y:
            both = left.rect._replace(width=left.rect.width + right.rect.width)
            halves = both.columns(both.width // 2)
            evened[index : index + 2] = left._replace(rect=halves[0]), right._replace(rect=halves[1])
    return evened
