"""Where the result of a run goes: the terminal or JSON on standard output, and each `--out` file."""

from __future__ import annotations

import codecs
import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Final

import typer

from playtable.cli import INTERRUPTED
from playtable.cli.files import require_writable, to_json, write_json, write_text
from playtable.cli.output.terminal import say
from playtable.engine import LoadedGame
from playtable.engine.loading.rules_version import files_of
from playtable.errors import PlaytableError, UsageError

_FORMS: Final = {".html": "html", ".htm": "html", ".csv": "csv"}
"""By suffix. Any other file gets JSON."""


def _form_of(path: Path) -> str:
    return _FORMS.get(path.suffix.lower(), "json")


class Outputs:
    """Making one finds out, before the work is done, whether its result could be written."""

    def __init__(
        self,
        out: Sequence[str] | None,
        json: bool,
        games: Sequence[str],
        checkpoint: str | None = None,
        forms: Sequence[str] = ("json",),
    ) -> None:
        self._paths, self._json = [Path(each) for each in out or ()], json
        for path in self._paths:
            # A slip of the shell's completion must never replace the rules.
            if path.suffix.lower() == ".py":
                raise UsageError(
                    f"A report is not Python, and {path} names Python. Try {path.with_suffix('.json')}."
                )
            if _form_of(path) not in forms:
                raise UsageError(f"This is written as .{' or .'.join(forms)}, not {path.suffix}.")
            require_writable(path)
            if path.is_file() and any(_is_same(path, game) for game in games):
                raise UsageError(f"{path} holds the game's rules. Name another file.")
            if checkpoint is not None and _is_same(path, checkpoint):
                raise UsageError(f"{path} is the checkpoint. Name another file.")

    @property
    def is_only_json(self) -> bool:
        return all(_form_of(path) == "json" for path in self._paths)

    def spare(self, *games: LoadedGame) -> None:
        """Refuse the files that only loading shows to be a game's, such as its cards."""
        for path in self._paths:
            if any(_is_same(path, file) for game in games for file in files_of(game)):
                raise UsageError(f"{path} is part of the game's rules. Name another file.")

    def aside(self) -> contextlib.AbstractContextManager[object]:
        """Whatever the rules and the bots print must not get into the JSON."""
        return contextlib.redirect_stdout(sys.stderr if self._json else sys.stdout)

    def deliver(self, result: Any, show: Callable[[Any], None]) -> None:
        # Neither a full disk nor a closed pipe may cost both copies of the results.
        try:
            with self.aside():
                self._write(result)
        finally:
            if self._json:
                sys.stdout.write(to_json(result.as_json()))
            else:
                show(result)
        if not self._json and (pages := [path for path in self._paths if _form_of(path) == "html"]):
            say()
            say(f"The charts are in {pages[0]}.")
        if result.interrupted:
            raise typer.Exit(INTERRUPTED)

    def _write(self, result: Any) -> None:
        """A file that fails does not cost the others."""
        failures = []
        for path in self._paths:
            try:
                match _form_of(path):
                    case "html":
                        write_text(path, result.as_html())
                    case "csv":
                        # Without the mark, Excel would not take it for UTF-8.
                        write_text(path, codecs.BOM_UTF8.decode() + result.as_csv(), newline="")
                    case _:
                        write_json(path, result.as_json())
            except PlaytableError as error:
                failures.append(error)
        if failures:
            raise failures[0]


def _is_same(path: Path, other: str | Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(os.path.expanduser(other))
