"""A table for a game that has no drawing of its own, laid out from its boards and piles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playtable.scene import Button, Canvas, Play, Row, Scene, Text, Viewer, seat_token

if TYPE_CHECKING:
    from playtable.engine.state import State


def automatic_scene(state: State, viewer: Viewer) -> Scene:
    buttons = Row([Button(action, Play(action)) for action in viewer.actions], wrap=True, pad=8)
    return Scene(Text(state.describe(viewer.seat)), bottom=buttons)


def automatic_cover(state: State, viewer: Viewer) -> Canvas:
    return Canvas(320, 200, [seat_token(0, 120, 100, 40), seat_token(1, 200, 100, 40)])
