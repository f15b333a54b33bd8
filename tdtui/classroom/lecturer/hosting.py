"""The lecturer's screen: it publishes what it shows, and keeps the class's code and count in the footer."""

import time
from dataclasses import asdict

from textual import events

from tdtui.agents.custom import CustomMethod
from tdtui.classroom.keys import CLASS_KEY, POLL_KEY
from tdtui.classroom.lecturer.asking import SpotPoll, pick_poll
from tdtui.classroom.lecturer.card import with_card
from tdtui.classroom.lecturer.roster import RosterView
from tdtui.classroom.lecturer.server_link import STOPPED, ServerLink
from tdtui.classroom.limits import too_large
from tdtui.classroom.poll_panel import PollView, panes_with_poll, poll_heading
from tdtui.classroom.polls import Question
from tdtui.classroom.questions import lesson_question
from tdtui.classroom.scenes.scene import Scene, scene_version
from tdtui.drawing.canvas import Line
from tdtui.drawing.numbers import counted
from tdtui.drawing.palette import PLAIN
from tdtui.ui.actions import Action, bindings
from tdtui.ui.app import Debugger
from tdtui.ui.lessons.player import Player
from tdtui.ui.pace import FRAME_SECONDS
from tdtui.ui.pane import Pane, Rect
from tdtui.ui.state import AppState, Below, Mode
from tdtui.ui.terminal.internals import Input
from tdtui.ui.widgets import ModeWidget

OWN_AGENT = "The class can watch your agent, but not look around or branch from it: a seat never loads code."


def cannot_poll(state: AppState) -> str | None:
    poll = state.mode(Hosting).question
    return "A poll is open already." if poll and not poll.closed else None


def shows_lesson_bars(state: AppState) -> bool:
    poll = state.mode(Hosting).poll
    return bool(poll and poll.question.lesson and poll.has_panel)


class HostingKeys(ModeWidget):
    BINDINGS = bindings(
        Action(
            CLASS_KEY,
            lambda state: state.mode(Hosting).show_class(state),
            "how to join; again for the roster",
            lambda state: "roster" if state.mode(Hosting).card_open else "class",
            9,
            only_looks=True,
        ),
        Action(POLL_KEY, pick_poll, "poll the class", "poll", 9, cannot_poll),
        Action(
            "escape",
            lambda state: state.mode(Hosting).hide_bars(),
            label="hide bars",
            rank=10,
            when=shows_lesson_bars,
            only_looks=True,
        ),
    )


class Hosting(Mode):
    widget = HostingKeys
    on_top = True

    def __init__(self, server: ServerLink, state: AppState) -> None:
        self.server = server
        self.card_open: bool = True
        self.question: Question | None = None  # as the server was last told
        self._hidden_bars = ""  # the id of a lesson's question
        self._published: object = None
        self._published_at, self._connections = 0.0, 0
        self._agents: list[CustomMethod] = []
        self._drawn: object = None
        self._complaint = ""
        server.on_news = lambda: state.signals.wake()
        state.open(self)

    @property
    def here(self) -> int:
        return sum(row.is_here for row in self.server.roster)

    @property
    def quit_question(self) -> str | None:  # type: ignore[override]
        return f"This ends the class, and {counted(self.here, 'student')} will be sent away." if self.here else None

    @property
    def poll(self) -> PollView | None:
        """The server's counts, once they are of the question on show."""
        poll = PollView.of(self.server.status)
        return poll if poll and self.question and poll.question.id == self.question.id else None

    def show_class(self, state: AppState) -> None:
        if self.card_open:
            state.open(RosterView(self.server))
        self.card_open = not self.card_open

    def hide_bars(self) -> None:
        self._hidden_bars = self.question.id if self.question else ""

    def heading(self, state: AppState) -> Line:
        palette = state.display.palette
        if self.server.closed.is_set():
            return [(" class closed ", palette.pink.lit)]
        count = poll_heading(self.poll, palette) or [(f" {self.here} here", PLAIN.strong)]
        return [(f" code {self.server.plan.code} ", palette.blue.lit), *count]

    def panes(self, state: AppState, body: Rect, below: Below) -> list[Pane]:
        if self.card_open:
            return with_card(below(body), self.server, body, state.display.palette)
        return panes_with_poll(state, self.poll, body, below)

    def work(self, state: AppState) -> float | None:
        server = self.server
        if server.replaced:
            state.quit()
            return 0.0
        if (news := (server.roster, server.status, server.preview, server.closed.is_set())) != self._drawn:
            self._drawn = news
            state.redraw()
        if player := state.find(Player):
            player.leading = True
        if self._complain(state):
            return None
        if server.connections != self._connections:
            self._connections, self._published, self._agents = server.connections, None, []
            self._send_poll(self._question_on_show(state))
        elif (question := self._question_on_show(state)) != self.question:
            self._send_poll(question)
        return None

    def _complain(self, state: AppState) -> bool:
        """True if the class cannot be shown this run."""
        obstacle = STOPPED if self.server.closed.is_set() else too_large(state.world)
        complaint = f"The class cannot see this: {obstacle}." if obstacle else ""
        if self.server.problem and not complaint:
            complaint = f"The class is not being saved: {self.server.problem}."
        if complaint and complaint != self._complaint:
            state.say(complaint, alarm=True)
        self._complaint = complaint
        return bool(obstacle)

    def _question_on_show(self, state: AppState) -> Question | None:
        if spot := state.find(SpotPoll):
            return spot.question
        player = state.find(Player)
        question = lesson_question(player) if player and not player.playing else None
        return None if question and question.id == self._hidden_bars else question

    def _send_poll(self, question: Question | None) -> None:
        self.question = question
        self.server.send("poll", question=asdict(question) if question else None)

    def publish(self, state: AppState) -> float | None:
        """Returns the seconds until a moving run may be published again."""
        if self.server.closed.is_set() or too_large(state.world):
            return None
        if state.moving and (wait := self._published_at + FRAME_SECONDS - time.monotonic()) > 0:
            return wait
        if (question := self._question_on_show(state)) != self.question:  # a poll must close before its answer goes out
            self._send_poll(question)
        if (version := scene_version(state)) != self._published:
            self._published, self._published_at = version, time.monotonic()
            self._allow_agents(state)
            self.server.publish(Scene.of(state))
        return None

    def _allow_agents(self, state: AppState) -> None:
        methods = (run.settings.method for run in state.timeline.runs)
        agents = [method for method in methods if isinstance(method, CustomMethod)]
        if agents != self._agents:
            self._agents = agents
            self.server.send("agents", agents=[[agent.name, str(agent.path)] for agent in agents])
            if agents:
                state.say(OWN_AGENT)


class LecturerApp(Debugger):
    async def handle_input(self, event: Input) -> None:
        """Any key puts the card away, and then does what it always does."""
        hosting = self.state.find(Hosting)
        if hosting and hosting.card_open and isinstance(event, events.Key) and event.character != CLASS_KEY:
            hosting.card_open = False
            self.state.redraw(urgent=True)
            if event.key == "escape":
                return
        await super().handle_input(event)

    async def take_turn(self) -> float | None:
        delay, hosting = await super().take_turn(), self.state.find(Hosting)
        wait = hosting.publish(self.state) if hosting else None
        return min((each for each in (delay, wait) if each is not None), default=None)
