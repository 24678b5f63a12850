"""The `.bot` format: a signature, a JSON header, the weights, and a checksum. Reading one runs no code.

    PLAYTABLE-BOT <format>\\n  <header>\\n  <rows of little-endian float32>  <CRC-32 of all that>

The header names the feature or the key of every row. So a bot outlives edits that renumber them.
"""

from __future__ import annotations

import dataclasses
import functools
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
from playtable.learning.model import Encoding, Model, Reals, rows
from playtable.learning.network import VALUES, WIDTH
from playtable.learning.rewards import Rewards

FORMAT: Final = 1
MOST_MB: Final = 128
LARGEST_WEIGHT: Final = 1e3

_SIGNATURE: Final = re.compile(rb"PLAYTABLE-BOT ([0-9]{1,6})\n")
_LEAST_OVERLAP: Final = 0.5
"""Rules are a bot's own while they have this share of its keys and of its features."""
_HEADER: Final = {"game": str, "players": int, "games": int, "keys": list, "features": list, "rewards": dict}


@dataclass(frozen=True, eq=False)
class BotFile:
    """A trained network, with a name for each row."""

    game: str
    """The title of the game."""
    players: int
    games: int
    """How many games it has learnt from."""
    keys: list[str]
    features: list[str]
    rewards: Rewards
    weights: Reals
    centres: Reals
    scales: Reals
    _models: weakref.WeakKeyDictionary[Encoding, Model] = dataclasses.field(
        default_factory=weakref.WeakKeyDictionary
    )

    @staticmethod
    def of(model: Model, encoding: Encoding, rewards: Rewards, games: int) -> BotFile:
        """Name a model's rows, and leave out the keys that it has never met."""
        first_key = encoding.first_key
        keys = np.flatnonzero(model.weights[first_key : encoding.first_input].any(axis=1))
        features = np.flatnonzero(model.row_of >= 0)
        features = features[np.argsort(model.row_of[features])]
        return BotFile(
            encoding.game.title,
            encoding.players,
            games,
            [encoding.keys.names[key] for key in keys],
            [encoding.features[feature] for feature in features],
            rewards,
            model.weights[np.concatenate([np.arange(first_key), first_key + keys, model.row_of[features]])],
            model.centres[features],
            model.scales[features],
        )

    def model_for(self, encoding: Encoding, name: str) -> Model:
        """Lay the weights out for a game. What only one of them knows counts for nothing.

        Raises:
            UsageError: If the bot, which is called `name`, was made for other rules.
        """
        if encoding not in self._models:
            self._models[encoding] = self._laid_out(encoding, name)
        return self._models[encoding]

    def _laid_out(self, encoding: Encoding, name: str) -> Model:
        title, first_key = encoding.game.title, encoding.first_key
        remedy = "Make another with `playtable train`, under a new name."
        if self.game != title:
            raise UsageError(f"{name} was trained for {quoted(self.game)}, not {quoted(title)}. {remedy}")
        if self.players != encoding.players:
            raise UsageError(
                f"{name} was trained for {self.players} players, not {encoding.players}. {remedy}"
            )
        own_keys, keys = _shared(self.keys, encoding.keys.names)
        own_features, features = _shared(self.features, encoding.features)
        for what, names, known in ("actions", self.keys, own_keys), ("state", self.features, own_features):
            if len(known) < _LEAST_OVERLAP * len(names):
                example = names[min(set(range(len(names))) - set(known))]
                raise UsageError(
                    f"{name} was trained for other rules of {title}: most of what it knows of their "
                    f"{what} is gone, such as {quoted(example)}. {remedy}"
                )
        weights, size = (
            rows(encoding.first_input + len(features), self.weights[:first_key]),
            len(encoding.features),
        )
        weights[first_key:][keys] = self.weights[first_key:][own_keys]
        weights[encoding.first_input :] = self.weights[first_key + len(self.keys) :][own_features]
        model = Model(weights, np.full(size, -1, np.int64), *np.zeros((2, size), np.float32))
        model.row_of[features] = encoding.first_input + np.arange(len(features))
        model.centres[features], model.scales[features] = (
            self.centres[own_features],
            self.scales[own_features],
        )
        return model

    def as_bytes(self) -> bytes:
        header = {name: getattr(self, name) for name in _HEADER} | {
            "rewards": dataclasses.asdict(self.rewards)
        }
        content = f"PLAYTABLE-BOT {FORMAT}\n{json.dumps(header)}\n".encode()
        content += b"".join(
            array.astype("<f4").tobytes() for array in (self.weights, self.centres, self.scales)
        )
        return content + zlib.crc32(content).to_bytes(4, "little")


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


@functools.lru_cache(maxsize=8)
def parse(content: bytes, name: str) -> BotFile:
    """Return the bot in a file that is called `name`, or raise `UsageError` with the reason."""
    if (signature := _SIGNATURE.match(content)) is None:
        raise UsageError(f"{name} is not a bot that `playtable train` wrote.")
    if (version := int(signature[1])) != FORMAT:
        raise UsageError(
            f"{name} is a bot of format {version}, and this Playtable reads {FORMAT}. Upgrade it."
        )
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
    for names in header["keys"], header["features"]:
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise ValueError("its rows do not each have a name of their own")
    inputs = len(header["features"])
    size = WIDTH * (VALUES + header["players"] + len(header["keys"]) + inputs)
    if len(numbers) != size + 2 * inputs:
        raise ValueError("it does not hold as many weights as its header says")
    if not (np.isfinite(numbers).all() and np.abs(numbers[:size]).max() <= LARGEST_WEIGHT):
        raise ValueError("some of its weights are out of range")
    centres, scales = numbers[size:].reshape(2, inputs)
    weights = numbers[:size].reshape(-1, WIDTH)
    return BotFile(**header | {"rewards": rewards}, weights=weights, centres=centres, scales=scales)
