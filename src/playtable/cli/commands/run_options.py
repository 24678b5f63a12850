"""The options that the commands which play many games share."""

from typing import Annotated

import typer

from playtable.cli.commands.options import whole_number

Bots = Annotated[
    str,
    typer.Option(
        metavar="SPEC[,SPEC...]",
        help="For all seats, or each: random, mcts:ITERATIONS, mcts:0.5s, FILE.bot or FILE.py:NAME.",
    ),
]
Rotate = Annotated[
    bool | None,
    typer.Option(
        "--rotate/--no-rotate",
        help="Move the bots on a seat after each game. By default they do if they differ.",
        show_default=False,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")]
MaxActions = Annotated[
    int, typer.Option(metavar="N", parser=whole_number, help="Cut a game off at this length.")
]
WorkerCount = Annotated[
    int | None,
    typer.Option(
        metavar="N", parser=whole_number, help="Games played at once. By default, one on each core."
    ),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with the last interrupted run of this command.")
]
Checkpoint = Annotated[
    str | None, typer.Option(metavar="FILE", help="Keep the progress there, and go on from it if it exists.")
]
