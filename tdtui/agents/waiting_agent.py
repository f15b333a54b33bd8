"""What the methods that wait for later rewards share: the forward view.

They work out every target first, and then update in time order. A cut episode has not terminated, so its returns
finish with the estimate of where it stopped.
"""

from typing import ClassVar

from tdtui.agents.agent import Agent


class NStepAgent(Agent):
    needs: ClassVar[tuple[str, ...]] = ("n",)
    waits = True
    waits_n_steps = True

    def due(self) -> range:
        """The time steps to update now: the one n steps back, and at the episode's end all that are left."""
        T = self.episode.T
        return range(max(0, T - self.n), T if self.done else T - self.n + 1)

    def first_waiting(self) -> int:
        return max(0, self.due().stop)


class MonteCarloAgent(Agent):
    takes: ClassVar[tuple[str, ...]] = ("visits",)
    waits = True
    averages_returns = True

    def setup(self) -> None:
        # When each state, or pair, was first visited. It may be left from an earlier episode, so it is checked.
        self.first_time = [[0] * count for count in self.action_counts]

    def skips(self, t: int) -> bool:
        """Whether first-visit Monte Carlo passes over this time step. Ask in time order."""
        if not self.first_visit:
            return False
        S, A = self.episode.S, self.episode.A
        a = A[t] if self.learns_q else 0
        earlier = self.first_time[S[t]][a]
        if earlier < t and S[earlier] == S[t] and (A[earlier] == a or not self.learns_q):
            return True
        self.first_time[S[t]][a] = t
        return False
