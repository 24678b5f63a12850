"""Finding what a game's box would hold: its cards, tokens and boards."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import inspect
import json
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, NamedTuple

from playtable.compiler.live import is_unchangeable
from playtable.engine.game import LoadedGame
from playtable.engine.loading.find_game import is_json
from playtable.errors import RulesError, RulesFault, UsageError
from playtable.rules import Deck, Game, Hand, Pack, Pile
from playtable.rules.boards import Topology
from playtable.rules.schema.nodes import Kind, Part, titled
from playtable.rules.schema.project import project
from playtable.rules.schema.values import values_at
from playtable.rules.sheets import Rows
from playtable.rules.sheets.addresses import Address
from playtable.rules.sheets.bare import COPIES, heading_key, read_bare, title_of
from playtable.rules.viewable import Viewable
from playtable.scene.faces.face import Face, face_from, face_of, fields_of_card, in_words
from playtable.scene.faces.icons import icon_named
from playtable.scene.faces.templates import folder_of
from playtable.scene.registry import drawing_of

_GAMES: Final = 3
_MOST_ACTIONS: Final = 250
_MOST_GOODS: Final = 30
_MOST_CARDS: Final = 20_000


@dataclass(frozen=True)
class Card:
    """One kind of card or tile."""

    value: Any
    """What its face is drawn from."""
    copies: int
    sheet: Path | Address | None = None
    row: str = ""
    """Where a bare sheet has it, such as `row 4`."""
    cells: Mapping[str, object] = field(default_factory=dict)
    """That row's cells, by what messages call their columns."""


class CardSet(NamedTuple):
    """Cards that share a back."""

    title: str
    cards: list[Card]


class Token(NamedTuple):
    """A kind of small piece: a seat's, or a good."""

    seat: int | None
    label: str


@dataclass
class BoardPlan:
    """A board, with what lies on its cells at the start of every game, by their indexes."""

    title: str
    topology: Topology
    terrain: dict[int, str] = field(default_factory=dict)
    starts: dict[int, Token] = field(default_factory=dict)


@dataclass
class Components:
    """All that is printed for a game or a bare sheet."""

    title: str
    folder: Path | None
    """Where its pictures are."""
    decks: list[CardSet] = field(default_factory=list)
    tokens: Counter[Token] = field(default_factory=Counter)
    boards: list[BoardPlan] = field(default_factory=list)
    spaces: dict[str, list[str]] = field(default_factory=dict)
    """The names of places that seats occupy, which lie on no board."""
    seat_names: Sequence[str] = ()
    rules: str = ""


def components_of_sheet(
    file: Path | Address, *, tab: str | None = None, encoding: str | None = None
) -> Components:
    """Return the deck in a sheet that has no rules.

    Raises:
        UsageError: If it cannot be read, or has over 20,000 cards with their copies.
    """
    title = title_of(file)
    cards = [
        Card(
            face_from(row.cells),
            row.copies,
            file,
            f"row {row.number}",
            {row.columns[heading]: cell for heading, cell in row.cells.items()},
        )
        for row in read_bare(file, tab=tab, encoding=encoding)
        if row.copies
    ]
    folder = Path.cwd() if isinstance(file, Address) else file.resolve().parent
    return _within_limits(Components(title, folder, [CardSet(title, cards)] if cards else []))


def components_of_game(game: LoadedGame) -> Components:
    """Return a game's components. Tokens are counted in a few random games, which are the same each time.

    Raises:
        UsageError: If it has over 20,000 cards.
    """
    source = game._build.source
    folder, rules = folder_of(source.cls), inspect.cleandoc(source.cls.__doc__ or "")
    if is_json(source.reference):
        file = Path(source.reference)
        folder, rules = file.resolve().parent, str(json.loads(file.read_bytes()).get("description", ""))
    drawing_of(source.cls)  # Its module may have the templates.
    found = Components(game.title, folder, seat_names=list(map(titled, game.seat_names)), rules=rules)
    _Census(game, found).take()
    found.decks = _decks(game, found)
    return _within_limits(found)


