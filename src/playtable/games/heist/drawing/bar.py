"""The action bar."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing import menus, routes
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.kit import glyph
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.drawing.status import actions_left
from playtable.rules import ABOVE, BELOW
from playtable.scene import Button, Click, Column, Row, Select, Text, Widget, reused

_ABOUT: Final = {
    "Move": "Go to the selected room. Each room on the way costs 1 action, and sometimes more.",
    "Peek": "1 action: reveal the selected room without entering it.",
    "Use Room": "Hack a Terminal, add a die to a safe or roll for it, or travel by Duct.",
    "Use Ability": "Use your burglar's ability, once a turn.",
    "Use Tool": "Use and discard one of your tools, for free.",
    "End Turn": "The guard of your floor moves. With 2 or more actions left, you first draw an event.",
}


def action_bar(look: Outlook) -> Widget | None:
    if look.viewer.still:
        return actions_left(look) if look.compact else None
    return _bar(look) if look.actions or look.compact else _idle_bar(look)


@reused(by=lambda look: None)
def _idle_bar(look: Outlook) -> Widget:
    return _bar(look)


def _bar(look: Outlook) -> Widget:
    room = look.selected
    peek = None if room is None else look.peek(room)
    can_use_room = any(click is not None for _, _, click in menus.room_uses(look))
    buttons = [
        _button(look, "Move", signs.MOVE, routes.next_move(look), is_urged=True),
        _button(look, "Peek", signs.PEEK, peek, is_urged=True),
        _button(look, "Use Room", signs.USE_ROOM, Select({"menu": "room"}) if can_use_room else None),
        _button(look, "Use Ability", signs.USE_ABILITY, _ability(look)),
        _button(
            look, "Use Tool", signs.USE_TOOL, Select({"menu": "tools"}) if look.starting("use") else None
        ),
        _button(look, "End Turn", signs.END_TURN, routes.end_turn(look), look.game.this_turn.actions == 0),
    ]
    gap = 3 if look.compact else 8
    # The padding stands for the three gaps below it, which keeps each pair over its button.
    beside = Column([actions_left(look) if look.compact else None], grow=4, pad=(0, 1.5 * gap), align="end")
    overhead = Row([_up_and_down(look, "Move"), _up_and_down(look, "Peek"), beside], gap=gap)
    return Column(
        [overhead, Row(buttons, gap=gap, label="Action bar")], gap=4, width=None if look.compact else 660
    )


def _button(look: Outlook, name: str, path: str, click: Click | None, is_urged: bool = False) -> Button:
    button = _blank_button(name, path, look.compact, is_urged and click is not None)
    button.click = click
    return button


@reused
def _blank_button(name: str, path: str, compact: bool, is_urged: bool) -> Button:
    caption = Text([glyph(path, 21), "\n", name], 10 if compact else 14)
    button = Button([caption], kind="primary" if is_urged else "plain", grow=1)
    button.about = "" if compact else f"{name}\n{_ABOUT[name]}"
    button.pad, button.height, button.spot = 0, 48 if compact else 54, name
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
            click = look.peek(room)
        tip = "" if click is None else f"{verb} {way} to {room or 'the roof'}"
        button = Button([glyph(path, 14)], click, kind="small", label=f"{verb} {way}", tip=tip, grow=1)
        button.height, button.pad = 34 if look.compact else 26, 0
        buttons.append(button)
    return Row(buttons, gap=3, grow=1)
