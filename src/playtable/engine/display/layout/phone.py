"""Arranging an automatic table for a phone: what matters now is in front, and the rest is a tap away."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.desktop import centred, terrain_keys, tiled
from playtable.engine.display.layout.entries import has_words, is_sideways, is_spent
from playtable.engine.display.layout.inventory import Zone
from playtable.engine.display.layout.maps import has_maps
from playtable.engine.display.layout.panels import Panels
from playtable.scene import Column, Drawer, Row, Scene, Tab, Tabs, Tiles, Viewer, Widget, parts
from playtable.scene.parts.piles import shortened

_BESIDE: Final = 380
"""The width of one's own side of a phone that is held sideways."""
_MAP: Final = "Map"
_PLAYERS: Final = "Players"
_TABLE: Final = "Table"
_STRIP: Final = 90
"""The most that may lie under a map."""
_MOST_TABS: Final = 5
_LEAST_MAP: Final = 250
_LEAST_FITTED_MAP: Final = 330


@dataclass
class _Page:
    title: str
    widgets: list[Widget | None]
    height: float
    """A guess at the pixels that it needs."""
    is_asked: bool = False
    is_hand: bool = False
    is_own: bool = False


def _is_large(zone: Zone) -> bool:
    is_one = zone.seat is None and len(zone.faces) == 1
    return zone.style in ("spaces", "sheet", "roster") or (has_words(zone) and not (is_one or is_spent(zone)))


def _height_of(zones: Sequence[Zone]) -> float:
    """Guess how tall some zones are together. Small ones share a row."""
    rows = {"spaces": (3, 76), "sheet": (2, 38), "roster": (1, 20)}
    large = [(len(set(zone.faces)), *rows.get(zone.style, (3, 115))) for zone in zones if _is_large(zone)]
    small = [zone for zone in zones if not _is_large(zone)]
    is_cards = any(zone.style in ("cards", "dice") for zone in small)
    return sum(20 + math.ceil(count / across) * down for count, across, down in large) + (
        80 if is_cards else 24 * len(small)
    )


def on_a_phone(panels: Panels, bar: Widget | None) -> Scene:
    """Return the facts, then the pages of the table, over one's own board and the bar of moves.

    Pages that fit together are shown together. Otherwise they are tabs, of which the one in use is open.
    """
    viewer = panels.drawing.viewer
    is_low, is_mapped = is_sideways(viewer), has_maps(panels.found)
    is_busy, width = any(map(_is_large, panels.found.zones)), viewer.width + 14 - is_low * _BESIDE
    room = _BESIDE - 16 if is_low and is_mapped else width
    kept, away = _kept_and_away(panels, is_busy)
    has_board = bool(kept or away) or any(fact.seat == viewer.seat is not None for fact in panels.found.facts)
    facts = centred(panels.facts(None), 4, "center")
    spare = viewer.height + 30 - 26 * bool(facts) - (0 if is_low else _height_of_near(kept, has_board))
    pages = [*_shared(panels, room, is_mapped), *_own(panels, away, room), *_rivals(panels, room)]
    tall = viewer.height if is_low else spare - min(120, sum(page.height for page in pages))
    maps = panels.maps((width + 10, max(_LEAST_MAP, tall)))
    if theirs := [
        each for each in maps if viewer.seat is not None and each[0].seat not in (None, viewer.seat)
    ]:
        maps = [each for each in maps if each not in theirs]
        pages.append(_Page("Their boards", [tiled(theirs, 2, False)], _LEAST_MAP))
    spare -= max((_LEAST_FITTED_MAP if each.is_fitted else _LEAST_MAP for each, _ in maps), default=0)
    is_together = sum(page.height for page in pages) <= spare or len(pages) + bool(maps) < 2

    hands = [] if is_together or maps else [zone for zone in away if zone.is_hand]
    tags = [panels.drawing.draw(zone, 40, room, as_tags=True) for zone in hands]
    own = panels.seat(
        viewer.seat if has_board else None,
        48 if maps else 62,
        (_BESIDE if is_low else width + 14) - 32,
        kept,
        tags,
    )
    near = Column([own, bar], gap=0, pad=(0, 6))
    happened = centred([panels.reveals(44), panels.roll(30 if maps or is_busy else 48)], 6)
    shown = [tiled(maps, 1, len(maps) == 1), terrain_keys(panels)] if maps else []
    stacked = [each for page in sorted(pages, key=lambda page: not page.is_asked) for each in page.widgets]
    if is_low and maps:
        beside = _BESIDE if stacked or own else _BESIDE / 2
        rest = Column([facts, happened, *stacked], pad=6, gap=5, grow=1, scroll=True)
        return Scene(
            Column(shown, pad=4, gap=4, grow=1), right=Column([rest, near], width=beside, gap=0, grow=1)
        )

    body: list[Widget | None]
    if is_together:
        body = [*shown, happened, *stacked]
    elif maps:
        first = _Page(_MAP, shown, 0, any(each.is_asked for each, _ in maps))
        body = _round_a_map(first, happened, pages, panels)
    else:
        body = [happened, _tabs(pages, viewer)]
    table = Column([facts, *body], pad=(4, 0 if isinstance(body[-1], Tabs) else 6), gap=5, grow=1)
    if is_together and len(maps) != 1:
        table.scroll, table.justify = True, "space-between"
    if is_low:
        return Scene(table, right=Column([near], width=_BESIDE, grow=1, justify="center"))
    return Scene(table, bottom=near)