def _within_limits(found: Components) -> Components:
    if (count := sum(card.copies for deck in found.decks for card in deck.cards)) > _MOST_CARDS:
        raise UsageError(
            f"{found.title} has {count:,} cards with their copies, and the limit is {_MOST_CARDS:,}."
        )
    return found


# Cards


def _decks(game: LoadedGame, found: Components) -> list[CardSet]:
    build = game._build
    sheets = {name: rows for name, rows in game.options.items() if isinstance(rows, Rows)}
    files = {rows.kind: rows.file for rows in sheets.values()}
    counts = [*_packs(game), *_json_cards(game, found)]
    taken = {face_of(card).name for copies in counts for card in copies}
    groups = [[Card(card, n, files.get(type(card))) for card, n in copies.items()] for copies in counts]
    for rows in sheets.values():
        # A row that is in no pack is still a component, such as a leader that stays in front of its player.
        rest = [Card(row, _copies(row), rows.file) for row in rows if face_of(row).name not in taken]
        group = next((each for each in groups if type(each[0].value) is rows.kind), None)
        if group is not None:
            group += rest
        elif rest:
            groups.append(rest)
    known = {type(card.value) for group in groups for card in group}
    for rules in (build.rules, game.start(seed=0).rules):
        for copies in _lists(game, rules):
            names = {face_of(card).name for group in groups for card in (each.value for each in group)}
            if type(first := next(iter(copies))) not in known and face_of(first).name not in names:
                groups.append([Card(card, count) for card, count in copies.items()])
                known |= {type(card) for card in copies} - {str, int}
    groups = [kept for group in groups if (kept := [card for card in group if card.copies > 0])]
    titles = [_plural(_family(group)) for group in groups]
    return [
        CardSet(f"{title} {titles[: at + 1].count(title)}" if titles.count(title) > 1 else title, group)
        for at, (title, group) in enumerate(zip(titles, groups, strict=True))
    ]


def _family(cards: Sequence[Card]) -> str:
    """Return the name of the nearest class that all the cards have, unless that says nothing."""
    shared = next(
        kind for kind in type(cards[0].value).__mro__ if all(isinstance(c.value, kind) for c in cards)
    )
    is_plain = shared is Face or shared.__module__ in ("builtins", "enum", "abc")
    return "Card" if is_plain or shared.__name__ in ("Kind", "Row", "Type") else titled(shared.__name__)


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _copies(row: object) -> int:
    fields = {heading_key(name): value for name, value in fields_of_card(row).items()}
    return next((fields[key] for key in COPIES if type(fields.get(key)) is int), 1)


def _packs(game: LoadedGame) -> list[dict[Any, int]]:
    build, packs = game._build, dict[int, Pack[Any]]()
    for node in build.schema.nodes():
        for value in values_at(build.rules, node):
            holder = value.cards if isinstance(value, Deck) else value
            if isinstance(pack := holder.pack if isinstance(holder, Pile | Hand) else holder, Pack):
                packs[id(pack)] = pack
    return [pack.copies for pack in packs.values()]


def _lists(game: LoadedGame, rules: Game) -> list[Counter[Any]]:
    """Return the plain lists that are decks, longest first: those shuffled, and those of named constants."""
    found = []
    for node in game._build.schema.nodes():
        for value in values_at(rules, node) if node.kind is Kind.LIST else ():
            if isinstance(value, list | tuple) and len(value) > 1 and all(map(is_unchangeable, value)):
                are_named = all(dataclasses.is_dataclass(each) and hasattr(each, "name") for each in value)
                if node.is_shuffled or are_named:
                    with contextlib.suppress(TypeError):  # It cannot be hashed.
                        found.append(Counter(value))
    return sorted(found, key=Counter.total, reverse=True)


