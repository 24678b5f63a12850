"""Heist's table. Its modules are imported only when somebody looks."""

from __future__ import annotations

from playtable.games.heist.game import Heist
from playtable.scene import Canvas, Scene, Viewer, drawing


def _cover() -> Canvas:
    from playtable.games.heist.drawing.cover import cover

    return cover()


@drawing(Heist, cover=_cover)
def draw(game: Heist, viewer: Viewer) -> Scene:
    from playtable.games.heist.drawing.layout import lay_out

    return lay_out(game, viewer)
