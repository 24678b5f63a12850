"""The crew's panels, the loot, and the description."""

from __future__ import annotations

from playtable.games.heist.cards import Item, Loot, Tool
from playtable.games.heist.crew import Burglar
from playtable.games.heist.drawing import words
from playtable.games.heist.drawing.art import card_emblem, pens, people, signs
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.kit import (
    DANGER,
    EDGE,
    FAINT,
    PANEL,
    PAPER,
    RAISED,
    badge,
    face,
    icon,
    medallion,
    picture,
    portrait,
    stamp,
)
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.plan import FLOORS
from playtable.scene import Button, Canvas, Circle, Column, Row, Select, Text, Widget, reused


def _whereabouts(look: Outlook, burglar: Burglar) -> str:
    room = look.now.room_of(burglar)
    return f"in {room}" if room is not None else "on the roof" if look.now.is_on_roof(burglar) else "outside"


def _tip(item: Item) -> str:
    return f"{item.name}: {item.text}"


def _stealth(look: Outlook, burglar: Burglar) -> Widget:
    level = look.now.stealth(burglar)
    figure = Row(
        [
            icon(signs.STEALTH, 16 if look.compact else 24),
            Text(str(level), 14 if look.compact else 19, bold=True),
        ],
        gap=3,
    )
    return Column(
        [figure, Text("stealth", 9 if look.compact else 11, colour=FAINT)],
        gap=0,
        align="center",
        colour=DANGER if level == 0 else None,
        label=f"{burglar} has {level} stealth",
        key=f"stealth {burglar} {level}",
    )


def _may_handle(look: Outlook) -> tuple[bool, bool]:
    """Return whether the viewer can trade, and pick something up."""
    return bool(look.starting("give") or look.starting("take")), bool(look.starting("pick-up"))


def _handling(look: Outlook) -> list[Widget]:
    if look.viewer.still:
        return []
    can_trade, can_pick_up = _may_handle(look)
    return [
        Button("Trade", Select({"menu": "trade"}) if can_trade else None, kind="small"),
        Button("Pick up", Select({"menu": "pick-up"}) if can_pick_up else None, kind="small"),
    ]


def _tools(burglar: Burglar) -> list[Tool]:
    return [item for item in burglar.items if isinstance(item, Tool)]


def _framed(look: Outlook, burglar: Burglar, panel: Widget) -> Widget:
    is_active = burglar is look.now.active
    panel.fill, panel.border = (RAISED, people.COLOURS[burglar.who]) if is_active else (PANEL, EDGE)
    panel.radius, panel.border_width = 10, 2 if is_active else 1
    panel.label = f"{burglar.role.name}, {_whereabouts(look, burglar)}{', active' if is_active else ''}"
    return panel


def _wide_panel(look: Outlook, burglar: Burglar) -> Widget:
    player = look.viewer.names[burglar.seat]
    where = _whereabouts(look, burglar)
    caption = where[0].upper() + where[1:] if str(burglar) in player else f"{player} · {where}"
    names = Column([Text(burglar.role.name, 15, bold=True), Text(caption, 12, colour=FAINT)], gap=0, grow=1)
    head = Row([portrait(burglar.who, 42), names, _stealth(look, burglar)])
    head.about = f"{burglar.role.name}\n{burglar.role.text}"
    held: list[Widget] = [badge(card_emblem(tool), 26, tool.name, _tip(tool)) for tool in _tools(burglar)]
    foot = [*(_handling(look) if burglar is look.now.active else ()), *held]
    return Column([head, Row(foot, gap=4, wrap=True) if foot else None], gap=6, pad=(6, 8))


def _narrow_panel(look: Outlook, burglar: Burglar) -> Widget:
    tools = _tools(burglar)
    head = picture(
        [face(burglar.who, 24, 24, 46), medallion(card_emblem(tools[-1]), 39, 39, 22) if tools else None], 34
    )
    head.label = burglar.role.name
    head.tip = "\n".join(
        [f"{burglar.role.name}, {_whereabouts(look, burglar)}: {burglar.role.text}", *map(_tip, tools)]
    )
    is_active, count = burglar is look.now.active, len(look.game.crew)
    buttons = _handling(look) if is_active else []
    for button in buttons:
        button.height, button.pad = 34, (0, 6 if count < 4 else 3)
    head.width = head.height = 28 if count < 4 else 22
    name = Text(str(burglar), 10, bold=True) if count < 3 else None
    facts: list[Widget] = [Column([head, name], gap=0, align="center"), _stealth(look, burglar)]
    grow = 1.9 if is_active else 1 if count == 2 else 0
    return Row(
        [*facts, *buttons],
        gap=5 if count < 4 else 2,
        pad=(0, 4),
        height=46,
        grow=grow,
        justify="space-between" if is_active else "center",
    )


