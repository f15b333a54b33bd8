"""`tdtui.make_env`. It is apart from its class so that `help(tdtui)` and `import *` work without Gymnasium."""

from tdtui.api.inputs import WorldLike, load_world
lazy from tdtui.api.gym_env import WorldEnv


def make_env(
    world: WorldLike = "cliff", max_steps: int | None = None, render_mode: str | None = None, **options: object
) -> WorldEnv:
    """An episode is truncated at `max_steps`, or else where the world itself says. `options` shape the world."""
    loaded = load_world(world, **options)
    if loaded.recording:
        raise ValueError("a recording has no model, so it cannot be an environment")
    limit = max_steps or int(loaded.defaults.get("max-steps", "0").replace(",", "")) or None
    return WorldEnv(loaded, limit, render_mode)
