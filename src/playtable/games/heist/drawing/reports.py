"""The dialogs that tell what has happened: dice, drawn cards and the end of the game."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Loot
from playtable.games.heist.drawing import tiles, words
from playtable.games.heist.drawing.art import card_emblem, signs
from playtable.games.heist.drawing.beats import Beat
from playtable.games.heist.drawing.cards import card_entry, card_face, dice
from playtable.games.heist.drawing.kit import FAINT, RAISED, badge, plural, portrait
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.happenings import Marked, Mishap, TurnBegan
from playtable.rules import Acted
from playtable.scene import After, Button, Canvas, Column, Dialog, Play, Row, Text, Widget

_STEP_SECONDS: Final = 0.4
_MISHAP_SECONDS: Final = 1.3
_DICE_SECONDS: Final = 2.2
_CARD_SECONDS: Final = 4.5
_TITLES: Final = {"event": "Event", "loot": "The safe opens", "tool": "Tool drawn", "look": "A look ahead"}


def pause(look: Outlook, beat: Beat) -> After | None:
    """A player dismisses their own dice and cards, and any card that holds up their turn."""
    viewer = look.viewer
    if beat.kind in ("move", "guard"):
        told = look.events[beat.start : beat.end]
        is_mishap = beat.room is None or any(isinstance(event, Mishap) for event in told)
        return After(_MISHAP_SECONDS if is_mishap else _STEP_SECONDS, look.go_past(beat))
    if beat.seat == viewer.seat or (not beat.faces and viewer.seat in viewer.acting):
        return None
    return After(_DICE_SECONDS if beat.faces else _CARD_SECONDS, look.go_past(beat))


def report(look: Outlook, beat: Beat) -> Dialog | None:
    if beat.kind in ("move", "guard"):
        return None
    again = None
    if beat.kind == "safe":
        title, (body, again) = "Cracking the safe", _safe_roll(look, beat)
    elif beat.kind == "keypad":
        title, (body, again) = "Keypad", _keypad_roll(look, beat)
    elif beat.kind == "pet":
        title = f"The {beat.cards[0].name}"
        body = [
            dice(beat.faces, (), beat.start),
            _verdict(look.events[beat.start].text),
            card_entry(beat.cards[0]),
        ]
    else:
        title = _TITLES[beat.kind]
        body = (
            [card_face(beat.cards[0], look.viewer.height)]
            if len(beat.cards) == 1
            else [card_entry(card) for card in beat.cards]
        )
    buttons = [Button("Continue", look.go_past(beat), kind="primary", grow=1)]
    if again is not None and len(look.beats) == 1 and look.viewer.can(again):
        buttons.append(Button("Roll again", Play(again, remember=look.catch_up().values), grow=1))
    return Dialog(title, [*body, Row(buttons)], close=look.go_past(beat), width=340)


def _verdict(text: str) -> Widget:
    return Text(text, 15, align="center")


def _safe_roll(look: Outlook, beat: Beat) -> tuple[list[Widget], str]:
    marks = look.events[beat.start]
    assert isinstance(marks, Marked)
    safe, hits = marks.safe, {look.game.building.rooms[room].number for room in marks.rooms}
    combination = Canvas(
        120, 27, tiles.tumblers(look, safe), width=216, label=words.safe_status(look, safe.z)
    )
    return [
        dice(beat.faces, hits, beat.start),
        Row([combination], justify="center"),
        _verdict(marks.text),
    ], f"roll {safe.z + 1}"


def _keypad_roll(look: Outlook, beat: Beat) -> tuple[list[Widget], str | None]:
    is_unlocked = 6 in beat.faces
    text = (
        f"A 6! The Keypad in {beat.room} is unlocked."
        if is_unlocked
        else f"No 6. The Keypad in {beat.room} stays locked."
    )
    last = look.events[look.last_action]
    was_own_move = isinstance(last, Acted) and last.action == f"move {beat.room}"
    again = f"move {beat.room}" if was_own_move and not is_unlocked else None
    return [dice(beat.faces, {6}, beat.start), _verdict(text)], again


def game_over(look: Outlook) -> Dialog | None:
    result, game = look.viewer.result, look.game
    if result is None or not look.viewer.live or look.is_put_aside:
        return None
    details, you = result["details"], "You" if len(game.seats) == 1 else "You all"
    # A turn in which the game ends has been played too.
    turns = look.latest(TurnBegan).number if game.entrance else 0
    if result["outcome"] == "win":
        title, emblem, text = "A clean getaway", signs.GETAWAY, f"The whole crew is on the roof. {you} win."
    elif details.get("cause") == "caught":
        title, emblem, text = "Caught!", signs.BARS, f"{look.events[-1].text} {you} lose."
    elif result["outcome"] == "loss":
        title, emblem, text = "Day breaks", signs.DAWN, f"The turns have run out. {you} lose."
    else:
        title, emblem, text = "Game over", signs.HALT, "The game was cut off before its end."
    loot = [item for burglar in game.crew for item in burglar.items if isinstance(item, Loot)]
    figures = {
        f"{sum(safe.is_open for safe in game.safes)} of 3": "safes open",
        f"{len(game.building.rooms)} of 48": "rooms seen",
        str(turns): plural(turns, "turn").split()[1] + " played",
    }
    tallies = [
        Column(
            [Text(figure, 18, bold=True), Text(name, 12, colour=FAINT)],
            align="center",
            gap=0,
            grow=1,
            pad=8,
            radius=10,
            fill=RAISED,
        )
        for figure, name in figures.items()
    ]
    crew = [portrait(burglar.who, 40) for burglar in game.crew]
    close = look.put_aside()
    body = [
        Row([badge(emblem, 56 if look.is_low else 116)], justify="center"),
        _verdict(text),
        Row(
            [*crew, *(badge(card_emblem(item), 40, item.name) for item in loot)],
            justify="center",
            wrap=True,
            gap=6,
        ),
        Row(tallies),
        Button("Look at the building", close, kind="primary"),
    ]
    return Dialog(title, body, close=close, width=360)
