"""Everything that is in play, and the only ways to change it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.bagel import limits
from playtable.bagel.runtime import description
from playtable.bagel.runtime.display import contents_for
from playtable.bagel.runtime.entities import Entity, in_creation_order
from playtable.bagel.runtime.kinds import SHARED_BOARD, Definition, Kind, bank_of
from playtable.bagel.runtime.names import child_at, names_for, number_of
from playtable.bagel.runtime.secrecy import Secrecy
from playtable.bagel.runtime.surfaces import Surface
from playtable.bagel.runtime.values import ABSENT, EMPTY, NULL, Value, constant, list_of, reference
from playtable.compiler.primitives import Constant
from playtable.errors import RulesError
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import NONE
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.features import Layout
from playtable.rules.schema.nodes import Node, Part
from playtable.rules.viewable import Viewable

_CREATED: Final = 0
_MOVED: Final = 1
_REMOVED: Final = 2
_SET: Final = 3


@dataclass(eq=False)
class _Change:
    """What a trial must undo."""

    what: int
    entity: Entity
    parent: Entity | None
    place: int
    state: Value


@dataclass(frozen=True, eq=False)
class _Filing(Constant):
    groups_of: tuple[tuple[int, ...], ...]
    """By kind."""
    drawn: frozenset[int]


class Table(Viewable):
    """The entities in play in a JSON game. A `where` is the path in the JSON that a fault should name."""

    def __init__(
        self, game: Game, definitions: Sequence[Definition], has_personal_boards: bool, watched: Sequence[str]
    ) -> None:
        self.game = game
        self.changes = 0
        """Goes up whenever any entity is placed, moved, changed or removed."""
        self.bank = bank = bank_of(definitions, len(game.seats), has_personal_boards, watched)
        self.supply = [kind.supply for kind in bank.kinds]
        self.entities: list[Entity] = []
        """All that are in play, in creation order."""
        self.grids: list[Entity] = []
        self.created = 0
        self.meta = Entity(Kind(NONE, "_meta", EMPTY), NONE, EMPTY)
        """Its state holds the meta fields."""
        self.shared_board = Entity(bank.kinds[SHARED_BOARD], NONE, EMPTY)
        self.personal_boards: list[Entity] = []
        self.payloads = EMPTY
        self.trials = 0
        self._payload_audiences: list[int] = []
        self._changes: list[_Change] = []
        self._groups: list[list[Entity]] = [self.entities, self.grids]
        self._filing = _Filing(
            tuple((0, 1) if kind.shape else (0,) for kind in bank.kinds + bank.cells), frozenset()
        )
        self._roots: list[Entity | None] = []
        self._expect([bank.kinds[SHARED_BOARD], *bank.personal_boards])
        self.has_secrets = any(kind.viewers != EVERYONE for kind in bank.kinds)
        self.secrecy = Secrecy(self, flow_of(game).secrets)
        if self.has_secrets:
            flow_of(game).secrets.hidden_states.append(self.secrecy)

    # Before play

    def group(self, matcher: Mapping[str, Any]) -> list[Entity]:
        """A list that always has the entities in play whose rule matches, in creation order."""
        flow_of(self.game).require_construction("A group")
        wanted, number = constant(matcher), len(self._groups)
        groups_of = tuple(
            (*groups, number) if kind.rule.matches(wanted) else groups
            for kind, groups in zip(self.bank.kinds + self.bank.cells, self._filing.groups_of, strict=True)
        )
        self._filing = _Filing(groups_of, self._filing.drawn)
        self._groups.append([])
        return self._groups[-1]

    def kinds(
        self, matcher: Mapping[str, Any] | None, having: Sequence[str] = (), first: bool = False
    ) -> list[Entity]:
        """A sample of each kind in the bank whose rule matches and has these keys. Only these can be drawn.

        With no matcher, they are the kinds that the game declares.
        """
        flow_of(self.game).require_construction("A list of kinds")
        wanted = constant(matcher or {})
        found = [
            kind
            for kind in (self.bank.declared if matcher is None else self.bank.kinds)
            if kind.rule.matches(wanted)
            and all(kind.rule.lookup(constant(key)).tag != ABSENT for key in having)
        ][: 1 if first else None]
        self._expect(found)
        return [Entity(kind, NONE, EMPTY) for kind in found]

    def _expect(self, kinds: Sequence[Kind]) -> None:
        drawn = self._filing.drawn | {kind.number for kind in kinds}
        if drawn != self._filing.drawn:
            self._filing = _Filing(self._filing.groups_of, drawn)
            self.names = names_for(self.bank, drawn)
            self._roots = [None] * self.names.roots

    def name_count(self, group: list[Entity], as_entity: bool, most: int) -> int:
        """How many numbers the names of a group's entities need, up to `most`."""
        names, number = self.names, [each is group for each in self._groups].index(True)
        kinds = [kind for kind in self.bank.kinds if kind.number in self._filing.drawn]
        members = [kind for kind in kinds if number in self._filing.groups_of[kind.number]]
        has_cells = any(number in self._filing.groups_of[kind.number] for kind in self.bank.cells)
        if not (
            any(kind.supply > 1 for kind in members)
            or (as_entity and members and self.bank.cells)
            or (has_cells and any(kind.shape and kind.supply > 1 for kind in kinds))
        ):
            return min(most, names.roots)
        return most if names.is_nested else min(most, names.roots * (1 + names.steps))

    def as_seen_by(self, seat: int | None) -> Any:
        return contents_for(self, seat)

    def schema(self, steps: tuple[str, ...]) -> Node:
        return description.schema_of(self, steps)

    def fields(self) -> dict[str, Any]:
        return description.fields_of(self)

    def pieces(self, node: Node) -> list[tuple[Part, int]]:
        return description.pieces_of(self, node)

    def encoder(self, layout: Layout, samples: Sequence[Any]) -> object:
        from playtable.bagel.runtime.encoding import table_encoder

        return table_encoder(layout, samples)

    def project(self, node: Node, seat: int | None) -> Part:
        return description.Projection(self, node, seat).part

    # Names

    def number(self, entity: Entity, as_entity: bool, count: int, where: str) -> int:
        if 0 <= entity.number < count:
            return entity.number
        return self._work_out_number(entity, as_entity, count, where)

    def _work_out_number(self, entity: Entity, as_entity: bool, count: int, where: str) -> int:
        number = number_of(self.names, entity, as_entity)
        if not 0 <= number < count:
            raise RulesError(
                f"{where}: a player may choose {entity.kind.label}, but it lies too deep, or among too many "
                "others, for the action to have a number. Narrow the choice, or give its holders names of "
                "their own."
            )
        return number

    def named(self, number: int) -> Entity:
        names = self.names
        if number < names.roots:
            root = self._roots[number]
            assert root is not None
            return root
        outer, step = divmod(number - names.roots, names.steps)
        return child_at(names, self.named(outer), step)

    # Effects

    def lay_boards(self) -> None:
        self.shared_board = self._create(self.bank.kinds[SHARED_BOARD], EMPTY, "sharedBoard")
        for kind in self.bank.personal_boards:
            self.personal_boards.append(self._create(kind, EMPTY, "personalBoard"))

    def can_draw(self, sample: Entity, count: int = 1) -> bool:
        return self.supply[sample.kind.number] >= count

    def place(
        self, sample: Entity, holder: Entity, where: str, state: Value = EMPTY, at_front: bool = False
    ) -> None:
        """Draw an entity of the sample's kind from the bank, and add it to a holder."""
        self._require_holder(holder, where)
        entity = self._create(sample.kind, sample.kind.state.under(state), where)
        if self.has_secrets and self.trials == 0:
            self._lose_track(entity, holder)
        self._attach(entity, holder, 0 if at_front else len(holder.children))

    def set_out(self, samples: list[Entity], holder: Entity | None, where: str, state: Value = EMPTY) -> None:
        """Place one of the first of these kinds, if that can be done."""
        if samples and holder is not None and self.can_draw(samples[0]):
            self.place(samples[0], holder, where, state)

    def set_out_for_each_seat(self, samples: list[Entity], where: str, state: Value = EMPTY) -> None:
        for seat, board in enumerate(self.personal_boards):
            self.set_out([each for each in samples if each.kind.seat in (NONE, seat)], board, where, state)

    def move(
        self, entity: Entity, holder: Entity, where: str, at_front: bool = False, by_place: bool = False
    ) -> None:
        """Put an entity in a holder. `by_place` says that all can tell which place it is taken from."""
        self._require_holder(holder, where)
        if entity.is_cell:
            raise RulesError(f"{where}: a cell cannot leave its grid. Move what is on it.")
        outer: Entity | None = holder
        while outer is not None:
            if outer is entity:
                raise RulesError(f"{where}: {entity.kind.label} cannot be put inside itself.")
            outer = outer.parent
        if not entity.in_play:
            return
        is_watched = self.has_secrets and self.trials == 0
        if is_watched and entity.parent is not None:
            self.secrecy.leaving(entity, entity.parent, holder.viewers(), by_place)
            self._lose_track(entity, holder)
        self._detach(entity, _MOVED)
        self._attach(entity, holder, 0 if at_front else len(holder.children))
        if is_watched:
            entity.placed = entity.seen
            self.secrecy.show(entity, holder.viewers())

    def _lose_track(self, entity: Entity, holder: Entity) -> None:
        """Note who cannot follow an entity into a holder, since not even its length shows the arrival."""
        flow = flow_of(self.game)
        if holder.kind.hides_length and flow.concealment.is_on:
            audience = flow.decisions.last_audience
            entity.seen &= holder.viewers() | (entity.onlookers() if audience == EVERYONE else audience)
            entity.placed &= entity.seen

    def remove(self, entity: Entity, where: str, by_place: bool = False) -> None:
        """Take an entity out of play, with all that it holds."""
        if entity.is_cell:
            raise RulesError(f"{where}: a cell cannot leave its grid. Remove what is on it.")
        if not entity.in_play:
            return
        if self.has_secrets and self.trials == 0 and entity.parent is not None:
            self.secrecy.leaving(entity, entity.parent, 0, by_place)
            if entity.seen != EVERYONE:
                self.secrecy.gone.append(entity)
        self._detach(entity, _REMOVED)
        self._unfile(entity)

    def set_state(self, entity: Entity, key: Value, value: Value, options: Value = NULL) -> None:
        """Set a property. `options` are the values from which the acting player chose this one."""
        if self.trials > 0:
            self._changes.append(_Change(_SET, entity, None, 0, entity.state))
        elif self.has_secrets and options.is_null:
            self.secrecy.marking(entity, key.as_text(), list_of([value]), entity.seen)
        elif self.has_secrets:
            witnesses = entity.onlookers() | 1 << self.game.current
            flow_of(self.game).decisions.hide_action(witnesses)
            self.secrecy.marking(entity, key.as_text(), options, witnesses)
        self._restate(entity, entity.state.with_key(key.as_text(), value))

    def shuffle(self, holder: Entity, where: str) -> None:
        """Shuffle a holder. A trial leaves the order alone, since it must neither use nor foresee chance."""
        self._require_holder(holder, where)
        if self.trials == 0 and len(holder.children) > 1:
            self.game.shuffle(holder.children)
            if self.has_secrets:
                self.secrecy.shuffled(holder)
            self._touch(holder)

    def _require_holder(self, holder: Entity, where: str) -> None:
        if not holder.kind.is_holder:
            raise RulesError(
                f"{where}: {holder.kind.label} cannot hold anything. Name a Space, a Board or a cell."
            )

    def _create(self, kind: Kind, state: Value, where: str) -> Entity:
        self.supply[kind.number] -= 1
        entity = self._enter(kind, state)
        root = self.names.root_of[kind.number]
        if root != NONE:
            self._roots[root] = entity
        if self.trials > 0:
            self._changes.append(_Change(_CREATED, entity, None, 0, state))
        shape = kind.shape
        if shape is not None:
            entity.surface = Surface(shape, entity.children, self.bank.watched)
            for y in range(shape.height):
                for x in range(shape.width):
                    cell = self._enter(self.bank.cells[y * shape.width + x], EMPTY)
                    cell.parent, cell.shape, cell.x, cell.y = entity, shape, x, y
                    entity.children.append(cell)
                    if root != NONE:
                        cell.number = root + len(entity.children)
                        self._roots[cell.number] = cell
        if len(self.entities) > limits.ENTITIES:
            raise RulesError(f"{where}: more than {limits.ENTITIES:,} entities are in play. Place fewer.")
        return entity

    def _enter(self, kind: Kind, state: Value) -> Entity:
        entity = Entity(kind, self.created, state)
        entity.in_play = True
        self.created += 1
        for group in self._filing.groups_of[kind.number]:
            self._groups[group].append(entity)
        return entity

    def _unfile(self, entity: Entity) -> None:
        entity.in_play = False
        self.changes += 1
        for group in self._filing.groups_of[entity.kind.number]:
            self._groups[group].remove(entity)
        for child in entity.children:
            self._unfile(child)

    def _refile(self, entity: Entity) -> None:
        entity.in_play = True
        self.changes += 1
        for group in self._filing.groups_of[entity.kind.number]:
            members = self._groups[group]
            members.insert(sum(other.serial < entity.serial for other in members), entity)
        for child in entity.children:
            self._refile(child)

    def _attach(self, entity: Entity, holder: Entity, place: int) -> None:
        entity.parent = holder
        if place == len(holder.children):
            holder.children.append(entity)
        else:
            holder.children.insert(place, entity)
        self._touch(holder)

    def _detach(self, entity: Entity, why: int) -> None:
        parent, place = entity.parent, 0
        if parent is not None:
            place = parent.children.index(entity)
            del parent.children[place]
            entity.parent = None
            self._touch(parent)
        if self.trials > 0 and why != NONE:
            self._changes.append(_Change(why, entity, parent, place, EMPTY))

    def _restate(self, entity: Entity, state: Value) -> None:
        entity.state = state
        self._touch(entity if entity.is_cell or entity.parent is None else entity.parent)

    def _touch(self, holder: Entity) -> None:
        self.changes += 1
        grid = holder.parent
        if grid is not None and grid.surface is not None:
            grid.surface.changes += 1
            grid.surface.last_changed = holder.kind.index
            grid.surface.note_contents(holder)

    # Trials, for `Would`

    def begin_trial(self) -> int:
        self.trials += 1
        return len(self._changes)

    def end_trial(self, mark: int) -> None:
        """Undo all that was done since the call of `begin_trial` that gave this mark."""
        while len(self._changes) > mark:
            change = self._changes.pop()
            entity = change.entity
            if change.what == _SET:
                self._restate(entity, change.state)
                continue
            self._detach(entity, NONE)
            if change.what == _CREATED:
                self._unfile(entity)
                self.supply[entity.kind.number] += 1
                self.created = entity.serial
            elif change.what == _REMOVED:
                self._refile(entity)
            if change.parent is not None:
                self._attach(entity, change.parent, change.place)
        self.trials -= 1

    # What players choose

    def choose(self, entity: Entity, destination: Entity | None = None) -> None:
        """Hide the action that names this entity from those who see it neither now nor where it goes."""
        if self.has_secrets:
            self.secrecy.show(entity, 1 << self.game.current)
            witnesses = entity.onlookers() | (0 if destination is None else destination.viewers())
            witnesses |= 1 << self.game.current
            flow_of(self.game).decisions.hide_action(witnesses)
            if entity.parent is not None and entity.parent.surface is not None:
                entity.parent.surface.followers &= witnesses
            if entity.kind.is_holder and not entity.viewers() >> self.game.current & 1:
                self.note_peek()

    def choose_holder(self, holder: Entity) -> None:
        """Note the choice of a source or destination, which is secret if the holder's length is hidden."""
        self.choose(holder)
        flow = flow_of(self.game)
        if holder.kind.hides_length and flow.concealment.is_on:
            flow.decisions.hide_action(holder.viewers() | 1 << self.game.current)

    def note_peek(self) -> None:
        """Keep the move from being taken back, since what follows it may depend on hidden contents."""
        flow = flow_of(self.game)
        if flow.secrets.is_tracking and flow.concealment.is_on:
            flow.secrets.disclosures += any(
                (len(each.children) > 0 or each.kind.hides_length)
                and not each.kind.viewers >> flow.current & 1
                for each in self.entities
            )

    def note_payload(self, move: Value, payload: Value) -> None:
        self.payloads = self.payloads.with_key(move, payload)
        if len(self._payload_audiences) < len(self.payloads.keys):
            self._payload_audiences.append(EVERYONE)
        for place, key in enumerate(self.payloads.keys):
            if key.is_text(move):
                self._payload_audiences[place] = flow_of(self.game).decisions.last_audience

    def repoint_payloads(self, unknown: list[Entity], stand_ins: list[Entity], seats: int) -> None:
        """In a sample, an action that these seats did not see named the stand-in."""
        for place, move in enumerate(self.payloads.keys):
            if not self._payload_audiences[place] & seats:
                payload = self.payloads.items[place]
                arguments = payload.items[0]
                for index, key in enumerate(arguments.keys):
                    entity = arguments.items[index].entity
                    if entity is not None and entity in unknown:
                        arguments = arguments.with_key(key, reference(stand_ins[unknown.index(entity)]))
                self.payloads = self.payloads.with_key(move, payload.with_key(payload.keys[0], arguments))

    def reindex(self) -> None:
        """Bring the groups and the grids' memories up to date after a sample has moved entities about."""
        self.changes += 1
        if self.secrecy.gone:
            for entity in self.secrecy.gone:
                if entity.in_play:
                    self._unfile(entity)
            for holder in in_creation_order(self.entities.copy()):
                for child in holder.children:
                    if not child.in_play:
                        self._refile(child)
        for grid in self.grids:
            if grid.surface is not None:
                grid.surface.changes += 2
                for cell in grid.children:
                    grid.surface.note_contents(cell)
