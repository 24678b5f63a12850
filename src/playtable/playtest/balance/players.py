"""Reading who played a report's games, and how good they are."""

from __future__ import annotations

import re
from typing import Final

from playtable.bots.finding import Trained
from playtable.playtest.balance.figures import Audition, Ladder, Players, Share
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.experiments.casting import NOVICE, TRAINED, Cast
from playtable.playtest.statistics.estimates import high_of, low_of, rate, z_for
from playtable.playtest.wording import amount, capitalised, counted, percent

_SHUT_OUT: Final = 0.4
"""A seat is, if it surely wins less than this part of an even share."""
_FEWEST_GAMES: Final = 20


def explained(spec: str) -> str:
    """Return a sentence that says how a bot plays, for a reader who has never met one."""
    if spec == "random":
        return "“random” picks any legal action, each as often as the others."
    if search := re.match(r"mcts:([^,:]+)", spec):
        effort = f"{int(search[1]):,} times" if search[1].isdecimal() else f"for {search[1]}"
        return (
            f"“{spec}” plays the game on at random {effort} before each decision, and takes what did best. "
            "It sees short tactics, and misses plans that pay late."
        )
    if spec == NOVICE:
        return f"“{NOVICE}” is the same bot after its first few seconds of training."
    if isinstance(spec, Trained):
        name = "The trained bot" if spec == TRAINED else f"“{spec}”"
        return f"{name} is a small neural network that learnt by playing itself, from the rules alone."
    return f"“{spec}” is the author's own bot."


def players_of(
    reader: FigureReader, ladder: Ladder | None, together: bool, cast: Cast | None, is_picked: bool
) -> Players:
    """Return what is known of the run's players."""
    lineup, names = reader.series.lineup, reader.game.seat_names
    is_on_ladder = lineup.kinds == reader.plan.rungs[-1:]
    against_random = tuple(
        Share(names[int(seat)], games, rate(wins, games))
        for seat, (games, wins) in reader.rows("against random").items()
        if is_on_ladder
    )
    audition = cast.audition if cast else None
    strength = [_against_random(ladder, together) if is_on_ladder and ladder else ""]
    strength += [_against_search(audition, together) if audition else "", cast.reason if cast else ""]
    samples, unfitted = reader.rows("samples").get("drawn and unfitted", (0, 0))
    lost = _lost_together(reader, ladder) if together else _shut_out(reader, against_random)
    return Players(
        bot=reader.bots,
        is_picked=is_picked,
        is_trained=lineup.kinds == (TRAINED,),
        about=" ".join(map(explained, lineup.kinds)),
        strength=" ".join(filter(None, strength)),
        against_random=against_random,
        audition=audition,
        cannot_play=lost if is_on_ladder else (),
        samples=samples,
        unfitted_samples=unfitted,
    )


def _against_random(ladder: Ladder, together: bool) -> str:
    weakest, best = ladder.rungs[0], ladder.rungs[-1]
    if together and weakest.payoff and best.payoff:
        return f"It scores {amount(best.payoff)}, and random play {amount(weakest.payoff)}."
    if together:
        return f"It wins {percent(best.share)} of games, and random play {percent(weakest.share)}."
    if weakest.payoff:
        return f"It gains {amount(weakest.payoff)} a game from random players, where par is 0."
    share, par = percent(weakest.share), percent(ladder.even_share)
    return f"It takes {share} of the wins from random players, where par is {par}."


def _against_search(audition: Audition, together: bool) -> str:
    games, search = counted(audition.games, "game"), audition.search
    if (lead := audition.search_lead) is not None:
        gain = "scored" if together else "gained"
        return f"In {games}, {search} {gain} {amount(lead)} a game beside the trained bot, where par is 0."
    own, theirs = percent(audition.trained_wins), percent(audition.search_wins)
    wins = f"the trained bot won {own}, and {search} won {theirs}"
    return capitalised(f"in {games}{'' if together else ' against each other'}, {wins}.")


def _shut_out(reader: FigureReader, against_random: tuple[Share, ...]) -> tuple[str, ...]:
    """Return the seats that hardly ever win, and in which the bot cannot even beat random play."""
    tally, z = reader.tally, z_for(0.05)
    even = sum(seat.wins for seat in tally.seats) / len(tally.seats) / max(1, tally.games)
    wins = {
        name: rate(seat.wins, tally.games, z)
        for name, seat in zip(reader.game.seat_names, tally.seats, strict=True)
    }
    return tuple(
        seat.name
        for seat in against_random
        if seat.share and seat.count > 1 and seat.share.value < even
        if high_of(wins[seat.name]) < _SHUT_OUT * even and not tally.has_stakes
    )


def _lost_together(reader: FigureReader, ladder: Ladder | None) -> tuple[str, ...]:
    """Return all the seats if they always lose, and score no better than random play."""
    tally = reader.tally
    if ladder is None or tally.won or tally.draws or tally.games < _FEWEST_GAMES:
        return ()
    is_better = low_of(ladder.rungs[-1].payoff) > high_of(ladder.rungs[0].payoff)
    return () if is_better else tuple(reader.game.seat_names)
