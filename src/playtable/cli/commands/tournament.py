"""`playtable tournament`: rate bots against each other."""

from typing import Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Players, Seed, Settings, whole_number
from playtable.cli.commands.run_options import Checkpoint, Cluster, Json, MaxActions, Resume, WorkerCount


@app.command(short_help="Have bots play each other, and rate them.")
def tournament(
    game: Game,
    bots: Annotated[
        str,
        typer.Option(
            metavar="SPEC,SPEC[,...]",
            help="Two or more of: random, mcts:ITERATIONS, mcts:0.5s or my_bot.py:MyBot.",
        ),
    ],
    games: Annotated[
        int,
        typer.Option(
            metavar="N", parser=whole_number, help="For each pair, or in a co-operative game for each bot."
        ),
    ] = 100,
    seed: Seed = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    cooperative: Annotated[
        bool | None,
        typer.Option(
            "--cooperative/--competitive",
            help="Whether each bot plays all seats by itself. By default, if all seats share one fate.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the JSON there too.")] = None,
    json: Json = False,
    max_actions: MaxActions = 10_000,
    resume: Resume = False,
    checkpoint: Checkpoint = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have every bot play every other, with seats exchanged on the same seeds, and rate them in Elo.

    Ctrl-C stops at once and rates the rounds finished so far.
    """
    from playtable.cli.loading import Setup
    from playtable.cli.output.destinations import Outputs
    from playtable.cli.output.progress import ProgressBar
    from playtable.cli.output.standings import show_standings
    from playtable.cli.resuming import resumable
    from playtable.playtest.tournaments import round_robin

    outputs = Outputs("tournament", None if out is None else [out], json, checkpoint)
    with resumable("tournament", [game], [players, settings, bots], resume, checkpoint) as run:
        with outputs.printing_to_stderr():
            entrants = round_robin.entrants_of(bots)
            loaded = Setup(players, settings, engine, max_actions).load(game)
            how = {"seed": seed, "workers": workers, "cluster": cluster, "cooperative": cooperative}
            standings = ProgressBar().run(
                round_robin.tournament, loaded, entrants, games, checkpoint=run.file, **how
            )
        run.is_finished = not standings.interrupted
        outputs.deliver(standings, show_standings)
