import pytest

from tdtui.lessons import slides
from tdtui.runs.many import run_many


class FinishedJob:
    """The same results, without the wait for another process to start."""

    def __init__(self, experiment, processes, engine):
        self.results = run_many(experiment, "python", 1)

    def poll(self):
        return self.results

    def cancel(self):
        pass


@pytest.fixture
def jobs_at_once(monkeypatch):
    monkeypatch.setattr(slides, "Job", FinishedJob)
