"""Local variables. Each assignment keeps its own type, unless it meets another at some use."""

from __future__ import annotations

import builtins
from collections.abc import Hashable, Iterable, Sequence

from playtable.compiler.faults import Consequence
from playtable.compiler.inference.facts import Retry
from playtable.compiler.inference.relations import Fit, join_or_mix
from playtable.compiler.ir import Const, Op, Slot, Temp, Value
from playtable.compiler.lowering.core.bindings import (
    UNBOUND,
    Assignment,
    Binding,
    Environment,
    LoopHead,
    Variable,
    reaching,
)
from playtable.compiler.lowering.core.builder import Builder, Frame, Label, Position
from playtable.compiler.lowering.core.static_values import NOTHING, Static, Stream, integer, shared
from playtable.compiler.lowering.values import constants, conversions, generators, narrowing, unions
from playtable.compiler.types import INT, NONE, STATIC, Instance, Optional, Type, present
from playtable.errors import suggest

SHARED_BY_ALL_GAMES = "Every game in the process would share it. Keep it in an attribute made in `__init__`."


def declare(cx: Builder, frame: Frame, parameters: dict[str, Value]) -> None:
    """Enter a frame, with its parameters bound and its other variables not."""
    cx.frame = frame
    cx.environment = environment = cx.environment | {(frame, name): UNBOUND for name in frame.assignments}
    for name, value in parameters.items():
        if frame.assignments[name] == 1:
            held = value if isinstance(value, Static) else shared(value, is_new=True)
            environment[frame, name] = Binding((Assignment(None, held),), is_fixed=True)
    for name, value in parameters.items():
        if frame.assignments[name] != 1:
            assign(cx, name, value)


def forget(cx: Builder, frame: Frame) -> None:
    cx.environment = {variable: held for variable, held in cx.environment.items() if variable[0] is not frame}


def find(frame: Frame | None, name: str) -> Variable | None:
    while frame is not None and name not in frame.assignments:
        frame = frame.parent
    return None if frame is None else (frame, name)


def _slot(cx: Builder, variable: Variable, of: Type) -> Slot:
    return cx.slots.setdefault((variable, of), Slot(of))


def _tag_slot(cx: Builder, variable: Variable) -> Slot:
    """Holds the tag of the assignment that ran last."""
    return cx.slots.setdefault((variable, "tag"), Slot(INT))


def _note_key(variable: Variable, what: Hashable) -> Hashable:
    return variable[0].path, variable[1], what


def expected_type(cx: Builder, name: str) -> Type | None:
    variable = find(cx.frame, name)
    declared: Type | None = variable and variable[0].declared.get(name)
    return declared


def assign(cx: Builder, name: str, value: Value) -> None:
    variable = find(cx.frame, name)
    if variable is None:
        cx.refuse(f"This assigns `{name}`, which is a global.", SHARED_BY_ALL_GAMES)
    cx.accesses.append((variable, True))
    tag = len(cx.accesses)
    if _note_key(variable, "tagged") in cx.notes:
        cx.store(_tag_slot(cx, variable), integer(tag))
    if isinstance(value, Static):
        key = _note_key(variable, (cx.frame.node, STATIC))
        if key not in cx.notes:
            cx.environment = cx.environment | {variable: Binding((Assignment(key, value, tag),))}
            return
        value = conversions.at_run_time(cx, value)
    key = _note_key(variable, (cx.frame.node, value.type))
    declared = expected_type(cx, name)
    if key in cx.notes:
        storage = cx.facts.resolve(cx.notes[key])
    elif declared is not None and conversions.fits(cx, value, declared) is Fit.SAFE:
        storage = declared
    else:
        storage = value.type
    stored = conversions.coerce(cx, value, storage)
    cx.store(_slot(cx, variable, storage), stored)
    narrowed: Type | None = None
    if isinstance(storage, Optional) and not isinstance(value.type, Optional):
        narrowed = NONE if value.type is NONE else storage.inner
    if isinstance(value.type, Instance) and not value.type.arguments and storage is not value.type:
        narrowed = value.type
    binding = Binding((Assignment(key, shared(stored, is_new=True), tag),), narrowed)
    cx.environment = cx.environment | {variable: binding}


def narrowed(environment: Environment, variable: Variable | None, to: Type | None) -> Environment:
    if variable is None or to is None:
        return environment
    return environment | {variable: environment[variable]._replace(narrowed=to)}


def read(cx: Builder, name: str) -> Value:
    frame: Frame | None = cx.frame
    while frame is not None:
        if name in frame.exceptions:
            return frame.exceptions[name]()
        if name in frame.unknown:
            raise Consequence
        frame = frame.parent
    variable = find(cx.frame, name)
    if variable is None:
        return _read_global(cx, name)
    if variable not in cx.environment:
        cx.refuse(f"`{name}` belongs to a function that has returned.", "Pass it as an argument instead.")
    cx.accesses.append((variable, False))
    binding = cx.environment[variable]
    value = _read_local(cx, variable, binding)
    to = binding.narrowed
    if to is None or to is value.type or isinstance(value, Static):
        return value
    if to is NONE:
        return NOTHING
    if (
        present(value.type) is not present(to)
        and not isinstance(present(to), Instance)
        and not unions.is_union(value)
    ):
        return value
    return conversions.reinterpret(cx, value, to)


