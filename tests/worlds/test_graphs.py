from tdtui.worlds.toml_lines import value_lines
from tests.worlds.helpers import GRAPH, loaded, outcomes


def test_transitions_policies_and_noise(tmp_path):
    world = loaded(tmp_path, "g.toml", GRAPH)
    assert outcomes(world, "A", "go") == {("B", -1, False): 0.25, ("A", 0, False): 0.75}
    assert outcomes(world, "B", "go") == {("out", 2, True): 1}
    assert world.first_pair.tolist() == [0, 2, 3, 3]
    assert world.outcomes.noise.tolist() == [0, 0, 0, 0.5]
    assert world.policies["bold"].tolist() == [1, 0, 1]
    assert world.defaults == {"algo": "qlearning", "alpha": "0.1", "gamma": "0.99"}


def test_a_reward_process_with_an_absorbing_state(tmp_path):
    rows = "".join(
        f"[[transitions]]\nfrom = {a}\nto = {b}\nreward = {r}\n" for a, b, r in ((1, 2, 5), (2, 3, 1), (3, 3, 0))
    )
    world = loaded(tmp_path, "g.toml", "start = { 1 = 0.25, 2 = 0.75 }\n" + rows)
    assert outcomes(world, "2", "") == {("3", 1, True): 1}
    assert not world.pairs(2) and not world.has_actions
    assert (world.start.tolist(), world.defaults["algo"]) == ([0.25, 0.75, 0], "td")


def test_lines_of_values():
    text = '''\
a = "x = [1" # b = 2
"c.d".e = """
[f]
"""
g = [
  { h = 1 },  # ]
  [2, 'x]'],
]
[[t]]
[[t]]
k = 1
[t.u]
v = []
w = 2
'''
    lines = value_lines(text)
    expected = {("a",): 1, ("c.d", "e"): 3, ("g", 0, "h"): 6, ("g", 1, 1): 7, ("t", 1, "k"): 11, ("t", 1, "u", "w"): 14}
    assert {path: lines[path] for path in expected} == expected
    assert not {("b",), ("f",)} & set(lines)
