"""What a step changed, found by comparing a spectator's projections before it and after it.

A spectator sees both, so these events are public.
"""

from __future__ import annotations

import types
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Final, TypeAlias

from playtable.compiler.live import is_unchangeable
from playtable.rules import Cell, Deck
from playtable.rules.actions.domains import notation_of
from playtable.rules.english import component, noun, singular, spaced
from playtable.rules.events import CardsMoved, Changed, Event, Location, PieceMoved, PiecePlaced, PieceTaken
from playtable.rules.schema.nodes import Kind, Node, Part

Trail: TypeAlias = tuple[tuple[Part, Any], ...]
"""The way to a part: each part around it, with the key that leads on."""

_ANY: Final = Node(Kind.OPAQUE)
_HIDING: Final = (Kind.PILE, Kind.HAND, Kind.SECRET)
_NESTED: Final = (Kind.RECORD, Kind.PER_SEAT, Kind.MAP, Kind.LIST, Kind.BOARD, *_HIDING)


class Comparison:
    """The `changes` from one projection to the next, and the `places` of the later by their `trace_key`."""

    def __init__(self, before: Part, after: Part) -> None:
        self.changes: list[Event] = []
        self.places: dict[int, Location] = {}
        self._left: list[tuple[Location, Any]] = []
        self._arrived: list[tuple[Location, Any]] = []
        self._compare(before, after, ())
        self._pair_cards()

    def _compare(self, old: Part | None, new: Part, trail: Trail) -> None:
        if new.kind in _HIDING and hasattr(new.value, "trace_key"):
            self.places[new.value.trace_key] = _location(new, trail)
        elif new.kind not in _NESTED or new.name:
            before = 0 if old is None and new.kind is Kind.NUMBER else _public(old)
            if before != (after := _public(new)):
                self.changes.append(Changed(_location(new, trail), before, after))
        elif (pieces := _pieces(_altered(new, old))) is not None:
            before = old and _pieces(_altered(old, new))
            self._compare_boards(_location(new, trail), before or {}, pieces)
        elif new.keys is None and new.kind is not Kind.PER_SEAT and _holds_cards(new, old):
            self._compare_cards(old, new, trail)
        else:
            olds = dict(old.items()) if old else {}
            for key, part in new.items():
                if not _is_untouched(earlier := olds.pop(key, None), part):
                    self._compare(earlier, part, (*trail, (new, key)))
            # A `Counter` drops what falls to nothing.
            for key, part in olds.items():
                if part.kind is Kind.NUMBER and new.kind is Kind.MAP:
                    self._compare(part, replace(part, value=0), (*trail, (new, key)))

    def _compare_boards(self, board: Location, old: dict[Any, Part], new: dict[Any, Part]) -> None:
        # Most pieces are the very same values as before, and need not be named to be compared.
        still = {cell for cell, part in new.items() if cell in old and _is_same(old[cell], part)}
        old, new = ({cell: part for cell, part in each.items() if cell not in still} for each in (old, new))
        before, after = ({cell: _identity(part) for cell, part in each.items()} for each in (old, new))
        gone = [cell for cell in old if before[cell] != after.get(cell)]
        for cell, part in new.items():
            if after[cell] == before.get(cell):
                continue
            source = next((other for other in gone if before[other] == after[cell]), None)
            if source is None:
                self.changes.append(PiecePlaced(_public(part), _owner(part), board, cell))
            else:
                gone.remove(source)
                self.changes.append(PieceMoved(_public(part), _owner(part), board, source, cell))
        self.changes += (PieceTaken(_public(old[cell]), _owner(old[cell]), board, cell) for cell in gone)

    def _compare_cards(self, old: Part | None, new: Part, trail: Trail) -> None:
        before, after = ([_public(card) for card in each.parts] if each else [] for each in (old, new))
        if before != after:
            place = _location(new, trail)
            for card in after:
                before.remove(card) if card in before else self._arrived.append((place, card))
            self._left += ((place, card) for card in before)

    def _pair_cards(self) -> None:
        """A card that left one list and came to another has moved. So has an unseen one with one way."""
        moves: dict[tuple[Location | None, Location | None], list[Any]] = {}
        for target, card in sorted(self._arrived, key=lambda arrival: arrival[1] is None):
            fitting = [each for each in self._left if each[1] == card]
            unsure = [each for each in self._left if each[1] is None or card is None]
            fitting += unsure if len({place for place, _ in unsure}) == 1 else []
            source, seen = self._left.pop(self._left.index(fitting[0])) if fitting else (None, None)
            moves.setdefault((source, target), []).append(seen if card is None else card)
        for source, card in self._left:
            moves.setdefault((source, None), []).append(card)
        self.changes += (CardsMoved(tuple(cards), *way) for way, cards in moves.items() if way[0] != way[1])


def _is_untouched(old: Part | None, new: Part | None) -> bool:
    """Return whether a part plainly has no change and no pile in it. It is far quicker than comparing."""
    if old is None or new is None:
        return old is new
    if old.kind is not new.kind or old.owner != new.owner or new.kind in _HIDING:
        return False
    if new.name or new.kind not in _NESTED:
        if new.kind is Kind.WALLS:
            return bool(old.value.arrangement == new.value.arrangement)
        return old.value is new.value and old.name == new.name
    is_alike = type(old.value) is type(new.value) and not isinstance(new.value, str) and old.keys == new.keys
    return is_alike and len(old.parts) == len(new.parts) and all(map(_is_untouched, old.parts, new.parts))


