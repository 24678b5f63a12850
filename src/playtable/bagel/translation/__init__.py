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
from playtable.errors import printable

__all__ = ["translate"]


_GUIDE = '''"""Rules for Playtable, converted from JSON. Edit them freely: the JSON file is no longer read.

- `ENTITIES` is what the box holds. `self.table` has every entity in play, and moves them with `place`,
  `move`, `remove`, `shuffle` and `set_state`. The text that some of those take only labels an error.
- A `_bank_` list has kinds that can still be placed, and an `_all_` list has entities. Both are found once.
- A `Value` is any JSON value. Make one with `constant` at the top of the file, or with `number` in play,
  and read it with `.number` or `.at(key)`. An entity's attribute is `entity.get(key)`.
- A move is a method under `@action` that ends with `self.moved()`. Its `legal` function gives the choices,
  and it is offered in the phases of `schedule` that list it.
- `set_out` runs first, and `end_if` after each move.

`playtable check` plays the edited game, and names any line that does not compile.
"""'''


def _origin(block: list[str], module: Module) -> list[str]:
    """A comment that says which part of the JSON a method came from."""
    method = re.search(r"^def (\w+)", "\n".join(block), re.MULTILINE)
    path = module.paths.get(method[1]) if method else None
    return [f"    # From {printable(spell(path))}"] if path else []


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
    boards += f", watched={literal(list(module.layers))}" if module.layers else ""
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
    if module.survey.ends_by_table:
        lines += [
            "    # Skips end_if until an entity changes. Delete this if end_if reads anything else.",
            "    ends_by_table = True",
        ]
    for block in [start, *module.methods, *([declaration] for declaration in schedule.declarations)]:
        lines += ["", *_origin(block, module), *laid_out(block, 1)]
    words = set(re.findall(r"(?<![\w.])\w+", "\n".join(lines)))
    paths = {method: spell(path) for method, path in module.paths.items() if path}
    lines += ["", "", *laid_out([f"{PATHS} = {literal(paths)}"])]
    imports = ["from collections.abc import Iterator", ""] if "Iterator" in words else []
    used = [f"    {word}," for word in runtime.__all__ if word in words]
    head = [_GUIDE, "", *imports]
    return "\n".join([*head, "from playtable.bagel.runtime import (", *used, ")", "", *lines, ""])
