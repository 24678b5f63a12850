"""Where a comparison or a tuning goes: the terminal, JSON on standard output, and files."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import typer

from playtable.cli import INTERRUPTED, reports
from playtable.cli.files import require_other_than_rules, require_report_target, to_json
from playtable.cli.progress import Meter
from playtable.cli.resuming import Run
from playtable.errors import UsageError
from playtable.playtest import Interrupted


def checked_paths(
    out: Sequence[str] | None, games: Sequence[str], checkpoint: str | None, *, pages: bool
) -> list[Path]:
    """Find out before the work is done whether its results could be written."""
    paths = [Path(each) for each in out or ()]
    for path in paths:
        if path.suffix.lower() in ((".csv",) if pages else (".csv", ".html", ".htm")):
            raise UsageError(f"This is written as {'.html or ' * pages}.json, not {path.suffix}.")
        require_report_target(path)
        for game in games:
            require_other_than_rules(path, game)
        if checkpoint is not None and path.resolve() == Path(checkpoint).resolve():
            raise UsageError(f"{path} is the checkpoint. Name another file.")
    return paths


def kept_out_of_json(json: bool) -> contextlib.AbstractContextManager[object]:
    """Whatever the rules print must not get into the JSON."""
    return contextlib.redirect_stdout(sys.stderr if json else sys.stdout)


def metered(run: Run, play: Callable[[Callable[[int, int], None]], Any]) -> Any:
    """What `play` gives, or as much as it had at Ctrl-C. It is passed the function that shows progress."""
    try:
        with Meter(0) as meter:
            result = play(meter.show)
    except Interrupted as interruption:
        result = interruption.report
    run.is_finished = not result.interrupted
    return result


def deliver(result: Any, paths: Sequence[Path], json: bool, show: Callable[[Any], None]) -> None:
    # Neither a full disk nor a closed pipe may cost both copies of the results.
    try:
        reports.write_reports(paths, result)
    finally:
        if json:
            sys.stdout.write(to_json(result.as_json()))
        else:
            show(result)
    if not json:
        reports.announce(paths)
    if result.interrupted:
        raise typer.Exit(INTERRUPTED)
