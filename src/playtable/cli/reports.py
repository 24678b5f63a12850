"""A playtest's files: the tables that it reads, and each `--out` in the form that its suffix asks for."""

from __future__ import annotations

import codecs
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, cast

from playtable.cli.files import write_json, write_text
from playtable.cli.terminal import say, warn
from playtable.engine.origins import files_of
from playtable.errors import PlaytableError, UsageError

if TYPE_CHECKING:
    from playtable.engine import LoadedGame
    from playtable.playtest import BalanceReport, Report

_PAGES: Final = (".html", ".htm")


def needs_measuring(paths: Sequence[Path]) -> bool:
    return any(path.suffix.lower() in (*_PAGES, ".csv") for path in paths)


def require_other_than_data(paths: Sequence[Path], game: LoadedGame) -> None:
    """A game's cards may be in a CSV file too."""
    own = {os.path.realpath(file) for file in files_of(game)}
    for path in paths:
        if os.path.realpath(path) in own:
            raise UsageError(f"{path} is part of the game's rules. Name another file.")


def tables_of_people(database: str | None, game: LoadedGame) -> list[dict[str, Any]]:
    from playtable.server.results import finished_tables

    tables = finished_tables(database, game.name)
    if not tables:
        warn(f"Nobody has finished a table of {game.title} in that database.")
    return tables


def write_reports(paths: Sequence[Path], report: Report) -> None:
    """A file that fails does not cost the others. A full report is needed if `needs_measuring` says so."""
    failures = []
    for path in paths:
        try:
            if path.suffix.lower() in _PAGES:
                write_text(path, cast("BalanceReport", report).as_html())
            elif path.suffix.lower() == ".csv":
                # Without the mark, Excel would not take it for UTF-8.
                write_text(
                    path, codecs.BOM_UTF8.decode() + cast("BalanceReport", report).as_csv(), newline=""
                )
            else:
                write_json(path, report.as_json())
        except PlaytableError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def announce(paths: Sequence[Path]) -> None:
    if pages := [path for path in paths if path.suffix.lower() in _PAGES]:
        say()
        say(f"The charts are in {pages[0]}.")
