"""Measuring a range of games, and playing the ladder games that go with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from statistics import fmean
from typing import Final

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.running.backends import Finish
from playtable.playtest.measuring.choices import count_choices, count_widths
from playtable.playtest.measuring.deals import Deals, count_deal
from playtable.playtest.measuring.holdings import Holdings
from playtable.playtest.measuring.leads import count_leads, leaders_by_forecast
from playtable.playtest.measuring.replays import Replay
from playtable.playtest.measuring.rows import bucket, is_figure, observation
from playtable.playtest.measuring.schedule import MeasurementPlan
from playtable.playtest.measuring.subjects import Subject, Subjects
from playtable.playtest.running.matches import Match, play_match
from playtable.playtest.statistics.measures import Example, Measures
from playtable.rules.flow.chance import derive_seed
from playtable.rules.flow.ending import CUT_OFF

KEPT_GAMES: Final = 15
"""The first games are kept whole, and the typical one is picked from among them."""

_BATCH_GAMES: Final = 64
_BATCH_ACTIONS: Final = 30_000
_LADDER_STREAM: Final = -6


def share_of(verdicts: Sequence[int], seat: int) -> float:
    """A seat's part of a game: the winners share it, and if there are none, everybody does."""
    winners = verdicts.count(1)
    return (verdicts[seat] > 0) / winners if winners else 1 / len(verdicts)


def edges_of(finish: Finish) -> tuple[list[float], list[float]]:
    """Return how far each seat is above the table's mean in wins, shared or not, and in returns."""
    wins = [verdict > 0 for verdict in finish.verdicts]
    mean_win, mean_return = fmean(wins), fmean(finish.returns)
    return [won - mean_win for won in wins], [each - mean_return for each in finish.returns]


def shared_payoff(finish: Finish) -> float | None:
    """Return what seats that share a fate play for: their mean stake, or else their mean score."""
    figures = finish.stakes or finish.scores
    return payoff if figures and is_figure(payoff := sum(figures) / len(figures)) else None


def margin_of(finish: Finish) -> float | None:
    """How far the winners' score is from the nearest loser's, whether high or low scores win."""
    scored = list(zip(finish.scores or (), finish.verdicts, strict=False))
    gaps = [abs(mine - theirs) for mine, won in scored if won > 0 for theirs, lost in scored if lost < 0]
    return min(gaps) if gaps and all(map(is_figure, gaps)) else None


