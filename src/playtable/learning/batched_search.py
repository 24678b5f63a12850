"""PUCT search that stops at its leaves, for the caller to evaluate many at once. The compiler takes this."""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Buffer, Flags, Floats, clear, float_as_word, refuel, wrapping_add
from playtable.learning.tree import ROOT, PuctTree
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import derive_seed


class BatchedSearch:
    """Searches from the linked game's live position. Every public method is an entry point.

    After `begin`, calls of `gather` and `absorb` take turns. The arrays have a row for each leaf.
    """

    def __init__(self, game: Stepper) -> None:
        self.game: Stepper = game
        self.tree = PuctTree()
        self.size = 0
        self.action_count = 0
        self.offered: list[int] = []
        self.values: list[float] = []
        # For each leaf of the batch:
        self.digests: list[int] = []
        self.seats: list[int] = []
        # For each iteration that waits for one:
        self.leaves: list[int] = []
        self.path_ends: list[int] = []
        self.paths: list[int] = []

    def begin(self, seat: int, seed: int, has_secrets: bool, size: int, action_count: int) -> None:
        self.tree.begin(self.game, seat, seed, has_secrets)
        self.size, self.action_count = size, action_count
        self.values.clear()
        for _ in range(self.game.seat_count()):
            self.values.append(0.0)

    def gather(
        self, iterations: int, row: int, observations: Floats, masks: Flags, indexes: Buffer, features: Floats
    ) -> int:
        """Begin so many iterations, write their leaves from `row` on, and return how many there are.

        The first call writes only the root.
        """
        game, tree = self.game, self.tree
        for numbers in (self.digests, self.seats, self.leaves, self.path_ends, self.paths):
            numbers.clear()
        for _ in range(iterations if tree.digests else 1):
            refuel()
            seat, digest = tree.seat, 0
            if tree.digests:
                tree.restart(game)
                node = ROOT
                self._list_actions(seat)
                while node >= 0 and seat >= 0:
                    seat = self._next_choice() if tree.advance(game, node, seat, self.offered) else -1
                    if seat >= 0:
                        digest = tree.digest(seat, self._observed(seat, indexes, features), self.offered)
                        node = tree.find(digest)
            else:
                self._list_actions(seat)
            if seat < 0:
                for other in range(len(self.values)):
                    self.values[other] = game.return_to(other)
                tree.back_up(tree.path, 0, len(tree.path), self.values)
                continue
            if digest not in self.digests:
                self._write(seat, row + len(self.digests), observations, masks, indexes, features)
                self.digests.append(digest)
                self.seats.append(seat)
            self.leaves.append(self.digests.index(digest))
            self.paths.extend(tree.path)
            self.path_ends.append(len(self.paths))
        return len(self.digests)

    def absorb(self, row: int, masks: Flags, priors: Floats, values: Floats) -> None:
        """Finish the iterations. A row of `values` counts the seats from the one that decides."""
        tree, players = self.tree, len(self.values)
        for leaf, digest in enumerate(self.digests):
            start = (row + leaf) * self.action_count
            if not tree.is_full:
                for action in range(self.action_count):
                    if masks[start + action]:
                        tree.add_edge(action, priors[start + action], priors[start + action])
                tree.add_node(digest, values[(row + leaf) * players])
        start = 0
        for index, leaf in enumerate(self.leaves):
            for distance in range(players):
                self.values[(self.seats[leaf] + distance) % players] = values[
                    (row + leaf) * players + distance
                ]
            tree.back_up(self.paths, start, self.path_ends[index], self.values)
            start = self.path_ends[index]

    def conclude(self, row: int, weights: Floats) -> float:
        """Write each action's visits plus its prior, and return the root's mean value."""
        tree = self.tree
        for edge in range(tree.edge_ends[1]):
            weights[row * self.action_count + tree.actions[edge]] = tree.visits[edge] + tree.priors[edge]
        return tree.node_totals[ROOT] / tree.node_visits[ROOT]

    def _list_actions(self, seat: int) -> int:
        self.offered.clear()
        for index in range(self.game.list_bot_actions(seat)):
            self.offered.append(self.game.action(index))
        return len(self.offered)

    def _next_choice(self) -> int:
        """Play on until a seat has a choice, list its actions and return it, or -1 if the game ends."""
        while (seat := self.game.seat()) >= 0 and self._list_actions(seat) == 1:
            self.game.advance(seat, self.offered[0])
        return seat

    def _observed(self, seat: int, indexes: Buffer, features: Floats) -> int:
        if not self.tree.has_secrets:
            return self.game.chance_hash()
        digest = 0
        for place in range(min(self.game.list_features(seat, indexes, features), len(indexes))):
            digest = wrapping_add(digest, derive_seed(float_as_word(features[place]), indexes[place]))
        return digest

    def _write(
        self, seat: int, row: int, observations: Floats, masks: Flags, indexes: Buffer, features: Floats
    ) -> None:
        clear(observations, row * self.size, self.size)
        for place in range(min(self.game.list_features(seat, indexes, features), len(indexes))):
            observations[row * self.size + indexes[place]] += features[place]
        clear(masks, row * self.action_count, self.action_count)
        for action in self.offered:
            masks[row * self.action_count + action] = True


ENTRIES: Final = ("begin", "gather", "absorb", "conclude")
