"""Writing the code that digests a game's public numbers and counts.

A sample of a waiting move must leave them as they are. Compiled rules have no views to compare, so the
attributes are found once, from the game as `__init__` left it. They are not taken from the schema, because
the samples in stored records depend on this digest, which therefore must not change as inference improves.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_foreign, is_unchangeable
from playtable.rules.game import Game
from playtable.rules.secrets.ledger import folded_in

_DEEPEST: Final = 3
_LARGEST: Final = 1 << 62


def fold_number(digest: int, value: Any) -> int:
    """Return a digest with a value folded in, if that is a whole number."""
    if isinstance(value, int):
        return folded_in(digest, int(value))
    return digest


def write_fingerprint(game: Game) -> Iterator[str]:
    """Yield the source of the method `Dispatcher.fingerprint`."""
    yield "def fingerprint(self, game: Rules) -> int:"
    yield "    digest = 0"
    if game.answers:
        yield from (f"    {line}" for line in _attributes(game, "game", 0))
    yield "    return digest"


def _attributes(thing: object, source: str, depth: int) -> Iterator[str]:
    for name, value in attributes_of(thing).items():
        if name.isidentifier() and not name.startswith("_") and name not in Game.__annotations__:
            yield from _value(value, f"{source}.{name}", depth)


def _value(value: object, source: str, depth: int) -> list[str]:
    if value is None or (type(value) in (int, bool) and abs(value) < _LARGEST):  # type: ignore[arg-type]
        return [f"digest = fold_number(digest, {source})"]
    if depth >= _DEEPEST or is_unchangeable(value):
        return []
    if isinstance(value, list | dict) and _is_uniform(value):
        items = list(value.values() if isinstance(value, dict) else value)
        body = [f"digest = fold_number(digest, len({source}))"]
        item = "in_" + source.replace(".", "_of_")
        inners = [_value(each, item, depth + 1) for each in items]
        if inners and inners[0] and all(inner == inners[0] for inner in inners):
            body.append(f"for {item} in {source}{'.values()' if isinstance(value, dict) else ''}:")
            body += [f"    {line}" for line in inners[0]]
    elif _is_authors(value):
        body = list(_attributes(value, source, depth + 1))
    else:
        return []
    return [f"if {source} is not None:", *(f"    {line}" for line in body)] if body else []


def _is_uniform(value: object, depth: int = 0) -> bool:
    """Whether the compiler can surely lay it out. What only people see need not be so."""
    if not isinstance(value, list | dict | tuple):
        return value is None or isinstance(value, int | float | str) or not is_foreign(type(value))
    for items in (value, value.values()) if isinstance(value, dict) else (value,):
        families = {_family(item) for item in items if item is not None}
        if depth > _DEEPEST or len(families) > 1 or not all(_is_uniform(item, depth + 1) for item in items):
            return False
    return True


def _family(value: object) -> type:
    own = [cls for cls in type(value).__mro__ if not is_foreign(cls)]
    return own[-1] if own else type(value)


def _is_authors(value: object) -> bool:
    cls = type(value)
    return not (isinstance(value, Game) or is_foreign(cls) or cls.__module__.startswith("playtable.rules."))
