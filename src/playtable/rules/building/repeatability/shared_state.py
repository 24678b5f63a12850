"""Reading from the source what play changes, and whether that is shared by all games."""

from __future__ import annotations

import ast
import collections
import enum
import types
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import getattr_static
from typing import Any, Final, NoReturn

from playtable.compiler.code import UNKNOWN, Change, Code, changes_in, last_word, without_indexes
from playtable.compiler.live import MEMOISED, attributes_of, is_frozen, parts_of, reachable
from playtable.compiler.snapshots import shared_objects
from playtable.errors import RulesError
from playtable.rules.boards import Board, Walls
from playtable.rules.game import Game
from playtable.rules.source.graphs import closure
from playtable.rules.source.reach import CONSTRUCTORS, Reach

CONTAINERS: Final = (list, dict, set, collections.deque, bytearray)

_SHALLOW_COPIES: Final = frozenset({"list", "dict", "sorted", "tuple", "copy", "deque", "reversed"})
_DEEP_COPIES: Final = frozenset({"copy", "deepcopy", "replace"})


@dataclass(frozen=True)
class _Shared:
    """Values that all games share, inside so many levels of containers that are a game's own."""

    written: str
    values: list[Any]
    fresh: int = 0


def changed_attributes(played: Reach) -> dict[str, Change]:
    """Return the attributes of pieces that play assigns or changes the contents of, each with one place."""
    found: dict[str, Change] = {}
    for code in played.code:
        assert code.function is not None
        own = code.function.__code__.co_varnames[:1]
        owner = code.function.__qualname__.split(".")[-2:][0]
        is_game = any(base.__name__ == owner for base in played.game_class.__mro__)
        ignored = own if is_game or code.function.__name__ in CONSTRUCTORS else ()
        aliases: dict[str, ast.expr] = {
            name: value for name, value, _ in _assignments(code) if isinstance(value, ast.Attribute)
        }
        for change in changes_in(code):
            holder, attribute = change.target, change.attribute
            if attribute is None:
                holder = without_indexes(holder)
                holder = aliases.get(holder.id, holder) if isinstance(holder, ast.Name) else holder
                if not isinstance(holder, ast.Attribute):
                    continue
                attribute = holder.attr
                holder = holder.value
            if not (isinstance(holder, ast.Name) and holder.id in ignored):
                found.setdefault(attribute, change)
    return found


def is_piece(thing: object, reach: Reach) -> bool:
    """Return whether something is an object of the author's, or a board, rather than a container."""
    is_authors = reach.is_authors(type(thing).__module__) and not isinstance(thing, (Game, *CONTAINERS))
    return is_authors or isinstance(thing, Board | Walls | types.SimpleNamespace)


def constants_of(game: Game, played: Reach) -> list[object]:
    """Return the objects in globals and class attributes that all copies of a game may share.

    One that play changes is left out, with whatever holds it, so that each game has a copy of its own.

    Raises:
        RulesError: Play also reaches such an object through the global, or changes a list of its class.
    """
    constants, changed = shared_objects(game), changed_attributes(played)
    named = {id(each): name for name, value in played.shared.values() for each in reachable(value)}
    known = {id(each) for each in constants}
    own = [each for each in reachable(game) if id(each) not in known and is_piece(each, played)]
    _refuse_class_containers([game, *own], changed, played)
    is_ambiguous = {name: _may_be_another(name, changed[name], [game, *own], played) for name in changed}
    changing: set[int] = set()
    for thing in (each for each in constants if is_piece(each, played)):
        attributes = [name for name in changed if name in attributes_of(thing) or hasattr(type(thing), name)]
        if is_frozen(type(thing)) or isinstance(thing, tuple):
            attributes = [name for name in attributes if isinstance(getattr_static(thing, name), CONTAINERS)]
        if id(thing) not in named:
            if attributes or isinstance(thing, Board | Walls):
                changing.add(id(thing))
            continue
        for name in attributes:
            if not is_ambiguous[name]:
                change, written = changed[name], named[id(thing)]
                raise RulesError(
                    f"{change.code.place(change.node)}: this changes `{name}` of an object in `{written}`, "
                    "which all games share.\n    Give each game its own, and use only those: "
                    f"`self.{_attribute_for(written)} = copy.deepcopy({written})`."
                )
    private = _with_holders(changing, constants) if changing else changing
    return [each for each in constants if id(each) not in private]


