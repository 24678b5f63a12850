"""Finding where a game's rules give away what a seat has not seen."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FrameType
from typing import Any, Final, NamedTuple

from playtable.engine import State
from playtable.engine.display.pictures import Look, scene_of, viewer_of
from playtable.engine.display.text import describe_position
from playtable.engine.internals import build_of, live_rules_of, reporting_faults
from playtable.playtest.checking.findings import Finding
from playtable.playtest.checking.outlines import Outline
from playtable.playtest.checking.twins import Pair, Twins, Viewer
from playtable.rules.flow.questions import ask
from playtable.rules.secrets.redaction import Unseen
from playtable.scene.registry import drawing_of

CHANNELS: Final[Mapping[str, Callable[[State, Viewer], object]]] = {
    "legal actions": lambda state, viewer: None if viewer is None else state.legal_actions(viewer),
    "active seats": lambda state, viewer: state.seats,
    "view": lambda state, viewer: state.view(viewer),
    "log": lambda state, viewer: state.log(viewer),
    "right to undo": lambda state, viewer: viewer is not None and state.can_undo(viewer),
}
"""What a viewer is sent at every step. Of those that differ, the first is the cause."""

_STARTING_COST: Final = 5
"""About how many steps it costs to make a twin."""


class Leak(NamedTuple):
    """A way in which a viewer can tell two games apart, though nothing that it saw or was told differs."""

    channel: str
    viewer: Viewer
    pair: Pair


def find_leaks(
    states: Sequence[State],
    rng: random.Random,
    steps: int,
    channels: Mapping[str, Callable[[State, Viewer], object]] = CHANNELS,
) -> Iterator[Leak]:
    """Compare a game with twins of it, for every seat and the spectator.

    Args:
        states: The game under CPython, from its start and after each action.
        steps: About how many steps of twins to play.
    """
    twins = Twins(states, rng)
    while steps > 0:
        steps -= _STARTING_COST
        for place, pair in enumerate(twins.pairs()):
            steps -= 1 if place else pair.first.step
            yield from (Leak("question", viewer, pair) for viewer in pair.bystanders)
            for viewer in pair.viewers.copy():
                for name, read in channels.items():
                    if read(pair.first.state, viewer) != read(pair.second.state, viewer):
                        pair.viewers.remove(viewer)
                        yield Leak(name, viewer, pair)
                        break


def finding_of(leak: Leak, outline: Outline) -> Finding:
    """Say where the rules cause a leak, and how to rewrite them."""
    first, second = leak.pair.first.state, leak.pair.second.state
    if leak.channel == "question":
        message = (
            "whether this question is asked depends on something hidden, and everybody sees who is asked. "
            "Unless that is meant, ask in any case: `self.may_choose(seat, prompt, [what it could play])`. "
            "If it is, say so first with `show`, `tell` or `self.log`."
        )
        return Finding("warning", _place_of_question(first) or outline.where, message, first.record())
    if leak.channel in ("legal actions", "active seats"):
        seats = [leak.viewer] if leak.channel == "legal actions" else range(first.game.players)
        odd = {
            action
            for seat in seats
            for action in {*first.legal_actions(seat)} ^ {*second.legal_actions(seat)}
        }
        moves = sorted(filter(None, (outline.move_of(first.game, action) for action in odd)))
        name, where = outline.moves[moves[0]] if moves else ("a move", outline.where)
        message = (
            f"whether `{name}` is legal depends on something that its player has not seen, and so gives "
            "that away. Allow the move in any case and let it fail, or first show the player that thing."
            if leak.channel == "legal actions"
            else "who may act depends on something hidden, and everybody sees who may. Let the same seats "
            "act in any case, and leave it to `legal` what they may do."
        )
        return Finding("warning", where, message, first.record())
    message = (
        f"the {leak.channel} of {_called(leak.viewer)} depends on something hidden from it. Keep hidden "
        "cards in a `Pile` or `Hand` and move them with `deal` or `give`, and hidden values in a `Secret`."
    )
    return Finding("error", outline.where, message, first.record())


def unseen_reads(state: State) -> Iterator[Finding]:
    """Draw and describe a position for every viewer, and report where that reads a hidden thing."""
    rules = live_rules_of(state)
    for viewer in (None, *range(state.game.players)):
        in_text, in_drawing = Unseen(), Unseen()
        with reporting_faults(state, "describing"):
            describe_position(build_of(state.game), rules, viewer, in_text)
        if drawing_of(type(rules)) is not None:
            scene_of(state, viewer_of(state, Look(seat=viewer)), in_drawing)
        for unseen, what, seat in (
            (in_text, "`describe`", "seat"),
            (in_drawing, "the drawing", "viewer.seat"),
        ):
            if unseen.first_use is not None:
                message = (
                    f"{what} reads something that {_called(viewer)} cannot know, and gets `?` in its place. "
                    f"Read piles with `known_to({seat})`, and a secret only if `is_known({seat})`. "
                    "If an attribute is no secret, drop its `_`, or annotate a shuffled list `Open[...]`."
                )
                yield Finding("error", unseen.first_use, message, state.record())


def _called(viewer: Viewer) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def _place_of_question(state: State) -> str | None:
    """Play the last action again, and return the `file:line` in the rules of the last question asked."""
    places: list[str] = []

    def note(frame: FrameType, event: str, _: Any) -> None:
        caller = frame if event == "call" and frame.f_code is ask.__code__ else None
        while caller is not None and caller.f_globals["__name__"].startswith("playtable.rules."):
            caller = caller.f_back
        if caller is not None:
            places.append(f"{caller.f_code.co_filename}:{caller.f_lineno}")

    earlier, (seat, action) = state.copy(), state.history[-1]
    earlier.rewind(len(state.history) - 1)
    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        earlier.apply(action, seat)
    finally:
        sys.setprofile(profiler)
    return places[-1] if places else None
