"""A seat's copy of the rules object, for an author's drawing or `describe` to read.

All that the seat has not seen is taken out, so whatever the function does, its result cannot depend on that.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from playtable.compiler.copying import Copier
from playtable.rules.flow.chance import Chance, Generator
from playtable.rules.flow.log import SPECTATOR
from playtable.rules.flow.loop import Flow
from playtable.rules.game import Game
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Kind, Node
from playtable.rules.schema.values import fields_of
from playtable.rules.secrets.knowledge import Member, Token
from playtable.rules.secrets.packs import Pack
from playtable.rules.secrets.values import Secret

T = TypeVar("T")

_SELF_HIDING = (Kind.PACK, Kind.PILE, Kind.HAND, Kind.SECRET)


def _answering(result: object) -> Any:
    """Return a method of `Unseen` that gives this result, or for `...` the `Unseen` itself."""

    def method(self: Unseen, *arguments: object, **keywords: object) -> object:
        self.note_use()
        return self if result is ... else result

    return method


class Unseen:
    """Stands for a value that the seat has not seen. It is written `?`, as is all that is made from it.

    It is false, empty and zero, and is neither equal to any other value, nor less, nor more.
    """

    __slots__ = ("first_use",)

    def __init__(self) -> None:
        self.first_use: str | None = None
        """The `file:line` of the author's code that first used it."""

    def note_use(self) -> None:
        frame = inspect.currentframe() if self.first_use is None else None
        while frame is not None and frame.f_globals.get("__name__", "").startswith("playtable.rules."):
            frame = frame.f_back
        if frame is not None:
            self.first_use = f"{frame.f_code.co_filename}:{frame.f_lineno}"

    def __getattr__(self, name: str) -> Unseen:
        if name.startswith("_"):
            raise AttributeError(name)
        self.note_use()
        return self

    def __iter__(self) -> Iterator[Any]:
        self.note_use()
        return iter(())

    __str__ = __repr__ = __format__ = _answering("?")
    __bool__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = _answering(False)
    __len__ = __int__ = __hash__ = _answering(0)
    __float__ = _answering(0.0)
    __call__ = __getitem__ = __neg__ = __abs__ = __round__ = _answering(...)
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = _answering(...)
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = _answering(...)


class _WithUnseen(tuple[Any, ...]):
    """A pack's cards or a secret's values, with an `Unseen` one past the end for hidden tokens to name."""

    unseen: Unseen

    def __getitem__(self, index: Any) -> Any:
        if index == len(self):
            self.unseen.note_use()
            return self.unseen
        return super().__getitem__(index)


