"""Parts of a position that say for themselves what each seat sees of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any


class Viewable(ABC):
    @abstractmethod
    def as_seen_by(self, seat: int | None) -> Any:
        """Plain data, ready for JSON. With no seat, for a spectator."""
