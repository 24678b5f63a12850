"""Keeping a run's totals in a file as it goes, so that it can go on after an interruption."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import json
import os
import pickle
import secrets
import time
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, Protocol, Self, TypeAlias, TypeVar

from playtable.bots.finding import Guest
from playtable.engine.arguments import checked_seed
from playtable.engine.loading.find_game import stamps_of_file
from playtable.engine.loading.options import as_json, fingerprint
from playtable.engine.loading.rules_version import digest_of, library_digest
from playtable.errors import RecordError, UsageError, printable, quoted
from playtable.files import write_atomically
from playtable.playtest.running.jobs import Job, Total
from playtable.playtest.running.scheduler import Venue
from playtable.playtest.running.series import Series

FORMAT: Final = 1

FileSpec: TypeAlias = str | os.PathLike[str]

_SAVE_SECONDS: Final = 2.0
_LARGEST_MB: Final = 256


class Storable(Total, Protocol):
    def as_json(self) -> Any: ...
    @classmethod
    def from_json(cls, data: Any) -> Self: ...


S = TypeVar("S", bound=Storable)


def seed_for(seed: int | None, checkpoint: FileSpec | None) -> int:
    """The seed that was given, or else that of the run in the file, or else a fresh one."""
    if seed is None and checkpoint is not None and (stored := _read(Path(checkpoint))):
        seed = stored["run"].get("seed")
    return secrets.randbelow(10**9) if seed is None else checked_seed(seed)


def identity_of(series: Series) -> dict[str, Any]:
    """All that decides a series' totals, under the words by which a refusal names it."""
    game, lineup = series.game, series.lineup
    return {
        "seed": series.seed,
        "players": game.players,
        **{f"option `{name}`": _option(value) for name, value in game.options.items()},
        "rules": [digest_of(game)],
        "max_actions": game.max_actions,
        "bots": ",".join(lineup.specs),
        "bots' code": [_code_of(spec) for spec in lineup.kinds if isinstance(spec, Guest)],
        "rotate": lineup.rotate,
        "measurements": [series.survey and dataclasses.asdict(series.survey)],
    }


def _option(value: object) -> object:
    return as_json(value) if fingerprint(value) else [_pickled(value)]


def _code_of(bot: Guest) -> object:
    return sorted(map(str, stamps_of_file(bot.file).values())) if bot.file else _pickled(bot)


def _pickled(value: object) -> str:
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    except (pickle.PicklingError, AttributeError, TypeError):
        return type(value).__name__


class Checkpoint:
    """The totals of a run's jobs, each under a key. With no file it keeps them only in memory."""

    def __init__(
        self, file: FileSpec | None, command: str, identity: Callable[[], Mapping[str, Any]]
    ) -> None:
        self._path = None if file is None else Path(os.path.realpath(os.path.expanduser(file)))
        self._shown = printable(os.fspath(file or ""))
        self._stored: dict[str, Any] = {}
        self._totals: dict[str, Storable] = {}
        self._saved_at = time.monotonic()
        self._is_saved = True
        if self._path is None:
            return
        run = {"command": command, **identity(), "version of Playtable": [library_digest()]}
        self._run = json.loads(json.dumps(run))
        if stored := _read(self._path):
            self._require_same(stored["run"])
            self._stored = stored["totals"]
        if not os.access(self._path.parent, os.W_OK) or not self._path.parent.is_dir():
            raise UsageError(f"Cannot write {self._shown}: its folder is missing or read-only.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._save()

    def total(self, key: str, empty: S) -> S:
        """As far as that job has come."""
        if key in self._stored:
            try:
                self._totals[key] = type(empty).from_json(self._stored[key])
                empty + self._totals[key]  # type: ignore[operator]
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                raise RecordError(f"{self._shown} is damaged. Delete it to start afresh.") from None
            del self._stored[key]
        total = self._totals.get(key, empty)
        assert isinstance(total, type(empty))
        return total

    def gather(
        self,
        venue: Venue,
        job: Job[S],
        key: str,
        empty: S,
        games: int,
        progress: Callable[[int], object] | None,
    ) -> S:
        """As `Venue.gather`, going on from what is kept under the key."""
        start = self.total(key, empty)
        if start.games > games:
            raise UsageError(
                f"{self._shown} already holds {start.games:,} games. Ask for that many, or start afresh."
            )

        def note(total: S) -> None:
            if total.games > self._totals.get(key, empty).games:
                self._totals[key], self._is_saved = total, False
            if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
                self._save()
            if progress is not None:
                progress(total.games)

        total = venue.gather(job, start, games, note)
        self._totals[key], self._is_saved = total, self._is_saved and total is start
        return total

    def _require_same(self, before: Mapping[str, Any]) -> None:
        for name in {**self._run, **before}:
            old, new = before.get(name), self._run.get(name)
            if old != new:
                is_plain = not any(isinstance(value, list | dict) for value in (old, new))
                change = f", from {quoted(old)} to {quoted(new)}" if is_plain else ""
                raise UsageError(
                    f"The run in {self._shown} cannot go on, since its {printable(name)} changed{change}.\n"
                    "    Put that back as it was, or start afresh."
                )

    def _save(self) -> None:
        if self._path is None or self._is_saved:
            return
        totals = self._stored | {key: total.as_json() for key, total in self._totals.items()}
        text = json.dumps({"kind": "checkpoint", "format": FORMAT, "run": self._run, "totals": totals})
        try:
            write_atomically(self._path, text.encode())
            self._is_saved = True
        except OSError as error:
            # The run itself is worth more than the means to resume it.
            warnings.warn(f"Cannot write {self._shown}: {error.strerror}. The run goes on.", stacklevel=1)
        finally:
            self._saved_at = time.monotonic()


def _read(path: Path) -> dict[str, Any] | None:
    """None if there is nothing to go on from. Any other kind of file is refused, and so never replaced."""
    shown, path = printable(str(path)), Path(os.path.expanduser(path))
    if not os.path.exists(path):
        return None
    stored = None
    try:
        if path.is_file() and path.stat().st_size <= _LARGEST_MB << 20:
            if not (data := path.read_bytes()):
                return None
            with contextlib.suppress(ValueError, RecursionError):
                stored = json.loads(data)
    except OSError as error:
        raise UsageError(f"Cannot read {shown}: {error.strerror}.") from None
    if not isinstance(stored, dict) or stored.get("kind") != "checkpoint":
        raise UsageError(f"{shown} is not a checkpoint, or is damaged. Name another file.")
    if stored.get("format") != FORMAT:
        raise RecordError(
            f"{shown} has format {quoted(stored.get('format'))}, and this Playtable reads {FORMAT}."
        )
    if not isinstance(stored.get("run"), dict) or not isinstance(stored.get("totals"), dict):
        raise RecordError(f"{shown} is damaged. Delete it to start afresh.")
    return stored
