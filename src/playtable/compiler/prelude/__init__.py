"""Python's containers and builtins, written in the compiled subset. CPython never runs this code."""

from playtable.compiler.prelude.counters import Counter
from playtable.compiler.prelude.dicts import DefaultDict, Dict, OrderedDict
from playtable.compiler.prelude.lists import Deque, List
from playtable.compiler.prelude.ranges import Range
from playtable.compiler.prelude.sets import FrozenSet, Set

STAND_INS: dict[type, type] = {
    cls.stands_for: cls
    for cls in (List, Deque, Dict, DefaultDict, OrderedDict, Counter, Set, FrozenSet, Range)
}


def is_prelude(cls: type) -> bool:
    """Prelude classes share code by inheritance, but none is another's subtype."""
    return cls.__module__.startswith(__name__)
