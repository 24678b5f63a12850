"""Tiles that are played for points."""

from __future__ import annotations

import itertools

from playtable.games.shapes_and_tiles.board import Site
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount, RuledByPower, Tile
from playtable.rules import Seat


class Duke(Tile):
    """Final: ruler {final_points:+}."""

    ruling = "More shapes of one kind, and at least {to_rule}"
    slots = 7
    to_rule = 2
    final_points = 7

    def claim(self, here: Site, seat: Seat) -> int:
        return max(here.counts(seat))

    def final_score(self, here: Site) -> int:
        return self.final_points


class King(RuledByPower):
    """Final: the ruler gets {small_points:+} for a lead of {small_lead}+ in power here, {big_points:+} for
    a lead of {big_lead}+.
    """

    slots = 9
    to_rule = 3
    small_lead = 3
    small_points = 4
    big_lead = 7
    big_points = 15

    def final_score(self, here: Site) -> int:
        if here.lead >= self.big_lead:
            return self.big_points
        return self.small_points if here.lead >= self.small_lead else 0


class Prince(RuledByCount):
    """End: each gets {points:+} per pair of their shapes of one kind here. Final: ruler {final_points:+}."""

    slots = 7
    to_rule = 1
    points = 2
    final_points = 3

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            game.score(self, seat, self.points * sum(count // 2 for count in here.counts(seat)))

    def final_score(self, here: Site) -> int:
        return self.final_points


class Jester(RuledByCount):
    """End: each gets {points:+} per pair in the best split of their shapes here into pairs that all differ
    (CC, SS, TT, CS, CT, ST). Final: ruler {final_points:+}.
    """

    slots = 9
    to_rule = 1
    points = 5
    final_points = -10

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            game.score(self, seat, self.points * self.most_pairs(here, seat))

    def most_pairs(self, here: Site, seat: Seat) -> int:
        """Try each set of mixed pairs. Any kind with two shapes left over makes one more pair."""
        circles, squares, triangles = here.counts(seat)
        most = 0
        for cs, ct, st in itertools.product((0, 1), (0, 1), (0, 1)):
            left = (circles - cs - ct, squares - cs - st, triangles - ct - st)
            if min(left) >= 0:
                most = max(most, cs + ct + st + sum(count >= 2 for count in left))
        return most

    def final_score(self, here: Site) -> int:
        return self.final_points


class SolarArray(RuledByCount):
    """Use (ruler): burn all your shapes here. Then, by your peak after that: {low_points:+} for
    {low_peak}+, {middle_points:+} for {middle_peak}+, {high_points:+} for {high_peak}+.
    """

    slots = 5
    to_rule = 2
    low_peak, low_points = 6, 3
    middle_peak, middle_points = 10, 7
    high_peak, high_points = 14, 12

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ruler == seat

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        game.burn_all(self, here.marks(seat))
        peak = game.board.peak(seat)
        if peak >= self.high_peak:
            game.score(self, seat, self.high_points)
        elif peak >= self.middle_peak:
            game.score(self, seat, self.middle_points)
        elif peak >= self.low_peak:
            game.score(self, seat, self.low_points)


class Waterfalls(RuledByPower):
    """End: each with power {needs}+ gets {points:+} per tile where they are present, or {high_points:+}
    with power {high_power}+.
    """

    slots = 5
    to_rule = 1
    needs = 3
    points = 1
    high_power = 6
    high_points = 2

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            if here.power(seat) >= self.high_power:
                game.score(self, seat, self.high_points * game.board.presence(seat))
            elif here.power(seat) >= self.needs:
                game.score(self, seat, self.points * game.board.presence(seat))
