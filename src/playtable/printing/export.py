"""Components as image files: for a print shop, and as a Tabletop Simulator saved object."""

from __future__ import annotations

import hashlib
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final

from playtable.engine.components import Components
from playtable.printing.artwork import Drawn, DrawnSet, draw
from playtable.printing.pictures import Page, Picture, Placed
from playtable.printing.typesetting import Typesetter
from playtable.scene.faces.templates import SIZES, Size

File = tuple[str, bytes]

SHOPS: Final = {"tgc": 12.5, "mpc": 12.0, "none": 0.0}
"""The bleed of The Game Crafter and of MakePlayingCards, in hundredths of an inch."""
_DPI: Final = 300
_LARGEST: Final = 4096
"""Pixels along a side of an image in Tabletop Simulator."""
_MOST_COLUMNS: Final = 7
_MOST_ROWS: Final = 5
"""The game allows 10 by 7, which would leave small text hard to read."""


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))[:40] or "card"


def _alone(picture: Picture, scale: float) -> Page:
    """Return a page that holds just one picture, in whole pixels."""
    width, height = round(picture.width * scale), round(picture.height * scale)
    return Page(width, height, [Placed(picture, width / 2, height / 2, 0, scale)])


def png_files(components: Components, size: Size | None, shop: str) -> Iterator[File]:
    """Yield an image of each face and back at 300 dpi, and `copies.txt`, which says how many to order.

    Raises:
        UsageError: If a face would be spoilt.
    """

    def outer(cut: Size) -> Size:
        # Shops make the European poker card from the same file as the American one.
        width, height = SIZES["poker"] if cut == SIZES["euro-poker"] and SHOPS[shop] else cut
        return width + 2 * SHOPS[shop], height + 2 * SHOPS[shop]

    typesetter = Typesetter(components.folder)
    artwork = draw(components, typesetter, size, outer)
    groups = [(deck.title, deck.items) for deck in artwork.decks]
    names: dict[Picture, str] = {}
    lines: list[str] = []
    for title, items in [*groups, ("Token", artwork.tokens), ("Board", artwork.boards)]:
        for item in items:
            names[item.front] = f"{_slug(title)}-{len(lines) + 1:03}-{_slug(item.name)}.png"
            if item.back is not None and item.back not in names:
                names[item.back] = f"{_slug(title)}-back-{len(lines) + 1:03}.png"
            back = f", backed with {names[item.back]}" if item.back else ""
            lines.append(f"{item.copies} x {names[item.front]}{back}\n")
    scales = (min(_DPI / 100, 9000 / max(picture.width, picture.height)) for picture in names)
    yield from zip(names.values(), typesetter.images(list(map(_alone, names, scales)), _DPI), strict=True)
    yield "copies.txt", "".join(lines).encode()


def tts_files(components: Components, size: Size | None, address_of: Callable[[str], str]) -> Iterator[File]:
    """Yield a saved object's images, its thumbnail and then its JSON.

    Args:
        components: What it holds.
        size: That of every card. By default, each has its own.
        address_of: Gives the address at which the game will find an image, from its file's name.

    Raises:
        UsageError: If a face would be spoilt.
    """
    typesetter = Typesetter(components.folder)
    artwork = draw(components, typesetter, size)
    saved = _SavedObject(typesetter, address_of)
    for deck in artwork.decks:
        saved.add_deck(deck)
        yield from saved.new_files()
    saved.add_tiles(artwork.tokens, artwork.boards)
    yield from saved.new_files()
    name, first = _slug(artwork.title), next(artwork.items()).front
    thumbnail = Page(256, 256, [Placed(first, 128, 128, 0, 256 / max(first.width, first.height))])
    yield f"{name}.png", next(typesetter.images([thumbnail]))
    root = {"SaveName": artwork.title, "ObjectStates": saved.pieces}
    yield f"{name}.json", json.dumps(root, indent=2).encode()


def _plain(text: str) -> str:
    """Return text that the game will not take for its own markup, such as `[b]`."""
    return text.replace("[", "(").replace("]", ")")


