"""`tdtui train`: learn without the screen."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from tdtui.api.training import COUNTS, TrainResult, engine_named, experiment_for, with_length_known
from tdtui.cli.arguments import WORLD_HELP, Parser, asked_settings, world_and_settings
from tdtui.cli.data import in_batches, print_csv, print_json
from tdtui.cli.destinations import add_force_flag, check_destinations
from tdtui.cli.output import discard
from tdtui.cli.running import add_run_flags, run_with_progress
from tdtui.errors import BadInput, Failure
from tdtui.figures.training import with_summary_measures
from tdtui.figures.wording import settings_json
from tdtui.files import LOG_FILE, PICTURE_FILE, RUN_FILE, path_in, separator_for, write_text, writing
from tdtui.runs.experiment import Experiment, Tally
from tdtui.runs.log import write_log
from tdtui.runs.measures import Measure
from tdtui.runs.sweep import Sweep, read_sweep
from tdtui.worlds.limits import MAX_ROWS
lazy from tdtui.cli import summary
lazy from tdtui.cli.explain import explain
lazy from tdtui.figures.slides import training_svg
lazy from tdtui.runs.saving import save
lazy from tdtui.runs.timeline import Goal, Timeline

FILE_FLAGS = {"log": LOG_FILE, "save": RUN_FILE, "svg": PICTURE_FILE}
SUMMARY = "summary "
EXAMPLES = """examples:
  tdtui train cliff --algo sarsa --runs 100
  tdtui train walk --algo mc --alpha 1/n --error --json
  tdtui train cliff --sweep alpha=0.1:1:0.1 --runs 50 --episodes 100
  tdtui train "A,0,B,1; B,0" --algo td --alpha 0.5 --explain
  tdtui train maze --episodes 50 --svg maze.svg
  tdtui train cliff --log steps.csv && tdtui train steps.csv --algo sarsa"""


def make_parser() -> Parser:
    parser = Parser("train", "Learn without the screen, and print what was learned.", EXAMPLES)
    parser.add_argument("world", nargs="?", default="cliff", metavar="WORLD", help=WORLD_HELP)
    formats = add_run_flags(
        parser, "average over N seeds, from --seed up (default 1)", "default: the world's, mostly 500"
    )
    formats.add_argument("--explain", action="store_true", help="work out every update of the first run")
    parser.add_argument("--q", action="store_true", help="also list the value of every action")
    parser.add_argument("--error", action="store_true", help="measure the error from the exact values")
    parser.add_argument("--sweep", metavar="NAME=VALUES", help="try a setting at 0.1,0.5,1 or at FROM:TO:STEP")
    parser.add_argument("--log", metavar="F.csv", type=path_in, help="write every step of the first run")
    parser.add_argument("--save", metavar="F", type=path_in, help="save the first run, for `tdtui open`")
    parser.add_argument("--svg", metavar="F", type=path_in, help="write a slide of the values, policy and curve")
    add_force_flag(parser)
    parser.add_settings()
    return parser


def main(arguments: Sequence[str]) -> None:
    options = make_parser().read(arguments)
    engine, sweep = engine_named(options.engine), None if options.sweep is None else read_sweep(options.sweep)
    experiment = experiment_of(options, sweep)
    check_outputs(options, experiment)

    def run_now(experiment: Experiment) -> list[Tally]:
        return run_with_progress(experiment, engine, fail_at_divergence=not sweep).tallies

    experiment, run = with_length_known(experiment, run_now)
    if options.explain:
        print_working(options, experiment)
    prints_data = options.json or options.csv
    data_measures = experiment.measures if prints_data else ()
    summarised = (
        with_summary_measures(experiment) if options.svg or not prints_data else replace(experiment, measures=())
    )
    # One set of runs takes both sets of measures. A curve has the same name in each, so the summary's are prefixed.
    prefixed = [replace(measure, name=SUMMARY + measure.name) for measure in summarised.measures]
    both = replace(experiment, measures=(*data_measures, *prefixed))
    measured = run(both)
    tallies = [with_curves(tally, data_measures) for tally in measured]
    summaries = [with_curves(tally, summarised.measures, SUMMARY) for tally in measured]
    if all(tally.diverged for tally in tallies):
        raise Failure(tallies[0].divergence)
    if options.log:
        save_log(options.log, experiment)
    if options.save:
        save_run(options.save, experiment)
    if options.svg:
        save_slide(options.svg, summarised, summaries, sweep)
    if options.json:
        print_json(sweep_json(experiment, tallies, sweep) if sweep else TrainResult(experiment, tallies[0]).as_json())
    elif options.csv:
        print_csv(csv_rows(experiment, tallies, sweep))
    else:
        notes = []
        if experiment.world.recording and COUNTS["episodes"].read(options.episodes or "1") > experiment.episodes:
            notes.append("the recording has fewer episodes than --episodes asks for (--passes N replays it N times)")
        summary.show(summarised, summaries, sweep, options.ascii, options.q, notes)


def experiment_of(options: argparse.Namespace, sweep: Sweep | None) -> Experiment:
    counts = {name: text for name in COUNTS if (text := getattr(options, name)) is not None}
    experiment = experiment_for(*world_and_settings(options), counts, options.error, sweep)
    return replace(experiment, greedy=bool(options.svg) or not options.csv)


def with_curves(tally: Tally, measures: Sequence[Measure], prefix: str = "") -> Tally:
    """The tally with only these measures' curves. It has none if all its runs diverged."""
    names = [measure.name for measure in measures] if tally.curves else []
    return replace(tally, curves={name: tally.curves[prefix + name] for name in names})


