"""Giving every long command a checkpoint, so that `--resume` takes no foresight."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import typer

from playtable.cli import INTERRUPTED
from playtable.cli.output.terminal import warn
from playtable.cli.signals import interrupted_by_hangup
from playtable.compiler import cache
from playtable.errors import BotFault, PlaytableError, RulesFault, UsageError

_KEPT_DAYS: Final = 30


_OWN_NAME: Final = re.compile(r"[0-9a-f]{16}-[0-9]{18,20}\.json")
"""The folder may be one that the user keeps other things in."""


@dataclass
class Run:
    """A command's checkpoint, and whether it has played all of its games."""

    file: Path | None
    is_finished: bool = False


@contextlib.contextmanager
def resumable(
    command: str, games: Sequence[str], settings: Sequence[object], resume: bool, checkpoint: str | None
) -> Iterator[Run]:
    """Give a run its checkpoint, which is kept until the block has both finished and delivered the result.

    `games` and `settings` tell this command's runs from others. The checkpoint itself checks the rest.
    """
    if checkpoint is not None:
        if resume and not os.path.exists(os.path.expanduser(checkpoint)):
            raise UsageError(f"There is no file {checkpoint} to resume from.")
        run = Run(Path(os.path.expanduser(checkpoint)))
    else:
        rules = [os.path.realpath(game) if "." in game else game.casefold() for game in games]
        key = hashlib.sha256(ascii([command, rules, settings]).encode()).hexdigest()[:16]
        run = Run(_latest(key, command) if resume else _fresh(key))
    with interrupted_by_hangup():
        try:
            yield run
        except (RulesFault, BotFault):
            raise
        except PlaytableError as error:
            if isinstance(error, UsageError) and not run.is_finished:
                raise
            kind = UsageError if isinstance(error, UsageError) else PlaytableError
            raise kind(f"{error}\n{_advice(run, checkpoint)}".rstrip()) from None
        except KeyboardInterrupt:
            run.is_finished = False
        if not run.is_finished:
            if advice := _advice(run, checkpoint):
                warn(advice, "dim")
            raise typer.Exit(INTERRUPTED)
    if checkpoint is None and run.file is not None:
        with contextlib.suppress(OSError):
            run.file.unlink()


def _advice(run: Run, checkpoint: str | None) -> str:
    if run.file is None or not run.file.exists():
        return ""
    return f"To go on from here, run the same command{'' if checkpoint else ' with --resume'}."


def _folder() -> Path:
    return cache.folder().with_name("runs")


def _latest(key: str, command: str) -> Path:
    found = sorted(_folder().glob(f"{key}-*.json"))
    if not found:
        raise UsageError(
            f"There is no interrupted {command} with these rules and settings. "
            "Give the same ones as before, or leave out --resume to start afresh."
        )
    return found[-1]


def _fresh(key: str) -> Path | None:
    """Return a new checkpoint's path, so that forgetting `--resume` loses nothing. None if read-only."""
    folder = _folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            if _OWN_NAME.fullmatch(old.name) and time.time() - old.stat().st_mtime > _KEPT_DAYS * 86_400:
                old.unlink()
    is_usable = folder.is_dir() and os.access(folder, os.W_OK)
    return folder / f"{key}-{time.time_ns()}.json" if is_usable else None
