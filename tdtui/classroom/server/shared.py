"""The screens that followers share: a process for each size and palette in use, however many watch it."""

import asyncio
from collections.abc import Callable

from tdtui.classroom.displays import Display
from tdtui.classroom.frames import Frame
from tdtui.classroom.server.forkserver import ForkServer
from tdtui.classroom.server.processes import ScreenProcess
from tdtui.classroom.server.sizes import shared_displays
from tdtui.classroom.server.throttle import Throttle
from tdtui.classroom.wire import Message, PackedScene

RESTART_SECONDS = 1.0  # after a process has died
ASSIGNING_SECONDS = 0.2  # between choices of screens, so that dragging a window's edge starts few processes

# A fast run is shown at fewer frames a second as the class grows: about what a frame costs, with room to spare.
SCREEN_SECONDS, VIEWER_SECONDS = 0.012, 0.0003
LONGEST_SECONDS = 0.15

type Viewer = Callable[[], object]  # called when it has a new frame


class SharedScreen:
    """It takes no input from anyone."""

    def __init__(self, screens: SharedScreens, display: Display) -> None:
        self.viewers: list[Viewer] = []
        self.frame: Frame | None = None
        self.stopped = False  # its process has died, so its frame is out of date
        self._screens, self._display = screens, display
        self.process = self._new_process()
        self.task = asyncio.create_task(self._keep_running())

    def _new_process(self) -> ScreenProcess:
        screens = self._screens
        process = ScreenProcess(screens.forkserver, self._show)
        process.channel.send("start", role="shared", display=self._display)
        process.channel.send("agents", agents=screens.agents)
        process.channel.send("status", **screens.status)
        process.channel.send_scene(screens.scene)
        return process

    async def _keep_running(self) -> None:
        while True:
            await self.process.run()
            self.stopped = True
            self._tell_viewers()
            await asyncio.sleep(RESTART_SECONDS)
            self.process = self._new_process()

    def _show(self) -> None:
        self.frame, self.stopped = self.process.frame, False
        self._tell_viewers()

    def _tell_viewers(self) -> None:
        for viewer in self.viewers:
            viewer()


class SharedScreens:
    def __init__(self, forkserver: ForkServer, scene: PackedScene, status: Message) -> None:
        self.forkserver, self.scene, self.status = forkserver, scene, status
        self.agents: list[list[str]] = []  # the names and paths of the lecturer's own, which only these screens load
        self._viewers: dict[Viewer, Display] = {}
        self._chosen: dict[Display, Display] = {}
        self._screens: dict[Display, SharedScreen] = {}
        self._assigning, self._sending = Throttle(self._assign, ASSIGNING_SECONDS), Throttle(self._send_scene, 0)

    def add(self, viewer: Viewer, display: Display) -> None:
        self._viewers[viewer] = display
        self._assigning.request()

    def remove(self, viewer: Viewer) -> None:
        self._viewers.pop(viewer, None)
        self._assigning.request()

    def display_for(self, display: Display) -> Display:
        return self._chosen.get(display, display)

    def frame_for(self, display: Display) -> Frame | None:
        screen = self._screens.get(self.display_for(display))
        return screen.frame if screen else None

    def has_stopped(self, display: Display) -> bool:
        screen = self._screens.get(self.display_for(display))
        return bool(screen and screen.stopped)

    def show(self, scene: PackedScene) -> None:
        self.scene = scene
        self._sending.request()

    def set_status(self, status: Message) -> None:
        self.status = status
        for screen in self._screens.values():
            screen.process.channel.send_latest("status", **status)

    def allow_agents(self, agents: list[list[str]]) -> None:
        self.agents = agents
        for screen in self._screens.values():
            screen.process.channel.send("agents", agents=agents)

    def _send_scene(self) -> None:
        for screen in self._screens.values():
            screen.process.channel.send_scene(self.scene)

    def _assign(self) -> None:
        self._chosen = shared_displays(self._viewers.values())
        wanted = set(self._chosen.values())
        for display in self._screens.keys() - wanted:
            self._screens.pop(display).task.cancel()
        for display in wanted - self._screens.keys():
            self._screens[display] = SharedScreen(self, display)
        before = {screen: set(screen.viewers) for screen in self._screens.values()}
        for screen in self._screens.values():
            screen.viewers = []
        for viewer, display in self._viewers.items():
            if display in self._chosen:
                screen = self._screens[self._chosen[display]]
                screen.viewers.append(viewer)
                if viewer not in before[screen]:  # it may have missed the screen's latest frame
                    viewer()
        cost = SCREEN_SECONDS * len(self._screens) + VIEWER_SECONDS * len(self._viewers)
        self._sending.seconds = min(cost, LONGEST_SECONDS)
