"""Finding what each card is worth: the same deals, with one seat barred from the card or made to take it.

A seat that is barred from its favourite card plays badly until it has learnt something else, and a seat that
is made to take a card has to learn its use. So both have time to adapt before their games are counted.
The table adapts to a bar too, or the barred seat would only exploit positions that the others have never met.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from playtable.engine import LoadedGame
from playtable.learning import Push
from playtable.learning.laboratory import Laboratory, Played
from playtable.playtest.balance.figures import IN_USE, Trial, Trials
from playtable.playtest.experiments.market import Card, cards_in
from playtable.playtest.experiments.results import Results, difference, margins_of, payoff_in, results_of
from playtable.playtest.running.matches import Match, match_of
from playtable.playtest.statistics.estimates import Estimate, Moments, high_of
from playtable.playtest.statistics.tally import moments_in
from playtable.rules.flow.chance import derive_seed

_SCREENING: Final = 0.12
_ADAPTING_TO_BARS: Final = 0.45
_ADAPTING_TO_FAVOURS: Final = 0.15
_MEASURING: Final = 0.28
"""These are the parts of the work."""
_MOST_ADAPTED: Final = 4
_WORTH_ADAPTING: Final = 0.2
"""A seat adapts to a bar that costs it surely more than this part of its result."""
_GAMES: Final = (48, 2_400)
_MOST_ADAPTING_GAMES: Final = 30_000
_SAMPLED_ACTIONS: Final = 15_000


@dataclass(frozen=True)
class Adapted:
    """A bot that has learnt to do without a card."""

    card: Card
    bot: bytes


class CardExperiments:
    """The experiments on one game's cards, with one trained bot as the rest of the table.

    Args:
        together: Whether all seats share one fate. They are then all barred, or all made to take the card.
        progress: Called with the share of the work that is done.
    """

    def __init__(
        self,
        lab: Laboratory,
        game: LoadedGame,
        bot: bytes,
        together: bool,
        seed: int,
        progress: Callable[[float], object],
    ) -> None:
        self._lab, self._game, self._bot, self._together = lab, game, bot, together
        self._seed, self._progress, self._done = seed, progress, 0.0
        self.adapted: list[Adapted] = []
        own, random = (lab.play(each, each, 10 * game.players, seed) for each in (bot, None))
        self.game_seconds = own.work / len(own.seeds)
        length = max(1, sum(map(len, own.histories)) // len(own.seeds))
        own = lab.play(bot, bot, min(_SAMPLED_ACTIONS // length, 300) * game.players + game.players, seed)
        self.payoff = payoff_in(own, together)
        self.cards = cards_in(game, self._matches(own), self._matches(random), lab.keys_of)

    def _matches(self, played: Played) -> list[Match]:
        deals = dict(zip(played.seeds.tolist(), played.histories, strict=True))
        return [match_of(self._game, seed, history.tolist()) for seed, history in deals.items()]

    def run(self, work: float) -> Trials:
        """Test every card, in so many seconds of one core."""
        cards, bot = self.cards, self._bot
        games = self._games(work * _SCREENING, len(cards) + 1)
        control = self._play(bot, None, games, 1)
        floor = 0.0 if self.payoff == "wins" else float(self._play(None, None, games, 1).mean())
        losses = [difference(self._play(bot, _barring(card), games, 1), control).mean() for card in cards]
        self._advance(_SCREENING)
        scale = max(0.0, float(control.mean()) - floor)
        costly = [
            (card, loss.value)
            for card, loss in zip(cards, losses, strict=True)
            if loss and high_of(loss) < -_WORTH_ADAPTING * scale
        ]
        costly = sorted(costly, key=lambda each: (each[0].place != "rival", each[1]))[:_MOST_ADAPTED]
        bots = {card.name: self._adapt_to_bar(card, work / max(2, len(costly)), games) for card, _ in costly}
        self._done = _SCREENING + _ADAPTING_TO_BARS
        favours = [Push(None, favoured=card.keys[0]) for card in cards]
        willing = self._adapt([*favours, Push(None)], work, _ADAPTING_TO_FAVOURS, 2)
        spare = [card for card in cards if card.takers < IN_USE]
        # Fresh deals, since the first ones chose which seats adapt.
        games = self._games(work * _MEASURING, 2 * len(cards) + len(spare) + 2)
        control, free = self._play(bot, None, games, 3), self._play(willing, None, games, 3)
        trials = []
        for card, favour in zip(cards, favours, strict=True):
            barred, table = bots.get(card.name, (bot, bot))
            without = self._play(barred, _barring(card), games, 3, table) - control
            made_to = self._lab.play(willing, bot, games, derive_seed(self._seed, 3), favour)
            with_it = results_of(made_to, self.payoff, self._together) - free
            margins = margins_of(made_to) if self.payoff == "wins" else None
            trial = _trial(card, without, with_it, margins, card.name in bots)
            if card in spare:
                trial = replace(trial, over_nothing=self._over_nothing(willing, favour, made_to))
            trials.append(trial)
            self._advance(_MEASURING / len(cards))
        return Trials(self.payoff, games, float(control.mean()), floor, tuple(trials))

    def _over_nothing(self, bot: bytes, favour: Push, made_to: Played) -> Estimate | None:
        """Return what a card adds, apart from what it displaces, or None if it cannot be declined."""
        push, seed = replace(favour, declines=True), derive_seed(self._seed, 3)
        declined = self._lab.play(bot, self._bot, len(made_to.seeds), seed, push)
        if all(map(np.array_equal, made_to.histories, declined.histories)):
            return None
        ahead, behind = (margins_of(each) if self.payoff == "wins" else None for each in (made_to, declined))
        if ahead is None or behind is None:
            ahead, behind = (results_of(each, self.payoff, self._together) for each in (made_to, declined))
        return _mean(ahead - behind)

    def _adapt_to_bar(self, card: Card, work: float, games: int) -> tuple[bytes, bytes]:
        """Return the bot whose worst result under a bar is the best, and the table that holds it to that."""
        push, done = replace(_barring(card), others_adapt=True), self._done
        adapted = self._adapt([push], work, _ADAPTING_TO_BARS, 10 + self.cards.index(card))
        self._done = done + _ADAPTING_TO_BARS / _MOST_ADAPTED
        bots = adapted, self._bot
        tables = bots[1:] if self._together else bots
        results = np.array(
            [[self._play(bot, push, games, 4, each).mean() for each in tables] for bot in bots]
        )
        best = int(results.min(axis=1).argmax())
        self.adapted.append(Adapted(card, bots[best]))
        return bots[best], tables[int(results[best].argmin())]

    def _adapt(self, pushes: Sequence[Push], work: float, share: float, stream: int) -> bytes:
        start = self._done
        trainee = self._lab.train(
            work * share,
            derive_seed(self._seed, stream),
            start=self._bot,
            pushes=pushes,
            most_games=_MOST_ADAPTING_GAMES,
            progress=lambda done: self._progress(
                start + done * min(share, _ADAPTING_TO_BARS / _MOST_ADAPTED)
            ),
        )
        self._done += share
        return trainee.bot

    def _games(self, work: float, arms: int) -> int:
        games = min(max(int(work / arms / self.game_seconds), _GAMES[0]), _GAMES[1])
        return games + -games % self._game.players

    def _play(
        self, bot: bytes | None, push: Push | None, games: int, stream: int, table: bytes | None = None
    ) -> Results:
        played = self._lab.play(bot, table or self._bot, games, derive_seed(self._seed, stream), push)
        return results_of(played, self.payoff, self._together)

    def _advance(self, share: float) -> None:
        self._done += share
        self._progress(min(1.0, self._done))


def _barring(card: Card) -> Push:
    return Push(None, barred=tuple(card.keys))


def _trial(
    card: Card, without: Results, with_it: Results, margins: Results | None, has_adapted: bool
) -> Trial:
    return Trial(
        move=card.move,
        name=card.name,
        worth=_mean(-without if card.takers >= IN_USE else with_it - without),
        when_barred=_mean(without),
        when_made_to=_mean(with_it),
        margin=None if margins is None else _mean(margins),
        has_adapted=has_adapted,
        take_rate=card.taken / card.offered,
        chance_rate=card.by_chance / card.offered,
        takers=card.takers,
        place=card.place,
    )


def _mean(changes: Results) -> Estimate:
    """Return a mean change. Two imagined deals keep arms that never parted from seeming exactly alike."""
    step = float(np.abs(changes).max()) or 1.0
    padded = (moments_in(changes) + Moments.of([-step, step], [1, 1])).mean()
    assert padded is not None and padded.high is not None
    value, reach = float(changes.mean()), padded.high - padded.value
    return Estimate(value, value - reach, value + reach)