def _json_cards(game: LoadedGame, found: Components) -> list[dict[Any, int]]:
    """Return a JSON game's cards. What belongs to a seat, or is put on a board, is added to the tokens."""
    build, cards = game._build, Counter[Face]()
    for node in build.schema.root.fields.values():
        for table in values_at(build.rules, node):
            for piece, supply in table.pieces(node) if isinstance(table, Viewable) else ():
                token = _token(piece)
                if token is not None and (token.seat is not None or token in found.tokens):
                    found.tokens[token] = min(supply, max(found.tokens[token], 100))
                else:
                    fields = {key: part.value for key, part in piece.items()}
                    cards[face_from({"name": piece.node.title} | fields)] += supply
    return [cards] if cards else []


# Tokens and boards


def _token(piece: Part) -> Token | None:
    """Return the token for what lies on a cell."""
    if piece.kind is Kind.SEAT:
        return Token(piece.value, "") if piece.value >= 0 else None
    if piece.kind is not Kind.RECORD:
        words = in_words(piece.value).strip(" .")
        return Token(None, words) if words and piece.value not in (0, False) else None
    seat = piece.owner if piece.node.owner_field else None
    parts = [part for key, part in piece.items() if key != piece.node.owner_field]
    named = (each.value for each in [piece, *parts] if isinstance(getattr(each.value, "name", None), str))
    label = next((in_words(each) if isinstance(each, enum.Enum) else each.name for each in named), "")
    if not label and (piece.node.title or piece.is_constant):
        flags = [titled(key).removeprefix("Is ") for key, part in piece.items() if part.value is True]
        others = [in_words(part.value) for part in parts if not isinstance(part.value, bool)]
        label = " ".join([*flags, *others])
    label = label or ("" if seat is not None else piece.node.title or titled(type(piece.value).__name__))
    return Token(seat, titled(label))


def _tokens_on(cell: Part) -> list[Token]:
    is_stack = cell.kind in (Kind.PILE, Kind.LIST, Kind.SET)
    pieces = [part for _, part in cell.items()] if is_stack else [cell]
    return [token for token in map(_token, pieces) if token is not None]


