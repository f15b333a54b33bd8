"""Plays a script as a run: the steps are the program's, and the agent only repeats its writes."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from tdtui.agents.agent import Agent
from tdtui.agents.environments import Environment, Replay
from tdtui.agents.loop import Watch
from tdtui.agents.methods import Method
from tdtui.checker.watch.script import Script
from tdtui.explain.record import StepRecord
from tdtui.explain.updates import Update
from tdtui.runs.live import LiveRun
from tdtui.runs.run import ENDLESS
from tdtui.runs.timeline import Timeline
from tdtui.settings.declarations import Settings


class ProgramAgent(Agent):
    script: ClassVar[Script]
    compiles = False
    saved: ClassVar[Mapping[str, str]] = {"row": "row"}

    def setup(self) -> None:
        self.row = 0  # the steps repeated so far
        self.restore_values(self.script.initial)
        self.alpha, self.epsilon = self.script.checked[0].alpha, self.script.epsilons[0]

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        script = self.script
        for entry, value in script.writes[self.row]:
            if self.learns_q:
                state = script.world.pair_state.item(entry)
                self.Q[state][entry - self.first_pair[state]] = value
            else:
                self.V[entry] = value
        self.alpha, self.epsilon = script.checked[self.row].alpha, script.epsilons[self.row]
        self.row += 1


class ProgramRun(LiveRun):
    @property
    def script(self) -> Script:
        assert issubclass(self.settings.agent, ProgramAgent)
        return self.settings.agent.script

    def _new_environment(self) -> Environment:
        self.initial = self.script.initial
        return Replay(self.script.log, self.rng)

    def advance(self, steps: int = ENDLESS, episodes: int = ENDLESS, watch: Watch | None = None) -> bool:
        return super().advance(min(steps, len(self.script.transitions)), episodes, watch)

    @property
    def halted(self) -> str | None:
        return "this is as far as it was recorded" if self.step.count >= len(self.script.transitions) else None

    def explain(self, most: float = math.inf) -> StepRecord:
        """Only what was written: the program's arithmetic is not known."""
        script, record = self.script, StepRecord()
        for (_, s, a), old, _, new in script.checked[self.step.count - 1].comparisons if self.step.count else ():
            for entry in script.entries(s, a):
                record.updates.append(Update(self.agent.table_name, entry, old, new, new))
                if new != old:
                    record.before[entry] = old
        return record

    def before_latest(self, spare: LiveRun | None = None) -> None:
        return None


def timeline_of(script: Script) -> Timeline:
    rule, recording = script.rule, script.log.recording
    assert recording
    facts = {name: getattr(rule.method, name) for name in ("algo", "learns_q", "on_policy")}
    agent = type("ProgramAgent", (ProgramAgent,), {"script": script, "title": script.judge.report.title, **facts})
    text = {
        "gamma": str(rule.gamma),
        "epsilon": str(script.epsilons[-1]),
        "policy": script.policy if script.has_model else "",
        "max-steps": str(np.diff(recording.ends, prepend=0).max()),
        "seed": str(script.judge.asked.get("seed", 0)),
    }
    settings = replace(Settings.read(text), method=Method(rule.method.algo, (agent,)))
    return Timeline([ProgramRun(script.world, settings)])
