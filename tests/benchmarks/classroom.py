"""A class of 200 on loopback: `python -m tests.benchmarks.classroom [STUDENTS] [--all] [--alike]`.

`--alike` gives everyone the same 80×24 terminal, and so one shared screen.
`--all` ends by sending everyone off on their own at once, which takes gigabytes.

The clients share the machine with the class. One in five is a browser's websocket, and the rest are SSH sessions.
"""

import asyncio
import json
import os
import re
import sys
import tempfile
import time
from itertools import cycle

import aiohttp
import asyncssh
import numpy as np
import psutil

from tests.benchmarks.report import report
from tests.classroom.classes import lectured
from tests.terminal import PATIENCE

LONGEST_SECONDS = 300
STUDENTS, ON_THEIR_OWN, STEPS, SPEED = 200, 0.3, 60, 5
TERMINALS = [
    ((80, 24), "xterm-256color"),
    ((120, 30), "xterm-256color"),
    ((80, 24), "xterm-256color"),
    ((100, 35), "xterm-kitty"),
    ((158, 42), "xterm-256color"),
    ((80, 25), "xterm"),
    ((204, 55), "alacritty"),
    ((132, 43), "tmux-256color"),
    ((95, 28), "xterm-256color"),
]
BROWSERS = [(64, 36), (143, 35), (64, 33), (180, 46)]
QUESTION = re.compile(rb"\x1b\[1;(\d+)H\x1b\[6n")
TOP_ROW_WRITE = re.compile(rb"\x1b\[1;(\d+)H((?:[^\x1b]|\x1b\[[\d;]*[mC])*)")
FORWARD = re.compile(r"\x1b\[(\d*)C")
COLOUR = re.compile(rb"\x1b\[[\d;]*m")


async def until(happened):
    """The whole benchmark has one time limit, so a stage that is slow is reported with its time."""
    while not happened():
        await asyncio.sleep(0.02)


class Watcher:
    """Keeps only the top line: 200 whole terminals would take more of the cores than the class does."""

    def __init__(self):
        self.text, self.step, self.seen, self.changed = "", None, {}, asyncio.Event()

    def show(self, text):
        self.text = text
        if found := re.search(r"step ([\d,]+)", text):
            self.step = int(found[1].replace(",", ""))
            self.seen.setdefault(self.step, time.monotonic())
        self.changed.set()

    def reached(self, step):
        return min((at for seen, at in self.seen.items() if seen >= step), default=float("inf"))

    def feed(self, data):
        for column in QUESTION.findall(data):
            self.send(f"\x1b[1;{int(column)}R")
        _, cleared, data = data.rpartition(b"\x1b[2J")
        line = ("" if cleared else self.text).ljust(240)
        for column, written in TOP_ROW_WRITE.findall(data):
            start, pieces = int(column) - 1, FORWARD.split(COLOUR.sub(b"", written).decode(errors="replace"))
            for text, skipped in zip(pieces[::2], [*pieces[1::2], 0], strict=True):
                line = line[:start] + text + line[start + len(text) :]
                start += len(text) + int(skipped or 1)
        self.show(line)

    async def key_times(self, count):
        """From each press of E or e to the new ε on the screen."""
        times = []
        for press in range(count):
            began, wanted = time.monotonic(), "ε 0.10" if press % 2 else "ε 0.15"
            self.send("e" if press % 2 else "E")
            while wanted not in self.text:
                assert time.monotonic() < began + PATIENCE, f"never saw {wanted} in: {self.text}"
                self.changed.clear()
                await asyncio.wait_for(self.changed.wait(), PATIENCE)
            times.append(time.monotonic() - began)
            await asyncio.sleep(0.23)
        return times


class BySsh(Watcher, asyncssh.SSHClientSession):
    def __init__(self, connection, size):
        super().__init__()

    def connection_made(self, channel):
        self.channel = channel

    def data_received(self, data, kind):
        self.feed(data)

    def send(self, keys):
        if not self.channel.is_closing():
            self.channel.write(keys.encode())


class ByBrowser(Watcher):
    async def join(self, session, served, name, size):
        self.outbox = asyncio.Queue()
        self.websocket = await session.ws_connect(served.page + "seat", origin=served.page[:-1])
        await self.websocket.send_json({"name": name, "code": served.code, "key": "", "size": size})
        self.tasks = asyncio.gather(self._read(), self._write(), return_exceptions=True)
        return self

    async def _read(self):
        async for message in self.websocket:
            self.outbox.put_nowait({"painted": True})
            if (at := message.data.find('"rows":[[0,')) >= 0:
                (_, runs), _ = json.JSONDecoder().raw_decode(message.data, at + len('"rows":['))
                self.show("".join("".join(run[0]) for run in runs))

    async def _write(self):
        while True:
            await self.websocket.send_json(await self.outbox.get())

    def send(self, keys):
        self.outbox.put_nowait({"keys": keys})


class Lecturer(Watcher):
    def __init__(self, terminal):
        super().__init__()
        self.send = terminal.send
        self.show(terminal.text.partition("\n")[0])
        asyncio.get_running_loop().add_reader(terminal.master, lambda: self.feed(os.read(terminal.master, 1 << 16)))


def report_p95(measure, seconds, most=None):
    p95 = 1000 * np.percentile(seconds, 95, method="higher")
    report(measure, f"{p95:.0f} ms", f"under {most} ms" if most else "none", not most or p95 < most)


