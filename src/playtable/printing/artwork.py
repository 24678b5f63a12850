"""Drawing every component once, and refusing any that would print wrongly."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from playtable.engine.components import Card, CardSet, Components
from playtable.engine.records.fault_messages import fault_of
from playtable.errors import MOST_PROBLEMS, PlaytableError, UsageError, first_problems, printable, quoted
from playtable.printing import pieces
from playtable.printing.pictures import Picture, picture_of, with_bleed
from playtable.printing.typesetting import Typesetter
from playtable.rules.sheets.bare import place_in_sheet
from playtable.rules.sheets.sheet import shown_path
from playtable.scene import Shape
from playtable.scene.faces.face import face_of, fields_of_card, in_words
from playtable.scene.faces.setting import Problem, Setting
from playtable.scene.faces.templates import (
    BACK_COLOUR,
    Size,
    back_shapes,
    front_shapes,
    has_template,
    size_of,
    spoken_face,
)

_BACKS: Final = (BACK_COLOUR, "#6b2a2f", "#24533c", "#4b3470", "#6e4a1c", "#33383f")
_RESOLUTION: Final = 3
"""Art has 300 pixels to the inch."""


class Drawn(NamedTuple):
    """A card, token or board, ready to be placed."""

    name: str
    copies: int
    front: Picture
    back: Picture | None = None
    description: str = ""


class DrawnSet(NamedTuple):
    """Things of one size, which leaves out the bleed."""

    title: str
    size: Size
    items: list[Drawn]


@dataclass
class Artwork:
    """The pictures of all of a game's components."""

    title: str
    decks: list[DrawnSet] = field(default_factory=list)
    tokens: list[Drawn] = field(default_factory=list)
    boards: list[Drawn] = field(default_factory=list)

    def items(self) -> Iterator[Drawn]:
        """Yield every card, token and board."""
        for deck in self.decks:
            yield from deck.items
        yield from [*self.tokens, *self.boards]


def draw(
    components: Components,
    typesetter: Typesetter | None,
    size: Size | None = None,
    outer: Callable[[Size], Size] = lambda size: size,
) -> Artwork:
    """Draw all the components.

    Args:
        components: What to draw.
        typesetter: Knows which letters can be drawn. With none, nothing is refused.
        size: That of every card. By default, each has its own.
        outer: Gives the size of a card with its bleed.

    Raises:
        UsageError: With up to ten texts that do not fit, bad images, unknown icons or missing letters.
    """
    artist = _Artist(components, typesetter, outer)
    artwork = Artwork(components.title)
    for number, deck in enumerate(components.decks):
        artwork.decks += artist.deck(deck, _BACKS[number % len(_BACKS)], size)
    with Setting(components.folder, _RESOLUTION).applied():
        artwork.tokens, artwork.boards = artist.tokens(), artist.boards()
    artist.check("The rules", f"{components.title} {components.rules}")
    problems = list(dict.fromkeys(artist.problems))
    if problems and typesetter is not None:
        raise UsageError(first_problems(problems))
    return artwork