class _SavedObject:
    def __init__(self, typesetter: Typesetter, address_of: Callable[[str], str]) -> None:
        self._typesetter, self._address_of = typesetter, address_of
        self._files: dict[str, bytes] = {}
        self._sheets = self._count = self._decks = 0
        self.pieces: list[dict[str, Any]] = []

    def new_files(self) -> Iterable[File]:
        """Return the images that were made since this was last called."""
        files, self._files = self._files, {}
        return files.items()

    def _image(self, title: str, page: Page) -> str:
        data = next(self._typesetter.images([page]))
        # The game keeps whatever it has fetched from an address, so a changed image needs a new one.
        name = f"{_slug(title)}-{hashlib.sha256(data).hexdigest()[:10]}.png"
        self._files[name] = data
        return self._address_of(name)

    def _piece(
        self, kind: str, name: str, x: float, z: float, *, y: float = 1, down: bool = False, scale: float = 1
    ) -> dict[str, Any]:
        self._count += 1
        place = {"posX": x, "posY": y, "posZ": z, "rotX": 0, "rotY": 180, "rotZ": 180 if down else 0}
        transform = place | {"scaleX": scale, "scaleY": 1, "scaleZ": scale}
        return {
            "Name": kind,
            "GUID": f"{0xA00000 + self._count:06x}",
            "Nickname": _plain(name),
            "Transform": transform,
        }

    def _sheet(self, title: str, items: Sequence[Drawn], is_lone: bool) -> dict[str, Any]:
        columns = min(_MOST_COLUMNS, math.ceil(math.sqrt(len(items) * _MOST_COLUMNS / _MOST_ROWS)))
        columns, rows = (1, 1) if is_lone else (max(2, columns), max(2, math.ceil(len(items) / columns)))
        first = items[0].front
        scale = min(_DPI / 100, _LARGEST // columns / first.width, _LARGEST // rows / first.height)
        width, height = int(first.width * scale + 1e-6), int(first.height * scale + 1e-6)

        def grid(pictures: Sequence[Picture]) -> Page:
            placed = [
                Placed(picture, (slot % columns + 0.5) * width, (slot // columns + 0.5) * height, 0, scale)
                for slot, picture in enumerate(pictures)
            ]
            return Page(columns * width, rows * height, placed)

        backs = [item.back or item.front for item in items]
        are_unique = len(set(backs)) > 1
        return {
            "FaceURL": self._image(title, grid([item.front for item in items])),
            "BackURL": self._image(f"{title} back", grid(backs) if are_unique else _alone(backs[0], scale)),
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,
            "UniqueBack": are_unique,
            "Type": 0,
        }

    def add_deck(self, deck: DrawnSet) -> None:
        """Add a face-down deck, or a lone card."""
        x, each_sheet = 4 * self._decks, _MOST_COLUMNS * _MOST_ROWS
        is_lone = sum(item.copies for item in deck.items) == 1
        self._decks += 1
        sheets, cards = {}, []
        for first in range(0, len(deck.items), each_sheet):
            self._sheets += 1
            items, number = deck.items[first : first + each_sheet], str(self._sheets)
            sheets[number] = self._sheet(deck.title, items, is_lone)
            for slot, item in enumerate(items):
                own = {
                    "Description": _plain(item.description),
                    "CardID": 100 * self._sheets + slot,
                    "SidewaysCard": False,
                    "CustomDeck": {number: sheets[number]},
                }
                kind = "CardCustom" if is_lone else "Card"
                cards += [self._piece(kind, item.name, x, 0, down=True) | own for _ in range(item.copies)]
        contents = {
            "DeckIDs": [card["CardID"] for card in cards],
            "CustomDeck": sheets,
            "ContainedObjects": cards,
        }
        self.pieces.append(
            cards[0] if is_lone else self._piece("DeckCustom", deck.title, x, 0, down=True) | contents
        )

    def add_tiles(self, tokens: Sequence[Drawn], boards: Sequence[Drawn]) -> None:
        """Add a stack of round tiles for each token, and behind the decks a flat tile for each board."""
        for place, token in enumerate(tokens):
            image = self._tile(token, 2)
            for copy in range(token.copies):
                x, z, y = 1.5 * (place % 12), -4 - 1.5 * (place // 12), 1 + 0.12 * copy
                self.pieces.append(self._piece("Custom_Tile", token.name, x, z, y=y, scale=0.4) | image)
        left = 0.0
        for board in boards:
            # At scale 1, a tile is about two inches along its shorter side.
            width, height = board.front.width / 100, board.front.height / 100
            piece = self._piece(
                "Custom_Tile", board.name, left + width / 2, 3 + height / 2, scale=min(width, height) / 2
            )
            self.pieces.append(piece | self._tile(board, 0))
            left += width + 1

    def _tile(self, item: Drawn, shape: int) -> dict[str, Any]:
        scale = min(_DPI / 100, _LARGEST / max(item.front.width, item.front.height))
        address = self._image(item.name, _alone(item.front, scale))
        tile = {"Thickness": 0.1, "Type": shape}
        return {"CustomImage": {"ImageURL": address, "ImageSecondaryURL": address, "CustomTile": tile}}
