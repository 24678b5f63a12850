"""From the bytes of a JSON game to the text of its Python rules."""

from __future__ import annotations

from playtable.bagel.problems import GameFileError, Problem
from playtable.bagel.reading import examine, refusal
from playtable.bagel.translation import translate


def python_of(data: bytes, file: str, name: str) -> str:
    """A module that defines the game. Raises `GameFileError`."""
    reading = examine(data, file)
    try:
        return translate(reading.game, name)
    except GameFileError as error:
        raise refusal(reading.document, error.problems) from None
    except RecursionError:
        raise refusal(
            reading.document, [Problem((), "the rules are nested too deeply to translate.")]
        ) from None
