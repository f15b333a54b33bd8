"""A class of 30 on loopback: `python -m tests.benchmarks.classroom`. The clients share the machine with it."""

import asyncio
import re
import tempfile
import time

import numpy as np
import psutil

from tests.benchmarks.report import report
from tests.classroom.classes import Student, lectured, until

STUDENTS, STEPS, SPEED = 30, 60, 5
QUESTION = re.compile(rb"\x1b\[1;(\d+)H\x1b\[6n")
LOWER_ROW = re.compile(rb"\x1b\[(?:[2-9]|\d\d+);\d+H")
TOP_ROW = re.compile(rb"\x1b\[1;\d+H")


class Timed(Student):
    """Emulates only the top line: thirty whole terminals would take more of the cores than the class does."""

    def __init__(self, connection, size):
        super().__init__(connection, size)
        self.seen, self._on_top = {}, False

    def data_received(self, data, kind):
        now = time.monotonic()
        for column in QUESTION.findall(data):
            self.send(f"\x1b[1;{int(column)}R")
        for piece in re.split(rb"(?=\x1b\[\d+;\d+H)", QUESTION.sub(b"", data)):
            self._on_top = bool(TOP_ROW.match(piece)) or (self._on_top and not LOWER_ROW.match(piece))
            if self._on_top:
                self.stream.feed(piece)
        if (step := self.step) is not None:
            self.seen.setdefault(step, now)

    @property
    def text(self):
        return "".join(self.screen.buffer[0][x].data for x in range(self.screen.columns))

    def reached(self, step):
        return min((at for seen, at in self.seen.items() if seen >= step), default=float("inf"))


class Lecturer(Timed):
    def __init__(self, terminal):
        self.send = terminal.send
        super().__init__(None, (80, 24))
        self.data_received(bytes(terminal.received), None)
        self.changed = asyncio.Event()
        asyncio.get_running_loop().add_reader(terminal.master, self._read, terminal.master)

    def _read(self, descriptor):
        with open(descriptor, "rb", buffering=0, closefd=False) as terminal:
            self.data_received(terminal.read(65536), None)
        self.changed.set()

    async def key_times(self, count):
        """From each press of E or e to the new ε on the screen."""
        times = []
        for press in range(count):
            began, wanted = time.monotonic(), "ε 0.10" if press % 2 else "ε 0.15"
            self.send("e" if press % 2 else "E")
            while wanted not in self.text:
                self.changed.clear()
                await self.changed.wait()
            times.append(time.monotonic() - began)
            await asyncio.sleep(0.23)
        return times


def report_p95(measure, seconds, most):
    p95 = 1000 * np.percentile(seconds, 95, method="higher")
    report(measure, f"{p95:.0f} ms", f"under {most} ms", p95 < most)


def cpu_seconds():
    """The clock, the time used by this process and all below it, and the time used by the whole machine."""
    ours, machine = psutil.Process(), psutil.cpu_times()
    used = sum(sum(process.cpu_times()[:2]) for process in (ours, *ours.children(recursive=True)))
    return np.array([time.monotonic(), used, machine.user + machine.nice + machine.system])


async def measure(served, terminal):
    lecturer, began = Lecturer(terminal), time.monotonic()
    students = await asyncio.gather(*(served.join(f"student{number}", kind=Timed) for number in range(STUDENTS)))
    await until(lambda: all(student.seen for student in students))
    joining = time.monotonic() - began
    report(f"{STUDENTS} students join together", f"{joining:.1f} s", "under 10 s", joining < 10)
    await asyncio.sleep(1)

    before = cpu_seconds()
    terminal.send(" ")
    await until(lambda: lecturer.step >= STEPS + SPEED)
    elapsed, ours, everyones = cpu_seconds() - before
    others = max(0, everyones - ours) / elapsed
    report(
        "cores used by the class, and by other programs",
        f"{ours / elapsed:.2f}, {others:.2f}",
        "others under 0.2",
        others < 0.2,
    )
    steps = [step for step in lecturer.seen if 0 < step <= STEPS]
    lags = [max(student.reached(step) for student in students) - lecturer.seen[step] for step in steps]
    report_p95(f"a step reaches the last student, at {SPEED} steps/s (p95)", lags, 250)
    shown = min(sum(0 < step <= STEPS for step in student.seen) for student in students)
    report("steps shown to the student who saw fewest", f"{shown} of {STEPS}", "95%", shown >= 0.95 * STEPS)
    report_p95(f"the lecturer's keys, at {SPEED} steps/s (p95)", await lecturer.key_times(30), 100)

    terminal.send("+" * 14)
    report_p95("the lecturer's keys, at max speed (p95)", await lecturer.key_times(30), 100)
    terminal.send(" ")
    began = time.monotonic()
    await until(lambda: "paused" in lecturer.text and all(student.step == lecturer.step for student in students))
    report_p95(f"all are level after a pause at step {lecturer.step:,}", [time.monotonic() - began], 1000)

    # Proportional sizes count each shared page once. The server and the nursery are charged to the students.
    family = [process.memory_full_info() for process in served.family()]
    each = sum(memory.pss if psutil.LINUX else memory.uss for memory in family) / STUDENTS / 1e6
    report("memory for each student, with a share of the server", f"{each:.0f} MB", "under 50 MB", each < 50)

    for student in students:
        student.send("oj999999999\r")
    await asyncio.sleep(1)
    report_p95("the lecturer's keys, while every student jumps (p95)", await lecturer.key_times(20), 100)
    asyncio.get_running_loop().remove_reader(terminal.master)


def main():
    with (
        tempfile.TemporaryDirectory() as state,
        lectured("--paused", "--speed", str(SPEED), env={"XDG_STATE_HOME": state, "LC_ALL": "C.UTF-8"}) as started,
    ):
        asyncio.run(measure(*started))


if __name__ == "__main__":
    main()
