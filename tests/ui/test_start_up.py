"""The program makes its imports lazy until its first frame, which tests inside this process never see."""

from tdtui.ui.keys import KEYS
from tests.terminal import TDTUI, Terminal

AGENT = """
import pathlib, sys
import tdtui
import noisy

pathlib.Path("imported").write_text(str("noisy" in sys.modules))

class Mine(tdtui.Agent):
    def update(self, s, a, r, s2, terminated):
        pathlib.Path("learning").write_text(f"{sys.get_lazy_imports()} {sys.get_lazy_imports_filter()}")
"""


def test_every_key_finds_what_it_imports(tmp_path):
    keys = [action.first_key for action in KEYS if len(action.first_key) == 1 and action.first_key not in "qnN"]
    with Terminal([*TDTUI, "--paused"], cwd=tmp_path) as terminal:
        terminal.wait_for("q quit")
        for key in keys:
            terminal.send(f"s{key}\x1b[27u\x1b[27u")  # Esc, in the form that needs no wait
        terminal.send("kthe end\r")
        terminal.wait_for("Marked 'the end'")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_an_agents_own_imports_are_never_lazy(tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    (tmp_path / "noisy.py").write_text("")
    with Terminal([*TDTUI, "--algo", "mine.py"], cwd=tmp_path) as terminal:
        terminal.wait_for(lambda: (terminal.counter("step") or 0) > 1)
        terminal.send("q")
        assert terminal.exit_code() == 0
    assert (tmp_path / "imported").read_text() == "True"
    assert (tmp_path / "learning").read_text() == "normal None"
