"""Heist, which follows the tabletop game Burgle Bros. by Tim Fowers."""

from playtable.games.heist import drawing as drawing
from playtable.games.heist.game import Heist

__all__ = ["Heist"]
