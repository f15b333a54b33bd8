"""Split written episodes into words, and keep the structure that punctuation gives them.

    text      = paragraph, ...      ended by a heading, a blank line, `;` or the end of a [list of tuples]
    paragraph = line, ...           `lines.py` joins those that were wrapped
    line      = phrase, ...         a phrase is a bracketed tuple, or a run of bare words
    word      = a name, a number, or coordinates such as (1,2)

What the words mean is decided in `forms.py`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tdtui.worlds.columns import Column, column_named
from tdtui.worlds.formats.lines import (
    ARROW,
    BRACKETS,
    EPISODE_HEADING,
    ITEM_MARK,
    NO_WORDS,
    ONLY_COMMAS,
    OPENERS,
    Misread,
    Place,
    whole_lines,
)
from tdtui.worlds.names import tidy_name
from tdtui.worlds.reading import MINUS_SIGNS, as_number, quoted, split_outside_brackets

QUOTED = r"""(?<![\w)])(?:'[^']+'|"[^"]+"|‘[^’]+’|“[^”]+”)(?![\w'"])"""
SIGNED = r"[-+−–] ?\.?[0-9¼-¾⅐-⅞]"
NUMBER = r"(?:[-+−–] ?)?(?:[0-9]++\.?[0-9]*+|\.[0-9]+|[¼-¾⅐-⅞])(?:[eE][-+]?[0-9]+)?(?: ?/ ?[0-9]+)?(?![\w'′])"
ATTACHED = r"(?<=\S)\([^()]*\)|(?<=\S)\[[^\[\]]*\]|(?<=\S)\{[^{}]*\}|(?<=\w) \([^(),0-9]+\)"
COMMON = rf"(?P<quoted>{QUOTED})|(?P<arrow>{ARROW})|(?P<bracket>[{BRACKETS}])|(?P<comma>,)"
# Where commas or arrows part the words, a name may have spaces in it, and may end in brackets, as f(x) does.
WIDE_WORDS = re.compile(rf"[\s|]+|{COMMON}|(?P<word>(?:{ATTACHED}|(?!{ARROW})[^,\t{BRACKETS}])+)")
LABEL = (
    r"(?i:next )?[^\W\d][\w'′]*\s*=(?!>)|(?i:(?:next[ _])?(?:reward|action|state))\s*:|(?i:reward)\s(?=\s*[-+−–.0-9])"
    r"""|['"][\w' ]+['"]\s*:"""
)
NARROW_WORDS = re.compile(
    rf"[\s|:]+|(?P<label>{LABEL})|{COMMON}"
    rf"|(?P<word>{NUMBER}|(?:(?!{ARROW}|{SIGNED})[^\s,|:{BRACKETS}])+)"
)
ARROW_TAIL = re.compile(r"(?<!-)--(?!-*+>)|—(?!>)|(?<=\s)-(?=[^\W\d]|\()")  # before the label, in A -go-> B
SUBSCRIPT_REWARD = re.compile(r"(?<=\))_(?:\{([-+−–.0-9 ]+)\}|([-+−–.0-9]+))")  # (1,1)_{-0.04}, in Russell and Norvig
ONE_PLAIN_LINE = re.compile(r"[A-Za-z0-9_]+(,[-+]?[A-Za-z0-9_.]+)+")
COORDINATE = re.compile(r"-?[0-9]+|True|False")


class Labelled(str):
    """A word that says what it is, as in r=1."""

    column: Column


class Arrow(str):
    """An arrow between two words."""


type Tree = list[str | Tree]


class Phrase(NamedTuple):
    words: list[str]
    place: Place
    bracketed: bool = False
    has_arrows: bool = False


@dataclass
class Paragraph:
    lines: list[list[Phrase]] = field(default_factory=list)
    is_episode: bool = False  # a heading such as "Episode 1" says so
    after_blank: bool = False  # only a blank line parts it from the one before
    joined_at_comma: bool = False  # one of its lines was


def has_episode_headings(text: str) -> bool:
    return any(EPISODE_HEADING.match(line) for line in text.split("\n", 50)[:50])


def read_paragraphs(text: str, first_line: int, narrow: bool) -> list[Paragraph]:
    """With `narrow`, spaces and signs part words too, and labels such as r= are taken off them."""
    if not narrow and ONE_PLAIN_LINE.fullmatch(text):  # as most items of a long list are
        return [Paragraph([[Phrase(text.split(","), Place(first_line, 1))]])]
    paragraphs = [Paragraph()]
    in_title = has_episode_headings(text) and ";" not in text.partition("\n")[0]
    for whole in whole_lines(text, first_line):
        number, line = whole.number, whole.text
        if not line.strip() and not paragraphs[-1].is_episode:
            paragraphs.append(Paragraph(after_blank=True))
        for index, part in enumerate(split_outside_brackets(line, ";") if ";" in line else [line]):
            if heading := EPISODE_HEADING.match(part):
                paragraphs.append(Paragraph(is_episode=True))
                part, in_title = part[heading.end() :], False
            elif (index and not paragraphs[-1].is_episode) or part.rstrip().endswith(":"):
                paragraphs.append(Paragraph())
            if not _is_remark(part, in_title):
                mark = ITEM_MARK.match(part)
                _add_line(paragraphs, part[mark.end() :] if mark else part, number, narrow)
                paragraphs[-1].joined_at_comma |= whole.joined_at_comma
        if line.endswith(";") and not paragraphs[-1].is_episode:
            paragraphs.append(Paragraph())
    return _without_double_spacing([paragraph for paragraph in paragraphs if paragraph.lines])


