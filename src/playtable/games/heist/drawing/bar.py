"""The action bar."""

from __future__ import annotations

from playtable.games.heist.drawing import menus, routes
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.kit import glyph
from playtable.games.heist.drawing.outlook import Outlook
from playtable.rules import ABOVE, BELOW
from playtable.scene import Button, Click, Column, Row, Select, Text, Widget


def action_bar(look: Outlook) -> Widget:
    room = look.selected
    peek = None if room is None else look.play(f"peek {room}", floor=room.z, room=room.name)
    can_use_room = any(click is not None for _, _, click in menus.room_uses(look))
    buttons = [
        _button(look, "Move", signs.MOVE, routes.next_move(look), is_urged=True),
        _button(look, "Peek", signs.PEEK, peek, is_urged=True),
        _button(look, "Use Room", signs.USE_ROOM, Select({"menu": "room"}) if can_use_room else None),
        _button(look, "Use Ability", signs.USE_ABILITY, _ability(look)),
        _button(
            look, "Use Tool", signs.USE_TOOL, Select({"menu": "tools"}) if look.starting("use") else None
        ),
        _button(look, "End Turn", signs.END_TURN, look.play("end"), look.game.this_turn.actions == 0),
    ]
    overhead = [_up_and_down(look, "Move"), _up_and_down(look, "Peek"), None, None, None, None]
    columns = [
        Column([pair, button], gap=4, grow=1.25 if pair and look.compact else 1)
        for pair, button in zip(overhead, buttons, strict=True)
    ]
    width = None if look.compact else 690
    return Row(columns, gap=4 if look.compact else 8, align="end", width=width, label="Actions")


def _button(look: Outlook, name: str, path: str, click: Click | None, is_urged: bool = False) -> Button:
    button = Button(
        [glyph(path, 21), "\n", Text(name, 10.5 if look.compact else 14)],
        click,
        kind="primary" if is_urged and click else "plain",
    )
    button.pad, button.height = (4, 0), 54
    return button


def _ability(look: Outlook) -> Click | None:
    return look.take_aim("ability") or (Select({"menu": "ability"}) if look.starting("ability") else None)


def _up_and_down(look: Outlook, verb: str) -> Widget:
    here, buttons = look.game.active.position, []
    for way, path, direction in (("up", signs.UP, ABOVE), ("down", signs.DOWN, BELOW)):
        room = None if here is None else here.step(direction)
        click = None
        if verb == "Move":
            click = look.play("move roof" if room is None and way == "up" else f"move {room}")
        elif room is not None:
            click = look.play(f"peek {room}", floor=room.z, room=room.name)
        tip = "" if click is None else f"{verb} {way} to {room or 'the roof'}"
        button = Button([glyph(path, 14)], click, kind="small", label=f"{verb} {way}", tip=tip, grow=1)
        button.height = 32 if look.compact else 26
        buttons.append(button)
    return Row(buttons, gap=4)