class Measurer:
    """Takes a balance report's sums from games as they finish.

    Games wait in a batch, since counting their choices is cheap only for many at once.
    """

    def __init__(self, game: LoadedGame, plan: MeasurementPlan, cancelled: Callable[[], bool]) -> None:
        self._game, self._plan, self._cancelled = game, plan, cancelled
        self._subjects = Subjects.of(build_of(game))
        self._deals = Deals.of(game)
        self._action_space = build_of(game).actions.action_space
        self._has_moves_for_people = not all(move.declaration.bots for move in self._action_space.moves)
        self._measures = Measures()
        self._batch: dict[int, Match] = {}
        self._batch_actions = 0
        self._on_tiles: list[Match] = []
        self._tiles: dict[tuple[Subject, ...], int] = {}

    def measure(self, number: int, match: Match) -> None:
        if self._has_moves_for_people:
            allowed = self._action_space.is_for_bots
            match = match._replace(offered=[list(filter(allowed, each)) or each for each in match.offered])
        self._batch[number] = match
        self._batch_actions += sum(map(len, match.offered))
        dealt = self._deals.in_game(build_of(self._game), match)
        count_deal(self._measures, dealt, match.finish)
        if self._plan.replays(number, self._game.players):
            self._replay(number, match, dealt)
        if (ladder_game := self._plan.ladder_game(number)) is not None:
            self._climb(ladder_game, derive_seed(match.seed, _LADDER_STREAM))
        if len(self._batch) >= _BATCH_GAMES or self._batch_actions >= _BATCH_ACTIONS:
            self._count_batch()

    def finish(self) -> Measures:
        self._count_batch()
        return Measures() + self._measures

    def _check(self) -> None:
        if self._cancelled():
            raise CancelledError

    def _replay(self, number: int, match: Match, dealt: Holdings) -> None:
        replay = Replay(build_of(self._game), match, dealt, self._measures, self._tiles)
        self._on_tiles.append(replay.on_tiles)
        if self._plan.together:
            return
        if replay.leaders is not None:
            count_leads(self._measures, number, match, replay.leaders)
        elif number < self._plan.forecast_games:
            count_leads(self._measures, number, match, leaders_by_forecast(self._game, match, self._check))

    def _climb(self, number: int, seed: int) -> None:
        rungs, seats = self._plan.rungs, self._game.players

        def finish_of(specs: Sequence[str]) -> Finish:
            return play_match(self._game, seed, specs, self._cancelled).finish

        add = self._measures.add
        if self._plan.together:
            rung = rungs[number % (len(rungs) - self._plan.is_own_top_rung)]
            finish = finish_of([rung] * seats)
            add("ladder", rung, observation(finish.verdicts[0] > 0))
            if (payoff := shared_payoff(finish)) is not None:
                add("ladder payoffs", rung, observation(payoff))
        elif number % seats == 0:
            # The same deal from every seat cancels much of the luck, and all of the seats' advantage.
            *weaker, best = rungs
            rung = weaker[number // seats % len(weaker)]
            lineups = [[best if other == seat else rung for other in range(seats)] for seat in range(seats)]
            finishes = list(enumerate(map(finish_of, lineups)))
            add("ladder", rung, observation(fmean(share_of(each.verdicts, seat) for seat, each in finishes)))
            for seat, each in finishes if rung == "random" else ():
                add("against random", str(seat), [1, each.verdicts[seat] > 0])
            if any(each.stakes for _, each in finishes):
                add(
                    "ladder payoffs",
                    rung,
                    observation(fmean(edges_of(each)[1][seat] for seat, each in finishes)),
                )

    def _count_batch(self) -> None:
        if not self._batch:
            return
        matches, tiles = list(self._batch.values()), list(self._tiles)
        count_choices(self._measures, matches, lambda number: self._subjects.meaning(number).subjects)
        count_choices(self._measures, self._on_tiles, tiles.__getitem__)
        self._measures.add("counted", "actions", [len(matches)])
        self._measures.add("counted", "tiles", [len(self._on_tiles)])
        count_widths(self._measures, matches)
        self._count_results(matches)
        self._keep_examples()
        self._batch, self._batch_actions, self._on_tiles = {}, 0, []

    def _count_results(self, matches: Sequence[Match]) -> None:
        add = self._measures.add
        add(
            "samples", "drawn and unfitted", map(sum, zip(*(match.samples for match in matches), strict=True))
        )
        for length, count in Counter(len(match.events) for match in matches).items():
            add("lengths", bucket(length), [count])
        openings = Counter((match.events[0][0] if match.events else None, match.finish) for match in matches)
        for (first, finish), count in openings.items():
            if first is not None:
                add("first", str(first), [count, count * (finish.verdicts[first] > 0)])
            for name, edges in zip(("win edges", "stake edges"), edges_of(finish), strict=True):
                for seat, edge in enumerate(edges):
                    for who in [str(seat), "first"][: 1 + (seat == first)]:
                        add(name, who, (count * each for each in observation(edge)))
            if (margin := margin_of(finish)) is not None:
                add("margins", bucket(margin), [count])
                add("figures", "margin", (count * each for each in observation(margin)))
            if (best := self._winning_score(finish)) is not None and is_figure(best):
                add("winning scores", bucket(best), [count])
                add("figures", "winning score", (count * each for each in observation(best)))

    def _winning_score(self, finish: Finish) -> float | None:
        """Return a winner's score or, where all share one fate, the table's mean score whatever that fate."""
        if finish.scores and self._plan.together and len(set(finish.verdicts)) == 1:
            return sum(finish.scores) / len(finish.scores)
        return finish.scores[finish.verdicts.index(1)] if finish.scores and 1 in finish.verdicts else None

    def _keep_examples(self) -> None:
        ranks: dict[str, list[tuple[int, int]]] = {"shortest": [], "longest": [], "widest": []}
        for number, match in self._batch.items():
            if number < KEPT_GAMES:
                ranks[f"game {number}"] = [(0, number)]
            if match.finish.outcome != CUT_OFF:
                ranks["shortest"].append((len(match.events), number))
                ranks["longest"].append((-len(match.events), number))
            if match.finish.scores and (margin := margin_of(match.finish)):
                ranks["widest"].append((-observation(margin)[1], number))
        for name, ranked in ranks.items():
            if ranked:
                rank, number = min(ranked)
                self._measures.offer(name, Example(rank, number, tuple(self._batch[number].events)))
