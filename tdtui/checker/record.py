"""What the child process is asked to do, and the record of the program's run that it hands back."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

type Key = tuple[Hashable, ...]  # a state, an action or a table's index, with nested tuples flattened
type Model = list[list[list[tuple[float, int, float, bool]]]]  # Gymnasium's P[state][action]

MEMORY_MB = 1024
PROBE_EPSILON = 0.3  # in place of an ε above 0.5, under which a program would hardly show its greedy choice


class Request(NamedTuple):
    file: str  # in the working folder
    original_folder: str
    seed: int
    settings: dict[str, float]  # α, γ, ε, λ and n for an agent that we drive
    probe: bool = False
    with_model: bool = False  # record the environment's model and map too
    steps: int = 1500  # of one training loop
    changes: int = 25_000  # to its tables, which traces reach first
    seconds: float = 10.0  # of processor time


class Place(NamedTuple):
    file: str
    line: int  # in a notebook, counted through its code cells
    text: str


class Change(NamedTuple):
    table: int
    key: Key
    old: float | None  # None if the entry did not exist
    new: float


class Update(NamedTuple):
    place: Place
    changes: list[Change]


@dataclass(slots=True)
class Step:
    """One call of the environment's `step`, and what the program did before the next."""

    state: Key
    action: Key
    reward: float
    next_state: Key
    terminated: bool
    truncated: bool
    first: bool  # of its episode
    place: Place  # of the call
    invented_ending: bool = False  # the probe ended the episode in an ordinary state
    epsilon_lowered: bool = False  # the action was chosen with `PROBE_EPSILON`
    mask: tuple[bool, ...] | None = None  # the actions that the environment recommends in the next state
    changes: list[Change] = field(default_factory=list)
    writes: dict[int, Place] = field(default_factory=dict)  # by table, even where no value changed
    first_updates: dict[int, Update] = field(default_factory=dict)  # by table, where a second one followed
    numbers: dict[str, float] = field(default_factory=dict)  # the program's variables as it wrote


class Likelihood(Enum):
    """Whether a table holds values, going by its name and by how it is written."""

    UNLIKELY = auto()
    POSSIBLE = auto()
    LIKELY = auto()


@dataclass
class Table:
    name: str
    likelihood: Likelihood
    initial: Any  # before its first write: an array, or a dict by key
    default: float | None = None  # of an entry that does not exist yet, if the table says
    precision: float = 1e-9  # relative
    integer: bool = False
    shared_rows: bool = False


@dataclass
class Environment:
    name: str
    merges_endings: bool = False  # one `done` stands for both terminated and truncated
    own: bool = False  # the student wrote it
    state_names: tuple[str, ...] = ()  # by number, where it has names for them
    action_names: tuple[str, ...] = ()
    model: Model | None = None
    start: list[float] | None = None
    map: list[str] | None = None
    world: Any = None  # one of ours, from `tdtui.make_env`


@dataclass
class Loop:
    """The steps that one place in the program took, while it learned one set of tables."""

    path: tuple[tuple[str, int], ...]  # the calls that led there
    place: Place
    environment: Environment
    steps: list[Step] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    interrupted: bool = False  # the program crashed or hung in it


@dataclass
class Record:
    loops: list[Loop] = field(default_factory=list)
    problem: str = ""  # why the program stopped early
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the imports that were given a stand-in
    unreached: list[Place] = field(default_factory=list)  # statements that look like updates, and never ran
    sources: dict[str, str] = field(default_factory=dict)
    cells: dict[str, list[int]] = field(default_factory=dict)  # a notebook's: the first line of each
    literals: set[float] = field(default_factory=set)  # the numbers from 0 to 1 in its text
    drawn_names: set[str] = field(default_factory=set)  # the variables that are given a random number
    comparisons: list[Place] = field(default_factory=list)  # of something with ε
    argmins: list[Place] = field(default_factory=list)  # the calls that find a table's lowest value
    random_actions: list[Place] = field(default_factory=list)  # the calls that draw a whole number
