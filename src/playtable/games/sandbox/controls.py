"""The buttons for whatever is selected, the dice and counters, and a pile that is spread out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from playtable.games.sandbox.game import COUNTS, DICE, DICE_COUNTS
from playtable.games.sandbox.pieces import MIDDLE, Card, Kind, Lying, Place
from playtable.games.sandbox.view import ACROSS, DOWN, View
from playtable.scene import (
    MUTED,
    Button,
    Canvas,
    Circle,
    Click,
    Column,
    Dialog,
    Label,
    Play,
    Rect,
    Remember,
    Row,
    Select,
    Shape,
    Text,
    Tiles,
    Widget,
)

_CARDS_ON_A_PAGE = 24
_MINUS = "\u2212"
_PIPS = ("4", "26", "246", "0268", "02468", "023568")
"""For each face of a die, its places on a grid of three by three."""

Offer = tuple[str, Click]


def _stepper(text: str, less: Click | None, more: Click | None, name: str) -> Widget:
    return Row(
        [
            Button(_MINUS, less, kind="small", label=f"{name}: fewer", width=34),
            Text(text, 14, bold=True, align="center", grow=1),
            Button("+", more, kind="small", label=f"{name}: more", width=34),
        ],
        gap=4,
    )


def _memory_stepper(name: str, value: int, allowed: range, text: str) -> Widget:
    less, more = (Remember({name: each}) if each in allowed else None for each in (value - 1, value + 1))
    return _stepper(text, less, more, name.capitalize())


def _to_piles(view: View, action: str, card: Card | None) -> Iterator[Offer]:
    """Offer the card's own deck and discards. Any other pile is clicked."""
    deck = 0 if card is None else view.game.deck_of(card)
    if card is not None or len(view.game.deck_names) == 1:
        yield "Discard", Play(f"{action} {Place(Kind.DISCARDS, deck)}")
        yield "Top of deck", Play(f"{action} {Place(Kind.DECK, deck)}")
        yield "Under deck", Play(f"{action} {Place(Kind.DECK, deck, True)}")


def _for_held(view: View, card: Card, seat: int) -> Iterator[Offer]:
    action, area = f"play {view.game.row_of(card)}", Place(Kind.AREA, seat)
    yield "To the middle", Play(f"{action} {MIDDLE}")
    yield "Middle, hidden", Play(f"{action} {MIDDLE.covered()}")
    yield "To your area", Play(f"{action} {area}")
    yield "Area, hidden", Play(f"{action} {area.covered()}")
    yield from _to_piles(view, action, card)
    yield "Whole hand\u2026", Select({"place": str(Place(Kind.HAND, seat))})


def _for_lying(view: View, lying: Lying, seat: int) -> Iterator[Offer]:
    number = lying.number
    stay = {"number": number}
    yield "Take", Play(f"move {number} {Place(Kind.HAND, seat)}")
    yield "Flip", Play(f"flip {number}", select=stay)
    yield "Rotate", Play(f"rotate {number}", select=stay)
    if view.on_table[number] is None:
        yield "Peek", Play(f"peek {number}", select=stay)
    yield from _to_piles(view, f"move {number}", view.on_table[number])


def _for_place(view: View, place: Place, seat: int, count: int) -> Iterator[Offer]:
    hand, opened = Place(Kind.HAND, seat), {"open": str(place)}
    deck, discards = Place(Kind.DECK, place.number), Place(Kind.DISCARDS, place.number)
    if place.kind is Kind.DECK:
        yield f"Draw {count}", Play(f"draw {place} {count} {hand}")
        yield f"Deal {count} each", Play(f"deal {place} {count}")
        yield f"Turn up {count}", Play(f"draw {place} {count} {MIDDLE}")
        yield f"Look at {count}", Play(f"look {place} {count}", select=opened)
        yield "Lay one face down", Play(f"draw {place} 1 {MIDDLE.covered()}")
        yield "Search", Play(f"search {place}", select=opened)
        yield "Shuffle", Play(f"shuffle {place}")
        yield "Shuffle discards in", Play(f"gather {discards} {deck}")
    elif place.kind is Kind.DISCARDS:
        yield "Take the top", Play(f"draw {place} 1 {hand}")
        yield "Look through", Select(opened)
        yield "Shuffle into deck", Play(f"gather {discards} {deck}")
    elif place.kind is Kind.HAND and place != hand:
        yield "Take one at random", Play(f"draw {place} 1 {hand}")
    else:
        numbers = (*range(len(view.game.deck_names)), view.game.own_deck(seat))
        for pile in (Place(kind, at) for at in numbers for kind in (Kind.DISCARDS, Kind.DECK)):
            name = view.title(pile).replace("Your", "your").replace("D", "d", view.title(pile).istitle())
            yield f"All to {name}", Play(f"gather {place} {pile}")


