"""The `.bot` format: a signature, a JSON header, the weights, and a checksum. Reading one runs no code.

    PLAYTABLE-BOT <format>\\n  <header>\\n  <little-endian float32>  <CRC-32 of all that>

The header names every row, so a bot outlives edits that renumber them. The numbers are the wide rows, each
followed by its input's centre and scale, and then the narrow rows likewise.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
import math
import re
import weakref
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np

from playtable.engine.arguments import quoted
from playtable.errors import UsageError
from playtable.learning.encoding import Encoding, Reals, aligned
from playtable.learning.model import Model, Tables
from playtable.learning.network import NARROW, WIDTH
from playtable.learning.rewards import Rewards
from playtable.rules.schema.features import distinct

FORMAT: Final = 2
MOST_MB: Final = 128
LARGEST_WEIGHT: Final = 1e3

_SIGNATURE: Final = re.compile(rb"PLAYTABLE-BOT ([0-9]{1,6})\n")
_LEAST_OVERLAP: Final = 0.5
"""Rules are a bot's own while they have this share of its keys and of its features."""
_HEADER: Final = {"game": str, "players": int, "games": int, "wide": list, "narrow": list, "rewards": dict}
_CENTRE: Final = -2
_SCALE: Final = -1
_REMEDY: Final = "Make another with `playtable train`, under a new name."


@dataclass(frozen=True, eq=False)
class BotFile:
    """A trained network, with a name for each row."""

    game: str
    """The title of the game."""
    players: int
    games: int
    """How many games it has learnt from."""
    wide: list[str]
    narrow: list[str]
    rewards: Rewards
    wide_rows: Reals
    narrow_rows: Reals
    _models: weakref.WeakKeyDictionary[Encoding, Model] = dataclasses.field(
        default_factory=weakref.WeakKeyDictionary
    )

    @staticmethod
    def of(model: Model, encoding: Encoding, rewards: Rewards, games: int) -> BotFile:
        """Name a model's rows, and leave out those that it has never used."""
        tables = model.tables
        wide, narrow = (np.pad(matrix, ((0, 0), (0, 2))) for matrix in model.matrices)
        features = np.flatnonzero(tables.row_of >= 0)
        wide[tables.row_of[features], _CENTRE] = tables.centres[features]
        wide[tables.row_of[features], _SCALE] = tables.scales[features]
        channels = np.flatnonzero(tables.reaches)
        narrow[tables.channel_rows[channels], _SCALE] = tables.channel_scales[channels]
        wide_names, narrow_names = _names(encoding, tables)
        used, narrow_used = (np.flatnonzero(matrix.any(axis=1)) for matrix in (wide, narrow))
        names = [wide_names[row] for row in used], [narrow_names[row] for row in narrow_used]
        return BotFile(
            encoding.game.title, encoding.players, games, *names, rewards, wide[used], narrow[narrow_used]
        )

    def model_for(self, encoding: Encoding, name: str) -> Model:
        """Lay the weights out for a game. What only one of them knows counts for nothing.

        Raises:
            UsageError: If the bot, which is called `name`, was made for other rules.
        """
        if encoding not in self._models:
            self._require_fit(encoding, name)
            tables = self._tables(encoding)
            model = Model(tables, aligned(tables.size))
            own = (self.wide, self.wide_rows), (self.narrow, self.narrow_rows)
            for matrix, wanted, (names, rows) in zip(
                model.matrices, _names(encoding, tables), own, strict=True
            ):
                sources, targets = _shared(names, wanted)
                matrix[targets] = rows[sources, :_CENTRE]
            self._models[encoding] = model
        return self._models[encoding]

    def _require_fit(self, encoding: Encoding, name: str) -> None:
        title = encoding.game.title
        if self.game != title:
            raise UsageError(f"{name} was trained for {quoted(self.game)}, not {quoted(title)}. {_REMEDY}")
        if self.players != encoding.players:
            raise UsageError(
                f"{name} was trained for {self.players} players, not {encoding.players}. {_REMEDY}"
            )
        for what, prefix, present in (
            ("actions", "key ", encoding.keys.names),
            ("state", "feature ", encoding.features),
        ):
            names = [row.removeprefix(prefix) for row in self.wide if row.startswith(prefix)]
            gone = set(names).difference(present)
            if len(names) - len(gone) < _LEAST_OVERLAP * len(names):
                raise UsageError(
                    f"{name} was trained for other rules of {title}: most of what it knows of their "
                    f"{what} is gone, such as {quoted(min(gone, key=names.index))}. {_REMEDY}"
                )

    def _tables(self, encoding: Encoding) -> Tables:
        tables = Tables.blank(encoding)
        rows, features = _shared(self.wide, [f"feature {name}" for name in encoding.features])
        tables.row_of[features] = tables.height + np.arange(len(features))
        tables.centres[features], tables.scales[features] = self.wide_rows[rows, _CENTRE:].T
        channels, known, height = encoding.entities.channels, set(self.narrow), tables.narrow_height
        for row, channel in zip(
            *_shared(self.narrow, [f"channel {name} 0" for name, _ in channels]), strict=True
        ):
            reach = next(
                rank for rank in itertools.count() if f"channel {channels[channel][0]} {rank}" not in known
            )
            tables.channel_rows[channel], tables.reaches[channel], height = height, reach, height + reach
            tables.channel_scales[channel] = self.narrow_rows[row, _SCALE]
        return dataclasses.replace(tables, height=tables.height + len(features), narrow_height=height)

    def as_bytes(self) -> bytes:
        header = {name: getattr(self, name) for name in _HEADER} | {
            "rewards": dataclasses.asdict(self.rewards)
        }
        content = f"PLAYTABLE-BOT {FORMAT}\n{json.dumps(header)}\n".encode()
        content += b"".join(rows.astype("<f4").tobytes() for rows in (self.wide_rows, self.narrow_rows))
        return content + zlib.crc32(content).to_bytes(4, "little")


