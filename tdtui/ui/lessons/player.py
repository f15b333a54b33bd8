"""A lesson in progress: turning its pages, answering its questions, and playing with its scenes."""

import time
from dataclasses import asdict
from typing import Any, cast

from tdtui.errors import BadInput, Failure
from tdtui.lessons.facts import entries_lit
from tdtui.lessons.lesson import Lesson, Page
from tdtui.lessons.options import read_number
from tdtui.lessons.scenes import Work
from tdtui.lessons.slides import Slide, SlideAndRun, SlideMaker
from tdtui.runs.timeline import Timeline
from tdtui.ui.commands import stepping
from tdtui.ui.selection import Selection, Showing
from tdtui.ui.state import KEY_SECONDS, SLICE_SECONDS, AppState, Mode
from tdtui.worlds.world import NONE, World

UNDOABLE_AS = "the lesson"
LONGEST_NUMBER = 20


def option_picked(slide: Slide, pick: int | str | None) -> int | None:
    """For a typed number on a revealed slide, the option that it matches."""
    return slide.option_for(pick) if isinstance(pick, str) else pick


class Player(Mode):
    def __init__(self, lesson: Lesson, following: bool, seed: int) -> None:
        self.lesson, self.following, self.seed = lesson, following, seed
        self.slide = Slide(0)
        self.playing = False  # with the scene, on the ordinary screen
        self.leading = False  # a class, so a question can be revealed without a prediction
        self.picks: dict[int, int | str] = {}  # by page: an option, or a typed number
        self.revealed: dict[int, int] = {}  # the right option of each page that has shown it
        self.wanted: int | None = None  # the page being turned to, while it is not ready
        self.fault = ""  # why the page could not be shown
        self.maker: SlideMaker | None = None
        self.ready: dict[int, list[SlideAndRun]] = {}
        self._preparing: tuple[int, Work[list[SlideAndRun]]] | None = None
        self._faults: dict[int, str] = {}
        self._answered: dict[int, Slide] = {}  # the revealed slide of each page
        self._earlier: Timeline | None = None  # the run that was on the screen before
        self._pointed: tuple[int, World] | None = None

    @property
    def borrows_run(self) -> bool:  # type: ignore[override]
        return self._earlier is not None

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.slide.page]

    @property
    def asking(self) -> bool:
        return self.slide.has_question and self.slide.right is None

    @property
    def question_id(self) -> str | None:
        return f"{self.lesson.name}:{self.seed}:{self.slide.page}" if self.slide.has_question else None

    @property
    def answer(self) -> int | str | None:
        return self.picks.get(self.slide.page)

    # Leading and following.

    def place(self) -> dict[str, Any]:
        return {"seed": self.seed, "playing": self.playing, "slide": asdict(self.slide)}

    def follow(self, state: AppState, place: dict[str, Any]) -> None:
        """Call it once the leader's run is on the state."""
        if place["seed"] != self.seed:
            self._drop_work()
            self.seed, self.maker, self.ready, self.picks, self.revealed = place["seed"], None, {}, {}, {}
            self._answered = {}
        if (slide := Slide(**place["slide"])) != self.slide:
            self._show(state, slide)
        self.playing, self.wanted = place["playing"], None
        if not self.playing and self._pointed != (self.slide.page, state.world):
            self._point(state)
        state.redraw()

    # Answering and turning.

    def pick(self, option: int) -> None:
        self.picks[self.slide.page] = option

    def move_pick(self, by: int) -> None:
        if self.asking and self.slide.options:
            self.pick((self.answer + by) % len(self.slide.options) if isinstance(self.answer, int) else 0)

    def type(self, char: str) -> None:
        self.picks[self.slide.page] = (str(self.answer or "") + char)[:LONGEST_NUMBER]

    def erase(self) -> None:
        if rest := str(self.picks.pop(self.slide.page, ""))[:-1]:
            self.picks[self.slide.page] = rest

    def score(self) -> tuple[int, int]:
        """The right predictions, and all that have been revealed."""
        answered = [(slide, self.picks[page]) for page, slide in self._answered.items() if page in self.picks]
        return sum(option_picked(slide, pick) == slide.right for slide, pick in answered), len(answered)

    def go_forward(self, state: AppState, skipping: bool = False) -> bool:
        """False at the end. `skipping` passes over a question, and over a page that is still being worked out."""
        index = self.slide.page if self.wanted is None else self.wanted
        if self.wanted is not None and not skipping:
            return True
        if self.asking and not skipping:
            if isinstance(self.answer, str):
                read_number(self.answer)
            elif self.answer is None and not self.leading:
                how = "type a number" if self.slide.typed else f"press a number from 1 to {len(self.slide.options)}"
                raise BadInput(f"Make a prediction first: {how}.")
            self.revealed[index] = NONE
            self.turn_to(state, index)
        elif index + 1 < len(self.lesson.pages):
            self.turn_to(state, index + 1)
        else:
            return False
        return True

    def go_back(self, state: AppState) -> None:
        self.turn_to(state, max(0, (self.slide.page if self.wanted is None else self.wanted) - 1))

    def interrupt(self, state: AppState) -> None:
        """Once the run moves, the page's words no longer describe it, so they make way."""
        if not self.following:
            self.playing, self.wanted = True, None
            state.selection.leave_page()

    # Turning pages.

    def turn_to(self, state: AppState, index: int) -> None:
        lit, many_runs = state.selection.lit, state.selection.many_runs
        state.pause()
        state.selection.lit, state.selection.many_runs = lit, many_runs  # this page stays up until that one is ready
        self.playing, self.wanted = False, index
        self._faults.pop(index, None)
        self._prepare(state, KEY_SECONDS)

    def work(self, state: AppState) -> float | None:
        return None if self.following or self.playing else self._prepare(state, SLICE_SECONDS)

    def _prepare(self, state: AppState, seconds: float) -> float | None:
        """Work on the page that is wanted; with none, on the next, so that it is ready in time."""
        index = self.slide.page + 1 if self.wanted is None else self.wanted
        if index < len(self.lesson.pages) and index not in self.ready and index not in self._faults:
            if self.wanted is not None:
                state.redraw()
            if (delay := self._work_on(state, index, time.perf_counter() + seconds)) is not None:
                return delay
        if self.wanted is None:
            return None
        if index in self.ready:
            self._put_on_screen(state, self.ready[index][-1 if index in self.revealed else 0])
        else:
            self._show(state, Slide(index, [[[self._faults[index], "alarm"]]]))
        self.wanted, self.playing, self.fault = None, False, self._faults.get(index, "")
        state.redraw()
        return 0.0

    def _work_on(self, state: AppState, index: int, deadline: float) -> float | None:
        if not self._preparing or self._preparing[0] != index:
            self._drop_work()
            rights = state.rights
            self.maker = self.maker or SlideMaker(
                self.lesson, self.seed, rights.most_seeds, rights.processes, rights.engine
            )
            self._preparing = index, self.maker.prepare(index)
        try:
            while not (delay := next(self._preparing[1])) and time.perf_counter() < deadline:
                pass
            return delay
        except StopIteration as done:
            self.ready[index] = done.value
        except Failure as error:
            self._faults[index] = str(error)
        self._preparing = None
        return None

    def _drop_work(self) -> None:
        if self._preparing:
            self._preparing[1].close()
            self._preparing = None

    def _show(self, state: AppState, slide: Slide) -> None:
        self.slide, state.selection.scroll, self._pointed = slide, 0, None
        if slide.right is not None:
            self.revealed[slide.page], self._answered[slide.page] = slide.right, slide

    def _put_on_screen(self, state: AppState, prepared: SlideAndRun) -> None:
        self._earlier = self._earlier or state.timeline
        state.replace(prepared.timeline.copy(), UNDOABLE_AS if state.timeline is self._earlier else None)
        state.selection.learner, state.selection.zoomed = 0, False
        self._show(state, prepared.slide)
        if (phase := self.page.phase) is not None and prepared.slide.right is None and state.timeline.tick:
            state.timeline.advance(state.timeline.head_for_tick(state.timeline.tick - 1))
            stepping.phase(state)
            while (
                state.playback.phasing
                and len(state.playback.phasing.phases) > 1
                and state.playback.phasing.phases[0] < phase
            ):
                stepping.phase(state)
        self._point(state)

    def _point(self, state: AppState) -> None:
        page, self._pointed = self.page, (self.slide.page, state.world)
        state.selection.focus = page.focus if page.focus not in ("", "seeds") else None
        state.selection.cursor, state.selection.inspecting = state.world.index.get(page.cell, NONE), False
        state.selection.showing = "estimate" if state.world.recording else cast(Showing, page.showing)
        state.selection.lit = None if page.lit is None else [entries_lit(run, page.lit) for run in state.timeline.runs]
        state.selection.many_runs = page.shows_chart

    def closed(self, state: AppState) -> None:
        """The earlier run comes back, unless the scene has been played with: then it can be undone."""
        self._drop_work()
        state.selection.leave_page()
        if self._earlier and not (self.playing or self.following):
            state.undo.forget(self._earlier)
            state.replace(self._earlier, None)
            state.selection = Selection()
