"""The search's nodes, and packing them into numbers that outlive a search. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer

MOST_NODES: Final = 1_000_000
"""A full tree stops growing, and the search goes on refining it."""

SEAT_BITS: Final = 6
_SEAT_MASK: Final = (1 << SEAT_BITS) - 1

_VARIANCE_BONUS: Final = 4.0
"""Added to a node's variance, divided by sqrt(visits), so that a rarely visited node is still explored."""

# A packed node is a row of these numbers. Its children are rows next to each other, in order of key.
KEY, FIRST_CHILD, CHILDREN, _VISITS, _AVAILABLE, _MEAN, _SQUARE, _WINNERS, _LOSERS = range(9)
ROW: Final = 9
_UNPROVED: Final = -1
_UNIT: Final = float(1 << 40)


class Node:
    """An action by a seat. Its values are that seat's."""

    child: Node | None
    sibling: Node | None
    """Siblings are linked in ascending order of key, which is the order that actions are listed in."""
    unseen: Node | None
    """Where play goes on after any secret action from here, for a seat that did not see which."""

    def __init__(self) -> None:
        # Not through `reset`: compiled, a field that a method sets first has a flag, and twice the size.
        self.key = 0
        self.child = None
        self.sibling = None
        self.unseen = None
        self.available = 0
        self.mean = 0.0
        self.square = 0.0
        """The mean of the values' squares."""
        self.standard_error = 0.0
        """A generous guess at the standard error of the mean."""
        self.visits = 0
        self.untried = 0
        """How many of the replies that were legal on the last visit have no node."""
        self.winners = _UNPROVED
        self.losers = 0
        """Once proved, one bit per seat."""

    def reset(self, key: int) -> None:
        self.key = key
        self.child = None
        self.sibling = None
        self.unseen = None
        self.available = 1
        self.mean = 0.0
        self.square = 0.0
        self.visits = 0
        self.untried = 1
        self.winners = _UNPROVED
        self.losers = 0

    @property
    def seat(self) -> int:
        return self.key & _SEAT_MASK

    @property
    def number(self) -> int:
        return self.key >> SEAT_BITS

    @property
    def proved(self) -> bool:
        return self.winners != _UNPROVED

    def proved_verdict(self, seat: int) -> int:
        return (self.winners >> seat & 1) - (self.losers >> seat & 1)

    def learn(self, value: float) -> None:
        self.visits += 1
        share = 1.0 / self.visits
        self.mean += (value - self.mean) * share
        self.square += (value * value - self.square) * share
        self._update_error(share)

    def _update_error(self, share: float) -> None:
        self.standard_error = math.sqrt(share)
        variance = self.square - self.mean * self.mean + _VARIANCE_BONUS * self.standard_error
        if variance < 1:
            self.standard_error *= math.sqrt(variance)

    def prove(self, winners: int, losers: int) -> None:
        """Mark the result as certain.

        A loss keeps its mean, which tells how likely the others are to miss their win.
        """
        self.winners, self.losers = winners, losers
        if not losers >> self.seat & 1:
            self.mean = self.square = float(self.proved_verdict(self.seat))

    def prove_from_replies(self) -> bool:
        """Take the result of the best reply, if that one wins or all are proved."""
        best: Node | None = None
        complete = self.untried == 0
        reply = self.child
        while reply is not None:
            if not reply.proved:
                complete = False
            elif best is None or reply._merit() > best._merit():
                best = reply
            reply = reply.sibling
        if best is not None and (complete or best.proved_verdict(best.seat) > 0):
            self.prove(best.winners, best.losers)
        return self.proved

    def _merit(self) -> float:
        """Return a proved node's rank. Its mean breaks ties, so that the order of the actions does not."""
        return self.proved_verdict(self.seat) + self.mean / 8

    def write(self, words: Buffer, at: int) -> None:
        words[at + KEY] = self.key
        words[at + _VISITS] = self.visits
        words[at + _AVAILABLE] = self.available
        words[at + _MEAN] = int(self.mean * _UNIT)
        words[at + _SQUARE] = int(self.square * _UNIT)
        words[at + _WINNERS] = self.winners
        words[at + _LOSERS] = self.losers

    def absorb(self, words: Buffer, at: int) -> None:
        """Add what a packed node of the same action has learnt."""
        self.visits += words[at + _VISITS]
        self.available = max(self.available, words[at + _AVAILABLE])
        share = words[at + _VISITS] / self.visits
        self.mean += (words[at + _MEAN] / _UNIT - self.mean) * share
        self.square += (words[at + _SQUARE] / _UNIT - self.square) * share
        self._update_error(1.0 / self.visits)
        if words[at + _WINNERS] != _UNPROVED:
            self.prove(words[at + _WINNERS], words[at + _LOSERS])


class Tree:
    """The nodes of a search. Compiled, nothing is ever freed, so nodes and lists are used again."""

    def __init__(self) -> None:
        self.root = Node()
        self.nodes: list[Node] = []
        self.used = 0
        self.queue: list[Node] = []
        self.rows: list[int] = []

    @property
    def is_full(self) -> bool:
        return self.used >= MOST_NODES

    def clear(self) -> None:
        self.root.reset(0)
        self.used = 0

    def add(self, parent: Node, before: Node | None, key: int) -> Node:
        """A new child, linked in after `before`, or else first."""
        node = self._new_node(key)
        if before is None:
            node.sibling, parent.child = parent.child, node
        else:
            node.sibling, before.sibling = before.sibling, node
        return node

    def after_unseen(self, parent: Node) -> Node:
        """Return `parent.unseen`, which is made if need be."""
        node = parent.unseen
        if node is None:
            node = parent.unseen = self._new_node(0)
        return node

    def _new_node(self, key: int) -> Node:
        if self.used == len(self.nodes):
            self.nodes.append(Node())
        node = self.nodes[self.used]
        self.used += 1
        node.reset(key)
        return node

    def pack(self, top: Node, is_deep: bool, words: Buffer) -> int:
        """Write a node and its children, and if `is_deep` its most visited descendants. Give the size."""
        room = len(words) // ROW
        # A tree has about a node for each visit, of which some 2 in n have had n visits.
        least = 1 + 2 * top.visits // room if is_deep else 1
        queue = self.queue
        queue.clear()
        queue.append(top)
        row = 0
        while row < len(queue):
            queue[row].write(words, row * ROW)
            first = len(queue)
            child = queue[row].child if is_deep or row == 0 else None
            while child is not None and len(queue) < room:
                if child.visits >= least or child.proved:
                    queue.append(child)
                child = child.sibling
            words[row * ROW + FIRST_CHILD] = first * ROW
            words[row * ROW + CHILDREN] = len(queue) - first
            row += 1
        return row * ROW

    def graft(self, stock: Node, words: Buffer, top: int) -> None:
        """Add the descendants of the packed node at `top` to those of `stock`."""
        queue, rows = self.queue, self.rows
        queue.clear()
        rows.clear()
        queue.append(stock)
        rows.append(top)
        done = 0
        while done < len(queue):
            parent, first = queue[done], words[rows[done] + FIRST_CHILD]
            before: Node | None = None
            for at in range(first, first + ROW * words[rows[done] + CHILDREN], ROW):
                node = parent.child if before is None else before.sibling
                while node is not None and node.key < words[at + KEY]:
                    before, node = node, node.sibling
                if node is None or node.key != words[at + KEY]:
                    node = self.add(parent, before, words[at + KEY])
                node.absorb(words, at)
                if done == 0:
                    parent.visits += words[at + _VISITS]
                queue.append(node)
                rows.append(at)
                before = node
            done += 1
        stock.prove_from_replies()
