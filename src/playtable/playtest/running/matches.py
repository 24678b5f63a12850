"""Playing one game between bots, and keeping its course."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

from playtable.bots import make_bot
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, position_of, run_with_fallback
from playtable.engine.running.backends import Event, Finish, Runner
from playtable.engine.running.playouts import events_of_playout
from playtable.rules.flow.chance import derive_seed


class Match(NamedTuple):
    """A finished game, with every decision that was made in it."""

    seed: int
    events: list[Event]
    offered: list[list[int]]
    """For each event, all that its seat could have done."""
    finish: Finish
    samples: tuple[int, int] = (0, 0)
    """How many histories its bots drew, and how many of those were only the nearest to fit."""


def play_match(game: LoadedGame, seed: int, specs: Sequence[str], cancelled: Callable[[], bool]) -> Match:
    """Play with a bot for each seat, or raise CancelledError soon after `cancelled` is true."""
    bots = [make_bot(spec, derive_seed(seed, 1 + seat), cancelled) for seat, spec in enumerate(specs)]
    state = game.start(seed)
    events, offered = [], []
    while (seat := state.seat) is not None:
        action = bots[seat].choose(state)
        if cancelled():  # The search may have been cut short, so this game must not count.
            raise CancelledError
        offered.append(position_of(state).offered)
        state.apply(action)
        events.append((seat, action.number))
    finish = position_of(state).finish
    assert finish is not None
    samples = sum(bot.samples for bot in bots), sum(bot.unfitted_samples for bot in bots)
    return Match(seed, events, offered, finish, samples)


def playout_match(game: LoadedGame, seed: int) -> Match:
    """The course of the random playout that has this seed."""
    return run_with_fallback(game, lambda runtime: _playout_match(game, runtime.runner(), seed))


def _playout_match(game: LoadedGame, runner: Runner, seed: int) -> Match:
    return _followed(runner, seed, events_of_playout(build_of(game), runner, seed))


def match_of(game: LoadedGame, seed: int, actions: Iterable[Sequence[int]]) -> Match:
    """Return the course of a finished game, from each action's seat and number."""
    events = [(seat, number) for seat, number in actions]
    return run_with_fallback(game, lambda runtime: _followed(runtime.runner(), seed, events))


def _followed(runner: Runner, seed: int, events: list[Event]) -> Match:
    position = runner.start(seed, ())
    offered = []
    for seat, number in events:
        offered.append(position.offered if seat == position.seat else runner.offered_to(position, seat))
        position = runner.step(position, seat, number)
    assert position.finish is not None
    return Match(seed, events, offered, position.finish)
