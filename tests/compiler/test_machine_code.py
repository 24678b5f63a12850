"""Making machine code for other platforms than this one, and keying it."""

import subprocess
import sys

import pytest

from playtable.compiler import machine_code

pytest.importorskip("llvmlite")

# In a process of its own, since LLVM aborts. llvmlite adds "-elf" to the triple on Windows, as this does.
AS_ON_WINDOWS_ARM64 = """
import llvmlite.binding as llvm
from playtable.compiler import machine_code

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
from_triple = llvm.Target.from_triple
llvm.Target.from_triple = lambda triple: from_triple(triple + "-elf")
llvm.get_process_triple = lambda: "aarch64-pc-windows-msvc"
llvm.get_host_cpu_name = lambda: "generic"
llvm.get_host_cpu_features = llvm.FeatureMap
machine_code._HAS_JIT_LINK = False

ALIGNED_FRAME = '''
declare i64 @use(ptr)
define i64 @entry(i64 %kept) nounwind {
  %bits = alloca [80 x <16 x i64>]
  %used = call i64 @use(ptr %bits)
  call void asm sideeffect "", "~{x28}"()
  %sum = add i64 %used, %kept
  ret i64 %sum
}
'''
host = machine_code.Host()
print(host._machine(True).emit_assembly(host.optimised(ALIGNED_FRAME, True)))
"""


def test_a_large_aligned_frame_compiles_for_windows_on_arm64_and_touches_each_page():
    run = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS_ARM64], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr
    assert "xzr, [sp]" in run.stdout


def test_the_key_changes_with_the_passes(monkeypatch):
    before, source = machine_code.Host().settings, machine_code.inspect.getsource(machine_code)
    assert "add_always_inliner_pass" in source
    monkeypatch.setattr(
        "inspect.getsource", lambda _: source.replace("add_always_inliner_pass", "add_sroa_pass")
    )
    assert machine_code.Host().settings != before
