"""Pictures from files in a game's own folder."""

from __future__ import annotations

import base64
import difflib
import io
import itertools
import os
import threading
import warnings
from pathlib import Path
from typing import Final

import cachetools

from playtable.errors import quoted

SUFFIXES: Final = (".png", ".jpg", ".jpeg", ".webp", ".gif")
MOST_BYTES: Final = 20 << 20
MOST_PIXELS: Final = 40_000_000
_MOST_SEARCHED: Final = 2000


class BadArt(Exception):
    """A picture cannot be used. The message says why, and what to do."""


def find_art(name: str, folder: Path | None) -> Path:
    """Return the file of a picture, having checked its place, format and size.

    Raises:
        BadArt: If it is missing, outside the folder, too large or not a picture.
    """
    shown = f"the image {quoted(name)}"
    if folder is None or "://" in name or "\0" in name:
        raise BadArt(f"{shown} is not a file in the game's folder. Save it there, and give its name.")
    file = Path(os.path.realpath(folder / name.replace("\\", "/")))
    if not file.is_relative_to(os.path.realpath(folder)):
        raise BadArt(f"{shown} is outside the game's folder. Copy it in.")
    if file.suffix.lower() not in SUFFIXES:
        raise BadArt(f"{shown} is not a PNG, JPEG, WebP or GIF file. Save it as one of those.")
    if not os.path.isfile(file):
        raise BadArt(f"{shown} is missing. {_nearest(file, folder) or f'Its path begins at {folder}.'}")
    if file.stat().st_size > MOST_BYTES:
        raise BadArt(f"{shown} is over the limit of {MOST_BYTES >> 20} MB. Make it smaller.")
    return file


def _nearest(file: Path, folder: Path) -> str:
    """Ask whether a picture of much the same name, in the folder or just below it, was meant."""
    files = itertools.islice(itertools.chain(folder.glob("*.*"), folder.glob("*/*.*")), _MOST_SEARCHED)
    paths = {
        each.stem.casefold(): each.relative_to(folder) for each in files if each.suffix.lower() in SUFFIXES
    }
    near = difflib.get_close_matches(file.stem.casefold(), paths, 1, 0.8)
    return "".join(f"Did you mean {quoted(paths[each].as_posix())}?" for each in near)


@cachetools.cached(
    cachetools.LRUCache(32 << 20, getsizeof=len),
    key=lambda file, *rest: (file, file.stat().st_mtime_ns, file.stat().st_size, *rest),
    lock=threading.Lock(),
)
def art_address(file: Path, width: int, height: int, crop: bool) -> str:
    """Return a picture as a `data:` address, cropped or shrunk to that many pixels.

    Only its pixels are passed on, so nothing else that the file holds reaches a page.

    Raises:
        BadArt: If it is damaged, or has too many pixels.
    """
    from PIL import Image, ImageOps

    shown = f"the image {quoted(file.name)}"
    too_large = f"{shown} is over the limit of {MOST_PIXELS // 10**6} million pixels. Make it smaller."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(file, formats=("PNG", "JPEG", "WEBP", "GIF")) as source,
        ):
            if source.width * source.height > MOST_PIXELS:
                raise BadArt(too_large)
            source.draft(None, (max(width, height),) * 2)
            is_clear = source.has_transparency_data
            picture = ImageOps.exif_transpose(source).convert("RGBA" if is_clear else "RGB")
    except Image.DecompressionBombError:
        raise BadArt(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise BadArt(f"{shown} cannot be read as a picture. Save it again, as PNG or JPEG.") from None
    size = (max(1, width), max(1, height))
    picture = ImageOps.fit(picture, size) if crop else ImageOps.contain(picture, size)
    picture.info.clear()
    kind = "png" if is_clear and picture.getchannel("A").getextrema()[0] != 255 else "jpeg"
    written = io.BytesIO()
    (picture if kind == "png" else picture.convert("RGB")).save(written, kind, quality=88)
    return f"data:image/{kind};base64,{base64.b64encode(written.getvalue()).decode()}"
