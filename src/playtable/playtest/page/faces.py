"""The faces of the cards that a page names, and the letters of the font that they are set in."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import string
from typing import Final

import uharfbuzz  # type: ignore[import-untyped]
from markupsafe import Markup

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.errors import PlaytableError
from playtable.playtest.measuring.deals import Deals
from playtable.playtest.measuring.subjects import Subjects
from playtable.scene.faces.fonts import FAMILY, font_file
from playtable.scene.faces.templates import card_face
from playtable.scene.svg import standalone

_MOST_FACES: Final = 200


class Faces:
    """Draws a game's cards by name, as the table and the printer do."""

    def __init__(self, game: LoadedGame) -> None:
        self._cards = Deals.of(game).values | Subjects.of(build_of(game)).cards
        self._drawn: dict[str, Markup] = {}

    def __call__(self, name: str) -> Markup:
        """Return a card's face, or nothing if it is only a name."""
        card = self._cards.get(name)
        if name not in self._drawn and dataclasses.is_dataclass(card) and len(self._drawn) < _MOST_FACES:
            # A slip in the author's template must not cost the whole report.
            with contextlib.suppress(PlaytableError):
                canvas = card_face(card)
                figure = Markup('<span class="face" role="img" aria-label="{}">{}</span>')
                self._drawn[name] = figure.format(canvas.label, Markup(standalone(canvas)))
        return self._drawn.get(name, Markup())

    def font_rules(self) -> Markup:
        """Return the CSS that embeds the font, cut down to the letters of the faces drawn so far."""
        wanted = uharfbuzz.SubsetInput()
        wanted.unicode_set.update(set(map(ord, string.printable + "".join(self._drawn.values()))))
        rule = (
            '@font-face {{ font-family: "{}"; font-weight: {}; font-style: {}; '
            "src: url(data:font/ttf;base64,{}); }}\n"
        )
        rules = []
        for bold, italic in [(False, False), (True, False), (False, True)] if self._drawn else ():
            whole = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font_file(bold, italic)))
            data = base64.b64encode(uharfbuzz.subset(whole, wanted).blob.data).decode()
            rules.append(rule.format(FAMILY, 700 if bold else 400, "italic" if italic else "normal", data))
        return Markup("".join(rules))
