"""What a game converted from JSON imports."""

from playtable.bagel.runtime import calc
from playtable.bagel.runtime.actions import action
from playtable.bagel.runtime.cell_filters import sifted
from playtable.bagel.runtime.entities import Entity, entities_in, first, fronts, inside
from playtable.bagel.runtime.game import BagelGame
from playtable.bagel.runtime.lines import Likeness, Pattern, has_line, holds_same, in_line, lines_of
from playtable.bagel.runtime.numerals import INFINITY, NAN
from playtable.bagel.runtime.schedule import Active, Entry, PhaseRules, StageRules, TurnRules
from playtable.bagel.runtime.values import (
    EMPTY,
    NULL,
    Value,
    constant,
    is_nonzero,
    list_of,
    number,
    object_of,
    reference,
    references,
    seat_text,
    truth,
)

__all__ = [
    "EMPTY",
    "INFINITY",
    "NAN",
    "NULL",
    "Active",
    "BagelGame",
    "Entity",
    "Entry",
    "Likeness",
    "Pattern",
    "PhaseRules",
    "StageRules",
    "TurnRules",
    "Value",
    "action",
    "calc",
    "constant",
    "entities_in",
    "first",
    "fronts",
    "has_line",
    "holds_same",
    "in_line",
    "inside",
    "is_nonzero",
    "lines_of",
    "list_of",
    "number",
    "object_of",
    "reference",
    "references",
    "seat_text",
    "sifted",
    "truth",
]