class _Census:
    """Watches random games for boards, and for the most of each token that is out at once."""

    def __init__(self, game: LoadedGame, found: Components) -> None:
        self._game, self._found = game, found
        self._boards: dict[str, BoardPlan] = {}
        self._starts: dict[str, dict[int, list[Token]]] = {}
        self._peaks: dict[str, Counter[Token]] = {}
        self._changed: set[str] = set()
        self._dealt: set[str] = set()
        self._loose = Counter[Token]()

    def take(self) -> None:
        for is_start, position in self._positions():
            loose = Counter[Token]()
            for path, part in position.walk():
                if board := part if part.kind is Kind.BOARD else part.as_board():
                    cells = {cell.index: _tokens_on(piece) for cell, piece in board.items()}
                    self._note_board(path, board.topology, cells, is_start)
                elif part.kind is Kind.CELLS and part.owner is not None:
                    cells = {cell.index: [Token(part.owner, "")] for cell in part.value}
                    self._note_board(path, part.value.topology, cells, is_start)
                elif part.kind is Kind.CELL and part.owner is not None:
                    loose[Token(part.owner, "")] += 1
                elif part.kind is Kind.MAP:
                    loose += self._in_map(path, part)
            self._loose |= loose
        self._sum_up()

    def _positions(self) -> Iterator[tuple[bool, Part]]:
        schema = self._game._build.schema
        kinds = (Kind.BOARD, Kind.CELLS, Kind.CELL, Kind.MAP)
        is_worth_playing = any(node.kind in kinds or node.is_grid for node in schema.nodes())
        for seed in range(_GAMES if is_worth_playing else 0):
            state, rng = self._game.start(seed=seed), random.Random(seed)
            # A fault late in an unfinished game is no reason not to print its cards.
            with contextlib.suppress(RulesError, RulesFault):
                for step in range(_MOST_ACTIONS):
                    if step < 20 or step % 4 == 0 or state.result is not None:
                        yield step == 0, project(schema, state._shown(), None)
                    if state.result is not None:
                        break
                    seat = state.seats[0]
                    state.apply(rng.choice(state.legal_actions(seat)), seat)

    def _note_board(
        self, path: str, topology: Topology, cells: dict[int, list[Token]], is_start: bool
    ) -> None:
        cells = {index: tokens for index, tokens in cells.items() if tokens}
        self._boards.setdefault(path, BoardPlan(titled(path.rpartition(".")[2].partition("[")[0]), topology))
        if self._starts.setdefault(path, cells) != cells:
            (self._dealt if is_start else self._changed).add(path)
        peak = self._peaks.setdefault(path, Counter())
        peak |= Counter(token for tokens in cells.values() for token in tokens)

    def _in_map(self, path: str, part: Part) -> Counter[Token]:
        """Return the tokens in a map: seats that hold places, or amounts of goods."""
        tokens = Counter[Token]()
        are_words = all(isinstance(key, str | enum.Enum) for key in part.keys or ())
        if part.node.item is not None and part.node.item.kind is Kind.SEAT:
            if are_words and part.keys:
                spaces = self._found.spaces.setdefault(titled(path.rpartition(".")[2]), [])
                spaces += [name for key in part.keys if (name := titled(in_words(key))) not in spaces]
            tokens.update(filter(None, (_token(item) for _, item in part.items() if item.kind is Kind.SEAT)))
        elif are_words and part.node.can_change:
            for key, item in part.items():
                is_good = isinstance(part.value, Counter) or icon_named(in_words(key))
                if is_good and item.kind is Kind.NUMBER and type(item.value) is int:
                    tokens[Token(None, titled(in_words(key)))] += item.value
        return tokens

    def _sum_up(self) -> None:
        found = self._found
        for token, count in self._loose.items():
            found.tokens[token] = (
                count if token.seat is not None else min(_MOST_GOODS, 5 * math.ceil(count / 5))
            )
        plans: dict[tuple[object, str], BoardPlan] = {}
        for path, board in self._boards.items():
            # Boards on one topology are layers of one map, unless each seat has its own.
            is_own = "[" in path and all(token.seat is None for token in self._peaks[path])
            plan = plans.setdefault((board.topology, path * is_own), board)
            start, peak = self._starts[path], self._peaks[path]
            is_fixed = path not in self._dealt
            if is_fixed and path not in self._changed and all(token.seat is None for token in peak):
                plan.terrain |= {index: tokens[-1].label for index, tokens in start.items()}
                continue
            plan.starts |= {index: tokens[-1] for index, tokens in start.items() if is_fixed}
            owned = [token for token in peak if token.seat is not None]
            at_start = sum(map(len, start.values()))
            if all(not token.label for token in owned) and max(peak.values(), default=0) > at_start:
                # Pieces are added in play, so between them the seats can fill the board.
                size = board.topology.size
                do_flip = sum(peak[token] for token in owned) > size + len(owned)
                peak |= Counter(owned * (size if do_flip else math.ceil(size / self._game.players)))
            elif is_fixed:
                # Any of a seat's pieces might be promoted.
                at_first = {token for tokens in start.values() for token in tokens}
                peak |= Counter(
                    [each for each in owned if each not in at_first] * (at_start // self._game.players)
                )
            found.tokens.update(peak)
        found.boards = list(plans.values())
        # What a seat gained in these games, any seat might.
        placed = Counter(token for plan in found.boards for token in plan.starts.values())
        for token, count in list(found.tokens.items()):
            if token.seat is not None and count > placed[token] and not self._dealt:
                found.tokens |= Counter(
                    {Token(seat, token.label): count for seat in range(self._game.players)}
                )
