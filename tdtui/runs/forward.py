"""The λ-return taken apart into its n-step returns, to be shown beside the traces that stand in for it."""

from typing import NamedTuple

from tdtui.runs.live import LiveRun


class Share(NamedTuple):
    n: int
    n_step_return: float
    weight: float


def forward_view(run: LiveRun, time: int) -> list[Share]:
    """From a time step of this episode up to now. The longest return takes all the weight that is left."""
    step, agent, settings = run.step, run.agent, run.stepped_with
    shares, rewards, discount = [], 0.0, 1.0
    for n in range(1, step.time - time + 1):
        rewards += discount * agent.rewards[time + n - 1]
        discount *= settings.gamma
        longest = time + n == step.time
        ahead = step.ahead if longest else run.before(run.model.entry_of[agent.pairs[time + n]])
        shares.append(
            Share(n, rewards + discount * ahead, settings.lam ** (n - 1) * (1 if longest else 1 - settings.lam))
        )
    return shares


def blend(shares: list[Share]) -> float:
    """The λ-return that they add up to."""
    return sum(share.weight * share.n_step_return for share in shares)
