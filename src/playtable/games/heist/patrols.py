"""The guard phase, and a guard's step."""

from __future__ import annotations

from playtable.games.heist.guards import Guard
from playtable.games.heist.happenings import Announced, GuardStepped, GuardStopped
from playtable.games.heist.plan import only
from playtable.games.heist.rooms import watch
from playtable.games.heist.table import Table
from playtable.rules import Cell


def move_guards(game: Table) -> None:
    """The last step of a turn."""
    burglar = game.active
    own_guard = game.guard_of(burglar)
    if burglar.is_behind_guard and game.has_guard(burglar.room):
        game.spot(burglar)
    if not game.this_turn.is_rota_swapped:
        guard_phase(game, own_guard)
        return
    for guard in game.guards:
        if guard is not own_guard and guard.is_awake:
            guard_phase(game, guard)


def guard_phase(game: Table, guard: Guard) -> None:
    alarms = game.building.alarms_on(guard.floor)
    if guard.has_snack:
        guard.has_snack = False
        game.log(GuardStopped(guard.floor + 1, "eat the Snack"))
        return
    if game.bird == guard.room and not alarms and any(each.role.bird_distracts for each in game.crew):
        game.bird = None
        game.log(GuardStopped(guard.floor + 1, "watch the bird, which then flies back"))
        return
    steps = guard.speed + len(alarms) + game.this_turn.extra_guard_steps
    while steps > 0:
        step(game, guard, guard.route[0])
        steps -= 1
        if game.bird == guard.room and steps > 0 and any(each.role.bird_delays for each in game.crew):
            game.log(Announced("The bird costs it a step."))
            steps -= 1


def step(game: Table, guard: Guard, room: Cell) -> None:
    land(game, guard, room)
    guard.update_destination(game)


def land(game: Table, guard: Guard, room: Cell) -> None:
    """All of a step but the new destination."""
    guard.position = room
    game.log(GuardStepped(guard.floor + 1, room))
    game.remove_alarms(only(room))

    seen = [burglar for burglar in game.inside() if room in game.sight_lines(burglar.room)]
    # Cover goes to those with the least stealth, and then by crew order.
    for burglar in sorted(seen, key=lambda each: each.stealth):
        game.spot(burglar)

    for burglar in game.inside():
        watch(game, room, burglar.room)
