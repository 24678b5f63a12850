"""Following a path: when translating as far as its steps are known, and in play from there on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from playtable.bagel import model
from playtable.bagel.model.paths import ENTITY_FIELDS
from playtable.bagel.translation import values
from playtable.bagel.translation.code import NULL, Code, Type, known, parts_in
from playtable.bagel.translation.scope import Scope

_CTX = {
    "currentPlayer": Code("self.current_player", Type.SEAT),
    "playOrder": Code("self.play_order", Type.SEATS),
    "playOrderPos": Code("self.play_order_pos", Type.INT),
    "numPlayers": Code("len(self.seats)", Type.INT),
    "turn": Code("self.turn_number", Type.INT),
    "numMoves": Code("self.num_moves", Type.INT),
    "phase": Code("self.phase_name", Type.VALUE),
    "activePlayers": Code("self.active_players", Type.VALUE),
}
_META: dict[str | int, Callable[[], Code]] = {
    "state": lambda: Code("self.table.meta.state", Type.VALUE),
    "passedPlayers": lambda: Code("self.passed_players", Type.SEATS),
    "previousPayloads": lambda: Code("self.table.payloads", Type.VALUE),
    "nextPhase": lambda: Code("self.next_phase", Type.VALUE),
    "isAfterFirstPhase": lambda: Code("self.is_after_first_phase", Type.BOOL),
    "currentPhaseHasBeenSetUp": lambda: Code("self.is_phase_set_up", Type.BOOL),
}
_GAME = {
    "sharedBoard": Code("self.table.shared_board", Type.ENTITY),
    "personalBoards": Code("self.table.personal_boards", Type.ENTITIES),
    "_meta": Code("self.table.meta", Type.BUNDLE, parts=_META),
}
_LARGEST_INDEX = 1 << 31


def rooted(scope: Scope, node: model.CtxPath | model.GamePath | model.ContextPath) -> Code:
    roots = (
        _CTX
        if isinstance(node, model.CtxPath)
        else _GAME
        if isinstance(node, model.GamePath)
        else scope.context
    )
    root = "originalTarget" if node.path[0] == "target" else str(node.path[0])
    found = follow(scope, roots.get(root, NULL), node.path[1:])
    scope.module.spend(node.at, parts_in(found))
    return found


def relative(scope: Scope, target: Code, steps: Sequence[model.Step]) -> Code:
    if (
        not steps
        or isinstance(steps[0], model.Flatten | int)
        or target.type not in (Type.ENTITY, Type.MAYBE, Type.VALUE)
    ):
        return follow(scope, target, steps)
    step = steps[0]
    if isinstance(step, str) and step not in ENTITY_FIELDS:
        holder = target.text if target.type is Type.ENTITY else scope.value(target)
        return follow(scope, Code(f"{holder}.get({scope.value(known(step))})", Type.VALUE), steps[1:])
    if step in ("entities", "spaces", "rule", "state", "attributes"):
        return follow(scope, target, steps)
    key = known(step) if isinstance(step, str) else values.translate(scope, step)
    return follow(scope, Code(f"{scope.value(target)}.relative({scope.value(key)})", Type.VALUE), steps[1:])


def follow(scope: Scope, code: Code, steps: Sequence[model.Step]) -> Code:
    while steps:
        step, following = steps[0], steps[1] if len(steps) > 1 else None
        if code.type is Type.ENTITY and step == "attributes" and isinstance(following, str):
            code, steps = Code(f"{code.text}.get({scope.value(known(following))})", Type.VALUE), steps[2:]
        elif (
            code.type is Type.ENTITY
            and step == "entities"
            and isinstance(following, int)
            and abs(following) < _LARGEST_INDEX
        ):
            code, steps = Code(f"{code.text}.content({following:d})", Type.MAYBE), steps[2:]
        elif code.type is Type.LINES and _is_flattening(step):
            code, steps = Code(f"cells_in({code.text})", Type.ENTITIES), steps[1:]
        elif code.type is Type.LINES and _is_flattening(step, "entities") and _is_flattening(following):
            code, steps = Code(f"contents_in({code.text})", Type.ENTITIES), steps[2:]
        elif isinstance(step, model.Flatten):
            code, steps = _flattened(scope, code, step), steps[1:]
        else:
            key = known(step) if isinstance(step, str | int) else values.translate(scope, step)
            code, steps = at(scope, code, key), steps[1:]
    return Code(scope.value(code), Type.VALUE) if code.type is Type.LINES else code


def _is_flattening(step: model.Step | None, *path: str) -> bool:
    return isinstance(step, model.Flatten) and bool(step.flatten) and tuple(step.map or ()) == path


def at(scope: Scope, code: Code, key: Code) -> Code:
    """One step."""
    step = key.data if key.type is Type.KNOWN and type(key.data) in (str, int) else None
    if code.is_null:
        return NULL
    if step is not None and code.parts is not None:
        if code.is_list and step == "length":
            return known(len(code.parts))
        return next((part() for name, part in code.parts.items() if str(name) == str(step)), NULL)
    if step is not None and code.type is Type.KNOWN and isinstance(code.data, dict):
        return known(code.data.get(str(step)))
    if step == "length" and code.type in (Type.SEATS, Type.ENTITIES):
        return Code(f"len({code.text})", Type.INT)
    if isinstance(step, int) and abs(step) < _LARGEST_INDEX:
        return Code(f"{scope.value(code)}.item({step:d})", Type.VALUE)
    if code.type is Type.ENTITY:
        return Code(f"{code.text}.field({scope.value(key)})", Type.VALUE)
    return Code(f"{scope.value(code)}.at({scope.value(key)})", Type.VALUE)


def _flattened(scope: Scope, code: Code, step: model.Flatten) -> Code:
    if not step.flatten:
        return code
    flat = Code(f"{scope.value(code)}.flattened()", Type.VALUE)
    if not step.map:
        return flat
    lines: list[str] = []
    inner, flat = scope.assign("flat", flat, lines)
    inner, item = inner.looping("item", Type.VALUE)
    items = inner.counted(f"{flat.text}.items")
    mapped = f"[{inner.value(follow(inner, item, step.map))} for {item.text} in {items}]"
    lines.append(f"return NULL if {flat.text}.is_null else list_of({mapped})")
    return Code(scope.call("flattened", "Value", lines), Type.VALUE)
