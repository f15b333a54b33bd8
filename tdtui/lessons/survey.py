"""Plays a lesson under many seeds, to find the pages whose words hold only for some."""

import time
from collections import Counter
from dataclasses import dataclass, field

from tdtui.errors import Failure
from tdtui.lessons.lesson import Lesson, Page
from tdtui.lessons.scenes import Work
from tdtui.lessons.slides import SlideMaker
from tdtui.runs.many import has_numba, run_many

MOST_SEEDS = 1000
SEED_GAP = 10_007  # more than a page's runs, each of which takes the next seed, so no two plays share a run


@dataclass
class PageSurvey:
    page: Page
    answers: Counter[str] = field(default_factory=Counter)
    failures: dict[str, list[int]] = field(default_factory=dict)  # the seeds under which each thing went wrong


def finish[Result](work: Work[Result]) -> Result:
    while True:
        try:
            if delay := next(work):
                time.sleep(delay)
        except StopIteration as done:
            result: Result = done.value
            return result


def survey(lesson: Lesson, first_seed: int, count: int, engine: str = "") -> list[PageSurvey]:
    """Each experiment alone is too small to repay compiling or more processes, but together they repay compiling."""
    engine = engine or ("numba" if has_numba() and count > 1 else "python")
    pages = [PageSurvey(page) for page in lesson.pages]
    for seed in range(first_seed, first_seed + count * SEED_GAP, SEED_GAP):
        maker = SlideMaker(lesson, seed, run=lambda experiment: run_many(experiment, engine, processes=1))
        for index, found in enumerate(pages):
            try:
                slide = finish(maker.prepare(index))[-1].slide
                failures = [f"{claim.place}: untrue: {claim.text}" for claim in finish(maker.false_claims(found.page))]
                if slide.right is not None:
                    found.answers[slide.options[slide.right]] += 1
            except Failure as error:
                failures = [str(error)]
            for failure in failures:
                found.failures.setdefault(failure, []).append(seed)
    return pages
