"""Looking at live Python objects: what they hold, and whether they can change."""

from __future__ import annotations

import collections
import enum
import functools
import inspect
import operator
import sys
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any

from playtable.compiler.primitives import Constant

ATOMS = (
    type(None),
    int,
    float,
    complex,
    str,
    bytes,
    range,
    enum.Enum,
    type,
    types.FunctionType,
    types.BuiltinFunctionType,
    types.ModuleType,
    property,
)
"""Values with nothing inside that belongs to a state."""

GETTERS = (operator.attrgetter, operator.itemgetter)
MEMOISED: type[Any] = type(functools.cache(len))
"""The class of what `functools.cache` and `lru_cache` make."""

_COLLECTIONS = (tuple, list, set, frozenset, collections.deque)
_NOT_DATA = ("__orig_class__", "__dict__", "__weakref__")


def _slots_of(cls: type) -> tuple[str, ...]:
    return tuple(
        name
        for base in cls.__mro__
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(base)
    )


slots_of: Callable[[type], tuple[str, ...]] = functools.lru_cache(maxsize=4096)(_slots_of)


def attributes_of(thing: object) -> dict[str, Any]:
    """An object's own attributes, whether in its dictionary or in slots."""
    found = {name: value for name, value in getattr(thing, "__dict__", {}).items() if name not in _NOT_DATA}
    for name in slots_of(type(thing)):
        if name not in _NOT_DATA and hasattr(thing, name):
            found[name] = getattr(thing, name)
    return found


def is_frozen(cls: type) -> bool:
    parameters = getattr(cls, "__dataclass_params__", None)
    return parameters is not None and bool(parameters.frozen)


def is_foreign(cls: type | types.FunctionType) -> bool:
    """Whether a class or function is the standard library's, and so not to be looked into."""
    return cls.__module__.partition(".")[0] in sys.stdlib_module_names and cls is not types.SimpleNamespace


def stable_order(item: object) -> str:
    """A key that sorts a set alike in every process, where its items allow."""
    text = repr(item)
    return "" if " at 0x" in text else text


def parts_of(thing: object) -> Iterable[object]:
    if isinstance(thing, dict):
        return [part for item in thing.items() for part in item]
    if isinstance(thing, _COLLECTIONS):
        return thing
    if isinstance(thing, ATOMS) or is_foreign(type(thing)):
        return ()
    return attributes_of(thing).values()


def reachable(*roots: object, into_constants: bool = False) -> list[object]:
    """Every object and container that the roots hold, at any depth, nearest first."""
    found: dict[int, object] = {}
    pending = collections.deque(roots)
    while pending:
        thing = pending.popleft()
        if not isinstance(thing, ATOMS) and id(thing) not in found:
            found[id(thing)] = thing
            if into_constants or not isinstance(thing, Constant):
                pending.extend(parts_of(thing))
    return list(found.values())


def is_unchangeable(thing: object) -> bool:
    """Whether nothing about a value can ever change."""
    if isinstance(thing, (*ATOMS, Constant)):
        return True
    if isinstance(thing, tuple | frozenset) or is_frozen(type(thing)):
        return all(is_unchangeable(part) for part in parts_of(thing))
    return False


def module_constants(root: object) -> list[object]:
    """The globals and class attributes beside the classes of `root` and of what it holds.

    A script's variables are globals too. One that holds `root`, or another of its family, is no constant.
    """
    family = [base for base in type(root).__mro__ if not is_foreign(base)][-1:]
    classes = {
        base: None for thing in reachable(root) for base in type(thing).__mro__ if not is_foreign(base)
    }
    spaces: dict[int, dict[str, Any]] = {}
    for cls in classes:
        spaces[id(cls)] = dict(vars(cls))
        for member in vars(cls).values():
            if isinstance(member, types.FunctionType) and member.__module__ == cls.__module__:
                spaces.setdefault(id(member.__globals__), member.__globals__)
    return [
        value
        for space in spaces.values()
        for name, value in space.items()
        if not name.startswith("_abc") and not (name.startswith("__") and name.endswith("__"))
        if not any(isinstance(thing, tuple(family)) for thing in reachable(value))
    ]


class _Names(dict[str, Any]):
    """The names that an annotation may use, including those imported only for type checkers."""

    def __init__(self, own: dict[str, Any], module: dict[str, Any]) -> None:
        super().__init__(own)
        self.module = module

    def __missing__(self, name: str) -> Any:
        if name in self.module:
            return self.module[name]
        from playtable.compiler.source import import_for_checkers

        return import_for_checkers(self.module, name)


def evaluate_annotation(annotation: Any, module: dict[str, Any], own: dict[str, Any]) -> Any:
    """An annotation with its strings evaluated. What cannot be evaluated is `Any`."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    for _ in range(3):
        if not isinstance(annotation, str):
            break
        try:
            annotation = eval(_compiled(annotation), {}, _Names(own, module))
        except Exception:
            return Any
    return type(None) if annotation is None else annotation


@functools.cache
def _compiled(annotation: str) -> types.CodeType:
    return compile(annotation.strip(), "<annotation>", "eval")


def namespace_of(owner: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The globals of a function or class, and the nearer names that its annotations can see."""
    own = {parameter.__name__: parameter for parameter in getattr(owner, "__type_params__", ())}
    if isinstance(owner, type):
        methods = [
            member
            for member in vars(owner).values()
            if isinstance(member, types.FunctionType)
            and not member.__code__.co_filename.startswith("<string")
        ]
        own |= {name: member for name, member in vars(owner).items() if isinstance(member, type)}
        own[owner.__name__] = owner
        module = sys.modules.get(owner.__module__)
        written = [method for method in methods if method.__globals__.get("__name__") == owner.__module__]
        return (written[0].__globals__ if written else vars(module) if module else {}), own
    for name, cell in zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True):
        try:
            own[name] = cell.cell_contents
        except ValueError:
            continue
    return owner.__globals__, own


def raw_annotations(owner: Any) -> dict[str, Any]:
    try:
        return inspect.get_annotations(owner)
    except NameError:
        # From Python 3.14 annotations are evaluated on demand, and may name what only checkers import.
        annotationlib = __import__("annotationlib")
        return dict(annotationlib.get_annotations(owner, format=annotationlib.Format.STRING))


def hints_of(owner: Any) -> dict[str, Any]:
    """The evaluated annotations of a function, or of a class and its bases."""
    if not isinstance(owner, type | types.FunctionType):
        return {}
    hints: dict[str, Any] = {}
    for part in reversed(owner.__mro__) if isinstance(owner, type) else [inspect.unwrap(owner)]:
        if annotations := raw_annotations(part):
            module, own = namespace_of(part)
            hints |= {name: evaluate_annotation(value, module, own) for name, value in annotations.items()}
    return hints
