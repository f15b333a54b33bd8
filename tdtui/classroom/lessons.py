"""Lessons, as the classroom meets them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tdtui.classroom.limits import too_large
from tdtui.lessons.lesson import Lesson
from tdtui.lessons.reading import read_lesson
from tdtui.runs.packing import Packer, Unpacker
from tdtui.ui.lessons.player import Player


def question_on(player: Player) -> str:
    """Tells one question from another, without the lesson's name: that can be a path on the lecturer's machine."""
    return (player.question_id or "").removeprefix(player.lesson.name)


def pack_lesson(lesson: Lesson, packer: Packer) -> dict[str, Any]:
    """Its worlds go with it, since a student cannot read those that are in files."""
    worlds = {spec: packer.world(world) for spec, world in lesson.worlds.items() if not too_large(world)}
    return {"name": Path(lesson.name).name, "source": lesson.source, "worlds": worlds}


def unpack_lesson(unpacker: Unpacker, packed: dict[str, Any]) -> Lesson:
    worlds = {spec: unpacker.worlds[number] for spec, number in packed["worlds"].items()}
    return replace(read_lesson(packed["source"], packed["name"], files=False), worlds=worlds)
