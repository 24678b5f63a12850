"""The font of faces, and how wide text is in it."""

from __future__ import annotations

import functools
import unicodedata
from pathlib import Path
from typing import Any, Final

import fontpkg_fira_sans  # type: ignore[import-untyped]
import uharfbuzz  # type: ignore[import-untyped]

FAMILY: Final = "Fira Sans"
FOLDER: Final[Path] = fontpkg_fira_sans.ROOT / "files"
_FOREIGN_WIDTH: Final = 0.6
"""In ems, the width allowed for a letter that another font will draw."""


def _file_name(bold: bool, italic: bool) -> str:
    return f"FiraSans-{'Bold' * bold + 'Italic' * italic or 'Regular'}.ttf"


def font_file(bold: bool, italic: bool) -> Path:
    """Return the file of one style of the font."""
    return FOLDER / _file_name(bold, italic)


def font_rules(address: str) -> str:
    """Return the CSS by which a page finds the font, given the address at which `FOLDER` is served."""
    return "".join(
        f'@font-face {{ font-family: "{FAMILY}"; font-weight: {700 if bold else 400}; font-display: swap; '
        f"font-style: {'italic' if italic else 'normal'}; "
        f'src: url("{address}/{_file_name(bold, italic)}"); }}\n'
        for bold in (False, True)
        for italic in (False, True)
    )


@functools.cache
def _font(bold: bool, italic: bool) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(FOLDER / _file_name(bold, italic))))


@functools.cache
def _letters() -> frozenset[str]:
    return frozenset(map(chr, _font(False, False).face.unicodes))


def foreign_letters(text: str) -> set[str]:
    """Return the visible characters of a text that the font lacks."""
    return {
        letter
        for letter in set(text) - _letters()
        if unicodedata.category(letter) not in ("Cf", "Cc", "Zs") and not "\ufe00" <= letter <= "\ufe0f"
    }


@functools.lru_cache(maxsize=1 << 14)
def text_width(text: str, bold: bool = False, italic: bool = False) -> float:
    """Return the width of a line in ems. It is an estimate for letters that the font lacks."""
    foreign = foreign_letters(text)
    font, buffer = _font(bold, italic), uharfbuzz.Buffer()
    buffer.add_codepoints([ord(letter) for letter in text if letter not in foreign])
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, {"liga": False})
    own: float = sum(glyph.x_advance for glyph in buffer.glyph_positions or ()) / font.face.upem
    return own + sum(_foreign_width(letter) for letter in text if letter in foreign)


def _foreign_width(letter: str) -> float:
    category = unicodedata.category(letter)
    if category == "Mn":
        return 0
    return 1 if category == "So" or unicodedata.east_asian_width(letter) in "WF" else _FOREIGN_WIDTH
