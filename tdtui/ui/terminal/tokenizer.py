"""Cuts the terminal's bytes into whole keys and reports.

Textual's parser dies on a byte that is not UTF-8, and retypes a sequence that it does not know as separate keys,
which here would change settings or quit. So it is only ever shown one whole sequence at a time.
"""

import codecs
import re

ESCAPE = b"\x1b"
PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
LONGEST_PASTE = 500_000  # bytes; a longer one is cut to a little over this, so that it can be refused
LONGEST = LONGEST_PASTE + 100

WHOLE = re.compile(
    rb"""\x1b\[200~ .*? \x1b\[201~                          # a paste
       | \x1b\[M ...                                        # an old-style mouse report, in raw bytes
       | (?! \x1b\[200~ | \x1b\[M | \x1b\[\[\Z ) \x1b\[ \[? [0-?]* [ -/]* [@-~]
       | \x1bO [ -~]
       | \x1b[]P_^X] .*? (?: \x07 | \x1b\\ )                # a string, such as a colour report
       | \x1b\x1b \[ [0-9;]* [A-D~]                         # Alt and an arrow
       | \x1b (?! [][OP_^X] ) (?: [\t\r -\x7f] | [\xc2-\xf4] [\x80-\xbf]+ )     # Alt and any other key
    """,
    re.VERBOSE | re.DOTALL,
)
BEGUN = re.compile(
    rb"\x1b (?: \[200~.* | \[M.{0,2} | \[ \[? [0-?]* [ -/]* | O | []P_^X].* )? \Z", re.VERBOSE | re.DOTALL
)
TAIL = re.compile(rb"\[[0-?]*[A-Za-z~]|O[A-DP-S]")


class InputTokenizer:
    def __init__(self) -> None:
        self._held = b""
        self._after_escape = False
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode

    @property
    def timeout(self) -> float | None:
        """How long to wait for the rest of what has begun, before `give_up`."""
        if not self._held:
            return None
        return 0.015 if self._held == ESCAPE else 0.5

    def feed(self, data: bytes) -> list[str]:
        if self._after_escape and TAIL.match(data):
            data = ESCAPE + data  # the link split a sequence, and its first byte passed for the Esc key
        data, self._held, self._after_escape = self._held + data, b"", False
        pieces: list[str] = []
        at = 0
        while at < len(data):
            if data[at] != ESCAPE[0]:
                end = found if (found := data.find(ESCAPE, at)) > 0 else len(data)
                pieces += self._decode(data[at:end])
            elif whole := WHOLE.match(data, at):
                end = whole.end()
                pieces.append(whole[0].decode("utf-8", "ignore"))
            elif BEGUN.match(data, at):
                self._held = (
                    data[at:] if len(data) - at < LONGEST else data[at : at + LONGEST] + data[-len(PASTE_END) :]
                )
                break
            else:
                end = at + 1
                pieces.append("\x1b")
            at = end
        return pieces

    def give_up(self) -> list[str]:
        """A lone escape was the key itself. Any other unfinished sequence was noise."""
        self._after_escape, self._held = self._held == ESCAPE, b""
        return ["\x1b"] if self._after_escape else []