def selection_panel(view: View, width: float) -> tuple[Widget | None, Widget] | None:
    """Return the selected card at a size to read, and what can be done with it."""
    seat, lying, place = view.seat, view.lying, view.place
    card, title, extra, offers = view.held, "", None, iter(list[Offer]())
    picture: Widget | None = None
    if view.held is not None and seat is not None:
        offers = _for_held(view, view.held, seat)
    elif lying is not None:
        card = view.on_table[lying.number]
        picture = Canvas(ACROSS, DOWN, view.back(), width=width, silent=True)
        title = "Face down" * lying.place.is_covered
        if seat is not None:
            less, more = (
                Play(f"mark {lying.number} {step}", select={"number": lying.number}) for step in (-1, 1)
            )
            offers, extra = (
                _for_lying(view, lying, seat),
                _stepper(f"Tokens: {lying.tokens}", less, more, "Tokens"),
            )
    elif place is not None:
        title, count = view.title(place), view.remembered("cards", COUNTS, 1)
        card = next(iter(view.known(place)), None) if place.kind is Kind.DISCARDS else None
        if place.kind is Kind.DECK:
            extra = _memory_stepper("cards", count, COUNTS, f"{count} card{'s' * (count > 1)}")
        offers = offers if seat is None else _for_place(view, place, seat, count)
    else:
        return None
    buttons = [Button(words, click, kind="small") for words, click in offers]
    for button in buttons:
        button.height = 34
    parts = [Text(title, 15, bold=True) if title else None, extra, Tiles(buttons, 2, gap=5)]
    return picture if card is None else view.front(card, width), Column(parts, gap=6)


def spread(view: View, pile: Place) -> Dialog:
    """Show the cards that the viewer knows in a pile. A click takes one."""
    cards, compact = Counter(view.known(pile)), view.is_small
    pages = range(1, 2 + (max(1, len(cards)) - 1) // _CARDS_ON_A_PAGE)
    page, faces = view.remembered("page", pages, 1), []
    for card, count in list(cards.items())[(page - 1) * _CARDS_ON_A_PAGE : page * _CARDS_ON_A_PAGE]:
        faces.append(view.front(card, 150 if compact else 140, count))
        faces[-1].click = Play(f"take {pile} {view.game.row_of(card)}", select={"open": str(pile)})
        faces[-1].mark = "none"
    shuffle = Button("Shuffle and close", Play(f"shuffle {pile}")) if pile.kind is Kind.DECK else None
    advice = "From the top down. Click a card to take it." if cards else "You know none of these cards."
    return Dialog(
        view.title(pile),
        [
            Row([Text(advice, 13, colour=MUTED, grow=1), shuffle], pad=(4, 0)),
            _memory_stepper("page", page, pages, f"Page {page} of {len(pages)}") if len(pages) > 1 else None,
            Row(faces, wrap=True, justify="center", pad=4),
        ],
        close=Select(),
        width=790,
    )


def _die(face: int, sides: int, width: float, key: str) -> Canvas:
    shapes: list[Shape] = [Rect(0, 0, 40, 40, 8 if sides == 6 else 20, fill="#fffcf3")]
    if sides == 6:
        spots = map(int, _PIPS[face - 1])
        shapes += [Circle(10 + at % 3 * 10, 10 + at // 3 * 10, 3.6, fill="#20242e") for at in spots]
    else:
        shapes.append(Label(20, 20, str(face), 19, fill="#20242e", bold=True))
    return Canvas(40, 40, shapes, width=width, label=str(face), key=key, entrance="roll")


def dice(view: View, width: float) -> list[Canvas]:
    game = view.game
    return [_die(face, game.sides, width, f"die {game.rolls} {at}") for at, face in enumerate(game.dice)]


def last_roll(view: View) -> Widget | None:
    game = view.game
    if game.roller is None:
        return None
    total = Text(f"= {sum(game.dice)}", 14, bold=True) if len(game.dice) > 1 else None
    return Row(
        [Text(view.viewer.names[game.roller], 12, colour=MUTED), *dice(view, 34), total], gap=4, wrap=True
    )


def roll_button(view: View) -> Button:
    count, sides = view.remembered("dice", DICE_COUNTS, 1), view.remembered("sides", DICE, 6)
    return Button(f"Roll {count}d{sides}", Play(f"roll {count} {sides}"), grow=1)


def dice_choices(view: View) -> Widget:
    count, sides = view.remembered("dice", DICE_COUNTS, 1), view.remembered("sides", DICE, 6)
    kinds = [
        Button(f"d{each}", Remember({"sides": each}), kind="small", selected=each == sides) for each in DICE
    ]
    stepper = _memory_stepper("dice", count, DICE_COUNTS, "1 die" if count == 1 else f"{count} dice")
    return Column([Tiles(kinds, 4, gap=5), stepper, Row([roll_button(view)])], gap=6)


def counter_rows(view: View, seat: int) -> list[Widget]:
    """Return a row of buttons for each of the seat's counters, and of the table's."""
    game, stay, rows = view.game, view.viewer.selection, list[Widget]()
    names, values = (*game.counter_names, *game.shared_names), (*game.counters[seat], *game.shared)
    for at, (name, value) in enumerate(zip(names, values, strict=True)):
        less, least, more, most = (
            Button(
                f"{step:+}".replace("-", _MINUS),
                Play(f"count {at} {step}", select=stay),
                kind="small",
                label=f"{name} {step:+}",
            )
            for step in (-1, -5, 1, 5)
        )
        words = Text(
            [Text(f"{name} ", colour=MUTED), Text(str(value), bold=True)], 13, align="center", grow=1
        )
        rows.append(Row([least, less, words, more, most], gap=3))
    return rows
