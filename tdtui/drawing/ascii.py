"""What stands in for each symbol on a terminal that has only ASCII."""

import os
import re
import sys
import unicodedata
from typing import TextIO

# One cell for one cell.
STANDS_FOR = {
    "-": "╸╺─╌┄↔−–—▄", "|": "│↕┃", "+": "╭╮╰╯┌┐└┘├┤┬┴┼✛▆┏┓┗┛┣┫┳┻╋", "=": "━▅",
    "^": "↑△", ">": "→▶", "v": "↓▼", "<": "←◀",
    "/": "↗↙", "\\": "↘↖", "@": "●", "o": "○◇", "*": "◆•▓▇", "A": "▲", "#": "■█", "%": "□", ".": "·░▂", "~": "≈…",
    "&": "↻", "X": "✕╳", "x": "×", "'": "′’‘", '"': "“”▀", ":": "▒⋮┊", "_": "▁", ",": "▃", "1": "₁", "2": "₂",
}  # fmt: skip
GLYPHS = {glyph: plain for plain, glyphs in STANDS_FOR.items() for glyph in glyphs}
# In running text there is room to spell a symbol out.
WORDS = {
    "ε": "eps", "α": "alpha", "γ": "gamma", "λ": "lam", "δ": "delta", "Δ": "Delta", "π": "pi", "Σ": "sum", "σ": "sigma",
    "ρ": "rho", "Π": "prod", "θ": "theta", "κ": "kappa", "τ": "tau",
    "√": "sqrt", "±": "+-", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "←": "<-", "→": "->", "·": "-",
    "ᵏ": "^k", "ⁿ": "^n", "²": "^2", "³": "^3", "⁻": "-", "¾": "3/4", "½": "1/2", "⏎": "Enter",
}  # fmt: skip
TEXT = str.maketrans(GLYPHS | WORDS)
BETWEEN_SYMBOLS = re.compile("(?<=[Α-ω√])(?=[Α-ω√])")  # or γλ would be spelled as one word


def ascii_text(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", BETWEEN_SYMBOLS.sub(" ", text).translate(TEXT))
    return "".join(char for char in letters if not unicodedata.combining(char)).encode("ascii", "replace").decode()


def ascii_glyph(char: str) -> str:
    return char if char.isascii() else GLYPHS.get(char, "?")


def needs_ascii(stream: TextIO) -> bool:
    """Python writes UTF-8 even in the C locale, so the user's own locale is asked too."""
    locale = next((os.environ[name] for name in ("LC_ALL", "LC_CTYPE", "LANG") if os.environ.get(name)), "")
    if os.environ.get("LANG") in ("C", "POSIX") and sys.flags.utf8_mode and not os.environ.get("LC_ALL"):
        return True  # Python has replaced LC_CTYPE with one of its own
    return locale in ("C", "POSIX") or "utf" not in (stream.encoding or "utf").lower()
