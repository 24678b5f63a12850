"""The command that rates bots against each other."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.commands.running import Cluster, WorkerCount
from playtable.cli.commands.shared import Engine, Game, Players, Seed, Settings, app, whole_number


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
            help="Whether each bot plays all seats by itself. By default, random games show that.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the JSON there too.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the tables.")] = False,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="Cut a game off at this length.")
    ] = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have every bot play every other, with seats exchanged on the same seeds, and rate them in Elo.

    Ctrl-C stops at once and rates the rounds finished so far.
    """
    from playtable.cli import INTERRUPTED
    from playtable.cli.files import require_other_than_rules, require_report_target, to_json, write_json
    from playtable.cli.loading import Setup
    from playtable.cli.progress import Meter
    from playtable.cli.standings import show_standings
    from playtable.playtest import tournaments

    if out is not None:
        require_report_target(Path(out))
        require_other_than_rules(Path(out), game)
    # Whatever the rules and the bots print must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        entrants = tournaments.entrants_of(bots)
        loaded = Setup(players, settings, engine, max_actions).load(game)
        try:
            with Meter(games) as meter:
                standings = tournaments.tournament(
                    loaded,
                    entrants,
                    games,
                    seed=seed,
                    workers=workers,
                    cluster=cluster,
                    cooperative=cooperative,
                    progress=meter.show,
                )
        except tournaments.TournamentInterrupted as interruption:
            standings = interruption.standings
    # Neither a full disk nor a closed pipe may cost both copies of the results.
    try:
        if out is not None:
            write_json(Path(out), standings.as_json())
    finally:
        if json:
            sys.stdout.write(to_json(standings.as_json()))
        else:
            show_standings(standings)
    if standings.interrupted:
        raise typer.Exit(INTERRUPTED)
