"""The tree of a PUCT search, whichever network guides it. The compiler takes this whole.

A node is an information set of the seat that decides there: what it observes, and the actions that it has
seen since the root. Where there are secrets, only the searching seat learns in the tree. The others play by
the policy, since statistics gathered from samples that all hold its true cards would tell them those cards.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import wrapping_add
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import Generator, derive_seed

_EXPLORATION: Final = 3.0
_FIRST_PLAY_PENALTY: Final = 0.5
"""An untried action is taken to be this much worse than its node. Both are in deviations of its values."""
_USUAL_SPREAD: Final = 0.15
_PRIOR_VISITS: Final = 3
"""The deviation of a node's values starts as if it had so many visits of the usual spread."""
_MOST_EDGES: Final = 1 << 20
_BUCKETS: Final = 1 << 16
ROOT: Final = 0
STEP: Final = 3
"""A path has the node, the edge and the seat of each decision."""


class PuctTree:
    """One search's nodes and edges, as columns of numbers."""

    def __init__(self) -> None:
        self.rng = Generator(0)
        self.seat = 0
        self.has_secrets = False
        self.buckets: list[int] = []
        """The first node of each chain, or -1."""
        # For each node:
        self.digests: list[int] = []
        self.next_nodes: list[int] = []
        self.edge_ends = [0]
        self.node_visits: list[int] = []
        self.node_totals: list[float] = []
        self.node_squares: list[float] = []
        # For each edge. Totals are of the rewards of the seat that decides.
        self.actions: list[int] = []
        self.policy: list[float] = []
        self.priors: list[float] = []
        self.visits: list[int] = []
        self.awaited: list[int] = []
        """Its visits whose values have yet to come."""
        self.totals: list[float] = []

        self.path: list[int] = []
        self.memories: list[int] = []
        """For each seat, a digest of what it has seen of this iteration's actions."""

    def begin(self, game: Stepper, seat: int, seed: int, has_secrets: bool) -> None:
        """Forget everything, and keep the live position as the root's. The next node added is the root."""
        while len(self.buckets) < _BUCKETS:
            self.buckets.append(-1)
        for digest in self.digests:
            self.buckets[digest & (_BUCKETS - 1)] = -1
        for numbers in (
            self.digests,
            self.next_nodes,
            self.node_visits,
            self.actions,
            self.visits,
            self.awaited,
        ):
            numbers.clear()
        for reals in (self.node_totals, self.node_squares, self.policy, self.priors, self.totals):
            reals.clear()
        del self.edge_ends[1:]
        self.seat, self.rng.state, self.has_secrets = seat, seed, has_secrets
        self.path.clear()
        game.save(0)

    # An iteration

    def restart(self, game: Stepper) -> None:
        """Go to a fresh sample of the root."""
        game.restore(0)
        game.resample(self.seat, self.rng.word())
        self.path.clear()
        self.memories.clear()
        for seat in range(game.seat_count()):
            self.memories.append(seat)

    def advance(self, game: Stepper, node: int, seat: int, offered: list[int]) -> bool:
        """Make a node's most promising action, and say whether it was on offer."""
        edge = self._draw(node) if self.has_secrets and seat != self.seat else self._select(node)
        if self.actions[edge] not in offered:
            return False  # Where no sample fits all that the seat saw, the nearest may not offer this.
        for number in (node, edge, seat):
            self.path.append(number)
        self.awaited[edge] += 1
        game.advance(seat, self.actions[edge])
        audience = game.audience() if self.has_secrets else -1
        for other, memory in enumerate(self.memories):
            seen = self.actions[edge] if audience >> other & 1 else -1
            self.memories[other] = (
                derive_seed(memory, edge) if other == seat else derive_seed(memory ^ seat, seen)
            )
        return True

    def digest(self, seat: int, observed: int, offered: list[int]) -> int:
        """Return the digest of a seat's node, given one of its observation or, with no secrets, of chance."""
        digest = wrapping_add(derive_seed(self.memories[seat], seat), observed)
        if self.has_secrets:
            for action in offered:
                digest = derive_seed(digest, action)
        return digest

    def find(self, digest: int) -> int:
        """Return the node with this digest, or -1."""
        node = self.buckets[digest & (_BUCKETS - 1)]
        while node >= 0 and self.digests[node] != digest:
            node = self.next_nodes[node]
        return node

    @property
    def is_full(self) -> bool:
        return len(self.actions) >= _MOST_EDGES

    def add_edge(self, action: int, chance: float, prior: float) -> None:
        """Add an action to the node that is added next, with the policy's chance of it."""
        self.actions.append(action)
        self.policy.append(chance)
        self.priors.append(prior)
        self.visits.append(0)
        self.awaited.append(0)
        self.totals.append(0.0)

    def add_node(self, digest: int, value: float) -> None:
        self.next_nodes.append(self.buckets[digest & (_BUCKETS - 1)])
        self.buckets[digest & (_BUCKETS - 1)] = len(self.digests)
        self.digests.append(digest)
        self.edge_ends.append(len(self.actions))
        self.node_visits.append(1)
        self.node_totals.append(value)
        self.node_squares.append(value * value)

    def back_up(self, path: list[int], start: int, end: int, values: list[float]) -> None:
        """Count each seat's reward along a part of a list of paths."""
        for place in range(start, end, STEP):
            node, edge, value = path[place], path[place + 1], values[path[place + 2]]
            self.node_visits[node] += 1
            self.node_totals[node] += value
            self.node_squares[node] += value * value
            self.visits[edge] += 1
            self.awaited[edge] -= 1
            self.totals[edge] += value

    def _select(self, node: int) -> int:
        count = self.node_visits[node]
        average = self.node_totals[node] / count
        squares = max(0.0, self.node_squares[node] - count * average * average)
        spread = math.sqrt((squares + _PRIOR_VISITS * _USUAL_SPREAD**2) / (count + _PRIOR_VISITS))
        untried = average - _FIRST_PLAY_PENALTY * spread
        exploration = _EXPLORATION * spread * math.sqrt(count)
        best, highest = self.edge_ends[node], -math.inf
        for edge in range(self.edge_ends[node], self.edge_ends[node + 1]):
            visits = self.visits[edge]
            mean = self.totals[edge] / visits if visits > 0 else untried
            bound = mean + exploration * self.priors[edge] / (1 + visits + self.awaited[edge])
            if bound > highest:
                best, highest = edge, bound
        return best

    def _draw(self, node: int) -> int:
        mark, last = self.rng.fraction(), self.edge_ends[node + 1] - 1
        for edge in range(self.edge_ends[node], last):
            mark -= self.policy[edge]
            if mark < 0:
                return edge
        return last
