"""Where transitions come from: the world's model, or a recording. Learning cannot tell which."""

import math

from tdtui.learning.policy import sample
from tdtui.learning.state import Luck, Model, Step


def sampled_start(world: Model, step: Step, luck: Luck) -> int:
    return world.starts[sample(world.start_probability, 0, len(world.starts), luck)]


def sampled_move(world: Model, step: Step, luck: Luck) -> int:
    """Draw the outcome of taking A in S."""
    first, last = world.first_outcome[step.pair], world.first_outcome[step.pair + 1]
    outcome = first if last == first + 1 else sample(world.probability, first, last, luck)
    step.reward = world.reward[outcome]
    if world.noise[outcome]:
        step.reward += world.noise[outcome] * standard_normal(luck)
    step.over = step.time >= step.max_steps
    return outcome


def recorded_start(world: Model, step: Step, luck: Luck) -> int:
    return world.state_of[world.recorded_pair[step.count]]


def recorded_move(world: Model, step: Step, luck: Luck) -> int:
    row = step.count - 1
    step.reward = world.reward[row]
    step.over = world.recorded_last[row]
    return row


def standard_normal(luck: Luck) -> float:
    """Box and Muller's way, which needs only the uniform draws that a rewind can count."""
    radius = math.sqrt(-2.0 * math.log(1.0 - luck.random()))
    return radius * math.cos(2.0 * math.pi * luck.random())
