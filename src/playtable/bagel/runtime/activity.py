"""The active set: which seats may act, in which stages, and what follows when none is left."""

from __future__ import annotations

from dataclasses import dataclass

from playtable.bagel.runtime.schedule import Active, Entry
from playtable.bagel.runtime.values import EMPTY, NULL, Value, seat_text


@dataclass(eq=False)
class Actor:
    seat: int
    entry: Entry
    moves: int = 0


class ActiveSet:
    next: Active | None

    def __init__(self) -> None:
        self.actors: list[Actor] = []
        self.next = None
        self.earlier: list[list[Actor]] = []

    def clear(self) -> None:
        self.actors.clear()
        self.earlier.clear()
        self.next = None

    def actor(self, seat: int) -> Actor | None:
        for actor in self.actors:
            if actor.seat == seat:
                return actor
        return None

    def apply(self, options: Active, current: int, seats: int) -> None:
        if options.revert:
            self.earlier.append(self.actors)
        else:
            self.earlier.clear()
        self.actors = []
        self.next = options.next
        for seat in range(seats):
            entry = options.current_player if seat == current else options.others
            if options.all is not None:
                entry = options.all
            for named, own in options.seats:
                if named == seat:
                    entry = own
            if entry is not None:
                self.actors.append(Actor(seat, entry))

    def count_move(self, seat: int, current: int, seats: int) -> None:
        actor = self.actor(seat)
        if actor is None:
            return
        actor.moves += 1
        if actor.moves >= actor.entry.max_moves:
            self.actors.remove(actor)
        if not self.actors:
            if self.next is not None:
                self.apply(self.next, current, seats)
            elif self.earlier:
                self.actors = self.earlier.pop()

    def as_value(self) -> Value:
        stages = EMPTY
        for actor in self.actors:
            stages = stages.with_key(seat_text(actor.seat), actor.entry.stage_value)
        return stages if self.actors else NULL
