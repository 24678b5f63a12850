"""How well the crew stands."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Loot, Tool
from playtable.games.heist.crew import Burglar
from playtable.games.heist.hints import danger, goals
from playtable.games.heist.plan import FLOORS
from playtable.games.heist.table import Table

_WORK: Final = 2.5
_STEP: Final = 3.0
"""What an action of work and a step of walking are worth once done. Any less, and bots hide for ever."""

_ACTION: Final = 0.8
"""What time costs. It is less than an action can gain, so that hard work is not put off."""

_ESCAPE: Final = 40.0
_PAR: Final = 270.0
_SCALE: Final = 100.0
"""A crew that stands this far above par is estimated as half a win."""


def estimate(game: Table) -> float:
    standing = _PAR - _ACTION * (4 * game.turns_played - game.this_turn.actions)
    standing -= _WORK * sum(goals.work_left(game, floor) for floor in FLOORS)
    standing -= sum(8 * _STEP for lying in game.building.lying if isinstance(lying.item, Loot))
    standing -= 1.5 * sum(guard.speed for guard in game.guards)
    standing += 0.4 * sum(game.building.hack_tokens.values())
    standing += 2 * sum(_prospects(game, burglar) for burglar in game.crew) / len(game.crew)
    return standing / (_SCALE + abs(standing))


def _prospects(game: Table, burglar: Burglar) -> float:
    if burglar.is_on_roof:
        # Stealth still counts, or a burglar with plenty would be loath to leave.
        return _ESCAPE + danger.stealth_worth(burglar)
    worth = danger.stealth_worth(burglar) + sum(1.5 for item in burglar.items if isinstance(item, Tool))
    if not burglar.is_inside:
        return worth
    target = goals.target_floor(game, burglar)
    steps = goals.steps_to_go(game, burglar, burglar.room, target) + goals.CLIMB * (goals.ROOF - target)
    worth -= _STEP * steps
    if burglar is game.active:
        worth -= danger.risk(game, burglar, burglar.room, game.this_turn.actions)
    elif burglar.room.z == game.active.room.z:
        worth -= 0.4 * danger.risk(game, burglar, burglar.room, 0)
    return worth
