"""What the usual headings of a sheet of cards mean, in English and in some other languages."""

from __future__ import annotations

import re
from typing import Final


def _headings(words: str) -> tuple[str, ...]:
    return tuple(words.split())


COPIES: Final = _headings("quantity qty copies count anzahl quantité cantidad quantità quantidade aantal")
"""The headings that say how many of a card there are, best first."""
NAMES: Final = _headings("name cardname title cardtitle card label nom nombre nome naam titel titre título")
"""The headings of a card's name, best first."""
ROLES: Final = {
    "name": NAMES,
    "cost": _headings("cost price manacost kosten coût coste costo custo"),
    "kind": _headings("type cardtype kind types category class faction typ tipo"),
    "text": _headings(
        "text cardtext rulestext rules description ability effect prompt question "
        "beschreibung effekt texte effet texto efecto descripción testo effetto efeito tekst"
    ),
    "flavour": _headings("flavour flavor flavourtext flavortext quote"),
    "art": _headings("art image picture illustration artwork img bild imagen immagine imagem afbeelding"),
    "front": _headings("front face"),
    "colour": _headings("colour color farbe couleur colore kleur"),
    "back": _headings("back cardback deck"),
    "suit": _headings("suit"),
}
"""The headings that may play each part on a face, best first."""


def heading_key(heading: str) -> str:
    """Return a heading or a field's name without case, spacing, punctuation or a remark in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*\(.*\)$", "", heading.casefold()))
