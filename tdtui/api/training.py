"""`tdtui.train`: learning without the screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tdtui.api.inputs import WorldLike, as_typed, world_and_settings
from tdtui.api.tables import by_name, q_array, v_array
from tdtui.errors import BadInput, Failure, unknown, value_errors
from tdtui.figures.training import curve_view
from tdtui.figures.wording import settings_json
from tdtui.runs.experiment import MOST_EPISODES, MOST_RUNS, Experiment, Results, Tally
from tdtui.runs.many import ENGINES, run_many
from tdtui.runs.measures import ERROR, LENGTH, RETURN, Measure, Spread
from tdtui.runs.run import Run
from tdtui.runs.sweep import Sweep
from tdtui.settings.declarations import Setting
from tdtui.settings.defaults import default_episodes
from tdtui.settings.parsing import whole
from tdtui.settings.rules import rules_in_force
from tdtui.settings.validation import resolve
from tdtui.solvers import bellman
from tdtui.worlds.world import Floats, World
lazy from tdtui.figures.slides import training_svg

COUNTS = {
    "runs": Setting("runs", "1", whole(1, MOST_RUNS), ""),
    "episodes": Setting("episodes", "", whole(1, MOST_EPISODES), ""),
}
CHARTED = "charted"  # the smoothed curve that a notebook shows

type Runner = Callable[[Experiment], list[Tally]]


@dataclass(frozen=True, eq=False, repr=False)
class TrainResult:
    """The tables are the first run's. The curves are means over all the runs, with an item for each episode."""

    experiment: Experiment  # with one learner's settings
    tally: Tally

    @property
    def world(self) -> World:
        return self.experiment.world

    @property
    def settings(self) -> dict[str, Any]:
        return settings_json(self.experiment)

    @property
    def _learns_q(self) -> bool:
        return self.experiment.settings[0].method.learns_q

    @property
    def _table(self) -> Floats:
        assert self.tally.first_values is not None
        return self.tally.first_values

    @cached_property
    def values(self) -> dict[str, Any]:
        """{state: V}, or {state: {action: Q}}."""
        return by_name(self.world, self._table, self._learns_q)

    @property
    def q(self) -> Floats | None:
        """None for a method that learns V."""
        return q_array(self.world, self._table) if self._learns_q else None

    @property
    def v(self) -> Floats:
        """For a method that learns Q, each state's largest; or for policy iteration, its policy's value."""
        if self.tally.first_state_values is not None:
            return v_array(self.world, self.tally.first_state_values)
        return v_array(self.world, bellman.state_maxima(self.world, self._table) if self._learns_q else self._table)

    @property
    def returns(self) -> Floats:
        return self.tally.curves[RETURN.name].mean

    @property
    def lengths(self) -> Floats:
        return np.asarray(self.tally.curves[LENGTH.name].mean, dtype=float)

    @property
    def errors(self) -> Floats | None:
        """None unless `error=True` asked for them."""
        return self.tally.curves[ERROR.name].mean if ERROR.name in self.tally.curves else None

    @property
    def greedy_return(self) -> list[float | None]:
        """What each run's greedy policy earns, exactly."""
        return self.tally.greedy_returns

    def as_json(self) -> dict[str, Any]:
        """What `tdtui train --json` prints, with arrays for the long lists."""
        tally, settings = self.tally, self.experiment.settings[0]
        head = {"settings": self.settings, "steps": tally.steps, "cut_episodes": tally.cut_episodes}
        if tally.diverged:
            return head | {"diverged": tally.diverged, "reason": tally.divergence}
        curves = {name: curve for name, curve in tally.curves.items() if name != CHARTED}
        state_values = tally.first_state_values
        return {
            **head,
            **{name: {"mean": curve.mean, "stderr": curve.stderr} for name, curve in curves.items()},
            "greedy_return": tally.greedy_returns,
            "values": self.values,
            **({} if state_values is None else {"state_values": by_name(self.world, state_values, False)}),
            "rules": rules_in_force(self.world, settings),
        }

    def svg(self) -> str:
        """A slide of the values, the policy and the curve."""
        charted, name = self.experiment.measures[-1], self.experiment.measures[-2].name
        name = name if name == ERROR.name else RETURN.name
        experiment = replace(self.experiment, measures=[replace(charted, name=name)])
        return training_svg(experiment, [replace(self.tally, curves={name: self.tally.curves[CHARTED]})])

    _repr_svg_ = svg

    def __repr__(self) -> str:
        experiment = self.experiment
        size = f"{experiment.runs:,} × {experiment.episodes:,} episodes"
        return f"<{experiment.settings[0].title} on {self.world.name}, {size}, seed {experiment.settings[0].seed}>"


