"""Reading a report's figures from the sums of a run."""

from __future__ import annotations

import collections
import dataclasses
import enum
import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any, Final

from playtable.engine import LoadedGame, State
from playtable.engine.internals import build_of
from playtable.playtest.balance import figures
from playtable.playtest.balance.dealt import dealt_of, kept_of
from playtable.playtest.balance.figures import Choice, Distribution, Share
from playtable.playtest.balance.histograms import distribution_of
from playtable.playtest.experiments.casting import TRAINED
from playtable.playtest.measuring.choices import Counts, uses_per_game
from playtable.playtest.measuring.deals import Deals
from playtable.playtest.measuring.rows import CHOICE_BINS, STAGES, moments_of, table
from playtable.playtest.measuring.subjects import Subjects
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.estimates import Estimate, Moments, Ratio, rate, z_for
from playtable.playtest.statistics.measures import Example, Row
from playtable.playtest.statistics.tally import Tally
from playtable.playtest.wording import listed
from playtable.rules.flow.chance import derive_seed

_KINDS: Final = ("move", "card", "tile", "piece", "number", "cell")
_MOST_DETAIL_VALUES: Final = 12
_OFTEN: Final = 10
"""If some card was legal less often than this, another may have been missed by chance."""
_EXTREMES: Final = ("shortest", "longest", "comeback", "widest")


