"""The cheat popup."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing.kit import EDGE, FAINT, PANEL
from playtable.games.heist.drawing.outlook import Outlook
from playtable.scene import Button, Click, Column, Remember, Row, Text, Widget

_CHEATS: Final = {
    "1": "Reveal every room",
    "2": "+1 token on each Terminal",
    "3": "Reset your actions",
    "4": "+1 stealth",
}


def _is_open(look: Outlook) -> bool:
    return look.viewer.memory.get("cheats") == 1


def toggle(look: Outlook) -> Click:
    return Remember({"cheats": 0 if _is_open(look) else 1})


def keys(look: Outlook) -> dict[str, Click | None]:
    numbers = {key: look.play(f"cheat {key}", floor=look.floor) for key in _CHEATS} if _is_open(look) else {}
    return {"F1": toggle(look), **numbers}


def popup(look: Outlook) -> Widget | None:
    if not _is_open(look):
        return None
    close = Button("\N{MULTIPLICATION SIGN}", toggle(look), kind="small", label="Close the cheats")
    body: list[Widget] = [Text("Cheats are off at this table.", 13, colour=FAINT)]
    if look.game.allows_cheats:
        clicks = keys(look)
        body = [
            Row([Text(key, 13, bold=True, width=10), Button(text, clicks[key], kind="small", grow=1)])
            for key, text in _CHEATS.items()
        ]
    return Column(
        [Row([Text("Cheats", 16, bold=True, serif=True), close], justify="space-between"), *body],
        label="Cheats",
        pin="top-left" if look.compact else "bottom",
        width=226 if look.compact else 264,
        gap=6,
        pad=10,
        radius=10,
        fill=PANEL,
        border=EDGE,
        shadow=True,
    )
