"""Who knows where each hidden entity is, and dealing afresh those that a seat does not know.

A seat goes on knowing an entity that it saw go into a hidden holder, until something happens there
that it cannot follow. Entities that it has lost track of are guessed only among those that they were
mixed with, so that a tile from a bag never turns up in a deck.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from playtable.bagel.runtime.entities import Entity, in_creation_order
from playtable.bagel.runtime.values import NUMBER, TEXT, TRUTH, Value
from playtable.compiler.digests import atom_digest, combine
from playtable.rules.flow.chance import Generator
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.observer import Observer
from playtable.rules.flow.plan import NONE
from playtable.rules.secrets.ledger import HiddenState, Ledger

if TYPE_CHECKING:
    from playtable.bagel.runtime.table import Table


@dataclass(eq=False)
class Mark:
    """A property that was set where not everybody could see."""

    entity: Entity
    key: Value
    before: Value
    options: Value
    """The list of what it may have been set to."""
    seen: int
    is_lost: bool = False
    """Whether the entity has been mixed with others since."""


def _mix_up(entities: list[Entity], rng: Generator) -> None:
    for last in range(len(entities) - 1, 0, -1):
        other = rng.below(last + 1)
        entities[last], entities[other] = entities[other], entities[last]


def _number_digest(value: Value) -> int:
    is_number = value.tag in (NUMBER, TRUTH) and not math.isnan(value.number)
    return atom_digest(value.number) if is_number else 0


class Secrecy(HiddenState):
    has_tokens = False

    def __init__(self, table: Table, ledger: Ledger) -> None:
        self.table = table
        self.ledger = ledger
        self.groups = 0
        self.gone: list[Entity] = []
        """Those that left play unseen."""
        self.marks: list[Mark] = []

    def show(self, entity: Entity, seats: int) -> None:
        """These seats see an entity, and as far into it as they may."""
        if seats & ~entity.seen:
            self.ledger.disclosures += 1
        entity.seen |= seats
        entity.placed |= seats
        if entity.seen == EVERYONE:
            entity.shuffle_group = NONE
        for mark in self.marks:
            if mark.entity is entity and seats & ~mark.seen:
                mark.seen |= seats
                self.ledger.disclosures += 1
        for child in entity.children:
            self.show(child, seats & entity.kind.viewers)

    def leaving(self, entity: Entity, holder: Entity, witnesses: int, by_place: bool) -> None:
        """An entity is about to leave a holder for where `witnesses` will see it."""
        viewers = holder.viewers()
        if viewers == EVERYONE or len(holder.children) == 1:
            return
        if by_place:
            # Whoever does not know which this is no longer knows which of the others stayed.
            unsure = ~(entity.placed | witnesses)
            if any(other.seen & ~other.placed & unsure for other in holder.children):
                self._merge([other for other in holder.children if other.placed != EVERYONE])
                for other in holder.children:
                    other.seen &= other.placed | ~unsure
            return
        followers = viewers | witnesses
        self._merge([other for other in holder.children if followers != EVERYONE or other.seen != EVERYONE])
        for other in holder.children:
            other.seen &= followers
            other.placed &= viewers

    def shuffled(self, holder: Entity) -> None:
        viewers = holder.viewers()
        if viewers != EVERYONE:
            self._merge(holder.children)
            for entity in holder.children:
                entity.placed = viewers
            # Knowing that an entity is somewhere in the holder survives, until one leaves unseen.

    def _merge(self, entities: list[Entity]) -> None:
        for mark in self.marks:
            mark.is_lost = mark.is_lost or mark.entity in entities
        if not entities or (
            entities[0].shuffle_group != NONE
            and all(each.shuffle_group == entities[0].shuffle_group for each in entities)
        ):
            return
        merged = [entity.shuffle_group for entity in entities if entity.shuffle_group != NONE]
        self.groups += 1
        if merged:
            for entity in self.table.entities + self.gone:
                if entity.shuffle_group in merged:
                    entity.shuffle_group = self.groups
        for entity in entities:
            entity.shuffle_group = self.groups

    def marking(self, entity: Entity, key: Value, options: Value, witnesses: int) -> None:
        """A property is about to be set to one of `options`."""
        before = entity.state.lookup(key)
        for place, mark in enumerate(self.marks):
            if mark.entity is entity and mark.key.is_text(key):
                before = before if mark.seen == EVERYONE else mark.before
                del self.marks[place]
                break
        if witnesses != EVERYONE:
            self.marks.append(Mark(entity, key, before, options, witnesses))

    def _outline(self, digest: int) -> int:
        return digest

    def _show_to(self, observer: Observer) -> None:
        table = self.table
        observer.look(0, self._digest(table.meta.state, observer))
        for entity in table.entities:
            if not observer.sees(entity.onlookers()):
                continue
            key = combine(entity.kind.number, entity.serial if entity.kind.is_holder else 0)
            if entity.is_cell:
                observer.look(key, self._digest(entity.state, observer))
            if not observer.sees(entity.kind.viewers):
                holders = entity.children if entity.is_grid else [entity]
                count = 0 if entity.kind.hides_length else sum(len(each.children) for each in holders)
                observer.look(key + 1, count)
            elif not entity.is_grid:
                for place, child in enumerate(entity.children):
                    observer.look(combine(key, place), child.identity())
                    observer.look(combine(key, place) + 1, self._digest(child.state, observer))

    def _digest(self, value: Value, observer: Observer) -> int:
        """A digest of a value, in which an entity that the observer cannot see counts for nothing."""
        if (entity := value.entity) is not None:
            return (
                entity.identity()
                if observer.sees(entity.onlookers() if entity.in_play else entity.seen)
                else 0
            )
        digest = combine(value.tag, value.digest if value.tag == TEXT else _number_digest(value))
        for key in value.keys:
            digest = combine(digest, self._digest(key, observer))
        for item in value.items:
            digest = combine(digest, self._digest(item, observer))
        return digest

    def _redraw(self, seat: int, rng: Generator) -> None:
        me = 1 << seat
        for grid in self.table.grids:
            if grid.surface is not None and not (grid.surface.followers | grid.viewers()) & me:
                _scatter(grid, rng)
        holders = [holder for holder in self.table.entities if _is_guessed(holder, me)]
        unknown = [child for holder in holders for child in holder.children if not child.seen & me]
        unknown += [entity for entity in self.gone if not entity.seen & me]
        # Only the seat's knowledge and the dice may decide the deal, so the true order goes first.
        pool = in_creation_order(unknown.copy())
        _mix_up(pool, rng)
        stand_ins = [
            pool.pop([each.shuffle_group for each in pool].index(entity.shuffle_group))
            for entity in self._by_lot(holders, unknown)
        ]
        self._substitute(unknown, stand_ins, me)
        for holder in holders:
            loose = [child for child in holder.children if not child.placed & me]
            places = [place for place, child in enumerate(holder.children) if not child.placed & me]
            _mix_up(in_creation_order(loose), rng)
            for index, place in enumerate(places):
                holder.children[place] = loose[index]
        self._guess_marks(unknown, stand_ins, me, rng)
        self.table.reindex()

    def _by_lot(self, holders: list[Entity], unknown: list[Entity]) -> list[Entity]:
        """Put each holder's unknown entities in an order that, unlike their own, is public."""
        start = 0
        for holder in holders:
            end = start
            while end < len(unknown) and unknown[end].parent is holder:
                end += 1
            unknown[start:end] = sorted(unknown[start:end], key=self._public_order)
            start = end
        return unknown

    def _public_order(self, entity: Entity) -> tuple[int, int]:
        for place, mark in enumerate(self.marks):
            if mark.entity is entity and not mark.is_lost and mark.seen != EVERYONE:
                return entity.shuffle_group, place
        return entity.shuffle_group, len(self.marks)

    def _guess_marks(self, unknown: list[Entity], stand_ins: list[Entity], me: int, rng: Generator) -> None:
        """What was set unseen goes onto a stand-in, lest it give the true entity away."""
        unseen = [mark for mark in self.marks if not mark.seen & me]
        for mark in unseen:
            mark.entity.state = mark.entity.state.restored(mark.key, mark.before)
        for mark in unseen:
            if mark.entity in unknown and mark.is_lost:
                alike = [entity for entity in stand_ins if entity.shuffle_group == mark.entity.shuffle_group]
                mark.entity = alike[rng.below(len(alike))]
            elif mark.entity in unknown:
                mark.entity = stand_ins[unknown.index(mark.entity)]
        for mark in unseen:
            mark.before = mark.entity.state.lookup(mark.key)
        for mark in unseen:
            guess = mark.options.items[rng.below(len(mark.options.items))]
            mark.entity.state = mark.entity.state.with_key(mark.key, guess)

    def _substitute(self, unknown: list[Entity], stand_ins: list[Entity], me: int) -> None:
        """Put each stand-in where an unknown entity is. What others know goes with the place."""
        parents = [entity.parent for entity in unknown]
        places = [
            (self.gone if each.parent is None else each.parent.children).index(each) for each in unknown
        ]
        known = [(entity.seen, entity.placed) for entity in unknown]
        for index, entity in enumerate(stand_ins):
            parent = entity.parent = parents[index]
            entity.seen, entity.placed = known[index]
            if parent is None:
                self.gone[places[index]] = entity
            else:
                parent.children[places[index]] = entity
        self.table.repoint_payloads(unknown, stand_ins, me)


def _scatter(grid: Entity, rng: Generator) -> None:
    """Guess which cells of a hidden grid were chosen, by putting each cell's contents on a random one."""
    bottoms = in_creation_order([cell.children[0] for cell in grid.children if cell.children])
    stacks = [bottom.parent.children.copy() for bottom in bottoms if bottom.parent is not None]
    cells = grid.children.copy()
    _mix_up(cells, rng)
    for place, cell in enumerate(cells):
        cell.children.clear()
        if place < len(stacks):
            for entity in stacks[place]:
                entity.parent = cell
                cell.children.append(entity)


def _is_guessed(holder: Entity, me: int) -> bool:
    """Whether it is a hidden holder that the seat can locate. One that it cannot moves with its contents."""
    if not holder.kind.is_holder or holder.viewers() & me:
        return False
    outer: Entity | None = holder
    while outer is not None:
        if not outer.seen & me:
            return False
        outer = outer.parent
    return True
