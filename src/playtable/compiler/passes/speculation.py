"""Running both sides of short branches, as one straight run of instructions.

Each block gets a predicate, which says whether it would have run. Stores select by it, checks fail only
under it, and an `append` writes its item in any case and counts it only under it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.machine_operations import HARMLESS
from playtable.compiler.ir import Block, Const, Function, Instruction, Op, Slot, Temp, Value
from playtable.compiler.passes.editing import Copier, Editor, calls, entrances, store
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import BOOL, Optional

UNPREDICTABLE = "unpredictable"
"""The detail of a branch, check or select that LLVM is to leave whole."""

_FREE = (Op.COPY, Op.PACK, Op.PART, Op.CONVERT, Op.IS_NONE)
_TRUE = Const(True, BOOL)
_DEEPEST_CALL = 4

_Path = tuple[tuple[int, bool], ...]
"""The branches taken from the start, each as the number of its condition and that condition's value."""


class NotSpeculable(Exception):
    """The code does something that must not be done ahead of its test, or is too long."""


class Stop(NamedTuple):
    """A place at which the straight run could end."""

    length: int
    cost: int
    appends: int
    exits: dict[Block, frozenset[_Path]]


@dataclass
class Run:
    """The instructions so far, which a function's blocks and those of its callees share."""

    editor: Editor
    layout: Layout
    budget: int
    instructions: list[Instruction] = field(default_factory=list)
    cost: int = 0
    appends: int = 0
    doubtful: set[int | Slot] = field(default_factory=set)
    """The temps and slots that may hold nonsense where they are unused, such as None for an object."""

    def emit(self, op: Op, *operands: Value, detail: object = None) -> Temp:
        return self.editor.emit(self.instructions, op, operands[-1].type, *operands, detail=detail)

    def both(self, first: Value, second: Value) -> Value:
        if first is _TRUE or second is _TRUE:
            return second if first is _TRUE else first
        return self.emit(Op.RAW, first, second, detail="and.bool")

    def either(self, first: Value, second: Value) -> Value:
        return self.emit(Op.RAW, first, second, detail="or.bool")

    def negated(self, value: Value) -> Value:
        return self.emit(Op.RAW, value, detail="not")

    def is_doubtful(self, value: Value) -> bool:
        return isinstance(value, Temp) and value.number in self.doubtful


