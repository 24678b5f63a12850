"""Active seats: who acts within a turn when it is not simply the turn's owner, and in which stage."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from playtable.errors import RulesError, suggest
from playtable.rules.flow.plan import NONE

if TYPE_CHECKING:
    from playtable.rules.flow.loop import Flow


@dataclass(eq=False)
class ActiveSeat:
    """A seat that may act, with its stage and the moves left to it. A change of stage replaces it."""

    seat: int
    stage: int
    moves_left: int
    fresh: bool = False
    """Whether the move or hook that is now running called this seat in."""
    has_skipped: bool = False
    """Whether it has said that it has no move. It stays active, since another seat's move may give it one."""


def stage_named(flow: Flow, name: str) -> int:
    """Return the index of a stage of the present turn."""
    for index, stage in enumerate(flow.phase.stages):
        if stage.name == name:
            return index
    names = [stage.name for stage in flow.phase.stages]
    raise RulesError(f'This turn has no stage "{name}". {suggest(name, names)}')


def open_group(flow: Flow, seats: list[int], stage: int, moves: int) -> list[ActiveSeat]:
    """Let only these seats act, going round from the turn's owner, until each is done."""
    group: list[ActiveSeat] = []
    seat = flow.turn_owner
    for _ in range(flow.seat_count):
        if seat in seats and not flow.is_eliminated(seat):
            group.append(ActiveSeat(seat, stage, moves))
        seat = flow.seat_after(seat)
    if group:
        flow.groups.append(group)
    if stage != NONE:
        for active in group.copy():
            if active in group:
                _enter_stage(flow, active)
    return group


def _enter_stage(flow: Flow, active: ActiveSeat) -> None:
    stage = flow.phase.stages[active.stage]
    active.moves_left = stage.max_moves
    if stage.on_begin is not None:
        before = flow.current
        flow.current = active.seat
        stage.on_begin(flow.game)
        flow.current = before


def settle(flow: Flow) -> None:
    """Note that the move or hook that called the active seats in is over."""
    for group in flow.groups:
        for active in group:
            active.fresh = False


def acting_seat(flow: Flow) -> ActiveSeat | None:
    """Return the entry under which `current` acts, in preference to one that it has only just been given."""
    fallback: ActiveSeat | None = None
    for group in reversed(flow.groups):
        for active in group:
            if active.seat == flow.current:
                if not active.fresh:
                    return active
                fallback = active
    return fallback


def spend_move(flow: Flow, active: ActiveSeat) -> None:
    """Count a move against a seat's limit."""
    active.moves_left -= 1
    if active.moves_left <= 0:
        leave_stage(flow, active)


def leave_stage(flow: Flow, active: ActiveSeat) -> None:
    """Go on to the next stage, or stop being active. An entry that has already gone is left alone."""
    for group in flow.groups:
        if active in group:
            following = NONE if active.stage == NONE else flow.phase.stages[active.stage].next
            if following == NONE:
                _remove(flow, active)
            else:
                successor = ActiveSeat(active.seat, following, 0, active.fresh)
                group[group.index(active)] = successor
                _enter_stage(flow, successor)
            return


def dismiss_seat(flow: Flow, seat: int) -> None:
    """Take a seat out of every group of active seats."""
    for active in [active for group in flow.groups for active in group if active.seat == seat]:
        _remove(flow, active)


def dismiss_settled(flow: Flow) -> None:
    """Send away every active seat but those that the running move or hook has called in."""
    for active in [active for group in flow.groups for active in group if not active.fresh]:
        _remove(flow, active)


def _remove(flow: Flow, active: ActiveSeat) -> None:
    for index, group in enumerate(flow.groups):
        if active in group:
            group.remove(active)
            if not group:
                del flow.groups[index]
            return
