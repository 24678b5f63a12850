"""Arranging an automatic table for a large screen, on which all of it is in sight."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final, Literal

from playtable.engine.display.layout.entries import has_words, is_spent
from playtable.engine.display.layout.inventory import Zone
from playtable.engine.display.layout.maps import Map
from playtable.engine.display.layout.panels import Panels
from playtable.scene import MUTED, Column, Row, Scene, Text, Tiles, Widget, parts
from playtable.scene.paint import named_colour

_SIDEBAR: Final = 300
_WIDEST_UNZOOMED: Final = 1000
"""A table of cards is enlarged in a window that is wider than this."""
_WIDEST_WITH_MAP: Final = 1250
_SPARSE: Final = 790
"""The width that a table with little on it is drawn at, before it is enlarged."""
_FEW_FACTS: Final = 8


def centred(
    widgets: Sequence[Widget | None], gap: float, align: Literal["start", "center", "stretch"] = "start"
) -> Row | None:
    """Return a row that wraps, or nothing if there is nothing for it."""
    return Row(widgets, wrap=True, gap=gap, justify="center", align=align) if any(widgets) else None


def terrain_keys(panels: Panels) -> Widget | None:
    names = {name for area in panels.found.areas for name in area.ground.values() if named_colour(name)}
    return parts.terrain_key(*sorted(names)) if names else None


def tiled(maps: Sequence[tuple[Map, Widget]], columns: int, fills: bool) -> Widget:
    """Return some maps side by side, each under its title."""
    for _, widget in maps:
        widget.grow = int(fills and len(maps) != 2)
    if len(maps) == 1:
        return maps[0][1]
    captioned = [
        Column([Text(each.title, colour=MUTED, align="center"), widget], justify="center")
        for each, widget in maps
    ]
    return Tiles(captioned, columns=columns, grow=int(fills), gap=14)


def _is_market(zone: Zone) -> bool:
    """Return whether a zone needs the whole width of the table."""
    return zone.style in ("supply", "spaces") or (
        has_words(zone) and not is_spent(zone) and len(set(zone.faces)) > 5
    )


def card_table(panels: Panels, bar: Widget | None) -> Scene:
    """Return rivals along the top, what is shared in the middle, and one's own board at the bottom."""
    viewer, seats, shared = panels.drawing.viewer, panels.rivals(), panels.zones_of(None)
    markets = sorted(filter(_is_market, shared), key=lambda zone: zone.style != "spaces")
    aside = [zone for zone in shared if is_spent(zone)]
    is_full = sum(len(zone.faces) for zone in markets) > _FEW_FACTS or len(markets) > 1
    is_sparse = not is_full and len(seats) <= 6 and not any(zone.is_hand for zone in panels.found.zones)
    width = min(viewer.width, _SPARSE if is_sparse else _WIDEST_UNZOOMED)
    columns = math.ceil(len(seats) / math.ceil(len(seats) / 4)) if seats else 1
    is_crowded = is_full or (len(seats) > 4 and not is_sparse)
    height = 40 if is_crowded else 52 if len(seats) > 4 or any(map(has_words, shared)) else 64
    others = [panels.seat(seat, height, width / columns - 40) for seat in seats]
    rivals = Tiles(others, columns=columns, gap=6) if len(seats) > 1 else Row(others, justify="center")
    loose = [zone for zone in shared if zone not in markets and zone not in aside]
    as_plaques = not is_full and sum(fact.seat is None for fact in panels.found.facts) <= _FEW_FACTS
    middle = [
        centred([panels.reveals(56), panels.roll(52)], 10),
        *(Row([_on_a_mat(each, 1)], justify="center") for each in panels.zones(markets, 60, width - 40)),
        centred(
            [_on_a_mat(each) for each in panels.zones(loose, 60 if markets else 88, width - 60)],
            10,
            "stretch",
        ),
        centred(panels.lanes(520) if not (markets or any(map(has_words, shared))) else [], 10),
        centred(
            [
                *panels.facts(None, 17 if as_plaques else 13, as_plaques=as_plaques),
                *panels.zones(aside, 40, 200),
            ],
            6,
            "stretch" if as_plaques and not aside else "center",
        ),
    ]
    has_hand = any(zone.is_hand for zone in panels.zones_of(viewer.seat))
    own = panels.seat(
        viewer.seat,
        96 if not markets and has_hand else 80 if has_hand or not any(map(has_words, shared)) else 72,
        width - 150,
    )
    table = Column(
        [rivals, Column(middle, gap=6 if is_full else 12), Row([])],
        pad=(6, 8),
        gap=4,
        grow=1,
        justify="space-between",
    )
    return Scene(
        table,
        bottom=Column([centred([own], 0), bar], gap=0, pad=(0, 8)),
        fit_width=width if is_sparse else width * 0.9,
    )


def _on_a_mat(zone: Widget, share: int = 0) -> Widget:
    """Return a shared zone on a shaded part of the table. With a share, a market takes the whole width."""
    is_wide = isinstance(zone, Column) and any(
        isinstance(each, Tiles) and each.width is None for each in zone.children
    )
    mat = parts.mat("", [zone])
    mat.grow = share * is_wide
    return mat


def round_maps(panels: Panels, bar: Widget | None) -> Scene:
    """Return the maps as large as they can be, with the players and the rest in a column beside them."""
    viewer, room = panels.drawing.viewer, _SIDEBAR - 40
    has_hand = viewer.seat is not None and any(zone.is_hand for zone in panels.zones_of(viewer.seat))
    # In a very wide window the whole scene is enlarged, and so a map is drawn for fewer pixels.
    width = min(viewer.width, _WIDEST_WITH_MAP)
    height = viewer.height * width / viewer.width
    maps = panels.maps((width - _SIDEBAR + 10, max(250, height - (220 if has_hand else 70))))
    own = panels.seat(viewer.seat, 72 if has_hand else 56, width - _SIDEBAR - 60 if has_hand else room)
    facts = centred(panels.facts(None), 5)
    beside = [
        panels.reveals(56),
        *(
            [parts.mat("", [centred(shared, 10)])]
            if (shared := panels.zones(panels.zones_of(None), 64, room))
            else []
        ),
        *(panels.seat(seat, 40, room) for seat in panels.rivals()),
        None if has_hand else own,
        panels.roll(40),
    ]
    is_bare = not any(beside)
    shown = tiled(maps, math.ceil(math.sqrt(len(maps))), True) if maps else None
    board = Column(
        [shown, terrain_keys(panels), facts if is_bare else None, centred([own], 0) if has_hand else None],
        pad=(8, 10),
        gap=6,
        grow=1,
    )
    is_detailed = any(each.is_fitted for each, _ in maps) or any(area.ground for area in panels.found.areas)
    return Scene(
        board,
        right=None if is_bare else Column([facts, *beside], width=_SIDEBAR, pad=8, gap=6),
        bottom=bar,
        log_open=not is_detailed,
        fit_width=None if is_bare else width,
    )
