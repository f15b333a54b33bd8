"""What the methods with eligibility traces share."""

from collections.abc import Callable
from typing import ClassVar

from tdtui.agents.agent import Agent
from tdtui.agents.traces import Traces


class TraceAgent(Agent):
    """One δ moves every recent entry, each by its trace: the backward view."""

    needs: ClassVar[tuple[str, ...]] = ("lambda",)
    takes = ("trace",)
    defaults = {"alpha": "0.1"}
    divergence_cause = "a trace times α overshoots its target; lower α or λ, or use replacing traces"
    has_traces = True
    constants = (*Agent.constants, "trace_kind")
    saved = {"traces": "traces"}

    def setup(self) -> None:
        self.traces = Traces(self.action_counts)

    def eligibility(self) -> dict[int, float]:
        S, A, z = self.traces.S, self.traces.A, self.traces.z
        return {self.entry(S[i], A[i]): z[i] for i in range(self.traces.count) if z[i]}


class TrueOnlineAgent(TraceAgent):
    """With dutch traces, an update also passes on how far its entry has drifted since the last step read it."""

    needs = ("lambda", "dutch")
    wording = {"drift": "d = {value}: how far this entry moved after the last step read it"}
    saved = {"old_next_value": "old_next_value"}
    old_next_value: float

    def setup(self) -> None:
        super().setup()
        self.old_next_value = 0.0

    def take_over(self, other: Agent, next_value: Callable[[], float]) -> None:
        super().take_over(other, next_value)
        if self.traces.any():
            self.old_next_value = next_value()
