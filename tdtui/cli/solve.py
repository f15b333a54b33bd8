"""`tdtui solve`: a world's exact values, from its model."""

import argparse
from collections.abc import Sequence

from tdtui.api.solving import SOLVE_SETTINGS, SolveResult, solved
from tdtui.cli.arguments import WORLD_HELP, Parser, asked_settings, world_and_settings
from tdtui.cli.data import print_json
from tdtui.cli.destinations import add_force_flag, check_destinations
from tdtui.files import PICTURE_FILE, path_in, write_text
from tdtui.solvers import exact
from tdtui.worlds.policies import policy_label
lazy from tdtui.cli.page import page_of
lazy from tdtui.cli.state_values import add_state_values, six_places
lazy from tdtui.drawing.numbers import number
lazy from tdtui.figures.result import Picture
lazy from tdtui.figures.training import favoured_pairs

EXAMPLES = """examples:
  tdtui solve cliff                    the optimal values and policy
  tdtui solve 4x3 --slip 0 --q         with another rule, and q as well as v
  tdtui solve cliff --epsilon 0.1      the best that can be done while exploring
  tdtui solve walk --policy random     a fixed policy's values
  tdtui solve cliff --policy optimal --epsilon 0.1 --json
  tdtui train 4x3 --algo value-iteration --sweeps 3     V after three sweeps"""
SWEEPING_FLAGS = ("algo", "sweeps", "iterations", "horizon", "k", "in-place", "evaluation", "init", "explain")
SWEEPING_ADVICE = (
    "for V after 3 sweeps, run `tdtui train WORLD --algo value-iteration --sweeps 3`, "
    "or `--algo policy-evaluation` with a --policy"
)


def main(arguments: Sequence[str]) -> None:
    parser = Parser("solve", "Work out a world's exact values from its model.", EXAMPLES)
    parser.advice = dict.fromkeys(SWEEPING_FLAGS, SWEEPING_ADVICE)
    parser.add_argument("world", nargs="?", default="cliff", metavar="WORLD", help=WORLD_HELP)
    parser.add_argument("--q", action="store_true", help="also list the value of every action")
    parser.add_argument("--json", action="store_true", help="print only JSON")
    parser.add_argument("--svg", metavar="F", type=path_in, help="write a slide of the values and policy")
    add_force_flag(parser)
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII only")
    parser.add_settings(SOLVE_SETTINGS)
    parser.add_world_options(("slip", "move-reward", "terminal", "form"))
    options = parser.read(arguments)
    world, asked = world_and_settings(options)
    check_destinations(options, {"svg": PICTURE_FILE}, inputs=[options.world, *asked_settings(options).values()])
    result = solved(world, asked)
    if options.svg:
        write_text(options.svg, result.svg())
    if options.json:
        print_json(result.as_json())
    else:
        show(result, options)


def show(result: SolveResult, options: argparse.Namespace) -> None:
    world, question, solution = result.world, result.question, result.solution
    policy, gamma, epsilon = question
    best = exact.optimal_pairs(world, solution)
    if not world.has_actions:
        title, picture = "The exact values", Picture("v", world, solution.values, False)
    elif policy:
        title = f"The {policy_label(policy)} policy's values"
        arrows = favoured_pairs(world, question)
        picture = Picture("v" if arrows is None else "The policy and v", world, solution.values, False, arrows)
    else:
        title = "The best ε-soft policy" if epsilon else "The best policy"
        picture = Picture("Best actions and v", world, solution.values, False, best)
    caption = f"{world.name} · γ {number(gamma, 9)}" + (f"  ε {number(epsilon, 9)}" if epsilon else "")
    with page_of(options.ascii) as page:
        page.heading(title, caption)
        for rule in result.rules:
            page.say(rule, page.palette.muted)
        q = solution.q if options.q else None
        add_state_values(page, picture, best, q, "greedy action" if policy else "best action")
        page.table([["value at the start", six_places(solution.start_value)]], headed=False)
