"""Walks over a network of numbered towns and links: what is joined, shortest ways and longest trails."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from typing import Final

from playtable.compiler.primitives import Bits, Constant, bit, has_bit, lowest_bit, without_lowest_bit
from playtable.rules.boards.shifts import NOWHERE

UNREACHED: Final = -1


class Network(Constant):
    """The tables of a graph's links. Sets of towns and of links are bit sets."""

    ends: tuple[tuple[int, int], ...]
    lengths: tuple[int, ...]
    links_at: tuple[Bits, ...]
    """For each town, the links that end there."""

    def __init__(self, towns: int, ends: Sequence[tuple[int, int]], lengths: Sequence[int]) -> None:
        links_at = [0] * towns
        for link, pair in enumerate(ends):
            for town in pair:
                links_at[town] |= bit(link)
        self.ends, self.lengths, self.links_at = tuple(ends), tuple(lengths), tuple(links_at)

    def other_end(self, link: int, town: int) -> int:
        first, second = self.ends[link]
        return second if town == first else first

    def total_length(self, links: Bits) -> int:
        total = 0
        while links:
            total += self.lengths[lowest_bit(links)]
            links = without_lowest_bit(links)
        return total

    def towns_on(self, links: Bits) -> Bits:
        towns: Bits = 0
        while links:
            first, second = self.ends[lowest_bit(links)]
            towns |= bit(first) | bit(second)
            links = without_lowest_bit(links)
        return towns

    def joined_to(self, town: int, links: Bits) -> Bits:
        """Return those of the links that can be reached from a town without leaving them."""
        reached = self.links_at[town] & links
        front = reached
        while front:
            first, second = self.ends[lowest_bit(front)]
            fresh = (self.links_at[first] | self.links_at[second]) & links & ~reached
            reached |= fresh
            front = without_lowest_bit(front) | fresh
        return reached

    def shortest(self, start: int, goal: int, links: Bits, free: Bits) -> tuple[int, list[int]]:
        """Return the distance or `UNREACHED`, and for each town on the way the link that leads on.

        This is Dijkstra's algorithm, run back from the goal. The links in `free` have no length.
        """
        towns = len(self.links_at)
        distances, onward = [UNREACHED] * towns, [NOWHERE] * towns
        distances[goal] = 0
        waiting = [goal]  # Each entry is distance * towns + town, which spares a tuple.
        while waiting:
            distance, town = divmod(heapq.heappop(waiting), towns)
            if town == start:
                break
            exits: Bits = self.links_at[town] & links if distance == distances[town] else 0
            while exits:
                link = lowest_bit(exits)
                exits = without_lowest_bit(exits)
                other = self.other_end(link, town)
                further = distance if has_bit(free, link) else distance + self.lengths[link]
                if distances[other] == UNREACHED or further < distances[other]:
                    distances[other], onward[other] = further, link
                    heapq.heappush(waiting, further * towns + other)
        return distances[start], onward

    def longest_trail(self, links: Bits, kept: Bits, best: int) -> int:
        """Return the length of the longest trail that has every link of `kept`, or `best` if that is more.

        By Euler's theorem, joined links form one trail if at most two towns have an odd number of them. So
        this branches on which link an odd town loses, which is far less work than trying every trail.
        """
        while links:
            part = self.joined_to(self.ends[lowest_bit(kept if kept else links)][0], links)
            if kept & ~part:
                break
            best = self._longest_in_part(part, kept, best)
            links = 0 if kept else links & ~part
        return best

    def _longest_in_part(self, part: Bits, kept: Bits, best: int) -> int:
        total = self.total_length(part)
        if total <= best:
            return best
        odd = settled = losses = greatest_loss = 0
        choices: Bits = 0
        towns = self.towns_on(part)
        while towns:
            here = self.links_at[lowest_bit(towns)] & part
            towns = without_lowest_bit(towns)
            if here.bit_count() % 2 == 0:
                continue
            odd += 1
            spare = here & ~kept
            if not spare:
                settled += 1  # It keeps all its links, so it is an end of the trail.
                continue
            loss = self._least_length(spare)
            losses, greatest_loss = losses + loss, max(greatest_loss, loss)
            if not choices or spare.bit_count() < choices.bit_count():
                choices = spare
        if odd <= 2:
            return total
        # All odd towns but the two ends lose a link, and one lost link can serve two of them.
        if settled > 2 or 2 * (total - best) <= losses - (2 - settled) * greatest_loss:
            return best
        while choices:
            link = bit(lowest_bit(choices))
            choices = without_lowest_bit(choices)
            best = self.longest_trail(part & ~link, kept, best)
            kept |= link
        return self._longest_in_part(part, kept, best)

    def _least_length(self, links: Bits) -> int:
        least = self.lengths[lowest_bit(links)]
        while links:
            least = min(least, self.lengths[lowest_bit(links)])
            links = without_lowest_bit(links)
        return least
