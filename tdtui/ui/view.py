"""One learner as the panels see it for one frame."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from tdtui.agents.whole_table import SweptPolicy
from tdtui.drawing.palette import Ink, learner_inks
from tdtui.drawing.pictures import has_grids
from tdtui.drawing.scale import Scale
from tdtui.drawing.table_view import Part, TableView
from tdtui.drawing.working import Phase
from tdtui.drawing.working.notes import ink_of, subscripted
from tdtui.errors import Failure
from tdtui.runs.episode_history import EpisodeHistory
from tdtui.runs.live import LiveRun
from tdtui.solvers import bellman, exact, truth
from tdtui.solvers.exact import Solution
from tdtui.ui.layout import shared_kinds
from tdtui.ui.scales import error_scale, value_scale
from tdtui.ui.selection import Kind
from tdtui.ui.state import AppState
from tdtui.worlds.world import NONE, Flags, Floats

TRAIL = 16  # steps of the agent's path that stay lit


class View:
    """Panels only read it. What a click should do is one of the methods at the end."""

    def __init__(self, state: AppState, learner: int, peers: list[View]) -> None:
        self._state, self.learner, self.peers = state, learner, peers
        self.timeline, self.solver = state.timeline, state.solver
        self.world = state.timeline.runs[learner].world  # a map may have changed for only one learner so far
        self.selection = replace(state.selection)
        self.palette, self.viewport = state.display.palette, state.display.viewport
        self.comparing, self.moving = state.comparing, state.moving
        self.locked = any(mode.locked for mode in state.modes)  # so no hint may name a key that changes the run
        self.can_look = not any(mode.locks_looking for mode in state.modes)  # or none may name any key
        self.run = state.timeline.runs[learner]  # whose tables are shown
        self.record = self.run  # whose latest step is shown: during a step's phases, it is ahead of the tables
        self.actor: LiveRun | None = None  # whose agent is shown, if not the record's
        self.before: LiveRun | None = None
        self.phase: Phase | None = None
        phasing = state.playback.phasing
        if (
            phasing
            and phasing.before[learner].step.count != self.run.step.count
            and not self.run.settings.method.sweeps
        ):
            self.before, self.phase = phasing.before[learner], phasing.phases[0]
            self.run = self.before if self.phase < Phase.UPDATE else self.run
        self.settings, self.learns_q = self.run.settings, self.run.settings.method.learns_q
        self.beside: Collection[Kind] = ()  # the panels that it has on the screen
        self._shared = shared_kinds(state)
        for overlay in filter(None, (mode.overlay(state, learner) for mode in state.modes)):
            self.run, self.record, self.actor = overlay.run or self.run, overlay.record or self.record, overlay.actor
            self.phase = self.phase if overlay.phase is None else overlay.phase

    @classmethod
    def all_of(cls, state: AppState) -> list[View]:
        views: list[View] = []
        views += [cls(state, learner, views) for learner in range(len(state.timeline.runs))]
        return views

    @cached_property
    def name(self) -> str:
        """What tells this learner from the other."""
        settings, other = self.settings, self.peers[-1 - self.learner].settings
        if len(self.peers) == 1 or settings.title != other.title:
            return settings.title
        differing = [
            f"{name} {text or 'default'}" for name, text in settings.text.items() if settings[name] != other[name]
        ]
        return ", ".join(differing[:2]) or f"learner {self.learner + 1}"

    @cached_property
    def ink(self) -> Ink:
        return learner_inks(self.palette, [run.settings.method.name for run in self.timeline.runs])[self.learner]

    def shares(self, kind: Kind) -> bool:
        """Whether its panel of this kind shows the other learner too."""
        return kind in self._shared and kind not in self.peers[-1 - self.learner].beside

    # The agent.

    @cached_property
    def agent(self) -> int:
        step = (self.actor or self.record).step
        if self.settings.method.sweeps and not self.actor:
            return NONE
        if step.count:
            return step.state if self.phase is Phase.CHOOSE else step.next_state
        if self.world.recording:
            return self.world.pair_state.item(self.world.recording.pair[0])
        starts = np.flatnonzero(self.world.start)
        return starts.item() if len(starts) == 1 else NONE

    def path(self, length: int = TRAIL) -> list[int]:
        """The pairs lately taken in this episode, oldest first."""
        run = self.actor or self.record
        end = run.step.time - (self.phase is Phase.CHOOSE)
        return list(map(int, run.episode_pairs(end - length, end)))

    # The values.

    @cached_property
    def values(self) -> Floats:
        return self.run.values

    @cached_property
    def tried(self) -> Flags:
        return self.run.tried

    @cached_property
    def swept(self) -> SweptPolicy | None:
        return self.run.agent.swept_policy()

    @cached_property
    def state_values(self) -> Floats | None:
        """V, for a method that sweeps, and for one that predicts a policy's Q."""
        if self.learns_q and self.settings.predicts:
            return bellman.state_sums(self.world, self.run.policy_table * self.values)
        return self.swept.V if self.swept else None

    @cached_property
    def greedy(self) -> Flags | None:
        """The greedy pairs; when predicting, those that the policy favours, unless it favours none."""
        if self.swept:
            return self.swept.greedy
        if not self.settings.predicts:
            return bellman.shown_greedy(self.world, self.values)
        if not self.settings.names_a_policy:
            return None
        return bellman.greedy_pairs(self.world, self.run.policy_table)

    @cached_property
    def differs(self) -> Flags | None:
        """The states where two learners have no greedy action in common."""
        mine, theirs = self.greedy, self.peers[-1 - self.learner].greedy
        if len(self.peers) == 1 or mine is None or theirs is None:
            return None
        return np.asarray(self.world.reachable & (bellman.state_sums(self.world, mine & theirs) == 0))

    @cached_property
    def episode_history(self) -> EpisodeHistory:
        whole, episodes = self.timeline.history.episode_histories[self.learner], self.run.step.episodes
        return whole.until(episodes) if episodes < whole.marks[-1].episodes else whole

    @cached_property
    def lit(self) -> dict[int, Ink]:
        """The entries that a page or the working names. While running they would only flicker."""
        step, palette, phase = self.record.step, self.palette, self.phase
        if self.selection.lit is not None:
            return dict.fromkeys(self.selection.lit[self.learner], ink_of(palette, "entry"))
        if not step.count or self.moving or self.actor:
            return {}
        if phase in (Phase.CHOOSE, Phase.MOVE):
            return {self.record.entry_of(step.pair): ink_of(palette, "action")}
        latest = self.record.latest
        if latest.main is None:
            return {}
        looks_ahead = phase in (Phase.TARGET, Phase.DELTA) or (phase is None and not self.settings.waits)
        lit = dict.fromkeys(latest.looked_at if looks_ahead else (), ink_of(palette, "next value"))
        return lit if phase is Phase.TARGET else lit | {latest.main.entry: ink_of(palette, "entry")}

    @cached_property
    def parts(self) -> list[Part]:
        """Double Q's two tables. The entry that one picks is marked where the other's score for it is lit."""
        tables, parts = self.run.agent.other_tables(), []
        main = self.record.latest.main if self.lit and tables and self.selection.lit is None else None
        for name, table in tables.items():
            lit = dict(self.lit)
            if main and name == main.table:
                picked = self.palette.violet
                lit = {entry: ink if entry == main.entry else picked for entry, ink in lit.items()}
            elif main and main.entry not in self.record.latest.looked_at:
                lit.pop(main.entry, None)
            parts.append(Part(subscripted(name), np.asarray(table, dtype=float), lit))
        return parts

    # The exact answers.

    def solve(self, topic: str, question: truth.Question) -> Solution | Failure | None:
        world = self.world
        return self.solver.ask((topic, self.learner), world, question, lambda: truth.answer(world, question))

    @cached_property
    def solution(self) -> Solution | Failure | None:
        """What this method converges to; why there is no such thing; or None while it is being worked out."""
        return self.solve("truth", self.settings.question)

    @cached_property
    def truth(self) -> Floats | None:
        return self.solution.table(self.learns_q) if isinstance(self.solution, Solution) else None

    @cached_property
    def graded(self) -> Flags:
        return truth.graded_entries(self.world, self.learns_q)

    @cached_property
    def own_scale(self) -> Scale:
        if self.state_values is not None and self.run.step.count and has_grids(self.world):
            # Sweeps move every value together and without noise, so their scale can hold just the present ones.
            return Scale.tightly_around(self.state_values[self.world.reachable])
        return value_scale(
            self.world,
            self.learns_q,
            self.values,
            self.solution if isinstance(self.solution, Solution) else None,
            self.episode_history,
            self.run.step.episodes,
            best_only=self.comparing and self.world.grid is not None,
        )

    @cached_property
    def scale(self) -> Scale:
        return self.own_scale | self.peers[-1 - self.learner].own_scale

    @cached_property
    def estimate(self) -> TableView:
        return TableView(
            self.world, self.values, self.learns_q, self.scale, self.tried, self.greedy, self.truth,
            self.agent, self.selection.cursor, self.lit, self.differs, self.viewport, self.inspect,
            () if has_grids(self.world) else self.parts, self.state_values,
        )  # fmt: skip

    @cached_property
    def shown(self) -> TableView:
        """The estimate, the truth or their difference, as the viewer has chosen."""
        solution = self.solution
        if self.selection.showing == "estimate" or self.truth is None or not isinstance(solution, Solution):
            return self.estimate
        shown = replace(self.estimate, parts=(), state_values=None)
        if self.selection.showing == "error":
            return replace(
                shown,
                table=self.values - self.truth,
                scale=error_scale(self.scale | Scale.around(solution.values)),
                tried=None,
                truth=None,
            )
        greedy = self.greedy if self.settings.predicts else exact.optimal_pairs(self.world, solution)
        if self.learns_q and self.settings.predicts:
            shown = replace(shown, state_values=solution.values)
        scale = self.scale | Scale.around(solution.values[self.world.reachable])
        return replace(shown, table=self.truth, scale=scale, tried=None, greedy=greedy, truth=None, differs=None)

    def scrolled(self, most: int) -> int:
        """How many lines a zoomed panel is scrolled by, given the most that it can be."""
        self._state.display.most_scroll = max(0, most)
        return max(0, min(self.selection.scroll, most))

    # For clicks.

    def inspect(self, cursor: int) -> None:
        if cursor != NONE:
            self._state.selection.inspect(cursor)
            self._state.selection.learner = self.learner

    def click_panel(self, kind: Kind, x: int, y: int) -> None:
        self._state.selection.click_panel(kind, self.learner, on_title=y == 0)

    def go_to_episode(self, episodes: int) -> None:
        self._state.go_to_episode(episodes)
