"""The real program on a real pseudo-terminal."""

import re
import shlex
import signal
import subprocess
import sys
import termios

import psutil
import pytest

from tdtui.runs import saving
from tdtui.runs.recent import recent_run, recent_runs
from tests.screens import frame_of, state_with, text_of
from tests.support import trained
from tests.terminal import TDTUI, Terminal

PAUSED = [*TDTUI, "--paused", "--seed", "1"]
FRAME_END = re.compile(rb"\x1b\[6n\x1b\[\d+;\d+H\Z")
FROM_PYTHON = """
import tdtui
class Mine(tdtui.Agent):
    def update(self, s, a, r, s2, terminated):
        self.Q[s][a] += self.alpha * (r - self.Q[s][a])
tdtui.show("cliff", algo=Mine, vs={"algo": "sarsa"}, paused=True)
print("back in Python")
"""
CRASHING = """
import sys
from tdtui.cli.main import main
from tdtui.runs.timeline import Timeline
Timeline.advance = lambda *arguments, **more: 1 / 0
sys.exit(main(sys.argv[1:]))
"""


def assert_restored(terminal):
    assert termios.tcgetattr(terminal.slave) == terminal.modes_before
    for mode in (b"1049", b"1000", b"1006", b"2004"):
        assert terminal.received.rfind(b"?" + mode + b"l") > terminal.received.rfind(b"?" + mode + b"h")
    assert terminal.received.rfind(b"?25h") > terminal.received.rfind(b"?25l")
    assert b"Traceback" not in terminal.received


def test_the_terminal_shows_exactly_the_frame_after_a_burst_of_keys():
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("paused")
        terminal.send("SSLLEj12\rsss.\x1b[A\x1b\x1bOP?\tzzb")
        state = state_with(keys="S S L L E j '12 enter s s s . up escape f1 ? tab z z b")
        terminal.wait_for(lambda: terminal.text == text_of(state))
        frame = frame_of(state)
        rows = [[terminal.screen.buffer[y][x] for x in range(80)] for y in range(24)]
        shown = [[(cell.bold and cell.data != " ", cell.reverse, cell.bg != "default") for cell in row] for row in rows]
        cells = [zip(chars, inks, strict=True) for chars, inks in zip(frame.chars, frame.inks, strict=True)]
        assert shown == [
            [(ink.bold and char != " ", ink.reverse, bool(ink.back)) for char, ink in row] for row in cells
        ]
        terminal.send("q")
        assert terminal.exit_code() == 0
        assert_restored(terminal)


@pytest.mark.parametrize("answers", [True, False])
def test_a_run_at_max_speed_is_the_headless_run_and_is_kept(answers):
    with Terminal([*TDTUI, "--speed", "max", "--seed", "1"], answers=answers) as terminal:
        terminal.wait_for(lambda: (terminal.counter("episode") or 0) > 100)
        terminal.send(" S")
        terminal.wait_for("paused")
        terminal.send("\x03")
        assert terminal.exit_code() == 0
    kept = saving.load(recent_run(1).path)
    assert kept.runs[0].values.tolist() == trained("cliff", "seed=1", episodes=kept.episodes).values.tolist()


def test_no_frame_is_sent_while_paused_or_while_the_last_is_on_its_way():
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("paused")
        terminal.send("s")
        terminal.wait_for("step 1")
        while terminal.read(0.3):
            pass
        assert terminal.read(0.5) == 0
        terminal.screen.write_process_input = lambda reply: None  # the link stalls
        terminal.send("+" * 20 + " ")
        before = len(terminal.received)
        for _ in range(30):
            terminal.read(0.03)
        assert len(terminal.received) - before < 12_000


@pytest.mark.parametrize("flags", [[], ["--algo", "sarsa", "--lambda", "0.9"]])
def test_a_step_sends_only_what_changed(flags):
    """The whole screen is about 7 KB."""
    with Terminal([*PAUSED, *flags]) as terminal:
        terminal.wait_for("paused")
        terminal.send("j30\r")
        terminal.wait_for(lambda: terminal.counter("episode") == 30 and FRAME_END.search(terminal.received))
        sizes, first = [], terminal.counter("step")
        for step in range(first + 1, first + 21):
            before = len(terminal.received)
            terminal.send("s")
            terminal.wait_for(
                lambda step=step: terminal.counter("step") == step and FRAME_END.search(terminal.received)
            )
            sizes.append(len(terminal.received) - before)
    assert max(sizes) <= 2500 and sum(sizes) / len(sizes) < 1000, sizes


def test_alt_and_a_key_is_not_escape_and_then_the_key():
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("paused")
        terminal.send("ssz\x1bq\x1bb\x1br\x1b\x1b[D\x1b[1;3D\x1b\r\x1b\x7f\x1bé\x1b s")
        terminal.wait_for(lambda: terminal.text == text_of(state_with(keys="s s z s")))


