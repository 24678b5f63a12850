"""What builtins and the methods of collections do to the values of a flow graph."""

from __future__ import annotations

import collections
import copy
from collections.abc import Mapping, Sequence
from types import NoneType
from typing import TYPE_CHECKING, Any, Final

from playtable.rules.schema.flows import (
    Fact,
    Var,
    family_of,
)

if TYPE_CHECKING:
    from playtable.rules.schema.operations import Operations

_ADDING: Final = frozenset({"append", "appendleft", "add", "insert"})
_MERGING: Final = frozenset({"extend", "extendleft", "update", "subtract"})
_TAKING: Final = frozenset({"pop", "popleft", "popitem", "remove", "discard", "clear"})
_LOOKING: Final = frozenset({"get", "keys", "values", "items", "copy", "index", "count", "most_common"})
_COPIERS: Final = (list, tuple, collections.deque, reversed, iter)
_NUMBERS: Final[dict[object, tuple[object, ...]]] = {
    **dict.fromkeys((len, sum, abs, round, ord, pow), (int, Fact.AMOUNT)),
    **dict.fromkeys((any, all, bool, isinstance, hasattr), (bool,)),
    float: (float,),
    str: (str, Fact.UNLISTED),
}


def call_collection_method(
    operations: Operations, var: Var, name: str, arguments: Sequence[Var], keywords: Mapping[str, Var]
) -> Var:
    """Return the result of a method of a list, dict or set, and note what it stores and changes."""
    flows = operations.flows
    if name in _ADDING and arguments:
        operations.put(var, None, arguments[-1])
    elif name in _MERGING:
        for other in arguments:
            operations.merge(var, other)
            operations.extensions.append((var, other))
        for key, item in keywords.items():
            operations.put(var, flows.lift(key, Var()), item)
    elif name == "setdefault" and len(arguments) == 2:
        operations.put(var, *arguments)
    if name not in _LOOKING:
        operations.change(var, name in _ADDING | _MERGING | _TAKING)
    if name in ("get", "pop", "setdefault"):
        return flows.join(arguments[1:]) if arguments[1:] or name != "get" else flows.new(NoneType)
    if name in ("keys", "elements"):
        return operations.list_of(operations.keys(var))
    if name == "values":
        return operations.list_of(operations.index(var, None))
    if name in ("items", "most_common"):
        return operations.list_of(operations.tuple_of([operations.keys(var), operations.index(var, None)]))
    if name in ("copy", "union", "intersection", "difference"):
        return operations.copy(var)
    if name == "index":
        operations.if_per_seat(var, found := flows.new(int), Fact.SEAT)
        return found
    return flows.new(int, Fact.AMOUNT) if name in ("count", "total") else Var()


def range_of(operations: Operations, *bounds: Var) -> Var:
    made = operations.flows.collection(range, operations.flows.new(int))
    if len(bounds) == 1:
        operations.when(bounds[0], Fact.SEAT_COUNT, made.items, Fact.SEAT)
        operations.when(bounds[0], Fact.SEAT_COUNT, made.keys, Fact.EACH_SEAT)
    return operations.flows.new(made)


def call_builtin(
    operations: Operations, thing: Any, arguments: Sequence[Var], keywords: Mapping[str, Var]
) -> Var | None:
    """Return the result of a function or class of the standard library, or None if it is not modelled."""
    flows, first = operations.flows, arguments[0] if arguments else Var()
    if any(thing is each for each in _NUMBERS):
        found = flows.new(*_NUMBERS[thing])
        if thing is len:
            operations.each_collection(
                first, lambda held: operations.when(held.keys, Fact.EACH_SEAT, found, Fact.SEAT_COUNT)
            )
        return found
    if thing is int:
        whole = flows.new(int)
        flows.watch(first, lambda value: value is bool or flows.add(whole, Fact.AMOUNT))
        return whole
    if thing in _COPIERS:
        return operations.copy(first, thing if thing in (tuple, collections.deque) else list)
    if thing in (set, frozenset, sorted):
        return operations.copy(first, list if thing is sorted else thing, False)
    if thing is filter and arguments:
        return operations.copy(arguments[-1], list)
    if thing in (dict, collections.Counter, collections.defaultdict, collections.OrderedDict):
        return _mapping(operations, thing, first, keywords)
    if thing == dict.fromkeys:
        operations.put(
            made := operations.list_of(Var(), dict),
            operations.items(first),
            [flows.new(NoneType), *arguments[1:]][-1],
        )
        return made
    if thing is range:
        return range_of(operations, *arguments)
    if thing is enumerate:
        operations.if_per_seat(
            first, place := flows.new(int), *([] if arguments[1:] or keywords else [Fact.SEAT])
        )
        return operations.in_order_of(first, operations.tuple_of([place, operations.items(first)]))
    if thing is zip:
        return operations.list_of(operations.tuple_of([operations.items(each) for each in arguments]))
    if thing is map and arguments:
        return operations.in_order_of(
            arguments[-1], operations.call(first, [operations.items(each) for each in arguments[1:]], {})
        )
    if thing in (min, max, next):
        listed = (
            arguments if thing is not next and arguments[1:] else [operations.items(first), *arguments[1:]]
        )
        if "key" in keywords:
            operations.call(keywords["key"], [flows.join(listed)], {})
        return flows.join([*listed, keywords.get("default", Var())])
    if thing in (copy.copy, copy.deepcopy):
        return operations.copy(first)
    if getattr(thing, "__module__", None) == "dataclasses" and thing.__name__ == "replace":
        flows.watch(first, operations.made.add)
        for name, value in keywords.items():
            operations.assign(first, name, value)
        return first
    operations.is_reflective |= thing in (setattr, vars)
    if thing is getattr and arguments[1:]:
        return _computed_attribute(operations, first, arguments[1].constants, arguments[2:])
    return None


def _computed_attribute(
    operations: Operations, owner: Var, names: Sequence[str], default: Sequence[Var]
) -> Var:
    """Return what `getattr` gives: any of the object's attributes, unless the name is written out."""
    found = operations.flows.join([*default, *(operations.attribute(owner, name) for name in names)])

    def gather(cls: object) -> None:
        for field in (
            list(operations.flows.fields.get(family_of(cls), {}).values()) if isinstance(cls, type) else ()
        ):
            operations.flows.flow(field, found)

    if not names:
        operations.flows.watch(owner, gather)
        operations.flows.add(found, Fact.UNLISTED)
    return found


def _mapping(operations: Operations, cls: type, source: Var, keywords: Mapping[str, Var]) -> Var:
    made = operations.list_of(Var(), cls)
    if cls is collections.defaultdict:
        operations.put(made, None, operations.call(source, [], {}))
    elif cls is collections.Counter:
        operations.put(made, operations.items(source), Var())
    else:
        mappings, pairs = Var(), Var()
        operations.each_collection(
            source, lambda held: operations.flows.add(mappings if issubclass(held.cls, dict) else pairs, held)
        )
        operations.merge(made, mappings)
        pair = operations.items(pairs)
        operations.put(made, operations.index(pair, None, 0), operations.index(pair, None, 1))
    for key, item in keywords.items():
        operations.put(made, operations.flows.lift(key, Var()), item)
    return made
