"""Setting up a table for `playtable play`: the game, and who takes each seat."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from playtable.bots import described, runs_code
from playtable.bots.finding import is_trained
from playtable.cli.loading import Setup
from playtable.cli.output.terminal import counted
from playtable.cli.play.saves import Saves
from playtable.cli.play.table import HUMAN, Table, usual_bot
from playtable.cli.records import read_record
from playtable.engine import LoadedGame
from playtable.engine.arguments import quoted
from playtable.errors import RecordError, UsageError, suggest

_BOT: Final = "bot"
_PEOPLE: Final = (HUMAN, "me", "person", "you")


def new_table(name: str, setup: Setup, seed: int | None, seats: str | None, bots: str | None) -> Table:
    """Start a game, and seat its people and bots."""
    named = _named(seats, bots)
    game = setup.load(name)
    return Table([game.start(seed)], _seated(game, named, bots), Saves(Path(f"{game.name}.json")))


def resumed_table(path: Path, name: str | None, setup: Setup, seats: str | None, bots: str | None) -> Table:
    """Go on with a saved game, by default with the people and bots that it names."""
    named = _named(seats, bots)
    record = read_record(path)
    states = list(setup.follow(record, path, name))
    game = states[-1].game
    saves = Saves(Path(f"{game.name}.json"))
    if str(path) != "-":
        saves.adopt(path, record)
    if named is not None or "seats" not in record:
        return Table(states, _seated(game, named, bots), saves)
    saved = record["seats"]
    # A save may be a stranger's, so it never decides what code is run.
    for who in saved if bots is None and isinstance(saved, list) else ():
        if isinstance(who, str) and runs_code(who):
            raise UsageError(
                f"{path} was played with the bot {quoted(who)}, which is a program. "
                "To run it, name it with --bots or --seats."
            )
    try:
        if not isinstance(saved, list) or not all(isinstance(who, str) for who in saved):
            raise UsageError("It must be a list of names.")
        named = [_who(who if bots is None or who == HUMAN else bots, None) for who in saved]
        return Table(states, _seated(game, named, bots), saves)
    except UsageError as error:
        raise RecordError(f"{path}: `seats` is damaged. {error} Or say who plays with --seats.") from None


def _named(seats: str | None, bots: str | None) -> list[str] | None:
    if bots is not None:
        if "," in bots:
            raise UsageError("Here --bots takes one bot. To name each seat's, write: --seats human,random")
        described(bots)
    return None if seats is None else [_who(word, bots) for word in seats.split(",")]


def _who(word: str, bots: str | None) -> str:
    if runs_code(word) or is_trained(word):
        return described(word)
    kind = word.partition(":")[0].strip().casefold()
    if kind in _PEOPLE:
        return HUMAN
    kinds = (HUMAN, _BOT, "random", "mcts")
    if kind not in kinds:
        raise UsageError(f"A seat cannot be played by {quoted(word)}. {suggest(kind, kinds)}")
    if kind == _BOT:
        return described(bots) if bots else _BOT
    return described(word)


def _seated(game: LoadedGame, named: Sequence[str] | None, bots: str | None) -> list[str]:
    if named is None:
        named = [HUMAN] + [_who(_BOT, bots)] * (game.players - 1)
    if len(named) not in (1, game.players):
        raise UsageError(
            f"{len(named)} players were named, and this game of {game.title} has "
            f"{counted(game.players, 'seat')}. Name one for all seats, or one for each."
        )
    return [usual_bot(game) if who == _BOT else who for who in named] * (game.players // len(named))
