"""The one loop, in which an agent meets an environment (S&B 3.1)."""

from collections.abc import Callable

from tdtui.agents.agent import Agent, shrinking
from tdtui.agents.curves import Curves
from tdtui.agents.environments import Environment
from tdtui.agents.policies import Policy
from tdtui.agents.rng import standard_normal
from tdtui.agents.step import Step
from tdtui.worlds.world import NONE

type Watch = Callable[[], object]  # called after each step; a true result stops the run


def interact(
    agent: Agent, env: Environment, policy: Policy, step: Step, curves: Curves, steps: int, episodes: int
) -> None:
    """Go on until the run has taken `steps` steps or finished `episodes` episodes."""
    while step.count < steps and step.episodes < episodes and not agent.diverged:
        if step.done:
            begin_episode(agent, env, policy, step)
        take_steps(agent, env, policy, step, steps - step.count)
        if step.done:
            if len(curves.truth):
                curves.errors[step.episodes % len(curves.errors)] = curves.rms_error(agent)
            end_episode(agent, step, curves)


def begin_episode(agent: Agent, env: Environment, policy: Policy, step: Step) -> None:
    step.time, step.episode_return, step.discount = 0, 0.0, 1.0
    step.falls, step.last_fall = 0, NONE
    s = env.reset()
    agent.episode.S[0], agent.episode.T, agent.done = s, 0, False
    step.next_state, step.next_pair = s, env.first_pair[s] + policy.choose(agent, s)
    step.next_reason = policy.reason


def take_steps(agent: Agent, env: Environment, policy: Policy, step: Step, most: int) -> None:
    """Take at least one step, and stop after `most` or at the episode's end.

    It works in local variables and fills in `step` once, which makes the interpreter a third faster.
    """
    episode, first_pair = agent.episode, env.first_pair
    S, A, R = episode.S, episode.A, episode.R
    t, episode_return, discount = step.time, step.episode_return, step.discount
    s2, next_reason = step.next_state, step.next_reason
    a2 = step.next_pair - first_pair[s2]
    visits, counts_visits, learns_q = agent.visits, not agent.waits, agent.learns_q
    max_steps, chooses_first, has_hook = env.max_steps, agent.chooses_first, agent.has_before_update
    deterministic, noisy, fell_into = env.deterministic, env.noisy, env.fell_into
    last = min(t + most, max_steps)
    while True:
        # Take A, and see R and S′.
        s, a, reason = s2, a2, next_reason
        pair = first_pair[s] + a
        outcome = pair if deterministic else env.step(pair)
        r, s2, terminated = env.reward[outcome], env.next_state[outcome], env.terminated[outcome]
        if noisy and env.noise[outcome]:
            r += env.noise[outcome] * standard_normal(agent.rng)
        if fell_into[outcome] != NONE:
            step.falls, step.total_falls, step.last_fall = step.falls + 1, step.total_falls + 1, fell_into[outcome]
        episode_return += discount * r
        discount *= agent.gamma
        A[t] = a
        episode.T = t = t + 1
        R[t], S[t] = r, s2
        if terminated or t == max_steps:
            agent.done = True

        if counts_visits:
            entry = pair if learns_q else s
            visits[entry] += 1
            if agent.alpha_shrinks:
                agent.alpha = shrinking(visits[entry], agent.alpha_power)
        if has_hook:
            agent.before_update()

        # SARSA chooses A′ and then learns from it. Q-learning learns first, and chooses from the new values.
        if chooses_first:
            agent.next_action = a2 = NONE if terminated else policy.choose(agent, s2)
        agent.update(s, a, r, s2, terminated)
        if not chooses_first:
            a2 = NONE if terminated else policy.choose(agent, s2)
        next_reason = policy.reason

        if terminated or t >= last or agent.diverged:
            break

    step.count += t - step.time
    step.time, step.done, step.episode_return, step.discount = t, agent.done, episode_return, discount
    step.state, step.pair, step.reason = s, pair, reason
    step.reward, step.fell_into, step.terminated = r, fell_into[outcome], terminated
    step.next_state, step.next_pair = s2, NONE if a2 == NONE else first_pair[s2] + a2
    step.next_reason, step.next_epsilon = reason if terminated else next_reason, agent.epsilon


def end_episode(agent: Agent, step: Step, curves: Curves) -> None:
    slot = step.episodes % len(curves.returns)
    curves.returns[slot] = step.episode_return
    curves.lengths[slot] = step.time
    step.episodes += 1
    step.total_return += step.episode_return
    if not step.terminated:
        step.cut_episodes += 1
    agent.alpha *= agent.alpha_decay
    agent.epsilon *= agent.epsilon_decay
    if agent.epsilon_power:
        agent.epsilon = shrinking(step.episodes + 1, agent.epsilon_power)
