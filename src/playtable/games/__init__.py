"""The bundled games, each named by the module that defines it, so that only the one in play is imported."""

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
