"""Packing a job with its rules, bots and data, for a machine that has only Playtable."""

from __future__ import annotations

import dataclasses
import hashlib
import importlib
import io
import itertools
import os
import pickle
import sys
import types
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import cloudpickle  # type: ignore[import-untyped]

from playtable.bots.finding import UserBotSpec
from playtable.compiler.live import namespace_of
from playtable.engine import LoadedGame
from playtable.engine.game import Engine, load_source
from playtable.engine.internals import build_of
from playtable.engine.loading import find_game
from playtable.engine.loading.file_tracking import Stamps, intercepting_reads, is_authors
from playtable.engine.loading.local_imports import file_of, importing_beside, package_of
from playtable.engine.loading.options import as_json, fingerprint
from playtable.engine.loading.rules_version import stamps_of, stamps_of_module
from playtable.errors import UsageError, printable
from playtable.playtest.running.jobs import Job

MOST_MB: Final = 256


@dataclass(frozen=True)
class JobBundle:
    """A pickled job, and the files that it needs."""

    job: bytes
    files: Mapping[str, str]
    """The digest of each file, by its path on the sender's machine."""
    places: Mapping[str, tuple[str, ...]]
    """Where each goes within the receiver's folder. They keep their places relative to each other."""
    current_folder: str

    @property
    def folder_name(self) -> str:
        listing = sorted((self.places[path], digest) for path, digest in self.files.items())
        return hashlib.sha256(repr(listing).encode(errors="replace")).hexdigest()[:16]


def pack(job: Job[Any], contents: dict[str, bytes]) -> JobBundle:
    """Bundle a job for a cluster.

    `contents` gains each file under its digest, so that later bundles outlive an edit to it.
    """
    stream = io.BytesIO()
    packer = _Packer(stream)
    try:
        packer.dump(job)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise UsageError(
            f"An option or a bot cannot be sent to a cluster: {printable(str(error))}."
        ) from None
    files = {path: stamp for path, stamp in packer.stamps.items() if stamp is not None and is_authors(path)}
    for path, stamp in files.items():
        if stamp not in contents:
            contents[stamp] = _contents_of(path, stamp, (MOST_MB << 20) - sum(map(len, contents.values())))
    homes = [(package_of(path)[0] if path.suffix == ".py" else path.parent).parts for path in files]
    shared = len(list(itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*homes, strict=False))))
    # Paths on different drives share nothing, and a drive's own name cannot be a folder's.
    places = {
        str(path): path.parts[shared:] if shared else (path.drive[:1], *path.parts[1:]) for path in files
    }
    return JobBundle(
        stream.getvalue(), {str(path): stamp for path, stamp in files.items()}, places, os.getcwd()
    )


def _contents_of(path: Path, stamp: str, room: int) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(room + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > room:
        raise UsageError(f"With {path}, the files to send to the cluster are over the limit of {MOST_MB} MB.")
    if hashlib.sha256(data).hexdigest() != stamp:
        raise UsageError(f"{path} has changed since the game was loaded. Load it again.")
    return data


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles a game as the means to load it, and notes each file that this will take."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.stamps: Stamps = {}

    def persistent_id(self, thing: object) -> str | None:
        is_sent = isinstance(thing, Path) and self.stamps.get(thing) is not None and is_authors(thing)
        return str(thing) if is_sent else None

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, LoadedGame):
            return self._of_game(thing)
        if isinstance(thing, UserBotSpec) and thing.file is not None:
            self.stamps |= find_game.stamps_of_file(thing.file)
        if isinstance(thing, type | types.FunctionType) and (file := _home_of(thing)) is not None:
            is_run = thing.__module__.startswith(find_game.MODULE_PREFIX)
            self.stamps |= (
                find_game.stamps_of_file(file) if is_run else stamps_of_module(namespace_of(thing)[0])
            )
            return _member, (file, None if is_run else thing.__module__, thing.__qualname__)
        return super().reducer_override(thing)

    def _of_game(self, game: LoadedGame) -> Any:
        build, source = build_of(game), build_of(game).source
        rules: object = source.cls
        if find_game.is_json(source.reference):
            rules = Path(source.reference)
        elif source.cls.__module__ == "__main__" or "<locals>" in source.reference:
            raise UsageError(
                f"{game.title} cannot be sent to a cluster from a script, a notebook or inside a function. "
                "Put its rules in a file of their own."
            )
        self.stamps |= stamps_of(game)
        options = {
            name: as_json(value) if fingerprint(value) else value for name, value in build.settled.items()
        }
        engine = "auto" if game.engine == "compiled" else "interpreted"
        code = sorted(str(stamp) for path, stamp in stamps_of(game).items() if path.suffix == ".py")
        return _game, (rules, source.reference, build.players, options, engine, build.max_actions, code)


def _home_of(thing: type | types.FunctionType) -> Path | None:
    """The author's file that has this at its top level."""
    file = file_of(sys.modules.get(thing.__module__))
    is_named = thing.__module__ != "__main__" and "<" not in thing.__qualname__
    return file if is_named and file is not None and is_authors(file) else None


def _member(file: Path, module: str | None, name: str) -> object:
    if module is None:
        found: object = find_game.module_of(file, find_game.read_source(file))
    else:
        with importing_beside(file, {}):
            found = importlib.import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    return found


def _game(
    rules: Any,
    reference: str,
    players: int,
    options: Mapping[str, object],
    engine: Engine,
    max_actions: int,
    code: list[str],
) -> LoadedGame:
    # Records made here must name the rules as the sender knows them.
    source = dataclasses.replace(find_game.find_source(rules), reference=reference)
    game = load_source(source, players, options, engine, max_actions)
    for path, stamp in stamps_of(game).items():
        if path.suffix == ".py" and stamp not in code:
            raise UsageError(f"It has another version of {path}. Remove or update that.")
    return game


def unpack(bundle: JobBundle, contents: Mapping[str, bytes], home: Path) -> Any:
    """The job, with its files written to a folder under `home`."""
    folder = Path(os.path.realpath(home)) / bundle.folder_name
    copies = {path: folder.joinpath(*place) for path, place in bundle.places.items()}

    def copy_of(file: str) -> Path | None:
        return copies.get(os.path.normpath(os.path.join(bundle.current_folder, file)))

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, path: str) -> Path:
            return copies[path]

    with intercepting_reads(copy_of):
        for path, copy in copies.items():
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(contents[bundle.files[path]])
        # For modules that the sender found on its path, and not beside the rules.
        roots = list(
            dict.fromkeys(str(package_of(copy)[0]) for copy in copies.values() if copy.suffix == ".py")
        )
        sys.path.extend(roots)
        try:
            return Unpacker(io.BytesIO(bundle.job)).load()
        finally:
            sys.path[:] = [entry for entry in sys.path if entry not in roots]
