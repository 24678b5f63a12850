"""The print-and-play PDF."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from playtable.engine.components import Components
from playtable.errors import UsageError
from playtable.printing.artwork import Artwork, Drawn, draw
from playtable.printing.imposition import blank_page, board_pages, cut_out_pages
from playtable.printing.pictures import Page
from playtable.printing.typesetting import Leaflet, Typesetter, keywords_of
from playtable.scene.faces.templates import Size

BLEED: Final = 12.5
"""An eighth of an inch."""
_MOST_KINDS_LISTED: Final = 30
_FORMAT: Final = 1
_CONTENTS: Final = re.compile(r"playtable-print (\d+)((?: [0-9a-f]{12}x\d+)*) end")
"""In a PDF's keywords: a digest of each component in the whole game, with its number of copies."""


@dataclass(frozen=True)
class Manner:
    """How to print. Without a `size`, each card has its own."""

    paper: Size
    size: Size | None = None
    has_bleed: bool = False
    has_backs: bool = True

    def outer(self, size: Size) -> Size:
        """Return the size of a card with its bleed."""
        return size[0] + 2 * BLEED * self.has_bleed, size[1] + 2 * BLEED * self.has_bleed


class Printed(NamedTuple):
    """A PDF, with what it holds. `data` is None if there was nothing to print."""

    data: bytes | None
    artwork: Artwork
    has_rules: bool
    retired: int
    """How many of the earlier cards and pieces are no longer in the game."""


def contents_of_pdf(data: bytes) -> Counter[str] | None:
    """Return what the game held when this PDF was made, or None if `print_components` did not make it.

    Raises:
        UsageError: If a later version made it.
    """
    if (found := _CONTENTS.fullmatch(keywords_of(data))) is None:
        return None
    if int(found[1]) > _FORMAT:
        raise UsageError("That PDF was made by a later version of Playtable. Upgrade to use it.")
    return Counter({entry[:12]: int(entry[13:]) for entry in found[2].split()})


def contents_of(components: Components, manner: Manner) -> Counter[str]:
    """Return what a PDF of these components would record."""
    return _contents(draw(components, None, manner.size, manner.outer), components.rules)


def _digest(*texts: str) -> str:
    return hashlib.sha256("".join(texts).encode(errors="replace")).hexdigest()[:12]


def _identity(item: Drawn) -> str:
    return _digest(item.front.digest, item.back.digest if item.back else "")


def _contents(artwork: Artwork, rules: str) -> Counter[str]:
    contents = Counter({_digest(rules): 0})
    for item in artwork.items():
        contents[_identity(item)] += item.copies
    return contents


def _without(artwork: Artwork, earlier: Counter[str]) -> Artwork:
    """Return the copies that are new. Those that are matched are taken out of `earlier`."""

    def new(items: Sequence[Drawn]) -> list[Drawn]:
        kept = []
        for item in items:
            had = min(item.copies, earlier[identity := _identity(item)])
            earlier[identity] -= had
            kept += [item._replace(copies=item.copies - had)] * (item.copies > had)
        return kept

    decks = [deck._replace(items=items) for deck in artwork.decks if (items := new(deck.items))]
    return replace(artwork, decks=decks, tokens=new(artwork.tokens), boards=new(artwork.boards))


def print_components(components: Components, manner: Manner, earlier: Counter[str] | None = None) -> Printed:
    """Make a PDF of the cards, tokens, boards and rules.

    Args:
        components: What to print.
        manner: How.
        earlier: From `contents_of` or `contents_of_pdf`. Whatever it has already is left out.

    Raises:
        UsageError: If a face would be spoilt, or does not fit the paper.
    """
    typesetter = Typesetter(components.folder)
    whole = draw(components, typesetter, manner.size, manner.outer)
    entries = "".join(f" {digest}x{count}" for digest, count in _contents(whole, components.rules).items())
    left = Counter(earlier or {})
    has_rules = bool(components.rules.strip()) and _digest(components.rules) not in left
    artwork = _without(whole, left)
    pages = _pages(artwork, manner, has_rules)
    if not pages and not has_rules:
        return Printed(None, artwork, False, left.total())
    sections = [("Rules", _paragraphs(components.rules))]
    sections += [("In the box", ["\n".join(lines)])] if (lines := _contents_in_words(whole)) else []
    sections += [("You will also need", ["\n".join(components.extras)])] if components.extras else []
    leaflet = Leaflet(*manner.paper, components.title, sections) if has_rules else None
    data = typesetter.pdf(pages, leaflet, components.title, f"playtable-print {_FORMAT}{entries} end")
    return Printed(data, artwork, has_rules, left.total())


def _pages(artwork: Artwork, manner: Manner, has_rules: bool) -> list[Page]:
    sheets: list[tuple[Page, Page | None]] = []
    for deck in artwork.decks:
        caption = " · ".join(dict.fromkeys([artwork.title, deck.title]))
        sheets += cut_out_pages(deck.items, manner.paper, BLEED * manner.has_bleed, caption)
    if artwork.tokens:
        sheets += cut_out_pages(artwork.tokens, manner.paper, 0, f"{artwork.title} · Tokens")
    for board in artwork.boards:
        sheets += [
            (page, None) for page in board_pages(board, manner.paper, f"{artwork.title} · {board.name}")
        ]
    if not (manner.has_backs and artwork.decks):
        return [front for front, _ in sheets]
    pages = [page for front, back in sheets for page in (front, back or blank_page(manner.paper))]
    return pages if has_rules or sheets[-1][1] else pages[:-1]


def _paragraphs(rules: str) -> list[str]:
    """Split a docstring at its blank lines. Within a paragraph, only an item of a list begins a new line."""
    spaced = re.sub(r"(?m)^(#+ .*)$", r"\n\1\n", rules).strip()
    joined = (re.sub(r"\s*\n(?!\s*(?:[-*•]|\d+\.) )\s*", " ", part) for part in re.split(r"\n\s*\n", spaced))
    return [re.sub(r"^#+ (.*)", r"**\1**", re.sub(r"(?m)^\s*[-*] ", "• ", part)) for part in joined]


def _contents_in_words(artwork: Artwork) -> list[str]:
    """Return a line for each deck, with its kinds if they are few, and likewise for tokens and boards."""
    lines = []
    for line, (_, items) in zip(listed(artwork), _groups(artwork), strict=True):
        counts = Counter[str]()
        for item in items:
            counts[item.name] += item.copies
        kinds = ", ".join(f"{count}\u00a0\u00d7\u00a0{name}" for name, count in counts.items())
        is_brief = 1 < len(counts) <= _MOST_KINDS_LISTED and counts.total() > len(counts)
        lines.append(f"**{line}**" + f" ({kinds})" * is_brief)
    return lines


def _groups(artwork: Artwork) -> list[tuple[str, list[Drawn]]]:
    groups = [(deck.title, deck.items) for deck in artwork.decks]
    return [each for each in (*groups, ("Tokens", artwork.tokens), ("Boards", artwork.boards)) if each[1]]


def listed(artwork: Artwork) -> list[str]:
    """Return a line for each deck, for the tokens and for the boards, with their numbers."""
    return [f"{title}: {sum(item.copies for item in items):,}" for title, items in _groups(artwork)]
