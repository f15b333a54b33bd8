"""Whether a page's settings, moves and facts make sense in its world. Nothing is run."""

from collections.abc import Mapping, Sequence

from tdtui.errors import BadInput
from tdtui.lessons import moves
from tdtui.lessons.conditions import facts_of
from tdtui.lessons.facts import FACTS, argument_of, pair_named
from tdtui.lessons.lesson import Computed, FactRef, Move, Page, Question, Scene, Written
from tdtui.lessons.prose import facts_in
from tdtui.lessons.scenes import learners_of, logger_of, world_of
from tdtui.lessons.seeds import RANKINGS, SEEDS_FACTS, experiment_for
from tdtui.worlds.document import Entry
from tdtui.worlds.reading import at, mistake
from tdtui.worlds.world import World

ANY_SEED = 0


def check_page(page: Page, table: Mapping[str, Entry], named: World, new_moves: Sequence[Move]) -> None:
    scene, question = page.scene, page.question

    def place(key: str) -> str:
        return table[key].place if key in table else page.place

    with at(place("settings")):
        world = world_of(scene, named)
        learners_of(scene._replace(vs=()), world, ANY_SEED)
    with at(place("vs")):
        learners = learners_of(scene, world, ANY_SEED)
    if scene.log:
        with at(place("log")):
            logger_of(scene.log, world, ANY_SEED)
    for move in new_moves:
        if move.until:
            check_until(move, page, named)
        else:
            moves.check(move, world, learners)
    if page.cell:
        with at(place("cell")):
            moves.state_named(world, page.cell)
    if "light" in table:
        with at(place("light")):
            for name in page.lit or ():
                check_lit(name, world, any(settings.method.learns_q for settings in learners))
    if page.phase is not None and (not scene.moves or learners[0].method.sweeps):
        raise mistake(place("phase"), "a phase is part of the latest step, so 'go' must take one in the world first")
    if page.showing != "estimate" and (world.recording or scene.log):
        raise mistake(place("values"), "a recording has no model, so no exact values")
    if page.seeds:
        with at(place("seeds")):
            experiment_for(page.seeds, scene, world, ANY_SEED, page.seeds.runs)
    if page.shows_chart and not (page.seeds and page.seeds.can_be_drawn):
        raise mistake(place("show"), "the seeds panel needs [page.seeds], with a 'range' if its measure is a value")

    for fact_ref in facts_in(page.text, page.invitation):
        check_fact(fact_ref, page, scene, named)
    for _, guide in page.seeds.lines + page.seeds.marks if page.seeds else ():
        if isinstance(guide, FactRef):
            check_fact(guide, page, scene, named)
    for claim in page.claims:
        for fact_ref in facts_of(claim):
            check_fact(fact_ref, page, page.last_scene, named)
    if question:
        for fact_ref in facts_of_question(question):
            check_fact(fact_ref, page, question.scene, named)
        if isinstance(question.answer, Computed):
            check_ranking(question.answer)


def check_lit(name: str, world: World, learns_q: bool) -> None:
    if learns_q and "," in name and name not in world.index:
        pair_named(world, name)
    else:
        moves.state_named(world, name)


def check_until(move: Move, page: Page, named: World) -> None:
    assert move.until
    for fact_ref in facts_of(move.until):
        if fact_ref.name not in FACTS or fact_ref.instead:
            raise mistake(move.place, "'until' looks only at this scene's own run: leave out 'with' and many seeds")
        check_fact(fact_ref, page, page.last_scene, named)


def facts_of_question(question: Question) -> list[FactRef]:
    answer, fact_refs = question.answer, facts_in(question.wording, question.explanation)
    if isinstance(answer, Written):
        return fact_refs + [fact_ref for option in answer.options for fact_ref in facts_in(*option)]
    values = [answer.value, *(value for value, _ in answer.mistakes)]
    return [value for value in values if isinstance(value, FactRef)] + fact_refs


def check_ranking(answer: Computed) -> None:
    name = answer.value.name if isinstance(answer.value, FactRef) else ""
    if name in SEEDS_FACTS or (name in RANKINGS and (answer.mistakes or answer.typed)):
        raise mistake(answer.place, f"to ask about many seeds, use one of {', '.join(RANKINGS)}, by itself")


def check_fact(fact_ref: FactRef, page: Page, scene: Scene, named: World) -> None:
    scene = scene.for_fact(fact_ref)
    with at(fact_ref.place):
        world = world_of(scene, named)
        if fact_ref.name in FACTS:
            learners = learners_of(scene, world, ANY_SEED)
            if fact_ref.learner >= len(learners):
                raise BadInput("'vs' names a second learner, and this scene has one: add vs = \"SETTINGS\"")
            if "step" in FACTS[fact_ref.name].needs and not scene.moves:
                raise BadInput(
                    f"'{fact_ref.name}' is about the latest step, and none has been taken: add go = \"step\""
                )
            argument_of(fact_ref.name, fact_ref.argument, world, learners[fact_ref.learner])
        elif not page.seeds:
            raise BadInput(f"'{fact_ref.name}' is about many seeds: add [page.seeds] to this page")
        elif fact_ref.learner or fact_ref.instead or (fact_ref.argument and fact_ref.name in RANKINGS):
            raise BadInput(f"'{fact_ref.name}' is about [page.seeds], so it takes no other learner or settings")
        elif fact_ref.name in SEEDS_FACTS:
            line = moves.count_in(fact_ref.argument or "1", len(page.seeds.each)) - 1
            settings = experiment_for(page.seeds, scene, world, ANY_SEED, 1).settings[line]
            if SEEDS_FACTS[fact_ref.name].needs_q and not settings.method.learns_q:
                raise BadInput(f"'{fact_ref.name}' needs a method that learns Q")
