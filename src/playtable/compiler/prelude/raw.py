"""The unchecked operations that the prelude is built on. The compiler supplies their bodies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from playtable.compiler.primitives import Inlining

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

MOST_RANKED = 256
"""The most notes that can be ranked."""


class Array(Generic[T]):
    """Storage of a fixed length, with no bounds checks."""

    if TYPE_CHECKING:

        def __init__(self, length: int) -> None: ...
        def __len__(self) -> int: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, item: T) -> None: ...


def _marking(mark: str) -> Callable[[F], F]:
    def apply(function: F) -> F:
        setattr(function, mark, True)
        return function

    return apply


def mutates(function: F) -> F:
    """It changes its first argument."""
    return _marking("mutates")(function)


def returns_new(function: F) -> F:
    """Nothing else refers to the container that it returns."""
    return _marking("returns_new")(function)


def inline(function: F) -> F:
    """It is copied into its callers, so that they alone decide where there is a call."""
    function.inlining = Inlining.ALWAYS  # type: ignore[attr-defined]
    return function


def view(function: F) -> F:
    """A generator that stands for a view, and so may be run more than once."""
    return _marking("is_view")(function)


def set_view(function: F) -> F:
    """A view that has a set's operators."""
    return _marking("is_set")(view(function))


class Operation:
    """A machine operation, or a step that lowering works out from its arguments' types."""

    is_routine = True

    def __init__(
        self, name: str, parameters: tuple[type, ...] | None = None, result: type | None = None
    ) -> None:
        self.__name__ = name
        self.parameters = parameters
        self.result = result

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"`{self.__name__}` exists only in compiled code")


add: Callable[[int, int], int] = Operation("add", (int, int), int)
"""A sum that wraps round instead of being checked."""
quotient: Callable[[int, int], int] = Operation("sdiv", (int, int), int)
remainder: Callable[[int, int], int] = Operation("srem", (int, int), int)
shift_left: Callable[[int, int], int] = Operation("shl", (int, int), int)
shift_right: Callable[[int, int], int] = Operation("ashr", (int, int), int)
is_below: Callable[[int, int], bool] = Operation("ult", (int, int), bool)
"""Unsigned, so a negative number is below nothing."""
likely: Callable[[bool], bool] = Operation("likely", (bool,), bool)
"""The same truth, with the advice that it nearly always holds."""
count_ones: Callable[[int], int] = Operation("ctpop", (int,), int)
leading_zeros: Callable[[int], int] = Operation("ctlz", (int,), int)
trailing_zeros: Callable[[int], int] = Operation("cttz", (int,), int)
truncate: Callable[[float], int] = Operation("fptosi", (float,), int)
divide: Callable[[float, float], float] = Operation("fdiv", (float, float), float)
fmod: Callable[[float, float], float] = Operation("frem", (float, float), float)
power: Callable[[float, float], float] = Operation("pow", (float, float), float)
atan2: Callable[[float, float], float] = Operation("atan2", (float, float), float)
copysign: Callable[[float, float], float] = Operation("copysign", (float, float), float)
fused: Callable[[float, float, float], float] = Operation("fma", (float, float, float), float)
floor: Callable[[float], float] = Operation("floor", (float,), float)
ceil: Callable[[float], float] = Operation("ceil", (float,), float)
round_even: Callable[[float], float] = Operation("rint", (float,), float)
fabs: Callable[[float], float] = Operation("fabs", (float,), float)
sqrt: Callable[[float], float] = Operation("sqrt", (float,), float)
exp: Callable[[float], float] = Operation("exp", (float,), float)
log: Callable[[float], float] = Operation("log", (float,), float)
log2: Callable[[float], float] = Operation("log2", (float,), float)
log10: Callable[[float], float] = Operation("log10", (float,), float)
sin: Callable[[float], float] = Operation("sin", (float,), float)
cos: Callable[[float], float] = Operation("cos", (float,), float)
tan: Callable[[float], float] = Operation("tan", (float,), float)
tanh: Callable[[float], float] = Operation("tanh", (float,), float)

load32: Callable[[int], int] = Operation("load32", (int,), int)
load64: Callable[[int], int] = Operation("load64", (int,), int)
setting: Callable[[int], int] = Operation("setting", (int,), int)
"""As `load64`, of a word of the context that never changes."""
store32: Callable[[int, int], None] = Operation("store32", (int, int))
store64: Callable[[int, int], None] = Operation("store64", (int, int))
prefetch: Callable[[int], None] = Operation("prefetch", (int,))
move_bytes: Callable[[int, int, int], None] = Operation("move_bytes", (int, int, int))
"""Target, source, count."""

