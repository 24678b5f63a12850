"""Turning pages into a PDF or into images, with Typst."""

from __future__ import annotations

import importlib.resources
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

import uharfbuzz  # type: ignore[import-untyped]
from PIL import Image

from playtable.errors import UsageError
from playtable.printing.pictures import Page, Picture
from playtable.scene.faces import fonts

try:
    import pypdfium2  # type: ignore[import-untyped]
    import typst
except ImportError:
    raise UsageError(
        'Printing needs more packages. Install them with: pip install "playtable[print]"'
    ) from None

_PAGES_AT_ONCE: Final = 16
"""Typst needs about 3 MB for each page of cards that it holds."""
_PIXELS_AT_ONCE: Final = 30_000_000


class Leaflet(NamedTuple):
    """Running text, which takes as many pages as it needs. Each section has a heading and paragraphs."""

    width: float
    height: float
    title: str
    sections: Sequence[tuple[str, Sequence[str]]]


class Typesetter:
    """Sets pages in the faces' font. For letters that it lacks, it uses the game's `fonts` and the system's.

    Args:
        folder: The game's folder.
    """

    def __init__(self, folder: Path | None) -> None:
        own = [folder / "fonts"] if folder is not None and (folder / "fonts").is_dir() else []
        self._fonts = typst.Fonts(True, False, [str(path) for path in (fonts.FOLDER, *own)])
        self._compiler = typst.Compiler(font_paths=self._fonts)
        self._unread = [(font.path, font.index) for font in self._fonts.fonts() if font.path]
        self._drawable: set[int] = set()

    def undrawable(self, text: str) -> list[str]:
        """Return the letters of a text that no font has."""
        lacking = sorted(fonts.foreign_letters(text))
        while (lacking := [each for each in lacking if ord(each) not in self._drawable]) and self._unread:
            path, index = self._unread.pop()
            self._drawable.update(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path), index).unicodes)
        return lacking

    def pdf(self, pages: Sequence[Page], leaflet: Leaflet | None, title: str, keywords: str) -> bytes:
        """Return the pages, and then the leaflet, as one PDF."""
        parts = [pages[first : first + _PAGES_AT_ONCE] for first in range(0, len(pages) or 1, _PAGES_AT_ONCE)]
        sources = (_source(part, leaflet if part is parts[-1] else None, title, keywords) for part in parts)
        files = (self._compiler.compile(source, format="pdf", pdf_tags=False) for source in sources)
        written = io.BytesIO()
        with pypdfium2.PdfDocument(next(files)) as whole:
            for data in files:
                with pypdfium2.PdfDocument(data) as part:
                    whole.import_pages(part)
            whole.save(written)
        return written.getvalue()

    def images(self, pages: Sequence[Page], dpi: int = 300) -> Iterator[bytes]:
        """Yield each page as an RGB PNG, with a pixel to each unit. `dpi` is only recorded in it."""
        at_once = max(1, int(_PIXELS_AT_ONCE // max((page.width * page.height for page in pages), default=1)))
        for first in range(0, len(pages), at_once):
            drawn = self._compiler.compile(_source(pages[first : first + at_once]), format="png", ppi=100)
            assert drawn is not None
            for data in [drawn] if isinstance(drawn, bytes) else drawn:
                written = io.BytesIO()
                Image.open(io.BytesIO(data)).convert("RGB").save(
                    written, "png", dpi=(dpi, dpi), compress_level=3
                )
                yield written.getvalue()


def keywords_of(data: bytes) -> str:
    """Return a PDF's keywords. A file that cannot be read as a PDF has none."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            return str(document.get_metadata_value("Keywords"))
    except pypdfium2.PdfiumError:
        return ""


def _source(
    pages: Sequence[Page], leaflet: Leaflet | None = None, title: str = "", keywords: str = ""
) -> Any:
    """Return the files of a Typst project."""
    numbers: dict[Picture, int] = {}
    listed = [
        (
            page.width,
            page.height,
            [(numbers.setdefault(each[0], len(numbers)), *each[1:]) for each in page.placed],
        )
        for page in pages
    ]
    pictures = [(each.width, each.height, each.svg, each.lines) for each in numbers]
    data = {"title": title, "keywords": keywords, "pictures": pictures, "pages": listed, "rules": leaflet}
    return {
        "main.typ": importlib.resources.files(__package__).joinpath("pages.typ").read_bytes(),
        "pages.json": json.dumps(data, ensure_ascii=False).encode(errors="replace"),
    }
