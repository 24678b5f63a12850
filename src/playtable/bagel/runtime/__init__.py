"""What a game converted from JSON imports."""

from playtable.bagel.runtime import calc
from playtable.bagel.runtime.actions import action
from playtable.bagel.runtime.cell_filters import passing, sifted
from playtable.bagel.runtime.entities import Entity, entities_in, first, fronts, inside
from playtable.bagel.runtime.game import BagelGame
from playtable.bagel.runtime.lines import (
    Likeness,
    Pattern,
    boxed_lines,
    cells_in,
    contents_in,
    has_line,
    holds_same,
    in_line,
    in_lines,
    lines_of,
    matches_of,
    swept_matches_of,
)
from playtable.bagel.runtime.numerals import INFINITY, NAN
from playtable.bagel.runtime.schedule import Active, Entry, PhaseRules, StageRules, TurnRules
from playtable.bagel.runtime.sweeps import Segment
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
    "Segment",
    "StageRules",
    "TurnRules",
    "Value",
    "action",
    "boxed_lines",
    "calc",
    "cells_in",
    "constant",
    "contents_in",
    "entities_in",
    "first",
    "fronts",
    "has_line",
    "holds_same",
    "in_line",
    "in_lines",
    "inside",
    "is_nonzero",
    "lines_of",
    "list_of",
    "matches_of",
    "number",
    "object_of",
    "passing",
    "reference",
    "references",
    "seat_text",
    "sifted",
    "swept_matches_of",
    "truth",
]
