"""The figures of dealt things and of cards that tuning can aim at, and what has to be measured for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.errors import UsageError, quoted, suggest
from playtable.playtest.balance.dealt import kept_of
from playtable.playtest.measuring.choices import uses_per_game
from playtable.playtest.measuring.deals import Deals, Holders
from playtable.playtest.measuring.rows import table
from playtable.playtest.measuring.schedule import MeasurementPlan
from playtable.playtest.measuring.subjects import MOVES, Subjects
from playtable.playtest.statistics.estimates import Estimate, rate
from playtable.playtest.statistics.tally import Tally
from playtable.rules.annotations import folded

Reader: TypeAlias = Callable[[Tally], Estimate | None]

_ALL: Final = 10**15


def plan_for(replays: bool) -> MeasurementPlan:
    """Return a plan that measures every game's deal and choices and, if asked, what its seats end with."""
    return MeasurementPlan(_ALL, 0, 1, _ALL * replays, 0, (), 0, False, False)


class Things:
    """Finds a game's things by the names that a target gives them."""

    def __init__(self, game: LoadedGame) -> None:
        self._subjects, self._deals = Subjects.of(build_of(game)), Deals.of(game)
        self.label = self._subjects.label
        self.dealt = {
            name: family
            for family, names in self._deals.members.items()
            if family in self._deals.families
            for name in names
        }
        """The family of each thing that is dealt."""

    def dealt_named(self, text: str) -> str | None:
        return next((name for name in self.dealt if folded(name) == folded(text)), None)

    def members_of(self, text: str) -> list[str]:
        """Return the things of a family, whose name may be in the plural."""
        for family in self._deals.families:
            if folded(text) in (folded(family), folded(f"{family}s")):
                return [name for name, own in self.dealt.items() if own == family]
        families = [family.lower() for family in self._deals.families]
        advice = suggest(text, families) if families else "This game deals nothing to its seats."
        raise UsageError(f"Nothing that is dealt is called {quoted(text)}. {advice}")

    def holders(self, name: str, read: Callable[[Holders], Estimate | None]) -> Reader:
        def reader(tally: Tally) -> Estimate | None:
            row = tally.measures.rows(table("dealt", self.dealt[name])).get(name)
            return None if row is None else read(Holders.of(row))

        return reader

    def match_up(self, name: str, other: str) -> Reader:
        def reader(tally: Tally) -> Estimate | None:
            rows = tally.measures.rows(table("match-ups", self.dealt[name]))
            games, wins, *_ = rows.get(table(name, other), (0, 0))
            return rate(wins, games)

        return reader

    def taken(self, text: str) -> tuple[str, Reader]:
        """Return the label and the reader of a move, such as `buy`, or of a card under one: `buy.patron`."""
        written, _, card = text.partition(".")
        move = _among(written, self._subjects.move_names, "move")
        name = _among(card, list(self._subjects.cards), "card") if card else move

        def reader(tally: Tally) -> Estimate | None:
            measures = tally.measures
            tables = [each for each in measures.tables if each.startswith(table("cards", move)[:-1])]
            found = next((each for each in sorted(tables) if name in measures.tables[each]), "")
            (games,) = measures.rows("counted").get("actions", (0,))
            return uses_per_game(measures, (found if card else MOVES, name), games)

        return f'"{move} {name}" in a game' if card else f'"{move}" in a game', reader

    def kept(self, text: str) -> tuple[str, Reader]:
        name = _among(text, [*self._subjects.cards, *self._deals.values], "thing")

        def reader(tally: Tally) -> Estimate | None:
            found = (each.at_end for each in kept_of(tally.measures, every=True) if each.name == name)
            return next(found, Estimate(0, 0, 0) if tally.games else None)

        return f"{self.label(name)} at the end", reader


def _among(text: str, names: list[str], noun: str) -> str:
    if (found := next((name for name in names if folded(name) == folded(text)), None)) is None:
        raise UsageError(f"There is no {noun} {quoted(text)}. {suggest(text, names)}")
    return found