def _with_holders(ids: set[int], roots: list[object]) -> set[int]:
    """These objects, and all under the roots that hold one of them at any depth."""
    holders = collections.defaultdict(list)
    for thing in reachable(*roots):
        for part in parts_of(thing):
            holders[id(part)].append(id(thing))
    return set(closure(ids, holders.__getitem__))


def _refuse_class_containers(own: list[object], changed: dict[str, Change], played: Reach) -> None:
    """Refuse `hand = []` in the body of a class whose objects never get a `hand` of their own."""
    assigned = {change.attribute for code in played.code for change in changes_in(code)}
    classes = (cls for cls in played.holders if isinstance(cls, type))
    assigned.update(name for cls in classes for name in getattr(cls, "__dataclass_fields__", ()))
    for name in sorted(changed.keys() - assigned):
        holders = [each for each in own if getattr_static(each, name, UNKNOWN) is not UNKNOWN]
        if holders and all(
            name not in attributes_of(each) and isinstance(getattr_static(each, name), CONTAINERS)
            for each in holders
        ):
            _refuse(changed[name].code, changed[name].node, f"{type(holders[0]).__name__}.{name}")


def _may_be_another(attribute: str, change: Change, own: list[object], played: Reach) -> bool:
    """Whether an object that is not shared may be the one whose attribute is changed."""
    classes = [cls for cls in played.holders if isinstance(cls, type) and not issubclass(cls, Game)]
    assignments = (node for code in played.code for node in code.nodes if isinstance(node, ast.Assign))
    targets = [each for node in assignments for each in node.targets if last_word(each) == attribute]
    return (
        any(getattr_static(each, attribute, UNKNOWN) is not UNKNOWN for each in own)
        or any(len(own) > 1 or target is not change.node for target in targets)
        or bool(played.called & {*_DEEP_COPIES, *(cls.__name__ for cls in classes if not _is_value(cls))})
    )


def _is_value(cls: type) -> bool:
    return issubclass(cls, enum.Enum | tuple) or is_frozen(cls)


def refuse_shared_changes(played: Reach, ignoring: set[str]) -> None:
    """Raise `RulesError` at a line of play that plainly changes a global, a class attribute or a default."""
    attributes: dict[str, _Shared] = {}
    for code in played.code:
        variables = _aliases_in(code, {})
        for node in code.nodes:
            match node:
                case ast.Assign([ast.Attribute(attr=name)], value) if shared := _shared_in(
                    value, code, variables, {}
                ):
                    attributes[name] = shared
    # An attribute that is also given other values, such as a copy, may hold one of those when it is changed.
    stores = collections.Counter(c.attribute for code in played.code for c in changes_in(code))
    attributes = {name: shared for name, shared in attributes.items() if stores[name] == 1}
    for code in played.code:
        _refuse_rebinding(code, ignoring)
        variables = _aliases_in(code, attributes)
        for change in changes_in(code):
            if change.attribute is not None and _is_class(change.target, code):
                _refuse(code, change.node, ast.unparse(change.node))
            shared = _shared_in(change.target, code, variables, attributes)
            if shared is None or shared.fresh or shared.written in ignoring:
                continue
            is_changed = all(_can_change(each, change) for each in shared.values)
            if is_changed and not _is_always_given(shared.written, code, played):
                _refuse(code, change.node, shared.written)


def _refuse_rebinding(code: Code, ignoring: set[str]) -> None:
    assert code.function is not None
    outer = {name for node in code.nodes if isinstance(node, ast.Global) for name in node.names}
    outer.update(code.function.__code__.co_freevars)
    for node in code.nodes:
        if isinstance(node, ast.Name) and node.id in outer - ignoring and not isinstance(node.ctx, ast.Load):
            _refuse(code, node, node.id)
        match node:
            case ast.Call(ast.Name("next"), [source, *_]) if isinstance(code.resolve(source), Iterator):
                _refuse(code, node, ast.unparse(source))


def _is_always_given(name: str, code: Code, played: Reach) -> bool:
    """Whether this is a parameter for which every call gives an argument, so that its default is not used."""
    assert code.function is not None
    parameters = code.function.__code__.co_varnames[: code.function.__code__.co_argcount]
    calls = [node for each in played.code for node in each.nodes if isinstance(node, ast.Call)]
    given = [
        [*parameters[: len(call.args) + (parameters[:1] == ("self",))], *(each.arg for each in call.keywords)]
        for call in calls
        if last_word(call.func) == code.function.__name__
    ]
    return bool(given) and all(name in names for names in given)


