"""Digesting the public attributes of a game, whatever their types. The compiler takes this whole."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.digests import atom_digest, combine, has_fields, visit_fields
from playtable.compiler.primitives import Constant, in_any_order
from playtable.rules.boards import Board, Cell, Cells, Walls
from playtable.rules.flow.observer import Identified
from playtable.rules.game import Game
from playtable.rules.secrets import Pack, Secret
from playtable.rules.secrets.piles import Place
from playtable.rules.viewable import Viewable

_NONE: Final = 0x4E6F6E65 << 24
_DEEPEST_OBJECT: Final = 3
"""As in a view, objects that point at each other are followed only this far."""
_DEEPEST_DETAIL: Final = 4


@dataclass(frozen=True, eq=False)
class Blinds(Constant):
    """The public attributes of a game that an observer passes over, wholly or in part."""

    ignored: tuple[str, ...]
    """The game's own attributes that are no part of a position, or never change."""
    shuffled: tuple[int, ...]
    """The `field_code` of each attribute that holds shuffled lists, of which only the lengths are seen."""


class Digester:
    """Sums a digest of each value that it is shown, under a key that says where the value lies."""

    def __init__(self, blinds: Blinds) -> None:
        self.blinds = blinds
        self.total = 0
        """Made by exclusive or, so that the change since the last look does not depend on what stayed."""
        self.is_detailed = False
        self.details: list[int] = []
        """If `is_detailed`, each key and value in turn."""
        self.depth = 0
        self.object_depth = 0
        self.is_blind = False

    def note(self, key: int, value: int) -> int:
        """Add a value to the total, and return it. No two values of one look may have the same key."""
        self.total ^= combine(key, value)
        return self.detail(key, value)

    def detail(self, key: int, value: int) -> int:
        if self.is_detailed and self.depth <= _DEEPEST_DETAIL:
            self.details.append(key)
            self.details.append(value)
        return value

    def visit_game(self, game: Game, key: int) -> None:
        visit_fields(game, self, key, self.blinds.ignored)

    def digest_of(self, value: Any) -> int:
        """Return the digest that a value would have as an attribute, and note nothing."""
        total, depth = self.total, self.depth
        self.depth = _DEEPEST_DETAIL + 1
        digest = self._visit(value, 0)
        self.total, self.depth = total, depth
        return digest

    def visit_field(self, value: Any, key: int, name: int, field: int) -> int:
        was_blind = self.is_blind
        self.is_blind = field in self.blinds.shuffled
        digest = self._visit_part(value, combine(key, name))
        self.is_blind = was_blind
        return digest

    def _visit_part(self, value: Any, key: int) -> int:
        self.depth += 1
        digest = self._visit(value, key)
        self.depth -= 1
        return digest

    def _visit(self, value: Any, key: int) -> int:
        if value is None:
            return 0 if self.is_blind else self.note(key, _NONE)
        if isinstance(value, list | deque):
            return self._visit_sequence(value, key)
        if isinstance(value, dict) and not self.is_blind:
            return self._visit_mapping(value, key)
        if isinstance(value, dict):
            return self._visit_sequence([item for item in value.values()], key)  # noqa: C416
        if self.is_blind:
            return 0
        return self._visit_open(value, key)

    def _visit_open(self, value: Any, key: int) -> int:
        if isinstance(value, int | float | str):
            return self.note(key, atom_digest(value))
        if isinstance(value, tuple):
            return self._visit_sequence(value, key)
        if isinstance(value, set | frozenset | Cells | Walls):
            return self._visit_set(value, key)
        if isinstance(value, Board):
            return self._visit_mapping(value, key)
        if isinstance(value, Cell):
            return self.note(key, combine(1, value.index))
        if isinstance(value, Identified):
            return self.note(key, value.identity())
        if isinstance(value, Place | Pack | Secret | Game | Viewable):
            return 0
        if has_fields(value):
            return self._visit_object(value, key)
        return self.note(key, atom_digest(value))

    def _visit_sequence(self, items: Any, key: int) -> int:
        digest = count = 0
        for item in items:
            count += 1
            digest = combine(digest, self._visit_part(item, combine(key, count)))
        self.note(combine(key, 0), combine(count, 0))
        return self.detail(key, digest)

    def _visit_set(self, items: Any, key: int) -> int:
        digest = 0
        for item in in_any_order(items):
            member = self.digest_of(item)
            self.total ^= combine(key, member)
            digest ^= combine(0, self.detail(key, member))
        return digest

    def _visit_mapping(self, mapping: Any, key: int) -> int:
        digest = 0
        for name, item in mapping.items():
            own = self.digest_of(name)
            self.total ^= combine(key, self.detail(key, own) ^ 1)
            digest ^= combine(own, self._visit_part(item, combine(key, own)))
        return digest

    def _visit_object(self, value: Any, key: int) -> int:
        if self.object_depth >= _DEEPEST_OBJECT:
            return 0
        self.object_depth += 1
        digest = visit_fields(value, self, key, ())
        self.object_depth -= 1
        return self.note(key, digest)
