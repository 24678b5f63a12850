"""Loops over anything iterable. The source lowers its own loop around the body that it is given."""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable

from playtable.compiler.inference.relations import Fit, join_all
from playtable.compiler.ir import Const, Op, Slot, Temp, Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering.core.builder import Builder, Label, Position
from playtable.compiler.lowering.core.static_values import NOTHING, Body, Bundle, Stream, integer
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    containers,
    conversions,
    enums,
    members,
    text,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.variables import Loop, burn_fuel
from playtable.compiler.prelude import is_prelude, strings
from playtable.compiler.prelude.lists import Deque, List
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.prelude.ranges import Range
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.types import (
    BOOL,
    BUFFERS,
    INT,
    STR,
    Array,
    Instance,
    Tuple,
    Type,
    members_of,
)

_PREPAID_STEPS = 1024
_MOST_UNROLLED = 13
_MOST_UNROLLED_ON_DEMAND = 6
_MOST_UNROLLED_NODES = 320
_OPEN_ENDED = (
    ast.For,
    ast.While,
    ast.Yield,
    ast.YieldFrom,
    ast.GeneratorExp,
    ast.ListComp,
    ast.Lambda,
    ast.FunctionDef,
)


def is_a(of: Type, cls: type) -> bool:
    return isinstance(of, Instance) and issubclass(of.cls, cls)


def as_iterable(cx: Builder, value: Value) -> Value:
    """An enum or a constant string as the tuple that it would give, and anything else as it is."""
    value = conversions.unwrap(cx, value, TypeError, "'NoneType' object is not iterable")
    if isinstance(value, Const) and isinstance(value.value, enum.EnumType):
        return enums.all_members(cx, value.value)
    if isinstance(value, Const) and value.type is STR:
        return constants.constant(cx, tuple(value.value))
    return value


def iterate(cx: Builder, source: Value, body: Body, *, unordered: bool = False) -> None:
    """Lower `body` once for each place where an item comes up. `unordered` says that order cannot show."""
    source = as_iterable(cx, source)
    of, consumer = source.type, Position(cx)

    note = (cx.here(), "unrolled") if _is_few_constants(cx, source) else None

    def in_consumer(item: Value) -> None:
        if note is not None and isinstance(item, Temp):
            cx.constant_loops[item.number] = note
        producer = Position(cx)
        consumer.restore_frame()
        cx.loop_depth = producer.loop_depth
        body(item)
        producer.restore_frame()

    if cx.classes.is_always_empty(of) and not is_a(of, FrozenSet):
        return
    if unions.is_union(source):
        unions.branches(cx, source, lambda own: _over_kind(cx, own, body, unordered))
    elif note in cx.notes or _is_worth_unrolling(cx, source):
        for item in tuples.items_of(cx, source) or ():
            in_consumer(item)
    elif isinstance(source, Stream):
        _spend(cx, source)
        source.run(in_consumer, unordered)
        consumer.restore_frame()
    elif isinstance(source, Bundle) or isinstance(of, Tuple):
        _over_tuple(cx, source, in_consumer)
    elif isinstance(of, Array):
        count_to(cx, tuples.length(cx, source), lambda index: in_consumer(tuples.item_at(cx, source, index)))
    elif text.is_string(of):
        iterate(cx, cx.call_function(strings.letters, conversions.coerce(cx, source, STR)), body)
    elif of in BUFFERS:
        count_to(
            cx,
            tuples.length(cx, source),
            lambda index: in_consumer(cx.emit(Op.ITEM, BUFFERS[of], source, index)),
        )
    elif is_a(of, List):
        _over_list(cx, source, in_consumer)
    elif is_a(of, Range):
        _over_range(cx, source, in_consumer)
    elif is_a(of, FrozenSet):
        if not unordered:
            cx.refuse(
                "The order of a set differs between runs, and here it could show.",
                "Loop over `sorted(the_set)`, or keep the items in a list or a dict.",
            )
        cx.open_sets += 1
        try:
            iterate(cx, cx.call_method(source, "members"), body)
        finally:
            cx.open_sets -= 1
    elif members.has_member(cx, of, "__iter__") and not members.has_member(cx, of, "__next__"):
        iterate(cx, cx.call_method(source, "__iter__"), body, unordered=unordered)
    else:
        cx.mismatch(
            f"A {of} cannot be looped over in compiled code.", "Use a container, a range or a generator."
        )


def _over_kind(cx: Builder, source: Value, body: Body, unordered: bool) -> Value:
    """Loop over one member of a union."""
    cx.has_narrowed_union = True
    source = as_iterable(cx, source)
    of = source.type
    if not (text.is_string(of) or isinstance(of, Tuple | Array | Instance)) or (
        isinstance(of, Instance) and not is_prelude(of.cls) and not members.has_member(cx, of, "__iter__")
    ):
        cx.fail(cx.limit(TypeError, f"compiled code cannot loop over a {of}"))
    iterate(cx, source, body, unordered=unordered)
    return NOTHING


def _is_few_constants(cx: Builder, source: Value) -> bool:
    items = source.value if isinstance(source, Const) else None
    return isinstance(items, tuple) and cx.frame.is_authors and len(items) <= _MOST_UNROLLED_ON_DEMAND


def _is_worth_unrolling(cx: Builder, source: Value) -> bool:
    """Loops over small tables or a few directions are, since their look-ups then fold."""
    routine = cx.frame.routine
    if routine is None or routine.is_prelude or not isinstance(source, Const):
        return False
    items = source.value
    if not isinstance(items, tuple) or len(items) > _MOST_UNROLLED:
        return False
    if routine.is_library:
        return all(is_frozen(type(item)) for item in items)
    loop = cx.frame.node
    is_of_members = len({type(item) for item in items}) == 1 and isinstance(items[0], enum.Enum)
    return is_of_members and isinstance(loop, ast.For) and _is_short(loop, len(items))


