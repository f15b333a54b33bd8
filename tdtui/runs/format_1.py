"""Reads the runs of format 1, which kept one flat record of each learner, as today's states."""

from typing import Any

import numpy as np

from tdtui.agents.step import Step
from tdtui.runs.packed_worlds import to_attributes
from tdtui.runs.packing import STEP, Unpacker
from tdtui.runs.run_state import RunState
from tdtui.settings.declarations import Settings
from tdtui.worlds.world import Ints, World

RENAMED = {
    "count": "count",
    "over": "done",
    "ended": "terminated",
    "earned": "episode_return",
    "why": "reason",
    "next_why": "next_reason",
}
UNCOUNTED = -(2**40)  # in place of a total that the format did not keep: it stays below 0


class Format1Unpacker(Unpacker):
    def read_settings(self, text: dict[str, str], chosen: tuple[str, ...]) -> Settings:
        """Every method then chose A′ before its update."""
        return super().read_settings(text | {"next-action": "before"}, chosen)

    def run(self, packed: dict[str, Any]) -> RunState:
        world, settings = self.worlds[packed["world"]], self.settings[packed["settings"]]
        record, tables = packed["step"], self.reader.all(packed["tables"])
        step = Step(**to_attributes(record, STEP | RENAMED))
        step.total_falls = step.falls if step.count == step.time else UNCOUNTED
        return RunState(
            world,
            settings,
            self.settings[packed["stepped_with"]],
            packed["drawn"],
            step,
            agent_state(world, settings, record, tables),
            {"returns": tables["returns"], "lengths": tables["lengths"]},
            record["diverged"],
        )


def states_and_actions(world: World, pairs: Ints) -> tuple[Ints, Ints]:
    states = world.pair_state[pairs]
    return states, pairs - world.first_pair[states]


def agent_state(world: World, settings: Settings, record: dict[str, Any], tables: dict[str, Any]) -> dict[str, Any]:
    states, actions = states_and_actions(world, tables["pairs"])
    traced, size = tables["traced"], len(tables["values"])
    traced_states, traced_actions = (
        states_and_actions(world, traced) if settings.method.learns_q else (traced, 0 * traced)
    )
    every_methods = {
        "values": tables["values"],
        "visits": tables["visits"],
        "alpha": record["alpha"],
        "epsilon": record["epsilon"],
        "episode": {
            "states": np.append(states, max(0, record["next_state"])),
            "actions": actions,
            "rewards": tables["rewards"],
        },
        "traces": {"states": traced_states, "actions": traced_actions, "values": tables["traces"] * record["decay"]},
        "old_next_value": record["last_ahead"],
        "q1": tables["twins"][:size],
        "q2": tables["twins"][size:],
        "visits1": tables["twin_visits"][:size],
        "visits2": tables["twin_visits"][size:],
        "batch": {name.removeprefix("batch_"): table for name, table in tables.items() if name.startswith("batch_")},
        "largest_change": abs(record["delta"]),
        "policy": tables["plan"],
        "evaluation_sweeps": record["plan_sweeps"],
        "improved_states": record["switched"],
    }
    return {key: every_methods[key] for key in settings.agent.saved_attributes()}