def cpu_seconds():
    """The clock; the time used by these clients, and by the class; and the time used by the whole machine."""
    clients, machine = psutil.Process(), psutil.cpu_times()
    served = sum(sum(process.cpu_times()[:4]) for process in clients.children(recursive=True))
    return np.array(
        [time.monotonic(), sum(clients.cpu_times()[:2]), served, machine.user + machine.nice + machine.system]
    )


def report_cores(before):
    elapsed, clients, served, everyones = cpu_seconds() - before
    others = max(0, everyones - clients - served) / elapsed
    cores = f"{served / elapsed:.2f}, {clients / elapsed:.2f}, {others:.2f}"
    report("  cores used by the class, its clients, and others", cores, "others under 0.2", others < 0.2)


def megabytes(served):
    """Proportional sizes count each shared page once."""
    family = [process.memory_full_info() for process in served.family()]
    return sum(memory.pss if psutil.LINUX else memory.uss for memory in family) / 1e6


async def join_all(served, session, count):
    terminals, browsers, joining = cycle(TERMINALS), cycle(BROWSERS), []
    for number in range(count):
        if "--alike" in sys.argv:
            joining.append(served.join(f"student{number}", *TERMINALS[0], kind=BySsh))
        elif number % 5 == 4:
            joining.append(ByBrowser().join(session, served, f"student{number}", next(browsers)))
        else:
            joining.append(served.join(f"student{number}", *next(terminals), kind=BySsh))
    students = await asyncio.gather(*joining)
    await until(lambda: all(student.seen for student in students))
    return students


async def measure_following(lecturer, followers, while_what=""):
    before, first = cpu_seconds(), lecturer.step
    lecturer.send(" ")
    await until(lambda: lecturer.step >= first + STEPS + SPEED)
    steps = [step for step in lecturer.seen if first < step <= first + STEPS]
    lags = [max(student.reached(step) for student in followers) - lecturer.seen[step] for step in steps]
    report_p95(f"a step reaches the last follower{while_what} (p95)", lags, 250)
    shown = min(sum(step in student.seen for step in steps) for student in followers)
    report(
        "  steps shown to the follower who saw fewest", f"{shown} of {len(steps)}", "95%", shown >= 0.95 * len(steps)
    )
    report_cores(before)
    report_p95(f"the lecturer's keys{while_what} (p95)", await lecturer.key_times(20), 100)
    lecturer.send(" ")
    await until(lambda: "paused" in lecturer.text and all(student.step == lecturer.step for student in followers))


async def measure(served, terminal, session, count):
    lecturer, began, before = Lecturer(terminal), time.monotonic(), cpu_seconds()
    students = await join_all(served, session, count)
    joining = time.monotonic() - began
    report(f"{count} students join together", f"{joining:.1f} s", "under 20 s", joining < 20)
    report_cores(before)
    await asyncio.sleep(1)
    await measure_following(lecturer, students)
    each = megabytes(served) / count
    label = f"memory for each, with the server and {len(served.screens())} shared screens"
    report(label, f"{each:.1f} MB", "under 5 MB", each < 5)

    alone, followers = students[: int(ON_THEIR_OWN * count)], students[int(ON_THEIR_OWN * count) :]
    began, before = time.monotonic(), megabytes(served)
    for student in alone:
        student.send("o ")
    await until(lambda: all(student.step > lecturer.step for student in alone))
    report(f"{len(alone)} go on their own together", f"{time.monotonic() - began:.1f} s", "none", True)
    await measure_following(lecturer, followers, f", while {len(alone)} run their own")
    report_p95("the keys of one of those (p95)", await alone[0].key_times(10))
    report("memory for each of those", f"{(megabytes(served) - before) / len(alone):.0f} MB", "none", True)

    for student in alone:
        student.send("j999999999\r")
    await asyncio.sleep(1)
    report_p95(f"the lecturer's keys, while {len(alone)} jump (p95)", await lecturer.key_times(10), 100)
    lecturer.send("+" * 14 + " ")
    report_p95("the same, at max speed (p95)", await lecturer.key_times(10), 100)
    began = time.monotonic()
    lecturer.send("Pdelta\r")
    await until(lambda: "paused" in lecturer.text and all(student.step == lecturer.step for student in students))
    report_p95("a poll reaches everyone, and calls those back", [time.monotonic() - began], 2000)
    if "--all" in sys.argv:
        await measure_everyone_alone(served, lecturer, students)
    asyncio.get_running_loop().remove_reader(terminal.master)


async def measure_everyone_alone(served, lecturer, students):
    lecturer.send("\r")
    await asyncio.sleep(2)
    began = time.monotonic()
    for student in students:
        student.send("os")
    await until(lambda: all(student.step == lecturer.step + 1 for student in students))
    report(f"all {len(students)} go on their own together", f"{time.monotonic() - began:.1f} s", "none", True)
    report("  memory for the whole class", f"{megabytes(served) / 1000:.1f} GB", "none", True)


async def main(count):
    flags = ["--paused", "--speed", str(SPEED), "--seats", str(count), "--web", "0"]
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
            env = {"XDG_STATE_HOME": state, "TMPDIR": state, "LC_ALL": "C.UTF-8"}
            with lectured(*flags, "--record", f"{state}/record", env=env) as (served, terminal):
                await asyncio.wait_for(measure(served, terminal, session, count), LONGEST_SECONDS)


if __name__ == "__main__":
    asyncio.run(main(next((int(word) for word in sys.argv[1:] if word.isdigit()), STUDENTS)))
