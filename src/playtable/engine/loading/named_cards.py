"""Options that name cards: the names that callers give and records hold, and the cards that rules get."""

from __future__ import annotations

import collections
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from playtable.engine.arguments import quoted
from playtable.errors import UsageError, suggest
from playtable.rules.annotations import folded
from playtable.rules.option_forms import Among, name_of_card


def names_in(value: Any, is_list: bool) -> Any:
    """Return the name of a card, or of each in a list. Text may have commas between names."""
    if value is None or (isinstance(value, str) and folded(value) in ("none", "null")):
        return None
    if not is_list:
        return name_of_card(value)
    if isinstance(value, str):
        value = [word for word in value.strip("[] ").replace('"', "").split(",") if word.strip()]
    if isinstance(value, Mapping) or not isinstance(value, Collection):
        return (name_of_card(value),)
    names = [name_of_card(each) for each in value]
    return tuple(sorted(names) if isinstance(value, set | frozenset) else names)


def cards_named(option: str, names: Iterable[str], among: Among, cards: Iterable[Any]) -> tuple[Any, ...]:
    """Return the cards that have these names.

    Raises:
        UsageError: A name is unknown, or the list is not one that `among` allows.
    """
    by_name = {name_of_card(card): card for card in reversed(list(cards))}
    known, names = list(by_name)[::-1], list(names)
    for name in names:
        if name not in by_name:
            longer = [f'"{each}"' for each in known if each.startswith(f"{name}-")]
            hint = f"Write {' or '.join(longer)}." if len(longer) == 2 else suggest(name, known)
            raise UsageError(f"The option `{option}` cannot name {quoted(name)}. {hint}")
    chosen = tuple(by_name[name] for name in names)
    groups = (
        [f'"{name}"' for name in names] if among.group is None else [f"the {among.group(c)}" for c in chosen]
    )
    for group, count in collections.Counter(groups).items():
        if count > 1 and not among.repeats:
            raise UsageError(f"The option `{option}` names {group} more than once.")
    if among.counts is not None and len(chosen) not in among.counts:
        raise UsageError(f"The option `{option}` takes {among.count_in_words} names, not {len(chosen)}.")
    return chosen
