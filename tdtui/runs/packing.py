"""Turns checkpoints and histories into plain JSON values and back.

Worlds and settings are shared by many checkpoints, so each is packed once and referred to by number.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tdtui.agents.step import Step
from tdtui.runs.checkpoints import Checkpoint, Checkpoints
from tdtui.runs.episode_history import EpisodeHistory, Mark, Snapshot
from tdtui.runs.packed_arrays import ArrayReader, pack, pack_all
from tdtui.runs.packed_worlds import pack_world, to_attributes, to_keys, unpack_world
from tdtui.runs.run_state import Origin, RunState
from tdtui.runs.timeline import Change, Edit, History
from tdtui.settings.declarations import Settings
from tdtui.worlds.world import World

# Each key of the file, and the field of Step that it holds. An agent's keys are in its class's `saved`.
STEP = {
    "steps": "count",
    "episodes": "episodes",
    "cut_episodes": "cut_episodes",
    "total_return": "total_return",
    "total_falls": "total_falls",
    "time": "time",
    "done": "done",
    "return": "episode_return",
    "discount": "discount",
    "falls": "falls",
    "last_fall": "last_fall",
    "state": "state",
    "pair": "pair",
    "reason": "reason",
    "reward": "reward",
    "fell_into": "fell_into",
    "terminated": "terminated",
    "next_state": "next_state",
    "next_pair": "next_pair",
    "next_reason": "next_reason",
    "next_epsilon": "next_epsilon",
}


class Packer:
    def __init__(self) -> None:
        self._worlds: dict[World, int] = {}
        self._settings: dict[tuple[Any, ...], int] = {}

    def world(self, world: World) -> int:
        return self._worlds.setdefault(world, len(self._worlds))

    def settings(self, settings: Settings) -> int:
        return self._settings.setdefault((tuple(settings.text.items()), settings.chosen), len(self._settings))

    def shared(self) -> dict[str, Any]:
        """The worlds and settings that have been referred to."""
        return {
            "worlds": [pack_world(world) for world in self._worlds],
            "settings": [{"text": dict(text), "chosen": chosen} for text, chosen in self._settings],
        }

    def run(self, run: RunState) -> dict[str, Any]:
        return {
            "world": self.world(run.world),
            "settings": self.settings(run.settings),
            "stepped_with": self.settings(run.stepped_with),
            "drawn": run.drawn,
            "step": to_keys(run.step, STEP),
            "agent": pack_all(run.agent),
            "curves": pack_all(run.curves),
            "diverged": bool(run.diverged),
            "origin": run.origin and {"run": self.run(run.origin.state), "driven": run.origin.driven},
        }

    def checkpoint(self, checkpoint: Checkpoint) -> dict[str, Any]:
        return {"tick": checkpoint.tick, "runs": [self.run(run) for run in checkpoint.runs]}

    def edit(self, edit: Edit) -> dict[str, Any]:
        if isinstance(edit, Change):
            return {"learner": edit.learner, "settings": self.settings(edit.settings), "names": edit.names}
        return {"world": self.world(edit)}

    def history(self, history: History, checkpoint_bytes: int, present: int) -> dict[str, Any]:
        checkpoints = history.checkpoints.until(history.furthest)
        checkpoints.thin(checkpoint_bytes, present)
        episode_histories = [
            {
                "marks": [pack(np.array(column)) for column in zip(*episode_history.marks, strict=True)],
                "snapshots": [[one.episodes, pack(one.values)] for one in episode_history.snapshots],
            }
            for episode_history in history.episode_histories
        ]
        return {
            "checkpoints": [self.checkpoint(checkpoint) for checkpoint in checkpoints.kept],
            "chronicles": episode_histories,
            "edits": [[tick, [self.edit(edit) for edit in edits]] for tick, edits in history.edits.items()],
            "driven": [[tick, *actions] for tick, actions in history.driven.items()],
            "bookmarks": history.bookmarks,
            "furthest": history.furthest,
        }


class Unpacker:
    def __init__(self, shared: dict[str, Any], renamed: Mapping[str, str] | None = None) -> None:
        """`renamed` gives the name under which each user's agent has now been loaded. Nothing here loads one."""
        self.reader, self._renamed = ArrayReader(), renamed or {}
        self.worlds = [unpack_world(world, self.reader) for world in shared["worlds"]]
        self.settings = [self.read_settings(one["text"], tuple(one["chosen"])) for one in shared["settings"]]

    def read_settings(self, text: dict[str, str], chosen: tuple[str, ...]) -> Settings:
        return Settings.read(text | {"algo": self._renamed.get(text["algo"], text["algo"])}, chosen)

    def run(self, packed: dict[str, Any]) -> RunState:
        origin = packed["origin"]
        return RunState(
            self.worlds[packed["world"]],
            self.settings[packed["settings"]],
            self.settings[packed["stepped_with"]],
            packed["drawn"],
            Step(**to_attributes(packed["step"], STEP)),
            self.reader.all(packed["agent"]),
            self.reader.all(packed["curves"]),
            packed["diverged"],
            origin and Origin(self.run(origin["run"] | {"origin": None}), origin["driven"] and tuple(origin["driven"])),
        )

    def checkpoint(self, packed: dict[str, Any]) -> Checkpoint:
        return Checkpoint(packed["tick"], tuple(map(self.run, packed["runs"])))

    def edit(self, packed: dict[str, Any]) -> Edit:
        if "world" in packed:
            return self.worlds[int(packed["world"])]
        return Change(packed["learner"], self.settings[packed["settings"]], tuple(packed["names"]))

    def history(self, packed: dict[str, Any]) -> History:
        episode_histories = [
            EpisodeHistory(
                [
                    Mark(*mark)
                    for mark in zip(*(self.reader.array(column).tolist() for column in one["marks"]), strict=True)
                ],
                [Snapshot(episodes, self.reader.array(values)) for episodes, values in one["snapshots"]],
            )
            for one in packed["chronicles"]
        ]
        return History(
            Checkpoints([self.checkpoint(checkpoint) for checkpoint in packed["checkpoints"]]),
            episode_histories,
            {tick: tuple(map(self.edit, edits)) for tick, edits in packed["edits"]},
            {tick: (action, next_action) for tick, action, next_action in packed["driven"]},
            dict(packed["bookmarks"]),
            packed["furthest"],
        )
