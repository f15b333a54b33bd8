"""What is measured in each run of a chunk, until its mean and spread are taken."""

from collections.abc import Callable

import numpy as np

from tdtui.runs.experiment import CHUNK_NUMBERS, Experiment
from tdtui.runs.measures import Measure, Spread
from tdtui.runs.run import Run
from tdtui.worlds.world import Floats


class Measurements:
    """For each way of reading a run, a table with a row for each run. A row has a part for each time it is read.

    One serves all the chunks of an experiment, since fresh memory costs more than the arithmetic.
    """

    def __init__(self, experiment: Experiment) -> None:
        self._reads = list(dict.fromkeys(measure.read for measure in experiment.measures))
        self._shape = max(chunk.runs for chunk in experiment.chunks()), len(experiment.read_at) or 1
        self._is_long_run = experiment.runs == 1 and experiment.episodes > CHUNK_NUMBERS and not experiment.read_at
        self._tables: dict[Callable[[Run], Floats], Floats] = {}

    def take(self, run: Run, row: int, part: int) -> None:
        for read in self._reads:
            found = read(run)
            if self._is_long_run:  # a copy would take too much memory
                self._tables[read] = found[None, None]
                continue
            if read not in self._tables or self._tables[read].shape[-1] != len(found):
                self._tables[read] = np.empty((*self._shape, len(found)))
            self._tables[read][row, part] = found

    def spread(self, measure: Measure, rows: int) -> Spread:
        table = self._tables[measure.read][:rows].reshape(rows, -1)
        if rows == 1 and not self._is_long_run:
            table = table.copy()  # the spread of one row holds that row, which the next chunk will write over
        return Spread.of(measure.view(table) if measure.view else table)
