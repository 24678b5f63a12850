"""Active seats: who acts within a turn when it is not simply the turn's owner, and in which stage."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from playtable.errors import RulesError, suggest
from playtable.rules.flow.plan import NONE

if TYPE_CHECKING:
    from playtable.rules.flow.loop import Flow


@dataclass(eq=False)
class Part:
    """An active seat's share of a turn. On a change of stage it is replaced, never reused."""

    seat: int
    stage: int
    moves_left: int
    fresh: bool = False
    """Whether the move or hook that is now running called this seat in."""


def stage_named(flow: Flow, name: str) -> int:
    for index, stage in enumerate(flow.phase.stages):
        if stage.name == name:
            return index
    names = [stage.name for stage in flow.phase.stages]
    raise RulesError(f'This turn has no stage "{name}". {suggest(name, names)}')


def open_group(flow: Flow, seats: list[int], stage: int, moves: int) -> list[Part]:
    """Let only these seats act, going round from the turn's owner, until each is done."""
    group: list[Part] = []
    seat = flow.turn_owner
    for _ in range(flow.seat_count):
        if seat in seats and not flow.is_eliminated(seat):
            group.append(Part(seat, stage, moves))
        seat = flow.seat_after(seat)
    if group:
        flow.groups.append(group)
    if stage != NONE:
        for part in group.copy():
            if part in group:
                _enter_stage(flow, part)
    return group


def _enter_stage(flow: Flow, part: Part) -> None:
    stage = flow.phase.stages[part.stage]
    part.moves_left = stage.max_moves
    if stage.on_begin is not None:
        before = flow.current
        flow.current = part.seat
        stage.on_begin(flow.game)
        flow.current = before


def settle(flow: Flow) -> None:
    """Note that the move or hook that called the active seats in is over."""
    for group in flow.groups:
        for part in group:
            part.fresh = False


def acting_part(flow: Flow) -> Part | None:
    """The part in which `current` acts, in preference to one that it has only just been given."""
    fallback: Part | None = None
    for group in reversed(flow.groups):
        for part in group:
            if part.seat == flow.current:
                if not part.fresh:
                    return part
                fallback = part
    return fallback


def spend_move(flow: Flow, part: Part) -> None:
    part.moves_left -= 1
    if part.moves_left <= 0:
        leave_stage(flow, part)


def leave_stage(flow: Flow, part: Part) -> None:
    """Go on to the next stage, or stop being active. A part that has already gone is left alone."""
    for group in flow.groups:
        if part in group:
            following = NONE if part.stage == NONE else flow.phase.stages[part.stage].next
            if following == NONE:
                _remove(flow, part)
            else:
                successor = Part(part.seat, following, 0, part.fresh)
                group[group.index(part)] = successor
                _enter_stage(flow, successor)
            return


def dismiss_seat(flow: Flow, seat: int) -> None:
    for part in [part for group in flow.groups for part in group if part.seat == seat]:
        _remove(flow, part)


def dismiss_settled(flow: Flow) -> None:
    """Send away every active seat but those that the running move or hook has called in."""
    for part in [part for group in flow.groups for part in group if not part.fresh]:
        _remove(flow, part)


def _remove(flow: Flow, part: Part) -> None:
    for index, group in enumerate(flow.groups):
        if part in group:
            group.remove(part)
            if not group:
                del flow.groups[index]
            return
