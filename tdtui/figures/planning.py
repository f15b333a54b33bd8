"""The figures of chapter 8: Dyna in a maze, in mazes that change, and against prioritized sweeping."""

from dataclasses import dataclass, replace

import numpy as np

from tdtui.drawing.numbers import counted
from tdtui.drawing.series import Chart
from tdtui.figures import extras, wording
from tdtui.figures.figure import Figure, Request, all_but, filled, measured
from tdtui.figures.result import Curve, FigureResult
from tdtui.runs.experiment import Experiment
from tdtui.runs.measures import LENGTH, Measure
from tdtui.runs.run import Run
from tdtui.settings.declarations import Settings
from tdtui.settings.validation import amend
from tdtui.solvers import exact
from tdtui.solvers.routes import route_length
from tdtui.worlds.catalog import load_world
from tdtui.worlds.gridworld import grid_world
from tdtui.worlds.world import Floats, World

EVERY = 20  # steps between the points of a curve
LAST_STEPS = 1000  # that the table counts the goals of
STRETCHES = ((1, 1), (1, 2), (2, 2), (2, 4), (4, 4))  # of the maze's rows and columns
NEAR_ENOUGH = 1.2  # times the shortest route
MOST_EPISODES = 2000
LONGEST = 300_000  # steps in an episode: many times what a random walk takes in the largest maze


def shortest_length(world: World) -> float:
    return route_length(world, exact.best(world, 0.99).q)


def shortest_route(world: World, settings: Settings) -> list[tuple[str, float]]:
    return [(f"shortest {shortest_length(world)}", shortest_length(world))]


def goals_so_far(run: Run) -> Floats:
    """After every few steps. No episode is cut, so each that is over has reached the goal."""
    ends = np.cumsum(np.asarray(run.curves.lengths)[: run.step.episodes])
    return np.searchsorted(ends, np.arange(0, run.step.count + 1, EVERY), side="right").astype(float)


