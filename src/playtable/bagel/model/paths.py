"""Where each kind of path may start."""

from __future__ import annotations

from collections import ChainMap
from typing import Any

from playtable.bagel.document import Written
from playtable.bagel.model.context import Context

ROOTS = {
    "ctxPath": (
        *("currentPlayer", "playOrder", "playOrderPos", "numPlayers"),
        *("turn", "numMoves", "phase", "activePlayers"),
    ),
    "gamePath": ("sharedBoard", "personalBoards", "_meta"),
    "contextPath": (
        *("originalTarget", "target", "loopTarget", "moveArguments"),
        *("previousArguments", "moveConditionResults", "results"),
    ),
}
META_FIELDS = (
    *("state", "passedPlayers", "previousPayloads"),
    *("nextPhase", "isAfterFirstPhase", "currentPhaseHasBeenSetUp"),
)
ENTITY_FIELDS = dict.fromkeys(("attributes", "rule", "state", "entities", "spaces", "entityId", "length"))


def check(data: Written, context: Context) -> None:
    """Report the steps of a path that can find nothing."""
    steps: Any = data.get("path")
    if not isinstance(steps, list):
        return
    at = (*data.at, "path")
    words = [step if isinstance(step, str) else None for step in (*steps, None, None, None)]
    if roots := ROOTS.get(data["type"]):
        if not steps:
            context.error(at, f"a {data['type']} needs a first step. Choose from: {', '.join(roots)}.")
        elif steps[0] not in roots:
            context.error((*at, 0), context.unknown(f"{data['type']} root", steps[0], roots))
    elif words[0] is not None and words[0] not in context.attributes and not context.open_attributes:
        context.check_word((*at, 0), "attribute", words[0], ChainMap(ENTITY_FIELDS, context.attributes))
    if data["type"] == "gamePath" and words[0] == "_meta" and words[1] is not None:
        context.check_word((*at, 1), "_meta field", words[1], META_FIELDS)
        if words[1] == "previousPayloads" and words[2] is not None:
            context.check_word((*at, 2), "move", words[2], context.moves)
        if words[1] == "state" and words[2] is not None and not context.open_attributes:
            context.check_word((*at, 2), "meta field", words[2], context.attributes)
