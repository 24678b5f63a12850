"""From the bytes of a JSON game to the text of its Python rules."""

from __future__ import annotations

from pathlib import Path

from playtable.bagel.problems import GameFileError, Problem
from playtable.bagel.reading import examine, refusal
from playtable.bagel.translation import translate


def python_of(data: bytes, file: str, name: str, folder: Path | None = None) -> tuple[str, list[Path]]:
    """Return a module that defines the game, and the sheets that it was read from. Raises `GameFileError`."""
    reading = examine(data, file, folder)
    try:
        return translate(reading.game, name), reading.sheets
    except GameFileError as error:
        raise refusal(reading.document, error.problems) from None
    except RecursionError:
        raise refusal(
            reading.document, [Problem((), "the rules are nested too deeply to translate.")]
        ) from None
