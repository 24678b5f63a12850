"""What `playtable games` shows."""

from __future__ import annotations

import inspect
import re
import sys
from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.text import Text

from playtable.cli.loading import Setup
from playtable.cli.output.screen import show_position
from playtable.cli.output.terminal import out, plain, say, show_table
from playtable.engine import GameListing, bundled_games
from playtable.engine.loading.bundled import listing_of
from playtable.engine.loading.find_game import find_source
from playtable.engine.loading.options import REQUIRED
from playtable.shell import shell_words

if TYPE_CHECKING:
    from playtable.engine.components import Components


def show_games() -> None:
    """Print the table of bundled games."""
    rows = [(plain(game.name, "cyan"), _players(game), plain(game.summary)) for game in bundled_games()]
    if out.width >= 70:
        show_table([(["Game", "Players", "Rules"], rows)])
    else:
        for name, players, summary in rows:
            say(Text.assemble(name, f" ({players} players)"))
            say(Text.assemble("  ", summary))
    say()
    say("`playtable games NAME` says more, and `playtable play NAME` starts a game.", "dim")


def show_game(name: str, setup: Setup) -> None:
    """Print a game's description, options and opening position."""
    listing, rules = listing_of(name), find_source(name).cls
    complete = setup.settings or all(option.default is not REQUIRED for option in listing.options)
    opening = setup.load(name).start(0) if complete else None

    noun = "player" if listing.players == range(1, 2) else "players"
    say(Text.assemble(plain(listing.title, "bold"), f", for {_players(listing)} {noun}"))
    # A file's own docstring is where the designer is credited, if it is about the game at all.
    for paragraph in _paragraphs(getattr(sys.modules.get(rules.__module__), "__doc__", None))[:1]:
        if listing.title.casefold() in paragraph.casefold():
            say(paragraph, "dim")
    for paragraph in _paragraphs(rules.__doc__):
        say()
        say(paragraph)
    if listing.options:
        rows = [
            [plain(option.name, "cyan"), plain(option.default_text), plain(option.expects)]
            for option in listing.options
        ]
        show_table([(["Option", "Default", "Takes"], rows)])
    if opening is not None:
        show_position(opening, None)
    say()
    out.print(plain(f"To play: playtable play {shell_words(name)}", "dim"))
    if listing.options:
        say("To change an option, add --set OPTION=VALUE.", "dim")


def show_cards(components: Components) -> None:
    """Print each deck: a line for each card with its copies and figures, and its text under that."""
    from playtable.scene.faces.face import face_of, fields_of_card, in_words
    from playtable.scene.faces.templates import spoken_face

    if not components.decks:
        say(f"{components.title} has no cards.")
    for number, deck in enumerate(components.decks):
        if number:
            say()
        say(plain(f"{deck.title}: {sum(card.copies for card in deck.cards):,}", "bold"))
        for card in deck.cards:
            heading, _, text = spoken_face(face_of(card.value)).partition("\n")
            say(Text.assemble(plain(f"{card.copies:>4} ", "dim"), plain(heading, "cyan")))
            notes = in_words(fields_of_card(card.value).get("notes"))
            for words, style in ((text, ""), (notes and f"Notes: {notes}", "dim")):
                if words:
                    out.print(
                        Padding(plain(" ".join(words.split()), style), (0, 0, 0, 5), expand=False),
                        soft_wrap=False,
                    )


def _players(game: GameListing) -> str:
    counts = game.players
    if len(counts) > 1 and counts.step == 1:
        return f"{counts[0]}-{counts[-1]}"
    return ", ".join(map(str, counts))


def _paragraphs(docstring: str | None) -> list[str]:
    """Each paragraph on one line, except that list items and indented lines keep theirs."""
    blocks = inspect.cleandoc(docstring or "").split("\n\n")
    return [re.sub(r"\n(?![ *-]|\d+\. )", " ", block) for block in blocks if block]
