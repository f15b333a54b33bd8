"""Find the line of every value in valid TOML, which `tomllib` does not report."""

import re
import tomllib
from collections import Counter
from functools import lru_cache

type KeyPath = tuple[str | int, ...]  # the keys and list positions that lead to a value

STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
TOKEN = re.compile(rf"""#[^\n]*|[\[\]{{}}=,\n]|(?:{STRING}|[^\[\]{{}}=,\n#"']+)+""", re.DOTALL)


@lru_cache(maxsize=256)
def _keys(dotted: str) -> KeyPath:
    table, keys = tomllib.loads(f"{dotted} = 0"), []
    while table:
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)


def value_lines(text: str) -> dict[KeyPath, int]:
    """The line on which each value begins. For a multi-line string, that is its first line of text."""
    lines: dict[KeyPath, int] = {}
    lengths: Counter[KeyPath] = Counter()  # of each list so far
    inside: list[tuple[str, KeyPath]] = []  # the brackets that are open, and what they hold
    section: KeyPath = ()
    awaited: KeyPath = ()  # the key whose value comes next
    line, heading_brackets = 1, 0

    def note(path: KeyPath) -> KeyPath:
        for length in range(1, len(path) + 1):
            lines.setdefault(path[:length], line)
        return path

    def next_item(path: KeyPath) -> KeyPath:
        lengths[path] += 1
        return note((*path, lengths[path] - 1))

    for match in TOKEN.finditer(text):
        token = match[0].strip()
        bracket, holder = inside[-1] if inside else ("", section)
        if token in ("", ",", "=") or token.startswith("#"):
            pass
        elif token in ("]", "}"):
            del inside[-1:]
        elif awaited or bracket == "[":
            path, awaited = awaited or next_item(holder), ()
            if token in ("[", "{"):
                inside.append((token, path))
            elif token.startswith(('"""\n', "'''\n")):
                lines[path] = line + 1
        elif token == "[":
            heading_brackets += 1
        elif heading_brackets:
            section = ()
            for key in _keys(token):
                section = (*section, lengths[section] - 1, key) if lengths[section] else (*section, key)
            section, heading_brackets = next_item(section) if heading_brackets == 2 else note(section), 0
        else:
            awaited = note(holder + _keys(token))
        line += match[0].count("\n")
    return lines
