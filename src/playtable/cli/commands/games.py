"""`playtable games`: list the games, or describe one."""

from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, OptionalGame, Players, Settings
from playtable.errors import UsageError


@app.command(short_help="List the games, or describe one.")
def games(
    game: OptionalGame = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "interpreted",
    cards: Annotated[bool, typer.Option("--cards", help="List the cards of a game or a bare sheet.")] = False,
) -> None:
    """List the bundled games, or show one game's rules, options and opening position."""
    from playtable.cli.components import find_components
    from playtable.cli.loading import Setup
    from playtable.cli.output.listings import show_cards, show_game, show_games

    if game is not None and cards:
        show_cards(find_components(game, players, settings, None, None))
    elif game is not None:
        show_game(game, Setup(players, settings, engine))
    elif players is not None or settings or cards:
        raise UsageError(
            "--players, --set and --cards need a game. Name one, as in: playtable games connect-four"
        )
    else:
        show_games()
