"""What goes with an answer: the usual mistakes, each worked out, and the working of the right one."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from tdtui.drawing.numbers import number, term
from tdtui.drawing.working import Note, Phase, working
from tdtui.drawing.working.notes import DETAIL
from tdtui.lessons import facts
from tdtui.lessons.facts import Moment, Value
from tdtui.runs.forward import forward_view, next_value
from tdtui.solvers import exact
from tdtui.solvers.routes import route_length

type Mistake = tuple[Value, str]  # a wrong answer, and how one comes to it

MOST_LINES = 3  # of working
MOST_SEARCHED = 2000
MOST_TERMS = 6


def about_delta(at: Moment) -> Iterator[Mistake]:
    update, reward = facts.latest_update(at.run), at.run.step.reward
    yield update.target, "That is the target. δ is the target less the old estimate."
    yield -update.delta, "That has the sign backward: δ is target − estimate."
    yield reward - update.old, "That leaves out what lies ahead."
    yield reward, "That is only the reward."


def about_target(at: Moment) -> Iterator[Mistake]:
    reward, rest = at.run.step.reward, next_value(at.run)
    yield reward + rest, "That forgets the discount γ."
    yield rest, "That leaves out the reward."
    yield reward, "That is only the latest reward."
    yield facts.latest_update(at.run).delta, "That is δ, the target less the old estimate."


def about_new(at: Moment) -> Iterator[Mistake]:
    _, old, _, target, delta, step_size = facts.latest_update(at.run)
    yield target, "That is the target. The estimate moves only α of the way there."
    yield old + step_size * target, "That adds α × target. It should add α × (target − estimate)."
    yield old - step_size * delta, "That moves away from the target."
    yield old, "That is the old estimate."


def about_value(at: Moment) -> Iterator[Mistake]:
    settings = at.run.settings
    if not (settings.waits or settings.method.sweeps) and at.which == facts.latest_update(at.run).entry:
        yield from about_new(at)
    if not settings.batch:
        yield at.run.before(at.which), "That is its value before the update."


def about_return(at: Moment) -> Iterator[Mistake]:
    rewards = at.run.episode_rewards()
    yield sum(rewards), "That forgets the discount γ."
    yield at.run.settings.gamma * at.run.step.episode_return, "That discounts the first reward too."
    yield rewards[-1], "That is only the last reward."


def about_n_step(at: Moment) -> Iterator[Mistake]:
    gamma, n = at.run.settings.gamma, min(at.which, at.run.step.time)
    rewards = sum(gamma**time * reward for time, reward in enumerate(at.run.episode_rewards(0, n)))
    yield rewards, "That is the rewards alone, without the estimate of the rest."
    yield facts.share(at._replace(which=n + 1)).n_step_return, "That looks one step too far."
    yield facts.share(at._replace(which=max(1, n - 1))).n_step_return, "That stops one step early."


def about_lambda_return(at: Moment) -> Iterator[Mistake]:
    returns = [share.n_step_return for share in forward_view(at.run, 0)]
    lam = at.run.settings.lam
    yield sum(returns) / len(returns), "That weighs them all alike."
    yield sum((1 - lam) * lam**n * each for n, each in enumerate(returns)), "The last must take all the weight left."
    yield returns[-1], "That is the whole return, as at λ = 1."


def visited(at: Moment) -> list[int]:
    return [at.run.entry_of(pair) for pair in at.run.episode_pairs().tolist()]


def about_changed(at: Moment) -> Iterator[Mistake]:
    if entries := visited(at):  # a sweep visits nothing
        yield facts.listed(at.run, entries[-1:]), "That is only the one just left."
        yield facts.listed(at.run, entries), "That is every one visited in the episode."
    yield "none", "At least one has an error to learn from."
    yield "all of them", "An entry moves only if some error reaches it."


def about_changes(at: Moment) -> Iterator[Mistake]:
    if entries := visited(at):
        yield 1, "That is only the one just left."
        yield len(set(entries)), "That is every one visited in the episode."
    yield 0, "At least one has an error to learn from."
    yield len(at.run.initial), "That is the whole table."


def about_error_bound(at: Moment) -> Iterator[Mistake]:
    first = facts.first_error(at.run)
    yield first * at.run.settings.gamma, "That is after one sweep. Each sweep multiplies by γ again."
    yield first / max(1, at.run.step.count), "The bound shrinks by a factor each sweep, not as 1/k."
    yield 0, "Sweeps close in on the answer, but need never land on it."


def about_route(at: Moment) -> Iterator[Mistake]:
    best = route_length(at.model, exact.best(at.model, at.run.settings.gamma).q)
    yield facts.moves_in_words(best), "That is the best route for an agent that never explores."
    if math.isfinite(best):
        for detour in (2, 4):
            yield facts.moves_in_words(best + detour), f"That is a detour of {detour} moves."
    yield facts.NEVER, "These arrows do arrive."


MISTAKES: dict[str, Callable[[Moment], Iterator[Mistake]]] = {
    "delta": about_delta,
    "target": about_target,
    "new": about_new,
    "value": about_value,
    "return": about_return,
    "n-step": about_n_step,
    "lambda-return": about_lambda_return,
    "changed": about_changed,
    "changes": about_changes,
    "error-bound": about_error_bound,
    "route": about_route,
    "exact-route": about_route,
}


def working_of(name: str, at: Moment) -> list[Note]:
    run, step = at.run, at.run.step
    if not step.count:
        return []
    if name == "lambda-return":
        return sum_of("Gλ", [(share.weight, share.n_step_return) for share in forward_view(run, 0)])
    if name in ("return", "n-step"):
        n = step.time if name == "return" else min(at.which, step.time)
        amounts = run.episode_rewards(0, n)
        if name == "n-step":
            amounts.append(next_value(run) if n == step.time else run.before(visited(at)[n]))
        terms = [(run.settings.gamma**time, amount) for time, amount in enumerate(amounts)]
        return sum_of("G" if name == "return" else f"G({n})", terms)
    notes = [note for note in islice(working(run), MOST_SEARCHED) if note.phase >= Phase.TARGET]
    if name == "value":
        return [note for note in notes if run.entry_name(at.which) in note.text and "=" in note.text][-MOST_LINES:]
    if name in ("ahead", "target"):
        return [note for note in notes if note.phase is Phase.TARGET][: 1 if name == "ahead" else 2]
    if name in ("delta", "new", "changed"):
        return [note for note in notes if note.need <= DETAIL][-MOST_LINES:]
    return []


def sum_of(symbol: str, terms: list[tuple[float, float]]) -> list[Note]:
    written = [term(amount) if weight == 1 else f"{number(weight)}×{term(amount)}" for weight, amount in terms]
    if len(written) > MOST_TERMS:
        written[MOST_TERMS - 2 : -1] = ["..."]
    total = number(sum(weight * amount for weight, amount in terms))
    return [Note(Phase.TARGET, [f"{symbol} = {' + '.join(written)} = ", (total, "new")])]
