"""Telling which game a stored table is of, where several projects may use one name."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from playtable.rules.sheets.addresses import is_address
from playtable.rules.sheets.bare import split_reference
from playtable.rules.sheets.sheet import is_sheet
from playtable.server.tables.match import Data


class GameIdentity(NamedTuple):
    """What tells one project's game from another's."""

    name: str
    reference: str
    """What a record calls the game: a bundled name, a JSON file, or `file:Class`."""
    version: str | None
    """None if a copy of the same rules elsewhere is to count as another game."""

    def has(self, summary: Data) -> bool:
        """Whether a table with this `Match.summary` is of this game.

        It is if it was played from the same file. With the same name, it also is if the rules are the very
        same, or if its own file is gone, as after moving a project or copying a server's database.
        """
        if summary["reference"] == self.reference:
            return True
        if not re.fullmatch(re.escape(self.name) + "(-2)*", summary["game"]):
            return False
        theirs, ours = _file_in(summary["reference"]), _file_in(self.reference)
        if theirs is None or ours is None:
            return False
        return summary["rules_version"] == self.version or not os.path.exists(theirs)


def _file_in(reference: str) -> str | None:
    if is_sheet(file := split_reference(reference)[0]):
        return None if is_address(file) else file
    found = re.fullmatch(r"(.*\.py):[^:]*|(.*\.json)", reference, re.IGNORECASE | re.DOTALL)
    return found and (found[1] or found[2])
