"""Checks many files at once, such as a class's homework."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from tdtui.checker.api import check_file
from tdtui.checker.process import Cancelled, files_near
from tdtui.checker.report import Report
from tdtui.errors import BadInput

SUFFIXES = (".py", ".ipynb")
MOST_PROGRAMS = 5000
MOST_AT_ONCE = 8  # each runs two processes, which may both reach the memory limit


def programs_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the scripts and notebooks in it, and in the folders below."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = sorted(one for one in files_near(path) if one.suffix in SUFFIXES and one.name != "__init__.py")
            if not inside:
                raise BadInput(f"{path} holds no .py or .ipynb file")
            found += inside
        else:
            found.append(path)
        if len(found) > MOST_PROGRAMS:
            raise BadInput(f"there are more programs than the limit of {MOST_PROGRAMS:,}: name fewer folders")
    return list(dict.fromkeys(found))


def check_all(
    paths: Sequence[Path], asked: Mapping[str, Any], seconds: float, progress: Callable[[int], None]
) -> list[Report]:
    """In the order given. `progress` is told how many are done."""
    cancel = threading.Event()

    def check_one(path: Path) -> Report:
        try:
            return check_file(path, asked, seconds, cancel)[0]
        except Cancelled:
            raise
        except Exception as error:
            if len(paths) == 1 or os.environ.get("TDTUI_DEBUG"):
                raise
            return Report(str(path), reason=f"tdtui itself failed on it, with {type(error).__name__}: {error}")

    # The work is in child processes, so threads are enough to keep every core busy.
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MOST_AT_ONCE)) as pool:
        futures = [pool.submit(check_one, path) for path in paths]
        try:
            for done, _ in enumerate(as_completed(futures), start=1):
                progress(done)
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def without_helpers(reports: Sequence[Report], named: Sequence[Path]) -> list[Report]:
    """A module that a folder's other files import, and that trains nothing by itself, gets no row."""
    imported = {(Path(report.file).parent / name).resolve() for report in reports for name in report.modules}

    def is_helper(report: Report) -> bool:
        path = Path(report.file)
        return not report.loops and path not in named and path.resolve() in imported

    return [report for report in reports if not is_helper(report)]
