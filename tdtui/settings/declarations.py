"""The settings, each declared once. The flag, the keys, the validation and the saved field all come from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

from tdtui.agents.agent import Agent, Parameter
from tdtui.agents.custom import method_named
from tdtui.agents.methods import PARAMETERS, Method
from tdtui.agents.traces import TRACE_KINDS
from tdtui.agents.two_policies import TwoPolicies
from tdtui.errors import BadInput
from tdtui.settings import parsing
from tdtui.settings.parsing import Rate
from tdtui.solvers import truth
from tdtui.worlds.tables import Table, read_table
from tdtui.worlds.world import Floats, World

MOST_STEPS = 1_000_000  # in one episode
LARGEST_SEED = 2**53  # JSON readers hold whole numbers exactly up to here

TWENTIETHS = tuple(count / 20 for count in range(1, 21))
FINE_NEAR_0 = (0.0, 0.005, 0.01, 0.02, *TWENTIETHS)
FINE_NEAR_1 = (0.0, *TWENTIETHS[:-1], 0.99, 1.0)
TENTHS = (0.0, *TWENTIETHS[1:-2:2], 0.95, 1.0)


@dataclass(frozen=True)
class Setting:
    name: str
    default: str
    parse: Callable[[str], Any]
    meaning: str
    symbol: str = ""
    keys: str = ""  # down, then up
    stops: tuple[float, ...] = ()  # where those keys stop
    live: bool = True  # it can change in the middle of a run

    @property
    def is_switch(self) -> bool:
        """Its flag takes no value: --batch turns it on, and --no-batch off."""
        return self.parse is parsing.switch

    def read(self, text: str) -> Any:
        try:
            return self.parse(text.strip())
        except parsing.UnknownChoice as error:
            raise BadInput(str(error)) from None
        except ValueError as error:
            raise BadInput(f"--{self.name} must be {error}, not '{text[:40]}'") from None


def setting_for(parameter: Parameter) -> Setting:
    """The setting that an agent's parameter becomes."""
    name, default, meaning, (low, high), choices, live, symbol, keys, stops = parameter
    parse: Callable[[str], Any]
    if isinstance(default, bool):
        parse = parsing.switch
    elif isinstance(default, int):
        parse = parsing.whole(int(low), int(high))
    elif isinstance(default, float):
        parse = partial(parsing.number, low=low, high=high, wanted=f"a number from {low:g} to {high:g}")
    else:
        parse = parsing.choice(name, choices)
    return Setting(name, str(default).lower(), parse, meaning, symbol, keys, stops, live)


