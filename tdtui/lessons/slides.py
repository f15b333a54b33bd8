"""A page made ready to show: its scene set, its facts filled in, and its question worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tdtui.errors import Failure
from tdtui.lessons import answers
from tdtui.lessons.conditions import facts_of, holds
from tdtui.lessons.facts import FACTS, Moment, Value, as_text
from tdtui.lessons.lesson import Computed, Condition, FactRef, Lesson, Page, Prose, Scene, SeedsSpec, Written
from tdtui.lessons.options import USUAL_OPTIONS, Option, around, options_for, read_number, usual_tolerance
from tdtui.lessons.scenes import SceneCache, Work, moment_of
from tdtui.lessons.seeds import RANKINGS, SEEDS_FACTS, chart_of, experiment_for
from tdtui.runs.experiment import MOST_RUNS, Experiment, Results, Tally
from tdtui.runs.job import Job
from tdtui.runs.timeline import Timeline
from tdtui.worlds.reading import PlacedMistake, at, mistake

type Words = list[list[str]]  # a paragraph, as pieces of text, each with its emphasis

POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Slide:
    """All that is shown of a page, as data that JSON can carry. The answer is absent until it is revealed."""

    page: int
    text: list[Words] = field(default_factory=list)
    invitation: list[Words] = field(default_factory=list)
    chart: dict[str, Any] | None = None
    question: list[Words] = field(default_factory=list)
    typed: bool = False  # a number is typed, and the options (the answer and the known mistakes) come only with it
    options: list[str] = field(default_factory=list)
    right: int | None = None
    reasons: list[str] = field(default_factory=list)  # why each option is wrong, or right
    working: list[Words] = field(default_factory=list)
    values: list[float] = field(default_factory=list)  # of a typed question's options
    tolerance: float = 0.0

    @property
    def has_question(self) -> bool:
        return self.typed or bool(self.options)

    def option_for(self, typed: str) -> int | None:
        """Once a typed question is revealed: the answer or the known mistake that this number is, if either."""
        amount = read_number(typed)
        bounds = [around(value, self.tolerance) for value in self.values]
        near = [index for index, (low, high) in enumerate(bounds) if low <= amount <= high]
        return self.right if self.right in near else next(iter(near), None)


def plain(paragraphs: list[Words]) -> str:
    return " ".join("".join(text for text, _ in words) for words in paragraphs)


class SlideAndRun(NamedTuple):
    slide: Slide
    timeline: Timeline  # the cache's own, so it is copied before use


class SlideMaker:
    """Makes a lesson's slides, for one seed."""

    def __init__(
        self,
        lesson: Lesson,
        seed: int,
        most_runs: int = MOST_RUNS,
        processes: int | None = None,
        engine: str = "auto",
        run: Callable[[Experiment], Results] | None = None,
    ) -> None:
        """Many seeds are run by `run`, if waiting for it does no harm, and otherwise in another process."""
        self.lesson, self.scenes = lesson, SceneCache(lesson.worlds, seed)
        self.most_runs, self.processes, self.engine, self.run = most_runs, processes, engine, run
        self.progress = 0.0  # of the many-seed job that is running
        self._tallies: dict[tuple[SeedsSpec, Scene], list[Tally]] = {}

    def prepare(self, index: int) -> Work[list[SlideAndRun]]:
        """The page as it opens, and then, if it asks a question, as it is revealed."""
        page = self.lesson.pages[index]
        try:
            return (yield from self._prepare(index, page))
        except PlacedMistake:
            raise
        except Failure as error:
            raise mistake(page.place, error) from None

    def _prepare(self, index: int, page: Page) -> Work[list[SlideAndRun]]:
        timeline = yield from self.scenes.reach(page.scene)
        text = yield from self._filled(page.text, page, page.scene)
        slide = Slide(index, text, (yield from self._filled(page.invitation, page, page.scene)))
        if page.seeds and page.seeds.can_be_drawn:
            slide = replace(slide, chart=(yield from self._chart(page)))
        if not (question := page.question):
            return [SlideAndRun(slide, timeline)]
        wording = yield from self._filled(question.wording, page, question.scene)
        explanation = yield from self._filled(question.explanation, page, question.scene)
        if isinstance(question.answer, Written):
            solved = yield from self._written(question.answer, page)
        elif isinstance(question.answer.value, FactRef) and question.answer.value.name in RANKINGS:
            solved = yield from self._ranking(question.answer.value, page)
        else:
            solved = yield from self._computed(question.answer, page)
        asked = Slide(index, text, question=wording, typed=solved.typed, options=[] if solved.typed else solved.options)
        if page.keeps_chart:
            earlier = yield from self._chart(self.lesson.pages[index - 1])
            asked = replace(asked, chart=earlier | {"earlier": True})
        revealed = replace(
            solved, page=index, text=explanation, question=wording, invitation=slide.invitation, chart=slide.chart
        )
        return [SlideAndRun(asked, timeline), SlideAndRun(revealed, (yield from self.scenes.reach(question.scene)))]

    def false_claims(self, page: Page) -> Work[list[Condition]]:
        found = []
        for claim in page.claims:
            values: dict[FactRef, Value] = {}
            for fact_ref in facts_of(claim):
                if fact_ref.name in SEEDS_FACTS:
                    values[fact_ref] = SEEDS_FACTS[fact_ref.name].number((yield from self._tally(fact_ref, page)))
                else:
                    values[fact_ref] = yield from self._value(fact_ref, page, page.last_scene)
            with at(claim.place):
                if not holds(claim, values.__getitem__):
                    found.append(claim)
        return found

    def _filled(self, prose: Prose, page: Page, scene: Scene) -> Work[list[Words]]:
        paragraphs: list[Words] = []
        for paragraph in prose:
            paragraphs.append([])
            for part in paragraph:
                if isinstance(part, FactRef):
                    part = as_text((yield from self._value(part, page, scene))), "fact"
                paragraphs[-1].append(list(part))
        return paragraphs

    def _moment(self, fact_ref: FactRef, scene: Scene) -> Work[Moment]:
        scene = scene.for_fact(fact_ref)
        timeline = yield from self.scenes.reach(scene)
        with at(fact_ref.place):
            return moment_of(fact_ref, timeline, self.scenes.world(scene))

    def _value(self, fact_ref: FactRef | float, page: Page, scene: Scene) -> Work[Value]:
        yield 0.0
        if not isinstance(fact_ref, FactRef):
            return fact_ref
        if fact_ref.name in FACTS:
            moment = yield from self._moment(fact_ref, scene)
            try:
                return FACTS[fact_ref.name].read(moment)
            except Failure as error:  # such as a policy with no finite value
                raise mistake(fact_ref.place, error) from None
        if fact_ref.name in SEEDS_FACTS:
            return SEEDS_FACTS[fact_ref.name].read((yield from self._tally(fact_ref, page)))
        assert page.seeds
        scores = list(map(RANKINGS[fact_ref.name], (yield from self.tallies(page))))
        return page.seeds.each[scores.index(max(scores))][0]

    # Each kind of question gives a slide that has only its options and its answer.

    def _written(self, answer: Written, page: Page) -> Work[Slide]:
        options, reasons = [], []
        for text, reason in answer.options:
            options.append(plain((yield from self._filled(text, page, page.last_scene))))
            reasons.append(plain((yield from self._filled(reason, page, page.last_scene))))
        return Slide(0, options=options, right=answer.right, reasons=reasons)

    def _ranking(self, ranking: FactRef, page: Page) -> Work[Slide]:
        assert page.seeds
        labels = [label for label, _ in page.seeds.each]
        winner = yield from self._value(ranking, page, page.last_scene)
        return Slide(0, options=labels, right=labels.index(str(winner)), reasons=[""] * len(labels))

    def _computed(self, answer: Computed, page: Page) -> Work[Slide]:
        scene = page.last_scene
        value = yield from self._value(answer.value, page, scene)
        authors, usual, working = [], [], []
        for wrong, reason in answer.mistakes:
            authors.append(Option((yield from self._value(wrong, page, scene)), reason))
        if isinstance(fact := answer.value, FactRef):
            moment = yield from self._moment(fact, scene)
            if fact.name in answers.MISTAKES:
                usual = [Option(*found) for found in answers.MISTAKES[fact.name](moment)]
            for note in answers.working_of(fact.name, moment):
                working.append([[part, ""] if isinstance(part, str) else list(part) for part in note.parts])
        options = options_for(value, authors, usual, USUAL_OPTIONS)
        slide = Slide(0, working=working)
        if answer.typed or len(options) == 1:  # with no real mistake to offer, picking would be no question at all
            if isinstance(value, str):
                advice = "it is not a number, so it cannot be typed" if answer.typed else "add 'mistakes' or 'options'"
                raise mistake(answer.place, f"this question has no wrong answer to offer: {advice}")
            options = [option for option in options if not isinstance(option.value, str)]
            tolerance = usual_tolerance(value) if answer.tolerance is None else answer.tolerance
            slide = replace(slide, typed=True, values=[float(option.value) for option in options], tolerance=tolerance)
        texts, reasons = [option.text for option in options], [option.reason for option in options]
        return replace(slide, options=texts, right=texts.index(as_text(value)), reasons=reasons)

    # Many seeds.

    def _experiment(self, page: Page) -> Experiment:
        assert page.seeds
        return experiment_for(page.seeds, page.scene, self.scenes.world(page.scene), self.scenes.seed, self.most_runs)

    def _chart(self, page: Page) -> Work[dict[str, Any]]:
        assert page.seeds
        chart = chart_of(page.seeds, self._experiment(page), (yield from self.tallies(page)))
        chart["paired"] = bool(page.scene.vs) and len(page.seeds.each) == 2
        for key, guides in (("references", page.seeds.lines), ("marks", page.seeds.marks)):
            chart[key] = []
            for label, guide in guides:
                if isinstance(value := (yield from self._value(guide, page, page.scene)), str):
                    raise mistake(page.place, f"'{label}' is drawn at a number, and this fact is '{value}'")
                chart[key].append([label, value])
        return chart

    def _tally(self, fact_ref: FactRef, page: Page) -> Work[Tally]:
        return (yield from self.tallies(page))[int(fact_ref.argument or 1) - 1]

    def tallies(self, page: Page) -> Work[list[Tally]]:
        """What the page's many seeds do."""
        assert page.seeds
        if (key := (page.seeds, Scene(page.scene.world, page.scene.settings))) not in self._tallies:
            experiment = self._experiment(page)
            results = self.run(experiment) if self.run else (yield from self._run_elsewhere(experiment))
            if reason := results.error or next((one.divergence for one in results.tallies if one.diverged), ""):
                raise Failure(reason)
            self._tallies[key] = results.tallies
        return self._tallies[key]

    def _run_elsewhere(self, experiment: Experiment) -> Work[Results]:
        """The other process ends if this work is dropped."""
        job = Job(experiment, self.processes, self.engine)
        try:
            while not (results := job.poll()).finished:
                self.progress = results.progress
                yield POLL_SECONDS
        finally:
            self.progress = 0.0
            job.cancel()
        return results
