"""Cards and other components from a spreadsheet."""

from playtable.rules.sheets.rows import Rows
from playtable.rules.sheets.sheet import Sheet

__all__ = ["Rows", "Sheet"]
