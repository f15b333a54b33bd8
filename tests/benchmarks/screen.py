"""The live screen through a pseudo-terminal, at 80×24 and 256 colours.

`--all [WORLD...]` times keys on every world and method instead, and `--long` watches memory for ten minutes.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from itertools import dropwhile
from pathlib import Path

import psutil

from tests.benchmarks.report import report
from tests.terminal import TDTUI, Terminal

SLOW_LINK = 16_000  # bytes a second


def started(*flags, **options):
    terminal = Terminal([*TDTUI, "--seed", "7", *flags], **options)
    terminal.wait_for("q quit")
    return terminal


def drain(terminal, seconds):
    deadline, size = time.monotonic() + seconds, 0
    while (left := deadline - time.monotonic()) > 0:
        size += terminal.read(left)
    return size


def answer_time(terminal, keys, changed):
    began = time.monotonic()
    terminal.send(keys)
    terminal.wait_for(changed)
    return time.monotonic() - began


def top_line(terminal):
    row = terminal.screen.buffer[0]
    return "".join(row[x].data for x in range(terminal.screen.columns))


def pause_times(terminal, presses):
    """Pausing and running again, at random moments."""
    times = []
    for _ in range(presses // 2):
        drain(terminal, random.uniform(0.02, 0.15))
        for word in ("paused", "running"):
            times.append(answer_time(terminal, " ", lambda word=word: word in top_line(terminal)))
    return times


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def starting_and_resting():
    times = []
    for _ in range(5):
        began = time.monotonic()
        with started("--paused"):
            times.append(time.monotonic() - began)
    report(
        "first frame, median of 5", f"{statistics.median(times):.2f} s", "under 0.6 s", statistics.median(times) < 0.6
    )
    with started("--paused") as terminal:
        process = psutil.Process(terminal.process.pid)
        drain(terminal, 1)
        memory = process.memory_info().rss / 1e6
        report("memory at the start", f"{memory:.0f} MB", "under 70 MB", memory < 70)
        busy = sum(process.cpu_times()[:2])
        sent = drain(terminal, 5)
        share = (sum(process.cpu_times()[:2]) - busy) / 5
        report("paused", f"{sent} bytes, {share:.1%}", "0 bytes, under 1%", sent == 0 and share < 0.01)


def stepping(label, *flags, mean=1000):
    with started("--paused", *flags) as terminal:
        terminal.send("j30\r")
        terminal.wait_for(lambda: terminal.counter("episode") == 30)
        drain(terminal, 0.3)
        sizes = []
        for _ in range(60):
            terminal.send("s")
            sizes.append(drain(terminal, 0.06))
        result = f"{statistics.mean(sizes) / 1000:.2f}, {max(sizes) / 1000:.2f} KB"
        report(
            f"one step{label}: mean, largest",
            result,
            f"under {mean / 1000:g}, 2.5 KB",
            statistics.mean(sizes) < mean and max(sizes) < 2500,
        )


def dialogs():
    """All the bytes from the frame that answers the key, over a run that was changing every cell."""
    with started("--speed", "max", "--algo", "sarsa", "--lambda", "0.9", "--epsilon", "0.3") as terminal:
        sizes, times = {}, {}
        for key in "mwpjuf?:t":
            drain(terminal, 0.5)
            before = len(terminal.received)
            times[key] = answer_time(terminal, key, "Esc c")
            drain(terminal, 0.4)
            frames = bytes(terminal.received[before:]).split(b"\x1b[6n")
            sizes[key] = sum(map(len, dropwhile(lambda frame: b"paused" not in frame, frames)))
            answer_time(terminal, "\x1b", "running")
        key = max(sizes, key=sizes.get)
        report(f"opening a dialog, largest ({key})", f"{sizes[key] / 1000:.1f} KB", "under 4 KB", sizes[key] < 4000)
        key = max(times, key=times.get)
        report(f"opening a dialog, slowest ({key})", f"{times[key] * 1000:.0f} ms", "under 100 ms", times[key] < 0.1)


def flat_out():
    with started("--speed", "max") as terminal:
        drain(terminal, 1)
        first, began = terminal.counter("step"), time.monotonic()
        drain(terminal, 5)
        rate = (terminal.counter("step") - first) / (time.monotonic() - began)
        report("live at max speed", f"{rate:,.0f} steps/s", "400,000 or more", rate >= 400_000)
        seconds = p95(pause_times(terminal, 100))
        report("key to screen at max speed, p95", f"{seconds * 1000:.0f} ms", "under 60 ms", seconds < 0.06)


def slow_link(answers):
    """As SSH does, the link takes all that it is given, and delivers it slowly."""
    # These settings keep every cell changing.
    with started(
        "--speed", "max", "--algo", "sarsa", "--lambda", "0.9", "--epsilon", "0.3", answers=answers
    ) as terminal:
        show, queue = terminal.stream.feed, bytearray()
        terminal.stream.feed = queue.extend
        began = last = time.monotonic()
        pressed = None
        while "paused" not in top_line(terminal):
            terminal.read(0.005)
            if size := int((time.monotonic() - last) * SLOW_LINK):
                last += size / SLOW_LINK
                show(bytes(queue[:size]))
                del queue[:size]
            if not pressed and last - began > 5:
                terminal.send(" ")
                pressed = time.monotonic()
        seconds = time.monotonic() - pressed
        report(
            f"pause on a 16 KB/s link{'' if answers else ', terminal never answers'}",
            f"{seconds:.2f} s",
            "under 0.5 s",
            seconds < 0.5,
        )


def rewinding():
    with started("--paused") as terminal:

        def go(keys, step):
            return answer_time(
                terminal, keys, lambda: f"step {step:,} " in top_line(terminal) and "paused" in top_line(terminal)
            )

        terminal.send("js10000000\r")
        terminal.wait_for(lambda: terminal.counter("step") == 10**7, patience=300)
        jumps, backs = [], []
        for step in random.sample(range(100, 10**7), 20):
            jumps.append(go(f"js{step}\r", step))
            backs += [go("b", step - back) for back in (1, 2, 3)]
        report("a step back, slowest of 60", f"{max(backs) * 1000:.0f} ms", "under 50 ms", max(backs) < 0.05)
        report("a jump in ten million steps, slowest of 20", f"{max(jumps):.2f} s", "under 0.5 s", max(jumps) < 0.5)


def many_seeds():
    with started("--paused") as terminal:
        drain(terminal, 0.5)
        seconds = answer_time(terminal, "n", "band is")
        report("the 100-seed band first shows", f"{seconds:.2f} s", "within 0.5 s", seconds < 0.5)


def ten_minutes():
    with started("--speed", "max") as terminal:
        process, most = psutil.Process(terminal.process.pid), 0
        for _ in range(600):
            drain(terminal, 1)
            most = max(most, process.memory_info().rss / 1e6)
        report(
            f"memory in ten minutes ({terminal.counter('step'):,} steps)", f"{most:.0f} MB", "under 200 MB", most < 200
        )


def everywhere(folder):
    from tdtui.agents.methods import METHODS
    from tdtui.worlds.catalog import built_in

    rng = random.Random()
    rows = ["".join(rng.choices(".#C", (16, 2, 1), k=49)) + "." for _ in range(48)]
    (folder / "50x50.txt").write_text("\n".join(["S" + "." * 49, *rows, "." * 49 + "G"]))
    methods = [*METHODS, "sarsa --lambda 0.9", "td --batch", "mc --batch"]
    modelled = [name for name in built_in() if name not in ("driving", "ab")]
    for name in sys.argv[2:] or [*modelled, "gym:Taxi", "50x50"]:
        world = str(folder / "50x50.txt") if name == "50x50" else name
        slowest = {}
        for method in methods:
            with started(world, "--speed", "max", "--algo", *method.split()) as terminal:
                times = []
                for key in "gGvvvgGzz":
                    drain(terminal, 0.05)
                    # Help can open only once the key has been dealt with; closing it draws what the key changed.
                    times.append(answer_time(terminal, key + "?", "Help"))
                    times.append(answer_time(terminal, "?", lambda: "Help" not in terminal.text))
                slowest[method] = max(times)
        method = max(slowest, key=slowest.get)
        label = f"slowest key, {Path(world).name} ({method})"
        report(label, f"{slowest[method] * 1000:.0f} ms", "under 100 ms", slowest[method] < 0.1)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder, PYTHONDONTWRITEBYTECODE="", COLORTERM="")
        if "--all" in sys.argv:
            return everywhere(Path(folder))
        if "--long" in sys.argv:
            return ten_minutes()
        starting_and_resting()
        stepping("")
        stepping(" with traces", "--algo", "sarsa", "--lambda", "0.9")
        stepping(" comparing", "--vs", "algo=sarsa", mean=2500)
        dialogs()
        flat_out()
        slow_link(answers=True)
        slow_link(answers=False)
        rewinding()
        return many_seeds()


if __name__ == "__main__":
    main()
