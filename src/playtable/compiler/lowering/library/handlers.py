"""The table of the functions whose calls are lowered by hand. `builtins` and `collecting` fill it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playtable.compiler.ir import Value


@dataclass(frozen=True)
class Handler:
    lower: Callable[..., Value]
    signature: inspect.Signature
    takes_syntax: bool

    @property
    def takes_expected(self) -> bool:
        return "expected" in self.signature.parameters


HANDLERS: dict[Any, Handler] = {}


def handles(*things: Any, syntax: bool = False) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """A handler takes the builder and the arguments: as values, or with `syntax` as they were given."""

    def register(lower: Callable[..., Value]) -> Callable[..., Value]:
        HANDLERS.update(dict.fromkeys(things, Handler(lower, inspect.signature(lower), syntax)))
        return lower

    return register