def _kept_and_away(panels: Panels, is_busy: bool) -> tuple[list[Zone], list[Zone]]:
    """Return the viewer's zones that stay in sight at the bottom, and those that go on a page."""
    seat, targets = panels.drawing.viewer.seat, panels.drawing.targets
    kept, away = list[Zone](), list[Zone]()
    for zone in [] if seat is None else _boarded(panels, seat):
        is_wanted = zone.is_hand or zone.style != "cards" or targets.is_asked(zone) or not is_busy
        if is_wanted and not _is_large(zone):
            kept.append(zone)
        elif zone.faces or zone.name:
            away.append(zone)
    return kept, away


def _height_of_near(kept: Sequence[Zone], has_board: bool) -> float:
    """Guess how tall the viewer's board and the bar of moves are."""
    has_cards = any(zone.is_hand or zone.style == "dice" for zone in kept)
    return 46 + 36 * has_board + 60 * has_cards + 24 * (len(kept) - has_cards)


def _round_a_map(
    first: _Page, happened: Widget | None, pages: list[_Page], panels: Panels
) -> list[Widget | None]:
    """Return a map over the table's few small things. One idle page more is a drawer, and others are tabs."""
    for page in [page for page in pages if page.title == _TABLE and page.height <= _STRIP]:
        pages.remove(page)
        first.widgets, first.is_asked = first.widgets + page.widgets, first.is_asked or page.is_asked
    if len(pages) > 1 or any(page.is_asked for page in pages):
        return [happened, _tabs([first, *pages], panels.drawing.viewer)]
    names = panels.drawing.viewer.names
    scores = [(seat, score.text) for seat in panels.rivals() if (score := panels.score_of(seat))]
    standing = " · ".join(f"{shortened(names[seat])}: {score}" for seat, score in scores)
    titles = {_PLAYERS: standing} if standing else {}
    drawers = (Drawer(page.widgets, title=titles.get(page.title, page.title), gap=4) for page in pages)
    return [*first.widgets, happened, *drawers]


def _boarded(panels: Panels, seat: int) -> list[Zone]:
    """Return the zones of a seat's board. All seats' kinds of unit are in one table instead."""
    is_own = seat == panels.drawing.viewer.seat
    return [
        zone
        for zone in panels.zones_of(seat)
        if zone.style != "roster" and (is_own or zone.faces or zone.name)
    ]


def _tabs(pages: list[_Page], viewer: Viewer) -> Tabs:
    while len(pages) > _MOST_TABS:
        second = pages.pop(1)
        pages[0] = _Page(_TABLE, pages[0].widgets + second.widgets, 0, pages[0].is_asked or second.is_asked)
    asked = [page for page in pages if page.is_asked]
    is_acting = viewer.seat in viewer.acting
    own = [page for page in asked or pages * is_acting if page.is_hand and pages[0].title != _MAP]
    front = (own or asked or [page for page in pages if not page.is_own] or pages)[0]
    tabs = [
        Tab(page.widgets, title=page.title, open=page is front, dot=page.is_asked, pad=(5, 7), gap=5)
        for page in pages
    ]
    return Tabs(tabs, cue=f"{is_acting} {front.title} {len(asked)}", grow=1)


