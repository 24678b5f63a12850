"""An event card shows the thing that it is about."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Who
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.art.items import ITEMS
from playtable.games.heist.drawing.art.pens import Emblem
from playtable.games.heist.drawing.art.people import GUARD, PORTRAITS
from playtable.games.heist.drawing.art.rooms import ROOMS

EVENTS: Final[dict[str, Emblem]] = {
    **dict.fromkeys(("Brisk Guard", "Drowsy Guard", "Rota Swap", "Sudden Arrival", "About-turn"), GUARD),
    **dict.fromkeys(("New Orders", "Clatter", "Decoy Noise"), signs.DESTINATION),
    "Creaking Floor": ROOMS["Motion Sensor"],
    "Power Dip": ITEMS["Pulse"],
    "Stock Check": signs.ALARM,
    "Codes Reset": ROOMS["Keypad"],
    "Server Restart": signs.TOKEN,
    "Camera Outage": ROOMS["Camera"],
    "Stair Lockdown": ROOMS["Stairs"],
    "Rope Trick": ROOMS["Walkway"],
    "Lifted": signs.STAIRS_UP,
    "Slip": signs.STAIRS_DOWN,
    "Blind Step": ITEMS["Cloak"],
    "Regroup": PORTRAITS[Who.PLANNER],
    "Glimpse": PORTRAITS[Who.LOOKOUT],
    "Lucky Find": ROOMS["Workshop"],
    "Good Cover": signs.STEALTH,
    "Hand-off": signs.SACK,
    "Head Start": ITEMS["Skates"],
    "Missed Cue": signs.HALT,
}
