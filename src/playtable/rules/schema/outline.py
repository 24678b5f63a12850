"""A schema as text, for `playtable check`."""

from __future__ import annotations

from collections.abc import Iterator

from playtable.compiler.live import is_frozen
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import ITEM, Audience, Kind, Node
from playtable.rules.schema.values import kind_of


def outline(schema: Schema) -> list[str]:
    """Return a table of the nodes: path, kind, owner, who sees it, and whether it changes."""
    rows = [("Path", "Kind", "Owner", "Seen by", "Changes")]
    rows += [_row(node) for field in schema.root.fields.values() for node in _shown(field)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _shown(node: Node) -> Iterator[Node]:
    """A value that is shown whole, such as a card or a number in a list, has no rows for its parts."""
    yield node
    for child in [] if _is_whole(node) else node.fields.values():
        yield from _shown(child)
    if (item := node.item) and (item.item or (item.fields and not _is_whole(item))):
        yield from _shown(item)


def _is_whole(node: Node) -> bool:
    return node.kind is Kind.TUPLE or all(is_frozen(cls) or issubclass(cls, tuple) for cls in node.classes)


def _row(node: Node) -> tuple[str, str, str, str, str]:
    owner = "its seat" if node.is_owned else f"its `{node.owner_field}`" if node.owner_field else "-"
    if node.owner is not None:
        owner = f"seat {node.owner}"
    seen_by = f"{node.seen_by} (shuffled)" if node.is_shuffled else node.seen_by
    return node.path, _kind(node), owner, seen_by, "yes" if node.can_change else "no"


def _kind(node: Node) -> str:
    words: str = node.kind
    if node.kind in (Kind.RECORD, Kind.REFERENCE, Kind.ENUM) and node.classes:
        names = [cls.__name__ for cls in node.classes]
        words = " or ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"
    elif node.kind is Kind.TUPLE:
        words = f"({', '.join(map(_kind, node.fields.values()))})"
    elif node.key and node.item and node.kind is Kind.MAP:
        words = f"map of {_kind(node.key)} to {_kind(node.item)}"
    elif node.item and node.kind is not Kind.OPAQUE:
        words = (
            f"{node.kind} {_kind(node.item)}"
            if node.kind is Kind.PER_SEAT
            else f"{node.kind} of {_kind(node.item)}"
        )
    return words.removesuffix("?") + "?" if node.may_be_none else words


def opaque_notes(schema: Schema) -> list[tuple[str | None, str]]:
    """Return the line of each public place that fits no node, and the annotation that would describe it."""
    return [
        (schema.line_of(node), _note(node))
        for node in schema.nodes()
        if node.kind is Kind.OPAQUE
        and (node.can_change or node.classes)
        and not any(step.startswith("_") for step in node.steps)
    ]


def _note(node: Node) -> str:
    name = node.attribute
    example = "list[Card]" if node.steps[-1] == ITEM else "Card | None"
    by_kind = {kind_of(cls): cls for cls in node.classes}
    held = " and ".join(f"`{cls.__name__}`" for cls in by_kind.values())
    if not node.classes:
        return f"Nothing says what `{node.path}` holds. Annotate it, as in `{name}: {example}`."
    if len(node.classes) == 1:
        return (
            f"`{node.path}` is a {held}, which no seat is sent. If players should see it, keep it as "
            f"numbers, text or lists, as in `{name}: list[int]`. If not, call it `_{name}`."
        )
    fate = (
        "no seat is sent it"
        if node.seen_by is Audience.NOBODY
        else "tables and observations may leave it out"
    )
    return (
        f"`{node.path}` holds {held}, so {fate}. Keep one kind of value in it, and annotate that, "
        f"as in `{name}: {example.replace('Card', node.classes[0].__name__)}`."
    )