def train(
    world: WorldLike = "cliff",
    *,
    episodes: int | None = None,
    runs: int = 1,
    error: bool = False,
    engine: str = "auto",
    **settings: object,
) -> TrainResult:
    """Learn in a world. `settings` are the command line's, as in `algo="sarsa", lambda_=0.9, max_steps=100`."""

    def run_now(experiment: Experiment) -> list[Tally]:
        return run_many(experiment, engine_named(engine), report=stop_at_divergence).tallies

    with value_errors():
        counts = {name: as_typed(name, n) for name, n in (("runs", runs), ("episodes", episodes)) if n is not None}
        experiment = experiment_for(*world_and_settings(world, settings), counts, error)
        experiment, run = with_length_known(experiment, run_now)
        charted = (ERROR if error else RETURN).seen(CHARTED, curve_view(experiment, error))
        experiment = replace(experiment, measures=(*experiment.measures, charted))
        return TrainResult(experiment, run(experiment)[0])


def experiment_for(
    world: World, asked: Mapping[str, str], counts: Mapping[str, str], error: bool, sweep: Sweep | None = None
) -> Experiment:
    """`counts` may give the `runs` and the `episodes`."""
    given = {name: COUNTS[name].read(text) for name, text in counts.items()}
    if sweep and sweep.name in asked:
        raise BadInput(f"--{sweep.name} is what the sweep changes: give one or the other")
    settings = resolve(world, {**asked, sweep.name: sweep.values[0]} if sweep else asked)
    each = sweep.over(world, settings) if sweep else [settings]
    episodes = given.get("episodes") or max(default_episodes(world, one) for one in each)
    # Policy iteration with exact evaluations goes on until its policy is stable.
    until = is_stable if "episodes" not in given and all(one["evaluation"] == "exact" for one in each) else None
    measures = (RETURN, LENGTH, ERROR) if error else (RETURN, LENGTH)
    return Experiment(world, each, given.get("runs", 1), episodes, measures, greedy=True, until=until)


def is_stable(run: Run) -> bool:
    return run.converged


def with_length_known(experiment: Experiment, run: Runner) -> tuple[Experiment, Runner]:
    """An experiment that goes on until it is stable is run now, since how it is measured depends on its length.

    What is returned in place of `run` takes any measures from those finished runs.
    """
    if experiment.until is None:
        return experiment, run
    finished = run(experiment)
    episodes = max(tally.steps // tally.runs for tally in finished)

    def curve(tally: Tally, measure: Measure) -> Spread:
        """Nothing is left to chance, so the runs are all alike; and one that was stable early stays as it was."""
        (whole_curve,) = (tally.curves[one.name].mean for one in experiment.measures if one.read is measure.read)
        length = tally.steps // tally.runs
        rows = np.pad(whole_curve[:length], (0, episodes - length), mode="edge")[None]
        return replace(Spread.of(measure.view(rows) if measure.view else rows), runs=tally.runs)

    def measured(asked: Experiment) -> list[Tally]:
        return [replace(tally, curves={one.name: curve(tally, one) for one in asked.measures}) for tally in finished]

    return replace(experiment, episodes=episodes, until=None), measured


def engine_named(name: str) -> str:
    if (engine := str(name).lower()) not in ENGINES:
        raise BadInput(unknown("engine", engine, ENGINES))
    return engine


def stop_at_divergence(results: Results) -> None:
    if reason := results.tallies[0].divergence:
        raise Failure(reason)
