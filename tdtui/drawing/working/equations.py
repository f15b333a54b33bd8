"""A method's equation: the one that it declares, or else the one that its latest update followed."""

import re

from tdtui.drawing.working.arithmetic import symbolic
from tdtui.drawing.working.notes import RULE, Note, Part, Phase, Role, subscripted
from tdtui.explain.terms import Term, extreme, leaves, read
from tdtui.runs.live import LiveRun

ESTIMATE = r"[QV][₁₂]?(?:\((?:S,A|s,a|S|s)\))?"
TOKENS: dict[str, tuple[str, Role]] = {
    "new": (rf"{ESTIMATE}(?= ←)|^V\(s\)", "new"),
    "entry": (r"[QV][₁₂]?\((?:S,A|S)\)", "entry"),
    "reward": (r"(?<![\w,])(?:R|r|Gλ?)(?![\w|′])", "reward"),
    "alpha": ("α", "alpha"),
    "delta": (r"\(δ\+d\)|δ", "delta"),
    "trace": (r"\b[eW]\b", "trace"),
}


def equation(run: LiveRun) -> Note:
    settings = run.stepped_with
    agent = settings.agent
    if not agent.rule:
        return Note(Phase.CHOOSE, followed_rule(run), RULE)
    rule, bootstrap = agent.rule.replace("{n}", str(settings.n)), agent.bootstrap
    if "₁" in rule and (main := run.latest.main) and subscripted(main.table).endswith("₂"):
        rule, bootstrap = (text.translate(str.maketrans("₁₂", "₂₁")) for text in (rule, bootstrap))
    head, separator, meaning = rule.partition(";  ") if agent.waits else (rule, "", "")
    remark: list[Part] = [(separator + meaning, "aside")] if meaning else []
    return Note(Phase.CHOOSE, [*coloured(head, bootstrap), *remark], RULE)


def coloured(rule: str, bootstrap: str) -> list[Part]:
    tokens = ({"next_value": (re.escape(bootstrap), "next value")} if bootstrap else {}) | TOKENS
    parts: list[Part] = []
    end = 0
    for found in re.finditer("|".join(f"(?P<{name}>{pattern})" for name, (pattern, _) in tokens.items()), rule):
        parts += [rule[end : found.start()], (found[0], tokens[str(found.lastgroup)][1])]  # type: ignore[list-item]
        end = found.end()
    return [*parts, rule[end:]]


def followed_rule(run: LiveRun) -> list[Part]:
    update, step = run.latest.main, run.step
    if update is None:
        return [(f"{run.settings.title}: {run.settings.method.about}", "aside")]

    def name_of(term: Term) -> str:
        table, state = subscripted(term.name), run.state_of(term.index)
        is_next = state == step.next_state and (id(term) in bootstrapped or state != step.state)
        where = "S′" if is_next else "S" if state == step.state else run.world.states[state]
        if not run.learns_q:
            return f"{table}({where})"
        if term.row or extreme(term):
            return f"{table}({where},{'a' if extreme(term) else run.world.action_name(term.index)})"
        is_taken = term.index == step.next_pair and run.learns_from_next_action
        action = "A′" if is_next and is_taken else "A" if term.index == step.pair and not is_next else ""
        return f"{table}({where},{action or run.world.action_name(term.index)})"

    next_value = run.latest.next_value
    bootstrapped = {id(leaf) for leaf in leaves(0.0 if next_value is None else next_value)}
    roles: dict[int, Role] = dict.fromkeys(bootstrapped, "next value")
    if update.parts:
        roles[id(update.parts.step_size)] = "alpha"
    own = read(update.old, "entry", update.table, update.entry)
    return [(name_of(own), "new"), " ← ", *symbolic(update.expression, name_of, roles)]
