"""A class on disk, so that it can be resumed: a private folder with its plan, its last scene and its students."""

import fcntl
import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from tdtui.classroom.wire import PackedScene
from tdtui.errors import Failure
from tdtui.files import make_private_folder, state_folder, write_text

FORMAT = 1
KEPT_CLASSES = 20
PRIVATE = 0o600


@dataclass
class Plan:
    """What `serve` was asked for."""

    code: str
    led: bool  # there is a lecturer to follow
    host: str
    port: int
    seats: int
    web_port: int | None = None
    web_url: str | None = None  # the page's public address, behind a proxy
    record: str | None = None  # an absolute path
    names: list[str] = field(default_factory=list)  # the class list; without one, any name gets a seat
    name: str = ""  # of its folder, and the start of its record's file names
    address: str = ""  # that the host stands for
    socket: str = ""  # where its server listens for the lecturer

    # With no lecturer: how the students' screens start, and the lesson that was set.
    ascii_only: bool = False
    mouse: bool = True
    speed: float | None = None
    set_lesson: str = ""  # its fingerprint
    set_pages: int = 0
    set_topics: list[str] = field(default_factory=list)


class ClassFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.plan_file, self.scene_file, self.roster_file = path / "plan.json", path / "scene", path / "roster.json"

    @classmethod
    def create(cls) -> ClassFolder:
        """Named for the present time."""
        make_private_folder(classes_folder())
        stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S")
        for attempt in count(1):
            path = classes_folder() / (stamp if attempt == 1 else f"{stamp}-{attempt}")
            try:
                path.mkdir(mode=0o700)
            except FileExistsError:
                continue
            except OSError as error:
                raise Failure(f"cannot make the folder {path}: {error.strerror}") from None
            break
        return cls(path)

    @classmethod
    def all(cls) -> list[ClassFolder]:
        """Those that are open, then the rest; the latest first."""
        folders = [cls(plan.parent) for plan in classes_folder().glob("*/plan.json")]
        return sorted(folders, key=lambda folder: (folder.is_open(), folder.path.stat().st_mtime), reverse=True)

    @classmethod
    def delete_oldest(cls) -> None:
        for old in cls.all()[KEPT_CLASSES:]:
            if not old.is_open():
                old.delete()

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def lock(self) -> int | None:
        """A descriptor that marks the class as open until it is closed, however that happens. None if it is open."""
        descriptor = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, PRIVATE)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor

    def is_open(self) -> bool:
        if (descriptor := self.lock()) is None:
            return True
        os.close(descriptor)
        return False

    def run_file(self, student: int, run: str) -> Path:
        return self.path / f"run-{student}-{run}"

    def write_plan(self, plan: Plan) -> None:
        write_text(self.plan_file, json.dumps({"format": FORMAT, "plan": asdict(plan)}), PRIVATE)

    def read_plan(self) -> Plan:
        try:
            saved = json.loads(self.plan_file.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError("another version of tdtui saved it")
            return Plan(**saved["plan"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self.damaged(error) from None

    def port(self) -> int | None:
        """None if its plan is damaged."""
        try:
            return self.read_plan().port
        except Failure:
            return None

    def write_scene(self, scene: PackedScene) -> None:
        write_text(self.scene_file, scene.lines().decode(), PRIVATE)

    def read_scene(self) -> PackedScene:
        try:
            return PackedScene.from_lines(self.scene_file.read_bytes())
        except (OSError, ValueError) as error:
            raise self.damaged(error) from None

    def read_roster(self) -> dict[str, Any]:
        if not self.roster_file.exists():
            return {"students": [], "questions": []}
        try:
            roster: dict[str, Any] = json.loads(self.roster_file.read_bytes())
        except (OSError, ValueError) as error:
            raise self.damaged(error) from None
        return roster

    def damaged(self, error: Exception) -> Failure:
        return Failure(f"cannot resume the class in {self.path} ({error}): start a new one, without --resume")


def classes_folder() -> Path:
    return state_folder() / "classes"
