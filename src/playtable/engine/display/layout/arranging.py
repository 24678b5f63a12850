"""Putting the boards, piles and buttons of an automatic table in their places."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from playtable.engine.display.layout.boards import Marks, board_canvas
from playtable.engine.display.layout.faces import CARD_ACROSS, CARD_DOWN, card_back, card_front
from playtable.engine.display.layout.inventory import Fact, Inventory
from playtable.engine.display.layout.panels import Panels, action_bar, is_cramped, is_sideways
from playtable.engine.display.layout.picking import Batch, Picking, picking_for, recipe_of
from playtable.engine.display.layout.recent import Recent
from playtable.engine.display.layout.stock import take_stock
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.text import cells_in
from playtable.rules.schema.nodes import titled
from playtable.rules.schema.project import project
from playtable.scene import (
    MUTED,
    Canvas,
    Column,
    Gradient,
    Group,
    Rect,
    Row,
    Scene,
    Shape,
    Text,
    Tiles,
    Viewer,
    Widget,
    seat_colour,
    seat_token,
)

if TYPE_CHECKING:
    from playtable.engine.state import State

_FELT: Final = Gradient(("#234a40", "#13241f"), radial=True)
_FEW_FACTS: Final = 3
_BESIDE: Final = 380
"""The width of one's own panel on a phone that is held sideways."""
_NAMED_COLOURS: Final = {
    "black": "#2e333d",
    "white": "#f0ece2",
    "red": "#ee5f55",
    "blue": "#55a8f0",
    "green": "#5fcf7f",
    "yellow": "#f2d24b",
    "orange": "#f59f4d",
    "purple": "#b583ee",
}


def _inventory(state: State, viewer: Viewer) -> Inventory:
    rules, seat = state._shown(), viewer.seat
    found = take_stock(project(state.game._build.schema, rules, seat), state.game.options, viewer.names, seat)
    if rules.phase is not None:
        found.facts.insert(0, Fact("Phase", titled(rules.phase).lower()))
    found.trim(seat)
    return found


def _marks(state: State, viewer: Viewer, found: Inventory) -> Marks:
    flow, build = state._shown()._flow, state.game._build
    entry = flow.decisions.log
    while entry is not None and entry.number is None:
        entry = entry.previous
    latest = set()
    if entry is not None and entry.number is not None and entry.is_for(viewer.seat):
        recipe = recipe_of(build.actions[entry.number], build.actions.action_space, found.only_rows)
        latest = {pick.spot for pick in recipe.picks}
    named = [_NAMED_COLOURS.get(name.casefold()) for name in build.seat_names]
    colours = [colour if colour and all(named) else seat_colour(seat) for seat, colour in enumerate(named)]
    return Marks(
        viewer.names, colours, entry.seat if entry else None, latest, set(cells_in(flow.ending.highlight))
    )


def _picking(state: State, viewer: Viewer, found: Inventory) -> Picking:
    seat, action_space = viewer.seat, state.game._build.actions.action_space
    if seat is None or not viewer.actions:
        return Picking([], {})
    recipes = [recipe_of(action, action_space, found.only_rows) for action in state.legal_actions(seat)]
    own = (zone for zone in found.zones if zone.seat == seat and not zone.is_loose)
    hand = [face.name for zone in own for face in zone.faces if face is not None]
    active = None if viewer.prompt else state._shown()._flow.active_seat(seat)
    moves_left = 1 if active is None else active.moves_left
    return picking_for(recipes, viewer.selection, seat, hand, moves_left, is_cramped(viewer))


