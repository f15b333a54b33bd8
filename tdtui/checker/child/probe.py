"""The second run, in which the environment is altered to bring out mistakes that can hide for thousands of steps.

Random amounts are added to the rewards, so that the program fills its own table with distinct values. Episodes are
ended early, and one is kept going until its time limit. The recorder lowers a large ε, too.
"""

import random
from typing import Any

from tdtui.checker.record import Model

NOISE = (-1.0, 0.4)  # mostly below 0, so that a greedy agent tries every action
LENGTHS = (4, 50)
INVENTED_EVERY = 4  # episodes; these end in an ordinary state, whose row is not 0
HELD_EPISODE = 5
LONGEST_HELD = 1000


class Probe:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.episodes = 0
        self.length = 0
        self.held = False
        self.invented_ending = False
        self.terminals: dict[int, list[tuple[int, float]]] = {}

    def reset(self, env: Any) -> None:
        self.episodes += 1
        self.length = self.rng.randint(*LENGTHS)
        limit = time_limit(env)
        self.held = limit is not None and limit <= LONGEST_HELD and self.episodes % 100 == HELD_EPISODE
        if self.held and limit:
            self.length = limit + 10  # past the limit, for a program that does not stop there

    def alter(
        self, env: Any, before: Any, result: list[Any], state: int, reward: int, terminated: int | None, time: int
    ) -> tuple[Any, ...]:
        """The step's result as the program will see it. `state`, `reward` and `terminated` are its indices.

        `before` is the state that the step left, in an environment that keeps it as `s`.
        """
        self.invented_ending = False
        terminals = self.terminals_of(env) if before is not None else []
        if terminated is not None and result[terminated]:
            if self.held and terminals and time + 1 < self.length:
                env.s, result[state], result[reward], result[terminated] = before, before, 0.0, False
        elif terminated is not None and time + 1 == self.length:
            result[terminated] = True
            if terminals and self.episodes % INVENTED_EVERY:
                result[state], result[reward] = self.rng.choice(terminals)
                env.s = result[state]
            else:
                self.invented_ending = True
        # A program may know the goal by its reward.
        if terminated is None or not result[terminated] or not result[reward]:
            result[reward] = float(result[reward]) + self.rng.uniform(*NOISE)
        return tuple(result)

    def terminals_of(self, env: Any) -> list[tuple[int, float]]:
        """The states that end an episode, each with its reward, if the environment has Gymnasium's `P`."""
        if id(env) not in self.terminals:
            outcomes = [one for row in model_of(env) or [] for listed in row for one in listed]
            self.terminals[id(env)] = sorted({(to, reward) for _, to, reward, ends in outcomes if ends})
        return self.terminals[id(env)]


def model_of(env: Any) -> Model | None:
    try:
        return [
            [
                [(float(chance), int(to), float(reward), bool(ends)) for chance, to, reward, ends in env.P[s][a]]
                for a in range(len(env.P[s]))
            ]
            for s in range(len(env.P))
        ]
    except AttributeError, LookupError, TypeError, ValueError:
        return None


def time_limit(env: Any) -> int | None:
    """That of a `TimeLimit` among the wrappers, or of a world from `tdtui.make_env`."""
    while hasattr(env, "__dict__"):
        if isinstance(limit := vars(env).get("max_steps" if "world" in vars(env) else "_max_episode_steps"), int):
            return limit
        env = vars(env).get("env")
    return None