class FigureReader:
    """Reads a report's figures from the sums that `measuring/` took."""

    def __init__(self, series: Series, tally: Tally, runs: int = 1) -> None:
        assert series.plan is not None
        self.series, self.plan, self.tally = series, series.plan, tally
        self.game: LoadedGame = series.game
        self.subjects = Subjects.of(build_of(self.game))
        self.deals, self._runs = Deals.of(self.game), runs
        self.dealt = dealt_of(tally.measures, self.deals)
        self.label = self.subjects.label
        self.bots = listed(["trained bots" if kind == TRAINED else kind for kind in series.lineup.kinds])
        """Who played, in words."""
        self.rows = tally.measures.rows
        self.measured_games = min(tally.games, self.plan.measured_games)
        self.replayed_games = self.figure("turns").count
        self.choices: dict[Choice, Counts] = dict(self._choices())
        """Each with its sums, from which a finding takes a wider interval."""

    def z(self, risk: float, comparisons: int = 1) -> float:
        """Return the standard errors for one of some tests, which share a risk with the other runs."""
        return z_for(risk, comparisons * self._runs)

    def is_designed(self, name: str) -> bool:
        """Return whether a thing has a name of its own, as a faction has and the five of hearts has not."""
        value = self.subjects.cards.get(name, self.deals.values.get(name))
        if dataclasses.is_dataclass(value):
            return not self.subjects.is_playing_card(name)
        return isinstance(value, enum.Enum | str) and not any(
            each.name == name and each.is_secret for each in self.dealt
        )

    def has_face(self, name: str) -> bool:
        """Return whether a thing is a card or a tile, and not a mere word such as the name of a space."""
        return dataclasses.is_dataclass(self.subjects.cards.get(name))

    def is_imposed(self, name: str) -> bool:
        """Return whether seats mostly come by a card without choosing it, as they do by a curse."""
        taken = sum(each.per_game.value for each in self.choices if each.name == name and each.per_game)
        kept = (
            each.at_end.value for each in kept_of(self.tally.measures) if each.name == name and each.at_end
        )
        return name in self.deals.at_start or max(kept, default=0) > 2 * taken + 0.5

    def is_kept_to_the_end(self, family: str) -> bool:
        return bool(self.rows(table("ended with", family)))

    def figure(self, name: str) -> Moments:
        return moments_of(self.rows("figures").get(name))

    def _tables(self, kind: str) -> Iterator[tuple[list[Any], Mapping[str, Row]]]:
        """Each table of a kind, after the rest of its name."""
        for name in sorted(self.tally.measures.tables):
            if name.startswith(table(kind)[:-1]):
                yield json.loads(name)[1:], self.rows(name)

    def first_seat(self) -> int | None:
        """The seat that acted first in every game, if one did."""
        seats = self.rows("first")
        return int(next(iter(seats))) if len(seats) == 1 else None

    def edges(self) -> dict[str, Moments]:
        """Return how far each seat, and under "first" whoever acts first, is above the table's mean.

        That is in returns if the game has stakes, and otherwise in wins.
        """
        tally, even, won = self.tally, 1 / self.game.players, self.tally.won
        rows = self.rows("stake edges" if tally.has_stakes else "win edges")
        edges = {who: moments_of(row) for who, row in rows.items()}
        # Where no win is shared, the counts of wins give the edges of the games that were not measured too.
        if not tally.has_stakes and sum(seat.wins for seat in tally.seats) == won:
            for seat, standing in enumerate(tally.seats):
                counts = [standing.wins, won - standing.wins, tally.games - won]
                edges[str(seat)] = Moments.of([1 - even, -even, 0], counts)
        return edges

    def first_player_win_rate(self) -> Estimate | None:
        rows = self.rows("first").values()
        return rate(sum(wins for _, wins in rows), sum(games for games, _ in rows))

    def distribution(self, name: str, mean: Estimate | None) -> Distribution | None:
        return distribution_of(self.rows(name), mean)

    def endings(self) -> tuple[figures.Ending, ...]:
        endings = [
            figures.Ending(outcome, cause, where, count, rate(count, self.replayed_games))
            for name, (count,) in self.rows("endings").items()
            for outcome, cause, where in [json.loads(name)]
        ]
        return tuple(sorted(endings, key=lambda ending: -ending.count))

    def ending_details(self) -> tuple[figures.Detail, ...]:
        return tuple(
            figures.Detail(key, tuple(sorted(shares, key=lambda share: -share.count)))
            for (key,), rows in self._tables("details")
            if 1 < len(rows) <= _MOST_DETAIL_VALUES
            for shares in [[Share(text, n, rate(n, self.replayed_games)) for text, (n,) in rows.items()]]
        )

    def choices_per_decision(self) -> Distribution | None:
        ratios = {name: Ratio(*row) for name, row in self.rows("choices").items()}
        if not ratios or ratios["mean"].trials == 0:
            return None
        bins = []
        for least, end in zip(CHOICE_BINS, [*CHOICE_BINS[1:], None], strict=True):
            name = (
                f"{least} or more" if end is None else f"{least} to {end - 1}" if end > least + 1 else least
            )
            bins.append(Share(str(name), ratios[str(least)].hits, ratios[str(least)].rate()))
        while bins[-1].count == 0:
            bins.pop()
        return Distribution(self.measured_games, ratios["mean"].mean(), None, tuple(bins))

    def _choices(self) -> Iterator[tuple[Choice, Counts]]:
        for word in _KINDS:
            (games,) = self.rows("counted").get("tiles" if word in ("tile", "piece") else "actions", (0,))
            for parts, rows in self._tables(kind := f"{word}s"):
                for name, row in sorted(rows.items(), key=lambda item: _in_order(item[0])):
                    if kind == "cells":
                        board = self.subjects.maps[parts[0]]
                        place = ["", board.name, board.topology.cell(int(name)).name]
                    else:
                        place = [*(parts or [name, ""]), name]
                    uses = uses_per_game(self.tally.measures, (table(kind, *parts), name), games)
                    yield self._choice(word, place, Counts.of(row), uses)
        nothing = Counts.of((0,) * (20 + self.game.players))
        for word, *place in self._never_legal() if self.measured_games else ():
            yield self._choice(word, place, nothing, None)

    def _choice(
        self, kind: Any, place: list[str], counts: Counts, uses: Estimate | None
    ) -> tuple[Choice, Counts]:
        taking, takers, passers = counts.taking, counts.takers, counts.passers
        seats = zip(counts.takers_by_seat, self.tally.seats, strict=True)
        usual_wins = sum(count * seat.wins for count, seat in seats) / self.tally.games
        move, argument, name = place
        choice = Choice(
            kind=kind,
            move=move,
            argument=argument,
            name=name,
            ever_legal=counts.legal > 0,
            offered=taking.trials,
            taken=taking.hits,
            take_rate=taking.rate(),
            chance_rate=counts.by_chance / taking.trials if taking.trials else None,
            takers=takers.trials,
            taker_win_rate=takers.rate(),
            seat_win_rate=usual_wins / takers.trials if takers.trials else None,
            passers=passers.trials,
            passer_win_rate=passers.rate(),
            per_game=uses,
        )
        return choice, counts

    def _never_legal(self) -> Iterator[tuple[str, str, str, str]]:
        """The moves, and the cards that no move ever offered though most of their fellows often were."""
        legal_moves = self.rows(table("moves"))
        for move in self.subjects.move_names:
            if move not in legal_moves:
                yield "move", move, "", move
        seen = collections.Counter[str]()
        for _, rows in self._tables("cards"):
            seen.update({name: Counts.of(row).legal for name, row in rows.items()})
        listed = set(seen)
        for move, argument, names in self.subjects.declared_cards():
            fellows = [seen[name] for name in names if name in seen]
            if 2 * len(fellows) >= len(names) and min(fellows, default=0) >= _OFTEN:
                yield from (("card", move, argument, name) for name in names if name not in listed)
                listed.update(names)

    def occupancy(self) -> tuple[figures.Occupancy, ...]:
        found = []
        for place, row in self.rows("held").items():
            board = self.subjects.maps[int(place)]
            cells = zip(board.topology.cells, row, strict=True)
            shares = tuple(Share(cell.name, count, rate(count, self.replayed_games)) for cell, count in cells)
            found.append(figures.Occupancy(board.name, shares))
        return tuple(found)

    def leads(self) -> figures.Leads | None:
        changes, rows = (
            self.distribution("lead changes", self.figure("lead changes").mean()),
            self.rows("stages"),
        )
        if changes is None:
            return None
        has_score = self.subjects.metrics.running_score is not None
        scores = [self.rows(table("running", seat)) for seat in range(self.game.players) if has_score]
        stages = []
        for stage in range(1, STAGES):
            won, led, kept = rows.get(str(stage), (0, 0, 0))
            means = tuple(moments_of(seat.get(str(stage))).mean() for seat in scores)
            stages.append(figures.Stage(stage / STAGES, rate(led, won), rate(kept, led), means))
        _, led, kept = rows.get(str(STAGES // 2), (0, 0, 0))
        return figures.Leads(
            "running score" if has_score else "playouts",
            changes,
            rate(led - kept, led),
            tuple(stages),
        )

    def rung_results(self) -> dict[str, Moments]:
        """Return each ladder bot's shares of its games, the weakest first."""
        rows, rungs = self.rows("ladder"), self.plan.rungs
        results = {rung: moments_of(rows[rung]) for rung in rungs if rung in rows}
        if self.plan.is_own_top_rung and results:
            wins = self.tally.seats[0].wins
            results[rungs[-1]] = Moments.of([0, 1], [self.tally.games - wins, wins])
        return results

    def rung_payoffs(self) -> dict[str, Moments]:
        """Return, by bot, the shared score or the champion's edge in stakes. Most games have neither."""
        rows, rungs = self.rows("ladder payoffs"), self.plan.rungs
        payoffs = {rung: moments_of(rows[rung]) for rung in rungs if rung in rows}
        table = self.tally.bots[0]
        if self.plan.is_own_top_rung and payoffs and not table.infinite_scores:
            payoffs[rungs[-1]] = table.returns if self.tally.has_stakes else table.scores
        return payoffs

    def ladder(self) -> figures.Ladder | None:
        seats = 1 if self.plan.together else self.game.players
        payoffs = self.rung_payoffs()
        rungs = tuple(
            figures.Rung(bot, seats * result.count, result.share(), payoffs.get(bot, Moments()).mean())
            for bot, result in self.rung_results().items()
        )
        if not rungs:
            return None
        if self.plan.together:
            return figures.Ladder(None, None, rungs)
        return figures.Ladder(self.plan.rungs[-1], 1 / seats, rungs)

    def counters(self) -> tuple[figures.Counter, ...]:
        found = []
        for name, method in self.subjects.metrics.counters.items():
            about = " ".join((inspect.getdoc(method) or "").partition("\n\n")[0].split())
            for subject, row in self.rows(table("counter", name)).items():
                first_seat_wins, led, leader_wins = row[3:6]
                counter = figures.Counter(
                    name=name.strip("_").replace("_", " "),
                    about=about,
                    subject=subject,
                    games=row[0],
                    mean=moments_of(row[:3]).mean(),
                    winners_mean=moments_of(row[6:9]).mean(),
                    losers_mean=moments_of(row[9:12]).mean(),
                    led_games=led,
                    leader_win_rate=rate(leader_wins, led),
                    first_seat_win_rate=rate(first_seat_wins, row[0]),
                )
                found.append(counter)
        return tuple(found)

    def sample_games(self, median: float) -> tuple[figures.SampleGame, ...]:
        examples = self.tally.measures.examples
        early = [example for name, example in examples.items() if name not in _EXTREMES]
        if not early:
            return ()
        typical = min(early, key=lambda example: (abs(len(example.events) - median), example.number))
        picked = {typical.number: ("typical", typical)}
        is_varied = self.tally.lengths.least < self.tally.lengths.most
        for name in _EXTREMES:
            if name in examples and (is_varied or name not in ("shortest", "longest")):
                picked.setdefault(examples[name].number, (name, examples[name]))
        return tuple(
            figures.SampleGame(name, example.number, len(example.events), self._played(example).record())
            for name, example in picked.values()
        )

    def _played(self, example: Example) -> State:
        state = self.game.start(derive_seed(self.series.seed, example.number))
        for seat, number in example.events:
            state.apply(build_of(self.game).actions[number], seat)
        return state


def _in_order(name: str) -> tuple[float, str]:
    """Return a sort key that puts whole numbers first, by size, and then the rest by spelling."""
    return (int(name) if name.removeprefix("-").isdecimal() and len(name) < 19 else float("inf")), name
