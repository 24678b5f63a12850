"""The bundled games, each named by where it lives so that only the one in play is imported."""

BUNDLED: dict[str, str] = {
    "tictactotem": "playtable.games.tictactotem:TicTacTotem",
    "shapes-and-tiles": "playtable.games.shapes_and_tiles:ShapesAndTiles",
    "heist": "playtable.games.heist:Heist",
    "tic-tac-toe": "playtable.games.tic_tac_toe:TicTacToe",
    "connect-four": "playtable.games.connect_four:ConnectFour",
    "reversi": "playtable.games.reversi:Reversi",
    "checkers": "playtable.games.checkers:Checkers",
    "hearts": "playtable.games.hearts:Hearts",
}
