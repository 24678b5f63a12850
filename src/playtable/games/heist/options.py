"""Offering and checking the options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Final, Literal, TypeAlias

from playtable.games.heist.cards import Role, Who
from playtable.games.heist.roles import ROLES
from playtable.rules import Choice, Offer, suggest

MOST_BURGLARS: Final = 4
DEFAULT_CREW: Final = ("hacker-a", "safecracker-a", "scout-a", "lookout-a")
ROLES_BY_NAME: Final = {role.name.lower().replace(" ", "-"): role for role in ROLES}

_SIDES: Final = tuple(
    Choice(name, role.name, role.text, role.who.value) for name, role in ROLES_BY_NAME.items()
)

Crew: TypeAlias = Annotated[
    Sequence[str] | None,
    Offer(
        "The burglars, in the order of their turns. They are dealt round the seats.", _SIDES, MOST_BURGLARS
    ),
]
WallLayout: TypeAlias = Annotated[
    Literal["beginner", "random"], Offer("Where each floor's eight walls stand.")
]
Cheats: TypeAlias = Annotated[bool, Offer("F1 lists four cheats. Everybody sees them used.", preset=True)]
TurnLimit: TypeAlias = Annotated[int, Offer("Day breaks, and the game is lost, after this many turns.")]


def checked_crew(names: Sequence[str] | None, players: int) -> list[Role]:
    roles = [_role_named(name) for name in (DEFAULT_CREW[:players] if names is None else names)]
    if len(roles) > MOST_BURGLARS:
        raise ValueError(f"crew has {len(roles)} burglars. Name at most {MOST_BURGLARS}.")
    if len(roles) < players:
        raise ValueError(
            f"crew needs a burglar for each player: {players} playing, and {len(roles)} named. "
            "Name more burglars, or have fewer players."
        )
    for who in Who:
        if sum(role.who is who for role in roles) > 1:
            raise ValueError(f"crew has the {who.value} more than once. Name each burglar once, on one side.")
    if len(roles) == 1 and roles[0].who is Who.PLANNER:
        raise ValueError("crew has the Planner alone, with nobody to direct. Add a burglar, or pick another.")
    return roles


def _role_named(name: str) -> Role:
    key = "-".join(name.lower().replace("_", " ").split())
    if f"{key}-a" in ROLES_BY_NAME:
        raise ValueError(f'crew needs a side for "{name}". Write "{key}-a" or "{key}-b".')
    if key not in ROLES_BY_NAME:
        raise ValueError(f'crew names an unknown burglar, "{name}". {suggest(key, ROLES_BY_NAME)}')
    return ROLES_BY_NAME[key]


def checked_turn_limit(turn_limit: int) -> int:
    if turn_limit < 1:
        raise ValueError(f"turn_limit must be at least 1, not {turn_limit}.")
    # No game can last this long, and compiled rules count in 64 bits.
    return min(turn_limit, 1 << 62)
