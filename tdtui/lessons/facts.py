"""The facts about one run that a lesson can quote or ask for. Each is read from the engine."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from tdtui.drawing.numbers import counted, number
from tdtui.errors import BadInput, unknown
from tdtui.lessons.moves import MOST_STEPS, count_in, state_named
from tdtui.runs.episode_history import EpisodeHistory
from tdtui.runs.forward import Share, blend, forward_view, next_value
from tdtui.runs.live import LiveRun
from tdtui.runs.planning import beliefs_of, queue_of
from tdtui.settings.declarations import Settings
from tdtui.solvers import exact, truth
from tdtui.solvers.routes import route_length
from tdtui.worlds.world import NONE, Floats, World

type Value = float | str

MOST_NAMED, MOST_REWARDS = 4, 8
NEVER = "an endless loop"
SAMPLED = ("step", "sample")  # what a fact about the latest step in the world needs


class Moment(NamedTuple):
    run: LiveRun
    model: World  # the run's world; for a log, the world in which it was recorded
    which: int  # the fact's argument, as the number of an entry or a state, or as a count
    history: EpisodeHistory


class UpdateNumbers(NamedTuple):
    entry: int
    old: float
    new: float
    target: float
    delta: float
    step_size: float


class Fact(NamedTuple):
    read: Callable[[Moment], Value]
    takes: Literal["", "entry", "pair", "state", "count"] = ""
    needs: tuple[str, ...] = ()  # of: step, sample, q, model, plans


def entry_named(world: World, settings: Settings, name: str) -> int:
    """A state for V; `state,action` for Q."""
    if not settings.method.learns_q:
        return state_named(world, name)
    if "," not in name:
        raise BadInput(f"{settings.title} learns Q, so name a state and an action, as in 'a4,up'")
    return pair_named(world, name)


def pair_named(world: World, name: str) -> int:
    state, comma, action = (part.strip() for part in name.rpartition(","))
    if not comma:
        raise BadInput("name a state and an action, as in 'a4,up'")
    pairs = {world.action_name(pair): pair for pair in world.pairs(state_named(world, state))}
    if action not in pairs:
        raise BadInput(unknown("action", action, pairs) if pairs else f"{state} is terminal, and has no actions")
    return pairs[action]


def entries_lit(run: LiveRun, names: Sequence[str]) -> list[int]:
    """For Q, a state's name stands for its best action. A name that the run lacks, as a log may, is left out."""
    entries = []
    for name in names:
        with suppress(BadInput):
            if run.settings.method.learns_q and name in run.world.index:
                entries += sorted(run.world.pairs(run.world.index[name]), key=run.value)[-1:]
            else:
                entries.append(entry_named(run.world, run.settings, name))
    return entries


def argument_of(name: str, text: str, world: World, settings: Settings) -> int:
    """Refuses a fact that has no meaning for this learner."""
    fact = FACTS[name]
    if "sample" in fact.needs and settings.method.sweeps:
        raise BadInput(f"'{name}' needs a method that takes steps in the world")
    if "model" in fact.needs and world.recording:
        raise BadInput(f"'{name}' needs a world with a model, and a recording has none")
    if "q" in fact.needs and not settings.method.learns_q:
        raise BadInput(f"'{name}' needs a method that learns Q")
    if "plans" in fact.needs and "planning" not in settings.method.options:
        raise BadInput(f"'{name}' needs a method that plans")
    if bool(text) != bool(fact.takes):
        raise BadInput(f"'{name}' must be followed by {f'its {fact.takes}' if fact.takes else 'nothing'}")
    if fact.takes == "entry":
        return entry_named(world, settings, text)
    if fact.takes == "pair":
        return pair_named(world, text)
    if fact.takes == "state" and not world.pairs(state_named(world, text)):
        raise BadInput(f"{text} is terminal, and has no actions")
    if fact.takes == "state":
        return world.index[text]
    return count_in(text, MOST_STEPS) if text else NONE


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else number(value)


def listed(run: LiveRun, entries: list[int]) -> str:
    names = [run.entry_name(entry) for entry in sorted(set(entries))]
    return (" ".join(names) or "none") if len(names) <= MOST_NAMED else f"{len(names):,} of them"


def action_values(moment: Moment) -> list[float]:
    return moment.run.action_values(moment.which)


def errors(run: LiveRun, values: Floats) -> Floats:
    graded = truth.graded_entries(run.world, run.settings.method.learns_q)
    return np.asarray(np.abs(values - run.settings.exact_table(run.world))[graded])


def first_error(run: LiveRun) -> float:
    return float(errors(run, run.initial).max())


def rewards(run: LiveRun) -> str:
    paid = run.episode_rewards()
    shown = ", ".join(map(number, paid[:MOST_REWARDS]))
    return f"{shown}, ..." if len(paid) > MOST_REWARDS else shown


def mean_return(moment: Moment) -> float:
    """Over the last few episodes. Late in a long run not every episode is recorded, so it may be over a few more."""
    step = moment.run.step
    marks = moment.history.until(step.episodes).marks
    if len(marks) < 2:
        raise BadInput("'mean-return' needs an episode to have ended")
    first = moment.history.until(max(0, marks[-1].episodes - moment.which)).marks[-1]
    mean = (marks[-1].total_return - first.total_return) / (marks[-1].episodes - first.episodes)
    return float(f"{mean:.4g}")


