"""PUCT search, guided by the network's policy and with its value in place of playouts.

Each iteration starts from a fresh determinization. The compiler takes this whole.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, refuel
from playtable.learning.inputs import Decision
from playtable.learning.network import Network, draw, first_decision, sharpen
from playtable.learning.payout import Payout
from playtable.learning.tree import ROOT, PuctTree
from playtable.rl.stepper import Stepper

_SOFTENING: Final = 0.5
_LEAST_LOG_PRIOR: Final = -8.0


class GuidedSearch:
    """Searches from the linked game's live position. Every public method is an entry point."""

    def __init__(self, game: Stepper) -> None:
        self.game: Stepper = game
        self.network = Network()
        self.decision = Decision()
        self.payout = Payout()
        self.tree = PuctTree()
        self.has_secrets = False
        self.values: list[float] = []

    def configure(self, words: Buffer, reals: Floats) -> None:
        self.network.configure(words, reals)
        while len(self.values) < self.game.seat_count():
            self.values.append(0.0)

    def set_rewards(
        self, running_score: int, has_secrets: bool, is_contested: bool, mean: float, deviation: float
    ) -> None:
        """Take the scale on which the network was trained."""
        self.has_secrets = has_secrets
        self.payout.set_scale(running_score, is_contested, mean, deviation)

    def begin(self, seat: int, seed: int, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        """Forget the tree, and evaluate a seat's decision."""
        tree = self.tree
        tree.begin(self.game, seat, seed, self.has_secrets)
        self.network.reader.list_actions(self.game, seat, self.decision)
        self.network.reader.forget()
        self.network.reader.observe(self.game, seat, indexes, tape)
        self._expand(seat, 0, weights, tape)
        # Without this noise, a game with no chance would be played the same way every time.
        for edge in range(len(tree.priors)):
            tree.priors[edge] *= 0.5 + tree.rng.fraction()

    def run(self, iterations: int, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        tree = self.tree
        for _ in range(iterations):
            refuel()
            tree.restart(self.game)
            self._descend(weights, indexes, tape)
            tree.back_up(tree.path, 0, len(tree.path), self.values)

    def best(self) -> int:
        """Draw the action to play."""
        return self.tree.actions[draw(self._weights(), self.tree.rng.fraction())]

    def copy_policy(self, actions: Buffer, chances: Floats) -> int:
        """Copy the actions that `best` draws from and their probabilities, and return how many there are."""
        weights = self._weights()
        total = sum(weights)
        for edge, weight in enumerate(weights):
            actions[edge], chances[edge] = self.tree.actions[edge], weight / total
        return len(weights)

    def _weights(self) -> list[float]:
        """Return a weight for each action: from the root's visits or, before any, from the policy."""
        tree, weights = self.tree, self.decision.chances
        weights.clear()
        for edge in range(tree.edge_ends[1]):
            weights.append(tree.visits[edge] + tree.policy[edge])
        sharpen(weights, self.payout.is_contested and (self.has_secrets or tree.node_visits[ROOT] == 1))
        return weights

    def _descend(self, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        """Go down to a new node or to the end of the game, and leave each seat's reward in `values`."""
        game, tree, reader, decision = self.game, self.tree, self.network.reader, self.decision
        node, seat = ROOT, tree.seat
        reader.list_actions(game, seat, decision)
        while tree.advance(game, node, seat, decision.actions):
            seat = self._next_choice()
            if seat < 0:
                self.payout.settle(game, indexes, tape)
                for other, reward in enumerate(self.payout.rewards):
                    self.values[other] = reward
                return
            if self.has_secrets:
                reader.observe(game, seat, indexes, tape)
            digest = tree.digest(
                seat, reader.digest() if self.has_secrets else game.chance_hash(), decision.actions
            )
            node = tree.find(digest)
            if node < 0:
                if not self.has_secrets:
                    reader.observe(game, seat, indexes, tape)
                self._expand(seat, digest, weights, tape)
                return

    def _next_choice(self) -> int:
        """Play on until a seat has a choice, list its actions and return it, or -1 if the game ends."""
        while (seat := self.game.seat()) >= 0:
            if self.network.reader.list_actions(self.game, seat, self.decision) > 1:
                break
            self.game.advance(seat, self.decision.actions[0])
        return seat

    def _expand(self, seat: int, digest: int, weights: Floats, tape: Floats) -> None:
        """Evaluate the decision that the network has read, and make it a node unless the tree is full."""
        decision, players = self.decision, len(self.values)
        self.network.reader.find_keys(decision)
        self.network.evaluate(decision, weights, tape, first_decision(players, len(self.network.kind_of)))
        for distance in range(players):
            self.values[(seat + distance) % players] = decision.values[distance]
        if self.tree.is_full:
            return
        total = 0.0
        for log_chance in decision.log_chances:
            total += _softened(log_chance)
        for index, action in enumerate(decision.actions):
            self.tree.add_edge(
                action, decision.chances[index], _softened(decision.log_chances[index]) / total
            )
        self.tree.add_node(digest, self.values[seat])


def _softened(log_chance: float) -> float:
    """Return an action's weight in a search. A policy gradient is surer of itself than it should be."""
    return math.exp(_SOFTENING * max(log_chance, _LEAST_LOG_PRIOR))


ENTRIES: Final = tuple(
    name for name, member in vars(GuidedSearch).items() if callable(member) and not name.startswith("_")
)
