"""The Values panel: the estimate, the exact answer, or the difference."""

from collections.abc import Sequence
from dataclasses import replace

from tdtui.drawing.canvas import Canvas, Line, Span, in_ink
from tdtui.drawing.chains import Estimate, draw_chain_values
from tdtui.drawing.chart import MARKERS
from tdtui.drawing.diagram import draw_diagram
from tdtui.drawing.forecasts import draw_forecasts
from tdtui.drawing.heatmaps import NUMBERS_FROM, Detail, state_heatmaps, tiling
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.pictures import draw_policy, draw_values, has_grids
from tdtui.drawing.strategy import strategy_legend
from tdtui.drawing.table_view import BEYOND, TableView, drawn_text, glyph_of, tie_key
from tdtui.errors import Failure
from tdtui.solvers.truth import graded_entries
from tdtui.ui.box import Box, Wording, paragraphs
from tdtui.ui.panels.graphs import episode_rows, latest_transition
from tdtui.ui.view import View
from tdtui.worlds.policies import policy_label

LONGEST_TRIP = 1000


def shows_best_only(view: View) -> bool:
    """One picture of each learner is easier to compare than four; sweeps are checked, and planning seen, by V."""
    wanted = view.comparing or view.settings.method.sweeps or view.run.agent.has_model
    return wanted and view.learns_q and view.world.grid is not None and not view.selection.zoomed


def title(view: View) -> str:
    as_v = view.world.picture == "gambler" or (shows_best_only(view) and view.settings.method.sweeps)
    return "Q values" if view.learns_q and not as_v else "Values"


def draw(box: Box, view: View) -> None:
    world = view.world
    if view.selection.showing != "estimate" and view.truth is None:
        reason = str(view.solution) if isinstance(view.solution, Failure) else "Working out the exact answer..."
        paragraphs(box.padded, [(reason, box.palette.muted)], centred=True)
    elif world.picture == "stages" and not view.learns_q and box.inner.width >= 40:
        draw_trip(box, view)
    elif world.picture == "chain" and not view.learns_q and box.inner.height >= 5:
        draw_chain(box, view)
    elif not (stands_in_for_world(view) and draw_diagram(box.inner, view.shown, latest_transition(view))):
        draw_table(box, view)


def stands_in_for_world(view: View) -> bool:
    """A recording's V says more on its diagram than in a list, unless the World panel has that already."""
    alone = "world" not in view.beside and not view.selection.zoomed
    return alone and view.world.recording is not None and not view.learns_q


def draw_trip(box: Box, view: View) -> None:
    step = view.record.step
    rows = episode_rows(view.world, step.count)[:LONGEST_TRIP]
    began = view.episode_history.until(step.episodes - (step.done and rows.start < step.count))
    draw_forecasts(box.padded, view.shown, rows, began.snapshots[-1].values, view.settings.gamma)
    box.caption(["as forecasts of the whole trip", "as forecasts"], top=True)


def draw_chain(box: Box, view: View) -> None:
    learners = view.peers if view.shares("values") else [view]
    draw_chain_values(box.inner, [Estimate(peer.shown, peer.ink) for peer in learners])
    legend: list[Span] = [(f"━ {view.selection.showing}", view.ink)]
    if len(learners) > 1:
        legend = [(f"{MARKERS[peer.learner]} {peer.name}  ", peer.ink) for peer in learners]
    exact: list[Span] = [(" ┄ exact", PLAIN)] if view.shown.truth is not None else []
    box.caption([legend + exact, exact])
    box.caption(headings(view, Detail.EVERY_ENTRY), top=True)


