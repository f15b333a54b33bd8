"""One setting, tried at each of several values."""

from decimal import Decimal, DecimalException
from typing import NamedTuple

from tdtui.errors import BadInput
from tdtui.settings.declarations import SETTINGS, Settings
from tdtui.settings.defaults import general_defaults
from tdtui.settings.validation import check_names, resolve, setting_named
from tdtui.worlds.world import World

MOST_VALUES = 200
FORMS = "NAME=0.1,0.5,1 or NAME=FROM:TO:STEP"


class Sweep(NamedTuple):
    name: str
    values: tuple[str, ...]  # as they would be typed

    @property
    def symbol(self) -> str:
        return SETTINGS[self.name].symbol or self.name

    @property
    def numbers(self) -> list[float] | None:
        """The values as places on an axis, unless some are words or schedules."""
        try:
            return [float(value) for value in self.values] if self.name != "policy" else None
        except ValueError:
            return None

    def over(self, world: World, settings: Settings) -> list[Settings]:
        """What `settings` would have been, had each value been asked for. They share its seed."""

        def each_with(shared: dict[str, str]) -> list[Settings]:
            return [resolve(world, settings.choices | shared | {self.name: value}) for value in self.values]

        each = each_with({})
        # So that only one thing differs, a default that gives way to one value gives way to all.
        uneven = [name for name in general_defaults(world) if len({one.text[name] for one in each}) > 1]
        shared = {name: SETTINGS[name].default for name in uneven if name not in ("policy", "alpha", "max-steps")}
        if shared:
            each = each_with(shared)
        # Each method keeps the α that suits it.
        if self.name not in ("algo", "alpha") and len({one.alpha for one in each}) > 1:
            each = each_with(shared | {"alpha": min(each, key=lambda one: one.alpha.constant).text["alpha"]})
        return each


def read_sweep(text: str) -> Sweep:
    """From `alpha=0.1,0.5,1` or `alpha=0.1:1:0.1`."""
    name, _, listed = text.partition("=")
    name = setting_named(name)
    values = stepped(listed) if ":" in listed else [value.strip() for value in listed.split(",") if value.strip()]
    if not values:
        raise BadInput(f"a sweep is {FORMS}, not '{text[:40]}'")
    check_names([name])
    if len(values) > MOST_VALUES:
        raise BadInput(f"a sweep can have up to {MOST_VALUES} values: take bigger steps")
    meanings = [SETTINGS[name].read(value) for value in values]
    for index, meaning in enumerate(meanings):
        if meaning in meanings[:index]:
            raise BadInput(f"the sweep has {values[index]} twice: put commas between values, and points in decimals")
    return Sweep(name, tuple(values))


def stepped(text: str) -> list[str]:
    """In decimal arithmetic, so that 0.1 + 0.1 + 0.1 is 0.3. At most one value past the limit."""
    try:
        first, last, step = (Decimal(part.replace("−", "-").replace(",", ".")) for part in text.split(":"))
        steps = (last - first) / step
        if steps >= 0 and all(abs(part.adjusted()) < 30 and part.is_finite() for part in (first, last, step)):
            return [f"{(first + index * step).normalize():f}" for index in range(int(steps.min(MOST_VALUES)) + 1)]
    except ValueError, DecimalException:
        pass
    raise BadInput(f"a range is FROM:TO:STEP, with a step that leads from one to the other, not '{text[:40]}'")
