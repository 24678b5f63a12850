"""Translating what a game starts with: its boards, placements and first moves."""

from __future__ import annotations

from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.translation import moves, queries, values
from playtable.bagel.translation.arguments import bank_search
from playtable.bagel.translation.code import bundle
from playtable.bagel.translation.module import literal, where
from playtable.bagel.translation.scope import Scope


def _as_conditions(matcher: model.Matcher) -> list[model.Condition]:
    return [model.Is.model_construct(condition_type="Is", matcher=matcher)]


def _is_personal_board(matcher: model.Matcher) -> bool:
    name = matcher.fields.get("name")
    return len(matcher.fields) == 1 and isinstance(name, model.Constant) and name.value == "personalBoard"


def _placing(scope: Scope, matcher: model.Matcher, holder: str | None) -> str:
    """With no holder, onto each seat's board."""
    kinds = bank_search(scope, _as_conditions(matcher), holder is None).passing
    rest = where(matcher.at)
    if matcher.state:
        rest += ", " + scope.value(
            bundle({key: values.translate(scope, value) for key, value in matcher.state.items()})
        )
    if holder is None:
        return f"self.table.set_out_for_each_seat({kinds}, {rest})"
    return f"self.table.set_out({kinds}, {holder}, {rest})"


def lines_of(scope: Scope, game: model.Game) -> list[str]:
    scope = replace(scope, is_between_turns=True)
    lines = [_placing(scope, matcher, None) for matcher in game.personal_board or ()]
    if game.shared_board is None:
        lines += [
            f"for kind in {scope.module.kinds(None)}:",
            f"    self.table.set_out([kind], self.table.shared_board, {literal('entities')})",
        ]
    lines += [_placing(scope, matcher, "self.table.shared_board") for matcher in game.shared_board or ()]
    for placement in game.initial_placements:
        holder = None
        if not _is_personal_board(placement.destination):
            holder = queries.result(scope, _as_conditions(placement.destination), False).text
        lines.append(_placing(scope, placement.entity, holder))
    return lines + moves.in_order(scope, game.initial_moves)
