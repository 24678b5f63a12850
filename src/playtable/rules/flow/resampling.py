"""Sampling a position in which a move is due. For one that waits on a question, see `journal`."""

from __future__ import annotations

from typing import Final

from playtable.errors import RulesError
from playtable.rules.flow.chance import Generator, derive_seed
from playtable.rules.flow.ending import PLAYING
from playtable.rules.flow.journal import offer_digest
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.questions import can_act, find_mover
from playtable.rules.secrets.ledger import folded_in

MOST_GUESSES: Final = 2_000


def _prospect(flow: Flow, seat: int) -> int:
    """A digest of who may move, and of what the seat may do."""
    digest = flow.due
    if flow.groups:
        for part in flow.groups[-1]:
            digest = folded_in(digest, int(can_act(flow, part.seat)))
    return offer_digest(flow, digest) if can_act(flow, seat) else digest


def redraw_between_moves(flow: Flow, seat: int, seed: int) -> None:
    """Guess until the same seats may act and this one has the same moves, or else until anybody may act."""
    is_playing = flow.ending.outcome == PLAYING
    wanted = _prospect(flow, seat) if is_playing else 0
    for attempt in range(2 * MOST_GUESSES):
        flow.secrets.redraw(seat, Generator(derive_seed(seed, attempt)))
        if not is_playing or (
            find_mover(flow) and (attempt >= MOST_GUESSES or _prospect(flow, seat) == wanted)
        ):
            return
    raise RulesError(
        f"Nobody has a move in any guess at what seat {seat} has not seen. "
        "Say what having one gives away with `show`, `tell` or `rule_out`."
    )
