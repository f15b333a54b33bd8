"""The episode so far, indexed as in the book: S₀, A₀, R₁, S₁, A₁, R₂, ..."""

from typing import Any

import numpy as np


class Episode:
    """The lists are made once, long enough for any episode. Only their fronts are in use."""

    def __init__(self, longest: int) -> None:
        self.T = 0  # the steps taken so far
        self.S = [0] * (longest + 1)
        self.A = [0] * (longest + 1)
        self.R = [0.0] * (longest + 1)
        self.G = [0.0] * (longest + 1)

    def returns(self, first: int, gamma: float, next_value: float) -> list[float]:
        """The return G[t] of each time step from `first` on, where `next_value` stands for all that follows now."""
        R, G = self.R, self.G
        G[self.T] = next_value
        for t in range(self.T - 1, first - 1, -1):
            G[t] = R[t + 1] + gamma * G[t + 1]
        return G

    def make_room(self) -> None:
        """For one more step, where the longest episode is not known beforehand."""
        if len(self.S) == self.T + 1:
            self.S += [0] * len(self.S)
            self.A += [0] * len(self.A)
            self.R += [0.0] * len(self.R)
            self.G += [0.0] * len(self.G)

    def state(self) -> dict[str, Any]:
        return {
            "states": np.fromiter(self.S, np.int64, self.T + 1),
            "actions": np.fromiter(self.A, np.int64, self.T),
            "rewards": np.fromiter(self.R, float, self.T + 1)[1:],
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.T = len(state["actions"])
        self.S[: self.T + 1] = state["states"].tolist()
        self.A[: self.T] = state["actions"].tolist()
        self.R[1 : self.T + 1] = state["rewards"].tolist()


class WeightedEpisode(Episode):
    """With what importance sampling needs of each time step (S&B 5.5)."""

    def __init__(self, longest: int) -> None:
        super().__init__(longest)
        self.b = [0.0] * (longest + 1)  # b(A[t]|S[t]), when the action was taken
        self.rho = [0.0] * (longest + 1)  # π(A[t]|S[t]) / b[t]
        self.W = [0.0] * (longest + 2)  # the product of the ratios from t on

    def make_room(self) -> None:
        super().make_room()
        for column in (self.b, self.rho, self.W):
            column += [0.0] * (len(self.S) + 1 - len(column))

    def state(self) -> dict[str, Any]:
        return super().state() | {"behaviour": np.fromiter(self.b, float, self.T)}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.b[: self.T] = state["behaviour"].tolist()