def _is_class(node: ast.expr, code: Code) -> bool:
    is_type = isinstance(node, ast.Call) and last_word(node.func) == "type"
    assert code.function is not None
    is_own = isinstance(node, ast.Name) and (node.id,) == code.function.__code__.co_varnames[:1] == ("cls",)
    return is_type or is_own or last_word(node) == "__class__" or isinstance(code.resolve(node), type)


def _can_change(value: object, change: Change) -> bool:
    if isinstance(value, MEMOISED):
        # It stands for its result, which is the same object for every caller.
        return not isinstance(change.node, ast.AugAssign) and change.attribute is None
    if change.attribute is not None:
        return hasattr(value, "__dict__") or hasattr(value, change.attribute)
    return isinstance(value, (*CONTAINERS, Board, Walls)) or type(value).__name__ == "ndarray"


def _assignments(code: Code) -> Iterator[tuple[str, ast.expr, bool]]:
    """Each variable that is given a value just once: its name, the expression, and whether it is a loop's."""
    stores = collections.Counter(
        node.id for node in code.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    stores.subtract(last_word(node.target) for node in code.nodes if isinstance(node, ast.AugAssign))
    for node in code.nodes:
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=value) if stores[name] == 1:
                yield name, value, False
            case ast.For(target=ast.Name(name), iter=value) if stores[name] == 1:
                yield name, value, True


def _aliases_in(code: Code, attributes: dict[str, _Shared]) -> dict[str, _Shared | None]:
    variables: dict[str, _Shared | None] = {
        node.id: None for node in code.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    for node in code.nodes:
        if isinstance(node, ast.AugAssign) and last_word(node.target) in code.variables:
            variables.pop(last_word(node.target), None)
    for name, value, is_loop in _assignments(code):
        shared = _shared_in(value, code, variables, attributes)
        variables[name] = _inside(shared, keys=True) if is_loop else shared
    return variables


def _shared_in(
    node: ast.expr, code: Code, variables: dict[str, _Shared | None], attributes: dict[str, _Shared]
) -> _Shared | None:
    """What an expression surely refers to that all games share, if anything."""
    if isinstance(node, ast.Name) and node.id in variables:
        return variables[node.id]
    if (value := code.resolve(node)) is not UNKNOWN:
        return _Shared(ast.unparse(node), [value]) if value is not None else None
    match node:
        case ast.Attribute(value=owner, attr=name):
            if (outer := _shared_in(owner, code, variables, attributes)) is None:
                return attributes.get(name) if last_word(owner) == "self" else None
            values = [attributes_of(each)[name] for each in outer.values if name in attributes_of(each)]
            return _Shared(outer.written, values) if values else None
        case ast.Subscript(value=inner, slice=index):
            shared = _shared_in(inner, code, variables, attributes)
            return _copied(shared) if isinstance(index, ast.Slice) else _inside(shared, keys=False)
        case ast.Call(func=function) if isinstance(cached := code.resolve(function), MEMOISED):
            return _Shared(ast.unparse(function), [cached])
        case ast.Call(func=function, args=[inner]) if last_word(function) in _SHALLOW_COPIES:
            return _copied(_shared_in(inner, code, variables, attributes))
        case ast.Call(func=ast.Attribute(value=inner, attr="copy"), args=[]):
            return _copied(_shared_in(inner, code, variables, attributes))
    return None


def _copied(shared: _Shared | None) -> _Shared | None:
    if shared is None or not all(isinstance(each, (*CONTAINERS, tuple)) for each in shared.values):
        return None
    return _Shared(shared.written, shared.values, 1)


def _inside(shared: _Shared | None, *, keys: bool) -> _Shared | None:
    if shared is None or not all(isinstance(each, (*CONTAINERS, tuple)) for each in shared.values):
        return None
    items = [
        item
        for each in shared.values
        for item in ((each if keys else each.values()) if isinstance(each, dict) else parts_of(each))
    ]
    return _Shared(shared.written, items) if items else None


def _attribute_for(written: str) -> str:
    return written.rpartition(".")[2].lower().strip("_")


def _refuse(code: Code, node: ast.AST, written: str) -> NoReturn:
    raise RulesError(f"{code.place(node)}: {sharing_problem(written)}")


def sharing_problem(written: str) -> str:
    """Word the refusal of a change to something that all games share."""
    return (
        f"this changes `{written}`, which is kept outside the game's attributes, and so is shared by "
        f"all games.\n    Give each game its own in `__init__`, as `self.{_attribute_for(written)} = ...`, "
        "and use that. To remember a function's results, use `functools.cache`."
    )