class Redactor:
    """Makes seats' copies of the positions of one game."""

    def __init__(self, rules: Game, schema: Schema, copier: Copier) -> None:
        self._schema = schema
        self._copier = copier
        names = rules._flow.concealment.policy.redacted_attributes
        self._secret: set[Node] = set()
        """The nodes that hold plain hidden values. Piles and secrets hide their own."""
        for node in schema.nodes():
            if node.is_dealt or node.steps[-1] in names:
                self._secret.update(
                    inner
                    for inner in node.walk()
                    if all(each.kind not in _SELF_HIDING for each in inner.walk())
                )
        hidden = self._secret | {node for node in schema.nodes() if node.is_shuffled}
        self._on_the_way = {node for node in schema.root.walk() if not hidden.isdisjoint(node.walk())}

    @property
    def hides_anything(self) -> bool:
        """Whether the game has hidden values outside its piles and secrets."""
        return bool(self._on_the_way)

    def show(
        self,
        rules: Game,
        seat: int | None,
        function: Callable[[Game], T],
        otherwise: Callable[[], T],
        unseen: Unseen | None = None,
    ) -> T:
        """Call a function with a seat's copy of a position, or with no seat a spectator's.

        Args:
            otherwise: Gives the result if the function fails after using something unseen, since a table
                must not stop for the sake of a secret.
        """
        unseen = Unseen() if unseen is None else unseen
        copy = self._copier.copy(rules)
        looker = SPECTATOR if seat is None else seat
        _redact_flow(copy._flow, looker, unseen)

        def blank(node: Node, value: Any) -> Any:
            return [unseen] * len(value) if is_dealt_list(node, value) else unseen

        self.replace_hidden(copy, looker, blank)
        try:
            return function(copy)
        except Exception as error:
            if Unseen.__name__ in str(error):  # Python itself refused one, as an index or as text.
                last = traceback.extract_tb(error.__traceback__)[-1]
                unseen.first_use = unseen.first_use or f"{last.filename}:{last.lineno}"
            if unseen.first_use is None:
                raise
        return otherwise()

    def replace_hidden(self, rules: Game, seat: int, replace: Callable[[Node, Any], Any]) -> None:
        """Replace each plain value that a seat has not seen by what a function makes of it and its node."""
        self._redact(self._schema.root, rules, None, seat, replace)

    def _redact(
        self, node: Node, value: Any, owner: int | None, seat: int, replace: Callable[[Node, Any], Any]
    ) -> Any:
        """Return what stands for a value in the seat's copy. What belongs to the seat itself stays."""
        if value is None or node not in self._on_the_way:
            return value
        if node.is_shuffled and isinstance(value, list):
            value[:] = replace(node, value)
            return value
        if node.owner_field is not None:
            owner = getattr(value, node.owner_field, owner)
        if node in self._secret and node.kind is not Kind.PER_SEAT and owner != seat:
            return replace(node, value)
        if node.kind is Kind.RECORD and not isinstance(value, tuple):
            for name, part in fields_of(value).items():
                inner = node.fields.get(name)
                if inner is not None and (new := self._redact(inner, part, owner, seat, replace)) is not part:
                    object.__setattr__(value, name, new)
        elif node.item is not None and hasattr(value, "__getitem__"):
            keyed = list(value.items() if hasattr(value, "items") else enumerate(value))
            changed = list(value) if isinstance(value, tuple) else value
            for key, item in keyed:
                new = self._redact(
                    node.item, item, key if node.kind is Kind.PER_SEAT else owner, seat, replace
                )
                if new is not item:
                    changed[key] = new
            return tuple(changed) if isinstance(value, tuple) else value
        return value


def is_dealt_list(node: Node, value: Any) -> bool:
    """Return whether a hidden value is a list that is shuffled, or filled from one. Its length is public."""
    return isinstance(value, list) and (node.is_shuffled or (node.item is not None and node.item.is_dealt))


def _redact_flow(flow: Flow, seat: int, unseen: Unseen) -> None:
    decisions = flow.decisions
    flow.chance = Chance()
    decisions.log = None
    decisions.journal.clear()
    decisions.cursor = 0
    if seat != decisions.seat:
        decisions.offered.clear()
        decisions.prompt = ""
    for hidden in flow.secrets.hidden_states:
        if isinstance(hidden, Pack):
            hidden.cards = _hide_tokens(hidden._tokens, hidden.cards, seat, unseen)
        elif isinstance(hidden, Secret):
            tokens = [hidden._token] if hidden.is_set else []
            hidden.values = _hide_tokens(tokens, hidden.values, seat, unseen)
        else:
            hidden._redraw(seat, Generator(0))


def _hide_tokens(tokens: list[Token], values: tuple[T, ...], seat: int, unseen: Unseen) -> tuple[T, ...]:
    """Make the tokens that a seat has not seen name `unseen`, and return the values to look them up in."""
    hidden = [token for token in tokens if not token.is_seen_by(seat)]
    for token in hidden:
        token.kind = len(values)
    for group in {token.shuffle_group for token in tokens if token.shuffle_group is not None}:
        group.members = [
            Member(member.kind, 1 << seat) for member in group.members if member.seats >> seat & 1
        ]
    if not hidden:
        return values
    padded = _WithUnseen(values)
    padded.unseen = unseen
    return padded
