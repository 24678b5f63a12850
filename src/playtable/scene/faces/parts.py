"""What templates are made of: wrapped text that shrinks to fit, icons and art."""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import Final, Literal, NamedTuple

from playtable.errors import quoted, suggest
from playtable.scene.faces.art import BadArt, art_address, find_art
from playtable.scene.faces.fonts import text_width
from playtable.scene.faces.icons import ICONS, draw_icon, icon_named
from playtable.scene.faces.setting import Problem, current_setting
from playtable.scene.shapes import Circle, Group, Image, Label, Rect, Shape

PRINT_INK: Final = "#20242e"
SMALLEST: Final = 7.6
"""The smallest text that is printed, in units: five and a half points."""
_LEADING: Final = 1.2
_ICON_WIDTH: Final = 1.15
_LONGEST: Final = 4000
_WIDE: Final = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING: Final = "\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1a\uff1b\uff1f"
_PIECES: Final = re.compile(
    r"(?P<bold>\*\*)|\{(?P<icon>\w[\w -]{0,30})\}|(?P<space>[ \t]+)|\{\{|\}\}"
    rf"|(?P<wide>[{_WIDE}][{_CLOSING}]*)|[^ \t{{}}*{_WIDE}]+|."
)
_BONUS: Final = re.compile(r"[-+]\d+")
_CONTROLS: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class _Piece(NamedTuple):
    text: str
    bold: bool
    is_icon: bool
    width: float
    """In ems."""


_Word = tuple[_Piece, ...]
"""Pieces that stay on one line. A space is a word of its own."""


def _words(line: str, bold: bool, italic: bool) -> list[_Word]:
    words: list[_Word] = []
    may_join, has_bold = False, line.count("**") % 2 == 0
    for found in _PIECES.finditer(line):
        if found["bold"] and has_bold:
            bold = not bold
            continue
        text = found["icon"] or (" " if found["space"] else {"{{": "{", "}}": "}"}.get(found[0], found[0]))
        width = _ICON_WIDTH if found["icon"] else text_width(text, bold, italic)
        piece, is_alone = _Piece(text, bold, bool(found["icon"]), width), found["space"] or found["wide"]
        # "+1 Buy" reads badly across two lines.
        if found["space"] and words and _BONUS.fullmatch(words[-1][0].text) and len(words[-1]) == 1:
            is_alone = None
        if may_join and not is_alone:
            words[-1] += (piece,)
        else:
            words.append((piece,))
        may_join = not is_alone
    return words


def _split(word: _Word, italic: bool) -> Iterator[_Word]:
    """Yield the letters of a word that is longer than a line, each with its accents."""
    for piece in word:
        letters: list[str] = []
        for letter in [piece.text] if piece.is_icon else piece.text:
            if letters and unicodedata.category(letter)[0] == "M":
                letters[-1] += letter
            else:
                letters.append(letter)
        for text in letters:
            width = piece.width if piece.is_icon else text_width(text, piece.bold, italic)
            yield (piece._replace(text=text, width=width),)


def _wrapped(words: list[_Word], room: float, italic: bool, may_split: bool) -> list[list[_Piece]] | None:
    """Return the lines of a paragraph, or None if a word is too long and may not be split."""
    lines: list[list[_Piece]] = [[]]
    used = 0.0
    for whole in words:
        is_long = sum(piece.width for piece in whole) > room
        if is_long and not may_split:
            return None
        for word in _split(whole, italic) if is_long else [whole]:
            width = sum(piece.width for piece in word)
            if lines[-1] and word[0].text != " " and used + width > room:
                lines.append([])
                used = 0
            lines[-1] += word
            used += width
    return [line[:-1] if line and line[-1].text == " " else line for line in lines]


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, re.sub(r"\{\w+\}", "", text))
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), False)


@functools.lru_cache(maxsize=1024)
def _set(
    text: str, width: float, height: float, size: float, bold: bool, italic: bool
) -> tuple[float, list[tuple[list[_Piece], bool]]]:
    """Return the largest size at which a text fits, and its lines, each with whether it runs leftward."""
    paragraphs = [line.strip() for line in _CONTROLS.sub(" ", text).strip().split("\n")]
    words = [(_words(line, bold, italic), _is_right_to_left(line)) for line in paragraphs]
    whole_words_above = max(SMALLEST, size * 0.55)
    while True:
        wrapped = [
            (_wrapped(each, width / size, italic, size < whole_words_above), rtl) for each, rtl in words
        ]
        lines = [(line, rtl) for paragraph, rtl in wrapped for line in paragraph or ()]
        if all(paragraph for paragraph, _ in wrapped) and len(lines) * size * _LEADING <= height:
            return size, lines
        size = SMALLEST if size > SMALLEST > size * 0.94 else size * 0.94


