"""The commands and their options. Each imports its work only when it runs, to keep starting quick."""

import contextlib
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from playtable.cli.terminal import say
from playtable.errors import UsageError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _whole_number(text: object) -> int:
    """Also as people write large ones: 1,000,000, 1_000_000 or 1e6."""
    found = re.fullmatch(
        r"([-+]?)(\d{1,40}|\d{1,3}(?:[,_]\d{3}){1,12})(?:e(\d\d?))?", str(text).strip().lower()
    )
    if found is None:
        raise typer.BadParameter(f"{text!r} is not a whole number.")
    return int(found[1] + found[2].replace(",", "") + "0" * int(found[3] or 0))


_GAME_HELP = "A bundled name, game.json, rules.py or rules.py:Class."

Game = Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)]
OptionalGame = Annotated[str | None, typer.Argument(metavar="GAME", help=_GAME_HELP, show_default=False)]
Players = Annotated[
    int | None, typer.Option(metavar="N", parser=_whole_number, help="How many play.", show_default=False)
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="Set an option of the game. Repeat for more."),
]
Engine = Annotated[str, typer.Option(metavar="NAME", help="auto, compiled or interpreted.")]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", parser=_whole_number, help="Decides all chance. By default, a fresh one."),
]


@app.callback(invoke_without_command=True)
def _playtable(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Play, replay and playtest board games whose rules are written in Python or JSON."""
    if version:
        import importlib.metadata

        say(f"playtable {importlib.metadata.version('playtable')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


@app.command(short_help="List the games, or describe one.")
def games(
    game: OptionalGame = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "interpreted",
) -> None:
    """List the bundled games, or show one game's rules, options and opening position."""
    from playtable.cli.catalogue import show_game, show_games
    from playtable.cli.loading import Setup

    if game is not None:
        show_game(game, Setup(players, settings, engine))
    elif players is not None or settings:
        raise UsageError("--players and --set need a game. Name one, as in: playtable games connect-four")
    else:
        show_games()


@app.command(short_help="Play a game in the terminal.")
def play(
    game: OptionalGame = None,
    seats: Annotated[
        str | None,
        typer.Option(
            metavar="WHO[,WHO...]",
            help="Who plays all seats, or each: human, bot, or a bot's SPEC. By default you take the first.",
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC", help="What `bot` means: random, mcts:ITERATIONS or mcts:0.5s (the default)."
        ),
    ] = None,
    seed: Seed = None,
    resume: Annotated[str | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Save the game on leaving.")] = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Play against bots, or against people at this keyboard. Type `help` during the game."""
    from playtable.cli.loading import Setup
    from playtable.cli.seating import new_table, resumed_table

    setup = Setup(players, settings, engine)
    if resume is not None:
        if seed is not None:
            raise UsageError("A saved game has its own seed. Leave out --seed.")
        table = resumed_table(Path(resume), game, setup, seats, bots)
    elif game is not None:
        table = new_table(game, setup, seed, seats, bots)
    else:
        raise UsageError("Name a game to play, or a saved one with --resume. `playtable games` lists them.")
    table.run(None if save is None else Path(save))


@app.command(short_help="Show a saved game, step by step.")
def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A record, or - for standard input.")],
    steps: Annotated[bool, typer.Option("--steps", help="Show the position after every action.")] = False,
    seat: Annotated[
        str | None,
        typer.Option(
            "--seat", metavar="SEAT", help="Show what this seat knew. By default, what a spectator did."
        ),
    ] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Use these rules, not the record's.")
    ] = None,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Play a record again, and say where it leaves its course if the rules have changed."""
    from playtable.cli.loading import Setup
    from playtable.cli.replaying import show_replay

    show_replay(Path(file), game, Setup(players, settings, engine), steps, seat)


@app.command(short_help="Count the ways that a game can begin.")
def perft(
    game: Game,
    depth: Annotated[
        int, typer.Argument(metavar="DEPTH", parser=_whole_number, help="How many actions each sequence has.")
    ],
    seed: Annotated[int, typer.Option(metavar="N", parser=_whole_number, help="Decides all chance.")] = 0,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Print the number of action sequences of exactly DEPTH actions."""
    from playtable.cli.loading import Setup

    say(Setup(players, settings, engine).load(game).perft(depth, seed))


@app.command(short_help="Have bots play, and report on balance.")
def playtest(
    game: Game,
    games: Annotated[
        int, typer.Option(metavar="N", parser=_whole_number, help="How many games to play.")
    ] = 1_000,
    bots: Annotated[
        str,
        typer.Option(
            metavar="SPEC[,SPEC...]", help="For all seats, or each: random, mcts:ITERATIONS or mcts:0.5s."
        ),
    ] = "mcts:200",
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Move the bots on a seat after each game.")
    ] = False,
    seed: Seed = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", parser=_whole_number, help="Games played at once. By default, one on each core."
        ),
    ] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the JSON report there too.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")] = False,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=_whole_number, help="Cut a game off at this length.")
    ] = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Have bots play many games, and report how each seat and each bot did.

    Ctrl-C stops at once and reports the games finished so far.
    """
    from playtable.cli import INTERRUPTED
    from playtable.cli.files import require_other_than_rules, require_report_target, to_json, write_json
    from playtable.cli.loading import Setup, check_bots
    from playtable.cli.progress import Meter
    from playtable.cli.summary import show_summary
    from playtable.playtest import Interrupted
    from playtable.playtest import playtest as run

    check_bots(bots.split(","))
    if out is not None:
        require_report_target(Path(out))
        require_other_than_rules(Path(out), game)
    # Whatever the rules print must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        loaded = Setup(players, settings, engine, max_actions).load(game)
        try:
            with Meter(games) as meter:
                report = run(
                    loaded, games, bots, seed=seed, workers=workers, rotate=rotate, progress=meter.show
                )
        except Interrupted as interruption:
            report = interruption.report
    # Neither a full disk nor a closed pipe may cost both copies of the results.
    try:
        if out is not None:
            write_json(Path(out), report.as_json())
    finally:
        if json:
            sys.stdout.write(to_json(report.as_json()))
        else:
            show_summary(report, loaded.engine, meter.seconds)
    if report.interrupted:
        raise typer.Exit(INTERRUPTED)


@app.command(short_help="Look for mistakes in a game's rules.")
def check(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", parser=_whole_number, help="How many to play. By default, up to 100."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", parser=_whole_number, help="Decides all chance.")] = 0,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=_whole_number, help="Call a game endless at this length.")
    ] = 10_000,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Load the rules, play them at random, and report what goes wrong. Exit with 1 if there are errors."""
    from playtable.cli.authoring import show_verdict
    from playtable.cli.loading import Setup

    verdict = Setup(players, settings, engine, max_actions).check(game, games, seed)
    show_verdict(game, verdict)
    if not verdict.is_sound:
        raise typer.Exit(1)


@app.command(short_help="Turn a JSON game into Python.")
def convert(
    game: Annotated[str, typer.Argument(metavar="GAME.json", help="A game in JSON.")],
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Where to write, or - to print. By default, GAME.py.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a JSON game's rules as a Python file to carry on from."""
    from playtable.cli import authoring

    authoring.convert(game, out, force)


@app.command(short_help="Print the JSON Schema for games.")
def schema() -> None:
    """Print the JSON Schema with which an editor can complete and check a game."""
    from playtable.cli.authoring import show_schema

    show_schema()
