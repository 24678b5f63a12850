"""TicTacTotem: tic-tac-toe on a cylinder."""

from playtable.games.tictactotem import picture as picture
from playtable.games.tictactotem.game import Place, TicTacTotem, winning_lines

__all__ = ["Place", "TicTacTotem", "winning_lines"]
