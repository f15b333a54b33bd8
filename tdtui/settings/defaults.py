"""Defaults that depend on the method as well as on the world.

A world's `[defaults]` are for its own method. Under `[defaults.mc]` it can give others for another, which it holds as
`mc.alpha`; `[defaults.traces]` is for every method that learns Q with traces, and `[defaults.exploring-starts]` takes
the place of `[defaults.mc-control]` under that flag.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tdtui.errors import Failure
from tdtui.settings.declarations import Settings
from tdtui.solvers import exact
from tdtui.worlds.world import World

EPISODES = 500
TRACES, EXPLORING_STARTS = "traces", "exploring-starts"
QUICKLY_SOLVED = 1000  # states
CUT = "10000"  # steps, for a world whose episodes can end


def general_defaults(world: World) -> dict[str, str]:
    return {name: text for name, text in world.defaults.items() if "." not in name and name != "episodes"}


def own_defaults(world: World, settings: Settings) -> dict[str, str]:
    """Those that the world gives for this method."""
    groups = [settings.algo, *([TRACES] if settings.uses_traces and settings.method.learns_q else [])]
    if settings[EXPLORING_STARTS]:
        groups = [EXPLORING_STARTS]
    found: dict[str, str] = {}
    for group in groups:
        prefix = f"{group}."
        found |= {key.removeprefix(prefix): text for key, text in world.defaults.items() if key.startswith(prefix)}
    return found


def default_episodes(world: World, settings: Settings) -> int:
    if world.recording:
        return world.recording.episodes
    if settings.sweeps:
        return settings.sweeps
    general = None if settings.method.sweeps else world.defaults.get("episodes")
    return int((own_defaults(world, settings).get("episodes") or general or str(EPISODES)).replace(",", ""))


def method_defaults(world: World, settings: Settings) -> dict[str, str]:
    """What should replace the world's general defaults, in `settings`, for this method.

    A default that a user wrote in a world's file stays. On a recording, the only change is that Monte Carlo averages
    its returns, as homework expects.
    """
    found = {}
    if world.recording:
        if settings.agent.averages_returns and "alpha" not in world.defaults:
            found["alpha"] = "1/n"
    elif not settings.method.sweeps:
        found = dict(settings.agent.defaults_in(world))
        if "alpha" in found and not is_lower(found["alpha"], settings):
            del found["alpha"]
        cut = found.pop("max-steps", CUT)
        if "max-steps" not in world.defaults and world.outcomes.ends.any():
            found["max-steps"] = cut
    found = {name: text for name, text in found.items() if name not in world.default_places}
    found |= own_defaults(world, settings)
    found.pop("episodes", None)
    is_written = "alpha" in world.default_places or world.recording
    if settings.lam and not settings.method.learns_q and not is_written:
        alpha = Settings.read({"alpha": found.get("alpha", settings.text["alpha"])}).alpha
        if not alpha.power:
            one_digit = float(f"{alpha.constant / steps_credited(world, settings):.1g}")
            found["alpha"] = f"{one_digit:g}"
    return found


def is_lower(alpha: str, settings: Settings) -> bool:
    """A method's number for α only ever lowers the world's. Its schedule always replaces it."""
    rate = Settings.read({"alpha": alpha}).alpha
    return bool(rate.power) or (not settings.alpha.power and rate.constant < settings.alpha.constant)


def steps_credited(world: World, settings: Settings) -> float:
    """Σ (γλ)ᵗ over an episode. One δ reaches that many visits, which may all be to one state, so α is divided by it."""
    fade = settings.gamma * settings.lam
    most = min(settings.max_steps, 1 / (1 - fade)) if fade < 1 else settings.max_steps
    if len(world.states) <= QUICKLY_SOLVED:
        counting = replace(world, outcomes=replace(world.outcomes, reward=np.ones(len(world.outcomes.reward))))
        with suppress(Failure):  # the policy may never end
            policy = exact.named_policy(world, settings.policy, settings.gamma, settings.epsilon.constant)
            return exact.evaluate(counting, policy, fade).start_value
    return most
