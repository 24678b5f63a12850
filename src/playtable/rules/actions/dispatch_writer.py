"""Writing a game's `Dispatcher` subclass.

Moves differ in their parameters, so no one function can call them all and stay typed. The code
written here does it with plain calls, which CPython and the compiler both take as they are.
"""

from __future__ import annotations

import hashlib
import linecache
from collections.abc import Iterator, Sequence
from typing import Any

from playtable.compiler.live import hints_of
from playtable.compiler.primitives import (
    MOST_NOTED,
    is_compiled,
    keep_notes,
    listed_by,
    multiply_high,
    note,
    nth_bit,
    nth_note,
    ordinal,
    same,
)
from playtable.rules.actions.dispatch import (
    Dispatcher,
    listed,
    marked,
    place_of,
    place_of_alike,
    rank,
    undeclared,
)
from playtable.rules.actions.numbering import ActionSpace, Move
from playtable.rules.boards import Cells
from playtable.rules.building.repeatability.set_order import ordered
from playtable.rules.flow.decisions import sort_unique
from playtable.rules.game import Game
from playtable.rules.moves import declaration_of
from playtable.rules.schema.digest import fold_number, write_fingerprint

_MOST_BITS = 62


def _indented(lines: Sequence[str] | Iterator[str], depth: int = 1) -> list[str]:
    return ["    " * depth + line for line in lines]


def write_dispatcher(game: Game, action_space: ActionSpace, menus: Sequence[Sequence[Move]]) -> Dispatcher:
    """Generate a game's subclass of `Dispatcher`, and return an instance of it."""
    writer = _Writer(type(game), action_space, menus)
    source = "\n".join(writer.module() + _indented(write_fingerprint(game))) + "\n"
    file = f"<playtable menus {hashlib.sha256(source.encode()).hexdigest()[:16]}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec", dont_inherit=True), writer.namespace)
    written: Dispatcher = writer.namespace["GameDispatcher"]()
    vars(written).update(writer.attributes)
    return written


