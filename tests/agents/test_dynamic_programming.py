"""Sweeps and exact answers, against plain loops over random models."""

import numpy as np
import pytest

import tdtui
from tdtui.solvers import exact
from tdtui.solvers.routes import greedy_return
from tdtui.worlds.catalog import load_world
from tdtui.worlds.world import World
from tests.support import trained


def random_model(seed, states=5, actions=3):
    rng = np.random.default_rng(seed)
    return rng.dirichlet(np.ones(states), (actions, states)), rng.normal(size=(states, actions))


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(("algo", "combine"), [("value-iteration", np.max), ("policy-evaluation", np.mean)])
def test_v_after_k_sweeps_is_the_books(algo, combine, in_place):
    P, R = random_model(1)
    V = np.zeros(5)
    for _ in range(4):
        seen = V if in_place else V.copy()
        for s in range(5):
            V[s] = combine(R[s] + 0.9 * P[:, s] @ seen)
    run = trained(World.from_matrices(P, R), f"algo={algo} gamma=0.9 sweeps=4 in-place={in_place}")
    assert run.agent.state_values() == pytest.approx(V)
    assert "--sweeps stops it after 4" in run.halted


@pytest.mark.parametrize("in_place", [False, True])
def test_the_terms_shown_sum_to_the_value_stored(in_place):
    run = trained("4x3", f"algo=policy-iteration gamma=0.9 sweeps=3 in-place={in_place}")
    sweep = run.agent.latest_sweep()
    for pair in np.flatnonzero(run.world.reachable[run.world.pair_state]):
        total = sum(chance * (reward + 0.9 * value) for chance, reward, value in sweep.branches(pair))
        assert total == pytest.approx(run.values[pair])


@pytest.mark.parametrize("seed", range(5))
def test_policy_iteration_from_a_given_policy_visits_the_books_policies(seed):
    P, R = random_model(seed)
    run = trained(World.from_matrices(P, R), "algo=policy-iteration gamma=0.95 policy=0", episodes=0)
    policy, states = np.zeros(5, dtype=int), np.arange(5)
    for evaluations in range(1, 6):
        V = np.linalg.solve(np.eye(5) - 0.95 * P[policy, states], R[states, policy])
        run.advance(evaluations)
        assert run.agent.state_values() == pytest.approx(V)
        assert run.agent.greedy().reshape(5, 3).argmax(axis=1).tolist() == policy.tolist()
        policy = (R + 0.95 * (P @ V).T).argmax(axis=1)
    assert run.converged


def test_a_first_policy_that_never_ends_is_improved_all_the_same():
    run = trained("corners", "algo=policy-iteration policy=left")
    assert run.agent.state_values()[:4].tolist() == [0, -1, -2, -3]


def test_a_worlds_policy_to_predict_is_not_where_policy_iteration_starts():
    assert trained("blackjack", "algo=policy-iteration", episodes=0).settings.policy == ""


@pytest.mark.parametrize("epsilon", [0, 0.2])
@pytest.mark.parametrize("seed", range(25))
def test_free_loops_are_worth_what_value_iteration_finds(seed, epsilon):
    """Moves cost 0 or 1, and there is a way to end from everywhere, which may cost more than going on for ever."""
    rng = np.random.default_rng(seed)
    P, R = np.zeros((3, 7, 7)), -1.0 * (rng.random((7, 3)) < 0.5)
    for action in range(2):
        for state in range(6):
            np.add.at(P[action, state], rng.integers(6, size=2), 0.5)
    P[2, :, 6], P[:, 6, 6], R[:, 2], R[6] = 1, 1, -rng.integers(1, 5, 7), 0
    V = np.zeros(7)
    for _ in range(1000):
        Q = R + (P @ V).T
        V = (1 - epsilon) * Q.max(axis=1) + epsilon * Q.mean(axis=1)
    assert exact.best(World.from_matrices(P, R), 1.0, epsilon).values == pytest.approx(V, abs=1e-6)
    for evaluation in ("truncated", "exact") if not epsilon else ():
        world = World.from_matrices(P, R)
        result = tdtui.train(world, algo="policy-iteration", gamma=1, evaluation=evaluation, episodes=300)
        assert result.v[:6] == pytest.approx(V[:6], abs=1e-6)


def test_a_policy_that_never_ends_has_a_return_if_it_is_discounted_or_free():
    world = load_world("T(A,stay,A)=1, T(A,go,end)=1, R(A,stay)=2, R(A,go)=3")
    assert greedy_return(world, np.array([1.0, 0.0]), 0.75) == pytest.approx(8)
    assert greedy_return(world, np.array([1.0, 0.0]), 1.0) is None
    assert greedy_return(
        load_world("T(A,go,B)=1, T(B,go,C)=1, T(C,go,B)=1, R(A)=5"), np.zeros(3), 1.0
    ) == pytest.approx(5 / 3)
