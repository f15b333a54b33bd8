"""The last 20 live runs, kept in the state folder so that quitting, restarting or a crash loses none.

Each is an ordinary saved run under a random name, so instances that run at once never write the same file. Beside it is
a small summary that makes listing quick. That is only a cache: one that is missing or stale is made again from the run.
"""

import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tdtui.errors import BadInput, Failure, printable
from tdtui.files import DRAFT_PREFIX, make_private_folder, state_folder, write_text
from tdtui.runs import saving
from tdtui.runs.run import ENDLESS
from tdtui.runs.timeline import History, Timeline

MOST_KEPT = 20
PRIVATE = 0o600
LEFTOVER_SECONDS = 3600  # a draft this old belongs to a process that was killed

type Stamp = tuple[int, int]  # a file's size and time, which change when it is written


class RecentRun(NamedTuple):
    path: Path
    world: str
    method: str
    episodes: int  # as far as it ever got, even if it was left rewound
    kept_at: float  # seconds since the epoch

    def when(self, now: datetime | None = None) -> str:
        then = datetime.fromtimestamp(self.kept_at)
        days = ((now or datetime.now()).date() - then.date()).days
        day = {0: "today", 1: "yesterday"}.get(days, f"{then:%Y-%m-%d}")
        return f"{day} {then:%H:%M}"


def recent_folder() -> Path:
    return state_folder() / "recent"


def recent_runs() -> list[RecentRun]:
    """Newest first: the first is number 1."""
    return _every_run()[:MOST_KEPT]


def recent_run(number: int) -> RecentRun:
    runs = recent_runs()
    if not runs:
        raise BadInput("there are no recent runs yet: name a saved file, or start one with `tdtui`")
    if not 1 <= number <= len(runs):
        raise BadInput(f"there is no recent run {number}: `tdtui open --list` shows 1 to {len(runs)}")
    return runs[number - 1]


def _every_run() -> list[RecentRun]:
    paths = [*recent_folder().glob("*.json"), state_folder() / "last-run.json"]  # the last is where 0.1 kept its one
    runs = []
    for path in paths:
        if stamp := _stamp(path):
            runs.append(_read_summary(path, stamp) or _summarise_file(path, stamp))
    return sorted(runs, key=lambda run: run.kept_at, reverse=True)


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:  # another instance may have just removed it
        return None
    return status.st_size, status.st_mtime_ns


def _summary_path(path: Path) -> Path:
    return recent_folder() / f"{path.stem}.summary"


def _read_summary(path: Path, stamp: Stamp) -> RecentRun | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        summary = json.loads(_summary_path(path).read_bytes())
        if tuple(summary["stamp"]) == stamp:
            world, method = printable(str(summary["world"])), printable(str(summary["method"]))
            return RecentRun(path, world, method, int(summary["episodes"]), float(summary["kept_at"]))
    return None


def _summarise_file(path: Path, stamp: Stamp) -> RecentRun:
    written_at = stamp[1] / 1e9
    try:
        return _summarise(saving.load(path), path, stamp, written_at)
    except Failure:  # opening it says why
        return RecentRun(path, "(cannot be read)", "", 0, written_at)


def _summarise(timeline: Timeline, path: Path, stamp: Stamp | None, kept_at: float) -> RecentRun:
    """Describe the run that is in `path`, and cache the description."""
    world = printable(timeline.world.name)
    method = printable(" vs ".join(run.settings.title for run in timeline.runs))
    recorded = min(history.marks[-1].episodes for history in timeline.history.episode_histories)
    episodes = max(timeline.episodes, recorded)
    summary = {"stamp": stamp, "world": world, "method": method, "episodes": episodes, "kept_at": kept_at}
    with suppress(Failure):
        make_private_folder(recent_folder())
        write_text(_summary_path(path), json.dumps(summary), PRIVATE)
    return RecentRun(path, world, method, episodes, kept_at)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink(missing_ok=True)
        _summary_path(path).unlink(missing_ok=True)


