"""Plain views of a world, to compare and to assert on."""

from collections import Counter

import pytest

from tdtui.errors import BadInput
from tdtui.worlds.catalog import load_world
from tdtui.worlds.world import NONE

MAP = "S..#\n.H..\n.C.G\n"
LOG = """\
episode,state,action,reward,next_state,next_action,done
1,A,go,0.5,B,stay,0
1,B,stay,-1.25,C,,1
2,B,go,2,A,go,0
"""
GRAPH = """\
start = "A"
transitions = [
  { from = "A", action = "go", to = "B", probability = 0.25, reward = -1 },
  { from = "A", action = "go", to = "A", probability = "3/4" },
  { from = "A", action = "quit", to = "out" },
  { from = "B", action = "go", to = "out", reward = 2, noise = 0.5 },
]
[policies.bold]
A = "go"
"""
TILED = '''\
map = """
S.~G
.#..
"""
wind = [0, 0, 1, 0]
slip = 0.2
[tiles]
"~" = { reward = -5 }
[defaults]
alpha = 0.25
'''


def loaded(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return load_world(str(folder / name))


def refusal(action, *arguments, **options):
    with pytest.raises(BadInput) as caught:
        action(*arguments, **options)
    assert str(caught.value).isprintable()
    return str(caught.value)


def outcomes(world, state, action):
    """The chance of each (next state, reward, ends)."""
    (pair,) = (pair for pair in world.pairs(world.index[state]) if world.action_name(pair) == action)
    table, chances = world.outcomes, Counter()
    for i in range(world.first_outcome[pair], world.first_outcome[pair + 1]):
        chances[world.states[table.next_state[i]], table.reward[i], table.ends[i]] += table.probability[i]
    return dict(chances)


def steps(world):
    """Each recorded (state, action, reward, next state, next action, ends, last)."""
    table, recording = world.outcomes, world.recording
    return [
        (
            world.states[world.pair_state[pair]],
            world.action_name(pair),
            table.reward[i],
            world.states[table.next_state[i]],
            None if recording.next_pair[i] == NONE else world.action_name(recording.next_pair[i]),
            table.ends[i],
            recording.last[i],
        )
        for i, pair in enumerate(recording.pair)
    ]


def contents(world):
    arrays = [world.first_pair, world.pair_action, world.first_outcome, world.start, *vars(world.outcomes).values()]
    recorded = world.recording and steps(world)
    return world.states, world.actions, [array.tolist() for array in arrays], recorded, dict(world.defaults)