def automatic_scene(state: State, viewer: Viewer) -> Scene:
    rules = state._shown()
    found = _inventory(state, viewer)
    marks = _marks(state, viewer, found)
    picking = _picking(state, viewer, found)
    targets = Targets(found, picking, viewer.seat)
    eliminated = [seat for seat in rules.seats if rules._flow.is_eliminated(seat)]
    recent = Recent(state, viewer)
    panels = Panels(found, targets, viewer, marks.colours, marks.last_mover, eliminated, recent)

    # The others come in the order that they play in after this seat.
    first = 0 if viewer.seat is None else viewer.seat + 1
    order = [(first + place) % len(rules.seats) for place in range(len(rules.seats))]
    is_small = is_cramped(viewer)
    small, large = (34, 60) if is_small else (56, 88)
    seats = [seat for seat in order if panels.has_belongings(seat)]
    others = [panels.seat(seat, small) for seat in seats if seat != viewer.seat]
    own = [panels.seat(seat, large) for seat in seats if seat == viewer.seat]
    boards = [(area.called(viewer.names), board_canvas(area, targets, marks)) for area in found.areas]
    facts = Row(panels.facts(None), wrap=True, justify="center", gap=4 if is_small else 6)
    zones = Row(
        panels.zones(None, small if boards else large), wrap=True, gap=14, justify="center", align="start"
    )
    reveals = panels.reveals(44 if is_small else 56)
    stakes = [part for part in (reveals, zones if zones.children else None) if part is not None]
    shared = [*stakes, facts] if facts.children else stakes
    bar = action_bar(picking, targets, viewer, marks.colours)
    near = Column(
        [Row(own, justify="center", pad=(2, 6) if is_small else (6, 8)) if own else None, bar], gap=0
    )
    rivals: Widget = Row(others, wrap=True, justify="center", align="stretch")
    if is_small and len(others) > 1:
        rivals = Tiles(others, columns=3 if len(others) % 2 else 2, gap=4)

    scene = Scene(Row([]), bottom=near, background=None if boards else _FELT, seat_colours=marks.colours)
    scene.after = picking.after if isinstance(picking, Batch) else None
    if not boards and is_small:
        # What is at stake comes first, so that it is the rivals that scroll out of sight.
        rest = [facts, rivals] if len(list(facts.children)) <= _FEW_FACTS else [rivals, facts]
        scene.board = Column([*stakes, *rest], pad=6, gap=6, grow=1, scroll=True)
        if is_sideways(viewer):
            scene.bottom, scene.right = None, Column([near], width=_BESIDE, grow=1, justify="center")
    elif not boards:
        middle = Column(shared, gap=12)
        scene.board = Column([rivals, middle, Row([])], pad=10, grow=1, justify="space-between", scroll=True)
    elif is_sideways(viewer):
        scene.board = Column([_boards(boards, viewer, True)], pad=4, grow=1)
        beside = [near, *shared, rivals if others else None]
        scene.bottom, scene.right = None, Column(beside, width=_BESIDE, pad=(6, 4), gap=6)
    elif viewer.compact or not (others or stakes):
        fills = not (others or stakes or len(boards) > 1) or not viewer.compact
        below = [*shared, rivals if others else None]
        scene.board = Column([_boards(boards, viewer, fills), *below], pad=10, grow=int(fills))
    else:
        scene.board = Column([_boards(boards, viewer, True)], pad=12, grow=1)
        scene.right = Column([*others, *shared], width=300, pad=12, gap=12)
    return scene


def _boards(boards: Sequence[tuple[str, Canvas]], viewer: Viewer, fills: bool) -> Widget:
    for _, canvas in boards:
        canvas.grow = int(fills)
    if len(boards) == 1:
        return boards[0][1]
    captioned = [Column([Text(title, colour=MUTED, align="center"), canvas]) for title, canvas in boards]
    columns = 1 if viewer.compact else math.ceil(math.sqrt(len(boards)))
    return Tiles(captioned, columns=columns, grow=int(fills), gap=14)


def automatic_cover(state: State, viewer: Viewer) -> Canvas:
    """The board as it stands, or else a fan of the game's cards, or else the seats' pieces."""
    found = _inventory(state, viewer)
    marks = _marks(state, viewer, found)
    shapes: list[Shape] = [Rect(0, 0, 320, 200, fill=_FELT)]
    known = {face.name: face for zone in found.zones if not zone.is_loose for face in zone.faces if face}
    fronts = [front for face in known.values() if (front := card_front(face))]
    if found.areas:
        board = board_canvas(found.areas[0], Targets(found, Picking([], {}), None), marks)
        scale = min(300 / board.across, 184 / board.down)
        shapes.append(
            Group(board.shapes, 160 - scale * board.across / 2, 100 - scale * board.down / 2, scale=scale)
        )
    elif any(not zone.is_loose for zone in found.zones):
        fan = [card_back(), *fronts[:: max(1, len(fronts) // 4)][:4]]
        fan = [card_back() for _ in range(5 - len(fan))] + fan
        for place, drawn in enumerate(fan):
            held = Group(drawn, -CARD_ACROSS / 2, -CARD_DOWN - 90)
            shapes.append(Group([held], 160, 275, scale=1.4, rotate=14 * (place - 2)))
    else:
        count = min(len(marks.colours), 5)
        for seat in range(count):
            shapes.append(seat_token(seat, 160 + 60 * (seat - (count - 1) / 2), 100, 26, marks.colours[seat]))
    return Canvas(320, 200, shapes)