def declare(*about: Any, **more: Any) -> Any:
    return field(metadata={"setting": Setting(*about, **more)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    # fmt: off
    method: Method = declare(
        "algo", "qlearning", method_named, "the method, or FILE.py with an agent of your own", live=False)
    epsilon: Rate = declare(
        "epsilon", "0.1", parsing.rate("k"), "chance to explore; 1/k shrinks it by episode",
        symbol="ε", keys="eE", stops=FINE_NEAR_0)
    alpha: Rate = declare(
        "alpha", "0.1", parsing.rate("n"), "step size; 1/n or 1/n^0.7 shrinks it by visit",
        symbol="α", keys="aA", stops=FINE_NEAR_0)
    gamma: float = declare(
        "gamma", "1", parsing.fraction, "discount on each later reward",
        symbol="γ", keys="gG", stops=FINE_NEAR_1)
    lam: float = declare(
        "lambda", "0", parsing.fraction, "how far back credit reaches",
        symbol="λ", keys="lL", stops=TENTHS)
    n: int = declare(
        "n", "1", parsing.whole(1, MOST_STEPS), "rewards to wait for before an update", live=False)
    trace: str = declare(
        "trace", "", parsing.choice("trace", ("", *TRACE_KINDS)), "accumulating (V's), replacing (Q's) or dutch")
    visits: str = declare(
        "visits", "every", parsing.choice("visit rule", ("every", "first")), "Monte Carlo: every or first", live=False)
    batch: bool = declare(
        "batch", "false", parsing.switch, "solve over all episodes so far (td, mc)", live=False)
    policy: str = declare(
        "policy", "", str, "random, optimal, a world's own, or A=left,B=right", live=False)
    behaviour: str = declare(
        "behaviour", "", str, "act by this policy, and learn about --policy", live=False)
    target_epsilon: float | None = declare(
        "target-epsilon", "", parsing.optional_fraction, "off-policy: ε of the policy that is learned")
    ties: str = declare(
        "ties", "random", parsing.choice("tie rule", ("random", "first")), "among equal actions: random or first")
    next_action: str = declare(
        "next-action", "", parsing.choice("order", ("", "after", "before")), "choose A′ after the update, or before")
    alpha_decay: float = declare(
        "alpha-decay", "1", parsing.fraction, "multiplies α after each episode")
    epsilon_decay: float = declare(
        "epsilon-decay", "1", parsing.fraction, "multiplies ε after each episode")
    init: Table = declare(
        "init", "0", read_table, "starting values: 0.5, A=1, Q(A,go)=2 or a file", live=False)
    max_steps: int = declare(
        "max-steps", "1000", parsing.whole(1, MOST_STEPS), "cut an episode after this many steps", live=False)
    sweeps: int | None = declare(
        "sweeps", "", parsing.optional_whole(1, MOST_STEPS), "stop sweeping the model after this many")
    seed: int = declare(
        "seed", "0", parsing.whole(0, LARGEST_SEED), "the same seed gives the same run", live=False)
    # fmt: on

    parameters: tuple[Any, ...]  # those that agents declare, in the order of PARAMETERS
    text: Mapping[str, str] = field(compare=False)  # every setting, as it would be typed
    chosen: tuple[str, ...] = field(compare=False)  # those that the user set, not the world

    @classmethod
    def read(cls, text: Mapping[str, str], chosen: tuple[str, ...] = ()) -> Settings:
        complete = {name: text.get(name, setting.default).strip() for name, setting in SETTINGS.items()}
        values = {name: SETTINGS[name].read(typed) for name, typed in complete.items()}
        attributes = {attribute: values[name] for name, attribute in ATTRIBUTES.items()}
        return cls(**attributes, parameters=tuple(values[name] for name in PARAMETERS), text=complete, chosen=chosen)

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached properties: a user's agent is pickled only through its method."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def __getitem__(self, name: str) -> Any:
        if name in PARAMETERS:
            return self.parameters[list(PARAMETERS).index(name)]
        return self.algo if name == "algo" else getattr(self, ATTRIBUTES[name])

    @property
    def choices(self) -> dict[str, str]:
        return {name: self.text[name] for name in self.chosen}

    @property
    def algo(self) -> str:
        return self.method.name

    @cached_property
    def options(self) -> dict[str, str]:
        """What is asked of the method beyond the plainest form: each option, and the flag that asks for it."""
        asked = {
            "lambda": ("--lambda", self.lam > 0),
            "n": ("--n", self.n > 1),
            "dutch": ("--trace dutch", self.trace == "dutch"),
            "trace": ("--trace", bool(self.trace)),
            "visits": ("--visits first", self.visits == "first"),
            "batch": ("--batch", self.batch),
            "sweeps": ("--sweeps", self.sweeps is not None),
            "behaviour": ("--behaviour", bool(self.behaviour)),
            "target-epsilon": ("--target-epsilon", self.target_epsilon is not None),
            "next-action": ("--next-action after", self.next_action == "after"),
            **{name: (f"--{name}", self[name] != parameter.default) for name, parameter in PARAMETERS.items()},
        }
        return {option: flag for option, (flag, used) in asked.items() if used}

    @cached_property
    def agent(self) -> type[Agent]:
        """The method's variant for these settings."""
        return self.method.variant(self.options.keys())

    @property
    def uses_traces(self) -> bool:
        return self.agent.has_traces

    @property
    def waits(self) -> bool:
        """Whether updates wait for later rewards."""
        return self.agent.waits

    @property
    def chooses_first(self) -> bool:
        """Whether A′ is chosen before the update."""
        return self.next_action == "before" or "next-action" not in self.agent.takes

    @property
    def trace_kind(self) -> str:
        return self.trace or ("replacing" if self.method.learns_q else "accumulating")

    @property
    def names_a_policy(self) -> bool:
        """One other than the random policy, on which ε would make no difference."""
        return self.policy not in ("", "random")

    @property
    def has_two_policies(self) -> bool:
        """Whether the policy that acts and the one that is learned about are set apart."""
        return bool(self.behaviour) or self.agent.has_target

    @property
    def predicts(self) -> bool:
        """Whether it learns the values of a given policy, as V or as Q, and seeks no better one."""
        return not self.method.learns_q or (self.agent.has_target and bool(self.policy))

    def two_policies(self, world: World) -> TwoPolicies:
        return TwoPolicies.of(world, self.by_name(), self.method.learns_q)

    @property
    def final_epsilon(self) -> float:
        """Where ε is heading."""
        return 0.0 if self.epsilon.power or self.epsilon_decay < 1 else self.epsilon.constant

    @property
    def title(self) -> str:
        return self.agent.title.replace("{n}", str(self.n))

    @property
    def question(self) -> truth.Question:
        """All that the method's exact answer depends on, beside the world."""
        if self.has_two_policies:
            policy = self.policy or (None if self.method.learns_q else "random")
            return policy, self.gamma, self.target_epsilon or 0.0
        if not self.method.learns_q:
            return self.policy or "random", self.gamma, self.final_epsilon if self.names_a_policy else 0.0
        if self.target_epsilon is not None:
            return None, self.gamma, self.target_epsilon
        return None, self.gamma, self.final_epsilon if self.agent.on_policy else 0.0

    def by_name(self) -> dict[str, Any]:
        return {name: self[name] for name in SETTINGS}

    def caveat(self, world: World) -> str | None:
        return self.agent.caveat(world, self.by_name())

    def exact_table(self, world: World) -> Floats:
        """v_π for prediction, q* for off-policy control, and the best ε-soft policy's q for on-policy control."""
        solution = truth.answer(world, self.question)
        return solution.q if self.method.learns_q else solution.values

    def as_json(self) -> dict[str, Any]:
        def plain(name: str) -> Any:
            value = self[name]
            if isinstance(value, Rate):
                return self.text[name] if value.power else value.constant
            if name == "init":
                return self.text[name] if value[-1].state else value[0].value
            return value

        policy = self.policy or (None if self.method.learns_q else "random")
        order = "before" if self.chooses_first else "after"
        in_force = {
            "trace": self.trace_kind,
            "policy": policy,
            "behaviour": self.behaviour or None,
            "next_action": order,
        }
        return {name.replace("-", "_"): plain(name) for name in SETTINGS} | in_force


ATTRIBUTES = {item.metadata["setting"].name: item.name for item in fields(Settings) if item.metadata}
SETTINGS: dict[str, Setting] = {
    name: Settings.__dataclass_fields__[at].metadata["setting"] for name, at in ATTRIBUTES.items()
} | {name: setting_for(parameter) for name, parameter in PARAMETERS.items()}
