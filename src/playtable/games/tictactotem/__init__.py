"""TicTacTotem: tic-tac-toe on a cylinder."""

from playtable.games.tictactotem.game import Place, TicTacTotem, winning_lines
from playtable.scene import drawn_in

drawn_in(TicTacTotem, f"{__name__}.picture")

__all__ = ["Place", "TicTacTotem", "winning_lines"]
