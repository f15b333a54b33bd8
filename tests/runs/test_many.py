import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tdtui.agents.compiled.seeding import seeded
from tdtui.agents.rng import generator
from tdtui.errors import BadInput
from tdtui.runs import many
from tdtui.runs.experiment import Experiment
from tdtui.runs.many import has_numba, run_many
from tdtui.runs.measures import ERROR, LENGTH, RETURN, MovingAverage, Spread
from tdtui.settings.declarations import LARGEST_SEED
from tdtui.solvers import truth
from tdtui.solvers.routes import greedy_return
from tests.support import settings_for, trained, world_named

needs_numba = pytest.mark.skipif(not has_numba(), reason="needs the extra `fast`")

CASES = [
    ("cliff", "algo=qlearning epsilon=1/k max-steps=60"),
    ("maxbias", "algo=double-q alpha=1/n"),
    ("maze", "algo=sarsa trace=dutch max-steps=60"),
    ("walk", "algo=mc visits=first alpha-decay=0.9"),
    ("walk", "n=3"),
    ("walk", "algo=mc batch=true"),
    ("4x3", "algo=policy-iteration"),
]


def experiment_of(spec, text, runs, episodes):
    world = world_named(spec)
    return Experiment(world, [settings_for(world, text)], runs, episodes, (RETURN, LENGTH, ERROR), greedy=True)


def exactly(results):
    return [
        (
            t.steps,
            t.greedy_returns,
            t.first_values.tobytes(),
            [(c.mean.tobytes(), c.squares.tobytes()) for c in t.curves.values()],
        )
        for t in results.tallies
    ]


@pytest.mark.parametrize(("spec", "text"), CASES)
def test_run_i_is_the_run_of_seed_plus_i(spec, text):
    (tally,) = run_many(experiment_of(spec, f"{text} seed=10", 40, 8), "python", 1).tallies
    alone = [trained(spec, f"{text} seed={10 + i}", 8, episodes_kept=8, graded=True) for i in range(40)]
    assert tally.steps == sum(run.step.count for run in alone)
    assert tally.first_values.tolist() == alone[0].values.tolist()
    for name, kept in (("return", "returns"), ("length", "lengths"), ("error", "errors")):
        rows = np.array([getattr(run.curves, kept) for run in alone])
        assert tally.curves[name].mean == pytest.approx(rows.mean(axis=0))
        assert tally.curves[name].stderr == pytest.approx(rows.std(axis=0, ddof=1) / np.sqrt(40))
    if alone[0].settings.method.learns_q:
        assert tally.greedy_returns == [greedy_return(run.world, run.values, run.settings.gamma) for run in alone]


@needs_numba
@pytest.mark.parametrize(("spec", "text"), CASES)
def test_neither_engine_nor_cores_change_a_bit(spec, text, monkeypatch):
    monkeypatch.setattr(many, "WORTH_SHARING", 0)
    monkeypatch.setattr(many, "cores", lambda: 3)
    experiment = experiment_of(spec, text, 70, 6)
    plain = exactly(run_many(experiment, "python", 1))
    assert exactly(run_many(experiment, "python", 2)) == plain
    assert exactly(run_many(experiment, "numba", 1)) == plain
    assert exactly(run_many(experiment, "numba", 3, watched=True)) == plain


@needs_numba
@pytest.mark.parametrize("seed", [0, 1, 2**53])
def test_compiled_draws_follow_numpys_stream(seed):
    run = trained("walk", f"seed={seed}", 5000, compiled=True)  # one draw for each step
    numpys = generator(seed, int(run.step.count))
    assert run.rng.next_draw == numpys.random()  # ours is one ahead
    state = numpys.bit_generator.state["state"]["state"]
    assert divmod(state, 2**64) == (run.rng.high % 2**64, run.rng.low % 2**64)


def python(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


@needs_numba
def test_loops_cached_by_different_processes_stay_apart(tmp_path):
    train, cache = ("-m", "tdtui", "train", "walk", "--seed", "0", "--json"), {"NUMBA_CACHE_DIR": str(tmp_path)}
    for process in [python(*train, "--engine", "numba", "--n", n, **cache) for n in "14"]:
        process.communicate()
    assert len(list(tmp_path.rglob("*.nbc"))) == 2
    both = [python(*train, "--sweep", "n=1,4", "--engine", engine, **cache) for engine in ("numba", "python")]
    assert both[0].communicate()[0] == both[1].communicate()[0] != ""


@needs_numba
def test_it_compiles_where_no_cache_can_be_written(monkeypatch):
    from numba.core.caching import CacheImpl

    from tdtui.agents.compiled import loop as compiled

    monkeypatch.setattr(CacheImpl, "_locator_classes", [])  # as when every place that Numba tries is read-only
    monkeypatch.setattr(compiled, "compile_loop", compiled.compile_loop.__wrapped__)
    assert trained("walk", compiled=True).values.tolist() == trained("walk").values.tolist()


@needs_numba
def test_a_truncated_cache_is_replaced(tmp_path):
    def train():
        words = ("-m", "tdtui", "train", "walk", "--seed", "0", "--json", "--engine", "numba")
        return python(*words, NUMBA_CACHE_DIR=str(tmp_path)).communicate()[0]

    expected = train()
    for suffix in ("nbi", "nbc"):  # its index, and its machine code
        (path,) = tmp_path.rglob(f"*.{suffix}")
        path.write_bytes(path.read_bytes()[:100])
        assert train() == expected != ""
        assert path.stat().st_size > 100


@needs_numba
def test_it_compiles_where_the_cache_is_full(monkeypatch):
    from numba.core.caching import IndexDataCacheFile

    from tdtui.agents.compiled import loop as compiled

    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "load", lambda *arguments: None)
    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    monkeypatch.setattr(compiled, "compile_loop", compiled.compile_loop.__wrapped__)
    assert trained("walk", compiled=True).values.tolist() == trained("walk").values.tolist()


