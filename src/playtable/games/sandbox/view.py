"""One person's view of the table: what they have picked up, and how cards and piles look to them."""

from __future__ import annotations

import functools

from playtable.games.sandbox.game import Sandbox
from playtable.games.sandbox.pieces import Card, Kind, Lying, Place
from playtable.scene import (
    MUTED,
    Canvas,
    Circle,
    Click,
    Group,
    Label,
    Play,
    Rect,
    Select,
    Shape,
    Viewer,
    card_back,
    card_face,
)

ACROSS, DOWN = 250, 350
_LOWEST = 450
"""The least height for the desktop's layout, in pixels."""
_BACKS = ("#27406b", "#7a2f2a", "#2b5d3c", "#57387c", "#1b5f66", "#80551a")


def badge(text: object, x: float, y: float, fill: str = "#11161f", ink: str = "white") -> Shape:
    """Draw a count on a card."""
    disc = Circle(0, 0, 42, fill=fill, stroke="white", stroke_width=4)
    return Group([disc, Label(0, 0, str(text), 46 if len(str(text)) < 3 else 36, fill=ink, bold=True)], x, y)


class View:
    """The game and the viewer, with the selection checked against both."""

    def __init__(self, game: Sandbox, viewer: Viewer) -> None:
        self.game, self.viewer, self.seat = game, viewer, viewer.seat
        self.is_low = not viewer.compact and viewer.height < _LOWEST
        """Whether it is a phone on its side."""
        self.is_small = viewer.compact or self.is_low
        self.places = {str(place): place for place in game.places}
        picked = viewer.selection
        self.hand = [] if self.seat is None else self.known(Place(Kind.HAND, self.seat))
        self.held = next((card for card in self.hand if game.row_of(card) == picked.get("row")), None)
        self.lying = next((each for each in game.lying if each.number == picked.get("number")), None)
        self.place = self.places.get(str(picked.get("place")))
        self.opened = self.places.get(str(picked.get("open")))
        self.on_table = dict(zip(game.numbers(), game.table.known_to(self.seat), strict=True))
        self._faces: dict[Card, Canvas] = {}

    def known(self, place: Place) -> list[Card]:
        return [card for card in self.game.cards_at(place).known_to(self.seat) if card is not None]

    def remembered(self, name: str, allowed: range | tuple[int, ...], usual: int) -> int:
        value = self.viewer.memory.get(name)
        return value if isinstance(value, int) and value in allowed else usual

    def title(self, place: Place) -> str:
        """Return a place's name, as this person would say it."""
        if place.kind is Kind.MIDDLE:
            return "Middle"
        is_pile = place.kind in (Kind.DECK, Kind.DISCARDS)
        seat = place.number - len(self.game.deck_names) * is_pile
        if seat >= 0:
            whose = "Your" if seat == self.seat else f"{self.viewer.names[seat]}'s"
            return f"{whose} {place.kind.value}"
        name = self.game.deck_title(place.number)
        return f"{name} {place.kind.value}" if name else place.kind.value.capitalize()

    # Clicks

    @functools.cached_property
    def carrying(self) -> str | None:
        """The action that would put what is selected somewhere, less that place."""
        if self.held is not None:
            return f"play {self.game.row_of(self.held)}"
        if self.lying is not None:
            return f"move {self.lying.number}"
        return None if self.place is None or self.place.is_on_table else f"draw {self.place} 1"

    def dropping(self, place: Place) -> Play | None:
        """Return the click that puts what is selected in a place, if it can go there."""
        action = f"{self.carrying} {place}"
        return Play(action) if self.carrying and self.viewer.can(action) else None

    def picking(self, is_picked: bool, action: str, **selection: str | int) -> Click:
        """Return the click that picks a thing up, or puts it back."""
        if is_picked:
            return Select()
        drops = (name for name, place in self.places.items() if not place.is_covered)
        then = {name: Play(f"{action} {name}") for name in drops if self.viewer.can(f"{action} {name}")}
        return Select(selection, then=then)

    # Cards

    def face(self, card: Card) -> Canvas:
        if card not in self._faces:
            self._faces[card] = card_face(card.fields, folder=self.game.folder)
        return self._faces[card]

    def front(self, card: Card, width: float, count: int = 1) -> Canvas:
        face = self.face(card)
        shapes = [*face.shapes, badge(f"\u00d7{count}", 204, 102) if count > 1 else None]
        return Canvas(face.across, face.down, shapes, width=width, label=face.label)

    def back(self, deck: int | None = None) -> list[Shape | None]:
        """Return the back of one of the sheet's decks, or else the one that stands for any card."""
        if deck is None or deck >= len(self.game.deck_names):
            return list(card_back().shapes)
        title = self.game.deck_names[deck] or self.game.title or ""
        return list(card_back(title, colour=_BACKS[deck % len(_BACKS)], folder=self.game.folder).shapes)

    def laid(self, lying: Lying, width: float) -> Canvas:
        """Draw a card on the table. Whoever knows a face-down one can read its name."""
        card, is_picked = self.on_table[lying.number], lying is self.lying
        if card is not None and lying.place.shows_cards:
            shapes, label = list(self.face(card).shapes), self.face(card).label
        else:
            shapes, label = self.back(), "A face-down card" + (f", which is {card.name}" if card else "")
        across, down = (DOWN, ACROSS) if lying.is_turned else (ACROSS, DOWN)
        shapes = [Group(shapes, DOWN, 0, rotate=90)] if lying.is_turned else shapes
        return Canvas(
            across,
            down,
            [
                *shapes,
                badge(lying.tokens, across / 2, down * 0.4, "#f5c451", "#2a1e03") if lying.tokens else None,
            ],
            width=width * across / ACROSS,
            click=self.picking(is_picked, f"move {lying.number}", number=lying.number),
            mark="selected" if is_picked else "none",
            label=label + (f". Tokens: {lying.tokens}" if lying.tokens else ""),
            about=label,
            key=f"lying {lying.number}",
        )

    def pile(self, place: Place, width: float) -> Canvas:
        """Draw a deck or its discards, with the count."""
        count, drop = len(self.game.pile_at(place)), self.dropping(place)
        shapes: list[Shape | None]
        if not count:
            outline = Rect(3, 3, ACROSS - 6, DOWN - 6, 14, fill="#0003", stroke="#ffffff38", stroke_width=4)
            shapes = [outline, Label(ACROSS / 2, DOWN / 2, place.kind.value.capitalize(), 46, fill=MUTED)]
        elif place.kind is Kind.DECK:
            shapes = self.back(place.number)
        else:
            shapes = list(self.face(self.known(place)[0]).shapes)
        is_picked = place == self.place
        return Canvas(
            ACROSS,
            DOWN,
            [*shapes, badge(count, 204, 304 if place.kind is Kind.DECK else 102) if count else None],
            width=width,
            click=drop or self.picking(is_picked, f"draw {place} 1", place=str(place)),
            mark="selected" if is_picked else None,
            label=f"{self.title(place)}: {count} card{'s' * (count != 1)}",
            key=str(place),
            spot=str(place),
        )