def _shared(panels: Panels, room: float, is_mapped: bool) -> list[_Page]:
    """Return a page for each large zone of the table's, and one for the rest."""
    targets, shared = panels.drawing.targets, panels.zones_of(None)
    large = sorted(
        (zone for zone in shared if _is_large(zone) and len(zone.faces) > 2),
        key=lambda zone: zone.style != "spaces",
    )
    small = [zone for zone in shared if zone not in large]
    pages = [
        _Page(
            zone.title,
            [*panels.zones([zone], 60, room, is_titled=False)],
            _height_of([zone]),
            targets.is_asked(zone),
        )
        for zone in large
    ]
    if rosters := [zone for zone in panels.found.zones if zone.style == "roster"]:
        units = parts.mat("", [Row([panels.drawing.roster(rosters)])])
        pages.append(_Page("Units", [units], _height_of(rosters) - 20 * len(rosters) + 24))
    lanes = [] if large or is_mapped else panels.lanes(room - 16)
    # Under a map there is room for one row, so the piles that show nothing new go on a page of their own.
    idle = [
        zone
        for zone in small
        if is_mapped
        and len(small) > 2
        and not targets.is_asked(zone)
        and (zone.is_discards or not any(zone.faces))
    ]
    small = [zone for zone in small if zone not in idle]
    if idle:
        pages.append(_Page("Decks", [centred(panels.zones(idle, 68, room), 10)], 100))
    if small or lanes:
        row = centred(
            [
                *panels.zones(small, 44 if is_mapped or large else 68, room if len(small) < 2 else room - 80),
                *lanes,
            ],
            10,
        )
        rest = _Page(_TABLE, [row], _height_of(small) + 110 * len(lanes), any(map(targets.is_asked, small)))
        if pages and not is_mapped:
            at = 0 if any(zone.style == "dice" for zone in small) else len(pages[0].widgets)
            pages[0].widgets[at:at] = rest.widgets
            pages[0].height, pages[0].is_asked = (
                pages[0].height + rest.height,
                pages[0].is_asked or rest.is_asked,
            )
        else:
            pages.append(rest)
    return pages


def _own(panels: Panels, zones: Sequence[Zone], room: float) -> list[_Page]:
    if not zones:
        return []
    large, small = (
        [zone for zone in zones if _is_large(zone)],
        [zone for zone in zones if not _is_large(zone)],
    )
    large.sort(key=lambda zone: not zone.is_hand)
    widgets = [
        *panels.zones(
            large,
            80 if len(large) == 1 else 60,
            room,
            is_titled=len(large) > 1 or not any(zone.is_hand for zone in large),
        ),
        Row(panels.zones(small, 44, room), wrap=True, align="start") if small else None,
    ]
    hand = next((zone.title for zone in large if zone.is_hand), "")
    is_asked = any(map(panels.drawing.targets.is_asked, zones))
    return [
        _Page(
            hand or "Yours",
            widgets,
            _height_of(zones),
            is_asked,
            bool(hand) and len(large[0].faces) > 1,
            True,
        )
    ]


def _rivals(panels: Panels, room: float) -> list[_Page]:
    has_facts = {fact.seat for fact in panels.found.facts} | panels.found.far_maps.keys()
    seats = [seat for seat in panels.rivals() if seat in has_facts or _boarded(panels, seat)]
    if not seats:
        return []
    zones = [zone for seat in seats for zone in _boarded(panels, seat)]
    is_wide = len(seats) == 1 or any(zone.style in ("power", "sheet") or has_words(zone) for zone in zones)
    words = [word for seat in seats for word in panels.drawing.viewer.names[seat].split()]
    longest = max(map(len, words), default=0)
    is_slim = len(seats) % 3 == 0 and len(zones) <= len(seats) and longest <= 8
    columns = 1 if is_wide or longest > 13 else 3 if is_slim else 2
    boards = [panels.seat(seat, 34, room / columns - 20, _boarded(panels, seat)) for seat in seats]
    most = max(len(_boarded(panels, seat)) for seat in seats)
    height = math.ceil(len(seats) / columns) * (
        42 + (40 if most else 0) + 20 * max(0, most - 2) + 40 * is_wide * bool(most)
    )
    height += 100 * math.ceil(len(panels.found.far_maps) / columns)
    is_asked = any(panels.drawing.targets.is_asked(zone) for zone in zones) or any(
        board and board.click for board in boards
    )
    return [_Page(_PLAYERS, [Tiles(boards, columns=columns, gap=5)], height, is_asked)]
