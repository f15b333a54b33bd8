"""The World panel for a map."""

from tdtui.agents.step import EXPLORED
from tdtui.drawing.canvas import Line, in_ink
from tdtui.drawing.edges import reward_text
from tdtui.drawing.maps import LOOPS, UNDECIDED, Episode, draw_map
from tdtui.drawing.numbers import counted
from tdtui.drawing.table_view import ARROWS, drawn_text, tie_key
from tdtui.drawing.working import Phase
from tdtui.solvers.bellman import state_sums
from tdtui.ui.box import Box
from tdtui.ui.panels import curves
from tdtui.ui.view import View
from tdtui.worlds.grid import Grid
from tdtui.worlds.policies import policy_label
from tdtui.worlds.world import NONE


def draw(box: Box, view: View) -> None:
    world, step, choosing = view.world, (view.actor or view.record).step, view.phase is Phase.CHOOSE
    assert world.grid
    # Between episodes, the last one's path would only hide which route each learner has chosen.
    path = [] if view.comparing and step.done else view.path()
    episode = Episode(
        path=world.pair_state[path].tolist(),
        explored=step.reason == EXPLORED,
        heading=ARROWS.get(world.action_name(step.pair), "") if choosing else "",
        fall=NONE if choosing else step.last_fall,
    )
    draw_map(box.inner, view.shown, episode, view.ink if view.comparing else None)
    box.caption(fall_captions(view), left=True)
    if step.reason == EXPLORED and not view.comparing:
        box.caption(in_ink(box.palette.pink, "◆ explored"), left=True)
    if any(world.grid.wind):
        box.caption(in_ink(box.palette.blue, "↑ wind"), left=True)
    if view.differs is not None and view.differs.any():
        box.caption(in_ink(box.palette.muted._replace(underline=True), "differs"), left=True)
    if view.comparing and view.run.step.count and not (view.settings.predicts or world.recording):
        route = curves.greedy_text(view)
        box.caption(in_ink(view.ink.strong, f"greedy route {route}", f"route {route}"))
    elif view.greedy is not None:
        box.caption(policy_captions(view, tie_key(box.inner)))
    drawn = drawn_text(box.inner)
    for mark, words in ((LOOPS, " loop"), (UNDECIDED, " a tie")):
        if mark in drawn:
            box.caption([[(mark, box.palette.board.loop), (words, box.palette.muted)]], left=True)
    if path and box.palette.rich:
        trail = [(" ", ink) for ink in reversed(box.palette.board.trail)]
        box.caption([[*trail, (words, box.palette.muted)] for words in (" recent path", " path")], left=True)
    box.caption(reward_captions(world.grid), left=True)


def reward_captions(grid: Grid) -> list[str]:
    """What the tiles have no room to say."""
    move = [f"move {reward_text(grid.move_reward)}"] if grid.move_reward else []
    cliffs = {grid.tiles[symbol].reward for symbol in set("".join(grid.rows)) if grid.tiles[symbol].kind == "cliff"}
    cliff = [f"cliff {reward_text(reward)}" for reward in cliffs if reward and len(cliffs) == 1]
    return [", ".join(move + cliff), *cliff]


def policy_captions(view: View, tie: str) -> list[str]:
    """Longest first."""
    assert view.greedy is not None
    if view.settings.method.sweeps and not view.learns_q:
        return ["greedy on these values", "greedy on V"]
    if view.settings.predicts:
        return [f"{policy_label(view.settings.policy or '')} policy", "its policy"]
    name = "best" if view.selection.showing == "truth" and view.truth is not None else "greedy"
    if name == "greedy" and view.swept and view.swept.is_held:
        name = "present"  # policy iteration's, which is greedy only just after an improvement
    captions = [f"{name} policy", name]
    if (state_sums(view.world, view.greedy & view.tried)[view.world.reachable] > 1).any():
        captions.insert(0, f"{name} policy; {tie or 'several arrows tie'}")
    return captions


def fall_captions(view: View) -> list[Line]:
    """How many there have been in the whole run, lit just after one. A run saved in format 1 has no total."""
    step, palette = (view.actor or view.record).step, view.palette
    in_episode = 0 if view.phase is Phase.CHOOSE else step.falls
    if view.actor or step.total_falls < 0:
        return in_ink(palette.orange.strong, f"✕ {counted(in_episode, 'fall')}") if in_episode else []
    total = step.total_falls - (view.phase is Phase.CHOOSE and step.fell_into != NONE)
    ink = view.ink.strong if view.comparing else palette.orange.strong if in_episode else palette.muted
    can_fall = view.world.outcomes.fell_into.max() != NONE and not view.settings.method.sweeps
    return in_ink(ink, f"✕ {counted(total, 'fall')}") if total or (can_fall and view.comparing) else []