def _names(encoding: Encoding, tables: Tables) -> tuple[list[str], list[str]]:
    """Return a different name for each wide row, and for each narrow one."""
    features, channels = np.flatnonzero(tables.row_of >= 0), np.flatnonzero(tables.reaches)
    wide = [f"feature {encoding.features[each]}" for each in features[np.argsort(tables.row_of[features])]]
    narrow = [
        f"channel {encoding.entities.channels[channel][0]} {rank}"
        for channel in channels[np.argsort(tables.channel_rows[channels])]
        for rank in range(tables.reaches[channel])
    ]
    return distinct(encoding.wide_rows + wide), distinct(encoding.narrow_rows + narrow)


def _shared(own: list[str], theirs: list[str]) -> tuple[list[int], list[int]]:
    """Return the places in each list of the names that both have."""
    places = {name: place for place, name in enumerate(theirs)}
    kept = [place for place, name in enumerate(own) if name in places]
    return kept, [places[own[place]] for place in kept]


def read_content(path: Path) -> bytes:
    """Return the bytes of a bot's file, or raise `UsageError`."""
    try:
        status = path.stat()
        if not path.is_file():
            raise UsageError(f"{path} is not a file, so it cannot be a bot.")
        if status.st_size > MOST_MB << 20:
            raise UsageError(
                f"{path} is too large to be a bot: {status.st_size >> 20:,} MB, of at most {MOST_MB}."
            )
        return _read(path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size)
    except FileNotFoundError:
        raise UsageError(
            f"There is no file {path}. Make it with: playtable train GAME --out {path}"
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


@functools.lru_cache(maxsize=8)
def _read(path: Path, *stamp: int) -> bytes:
    return path.read_bytes()


@functools.lru_cache(maxsize=16)
def parse(content: bytes, name: str) -> BotFile:
    """Return the bot in a file that is called `name`, or raise `UsageError` with the reason."""
    if (signature := _SIGNATURE.match(content)) is None:
        raise UsageError(f"{name} is not a bot that `playtable train` wrote.")
    if (version := int(signature[1])) != FORMAT:
        remedy = "Upgrade it." if version > FORMAT else f"Its network is laid out otherwise. {_REMEDY}"
        raise UsageError(f"{name} is a bot of format {version}, and this Playtable reads {FORMAT}. {remedy}")
    try:
        if zlib.crc32(content[:-4]).to_bytes(4, "little") != content[-4:]:
            raise ValueError("its checksum is wrong, so it was cut short or changed")
        text, _, numbers = content[signature.end() : -4].partition(b"\n")
        return _checked(json.loads(text), np.frombuffer(numbers, "<f4").astype(np.float32))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name} is damaged: {error}. Copy it again, or train another.") from None


def _checked(header: Any, numbers: Reals) -> BotFile:
    def fits(value: Any, kinds: dict[str, type]) -> bool:
        return isinstance(value, dict) and {name: type(item) for name, item in value.items()} == kinds

    scale = {name: type(value) for name, value in dataclasses.asdict(Rewards()).items()}
    if not (fits(header, _HEADER) and fits(header["rewards"], scale)):
        raise ValueError("its header lacks a field, or has one of the wrong type")
    rewards = Rewards(**header["rewards"])
    if not (math.isfinite(rewards.mean) and 0 <= rewards.square < math.inf and abs(rewards.mean) < 1e30):
        raise ValueError("the scale of its rewards is out of range")
    if min(header["games"], rewards.games, header["players"] - 1) < 0:
        raise ValueError("a count in its header is out of range")
    for names in header["wide"], header["narrow"]:
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise ValueError("its rows do not each have a name of their own")
    size = len(header["wide"]) * (WIDTH + 2)
    if len(numbers) != size + len(header["narrow"]) * (NARROW + 2):
        raise ValueError("it does not hold as many weights as its header says")
    wide, narrow = numbers[:size].reshape(-1, WIDTH + 2), numbers[size:].reshape(-1, NARROW + 2)
    largest = max(np.abs(rows[:, :_CENTRE]).max(initial=0) for rows in (wide, narrow))
    if not (np.isfinite(numbers).all() and largest <= LARGEST_WEIGHT):
        raise ValueError("some of its weights are out of range")
    return BotFile(**header | {"rewards": rewards}, wide_rows=wide, narrow_rows=narrow)
