"""Putting the boards, piles and buttons of an automatic table in their places."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, Literal

from playtable.engine.display.layout.boards import Marks, board_canvas, ground_key
from playtable.engine.display.layout.controls import Controls
from playtable.engine.display.layout.faces import CARD_ACROSS, CARD_DOWN, card_back, card_front, is_wordy
from playtable.engine.display.layout.inventory import Fact, Inventory, Zone, in_words
from playtable.engine.display.layout.maps import map_canvas
from playtable.engine.display.layout.panels import Panels
from playtable.engine.display.layout.picking import Batch, Picking, picking_for
from playtable.engine.display.layout.recent import Recent
from playtable.engine.display.layout.recipes import recipe_of
from playtable.engine.display.layout.scores import running_scores
from playtable.engine.display.layout.stock import take_stock
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.layout.zones import Zones, is_cramped, is_sideways, is_spent
from playtable.engine.display.text import cells_in
from playtable.rules.flow.log import several_asked
from playtable.rules.schema.nodes import titled
from playtable.rules.schema.project import project
from playtable.scene import (
    MUTED,
    PANEL,
    Camera,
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
from playtable.scene.paint import named_colour
from playtable.scene.viewer import Changes

if TYPE_CHECKING:
    from playtable.engine.state import State

_FELT: Final = Gradient(("#234a40", "#13241f"), radial=True)
_FEW_FACTS: Final = 3
_BESIDE: Final = 380
"""The width of one's own panel on a phone that is held sideways."""
_SIDEBAR: Final = 290
_WIDEST_UNZOOMED: Final = 1000
"""A table of cards is enlarged in a window that is wider than this."""


def _inventory(state: State, viewer: Viewer, changes: Changes) -> Inventory:
    rules, seat = state._shown(), viewer.seat
    position = project(state.game._build.schema, rules, seat)
    found = take_stock(position, state.game.options, viewer.names, seat, changes)
    if rules.phase is not None and len(rules.phases) != 1 and "phase" not in changes.hide:
        found.facts.insert(0, Fact("Phase", titled(rules.phase).lower(), attribute="phase"))
    if "score" not in changes.hide and not any(fact.is_score for fact in found.facts):
        final = (viewer.result or {}).get("scores")
        scores = dict(enumerate(final)) if final else running_scores(position, len(viewer.names))
        for owner, score in scores.items():
            found.note(
                changes.titles.get("score", "Score"), in_words(score), owner, is_score=True, attribute="score"
            )
    found.trim(seat)
    return found


def _marks(state: State, viewer: Viewer, found: Inventory) -> Marks:
    flow, build = state._shown()._flow, state.game._build
    entry = flow.decisions.log
    while entry is not None and entry.number is None:
        entry = entry.previous
    latest = set()
    if entry is not None and entry.number is not None and entry.is_for(viewer.seat):
        recipe = recipe_of(build.actions[entry.number], build.actions.action_space, found, len(viewer.names))
        latest = {pick.spot for pick in recipe.picks}
    named = [named_colour(name) for name in build.seat_names]
    is_named = all(named) and len(set(named)) == len(named)
    colours = [colour if colour and is_named else seat_colour(seat) for seat, colour in enumerate(named)]
    return Marks(
        viewer.names, colours, entry.seat if entry else None, latest, set(cells_in(flow.ending.highlight))
    )


def _picking(state: State, viewer: Viewer, found: Inventory) -> Picking:
    seat, action_space = viewer.seat, state.game._build.actions.action_space
    if seat is None or not viewer.actions:
        return Picking([], {})
    recipes = [
        recipe_of(action, action_space, found, len(viewer.names)) for action in state.legal_actions(seat)
    ]
    own = (zone for zone in found.zones if zone.seat == seat and zone.style == "cards" and not zone.is_loose)
    hand = [face.name for zone in own for face in zone.faces if face is not None]
    active = None if viewer.prompt else state._shown()._flow.active_seat(seat)
    moves_left = 1 if active is None else active.moves_left
    several = several_asked(state._shown()._flow.decisions.log) if viewer.prompt else None
    return picking_for(recipes, viewer.selection, seat, hand, moves_left, is_cramped(viewer), several)


def automatic_scene(state: State, viewer: Viewer, changes: Changes | None = None) -> Scene:
    """Return the table that a seat's projection makes, with what the game's own drawing changes in it."""
    rules, changes = state._shown(), changes or Changes()
    found = _inventory(state, viewer, changes)
    marks = _marks(state, viewer, found)
    picking = _picking(state, viewer, found)
    targets = Targets(found, picking, viewer.seat, viewer.prompt or "")
    eliminated = [seat for seat in rules.seats if rules._flow.is_eliminated(seat)]
    drawing = Zones(targets, viewer, tuple(marks.colours), marks.last_mover, Recent(state, viewer))
    panels = Panels(found, drawing, eliminated, changes.redraw)
    boards = _boards(panels, marks)
    bar = Controls(found, picking, targets, viewer, marks.colours).bar()
    if is_cramped(viewer):
        scene = _on_a_phone(panels, boards, bar)
    else:
        scene = _round_boards(panels, boards, bar) if boards else _card_table(panels, bar)
    scene.seat_colours = marks.colours
    scene.background = None if boards else _FELT
    scene.after = picking.after if isinstance(picking, Batch) else None
    return scene


