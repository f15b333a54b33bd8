"""However a moment is reached, it must be the same moment."""

import random
import sys
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from tdtui.agents.methods import METHODS
from tdtui.errors import Failure
from tdtui.runs import checkpoints, interruption, live, saving, timeline
from tdtui.runs.interruption import Interrupted, is_inside
from tdtui.runs.live import LiveRun
from tdtui.runs.timeline import Change, Goal, Timeline
from tdtui.settings.validation import amend
from tdtui.worlds.editing import edit_cell
from tdtui.worlds.world import NONE
from tests.support import settings_for, trained, world_named

LEARNERS = [
    *((f"algo={name}",) for name in METHODS),
    ("algo=sarsa lambda=0.8 trace=dutch",),
    ("algo=qlearning lambda=0.8 epsilon=1/k",),
    ("algo=expected-sarsa n=3 alpha=1/n",),
    ("algo=mc visits=first alpha-decay=0.9",),
    ("algo=td batch=true",),
    ("algo=lambda-return lambda=0.5 policy=optimal",),
    ("algo=sarsa", "algo=qlearning"),
    ("algo=td lambda=0.5", "algo=mc batch=true"),
]


def begin(name, learners):
    world = world_named(name)
    return Timeline.begin(world, [settings_for(world, text) for text in learners])


def plain(state):
    """Traces may be in any order."""
    if "traces" in state:
        traces = state["traces"]
        state = state | {"traces": sorted(zip(*(traces[key].tolist() for key in sorted(traces)), strict=True))}
    return {key: plain(held) if isinstance(held, dict) else np.asarray(held).tolist() for key, held in state.items()}


def state_of(run):
    state = run.state()
    tables = plain(run.agent.state()), plain(state.curves)
    assert plain(state.agent) == tables[0]  # the run's flat copies are of what the agent holds
    assert (run.values.tolist(), run.visits.tolist()) == (tables[0]["values"], tables[0]["visits"])
    return state.step, state.drawn, tables, state.settings, state.stepped_with, state.world.grid


def past_of(line):
    pasts = [one.until(run.step.episodes) for one, run in zip(line.history.episode_histories, line.runs, strict=True)]
    return [(past.marks, [(one.episodes, one.values.tolist()) for one in past.snapshots]) for past in pasts]


def played_straight(name, learners, script, last):
    """A step at a time on bare runs: no checkpoint, no log, no slices."""
    runs = [LiveRun(run.world, run.settings) for run in begin(name, learners).runs]
    for tick in range(last + 1):
        deeds = [deed for at, deed in script if at == tick]
        drive = next((deed for deed in deeds if type(deed) is tuple), None)
        level = min(run.step.episodes for run in runs)
        for run in runs:
            if tick and run.step.episodes == level:
                run.drive(*drive) if drive else run.advance(run.step.count + 1)
        for deed in deeds:
            if isinstance(deed, Change):
                runs[deed.learner].change(deed.settings, deed.names)
            elif deed is not drive:
                for run in runs:
                    run.move_to(deed)
    return runs


