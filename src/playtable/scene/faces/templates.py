"""Drawing a card with its author's template, or else the default one."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeVar

from playtable.compiler.source import place_of_class
from playtable.errors import RulesError, quoted, suggest
from playtable.scene.faces import default
from playtable.scene.faces.face import Face, face_of, is_file_name
from playtable.scene.faces.setting import Setting
from playtable.scene.reuse import reused
from playtable.scene.shapes import Group, Shape
from playtable.scene.widgets import Canvas

Size = tuple[float, float]
"""A width and a height, in hundredths of an inch."""
Draw = TypeVar("Draw", bound=Callable[[Any], Iterable[Shape | None]])

SIZES: Final[dict[str, Size]] = {
    "poker": (250, 350),
    "euro-poker": (6300 / 25.4, 8800 / 25.4),
    "bridge": (225, 350),
    "mini": (175, 250),
    "tarot": (275, 475),
    "square": (350, 350),
    "tile": (200, 200),
}
BACK_COLOUR: Final = "#27406b"
_NARROWEST: Final = 225
"""The default templates are drawn at least this wide, and then scaled down."""


class _Template(NamedTuple):
    front: Callable[[Any], Iterable[Shape | None]]
    back: Callable[[Any], Iterable[Shape | None]] | None
    size: Size


_TEMPLATES: Final = weakref.WeakKeyDictionary[type, _Template]()


def template(
    kind: type, *, size: str | Size = "poker", back: Callable[[Any], Iterable[Shape | None]] | None = None
) -> Callable[[Draw], Draw]:
    """Make the decorated function draw every card of a class, at the table and on paper.

    It is given a card, and returns shapes. The fill of the first shape also fills the bleed.

    Args:
        kind: The class of the cards.
        size: One of `SIZES`, or a width and height in hundredths of an inch. A poker card is 250 by 350.
        back: Draws a card's printed back in the same way.

    Raises:
        RulesError: If `kind` is not a class, or there is no such size.
    """
    if not isinstance(kind, type):
        raise RulesError("`@template` needs the cards' class, as in `@template(Card)`.")
    if isinstance(size, str) and size not in SIZES:
        raise RulesError(f"There is no size of card {quoted(size)}. {suggest(size, SIZES)}")
    width, height = SIZES[size] if isinstance(size, str) else size
    if min(width, height) < 40:
        raise RulesError(f"A card's size is in hundredths of an inch, as in (250, 350), not {quoted(size)}.")

    def register(draw: Draw) -> Draw:
        _TEMPLATES[kind] = _Template(draw, back, (width, height))
        return draw

    return register


def _template_of(card: object) -> _Template | None:
    return next((_TEMPLATES[kind] for kind in type(card).__mro__ if kind in _TEMPLATES), None)


def has_template(card: object) -> bool:
    """Return whether a card's author draws it."""
    return _template_of(card) is not None


def size_of(card: object) -> Size:
    """Return the size that a card's template gives it. Without one, a tile is square."""
    if own := _template_of(card):
        return own.size
    face = face_of(card)
    return SIZES["tile" if face.edges or face.family.casefold().endswith("tile") else "poker"]


def _scaled(draw: Callable[[float, float], list[Shape]], size: Size) -> list[Shape]:
    scale = min(1, min(size) / _NARROWEST)
    shapes = draw(size[0] / scale, size[1] / scale)
    return shapes if scale == 1 else [Group(shapes, scale=scale)]


def _own(draw: Callable[[Any], Iterable[Shape | None]], card: object, own: Size, size: Size) -> list[Shape]:
    shapes = draw(card)
    if not isinstance(shapes, Iterable):
        raise RulesError(f"`{draw.__name__}` is a template, so it must return a list of shapes.")
    scale = min(size[0] / own[0], size[1] / own[1])
    return [Group(shapes, (size[0] - own[0] * scale) / 2, (size[1] - own[1] * scale) / 2, scale=scale)]


def front_shapes(card: object, size: Size) -> list[Shape]:
    """Draw a card's front, in the setting that is applied."""
    if own := _template_of(card):
        return _own(own.front, card, own.size, size)
    return _scaled(lambda width, height: default.front(face_of(card), width, height), size)


def back_shapes(card: object, size: Size, title: str = "", colour: str = BACK_COLOUR) -> list[Shape]:
    """Draw a card's back, in the setting that is applied. `title` is for a card that names none."""
    if (own := _template_of(card)) and own.back:
        return _own(own.back, card, own.size, size)
    return _scaled(
        lambda width, height: default.back(face_of(card).back or title, colour, width, height), size
    )


def folder_of(kind: type) -> Path | None:
    """Return the folder of the file that defines a class of cards, where their pictures are."""
    file = "" if kind.__module__ in ("builtins", Face.__module__) else place_of_class(kind)[0]
    return Path(file).resolve().parent if file and os.path.isfile(file) else None


def card_face(card: object, *, folder: Path | None = None) -> Canvas:
    """Draw a card or tile for a scene. Give the canvas a `width` or a `height`.

    Args:
        card: A sheet's row, a dataclass, an enum's member, a mapping of fields or a plain value.
        folder: Where its pictures are. By default, beside the file that defines its class.
    """
    face, size, folder = face_of(card), size_of(card), folder or folder_of(type(card))
    has_own_icons = folder is not None and "{" in repr(face) and (folder / "icons").is_dir()
    if not has_template(card) and not is_file_name(face.art) and not has_own_icons:
        return _plain_face(face, size)
    with Setting(folder).applied():
        return _canvas(face, front_shapes(card, size), size)


@reused
def _plain_face(face: Face, size: Size) -> Canvas:
    """A face that depends on no file, and so is drawn once."""
    return _canvas(face, [_plain_front(face, size)], size)


@reused
def _plain_front(face: Face, size: Size) -> Group:
    with Setting().applied():
        return Group(front_shapes(face, size))


def _canvas(face: Face, shapes: list[Shape], size: Size) -> Canvas:
    return Canvas(*size, shapes, label=spoken_face(face))


def card_back(
    title: str = "", size: Size = SIZES["poker"], *, colour: str = BACK_COLOUR, folder: Path | None = None
) -> Canvas:
    """Draw the default back for a scene. It takes no card, so it cannot give one away.

    Args:
        title: Words to print across it, or a picture's file in `folder`.
    """
    if not is_file_name(title):
        return Canvas(*size, [_plain_back(title, size, colour)])
    with Setting(folder).applied():
        return Canvas(*size, back_shapes(Face(), size, title, colour))


@reused
def _plain_back(title: str, size: Size, colour: str) -> Group:
    return Group(back_shapes(Face(), size, title, colour))


def spoken_face(face: Face) -> str:
    """Return all that a face says, as one text for a tooltip or a screen reader."""
    if face.is_picture:
        return face.name or Path(face.art).stem
    if face.rank:
        return " of ".join(filter(None, [face.rank, face.suit]))
    facts = [f"{heading.lower()} {words}".strip() for heading, words in (*face.numbers, *face.details)]
    facts += [f"edges {', '.join(face.edges)}"] if face.edges else []
    first = ", ".join(filter(None, [face.name, face.kind, face.cost and f"cost {face.cost}", *facts]))
    return "\n".join(filter(None, [first, face.text.replace("**", "")]))