def _boards(panels: Panels, marks: Marks) -> list[tuple[str, Widget]]:
    found, targets = panels.found, panels.drawing.targets
    drawn = [
        (
            area.called(marks.names),
            panels.finished(area.attribute, board_canvas(area, targets, marks), area.seat),
        )
        for area in found.areas
    ]
    if (tiles := found.tile_map) is not None and (tiles.tiles or targets.points):
        drawn.append((tiles.title, panels.finished(tiles.attribute, map_canvas(tiles, targets, marks), None)))
    return [(title, board) for title, board in drawn if board is not None]


def _rivals(panels: Panels) -> list[int]:
    """Return the other seats that have anything to show, in the order that they play in after the viewer."""
    viewer = panels.drawing.viewer
    first, players = 0 if viewer.seat is None else viewer.seat + 1, len(viewer.names)
    order = [(first + place) % players for place in range(players)]
    return [seat for seat in order if seat != viewer.seat and panels.has_belongings(seat)]


def _board_of(panels: Panels, seat: int | None, height: float, room: float) -> Widget | None:
    if seat is None or not panels.has_belongings(seat):
        return None
    return panels.seat(seat, panels.zones_of(seat), height, room)


def _row(parts: Sequence[Widget], gap: float, align: Literal["start", "center"] = "start") -> Row | None:
    return Row(parts, wrap=True, gap=gap, justify="center", align=align) if parts else None


def _keys(panels: Panels) -> list[Widget]:
    names = sorted(
        {name for area in panels.found.areas for name in area.ground.values() if named_colour(name)}
    )
    return [ground_key(tuple(names))] if names else []


def _is_market(zone: Zone) -> bool:
    """Return whether a zone needs most of a screen."""
    return zone.style in ("supply", "spaces") or sum(bool(face and is_wordy(face)) for face in zone.faces) > 4


def _card_table(panels: Panels, bar: Widget | None) -> Scene:
    """Return rivals along the top, what is shared in the middle, and one's own board at the bottom."""
    viewer, seats, shared = panels.drawing.viewer, _rivals(panels), panels.zones_of(None)
    width = min(viewer.width, _WIDEST_UNZOOMED)
    is_full, aside = any(map(_is_market, shared)), list(filter(is_spent, shared))
    columns = len(seats) if len(seats) <= 4 else math.ceil(len(seats) / math.ceil(len(seats) / 4))
    room = width / max(1, columns) - 40
    others = [_board_of(panels, seat, 40 if is_full else 56 if shared else 84, room) for seat in seats]
    rivals = (
        Tiles(others, columns=columns) if len(seats) > 2 else Row(others, justify="center", align="stretch")
    )
    middle = [
        _row([each for each in (panels.reveals(56), panels.roll(44)) if each], 10),
        _row(
            panels.zones([zone for zone in shared if zone not in aside], 72 if is_full else 88, width - 40),
            8 if is_full else 14,
        ),
        _row(
            [*panels.facts(None, 13 if shared else 16), *panels.zones(aside, 40, 200)],
            6 if shared else 10,
            "center",
        ),
    ]
    own = _board_of(panels, viewer.seat, 72 if is_full else 96, width - 60)
    return Scene(
        Column(
            [rivals, Column(middle, gap=8 if is_full else 14), Row([])],
            pad=(6, 8),
            gap=4,
            grow=1,
            justify="space-between",
        ),
        bottom=Column([own and Row([own], justify="center", pad=(2, 8)), bar], gap=0),
        fit_width=width * 0.9,
    )


def _round_boards(panels: Panels, boards: Sequence[tuple[str, Widget]], bar: Widget | None) -> Scene:
    """Return the boards as large as they can be, with the players and the rest in a column beside them."""
    viewer, room = panels.drawing.viewer, _SIDEBAR - 44
    has_hand = any(zone.is_hand for zone in panels.zones_of(viewer.seat) if viewer.seat is not None)
    own = _board_of(panels, viewer.seat, 80 if has_hand else 56, viewer.width - 60 if has_hand else room)
    facts = _row(panels.facts(None), 6)
    beside = [
        panels.reveals(56),
        _row(panels.zones(panels.zones_of(None), 72, room), 10),
        *(_board_of(panels, seat, 48, room) for seat in _rivals(panels)),
        None if has_hand else own,
        panels.roll(36),
    ]
    is_bare = not any(beside)
    return Scene(
        Column([_tiled(boards, viewer, True), *_keys(panels), facts if is_bare else None], pad=10, grow=1),
        right=None if is_bare else Column([facts, *beside], width=_SIDEBAR, pad=10),
        bottom=Column([Row([own], justify="center", pad=(2, 8)) if has_hand else None, bar], gap=0),
    )


