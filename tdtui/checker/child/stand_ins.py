"""Stand-ins for plots, windows, progress bars, sleeps and prompts, and for any package that is not installed."""

import builtins
import dis
import importlib.abc
import importlib.util
import os
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

# These are replaced even where they are installed: they are slow to import, or open windows and connections.
REPLACED = {
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "imageio", "cv2", "moviepy", "pygame", "pyglet"),
    *("tkinter", "turtle", "IPython", "ipywidgets", "pyvirtualdisplay", "tqdm", "wandb", "tensorboardX", "google"),
    "numba",  # compiled code could not call the recorder
}
MOST_PROMPTS = 1000


class Anything:
    """Accepts any call, attribute, index or arithmetic, and does nothing."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Anything()

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        # As a decorator returns its function, and a progress bar its range.
        passes = len(arguments) == 1 and isinstance(arguments[0], FunctionType | range)
        return arguments[0] if passes else Anything()

    def __iter__(self) -> Iterator[Any]:
        """`figure, axes = plt.subplots()` gets as many values as it unpacks; a `for` gets none."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([Anything()] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 0))

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (type("Base", (), {"__init__": Anything.__init__}),)

    def __format__(self, form: str) -> str:
        return ""

    def __exit__(self, *error: Any) -> None:
        pass

    def __index__(self) -> int:
        return 0

    def __len__(self) -> int:
        return 0


for operator in "getitem setitem enter neg lt le gt ge".split():  # noqa: SIM905
    setattr(Anything, f"__{operator}__", Anything.__call__)
for operator in "add sub mul truediv floordiv mod pow or and".split():  # noqa: SIM905
    setattr(Anything, f"__{operator}__", Anything.__call__)
    setattr(Anything, f"__r{operator}__", Anything.__call__)


class Progress(Anything):
    """tqdm, without the bar."""

    write = staticmethod(print)

    def __init__(self, iterable: Iterable[Any] = (), *arguments: Any, **keywords: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __enter__(self) -> Progress:
        return self


class StandIn(ModuleType):
    def __init__(self, name: str, **members: Any) -> None:
        super().__init__(name)
        vars(self).update(members, __path__=[], __all__=list(members), __version__="0.26.2")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Anything()


def progress_module(name: str) -> StandIn:
    def trange(*arguments: int, **keywords: Any) -> Progress:
        return Progress(range(*arguments))

    module = StandIn(name, tqdm=Progress, tqdm_notebook=Progress, trange=trange, tnrange=trange)
    vars(module).update(auto=module, notebook=module)
    return module


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes a stand-in for each module that it is asked for."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if self.provides(name) else None

    def provides(self, name: str) -> bool:
        return name in REPLACED or isinstance(sys.modules.get(name.rpartition(".")[0]), StandIn)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return progress_module(spec.name) if spec.name.startswith("tqdm") else StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


class MissingFinder(Finder):
    """Comes last, and answers only the program's own imports: a library that tries an import must see it fail."""

    def __init__(self, files: Collection[str], known: dict[str, dict[str, Any]]) -> None:
        self.files, self.known = files, known
        self.missing: list[str] = []

    def provides(self, name: str) -> bool:
        frame = sys._getframe(2)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen"):
            frame = frame.f_back
        return frame.f_code.co_filename in self.files and "." not in name

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        if spec.name not in self.known:
            self.missing.append(spec.name)
        return StandIn(spec.name, **self.known.get(spec.name, {}))


def silence_waiting() -> None:
    """A prompt gets 1, which passes for a number and for the first choice of a menu."""
    answers = iter(["1"] * MOST_PROMPTS)

    def answer(prompt: object = "") -> str:
        if (text := next(answers, None)) is None:
            raise EOFError("it keeps asking for input")
        return text

    builtins.input = answer
    time.sleep = lambda seconds: None
    os.system = lambda command: 0  # programs use it to clear the screen, and to install packages
    vars(builtins).update(display=Anything(), get_ipython=Anything(), breakpoint=Anything())


def scalar(value: Any) -> Any:
    """NumPy used to let `int` take an array of one element."""
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def restore_numpy_names() -> None:
    """Programs of old gym's time use names that NumPy has since dropped."""
    old = {"float": float, "int": int, "object": object, "bool8": np.bool_, "float_": np.float64}
    old |= {"Inf": np.inf, "NINF": -np.inf, "NaN": np.nan, "infty": np.inf, "product": np.prod}  # type: ignore[dict-item]
    for name, value in old.items():
        vars(np).setdefault(name, value)