def _remove_old_files() -> None:
    for run in _every_run()[MOST_KEPT:]:
        _remove(run.path)
    for draft in recent_folder().glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > LEFTOVER_SECONDS:
                draft.unlink()


class TimelineCopy:
    """A timeline as it is now. It is quick to take, and another thread can save it while the original goes on."""

    def __init__(self, timeline: Timeline) -> None:
        self._present = timeline.checkpoint()
        self._history = timeline.history.until(timeline.history.furthest, [ENDLESS] * len(timeline.runs))

    def timeline(self) -> Timeline:
        return Timeline.resume(self._present, self._history)

    def save(self, path: Path) -> None:
        saving.save(self.timeline(), path)


class _Origin(NamedTuple):
    """The file that a run was reopened from, and its history then."""

    path: Path
    stamp: Stamp | None
    history: History


_ORIGINS: WeakKeyDictionary[Timeline, _Origin] = WeakKeyDictionary()


def open_recent(run: RecentRun, agents: Sequence[str] = ()) -> Timeline:
    """Load a recent run. If it is only carried on, it will replace its old entry, so that the list holds it once."""
    stamp = _stamp(run.path)
    timeline = saving.load(run.path, agents)
    _ORIGINS[timeline] = _Origin(run.path, stamp, timeline.history)
    return timeline


@dataclass
class _Slot:
    """Where one timeline is kept."""

    path: Path
    origin: _Origin | None
    version: object = None  # of the timeline when it was last copied


def _version(timeline: Timeline) -> object:
    """Something that differs after any change worth saving."""
    history = timeline.history
    return timeline.tick, history.furthest, dict(history.edits), dict(history.driven), dict(history.bookmarks)


class Autosave:
    """Keeps one screen's runs among the recent ones. It writes from a thread of its own, so it delays no key."""

    def __init__(self) -> None:
        self._slots: WeakKeyDictionary[Timeline, _Slot] = WeakKeyDictionary()
        self._newest: _Slot | None = None
        self._writer = ThreadPoolExecutor(1, "autosave")  # one thread, so an older copy never replaces a newer

    def keep(self, timelines: Sequence[Timeline], leaving: bool = False) -> Future[None]:
        """Start saving those that have changed. Give them oldest first, with the one on the screen last.

        A run in which nothing has happened is left out. When `leaving`, the last becomes number 1 even if another
        instance has saved since. If a write fails, the future raises the Failure, and the next call tries again.
        """
        used = [timeline for timeline in timelines if timeline.history.furthest or timeline.history.edits]
        jobs = []
        for timeline in used:
            slot, version = self._slot(timeline), _version(timeline)
            must_come_first = timeline is used[-1] and (leaving or slot is not self._newest)
            if version != slot.version or must_come_first:
                if slot.origin and slot.origin.history is not timeline.history:
                    slot.origin = None  # it has a new future now, so the old entry is another run
                slot.version, self._newest = version, slot
                jobs.append((slot, TimelineCopy(timeline)))
        return self._writer.submit(_write_all, jobs)

    def _slot(self, timeline: Timeline) -> _Slot:
        if timeline not in self._slots:
            path = recent_folder() / f"{os.urandom(8).hex()}.json"
            self._slots[timeline] = _Slot(path, _ORIGINS.pop(timeline, None))
        return self._slots[timeline]


def _write_all(jobs: Sequence[tuple[_Slot, TimelineCopy]]) -> None:
    """One run that cannot be written does not stop the others."""
    failure = None
    for slot, copy in jobs:
        try:
            _write(slot, copy.timeline())
        except Failure as error:
            slot.version, failure = None, error
    if jobs:
        _remove_old_files()
    if failure:
        raise failure


def _write(slot: _Slot, timeline: Timeline) -> None:
    make_private_folder(slot.path.parent)
    saving.save(timeline, slot.path, mode=PRIVATE)
    _summarise(timeline, slot.path, _stamp(slot.path), time.time())
    origin, slot.origin = slot.origin, None
    if origin and _stamp(origin.path) == origin.stamp:  # else another instance is still adding to it
        _remove(origin.path)
