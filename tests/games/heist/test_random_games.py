"""Random compiled games over every crew and both layouts, with the cards counted after each action.

`python -m tests.games.heist.test_random_games` plays 100,000.
"""

import pytest

import playtable
from playtable.games.heist import Heist
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import GOLD_BAR, LOOT
from playtable.games.heist.roles import ROLES
from playtable.games.heist.tools import TOOLS


class AnyCrew(Heist):
    """Each game has a crew and walls of its own. Half start with stealth enough to get far."""

    def setup(self) -> None:
        pairs = [pair for pair in range(9) if len(self.crew) > 1 or ROLES[2 * pair].who.value != "Planner"]
        self.shuffle(pairs)
        size = self.pick(range(len(self.seats), len(self.crew) + 1))
        stealth = self.pick([3, 60])
        self.crew = self.crew[:size]
        self._sides = [2 * pair + self.pick([0, 1]) for pair in pairs[:size]]
        for burglar, side in zip(self.crew, self._sides, strict=True):
            burglar.who = ROLES[side].who
            burglar.stealth = stealth
        self._has_random_walls = self.pick([False, True])
        super().setup()

    def check_end(self) -> None:
        is_alone = len(self.crew) == 1
        loose = [item for burglar in self.crew for item in burglar.items]
        loose += [lying.item for lying in self.building.lying]
        for tool in TOOLS:
            assert loose.count(tool) + (tool in self.tools.cards) + (tool in self.tools.discards) == 1
        for loot in LOOT:
            copies = 1 if loot is not GOLD_BAR else 0 if is_alone else 2
            assert loose.count(loot) + sum(card is loot for card in self.loot) == copies
        assert len(self.events.cards) + len(self.events.discards) == len(EVENTS) - 4 * is_alone
        for guard in self.guards:
            assert len(guard.patrol.cards) + len(guard.patrol.discards) == 16
        assert self.this_turn.actions >= 0
        assert all(burglar.stealth >= 0 for burglar in self.crew)


def random_games(players, count):
    crew = "hacker-a,scout-a,lookout-a,gymnast-a" if players > 1 else "hacker-a"
    game = playtable.load(AnyCrew, players=players, options={"crew": crew}, engine="compiled")
    return game.playouts(count, seed=1)


def test_random_games_end_without_a_fault_and_conserve_every_card():
    pytest.importorskip("llvmlite")
    batch = random_games(2, 500)
    assert (batch.returns != 0).all()
    assert batch.lengths.max() > 500


if __name__ == "__main__":
    for players, count in ((1, 20_000), (2, 80_000)):
        batch = random_games(players, count)
        wins, cut_offs = ((batch.returns[:, 0] == value).sum() for value in (1, 0))
        print(f"{count:,} games, {batch.lengths.sum():,} actions, {wins} won, {cut_offs} cut off")
