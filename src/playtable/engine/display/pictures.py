"""Drawing a state for one person: with the game's own drawing, or else the automatic layout."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from playtable.engine.display.layout import automatic_cover, automatic_scene
from playtable.engine.display.views import result_view
from playtable.errors import RulesError, RulesFault
from playtable.rules.flow.chance import Generator
from playtable.rules.secrets.redaction import Unseen
from playtable.scene import Scene, Viewer, markup, seat_colour
from playtable.scene.attributes import Controls
from playtable.scene.clicks import Notes
from playtable.scene.paint import checked_colour
from playtable.scene.registry import drawing_of
from playtable.scene.svg import standalone
from playtable.scene.tokens import seat_emblem

if TYPE_CHECKING:
    from playtable.engine.state import State

MOST_LISTED: Final = 500
"""The page's plain list of actions stops here."""
_COVER_ACTIONS: Final = 14


@dataclass(frozen=True, kw_only=True)
class Look:
    """Who is looking, and how. See `Viewer`."""

    seat: int | None = None
    names: Sequence[str] = ()
    selection: Notes = field(default_factory=dict)
    memory: Notes = field(default_factory=dict)
    compact: bool = False
    room: tuple[int, int] | None = None
    """By default, a laptop's or a phone's."""
    live: bool = True
    still: bool = False
    can_undo: bool = False
    is_shared: bool = False
    """Whether several seats use this screen."""


@dataclass(frozen=True)
class Picture:
    """A position as a seat sees it, which shows itself in a notebook."""

    html: str = field(repr=False)
    """Without the style sheet that it needs."""

    def _repr_html_(self) -> str:
        return f"<style>{markup.stylesheet()}</style>{self.html}"


def viewer_of(state: State, look: Look) -> Viewer:
    """Return what a drawing is told about the person looking."""
    rules, seat, finish = state._shown(), look.seat, state._position.finish
    decisions = rules._flow.decisions
    playing = look.live and seat is not None
    width, height = look.room or ((350, 750) if look.compact else (1350, 700))
    return Viewer(
        seat=seat,
        names=tuple(look.names) or tuple(name[:1].upper() + name[1:] for name in state.game.seat_names),
        acting=state.seats,
        actions=[str(action) for action in state.legal_actions(seat)] if playing else [],
        prompt=state.prompt if playing and seat == decisions.seat else None,
        step=decisions.count,
        result=None if finish is None else result_view(rules, finish),
        can_undo=playing and look.can_undo,
        selection=look.selection,
        memory=look.memory,
        compact=look.compact,
        width=width,
        height=height,
        live=look.live,
        still=look.still,
        _read_log=lambda: state.log(seat),
        _read_events=lambda: state.events(seat, names=look.names),
        _lay_out=functools.partial(automatic_scene, state),
    )


def scene_of(state: State, viewer: Viewer, unseen: Unseen | None = None) -> Scene:
    """Draw a position with the game's own drawing, which reads the viewer's copy of it, or automatically.

    Args:
        unseen: What stands for hidden things in that copy. Give one to learn whether the drawing used it.
    """
    rules, automatic = state._shown(), functools.partial(automatic_scene, state, viewer)
    own = drawing_of(type(rules))
    with state._watching("describing"):
        if own is None:
            return automatic()
        redactor = state.game._build.redactor
        return redactor.show(rules, viewer.seat, lambda copy: own.draw(copy, viewer), automatic, unseen)


def picture_of(state: State, look: Look, *, in_fragments: bool = False) -> dict[str, Any]:
    """Return what the table's page shows, ready for JSON. See `markup.live`."""
    viewer = viewer_of(state, look)
    scene = scene_of(state, viewer)
    with state._watching("describing"):
        picture = markup.live(
            scene,
            Controls(frozenset(viewer.actions).__contains__, viewer.can_undo),
            in_fragments=in_fragments,
        )
        colours = scene.seat_colours or [seat_colour(seat) for seat in range(state.game.players)]
        picture["colours"] = [checked_colour(colour) for colour in colours]
    if drawing_of(type(state._shown())) is None:
        picture["emblems"] = [seat_emblem(seat) for seat in range(state.game.players)]
    picture["actions"] = viewer.actions[:MOST_LISTED]
    picture["private"] = look.is_shared and look.seat is not None and _knows_more(state, look.seat)
    return picture


def _knows_more(state: State, seat: int) -> bool:
    """Whether the seat has something to hide from somebody who shares its screen."""
    if state._shown()._flow.concealment.policy.redacted_attributes and drawing_of(type(state._shown())):
        return True
    return state._has_secrets() and (
        state.log(seat) != state.log() or state.view(seat)["position"] != state.view()["position"]
    )


def still_of(state: State, seat: int | None, compact: bool = False) -> Picture:
    """Draw a position for a page with no script, such as a notebook or a report."""
    scene = scene_of(state, viewer_of(state, Look(seat=seat, live=False, still=True, compact=compact)))
    with state._watching("describing"):
        return Picture(markup.still(scene))


def cover_of(state: State) -> str:
    """A game's picture for the lobby, as an SVG file. It shows seat 0's cards, so give it no live game."""
    own = drawing_of(type(state._shown()))
    if own is not None and own.cover is not None:
        with state._watching("describing"):
            return standalone(own.cover())
    state = _under_way(state)
    with state._watching("describing"):
        return standalone(automatic_cover(state, viewer_of(state, Look(seat=0, live=False))))


def _under_way(state: State) -> State:
    """Play some random actions, but stop short of the game's end or of a fault."""
    rng = Generator(3)
    for _ in range(_COVER_ACTIONS if state.result is None else 0):
        following = state.copy()
        try:
            actions = following.legal_actions()
            following.apply(actions[rng.below(len(actions))])
        except (RulesError, RulesFault):
            break
        if following.result is not None:
            break
        state = following
    return state