def test_ctrl_z_goes_to_the_shell_and_fg_comes_back():
    with Terminal(["bash", "--norc", "--noprofile", "-i"], env={"PS1": "ready> ", "HISTFILE": ""}) as terminal:
        terminal.wait_for("ready>")
        terminal.send(shlex.join(PAUSED) + "\r")
        terminal.wait_for("q quit")
        terminal.send("s")
        terminal.wait_for("step 1")
        terminal.send("\x1a")
        terminal.wait_for(lambda: b"Stopped" in terminal.received)
        assert terminal.received.rfind(b"?1049l") > terminal.received.rfind(b"?1049h")
        terminal.send("fg\r")
        expected = text_of(state_with(keys="s"))
        terminal.wait_for(lambda: terminal.text == expected)
        terminal.send("s")
        terminal.wait_for("step 2")
        terminal.send("q")
        terminal.wait_for(lambda: terminal.received.rfind(b"ready>") > terminal.received.rfind(b"?1049h"))


def test_ctrl_z_with_no_shell_to_go_to_leaves_it_running():
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("q quit")
        terminal.send("\x1a")
        terminal.wait_for(lambda: terminal.received.count(b"?1049h") == 2)
        terminal.send("s")
        terminal.wait_for("step 1")


def test_ctrl_c_does_not_wait_for_a_load():
    stall = "import tdtui.ui.commands.picking as picking; picking.read_typed = lambda *given: time.sleep(600)"
    code = f"import sys, time, tdtui.cli.main as cli; {stall}; sys.exit(cli.main())"
    with Terminal([sys.executable, "-c", code, "--paused"]) as terminal:
        terminal.wait_for("paused")
        terminal.send("wwalk\r")
        terminal.wait_for("Esc cancels")
        terminal.send("\x03")
        assert terminal.exit_code() == 0


def test_a_killed_run_has_been_autosaved():
    code = "import sys, tdtui.ui.app as app, tdtui.cli.main as cli; app.AUTOSAVE_SECONDS /= 100; sys.exit(cli.main())"
    with Terminal([sys.executable, "-c", code, "--paused"]) as terminal:
        terminal.wait_for("paused")
        terminal.send("j7\r")
        terminal.wait_for(lambda: [run.episodes for run in recent_runs()] == [7])
    assert saving.load(recent_run(1).path).episodes == 7


def test_show_from_python_takes_a_class_and_returns():
    with Terminal([sys.executable, "-c", FROM_PYTHON]) as terminal:
        terminal.wait_for("Mine vs SARSA")
        terminal.send("s")
        terminal.wait_for("step 1")
        terminal.send("q")
        assert terminal.exit_code() == 0
        assert b"back in Python" in terminal.received


def test_stray_bytes_do_nothing():
    noise = [
        b"\xe9",
        b"\xff\xfe\x00",
        b"\x1b[M qr",
        b"\x1b[M \xc8\xe9",
        b"\x1b[?1;2c",
        b"\x1b[>0;95;0q",
        b"\x1b[99999999u",
    ]
    noise += [
        b"\x1b]11;rgb:eeee/aaaa/eeee\x07",
        b"\x1b[200~rq\x1b[201~",
        b"\x1b[<0;999;999M",
        b"\x1b[12;40R",
        b"\x1bP1$rq\x1b\\",
    ]
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("paused")
        terminal.send(b"s" + b"".join(noise) + b"s")
        terminal.wait_for(lambda: terminal.text == text_of(state_with(keys="s s")))


def test_resizing_and_the_mouse():
    with Terminal(PAUSED, env={"COLUMNS": "100", "LINES": "50"}) as terminal:
        terminal.wait_for("q quit")
        assert not re.search(rb"\x1b\[(2[5-9]|[3-5]\d);\d+H", terminal.received)  # not even at first is it 50 high
        terminal.send("\x1b[<0;14;24M\x1b[<0;14;24m")
        terminal.wait_for("step 1")
        terminal.resize(40, 10)
        terminal.wait_for("too small")
        terminal.resize(140, 42)
        terminal.wait_for(lambda: terminal.text == text_of(state_with(keys="s", size=(140, 42))))


@pytest.mark.parametrize("controlling", [True, False])
def test_a_hang_up_ends_it_and_open_carries_on(controlling):
    with Terminal(PAUSED, controlling=controlling) as terminal:
        terminal.wait_for("paused")
        terminal.send("sss")
        terminal.wait_for("step 3")
        terminal.hang_up()
        assert terminal.process.wait(30) == 128 + signal.SIGHUP
    with Terminal([*TDTUI, "open"]) as terminal:
        terminal.wait_for(lambda: terminal.text == text_of(state_with(keys="s s s")))