def _is_short(loop: ast.For, copies: int) -> bool:
    """A `yield` or an inner loop stands for code of any length."""
    nodes = [
        node
        for statement in loop.body
        for node in ast.walk(statement)
        if isinstance(node, ast.expr | ast.stmt)
    ]
    has_more = any(isinstance(node, _OPEN_ENDED) for node in nodes)
    return not has_more and copies * len(nodes) <= _MOST_UNROLLED_NODES


def _spend(cx: Builder, stream: Stream) -> None:
    if not stream.is_view and (stream in cx.spent or stream.loop_depth != cx.loop_depth):
        cx.refuse("This generator may be used more than once.", "Make it a list first: `list(...)`.")
    cx.spent.append(stream)


def _counted(cx: Builder, start: Value, more: Callable[[Value], Value], step: Value, body: Body) -> None:
    counter, done = Slot(INT), Label()
    cx.store(counter, start)
    with Loop(cx) as top:
        index, inside = cx.load(counter), Label()
        cx.branch(more(index), inside, done)
        cx.enter(inside)
        is_unit = isinstance(step, Const) and abs(step.value) == 1
        cx.store(counter, cx.raw("add.nsw" if is_unit else "add.sat", INT, index, step))
        body(index)
        cx.jump(top)
    cx.enter(done)


def _prepay(cx: Builder, steps: Value) -> None:
    """So that an endless loop around a long one is noticed as soon. The library's short loops go free."""
    routine = cx.frame.routine
    if routine is None or not routine.is_library or routine.is_prelude:
        burn_fuel(cx, steps)


def count_to(cx: Builder, count: Value, body: Body) -> None:
    _prepay(cx, count)
    _counted(cx, integer(0), lambda index: cx.raw("slt", BOOL, index, count), integer(1), body)


def _over_list(cx: Builder, items: Value, body: Body) -> None:
    """The body may change the list, so its size and storage are read afresh each time round."""
    _prepay(cx, attributes.get(cx, items, "size"))
    changes = attributes.get(cx, items, "changes") if is_a(items.type, Deque) else None

    def more(index: Value) -> Value:
        if changes is not None:
            is_unchanged = cx.raw("eq", BOOL, attributes.get(cx, items, "changes"), changes)
            cx.assume(is_unchanged, RuntimeError, "deque mutated during iteration")
        return cx.raw("slt", BOOL, index, attributes.get(cx, items, "size"))

    _counted(
        cx,
        integer(0),
        more,
        integer(1),
        lambda index: body(tuples.item_at(cx, attributes.get(cx, items, "slots"), index)),
    )


def _over_range(cx: Builder, numbers: Value, body: Body) -> None:
    start, stop, step = (attributes.get(cx, numbers, name) for name in ("start", "stop", "step"))
    steps = constants.folded(cx, lambda *bounds: len(range(*bounds)), start, stop, step)
    is_prepaid = isinstance(steps, Const) and steps.value <= _PREPAID_STEPS
    if steps is not None and is_prepaid:
        _prepay(cx, steps)

    def more(number: Value) -> Value:
        if isinstance(step, Const):
            return cx.raw("slt" if step.value > 0 else "sgt", BOOL, number, stop)
        rising = cx.raw("sgt", BOOL, step, integer(0))
        return cx.emit(
            Op.SELECT, BOOL, rising, cx.raw("slt", BOOL, number, stop), cx.raw("sgt", BOOL, number, stop)
        )

    def paying(number: Value) -> None:
        burn_fuel(cx)
        body(number)

    _counted(cx, start, more, step, body if is_prepaid else paying)


def _over_tuple(cx: Builder, value: Value, body: Body) -> None:
    items = tuples.items_of(cx, value) or []
    common = None if isinstance(value, Bundle) else join_all(item.type for item in items)
    if common and is_a(common, ListOrTuple):
        common = None
    if len(items) > 1 and common and all(conversions.fits(cx, item, common) is Fit.SAFE for item in items):
        count_to(cx, integer(len(items)), lambda index: body(tuples.item_at(cx, value, index)))
    else:
        for item in items:
            body(item)


def is_indexable(value: Value) -> bool:
    """Whether indexing it is the same as looping over it. A loop over a deque also notices changes."""
    is_list = is_a(value.type, List) and not is_a(value.type, Deque)
    return is_list or isinstance(value.type, Tuple | Array) or is_a(value.type, Range)


def indexable(cx: Builder, value: Value) -> Value:
    value = as_iterable(cx, value)
    return value if is_indexable(value) else containers.from_iterable(cx, List, value, None)


def in_any_order(
    cx: Builder, value: Value, hides_order: Callable[[Type], bool] = lambda _: True, otherwise: str = ""
) -> Value:
    """The same items, which may come from a set if `hides_order` of their type. `otherwise` says why not."""
    if not isinstance(value, Stream) and not any(is_a(kind, FrozenSet) for kind in members_of(value.type)):
        return value

    def run(body: Body, _: bool) -> None:
        outer_sets = cx.open_sets

        def checked(item: Value) -> None:
            if cx.open_sets > outer_sets and not hides_order(item.type):
                cx.refuse(
                    f"The order of a set differs between runs, and here {otherwise}.",
                    "Keep the items in a list or a dict.",
                )
            body(item)

        iterate(cx, value, checked, unordered=True)

    return Stream(run, cx.loop_depth)
