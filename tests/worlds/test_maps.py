import random

import numpy as np
import pytest

from tdtui.errors import BadInput
from tdtui.worlds.catalog import built_in, load_world
from tdtui.worlds.editing import edit_cell, to_toml
from tdtui.worlds.grid import cell_name, cell_position
from tdtui.worlds.world import NONE
from tests.worlds.helpers import MAP, TILED, contents, loaded, outcomes, refusal


def test_bare_tiles(tmp_path):
    world = loaded(tmp_path, "m.txt", MAP)
    assert outcomes(world, "c1", "right") == {("c1", -1, False): 1}
    assert outcomes(world, "a2", "right") == {("b2", -100, True): 1}
    assert outcomes(world, "a3", "right") == {("a1", -100, False): 1}
    assert outcomes(world, "c3", "right") == {("d3", -1, True): 1}
    assert {world.states[cell] for cell in world.outcomes.fell_into if cell != NONE} == {"b2", "b3"}
    assert world.defaults == {"algo": "qlearning", "alpha": "0.5", "gamma": "1"}


def test_own_tiles_slip_and_defaults(tmp_path):
    world = loaded(tmp_path, "m.toml", TILED)
    expected = {("c1", -5, False): 0.8, ("b1", -1, False): 0.2}
    assert outcomes(world, "b1", "right") == pytest.approx(expected)
    assert world.defaults["alpha"] == "0.25"
    assert world.default_places == {"alpha": f"{tmp_path / 'm.toml'}, line 10"}


def test_wind_stops_at_a_wall(tmp_path):
    world = loaded(tmp_path, "m.toml", 'map = ["..G", ".#.", "...", "S.."]\nwind = [0, 3, 0]')
    assert outcomes(world, "b4", "down") == {("b3", -1, False): 1}
    assert outcomes(world, "b4", "left") == {("a1", -1, False): 1}


def test_a_patch_of_goals_needs_one_way_in(tmp_path):
    assert len(loaded(tmp_path, "m.txt", "S.GG\nS.GG").grid.cells("goal")) == 4


def test_cell_names_read_back():
    assert [cell_position(cell_name(7, column)) for column in range(100)] == [(7, column) for column in range(100)]


def edit(world, cell, kind, reward=None, agent=None):
    return edit_cell(world, *cell_position(cell), kind, reward, world.index[agent] if agent else NONE)


def test_edits_follow_the_map():
    lake = edit(edit(load_world("frozenlake"), "b1", "goal"), "c2", "hole")
    assert set(outcomes(lake, "c1", "down")) == {("b1", 1, True), ("c2", 0, True), ("d1", 0, False)}
    assert outcomes(edit(load_world("maze"), "a2", "cliff"), "a1", "down") == {("a3", -100, False): 1}
    moved = edit(load_world("cliff"), "c1", "start")
    assert [moved.states[state] for state in np.flatnonzero(moved.start)] == ["c1"]
    assert outcomes(moved, "b3", "down") == {("c1", -100, False): 1}


def test_a_reward_belongs_to_its_cell():
    world = edit(edit(load_world("cliff"), "c4", None, -7), "b2", None, 3)
    world = edit(edit(world, "d3", "cliff"), "b4", "floor")
    assert outcomes(world, "c3", "down") == {("a4", -7, False): 1}
    assert outcomes(world, "c3", "right") == {("a4", -100, False): 1}
    assert outcomes(world, "b3", "up") == {("b2", 3, False): 1}
    assert outcomes(world, "b3", "down") == {("b4", -1, False): 1}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("c1", "wall", None, "c1"), "the agent is on c1"),
        (("c1", "goal", None, "c1"), "the agent is on c1"),
        (("b1", "floor"), "only start"),
        (("e1", "start"), "last goal"),
        (("d1", "hole"), "goal at e1 cannot be reached"),
        (("a2", "wall", None, "a3"), "agent at a3 could never reach"),
        (("b2", None, 1), "wall is never entered"),
        (("c1", None, float("nan")), "limit"),
        (("f1", "wall"), "off the map"),
    ],
)
def test_refused_edits(tmp_path, change, reason):
    assert reason in refusal(edit, loaded(tmp_path, "m.txt", ".S..G\n.####\n.####"), *change)


def test_only_maps_are_edited():
    assert "not a map" in refusal(to_toml, load_world("walk"))
    assert "recording" in refusal(edit, load_world("a1,right,-1,b1,right,-1"), "a1", "wall")


def test_edited_maps_read_back_the_same(tmp_path):
    chance = random.Random(0)
    quotes = loaded(
        tmp_path, "q.toml", "map = '''\nS\"\"\"\\\n....G\n'''\n[tiles]\n'\"' = {}\n'\\' = { reward = 1e-7 }"
    )
    edits = 0
    for original in [quotes, *(world for world in map(load_world, built_in()) if world.grid)]:
        world = original
        for _ in range(25):
            kind = chance.choice([None, "floor", "start", "goal", "wall", "cliff", "hole"])
            cell = chance.choice(world.states)
            try:
                world = edit(world, cell, kind, chance.choice([None, None, chance.uniform(-9, 9)]))
            except BadInput:
                continue
            edits += 1
            assert kind in (None, world.grid.tile(*cell_position(cell)).kind)
        assert (world.first_pair == original.first_pair).all()
        for saved in (original, world):
            again = loaded(tmp_path, "saved.toml", to_toml(saved))
            assert (contents(again), again.grid, again.about) == (contents(saved), saved.grid, saved.about)
    assert edits > 100