class _Artist:
    def __init__(
        self, components: Components, typesetter: Typesetter | None, outer: Callable[[Size], Size]
    ) -> None:
        self._components, self._typesetter, self._outer = components, typesetter, outer
        self.problems: list[str] = []

    def deck(self, deck: CardSet, colour: str, forced: Size | None) -> list[DrawnSet]:
        """Draw a deck, as one set for each size of card in it."""
        sets: dict[Size, DrawnSet] = {}
        backs: dict[object, Picture] = {}
        title = self._components.title if len(self._components.decks) == 1 else deck.title
        for card in deck.cards:
            face, size = face_of(card.value), forced or size_of(card.value)
            setting = Setting(self._components.folder, _RESOLUTION)
            key = id(card) if has_template(card.value) else (face.back, size)
            with setting.applied():
                front = self._picture(card, lambda: front_shapes(card.value, size), size)  # noqa: B023
                if key not in backs:
                    back = self._picture(card, lambda: back_shapes(card.value, size, title, colour), size)  # noqa: B023
                    backs[key] = backs.setdefault(back.digest, back)
            for problem in [*setting.problems, *self._lacking(_texts(front, backs[key]))]:
                # Finding a place reads the sheet again, so only those that are shown get one.
                is_shown = len(set(self.problems)) < MOST_PROBLEMS
                place = _place(card, problem.source) if is_shown else f"{id(card)}"
                self.problems.append(f"{place}: {printable(problem.advice)}")
            description = spoken_face(face)
            drawn = Drawn(
                description if face.rank else face.name or description[:40],
                card.copies,
                front,
                backs[key],
                description,
            )
            sets.setdefault(size, DrawnSet(deck.title, size, [])).items.append(drawn)
        return list(sets.values())

    def _picture(self, card: Card, shapes: Callable[[], list[Shape]], size: Size) -> Picture:
        try:
            return with_bleed(shapes(), *size, *self._outer(size))
        except PlaytableError:
            raise
        except Exception as error:
            raise fault_of(error) from error

    def tokens(self) -> list[Drawn]:
        names, drawn = self._components.seat_names, []
        for token in sorted(
            +self._components.tokens, key=lambda each: (each.seat is None, each.seat, each.label)
        ):
            picture = picture_of(pieces.token_shapes(token, names), pieces.TOKEN, pieces.TOKEN)
            drawn.append(Drawn(pieces.token_name(token, names), self._components.tokens[token], picture))
            self.check("A token", _texts(picture))
        return drawn

    def boards(self) -> list[Drawn]:
        found = self._components
        canvases = [pieces.board_canvas(board, found.seat_names) for board in found.boards]
        canvases += map(pieces.spaces_canvas, found.spaces.values())
        titles = [board.title for board in found.boards] + ["Spaces"] * len(found.spaces)
        titles = ["Board"] if len(titles) == 1 else titles
        canvases += [
            *map(pieces.track_canvas, found.tracks),
            *map(pieces.score_sheet_canvas, found.score_sheets.values()),
        ]
        titles += [track.title for track in found.tracks] + ["Score sheet"] * len(found.score_sheets)
        drawn = []
        for title, canvas in zip(titles, canvases, strict=True):
            picture = picture_of(canvas.shapes, canvas.across, canvas.down)
            drawn.append(Drawn(title, 1, picture))
            self.check("A board", _texts(picture))
        return drawn

    def check(self, place: str, text: str) -> None:
        """Note it if some text that is on no card has letters that cannot be drawn."""
        self.problems += [f"{place}: {problem.advice}" for problem in self._lacking(text)]

    def _lacking(self, text: str) -> Iterable[Problem]:
        letters = self._typesetter.undrawable(text) if self._typesetter else []
        if not letters:
            return []
        named = unicodedata.name(letters[0], f"U+{ord(letters[0]):04X}")
        advice = (
            f"no font on this computer has {quoted(''.join(letters[:8]))} ({named}). Install one that does, "
            "such as a Noto font, or put its file in a folder called fonts beside the game or sheet."
        )
        return [Problem(letters[0], advice)]


def _texts(*pictures: Picture) -> str:
    return "".join(line.text for picture in pictures for line in picture.lines)


def _place(card: Card, source: str) -> str:
    """Return the row and column that a problem's text came from, or else the card and its field."""
    cells = card.cells or fields_of_card(card.value)
    texts = {key: in_words(value) for key, value in cells.items() if in_words(value)}
    folded = source.casefold()
    holding = [key for key, text in texts.items() if folded in text.casefold()]
    held = [key for key, text in texts.items() if text.casefold() in folded]
    key = min(holding, key=lambda each: len(texts[each]), default=None) or max(
        held, key=lambda each: len(texts[each]), default=None
    )
    if card.row and card.sheet:
        return f"{shown_path(card.sheet)}, {card.row}" + (f", column {key}" if key else "")
    name = in_words(cells.get("name"))
    if card.sheet and key and (place := place_in_sheet(card.sheet, name, texts[key])):
        return place
    return f"The card {quoted(face_of(card.value).name)}" + (f", field `{key}`" if key else "")