def _facts(look: Outlook, burglar: Burglar) -> object:
    is_active = burglar is look.now.active
    page = (look.compact, look.viewer.still, look.viewer.names[burglar.seat], len(look.game.crew))
    standing = (_whereabouts(look, burglar), look.now.stealth(burglar), is_active and _may_handle(look))
    return page, standing, burglar.who, burglar.role, *burglar.items


@reused(by=_facts)
def _panel(look: Outlook, burglar: Burglar) -> Widget:
    return _framed(look, burglar, (_narrow_panel if look.compact else _wide_panel)(look, burglar))


def crew(look: Outlook) -> Widget:
    panels = [_panel(look, burglar) for burglar in look.game.crew]
    return Row(panels, gap=4, label="Crew") if look.compact else Column(panels, gap=6, label="Crew")


@reused(by=lambda look: (look.compact, *((each.who, *each.items) for each in look.game.crew)))
def loot(look: Outlook) -> Widget:
    """One piece comes out of each safe, so there are three places even before any is found."""
    size = 30 if look.compact else 54
    held: list[Widget] = []
    for burglar in look.game.crew:
        for item in burglar.items:
            if isinstance(item, Loot):
                shapes = [medallion(card_emblem(item), 24, 24, 46, "#f9e3a1"), face(burglar.who, 39, 40, 19)]
                label = f"{item.name}, carried by {burglar}"
                held.append(picture(shapes, size, label, f"{label}. {item.text}"))
                held[-1].key = f"loot {burglar} {item.name}"
    while len(held) < len(look.game.safes):
        sack = stamp(signs.SACK, 24, 24, 26)
        sack.opacity = 0.22
        held.append(picture([Circle(24, 24, 22, stroke=EDGE, stroke_width=1.5, dash=(3, 4)), sack], size))
    heading = Text("LOOT", 9 if look.compact else 11, bold=True, colour=FAINT)
    pad = (0, 3) if look.compact else (8, 8)
    return Column(
        [heading, *held],
        align="center",
        justify="center",
        grow=1 if look.compact else 0,
        gap=10,
        pad=pad,
        label="Loot",
    )


def goals(look: Outlook) -> Widget | None:
    """Left out when the crew's panels and a long description need the room."""
    game = look.game
    panels = sum(94 if burglar is look.now.active or _tools(burglar) else 62 for burglar in game.crew)
    if panels + 410 > look.viewer.height:
        return None
    safes = sum(words.is_open(look, floor) for floor in FLOORS)
    away = sum(look.now.is_on_roof(burglar) for burglar in game.crew)
    return _goals(safes, away, len(game.crew))


@reused
def _goals(safes: int, away: int, burglars: int) -> Widget:
    steps = (
        (ROOMS["Safe"], "Open the safes", safes, len(FLOORS)),
        (signs.GETAWAY, "Reach the roof", away, burglars),
    )
    lines = [
        Row(
            [
                badge(signs.TICK if done == total else emblem, 28),
                Text(name, grow=1),
                Text(f"{done} of {total}", bold=True),
            ]
        )
        for emblem, name, done, total in steps
    ]
    heading = Text("THE JOB", 11, bold=True, colour=FAINT)
    return Column([heading, *lines], gap=6, pad=(8, 12), radius=10, fill=PANEL, label="The job")


def description(look: Outlook) -> Widget:
    """Of the selected room, or else the active burglar. The page puts whatever is hovered in its place."""
    room, role = look.selected, look.now.active.role
    title, text = (
        (role.name, role.text)
        if room is None
        else (words.room_title(look, room), words.room_text(look, room))
    )
    content: list[str | Text | Canvas] = [
        Text(title, bold=True),
        ": " if look.compact and look.is_short else "\n",
        text,
    ]
    return Column(
        [Text(content, (11.5 if look.is_low else 12.5) if look.compact else 14, describes=True)],
        label="Description",
        fill=PAPER,
        colour=pens.INK,
        radius=10,
        pad=(3, 8) if look.compact else (10, 12),
        height=None if not look.compact else 42 if look.is_low else 58 if look.is_short else 80,
        scroll=True,
    )
