"""Following shuffled lists through a flow graph: where they are kept, and where their items are dealt."""

from __future__ import annotations

import linecache
import re
from collections.abc import Iterable
from types import FunctionType
from typing import Final

from playtable.compiler.live import namespace_of, reachable
from playtable.rules.annotations import OPEN_MARK
from playtable.rules.game import Game
from playtable.rules.schema.flows import Collection, Var
from playtable.rules.schema.reading import Reader
from playtable.rules.source.authors import is_authors
from playtable.rules.source.graphs import closure

_SHUFFLE_OF_A_LIST: Final = re.compile(r"\.shuffle\b(?!\(\))")


def may_shuffle_a_list(game: Game) -> bool:
    """Whether the rules' files hold a call such as `self.shuffle(cards)`. It takes no analysis to tell."""
    classes = {base for thing in reachable(game) for base in type(thing).__mro__ if is_authors(base)}
    spaces = [namespace_of(cls)[0] for cls in classes]
    code = [each for space in spaces for each in space.values() if isinstance(each, type | FunctionType)]
    spaces += [namespace_of(each)[0] for each in set(code) - classes if is_authors(each)]
    files = {space.get("__file__") or "": space for space in spaces}
    texts = ["".join(linecache.getlines(file, space)) for file, space in files.items()]
    return any(not text or _SHUFFLE_OF_A_LIST.search(text) for text in texts)


def origins(start: Iterable[Var]) -> dict[Var, Var]:
    """Return the variables that these were read from, back to the attributes and collections."""
    return closure(start, lambda var: () if var.is_place else var.sources)


def shuffled_lists(reader: Reader) -> set[Var]:
    """Return the variables that can hold a list in a shuffled order."""
    operations = reader.operations
    extended: dict[Var, list[Var]] = {}
    for target, source in operations.extensions if operations.shuffled else ():
        extended.setdefault(source, []).append(target)

    def aliases(lists: Iterable[Var]) -> dict[Var, Var]:
        """Go back to where the lists were made, but not into a place that they were moved out of."""
        return closure(lists, lambda var: () if var in reader.moved else [*var.sources, *_within(var.inputs)])

    def following(var: Var) -> list[Var]:
        return [] if OPEN_MARK in var.marks else [*var.targets, *var.copies, *aliases(extended.get(var, ()))]

    start = list(aliases(operations.shuffled))
    # What is shuffled and then moved out of its place is still shuffled wherever it is read to.
    start += [
        each
        for var in reader.moved.intersection(operations.shuffled)
        for place in var.sources
        for each in place.targets
    ]
    # A list of the author's own class is shuffled as `self`, which was read from no place.
    own = {
        each for var in start for each in var.values if isinstance(each, Collection) and is_authors(each.cls)
    }
    attributes = [var for fields in reader.flows.fields.values() for var in fields.values()] if own else []
    start += [var for var in _within(attributes) if not own.isdisjoint(var.values)]
    return set(closure(start, following))


def _within(lists: Iterable[Var]) -> Iterable[Var]:
    return closure(lists, Var.contents)


def dealt_places(shuffled: Iterable[Var], public: set[Var]) -> dict[Var, str]:
    """Return the variables that an item of a shuffled list can reach unannounced, with the line of the deal.

    An item goes no further than a `public` place, since everybody sees it there.
    """
    reads = sorted((read for var in shuffled for read in var.reads), key=lambda read: read.where)
    found = closure(
        reads, lambda var: () if var in public else (each for each in var.targets if not each.is_announced)
    )
    return {var: read.where for var, read in found.items()}