note4: Callable[[int, int, int], None] = Operation("note4", (int, int, int))
"""Address, index, number. A note lies outside the state, and is less than the greatest of its size."""
noted2: Callable[[int, int], int] = Operation("noted2", (int, int), int)
noted4: Callable[[int, int], int] = Operation("noted4", (int, int), int)
place_of_rank2: Callable[[int, int, int], int] = Operation("place_of_rank2", (int, int, int), int)
"""Address, count, rank. Where the note is that has so many below it, or -1 if any two tie."""
place_of_rank4: Callable[[int, int, int], int] = Operation("place_of_rank4", (int, int, int), int)
note_of_rank: Callable[[int, int, int], int] = Operation("note_of_rank", (int, int, int), int)
"""As `place_of_rank2`, of at most 32 notes, but it gives the note itself."""
rank_notes: Callable[[int, int, int], None] = Operation("rank_notes", (int, int, int))
"""Address, count, and the address of the ranks, which are notes too."""

move_items: Callable[[Any, int, Any, int, int], None] = Operation("move_items")
"""Target, start, source, start, count. The two may overlap."""
fill_items: Callable[[Any, int, Any, int, int], None] = Operation("fill_items")
"""As `move_items`, into the newest object. What follows the items there may be overwritten."""
copy_item: Callable[[Any, int, Any, int], None] = Operation("copy_item")
"""Target, index, source, index. Either may be a tuple."""
new_like: Callable[[Any, int], Any] = Operation("new_like")
"""An array or tuple of this type and length, every item of which is about to be written."""
half_at: Callable[[Array[int], int], int] = Operation("half_at")
"""An item of an array of words, taken as twice as many numbers of 32 bits."""
set_half: Callable[[Array[int], int, int], None] = Operation("set_half")
first_candidate: Callable[[Any, Any], int] = Operation("first_candidate")
"""Items, and what is looked for. No item before the place that it gives is equal to that."""
is_same_type: Callable[[Any, Any], bool] = Operation("is_same_type")
"""Whether two values have one layout, and are not tuples that are held by value."""
is_of_ints: Callable[[Any], bool] = Operation("is_of_ints")
"""Whether a list's items are ints, or tuples of up to four."""
no_items: Callable[[Any], Any] = Operation("no_items")
"""The shared empty array of an `Array[T]`."""
blank_like: Callable[[T], T] = Operation("blank_like")
"""A new, empty container of the same type."""
characters: Callable[[str], tuple[int, ...]] = Operation("characters")
"""A number for each letter, which sorts as it does. The upper half is the letter's code."""
letter: Callable[[int], str] = Operation("letter", (int,), str)
"""One of those numbers as a string."""
order_key: Callable[[Any], Any] = Operation("order_key")
"""What an item of a set is sorted by."""
as_string: Callable[[Array[int]], str] = Operation("as_string")
"""An array of those numbers as a string. It must equal none of those that exist before play."""
string_at: Callable[[int], str] = Operation("trunc", (int,), str)
address_of: Callable[[Any], int] = Operation("address_of")
"""Where a string or an object is, until garbage is next collected. Constants are below 0."""
deep_copy: Callable[[T, dict[int, int]], T] = Operation("deep_copy")
"""The dict has the address of each copy that has been made, by that of its original."""
derived: Callable[[str, int], str] = Operation("derived", (str, int), str)
"""What the derivation with this number makes of a string."""
fixed: Callable[[Callable[[int], Any], int], Any] = Operation("fixed")
"""`tuple(map(function, range(length)))`, by value if the length is a constant."""
unordered: Callable[[Iterable[Any]], Iterable[Any]] = Operation("unordered")
"""The same items, for a use in which their order cannot show."""
ranked: Callable[[Iterable[Any]], Iterable[Any]] = Operation("ranked")
"""The same items, for a use in which their order shows only if two of them tie."""
summed: Callable[[Iterable[Any]], Iterable[Any]] = Operation("summed")
"""The same items, for a use in which their order shows unless they are ints."""
hash_times: Callable[[Any, int], int] = Operation("hash_times")
"""A hash times a constant, wrapping round. The items of a tuple are multiplied side by side."""
hash_alike: Callable[[Any, Any], bool] = Operation("hash_alike")
equal: Callable[[Any, Any], bool] = Operation("equal")
"""Equality as containers test it: identity first."""


class Limit(Exception):
    """`raise Limit(OverflowError, "...")` marks a fault that CPython may not have, and so takes over at."""
