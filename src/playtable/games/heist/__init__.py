"""Heist, which follows the tabletop game Burgle Bros. by Tim Fowers."""

from playtable.games.heist.game import Heist
from playtable.scene import drawn_in

drawn_in(Heist, f"{__name__}.drawing.layout")

__all__ = ["Heist"]
