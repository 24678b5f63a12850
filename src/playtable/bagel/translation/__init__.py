"""Translating a JSON game into the text of ordinary Python rules."""

from __future__ import annotations

import re

from playtable.bagel import model, runtime
from playtable.bagel.problems import spell
from playtable.bagel.runtime.faults import PATHS
from playtable.bagel.translation import flow, opening
from playtable.bagel.translation.layout import laid_out
from playtable.bagel.translation.module import Module, identifier, indented, literal
from playtable.bagel.translation.scope import Scope

__all__ = ["translate"]


def _definition(node: model.Definition) -> dict[str, object]:
    data = dict(node.rule)
    if node.per_player:
        data["perPlayer"] = True
    if node.variants is not None:
        data["variants"] = [variant.rule for variant in node.variants]
    return data


def translate(game: model.Game, name: str) -> str:
    """A module that defines one subclass of `Game`. Raises `GameFileError`."""
    module = Module(game)
    title = module.fresh(identifier(name, "game").title().replace("_", ""))
    module.define("def set_out(self) -> None:", opening.lines_of(Scope(module, "set_out"), game))
    module.paths["set_out"] = ("initialMoves",) if game.initial_moves else ()
    schedule = flow.Schedule(module, game)
    if game.end_if:
        module.define("def end_if(self) -> Value:", flow.end_rules(Scope(module, "end"), game.end_if))
        module.paths["end_if"] = game.end_if[0].at[:-1]
    boards = "" if game.personal_board is None else ", personal_boards=True"
    start = [
        "def __init__(self) -> None:",
        *indented([f"super().__init__(ENTITIES{boards})", *module.attributes]),
    ]
    seats = game.seats
    players = f"{seats[0]:d}" if len(seats) == 1 else f"range({seats.start:d}, {seats.stop:d})"
    lines = laid_out([f"ENTITIES = {literal([_definition(node) for node in game.entities])}"])
    lines += ["", *(line for constant in module.constants for line in laid_out([constant]))]
    lines += ["", "", f"class {title}(BagelGame):", '    """A game converted from JSON."""', ""]
    lines += [f"    title = {literal(name)}", f"    players = {players}"]
    for block in [start, *module.methods, *([declaration] for declaration in schedule.declarations)]:
        lines += ["", *laid_out(block, 1)]
    words = set(re.findall(r"(?<![\w.])\w+", "\n".join(lines)))
    paths = {method: spell(path) for method, path in module.paths.items() if path}
    lines += ["", "", *laid_out([f"{PATHS} = {literal(paths)}"])]
    imports = ["from collections.abc import Iterator", ""] if "Iterator" in words else []
    used = [f"    {word}," for word in runtime.__all__ if word in words]
    head = ['"""Rules for Playtable, converted from JSON."""', "", *imports]
    return "\n".join([*head, "from playtable.bagel.runtime import (", *used, ")", "", *lines, ""])