def test_it_redraws_after_being_stopped_and_continued():
    with Terminal(PAUSED) as terminal:
        terminal.wait_for("q quit")
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.wait_for(lambda: psutil.Process(terminal.process.pid).status() == psutil.STATUS_STOPPED)
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for(lambda: terminal.text == text_of(state_with()))


def test_sigterm_restores_the_terminal():
    with Terminal(TDTUI) as terminal:
        terminal.wait_for(lambda: terminal.counter("step"))
        terminal.process.terminate()
        assert terminal.exit_code() == 128 + signal.SIGTERM
        assert_restored(terminal)


@pytest.mark.parametrize("flags", [["--paused"], []], ids=["at a key", "in the worker"])
def test_a_crash_restores_the_terminal_and_is_one_line(flags):
    with Terminal([sys.executable, "-c", CRASHING, *flags]) as terminal:
        if flags:
            terminal.wait_for("paused")
            terminal.send("s")
        assert terminal.exit_code() == 1
        assert_restored(terminal)
        assert b"tdtui: ZeroDivisionError" in terminal.received


def test_the_stock_driver_runs_it_too():
    """As it must off POSIX."""
    with Terminal(PAUSED, env={"TEXTUAL_DRIVER": "textual.drivers.linux_driver:LinuxDriver"}) as terminal:
        terminal.wait_for("paused")
        terminal.send("ss")
        terminal.wait_for("step 2")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_a_late_reply_is_not_left_for_the_shell():
    with Terminal(["sh", "-c", '"$@"; echo over; read line; echo "got:$line:"', "sh", *PAUSED]) as terminal:
        terminal.wait_for("paused")
        terminal.send("s")
        terminal.wait_for("step 1")
        late = []
        terminal.screen.write_process_input = late.append
        terminal.send("s")
        terminal.wait_for(lambda: late and terminal.counter("step") == 2)
        terminal.send("q")
        for _ in range(10):
            terminal.read()
        terminal.send("".join(late))
        terminal.wait_for(lambda: b"over" in terminal.received)
        terminal.send("\n")
        terminal.wait_for(lambda: b"got::" in terminal.received)


@pytest.mark.parametrize(
    ("env", "used", "unused"),
    [
        ({"COLORTERM": "truecolor"}, rb"48;2;", rb"Traceback"),
        ({}, rb"48;5;", rb"[34]8;2;"),
        ({"TERM": "alacritty"}, rb"48;2;", rb"Traceback"),
        ({"TERM": "vt100"}, rb"eps ", rb"[\x80-\xff]|\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]"),
        ({"TERM": "xterm"}, rb"[\[;]36[;m]", rb"[34]8;[25];"),
        ({"NO_COLOR": "1"}, "▅▆▇".encode(), rb"\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]"),
        ({"LC_ALL": "", "LANG": "C"}, rb"eps 0\.10|eps ", rb"[\x80-\xff]"),
    ],
    ids=["truecolor", "256", "by name", "vt100", "16", "none", "ascii"],
)
def test_each_terminal_gets_only_what_it_can_show(env, used, unused):
    with Terminal([*PAUSED, "--no-mouse"], env=env) as terminal:
        terminal.wait_for("paused")
        terminal.send("j50\r")
        terminal.wait_for(lambda: terminal.counter("episode") == 50 and re.search(used, terminal.received))
        assert not re.search(unused, terminal.received)
        assert b"?1000h" not in terminal.received


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "tdtui train"),
        (["--epsilon", "2"], "from 0 to 1"),
        (["--algo", "qlearn"], "qlearning"),
        (["--speed", "0"], "--speed must be"),
        (["--vs", "--alpah 1"], "did you mean 'alpha'"),
        (["open"], "no recent runs"),
        (["trian", "cliff"], "did you mean 'train'"),
        (["--seed", "1", "train"], "comes first"),
    ],
)
def test_bad_starts_exit_2_with_one_line(flags, message):
    done = subprocess.run([*TDTUI, *flags], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


SLOW_AGENT = """
import pathlib, time, tdtui
class Slow(tdtui.Agent):
    def update(self, s, a, r, s2, terminated):
        while not pathlib.Path({gate!r}).exists():
            time.sleep(0.01)
        self.Q[s][a] += self.alpha * (r - self.Q[s][a])
"""


def test_a_key_that_waits_for_a_long_step_is_told_so_until_it_is_answered(tmp_path):
    gate = tmp_path / "gate"
    (tmp_path / "slow.py").write_text(SLOW_AGENT.format(gate=str(gate)))
    with Terminal([*PAUSED, "--algo", str(tmp_path / "slow.py")]) as terminal:
        terminal.wait_for("q quit")
        terminal.send("s")
        terminal.wait_for("Busy: your key will follow.")
        assert terminal.counter("step") == 0
        gate.touch()
        expected = text_of(state_with(f"--algo {tmp_path / 'slow.py'}", "s"))
        terminal.wait_for(lambda: terminal.text == expected)
