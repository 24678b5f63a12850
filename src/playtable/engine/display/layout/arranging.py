"""The steps from a position to its automatic table, and to its cover."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from playtable.engine.display.layout.controls import Controls
from playtable.engine.display.layout.desktop import card_table, round_maps
from playtable.engine.display.layout.entries import is_cramped
from playtable.engine.display.layout.faces import initials, is_wordy, small_card
from playtable.engine.display.layout.inventory import Fact, Inventory, in_words
from playtable.engine.display.layout.maps import Marks, has_maps, maps_of
from playtable.engine.display.layout.panels import Panels
from playtable.engine.display.layout.phone import on_a_phone
from playtable.engine.display.layout.picking import Batch, Picking, picking_for
from playtable.engine.display.layout.recent import Recent
from playtable.engine.display.layout.recipes import Recipes
from playtable.engine.display.layout.stock.scores import running_scores
from playtable.engine.display.layout.stock.sorting import take_stock
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.layout.usage import usage_of
from playtable.engine.display.layout.zones import Zones
from playtable.engine.display.projections import projection_of
from playtable.engine.display.text import cells_in
from playtable.rules.actions.numbering import Move
from playtable.rules.boards import Graph, Links
from playtable.rules.flow.log import several_asked
from playtable.rules.schema.nodes import titled
from playtable.scene import (
    Canvas,
    Column,
    Gradient,
    Group,
    Rect,
    Row,
    Scene,
    Shape,
    Viewer,
    seat_colour,
    seat_token,
)
from playtable.scene.paint import named_colour
from playtable.scene.parts.cards import CARD_ACROSS, CARD_DOWN, back
from playtable.scene.viewer import Changes

if TYPE_CHECKING:
    from playtable.engine.state import State

_FELT: Final = Gradient(("#234a40", "#13241f"), radial=True)
_SIDE: Final = 300
"""The width of what a drawing moves to the left or the right."""
_UNCHANGED: Final = Changes()
_shared: tuple[object, Inventory] | None = None
"""The latest inventory, after the projection and the names that it was made from."""


def _inventory(state: State, viewer: Viewer, changes: Changes) -> Inventory:
    global _shared
    rules, seat, shared = state._shown(), viewer.seat, _shared
    position = projection_of(state, seat)
    # Where nothing is hidden, all who look at a position are given the same projection.
    if changes == _UNCHANGED and shared and shared[0] == (position, tuple(viewer.names)):
        return shared[1]
    found = take_stock(position, usage_of(state.game._build), viewer.names, seat, changes)
    if rules.phase is not None and len(rules.phases) != 1 and "phase" not in changes.hide:
        found.facts.insert(0, Fact("Phase", titled(rules.phase).lower(), attribute="phase"))
    if "score" not in changes.hide and not any(fact.is_score for fact in found.facts):
        final = (viewer.result or {}).get("scores")
        scores = dict(enumerate(final)) if final else running_scores(position, len(viewer.names))
        for owner, score in scores.items():
            found.note(
                changes.titles.get("score", "Score"), in_words(score), owner, is_score=True, attribute="score"
            )
    if not found.trim() and changes == _UNCHANGED:
        _shared = (position, tuple(viewer.names)), found
    return found


def _last_move(state: State, seat: int | None, found: Inventory) -> tuple[int | None, set[str]]:
    """Return who acted last, and the places on maps that the last move and the answers after it picked."""
    build, entry = state.game._build, state._shown()._flow.decisions.log
    mover, picked = None, set[str]()
    while entry is not None:
        if entry.number is not None:
            mover = entry.seat if mover is None else mover
            is_elsewhere = entry.seat != seat and (
                found.far_maps or any(area.seat is not None and area.is_rows for area in found.areas)
            )
            if is_elsewhere or not (entry.is_for(seat) and has_maps(found)):
                break
            recipes = Recipes(found, usage_of(build), build.actions.action_space, entry.seat)
            picked |= {pick.spot for pick in recipes.of(build.actions[entry.number]).picks}
            if isinstance(build.actions.action_space.meaning(entry.number)[0], Move):
                break
        entry = entry.previous
    return mover, picked


def _marks(state: State, viewer: Viewer, found: Inventory) -> Marks:
    flow, build = state._shown()._flow, state.game._build
    mover, latest = _last_move(state, viewer.seat, found)
    named = [named_colour(name) for name in build.seat_names]
    is_named = all(named) and len(set(named)) == len(named)
    colours = [colour if colour and is_named else seat_colour(seat) for seat, colour in enumerate(named)]
    units = [face.title for zone in found.zones if zone.style == "roster" for face in zone.faces if face]
    short_names = initials(list(dict.fromkeys(units))) if is_cramped(viewer) else {}
    winning = set(cells_in(flow.ending.highlight))
    return Marks(viewer.names, tuple(colours), mover, latest, winning, short_names)


def _picking(state: State, viewer: Viewer, found: Inventory) -> Picking:
    seat, build = viewer.seat, state.game._build
    if seat is None or not viewer.actions:
        return Picking([], {})
    recipes = list(
        map(Recipes(found, usage_of(build), build.actions.action_space, seat).of, state.legal_actions(seat))
    )
    own = (zone for zone in found.zones if zone.seat == seat and zone.style == "cards" and not zone.is_loose)
    hand = [face.name for zone in own for face in zone.faces if face is not None]
    active = None if viewer.prompt else state._shown()._flow.active_seat(seat)
    moves_left = 1 if active is None else active.moves_left
    several = several_asked(state._shown()._flow.decisions.log) if viewer.prompt else None
    return picking_for(recipes, viewer.selection, seat, hand, moves_left, is_cramped(viewer), several)


def automatic_scene(state: State, viewer: Viewer, changes: Changes | None = None) -> Scene:
    """Return the table that a seat's projection makes, with what the game's own drawing changes in it."""
    rules, changes = state._shown(), changes or _UNCHANGED
    found = _inventory(state, viewer, changes)
    marks = _marks(state, viewer, found)
    picking = _picking(state, viewer, found)
    targets = Targets(found, picking, viewer.seat, viewer.prompt or "")
    eliminated = [seat for seat in rules.seats if rules._flow.is_eliminated(seat)]
    panels = Panels(found, Zones(targets, viewer, marks, Recent(state, viewer)), eliminated, changes)
    bar = Controls(found, picking, targets, viewer, marks.colours, marks.latest).bar()
    arrange = on_a_phone if is_cramped(viewer) else round_maps if has_maps(found) else card_table
    scene = arrange(panels, bar)
    _dock(scene, panels)
    scene.seat_colours = marks.colours
    scene.background = (
        None if any(not isinstance(area.topology, Graph | Links) for area in found.areas) else _FELT
    )
    scene.after = picking.after if isinstance(picking, Batch) else None
    return scene


def _dock(scene: Scene, panels: Panels) -> None:
    """Add the parts that the drawing moves to an edge. On a phone, the sides' go on top."""
    for edge, widgets in panels.docked.items():
        if edge in ("left", "right") and not is_cramped(panels.drawing.viewer):
            setattr(scene, edge, Column([Column(widgets, pad=8), getattr(scene, edge)], width=_SIDE, gap=0))
        else:
            edge, row = (
                "bottom" if edge == "bottom" else "top",
                Row(widgets, wrap=True, justify="center", pad=6),
            )
            setattr(scene, edge, Column([row, getattr(scene, edge)], gap=0))


