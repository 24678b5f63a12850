"""Translating the `sequence` of a line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.translation import conditions, values
from playtable.bagel.translation.code import Code, Type, as_count, negated
from playtable.bagel.translation.scope import Scope

_LONGEST_SWEPT = 512


def _limits(segment: model.Segment) -> tuple[model.Value | int, model.Value | int | None]:
    """The fewest and the most cells."""

    def plain(node: model.Value) -> model.Value | int:
        return node.value if isinstance(node, model.Constant) and type(node.value) is int else node

    if segment.count is not None:
        return plain(segment.count), plain(segment.count)
    if segment.min_count is None and segment.max_count is None:
        return 1, 1
    fewest = 0 if segment.min_count is None else plain(segment.min_count)
    return fewest, None if segment.max_count is None else plain(segment.max_count)


def _is_local(node: model.Condition, is_on_cell: bool = True) -> bool:
    """Whether the test looks at nothing but the cell and what lies directly on it."""
    if node.target is not None:
        return False
    if isinstance(node, model.Is):
        matcher = node.matcher or model.Matcher.model_construct()
        is_plain = all(isinstance(value, model.Constant) for value in matcher.fields.values())
        return node.entity is None and matcher.source is None and is_plain
    if isinstance(node, model.Not | model.Or):
        return all(_is_local(inner, is_on_cell) for inner in node.conditions)
    if isinstance(node, model.Contains):
        return is_on_cell and all(_is_local(inner, False) for inner in node.conditions)
    return is_on_cell and isinstance(node, model.ContainsSame)


def _needs_contents(node: model.Condition) -> bool:
    return isinstance(node, model.Contains | model.ContainsSame) and node.target is None


def _can_be_remembered(sequence: Sequence[model.Segment]) -> bool:
    return all(
        all(isinstance(limit, int | None) for limit in _limits(segment))
        and all(map(_is_local, segment.conditions))
        for segment in sequence
    )


def alike_in(segment: model.Segment) -> list[str]:
    """The attributes in which what a segment's cells hold must be alike."""
    tests = (
        node for node in segment.conditions if isinstance(node, model.ContainsSame) and node.target is None
    )
    return list(dict.fromkeys(key for node in tests for key in node.properties))


def segments_of(scope: Scope, sequence: Sequence[model.Segment]) -> str | None:
    """The `segments` of a pattern, if each takes a fixed number of cells, or all that it can."""
    written = []
    for segment in sequence:
        (least, most), keys = _limits(segment), alike_in(segment)
        if (
            not isinstance(least, int)
            or not 0 < least <= _LONGEST_SWEPT
            or most not in (least, None)
            or len(keys) > 1
        ):
            return None
        if None in (layers := [scope.module.layer(key) for key in keys]):
            return None
        settings = [f"{least:d}", *["is_open=True"] * (most is None), *(f"layer={layer}" for layer in layers)]
        written.append(f"Segment({', '.join(settings)}), ")
    return f"({''.join(written)})" if written else None


def search(scope: Scope, sequence: Sequence[model.Segment], segments: str = "") -> str:
    """The `pattern` and `measure` arguments of a search for lines."""
    module, inner, names = scope.module, scope, []
    for stem in ("cells", "start", "step", "room", "taken", "begun", "cell"):
        inner, variable = inner.bind(stem, {"cells": Type.ENTITIES, "cell": Type.ENTITY}.get(stem, Type.INT))
        names.append(variable.text)
    cells, start, step, room, taken, begun, _ = names
    # A pattern that can be remembered looks only at what lies on its cells, so it multiplies nothing.
    # Any other is tested in a loop over cells, inside one over starts.
    inner = replace(inner, loops=0 if _can_be_remembered(sequence) else max(2, scope.loops + 1))
    inner = replace(inner, earlier_cells=f"{cells}, {start} + {step} * {begun}, {step}, {taken} - {begun}")

    def count(limit: model.Value | int) -> str:
        return (
            f"{limit:d}"
            if isinstance(limit, int)
            else as_count(module, values.translate(replace(inner, earlier_cells=""), limit))
        )

    fewest = [_limits(segment)[0] for segment in sequence]
    lines = [f"{taken} = 0"]
    if not all(isinstance(limit, int) for limit in fewest):
        lines += [
            f"if {room} < sum([{', '.join(f'max(1, {count(limit)})' for limit in fewest)}]):",
            "    return 0",
        ]
    for segment in sequence:
        least, most = _limits(segment)
        lines += [
            f"{begun} = {taken}",
            f"while {taken} < {room}"
            + ("" if most is None else f" and {taken} - {begun} < {count(most)}")
            + ":",
            *["    self._steps.take(1)"] * (inner.loops > 1),
            f"    {variable.text} = {cells}[{start} + {step} * {taken}]",
            f"    if {negated(conditions.every(inner, segment.conditions, variable))}:",
            "        break",
            f"    {taken} += 1",
            f"if {taken} - {begun} < {count(least)}:",
            "    return 0",
        ]
    own = {name: inner.variables[name] for name in names[:4]}
    call = scope.call("line", "int", [*lines, f"return {taken}"], own)
    method, _, arguments = call.partition("(")
    measure = method if arguments == f"{', '.join(own)})" else f"lambda {', '.join(own)}: {call}"
    needed = max(1, sum(max(1, limit) if isinstance(limit, int) else 1 for limit in fewest))
    memory = ""
    if _can_be_remembered(sequence):
        memory = f", memory={module.memories.setdefault(method, len(module.memories))}"
    if sequence and all(any(map(_needs_contents, segment.conditions)) for segment in sequence):
        memory += f", filled={max(1, sum(limit for limit in fewest if isinstance(limit, int)))}"
    memory += f", segments={segments}" if segments else ""
    pattern = module.constant("pattern", f"Pattern(room={needed}, is_single={len(sequence) == 1}{memory})")
    return f"{pattern}, {measure}"


def has_line(scope: Scope, grid: Code, sequence: Sequence[model.Segment]) -> str:
    arguments = [grid.text, search(scope, sequence)]
    if len(sequence) == 1 and isinstance(_limits(sequence[0])[0], int):
        watched = [key for key in alike_in(sequence[0])[:1] if scope.module.layer(key) is not None]
        arguments += map(scope.module.likeness, watched)
    return f"has_line({', '.join(arguments)})"


def forecasts(scope: Scope, node: model.Some) -> list[str]:
    """Quick tests that must hold if any item is to pass: no cell is in a line unless a grid has one."""
    inner, grid = scope.bind("grid", Type.ENTITY)
    return [
        f"any({has_line(inner, grid, test.sequence)} for {grid.text} in self.table.grids)"
        for test in node.conditions
        if isinstance(test, model.InLine) and _can_be_remembered(test.sequence)
    ]
