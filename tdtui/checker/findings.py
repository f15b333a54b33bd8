"""Turns a difference between a program and our agent into a mistake in the report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tdtui.checker.constants import Constants
from tdtui.checker.endings import REMARKS, readings_of
from tdtui.checker.evidence import Evidence
from tdtui.checker.replay import Mismatch, Replay, Rule, first_mismatch
from tdtui.checker.report import LoopReport, Mistake, two_numbers
from tdtui.checker.search import Fit


class Findings:
    """About one loop. Its runs are the program's own, and then the probe if there is one."""

    def __init__(self, runs: Sequence[Evidence], constants: Constants, report: LoopReport) -> None:
        self.runs, self.natural, self.constants, self.asked = runs, runs[0], constants, constants.asked
        self.report = report
        self.fit: Fit | None = None
        self.mismatches: dict[Mistake, Mismatch] = {}
        self.right_rule: Rule | None = None  # the fitted one, with every mistake put right

    def mistake(self, id: str, says: str, mismatch: Mismatch) -> Mistake:
        evidence, transition = mismatch.evidence, mismatch.transition
        expected, got = two_numbers(mismatch.expected, mismatch.got)
        should = "should stay" if mismatch.expected == mismatch.old else "should be"
        did = "stayed" if mismatch.got == mismatch.old else "became"
        numbers = f"{evidence.entry_name(mismatch.entry)} {should} {expected}, and {did} {got}."
        place = transition.place or self.report.update
        mistake = Mistake(id, place, transition.number, mismatch.expected, mismatch.got, says, numbers, evidence.probe)
        self.mismatches[mistake] = mismatch
        return mistake

    def right_replay[SomeReplay: Replay](self, evidence: Evidence, kind: type[SomeReplay]) -> SomeReplay:
        """Of the fitted rule with every mistake put right."""
        assert self.right_rule
        like = next((one for one in self.fit.replays if one.evidence is evidence), None) if self.fit else None
        replay = kind(self.right_rule, evidence, like)
        for ending, readings in like.readings.items() if like else ():
            if (remark := REMARKS.get((ending, readings[0]))) and remark.id:
                replay.readings[ending] = readings_of(ending, replay.agent)[:1]
        return replay

    def with_all_put_right(self, mistake: Mistake) -> Mistake:
        """Its step was found with the other mistakes left in, but the number that it should give is the right one."""
        if mismatch := self.mismatches.get(mistake):
            replay = self.right_replay(mismatch.evidence, Replay)
            for transition in mismatch.evidence.transitions:
                found = replay.take(transition)
                if transition is mismatch.transition:
                    return self.mistake(mistake.id, mistake.says, found) if found else mistake
        return mistake

    def add(self, id: str, says: str, mismatch: Mismatch | None) -> None:
        if mismatch and all((id, says) != (one.id, one.says) for one in self.report.mistakes):
            self.report.mistakes.append(self.mistake(id, says, mismatch))

    def keep(self, mistake: Mistake, needs_time_limit: bool) -> None:
        if needs_time_limit and mistake.in_probe and not self.natural.learns_q:  # a fixed policy may never be so slow
            self.report.notes.append(f"If an episode ran out of time, it would go wrong. {mistake.says}")
        else:
            self.report.mistakes.append(mistake)

    def first_difference(self, fit: Fit, **corrections: Any) -> Mismatch | None:
        """The first step at which the program differs from its rule, once that is corrected."""
        rule = replace(fit.rule, **corrections)
        if self.right_rule and "variants" not in corrections:
            self.right_rule = replace(self.right_rule, **corrections)
        return first_mismatch(Replay(rule, one.evidence, like=one).run() for one in fit.replays)
