"""Counting a game's boards, tokens and dice, by watching it played."""

from __future__ import annotations

import contextlib
import enum
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final

from playtable.engine.components.box import BoardPlan, Components, Token
from playtable.engine.display.layout.usage import usage_of
from playtable.engine.game import LoadedGame
from playtable.engine.internals import build_of
from playtable.errors import RulesError, RulesFault
from playtable.rules.boards import Links, Topology
from playtable.rules.events import Rolled
from playtable.rules.flow.log import entries
from playtable.rules.game import flow_of
from playtable.rules.schema.nodes import Kind, Part, titled
from playtable.rules.schema.project import project
from playtable.scene.faces.face import in_words
from playtable.scene.faces.icons import icon_named

_GAMES: Final = 3
_MOST_ACTIONS: Final = 250
_MOST_GOODS: Final = 30
_MOST_DICE: Final = 10


def token_of(piece: Part) -> Token | None:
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
    return [token for token in map(token_of, pieces) if token is not None]


class Census:
    """Watches random games for boards, and for the most of each token that is out at once."""

    def __init__(self, game: LoadedGame, found: Components) -> None:
        self._game, self._found = game, found
        self._boards: dict[str, BoardPlan] = {}
        self._starts: dict[str, dict[int, list[Token]]] = {}
        self._peaks: dict[str, Counter[Token]] = {}
        self._changed: set[str] = set()
        self._dealt: set[str] = set()
        self._loose = Counter[Token]()
        self._dice = Counter[int]()
        """By their sides, the most that one action rolls."""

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
        schema = build_of(self._game).schema
        kinds = (Kind.BOARD, Kind.CELLS, Kind.CELL, Kind.MAP)
        is_worth_playing = any(node.kind in kinds or node.is_grid for node in schema.nodes())
        for seed in range(_GAMES if is_worth_playing else 1):
            state, rng = self._game.start(seed=seed), random.Random(seed)
            # A fault late in an unfinished game is no reason not to print its cards.
            with contextlib.suppress(RulesError, RulesFault):
                for step in range(_MOST_ACTIONS):
                    if is_worth_playing and (step < 20 or step % 4 == 0 or state.result is not None):
                        yield step == 0, project(schema, state._shown(), None)
                    if state.result is not None:
                        break
                    seat = state.seats[0]
                    state.apply(rng.choice(state.legal_actions(seat)), seat)
            lines = entries(flow_of(state._shown()).decisions.log, with_traces=True)
            rolls = Counter(
                (each.step, each.trace.source) for each in lines if each.trace and each.trace.kind is Rolled
            )
            for (_, sides), count in rolls.items():
                self._dice[sides] = max(self._dice[sides], min(count, _MOST_DICE))

    def _note_board(
        self, path: str, topology: Topology, cells: dict[int, list[Token]], is_start: bool
    ) -> None:
        cells = {index: tokens for index, tokens in cells.items() if tokens}
        if isinstance(topology, Links):
            return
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
                self._note_spaces(part.node.attribute, part.keys)
            tokens.update(
                filter(None, (token_of(item) for _, item in part.items() if item.kind is Kind.SEAT))
            )
        elif are_words and part.node.can_change:
            for key, item in part.items():
                is_good = isinstance(part.value, Counter) or icon_named(in_words(key))
                if is_good and item.kind is Kind.NUMBER and type(item.value) is int:
                    tokens[Token(None, titled(in_words(key)))] += item.value
        return tokens

    def _note_spaces(self, attribute: str, keys: Iterable[object]) -> None:
        usage = usage_of(build_of(self._game))
        for key in dict.fromkeys([*usage.keys_of(attribute), *keys]):
            if usage.routes is None or not (usage.routes.link(key) or usage.routes.town(key)):
                effect = usage.space(attribute, key)[0]
                goods = [
                    *(f"{amount} {good}" for amount, good in effect.goods),
                    *(f"All its {good}" for good in effect.heaps.values()),
                ]
                words = [
                    f"{each} {{{icon}}}" if (icon := icon_named(each.split()[-1])) else each for each in goods
                ]
                spaces = self._found.spaces.setdefault(titled(attribute), {})
                spaces[titled(in_words(key))] = "\n".join([*words, *effect.words])

    def _sum_up(self) -> None:
        found = self._found
        found.extras = [
            f"{count} {'die' if count == 1 else 'dice'} of {sides} sides"
            for sides, count in sorted(self._dice.items())
        ]
        for token, count in self._loose.items():
            if token.seat is None:
                found.tokens[token] = min(_MOST_GOODS, 5 * math.ceil(count / 5))
            else:
                found.tokens |= Counter(
                    {Token(seat, token.label): count for seat in range(self._game.players)}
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