def share(moment: Moment) -> Share:
    """The n-step return from the episode's first state. Past the last step it is the whole return."""
    shares = forward_view(moment.run, 0)
    return shares[moment.which - 1] if moment.which <= len(shares) else shares[-1]._replace(weight=0.0)


def moves_in_words(length: float) -> str:
    return counted(int(length), "move") if math.isfinite(length) else NEVER


def route(world: World, q: Floats) -> str:
    return moves_in_words(route_length(world, q))


def learned_route(moment: Moment) -> str:
    """A log numbers its states in its own way, so they are matched by name."""
    run, model = moment.run, moment.model
    if model.recording:
        raise BadInput("'route' needs a world with a model, and a recording has none")

    def names(world: World) -> list[tuple[str, str]]:
        return [(world.states[state], world.action_name(pair)) for pair, state in enumerate(world.pair_state)]

    learned = dict(zip(names(run.world), run.values.tolist(), strict=True))
    return route(model, np.array([learned.get(name, -np.inf) for name in names(model)]))


def solution(moment: Moment) -> exact.Solution:
    return truth.answer(moment.run.world, moment.run.settings.question)


def latest_update(run: LiveRun) -> UpdateNumbers:
    """All 0 if the latest step made none. A whole table's update goes all the way to its target."""
    record = run.explain()
    if (main := record.main) is None:
        return UpdateNumbers(NONE, 0.0, 0.0, 0.0, 0.0, 0.0)
    new = next(one.new for one in reversed(record.updates) if (one.table, one.entry) == (main.table, main.entry))
    if parts := main.parts:
        return UpdateNumbers(main.entry, main.old, new, *map(float, (parts.target, parts.delta, parts.step_size)))
    return UpdateNumbers(main.entry, main.old, new, new, new - main.old, 1.0)


def of_step(read: Callable[[LiveRun], Value]) -> Fact:
    return Fact(lambda moment: read(moment.run), needs=SAMPLED)


def of_update(field: str) -> Fact:
    return Fact(lambda moment: float(getattr(latest_update(moment.run), field)), needs=("step",))


def setting(name: str) -> Fact:
    return Fact(lambda moment: moment.run.hyperparameter(name))


FACTS: dict[str, Fact] = {
    # The latest step.
    "state": of_step(lambda run: run.world.states[run.step.state]),
    "action": of_step(lambda run: run.world.action_name(run.step.pair)),
    "reward": of_step(lambda run: run.step.reward),
    "next-state": of_step(lambda run: run.world.states[run.step.next_state]),
    "next-action": of_step(
        lambda run: "none" if run.step.next_pair == NONE else run.world.action_name(run.step.next_pair)
    ),
    "ahead": of_step(next_value),
    **{field: of_update(field) for field in ("target", "delta", "old", "new")},
    "changed": Fact(lambda at: listed(at.run, at.run.latest.changed), needs=("step",)),
    "changes": Fact(lambda at: len(at.run.latest.changed), needs=("step",)),
    # The latest episode.
    "length": of_step(lambda run: run.step.time),
    "rewards": of_step(rewards),
    "return": of_step(lambda run: run.step.episode_return),
    "n-step": Fact(lambda at: share(at).n_step_return, "count", SAMPLED),
    "weight": Fact(lambda at: float(share(at).weight), "count", SAMPLED),
    "lambda-return": of_step(lambda run: blend(forward_view(run, 0))),
    # The run.
    "steps": Fact(lambda at: at.run.step.count),
    "episodes": Fact(lambda at: at.run.step.episodes),
    "mean-return": Fact(mean_return, "count", SAMPLED),
    **{name: setting(name) for name in ("alpha", "gamma", "epsilon", "lambda")},
    # What has been learned.
    "value": Fact(lambda at: at.run.value(at.which), "entry"),
    "before": Fact(lambda at: at.run.before(at.which), "entry"),
    "visits": Fact(lambda at: at.run.visits.item(at.which), "entry"),
    "trace": Fact(lambda at: at.run.traces.get(at.which, 0.0), "entry"),
    "largest": Fact(lambda at: max(action_values(at)), "state", ("q",)),
    "average": Fact(lambda at: float(np.mean(action_values(at))), "state", ("q",)),
    "route": Fact(learned_route, needs=("q",)),
    "planning": Fact(lambda at: at.run.settings["planning"], needs=("plans",)),
    "stale": Fact(lambda at: int(beliefs_of(at.run).stale(at.run.world).sum()), needs=("plans",)),
    "queued": Fact(lambda at: len(queue_of(at.run) or ()), needs=("plans",)),
    # What is true.
    "exact": Fact(lambda at: float(at.run.settings.exact_table(at.run.world)[at.which]), "entry", ("model",)),
    "exact-q": Fact(lambda at: float(solution(at).q[at.which]), "pair", ("model",)),
    "exact-return": Fact(lambda at: round(solution(at).start_value, 4), needs=("model",)),
    "exact-route": Fact(lambda at: route(at.model, solution(at).q), needs=("model", "q")),
    "error": Fact(lambda at: float(np.sqrt(np.mean(errors(at.run, at.run.values) ** 2))), needs=("model",)),
    "largest-error": Fact(lambda at: float(errors(at.run, at.run.values).max()), needs=("model",)),
    "error-bound": Fact(lambda at: first_error(at.run) * at.run.settings.gamma**at.run.step.count, needs=("model",)),
}