class Region:
    """Takes in blocks one by one, each once all the ways into it are taken in."""

    def __init__(
        self,
        run: Run,
        entrances: Counter[Block],
        is_live: Callable[[Slot], bool],
        copier: Copier | None = None,
        guard: Callable[[], Value] = lambda: _TRUE,
        depth: int = 0,
    ) -> None:
        """`guard` gives the predicate of the call, if these are the blocks of a callee."""
        self.run = run
        self.exits: dict[Block, frozenset[_Path]] = {}
        self.blocks: list[Block] = []
        self._entrances, self._entered = entrances, Counter[Block]()
        self._is_live, self._copier, self._guard, self._depth = is_live, copier, guard, depth
        self._conditions: list[Value] = []
        self._predicates: dict[object, Value] = {(): _TRUE}
        self._stored: set[Slot] = set()
        self._result: Value | None = None

    def stops(self, first: Instruction, *, past_joins: bool = False) -> list[Stop]:
        """Go on from a branch for as far as can be. Unless `past_joins`, end where all ways meet again."""
        self._leave(self._copied(first), frozenset([()]))
        found, refused = [self._stop()], set[Block]()
        while (past_joins or len(self.exits) > 1) and (block := self._ready(refused)):
            before = self._stop(), self._stored.copy(), self._predicates.copy()
            try:
                self._take(block)
            except NotSpeculable:
                refused.add(block)
                (length, self.run.cost, self.run.appends, self.exits), self._stored, self._predicates = before
                del self.run.instructions[length:]
            else:
                self.blocks.append(block)
                found.append(self._stop())
        return found

    def cut(self, stop: Stop) -> None:
        """Drop what was added after a stop."""
        dropped = {each.result.number for each in self.run.instructions[stop.length :] if each.result}
        del self.run.instructions[stop.length :]
        self._predicates = {
            key: value
            for key, value in self._predicates.items()
            if not (isinstance(value, Temp) and value.number in dropped)
        }

    def predicate(self, paths: frozenset[_Path]) -> Value:
        if paths not in self._predicates:
            first, *others = map(self._along, sorted(paths))
            for other in others:
                first = self.run.either(first, other)
            self._predicates[paths] = first
        return self._predicates[paths]

    def _along(self, path: _Path) -> Value:
        if path not in self._predicates:
            number, holds = path[-1]
            condition = self._conditions[number]
            taken = condition if holds else self.run.negated(condition)
            self._predicates[path] = self.run.both(self._along(path[:-1]), taken)
        return self._predicates[path]

    def _stop(self) -> Stop:
        return Stop(len(self.run.instructions), self.run.cost, self.run.appends, self.exits.copy())

    def _ready(self, refused: set[Block]) -> Block | None:
        ready = (block for block in self.exits if self._entered[block] == self._entrances[block])
        return next((block for block in ready if block not in refused), None)

    def _copied(self, instruction: Instruction) -> Instruction:
        return instruction if self._copier is None else self._copier.copy(instruction)

    def _take(self, block: Block) -> None:
        paths = self.exits.pop(block)
        *body, last = block.instructions
        if last.op not in (Op.JUMP, Op.BRANCH, Op.RETURN if self._depth else None):
            raise NotSpeculable
        for each in body:
            self._speculate(self._copied(each), paths)
            if self.run.cost > self.run.budget:
                raise NotSpeculable
        self._leave(self._copied(last), paths)

    def _leave(self, last: Instruction, paths: frozenset[_Path]) -> None:
        if last.op is Op.RETURN:
            if self._result is not None:
                raise NotSpeculable
            (self._result,) = last.operands
            return
        ways = [(last.targets[0], paths)]
        if last.op is Op.BRANCH:
            number = len(self._conditions)
            self._conditions.append(last.operands[0])
            ways = [
                (target, frozenset((*path, (number, holds)) for path in paths))
                for target, holds in zip(last.targets, (True, False), strict=True)
            ]
            for (target, taken), (other, _) in zip(ways, ways[::-1], strict=True):
                if self._depth and (failure := _failure_in(target)):
                    self._fail(self._copied(failure), taken)
                    ways = [(other, paths)]
                    break
        for target, taken in ways:
            self._entered[target] += 1
            self.exits[target] = _simplified(self.exits.get(target, frozenset()) | taken)

    def _is_active(self, paths: frozenset[_Path]) -> Value:
        return self.run.both(self._guard(), self.predicate(paths))

    def _fail(self, failure: Instruction, paths: frozenset[_Path]) -> None:
        holds = self.run.negated(self._is_active(paths))
        self.run.instructions.append(Instruction(Op.CHECK, None, (holds,), None, failure.site))

    def _speculate(self, each: Instruction, paths: frozenset[_Path]) -> None:
        run, op, operands = self.run, each.op, each.operands
        is_doubtful = any(map(run.is_doubtful, operands))
        if each.handler is not None:
            raise NotSpeculable
        if op in _FREE:
            is_doubtful |= op is Op.CONVERT and each.result is not None and not _widens(each)
        elif op is Op.LOAD and each.site is None:
            is_doubtful = each.detail in run.doubtful
        elif op is Op.STORE:
            each = self._store(each, paths)
        elif op is Op.GET and not each.detail.may_be_unset:
            is_held = run.layout.is_by_value(operands[0].type)
            if is_doubtful and not is_held and run.layout.only_object(operands[0].type) is None:
                raise NotSpeculable
            run.cost += not is_held
        elif op in (Op.IS, Op.SELECT) or (op is Op.RAW and _is_harmless(each)):
            run.cost += each.detail != "not"
        elif op in (Op.CHECK, Op.CHECKED, Op.MUTATES):
            if each.guard is not None:
                raise NotSpeculable
            run.cost += op is not Op.MUTATES
            each = Instruction(
                op, each.result, operands, each.detail, each.site, guard=self._is_active(paths)
            )
        elif op is Op.RAW and each.detail in ("note2", "note4"):
            # It writes past those that count, unless the count is stored too.
            run.appends += 1
        elif calls(each, List.append):
            each = self._append(each, paths)
        elif op is Op.CALL and self._depth < _DEEPEST_CALL:
            result = self._call(each, paths)
            each, is_doubtful = Instruction(Op.COPY, each.result, (result,)), run.is_doubtful(result)
        else:
            raise NotSpeculable
        if is_doubtful and each.result is not None:
            run.doubtful.add(each.result.number)
        run.instructions.append(each)

    def _store(self, each: Instruction, paths: frozenset[_Path]) -> Instruction:
        run, slot, (value,) = self.run, each.detail, each.operands
        if slot in self._stored or self._is_live(slot):
            held = run.editor.load(run.instructions, slot)
            value = run.emit(Op.SELECT, self.predicate(paths), value, held, detail=UNPREDICTABLE)
            run.cost += slot.type is not BOOL
            run.doubtful.add(slot)
        elif run.is_doubtful(value):
            run.doubtful.add(slot)
        self._stored.add(slot)
        return store(slot, value)

    def _append(self, each: Instruction, paths: frozenset[_Path]) -> Instruction:
        """The collector follows what lies past a list's end too, so that must be no nonsense."""
        run, (items, item) = self.run, each.operands
        is_followed = any(leaf.is_reference for leaf in run.layout.leaves(item.type))
        if run.is_doubtful(items) or (is_followed and run.is_doubtful(item)) or each.guard is not None:
            raise NotSpeculable
        run.appends += 1
        run.cost += len(run.layout.leaves(item.type))
        return Instruction(
            Op.CALL, each.result, each.operands, each.detail, each.site, guard=self._is_active(paths)
        )

    def _call(self, call: Instruction, paths: frozenset[_Path]) -> Value:
        callee: Function = call.detail
        if callee in self.run.layout.reachability.recursive:
            raise NotSpeculable
        copier = Copier(self.run.editor, call)
        inner = Region(
            self.run,
            entrances(callee),
            lambda _: False,
            copier,
            lambda: self._is_active(paths),
            self._depth + 1,
        )
        inner.exits[callee.entry] = frozenset([()])
        while block := inner._ready(set()):
            inner._take(block)
        if inner.exits or inner._result is None:
            raise NotSpeculable
        return inner._result


def _is_harmless(raw: Instruction) -> bool:
    places = raw.operands[-1] if raw.detail in ("shl", "ashr") else None
    return raw.detail in HARMLESS or (isinstance(places, Const) and 0 <= places.value < 64)


def _widens(conversion: Instruction) -> bool:
    """Whether a conversion is right whatever the value, as from a type to that type or None."""
    assert conversion.result is not None
    target = conversion.result.type
    return isinstance(target, Optional) and target.inner is conversion.operands[0].type


def _failure_in(block: Block) -> Instruction | None:
    """The `raise` that is all that a block does."""
    first = block.instructions[0]
    return first if first.op is Op.RAISE and first.handler is None else None


def _simplified(paths: frozenset[_Path]) -> frozenset[_Path]:
    """Two paths that differ only in their last branch are one."""
    for path in paths:
        if path and (twin := (*path[:-1], (path[-1][0], not path[-1][1]))) in paths:
            return _simplified(paths - {path, twin} | {path[:-1]})
    return paths
