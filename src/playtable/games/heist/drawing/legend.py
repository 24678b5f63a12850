"""The key to the signs on the board."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.cards import entry
from playtable.games.heist.drawing.kit import FAINT, badge
from playtable.scene import Row, Text, Tiles, Widget, reused

_SIGNS: Final = (
    (signs.DESTINATION, "Destination", "Where the guard is going, along the red route."),
    (signs.HALT, "Guard stops", "Where the guard's next phase ends, if that is short of its destination."),
    (signs.ALARM, "Alarm", "The guard heads for the nearest, and takes one more step for each."),
    (
        signs.TICK,
        "Marked",
        "This room's number has been rolled for the safe. A ringed number is still wanted.",
    ),
    (signs.STAIRS_UP, "Stair link", "A Move or a Peek can go this way, up or down."),
    (signs.COVER, "Cover", "A burglar who is seen here uses up a token in place of stealth."),
)


@reused
def in_brief() -> Widget:
    keys = [
        Row([badge(emblem, 22), Text(name, 12, colour=FAINT)], gap=6, about=f"{name}\n{text}", silent=True)
        for emblem, name, text in _SIGNS
    ]
    return Tiles(keys, 2, gap=6, pad=(8, 4), label="Key to the board")


@reused
def camera_keys() -> Widget:
    return Text(
        "Drag or W A S D pans, the wheel zooms, and Home recentres.",
        11,
        colour=FAINT,
        width=240,
        align="center",
    )


def in_full() -> list[Widget]:
    return [entry(badge(emblem, 40), name, text) for emblem, name, text in _SIGNS]