class _Writer:
    def __init__(self, cls: type[Game], action_space: ActionSpace, menus: Sequence[Sequence[Move]]) -> None:
        self.cls = cls
        self.action_space = action_space
        self.menus = menus
        self.attributes: dict[str, object] = {}
        self.functions: dict[object, list[str]] = {}
        self.namespace: dict[str, Any] = {"__name__": __name__, "Dispatcher": Dispatcher, "Rules": cls}
        for helper in (
            marked,
            fold_number,
            is_compiled,
            listed,
            listed_by,
            multiply_high,
            nth_bit,
            keep_notes,
            note,
            nth_note,
            ordered,
            ordinal,
            place_of,
            place_of_alike,
            rank,
            same,
            sort_unique,
            undeclared,
        ):
            self.namespace[helper.__name__] = helper

    def constant(self, value: object) -> str:
        return self._name(self.namespace, "constant", value)

    def state(self, value: object) -> str:
        return "self." + self._name(self.attributes, "pieces", value)

    def function(self, owner: object, parameters: str, body: Sequence[str]) -> str:
        name = f"function_{[*self.functions, owner].index(owner)}"
        self.functions[owner] = [f"def {name}({parameters}):", *_indented(body)]
        return name

    @staticmethod
    def _name(table: dict[str, Any], stem: str, value: object) -> str:
        name = next((name for name, known in table.items() if known is value), f"{stem}_{len(table)}")
        table[name] = value
        return name

    def module(self) -> list[str]:
        methods = [*self._offer(), *self._pick(), *self._perform(), *self._weight(), *self._answers()]
        methods += self._keep_for_bots()
        for move in self.action_space.moves:
            methods += self._note_one(move)
            methods += self._mark_one(move) if self._fits_a_word(move) else ()
        functions = [line for lines in self.functions.values() for line in lines]
        return [*functions, "class GameDispatcher(Dispatcher):", *_indented(methods)]

    def _variables(self, move: Move) -> list[str]:
        return [f"argument_{place}" for place in range(len(move.arguments.parts))]

    def _place(self, move: Move, values: Sequence[str]) -> str:
        return move.arguments.encode_parts(values, self.constant(f"`{move.attribute}`"), self)

    def _number(self, move: Move, values: Sequence[str]) -> str:
        return f"{move.base} + {self._place(move, values)}"

    def _loop(self, move: Move) -> str:
        legal = f"{self.constant(move.declaration.legal)}(game)"
        listing = f"listed_by({self.constant(move.declaration.legal)}, game)"
        if move.arguments.has_copies:
            # Of several copies, a move receives the first. Compiled code refuses to take that from a set.
            listing = f"({legal} if is_compiled() else ordered({legal}))"
        return f"for {', '.join(self._variables(move))} in {listing}:"

    def _is_allowed(self, move: Move) -> str:
        """Source for whether the move is on offer, its arguments aside."""
        tests = []
        if move.declaration.ends_turn:
            tests.append(f"game._flow.may_end_turn_with_a_move({not move.declaration.free})")
        if move.declaration.legal is not None and not move.arguments.parts:
            tests.append(f"{self.constant(move.declaration.legal)}(game)")
        return " and ".join(tests) or "True"

    def _fits_a_word(self, move: Move) -> bool:
        """Whether the move's legal actions are gathered as the bits of a number, which needs no sorting."""
        is_listed = move.declaration.legal is not None and bool(move.arguments.parts)
        return is_listed and move.arguments.size <= _MOST_BITS and not self._returns_cells(move)

    def _mark_one(self, move: Move) -> Iterator[str]:
        yield f"def mark_{move.base}(self, game: Rules) -> int:"
        yield "    marks = 0"
        yield f"    if {self._is_allowed(move)}:"
        yield f"        {self._loop(move)}"
        yield f"            marks |= 1 << {self._place(move, self._variables(move))}"
        yield "    return marks"

    def _note(self, number: str) -> str:
        if self.action_space.count > MOST_NOTED:
            return f"numbers.append({number}); count += 1"
        return f"count = note(numbers, count, {self.action_space.count}, {number})"

    def _keep_notes(self, numbers: str, count: str) -> str:
        if self.action_space.count > MOST_NOTED:
            return count
        return f"keep_notes({numbers}, {count}, {self.action_space.count})"

    def _note_one(self, move: Move) -> Iterator[str]:
        """The method notes the move's legal numbers after `count` others, and returns the new count."""
        yield f"def note_{move.base}(self, game: Rules, numbers: list[int], count: int) -> int:"
        yield f"    if {'True' if self._fits_a_word(move) else self._is_allowed(move)}:"
        if move.declaration.legal is None or not move.arguments.parts:
            yield f"        for number in range({move.base}, {move.base + move.arguments.size}):"
        elif self._fits_a_word(move):
            yield f"        for number in marked({move.base}, self.mark_{move.base}(game)):"
        else:
            yield f"        {self._loop(move)}"
            yield f"            number = {self._number(move, self._variables(move))}"
        yield f"            {self._note('number')}"
        yield "    return count"

    def _offer(self) -> Iterator[str]:
        yield "def offer(self, game: Rules, menu: int, numbers: list[int]) -> None:"
        for index, menu in enumerate(self.menus):
            yield f"    if menu == {index}:"
            yield "        count = 0"
            yield from (f"        count = self.note_{move.base}(game, numbers, count)" for move in menu)
            yield f"        {self._keep_notes('numbers', 'count')}"
        yield "    return"

    def _pick(self) -> Iterator[str]:
        yield "def pick(self, game: Rules, menu: int, rng, spare: list[int]) -> int:"
        for index, menu in enumerate(self.menus):
            yield f"    if menu == {index}:"
            yield from _indented(self._pick_from([move for move in menu if move.declaration.bots]), 2)
        yield "    return -1"

    def _keep_for_bots(self) -> Iterator[str]:
        yield "def keep_for_bots(self, numbers: list[int]) -> None:"
        for move in self.action_space.moves:
            if not move.declaration.bots:
                last = move.base + move.arguments.size - 1
                yield f"    numbers[:] = [each for each in numbers if not {move.base} <= each <= {last}]"
        yield "    return"

    def _returns_cells(self, move: Move) -> bool:
        if move.declaration.legal is None or move.declaration.ends_turn or len(move.arguments.parts) != 1:
            return False
        return hints_of(move.declaration.legal).get("return") is Cells

    def _pick_from(self, menu: Sequence[Move]) -> Iterator[str]:
        """Count the moves that can be counted without listing them, and list only the rest."""
        if not menu:
            yield "return -1"
            return
        counts: list[tuple[str, list[str]]] = []
        others = []
        for move in menu:
            count = f"count_{move.base}"
            if not move.arguments.parts:
                yield f"{count} = 1 if {self._is_allowed(move)} else 0"
                counts.append((count, [f"return {move.base}"]))
            elif self._returns_cells(move):
                yield f"cells_{move.base} = {self.constant(move.declaration.legal)}(game)"
                yield f"{count} = len(cells_{move.base})"
                found = [f"cell = cells_{move.base}.nth(place)", f"return {self._number(move, ['cell'])}"]
                counts.append((count, found))
            else:
                others.append(move)
        # The rest count in order of number, so a move between two that are listed is listed with them.
        others.sort(key=lambda move: move.base)
        long = [move.base for move in others if not self._fits_a_word(move)]
        for move in others:
            if not long or not long[0] <= move.base <= long[-1]:
                yield f"marks_{move.base} = self.mark_{move.base}(game)"
                found = [f"return {move.base} + nth_bit(marks_{move.base}, place)"]
                counts.append((f"marks_{move.base}.bit_count()", found))
                continue
            if move.base == long[0]:
                yield "spare.clear()"
                yield "noted = 0"
            yield f"noted = self.note_{move.base}(game, spare, noted)"
            if move.base == long[-1]:
                before = " + ".join(["0", *(count for count, _ in counts)])
                counts.append(("noted", ["return spare[place]"]))
        total = " + ".join(count for count, _ in counts)
        yield f"total = {total}"
        yield "if total == 0:"
        yield "    return -1"
        yield "word = rng.word()"
        if long:
            if (limit := self.action_space.count) <= MOST_NOTED:
                # Unless a number was listed twice, the one that is drawn can be found without sorting.
                yield f"number = nth_note(spare, noted, {limit}, multiply_high(word, total) - ({before}))"
                yield "if number >= 0:"
                yield "    return number"
            yield self._keep_notes("spare", "noted")
            yield "sort_unique(spare)"
            yield "noted = len(spare)"
            yield f"total = {total}"
        yield "place = multiply_high(word, total)"
        for count, found in counts[:-1]:
            yield f"if place < {count}:"
            yield from _indented(found)
            yield f"place -= {count}"
        yield from counts[-1][1]

    def _with_arguments(self, move: Move, body: Sequence[str]) -> Iterator[str]:
        """Run `body`, which must return, if `number` is of this move, with its arguments in variables."""
        yield f"if number < {move.base + move.arguments.size}:"
        variables = self._variables(move)
        if move.arguments.has_copies and move.declaration.legal is not None:
            yield f"    {self._loop(move)}"
            yield f"        if {self._number(move, variables)} == number:"
            yield "            break"
        else:
            values = move.arguments.decode_parts(f"(number - {move.base})", self)
            yield from (f"    {name} = {value}" for name, value in zip(variables, values, strict=True))
        yield from _indented(body)

    def _call(self, function: object, move: Move) -> str:
        return f"{self.constant(function)}({', '.join(['game', *self._variables(move)])})"

    def _perform(self) -> Iterator[str]:
        yield "def perform(self, game: Rules, number: int) -> bool:"
        for move in self.action_space.moves:
            body = ["game._flow.credit = 0"] if move.declaration.free else []
            if move.declaration.secret:
                body.append("game._flow.decisions.hide_action(1 << game.current)")
            body.append(self._call(move.method, move))
            if move.declaration.ends_turn:
                # A move may itself be called `end_turn`, and is not to be made along with this one.
                is_move = declaration_of(self.cls.end_turn) is not None
                body.append(f"{self.constant(Game.end_turn)}(game)" if is_move else "game.end_turn()")
            yield from _indented(self._with_arguments(move, [*body, f"return {not move.declaration.free}"]))
        yield "    return True"

    def _weight(self) -> Iterator[str]:
        yield "def weight(self, game: Rules, number: int) -> float:"
        for move in self.action_space.moves:
            weight = move.declaration.weight
            if callable(weight):
                yield from _indented(self._with_arguments(move, [f"return {self._call(weight, move)}"]))
            else:
                yield f"    if number < {move.base + move.arguments.size}:"
                yield f"        return {self.constant(float(weight))}"
        yield "    return 1.0"

    def _answers(self) -> Iterator[str]:
        yield "def answer_number(self, value) -> int:"
        kinds = [answer.domain.kind for answer in self.action_space.answers]
        if int in kinds and bool not in kinds:
            yield "    if isinstance(value, bool):"
            yield "        return undeclared(value)"
        # The most specific class is tested first: a bool is also an int.
        for answer in sorted(self.action_space.answers, key=lambda answer: -len(answer.domain.kind.__mro__)):
            number = answer.domain.encode("value", self.constant("`choose`"), self)
            yield f"    if isinstance(value, {self.constant(answer.domain.kind)}):"
            yield f"        return {answer.base} + {number}"
        yield "    return undeclared(value)"
        yield "def stock_answer(self, which: int) -> int:"
        if self.action_space.answers:
            yield f"    return {self.action_space.first_answer} + which"
        else:
            yield "    return undeclared(True)"
