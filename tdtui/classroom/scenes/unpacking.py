"""Unpacks scenes. Whatever the last one already held is not unpacked again."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tdtui.classroom.scenes.charts import unpack_chart
from tdtui.classroom.scenes.scene import Scene
from tdtui.classroom.wire import PackedScene
from tdtui.lessons.lesson import Lesson
from tdtui.lessons.reading import read_lesson
from tdtui.runs.checkpoints import Checkpoints
from tdtui.runs.episode_history import EpisodeHistory, Mark, Snapshot
from tdtui.runs.packed_worlds import unpack_world
from tdtui.runs.packing import Unpacker
from tdtui.runs.timeline import Edit, History
from tdtui.worlds.world import World

type Unpacking[Value] = Callable[[Unpacker, Any], Value]


class SceneUnpacker:
    def __init__(self) -> None:
        self._lines: dict[int, bytes] = {}
        self._parts: dict[int, Any] = {}

    def unpack(self, scene: PackedScene) -> Scene:
        """Raises AgentNotLoaded for the run of a user's own agent: nothing here loads one."""
        self._lines = scene.parts
        self._parts = {number: part for number, part in self._parts.items() if number in scene.parts}
        return self._unpacked(scene.body, self._scene)

    def _scene(self, unpacker: Unpacker, packed: dict[str, Any]) -> Scene:
        history = History(
            Checkpoints([self._part(number, Unpacker.checkpoint) for number in packed["checkpoints"]]),
            [
                EpisodeHistory(self._joined(marks, unpack_marks), self._joined(snapshots, unpack_snapshots))
                for marks, snapshots in packed["episodes"]
            ],
            dict(self._joined(packed["edits"], unpack_edits)),
            dict(self._joined(packed["driven"], unpack_driven)),
            packed["bookmarks"],
            packed["furthest"],
        )
        lesson, spreads = packed["lesson"], packed["spreads"]
        return Scene(
            unpacker.checkpoint(packed["present"]),
            history,
            {role: unpacker.run(run) for role, run in packed["extras"].items()},
            packed["ui_state"],
            None if lesson is None else self._part(lesson, unpack_lesson),
            None if spreads is None else self._part(spreads, lambda inner, chart: unpack_chart(chart, inner.reader)),
        )

    def _joined[Value](self, numbers: list[int], unpacking: Unpacking[list[Value]]) -> list[Value]:
        items: list[Value] = []
        for number in numbers:
            items += self._part(number, unpacking)
        return items

    def _part[Value](self, number: int, unpacking: Unpacking[Value]) -> Value:
        if number not in self._parts:
            self._parts[number] = self._unpacked(self._lines[number], unpacking)
        part: Value = self._parts[number]
        return part

    def _unpacked[Value](self, line: bytes, unpacking: Unpacking[Value]) -> Value:
        packed = json.loads(line)
        unpacker = Unpacker({"worlds": [], "settings": packed["settings"]})
        unpacker.worlds = [self._part(number, unpack_one_world) for number in packed["worlds"]]
        return unpacking(unpacker, packed["value"])


def unpack_one_world(unpacker: Unpacker, packed: Any) -> World:
    return unpack_world(packed, unpacker.reader)


def unpack_marks(unpacker: Unpacker, packed: Any) -> list[Mark]:
    return [Mark(*mark) for mark in packed]


def unpack_snapshots(unpacker: Unpacker, packed: Any) -> list[Snapshot]:
    return [Snapshot(episodes, unpacker.reader.array(values)) for episodes, values in packed]


def unpack_edits(unpacker: Unpacker, packed: Any) -> list[tuple[int, tuple[Edit, ...]]]:
    return [(tick, tuple(map(unpacker.edit, edits))) for tick, edits in packed]


def unpack_driven(unpacker: Unpacker, packed: Any) -> list[tuple[int, tuple[int, int]]]:
    return [(tick, (action, next_action)) for tick, (action, next_action) in packed]


def unpack_lesson(unpacker: Unpacker, packed: dict[str, Any]) -> Lesson:
    worlds = {spec: unpacker.worlds[number] for spec, number in packed["worlds"].items()}
    return replace(read_lesson(packed["source"], packed["name"], files=False), worlds=worlds)
