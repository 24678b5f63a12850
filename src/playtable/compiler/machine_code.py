"""LLVM assembly to machine code in this process, through llvmlite."""

from __future__ import annotations

import functools
import hashlib
import inspect
import itertools
import re
import sys
import threading
from collections.abc import Iterable
from typing import Any

from playtable.compiler import cache
from playtable.errors import CompileError

_INLINING_THRESHOLD = 400
_LONGEST_HOT = 1200
"""In lines of optimised assembly."""
_DEFINITION = re.compile(r"^define [^@]*@([\w.]+)\((.*?)^}", re.MULTILINE | re.DOTALL)
_HAS_JIT_LINK = sys.platform != "win32"
"""The older linker may put code and constants over 2 GB apart, which needs the slower code model."""

_lock = threading.Lock()
_library_numbers = itertools.count()


class Host:
    """This machine, as LLVM sees it."""

    def __init__(self) -> None:
        try:
            import llvmlite
            import llvmlite.binding as llvm
        except (ImportError, OSError):
            raise CompileError(
                "Compiling needs llvmlite, which is not installed or has no build for this platform.",
                "Try `pip install llvmlite`. Games still run without it, more slowly.",
            ) from None
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        self._llvm = llvm
        self._cpu = llvm.get_host_cpu_name()
        try:
            self._features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            self._features = ""
        self._triple = llvm.get_process_triple()
        self._attributes = ""
        """For every function."""
        if self._triple.startswith("aarch64") and "windows" in self._triple:
            # llvmlite asks for ELF on Windows, and with both at once LLVM aborts on a function that has a
            # frame pointer. Plain ELF calls alike, given Windows's own register and its guard pages.
            self._triple, self._attributes = "aarch64-unknown-unknown", ' "probe-stack"="inline-asm"'
            self._features = ",".join(filter(None, [self._features, "+reserve-x18"]))
        self._identity = f"{llvmlite.__version__} {self._triple} {self._cpu} {self._features} {_HAS_JIT_LINK}"
        self._passes = hashlib.sha256(inspect.getsource(sys.modules[__name__]).encode()).hexdigest()
        """This file is what decides the passes and their settings."""
        # Before Zen 3, AMD ran this instruction in microcode, more slowly than a loop.
        self.has_pdep = "+bmi2" in self._features and self._cpu not in ("znver1", "znver2", "bdver4")
        self._jit = llvm.create_lljit_compiler(use_jit_link=_HAS_JIT_LINK)

    def _machine(self, optimise: bool) -> Any:
        target = self._llvm.Target.from_triple(self._triple)
        return target.create_target_machine(
            self._cpu,
            self._features,
            opt=2 if optimise else 0,
            reloc="pic" if _HAS_JIT_LINK else "default",
            codemodel="small" if _HAS_JIT_LINK else "jitdefault",
            jit=True,
        )

    def optimised(self, assembly: str, optimise: bool) -> Any:
        llvm, machine = self._llvm, self._machine(optimise)
        if self._attributes:
            assembly = re.sub(r"^(define .*) {$", rf"\1{self._attributes} {{", assembly, flags=re.MULTILINE)
        module = llvm.parse_assembly(assembly, llvm.create_context())
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        options = llvm.create_pipeline_tuning_options(speed_level=2 if optimise else 0)
        if optimise:
            options.inlining_threshold = _INLINING_THRESHOLD
            options.loop_vectorization = False
            options.slp_vectorization = False
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)
        if optimise:
            self._inline_hot_functions(module, llvm.create_pass_builder(machine, options))
        return module

    def _inline_hot_functions(self, module: Any, builder: Any) -> None:
        """Only once a function is optimised, with all that it calls copied in, is its length known."""
        bodies = {
            name: body for name, body in _DEFINITION.findall(str(module)) if body.count("\n") < _LONGEST_HOT
        }
        hot = [name for name in bodies if b"inlinehint" in b" ".join(module.get_function(name).attributes)]
        # A long caller gains too little from being optimised again to pay for it.
        callers = [
            name
            for name, body in bodies.items()
            if name not in hot and any(f"@{each}(" in body for each in hot)
        ]
        for name in hot:
            module.get_function(name).add_function_attribute("alwaysinline")
        inliner = self._llvm.create_new_module_pass_manager()
        inliner.add_always_inliner_pass()
        inliner.run(module, builder)
        for name in callers:
            builder.getFunctionPassManager().run(module.get_function(name), builder)

    @property
    def settings(self) -> str:
        """All but the assembly that the machine code depends on."""
        return f"{self._identity} {self._passes}"

    def emit(self, assembly: str, *, optimise: bool) -> bytes:
        """Return an object file."""
        with _lock:
            code: bytes = self._machine(optimise).emit_object(self.optimised(assembly, optimise))
        return code

    def optimise_once(self, key: str, assembly: str) -> bytes:
        """Return optimised code from the cache, after making it or waiting for the process that is."""
        with cache.reserving(key):
            if (code := cache.fetch(key)) is None:
                code = self.emit(assembly, optimise=True)
                cache.keep(key, code)
        return code

    def load(self, code: bytes, names: Iterable[str]) -> Any:
        """A library that gives the address of each name, and unloads the code when it is dropped."""
        with _lock:
            builder = self._llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
            for name in names:
                builder.export_symbol(name)
            try:
                return builder.link(self._jit, f"program{next(_library_numbers)}")
            except RuntimeError as error:
                raise CompileError(f"Machine code cannot be loaded here: {error}") from None


@functools.cache
def host() -> Host:
    return Host()