def check_outputs(options: argparse.Namespace, experiment: Experiment) -> None:
    for flag in ("log", "save", "explain"):
        if options.sweep and getattr(options, flag):
            raise BadInput(f"--{flag} is for one run: leave out --sweep")
    if options.log and experiment.settings[0].method.sweeps:
        raise BadInput(f"{experiment.settings[0].algo} sweeps the model and takes no steps, so it has no --log")
    check_destinations(options, FILE_FLAGS, inputs=[options.world, *asked_settings(options).values()])


def print_working(options: argparse.Namespace, experiment: Experiment) -> None:
    try:
        explain(experiment.world, experiment.settings[0], experiment.episodes, options.ascii)
    except BrokenPipeError:
        if not any(getattr(options, flag) for flag in FILE_FLAGS):
            raise
        discard(sys.stdout)  # the reader has left, as `head` does, but the files are still wanted


def save_log(path: Path, experiment: Experiment) -> None:
    with writing(path) as stream:
        steps = write_log(stream, experiment.world, experiment.settings[0], experiment.episodes, separator_for(path))
    if steps > MAX_ROWS:
        print(f"tdtui: the log has over {MAX_ROWS:,} steps, too many to read back as a world", file=sys.stderr)


def save_run(path: Path, experiment: Experiment) -> None:
    timeline = Timeline.begin(experiment.world, experiment.settings)
    timeline.advance(Goal(episodes=experiment.episodes))
    save(timeline, path)


def save_slide(path: Path, experiment: Experiment, tallies: list[Tally], sweep: Sweep | None) -> None:
    write_text(path, training_svg(experiment, tallies, sweep))


def sweep_json(experiment: Experiment, tallies: list[Tally], sweep: Sweep) -> dict[str, Any]:
    alone = (replace(experiment, settings=[settings]) for settings in experiment.settings)
    results = [result.as_json() for result in map(TrainResult, alone, tallies, strict=True)]
    return {"settings": settings_json(experiment), "sweep": sweep.name.replace("-", "_"), "results": results}


def csv_rows(experiment: Experiment, tallies: list[Tally], sweep: Sweep | None) -> Iterator[Sequence[object]]:
    names = [measure.name for measure in experiment.measures]
    yield [*([sweep.name] if sweep else []), "episode", *(name + part for name in names for part in ("", "_stderr"))]
    for which, tally in enumerate(tallies):
        columns: Sequence[Iterable[Any]] = [repeat(None, experiment.episodes) for _ in range(2 * len(names))]
        if not tally.diverged:
            columns = [
                chain.from_iterable(in_batches(part))
                for curve in tally.curves.values()
                for part in (curve.mean, curve.stderr)
            ]
        value = [sweep.values[which]] if sweep else []
        yield from ([*value, episode, *row] for episode, row in enumerate(zip(*columns, strict=True), 1))