def latest_goals(goals: Floats) -> Floats:
    return goals[:, -1:] - goals[:, -1 - LAST_STEPS // EVERY, None]


GOALS = Measure("goals", goals_so_far)
LATEST_GOALS = GOALS.seen("latest goals", latest_goals)


@dataclass(frozen=True)
class ChangingMaze:
    steps: int
    change: str  # what the chart calls it

    def __call__(self, figure: Figure, request: Request) -> FigureResult:
        world, runs = load_world(figure.world), request.runs or figure.runs
        settings = figure.settings_of_lines(world, request)
        experiment = Experiment(world, uncut(world, settings), runs, self.steps, figure.measures, steps=self.steps)
        x, curves = np.arange(0, self.steps + 1, EVERY), []
        table = [["", f"goals in steps {self.steps - LAST_STEPS + 1:,} to {self.steps:,}"]]
        for one, tally in zip(settings, request.run(experiment).tallies, strict=True):
            label = filled("{title}, κ = {bonus}" if one["bonus"] else "{title}", one)
            curves.append(Curve(label, x, tally.curves[GOALS.name].mean, tally.curves[GOALS.name].stderr))
            table.append([label, wording.summed_up(tally.curves[LATEST_GOALS.name])])
        marks = [(self.change, float(step)) for step, _ in world.changes]
        result = figure.result(experiment, curves)
        result.charts, result.table = [replace(chart, marks=marks) for chart in figure.charts(curves)], table
        result.caption = wording.caption_of(world.name, f"{counted(runs, 'run')} of {self.steps:,} steps", settings)
        result.settings |= {"episodes": None, "steps": self.steps}
        return result


def uncut(world: World, settings: list[Settings]) -> list[Settings]:
    return [amend(world, one, {"max-steps": str(LONGEST)}) for one in settings]


def stretched(maze: World, down: int, across: int) -> World:
    """Each cell becomes a block of cells. The start stays one cell."""
    assert maze.grid
    rows = ["".join(cell * across for cell in row) for row in maze.grid.rows for _ in range(down)]
    before, start, after = "\n".join(rows).partition("S")
    rows = (before + start + after.replace("S", ".")).split("\n")
    return replace(grid_world(maze.name, replace(maze.grid, rows=tuple(rows))), defaults=maze.defaults)


@dataclass(frozen=True)
class RouteWithin:
    moves: float

    def __call__(self, run: Run) -> bool:
        return route_length(run.world, run.values) <= self.moves


def updates_made(run: Run) -> Floats:
    """Real and planned."""
    return np.array([run.agent.updates_made()], dtype=float)


def first_episodes_share(run: Run) -> Floats:
    """Of the steps, and so of Dyna-Q's updates."""
    return np.array([run.curves.lengths[0] / run.step.count])


def was_given_up(run: Run) -> Floats:
    return np.array([float(run.step.episodes >= MOST_EPISODES)])


UPDATES = Measure("updates", updates_made)
FIRST_SHARE, GIVEN_UP = Measure("first share", first_episodes_share), Measure("given up", was_given_up)


def updates_by_size(figure: Figure, request: Request) -> FigureResult:
    maze, runs = load_world(figure.world), request.runs or figure.runs
    settings, sizes, tallies = figure.settings_of_lines(maze, request), [], []
    for down, across in STRETCHES:
        world = stretched(maze, down, across)
        assert world.grid
        until = RouteWithin(NEAR_ENOUGH * shortest_length(world))
        experiment = Experiment(world, uncut(world, settings), runs, MOST_EPISODES, figure.measures, until=until)
        sizes.append(len(world.states) - len(world.grid.cells("wall")))
        tallies.append(request.run(experiment).tallies)

    def table(measure: Measure) -> Floats:
        """The means and then their errors, each by method and by size."""
        return np.array([[measured(tally, measure, 1)[:, 0] for tally in row] for row in tallies]).T

    (means, errors), shares, given_up = table(UPDATES), table(FIRST_SHARE)[0], table(GIVEN_UP)[0]
    curves = [Curve(one.title, np.array(sizes), means[index], errors[index]) for index, one in enumerate(settings)]
    result = figure.result(experiment, curves)
    result.caption = wording.caption_of(f"{maze.name}, stretched", counted(runs, "run"), settings)
    result.charts = figure.charts(curves)
    result.notes = [
        f"Updates until the greedy route is within {NEAR_ENOUGH - 1:.0%} of the shortest.",
        f"{shares[0].mean():.0%} of Dyna-Q's updates come in the first episode, with no value to spread.",
    ]
    if count := round(given_up.sum() * runs):
        result.notes.append(f"{counted(count, 'run')} had no such route yet at episode {MOST_EPISODES:,}.")
    return result


GOALS_FRAME = Chart((), x_label="step", y_label="cumulative reward", bounds=(0, np.inf))

# fmt: off
FIGURES = (
    Figure(
        "dyna", "Dyna-Q in a maze, with more and more planning (Figure 8.2)", runs=30, episodes=50,
        world="maze", base="algo=dyna-q", lines=[f"planning={n}" for n in (0, 5, 50)],
        label="planning {planning}", measures=(LENGTH, LENGTH.seen("steps in episodes 3 to 10", extras.EarlyMean(3))),
        frame=Chart((), x_label="episode", y_label="steps per episode", y_range=(10.5, 2000), log_y=True),
        references=shortest_route, extras=(extras.summary_table,),
    ),
    Figure(
        "blocking", "Dyna-Q and Dyna-Q+ when the way is blocked (Figure 8.4)", runs=20,
        world="blocking", base="bonus=0.001", lines=("bonus=0", ""), measures=(GOALS, LATEST_GOALS),
        frame=GOALS_FRAME, maker=ChangingMaze(3000, "the way is blocked"), refuses=("episodes", "max-steps"),
    ),
    Figure(
        "shortcut", "Dyna-Q and Dyna-Q+ when a shortcut opens (Figure 8.5)", runs=10,
        world="shortcut", base="bonus=0.001", lines=("bonus=0", ""), measures=(GOALS, LATEST_GOALS),
        frame=GOALS_FRAME, maker=ChangingMaze(6000, "a shortcut opens"), refuses=("episodes", "max-steps"),
    ),
    Figure(
        "prioritized-sweeping", "Prioritized sweeping against Dyna-Q in larger mazes (Example 8.4)", runs=10,
        world="maze", base="alpha=1", lines=("algo=dyna-q", "algo=prioritized-sweeping"),
        measures=(UPDATES, FIRST_SHARE, GIVEN_UP),
        frame=Chart((), x_label="states in the maze", y_label="updates", log_x=True, log_y=True),
        maker=updates_by_size, refuses=all_but("runs", "seed", "planning"),
    ),
)
# fmt: on
