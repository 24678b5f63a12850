"""Which bot sits where in each game of a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playtable.bots import BotSpec, described_apart
from playtable.bots.finding import UserBotSpec
from playtable.engine import LoadedGame
from playtable.errors import UsageError


@dataclass(frozen=True)
class Lineup:
    """The bots of a run, and whether they change seats."""

    specs: tuple[str, ...]
    """By seat, in the first game."""
    rotate: bool

    @property
    def kinds(self) -> tuple[str, ...]:
        """Each different bot once."""
        return tuple(dict.fromkeys(self.specs))

    @property
    def is_random(self) -> bool:
        """Whether the games are plain playouts."""
        return self.kinds == ("random",)

    @property
    def has_user_bots(self) -> bool:
        """Whether a user's bot plays. It holds the GIL, so it wants processes rather than threads."""
        return any(isinstance(spec, UserBotSpec) for spec in self.specs)

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that users' bots were named by. Each may import those beside it."""
        return tuple(
            dict.fromkeys(spec.file for spec in self.specs if isinstance(spec, UserBotSpec) and spec.file)
        )

    def relocated(self, places: Mapping[Path, Path]) -> Lineup:
        """The same bots under the same names, on a machine that has `files` in these places."""
        specs = (
            spec.relocated(places[spec.file]) if isinstance(spec, UserBotSpec) and spec.file else spec
            for spec in self.specs
        )
        return replace(self, specs=tuple(specs))

    def in_game(self, number: int) -> tuple[str, ...]:
        """The bots by seat. With rotation, each has moved on one seat since the game before."""
        seats = len(self.specs)
        shift = number if self.rotate else 0
        return tuple(self.specs[(seat - shift) % seats] for seat in range(seats))


def lineup_for(game: LoadedGame, bots: BotSpec | Sequence[BotSpec], rotate: bool | None) -> Lineup:
    """Seat the bots.

    Args:
        bots: One description for every seat, or one for each, as a list or joined by commas.
        rotate: Whether they move on a seat after each game. With None they do if they differ.
    """
    specs = described_apart(bots)
    if len(specs) not in (1, game.players):
        raise UsageError(
            f"{len(specs)} bots were named, and this game of {game.title} has {game.players} "
            f"seat{'' if game.players == 1 else 's'}. Name one bot for all seats, or one for each."
        )
    if rotate is None:
        rotate = len(set(specs)) > 1
    return Lineup(specs * game.players if len(specs) == 1 else specs, bool(rotate))
