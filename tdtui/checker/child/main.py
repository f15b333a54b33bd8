"""The child process: runs the program in the working folder, and writes its record."""

import ast
import builtins
import mmap
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
import warnings
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any, NoReturn
lazy import resource

import numpy as np

from tdtui.checker.child import drivers, stand_ins
from tdtui.checker.child.environments import Environments
from tdtui.checker.child.gyms import Gyms
from tdtui.checker.child.instrument import HOOKS, Program
from tdtui.checker.child.probe import Probe
from tdtui.checker.child.recorder import Enough, Recorder
from tdtui.checker.child.source import NotANotebook, decode, read_source
from tdtui.checker.child.variables import program_frames
from tdtui.checker.record import MEMORY_MB, Record, Request

LARGEST_FILE_MB = 200
RESERVE_MB = 64  # held back, so that the record can be written after the program has taken all the rest
TICK = 0.05  # seconds of processor time
# How long a program may go on after a training loop with no new steps: longer if an update has still to run.
IDLE_SECONDS, IDLE_SECONDS_WITH_MORE_TO_SEE = 0.3, 3.0


class Session:
    def __init__(self, request: Request, output: Path) -> None:
        self.request, self.output = request, output
        self.folder = Path.cwd()
        self.record = Record()
        self.program = Program(self.record)
        self.recorder = Recorder(request, self.program)
        self.environments = Environments(self.recorder, Probe(request.seed) if request.probe else None)
        self.finder = stand_ins.MissingFinder(self.record.sources, drivers.COURSE_MODULES)
        self.process = os.getpid()
        self.reserve = mmap.mmap(-1, RESERVE_MB << 20, flags=mmap.MAP_PRIVATE)

    def prepare(self) -> None:
        recorder = self.recorder
        hooks = (recorder.writing, recorder.passing, recorder.rebound, recorder.loop, recorder.epsilon)
        by_name = {hook.__name__: hook for hook in (*hooks, stand_ins.scalar, self.watch_class)}
        setattr(builtins, HOOKS, SimpleNamespace(**by_name))
        sys.meta_path[:0] = [Gyms(self.program, self.environments.watch_class), stand_ins.Finder()]
        sys.meta_path.append(self.finder)
        sys.path.insert(0, str(self.folder))
        sys.argv = [self.request.file]
        stand_ins.silence_waiting()
        stand_ins.restore_numpy_names()
        warnings.simplefilter("ignore")
        seed_everything(self.request.seed)
        self.instrument_imports()
        signal.signal(signal.SIGPROF, self.tick)
        signal.signal(signal.SIGTERM, self.on_timeout)
        signal.setitimer(signal.ITIMER_PROF, TICK, TICK)

    def watch_class(self, cls: Any) -> type:
        type.__setattr__(cls, "__tdtui_program__", True)
        return self.environments.watch_class(cls)

    def instrument_imports(self) -> None:
        """The program's sibling modules are instrumented as it is."""
        get_code, original = SourceFileLoader.get_code, Path(self.request.original_folder)
        libraries = [Path(folder) for folder in (sys.prefix, sys.base_prefix, Path(__file__).parents[2])]

        def instrumented_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = Path(loader.path).resolve()
            if path.is_relative_to(self.folder):
                file = str(path.relative_to(self.folder))
            elif path.is_relative_to(original.parent) and not any(map(path.is_relative_to, libraries)):
                if "site-packages" in path.parts:
                    return get_code(loader, name)
                file = os.path.relpath(path, original)
            else:
                return get_code(loader, name)
            self.record.sources[file] = decode(path.read_bytes())
            if name in sys.modules:
                vars(sys.modules[name])["__tdtui_program__"] = True
            try:
                tree = ast.parse(self.record.sources[file], file)
            except SyntaxError:
                if name not in drivers.COURSE_MODULES:
                    raise
                # Older editions of the course are in Python 2, although the student's own file seldom shows it.
                vars(sys.modules[name]).update(drivers.COURSE_MODULES[name])
                tree = ast.parse("")
            return compile(self.program.instrument(tree, file), file, "exec")

        SourceFileLoader.get_code = instrumented_code  # type: ignore[method-assign, assignment]

    def run(self) -> None:
        file = self.request.file
        try:
            source = read_source(Path(file))
        except (NotANotebook, SyntaxError, UnicodeError) as error:
            self.record.problem = str(error) if isinstance(error, NotANotebook) else "it is not UTF-8 text"
            return
        self.record.sources[file] = source.text
        if f"{self.folder.name}." in source.text:  # its folder is a package
            sys.path.append(str(self.folder.parent))
        if "sys.path" in source.text:  # it reaches for modules in the folder above, which was not copied
            sys.path.append(str(Path(self.request.original_folder).parent))
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = str(self.folder / file)
        trees = []
        for cell in source.cells:
            try:
                trees.append(self.program.instrument(ast.parse("\n" * (cell.first_line - 1) + cell.code, file), file))
            except (SyntaxError, ValueError) as error:
                self.note_problem(error)
        is_notebook = file.lower().endswith(".ipynb")
        if is_notebook:
            self.record.cells[file] = [cell.first_line for cell in source.cells]
        for tree in trees:
            if not self.execute(tree, file, vars(module)) and not is_notebook:
                break
        if not any(recording.learns for recording in self.recorder.recordings.values()):
            self.drive(vars(module))

    def execute(self, tree: ast.Module, file: str, namespace: dict[str, Any]) -> bool:
        """A statement at a time: one that fails because a loop was cut short must not hide the loops after it."""
        futures: list[ast.stmt] = [one for one in tree.body if getattr(one, "module", "") == "__future__"]
        for statement in spread_main_block(tree.body):
            try:
                exec(compile(ast.Module([*futures, statement], []), file, "exec"), namespace)
            except Enough:
                pass
            except SystemExit as error:
                if error.code and not self.recorder.has_cut:
                    self.note_problem(error)
                return False
            except BaseException as error:
                if not self.recorder.has_cut or any(loop.interrupted for loop in self.record.loops):
                    self.note_problem(error)
                    self.recorder.leave_loop(crashed=True)
                    return False
        return True

    def drive(self, namespace: dict[str, Any]) -> None:
        for number, (text, agent_class) in enumerate(drivers.drivable(namespace)):
            if number == 0:
                self.record.problem = ""
            self.record.sources[drivers.FILE] = text
            self.record.notes.append(f"{agent_class.__name__} has no loop of its own, so it was run on CliffWalking.")
            self.recorder.recordings.clear()
            self.recorder.has_cut = False
            tree = self.program.instrument(ast.parse(text), drivers.FILE)
            self.execute(tree, drivers.FILE, drivers.namespace_for(agent_class, self.request.settings))

    def note_problem(self, error: BaseException) -> None:
        self.reserve.close()
        frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename in self.record.sources]
        frames = [one for one in frames if one.filename != drivers.FILE]
        where = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        if isinstance(error, SyntaxError):
            problem = f"it has a syntax error at {error.filename}:{error.lineno}: {error.msg}"
        elif isinstance(error, MemoryError):
            problem = f"it ran out of memory{where} (the limit is {MEMORY_MB:,} MB)"
        elif isinstance(error, SystemExit):
            problem = f"it exited{where} with {str(error.code)[:200]}"
        else:
            problem = f"it crashed{where} with {type(error).__name__}: {' '.join(str(error).split())[:200]}"
        self.record.problem = self.record.problem or problem.removesuffix(": ")

    def tick(self, number: int, frame: FrameType | None) -> None:
        now, recorder = time.process_time(), self.recorder
        if now > self.request.seconds:
            self.on_timeout(number, frame)
        if learners := [one for one in recorder.recordings.values() if one.learns]:
            is_recording = recorder.current and not recorder.current.full
            has_seen_all = all(one.full for one in learners) and not recorder.unreached_updates()
            patience = IDLE_SECONDS if has_seen_all else IDLE_SECONDS_WITH_MORE_TO_SEE
            if not is_recording and now - recorder.clock > patience:
                self.finish()

    def on_timeout(self, number: int, frame: FrameType | None) -> None:
        frames = program_frames(self.record.sources.keys() - {drivers.FILE})
        where = f" at {frames[0].f_code.co_filename}:{frames[0].f_lineno}" if frames else ""
        self.record.problem = f"it ran out of time{where}"
        self.recorder.leave_loop(crashed=True)
        self.finish()

    def finish(self) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        if os.getpid() == self.process:  # and not a fork of the program's
            self.recorder.close_step()
            self.record.missing = self.finder.missing
            self.record.unreached = self.recorder.unreached_updates()
            self.output.write_bytes(pickle.dumps(self.record))
        os._exit(0)


