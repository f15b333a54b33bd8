"""A page made ready to show: its scene set, its facts filled in, and its question worked out."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tdtui.errors import BadInput, Failure
from tdtui.lessons import answers
from tdtui.lessons.checking import scene_of
from tdtui.lessons.facts import FACTS, Moment, Value, argument_of, as_text
from tdtui.lessons.lesson import Lesson, Page, Prose, Question, Quote, Scene, Seeds
from tdtui.lessons.scenes import Stage, Work
from tdtui.lessons.seeds import CONTESTS, SEEDS_FACTS, chart_of, experiment_for
from tdtui.runs.experiment import Tally
from tdtui.runs.job import Job
from tdtui.runs.timeline import Timeline
from tdtui.worlds.reading import at, mistake

Words = list[list[str]]  # a paragraph, as pieces of text, each with its emphasis

USUAL_OPTIONS, FEWEST_OPTIONS = 4, 3
POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Slide:
    """All that is shown of a page, as data that JSON can carry. The answer is absent until it is revealed."""

    page: int
    text: list[Words] = field(default_factory=list)
    invitation: list[Words] = field(default_factory=list)
    chart: dict[str, Any] | None = None
    question: list[Words] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    right: int | None = None
    reasons: list[str] = field(default_factory=list)  # why each option is wrong
    working: list[Words] = field(default_factory=list)


class Shot(NamedTuple):
    slide: Slide
    timeline: Timeline  # the stage's own


class SlideMaker:
    """Makes a lesson's slides, for one seed."""

    def __init__(self, lesson: Lesson, seed: int, most_runs: int, processes: int | None, engine: str) -> None:
        self.lesson, self.stage = lesson, Stage(lesson.worlds, seed)
        self.most_runs, self.processes, self.engine = most_runs, processes, engine
        self.progress = 0.0  # of the many-seed job in hand
        self._tallies: dict[tuple[Seeds, Scene], list[Tally]] = {}

    def prepare(self, index: int) -> Work[list[Shot]]:
        """The page as it opens, and then, if it asks a question, as it is revealed."""
        page = self.lesson.pages[index]
        try:
            return (yield from self._prepare(index, page))
        except Failure as error:
            raise error if str(error).startswith(self.lesson.name) else mistake(page.place, error) from None

    def _prepare(self, index: int, page: Page) -> Work[list[Shot]]:
        timeline = yield from self.stage.reach(page.scene)
        text = yield from self._filled(page.text, page, page.scene)
        slide = Slide(index, text, (yield from self._filled(page.invitation, page, page.scene)))
        if page.seeds and not page.seeds.of:
            slide = replace(slide, chart=chart_of(page.seeds, (yield from self.tallies(page))))
        if not (question := page.question):
            return [Shot(slide, timeline)]
        wording = yield from self._filled(question.wording, page, question.scene)
        explanation = yield from self._filled(question.explanation, page, question.scene)
        solved = yield from (self._contest if question.answer.name in CONTESTS else self._choices)(page, question)
        revealed = replace(solved, page=index, text=explanation, question=wording)
        return [
            Shot(Slide(index, text, question=wording, options=solved.options), timeline),
            Shot(
                replace(revealed, invitation=slide.invitation, chart=slide.chart),
                (yield from self.stage.reach(question.scene)),
            ),
        ]

    def _filled(self, prose: Prose, page: Page, scene: Scene) -> Work[list[Words]]:
        paragraphs: list[Words] = []
        for paragraph in prose:
            paragraphs.append([])
            for part in paragraph:
                if isinstance(part, Quote):
                    part = as_text((yield from self._value(part, page, scene))), "fact"
                paragraphs[-1].append(list(part))
        return paragraphs

    def _moment(self, quote: Quote, scene: Scene) -> Work[Moment]:
        run = (yield from self.stage.reach(scene_of(quote, scene))).runs[quote.learner]
        with at(quote.place):
            if "step" in FACTS[quote.name].needs and not run.step.count:
                raise BadInput(f"'{quote.name}' is about the latest step, and none has been taken")
            which = argument_of(quote.name, quote.argument, run.world, run.settings)
        return Moment(run, self.stage.world(scene), which)

    def _value(self, quote: Quote, page: Page, scene: Scene) -> Work[Value]:
        yield 0.0
        if quote.name in FACTS:
            moment = yield from self._moment(quote, scene)
            try:
                return FACTS[quote.name].read(moment)
            except Failure as error:  # such as a policy with no finite value
                raise mistake(quote.place, error) from None
        assert page.seeds
        tallies = yield from self.tallies(page)
        if quote.name in CONTESTS:
            return page.seeds.each[tallies.index(max(tallies, key=CONTESTS[quote.name]))][0]
        return SEEDS_FACTS[quote.name].read(tallies[int(quote.argument or 1) - 1])

    def _contest(self, page: Page, question: Question) -> Work[Slide]:
        assert page.seeds
        labels = [label for label, _ in page.seeds.each]
        winner = yield from self._value(question.answer, page, question.scene)
        return Slide(0, options=labels, right=labels.index(str(winner)), reasons=[""] * len(labels))

    def _choices(self, page: Page, question: Question) -> Work[Slide]:
        """The options are sorted, so that their order says nothing."""
        name = question.answer.name
        moment = yield from self._moment(question.answer, question.scene)
        answer = yield from self._value(question.answer, page, question.scene)
        options = {as_text(answer): (answer, "")}

        def offer(mistakes: list[answers.Mistake], most: int) -> None:
            for value, reason in mistakes:
                if len(options) < most:
                    options.setdefault(as_text(value), (value, reason))

        for quote, reason in question.mistakes:
            offer([((yield from self._value(quote, page, question.scene)), reason)], len(options) + 1)
        offer(list(answers.MISTAKES[name](moment)) if name in answers.MISTAKES else [], USUAL_OPTIONS)
        offer(answers.near_misses(answer), FEWEST_OPTIONS)
        if len(options) < 2:
            raise mistake(question.answer.place, "this question has no wrong answer to offer: add 'mistakes'")
        order = sorted(options, key=lambda text: (isinstance(value := options[text][0], str), value))
        return Slide(
            0,
            options=order,
            right=order.index(as_text(answer)),
            reasons=[options[text][1] for text in order],
            working=[
                [[part, ""] if isinstance(part, str) else list(part) for part in note.parts]
                for note in answers.working_of(name, moment)
            ],
        )

    def tallies(self, page: Page) -> Work[list[Tally]]:
        """What the page's many seeds do. They run in another process, which ends if this work is dropped."""
        assert page.seeds
        scene = Scene(page.scene.world, page.scene.settings)
        if (key := (page.seeds, scene)) not in self._tallies:
            experiment = experiment_for(page.seeds, scene, self.stage.world(scene), self.stage.seed, self.most_runs)
            job = Job(experiment, self.processes, self.engine)
            try:
                while not (results := job.poll()).finished:
                    self.progress = results.progress
                    yield POLL_SECONDS
            finally:
                self.progress = 0.0
                job.cancel()
            if reason := results.error or next((one.divergence for one in results.tallies if one.diverged), ""):
                raise Failure(reason)
            self._tallies[key] = results.tallies
        return self._tallies[key]
