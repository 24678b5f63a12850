"""Finding a game's cards and tiles: in packs, sheets, lists and secrets."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from playtable.compiler.live import is_unchangeable
from playtable.engine.components.box import Card, CardSet, Components
from playtable.engine.components.census import token_of
from playtable.engine.display.layout.usage import usage_of
from playtable.engine.display.layout.usage.routes import Routes
from playtable.engine.game import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.options import options_of
from playtable.rules import Board, Deck, Game, Hand, Pack, Pile
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Graph
from playtable.rules.schema.flows import family_of
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Kind, Node, titled
from playtable.rules.schema.values import contents_of, kind_of, values_at
from playtable.rules.sheets import Rows, Sheet
from playtable.rules.sheets.roles import COPIES, heading_key
from playtable.rules.viewable import Viewable
from playtable.scene.faces.face import Face, face_from, face_of, fields_of_card
from playtable.scene.paint import COLOURS

_MOST_SECRET_VALUES: Final = 12
_BALLOTS: Final = {"Yes": COLOURS["green"], "No": COLOURS["red"]}
_VAGUE: Final = ("Kind", "Row", "Type", "Colour", "Color", "Cell", "Suit", "Value")
"""Classes whose names do not say what their cards are."""


def decks_of(game: LoadedGame, found: Components) -> list[CardSet]:
    """Return a game's decks. Its boards must have been found, since a network's rows are no cards."""
    build = build_of(game)
    sheets = [rows for rows in game.options.values() if isinstance(rows, Rows)]
    decks = [*_packs(build.schema, build.rules), *_json_cards(game, found)]
    graphs = [board.topology for board in found.boards if isinstance(board.topology, Graph)]
    routes = usage_of(build).routes
    for rows in sheets:
        # A row that is in no pack is still a component, such as a leader that stays in front of its player.
        if not _are_on_map(list(rows), graphs, routes):
            _add(decks, [Card(row, _copies(row)) for row in rows])
    lists = [
        (rules, *each)
        for rules in (build.rules, game.start(seed=0).rules)
        for each in _lists(build.schema, rules)
    ]
    for rules, node, cards in sorted(lists, key=lambda each: not each[1].is_shuffled):
        if _are_on_map(cards, graphs, routes):
            continue
        if not node.is_shuffled and len(_counted(cards)) == len(cards):
            _add(decks, [Card(card, _copies(card)) for card in cards], node.attribute)
        elif _home_of(decks, cards[0]) is None:
            cards = cards if rules is build.rules else _with_those_dealt(build.schema, rules, node, cards)
            _add(decks, _counted(cards), node.attribute)
    for name, option in options_of(build.source.cls).items():
        if option.among is not None and not isinstance(option.among.cards, Sheet):
            offered = option.among.cards_of(build.source.cls)
            _add(decks, [Card(card, _copies(card)) for card in offered if _is_named(card)], name)
    for card in _laid_out(build.schema, build.rules):
        if _home_of(decks, card) is not None:
            _add(decks, [Card(card, 1)])
    files = {rows.kind: rows.file for rows in sheets}
    decks = [
        CardSet(_title(deck), [replace(card, sheet=files.get(type(card.value))) for card in kept])
        for deck in decks
        if (kept := [card for card in deck.cards if card.copies > 0])
    ]
    decks += _ballots(build.schema, build.rules)
    titles = [deck.title for deck in decks]
    return [
        CardSet(f"{title} {titles[: at + 1].count(title)}", cards)
        if titles.count(title) > 1
        else CardSet(title, cards)
        for at, (title, cards) in enumerate(decks)
    ]


def _add(decks: list[CardSet], cards: list[Card], attribute: str = "") -> None:
    """Add the cards that no deck has yet, to the deck of their class if there is one."""
    taken = {_identity(card.value) for deck in decks for card in deck.cards}
    if rest := [card for card in cards if _identity(card.value) not in taken]:
        if (home := _home_of(decks, rest[0].value)) is None:
            decks.append(CardSet(attribute, rest))
        else:
            home.cards.extend(rest)


def _identity(card: object) -> object:
    """Return what tells a card from others. The rules may turn a row into another object of the same name."""
    face = face_of(card)
    return face if face.name in ("", face.family) and type(card).__base__ is object else face.name


def _shared_class(deck: CardSet) -> type:
    values = [card.value for card in deck.cards]
    return next(kind for kind in type(values[0]).__mro__ if all(isinstance(each, kind) for each in values))


def _home_of(decks: Sequence[CardSet], card: object) -> CardSet | None:
    """Return the deck of a card's class. Plain words and numbers have none."""
    homes = (
        deck
        for deck in decks
        if (shared := _shared_class(deck)).__module__ != "builtins" and isinstance(card, shared)
    )
    return next(homes, None)


def _are_on_map(rows: Sequence[object], graphs: Sequence[Graph], routes: Routes | None) -> bool:
    """Return whether these are a network's towns or links, of which no card is needed."""
    for graph in graphs:
        are_towns = {getattr(row, "name", None) for row in rows} == {town.name for town in graph.cells}
        are_places = {heading_key(name) for name in fields_of_card(rows[0])} <= {
            "name",
            "x",
            "y",
            "lat",
            "lon",
        }
        if (are_towns and are_places) or (
            graph.has_links and list(rows) == list(map(graph.data, graph.links.cells))
        ):
            return True
    return routes is not None and len(rows) == routes.graph.links.size and all(map(routes.link, rows))