def automatic_cover(state: State, viewer: Viewer) -> Canvas:
    """The board as it stands, or else a fan of the game's cards, or else the seats' pieces."""
    found = _inventory(state, viewer, _UNCHANGED)
    marks = _marks(state, viewer, found)
    shapes: list[Shape] = [Rect(0, 0, 320, 200, fill=_FELT)]
    known = {face.name: face for zone in found.zones if not zone.is_loose for face in zone.faces if face}
    cards = (
        small_card(face, CARD_DOWN, marks.colours, False) for face in known.values() if not is_wordy(face)
    )
    fronts = [card.shapes for card in cards if isinstance(card, Canvas) and card.across == CARD_ACROSS]
    maps = maps_of(found, Targets(found, Picking([], {}), None), marks, (600, 368), None)
    if board := next((each.canvas for each in maps), None):
        scale = min(300 / board.across, 184 / board.down)
        shapes.append(
            Group(board.shapes, 160 - scale * board.across / 2, 100 - scale * board.down / 2, scale=scale)
        )
    elif any(not zone.is_loose for zone in found.zones):
        fan = [back(), *fronts[:: max(1, len(fronts) // 4)][:4]]
        fan = [back() for _ in range(5 - len(fan))] + fan
        for place, drawn in enumerate(fan):
            held = Group(drawn, -CARD_ACROSS / 2, -CARD_DOWN - 90)
            shapes.append(Group([held], 160, 275, scale=1.4, rotate=14 * (place - 2)))
    else:
        count = min(len(marks.colours), 5)
        for seat in range(count):
            shapes.append(seat_token(seat, 160 + 60 * (seat - (count - 1) / 2), 100, 26, marks.colours[seat]))
    return Canvas(320, 200, shapes)
