"""The engine's one door to the compiler, which is opened only when something is to be compiled."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import Any

from playtable.errors import CompileError


def compile_natively(
    root: object,
    entries: Sequence[str],
    *,
    linked: type | None = None,
    on_compile: Callable[[], object] | None = None,
) -> Any:
    compile_program = getattr(importlib.import_module("playtable.compiler"), "compile_program", None)
    if compile_program is None:
        raise CompileError("The compiler is not available.")
    return compile_program(root, entries, linked=linked, on_compile=on_compile)


def is_native_fault(error: BaseException) -> bool:
    return type(error).__name__ == "NativeFault"