def _read_local(cx: Builder, variable: Variable, binding: Binding) -> Value:
    assignments, heads, may_be_unbound = reaching(binding.sources)
    has_generator = any(isinstance(each.value, Stream) for each in assignments)
    is_steady = (variable[0].assignments[variable[1]] == 1 or has_generator) and _note_key(
        variable, "varies"
    ) not in cx.notes
    if len(assignments) == 1 and not may_be_unbound and (is_steady or not heads):
        for head in heads:
            head.is_assumed_constant = True
        value = assignments[0].value
        return shared(value, assignments, is_new=isinstance(value, Temp) and value.number >= cx.first_new)
    if has_generator and not may_be_unbound and (is_steady or not heads):
        for head in heads:
            head.is_assumed_constant = True
        return _read_chosen_generator(cx, variable, assignments)
    site = None
    if may_be_unbound:
        site = cx.site(UnboundLocalError, f"cannot access local variable '{variable[1]}'")
    early = cx.notes.get(_note_key(variable, "early")) if heads and not assignments else None
    storage = _unify(cx, variable, assignments, [cx.facts.resolve(early)] if early else [])
    for head in heads:
        head.assumed[storage] = None
    if storage is None:
        assert site is not None
        cx.fail(site)
    return shared(cx.load(_slot(cx, variable, storage), site), assignments)


def _read_chosen_generator(cx: Builder, variable: Variable, assignments: Sequence[Assignment]) -> Value:
    if _note_key(variable, "tagged") not in cx.notes:
        cx.notes[_note_key(variable, "tagged")] = True
        raise Retry
    cx.keep_temps(0)
    options = {each.tag: each.value for each in sorted(assignments, key=lambda each: each.tag)}
    return generators.one_of(cx, cx.load(_tag_slot(cx, variable)), options)


def _unify(
    cx: Builder, variable: Variable, assignments: Sequence[Assignment], others: list[Type]
) -> Type | None:
    """The one type that assignments which meet are stored as. If they differ, learn it and start again."""
    static = [each for each in assignments if isinstance(each.value, Static)]
    if static:
        cx.notes.update({each.key: None for each in static})
        raise Retry
    found = list(dict.fromkeys([*others, *(each.value.type for each in assignments)]))
    if len(found) < 2:
        return found[0] if found else None
    joined = join_or_mix(*found)
    if joined is None:
        kinds = " and ".join(f"a {each}" for each in found)
        cx.refuse(f"`{variable[1]}` can be {kinds} here.", "Use a separate variable for each type.")
    widen(cx, assignments, joined)
    if _note_key(variable, "early") in cx.notes:
        cx.notes[_note_key(variable, "early")] = joined
    raise Retry


def widen(cx: Builder, assignments: Iterable[Assignment], to: Type) -> bool:
    """Store these assignments' values as a wider type next time, and say whether that is news."""
    news = [each.key for each in assignments if each.key is not None and cx.notes.get(each.key) is not to]
    cx.notes.update(dict.fromkeys(news, to))
    return bool(news)


def _read_global(cx: Builder, name: str) -> Value:
    routine = cx.frame.routine
    assert routine is not None
    spaces = (routine.cells, routine.module, vars(builtins))
    for space in spaces:
        if name in space:
            return constants.constant(cx, space[name], f"`{name}`")
    if cx.is_in_text:
        cx.fail(cx.site(NameError, f"name '{name}' is not defined"))
    known = [*cx.frame.assignments, *(name for space in spaces for name in space)]
    cx.refuse(f"`{name}` is not defined.", suggest(name, known))


class Loop:
    """A context around a loop's body. Jumping to `top` goes round again."""

    def __init__(self, cx: Builder) -> None:
        self.cx = cx
        self.top = Label()
        narrowing.after_call(cx)
        cx.jump(self.top)
        cx.enter(self.top)
        self.top.incoming.clear()
        self._heads: dict[Variable, LoopHead] = {}
        environment = cx.environment.copy()
        for variable, binding in cx.environment.items():
            if not binding.is_fixed:
                self._heads[variable] = head = LoopHead(list(binding.sources))
                steady = (
                    variable[0].assignments[variable[1]] == 1
                    and _note_key(variable, "varies") not in cx.notes
                )
                head.is_assumed_constant = steady and binding.narrowed is not None
                environment[variable] = Binding((head,), binding.narrowed if steady else None)
        cx.environment = environment
        self._outside = Position(cx)

    def __enter__(self) -> Label:
        self.cx.loop_depth += 1
        return self.top

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        is_dead_end = self._outside.__exit__(kind)
        if kind is None or is_dead_end:
            for variable, head in self._heads.items():
                self._close(variable, head)
        return is_dead_end

    def _close(self, variable: Variable, head: LoopHead) -> None:
        cx = self.cx
        head.is_open = False
        added = [
            source for back in self.top.incoming for source in back[variable].sources if source is not head
        ]
        if not added:
            return
        before = len(reaching([head]).assignments)
        head.sources += dict.fromkeys(added)
        assignments = reaching([head]).assignments
        if len(assignments) == before:
            return
        if head.is_assumed_constant:
            cx.notes[_note_key(variable, "varies")] = True
            raise Retry
        if head.assumed:
            storage = _unify(cx, variable, assignments, list(filter(None, head.assumed)))
            if None in head.assumed:
                cx.notes[_note_key(variable, "early")] = storage
                raise Retry


def burn_fuel(cx: Builder, amount: Value | None = None) -> None:
    """Count one step of a loop that might never end, or pay in advance for one that must."""
    if cx.frame.routine is not None and hasattr(cx.frame.routine.function, "is_bounded"):
        return
    if amount is None:
        site = cx.limit(TimeoutError, "this loop seems never to end", is_final=True)
        cx.emit(Op.TICK, NONE, Const(1, INT), site=site)
    else:
        cx.emit(Op.TICK, NONE, amount)
