"""Where the result of a run goes: the terminal or JSON on standard output, and each `--out` file."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Final

from playtable.cli.files import require_writable, to_json, write_bytes, write_text, write_under_free_name
from playtable.cli.output.terminal import say, warn
from playtable.errors import PlaytableError, UsageError
from playtable.playtest.balance.spreadsheet import COLUMNS

_FORMS: Final = {".html": "html", ".htm": "html", ".csv": "csv", ".bot": "bot"}
"""By suffix. Any other file gets JSON."""
_PAGE_TITLES: Final = {"playtest": "balance report", "compare": "comparison"}
_OPENING_BYTES: Final = 1 << 14


def _form_of(path: Path) -> str:
    return _FORMS.get(path.suffix.lower(), "json")


class Outputs:
    """The places that a command's result goes to. Making one checks them, before the work is done.

    A file is replaced only if the same command wrote it, and only by a finished result.
    """

    def __init__(
        self,
        command: str,
        out: Sequence[str] | None,
        json: bool,
        checkpoint: str | None = None,
        forms: Sequence[str] = ("json",),
    ) -> None:
        self._command, self._json = command, json
        self._paths = [Path(os.path.expanduser(each)) for each in out or ()]
        for path in self._paths:
            # A slip of the shell's completion must never replace the rules.
            if path.suffix.lower() == ".py":
                raise UsageError(
                    f"A report is not Python, and {path} names Python. Try {path.with_suffix('.json')}."
                )
            if _form_of(path) not in forms:
                raise UsageError(f"This is written as .{' or .'.join(forms)}, not {path.suffix}.")
            require_writable(path)
            if checkpoint is not None and _is_same(path, checkpoint):
                raise UsageError(f"{path} is the checkpoint. Name another file.")
            if not self._may_replace(path):
                raise UsageError(
                    f"{path} exists, and is not the result of an earlier `{command}`, so it is kept. "
                    "Name another file."
                )

    @property
    def is_only_json(self) -> bool:
        return all(_form_of(path) == "json" for path in self._paths)

    @property
    def wants_bot(self) -> bool:
        return any(_form_of(path) == "bot" for path in self._paths)

    def printing_to_stderr(self) -> contextlib.AbstractContextManager[object]:
        """Return a context in which what rules and bots print cannot get into the JSON."""
        return contextlib.redirect_stdout(sys.stderr if self._json else sys.stdout)

    def deliver(self, result: Any, show: Callable[[Any], None]) -> None:
        """Write the result to every file, and show it or print its JSON.

        Raises:
            UsageError: If a file cannot be written. The others still are.
        """
        written, failures = [], []
        # Neither a full disk nor a closed pipe may cost both copies of the results.
        try:
            with self.printing_to_stderr():
                for path in self._paths:
                    try:
                        written.append(self._write(path, result))
                    except PlaytableError as error:
                        failures.append(error)
        finally:
            if self._json:
                sys.stdout.write(to_json(result.as_json()))
            else:
                show(result)
        if failures:
            raise failures[0]
        if not self._json and (pages := [path for path in written if path and _form_of(path) == "html"]):
            say()
            say(f"The charts are in {pages[0]}.")
        sys.stdout.flush()

    def _write(self, path: Path, result: Any) -> Path | None:
        """Write one file, and return where the result went."""
        newline = None
        match _form_of(path):
            case "bot":
                if (bot := result.as_bot()) is None:
                    warn(
                        f"No bot was trained in full, so {path} is not written. `playtable train` makes one."
                    )
                elif _is_vacant(path):
                    write_bytes(path, bot)
                return path
            case "html":
                text = result.as_html()
            case "csv":
                # Without the mark, Excel would not take it for UTF-8.
                text, newline = codecs.BOM_UTF8.decode() + result.as_csv(), ""
            case _:
                text = to_json(result.as_json())
        if _is_vacant(path) or (not result.interrupted and self._may_replace(path)):
            write_text(path, text, newline=newline)
            return path
        if result.games == 0:
            return None
        beside = path.with_stem(f"{path.stem}-partial") if result.interrupted else path
        beside = write_under_free_name(beside, text, newline=newline)
        warn(f"{path} is kept as it was, and this result is in {beside}.", "yellow")
        return beside

    def _may_replace(self, path: Path) -> bool:
        """Return whether the path is free, or begins as this command's own files of that form do."""
        if _is_vacant(path):
            return True
        if _form_of(path) == "bot":  # It may hold hours of training.
            return False
        own = {
            "json": rf'\s*{{\s*"kind":\s*"{self._command}",\s*"format":',
            "csv": '"' + '","'.join(COLUMNS) + r'"\r?\n',
            "html": r'\s*<!doctype html>.*<meta name="generator" content="Playtable">\s*'
            rf"<title>[^<]*: {_PAGE_TITLES.get(self._command)}</title>",
        }
        try:
            with path.open("rb") as file:
                opening = file.read(_OPENING_BYTES).decode("utf-8-sig", "replace")
        except OSError:
            return False
        return re.match(own[_form_of(path)], opening, re.DOTALL) is not None


def _is_vacant(path: Path) -> bool:
    """Return whether writing there could lose nothing: there is no file, an empty one, or a device."""
    return not path.is_file() or path.stat().st_size == 0


def _is_same(path: Path, other: str | Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(os.path.expanduser(other))
