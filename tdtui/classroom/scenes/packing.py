"""Packs scenes for the wire. Whatever the last scene already held is not packed again."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tdtui.classroom.limits import too_large
from tdtui.classroom.scenes.charts import pack_chart
from tdtui.classroom.scenes.scene import Scene
from tdtui.classroom.wire import PackedScene, line_of
from tdtui.lessons.lesson import Lesson
from tdtui.runs.checkpoints import Checkpoint, by_tick
from tdtui.runs.episode_history import EpisodeHistory, Snapshot
from tdtui.runs.packed_arrays import pack
from tdtui.runs.packed_worlds import pack_world
from tdtui.runs.packing import Packer
from tdtui.runs.saving import CHECKPOINT_BYTES
from tdtui.runs.timeline import Edit, History
from tdtui.worlds.world import World

BLOCK, SNAPSHOT_BLOCK = 128, 4  # items in a part; only the last part of a growing list is ever sent again
MOST_CHECKPOINTS = 64


class Part(NamedTuple):
    number: int
    line: bytes
    source: object  # kept, so that no other object can take its id
    worlds: list[World]


class WorldListingPacker(Packer):
    """Only lists the worlds that it meets: each is a part of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.met: list[World] = []

    def world(self, world: World) -> int:
        self.met.append(world)
        return len(self.met) - 1


class ScenePacker:
    def __init__(self) -> None:
        # A screen can be sent scenes from several packers, so their numbers must not meet.
        self._numbers = count(secrets.randbits(48))
        self._last: dict[int, Part] = {}  # by the id of each one's source
        self._parts: dict[int, Part] = {}

    def pack(self, scene: Scene) -> PackedScene:
        self._last, self._parts = self._parts, {}
        line, _ = self._packed(partial(self._scene, scene))
        return PackedScene(line, {part.number: part.line for part in self._parts.values()})

    def _scene(self, scene: Scene, packer: Packer) -> dict[str, Any]:
        history, lesson, spreads = scene.history, scene.lesson, scene.spreads
        checkpoints = [self._part(one, partial(Packer.checkpoint, checkpoint=one)) for one in spaced_out(history)]
        return {
            "present": packer.checkpoint(scene.present),
            "extras": {role: packer.run(run) for role, run in scene.extras.items()},
            "checkpoints": checkpoints,
            "episodes": [self._episodes(episode_history) for episode_history in history.episode_histories],
            "edits": self._blocks(list(history.edits.items()), pack_edits, lambda item: item[1]),
            "driven": self._blocks(list(history.driven.items()), unchanged, lambda item: item[1]),
            "bookmarks": history.bookmarks,
            "furthest": history.furthest,
            "ui_state": scene.ui_state,
            "lesson": self._part(lesson, partial(pack_lesson, lesson)) if lesson else None,
            "spreads": self._part(spreads.results, lambda packer: pack_chart(spreads)) if spreads else None,
        }

    def _episodes(self, episode_history: EpisodeHistory) -> list[list[int]]:
        return [
            self._blocks(episode_history.marks, unchanged),
            self._blocks(episode_history.snapshots, pack_snapshots, size=SNAPSHOT_BLOCK),
        ]

    def _blocks[Item](
        self,
        items: Sequence[Item],
        packing: Callable[[Sequence[Item], Packer], object],
        source: Callable[[Item], object] = lambda item: item,
        size: int = BLOCK,
    ) -> list[int]:
        """A history's lists only grow or are cut short, so a stretch of one is known by its last item."""
        blocks = (items[first : first + size] for first in range(0, len(items), size))
        return [self._part(source(block[-1]), partial(packing, block)) for block in blocks]

    def _world(self, world: World) -> int:
        return self._part(world, lambda packer: pack_world(world))

    def _part(self, source: object, packing: Callable[[Packer], object]) -> int:
        part = self._parts.get(id(source)) or self._last.get(id(source))
        if not part:
            line, worlds = self._packed(packing)
            part = Part(next(self._numbers), line, source, worlds)
        self._parts[id(source)] = part
        for world in part.worlds:
            self._world(world)
        return part.number

    def _packed(self, packing: Callable[[Packer], object]) -> tuple[bytes, list[World]]:
        packer = WorldListingPacker()
        value = packing(packer)
        worlds = [self._world(world) for world in packer.met]
        return line_of({"value": value, "worlds": worlds, "settings": packer.shared()["settings"]}), packer.met


def spaced_out(history: History) -> list[Checkpoint]:
    """Enough checkpoints for a branch to rewind from. They lie before round ticks, so the choice seldom changes."""
    checkpoints = history.checkpoints
    room = max(2, min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // checkpoints.kept[-1].size))
    gap = 1 << (history.furthest // room).bit_length()
    ticks = range(0, history.furthest + 1, gap)
    return list(dict.fromkeys(checkpoints.last_before(by_tick, tick + 1) for tick in ticks))


def unchanged(items: Sequence[object], packer: Packer) -> object:
    return items


def pack_snapshots(snapshots: Sequence[Snapshot], packer: Packer) -> object:
    return [[one.episodes, pack(one.values)] for one in snapshots]


def pack_edits(edits: Sequence[tuple[int, tuple[Edit, ...]]], packer: Packer) -> object:
    return [[tick, [packer.edit(edit) for edit in made]] for tick, made in edits]


def pack_lesson(lesson: Lesson, packer: Packer) -> dict[str, Any]:
    """Its worlds go with it, since a student cannot read those that are in files. Its folder's name does not."""
    worlds = {spec: packer.world(world) for spec, world in lesson.worlds.items() if not too_large(world)}
    return {"name": Path(lesson.name).name, "source": lesson.source, "worlds": worlds}