def _counted(cards: Sequence[object]) -> list[Card]:
    """Return a card for each different face. Objects that can change are told apart by nothing else."""
    alike: dict[object, list[object]] = {}
    for card in cards:
        alike.setdefault((type(card), face_of(card)), []).append(card)
    return [Card(copies[0], len(copies)) for copies in alike.values()]


def _title(deck: CardSet) -> str:
    """Name a deck for the nearest class that all its cards have, or else for the attribute that holds it."""
    shared = _shared_class(deck)
    is_vague = shared is Face or shared.__module__ in ("builtins", "enum", "abc") or shared.__name__ in _VAGUE
    if not is_vague and titled(deck.title) != titled(shared.__name__):
        return _plural(titled(shared.__name__))
    words = re.sub(r"(^|_)(all|draw|pack|deck|pile|box|bag|cards)(?=_|$)", "", deck.title)
    return titled(words) or "Cards"


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _copies(row: object) -> int:
    fields = {heading_key(name): value for name, value in fields_of_card(row).items()}
    return next((fields[key] for key in COPIES if type(fields.get(key)) is int), 1)


def _packs(schema: Schema, rules: Game) -> list[CardSet]:
    packs: dict[int, CardSet] = {}
    for node in schema.nodes():
        for value in values_at(rules, node):
            holder = value.cards if isinstance(value, Deck) else value
            if isinstance(pack := holder.pack if isinstance(holder, Pile | Hand) else holder, Pack):
                cards = [Card(card, copies) for card, copies in pack.copies.items()]
                packs.setdefault(id(pack), CardSet(node.attribute, cards))
    return list(packs.values())


def _is_named(card: object) -> bool:
    """Return whether an object looks like a card: it has a name, and holds no other things."""
    fields = fields_of_card(card) if kind_of(type(card)) is Kind.RECORD else {}
    holds_things = any(isinstance(each, Pile | Hand | Board) for each in fields.values())
    is_printed = is_unchangeable(card) or not ({"text", "cost"}.isdisjoint(fields))
    return isinstance(fields.get("name"), str) and is_printed and not holds_things


def _lists(schema: Schema, rules: Game) -> list[tuple[Node, list[Any]]]:
    """Return the plain lists that are decks, longest first: those that are shuffled, and those of cards."""
    found = [
        (node, list(value))
        for node in schema.nodes()
        for value in (values_at(rules, node) if node.kind is Kind.LIST else ())
        if isinstance(value, list | tuple | deque) and len(value) > 1
        if all(is_unchangeable(each) or kind_of(type(each)) in (Kind.RECORD, Kind.MAP) for each in value)
        if node.is_shuffled or all(map(_is_named, value))
    ]
    return sorted(found, key=lambda each: len(each[1]), reverse=True)


def _with_those_dealt(schema: Schema, rules: Game, home: Node, cards: list[Any]) -> list[Any]:
    """Return a deck that the set-up made, with the cards that it has already dealt into other lists."""
    family, is_record = family_of(type(cards[0])), kind_of(type(cards[0])) is Kind.RECORD
    lists = [
        value
        for node in schema.nodes()
        if node.kind is Kind.LIST and node.can_change and (is_record or node is home or node.is_dealt)
        for value in values_at(rules, node)
    ]
    return [
        card
        for each in {id(each): each for each in lists}.values()
        for card in each
        if family_of(type(card)) is family
    ]


def _laid_out(schema: Schema, rules: Game) -> list[Any]:
    """Return the things that lie on a map before play, such as a first tile that is in no deck."""
    maps = (node for node in schema.nodes() if node.kind in (Kind.MAP, Kind.BOARD) and node.can_change)
    things = (each for node in maps for value in values_at(rules, node) for each in contents_of(value))
    return [each for each in things if kind_of(type(each)) is Kind.RECORD]


def _ballots(schema: Schema, rules: Game) -> list[CardSet]:
    """Return, for each seat's secret of a few values, a card of each with which to choose it face down."""
    sets = []
    for node in schema.nodes():
        secrets = values_at(rules, node) if node.kind is Kind.SECRET and node.is_owned else []
        if secrets and len(secrets[0].values) <= _MOST_SECRET_VALUES:
            words = (titled(notation_of(value)) for secret in secrets for value in secret.values)
            title = titled(node.attribute)
            sets.append(
                CardSet(
                    title,
                    _counted(
                        [
                            face_from({"name": word, "kind": title, "colour": _BALLOTS.get(word)})
                            for word in words
                        ]
                    ),
                )
            )
    return sets


def _json_cards(game: LoadedGame, found: Components) -> list[CardSet]:
    """Return a JSON game's cards. What belongs to a seat, or is put on a board, is added to the tokens."""
    build, cards = build_of(game), Counter[Face]()
    for node in build.schema.root.fields.values():
        for table in values_at(build.rules, node):
            for piece, supply in table.pieces(node) if isinstance(table, Viewable) else ():
                token = token_of(piece)
                if token is not None and (token.seat is not None or token in found.tokens):
                    found.tokens[token] = min(supply, max(found.tokens[token], 100))
                else:
                    fields = {key: part.value for key, part in piece.items()}
                    cards[face_from({"name": piece.node.title} | fields)] += supply
    return [CardSet("", [Card(face, copies) for face, copies in cards.items()])] if cards else []
