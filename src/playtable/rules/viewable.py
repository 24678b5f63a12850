"""State that supplies its own schema and projections, as the table of a game in JSON does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playtable.rules.schema.features import Layout
    from playtable.rules.schema.nodes import Node, Part


class Viewable(ABC):
    """An attribute of a game whose source is not read, because a translator wrote it."""

    @abstractmethod
    def schema(self, steps: tuple[str, ...]) -> Node:
        """Return a record that lies at `steps`. Its `values` are the names of the kinds of piece."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """Return the true values of that record's boards and maps, whoever sees them."""

    @abstractmethod
    def project(self, node: Node, seat: int | None) -> Part:
        """Return what a seat, or with none a spectator, knows of it. `node` is what `schema` returned."""

    @abstractmethod
    def pieces(self, node: Node) -> list[tuple[Part, int]]:
        """Return each kind of card or piece of which there is a limited supply, with that number."""

    @abstractmethod
    def encoder(self, layout: Layout, samples: Sequence[Any]) -> object:
        """Add its parts to an observation. `samples` are its values in some positions.

        Returns:
            A constant whose `write(out, indexes, at, value, seat)` emits them as `put` does.
        """

    @abstractmethod
    def as_seen_by(self, seat: int | None) -> Any:
        """Return the same knowledge in the form that a view holds, ready for JSON."""
