"""Which bot sits where in each game of a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from playtable.bots import bot
from playtable.engine import LoadedGame
from playtable.engine.arguments import quoted
from playtable.errors import UsageError


@dataclass(frozen=True)
class Lineup:
    specs: tuple[str, ...]
    """By seat, in the first game."""
    rotate: bool

    @property
    def kinds(self) -> tuple[str, ...]:
        """Each different bot once."""
        return tuple(dict.fromkeys(self.specs))

    def in_game(self, number: int) -> tuple[str, ...]:
        """The bots by seat. With rotation, each has moved on one seat since the game before."""
        seats = len(self.specs)
        shift = number if self.rotate else 0
        return tuple(self.specs[(seat - shift) % seats] for seat in range(seats))


def lineup_for(game: LoadedGame, bots: str | Sequence[str], rotate: bool) -> Lineup:
    """`bots` is one description for every seat, or one for each, as a list or joined by commas."""
    if not isinstance(bots, Sequence):
        raise UsageError(f'`bots` must be text such as "mcts:200,random", or a list, not {quoted(bots)}.')
    specs = tuple(str(bot(spec)) for spec in (bots.split(",") if isinstance(bots, str) else bots))
    if len(specs) not in (1, game.players):
        raise UsageError(
            f"{len(specs)} bots were named, and this game of {game.title} has {game.players} "
            f"seat{'' if game.players == 1 else 's'}. Name one bot for all seats, or one for each."
        )
    return Lineup(specs * game.players if len(specs) == 1 else specs, bool(rotate))
