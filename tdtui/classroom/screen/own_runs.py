"""A student's own runs. Their process cannot write files, so it hands them to the server to keep."""

import secrets
import time

from tdtui.classroom import limits
from tdtui.classroom.scenes.mirror import restore
from tdtui.classroom.scenes.packing import ScenePacker
from tdtui.classroom.scenes.scene import Scene, run_version, scene_version
from tdtui.classroom.scenes.unpacking import SceneUnpacker
from tdtui.classroom.wire import Connection, PackedScene
from tdtui.errors import BadInput
from tdtui.ui.state import AppState

SAVE_SECONDS = 5.0
WATCHED_SECONDS = 0.15  # between scenes, while the lecturer is looking


class OwnRuns:
    def __init__(self, connection: Connection, kept: dict[str, str]) -> None:
        self.kept = {run: lines.encode() for run, lines in kept.items()}  # by id, oldest first
        self.current = ""  # the id of the run on show
        self._connection, self._packer = connection, ScenePacker()
        self._began_as: object = None
        self._sent_version: object = None
        self._due_at, self._watched = 0.0, False

    def begin(self, state: AppState) -> None:
        """A new branch. It is kept only once it has been changed, so that a stray key pushes out no real run."""
        self.current, self._began_as, self._sent_version = secrets.token_hex(4), run_version(state), None

    def earlier(self) -> str | None:
        """The id of the run before the one on show. They go round in a ring."""
        runs = list(self.kept)
        if self.current in runs:
            return runs[runs.index(self.current) - 1] if len(runs) > 1 else None
        return runs[-1] if runs else None

    def unpack(self, run: str) -> Scene:
        try:
            return SceneUnpacker().unpack(PackedScene.from_lines(self.kept[run]))
        except ValueError, LookupError, TypeError:
            del self.kept[run]
            raise BadInput("That run was damaged, and cannot be brought back.") from None

    def resume(self, state: AppState, run: str, scene: Scene) -> None:
        restore(state, scene)
        self.current, self._began_as, self._sent_version = run, None, None

    def set_watched(self, watched: bool) -> None:
        self._watched, self._sent_version, self._due_at = watched, None, 0.0

    def save_if_due(self, state: AppState) -> float | None:
        """Returns the seconds until a change that is waiting can be sent."""
        if not self.current or self._version(state) == self._sent_version:
            return None
        if (wait := self._due_at - time.monotonic()) > 0:
            return wait
        self.save(state)
        return None

    def _version(self, state: AppState) -> object:
        return scene_version(state) if self._watched else run_version(state)

    def save(self, state: AppState, leaving: bool = False) -> None:
        if not self.current:
            return
        changed = run_version(state) != self._began_as
        self._sent_version = self._version(state)
        if changed or self._watched:
            self._send(state, keep=changed, leaving=leaving)
        if leaving:
            self.current = ""

    def _send(self, state: AppState, keep: bool, leaving: bool) -> None:
        scene = self._packer.pack(Scene.of(state))
        self._due_at = time.monotonic() + (WATCHED_SECONDS if self._watched else SAVE_SECONDS)
        if scene.size > limits.RUN_BYTES:
            state.say("This run is too large to be kept if you leave it.", alarm=True)
            return
        self._connection.send("run", id=self.current if keep else "")
        self._connection.send_scene(scene)
        if keep and leaving:
            self.kept[self.current] = scene.lines()
            self.kept = dict(list(self.kept.items())[-limits.KEPT_RUNS :])
