"""Where the guard will walk, and the way to the selected room."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate, takewhile

from playtable.games.heist import moving
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.plan import PLAN
from playtable.rules import Cell
from playtable.scene import Play


@dataclass(frozen=True)
class Patrol:
    rooms: list[Cell]
    """From the guard's room to its destination."""
    steps: int
    """How many of those steps its next phase covers."""

    @property
    def halt(self) -> Cell | None:
        """Where that phase stops, if short of the destination."""
        return self.rooms[self.steps] if self.steps < len(self.rooms) - 1 else None


def patrol_of(look: Outlook, floor: int) -> Patrol | None:
    start, goal = look.now.guard_room(floor), look.now.destination(floor)
    if start is None or goal is None:
        return None
    route = look.game.building.route(start, goal)
    return Patrol([start, *route], _steps_along(look, start, route))


def _steps_along(look: Outlook, start: Cell, route: list[Cell]) -> int:
    game, floor = look.game, start.z
    under_way = list(takewhile(lambda beat: beat.floor == floor, look.beats))
    if len(under_way) > 1:
        return min(len(under_way) - 1, len(route))
    alarms = look.now.alarms & PLAN.layer(floor)
    is_distracted = game.bird == start and not alarms and any(each.role.bird_distracts for each in game.crew)
    if game.guards[floor].has_snack or is_distracted:
        return 0
    left = look.now.speed(floor) + len(alarms)
    for taken, room in enumerate(route, 1):
        left -= 2 if game.bird == room and any(each.role.bird_delays for each in game.crew) else 1
        if left <= 0:
            return taken
    return len(route)


def way_to_selected(look: Outlook) -> list[Cell]:
    """The rooms that the active burglar would Move through. A shortcut counts only as a single Move."""
    game, goal = look.game, look.selected
    start = game.active.position
    if start is None or goal is None or goal == start or not look.starting("end"):
        return []
    if goal in moving.ways_out(game, game.active, start):
        return [goal]
    return game.building.route(start, goal) if goal.z == start.z else []


def running_costs(look: Outlook, way: list[Cell]) -> list[int]:
    """The actions spent on reaching each room, as far as the crew knows."""
    return list(accumulate(moving.price(look.game, look.game.active, room) for room in way))


def next_move(look: Outlook) -> Play | None:
    """The first Move towards the selected room. It notes where the walk should then be."""
    way = way_to_selected(look)
    if not way:
        return None
    action = f"move {way[0]}"
    if len(way) > 1:
        return look.play(action, room=way[-1].name, via=way[0].name, step=look.viewer.step + 1)
    return look.play(action, room=way[0].name) if way[0] in look.now.hidden else look.play(action)


def is_walking(look: Outlook) -> bool:
    """A question and its answer leave the step behind, and a failed gate or a fall misses the room."""
    selection = look.viewer.selection
    return selection.get("step") == look.viewer.step and selection.get("via") == str(
        look.game.active.position
    )