def draw_table(box: Box, view: View) -> None:
    world, shown = view.world, view.shown
    if shows_best_only(view):
        # A lit Q is not a V. And with no equation to explain it, a lit cell would pass for one that planning moved.
        unlit = view.settings.method.sweeps or (view.run.agent.has_model and "update" not in view.beside)
        shown = replace(shown, lit={}) if unlit else shown
        draw_policy(box.inner, shown, numbers_first="world" in view.beside)
        detail = Detail.BEST_ACTION
    else:
        detail = draw_values(box.inner, shown, every_entry=view.selection.zoomed)
    is_best_map = detail in (Detail.BEST_ACTION, Detail.BOTH) and world.grid and view.selection.showing == "estimate"
    detail = Detail.EVERY_ENTRY if detail is Detail.BOTH else detail
    box.caption([*(exceptions(box.inner, shown) if is_best_map else ()), *headings(view, detail)], top=True)
    if world.picture == "blackjack" and view.learns_q and view.shown.scale.ramp != "signed":
        box.caption([strategy_legend(box.palette)], left=True)
    if has_grids(world):
        if detail is not Detail.POLICY:
            draw_legend(box, view.shown if detail is Detail.EVERY_ENTRY else view.shown.by_state)
        box.caption([tie_key(box.inner)], left=True)
    elif world.picture != "gambler":
        if view.shown.parts:
            picks = [("picks", box.palette.violet.lit), (" ", PLAIN), ("scores", box.palette.blue.lit)]
            box.caption([[("learns", box.palette.orange.lit), (" ", PLAIN), *picks]], left=True)
        marked = "* the policy's" if view.settings.predicts else "* greedy"
        keys = [marked] if view.learns_q else []
        if not view.tried[view.graded].all() and view.shown.tried is not None:
            keys.append("· never tried" if view.learns_q else "· never updated")
        box.caption(["  ".join(keys)])
    if world.picture == "blackjack" and view.settings.predicts and not view.learns_q:
        box.caption([f"{policy_label(view.settings.policy or '')} policy"], left=True)


def exceptions(canvas: Canvas, shown: TableView) -> list[Line]:
    """A lit cell has the Q that the working names. These headings say so where that is not its best."""
    best, muted = shown.by_state, canvas.palette.muted
    odd = [(state, action) for state, (action, q) in best.lit_values.items() if q != best.table.item(state)]
    if not odd or tiling(canvas, state_heatmaps(shown)).size[0] < NUMBERS_FROM:
        return []
    in_full: list[Span] = []
    in_brief: list[Span] = []
    for state, action in odd:
        name, ink = shown.world.states[state], best.lit[state].lit
        in_full += [(" ", PLAIN), (f"Q({name},{action})", ink)]
        in_brief += [(" ", PLAIN), (name + glyph_of(action), ink)]
    wordings = [("best action, except", in_full), ("best, except", in_brief), ("max, but", in_brief)]
    return [[(words, muted), *names] for words, names in wordings]


def truth_name(view: View) -> str:
    policy, _, epsilon = view.settings.question
    if policy:
        return f"v of the {policy_label(policy)} policy"
    return f"q of the best {epsilon:g}-soft policy" if epsilon else "q*"


def headings(view: View, detail: Detail) -> Sequence[Wording]:
    ink, showing = view.palette.violet.lit, view.selection.showing
    if showing == "truth":
        return in_ink(ink, f"exact: {truth_name(view)}", "exact")
    if showing == "error":
        return in_ink(ink, f"error: estimate − {truth_name(view)}", "error")
    if not view.can_look:
        return [] if detail is Detail.EVERY_ENTRY else ["best action", "max"]
    if detail is Detail.EVERY_ENTRY:
        return [] if view.world.recording else ["v shows the exact answer", "v exact"]
    if view.settings.method.sweeps and not view.selection.zoomed and detail is Detail.BEST_ACTION:
        return ["z shows each action's Q", "z shows Q"]
    hint = "best action; z shows values" if detail is Detail.POLICY else "best action only; z shows each"
    return ["best action", "max"] if view.selection.zoomed else [hint, "best action", "max"]


def draw_legend(box: Box, shown: TableView) -> None:
    box.caption([shown.scale.legend(box.palette, cells) for cells in (12, 6, 3)])
    drawn = graded_entries(shown.world, shown.by_pair)
    marks = []
    if BEYOND in drawn_text(box.inner):
        marks.append("! off scale")
    if shown.tried is not None and not shown.tried[drawn].all():
        marks.append("· untried")
    box.caption(["  ".join(marks[:count]) for count in range(len(marks), 0, -1)], left=True)