def random_edit(rng, line):
    if rng.random() < 0.5:
        learner, name = rng.randrange(len(line.runs)), rng.choice(["alpha", "gamma", "epsilon", "lambda"])
        settings = amend(line.world, line.runs[learner].settings, {name: rng.choice(["0", "0.3", "0.9"])})
        return Change(learner, settings, (name,))
    row, column, kind = rng.randrange(3), rng.randrange(4), rng.choice(["wall", "floor", "goal", "start", "hole", None])
    agents = [NONE if run.step.done else run.step.next_state for run in line.runs]
    return [edit_cell(line.world, row, column, kind, None if kind else 2.0, agent) for agent in agents][-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("learners", LEARNERS, ids=" vs ".join)
def test_any_history_equals_the_same_played_straight(learners, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(timeline, "CHECKPOINT_EVERY", 0.0002)
    monkeypatch.setattr(checkpoints, "BUDGET", 150_000)
    learners = [f"{text} max-steps=12 seed={seed}" for text in learners]
    rng, line, script = random.Random(seed), begin("4x3", learners), []
    for _ in range(40):
        deed = rng.choice(["step", "step", "tick", "episode", "edit", "drive", "save"])
        if deed == "step":
            line.advance(Goal(tick=line.tick + rng.choice([1, 5, 40])))
        elif deed == "tick":
            line.advance(line.head_for_tick(rng.randint(max(0, line.tick - 30), line.history.furthest)))
        elif deed == "episode":
            line.advance(line.head_for_episode(max(0, line.episodes + rng.randint(-2, 1))))
        elif deed == "save":
            saving.save(line, tmp_path / "run.json")
            line = saving.load(tmp_path / "run.json")
        elif deed == "edit":
            with suppress(Failure):
                line.edit(edit := random_edit(rng, line))
                script = [*(done for done in script if done[0] <= line.tick), (line.tick, edit)]
        elif not line.runs[0].settings.method.sweeps:
            actions = rng.randrange(4), rng.randrange(-1, 4)
            script = [*(done for done in script if done[0] <= line.tick), (line.tick + 1, actions)]
            line.drive(*actions)
    for tick in (line.tick, line.history.furthest, line.tick // 2):
        line.advance(line.head_for_tick(tick))
        straight = played_straight("4x3", learners, script, tick)
        assert list(map(state_of, line.runs)) == list(map(state_of, straight))

    # The curves, too, are those of a run that never looked back.
    fresh = begin("4x3", learners)
    for tick, deed in (done for done in script if done[0] <= line.tick):
        fresh.advance(Goal(tick=tick - (type(deed) is tuple)))
        fresh.drive(*deed) if type(deed) is tuple else fresh.edit(deed)
    fresh.advance(Goal(tick=line.tick))
    assert past_of(line) == past_of(fresh)


@pytest.mark.parametrize("text", ["algo=qlearning", "algo=sarsa lambda=0.9", "algo=double-q"])
def test_a_live_run_in_any_slices_is_the_headless_run(text):
    line, rng, headless = begin("cliff", [text]), random.Random(0), trained("cliff", text, episodes=60)
    while line.episodes < 60:
        line.advance(Goal(tick=line.tick + rng.choice([1, 7, 900]), episodes=60), seconds=rng.choice([1e-5, 1]))
    assert (line.tick, line.runs[0].values.tolist()) == (headless.step.count, headless.values.tolist())


WAITING = [
    ("algo=mc visits=first",),
    ("algo=mc behaviour=random policy=optimal",),
    ("algo=mc-control alpha-decay=0.9 epsilon=1/k",),
    ("algo=mc-control exploring-starts=true",),
    ("algo=off-policy-mc",),
    ("algo=lambda-return lambda=0.5",),
    ("algo=sarsa n=6",),
    ("algo=td n=6",),
    ("algo=mc", "algo=lambda-return lambda=0.5"),
    ("algo=mc-control", "algo=sarsa n=6"),
    ("algo=qlearning", "algo=mc-control"),
]


@pytest.fixture
def stops(monkeypatch):
    """Any episode counts as long, and its updates are often stopped at a random line. These are the lines."""
    rng, stops = random.Random(0), []

    @contextmanager
    def at_a_random_line(code, gives_way):
        lines = iter(range(rng.choice([rng.randrange(120), 10**9])))

        def trace(frame, event, argument):
            if event == "line" and next(lines, None) is None:
                stops.append(frame.f_lineno)
                raise Interrupted
            return trace

        sys.settrace(lambda frame, *_: trace if is_inside(code, frame) else None)
        try:
            yield
        finally:
            sys.settrace(None)

    monkeypatch.setattr(interruption, "interrupting", at_a_random_line)
    monkeypatch.setattr(live, "LONG_EPISODE", 2)
    return stops


@pytest.mark.parametrize("name", ["4x3", "shortcut"])
@pytest.mark.parametrize("learners", WAITING, ids=" vs ".join)
def test_updates_that_are_stopped_at_any_line_leave_no_mark(name, learners, stops):
    rng, learners = random.Random(str(learners)), [f"{text} max-steps=13" for text in learners]
    line, straight = begin(name, learners), begin(name, learners)
    first = line.world.changes[0][0] - 100 if line.world.changes else 0
    for one in (line, straight):
        one.advance(Goal(tick=first, explained=True))  # such a goal never gives way
    while line.tick < first + 200:
        if rng.random() < 0.1:
            settings = amend(line.world, line.runs[0].settings, {"gamma": rng.choice(["0.8", "0.9"])})
            for one in (line, straight):
                one.edit(Change(0, settings, ("gamma",)))
        line._play(line.tick + rng.choice([1, 2, 9]), Goal(), bool)
        straight.advance(Goal(tick=line.tick, explained=True))
        for run, other in zip(line.runs, straight.runs, strict=True):
            assert plain(run.agent.state()) == plain(other.agent.state())
            assert (run.step, run.rng.drawn, run.stepped_with) == (other.step, other.rng.drawn, other.stepped_with)
            assert run.before_latest().step == other.before_latest().step
    assert stops and past_of(line) == past_of(straight)
    assert list(map(state_of, line.runs)) == list(map(state_of, straight.runs))


def test_the_end_of_a_long_episode_gives_way_to_a_key_and_is_then_taken_whole():
    line = begin("cliff", ["algo=mc-control epsilon=0 ties=first max-steps=400000"])  # it goes up for ever
    run = line.runs[0]
    line.advance(Goal(tick=399_999))
    answers = iter([False])  # the key comes once the step has begun
    assert not line.advance(Goal(tick=400_000), gives_way=lambda: next(answers, True))
    assert (line.tick, run.step.episodes, run.values.any(), run.visits.any()) == (399_999, 0, False, False)
    assert line.advance(Goal(tick=400_000))
    assert run.visits.sum() == 400_000


def test_giving_way_keeps_a_world_that_changed_earlier_in_the_episode():
    run = begin("shortcut", ["algo=mc-control epsilon=0 ties=first max-steps=400000"]).runs[0]
    changed = run.world.changes[0][1]
    run.advance(399_999)
    assert not interruption.advance_or_give_way([run], 1, lambda: True)
    assert run.world is changed


def test_two_learners_stay_level_and_each_runs_as_it_would_alone():
    line = begin("cliff", ["algo=sarsa", "algo=qlearning"])
    while line.episodes < 20:
        line.advance(Goal(tick=line.tick + 13, episodes=20))
        assert abs(line.runs[0].step.episodes - line.runs[1].step.episodes) <= 1
    for run, text in zip(line.runs, ["algo=sarsa", "algo=qlearning"], strict=True):
        assert run.values.tolist() == trained("cliff", text, episodes=20).values.tolist()


def test_two_predictors_get_the_same_transitions():
    line = begin("blackjack", ["algo=td", "algo=mc"])
    for tick in range(1, 300):
        line.advance(Goal(tick=tick))
        assert len({(run.step.count, run.step.pair, run.step.next_state) for run in line.runs}) == 1


def test_a_long_history_is_thinned_and_still_exact(monkeypatch):
    monkeypatch.setattr(checkpoints, "BUDGET", 200_000)
    monkeypatch.setattr(timeline, "CHECKPOINT_EVERY", 0.001)
    line = begin("walk", ["algo=td"])
    line.advance(Goal(episodes=20_000))
    marks = line.history.episode_histories[0].marks
    assert sum(checkpoint.size for checkpoint in line.history.checkpoints.kept) <= 200_000
    assert len(marks) < 4000
    line.advance(line.head_for_episode(7777))
    headless = trained("walk", "algo=td", episodes=10_000, episodes_kept=10_000)
    assert line.runs[0].values.tolist() == trained("walk", "algo=td", episodes=7777).values.tolist()
    assert (10_000, headless.step.count, np.sum(headless.curves.returns.tolist())) in marks


@pytest.mark.parametrize("learners", LEARNERS, ids=str)
def test_a_jump_onto_an_old_checkpoint_has_its_working(learners):
    line, straight = begin("4x3", learners), begin("4x3", learners)
    for tick in range(3, 90, 3):
        line.advance(Goal(tick=tick))
        line.keep_checkpoint()
    for tick in [checkpoint.tick for checkpoint in line.history.checkpoints.kept[1:]]:
        line.advance(line.head_for_tick(tick))
        straight.advance(Goal(tick=tick))
        for run, other in zip(line.runs, straight.runs, strict=True):
            assert run.can_explain and run.latest.before == other.latest.before


@pytest.mark.parametrize("learners", LEARNERS, ids=str)
def test_a_step_worked_out_as_it_is_taken_is_the_one_that_a_replay_finds(learners):
    explained, replayed = begin("4x3", learners), begin("4x3", learners)
    for tick in (1, 2, 30, 29, 31):
        explained.advance(explained.head_for_tick(tick))
        replayed.advance(Goal(tick=replayed.head_for_tick(tick).tick))
        for one, other in zip(explained.runs, replayed.runs, strict=True):
            assert state_of(one) == state_of(other)
            assert (one.latest.updates, one.latest.before) == (other.latest.updates, other.latest.before)


@pytest.mark.parametrize("learners", [*LEARNERS, ("algo=value-iteration", "algo=sarsa max-steps=7")])
def test_the_start_of_an_episode_is_the_end_of_the_one_before(learners):
    line = begin("4x3", learners)
    began = {0: 0}
    for tick in range(1, 60):
        line.advance(Goal(tick=tick))
        start = max(began.values())
        began.setdefault(line.episodes, line.tick)
        rewound = line.copy()
        rewound.advance(rewound.head_for_episode_start())
        assert rewound.tick == start


def test_going_back_an_episode_works_out_both_learners_last_steps_on_the_way(monkeypatch):
    monkeypatch.setattr(timeline, "CHECKPOINT_EVERY", float("inf"))
    monkeypatch.setattr(timeline, "CHUNK_SECONDS", 1e6)
    line, forward = (begin("cliff", ["algo=sarsa", "algo=qlearning"]) for _ in range(2))
    line.advance(Goal(episodes=4))
    forward.advance(Goal(episodes=3))
    line.advance(line.head_for_episode_start())
    assert len({run.step.time for run in line.runs}) == 2 and all(run.is_explained for run in line.runs)
    assert [run.latest.before for run in line.runs] == [run.latest.before for run in forward.runs]


@pytest.mark.parametrize(
    "text",
    [
        "algo=mc visits=first",
        "algo=mc-control",
        "algo=lambda-return lambda=0.5",
        "algo=off-policy-mc",
        "algo=mc behaviour=random policy=optimal weighting=ordinary",
        "algo=tree-backup n=4",
        "algo=sarsa n=4 behaviour=random target-epsilon=0.5",
    ],
)
def test_a_step_before_an_episodes_first_update_needs_no_replay(text):
    (run,), spared = begin("4x3", [text]).runs, 0
    for count in range(1, 80):
        run.advance(count)
        if run._is_only_waiting:
            spared += 1
            assert run.latest == run._replay(run._origin, 2000)
    assert spared
