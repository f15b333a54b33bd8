"""What a figure declares, and how a declaration becomes runs and then curves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tdtui.drawing.numbers import counted
from tdtui.drawing.series import Chart
from tdtui.errors import BadInput, Failure
from tdtui.figures import wording
from tdtui.figures.result import Curve, FigureResult
from tdtui.runs.experiment import Experiment, Results, Tally
from tdtui.runs.many import run_many
from tdtui.runs.measures import Measure
from tdtui.runs.sweep import read_sweep
from tdtui.settings.declarations import SETTINGS, Settings
from tdtui.settings.validation import drawn_seed, resolve
from tdtui.worlds.catalog import load_world
from tdtui.worlds.world import Floats, World


@dataclass(frozen=True)
class Request:
    """What the user changed."""

    settings: Mapping[str, str] = field(default_factory=dict)
    runs: int | None = None
    episodes: int | None = None
    run: Callable[[Experiment], Results] = run_many

    @cached_property
    def seeded(self) -> dict[str, str]:
        """Every curve starts from the same seed."""
        return {"seed": str(drawn_seed()), **self.settings}

    def tallies(self, experiment: Experiment) -> list[Tally]:
        """Raises Failure if any run diverged."""
        tallies = self.run(experiment).tallies
        if reason := next((tally.divergence for tally in tallies if tally.diverged), None):
            raise Failure(reason)
        return tallies


class Line(NamedTuple):
    """One curve's runs."""

    world: World
    settings: Settings  # in a sweep, those of its first point
    tallies: list[Tally]  # one for each point of a sweep, or else just one
    curve: Curve


type References = Callable[[World, Settings], list[tuple[str, float]]]
type Extra = Callable[[FigureResult, list[Line]], None]


@dataclass(frozen=True)
class Figure:
    name: str
    about: str
    runs: int  # few enough to take only seconds when interpreted
    episodes: int = 0
    world: str = ""
    base: str = ""  # settings as `name=value` words; they give way to the user's flags
    lines: Sequence[str] = ("",)  # how each curve's settings differ
    label: str = "{title}"  # filled in from each curve's settings
    panel: str = ""  # the same, to split the curves among charts
    sweep: str = ""  # goes along x in place of episodes
    measures: Sequence[Measure] = ()  # the first is charted
    greedy: bool = False
    frame: Chart = field(default_factory=lambda: Chart(()))  # the axes
    references: References = lambda world, settings: []
    extras: Sequence[Extra] = ()
    refuses: Sequence[str] = ()  # flags that would make nonsense of it
    maker: Callable[[Figure, Request], FigureResult] | None = None  # for one that is not a measure against x

    def make(self, request: Request) -> FigureResult:
        given = [*request.settings, *(name for name in ("runs", "episodes") if getattr(request, name))]
        for name in given:
            if name in self.refuses or name == self.sweep.partition("=")[0]:
                raise BadInput(f"--{name} cannot change the figure {self.name}: leave it out, or use `tdtui train`")
        return (self.maker or curves_result)(self, request)

    def settings_of_lines(self, world: World, request: Request) -> list[Settings]:
        """A flag replaces the figure's base. It replaces a line's own setting only where every line has one."""
        lines = [words(line) for line in self.lines]
        asked = request.seeded
        overruling = {name: value for name, value in asked.items() if all(name in line for line in lines)}
        return list(dict.fromkeys(resolve(world, asked | line | overruling, words(self.base)) for line in lines))

    def experiment(self, request: Request) -> Experiment:
        """With the settings of each line."""
        world = load_world(self.world)
        runs, episodes = request.runs or self.runs, request.episodes or self.episodes
        return Experiment(world, self.settings_of_lines(world, request), runs, episodes, self.measures, self.greedy)

    def result(self, experiment: Experiment, curves: list[Curve]) -> FigureResult:
        return FigureResult(
            self.about, wording.caption(experiment), wording.settings_json(experiment), experiment.runs, curves
        )

    def charts(self, curves: Sequence[Curve], references: Sequence[tuple[str, float]] = ()) -> list[Chart]:
        frame = replace(self.frame, references=references)
        if frame.y_range:  # it was chosen for the usual settings, and gives way if others mostly fall outside
            means = np.concatenate([curve.mean for curve in curves])
            if ((means >= frame.y_range[0]) & (means <= frame.y_range[1])).mean() < 0.4:
                frame = replace(frame, y_range=None)
        return [
            replace(
                frame,
                series=[curve.series() for curve in curves if curve.panel == panel],
                y_label=f"{panel}: {frame.y_label}" if panel else frame.y_label,
            )
            for panel in dict.fromkeys(curve.panel for curve in curves)
        ]


def all_but(*names: str) -> tuple[str, ...]:
    return tuple(name for name in (*SETTINGS, "runs", "episodes") if name not in names)


def words(text: str) -> dict[str, str]:
    return dict(word.split("=", 1) for word in text.split())


def filled(template: str, settings: Settings) -> str:
    return template.format_map({**settings.text, "title": settings.title, "method": settings.method.title})


def curves_result(figure: Figure, request: Request) -> FigureResult:
    unswept = figure.experiment(request)
    world = unswept.world
    sweep = read_sweep(figure.sweep) if figure.sweep else None
    groups = [sweep.over(world, line) if sweep else [line] for line in unswept.settings]
    experiment = replace(unswept, settings=[settings for group in groups for settings in group])
    tallies = iter(request.run(experiment).tallies)
    x = np.array(sweep.numbers) if sweep else np.arange(1, experiment.episodes + 1)
    lines = []
    for first, *others in groups:
        own = [next(tallies) for _ in (first, *others)]
        mean, stderr = np.hstack([measured(tally, figure.measures[0], 1 if sweep else len(x)) for tally in own])
        curve = Curve(filled(figure.label, first), x, mean, stderr, filled(figure.panel, first))
        lines.append(Line(world, first, own, curve))
    result = figure.result(experiment, [line.curve for line in lines])
    references = {height: label for line in lines for label, height in figure.references(world, line.settings)}
    result.charts = figure.charts(result.curves, [(label, height) for height, label in references.items()])
    if diverged := [line for line in lines if any(tally.diverged for tally in line.tallies)]:
        if not sweep:
            raise Failure(f"{diverged[0].curve.name}: {diverged[0].tallies[0].divergence}")
        points = sum(tally.diverged > 0 for line in diverged for tally in line.tallies)
        result.notes.append(f"Left out: {counted(points, 'point')} where a run diverged.")
    for extra in figure.extras:
        extra(result, lines)
    return result


def measured(tally: Tally, measure: Measure, length: int) -> Floats:
    """The means above their standard errors. They are nan if any run diverged: a mean of the rest would be biased."""
    if tally.diverged:
        return np.full((2, length), np.nan)
    return np.array([tally.curves[measure.name].mean, tally.curves[measure.name].stderr])
