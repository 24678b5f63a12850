"""The passes, in order."""

from __future__ import annotations

from playtable.compiler.backend.layout import Layout
from playtable.compiler.backend.live_objects import StaticObject
from playtable.compiler.ir import Function, Op
from playtable.compiler.passes.editing import Editor, instructions_of
from playtable.compiler.passes.filters import skip_idle_steps
from playtable.compiler.passes.fixed_lists import FixedLists
from playtable.compiler.passes.footprints import Footprints
from playtable.compiler.passes.invariants import reuse_invariant_calls
from playtable.compiler.passes.memos import remember_listings
from playtable.compiler.passes.origins import Origins
from playtable.compiler.passes.predication import predicate_branches
from playtable.compiler.passes.unrolling import unroll_table_loops

_LONGEST_TIGHT_LOOP = 120


def rewrite(layout: Layout) -> dict[StaticObject, StaticObject]:
    """Rewrite the reachable functions. Return the lists that must be laid out directly before their items."""
    bodies = layout.reachability.bodies
    origins = Origins(layout.live_objects)
    fixed_lists, footprints = FixedLists(origins), Footprints(origins, layout)
    editors = {function: Editor(function) for function in bodies}
    for function, editor in editors.items():
        fixed_lists.rewrite(function, editor)
    for function, editor in editors.items():
        if any(each.is_authors for each in bodies[function]):
            skip_idle_steps(editor, layout, footprints)
            predicate_branches(editor, layout)
            _mark_repeated_calls(function)
            unroll_table_loops(editor)
            reuse_invariant_calls(editor, layout, footprints)
    remember_listings(editors, layout, footprints)
    bodies.update({function: instructions_of(function) for function in editors})
    return fixed_lists.storage


def _mark_repeated_calls(function: Function) -> None:
    for blocks in function.loops().values():
        body = [each for block in blocks for each in block.instructions]
        for each in body if len(body) <= _LONGEST_TIGHT_LOOP else ():
            each.is_repeated = each.op is Op.CALL and each.detail.is_prelude
