"""Typed events: what happened in a game, as values that programs match on and people read as sentences."""

from playtable.rules.events.kinds import (
    Acted,
    Answered,
    CardsMoved,
    Changed,
    Detail,
    Event,
    Location,
    PieceMoved,
    PiecePlaced,
    PieceTaken,
    Revealed,
    Rolled,
    Said,
    Shuffled,
)

__all__ = [
    "Acted",
    "Answered",
    "CardsMoved",
    "Changed",
    "Detail",
    "Event",
    "Location",
    "PieceMoved",
    "PiecePlaced",
    "PieceTaken",
    "Revealed",
    "Rolled",
    "Said",
    "Shuffled",
]
