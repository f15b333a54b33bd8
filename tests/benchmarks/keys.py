"""Keys on large worlds and costly methods, through a pseudo-terminal: `python -m tests.benchmarks.keys [WORDS...]`.

Only the scenes whose names have all the words are timed. A shared machine stalls now and then, so each scene is
played three times: a key's time is the median of its three, and the single worst press is given too.
"""

import os
import random
import select
import statistics
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from tdtui.runs.live import LiveRun
from tdtui.worlds.catalog import load_world
from tests.benchmarks.report import report
from tests.benchmarks.screen import p95, pause_times, started, top_line
from tests.support import settings_for

# A map's side, its flags, and the steps that are taken first.
SCENES = (
    (50, "--algo dyna-q --planning 200", 10_000),
    (50, "--algo dyna-q --planning 200 --bonus 0.001", 10_000),
    (50, "--algo prioritized-sweeping --planning 200", 5000),
    (50, "--algo tree-backup --n 500", 2000),
    (50, "--algo sarsa --behaviour random --target-epsilon 0.9 --n 500", 2000),
    (50, "--algo double-q --vs algo=mc-control", 500_000),
    (100, "--algo qlearning", 500_000),
    (100, "--algo qlearning --vs algo=sarsa", 500_000),
    (100, "--algo sarsa --lambda 0.9 --vs lambda=0", 100_000),
    (100, "--algo value-iteration --vs algo=policy-iteration", 20),
)
# A step runs whole, so a key that comes during one of these waits for it.
LONG_STEPS = (
    "algo=mc",
    "algo=lambda-return",
    "algo=mc batch=true",
    "algo=td batch=true",
    "algo=policy-iteration evaluation=exact gamma=0.9",
)
KEYS = """s s s b b . . . . . escape s I right right escape y s Y b tab tab z s z escape up s escape v v v e E s
    V . . b V x down down w f escape escape S escape B escape"""
BYTES = {"escape": "\x1b", "tab": "\t", "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C"}
FRAME_END = b"\x1b[6n"
PLAYS = 3
QUIET, LONGEST = 0.2, 0.7  # seconds


def large_map(folder, side):
    """Every move costs, so that every planned update changes a value and the queue is long."""
    rng = random.Random(0)
    cells = [["#" if rng.random() < 0.1 else "." for _ in range(side)] for _ in range(side)]
    cells[0][:2], cells[-1][-2:] = "S.", ".G"
    path = Path(folder, f"{side}.txt")
    path.write_text("\n".join(map("".join, cells)))
    return str(path)


def settle(terminal):
    """Until the screen is still, unless a long move keeps it busy."""
    deadline = time.monotonic() + LONGEST
    while terminal.read(QUIET) and time.monotonic() < deadline:
        pass


def key_time(terminal, key):
    """Until the next frame has arrived; None if the key changes nothing. The emulator's own time is left out."""
    began, frame = time.monotonic(), b""
    terminal.send(BYTES.get(key, key))
    while FRAME_END not in frame:
        if not select.select([terminal.master], [], [], LONGEST)[0]:
            return None
        frame += os.read(terminal.master, 1 << 16)
    seconds = time.monotonic() - began
    terminal.stream.feed(frame)
    return seconds


def key_times(flags, steps, size):
    with started("--paused", *flags, size=size) as terminal:
        terminal.send(f"js{steps}\r")
        terminal.wait_for(lambda: f"step {steps:,} " in top_line(terminal) or f"sweep {steps:,} " in top_line(terminal))
        times = {}
        for number, key in enumerate(KEYS.split()):
            settle(terminal)
            if key == "escape" and "Esc" not in terminal.text.splitlines()[-1]:
                continue  # it would change nothing, and a solver's frame might be taken for its answer
            if seconds := key_time(terminal, key):
                times[number, key] = seconds
        return times


def while_running(name, flags, size):
    """Here a key can come in the middle of a frame."""
    with started("--speed", "max", *flags, size=size) as terminal:
        times = pause_times(terminal, 40)
    result = f"median {statistics.median(times) * 1000:.0f} ms; p95 {p95(times) * 1000:.0f}"
    report(f"{name}, Space at max speed", result, "under 100 ms", p95(times) < 0.1)


def longest_step(path, text):
    """The slowest step of the first three episodes, or sweeps."""
    world = load_world(path)
    run, times = LiveRun(world, settings_for(world, f"{text} seed=7")), []
    while run.step.episodes < 3:
        began = time.perf_counter()
        run.advance(run.step.count + 1)
        times.append(time.perf_counter() - began)
    return max(times)


def measure(name, flags, steps, size):
    plays = [key_times(flags, steps, size) for _ in range(PLAYS)]
    presses = {press: [play[press] for play in plays if press in play] for press in set().union(*plays)}
    times = sorted(((statistics.median(seconds), key) for (_, key), seconds in presses.items()), reverse=True)
    median, worst = statistics.median(seconds for seconds, _ in times), max(map(max, presses.values()))
    slowest = ", ".join(f"{key} {seconds * 1000:.0f}" for seconds, key in times[:3])
    result = f"median {median * 1000:.0f} ms; {slowest}; worst press {worst * 1000:.0f}"
    report(name, result, "under 100 ms", times[0][0] < 0.1)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder, PYTHONDONTWRITEBYTECODE="", COLORTERM="")
        for side, text in product((50, 100), LONG_STEPS):
            name = f"longest step, {side}x{side} {text}"
            if all(word in name for word in sys.argv[1:]):
                seconds = statistics.median(longest_step(large_map(folder, side), text) for _ in range(PLAYS))
                report(name, f"{seconds * 1000:.0f} ms", "under 100 ms", seconds < 0.1)
        for side, flags, steps in SCENES:
            for size in ((80, 24), (160, 45)):
                name = f"{side}x{side} {flags} at {size[0]}x{size[1]}"
                if all(word in name for word in sys.argv[1:]):
                    words = [large_map(folder, side), *flags.split()]
                    measure(name, words, steps, size)
                    if "iteration" not in flags:  # sweeps settle, and stop by themselves
                        while_running(name, words, size)


if __name__ == "__main__":
    main()
