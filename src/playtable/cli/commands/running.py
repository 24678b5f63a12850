"""The options that say where a long run is played, and how it goes on after an interruption."""

from typing import Annotated

import typer

from playtable.cli.commands.shared import whole_number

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
