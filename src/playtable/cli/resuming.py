"""Giving every long command a checkpoint, so that `--resume` takes no foresight."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from playtable.cli.output.terminal import warn
from playtable.compiler import cache
from playtable.errors import BotFault, PlaytableError, RulesFault, UsageError

_KEPT_DAYS: Final = 30


@dataclass
class Run:
    file: Path | None
    is_finished: bool = False


@contextlib.contextmanager
def resumable(
    command: str, games: Sequence[str], settings: Sequence[object], resume: bool, checkpoint: str | None
) -> Iterator[Run]:
    """`games` and `settings` tell this command's runs from others. The checkpoint itself checks the rest."""
    if checkpoint is not None:
        if resume and not os.path.exists(checkpoint):
            raise UsageError(f"There is no file {checkpoint} to resume from.")
        run = Run(Path(checkpoint))
    else:
        rules = [os.path.realpath(game) if "." in game else game.casefold() for game in games]
        key = hashlib.sha256(ascii([command, rules, settings]).encode()).hexdigest()[:16]
        run = Run(_latest(key, command) if resume else _fresh(key))
    try:
        yield run
    except (UsageError, RulesFault, BotFault):
        raise
    except PlaytableError as error:
        raise PlaytableError(f"{error}\n{_advice(run, checkpoint)}".rstrip()) from None
    if not run.is_finished:
        if advice := _advice(run, checkpoint):
            warn(advice, "dim")
    elif checkpoint is None and run.file is not None:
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
    """A file of its own, so that forgetting `--resume` loses nothing. None if the cache is read-only."""
    folder = _folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            if time.time() - old.stat().st_mtime > _KEPT_DAYS * 86_400:
                old.unlink()
    is_usable = folder.is_dir() and os.access(folder, os.W_OK)
    return folder / f"{key}-{time.time_ns()}.json" if is_usable else None
