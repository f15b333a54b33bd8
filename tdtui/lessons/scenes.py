"""Setting a scene. Anything long is a generator, which yields the seconds to wait before it is resumed."""

from collections.abc import Generator, Mapping
from dataclasses import replace
from functools import lru_cache

from tdtui.errors import BadInput
from tdtui.lessons import moves
from tdtui.lessons.conditions import holds
from tdtui.lessons.facts import FACTS, Moment, Value, argument_of
from tdtui.lessons.lesson import Condition, FactRef, Flags, Log, Move, Scene
from tdtui.runs.run import Run
from tdtui.runs.timeline import Timeline
from tdtui.settings.declarations import Settings
from tdtui.settings.setup import prepare
from tdtui.settings.validation import resolve, rival
from tdtui.worlds.options import TABLE_SETTINGS, WORLD_OPTIONS
from tdtui.worlds.reading import at, mistake
from tdtui.worlds.recordings import Recorder
from tdtui.worlds.world import NONE, World

type Work[Result] = Generator[float, None, Result]

MOST_LOGGED = 100_000  # steps
LOG_SLICE = 1000
MOST_REPEATS = 20_000  # of a step or an episode, while waiting for a condition


def world_of(scene: Scene, named: World) -> World:
    """The world that a scene names, as its settings shape it: `--slip 0.2`, or states that `--init` adds."""
    return _shaped(named, tuple(flag for flag in scene.settings if flag[0] in (*WORLD_OPTIONS, *TABLE_SETTINGS)))


@lru_cache(maxsize=32)
def _shaped(named: World, flags: Flags) -> World:
    return prepare(named, dict(flags), files=False)[0]


def learners_of(scene: Scene, world: World, seed: int) -> list[Settings]:
    return list(_learners(world, scene.learner_settings, scene.vs, seed))


@lru_cache(maxsize=16)  # every fact on a page is checked against them
def _learners(world: World, settings: Flags, vs: Flags, seed: int) -> tuple[Settings, ...]:
    first = resolve(world, {"seed": str(seed), **dict(settings)})
    return (first, rival(world, first, dict(vs))) if vs else (first,)


def logger_of(log: Log, world: World, seed: int) -> Settings:
    settings = resolve(world, {"seed": str(seed), **dict(log.settings)})
    if settings.method.sweeps or world.recording:
        raise BadInput("a log needs an agent that takes steps, in a world with a model")
    return settings


def recorded(log: Log, world: World, seed: int) -> Work[World]:
    """What `tdtui train --log` would write, as a world that replays it."""
    run, recorder = Run(world, logger_of(log, world, seed)), Recorder()
    step, states, actions = run.step, recorder.states, recorder.actions

    def record() -> None:
        state, action = states[world.states[step.state]], world.action_name(step.pair)
        recorder.step(state, actions[action] if action else 0, step.reward, states[world.states[step.next_state]])
        if step.done:
            recorder.stop(
                step.terminated, NONE if step.terminated or not action else actions[world.action_name(step.next_pair)]
            )

    while step.episodes < log.episodes:
        if step.count > MOST_LOGGED or run.diverged:
            raise BadInput(run.halted or f"the log is longer than the limit of {MOST_LOGGED:,} steps")
        run.advance(step.count + LOG_SLICE, log.episodes, record)
        yield 0.0
    replay = recorder.world(f"log of {world.name}")
    return replace(replay, grid=world.grid) if replay.grid else replay


def moment_of(fact_ref: FactRef, timeline: Timeline, model: World) -> Moment:
    run = timeline.runs[fact_ref.learner]
    if "step" in FACTS[fact_ref.name].needs and not run.step.count:
        raise BadInput(f"'{fact_ref.name}' is about the latest step, and none has been taken")
    which = argument_of(fact_ref.name, fact_ref.argument, run.world, run.settings)
    return Moment(run, model, which, timeline.history.episode_histories[fact_ref.learner])


def repeat_until(move: Move, condition: Condition, timeline: Timeline, model: World) -> Work[None]:
    """Make the move at least once, and then as often as it takes."""

    def value_of(fact_ref: FactRef) -> Value:
        return FACTS[fact_ref.name].read(moment_of(fact_ref, timeline, model))

    for _ in range(MOST_REPEATS):
        yield from moves.make(move, timeline)
        with at(move.place):
            if holds(condition, value_of):
                return
        yield 0.0
    raise mistake(move.place, f"this has not happened within the limit of {MOST_REPEATS:,} {move.verb}s: start nearer")


class SceneCache:
    """Keeps each scene that it has reached, so that a later one starts from the nearest of them."""

    def __init__(self, worlds: Mapping[str, World], seed: int) -> None:
        self.worlds, self.seed = worlds, seed
        self._reached: dict[Scene, Timeline] = {}
        self._logs: dict[tuple[World, Log], World] = {}

    def world(self, scene: Scene) -> World:
        if scene.world not in self.worlds:
            raise BadInput("this page's world is in a file, and files cannot be opened here")
        return world_of(scene, self.worlds[scene.world])

    def reach(self, scene: Scene) -> Work[Timeline]:
        """The timeline is kept for later scenes, so copy it before advancing it."""
        if scene not in self._reached:
            earlier = (scene._replace(moves=scene.moves[:count]) for count in reversed(range(len(scene.moves))))
            nearest = next((one for one in earlier if one in self._reached), None)
            timeline = self._reached[nearest].copy() if nearest else (yield from self._begin(scene))
            for move in scene.moves[len(nearest.moves) if nearest else 0 :]:
                yield 0.0
                if move.until:
                    yield from repeat_until(move, move.until, timeline, self.world(scene))
                else:
                    yield from moves.make(move, timeline)
            self._reached[scene] = timeline
        return self._reached[scene]

    def _begin(self, scene: Scene) -> Work[Timeline]:
        world = self.world(scene)
        if scene.log:
            if (key := (world, scene.log)) not in self._logs:
                self._logs[key] = yield from recorded(scene.log, world, self.seed)
            world = self._logs[key]
            yield 0.0
        return Timeline.begin(world, learners_of(scene, world, self.seed))