def _on_a_phone(panels: Panels, boards: Sequence[tuple[str, Widget]], bar: Widget | None) -> Scene:
    """Return what matters now first, so that it is the rest that scrolls. The hand stays in sight."""
    viewer, targets, seats = panels.drawing.viewer, panels.drawing.targets, _rivals(panels)
    room = (_BESIDE if is_sideways(viewer) else viewer.width + 25) - 36
    mine = [] if viewer.seat is None else panels.zones_of(viewer.seat)
    shared = sorted(panels.zones_of(None), key=lambda zone: not targets.is_asked(zone))
    is_full = bool(boards) or any(map(_is_market, shared))
    is_near = {
        zone: not is_full
        or zone.is_hand
        or zone.style == "goods"
        or (zone.style == "power" and not boards)
        or targets.is_asked(zone)
        for zone in mine
    }
    own = None
    if viewer.seat is not None and panels.has_belongings(viewer.seat):
        own = panels.seat(viewer.seat, [zone for zone in mine if is_near[zone]], 60, room)
    rest = panels.zones([zone for zone in mine if not is_near[zone]], 40, room)
    if own is not None and not (any(is_near.values()) or panels.facts(viewer.seat)):
        own = None
    columns = 1 if len(seats) == 1 else 2 if is_full or len(seats) % 3 else 3
    others = [_board_of(panels, seat, 34, room / columns) for seat in seats]
    rivals = Tiles(others, columns=columns, gap=4) if others else None
    facts = panels.facts(None)
    stakes = [panels.reveals(44), panels.roll(30), _row(panels.zones(shared, 44 if boards else 60, room), 10)]
    yours = (
        Column(
            [Text("Yours", 12, bold=True), Row(rest, wrap=True, align="start")],
            gap=2,
            pad=6,
            radius=12,
            fill=PANEL,
        )
        if rest
        else None
    )
    if is_full and not boards:
        parts = [_row(facts, 4, "center"), *stakes, yours, rivals]
    else:
        parts = (
            [*stakes, _row(facts, 4), rivals, yours]
            if len(facts) <= _FEW_FACTS or not shared
            else [*stakes, rivals, _row(facts, 4), yours]
        )
    near = Column([own and Row([own], justify="center", pad=(2, 6)), bar], gap=0)
    if is_sideways(viewer) and boards:
        beside = Column([near, *parts], width=_BESIDE, pad=(6, 4), gap=6)
        return Scene(Column([_tiled(boards, viewer, True)], pad=4, grow=1), right=beside)
    if boards:
        fills = len(boards) == 1 and not (any(stakes) or rivals or yours)
        board = _tiled(boards, viewer, fills)
        if not fills and len(boards) == 1 and isinstance(board, Canvas):
            # Names on counters are small here, so a finger can zoom in.
            is_fine = any(
                face.is_named
                for area in panels.found.areas
                for faces in area.pieces.values()
                for face in faces
            )
            board.camera = board.camera or (Camera() if is_fine else None)
            board.height = min(room * board.down / board.across + 20, max(220, viewer.height - 220))
        return Scene(Column([board, *_keys(panels), *parts], pad=6, gap=6, grow=int(fills)), bottom=near)
    table = Column(parts, pad=6, gap=6, grow=1, scroll=True)
    if is_sideways(viewer):
        return Scene(table, right=Column([near], width=_BESIDE, grow=1, justify="center"))
    return Scene(table, bottom=near)


def _tiled(boards: Sequence[tuple[str, Widget]], viewer: Viewer, fills: bool) -> Widget:
    for _, canvas in boards:
        canvas.grow = int(fills)
    if len(boards) == 1:
        return boards[0][1]
    captioned = [Column([Text(title, colour=MUTED, align="center"), canvas]) for title, canvas in boards]
    columns = 1 if viewer.compact else math.ceil(math.sqrt(len(boards)))
    return Tiles(captioned, columns=columns, grow=int(fills), gap=14)


def automatic_cover(state: State, viewer: Viewer) -> Canvas:
    """The board as it stands, or else a fan of the game's cards, or else the seats' pieces."""
    found = _inventory(state, viewer, Changes())
    marks = _marks(state, viewer, found)
    shapes: list[Shape] = [Rect(0, 0, 320, 200, fill=_FELT)]
    known = {face.name: face for zone in found.zones if not zone.is_loose for face in zone.faces if face}
    fronts = [front for face in known.values() if (front := card_front(face))]
    targets, tiles = Targets(found, Picking([], {}), None), found.tile_map
    board = map_canvas(tiles, targets, marks) if tiles is not None and tiles.tiles else None
    if board := board_canvas(found.areas[0], targets, marks) if found.areas else board:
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
