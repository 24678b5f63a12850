"""Finding the decision that is due, and taking it at random in playouts."""

from __future__ import annotations

from typing import TypeVar

from playtable.compiler.digests import atom_digest, keeps_text
from playtable.compiler.primitives import Shown, is_compiled
from playtable.rules.actions.dispatch import SKIP
from playtable.rules.flow.active_seats import leave_stage, settle
from playtable.rules.flow.decisions import sort_unique
from playtable.rules.flow.journal import REFRESH, answer, open_journal, take_action
from playtable.rules.flow.loop import CONSTRUCTING, IN_TURN, LISTING, Flow
from playtable.rules.flow.plan import NONE, UNLIMITED

T = TypeVar("T")


def list_moves(flow: Flow, seat: int) -> bool:
    """Put a seat's legal moves in `offered`, and say whether there are any."""
    offered = flow.decisions.offered
    offered.clear()
    flow.decisions.seat = flow.current = seat
    flow.moment = LISTING
    concealment = flow.concealment
    if concealment.policy.skip != NONE:
        concealment.forget_reads()
    flow.menus.offer(flow.game, flow.menu_of(seat), offered)
    if concealment.policy.skip != NONE and not offered and concealment.has_read_unseen:
        # To pass over the seat would tell everybody what it does not hold.
        active = flow.active_seat(seat)
        if active is not None and not active.has_skipped:
            offered.append(concealment.policy.skip)
    flow.moment = IN_TURN
    flow.current = flow.turn_owner
    sort_unique(offered)
    return len(offered) > 0


def follow_journal(flow: Flow) -> None:
    """From a checkpoint, set the game up or make the move that heads the journal."""
    decisions = flow.decisions
    open_journal(flow)
    if flow.moment == CONSTRUCTING:
        flow.begin()
        return
    seat, number = decisions.journal[0], decisions.journal[1]
    decisions.cursor = 2
    if seat == REFRESH:
        flow.check()
        flow.advance()
        return
    if decisions.is_guessing:
        list_moves(flow, seat)
        number = take_action(flow)
    flow.play(seat, number)


def await_move(flow: Flow) -> None:
    """Find the first seat that can move, and list its moves."""
    while not find_mover(flow):
        _pass_over(flow)
    flow.decisions.check_limit()


def find_mover(flow: Flow) -> bool:
    """Make the first active seat with a legal move the one that is due, and say whether there is one."""
    for place in range(_active_count(flow)):
        flow.due = _active_seat(flow, place)
        if list_moves(flow, flow.due):
            return True
    return False


def first_seat(flow: Flow) -> int:
    """Return the first of the seats that may act."""
    return flow.decisions.seat if flow.decisions.asking else flow.due


def can_act(flow: Flow, seat: int) -> bool:
    """Say whether a seat has a decision now. If so, `offered` is its list afterwards."""
    decisions = flow.decisions
    if seat == decisions.seat:
        return len(decisions.offered) > 0
    if decisions.asking or (seat != flow.due and flow.active_seat(seat) is None):
        return False
    return list_moves(flow, seat)


def _active_count(flow: Flow) -> int:
    return len(flow.groups[-1]) if flow.groups else 1


def _active_seat(flow: Flow, place: int) -> int:
    return flow.groups[-1][place].seat if flow.groups else flow.turn_owner


def _pass_over(flow: Flow) -> None:
    """Deal with there being no legal move for any seat that may act."""
    flow.note_idle_step()
    flow.secrets.clock += 1
    if flow.concealment.policy.is_active:
        flow.concealment.begin_hook()
    flow.current = flow.turn_owner
    # A seat that cannot move is not held to `min_moves`.
    flow.credit = UNLIMITED
    if flow.groups:
        settle(flow)
        leave_stage(flow, flow.groups[-1][0])
    else:
        flow.game.on_stuck()
    flow.credit = 0
    flow.check()
    flow.advance()


def play_at_random(flow: Flow) -> None:
    """Make one move of a playout, or deal with there being none."""
    decisions = flow.decisions
    place = 0
    while True:
        seat = _active_seat(flow, place)
        if flow.plan.weighted and decisions.guided:
            number = _pick_by_weight(flow, seat)
        else:
            flow.current = seat
            flow.moment = LISTING
            number = flow.menus.pick(flow.game, flow.menu_of(seat), decisions.rng, decisions.offered)
            flow.moment = IN_TURN
            skip = flow.concealment.policy.skip
            if skip != NONE and number == NONE and list_moves(flow, seat) and decisions.offered[0] == skip:
                number = skip
        if number != NONE:
            break
        place += 1
        if place == _active_count(flow):
            _pass_over(flow)
            return
    decisions.check_limit()
    flow.play(seat, number)


def _pick_by_weight(flow: Flow, seat: int) -> int:
    list_moves(flow, seat)
    offered, rng = flow.decisions.offered, flow.decisions.rng
    flow.menus.keep_for_bots(offered)
    if not offered:
        return NONE
    flow.current = seat
    flow.moment = LISTING
    weights = [max(0.0, flow.menus.weight(flow.game, number)) for number in offered]
    flow.moment = IN_TURN
    total = 0.0
    for weight in weights:
        total += weight
    mark = rng.fraction() * total
    for index, weight in enumerate(weights):
        mark -= weight
        if mark < 0:
            return offered[index]
    return offered[rng.below(len(offered))]


def ask(flow: Flow, seat: int, prompt: Shown[str], options: list[T], stock_answer: int) -> int:
    """Ask a seat for one of the options, and return its index.

    Args:
        stock_answer: `SKIP` or `DONE` to offer that too, which gives -1. Otherwise `NONE`.

    Raises:
        Waiting: If the journal has no answer yet.
    """
    decisions = flow.decisions
    flow.checked_seat(seat)
    numbers = [flow.menus.answer_number(option) for option in options]
    if flow.concealment.policy.is_active:
        flow.concealment.before_question(seat)
    offered = decisions.offered
    offered.clear()
    if stock_answer >= SKIP:
        offered.append(flow.menus.stock_answer(stock_answer))
    offered.extend(numbers)
    sort_unique(offered)
    if not is_compiled():
        decisions.prompt = prompt
    if keeps_text() and flow.secrets.observer is not None:
        decisions.check_limit()  # A question that is cut off is never asked, and has no answer.
        flow.secrets.observer.question_asked(flow, seat, atom_digest(str(prompt)))
    number = answer(flow, seat)
    if number == NONE:
        number = offered[decisions.rng.below(len(offered))]
    decisions.made(seat, number)
    for index in range(len(numbers)):
        if numbers[index] == number:
            return index
    return NONE
