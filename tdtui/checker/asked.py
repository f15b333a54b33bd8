"""Holds the fitted method and its constants to what was asked for, and to the program's own variables."""

from dataclasses import replace

from tdtui.agents.methods import METHODS
from tdtui.agents.traces import TRACE_KINDS
from tdtui.checker import step_sizes
from tdtui.checker.findings import Findings
from tdtui.checker.report import Mistake, number
from tdtui.checker.search import Fit


def judge_constants(found: Findings, fit: Fit, alone: bool) -> None:
    """A constant that was inferred can hide a mistake: a missing γ looks like γ = 1.

    `alone` says that this is the file's only training loop, so that an unused α cannot be another's.
    """
    rule, asked, constants = fit.rule, found.asked, found.constants
    named = constants.first("gamma")
    wanted = asked.get("gamma", rule.gamma if rule.gamma in named or not named else named[0])
    if wanted != rule.gamma:
        source = f"--gamma is {number(wanted)}" if "gamma" in asked else f"its own γ is {number(wanted)}"
        if rule.gamma == 1:
            found.report.gamma = wanted
            says = f"It leaves γ out of the update, although {source}."
            found.add("discount-misused", says, found.first_difference(fit, gamma=wanted))
        elif "gamma" in asked:
            says = f"It discounts by {number(rule.gamma)}, but {source}."
            found.add("discount-misused", says, found.first_difference(fit, gamma=wanted))
        else:
            found.report.warnings.append(f"It discounts by {number(rule.gamma)}, although {source}.")
    judge_alpha(found, fit, alone)
    for setting, option in (("lambda", "lam"), ("n", "n")):
        if setting in asked and option in rule.options and asked[setting] != rule.options[option]:
            says = f"Its {setting} is {number(rule.options[option])}, but --{setting} is {number(asked[setting])}."
            found.add(
                "wrong-setting", says, found.first_difference(fit, options={**rule.options, option: asked[setting]})
            )
    if "visits" in asked and found.report.more.get("visits", asked["visits"]) != asked["visits"]:
        says = f"It is {found.report.more['visits']}-visit Monte Carlo, but --visits asks for {asked['visits']}."
        found.add("wrong-visit", says, found.first_difference(fit, options={"first_visit": asked["visits"] == "first"}))
    if "trace" in asked and found.report.more.get("trace", asked["trace"]) != asked["trace"]:
        says = f"Its traces are {found.report.more['trace']}, but --trace asks for {asked['trace']}."
        options = {**rule.options, "trace_kind": TRACE_KINDS.index(asked["trace"])}
        found.add("wrong-setting", says, found.first_difference(fit, options=options))


def judge_alpha(found: Findings, fit: Fit, alone: bool) -> None:
    used, named = found.report.alpha, found.constants.first("alpha")
    replaces = all(abs(alpha - 1) < 1e-6 for replay in fit.replays for alpha in replay.alphas) and used == 1
    wanted = found.constants.asked_alpha()
    if replaces and fit.rule.method.averages_returns and 1 not in named:
        says = "It stores each return in place of the old value, and so forgets earlier episodes. It needs their mean."
        found.add("wrong-return", says, found.first_difference(fit, alpha=wanted or step_sizes.by_count()))
    elif replaces and 1 not in named and (wanted or (named and alone)):
        says = "It stores the target in place of the old value, and never uses α. It needs old + α × (target − old)."
        found.add("overwrites", says, found.first_difference(fit, alpha=wanted or step_sizes.constant(named[0])))
    elif wanted and used is not None:
        asked = wanted.label or found.asked["alpha"].constant
        has_decayed = fit.alpha_varies and isinstance(used, float) and used < found.asked["alpha"].constant
        if "alpha-decay" in found.asked and used == asked:
            found.add("wrong-setting", "Its α does not decay as asked.", found.first_difference(fit, alpha=wanted))
        elif used != asked and not has_decayed:
            says = f"Its α is {number(used)}, but --alpha is {number(asked)}."
            found.add("wrong-setting", says, found.first_difference(fit, alpha=wanted))
    elif named and isinstance(used, float) and fit.rule.alpha is step_sizes.SOLVED_CONSTANT:
        found.report.warnings.append(f"Its step size is {number(used)}, although its own α is {number(named[0])}.")


def is_what_was_asked(found: Findings) -> bool:
    """Students say "Monte Carlo" for both prediction and control."""
    algo, more, asked = found.report.algo, found.report.more, found.asked
    same = asked.get("algo", algo) == algo or (asked.get("algo"), algo) == ("mc", "mc-control")
    has_lambda = "lambda" not in asked or bool(asked["lambda"]) == ("lambda" in more)
    return same and has_lambda and ("n" not in asked or (asked["n"] > 1) == ("n" in more))


def judge_method(found: Findings) -> None:
    """Called when none of the file's loops is what was asked for."""
    if not found.fit or not found.fit.confirmed:
        return
    asked, rule = found.asked, found.fit.rule
    options = {"lam": asked.get("lambda", 0.0), "n": asked.get("n", 1)}
    needs = {name for name, used in (("lambda", options["lam"] > 0), ("n", options["n"] > 1)) if used}
    method = METHODS[asked.get("algo", rule.method.algo)].variant(needs)
    title = method.title.replace("{n}", str(options["n"]))
    says = f"This is {found.report.title}, but {title} was asked for: {method.rule.replace('{n}', str(options['n']))}"
    mismatch = None
    if method.learns_q == found.natural.learns_q and method.has_two_tables == found.natural.double:
        epsilon = found.constants.epsilons()[0]
        mismatch = found.first_difference(found.fit, method=method, variants=(), options=options, epsilon=epsilon)
        found.right_rule = replace(
            found.right_rule or rule, method=method, variants=(), options=options, epsilon=epsilon
        )
    if mismatch:
        found.add("wrong-method", says, mismatch)
    else:
        found.report.mistakes.append(Mistake("wrong-method", found.report.update, 1, None, None, says))
