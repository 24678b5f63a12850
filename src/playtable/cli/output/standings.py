"""A tournament's standings, laid out for the terminal."""

from __future__ import annotations

import itertools
from typing import Final

from rich.text import Text

from playtable.cli.output.terminal import Row, counted, plain, say, show_table
from playtable.playtest import Estimate
from playtable.playtest.tournaments.round_robin import Standing, Standings

_MOST_COLUMNS: Final = 8


def show_standings(standings: Standings) -> None:
    """Print a tournament's ratings, and who beat whom."""
    games = f"{counted(standings.games, 'game')}, {counted(standings.players, 'player')}"
    say(Text.assemble(plain(standings.title, "bold"), f": {games}, seed {standings.seed}"))
    if standings.cooperative:
        say("Each bot played every seat by itself. Its results are compared with the others', seed by seed.")
    else:
        say("Each pair played each seed twice, with seats exchanged.")
    if standings.interrupted:
        planned = counted(standings.requested_games, "game")
        say(f"Interrupted after {standings.games:,} of {planned}.", "yellow")
    bots = standings.bots
    if not bots:
        return
    labels = [plain(f"{place} {bot.name}") for place, bot in enumerate(bots, 1)]
    heading = ["Bot", "Elo", f"{standings.confidence:.0%} interval", "Score", "Wins", "Games"]
    heading += ["Return"] * (bots[0].mean_return is not None)
    show_table(
        [(heading, [[label, *_figures(bot)] for label, bot in zip(labels, bots, strict=True)])], figures=True
    )
    if 2 < len(bots) <= _MOST_COLUMNS:
        rows = [[label, *_scores(bot, bots)] for label, bot in zip(labels, bots, strict=True)]
        show_table([(["Score against", *map(str, range(1, len(bots) + 1))], rows)], figures=True)
    say()
    for bot, below in itertools.pairwise(bots):
        say(_verdict(bot, below))
    if standings.undecided:
        say(f"Without a winner or a loser: {counted(standings.undecided, 'game')}.", "dim")


def _figures(bot: Standing) -> Row:
    rating = bot.rating
    return [
        f"{rating.value:+z.0f}",
        _span(rating),
        f"{bot.score.value:.1%}",
        f"{bot.win_rate:.1%}",
        f"{bot.games:,}",
        *([] if bot.mean_return is None else [f"{bot.mean_return:+z.3g}"]),
    ]


def _scores(bot: Standing, bots: tuple[Standing, ...]) -> Row:
    return ["-" if other is bot else f"{bot.against[other.name].value:.1%}" for other in bots]


def _span(estimate: Estimate) -> str:
    return f"{estimate.low:+z.0f} to {estimate.high:+z.0f}"


def _verdict(bot: Standing, below: Standing) -> str:
    lead = bot.lead
    assert lead is not None and lead.low is not None
    if lead.low <= 0:
        return f"These games do not tell {bot.name} from {below.name}: its lead is {_span(lead)} Elo."
    if bot.against[below.name].value == 1:
        return f"{bot.name} took every point from {below.name}, and leads it by at least {lead.low:.0f} Elo."
    return f"{bot.name} leads {below.name} by {lead.value:.0f} Elo ({lead.low:.0f} to {lead.high:.0f})."
