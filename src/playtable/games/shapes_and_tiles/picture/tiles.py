"""A tile as a card: in full, or small enough for nine to fit a phone."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.board import Site
from playtable.games.shapes_and_tiles.display import ruling_of
from playtable.games.shapes_and_tiles.picture import art
from playtable.games.shapes_and_tiles.picture.moment import Moment, emblem_key
from playtable.games.shapes_and_tiles.picture.racks import Rack, tile_rack
from playtable.games.shapes_and_tiles.shapes import BLUE, CIRCLE, COLOURS, RED, Shape
from playtable.rules import Seat
from playtable.scene import (
    ACCENT,
    Click,
    Column,
    Gradient,
    Play,
    Row,
    Select,
    Text,
    Widget,
    mixed,
    parts,
    reused,
)


@reused(by=Moment.facts_of)
def full_tile(now: Moment, site: Site, *, animated: bool = True) -> Widget:
    """A second copy of a tile must not be `animated`, since keys are unique."""
    tile, colour = site.tile, art.family_colour(site.tile)
    roomy = len(tile.text) < 110 and not now.is_small
    standing = _standing(site.power(RED), site.power(BLUE), site.ruler, site.ready, _is_usable(now, site))
    rack = tile_rack(now, site, Rack.fitting(len(site.slots), 253, 23, 30), animated=animated)
    parts: list[Widget] = [
        _heading(tile.key(), str(site), ruling_of(tile), str(site.position), colour, animated),
        _text(tile.text, _text_size(now, site), colour),
        _watermark(tile.key() if roomy else None, colour),
        Column([rack, standing], gap=1, pad=3, fill=_tray(site), radius=6),
    ]
    return _card(now, site, parts, now.placing(site) or now.picking(site), animated)


@reused
def _heading(emblem: str, name: str, ruling: str, position: str, colour: str, animated: bool) -> Widget:
    parts = [
        art.emblem(emblem, 26, key=emblem_key(name) if animated else ""),
        Text(name, 16 if len(name) < 15 else 13.5, bold=True, serif=True),
        Text([art.crown(10), f" {ruling}"], 10.5, align="end", grow=1),
        Text(position, 10.5, bold=True, fill="#00000040", radius=9, pad=(1, 5), width=17),
    ]
    return Row(parts, gap=6, pad=(3, 7), fill=_band(colour), radius=6)


@reused
def _text(text: str, size: float, colour: str) -> Widget:
    return Column([art.card_text(text, size, art.PRINT, art.darker(colour, 0.15))], pad=(3, 7))


@reused
def _watermark(emblem: str | None, colour: str) -> Widget:
    if emblem is None:
        return Column([], grow=1)
    watermark = art.emblem(emblem, 62, colour)
    watermark.pin, watermark.opacity = "bottom-right", 0.16
    return Column([watermark], grow=1)


@reused
def _standing(red: int, blue: int, ruler: Seat | None, is_ready: bool, is_usable: bool) -> Widget:
    powers = [Text("Power", 10.5, colour=art.FADED), _power(RED, red), _power(BLUE, blue)]
    return Row([*powers, _ruler(ruler), _badge(is_ready, is_usable)], gap=6, pad=(0, 3), height=18)


@reused(by=lambda now, site: (now.facts_of(site), now.is_tight, *now.viewer.selection.items()))
def small_tile(now: Moment, site: Site) -> Widget:
    """A tap opens the full card, unless it places the shape in hand or answers a question."""
    colour = art.family_colour(site.tile)
    heading = [
        art.emblem(site.tile.key(), 20, key=emblem_key(str(site))),
        Text(str(site), 14 if len(str(site)) <= 10 else 9.5 if now.is_tight else 12, bold=True, serif=True),
    ]
    rack = tile_rack(
        now,
        site,
        Rack.fitting(len(site.slots), 112, 18, 24)
        if now.is_tight
        else Rack.fitting(len(site.slots), 112, 28, 32),
    )
    ruler = None if site.ruler is None else art.crown(15, art.lighter(art.SEAT_COLOURS[site.ruler], 0.4))
    red, blue = (_power(seat, site.power(seat)) for seat in (RED, BLUE))
    standing = [red, ruler, None, blue] if site.ruler == RED else [red, None, ruler, blue]
    test = ruling_of(site.tile)
    sign = _badge(site.ready, _is_usable(now, site), brief=True)
    middle = sign or Text(test if len(test) < 10 else "", 9, colour=art.FADED, silent=True)
    standing.insert(2, Column([middle], grow=1, align="center"))
    tray = [rack, Row(standing, gap=1, height=18, pad=(0, 2))]
    parts: list[Widget] = [
        Row(heading, gap=4, pad=(0, 4), fill=_band(colour), radius=6, height=24 if now.is_tight else 31),
        Column(tray, gap=1, pad=(3, 1), grow=1, justify="space-between"),
    ]
    answer = now.placing(site) or now.first_legal(f"tile {site.position}")
    card = _card(now, site, parts, answer or Select({**now.viewer.selection, "tile": str(site)}), True)
    card.fill = _tray(site)
    if now.picking(site):
        card.mark = "legal"
    return card


def _card(now: Moment, site: Site, parts: list[Widget], click: Click | None, animated: bool) -> Column:
    ruler = "no ruler" if site.ruler is None else f"{COLOURS[site.ruler]} rules"
    shapes = ", ".join(mark.shape.words for mark in site.marks()) or "empty"
    verb = "" if now.picking(site) is None else "Choose " if now.viewer.prompt else "Use "
    verb = f"Place a {now.held} on " if now.placing(site) else verb
    is_chosen = site is now.in_use or site in now.chosen_tiles
    return Column(
        parts,
        gap=0,
        fill=art.PARCHMENT,
        border="#cdbb92" if site.ruler is None else art.SEAT_COLOURS[site.ruler],
        border_width=2.7,
        radius=9,
        shadow=True,
        colour=art.CREAM,
        click=click,
        mark="selected" if is_chosen and not isinstance(click, Play) else None,
        key=f"tile {site}" if animated else "",
        spot=str(site.position),
        label=f"{verb}{site}, position {site.position}: {shapes}. Power: red {site.power(RED)}, "
        f"blue {site.power(BLUE)}; {ruler}{'' if site.ready else '; on cooldown'}. "
        f"Ruler test: {ruling_of(site.tile)}. {site.tile.text}",
    )


def _text_size(now: Moment, site: Site) -> float:
    length = len(site.tile.text)
    return 14 if now.is_small or length < 70 else 12.5 if length < 165 else 11.5


def _band(colour: str) -> Gradient:
    return Gradient((art.lighter(colour, 0.08), art.darker(colour, 0.18)))


def _tray(site: Site) -> str:
    return art.WOOD if site.ruler is None else mixed(art.WOOD, art.SEAT_COLOURS[site.ruler], 0.24)


@reused
def _power(seat: Seat, power: int) -> Widget:
    return Row([art.piece_icon(Shape(seat, CIRCLE), 11), Text(str(power), 13, bold=True)], gap=2)


def _ruler(seat: Seat | None) -> Widget:
    if seat is None:
        return Text("No ruler", 11, colour=art.FADED, grow=1, align="end")
    colour = art.lighter(art.SEAT_COLOURS[seat], 0.55)
    words = f" {COLOURS[seat].title()} rules"
    return Text([art.crown(13, colour), words], 11, bold=True, colour=colour, grow=1, align="end")


def _is_usable(now: Moment, site: Site) -> bool:
    return now.picking(site) is not None and not now.viewer.prompt


def _badge(is_ready: bool, is_usable: bool, *, brief: bool = False) -> Widget | None:
    if not is_ready:
        return cooldown_badge(brief)
    return use_badge() if is_usable else None


@reused
def cooldown_badge(brief: bool) -> Widget:
    words, told = "" if brief else " Cooldown", "On cooldown until the next round"
    return Text(
        [art.hourglass(11), words], 10.5, fill="#59626b", radius=8, pad=(1, 5), label=told, tip=told * brief
    )


def use_badge() -> Widget:
    return parts.badge("Use", 10.5, ACCENT, art.PRINT)
