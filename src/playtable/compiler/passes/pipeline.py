"""The passes, in order."""

from __future__ import annotations

from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.live_objects import StaticObject
from playtable.compiler.passes.editing import Editor, instructions_of
from playtable.compiler.passes.filters import skip_idle_steps
from playtable.compiler.passes.fixed_lists import FixedLists
from playtable.compiler.passes.origins import Origins
from playtable.compiler.passes.predication import predicate_branches
from playtable.compiler.passes.unrolling import unroll_table_loops


def rewrite(layout: Layout) -> dict[StaticObject, StaticObject]:
    """Rewrite the reachable functions. Return the lists that must be laid out directly before their items."""
    bodies = layout.reachability.bodies
    origins = Origins(layout.live_objects)
    fixed_lists = FixedLists(origins)
    editors = [Editor(function) for function in bodies]
    for editor in editors:
        fixed_lists.rewrite(editor.function, editor)
    for editor in editors:
        if any(each.is_authors for each in bodies[editor.function]):
            skip_idle_steps(editor, layout, origins)
            predicate_branches(editor, layout)
            unroll_table_loops(editor)
        bodies[editor.function] = instructions_of(editor.function)
    return fixed_lists.storage
