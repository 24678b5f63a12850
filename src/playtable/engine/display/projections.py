"""Projecting a position once for its events and for all who look at it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playtable.rules.schema.nodes import Part
from playtable.rules.schema.project import Projections

if TYPE_CHECKING:
    from playtable.engine.state import State

_latest: Projections | None = None
"""A position's readers come one straight after another, so only the last is kept."""


def projection_of(state: State, seat: int | None) -> Part:
    """Return a state as a seat or a spectator knows it. It is shared, and must not be changed."""
    global _latest
    rules, projections = state._shown(), _latest
    if projections is None or projections.game is not rules:
        projections = _latest = Projections(state._game._build.schema, rules)
    return projections.of(seat)
