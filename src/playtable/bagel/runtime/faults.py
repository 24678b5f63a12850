"""Faults during play that find their own place in the JSON, so that play need not keep track of it."""

from __future__ import annotations

import traceback
from collections.abc import Mapping
from typing import Any, Final

from playtable.errors import RulesError

PATHS: Final = "JSON_PATHS"
"""The global of a converted game that gives the path which each of its methods came from."""


def path_of(method: str, module: Mapping[str, Any]) -> str:
    return str(module.get(PATHS, {}).get(method, ""))


class Excess(RulesError):
    """A limit that play has passed. The message begins with the path of the innermost method that has one."""

    def __str__(self) -> str:
        frames = [frame for frame, _ in traceback.walk_tb(self.__traceback__)]
        paths = [path for frame in frames if (path := path_of(frame.f_code.co_name, frame.f_globals))]
        return ": ".join([*paths[-1:], super().__str__()])
