"""The options, and the rules for a crew."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Final, Literal, TypeAlias

from playtable.games.heist.cards import Role, Who
from playtable.games.heist.roles import ROLES
from playtable.rules import Among, Offer, at_least

MOST_BURGLARS: Final = 4
DEFAULT_CREW: Final = ("Hacker A", "Safecracker A", "Scout A", "Lookout A")

Crew: TypeAlias = Annotated[
    Sequence[Role] | None,
    Among(ROLES, count=range(1, MOST_BURGLARS + 1), group=lambda role: role.who.value),
    Offer("The burglars, in the order of their turns. They are dealt round the seats."),
]
WallLayout: TypeAlias = Annotated[
    Literal["beginner", "random"], Offer("Where each floor's eight walls stand.")
]
Cheats: TypeAlias = Annotated[bool, Offer("F1 lists four cheats. Everybody sees them used.", preset=True)]
TurnLimit: TypeAlias = Annotated[
    int, at_least(1), Offer("Day breaks, and the game is lost, after this many turns.")
]


def checked_crew(roles: Sequence[Role] | None, players: int) -> Sequence[Role]:
    """Return the crew that was named, or the usual one for so many players."""
    if roles is None:
        return [role for name in DEFAULT_CREW[:players] for role in ROLES if role.name == name]
    if len(roles) < players:
        raise ValueError(
            f"crew needs a burglar for each player: {players} playing, and {len(roles)} named. "
            "Name more burglars, or have fewer players."
        )
    if len(roles) == 1 and roles[0].who is Who.PLANNER:
        raise ValueError("crew has the Planner alone, with nobody to direct. Add a burglar, or pick another.")
    return roles