def text_height(text: str, width: float, size: float, *, italic: bool = False) -> float:
    """Return how tall a text is when it is wrapped to a width."""
    size, lines = _set(text[:_LONGEST], max(1, width), float("inf"), size, False, italic)
    return len(lines) * size * _LEADING


def paragraph(
    text: object,
    x: float,
    y: float,
    width: float,
    height: float,
    size: float = 18,
    *,
    fill: str = PRINT_INK,
    bold: bool = False,
    italic: bool = False,
    align: Literal["start", "middle", "end"] = "middle",
) -> Group:
    """Draw text in the middle of a box, wrapped, and made smaller than `size` if it would not fit.

    `{coin}` is an icon, `{2}` a number in a disc, `**this**` is bold, and `{{` is a brace.
    """
    source = str(text)
    shown = source if len(source) <= _LONGEST else source[:_LONGEST] + "…"
    fitted, lines = _set(shown, max(1, width), max(1, height), size, bold, italic)
    if fitted < min(size, SMALLEST) or shown != source:
        advice = (
            f"its {len(source):,} characters do not fit, even in small type. Shorten it, or use larger cards."
        )
        current_setting().problems.append(Problem(source, advice))
    shapes: list[Shape] = []
    for place, (line, is_leftward) in enumerate(lines):
        middle = y + height / 2 + (place - (len(lines) - 1) / 2) * fitted * _LEADING
        runs = list(_runs(line, italic))
        spare = width - fitted * sum(run.width for run in runs)
        share = {"start": 0, "middle": 0.5, "end": 1}[align]
        left = x + spare * (1 - share if is_leftward else share)
        for run in reversed(runs) if is_leftward else runs:
            length = run.width * fitted
            if run.is_icon:
                shapes.append(_icon(run.text, left + length / 2, middle, fitted * 1.05, source))
            elif run.text != " ":
                words = f"\u202b{run.text}\u202c" if is_leftward else run.text
                label = Label(left + length / 2, middle, words, fitted, fill=fill, bold=run.bold)
                label.italic, label.length = italic, length
                shapes.append(label)
            left += length
    return Group(shapes)


def _runs(line: list[_Piece], italic: bool) -> Iterator[_Piece]:
    """Join a line's pieces of one style. Spaces at a run's ends stand alone, since SVG would drop them."""
    for (bold, is_icon), pieces in itertools.groupby(line, lambda piece: (piece.bold, piece.is_icon)):
        run = list(pieces)
        if is_icon:
            yield from run
            continue
        for part in filter(None, re.split(r"(^ | $)", "".join(piece.text for piece in run))):
            yield _Piece(part, bold, False, text_width(part, bold, italic))


def icon(name: str, x: float, y: float, size: float) -> Shape:
    """Draw an icon with its middle at a point: the game's own `icons/NAME.png`, or else a built-in one."""
    return _icon(name, x, y, size, name)


def _icon(name: str, x: float, y: float, size: float, source: str) -> Shape:
    setting = current_setting()
    for file in (f"icons/{name}.png", f"icons/{name.lower()}.png"):
        if setting.folder is not None and (setting.folder / file).is_file():
            return art(file, x - size / 2, y - size / 2, size, size, crop=False)
    if known := icon_named(name):
        return draw_icon(known, x, y, size)
    if len(name) > 1 and not name.isdecimal():
        advice = (
            f"there is no icon {quoted(name)}. {suggest(name, ICONS)} "
            f"Or add icons/{name}.png, or write {{{{ for a brace."
        )
        setting.problems.append(Problem(source, advice))
    small = size * min(0.72, 0.85 / text_width(name, True))
    words = Label(x, y, name, small, fill=PRINT_INK, bold=True, length=small * text_width(name, True))
    return Group([Circle(x, y, size / 2, fill="#ddd8cb", stroke="#6b675e", stroke_width=size / 20), words])


def art(file: str, x: float, y: float, width: float, height: float, *, crop: bool = True) -> Shape:
    """Draw a picture from the game's folder. It is cropped to fill the box, or else shown whole within it."""
    setting = current_setting()
    try:
        pixels = (round(side * setting.resolution * (1 if crop else 2)) for side in (width, height))
        return Image(x, y, width, height, art_address(find_art(file, setting.folder), *pixels, crop))
    except BadArt as problem:
        setting.problems.append(Problem(file, str(problem)))
        gap = Rect(x, y, width, height, fill="#d9d5cb", tip=str(problem).partition(". ")[0])
        return Group([gap, Label(x + width / 2, y + height / 2, "?", height / 2, fill="#77736a")])
