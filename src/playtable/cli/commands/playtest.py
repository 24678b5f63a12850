"""`playtable playtest`: report on balance."""

import functools
import re
from typing import Annotated, Final

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Seed, Settings, whole_number
from playtable.cli.commands.run_options import (
    Checkpoint,
    Cluster,
    Json,
    MaxActions,
    Resume,
    Rotate,
    WorkerCount,
)
from playtable.errors import UsageError, quoted

_USUAL_BOT: Final = "mcts:200"


@app.command(short_help="Have bots play, and report on balance.")
def playtest(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=whole_number,
            help="How many games to play. By default 1,000, or for a full report what fits.",
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC[,SPEC...]",
            help="For all seats, or each: random, mcts:ITERATIONS, mcts:0.5s, FILE.bot or FILE.py:NAME. "
            "By default mcts:200, and a full report picks or trains its own.",
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help="The most that a full report should take on two cores. By default 5."),
    ] = None,
    rotate: Rotate = None,
    seed: Seed = None,
    workers: WorkerCount = None,
    out: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="Write the full report as FILE.html or FILE.csv, its trained players as FILE.bot, "
            "or else JSON. May be repeated.",
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Measure everything and give findings, as for FILE.html.")
    ] = False,
    people: Annotated[
        bool, typer.Option("--people", help="Show the tables that people finished under `serve` too.")
    ] = False,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="As --people, from this database of `serve`.")
    ] = None,
    json: Json = False,
    max_actions: MaxActions = 10_000,
    cluster: Cluster = None,
    resume: Resume = False,
    checkpoint: Checkpoint = None,
    players: Annotated[
        str | None,
        typer.Option(metavar="N[,N...]", help="How many play. Several counts make one full report."),
    ] = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have bots play many games, and report how each seat and each bot did.

    With --out report.html, it writes a page of findings and charts.
    Ctrl-C stops at once and reports the games finished so far.
    """
    import playtable.playtest as playtesting
    from playtable.cli.loading import Setup, check_bots, tables_of_people
    from playtable.cli.output.destinations import Outputs
    from playtable.cli.output.progress import ProgressBar
    from playtable.cli.output.summary import show_report
    from playtable.cli.resuming import resumable

    check_bots(bots.split(",") if bots is not None else ())
    counts = _counts(players)
    outputs = Outputs("playtest", out, json, checkpoint, ("html", "csv", "json", "bot"))
    people, is_across = people or database is not None, len(counts) > 1
    full = full or people or is_across or minutes is not None or not outputs.is_only_json
    if outputs.wants_bot and (bots is not None or is_across):
        raise UsageError("A .bot file holds the players that a report trains: give no --bots, and one count.")
    key = [counts if is_across else counts[0], settings, bots or _USUAL_BOT, full]
    with resumable("playtest", [game], key, resume, checkpoint) as run:
        with outputs.printing_to_stderr():
            versions = [Setup(count, settings, engine, max_actions).load(game) for count in counts]
            loaded, bar = versions[0], ProgressBar(games or 1_000)
            how = {
                "seed": seed,
                "rotate": rotate,
                "workers": workers,
                "cluster": cluster,
                "checkpoint": run.file,
            }
            if full:
                play = playtesting.balance_across if is_across else playtesting.balance_report
                tables = tables_of_people(database, loaded) if people else []
                more = {"minutes": minutes, "tables": tables, "stage": bar.show_stage}
                report = bar.run(play, versions if is_across else loaded, games, bots, **how, **more)
            else:
                games = 1_000 if games is None else games
                report = bar.run(
                    playtesting.playtest, loaded, games, _USUAL_BOT if bots is None else bots, **how
                )
        run.is_finished = not report.interrupted
        outputs.deliver(report, functools.partial(show_report, engine=loaded.engine, seconds=bar.seconds))


def _counts(players: str | None) -> list[int | None]:
    """Parse counts of players, such as `3`, `2,3,4` or `2..4`."""
    if players is None:
        return [None]
    try:
        if span := re.fullmatch(r"\s*(\d\d?)(?:\.\.|-)(\d\d?)\s*", players):
            counts = list(range(int(span[1]), int(span[2]) + 1))
        else:
            counts = [whole_number(part) for part in players.split(",")]
    except typer.BadParameter:
        counts = []
    if not counts:
        raise UsageError(f"--players takes a whole number, or several such as 2,3,4, not {quoted(players)}.")
    return [*sorted(set(counts))]
