import ast
import json
import re
import subprocess
import sys
import warnings
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import tdtui
from tdtui.worlds.catalog import built_in
from tests.cli.support import called
from tests.support import world_named

MANUAL = Path(tdtui.__file__).parent / "manual"
WITH_MODELS = [name for name in built_in() if not world_named(name).recording]


@pytest.mark.parametrize("page", ["python.md", "agents.md"])
def test_the_manuals_examples_give_what_their_comments_say(page):
    names, checked = {"__name__": "example"}, 0
    for block in re.findall(r"```python\n(.*?)```", (MANUAL / page).read_text(encoding="utf-8"), re.DOTALL):
        for statement in ast.parse(block).body:
            stated = re.search(r"  # ([-\d(\[{].*)", block.splitlines()[statement.end_lineno - 1])
            if isinstance(statement, ast.Expr) and stated:
                assert eval(ast.unparse(statement), names) == ast.literal_eval(stated[1]), ast.unparse(statement)
                checked += 1
            else:
                exec(ast.unparse(statement), names)
    assert checked


def test_train_gives_what_the_command_prints():
    result = tdtui.train(
        "maze", algo="sarsa", alpha=Fraction(1, 4), lambda_=0.5, episodes=20, runs=3, seed=1, error=True
    )
    printed = json.loads(
        called("train maze --algo sarsa --alpha 1/4 --lambda 0.5 --episodes 20 --runs 3 --seed 1 --error --json")[1]
    )
    assert json.loads(json.dumps(result.as_json(), default=np.ndarray.tolist)) == printed
    assert result.values == printed["values"]
    assert [result.returns.tolist(), result.errors.tolist()] == [printed["return"]["mean"], printed["error"]["mean"]]
    start = result.world.index["a3"]
    assert dict(zip(result.world.actions, result.q[start], strict=True)) == result.values["a3"]
    assert result.v[start] == max(result.values["a3"].values())


def test_arrays_mark_terminal_states_and_missing_actions():
    result = tdtui.solve("maxbias")
    rows = dict(zip(result.world.states, result.q, strict=True))
    assert (np.isfinite(rows["A"]).sum(), np.isfinite(rows["B"]).sum()) == (2, 10)
    assert all((row == 0).all() for name, row in rows.items() if name not in "AB")


def test_a_results_table_can_start_another_run():
    first = tdtui.train("4x3", episodes=30, seed=1)
    for init in (first.q, first.values):
        assert tdtui.train("4x3", init=init, alpha=0, episodes=1).values == first.values


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"alpha": 2}, "--alpha 2"),
        ({"algo": "sasra"}, "--algo sasra"),
        ({"algo": "double-q", "lambda_": 0.5}, "--algo double-q --lambda 0.5"),
        ({"episodes": 0}, "--episodes 0"),
        ({"slip": 3}, "--slip 3"),
        ({"engine": "c"}, "--engine c"),
    ],
)
def test_bad_settings_raise_the_command_lines_message(settings, flags):
    with pytest.raises(ValueError) as raised:
        tdtui.train("cliff", **settings)
    assert f"tdtui: {raised.value}\n" == called(f"train cliff {flags}")[2]


@pytest.mark.parametrize(
    "call",
    [
        lambda: tdtui.train("cliff", alpah=0.1),
        lambda: tdtui.train(42),
        lambda: tdtui.train("cliff", algo=len),
        lambda: tdtui.train("cliff", init=np.zeros(3)),
        lambda: tdtui.solve("cliff", alpha=0.1),
        lambda: tdtui.load_world("cliff", alpha=0.1),
        lambda: tdtui.make_env("ab"),
        lambda: tdtui.World.from_matrices([[[0.5]]], [0]),
    ],
)
def test_other_mistakes_are_value_errors(call):
    with pytest.raises(ValueError):
        call()


def test_divergence_is_a_failure():
    with pytest.raises(tdtui.Failure, match="diverged"):
        tdtui.train("walk19", lambda_=1, alpha=1, seed=0)


def test_results_draw_themselves():
    for result in (tdtui.train("cliff", episodes=60, runs=2), tdtui.train("walk", error=True), tdtui.solve("4x3")):
        assert result.world.name in "".join(ElementTree.fromstring(result._repr_svg_()).itertext())


def test_importing_is_light():
    code = (
        "import sys, tdtui; print('numpy' in sys.modules); tdtui.solve(); print({'numba', 'textual'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "set()"]


@pytest.mark.parametrize("name", WITH_MODELS)
def test_every_world_passes_gymnasiums_checker(name):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(tdtui.make_env(name))


def test_an_environment_samples_the_worlds_model():
    """Following the optimal policy must earn the exact value, to within sampling error."""
    env, exact, returns = tdtui.make_env("4x3"), tdtui.solve("4x3"), []
    env.reset(seed=0)
    best = exact.q.argmax(axis=1)
    for _ in range(2000):
        (state, _), terminated, total = env.reset(), False, 0
        while not terminated:
            state, reward, terminated, _, _ = env.step(best[state])
            total += reward
        returns.append(total)
    assert np.mean(returns) == pytest.approx(exact.start_value, abs=4 * np.std(returns) / 2000**0.5)


def test_an_environment_is_truncated_at_its_limit():
    env = tdtui.make_env("cliff", max_steps=2)
    env.reset()
    assert [env.step(3)[3], env.step(3)[3]] == [False, True]


def test_without_gymnasium_only_a_call_of_make_env_fails():
    code = "import sys; sys.modules['gymnasium'] = None; import tdtui; from tdtui import *; help(tdtui); make_env()"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "make_env(world" in result.stdout.replace("\n", "").replace(" ", "")
    assert "pip install gymnasium" in result.stderr
