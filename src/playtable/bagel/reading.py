"""A JSON file read into a validated game, or refused with all its mistakes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from playtable.bagel import limits
from playtable.bagel.document import Document, Written, parse
from playtable.bagel.error_messages import complaint
from playtable.bagel.model import Game
from playtable.bagel.model.context import Context
from playtable.bagel.problems import GameFileError, Problem
from playtable.bagel.sheets import fill_in_sheets
from playtable.bagel.sizes import oversized
from playtable.bagel.spelling import check_spelling

_MOST_COMPLAINTS = 1_000


@dataclass(frozen=True)
class Reading:
    """A game that is fit to translate, and the file that it was read from."""

    game: Game
    document: Document
    sheets: list[Path]


def read(source: bytes | str | os.PathLike[str]) -> Game:
    """The game in a file, or in a file's bytes. Raises `GameFileError`."""
    return examine(source).game


def examine(
    source: bytes | str | os.PathLike[str], file: str = "game.json", folder: Path | None = None
) -> Reading:
    """As `read`, with the line numbers. `file` names bytes in messages, and `folder` holds their sheets."""
    if not isinstance(source, bytes):
        file, folder = os.fspath(source), Path(source).parent
        with open(source, "rb") as stream:
            source = stream.read(limits.FILE_BYTES + 1)
    document = parse(source, file)
    if not isinstance(document.root, Written):
        raise refusal(document, [Problem((), 'a game is one JSON object: {"entities": [...], ...}.')])
    if "format" in document.root and not document.root.keys() & {"entities", "moves", "phases"}:
        message = (
            "this is a saved game or a report, not a game's rules. `playtable replay` shows a saved game."
        )
        raise refusal(document, [Problem((), message)])
    sheets, problems = fill_in_sheets(document.root, folder)
    if problems:
        raise refusal(document, problems)
    context = Context(document.root)
    try:
        game = Game.model_validate(document.root, context=context)
    except ValidationError as error:
        details = error.errors(include_url=False)[:_MOST_COMPLAINTS]
        found = [complaint(detail, document.root, context) for detail in details]
        raise refusal(
            document, [*context.errors, *context.misspellings.values(), *filter(None, found)]
        ) from None
    errors = [*context.errors, *oversized(game)]
    if game.check_spelling:
        if not errors:
            check_spelling(game, document.root, context)
        errors += context.misspellings.values()
    if errors or document.slips:
        raise refusal(document, errors)
    return Reading(game, document, sheets)


def refusal(document: Document, problems: Iterable[Problem]) -> GameFileError:
    """The error for these problems and the file's slips of syntax, in the order of the file."""
    located = dict.fromkeys(map(document.locate, [*document.slips, *problems]))
    return GameFileError(*sorted(located, key=lambda problem: problem.line))
