"""The dialogs in which the rules ask something. A question about rooms is answered on the board."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Card
from playtable.games.heist.drawing import words
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.beats import beats_from
from playtable.games.heist.drawing.cards import card_entry, card_face, dice, entry
from playtable.games.heist.drawing.kit import FAINT, badge, icon, plural, portrait
from playtable.games.heist.drawing.menus import notation
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.happenings import AboutToTrip, DiceThrown
from playtable.games.heist.safes import FACES
from playtable.rules import Acted, Cell
from playtable.scene import Button, Dialog, Row, Select, Text, Widget

_WIDTH: Final = 440


def question(look: Outlook) -> Dialog | None:
    prompt = look.viewer.prompt
    if prompt is None or look.is_put_aside:
        return None
    kinds = {
        "alarm": ("Sensor", _sensor),
        "die": ("Stethoscope", _stethoscope),
        "keep": ("Two tools", _two_tools),
        "top": ("Lookout", _lookout),
        "order": ("Forecast", _forecast),
        "agree": ("A request", _consent),
        "burglar": ("Regroup", _regroup),
    }
    for word, (title, contents) in kinds.items():
        if look.starting(word):
            return Dialog(title, [Text(prompt, 15), *contents(look)], close=look.put_aside(), width=_WIDTH)
    return None


def _cards_in_hand(look: Outlook) -> tuple[Card | Cell, ...]:
    return beats_from(look.events, look.last_action)[-1].cards


def _sensor(look: Outlook) -> list[Widget]:
    game, trip = look.game, look.latest(AboutToTrip)
    circuit, sensor = trip.circuit, ROOMS[trip.sensor.name]
    actions, tokens = plural(game.this_turn.actions, "action"), game.building.hack_tokens[circuit]
    ways = (
        ("pay", sensor, "Slip through", f"Spend 1 more action. You have {actions}.", "Pay"),
        (
            "token",
            signs.TOKEN,
            "Hack it",
            f"The {circuit.name.title()} Terminal has {plural(tokens, 'token')}.",
            "Use token",
        ),
        ("hacker-token", signs.TOKEN, "Ask the Hacker", "Spend the Hacker's own token.", "Use it"),
        ("alarm", signs.ALARM, "Let it trip", "The guard heads for the alarm, with one more step.", "Alarm"),
    )
    return [
        entry(
            badge(emblem, 46), name, text, [Button(verb, look.play(way), label=f"{verb}: {name}", width=108)]
        )
        for way, emblem, name, text, verb in ways
        if way in look.actions
    ]


def _stethoscope(look: Outlook) -> list[Widget]:
    throw = look.latest(DiceThrown)
    faces, floor = throw.faces, throw.room.z
    rows: list[Widget] = []
    for old in sorted(set(faces)):
        buttons = [
            Button(
                [icon(signs.die(new), 24)],
                look.play(f"die {old} {new}"),
                label=f"Turn a {old} into a {new}",
                grow=1,
            )
            for new in FACES
            if new != old
        ]
        for button in buttons:
            button.pad = (4, 0)
        rows.append(Row([icon(signs.die(old), 30), Text("into", 13, colour=FAINT), *buttons], gap=6))
    keep = Button("Keep it for later", look.play("skip"))
    return [
        dice(faces, (), len(look.events)),
        Text(words.safe_status(look, floor), 13, colour=FAINT),
        *rows,
        keep,
    ]


def _two_tools(look: Outlook) -> list[Widget]:
    return [
        card_entry(tool, [Button("Keep", look.play(f"keep {notation(tool)}"), label=f"Keep the {tool.name}")])
        for tool in _cards_in_hand(look)
        if isinstance(tool, Card)
    ]


def _lookout(look: Outlook) -> list[Widget]:
    places = [
        Button("Leave on top", look.play("top"), grow=1),
        Button("Send to bottom", look.play("bottom"), grow=1),
    ]
    return [card_face(_cards_in_hand(look)[0], look.viewer.height), Row(places)]


def _forecast(look: Outlook) -> list[Widget]:
    cards, orders = _cards_in_hand(look), look.starting("order")
    chosen = str(look.viewer.selection.get("order"))
    chosen = chosen if chosen in orders else min(orders)
    places, listed = chosen.split()[1:], []
    for index, place in enumerate(places):
        card, raised = cards[int(place) - 1], places.copy()
        raised[index - 1], raised[index] = raised[index], raised[index - 1]
        click = Select({"order": " ".join(["order", *raised])}) if index else None
        line = card_entry(card, [Button("Sooner", click, label=f"{card.name} sooner")], f"{index + 1}. ")
        line.key = f"forecast {place}"
        listed.append(line)
    return [*listed, Button("Put them back in this order", look.play(chosen), kind="primary")]


def _consent(look: Outlook) -> list[Widget]:
    item = look.latest(Acted).arguments.get("item")
    me = look.game.active
    subject = entry(portrait(me.who, 46), me.role.name, me.role.text) if item is None else card_entry(item)
    answers = [
        Button("Agree", look.play("agree"), kind="primary", grow=1),
        Button("Refuse", look.play("refuse"), grow=1),
    ]
    return [subject, Row(answers)]


def _regroup(look: Outlook) -> list[Widget]:
    return [
        entry(
            portrait(other.who, 46),
            str(other),
            f"In {other.position}.",
            [Button("Call", click, label=f"Call {other}")],
        )
        for other in look.game.crew
        if (click := look.play(f"burglar {notation(other.who)}"))
    ]