def spread_main_block(statements: list[ast.stmt]) -> list[ast.stmt]:
    """The statements under `if __name__ == "__main__":` count as top-level ones."""
    found = []
    for statement in statements:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
            found += statement.body
        else:
            found.append(statement)
    return found


def seed_everything(seed: int) -> None:
    """So that the same file gets the same report. A seed that the program sets itself still holds."""
    seeds = random.Random(seed)
    random.seed(seeds.getrandbits(32))
    np.random.seed(seeds.getrandbits(32))
    entropy = seeds.getrandbits
    np.random.bit_generator.randbits = entropy  # type: ignore[attr-defined]
    seed_random = random.Random.seed
    random.Random.seed = lambda self, a=None, version=2: seed_random(self, entropy(64) if a is None else a, version)  # type: ignore[method-assign]


def limit_resources(seconds: float) -> None:
    limits = {
        resource.RLIMIT_DATA: (MEMORY_MB + RESERVE_MB) << 20,
        resource.RLIMIT_FSIZE: LARGEST_FILE_MB << 20,
        resource.RLIMIT_CPU: int(seconds) + 3,  # for a long call that the timer cannot interrupt
        resource.RLIMIT_CORE: 0,
    }
    for kind, wanted in limits.items():
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))


def end_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()


def main() -> None:
    request_file, output = map(Path, sys.argv[1:])
    request: Request = pickle.loads(request_file.read_bytes())
    end_with_parent()
    limit_resources(request.seconds)
    session = Session(request, output)
    session.prepare()
    session.run()
    session.finish()


if __name__ == "__main__":
    main()
