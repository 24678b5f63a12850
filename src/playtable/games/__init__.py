"""The bundled games, each named by the module that defines it, so that only the one in play is imported."""

from pathlib import Path

BUNDLED: dict[str, str] = {
    "tictactotem": "playtable.games.tictactotem.game:TicTacTotem",
    "shapes-and-tiles": "playtable.games.shapes_and_tiles.game:ShapesAndTiles",
    "heist": "playtable.games.heist.game:Heist",
    "tic-tac-toe": "playtable.games.tic_tac_toe:TicTacToe",
    "connect-four": "playtable.games.connect_four:ConnectFour",
    "reversi": "playtable.games.reversi:Reversi",
    "checkers": "playtable.games.checkers:Checkers",
    "hearts": "playtable.games.hearts:Hearts",
}

BOTS = Path(__file__).with_name("bots")
"""The trained bots that come with the games. Each is named after its game, as in `shapes-and-tiles.bot`."""


def bundled_bot(reference: str) -> Path | None:
    """Return the file of the trained bot that comes with a game, if one does."""
    return file if reference in BUNDLED and (file := BOTS / f"{reference}.bot").is_file() else None
