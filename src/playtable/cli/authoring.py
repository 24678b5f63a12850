"""What `check`, `convert` and `schema` print and write."""

from __future__ import annotations

import importlib.resources
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playtable.cli.files import write_text
from playtable.cli.output.terminal import counted, out, plain, say
from playtable.cli.records import keep_record
from playtable.errors import UsageError

if TYPE_CHECKING:
    from playtable.playtest.checking import Verdict

_STYLES = {"error": "red", "warning": "yellow", "note": "dim"}


def show_verdict(game: str, verdict: Verdict) -> None:
    for finding in verdict.findings:
        say(finding, _STYLES[finding.severity])
        if finding.record is not None:
            _save(finding.record)
    severities = [finding.severity for finding in verdict.findings]
    counts = [
        counted(severities.count(kind), kind) for kind in ("error", "warning", "note") if kind in severities
    ]
    played = f" in {counted(verdict.games, 'game')}" if verdict.games else ""
    summary = ", ".join(["no errors", *counts] if verdict.is_sound else counts)
    say(f"{game}: {summary}{played}.", "green" if verdict.is_sound else "bold")


def _save(record: dict[str, Any]) -> None:
    try:
        path = keep_record("playtable-check", record)
    except UsageError:
        say("    The game could not be saved.")
    else:
        out.print(plain(f"    To see it: playtable replay {shlex.quote(str(path))}"))


def convert(game: str, target: str | None, force: bool) -> None:
    from playtable.engine.loading.find_game import is_json, python_of_json

    if not is_json(game):
        raise UsageError(f"convert takes a game in a .json file, and {game} is not one.")
    text = python_of_json(game)
    if target == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        return
    path = Path(game).with_suffix(".py") if target is None else Path(target)
    path = Path(os.path.expanduser(path))
    if path.suffix.lower() != ".py":
        raise UsageError(f"The rules are Python, so --out must name a .py file or -, not {path}.")
    try:
        if force:
            write_text(path, text)
        else:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except FileExistsError:
        raise UsageError(
            f"{path} exists already. Name another file with --out, or replace it with --force."
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
    out.print(plain(f"Wrote {path}. To play it: playtable play {shlex.quote(str(path))}"))


def show_schema() -> None:
    sys.stdout.write(importlib.resources.files("playtable.bagel").joinpath("schema.json").read_text("ascii"))
