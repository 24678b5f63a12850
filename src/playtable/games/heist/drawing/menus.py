"""The dialogs that a player opens: the room's uses, the ability, tools, trades, and the decks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from playtable.games.heist import rooms, safes
from playtable.games.heist.actions import MOST_TRADES
from playtable.games.heist.building import MOST_HACK_TOKENS
from playtable.games.heist.cards import Card, Tool, Who
from playtable.games.heist.display import short
from playtable.games.heist.drawing import legend, words
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.cards import card_entry, entry
from playtable.games.heist.drawing.kit import FAINT, badge, plural, portrait
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.plan import FLOORS
from playtable.scene import Button, Click, Dialog, Select, Text, Widget

_WIDTH: Final = 460
_USES: Final = {
    "Hack": signs.TOKEN,
    "Add die": signs.die(1),
    "Roll": signs.die(5),
    "Duct travel": ROOMS["Duct"],
}


def notation(thing: Card | Who) -> str:
    return (thing.value if isinstance(thing, Who) else thing.name).lower().replace(" ", "-")


def room_uses(look: Outlook) -> Iterator[tuple[str, str, Click | None]]:
    """What the active burglar's room offers, whether or not it can be afforded."""
    game, me = look.game, look.game.active
    tile = None if me.position is None else game.building.rooms[me.position]
    if isinstance(tile, rooms.Terminal):
        count = game.building.hack_tokens[tile.circuit]
        text = f"1 action: add a token to the {tile.name}. It has {count} of {MOST_HACK_TOKENS}."
        yield "Hack", text, look.play("hack", menu="room")
    for floor in FLOORS:
        if tile is not None and safes.can_work_on(game, me, floor):
            safe = f"the floor {floor + 1} safe"
            text = f"{safes.DIE_PRICE} actions: add a die to {safe}, up to {safes.MOST_DICE}."
            yield "Add die", text, look.play(f"add-die {floor + 1}", menu="room")
            text = f"1 action: roll for {safe}. {words.safe_status(look, floor)}"
            if not safes.has_clearance(game, me, floor):
                text += " The Vault Pass must be there."
            yield "Roll", text, look.play(f"roll {floor + 1}", floor=floor)
    if isinstance(tile, rooms.Duct):
        for room, other in game.building.rooms.items():
            if isinstance(other, rooms.Duct) and room != me.position:
                yield "Duct travel", f"Move to the other Duct, in {room}.", look.play(f"move {room}")


def _room(look: Outlook) -> list[Widget]:
    uses = list(room_uses(look))
    if all(click is None for _, _, click in uses):
        return []
    listed = [entry(badge(_USES[name], 46), name, text, [Button(name, click)]) for name, text, click in uses]
    return [*listed, Text(f"{plural(look.game.this_turn.actions, 'action')} left.", 13, colour=FAINT)]


def _ability(look: Outlook) -> list[Widget]:
    me = look.game.active
    if not look.starting("ability"):
        return []
    use = [Button("Use", look.play("ability"), kind="primary")] if "ability" in look.actions else []
    listed = [entry(portrait(me.who, 46), me.role.name, me.role.text, use)]
    for other in look.game.crew:
        start = f"ability {notation(other.who)}"
        if look.starting(start):
            verb, click = (
                ("Swap", look.play(start)) if start in look.actions else ("Send", look.take_aim(start))
            )
            button = Button(verb, click, label=f"{verb} {other}")
            listed.append(entry(portrait(other.who, 46), str(other), f"In {other.position}.", [button]))
    return listed


def _tool_buttons(look: Outlook, tool: Tool) -> list[Button]:
    start = f"use {notation(tool)}"
    aim = look.take_aim(start)
    if aim is not None or start in look.actions or not look.starting(start):
        return [Button("Use", aim or look.play(start), label=f"Use {tool.name}")]
    ends = {action.split()[-1]: look.play(action) for action in look.starting(start)}
    return [
        Button(f"Floor {end} guard" if end.isdigit() else f"Cut {end}", click) for end, click in ends.items()
    ]


def _tools(look: Outlook) -> list[Widget]:
    carried = look.game.active.items if look.starting("use") else []
    return [card_entry(item, _tool_buttons(look, item)) for item in carried if isinstance(item, Tool)]


def _trades(look: Outlook) -> list[Widget]:
    game, me = look.game, look.game.active
    if not look.starting("give") + look.starting("take"):
        return []
    partners = list(game.trading_partners())
    listed = []
    for holder in (me, *partners):
        verb, to, others = ("Give", "to", partners) if holder is me else ("Take", "from", [holder])
        for item in holder.items:
            buttons = [
                Button(
                    f"{verb} {to} {other}",
                    look.play(f"{verb.lower()} {notation(item)} {notation(other.who)}"),
                    label=f"{verb} the {item.name} {to} {other}",
                )
                for other in others
            ]
            listed.append(card_entry(item, buttons))
    left = plural(MOST_TRADES - game.this_turn.trades, "trade")
    return [*listed, Text(f"Trading is free. {left} left this turn.", 13, colour=FAINT)]


def _lying(look: Outlook) -> list[Widget]:
    here = look.game.active.position if look.starting("pick-up") else None
    items = [lying.item for lying in look.game.building.lying if lying.room == here]
    return [
        card_entry(
            item,
            [Button("Pick up", look.play(f"pick-up {notation(item)}"), label=f"Pick up the {item.name}")],
        )
        for item in items
    ]


def _deck_text(known: list[str | None], discards: Iterable[str]) -> str:
    seen = [f"{name} is number {place} from the top." for place, name in enumerate(known, 1) if name]
    gone = ", ".join(discards)
    return " ".join([f"{plural(len(known), 'card')}.", *seen, f"Discards: {gone}." if gone else ""])


def _decks(look: Outlook) -> list[Widget]:
    game, listed = look.game, []
    for name, emblem, deck in (
        ("Events", signs.EVENT, game.events),
        ("Tools", ROOMS["Workshop"], game.tools),
    ):
        known = [None if card is None else card.name for card in deck.cards.known_to(None)]
        listed.append(
            entry(badge(emblem, 40), name, _deck_text(known, (card.name for card in deck.discards)))
        )
    listed.append(entry(badge(signs.SACK, 40), "Loot", f"{plural(len(game.loot), 'card')}."))
    for guard in game.guards:
        known = [None if room is None else short(room) for room in guard.patrol.cards.known_to(None)]
        text = _deck_text(known, map(short, sorted(guard.patrol.discards)))
        listed.append(entry(portrait(None, 40), f"Floor {guard.floor + 1} patrol", text))
    return listed


_MENUS: Final[dict[str, tuple[str, Callable[[Outlook], list[Widget]]]]] = {
    "room": ("Use Room", _room),
    "ability": ("Use Ability", _ability),
    "tools": ("Use Tool", _tools),
    "trade": ("Trade", _trades),
    "pick-up": ("Pick up", _lying),
    "decks": ("Decks and discards", _decks),
    "key": ("Key to the board", lambda look: legend.in_full()),
}


def open_menu(look: Outlook) -> Dialog | None:
    """It closes by itself once it has nothing to offer."""
    if look.menu not in _MENUS:
        return None
    title, contents = _MENUS[look.menu]
    listed = contents(look)
    return Dialog(title, listed, close=Select(), width=_WIDTH) if listed else None