def test_where_numba_does_not_import_auto_interprets(tmp_path):
    """As after an upgrade of NumPy."""
    (tmp_path / "numba.py").write_text("open('tried', 'w').close(); raise ImportError('needs another NumPy')")
    code = "import sys; from tdtui.runs import many; from tdtui.cli.main import main; "
    code += "many.WORTH_COMPILING = 0; sys.exit(main())"

    def train(engine):
        command = [sys.executable, "-c", code, *f"train walk --seed 1 --runs 2 --json --engine {engine}".split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert train("auto").stdout == train("python").stdout != ""
    assert (tmp_path / "tried").exists()
    assert "use --engine python: needs another NumPy" in train("numba").stderr


def test_a_small_job_is_not_compiled():
    assert run_many(experiment_of("cliff", "", 2, 20)).activity == "python"


def test_without_numba_auto_interprets_and_asking_for_it_says_how(monkeypatch):
    monkeypatch.setattr(many, "has_numba", lambda: False)
    monkeypatch.setattr(many, "WORTH_COMPILING", 0)
    assert run_many(experiment_of("walk", "", 2, 2)).activity == "python"
    with pytest.raises(BadInput, match="pip install numba"):
        run_many(experiment_of("walk", "", 2, 2), "numba")


def test_diverged_runs_are_counted_and_leave_no_nan():
    text = "lambda=1 alpha=0.35"
    (tally,) = run_many(experiment_of("walk19", text, 40, 10), "python").tallies
    seeds = [seed for seed in range(40) if trained("walk19", f"{text} seed={seed}", 10).halted]
    assert 0 < tally.diverged == len(seeds) < 40 and tally.divergence.startswith(f"with seed {seeds[0]}, the values")
    assert tally.curves["error"].runs == 40 - len(seeds) and np.isfinite(tally.curves["error"].stderr).all()


@needs_numba
def test_memory_does_not_grow_with_runs():
    def peak(runs):
        tracemalloc.start()
        run_many(Experiment(world, [settings_for(world)], runs, 40_000), "numba", 1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    trained(world := world_named("maxbias"), compiled=True)
    assert peak(400) < 1.2 * peak(100)


def test_routes_remember_without_confusing_policies():
    world, rng = world_named("4x3"), np.random.default_rng(0)
    for q in rng.integers(3, size=(200, len(world.pair_action))).astype(float):
        assert greedy_return(world, q, 1.0) == truth.policy_return(world, truth.greedy_policy(world, q), 1.0)


def test_runs_that_agree_have_no_spread():
    spread = Spread.of(np.full((3, 1), 0.1)) + Spread.of(np.full((7, 1), 0.1))
    assert (spread.runs, spread.mean[0], spread.stderr[0]) == (10, 0.1, 0)


def test_moving_average():
    assert MovingAverage(2)(np.array([[1.0, 3, 5, 9]])).tolist() == [[1, 2, 4, 7]]


@given(st.one_of(st.integers(0, 2000), st.integers(2**32 - 600, 2**32 + 600), st.integers(0, LARGEST_SEED)))
@example(LARGEST_SEED)
@settings(derandomize=True, deadline=None)
def test_our_seeding_is_numpys(seed):
    numbers = np.random.PCG64(seed).state["state"]
    assert seeded(seed).view(np.uint64).tolist() == [*divmod(numbers["state"], 2**64), *divmod(numbers["inc"], 2**64)]


@needs_numba
def test_rows_of_three_actions_compile_to_the_same_bits(tmp_path):
    """A row is compared as one vector, whose width here is no power of two."""
    rows = [f"{s},{'xyz'[a]},{'end' if s + a == 5 else (s + a) % 4},1,-1" for s in range(4) for a in range(3)]
    (tmp_path / "ring.csv").write_text("\n".join(["state,action,next_state,probability,reward", *rows]))
    experiment = experiment_of(str(tmp_path / "ring.csv"), "algo=qlearning", 20, 10)
    assert set(np.diff(experiment.world.first_pair)) == {0, 3}
    assert exactly(run_many(experiment, "numba", 1)) == exactly(run_many(experiment, "python", 1))


def test_chunks_of_one_run_do_not_write_over_each_other():
    experiment = experiment_of("walk", "seed=4", 3, 1600)
    assert [chunk.runs for chunk in experiment.chunks()] == [1, 1, 1]
    (tally,) = run_many(experiment, "python", 1).tallies
    alone = [trained("walk", f"seed={4 + i}", 1600, episodes_kept=1600).curves.lengths for i in range(3)]
    assert tally.curves["length"].mean == pytest.approx(np.mean(alone, axis=0))