def flattened(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Each line as one run of words, whatever its brackets were."""

    def joined(line: list[Phrase]) -> list[Phrase]:
        return [Phrase([word for phrase in line for word in phrase.words], line[0].place, has_arrows=True)]

    return [Paragraph(list(map(joined, one.lines)), one.is_episode) for one in paragraphs]


def _is_remark(text: str, in_title: bool) -> bool:
    if in_title:  # above the first heading, only a line that names the columns counts
        return not all(map(column_named, re.findall(r"[^\s,()<>\[\]]+", text)))
    return text.rstrip().endswith(":") or bool(NO_WORDS.match(text))


def _without_double_spacing(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Blank lines mean nothing if they follow every line."""
    if any(len(paragraph.lines) > 1 for paragraph in paragraphs):
        return paragraphs
    kept = paragraphs[:1]
    for paragraph in paragraphs[1:]:
        if paragraph.after_blank:
            kept[-1].lines += paragraph.lines
            kept[-1].joined_at_comma |= paragraph.joined_at_comma
        else:
            kept.append(paragraph)
    return kept


def _add_line(paragraphs: list[Paragraph], text: str, line: int, narrow: bool) -> None:
    place = Place(line, len(paragraphs))
    if not narrow and ONLY_COMMAS.fullmatch(text):  # the usual case, kept quick for long files
        if tidy := tidy_name(text).strip(", "):
            paragraphs[-1].lines.append([Phrase([word.strip() for word in tidy.split(",")], place)])
    else:
        _add_tree(paragraphs, _with_coordinates(_tree(text, place, narrow)), place)


def _tree(text: str, place: Place, narrow: bool) -> Tree:
    """The words and arrows of a line, with a list for each pair of brackets."""
    text = text.strip().removesuffix(".") if re.search(rf"[{BRACKETS}]\.\s*$", text[-20:]) else text.strip()
    if text.startswith("<") and text.rstrip(",").endswith(">"):
        text = re.sub(r"(?<![-=])>", ")", text.replace("<", "("))
    text = SUBSCRIPT_REWARD.sub(r" \1\2", text)
    if doubtful := re.search(r"(?<=\w) +-[0-9.]+-+>", text):
        raise Misread(place, f"in {quoted(doubtful[0].strip())}, the dash may be a minus sign: write A -> 1 -> B")
    if re.search(ARROW, text):
        text = ARROW_TAIL.sub(" → ", text)
    open_lists: list[Tree] = [[]]
    label, before = None, ""
    for token in (NARROW_WORDS if narrow else WIDE_WORDS).finditer(text):
        kind, written = token.lastgroup, token[0]
        if kind == "arrow" and before == "comma" and re.match(r"\s*(,|$)", text[token.end() : token.end() + 9]):
            kind = "word"  # alone after a comma, an arrow is the name of an action
        if kind == "label":
            label = column_named(re.sub(r"[_0-9₀-₉]*\s*[=:]?$", "", written.strip('"')))
        elif kind in ("word", "quoted"):
            is_python = kind == "quoted" and (narrow or len(open_lists) > 1 or "," in written)
            open_lists[-1].append(_word(written[1:-1] if is_python else written, label))
            label = None
        elif kind == "arrow":
            open_lists[-1].append(Arrow(written))
        elif kind == "comma" and before == "comma":
            open_lists[-1].append("")
        elif kind == "bracket" and written in OPENERS:
            inner: Tree = []
            open_lists[-1].append(inner)
            open_lists.append(inner)
            label = None
        elif kind == "bracket":
            open_lists.pop()
        if not 0 < len(open_lists) < 20:
            break
        before = kind or before
    if len(open_lists) != 1:
        raise Misread(place, "the brackets here do not match: close each one that opens")
    return open_lists[0]


def _word(text: str, column: Column | None) -> str:
    word = tidy_name(text)
    if re.match(SIGNED, word) and as_number(signed := word.replace(" ", "", 1)) is not None:
        word = signed
    if column is None:
        return word
    labelled = Labelled(word)
    labelled.column = column
    return labelled


def _with_coordinates(tree: Tree) -> Tree:
    """A bracket that stands beside a bare number cannot be a whole step, so it may be a name, such as (1,2)."""
    has_number = any(isinstance(item, str) and as_number(item) is not None for item in tree)
    named: Tree = []
    for item in tree:
        if isinstance(item, str):
            named.append(item)
            continue
        parts = [part.translate(MINUS_SIGNS) for part in item if isinstance(part, str) and not isinstance(part, Arrow)]
        could_be_name = has_number and len(parts) == len(item) > 1
        if could_be_name and (all(map(COORDINATE.fullmatch, parts)) or isinstance(tree[0], list)):
            named.append(f"({','.join(parts)})")
        else:
            named.append(_with_coordinates(item))
    return named


def _leaves(tree: Tree) -> Iterator[str]:
    for item in tree:
        yield from [item] if isinstance(item, str) else _leaves(item)


def _add_tree(paragraphs: list[Paragraph], tree: Tree, place: Place) -> None:
    line: list[Phrase] = []
    bare: Tree = []

    def add_phrase(items: Tree, bracketed: bool) -> None:
        leaves = list(_leaves(items))
        if words := [leaf for leaf in leaves if not isinstance(leaf, Arrow)]:
            line.append(Phrase(words, place, bracketed, has_arrows=len(words) < len(leaves)))

    for item in tree:
        if isinstance(item, str):
            bare.append(item)
            continue
        add_phrase(bare, bracketed=False)
        bare = []
        if all(isinstance(part, list | Arrow) for part in item):  # a list of tuples, or a list of such lists
            if paragraphs[-1].lines:
                paragraphs.append(Paragraph())
            _add_tree(paragraphs, item, place)
            paragraphs.append(Paragraph())
        else:
            add_phrase(item, bracketed=True)
    add_phrase(bare, bracketed=False)
    if line:
        paragraphs[-1].lines.append(line)
