"""Finding action spaces, however the rules keep who is on each."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Mapping
from typing import Final

from playtable.engine.display.layout.inventory import Face, in_words
from playtable.engine.display.layout.stock.reading import Reader, title_of
from playtable.engine.display.layout.usage import Usage
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import SCALARS, Kind, Node, Part, titled
from playtable.rules.schema.project import project_value
from playtable.scene.faces.icons import icon_named
from playtable.scene.paint import named_colour
from playtable.scene.viewer import Changes

_MOST_SPACES: Final = 40
_CAPACITIES: Final = ("capacity", "slots", "limit", "max_workers")
_PRICES: Final = ("cost", "costs", "price", "pay", "needs", "takes", "requires")


def _holds_seats(node: Node) -> bool:
    holder = node.item if node.kind in (Kind.LIST, Kind.SET) and node.item else node
    return holder.kind is Kind.SEAT and node.can_change


def is_spaces(part: Part) -> bool:
    """Return whether a part is named places, each with the seat or the seats that are on it."""
    key, item = part.node.key, part.node.item
    if part.kind not in (Kind.MAP, Kind.LIST) or item is None or len(part.parts) > _MOST_SPACES:
        return False
    if item.kind is Kind.RECORD:
        is_named = part.kind is Kind.MAP or "name" in item.fields
        is_held = any(_holds_seats(each) and (each.may_be_none or each.item) for each in item.fields.values())
        return is_named and is_held and not part.node.is_resized and part.owner is None
    return key is not None and key.kind in (Kind.ENUM, Kind.TEXT, Kind.RECORD) and _holds_seats(item)


def describes(part: Part, spaces: Part) -> bool:
    """Return whether a dict gives a number or a word for some of the action spaces."""
    keys, known = part.keys or (), spaces.node.key.classes if spaces.node.key else ()
    if part.kind is not Kind.MAP or not keys or is_spaces(part):
        return False
    is_space = (
        key in (spaces.keys or ()) or (isinstance(key, enum.Enum) and type(key) in known) for key in keys
    )
    return all(is_space) and all(value.kind in SCALARS for _, value in part.items())


def spaces_title(part: Part) -> str:
    classes = part.node.key.classes if part.node.key else ()
    return (
        titled(classes[0].__name__) + "s"
        if classes and issubclass(classes[0], enum.Enum)
        else titled(part.node.attribute)
    )


def spaces_in(
    part: Part, top: Mapping[str, Part], usage: Usage, reader: Reader, changes: Changes
) -> list[Face]:
    """Return a face for each space, with what the rules and the other dicts say of it."""
    held, key, attribute = dict(part.items()), part.node.key, part.node.attribute
    members = [each for cls in (key.classes if key else ()) if issubclass(cls, enum.Enum) for each in cls]
    notes = {
        name: dict(each.items())
        for name, each in top.items()
        if describes(each, part) and name not in changes.hide
    }
    faces = []
    for place in dict.fromkeys([*members, *usage.keys_of(attribute), *held]):
        entry = held.get(place)
        row = entry if entry is not None and entry.kind is Kind.RECORD else None
        if key is not None and key.kind is Kind.RECORD:
            row = project_value(usage.schema, place, None)
        face = Face("", title_of(place)) if row is None else reader.face(row)
        title = face.title if face.is_named or part.kind is Kind.LIST else title_of(place)
        effect, capacity = usage.space(attribute, place if part.keys is not None else None)
        goods, words = list(effect.goods), [face.text, *effect.words]
        for name, values in notes.items():
            if (note := values.get(place)) is not None and note.kind is Kind.NUMBER:
                goods.append(
                    (
                        in_words(note.value),
                        effect.heaps.get(name) or changes.titles.get(name, titled(name).lower()),
                    )
                )
            elif note is not None:
                words.append(reader.wording.of(note, outermost=True))
        for name, field in row.items() if row is not None else ():
            if name in _CAPACITIES and type(field.value) is int:
                capacity = field.value
            elif field.kind is Kind.MAP and all(each.kind is Kind.NUMBER for _, each in field.items()):
                sign = "\N{MINUS SIGN}" if name in _PRICES else "+"
                goods += [
                    (f"{sign}{each.value}", title_of(good).lower())
                    for good, each in field.items()
                    if each.value
                ]
            elif name in face.fields and not _holds_seats(field.node) and field.value:
                if field.kind is Kind.NUMBER and (icon_named(name) or named_colour(name)):
                    goods.append((in_words(field.value), name))
                else:
                    words.append(f"{titled(name)} {in_words(face.fields[name])}".removesuffix(" yes"))
        within = [] if entry is None else [each for _, each in dataclasses.replace(entry, name="").walk()]
        holders = tuple(each.value for each in within if each.kind is Kind.SEAT)
        is_shared = any(each.kind in (Kind.LIST, Kind.SET) for each in within[:1])
        faces.append(
            Face(
                face.name if part.kind is Kind.LIST else notation_of(place),
                titled(title),
                text=" ".join(
                    each if each[-1] in ".?!…" else f"{each}." for each in dict.fromkeys(words) if each
                ),
                holders=holders,
                goods=tuple(goods),
                count=capacity or 1 + is_shared * len(holders),
            )
        )
    return faces
