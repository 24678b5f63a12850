"""What an author imports to write a game."""

from playtable.rules.game import Game, Seat
from playtable.rules.moves import move
from playtable.rules.structure import Phase, Stage, Turn

__all__ = ["Game", "Phase", "Seat", "Stage", "Turn", "move"]
