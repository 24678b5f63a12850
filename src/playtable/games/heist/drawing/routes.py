"""Where the guard will walk, and the way to the selected room."""

from __future__ import annotations

import functools
import heapq
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, takewhile

from playtable.games.heist import moving
from playtable.games.heist.drawing.hazards import Hazard, hazard_of, warning_of_ending
from playtable.games.heist.drawing.outlook import Maze, Outlook
from playtable.games.heist.happenings import Mishap
from playtable.games.heist.plan import COMPASS, PLAN
from playtable.games.heist.table import Table
from playtable.rules import Cell
from playtable.scene import Play


@dataclass(frozen=True)
class Patrol:
    rooms: tuple[Cell, ...]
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
    route = _route(look.maze, start, goal)
    return Patrol((start, *route), _steps_along(look, start, route))


@functools.lru_cache(maxsize=2048)
def _route(maze: Maze, start: Cell, goal: Cell) -> list[Cell]:
    return maze.walls.route(start, goal, prefer=COMPASS) or []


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


def end_turn(look: Outlook) -> Play | None:
    click, here = look.play("end"), look.game.active.position
    patrol = None if click is None or here is None else patrol_of(look, here.z)
    if click is None or patrol is None:
        return click
    return replace(click, warning=warning_of_ending(look.game, list(patrol.rooms[1 : patrol.steps + 1])))


def way_to_selected(look: Outlook) -> list[Cell]:
    """Return the rooms that the active burglar would Move through. Another floor must be one Move away."""
    game, goal = look.game, look.selected
    start = game.active.position
    if start is None or goal is None or goal == start or not look.starting("end"):
        return []
    if goal in moving.ways_out(game, game.active, start):
        return [goal]
    return _cheapest_way(game, start, goal) if goal.z == start.z else []


def _cheapest_way(game: Table, start: Cell, goal: Cell) -> list[Cell]:
    """Return the way of fewest actions on one floor, and among those the one of fewest hazards."""
    frontier: list[tuple[int, int, list[Cell]]] = [(0, 0, [start])]
    reached = set()
    while True:
        actions, hazards, way = heapq.heappop(frontier)
        here = way[-1]
        if here == goal:
            return way[1:]
        if here not in reached:
            reached.add(here)
            for room in moving.ways_out(game, game.active, here) & PLAN.layer(start.z):
                price, is_risky = moving.price(game, game.active, room), bool(hazard_of(game, here, room))
                heapq.heappush(frontier, (actions + price, hazards + is_risky, [*way, room]))


def hazards_along(look: Outlook, way: list[Cell]) -> dict[Cell, Hazard]:
    """Return what is known to happen on the way, by the room that is entered."""
    steps = pairwise([look.game.active.room, *way]) if way else ()
    return {room: hazard for origin, room in steps if (hazard := hazard_of(look.game, origin, room))}


def running_costs(look: Outlook, way: list[Cell]) -> list[int]:
    """The actions spent on reaching each room, as far as the crew knows."""
    return list(accumulate(moving.price(look.game, look.game.active, room) for room in way))


def next_move(look: Outlook) -> Play | None:
    """The first Move towards the selected room. It notes where the walk should then be."""
    way = way_to_selected(look)
    if not way:
        return None
    if len(way) > 1:
        return look.play(f"move {way[0]}", room=way[-1].name, via=way[0].name, step=look.viewer.step + 1)
    return look.move(way[0])


def has_walked(look: Outlook) -> bool:
    """Whether the last action was a step of a walk. A question and its answer leave the step behind."""
    return look.viewer.selection.get("step") == look.viewer.step


def is_walking(look: Outlook) -> bool:
    """Whether the next step follows by itself. A walk halts after any mishap, and before any hazard."""
    if not has_walked(look) or look.viewer.selection.get("via") != str(look.game.active.position):
        return False
    has_gone_wrong = any(isinstance(event, Mishap) for event in look.events[look.last_action :])
    return not has_gone_wrong and not hazards_along(look, way_to_selected(look)[:1])
