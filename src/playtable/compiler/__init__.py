"""Typed Python to machine code. It knows no game.

source -> lowering (with inference) -> ir -> backend -> machine_code -> program
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playtable.compiler.faults import NativeFault
    from playtable.compiler.pipeline import compile_decodable, compile_program
    from playtable.compiler.tiers import optimises_by_default, wait_for_optimiser

__all__ = [
    "NativeFault",
    "compile_decodable",
    "compile_program",
    "optimises_by_default",
    "wait_for_optimiser",
]

_HOMES = {
    "NativeFault": "faults",
    "compile_decodable": "pipeline",
    "compile_program": "pipeline",
    "optimises_by_default": "tiers",
    "wait_for_optimiser": "tiers",
}


def __getattr__(name: str) -> Any:
    """Rules import the primitives from this package, and should not pay for importing the rest."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
