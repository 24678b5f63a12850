"""Keeping a run's totals in a file as it goes, so that it can go on after an interruption."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import secrets
import time
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Protocol, Self, TypeAlias, TypeVar

from playtable.engine.arguments import checked_seed
from playtable.engine.loading.rules_version import library_digest
from playtable.errors import CheckpointWarning, RecordError, UsageError, printable, quoted
from playtable.files import write_atomically
from playtable.playtest.running.identity import IN_MEMORY, VERSION, upgraded_from_format_1
from playtable.playtest.running.jobs import Job, Total, games_in, lineups_in
from playtable.playtest.running.scheduler import JobScheduler
from playtable.playtest.running.series import random_games
from playtable.rules.flow.ending import STUCK

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FORMAT: Final = 3
"""Format 2 has no trained players, no experiments, and no parts for several counts of players."""

FileSpec: TypeAlias = str | os.PathLike[str]

_SAVE_SECONDS: Final = 2.0
_LARGEST_MB: Final = 256


class Storable(Total, Protocol):
    """A total that a checkpoint can hold."""

    def as_json(self) -> Any: ...
    @classmethod
    def from_json(cls, data: Any) -> Self: ...


S = TypeVar("S", bound=Storable)
T = TypeVar("T", bound="DataclassInstance")


def stored_run(checkpoint: FileSpec | None, part: str = "") -> Mapping[str, Any]:
    """Return the identity of the run in a checkpoint, or of one part of it. It is empty if there is none."""
    stored = None if checkpoint is None else _read(Path(checkpoint))
    run = stored["run"] if stored else {}
    return {name.removeprefix(part): value for name, value in run.items() if name.startswith(part)}


def seed_for(seed: int | None, checkpoint: FileSpec | None) -> int:
    """Return the seed that was given, or else that of the run in the file, or else a fresh one."""
    seed = stored_run(checkpoint).get("seed") if seed is None else seed
    return secrets.randbelow(10**9) if seed is None else checked_seed(seed)


def rotation_for(rotate: bool | None, checkpoint: FileSpec | None) -> bool | None:
    """Return whether bots rotate, as it was given or else as the run in the file has it."""
    return stored_run(checkpoint).get("rotate") if rotate is None else rotate


class Checkpoint:
    """The totals of a run's jobs, each under a key. With no file it keeps them only in memory.

    A run may have several parts, one after another. Each then puts its name before its keys.
    """

    def __init__(
        self, file: FileSpec | None, command: str, identity: Callable[[], Mapping[str, Any]], part: str = ""
    ) -> None:
        self._part = part
        self._path = None if file is None else Path(os.path.realpath(os.path.expanduser(file)))
        self._shown = printable(os.fspath(file or ""))
        self._stored: dict[str, Any] = {}
        self._totals: dict[str, Storable] = {}
        self._save_at = time.monotonic() + _SAVE_SECONDS
        self._is_saved = True
        self._is_of_other_version = False
        if self._path is None:
            return
        own = identity()
        run = {"command": command, **{part + name: value for name, value in own.items()}}
        run |= {"seed": own["seed"], "in parts": True} if part else {}
        run[VERSION] = [library_digest()]
        self._run = json.loads(json.dumps(run))
        if stored := _read(self._path):
            self._is_of_other_version = stored["run"].get(VERSION) != self._run[VERSION]
            if part and stored["run"].get("in parts"):
                # The other parts are not this one's to check, and this one may not have begun.
                self._run = {k: v for k, v in stored["run"].items() if not k.startswith(part)} | self._run
                if part + "seed" not in stored["run"]:
                    stored["run"] = self._run | stored["run"]
            self._require_same(stored["run"])
            self._stored = stored["totals"]
        if not os.access(self._path.parent, os.W_OK) or not self._path.parent.is_dir():
            raise UsageError(f"Cannot write {self._shown}: its folder is missing or read-only.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._save()

    def total(self, key: str, empty: S) -> S:
        """Return what is kept under a key, or else `empty`."""
        key = self._part + key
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

    def remember(self, key: str, kind: type[T], work_out: Callable[[], T]) -> T:
        """Return the dataclass that is kept under a key. If there is none, work it out and keep it."""
        from pydantic import TypeAdapter, ValidationError

        key = self._part + key
        if key not in self._stored:
            value = work_out()
            self._stored[key], self._is_saved = dataclasses.asdict(value), False
            self._save()
            return value
        try:
            return TypeAdapter(kind).validate_python(self._stored[key])
        except ValidationError:
            raise RecordError(f"{self._shown} is damaged. Delete it to start afresh.") from None

    def gather(
        self,
        scheduler: JobScheduler,
        job: Job[S],
        key: str,
        empty: S,
        games: int,
        progress: Callable[[int], object] | None,
    ) -> S:
        """As `JobScheduler.gather`, going on from what is kept under the key."""
        start, key = self.total(key, empty), self._part + key
        if start.games > games:
            raise UsageError(
                f"{self._shown} already holds {start.games:,} games. Ask for that many, or start afresh."
            )
        if self._is_of_other_version and start.games < games and not _plays_alike_in_every_version(job):
            held = f"Its {start.games:,} games still give their result, if you ask for just those. "
            raise UsageError(
                f"The run in {self._shown} cannot go on, since another version of Playtable began it.\n"
                f"    {held if self._run['command'] != 'tune' else ''}For more games, start afresh."
            )

        def note(total: S) -> None:
            if total.games > self._totals.get(key, empty).games:
                self._totals[key], self._is_saved = total, False
            if time.monotonic() >= self._save_at:
                self._save()
            if progress is not None:
                progress(total.games)

        total = scheduler.gather(job, start, games, note)
        self._totals[key], self._is_saved = total, self._is_saved and total is start
        return total

    def _require_same(self, before: Mapping[str, Any]) -> None:
        for name in {**self._run, **before}:
            old, new = before.get(name), self._run.get(name)
            if old != new and not (self._is_of_other_version and name.endswith((VERSION, IN_MEMORY))):
                is_plain = not any(isinstance(value, list | dict) for value in (old, new))
                change = f", from {quoted(old)} to {quoted(new)}" if is_plain else ""
                raise UsageError(
                    f"The run in {self._shown} cannot go on, since its {printable(name)} changed{change}.\n"
                    "    Put that back as it was, or start afresh."
                )

    def _save(self) -> None:
        if self._path is None or self._is_saved:
            return
        began = time.monotonic()
        totals = self._stored | {key: total.as_json() for key, total in self._totals.items()}
        text = json.dumps({"kind": "checkpoint", "format": FORMAT, "run": self._run, "totals": totals})
        try:
            write_atomically(self._path, text.encode())
            self._is_saved = True
        except OSError as error:
            # The run itself is worth more than the means to resume it.
            warnings.warn(
                f"Cannot write {self._shown}: {error.strerror}. The run goes on.",
                CheckpointWarning,
                stacklevel=1,
            )
        finally:
            # Large totals are saved less often, so that saving stays a small part of the run.
            self._save_at = time.monotonic() + _SAVE_SECONDS * max(1, 10 * (time.monotonic() - began))


def _plays_alike_in_every_version(job: Job[Any]) -> bool:
    """Return whether a job's games follow from the seed and the rules alone. Bots change between versions."""
    is_random = all(lineup.is_random for lineup in lineups_in(job))
    # Before format 2, a stuck game was counted as a draw.
    return is_random and not any(STUCK in random_games(game, 100, 0).outcomes for game in games_in(job))


def _read(path: Path) -> dict[str, Any] | None:
    """Return a checkpoint's contents, or None if there is nothing to go on from.

    Any other kind of file is refused, and so never replaced.
    """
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
    if stored.get("format") not in (1, 2, FORMAT):
        raise RecordError(
            f"{shown} has format {quoted(stored.get('format'))}, and this Playtable reads up to {FORMAT}."
        )
    if not isinstance(stored.get("run"), dict) or not isinstance(stored.get("totals"), dict):
        raise RecordError(f"{shown} is damaged. Delete it to start afresh.")
    return stored | {"run": upgraded_from_format_1(stored["run"])} if stored["format"] == 1 else stored