def _altered(board: Part, other: Part | None) -> Part:
    """Return a `Board` without the pieces that stand untouched on another. Anything else stays whole."""
    if board.kind is not Kind.BOARD or other is None or other.kind is not Kind.BOARD:
        return board
    others = {cell.index: piece for cell, piece in other.items()}
    left = [
        (cell, piece) for cell, piece in board.items() if not _is_untouched(others.get(cell.index), piece)
    ]
    return Part(board.kind, board.node, board.value, board.owner, [p for _, p in left], [c for c, _ in left])


def piece_on(position: Part, cell: Cell | int, size: int = 0) -> str:
    """Name the piece on a cell, or at a place in a list of this size. A seat's plain marker has no name."""
    for part in _boards(position):
        if part.node.can_change and (part.kind is Kind.BOARD or len(part.parts) == size):
            piece = (_pieces(_around(part, cell)) or {}).get(cell)
            if piece is not None and piece.kind not in (Kind.SEAT, Kind.NUMBER):
                return noun(_public(piece)).removesuffix("a piece")
    return ""


def _around(board: Part, cell: Cell | int) -> Part:
    """Return a `Board` with only what stands on one cell. A list stays whole."""
    if board.kind is not Kind.BOARD or not isinstance(cell, Cell):
        return board
    here = [piece for at, piece in board.items() if at.index == cell.index and at == cell]
    return Part(board.kind, board.node, board.value, board.owner, here, [cell] * len(here))


def _boards(part: Part) -> Iterator[Part]:
    if part.kind in (Kind.BOARD, Kind.LIST):
        yield part
    elif part.kind in (Kind.RECORD, Kind.PER_SEAT) and not part.name:
        for _, inner in part.items():
            yield from _boards(inner)


def _pieces(part: Part) -> dict[Any, Part] | None:
    """What stands where, if this is a `Board`, a list of rows, a list with gaps, or a dict by place."""
    node, item = part.node, part.node.item or _ANY
    is_by_place = node.key is not None and node.key.kind in (Kind.CELL, Kind.TUPLE)
    cells: Any = part.items()
    if node.is_grid:
        cells = (((x, y), piece) for y, row in cells for x, piece in row.items())
    elif not (
        part.kind is Kind.BOARD
        or (part.kind is Kind.LIST and item.may_be_none)
        or (part.kind is Kind.MAP and is_by_place and item.kind is not Kind.NUMBER)
    ):
        return None
    # In a game in JSON each cell is a stack, of which the top counts.
    tops = ((cell, each.parts[-1] if each.value is None and each.parts else each) for cell, each in cells)
    pieces = {cell: piece for cell, piece in tops if piece is not None and not _is_blank(piece)}
    return None if any(piece.kind in _HIDING for piece in pieces.values()) else pieces


def _is_blank(piece: Part) -> bool:
    """Whether a value stands for an empty cell, as None, 0, "." and `EMPTY` do."""
    if piece.kind in (Kind.NUMBER, Kind.FLAG, Kind.TEXT):
        return piece.value in (0, -1, "", " ", ".")
    return piece.value is None or (piece.kind is Kind.ENUM and piece.value.name in ("EMPTY", "NONE"))


def _holds_cards(*lists: Part | None) -> bool:
    """Whether these hold things that never change, which are known by value and not by their place."""
    items = [item for each in lists if each for item in each.parts]
    return all(item is None or item.name or item.kind in (Kind.ENUM, Kind.TEXT) for item in items)


def _public(part: Part | None) -> Any:
    """A part's value, or for an object that can change a stand-in with only its public attributes."""
    if part is None or part.kind in _HIDING:
        return None
    if part.kind is Kind.RECORD and isinstance(part.value, str):  # An entity of a game in JSON.
        traits = {key: field.value for key, field in part.items()}
        return types.SimpleNamespace(**{**traits, "name": component(part.node.title, traits)})
    if part.kind is Kind.WALLS:
        return tuple(part.value)
    if part.kind is Kind.REFERENCE:
        return part.name
    if part.kind not in _NESTED or part.name or is_unchangeable(part.value):
        return part.value
    if part.kind is not Kind.RECORD:
        return tuple(map(_public, part.parts))
    fields = {name: _public(field) for name, field in part.items()}
    return types.SimpleNamespace(**{"type": spaced(type(part.value).__name__), **fields})


def _is_same(old: Part, new: Part) -> bool:
    return old.value is new.value and old.owner == new.owner and (not new.parts or new.is_constant)


def _identity(piece: Part) -> tuple[str, int | None]:
    return noun(_public(piece)), _owner(piece)


def _owner(piece: Part) -> int | None:
    owner: int | None = piece.value if piece.kind is Kind.SEAT else piece.owner
    return owner


def _location(part: Part, trail: Trail) -> Location:
    path, name = "", ""
    for outer, key in trail:
        path += f".{key}" if outer.kind is Kind.RECORD else f"[{notation_of(key)}]"
        if outer.kind is Kind.RECORD and not (isinstance(outer.value, Deck) and key == "cards"):
            name = spaced(key)
        elif outer.kind is Kind.MAP and part.kind is Kind.NUMBER:
            name = noun(key).removeprefix("a ").removeprefix("an ")
        elif outer.kind is Kind.PER_SEAT and part.kind in _HIDING and not name.endswith("cards"):
            name = singular(name)
        elif outer.kind is Kind.LIST and part.kind is Kind.NUMBER:
            name += f" {key}"
    name = spaced(part.node.title).removeprefix("on the ") or name
    return Location(path.removeprefix("."), name, part.owner, is_count=trail[-1][0].kind is Kind.MAP)
