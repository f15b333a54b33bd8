"""Users' own agents. Loading a file runs it, so only a command line, a typed setting or Python code may ask for that.

Once loaded, an agent has a name that `--algo` accepts. Reading settings never loads one, so no saved run, lesson or
classroom seat can.
"""

import inspect
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import MethodType, ModuleType
from typing import Any, ClassVar

from tdtui.agents.agent import Agent, names_used
from tdtui.agents.methods import METHODS, Method
from tdtui.errors import BadInput, unknown
from tdtui.files import path_in

METHOD_NAMES = {name for name, _ in inspect.getmembers(Agent, inspect.isfunction) if not name.startswith("_")}
LARGEST_FILE = 1_000_000
PACKAGE = Path(__file__).parents[1]


class AgentNotLoaded(BadInput):
    def __init__(self, algo: str) -> None:
        super().__init__(f"{algo[:200]} is a user's own agent, whose code runs only if you give it with --algo")
        self.algo = algo


@dataclass(frozen=True)
class CustomMethod(Method):
    path: Path | None = None  # None for a class that was given from Python
    built_in: ClassVar[bool] = False

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process loads the file again."""
        return load_agent_file, (self.name, self.path)


LOADED: dict[str, CustomMethod] = {}


def names_a_file(algo: str) -> bool:
    return algo.strip().lower().endswith(".py")


def method_named(algo: str) -> Method:
    if method := LOADED.get(algo) or METHODS.get(algo.lower()):
        return method
    if names_a_file(algo) or algo.startswith("class "):
        raise AgentNotLoaded(algo)
    raise BadInput(unknown("method", algo, METHODS))


def with_agent_loaded(asked: dict[str, str]) -> dict[str, str]:
    """Load the file that `algo` names, if it names one. Only for settings that this machine's user has just typed."""
    if names_a_file(asked.get("algo", "")):
        load_agent_file(asked["algo"])
    return asked


def load_agent_file(name: str, path: Path | None = None) -> CustomMethod:
    """Run the file, and take the last agent that it defines."""
    name = name.strip()
    path = path or path_in(name).absolute()
    try:
        with path.open("rb") as stream:
            source = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"cannot read {name}: {error.strerror}") from None
    if len(source) > LARGEST_FILE:
        raise BadInput(f"{name} is too large for an agent: the limit is 1 MB")
    module = sys.modules[f"tdtui_agent_{len(LOADED)}"] = ModuleType(f"tdtui_agent_{len(LOADED)}")
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it
    try:
        # With no time of change, the cache keeps the lines that ran even after the file is edited.
        linecache.cache[str(path)] = len(source), None, decode_source(source).splitlines(keepends=True), str(path)
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BadInput(describe_error(error)) from None
    defined = [one for one in vars(module).values() if isinstance(one, type) and one.__module__ == module.__name__]
    if not (agents := [one for one in defined if issubclass(one, Agent)]):
        raise BadInput(f"{name} defines no subclass of tdtui.Agent: for a whole program, use `tdtui check {name}`")
    return register(agents[-1], name, path)


def register(agent: type[Agent], name: str = "", path: Path | None = None) -> CustomMethod:
    """Make it a method. What the class does not declare is read from the names that its code uses."""
    if not (isinstance(agent, type) and issubclass(agent, Agent)):
        raise BadInput(f"algo must be a method's name or a subclass of tdtui.Agent, not {agent!r:.60}")
    if agent.update is Agent.update and not agent.sweeps:
        raise BadInput(f"{agent.__name__} needs a method update(self, s, a, r, s2, terminated)")
    try:
        inspect.signature(agent.update).bind(*range(6))
    except TypeError:
        raise BadInput(f"{agent.__name__}'s update must be update(self, s, a, r, s2, terminated)") from None
    own = [cls for cls in agent.__mro__ if issubclass(cls, Agent) and not cls.__module__.startswith("tdtui.")]
    declared = {attribute for cls in own for attribute in vars(cls)}
    used = {attribute for cls in own for attribute in names_used(cls)}
    options = {option for option, attribute in (("lambda", "lam"), ("n", "n")) if attribute in used}
    options |= {*agent.needs, *agent.takes}
    if agent.uses_next_action:
        options.discard("next-action")
    elif not agent.waits and not agent.has_traces:
        options.add("next-action")
    inferred = {
        "title": agent.__name__,
        "about": (agent.__doc__ or "an agent of your own").strip().partition("\n")[0],
        "learns_q": agent.learns_q and ("Q" in used or "V" not in used),
        "on_policy": agent.on_policy or agent.uses_next_action,
    }
    facts = {attribute: value for attribute, value in inferred.items() if attribute not in declared}
    facts |= {"needs": (), "takes": tuple(options), "compiles": False, "__module__": agent.__module__}
    facts |= {one: reserved(getattr(agent, one)) for one in METHOD_NAMES - declared - {"update"}}
    name = name or f"class {agent.__name__}"
    LOADED[name] = CustomMethod(name, (type(agent.__name__, (agent,), facts),), path)
    return LOADED[name]


def taken(attribute: str) -> AttributeError:
    return AttributeError(f"tdtui.Agent needs self.{attribute} for itself: give yours another name")


def reserved(method: Callable[..., Any]) -> property:
    """An inherited method that cannot be assigned to. `self.state = s` would otherwise fail later, and elsewhere."""

    def refuse(agent: Agent, value: object) -> None:
        raise taken(method.__name__)

    return property(lambda agent: MethodType(method, agent), refuse)


def describe_error(error: BaseException) -> str:
    """The error, at the last line of the user's own code that it passed through."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{Path(error.filename).name}:{error.lineno}: SyntaxError: {error.msg}"
    what = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}".removesuffix(": ")
    libraries = (PACKAGE, Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not any(map(Path(frame.filename).is_relative_to, libraries))]
    if not own:
        return what
    return f"{Path(own[-1].filename).name}:{own[-1].lineno}: {what}" + (
        f", in `{own[-1].line}`" if own[-1].line else ""
    )
